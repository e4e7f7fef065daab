//! The work behind an answer, as a textbook would show it.

use std::io::{self, Write};

use super::Reply;
use super::text::{SHOWN_PARTS, rules, short_component};
use crate::engine::Explanation;
use crate::tables::Reason;
use crate::text::{joined, shortened};
use crate::theory::{Nimber, Outcome, Play};

pub fn write(out: &mut impl Write, reply: &Reply, explanation: &Explanation) -> io::Result<()> {
    writeln!(out, "\n{}", rules(&reply.position, reply.play).join("\n"))?;
    if reply.play == Play::Misere {
        return super::misere::write(out, reply, explanation.quotient.as_ref());
    }
    if let Some(values) = &reply.answer.smith_values {
        return super::cycles::explain(out, reply, values, explanation.smith_options.as_deref());
    }
    reasons(out, reply, explanation)?;
    if let (Some(options), Some(value)) = (&explanation.options, reply.answer.value) {
        mex(out, &short_component(&reply.position.components()[0]), options, value)?;
    }
    let Some(total) = reply.answer.value else { return Ok(()) };
    if reply.position.components().len() > 1 {
        columns(out, reply, total)?;
    }
    writeln!(out)?;
    why_it_wins(out, reply, explanation, total)
}

fn reasons(out: &mut impl Write, reply: &Reply, explanation: &Explanation) -> io::Result<()> {
    let mut told = Vec::new();
    for (component, reason) in reply.position.components().iter().zip(&explanation.reasons) {
        let name = short_component(component);
        match reason {
            Some(Reason::Argument(sentences)) => writeln!(out, "\n{sentences}")?,
            Some(Reason::Formula(theorem)) if !told.contains(theorem) => {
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
    out: &mut impl Write,
    name: &str,
    options: &[(crate::Move, Vec<Nimber>)],
    value: Nimber,
) -> io::Result<()> {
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

fn columns(out: &mut impl Write, reply: &Reply, total: Nimber) -> io::Result<()> {
    let values = reply.answer.components.iter().filter_map(|known| known.value);
    let mut rows: Vec<(String, Nimber)> = reply
        .position
        .components()
        .iter()
        .take(SHOWN_PARTS)
        .map(short_component)
        .zip(values.clone())
        .collect();
    if let hidden @ 1.. = reply.answer.components.len() - rows.len() {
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

fn why_it_wins(
    out: &mut impl Write,
    reply: &Reply,
    explanation: &Explanation,
    total: Nimber,
) -> io::Result<()> {
    let components = reply.position.components();
    let whole = if let [lone] = components { short_component(lone) } else { "the sum".into() };
    if reply.answer.outcome == Some(Outcome::P) {
        return writeln!(
            out,
            "The value of {whole} is 0. No move keeps a value, so every move hands the opponent a win."
        );
    }
    writeln!(
        out,
        "The value of {whole} is not 0, so some move makes it 0 and leaves the opponent lost."
    )?;
    let listed = reply.answer.moves.iter().flatten().find(|listed| listed.wins == Some(true));
    let Some((listed, after)) = listed.zip(explanation.after_move.as_deref()) else {
        return Ok(());
    };
    let moved = &components[listed.component];
    if let (Some(own), 2..) = (reply.answer.components[listed.component].value, components.len()) {
        let (name, target) = (short_component(moved), own + total);
        writeln!(
            out,
            "For that, {name} must go from value {own} to {own} xor {total} = {target}."
        )?;
    }
    let places = listed.places(&reply.position).map(|places| places.to_string());
    let words = places.unwrap_or_else(|| moved.move_in_words(&listed.step));
    let left = listed.after(&reply.position);
    writeln!(
        out,
        "So {}. That leaves {}, which has value {}.",
        shortened(&words, 120),
        shortened(&format!("{left:#}"), 60),
        sum_in_words(after)
    )
}
