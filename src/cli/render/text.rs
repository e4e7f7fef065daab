//! An answer in plain words.

use std::io::{self, Write};

use clap::builder::styling::Style;

use crate::base::text::shortened;
use crate::engine::{ListedMove, MoveChoice, Source};
use crate::games::Position;
use crate::report::Report;
use crate::report::words::{
    LINE, SHOWN_PARTS, result_within, short_component, short_position, short_value, within,
};
use crate::theory::cycles::SmithValue;
use crate::theory::{Outcome, Play};

/// The move, its places in a row, and in a sum the part that it is made in.
fn move_in_words(position: &Position, listed: &ListedMove) -> String {
    let (components, index) = (position.components(), listed.component);
    let mut words = shortened(&listed.step.to_string(), LINE).into_owned();
    words.extend(listed.places(position).map(|places| format!(" ({places})")));
    let is_lone = position.board_index(components.len() - 1) == 0;
    // Among heaps of one game, the move's own size says which heap it is.
    let is_told_by_size = components[index].style().move_shows_state
        && position.has_one_ruleset()
        && !position.has_rows();
    if is_lone || is_told_by_size {
        return words;
    }
    let name = match position.row_of(index) {
        Some((row, _)) => within(row.spelled_out(None), 40).unwrap_or("a row".into()),
        None => short_component(&components[index]),
    };
    format!("{words} in part {} ({})", position.board_index(index) + 1, name)
}

pub fn answer(out: &mut impl Write, report: &Report, colour: bool) -> io::Result<()> {
    let Report { position, answer, .. } = report;
    let misere = if report.play == Play::Misere { ", in misère play" } else { "" };
    writeln!(out, "{}{misere}", short_position(position))?;
    let verdict = match answer.outcome {
        Some(Outcome::N) => "The player to move wins (N-position).",
        Some(Outcome::P) => "The player to move loses (P-position).",
        None if answer.is_draw => "Neither player can force a win: it is a draw (D-position).",
        None => "It is not known who wins.",
    };
    let style = if colour { Style::new().bold() } else { Style::new() };
    writeln!(out, "{style}{verdict}{style:#}")?;
    answer.value.iter().try_for_each(|value| writeln!(out, "Grundy value: {value}"))?;
    if let Some(value @ SmithValue::Infinite(_)) = answer.smith_value() {
        writeln!(out, "Smith's value: {}", short_value(&value))?;
    } else if answer.value.is_none() && answer.components.iter().any(|known| known.value.is_some())
    {
        for (index, component) in position.components().iter().enumerate().take(SHOWN_PARTS) {
            let value = answer.component_value(index);
            let value = value.map_or("an unknown value".into(), |value| {
                format!("value {}", short_value(&value))
            });
            writeln!(out, "  {} has {value}", short_component(component))?;
        }
    }
    if let Some(remoteness) = answer.remoteness {
        writeln!(
            out,
            "Remoteness: {remoteness} (the moves left, if the winner hurries and the loser delays)"
        )?;
    }
    moves(out, report)?;
    let source = answer.source.map(|source| match source {
        Source::Formula => "a formula",
        Source::Period => "a proved period",
        Source::Database => "the database",
        Source::Search => "live search",
    });
    source.iter().try_for_each(|source| writeln!(out, "Source: {source}"))?;
    let board = match (answer.first_winning_move(), position.components()) {
        (Some(listed), components) => components[listed.component].answer_lines(Some(&listed.step)),
        (None, [lone]) if answer.moves.is_some() => lone.answer_lines(None),
        (None, _) => Vec::new(),
    };
    board.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    report.explanation.iter().try_for_each(|explanation| write!(out, "\n{explanation}"))
}

fn moves(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let Report { position, answer, choice, .. } = report;
    let describe = |listed: &ListedMove| {
        let is_mere_echo = !position.has_rows()
            && matches!(position.components(), [lone] if lone.style().move_shows_result);
        let result = result_within(position, listed, &listed.after(position), LINE)
            .filter(|_| !is_mere_echo);
        move_in_words(position, listed)
            + &result.map_or_else(String::new, |result| format!(", leaving {result}"))
            + &listed.remoteness.map_or_else(String::new, |after| format!(" (then {after} more)"))
    };
    let heading = match (answer.moves.as_deref(), choice) {
        _ if answer.ended => return writeln!(out, "No move is left: the game is over."),
        (None, MoveChoice::Best | MoveChoice::Winning) if answer.outcome.is_some() => {
            return writeln!(out, "No winning move is known.");
        }
        (None, _) => return Ok(()),
        (Some([]), _) => return writeln!(out, "There is no winning move."),
        (Some([best]), MoveChoice::Best) if best.wins == Some(true) => {
            return writeln!(out, "Winning move: {}", describe(best));
        }
        (Some([best]), MoveChoice::Best) if best.draws == Some(true) => {
            return writeln!(out, "To keep the draw: {}", describe(best));
        }
        (Some([best]), MoveChoice::Best) => {
            return writeln!(out, "Every move loses. To play on: {}", describe(best));
        }
        (_, MoveChoice::All) => "Legal moves:",
        _ => "Winning moves:",
    };
    writeln!(out, "{heading}")?;
    let is_any_judged = answer.moves.iter().flatten().any(|listed| listed.wins.is_some());
    for listed in answer.moves.iter().flatten() {
        let verdict = match (choice, listed.wins) {
            (MoveChoice::All, Some(true)) => "wins   ",
            (MoveChoice::All, _) if listed.draws == Some(true) => "draws  ",
            (MoveChoice::All, Some(false)) => "loses  ",
            (MoveChoice::All, None) if is_any_judged => "?      ",
            _ => "",
        };
        writeln!(out, "  {verdict}{}", describe(listed))?;
    }
    match (answer.more_moves, &answer.gap) {
        (true, None) => writeln!(out, "  and more; --limit says how many to list"),
        (true, Some(_)) => writeln!(out, "  and perhaps more"),
        (false, _) => Ok(()),
    }
}
