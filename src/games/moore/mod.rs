//! Moore's Nim: take from at least one heap and at most k.

mod formula;

use std::iter::{repeat, successors};

use super::common::HeapList;
use super::prelude::*;
use super::traits::Form;
use crate::notation::{eat_keyword, read_parameter};
use crate::picture::counters;

const EXAMPLE: &str = "'moore(2):3,4,5'";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moore {
    k: u64,
}

impl Moore {
    /// The next move, in lexicographic order.
    fn next_move(self, heaps: &HeapList, takes: &HeapList) -> Option<HeapList> {
        let mut touched = takes.sizes().filter(|&take| take > 0).count() as u64;
        let place = takes.sizes().zip(heaps.sizes()).rposition(|(take, heap)| {
            touched -= u64::from(take > 0);
            take < heap && touched < self.k
        })?;
        let next = takes.sizes().take(place).chain([takes.0[place].0 + 1]).chain(repeat(0));
        Some(next.take(heaps.0.len()).collect())
    }
}

fn less(heaps: &HeapList, takes: &HeapList) -> HeapList {
    heaps.sizes().zip(takes.sizes()).map(|(heap, take)| heap - take).collect()
}

impl fmt::Display for Moore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "moore({})", self.k)
    }
}

impl Game for Moore {
    type State = HeapList;
    type Move = HeapList;

    fn moves(&self, heaps: &HeapList, _: &Budget) -> impl Iterator<Item = Result<HeapList>> {
        let nothing = heaps.sizes().map(|_| 0).collect();
        successors(Some(nothing), |takes| self.next_move(heaps, takes)).skip(1).map(Ok)
    }

    fn after(&self, heaps: &HeapList, takes: &HeapList) -> Vec<HeapList> {
        vec![less(heaps, takes)]
    }

    fn allows(&self, heaps: &HeapList, takes: &HeapList) -> Option<bool> {
        let touched = takes.sizes().filter(|&take| take > 0).count() as u64;
        let fit = takes.sizes().zip(heaps.sizes()).all(|(take, heap)| take <= heap);
        Some(takes.0.len() == heaps.0.len() && fit && (1..=self.k).contains(&touched))
    }

    fn state_bytes(heaps: &HeapList) -> usize {
        heaps.bytes()
    }

    fn move_bytes(takes: &HeapList) -> usize {
        takes.bytes()
    }

    fn extras(&self) -> Extras<'_, Self> {
        let outcome_cost = OutcomeCost::MuchLower;
        Extras { formula: Some(self), board: Some(self), outcome_cost, ..Extras::NONE }
    }
}

impl Notation for Moore {
    const FAMILY: Family<Self> = Family {
        forms: &[Form {
            keyword: Some("moore"),
            examples: &["moore(2):3,4,5"],
            help: "Moore's Nim: take from at least one heap, and from at most that many.",
        }],
        samples: &[r"moore\([1-3]\):[0-3](,[0-2]){1,2}"],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        format!("take any numbers from at least one heap and at most {}", self.k)
    }

    fn read_ruleset(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        let rules = read_parameter(cursor, "moore", EXAMPLE)?.map(|k| Self { k });
        if rules.is_none() && eat_keyword(&mut { *cursor }, "moore") {
            return Err(Error::with_example(
                "`moore` needs its number of heaps in brackets",
                EXAMPLE,
            ));
        }
        Ok(rules)
    }

    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, HeapList>) -> Result<()> {
        push(HeapList::read(cursor, EXAMPLE)?)
    }

    fn write_move(takes: &HeapList, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "take {takes}")
    }

    fn move_fields(takes: &HeapList) -> Fields {
        vec![("take", Field::list(takes.sizes()))]
    }

    fn read_move(&self, _: &HeapList, typed: &TypedMove<'_>) -> Option<HeapList> {
        (!typed.says("from")).then(|| typed.numbers.iter().copied().collect())
    }

    fn move_help(&self) -> &'static str {
        "Write how many to take from each heap, with 0 for none."
    }
}

impl Board<Self> for Moore {
    fn picture(&self, heaps: &HeapList, marked: Option<&HeapList>) -> Result<Drawing> {
        let left = marked.map(|takes| less(heaps, takes));
        counters::draw_several("heap", &heaps.0, left.as_ref().map(|left| &*left.0))
    }

    fn lines(&self, heaps: &HeapList) -> Vec<String> {
        counters::lines_of_several("heap", &heaps.0)
    }
}
