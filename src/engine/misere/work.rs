//! How a quotient gives an answer, for an explanation.

use std::sync::Arc;

use super::quotients::Covering;
use super::{Quotients, images};
use crate::base::budget::Work;
use crate::base::error::Result;
use crate::base::text::shortened;
use crate::engine::{Answer, Context, Lookup, Session, Source};
use crate::games::{Component, Move, Position};
use crate::theory::misere::{Element, Quotient};

/// A quotient that is not stored is shown if it takes no more than this.
const SHOWN_WORK: Work = Work::SECOND;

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

/// `None` if no quotient covers the position soon. It starts afresh, since what earlier queries
/// have computed must not show.
pub fn quotient_work(
    session: &Session,
    context: Context<'_>,
    position: &Position,
    answer: &Answer,
) -> Result<Option<QuotientWork>> {
    let (sum, budget) = (position.components(), &context.budget.at_most(SHOWN_WORK));
    let (ruleset, files) = (sum[0].ruleset(), session.files_to_read());
    let is_solved = answer.source > Some(Source::Formula) && position.has_one_ruleset();
    let quotients = is_solved.then(|| Quotients::of(&ruleset, files.as_ref(), budget));
    let Some(mut quotients) =
        Lookup::within_limits(quotients.transpose())?.found().flatten().flatten()
    else {
        return Ok(None);
    };
    let last = quotients.last_heap(sum);
    let mut covering = quotients.find(last, budget);
    if context.may_search() && matches!(covering, Ok(None)) {
        context.begin_search()?;
        covering = quotients.covering(last, budget).map(Some);
    }
    let Some(Covering { quotient, .. }) = Lookup::within_limits(covering)?.found().flatten() else {
        return Ok(None);
    };
    let numbering = &*quotients.numbering;
    let after_move = answer.first_winning_move().map(|listed| {
        let after = position.components_after(listed.component, &listed.step);
        (listed.step.clone(), quotient.monoid().product_of(images(numbering, &quotient, &after)))
    });
    let (name, covered) =
        (shortened(&ruleset.to_string(), 40).into_owned(), quotient.images().len() as u64);
    let coverage = match numbering.game().count() {
        None if quotient.period().is_none() => format!("{name} up to heap {}", covered - 1),
        Some(count) if covered < count => format!("the {covered} nodes of {name} nearest the end"),
        _ => name,
    };
    let generators = quotient.generator_heaps().into_iter().map(|heap| numbering.component(heap));
    Ok(Some(QuotientWork {
        coverage,
        lost_heaps: numbering.game().lost_in_words(&quotient),
        generators: generators.collect(),
        images: images(numbering, &quotient, sum),
        after_move,
        quotient,
    }))
}
