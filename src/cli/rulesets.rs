//! `nimbase rulesets`

use std::io::Write;

use clap::Args;

use super::output::print;
use crate::base::error::Result;
use crate::games::{forms, named_rulesets};

#[derive(Args)]
#[command(after_help = "Examples:\n  nimbase rulesets")]
pub struct Arguments {}

/// The whole list, which the man page has too.
pub fn list() -> String {
    let mut list = String::new();
    for named in named_rulesets() {
        let ruleset = named.ruleset;
        let code = Some(ruleset.canonical()).filter(|code| code != named.names[0]);
        let others: Vec<&str> = named.names[1..].iter().copied().chain(code.as_deref()).collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!("  (also {})", others.join(", "))
        };
        let rules = ruleset.in_words().replace("; or ", ";\n    or ");
        list += &format!(
            "{}:{}{also}\n    {}{}.\n",
            named.names[0],
            named.example,
            rules[..1].to_uppercase(),
            &rules[1..]
        );
    }
    for form in forms() {
        list +=
            &format!("{}\n    {}\n", form.examples.join(", "), form.help.replace('\n', "\n    "));
    }
    list + "\nJoin positions with + to play them side by side; *3 is a Nim heap of 3.\n\
            A player who cannot move loses, or with --misere wins.\n"
}

pub fn run() -> Result<()> {
    print(|out| out.write_all(list().as_bytes()))
}
