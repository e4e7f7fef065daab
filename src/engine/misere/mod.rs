//! Answers in misère play, where values do not add: by Bouton's formula, a saved answer, a
//! quotient, or search.

mod quotients;
mod saved;
mod solver;
mod work;

use std::sync::Arc;

use bytesize::ByteSize;

use self::quotients::Covering;
pub use self::quotients::Quotients;
pub(super) use self::saved::answer;
pub use self::solver::{MisereSolver, Solved};
pub use self::work::{QuotientWork, quotient_work};
use super::choose::{Judge, choose_moves};
use super::{Answer, Context, Gap, Judgement, Lookup, Query, Session, Source};
use crate::base::error::Result;
use crate::games::traits::Visit;
use crate::games::{AnyNumbering, Component, Move, Position};
use crate::theory::misere::{Element, MisereNim, Quotient};
use crate::theory::{Heap, Nimber, Outcome};

enum SolvedBy {
    Nim(MisereNim, Vec<Heap>),
    /// With the product of all other components, for each component.
    Quotient(Arc<Quotient>, Vec<Element>),
    Search,
    /// The outcome was out of reach, so no move is judged.
    None,
}

struct MisereJudge<'a> {
    session: &'a mut Session,
    context: Context<'a>,
    position: &'a Position,
    method: SolvedBy,
    gap: Option<Gap>,
}

/// The answer without the help of saved ones.
fn solve(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Answer> {
    let stalling = position.stalling_move(context.budget)?;
    let mut answer = Answer::unknown(position.components().len(), stalling.is_none());
    let held_elsewhere = session.memory().0 - session.misere.memory().0;
    let budget = &context.budget.less_memory(ByteSize(held_elsewhere));
    let context = context.within(budget);
    let mut judge = MisereJudge { session, context, position, method: SolvedBy::None, gap: None };
    match judge.solve().or_else(Lookup::stopped_by)? {
        Lookup::Found((outcome, source)) => answer.set_outcome(outcome, source),
        Lookup::Unknown(stop) => {
            answer.gap = Some(Gap::about("the misère outcome of", position, stop))
        }
    }
    choose_moves(&mut judge, position, stalling, query, budget, &mut answer)?;
    Ok(answer)
}

/// The images of components that the quotient covers.
fn images(numbering: &dyn AnyNumbering, quotient: &Quotient, sum: &[Component]) -> Vec<Element> {
    let image = |component| quotient.image(numbering.number(component)?);
    sum.iter().map(image).collect::<Option<_>>().expect("the quotient covers the sum")
}

impl MisereJudge<'_> {
    fn solve(&mut self) -> Result<Lookup<(Outcome, Source)>> {
        let sum = self.position.components();
        if let Some(heaps) = sum.iter().map(Component::nim_heap).collect::<Option<Vec<_>>>() {
            let nim = MisereNim::new(&heaps);
            self.method = SolvedBy::Nim(nim, heaps);
            return Ok(Lookup::Found((nim.outcome(), Source::Formula)));
        }
        let files = self.session.files_to_read();
        Ok(match self.session.misere.solve(files.as_ref(), self.context, sum)? {
            Lookup::Unknown(stop) => Lookup::Unknown(stop),
            Lookup::Found(Solved::Search(outcome)) => {
                self.method = SolvedBy::Search;
                Lookup::Found((outcome, Source::Search))
            }
            Lookup::Found(Solved::Quotient(Covering { quotient, source })) => {
                let images = images(self.session.misere.numbering(&sum[0]), &quotient, sum);
                let monoid = quotient.monoid();
                let outcome = monoid.outcome(monoid.product_of(images.iter().copied()));
                let others = monoid.products_of_others(&images);
                self.method = SolvedBy::Quotient(quotient, others);
                Lookup::Found((outcome, source))
            }
        })
    }

    fn wins(&mut self, index: usize, step: &Move) -> Result<Option<bool>> {
        let component = &self.position.components()[index];
        Ok(match &self.method {
            SolvedBy::Nim(nim, heaps) => {
                Some(component.after(step)[0].nim_heap() == Some(nim.losing_size(heaps[index])))
            }
            SolvedBy::Quotient(quotient, others) => {
                let left = images(
                    self.session.misere.numbering(component),
                    quotient,
                    &component.after(step),
                );
                let product = quotient.monoid().product_of(left.into_iter().chain([others[index]]));
                Some(quotient.monoid().outcome(product) == Outcome::P)
            }
            SolvedBy::Search => {
                let after = self.position.components_after(index, step);
                let outcome = self.session.misere.search(self.context.budget, &after);
                self.unless_stopped(outcome)?.map(|outcome| outcome == Outcome::P)
            }
            SolvedBy::None => None,
        })
    }

    /// At a limit it gives up on judging moves.
    fn unless_stopped<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        let lookup = Lookup::within_limits(result)?;
        if let Lookup::Unknown(stop) = lookup {
            self.gap = Some(Gap::about("the list of winning moves in", self.position, stop));
            self.method = SolvedBy::None;
        }
        Ok(lookup.found())
    }
}

impl Judge for MisereJudge<'_> {
    fn judge(&mut self, index: usize, step: &Move) -> Result<Judgement> {
        Ok(Judgement { wins: self.wins(index, step)?, ..Judgement::UNKNOWN })
    }

    fn winning_moves(&mut self, index: usize, visit: Visit<'_, Move>) -> Result<()> {
        let (component, budget) = (&self.position.components()[index], self.context.budget);
        match &self.method {
            SolvedBy::Nim(nim, heaps) => {
                // A Nim heap's value is its size, so this finds the move without a walk.
                let size = Nimber(nim.losing_size(heaps[index]).0);
                self.session.moves_to(self.context, component, size, visit).map(drop)
            }
            SolvedBy::Quotient(quotient, others) => {
                let numbering = self.session.misere.numbering(component);
                let listed =
                    numbering.winning_moves(component, quotient, others[index], budget, visit);
                self.unless_stopped(listed).map(drop)
            }
            SolvedBy::Search | SolvedBy::None => {
                for step in component.moves(budget) {
                    let step = step?;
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
