//! The two ends of the dialogue: sentences that wrap at words, and lines that can be edited.

use std::io::{self, IsTerminal, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};
use textwrap::{Options, WordSplitter};

use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::cli::output::print;
use crate::input::Lines;

/// Prints a paragraph. On a terminal it is wrapped at words.
pub fn tell(paragraph: &str) -> Result<()> {
    let width = if io::stdout().is_terminal() { textwrap::termwidth() } else { usize::MAX };
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    print(|out| writeln!(out, "{}", textwrap::fill(&printable(paragraph), options)))
}

/// Prints a board or a list, indented and as it is.
pub fn show(lines: impl IntoIterator<Item = String>) -> Result<()> {
    print(|out| {
        lines
            .into_iter()
            .try_for_each(|line| writeln!(out, "{}", format!("  {}", printable(&line)).trim_end()))
    })
}

pub enum Input {
    Terminal(Box<DefaultEditor>),
    Piped(Box<Lines<'static>>),
}

fn input_error(error: ReadlineError) -> Error {
    Error::io("standard input")(io::Error::other(error))
}

impl Input {
    pub fn open() -> Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Piped(Box::new(Lines::open("-".as_ref(), u64::MAX)?)));
        }
        let editor = DefaultEditor::with_config(Config::builder().auto_add_history(true).build());
        Ok(Self::Terminal(Box::new(editor.map_err(input_error)?)))
    }

    /// The next line; `None` at the end of the input.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        match self {
            Self::Piped(lines) => {
                tell(prompt)?;
                let line = lines.next(&mut || Ok(()))?;
                Ok(line.map(|line| line.text.unwrap_or_else(|_| "?".into())))
            }
            Self::Terminal(editor) => match editor.readline(&format!("{prompt} ")) {
                Ok(line) => Ok(Some(line)),
                Err(ReadlineError::Eof) => Ok(None),
                Err(ReadlineError::Interrupted) => {
                    // The editor takes Ctrl-C as a key. It must still end the process as a signal.
                    let raised = signal_hook::low_level::raise(signal_hook::consts::SIGINT);
                    raised.map(|()| None).map_err(Error::io("standard input"))
                }
                Err(error) => Err(input_error(error)),
            },
        }
    }
}
