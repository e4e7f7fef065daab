//! Naming many rulesets at once: by a pattern, or in a file.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::limits::{SURVEY_LIST_BYTES, SURVEY_RULESETS};
use crate::base::progress::Progress;
use crate::base::text::{grouped, quoted};
use crate::games::Ruleset;
use crate::input::cells::{DELIMITERS, before_comment, is_comment, split, trimmed};
use crate::input::rows::Rows;
use crate::input::{Lines, title_note};
use crate::notation::is_space;

/// In a code, each of these stands for any octal digit.
const WILDCARDS: [char; 2] = ['x', 'X'];

impl Ruleset {
    /// The rulesets that a text names: one, or many if it is a code with `x` for any octal digit.
    ///
    /// ```
    /// let codes = nimbase::Ruleset::matching("0.x7")?;
    /// assert_eq!(codes.len(), 8);
    /// assert_eq!(codes[7].canonical(), "0.77");
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if it names none, or too many.
    pub fn matching(pattern: &str) -> Result<Vec<Self>> {
        let is_name =
            trimmed(pattern).starts_with(|c: char| c.is_alphabetic() && !WILDCARDS.contains(&c));
        let pieces: Vec<&str> = pattern.split(WILDCARDS).collect();
        if is_name || !pattern.contains('.') || pieces.len() == 1 {
            return Ok(vec![pattern.parse()?]);
        }
        let wildcards = pieces.len() - 1;
        let count = 8_usize.checked_pow(wildcards as u32).filter(|&count| count <= SURVEY_RULESETS);
        let count = count.ok_or_else(|| too_many().at(quoted(pattern)))?;
        let code = |number: usize| {
            let digits = format!("{number:0wildcards$o}");
            let filled =
                digits.chars().zip(&pieces[1..]).map(|(digit, piece)| format!("{digit}{piece}"));
            format!("{}{}", pieces[0], filled.collect::<String>()).parse::<Self>()
        };
        // Not every digit may stand before the point, so some fillings are no codes.
        code(0).map_err(|error| error.at(quoted(pattern)))?;
        Ok((0..count).filter_map(|number| code(number).ok()).collect())
    }

    /// The rulesets that these names and patterns stand for.
    #[doc(hidden)]
    pub fn matching_any(patterns: &[String]) -> Result<Vec<Self>> {
        let matches = patterns.iter().map(|pattern| Self::matching(pattern));
        Ok(matches.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Reads a file with a ruleset or a pattern on each line, or a CSV file with a column `ruleset`.
    /// The path `-` is standard input. A note to `progress` names the lines of a title.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] names the first line that is no ruleset.
    pub fn read_list(path: impl AsRef<Path>, progress: &mut dyn Progress) -> Result<Vec<Self>> {
        let mut rows = Rows::new(Lines::open(path.as_ref(), SURVEY_LIST_BYTES)?, &[["ruleset"]])?;
        let is_ruleset = |text: &str| Self::matching(&lone_cell(text)).is_ok();
        if let Some(note) = title_note(&rows.title_lines(is_ruleset)) {
            progress.note(&note);
        }
        let mut rulesets = Vec::new();
        rows.for_each(|rows, _, text| {
            rulesets.extend(match rows.header {
                Some(columns) if is_comment(text) => {
                    return columns.check_comment(text, is_ruleset);
                }
                None if is_comment(text) => return Ok(()),
                Some(columns) if columns.count > 1 => rows.with_cells(text, columns, |cells| {
                    Self::matching(&cells[columns.places[0]].text)
                })?,
                _ => Self::matching(&lone_cell(text))?,
            });
            if rulesets.len() > SURVEY_RULESETS { Err(too_many()) } else { Ok(()) }
        })?;
        if rulesets.is_empty() {
            return Err(Error::input("the file lists no ruleset").at(rows.lines.name().display()));
        }
        Ok(rulesets)
    }
}

/// A line of one cell, which a spreadsheet may have quoted, or padded with empty cells.
fn lone_cell(line: &str) -> String {
    let line = before_comment(line).trim_matches(|c| is_space(c) || DELIMITERS.contains(&c));
    match split(line, ',') {
        Ok(cells) if cells.len() == 1 => cells[0].text.to_string(),
        _ => line.to_owned(),
    }
}

fn too_many() -> Error {
    Error::input(format!("a survey has at most {} rulesets", grouped(SURVEY_RULESETS as u64)))
}
