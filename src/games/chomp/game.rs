//! Chomp as the engine sees it.

use std::fmt;

use super::search::ShapeSearch;
use super::solve::formula::{SolvedShape, bite_to_equal_arms, known_win};
use super::table::ShapeRanking;
use super::{Bite, Shape, notation};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{
    Extras, Family, Fields, Formula, Game, Misere, Named, Notation, OutcomeCost, Reason, Visit,
};
use crate::notation::{Cursor, TypedMove};
use crate::theory::{Fact, Nimber, Outcome};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chomp;

impl fmt::Display for Chomp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("chomp")
    }
}

impl Game for Chomp {
    type State = Shape;
    type Move = Bite;

    fn moves(&self, shape: &Shape, _: &Budget) -> impl Iterator<Item = Result<Bite>> {
        shape.bites().map(Ok)
    }

    fn after(&self, shape: &Shape, bite: &Bite) -> Vec<Shape> {
        vec![shape.bitten(*bite)]
    }

    fn allows(&self, shape: &Shape, bite: &Bite) -> Option<bool> {
        Some(shape.allows(*bite))
    }

    fn stalling_move(&self, shape: &Shape) -> Option<Bite> {
        shape.last_bite()
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras {
            formula: Some(self),
            outcome_cost: OutcomeCost::MuchLower,
            ranking: Some(&ShapeRanking::ANY_BOX),
            table_solver: Some(self),
            exporter: Some(|_| Box::new(Self)),
            searcher: Some(|_| Box::<ShapeSearch>::default()),
            board: Some(self),
            misere: Misere::Refused(
                "misère play does not apply to Chomp, whose last bite already loses",
            ),
            ..Extras::NONE
        }
    }
}

impl Notation for Chomp {
    const FAMILY: Family<Self> = Family {
        named: &[Named { names: &["chomp"], example: "8x10", ruleset: || Self }],
        samples: &["chomp:[1-4]x[1-4]", "chomp:[45],[34],[23],[0-2]", "chomp:[34],[1-3],[01]"],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        "bite a square and all below it and to its right; whoever eats the poison at the top left \
         loses"
            .into()
    }

    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(Shape) -> Result<()>,
    ) -> Result<()> {
        push(notation::read_shape(cursor)?)
    }

    fn write_move(Bite { row, column }: &Bite, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bite row {row}, column {column}")
    }

    fn read_move(&self, _: &Shape, typed: &TypedMove<'_>) -> Option<Bite> {
        let [row, column] = typed.numbers[..] else { return None };
        (!typed.says("take") && !typed.says(">")).then_some(Bite::new(row, column))
    }

    fn move_fields(bite: &Bite) -> Fields {
        vec![("row", bite.row.into()), ("column", bite.column.into())]
    }

    fn move_help(&self) -> &'static str {
        "Write the row and the column to bite, as `ROW COLUMN`. The poison cannot be bitten."
    }
}

impl Formula<Self> for Chomp {
    fn fact(&self, shape: &Shape, _: &Budget) -> Result<Fact> {
        Ok(match SolvedShape::of(shape) {
            Some(solved) => {
                let outcome = Outcome::lost_if(solved.winning_bite().is_none());
                solved.value().map_or(outcome.into(), Fact::Is)
            }
            None if shape.is_full_board() => Fact::WON,
            None => Fact::NOTHING,
        })
    }

    fn reason(&self, shape: &Shape) -> Option<Reason> {
        SolvedShape::of(shape).map(SolvedShape::theorem).or(known_win(shape)).map(Reason::Theorem)
    }

    fn moves_to(
        &self,
        shape: &Shape,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Bite>,
    ) -> Result<bool> {
        match SolvedShape::of(shape) {
            Some(solved) if target == Nimber::ZERO => solved.winning_bite().into_iter().all(visit),
            Some(solved) if solved.value().is_some() => solved.bites_to(target).all(visit),
            _ => return Ok(false),
        };
        Ok(true)
    }

    fn some_winning_move(&self, shape: &Shape) -> Option<Bite> {
        bite_to_equal_arms(shape)
    }
}
