//! Chomp as a family.

use std::{fmt, io};

use serde::Serialize;

use super::probe::ShapeProbe;
use super::solve::formula::{bite_to_equal_arms, known_win};
use super::solve::remoteness;
use super::{Bite, Shape, notation, text_board};
use crate::advice;
use crate::error::{Error, Result};
use crate::notation::{Bound, Cursor, TypedMove};
use crate::tables::{Context, Family, KnownWin, LoneRemoteness, Named, Probe};
use crate::text::JsonNumber;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chomp;

impl fmt::Display for Chomp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("chomp")
    }
}

impl Family for Chomp {
    type State = Shape;
    type Step = Bite;

    const NAMED: &'static [Named<Self>] =
        &[Named { names: &["chomp"], example: "8x10", ruleset: || Self }];
    const HAS_CHEAP_OUTCOME: bool = true;
    const MOVE_HELP: &'static str =
        "Write the row and the column to bite, as `ROW COLUMN`. The poison cannot be bitten.";
    #[cfg(test)]
    const SAMPLES: &'static [&'static str] =
        &["chomp:[1-4]x[1-4]", "chomp:[45],[34],[23],[0-2]", "chomp:[34],[1-3],[01]"];

    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(Shape) -> Result<()>,
    ) -> Result<()> {
        push(notation::read_shape(cursor)?)
    }

    fn read_step(&self, _: &Shape, typed: &TypedMove<'_>) -> Option<Bite> {
        let [row, column] = typed.numbers[..] else { return None };
        (!typed.says("take") && !typed.says(">")).then_some(Bite::new(row, column))
    }

    fn write_step(Bite { row, column }: &Bite, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bite row {row}, column {column}")
    }

    fn step_fields(bite: &Bite) -> impl Serialize {
        #[derive(Serialize)]
        struct Fields {
            row: JsonNumber,
            column: JsonNumber,
        }
        Fields { row: JsonNumber(bite.row), column: JsonNumber(bite.column) }
    }

    fn draw(
        &self,
        shape: &Shape,
        bite: Option<&Bite>,
        mut out: &mut dyn io::Write,
    ) -> io::Result<()> {
        text_board::draw(&mut out, shape, bite.copied())
    }

    fn in_words(&self) -> String {
        "bite a square and all below it and to its right; whoever eats the poison at the top left \
         loses"
            .into()
    }

    fn moves(&self, shape: &Shape) -> impl Iterator<Item = Bite> {
        shape.bites()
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

    fn bound(&self, shape: &Shape) -> Bound {
        Bound::from(shape.bounding_box()).normalised()
    }

    fn known_win(&self, shape: &Shape) -> Option<KnownWin<Bite>> {
        known_win(shape).map(|_| KnownWin { step: bite_to_equal_arms(shape) })
    }

    fn lone_remoteness(
        &self,
        shape: &Shape,
        context: Context<'_>,
    ) -> Result<Option<LoneRemoteness<Bite>>> {
        remoteness::lone(shape, context).map(Some)
    }

    fn check_misere(&self) -> Result<()> {
        let misere = advice::either("--misere", "misère play");
        let cause = format!("{misere} does not apply to Chomp, whose last bite already loses");
        Err(Error::with_flags(cause, "nimbase query chomp 8x10"))
    }

    fn probe(&self) -> Box<dyn Probe<Self>> {
        Box::new(ShapeProbe::new())
    }
}
