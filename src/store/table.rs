//! What a stored table is, and the hashes that identify it.

use std::fmt;
use std::sync::Arc;

use sha2::{Digest as _, Sha256};

use super::Block;
use super::codec::CODEC;
use crate::base::text::shortened;
use crate::notation::Bound;
use crate::theory::{Index, Kind, Periodicity};

/// A SHA-256 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self(parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize().into())
    }

    pub fn parse(text: &str) -> Option<Self> {
        let digest = Self(hex::FromHex::from_hex(text).ok()?);
        (digest.to_string() == text).then_some(digest)
    }

    /// The part that is stored beside a block or a catalogue row.
    pub fn checksum(&self) -> &[u8] {
        &self.0[..8]
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// Computes a table's digest, one block at a time.
#[derive(Default)]
pub struct TableHasher(Sha256);

impl TableHasher {
    pub fn add(&mut self, block: Digest) {
        self.0.update(block.0);
    }

    /// The same as adding each of these hashes.
    pub(super) fn add_all(&mut self, blocks: &[[u8; 32]]) {
        self.0.update(blocks.as_flattened());
    }

    pub fn finish(self) -> Digest {
        Digest(self.0.finalize().into())
    }
}

/// Computes the hash of a table's payloads, one at a time.
#[derive(Default)]
pub struct Fingerprint(TableHasher);

impl Fingerprint {
    pub fn add(&mut self, payload: &[u8]) {
        self.0.add(Digest::of([payload]));
    }

    pub fn finish(self) -> Digest {
        self.0.finish()
    }
}

/// The columns that tell a table from every other one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub ruleset: String,
    pub kind: String,
    /// Empty for a table that grows. For one that is written once, its box or its fingerprint.
    pub scope: String,
}

impl Key {
    pub fn new(ruleset: String, kind: Kind, scope: String) -> Self {
        Self { ruleset, kind: kind.name().into(), scope }
    }

    /// The key under which a repair keeps blocks whose catalogue row is gone.
    pub(super) fn lost() -> Self {
        Self { ruleset: String::new(), kind: String::new(), scope: String::new() }
    }

    /// The key of the checkpoint that only holds the highest id of a removed table.
    pub(super) fn retired() -> Self {
        Self { kind: "removed".into(), ..Self::lost() }
    }

    pub(super) fn is_lost(&self) -> bool {
        self.ruleset.is_empty()
    }

    /// `None` for a kind from a later release.
    pub fn kind(&self) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.name() == self.kind)
    }

    /// The box, if the scope is one.
    pub fn scope_box(&self) -> Option<Bound> {
        Bound::from_reach(&self.scope).filter(|bound| matches!(bound, Bound::Box { .. }))
    }

    /// Whether the ruleset's other tables of this kind hold other entries, whatever they reach.
    pub(super) fn is_one_of_several(&self) -> bool {
        self.kind() == Some(Kind::Positions)
    }

    pub fn same_game_and_kind(&self, other: &Self) -> bool {
        (&self.ruleset, &self.kind) == (&other.ruleset, &other.kind)
    }

    pub(super) fn columns(&self) -> [&str; 3] {
        [&self.ruleset, &self.kind, &self.scope]
    }

    /// What every hash of this table's blocks starts with.
    pub(super) fn label(&self) -> Digest {
        Digest::of([self.columns().join("\n").as_bytes()])
    }

    /// The table's name in messages, with the game under any of its names.
    pub fn title(&self, ruleset: &str) -> String {
        let scope = self.scope_box().map_or_else(String::new, |scope| format!(" {scope}"));
        format!("{}{scope} {}", shortened(ruleset, 80), shortened(&self.kind, 40))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_lost() {
            return f.write_str("a table whose name was lost");
        }
        f.write_str(&self.title(&self.ruleset))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableId(pub(super) i64);

impl TableId {
    /// Only damage gives a huge id, which would leave none for the next table.
    pub(super) fn is_plausible(self) -> bool {
        (1..1 << 62).contains(&self.0)
    }
}

/// A row of the catalogue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub(super) id: TableId,
    pub(super) label: Digest,
    pub(super) codec: i64,
    pub key: Key,
    /// How far the stored entries are complete, as the catalogue writes it.
    pub reach: String,
    /// `reach` as a bound. It means nothing unless the table [is readable](Self::is_readable).
    pub bound: Bound,
    /// Its blocks cover the indices below this, without a gap.
    pub extent: Index,
    pub entries: u64,
    /// With a period, the table holds exactly the preperiod and one period.
    pub period: Option<Periodicity>,
    pub digest: Digest,
    /// The last block of a table that can grow, as it was when the row was read.
    pub(super) last_block: Option<Arc<Block>>,
}

impl Table {
    /// A row that serves only to read the blocks before `extent`.
    pub(super) fn draft(id: TableId, key: &Key, extent: Index) -> Self {
        let (bound, label) = (key.scope_box().unwrap_or(Bound::Whole), key.label());
        Self {
            id,
            label,
            codec: CODEC,
            key: key.clone(),
            reach: bound.to_string(),
            bound,
            extent,
            entries: 0,
            period: None,
            digest: label,
            last_block: None,
        }
    }

    pub(super) fn is_draft(&self) -> bool {
        self.digest == self.label
    }

    /// Whether this release knows the table's kind and codec.
    pub fn is_readable(&self) -> bool {
        self.codec == CODEC && self.key.kind().is_some() && self.bound.to_string() == self.reach
    }

    /// Whether it answers for everything within a bound.
    pub fn holds(&self, bound: Bound) -> bool {
        match bound {
            // The saved searches of a game on a board have the bound `Whole`, but fill no box.
            Bound::Box { .. } => self.bound.holds(bound),
            Bound::Heap(_) | Bound::Whole => {
                self.period.is_some() || self.bound == Bound::Whole || self.bound.holds(bound)
            }
        }
    }

    /// Whether a longer table of the game would start with the same blocks, under the same key.
    pub(super) fn can_grow(&self) -> bool {
        self.key.kind() == Some(Kind::Values)
            && self.is_readable()
            && matches!(self.bound, Bound::Heap(_))
            && self.period.is_none()
    }

    /// Whether `other` was derived from the rules that this table replaces under the same name.
    pub fn outdates(&self, other: &Self) -> bool {
        (self.key.kind(), other.key.kind()) == (Some(Kind::Values), Some(Kind::MisereQuotient))
            && self.key.ruleset == other.key.ruleset
            && self.key.scope != other.key.scope
    }

    /// Whether `other` is of no more use beside this table.
    pub fn supersedes(&self, other: &Self) -> bool {
        self.key.same_game_and_kind(&other.key)
            && !self.key.is_one_of_several()
            && self.is_readable()
            && other.is_readable()
            && self.holds(other.bound)
            && (self.period.is_some() || other.period.is_none())
    }

    /// The start of this table's digest. The hashes of its blocks are to follow.
    pub(super) fn hasher(&self) -> TableHasher {
        let (preperiod, period, saltus) = self
            .period
            .map_or((0, 0, 0), |period| (period.preperiod().0, period.length(), period.saltus()));
        // A saltus of 0 is left out, as format 1 had none.
        let numbers = [self.extent, preperiod, period, saltus].map(u64::to_le_bytes);
        let numbers = &numbers[..if saltus == 0 { 3 } else { 4 }];
        TableHasher(Sha256::new().chain_update(self.label.0).chain_update(numbers.as_flattened()))
    }
}
