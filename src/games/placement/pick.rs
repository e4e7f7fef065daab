//! A move as users see it.

use std::fmt;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::Places;
use super::rules::Choice;
use super::state::Sides;
use super::vertices::Name;
use crate::base::bits::Bits;
use crate::base::text::joined;
use crate::games::traits::{Field, Fields};
use crate::notation::{Cursor, TypedMove, eat_keyword, read_name};

/// A move in Cram, Node Kayles or Arc Kayles: the one or two squares or vertices that are chosen.
#[derive(Clone, Debug, Eq)]
pub struct Pick(pub(super) Chosen);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Chosen {
    /// The row and the column of each, from 1, in ascending order.
    Squares(ArrayVec<[u64; 2], 2>),
    /// A position may say only `all`, so a legal move also names the vertices that it leaves.
    Vertices { chosen: ArrayVec<Name, 2>, left: Arc<[Name]> },
}

impl Pick {
    /// The row and the column of each chosen square, counted from 1. On a graph there are none.
    pub fn squares(&self) -> &[[u64; 2]] {
        match &self.0 {
            Chosen::Squares(squares) => squares,
            Chosen::Vertices { .. } => &[],
        }
    }

    /// The names of the chosen vertices. On a board there are none.
    pub fn vertices(&self) -> impl Iterator<Item = &str> {
        self.names().iter().map(Name::as_str)
    }

    pub(super) fn names(&self) -> &[Name] {
        match &self.0 {
            Chosen::Squares(_) => &[],
            Chosen::Vertices { chosen, .. } => chosen,
        }
    }

    pub(super) fn on_board(sides: Sides, Choice(chosen): Choice) -> Self {
        let coordinates = chosen.members().map(|square| sides.grid().coordinates(square));
        let counted_from_one = |(row, column): (u32, u32)| [row + 1, column + 1].map(u64::from);
        Self(Chosen::Squares(coordinates.map(counted_from_one).collect()))
    }

    /// The squares of a move on this board.
    pub(super) fn choice(&self, sides: Sides) -> Choice {
        let number = |[row, column]: &[u64; 2]| (row - 1) * u64::from(sides.columns) + column - 1;
        Choice(Places::of(self.squares().iter().map(|square| number(square) as u32)))
    }

    pub(super) fn read_squares(typed: &TypedMove<'_>) -> Option<Self> {
        let (squares @ ([_] | [_, _]), []) = typed.numbers.as_chunks::<2>() else { return None };
        let mut squares: ArrayVec<_, 2> = squares.iter().copied().collect();
        let place_of = |word| typed.text.to_lowercase().find(word);
        if place_of("col").zip(place_of("row")).is_some_and(|(column, row)| column < row) {
            squares.iter_mut().for_each(|square| square.reverse());
        }
        squares.sort_unstable();
        Some(Self(Chosen::Squares(squares)))
    }

    /// Reads `count` names, which may follow `choose` and have `and` or a comma between them.
    pub(super) fn read_vertices(typed: &TypedMove<'_>, count: usize) -> Option<Self> {
        let read = |has_words: bool| {
            let (mut cursor, mut chosen) = (Cursor::new(typed.text.trim()), ArrayVec::new());
            if has_words && !eat_keyword(&mut cursor, "choose") {
                return None;
            }
            for place in 0..count {
                let mut ahead = cursor;
                if place > 0 && !cursor.eat(',') && read_name(&mut ahead, |_| false).ok()? == "and"
                {
                    cursor = if ahead.at_end() { cursor } else { ahead };
                }
                chosen.push(Name::new(&read_name(&mut cursor, |c| c == ',').ok()?).ok()?);
            }
            cursor.at_end().then(|| Self(Chosen::Vertices { chosen, left: Arc::new([]) }))
        };
        read(false).or_else(|| read(true))
    }

    pub(super) fn fields(&self) -> Fields {
        match (self.squares(), self.names()) {
            (&[[row, column]], _) => vec![("row", row.into()), ("column", column.into())],
            (_, [vertex]) => vec![("vertex", vertex.as_str().into())],
            ([], _) => vec![("vertices", Field::list(self.vertices()))],
            (squares, _) => {
                vec![("squares", Field::list(squares.iter().copied().map(Field::list)))]
            }
        }
    }
}

/// Moves are equal if they choose the same places, in whatever order.
impl PartialEq for Pick {
    fn eq(&self, other: &Self) -> bool {
        let (these, those) = (self.names(), other.names());
        self.squares() == other.squares() && (these == those || these.iter().rev().eq(those))
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let square = |[row, column]: &[u64; 2]| format!("row {row}, column {column}");
        match self.squares() {
            [] => write!(f, "choose {}", joined(self.names(), " and ")),
            [one] => write!(f, "choose {}", square(one)),
            both => write!(f, "cover {}", joined(both.iter().map(square), " and ")),
        }
    }
}
