//! The work behind an answer in a game with cycles.

use std::fmt;
use std::fmt::Write as _;

use super::Case;
use crate::base::text::shortened;
use crate::games::Move;
use crate::report::words::{SHOWN_PARTS, short_component, short_value};
use crate::theory::cycles::{SmithValue, Verdict};

/// `values` are those of the components, and `options` the moves of a lone one with what they leave.
pub(super) fn explain(
    out: &mut String,
    case: &Case<'_>,
    values: &[Option<SmithValue>],
    options: Option<&[(Move, SmithValue)]>,
) -> fmt::Result {
    writeln!(out, "Play that never ends is a draw.")?;
    writeln!(
        out,
        "\nSmith's rule: a position has the mex of its finite options as its value, if from each\n\
         other option a move leads back to that value and play cannot circle for ever.\n\
         If not, its value is inf(K), where K holds the finite values of its options."
    )?;
    if let Some(options) = options {
        table(out, options.iter().map(|(step, value)| (step.to_string(), short_value(value))))?;
    }
    if values.len() > 1 {
        writeln!(
            out,
            "\nFinite values add by XOR, inf(K) + b is inf(K xor b), and inf + inf is inf()."
        )?;
        let parts = case.position.components().iter().zip(values).take(SHOWN_PARTS);
        let in_words =
            |value: &Option<SmithValue>| value.as_ref().map_or("unknown".into(), short_value);
        table(out, parts.map(|(part, value)| (short_component(part), in_words(value))))?;
    }
    let (Some(total), Some(verdict)) = (case.answer.smith_value(), case.answer.verdict()) else {
        return Ok(());
    };
    let reason = match (verdict, total.finite()) {
        (Verdict::Loss, _) => "Every move hands the opponent a win, though some may delay it.",
        (Verdict::Win, Some(_)) => {
            "It is not 0, so some move makes it 0 and leaves the opponent lost."
        }
        (Verdict::Win, None) => {
            "It has an option of value 0, and that move leaves the opponent lost."
        }
        (Verdict::Draw, _) => {
            "No option has the value 0, but one is a draw again: neither player need lose."
        }
    };
    writeln!(out, "\nThe value is {}. {reason}", short_value(&total))
}

fn table(out: &mut String, rows: impl Iterator<Item = (String, String)>) -> fmt::Result {
    let rows: Vec<_> =
        rows.map(|(name, value)| (shortened(&name, 60).into_owned(), value)).collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    rows.iter().try_for_each(|(name, value)| writeln!(out, "  {name:<width$}   {value}"))
}
