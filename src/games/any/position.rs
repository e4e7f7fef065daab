//! Positions: sums of components.

use std::fmt::{self, Display};
use std::ops::Range;

use super::Part;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::limits::COMPONENTS;
use crate::games::heaps::row::{Places, Row, Stretch};
use crate::games::{Component, Move};

/// A sum of one or more games, written as on the command line.
///
/// ```
/// let position: nimbase::Position = "Grundy 5 8 13 + *3".parse()?;
/// assert_eq!(position.to_string(), "grundy:5,8,13 + nim:3");
/// assert_eq!(position.parts().nth(1), Some("grundy:8".parse()?));
/// # Ok::<(), nimbase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    components: Vec<Component>,
    /// The rows that are spelled out, as in `kayles:IXIII`, each with the indices of its runs.
    rows: Vec<(Range<usize>, Row)>,
}

/// What is written as one state.
#[derive(Clone, Copy)]
enum Term<'a> {
    Single(&'a Component),
    /// A row that is spelled out, after a move at some place if one is given.
    Row(&'a Row, Option<Stretch>),
}

impl Position {
    pub(crate) fn new(components: Vec<Component>) -> Self {
        Self { components, rows: Vec::new() }
    }

    pub(crate) fn of_boards(boards: impl IntoIterator<Item = Part>) -> Self {
        let mut position = Self::new(Vec::new());
        boards.into_iter().for_each(|board| position.push(board));
        position
    }

    pub(super) fn push(&mut self, board: Part) {
        match board {
            Part::Single(component) => self.components.push(component),
            Part::Row(row) => {
                let start = self.components.len();
                self.components.extend(Component::runs_of(&row));
                if row.is_spelled_out() {
                    self.rows.push((start..self.components.len(), row));
                }
            }
        }
    }

    pub(crate) fn components(&self) -> &[Component] {
        &self.components
    }

    /// The same position, with one or more components in place of each that is in no row.
    pub(crate) fn regrouped(
        &self,
        mut regroup: impl FnMut(&Component) -> Result<Vec<Component>>,
    ) -> Result<Self> {
        let mut position = Self::new(Vec::new());
        for (_, term) in self.terms() {
            match term {
                Term::Single(component) => position.components.extend(regroup(component)?),
                Term::Row(row, _) => position.push(Part::Row(row.clone())),
            }
        }
        position.check_size(0).map(|()| position)
    }

    /// Refuses a sum that has no room for this many more components.
    pub(super) fn check_size(&self, added: usize) -> Result<()> {
        if self.components.len() + added > COMPONENTS {
            let cause = format!("the sum has more than the limit of {COMPONENTS} components");
            return Err(Error::input(cause));
        }
        Ok(())
    }

    /// The components after a move in the one that has this index.
    pub(crate) fn components_after(&self, index: usize, step: &Move) -> Vec<Component> {
        let all = &self.components;
        [&all[..index], &all[index].after(step), &all[index + 1..]].concat()
    }

    /// A move that gives little away, with the index of its component; `None` if no move is left.
    pub(crate) fn stalling_move(&self, budget: &Budget) -> Result<Option<(usize, Move)>> {
        for (index, component) in self.components.iter().enumerate() {
            if let Some(step) = component.stalling_move(budget)? {
                return Ok(Some((index, step)));
            }
        }
        Ok(None)
    }

    /// Each component as a position of its own, in the order that answers index.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Self> + '_ {
        self.components.iter().map(|component| Self::new(vec![component.clone()]))
    }

    pub(crate) fn has_one_ruleset(&self) -> bool {
        self.components.array_windows().all(|[a, b]| a.has_same_rules(b))
    }

    /// Whether some row is spelled out.
    pub(crate) fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    /// The position as its players see it.
    pub(crate) fn boards(&self) -> impl Iterator<Item = Part> + '_ {
        self.terms().map(|(_, term)| match term {
            Term::Single(component) => Part::from(component.clone()),
            Term::Row(row, _) => Part::Row(row.clone()),
        })
    }

    /// The index among the [`boards`](Self::boards) of the one that a component lies in.
    pub(crate) fn board_index(&self, component: usize) -> usize {
        let begun = self.rows.iter().take_while(|(runs, _)| runs.start < component);
        let later_runs = begun.map(|(runs, _)| component.min(runs.end - 1) - runs.start);
        component - later_runs.sum::<usize>()
    }

    /// The row that is spelled out, if a component is one of its runs, and the index of that run.
    pub(crate) fn row_of(&self, component: usize) -> Option<(&Row, usize)> {
        let (runs, row) =
            self.rows.get(self.rows.partition_point(|(runs, _)| runs.end <= component))?;
        Some((row, component.checked_sub(runs.start)?))
    }

    /// Where a move of a component can be made, if its game is played on a row.
    pub(crate) fn places(&self, component: usize, step: &Move) -> Option<Places> {
        let Move::Heap(step) = step else { return None };
        Some(match self.row_of(component) {
            Some((row, run)) => row.places(run, step),
            None => self.components[component].row()?.places(0, step),
        })
    }

    /// The position after a move that turns a component into `left`.
    pub(crate) fn after(&self, component: usize, step: &Move, left: &Self) -> Self {
        Self::of_boards(self.terms_after(component, step, left).map(|term| match term {
            Term::Single(component) => Part::Single(component.clone()),
            Term::Row(row, move_at) => {
                Part::Row(move_at.map_or_else(|| row.clone(), |at| row.after(at)))
            }
        }))
    }

    /// The text of that position. It is made as it is written, so a long one can be cut short.
    pub(crate) fn shown_after(&self, component: usize, step: &Move, left: &Self) -> impl Display {
        fmt::from_fn(move |f| write(self.terms_after(component, step, left), f))
    }

    /// Each term, with the indices of its components.
    fn terms(&self) -> impl Iterator<Item = (Range<usize>, Term<'_>)> {
        let (mut rows, mut next) = (self.rows.iter().peekable(), 0);
        std::iter::from_fn(move || {
            let (indices, term) = match rows.next_if(|(runs, _)| runs.start == next) {
                Some((runs, row)) => (runs.clone(), Term::Row(row, None)),
                None => (next..next + 1, Term::Single(self.components.get(next)?)),
            };
            next = indices.end;
            Some((indices, term))
        })
    }

    /// In a row that is spelled out, the move is made at the first of its places.
    fn terms_after<'a>(
        &'a self,
        component: usize,
        step: &'a Move,
        left: &'a Self,
    ) -> impl Iterator<Item = Term<'a>> {
        self.terms().flat_map(move |(indices, term)| {
            let (kept, added) = match (term, step) {
                _ if !indices.contains(&component) => (Some(term), &[][..]),
                (Term::Row(row, _), Move::Heap(step)) => {
                    let place = row.each_place(component - indices.start, step)[0];
                    (Some(Term::Row(row, Some(place))), &[][..])
                }
                _ => (None, left.components()),
            };
            kept.into_iter().chain(added.iter().map(Term::Single))
        })
    }
}

/// Writes a sum. Neighbouring components of one game may share the ruleset's name.
fn write<'a>(terms: impl Iterator<Item = Term<'a>>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut previous = None;
    for term in terms {
        let plus = if previous.is_some() { " + " } else { "" };
        match (previous.replace(term), term) {
            (Some(Term::Single(previous)), Term::Single(component))
                if component.style().lists_states && previous.has_same_rules(component) =>
            {
                write!(f, ",{}", component.state())?;
            }
            (_, Term::Single(component)) => {
                f.write_str(plus)?;
                component.fmt(f)?;
            }
            (_, Term::Row(row, move_at)) => write!(f, "{plus}{}", row.spelled_out(move_at))?,
        }
    }
    Ok(())
}

/// The alternate form, `{:#}`, lists the rows of a full board too.
impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(self.terms().map(|(_, term)| term), f)
    }
}
