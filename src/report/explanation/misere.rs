//! The work behind an answer in misère play.

use std::fmt;
use std::fmt::{Display, Write as _};

use super::Case;
use crate::base::text::{counted, shortened};
use crate::engine::{QuotientWork, Source};
use crate::games::Component;
use crate::report::words::{SHOWN_PARTS, short_component};
use crate::theory::misere::Monoid;
use crate::theory::{Nimber, Outcome};

/// A list shows at most this many relations or elements.
const SHOWN_ITEMS: usize = 250;
const WIDTH: usize = 90;

pub(super) fn write(out: &mut String, case: &Case<'_>, work: Option<&QuotientWork>) -> fmt::Result {
    writeln!(out)?;
    match work {
        Some(work) => {
            work.lost_heaps.iter().try_for_each(|sentence| writeln!(out, "{sentence}\n"))?;
            presentation(out, work)?;
            product(out, case, work)
        }
        None if case.answer.source == Some(Source::Formula) => nim(out, case),
        None => writeln!(
            out,
            "Grundy values do not add in misère play, so the whole game tree is searched:\n\
             a position is won if no move is left, or if some move leads to a lost one."
        ),
    }
}

fn nim(out: &mut String, case: &Case<'_>) -> fmt::Result {
    let heaps = case.position.components().iter().filter_map(Component::nim_heap);
    let total: Nimber = heaps.clone().map(|heap| Nimber(heap.0)).sum();
    let large = heaps.filter(|heap| heap.0 > 1).count() as u64;
    writeln!(
        out,
        "Bouton's theorem for misère Nim: while some heap is above 1, a position is lost when\n\
         the XOR of the heaps is 0; once none is, it is lost when the XOR is 1."
    )?;
    writeln!(out, "Here the XOR is {total}, with {} above 1.", counted(large, "heap"))
}

fn presentation(out: &mut String, work: &QuotientWork) -> fmt::Result {
    let monoid: &Monoid = work.quotient.monoid();
    writeln!(
        out,
        "In misère play each part has an element of a commutative monoid, the misère quotient.\n\
         A sum is lost when the product of its parts' elements lies in the monoid's P-portion.\n"
    )?;
    writeln!(out, "The quotient of {} has order {}.", work.coverage, monoid.order())?;
    if let Some(period) = work.quotient.period() {
        let (length, preperiod) = (period.length, period.preperiod);
        writeln!(
            out,
            "The heaps' elements have the proved period {length} from heap {preperiod}."
        )?;
    }
    let generators = monoid.generators().zip(&work.generators);
    list(
        out,
        "Generators",
        generators.map(|(letter, of)| format!("{letter} = {}", short_component(of))),
    )?;
    let relations = monoid.relations().into_iter().map(|(left, right)| format!("{left} = {right}"));
    list(out, "Relations", relations)?;
    list(out, "P-portion", monoid.p_portion().map(|element| monoid.word(element)))
}

/// Writes items with commas between them, and starts a new line before an item that does not fit.
fn list(out: &mut String, title: &str, items: impl Iterator<Item: Display>) -> fmt::Result {
    let mut items: Vec<String> = items.map(|item| item.to_string()).collect();
    if items.is_empty() {
        items.push("none".into());
    } else if items.len() > SHOWN_ITEMS {
        let more = format!("and {} more", items.len() - SHOWN_ITEMS);
        items.splice(SHOWN_ITEMS.., [more]);
    }
    let mut line = format!("  {title}: {}", items[0]);
    for item in &items[1..] {
        if line.chars().count() + item.chars().count() + 2 < WIDTH {
            line += &format!(", {item}");
        } else {
            writeln!(out, "{line},")?;
            line = format!("    {item}");
        }
    }
    writeln!(out, "{line}")
}

fn product(out: &mut String, case: &Case<'_>, work: &QuotientWork) -> fmt::Result {
    let monoid = work.quotient.monoid();
    let names = case.position.components().iter().take(SHOWN_PARTS).map(short_component);
    let mut rows: Vec<_> = names.zip(work.images.iter().copied()).collect();
    if let hidden @ [_, ..] = &work.images[rows.len()..] {
        rows.push((
            format!("the other {}", hidden.len()),
            monoid.product_of(hidden.iter().copied()),
        ));
    }
    let total = monoid.product_of(work.images.iter().copied());
    rows.extend((rows.len() > 1).then(|| ("product".into(), total)));
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    writeln!(out)?;
    for (name, element) in rows {
        writeln!(out, "  {name:<width$}  {}", monoid.word(element))?;
    }
    let word = monoid.word(total);
    if monoid.outcome(total) == Outcome::P {
        return writeln!(out, "\n{word} is in the P-portion, so the player to move loses.");
    }
    writeln!(out, "\n{word} is not in the P-portion, so the player to move wins.")?;
    let Some((step, after)) = &work.after_move else { return Ok(()) };
    let step = shortened(&step.to_string(), 60).into_owned();
    writeln!(out, "The winning move ({step}) makes the product {}, which is.", monoid.word(*after))
}
