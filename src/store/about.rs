//! The credit of a file: its title, authors, licence and citation.
//!
//! It is stored as a table of one block, so it has the checksums and the repair of any other.

use std::collections::BTreeSet;

use serde::Serialize;

use super::codec::{CreditRecord, decode_credit, encode_credit};
use super::{Coverage, Fingerprint, Key, Store, Stored, TableWriter};
use crate::base::budget::Budget;
use crate::base::error::{Error, Fault, Result};
use crate::base::text::joined;
use crate::notation::Bound;

/// No game has this name.
const RULESET: &str = "-";
const KIND: &str = "about";
const MOST_BYTES: usize = 1 << 20;

/// Whom a file credits, and on what terms. Where merged files differ, a field has all their texts,
/// with `; ` between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct About {
    /// What the file is called.
    pub title: Option<String>,
    /// Who made it.
    pub author: Option<String>,
    /// The terms on which it may be used.
    pub license: Option<String>,
    /// How to cite it.
    pub citation: Option<String>,
}

impl About {
    /// The name and the text of each field that has one.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let names = ["title", "author", "license", "citation"].into_iter();
        names.zip(self.texts()).filter_map(|(name, text)| Some((name, text?)))
    }

    fn texts(&self) -> [Option<&str>; 4] {
        [&self.title, &self.author, &self.license, &self.citation].map(Option::as_deref)
    }
}

/// The texts of each field of [`About`]. As sets, they merge alike in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credit(CreditRecord);

impl Credit {
    pub fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| own.extend(other));
    }

    /// Replaces the fields that are given. A blank text clears its field.
    pub fn replace(&mut self, given: &About) {
        for (texts, text) in self.0.iter_mut().zip(given.texts()) {
            if let Some(text) = text {
                *texts = BTreeSet::from_iter((!text.trim().is_empty()).then(|| text.to_owned()));
            }
        }
    }

    pub fn about(&self) -> About {
        let text =
            |texts: &BTreeSet<String>| (!texts.is_empty()).then(|| joined(texts, "; ").to_string());
        let [title, author, license, citation] = self.0.each_ref().map(text);
        About { title, author, license, citation }
    }
}

impl Key {
    /// Whether its table is the file's credit, and so is about no game.
    pub fn is_credit(&self) -> bool {
        self.ruleset == RULESET && self.kind == KIND
    }
}

impl Store {
    pub fn credit(&self) -> Result<Credit> {
        let damaged = || self.fault(Fault::DamagedTable("the credit fails its checks".into()));
        self.snapshot(|| {
            let mut credit = Credit::default();
            for table in self.tables_of(RULESET)?.into_iter().filter(|it| it.key.is_credit()) {
                let stored = Stored { store: self.clone(), table };
                if stored.table.extent != 1 || !stored.check(None, &self.budget())?.is_empty() {
                    return Err(damaged());
                }
                credit.add(Credit(decode_credit(&stored.block(0)?.payload).ok_or_else(damaged)?));
            }
            Ok(credit)
        })
    }

    /// Stores a credit that has all of the file's present one, or is the first.
    pub fn write_credit(&self, credit: &Credit) -> Result<()> {
        if *credit == self.credit()? {
            return Ok(());
        }
        let (payload, mut fingerprint) = (encode_credit(&credit.0), Fingerprint::default());
        if payload.len() > MOST_BYTES {
            return Err(Error::input("the credit would take more than the limit of 1 MiB"));
        }
        fingerprint.add(&payload);
        let scope = fingerprint.finish().to_string();
        let key = Key { ruleset: RULESET.into(), kind: KIND.into(), scope };
        self.transaction(|| {
            self.remove_credit()?;
            let mut writer = TableWriter::new(self, key)?;
            writer.seal(1, 1, payload);
            let coverage = Coverage { bound: Bound::Whole, extent: 1, period: None, unused: 0 };
            writer.publish(coverage).map(drop)
        })
    }

    fn credit_keys(&self) -> Result<Vec<Key>> {
        Ok(self.keys()?.into_iter().filter(Key::is_credit).collect())
    }

    fn remove_credit(&self) -> Result<()> {
        self.remove_tables(&self.credit_keys()?)
    }

    /// In a file that is being repaired, makes the credit whole or removes it. False if it is lost.
    pub fn repair_credit(&self, budget: &Budget) -> Result<bool> {
        if self.credit_keys()?.is_empty() {
            return Ok(true);
        }
        for key in self.unfinished()?.iter().filter(|key| key.is_credit()) {
            match self.row_from_blocks(key, |_, _| Some(1), budget)? {
                Some(table) => self.restore(&table)?,
                None => self.remove_tables(std::slice::from_ref(key))?,
            }
        }
        match self.credit() {
            Ok(credit) => Ok(credit != Credit::default()),
            Err(error) => error.into_damage().and_then(|_| self.remove_credit()).map(|()| false),
        }
    }
}
