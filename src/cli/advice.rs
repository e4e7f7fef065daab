//! Telling the user what to type. The library's messages name no flag and no command line.

use crate::base::budget::Stop;
use crate::database::Database;
use crate::report::{Advice, Needs};

/// The advice, with the limits to raise and the `build` command that would close its gap.
pub fn with_commands(advice: &Advice, database: &Database) -> String {
    let limits = match (advice.needs, advice.gap.stop()) {
        (Needs::Search(cost), _) if cost.is_conceivable() => " (--time-limit, --memory-limit)",
        (Needs::Unknown, Some(Stop::Time)) => " (--time-limit)",
        (Needs::Unknown, Some(Stop::Memory)) => " (--memory-limit)",
        _ => "",
    };
    let build = advice.build.as_ref().map(|build| database.build_command(build));
    let build = build.map(|command| format!("; `{command}` would find it")).unwrap_or_default();
    format!("{advice}{limits}{build}")
}

/// The message with each ``option `to=9` `` as `--to 9`. What stands in quotes is left as it is.
pub fn with_flags(message: &str) -> String {
    let (mut worded, mut rest) = (String::new(), message);
    while let Some(start) = rest.find(['`', '"']) {
        let (before, (quote, after)) = (&rest[..start], rest[start..].split_at(1));
        let (inside, beyond) = after.split_once(quote).unwrap_or(("", after));
        match before.strip_suffix("option ").filter(|_| quote == "`" && !inside.is_empty()) {
            Some(before) => worded.extend([before, "--", &inside.replacen('=', " ", 1)]),
            None => worded += &rest[..rest.len() - beyond.len()],
        }
        rest = beyond;
    }
    worded + rest
}

#[cfg(test)]
mod tests {
    use super::with_flags;
    use crate::base::text::quoted;

    #[test]
    fn options_become_flags_and_quoted_text_stays() {
        for text in ["to", "option `to`", "option ", "`", "\"", "a\" option `to` \"", ""] {
            let text = quoted(text);
            let message = format!("option `to` is not {text}; use option `from=3`, or {text}");
            assert_eq!(
                with_flags(&message),
                format!("--to is not {text}; use --from 3, or {text}")
            );
        }
        assert_eq!(with_flags("5\" disk.csv needs option `cycles`"), "5\" disk.csv needs --cycles");
    }
}
