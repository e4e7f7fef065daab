//! Rewriting a file whose structure or catalogue is broken, with all that can be saved of it.

use std::path::{Path, PathBuf};
use std::slice::from_ref;

use crate::base::budget::Budget;
use crate::base::error::{Error, Fault, Result};
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::store::atomic_file::beside;
use crate::store::{Losses, NewFile, Records, Store, Stored, Table, WriteLock};
use crate::tables::catalogue;
use crate::tables::catalogue::Listed;
use crate::theory::Kind;

/// Whether the caller is about to build this table, and so to repair it in place.
pub type WillBuild<'a> = &'a dyn Fn(&Table) -> bool;

/// Opens a file for building, after dealing with any damage that writing could spread.
pub fn open_or_repair(
    lock: &WriteLock,
    new_file: NewFile,
    will_build: WillBuild<'_>,
    budget: &Budget,
    progress: &mut dyn Progress,
) -> Result<Store> {
    let open = || {
        let store = Store::open_for_writing(lock, new_file, budget)?;
        catalogue::checked(&store).map(|_| store)
    };
    match open() {
        Err(error) if error.is_damaged_file() => {
            progress.note(&format!("repairing the file: {}", error.into_damage()?));
            let kept = name_for_old_bytes(lock.database());
            Store::rewrite(lock.database(), &kept, budget, progress, |new, losses, progress| {
                restore_rows(new, budget)?;
                if !new.repair_credit(budget)? {
                    progress.note("the file's title, author, license and citation cannot be saved");
                }
                set_aside_incomplete_tables(new, will_build, budget, progress)?;
                report(&losses, progress);
                Ok(())
            })?;
            progress.note(&format!("the damaged file is kept as {}", kept.display()));
            open()
        }
        opened => opened,
    }
}

/// No build makes a graph or saved searches again, but their blocks are enough to make their rows.
fn restore_rows(store: &Store, budget: &Budget) -> Result<()> {
    for key in store.unfinished()? {
        let Some(layout) = catalogue::layout_for(&key) else { continue };
        let count = |table: &_, block: &_| layout.count_entries(table, block);
        let Some(table) = store.row_from_blocks(&key, count, budget)? else { continue };
        let is_replaced = store.tables_of(&key.ruleset)?.iter().any(|held| held.supersedes(&table));
        if layout.is_consistent(&table) && !is_replaced {
            store.restore(&table)?;
        }
    }
    Ok(())
}

/// A table with missing blocks becomes an unfinished one, so that the new file has no damage.
fn set_aside_incomplete_tables(
    store: &Store,
    will_build: WillBuild<'_>,
    budget: &Budget,
    progress: &mut dyn Progress,
) -> Result<()> {
    let mut accounted_for = Vec::new();
    // A graph must come before its quotient, which is of no use without it.
    for table in store.check_rows()?.0.into_iter().rev() {
        let build = match Listed::new(store, table.clone()) {
            Ok(listed) if will_build(&table) || listed.damage(budget)?.is_empty() => continue,
            Ok(listed) if listed.layout.is_some() && listed.build_arguments().is_none() => {
                salvage_searches(&listed.stored, budget, progress)?;
                continue;
            }
            Ok(listed) => listed.build_arguments(),
            Err(error) => error.into_damage().map(|_| None)?,
        };
        store.make_unfinished(&table)?;
        let remedy = build.as_deref().map(build_that_completes).unwrap_or_default();
        progress.note(&format!("{} cannot be saved whole{remedy}", table.key));
        accounted_for.push(table.key);
    }
    for key in store.unfinished()?.iter().filter(|key| !accounted_for.contains(key)) {
        progress.note(&format!("{key} is unfinished; building it again uses its blocks"));
    }
    Ok(())
}

/// Each saved answer stands alone, so those in the valid blocks make a smaller table. The steps of
/// a saved proof depend on each other, so none is kept.
fn salvage_searches(stored: &Stored, budget: &Budget, progress: &mut dyn Progress) -> Result<()> {
    let Stored { store, table } = stored;
    // A block that passes its checksum but cannot be decoded is left out too.
    let is_damage =
        |error: &Error| matches!(error, Error::Database { fault: Fault::DamagedTable(_), .. });
    let records = || -> Records<'_> {
        let records = stored.records_in(stored.valid_blocks(), budget);
        Box::new(records.filter(move |record| !record.as_ref().is_err_and(is_damage)))
    };
    let mut lost = table.entries;
    if table.key.kind() == Some(Kind::Positions) && records().next().is_some() {
        let kept = store.write_solved(table.key.ruleset.clone(), records, from_ref(stored))?;
        lost = lost.saturating_sub(kept.table.entries);
    } else {
        store.remove_tables(from_ref(&table.key))?;
    }
    progress.note(&format!("{}: {} cannot be saved", table.key, counted(lost, "record")));
    Ok(())
}

fn report(losses: &Losses, progress: &mut dyn Progress) {
    for object in &losses.objects {
        progress.note(&format!("{object} cannot be saved"));
    }
    if losses.is_list_damaged {
        progress.note("SQLite's list of tables is damaged, so any of your own may be missing");
    }
}

/// A graph or a user's table may exist nowhere else, so the old bytes are kept.
fn name_for_old_bytes(path: &Path) -> PathBuf {
    let suffixes = [String::new()].into_iter().chain((2..).map(|copy| format!("-{copy}")));
    suffixes
        .map(|suffix| beside(path, &format!(".damaged{suffix}")))
        .find(|name| !name.exists())
        .unwrap_or_default()
}

/// The arguments of a `build` command, in the words of a message.
fn build_that_completes(arguments: &str) -> String {
    let mut words = arguments.split(" --");
    let ruleset = words.next().unwrap_or_default();
    let options = words.enumerate().map(|(index, option)| {
        format!(
            " {} option `{}`",
            if index == 0 { "with" } else { "and" },
            option.replacen(' ', "=", 1)
        )
    });
    format!("; a `build` of {ruleset}{} completes it", options.collect::<String>())
}
