//! The table that gives a rule its name. It has one block, the rule's text in UTF-8.
//!
//! The values are stored under the text and not under the name. So all names of a rule share them,
//! and none is wrong once a name has been given to another rule.

use super::{Buildable, Builder, Built, FindTables, Layout};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::text::{shell_word, shortened};
use crate::games::rule::Rule;
use crate::games::traits::{Estimate, Notation};
use crate::games::{Member, Ruleset};
use crate::notation::Bound;
use crate::store::{Block, Coverage, DatabaseList, Digest, Key, Stored, Table, TableWriter};
use crate::theory::Kind;

pub struct DefinitionLayout {
    /// It has no clauses.
    name: Rule,
}

impl DefinitionLayout {
    /// `None` unless the ruleset is a rule with a name.
    pub fn new(ruleset: &Ruleset) -> Option<Self> {
        Some(Self { name: Rule::own_ruleset(ruleset)?.name()? })
    }

    /// The ruleset with its clauses, if it is only the name of a rule.
    pub fn with_clauses(
        ruleset: &Ruleset,
        files: impl FnOnce() -> Result<DatabaseList>,
    ) -> Result<Ruleset> {
        match Self::new(ruleset).filter(|_| ruleset.has_stored_rules()) {
            Some(layout) => Ok(layout.look_up(&files()?)?.into_ruleset()),
            None => Ok(ruleset.clone()),
        }
    }

    pub fn defined_as(&self, text: &str) -> Result<Ruleset> {
        Ok(self.name.defined_as(text)?.into_ruleset())
    }

    fn decode(&self, block: &Block) -> Option<Rule> {
        self.name.defined_as(str::from_utf8(&block.payload).ok()?).ok()
    }

    fn read(&self, stored: &Stored) -> Result<Rule> {
        let block = stored.block(0)?;
        stored.decoded(&block, self.decode(&block))
    }

    /// The rule that has the name in the first file that knows it.
    pub fn look_up(&self, files: &DatabaseList) -> Result<Rule> {
        let stored = self.first_holder(files.files(), Bound::Whole)?;
        self.read(&stored.ok_or_else(|| self.name.undefined())?)
    }

    /// Gives the name to this rule. A damaged definition is written again.
    pub fn store(&self, ruleset: &Ruleset, builder: &mut Builder<'_>) -> Result<Built> {
        let rule = Rule::own_ruleset(ruleset).ok_or_else(|| self.name.undefined())?;
        if let Some(stored) = self.holder(builder.store, Bound::Whole)?
            && !builder.replace
            && builder.is_undamaged(self, &stored)?
        {
            if self.read(&stored)?.canonical() != rule.canonical() {
                return Err(builder.name_is_taken(self));
            }
            return Ok(Built { stored, was_held: true });
        }
        let text = rule.text().ok_or_else(|| rule.undefined())?.as_bytes();
        let key = Key::new(self.ruleset(), self.kind(), Digest::of([text]).to_string());
        let mut writer = TableWriter::new(builder.store, key)?;
        writer.seal(1, 1, text.to_vec());
        let table =
            writer.publish(Coverage { bound: Bound::Whole, extent: 1, period: None, unused: 0 })?;
        Ok(Built { stored: Stored { store: builder.store.clone(), table }, was_held: false })
    }
}

impl Buildable for DefinitionLayout {
    fn ruleset(&self) -> String {
        self.name.to_string()
    }

    fn kind(&self) -> Kind {
        Kind::Definition
    }

    fn estimate(&self, _: Bound) -> Result<Estimate> {
        Err(self.name.undefined())
    }

    fn build(&self, _: Bound, _: &mut Builder<'_>) -> Result<Table> {
        Err(self.name.undefined())
    }

    fn build_arguments(&self, _: Bound) -> String {
        format!("{} --define FILE", shell_word(&self.ruleset()))
    }
}

impl Layout for DefinitionLayout {
    fn is_consistent(&self, table: &Table) -> bool {
        (table.bound, table.extent, table.period) == (Bound::Whole, 1, None)
            && Digest::parse(&table.key.scope).is_some()
    }

    fn count_entries(&self, _: &Table, block: &Block) -> Option<u64> {
        self.decode(block).filter(|_| block.range == (0..1)).map(|_| 1)
    }

    fn describe(&self, _: &Table) -> String {
        "(1 rule)".into()
    }

    /// Any text that can be read is some rule.
    fn check_contents(&self, stored: &Stored, _: &Budget) -> Result<()> {
        self.read(stored).map(drop)
    }

    fn conflict(&self, one: &Stored, other: &Stored, _: &Budget) -> Result<Option<String>> {
        let rules = [self.read(one)?, self.read(other)?];
        let [one, other] =
            rules.each_ref().map(|rule| shortened(rule.text().unwrap_or_default(), 100));
        let differ = rules[0].canonical() != rules[1].canonical();
        Ok(differ.then(|| format!("it is `{one}` in one, and `{other}` in the other")))
    }
}
