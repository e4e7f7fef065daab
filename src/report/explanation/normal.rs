//! The work behind an answer in normal play.

use std::fmt;
use std::fmt::Write as _;

use super::{Case, Working};
use crate::base::text::{counted, joined, shortened};
use crate::games::traits::Reason;
use crate::games::{Component, Move};
use crate::report::words::{SHOWN_PARTS, short_component};
use crate::theory::{Nimber, Outcome, Periodicity};

pub(super) fn write(out: &mut String, case: &Case<'_>, working: &Working) -> fmt::Result {
    reasons(out, case, working)?;
    if let (Some(options), Some(value)) = (&working.options, case.answer.value) {
        mex(out, &short_component(&case.position.components()[0]), options, value)?;
    }
    let Some(total) = case.answer.value else { return Ok(()) };
    if case.position.components().len() > 1 {
        columns(out, case, total)?;
    }
    writeln!(out)?;
    why_it_wins(out, case, working, total)
}

fn reasons(out: &mut String, case: &Case<'_>, working: &Working) -> fmt::Result {
    let mut told = Vec::new();
    for (component, reason) in case.position.components().iter().zip(&working.reasons) {
        let name = short_component(component);
        match reason {
            Some(Reason::Argument(sentences)) => writeln!(out, "\n{sentences}")?,
            Some(Reason::Theorem(theorem)) if !told.contains(theorem) => {
                writeln!(out, "\nFor {name}, use {theorem}.")?;
                told.push(theorem);
            }
            _ => {}
        }
    }
    Ok(())
}

fn sum_in_words(values: &[Nimber]) -> String {
    match values {
        [value] => value.to_string(),
        _ => format!(
            "{} = {}",
            shortened(&joined(values, " xor ").to_string(), 60),
            values.iter().copied().sum::<Nimber>()
        ),
    }
}

fn mex(
    out: &mut String,
    name: &str,
    options: &[(Move, Vec<Nimber>)],
    value: Nimber,
) -> fmt::Result {
    writeln!(out, "\nThe value of {name} is the mex, the least number that no move leads to:")?;
    let moves: Vec<String> =
        options.iter().map(|(step, _)| shortened(&step.to_string(), 60).into_owned()).collect();
    let width = moves.iter().map(|step| step.chars().count()).max().unwrap_or(0);
    for (step, (_, values)) in moves.iter().zip(options) {
        writeln!(out, "  {step:<width$}   {}", sum_in_words(values))?;
    }
    let reached: std::collections::BTreeSet<Nimber> =
        options.iter().map(|(_, values)| values.iter().copied().sum()).collect();
    writeln!(out, "  mex {{{}}} = {value}", joined(&reached, ", "))
}

fn columns(out: &mut String, case: &Case<'_>, total: Nimber) -> fmt::Result {
    let values = case.answer.components.iter().filter_map(|known| known.value);
    let mut rows: Vec<(String, Nimber)> = case
        .position
        .components()
        .iter()
        .take(SHOWN_PARTS)
        .map(short_component)
        .zip(values.clone())
        .collect();
    if let hidden @ 1.. = case.answer.components.len() - rows.len() {
        rows.push((format!("the other {hidden}"), values.skip(SHOWN_PARTS).sum()));
    }
    let largest = rows.iter().map(|(_, value)| value.0).fold(total.0, u64::max);
    let names = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let (digits, bits) = (largest.to_string().len(), format!("{largest:b}").len());
    let row =
        |name: &str, Nimber(value)| format!("  {name:<names$}  {value:>digits$}  {value:0bits$b}");
    writeln!(out, "\nThe Sprague-Grundy theorem: a sum's value is the XOR of its parts' values.")?;
    rows.iter().try_for_each(|(name, value)| writeln!(out, "{}", row(name, *value)))?;
    writeln!(out, "  {}\n{}", "-".repeat(names + digits + bits + 4), row("XOR", total))
}

fn why_it_wins(out: &mut String, case: &Case<'_>, working: &Working, total: Nimber) -> fmt::Result {
    let components = case.position.components();
    let whole = if let [lone] = components { short_component(lone) } else { "the sum".into() };
    if case.answer.outcome == Some(Outcome::P) {
        return writeln!(
            out,
            "The value of {whole} is 0. No move keeps a value, so every move hands the opponent a win."
        );
    }
    writeln!(
        out,
        "The value of {whole} is not 0, so some move makes it 0 and leaves the opponent lost."
    )?;
    let listed = case.answer.first_winning_move();
    let Some((listed, after)) = listed.zip(working.after_move.as_deref()) else {
        return Ok(());
    };
    let moved = &components[listed.component];
    if let (Some(own), 2..) = (case.answer.components[listed.component].value, components.len()) {
        let (name, target) = (short_component(moved), own + total);
        writeln!(
            out,
            "For that, {name} must go from value {own} to {own} xor {total} = {target}."
        )?;
    }
    let places = listed.places(case.position).map(|places| places.to_string());
    let words = places.unwrap_or_else(|| moved.move_in_words(&listed.step));
    let left = listed.after(case.position);
    writeln!(
        out,
        "So {}. That leaves {}, which has value {}.",
        shortened(&words, 120),
        shortened(&format!("{left:#}"), 60),
        sum_in_words(after)
    )?;
    match moved.clause(&listed.step) {
        Some(clause) => writeln!(out, "That move is by the clause `{}`.", shortened(clause, 200)),
        None => Ok(()),
    }
}

/// How a proved period gives the value of a heap.
pub(super) fn period_argument(component: &Component, period: Periodicity) -> Option<Reason> {
    let (heap, theorem) =
        (component.bound()?.last_heap().ok()?, component.ruleset().period_theorem(period)?);
    let (name, from, length) = (short_component(component), period.preperiod(), period.length());
    let rounds = (heap.0 - from.0) / length;
    let twin = heap.0 - rounds * length;
    Some(Reason::Argument(match period.saltus() {
        0 => format!(
            "From heap {from} on the values repeat every {length}, by {theorem}.\n\
             So {name} has the value of heap {twin}."
        ),
        saltus => format!(
            "From heap {from} on the values repeat every {length}, each time {saltus} higher; \
             that rise is called the saltus.\nThis is proved by {theorem}.\n\
             {name} lies {} past heap {twin}, so it has that heap's value plus {rounds} times \
             {saltus}.",
            counted(rounds, "period"),
        ),
    }))
}
