//! Euclid's game: take a multiple of the smaller number from the larger, and leave it positive.

use super::common::{Pair, SortedPairs};
use super::prelude::*;
use crate::picture::counters;

lone_ruleset!(Euclid);

/// How often the smaller number can be taken from the larger.
fn most_times(pair: Pair) -> u64 {
    let Pair(Heap(small), Heap(large)) = pair.sorted();
    (large - 1) / small
}

/// The move that takes the smaller number so many times.
fn taking(Pair(Heap(first), Heap(second)): Pair, times: u64) -> Pair {
    if first < second { Pair::new(0, times * first) } else { Pair::new(times * second, 0) }
}

impl Game for Euclid {
    type State = Pair;
    type Move = Pair;

    fn moves(&self, pair: &Pair, _: &Budget) -> impl Iterator<Item = Result<Pair>> {
        (1..=most_times(*pair)).map(|times| Ok(taking(*pair, times)))
    }

    fn after(&self, pair: &Pair, take: &Pair) -> Vec<Pair> {
        vec![pair.less(*take)]
    }

    fn allows(&self, pair: &Pair, take: &Pair) -> Option<bool> {
        let times = take.sorted().1.0 / pair.sorted().0.0;
        Some((1..=most_times(*pair)).contains(&times) && taking(*pair, times) == *take)
    }

    fn extras(&self) -> Extras<'_, Self> {
        let ranking = &SortedPairs { name: "euclid", least: 1 };
        Extras { ranking: Some(ranking), formula: Some(self), board: Some(self), ..Extras::NONE }
    }
}

impl Notation for Euclid {
    const FAMILY: Family<Self> = Family {
        named: &[Named { names: &["euclid"], example: "7,25", ruleset: || Self }],
        samples: &["euclid:1?[1-9],1?[1-9]"],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        "take a multiple of the smaller number from the larger, and leave it positive".into()
    }

    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, Pair>) -> Result<()> {
        let pair = Pair::read(cursor, "Euclid's game", "euclid:7,25")?;
        if pair.sorted().0 == Heap(0) {
            return Err(Error::with_example("Euclid's game has no heap of 0", "euclid:7,25"));
        }
        push(pair)
    }

    fn write_move(take: &Pair, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        take.write_move(f)
    }

    fn move_fields(take: &Pair) -> Fields {
        take.move_fields()
    }

    fn read_move(&self, pair: &Pair, typed: &TypedMove<'_>) -> Option<Pair> {
        pair.read_move(typed).or(match typed.numbers[..] {
            [take] if pair.0 < pair.1 => Some(Pair::new(0, take)),
            [take] => Some(Pair::new(take, 0)),
            _ => None,
        })
    }

    fn move_help(&self) -> &'static str {
        "Write how many to take from the larger heap."
    }
}

/// G. Nivasch, "The Sprague-Grundy function of the game Euclid", Discrete Mathematics 306, 2006.
fn value(Pair(Heap(x), Heap(y)): Pair) -> Nimber {
    let (x, y) = (u128::from(x), u128::from(y));
    Nimber(((x * x).abs_diff(y * y) / (x * y)) as u64)
}

impl Formula<Self> for Euclid {
    fn fact(&self, pair: &Pair, _: &Budget) -> Result<Fact> {
        Ok(Fact::Is(value(*pair)))
    }

    fn reason(&self, pair: &Pair) -> Option<Reason> {
        let (Pair(x, y), value) = (pair.sorted(), value(*pair));
        Some(Reason::Argument(format!(
            "By Nivasch's theorem, euclid:{pair} has the value floor({y}/{x} - {x}/{y}) = {value}."
        )))
    }

    /// A pair's value is the number of its moves, or one less, unless its heaps have changed places.
    fn moves_to(
        &self,
        pair: &Pair,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Pair>,
    ) -> Result<bool> {
        let most = most_times(*pair);
        let mut times = vec![
            most.saturating_sub(target.0).saturating_sub(1),
            most.saturating_sub(target.0),
            most,
        ];
        times.dedup();
        let takes = times.into_iter().filter(|&times| times > 0).map(|times| taking(*pair, times));
        takes.filter(|&take| value(pair.less(take)) == target).all(visit);
        Ok(true)
    }
}

impl Board<Self> for Euclid {
    fn picture(&self, pair: &Pair, marked: Option<&Pair>) -> Result<Drawing> {
        let left = marked.map(|&take| pair.less(take)).map(|Pair(first, second)| [first, second]);
        counters::draw_several("heap", &[pair.0, pair.1], left.as_ref().map(|left| &left[..]))
    }

    fn lines(&self, pair: &Pair) -> Vec<String> {
        counters::lines_of_several("heap", &[pair.0, pair.1])
    }
}
