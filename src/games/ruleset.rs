//! The rules of any game.

use std::fmt;

use super::{Rules, with_rules};
use crate::advice;
use crate::error::{Error, Result};
use crate::notation::{Bound, Measure};
use crate::store::Kind;
use crate::tables::{Family, Tables, no_misere_tables};

/// The rules of one game, written as on the command line.
///
/// ```
/// let kayles: nimbase::Ruleset = "Kayles".parse()?;
/// assert_eq!(kayles.canonical(), "0.77");
/// assert_eq!(kayles.bound("1e3")?.to_string(), "1000");
/// # Ok::<(), nimbase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ruleset(pub(super) Rules);

impl Ruleset {
    /// The one spelling that all names of these rules share.
    pub fn canonical(&self) -> String {
        self.tables().canonical()
    }

    /// Reads how far a table of this game is to reach, such as `1e6` or `8x10`.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the text is no bound of this game.
    pub fn bound(&self, text: &str) -> Result<Bound> {
        self.tables().measure().parse(text)
    }

    /// The rules in a sentence, without a capital or a full stop.
    pub fn in_words(&self) -> String {
        with_rules!(&self.0, |rules| rules.in_words())
    }

    /// Refuses a bound that was made for another game, or that is past the limits on input.
    pub(crate) fn check_bound(&self, bound: Bound) -> Result<Bound> {
        match self.tables().measure() {
            Measure::Whole if bound == Bound::Whole => Ok(bound),
            measure if measure == bound.measure() => measure.parse(&bound.to_string()),
            measure if bound == Bound::Whole => {
                let cause = format!("{} must say how far to go in {self}", advice::option("to"));
                Err(Error::with_example(cause, &measure.example()))
            }
            _ => Err(Error::input(format!("{bound} is not a bound of {self}"))),
        }
    }

    /// Refuses a game that has no tables in misère play.
    pub(crate) fn check_misere_tables(&self) -> Result<()> {
        if self.tables().layout(Kind::MisereQuotient).is_some() {
            return Ok(());
        }
        Err(no_misere_tables(self))
    }

    pub(crate) fn tables(&self) -> &dyn Tables {
        with_rules!(&self.0, |rules| rules)
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tables().fmt(f)
    }
}
