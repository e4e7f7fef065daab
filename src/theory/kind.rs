//! The kinds of table.

/// A place in a table, such as a heap, the rank of a position or the id of a node.
pub type Index = u64;

/// What a table says of the positions that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Which of them are lost.
    PPositions,
    /// The Grundy value of each.
    Values,
    /// What saved searches found out about single positions.
    Positions,
    /// The element of each heap in a monoid that tells the outcome of every sum in misère play.
    MisereQuotient,
    /// The text of the rule that a name stands for.
    Definition,
}

impl Kind {
    pub(crate) const ALL: &[Self] =
        &[Self::PPositions, Self::Values, Self::Positions, Self::MisereQuotient, Self::Definition];

    /// The name in the catalogue and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::PPositions => "p-positions",
            Self::Values => "values",
            Self::MisereQuotient => "misere-quotient",
            Self::Positions => "positions",
            Self::Definition => "definition",
        }
    }
}
