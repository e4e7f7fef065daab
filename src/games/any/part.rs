//! The parts of a position as its players see them. A row is one part, however many runs it has.
use crate::base::error::Result;
use crate::games::heaps::row::{Row, Stretch};
use crate::games::{Component, Move};
use crate::picture::Drawing;

/// One board of a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A move that splits it leaves several parts.
    Single(Component),
    /// It stays one part for the whole game.
    Row(Row),
}

/// A legal move in a part, as a player makes it.
#[derive(Clone, Debug)]
pub enum PartMove {
    Step(Move),
    /// The pins that fall, or the column whose pawn advances.
    Place(Stretch),
}

const OWN_MOVES: &str = "a part is only given its own moves";

impl From<Component> for Part {
    fn from(component: Component) -> Self {
        component.row().map_or(Self::Single(component), Self::Row)
    }
}

impl Component {
    /// The component as a row without gaps, if its game is played on one.
    pub(super) fn row(&self) -> Option<Row> {
        let Self::HeapRules(rules, heap) = self else { return None };
        Row::full(rules, *heap)
    }

    /// A component for each run of a row.
    pub(super) fn runs_of(row: &Row) -> impl Iterator<Item = Self> {
        row.heaps().map(|heap| Self::HeapRules(row.rules().clone(), heap))
    }
}

impl Part {
    /// Finds a component of a sum: the index of its part, and its own index within that part.
    pub fn locate(parts: &[Self], mut component: usize) -> (usize, usize) {
        for (index, part) in parts.iter().enumerate() {
            let count = if let Self::Row(row) = part { row.heaps().len() } else { 1 };
            match component.checked_sub(count) {
                Some(later) => component = later,
                None => return (index, component),
            }
        }
        unreachable!("every component lies in one of its position's parts")
    }

    /// Every way to make a move of the component that has this index within the part.
    pub fn ways_to_make(&self, component: usize, step: &Move) -> Vec<PartMove> {
        match (self, step) {
            (Self::Row(row), Move::Heap(step)) => {
                row.each_place(component, step).into_iter().map(PartMove::Place).collect()
            }
            _ => vec![PartMove::Step(step.clone())],
        }
    }

    /// The move as an order, which reads back when it is typed.
    pub fn move_in_words(&self, made: &PartMove) -> String {
        match (self, made) {
            (Self::Single(component), PartMove::Step(step)) => component.move_in_words(step),
            (Self::Row(row), PartMove::Place(place)) => row.move_in_words(*place),
            _ => unreachable!("{OWN_MOVES}"),
        }
    }

    pub fn after(&self, made: &PartMove) -> Vec<Self> {
        match (self, made) {
            (Self::Single(component), PartMove::Step(step)) => {
                component.after(step).into_iter().map(Self::from).collect()
            }
            (Self::Row(row), PartMove::Place(place)) => vec![Self::Row(row.after(*place))],
            _ => unreachable!("{OWN_MOVES}"),
        }
    }

    /// Stored rules must have been attached.
    pub fn picture(&self, marked: Option<&PartMove>) -> Result<Drawing> {
        match (self, marked) {
            (Self::Single(component), Some(PartMove::Step(step))) => component.picture(Some(step)),
            (Self::Single(component), _) => component.picture(None),
            (Self::Row(row), Some(PartMove::Place(place))) => row.picture(Some(*place)),
            (Self::Row(row), _) => row.picture(None),
        }
    }

    /// The board as lines of text.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Single(component) => component.lines(),
            Self::Row(row) => row.lines(),
        }
    }
}
