//! The rules of any game.

use std::fmt;

use crate::base::error::{Error, Result};
use crate::base::text::shortened;
use crate::games::traits::{
    Exporter, Extras, Game, Misere, Notation, RankedExporter, RankedStates, Ranks, TableSpec, View,
    ViewSpec,
};
use crate::games::{Rules, with_rules};
use crate::notation::{Bound, Measure};
use crate::theory::{Kind, Periodicity};

/// The rules of one game, written as on the command line.
///
/// ```
/// let kayles: nimbase::Ruleset = "Kayles".parse()?;
/// assert_eq!(kayles.canonical(), "0.77");
/// assert_eq!(kayles.bound("1e3")?.to_string(), "1000");
/// # Ok::<(), nimbase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ruleset(pub(crate) Rules);

impl Ruleset {
    /// The one spelling that all names of these rules share.
    pub fn canonical(&self) -> String {
        with_rules!(self, |rules| Notation::canonical(rules))
    }

    /// Reads how far a table of this game is to reach, such as `1e6` or `8x10`.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the text is no bound of this game.
    pub fn bound(&self, text: &str) -> Result<Bound> {
        self.measure()?.parse(text)
    }

    /// The rules in a sentence, without a capital or a full stop.
    pub fn in_words(&self) -> String {
        with_rules!(self, |rules| Notation::in_words(rules))
    }

    pub(crate) fn example_state(&self) -> &'static str {
        with_rules!(self, |rules| Notation::example_state(rules))
    }

    /// `None` unless the game has a ranking.
    pub(crate) fn table_spec(&self) -> Option<TableSpec> {
        with_rules!(self, |rules| rules.extras().ranking.map(|ranking| ranking.spec()))
    }

    /// Whether its values form one sequence, by heap.
    pub(crate) fn is_heap_game(&self) -> bool {
        self.table_spec().is_some_and(|spec| spec.ranks_are_heaps)
    }

    /// Whether its rules are loaded from a file, so that the ruleset is only their name.
    pub(crate) fn has_stored_rules(&self) -> bool {
        with_rules!(self, |rules| rules.extras().has_stored_rules)
    }

    /// Whether it exports one sequence of values: that of its heaps, or one that needs no table.
    pub(crate) fn has_sequence(&self) -> bool {
        self.is_heap_game() || self.table_measure().is_err() && self.exporter().is_ok()
    }

    /// The sort of bound that its tables or its exports have. It fails for a game that has neither.
    pub(crate) fn measure(&self) -> Result<Measure> {
        self.table_measure().or_else(|_| self.exporter().map(|_| Measure::Heap))
    }

    /// The sort of bound that its tables have. It fails for a game that has none.
    pub(crate) fn table_measure(&self) -> Result<Measure> {
        // This holds before a rule's name has been looked up.
        if let Rules::Rule(_) = self.0 {
            return Ok(Measure::Heap);
        }
        let own = with_rules!(self, |rules| rules.extras().own_table.map(|table| table.measure()));
        own.or(self.table_spec().map(|spec| spec.measure)).ok_or_else(|| self.has_no_tables())
    }

    pub(crate) fn exporter(&self) -> Result<Box<dyn Exporter>> {
        with_rules!(self, |rules| match rules.extras().exporter {
            Some(own) => Ok(own(rules)),
            None => Ok(Box::new(RankedExporter::new(rules).ok_or_else(|| self.has_no_tables())?)),
        })
    }

    /// One of the tables that it exports in normal play.
    pub(crate) fn view(&self, view: View) -> ViewSpec {
        let views = self.exporter().map(|exporter| exporter.views()).unwrap_or_default();
        views.into_iter().find(|spec| spec.view == view).unwrap_or(ViewSpec::of(view))
    }

    fn has_no_tables(&self) -> Error {
        let name = shortened(&self.to_string(), 60).into_owned();
        Error::input(format!("{name} has no tables; its positions are answered one at a time"))
    }

    /// The kinds of table that a build makes, given whether it was asked for values.
    pub(crate) fn kinds_to_build(&self, with_values: bool) -> &'static [Kind] {
        let kinds = self.table_spec().map_or(&[Kind::Values][..], |spec| spec.kinds);
        if with_values { kinds } else { &kinds[..1] }
    }

    /// The states within a bound, if they are numbered.
    pub(crate) fn states_within(&self, bound: Bound) -> Result<Option<RankedStates>> {
        with_rules!(self, |rules| {
            let Extras { ranking: Some(ranking), .. } = rules.extras() else {
                return rules.extras().own_table.map_or(Ok(None), |it| it.states_within(bound));
            };
            let (within, first) = (Ranks::new(rules, bound)?, ranking.spec().unused_ranks);
            let state = Box::new(move |rank| within.get().unrank(rank).to_string());
            let ranks = first..ranking.extent(bound).ok_or_else(|| self.too_large(bound))?;
            Ok(Some(RankedStates { ranks, state }))
        })
    }

    pub(crate) fn too_large(&self, bound: Bound) -> Error {
        Error::input(format!("{self} to {bound} has too many positions to store"))
    }

    /// The name of the theorem that proves such a period.
    pub(crate) fn period_theorem(&self, period: Periodicity) -> Option<&'static str> {
        with_rules!(self, |rules| Some(rules.extras().table_solver?.period_proof(period)?.0))
    }

    /// Refuses a bound that was made for another game, or that is past the limits on input.
    pub(crate) fn check_bound(&self, bound: Bound) -> Result<Bound> {
        match self.measure()? {
            Measure::Whole if bound == Bound::Whole => Ok(bound),
            measure if measure == bound.measure() => measure.parse(&bound.to_string()),
            measure if bound == Bound::Whole => {
                let cause = format!("option `to` must say how far to go in {self}");
                Err(Error::with_example(cause, &measure.example()))
            }
            _ => Err(Error::input(format!("{bound} is not a bound of {self}"))),
        }
    }

    pub(crate) fn has_quotients(&self) -> bool {
        with_rules!(self, |rules| matches!(rules.extras().misere, Misere::ByQuotient(_)))
    }

    /// The refusal of a ruleset whose components cannot be numbered.
    pub(crate) fn no_misere_tables(&self) -> Error {
        let cause = "only take-and-break games, subtraction games and graphs without cycles do";
        Error::input(format!("{self} has no tables in misère play; {cause}"))
    }

    /// Refuses a game that has no tables in misère play.
    pub(crate) fn check_misere_tables(&self) -> Result<()> {
        if self.has_quotients() { Ok(()) } else { Err(self.no_misere_tables()) }
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_rules!(self, |rules| fmt::Display::fmt(rules, f))
    }
}
