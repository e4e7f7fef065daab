//! Answers in misère play, where values do not add: by Bouton's formula, a quotient, or search.

use std::sync::Arc;

use super::choose::{Judge, choose_moves};
use super::{Answer, Query};
use crate::error::{Error, Result};
use crate::games::{Component, Move, Oracle, Position, Solved};
use crate::ops::Gap;
use crate::tables::{Context, Covering, Source, Steps, Visit};
use crate::theory::misere::{Element, MisereNim, Quotient};
use crate::theory::{Heap, Nimber, Outcome};

enum Method {
    Nim(MisereNim, Vec<Heap>),
    /// With the product of all other components, for each component.
    Quotient(Arc<Quotient>, Vec<Element>),
    Search,
    /// The outcome was out of reach, so no move is judged.
    None,
}

struct Misere<'a> {
    oracle: &'a mut Oracle,
    context: Context<'a>,
    position: &'a Position,
    /// The components with their rules in memory.
    loaded: Vec<Component>,
    method: Method,
    gap: Option<Gap>,
}

pub fn answer(
    oracle: &mut Oracle,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    let components = position.components();
    components.iter().try_for_each(Component::check_misere)?;
    let stalling = oracle.stalling_move(context, components)?;
    let mut answer = Answer::unknown(components.len(), stalling.is_none());
    let mut misere = Misere::new(oracle, context, position);
    match misere.solve() {
        Ok((outcome, source)) => {
            (answer.outcome, answer.source) = (Some(outcome), Some(source));
            answer.components.iter_mut().for_each(|component| component.source = Some(source));
        }
        Err(error) => answer.gap = Some(Gap::left_by(error, "the misère outcome of", position)?),
    }
    choose_moves(&mut misere, position, stalling, query, context.budget, &mut answer)?;
    Ok(answer)
}

impl<'a> Misere<'a> {
    fn new(oracle: &'a mut Oracle, context: Context<'a>, position: &'a Position) -> Self {
        Self { oracle, context, position, loaded: Vec::new(), method: Method::None, gap: None }
    }

    fn solve(&mut self) -> Result<(Outcome, Source)> {
        let components = self.position.components();
        if let Some(heaps) = components.iter().map(Component::nim_heap).collect::<Option<Vec<_>>>()
        {
            let nim = MisereNim::new(&heaps);
            self.method = Method::Nim(nim, heaps);
            return Ok((nim.outcome(), Source::Formula));
        }
        let load = |component| self.oracle.load(self.context, component);
        self.loaded = components.iter().map(load).collect::<Result<_>>()?;
        match self.oracle.misere.solve(self.context, &self.loaded)? {
            Solved::Search(outcome) => {
                self.method = Method::Search;
                Ok((outcome, Source::Search))
            }
            Solved::Quotient(Covering { quotient, source }) => {
                let images = self.oracle.misere.images(&quotient, &self.loaded);
                let monoid = quotient.monoid();
                let outcome = monoid.outcome(monoid.product_of(images.iter().copied()));
                let others = monoid.products_of_others(&images);
                self.method = Method::Quotient(quotient, others);
                Ok((outcome, source))
            }
        }
    }

    /// Gives up on judging moves, unless the error is a real failure.
    fn give_up(&mut self, error: Error) -> Result<()> {
        self.gap = Some(Gap::left_by(error, "the list of winning moves in", self.position)?);
        self.method = Method::None;
        Ok(())
    }
}

impl<'a> Judge<'a> for Misere<'a> {
    fn moves(&mut self, index: usize) -> Result<Steps<'a, Move>> {
        self.oracle.moves(self.context, &self.position.components()[index])
    }

    fn wins(&mut self, index: usize, step: &Move) -> Result<Option<bool>> {
        let sum = &self.loaded;
        match &self.method {
            Method::Nim(nim, heaps) => {
                let left = self.position.components()[index].after(step)[0].nim_heap();
                Ok(Some(left == Some(nim.losing_size(heaps[index]))))
            }
            Method::Quotient(quotient, others) => {
                let left = self.oracle.misere.images(quotient, &sum[index].after(step));
                let product = quotient.monoid().product_of(left.into_iter().chain([others[index]]));
                Ok(Some(quotient.monoid().outcome(product) == Outcome::P))
            }
            Method::Search => {
                let after = [&sum[..index], &sum[index].after(step), &sum[index + 1..]].concat();
                match self.oracle.misere.search(self.context, &after) {
                    Ok(outcome) => Ok(Some(outcome == Outcome::P)),
                    Err(error) => self.give_up(error).map(|()| None),
                }
            }
            Method::None => Ok(None),
        }
    }

    fn winning_moves(&mut self, index: usize, visit: Visit<'_, Move>) -> Result<()> {
        match &self.method {
            Method::Nim(nim, heaps) => {
                // A Nim heap's value is its size, so this finds the move without a walk.
                let size = Nimber(nim.losing_size(heaps[index]).0);
                let component = &self.position.components()[index];
                self.oracle.moves_to(self.context, component, size, visit).map(drop)
            }
            Method::Quotient(quotient, others) => {
                let (component, budget) = (&self.loaded[index], self.context.budget);
                let numbering = self.oracle.misere.numbering(component);
                let listed =
                    numbering.winning_moves(component, quotient, others[index], budget, visit);
                listed.or_else(|stop| self.give_up(stop.into()))
            }
            Method::Search | Method::None => {
                for step in self.moves(index)? {
                    match self.wins(index, &step)? {
                        Some(true) if !visit(step) => break,
                        Some(_) => {}
                        None => break,
                    }
                }
                Ok(())
            }
        }
    }

    fn take_gap(&mut self) -> Option<Gap> {
        self.gap.take()
    }
}

/// How a quotient gives an answer.
#[cfg(feature = "cli")]
#[derive(Debug)]
pub struct QuotientWork {
    pub quotient: Arc<Quotient>,
    /// What the quotient covers, in words.
    pub coverage: String,
    /// In a heap game, which single heaps lose.
    pub lost_heaps: Option<String>,
    /// A component for each generator.
    pub generators: Vec<Component>,
    /// The image of each component of the position.
    pub images: Vec<Element>,
    /// The first listed move that wins, and the product that it leaves.
    pub after_move: Option<(Move, Element)>,
}

/// The work behind an answer, if it came from a quotient.
#[cfg(feature = "cli")]
pub fn explain(
    oracle: &mut Oracle,
    context: Context<'_>,
    position: &Position,
    answer: &Answer,
) -> Result<Option<QuotientWork>> {
    // The quotient that gave the answer is remembered, so nothing is computed again.
    let mut misere = Misere::new(oracle, context.without_search(), position);
    super::lookahead::if_known(misere.solve())?;
    let Misere { oracle, loaded, method: Method::Quotient(quotient, others), .. } = misere else {
        return Ok(None);
    };
    let winning = answer.moves.iter().flatten().find(|listed| listed.wins == Some(true));
    let after_move = winning.map(|listed| {
        let left = oracle.misere.images(&quotient, &loaded[listed.component].after(&listed.step));
        let factors = left.into_iter().chain([others[listed.component]]);
        (listed.step.clone(), quotient.monoid().product_of(factors))
    });
    let numbering = oracle.misere.numbering(&loaded[0]);
    let (ruleset, covered) = (loaded[0].ruleset(), quotient.images().len() as u64);
    let ruleset = crate::text::shortened(&ruleset.to_string(), 40).into_owned();
    let coverage = match numbering.game().count() {
        None if quotient.period().is_none() => format!("{ruleset} up to heap {}", covered - 1),
        Some(count) if covered < count => {
            format!("the {covered} nodes of {ruleset} nearest the end")
        }
        _ => ruleset,
    };
    let is_heap_game = numbering.game().count().is_none();
    let lost_heaps = is_heap_game.then(|| crate::games::heaps::lost_heaps_in_words(&quotient));
    let generators = quotient.generator_heaps().into_iter().map(|heap| numbering.component(heap));
    let (generators, images) = (generators.collect(), oracle.misere.images(&quotient, &loaded));
    Ok(Some(QuotientWork { quotient, coverage, lost_heaps, generators, images, after_move }))
}
