//! Advice for someone who types a position without a command.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue};

use crate::base::text::{joined, printable, shell_word, shortened};
use crate::games::{Position, Ruleset};

/// If the unknown command starts a position, suggests `query`, and not the command with the most
/// similar name.
pub fn with_query_suggested(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand).cloned()
    else {
        return error;
    };
    if word.contains(':') || word.parse::<Ruleset>().is_ok() || word.parse::<Position>().is_ok() {
        let typed =
            arguments.iter().skip(1).map(|argument| shell_word(&argument.to_string_lossy()));
        let command = format!("nimbase query {}", joined(typed, " "));
        let tip = format!("to ask who wins, run `{}`", printable(&shortened(&command, 200)));
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
