//! Staircase Nim: move counters one step down, or off step 1.

use super::common::HeapList;
use super::prelude::*;
use crate::base::text::{joined, shortened};
use crate::picture::counters;

lone_ruleset!(Staircase);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descent {
    /// Counted from 1.
    step: usize,
    take: Heap,
}

impl Game for Staircase {
    type State = HeapList;
    type Move = Descent;

    fn moves(&self, steps: &HeapList, _: &Budget) -> impl Iterator<Item = Result<Descent>> {
        let from =
            |(step, size)| (1..=size).map(move |take| Ok(Descent { step, take: Heap(take) }));
        (1..).zip(steps.sizes()).flat_map(from)
    }

    fn after(&self, steps: &HeapList, &Descent { step, take }: &Descent) -> Vec<HeapList> {
        let size = |(number, size): (usize, u64)| match number {
            _ if number == step => size - take.0,
            _ if number + 1 == step => size + take.0,
            _ => size,
        };
        vec![(1..).zip(steps.sizes()).map(size).collect()]
    }

    fn allows(&self, steps: &HeapList, Descent { step, take }: &Descent) -> Option<bool> {
        let size = steps.0.get(step.wrapping_sub(1));
        Some(size.is_some_and(|&size| (Heap(1)..=size).contains(take)))
    }

    fn state_bytes(steps: &HeapList) -> usize {
        steps.bytes()
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras { formula: Some(self), board: Some(self), ..Extras::NONE }
    }
}

impl Notation for Staircase {
    const FAMILY: Family<Self> = Family {
        named: &[Named {
            names: &["staircase", "staircase-nim"],
            example: "3,0,2",
            ruleset: || Self,
        }],
        samples: &["staircase:[0-3](,[0-2])?(,[01]){0,2}"],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        "move any number of counters one step down, or off step 1, which is the first".into()
    }

    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, HeapList>) -> Result<()> {
        let steps = HeapList::read(cursor, "staircase:3,0,2")?;
        if steps.sizes().fold(0, u64::saturating_add) > Heap::MAX.0 {
            return Err(Error::input("the staircase has more than the limit of 2^63-1 counters"));
        }
        push(steps)
    }

    fn write_move(Descent { step, take }: &Descent, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "move {take} from step {step}")
    }

    fn move_fields(&Descent { step, take }: &Descent) -> Fields {
        vec![("step", Field::from(step as u64)), ("take", Field::from(take))]
    }

    fn read_move(&self, _: &HeapList, typed: &TypedMove<'_>) -> Option<Descent> {
        let (take, step) = match typed.numbers[..] {
            [step, take] if typed.says("step") && !typed.says_after_a_number("step") => {
                (take, step)
            }
            [take, step] => (take, step),
            _ => return None,
        };
        Some(Descent { step: step.try_into().ok()?, take: Heap(take) })
    }

    fn move_help(&self) -> &'static str {
        "Write how many to move, and from which step."
    }
}

fn odd_steps(steps: &HeapList) -> impl Iterator<Item = Nimber> + Clone {
    steps.sizes().step_by(2).map(Nimber)
}

impl Formula<Self> for Staircase {
    fn fact(&self, steps: &HeapList, _: &Budget) -> Result<Fact> {
        Ok(Fact::Is(odd_steps(steps).sum()))
    }

    fn reason(&self, steps: &HeapList) -> Option<Reason> {
        Some(Reason::Argument(format!(
            "Counters that leave an even step can be moved on at once, so those steps do not count.\n\
             The odd steps are Nim heaps: {} = {}.",
            shortened(&joined(odd_steps(steps), " xor ").to_string(), 60),
            odd_steps(steps).sum::<Nimber>()
        )))
    }

    fn moves_to(
        &self,
        steps: &HeapList,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Descent>,
    ) -> Result<bool> {
        let Nimber(change) = target + odd_steps(steps).sum();
        let from = |(step, size): (usize, u64)| {
            let take = if step % 2 == 1 {
                size.saturating_sub(size ^ change)
            } else {
                let Heap(below) = steps.0[step - 2];
                (below ^ change).saturating_sub(below)
            };
            (1..=size).contains(&take).then_some(Descent { step, take: Heap(take) })
        };
        (1..).zip(steps.sizes()).filter_map(from).all(visit);
        Ok(true)
    }
}

impl Board<Self> for Staircase {
    fn picture(&self, steps: &HeapList, marked: Option<&Descent>) -> Result<Drawing> {
        let left = marked.map(|Descent { step, take }| {
            let mut left = steps.0.to_vec();
            left[step - 1].0 -= take.0;
            left
        });
        counters::draw_several("step", &steps.0, left.as_deref())
    }

    fn lines(&self, steps: &HeapList) -> Vec<String> {
        counters::lines_of_several("step", &steps.0)
    }
}
