//! Heap games as a family.

use std::fmt::{self, Display};

use serde::Serialize;

use super::probe::HeapProbe;
use super::solve::formula::Formula;
use super::{Counts, HeapMove, HeapRules, Removal, names, notation, typed_move};
use crate::budget::Budget;
use crate::error::Result;
use crate::limits::CODE_DIGITS;
use crate::notation::{Bound, Cursor, TypedMove, number, read_list};
use crate::store::Store;
use crate::tables::{Family, Form, Named, Numbering, Probe, Style};
use crate::text::JsonNumber;
use crate::theory::Heap;

impl Family for HeapRules {
    type State = Heap;
    type Step = HeapMove;

    const NAMED: &'static [Named<Self>] = names::NAMED;
    const STYLE: Style = Style {
        lists_states: true,
        step_shows_state: true,
        step_shows_result: true,
        ..Style::PLAIN
    };
    const MOVE_HELP: &'static str = "Say how many to take, and name the heap by its size, or by its \
        number as in `take 2 from heap 1`.";
    #[cfg(test)]
    const SAMPLES: &'static [&'static str] = &[
        r"[04]\.[0-7]{1,4}:[0-9]",
        r"[048C]\.[0-9A-F]{1,3}:[0-9]",
        r"sub\([1-3],[2-7]\):1?[0-9]",
        r"(0|[48C][!?=]|\{2\+\}[!?=]?)\.[0-9A-F][!?=]?(\{[01],[2-4]\+?\}[!?=]?)?:[0-7]",
        r"(allbut\([1-3],[2-7]\)|sub\([1-3]\.\.[4-6]?\)|sub-powers-of-2|sub-primes):1?[0-9]",
        "(nim|grundy|lasker|sub-squares):[0-9]",
    ];

    fn forms() -> Vec<Form> {
        names::forms()
    }

    fn starts_ruleset(cursor: Cursor<'_>) -> bool {
        notation::starts_code(cursor)
    }

    fn read_ruleset(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        notation::read(cursor)
    }

    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(Heap) -> Result<()>,
    ) -> Result<()> {
        read_list(cursor, |cursor| push(Heap(number::read(cursor)?))).map(drop)
    }

    fn read_step(&self, heap: &Heap, typed: &TypedMove<'_>) -> Option<HeapMove> {
        typed_move::read(self, *heap, typed)
    }

    fn write_step(step: &HeapMove, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        step.fmt(f)
    }

    fn step_bytes(step: &HeapMove) -> usize {
        step.spilled_bytes()
    }

    fn step_fields(step: &HeapMove) -> impl Serialize {
        #[derive(Serialize)]
        struct Fields {
            heap: JsonNumber,
            take: JsonNumber,
            leave: Vec<JsonNumber>,
        }
        let leave = step.leave().iter().map(|heap| JsonNumber(heap.0)).collect();
        Fields { heap: JsonNumber(step.heap().0), take: JsonNumber(step.take().0), leave }
    }

    fn in_words(&self) -> String {
        Self::in_words(self)
    }

    fn moves(&self, heap: &Heap) -> impl Iterator<Item = HeapMove> {
        Self::moves(self, *heap)
    }

    /// A heap that is gone stays as heap 0.
    fn after(&self, _: &Heap, step: &HeapMove) -> Vec<Heap> {
        if step.leave().is_empty() { vec![Heap(0)] } else { step.leave().to_vec() }
    }

    fn allows(&self, heap: &Heap, step: &HeapMove) -> Option<bool> {
        Some(step.heap() == *heap && Self::allows(self, step))
    }

    /// The first move of a large heap could leave more heaps than memory holds.
    fn stalling_move(&self, heap: &Heap) -> Option<HeapMove> {
        if self.most_heaps_left(*heap) <= Counts::LIMIT {
            return None;
        }
        let short = self
            .removals(*heap)
            .map(|removal| Removal { digit: removal.digit.up_to(Counts::LIMIT - 1), ..removal });
        short.take(CODE_DIGITS + 1).flat_map(Removal::moves).next()
    }

    fn is_empty(&self, heap: &Heap) -> bool {
        *heap == Heap(0)
    }

    fn bound(&self, heap: &Heap) -> Bound {
        Bound::Heap(*heap)
    }

    fn nim_heap(&self, heap: &Heap) -> Option<Heap> {
        (Formula::of(self) == Some(Formula::Nim)).then_some(*heap)
    }

    fn numbering(&self, _: &[Store], _: &Budget) -> Result<Option<Box<dyn Numbering<Self>>>> {
        Ok(Some(Box::new(self.clone())))
    }

    fn probe(&self) -> Box<dyn Probe<Self>> {
        Box::new(HeapProbe::new(self))
    }
}
