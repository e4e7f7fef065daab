//! Heap games as the engine sees them.

use std::fmt;

use bytesize::ByteSize;

use super::row::Pieces;
use super::search::HeapSearch;
use super::solve::formula::HeapFormula;
use super::{Counts, HeapMove, HeapRules, Removal, names, notation, typed_move};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::limits::CODE_DIGITS;
use crate::games::traits::{
    Extras, Family, Field, Fields, Formula, Game, Misere, Notation, Reason, Style, Visit,
};
use crate::notation::{Cursor, TypedMove, number, read_list};
use crate::theory::{Fact, Heap, Nimber};

/// A list of moves is planned to take this much for each heap that one of them can leave.
const LIST_BYTES_FOR_A_HEAP: u64 = 2000 * size_of::<Heap>() as u64;

impl HeapRules {
    /// Refuses a heap that could be split into more heaps than a list of its moves can hold.
    pub(super) fn check_moves_fit(&self, heap: Heap, budget: &Budget) -> Result<()> {
        let most = self.most_heaps_left(heap);
        if most > Counts::LIMIT {
            budget.fits(ByteSize(most.saturating_mul(LIST_BYTES_FOR_A_HEAP)))?;
        }
        Ok(())
    }
}

impl Game for HeapRules {
    type State = Heap;
    type Move = HeapMove;

    fn moves(&self, heap: &Heap, budget: &Budget) -> impl Iterator<Item = Result<HeapMove>> {
        let refusal = self.check_moves_fit(*heap, budget).err();
        let moves = refusal.is_none().then(|| Self::moves(self, *heap));
        refusal.map(Err).into_iter().chain(moves.into_iter().flatten().map(Ok))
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

    fn move_bytes(step: &HeapMove) -> usize {
        step.spilled_bytes()
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras {
            formula: Some(self),
            ranking: Some(self),
            table_solver: Some(self),
            exporter: Some(|rules| Box::new(rules.clone())),
            searcher: Some(|rules| Box::new(HeapSearch::new(rules))),
            board: Some(self),
            misere: Misere::ByQuotient(|rules, _| Ok(Some(Box::new(rules.clone())))),
            ..Extras::NONE
        }
    }
}

impl Notation for HeapRules {
    const FAMILY: Family<Self> = Family {
        named: names::NAMED,
        forms: names::FORMS,
        style: Style {
            lists_states: true,
            move_shows_state: true,
            move_shows_result: true,
            ..Style::PLAIN
        },
        samples: &[
            r"[04]\.[0-7]{1,4}:[0-9]",
            r"[048C]\.[0-9A-F]{1,3}:[0-9]",
            r"sub\([1-3],[2-7]\):1?[0-9]",
            r"(0|[48C][!?=]|\{2\+\}[!?=]?)\.[0-9A-F][!?=]?(\{[01],[2-4]\+?\}[!?=]?)?:[0-7]",
            r"(allbut\([1-3],[2-7]\)|sub\([1-3]\.\.[4-6]?\)|sub-powers-of-2|sub-primes):1?[0-9]",
            "(nim|grundy|lasker|sub-squares):[0-9]",
        ],
    };

    fn in_words(&self) -> String {
        Self::in_words(self)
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

    fn write_move(step: &HeapMove, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(step, f)
    }

    fn read_move(&self, heap: &Heap, typed: &TypedMove<'_>) -> Option<HeapMove> {
        typed_move::read(self, *heap, typed)
    }

    fn move_fields(step: &HeapMove) -> Fields {
        let leave = Field::list(step.leave().iter().copied());
        vec![("heap", step.heap().into()), ("take", step.take().into()), ("leave", leave)]
    }

    fn move_help(&self) -> &'static str {
        match Pieces::of(self) {
            Some(Pieces::Pins) => "Write the numbers of the pins to take.",
            Some(Pieces::Pawns) => "Write the number of the column whose pawn advances.",
            None if !matches!(self, Self::Nim | Self::Subtraction(_)) => {
                "Write a heap and what you leave of it, as `HEAP -> A+B`, or say it in words."
            }
            None => {
                "Say how many to take, and name the heap by its size, or by its number as in \
                `take 2 from heap 1`."
            }
        }
    }

    fn canonical(&self) -> String {
        if let Self::Code(code) = self { code.to_string() } else { self.to_string() }
    }
}

impl Formula<Self> for HeapRules {
    #[inline]
    fn fact(&self, heap: &Heap, _: &Budget) -> Result<Fact> {
        Ok(HeapFormula::of(self).map_or(Fact::NOTHING, |formula| Fact::Is(formula.value(*heap))))
    }

    fn reason(&self, _: &Heap) -> Option<Reason> {
        HeapFormula::of(self).map(|formula| Reason::Theorem(formula.theorem()))
    }

    fn moves_to(
        &self,
        heap: &Heap,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, HeapMove>,
    ) -> Result<bool> {
        Ok(HeapFormula::of(self)
            .map(|formula| formula.moves_to(*heap, target).all(visit))
            .is_some())
    }

    fn nim_heap(&self, heap: &Heap) -> Option<Heap> {
        (HeapFormula::of(self) == Some(HeapFormula::Nim)).then_some(*heap)
    }
}
