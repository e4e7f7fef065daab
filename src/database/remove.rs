//! Deleting tables.

use super::{Database, Job, TableInfo};
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::games::Ruleset;
use crate::games::traits::Notation;
use crate::notation::Bound;
use crate::store::{DatabaseList, Key, Store, WriteLock};
use crate::tables::catalogue::Listed;
use crate::tables::{DefinitionLayout, catalogue};
use crate::theory::Kind;

/// Which tables to delete. They are named in text, so that those of a later release can be too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remove {
    /// The game, under any of its names.
    pub ruleset: String,
    /// Only the tables of [this kind](crate::Kind::name).
    pub kind: Option<String>,
    /// Only the tables that reach exactly this far. Saved searches reach `all`.
    pub to: Option<String>,
}

impl Remove {
    /// Every table of a game.
    pub fn new(ruleset: impl Into<String>) -> Self {
        Self { ruleset: ruleset.into(), kind: None, to: None }
    }
}

/// What was deleted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Removal {
    /// The tables that were in use.
    pub tables: Vec<TableInfo>,
    /// The names of the tables that were unfinished or damaged.
    pub incomplete: Vec<String>,
}

impl Database {
    /// Deletes tables from the main file, atomically, and then shrinks the file. If it cannot be
    /// shrunk, a note to the job's progress says why, and later builds use the space.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job, Remove};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.build(&[Build::new("kayles", "1000")?], &mut Job::default())?;
    ///
    /// let removal = database.remove(&Remove::new("kayles"), &mut Job::default())?;
    /// assert_eq!(removal.tables[0].ruleset, "0.77");
    /// assert!(database.info()?.tables.is_empty());
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the file has no such table, and [`Error::Database`] if it is missing or
    /// its structure is damaged.
    pub fn remove(&self, remove: &Remove, job: &mut Job<'_>) -> Result<Removal> {
        let budget = job.budget();
        // A request that is refused must not create the file.
        select(&self.open_within(&budget)?, remove)?;
        let (path, new_file) = self.target()?;
        let lock = WriteLock::acquire(&path, &budget, &mut *job.progress)?;
        let store = Store::open_for_writing(&lock, new_file, &budget)?;
        store.check_structure()?;
        let (keys, removal) = select(&store, remove)?;
        store.without_grace(|| store.remove_tables(&keys))?;
        store.shrink(&mut *job.progress);
        Ok(removal)
    }
}

fn select(store: &Store, remove: &Remove) -> Result<(Vec<Key>, Removal)> {
    let mut keys = store.keys()?;
    let (ruleset, to, is_loaded) = match remove.ruleset.parse::<Ruleset>() {
        Ok(ruleset) => {
            let bound = |to| if to == "all" { Ok(Bound::Whole) } else { ruleset.bound(to) };
            let to = remove.to.as_deref().map(bound).transpose()?;
            let is_loaded = ruleset.has_stored_rules();
            (ruleset.canonical(), to.map(|to| to.normalised().to_string()), is_loaded)
        }
        Err(_) if keys.iter().any(|key| key.ruleset == remove.ruleset) => {
            (remove.ruleset.clone(), remove.to.clone(), false)
        }
        Err(error) => return Err(error),
    };
    // A rule's name stands for the tables of its text too, unless another name has that text.
    let text_of = |name: &str| {
        let name = DefinitionLayout::new(&name.parse().ok()?)?;
        Some(name.look_up(&DatabaseList::new(store.clone())).ok()?.canonical())
    };
    let text = text_of(&remove.ruleset);
    let is_loaded = is_loaded && text.is_none();
    let mut other_names =
        keys.iter().filter(|key| key.kind() == Some(Kind::Definition) && key.ruleset != ruleset);
    let text =
        text.filter(|text| other_names.all(|key| text_of(&key.ruleset).as_ref() != Some(text)));
    keys.retain(|key| key.ruleset == ruleset || Some(&key.ruleset) == text.as_ref());
    let (listed, _) = catalogue::readable(store)?;
    let in_use = |key: &Key| listed.iter().find(|listed| listed.table().key == *key);
    let is_wanted = |key: &&Key| {
        let reach = match in_use(key) {
            Some(listed) => listed.table().reach.clone(),
            None => key.scope_box().unwrap_or(Bound::Whole).to_string(),
        };
        remove.kind.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case(&key.kind))
            && to.as_ref().is_none_or(|to| *to == reach)
    };
    let mut wanted: Vec<Key> = keys.iter().filter(is_wanted).cloned().collect();
    // A game that was loaded from a file lives in its table of values. Its other tables are
    // meaningless without that, and would be false of the next game of that name.
    if is_loaded && wanted.iter().any(|key| key.kind() == Some(Kind::Values)) {
        wanted.clone_from(&keys);
    }
    if wanted.is_empty() {
        let held: Vec<String> = keys.iter().map(|key| describe(key, in_use(key))).collect();
        return Err(not_held(store, remove, &held));
    }
    let removal = Removal {
        tables: wanted.iter().filter_map(in_use).filter_map(|it| TableInfo::of(it).ok()).collect(),
        incomplete: wanted
            .iter()
            .filter(|key| in_use(key).is_none_or(|listed| TableInfo::of(listed).is_err()))
            .map(Key::to_string)
            .collect(),
    };
    Ok((wanted, removal))
}

fn describe(key: &Key, listed: Option<&Listed>) -> String {
    match listed.filter(|_| key.scope.is_empty()) {
        Some(listed) => format!("{key} to {}", listed.table().reach),
        None => key.to_string(),
    }
}

fn not_held(store: &Store, remove: &Remove, held: &[String]) -> Error {
    let path = store.path().display();
    if held.is_empty() {
        Error::input(format!("{path} has no table of {}", quoted(&remove.ruleset)))
    } else {
        Error::input(format!("{path} has no such table, only {}", held.join(", ")))
    }
}
