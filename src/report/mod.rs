//! An answer as every front end shows it: its fields, its words and its pictures.

mod advice;
mod explanation;
mod fields;
mod picture;
pub mod words;

use std::borrow::Cow;

pub use self::advice::Advice;
#[cfg(feature = "cli")]
pub use self::advice::Needs;
use crate::base::budget::Stop;
use crate::base::error::Result;
use crate::engine::{Answer, Context, MoveChoice, Query, Session, Tablebase};
use crate::games::{Component, Position};
use crate::theory::Play;

/// An answer together with its position and its words.
///
/// It serialises as the JSON of `nimbase query --format json`.
///
/// ```
/// use nimbase::{Query, Tablebase};
///
/// let mut query = Query::default();
/// query.explain = true;
/// let report = Tablebase::starter()?.report("nim:3,5".parse()?, &query)?;
/// assert!(report.explanation.unwrap().contains("XOR"));
/// # Ok::<(), nimbase::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What was asked about.
    pub position: Position,
    /// What is known of it.
    pub answer: Answer,
    /// The work behind the answer, if the query asked to [explain](Query::explain) it.
    pub explanation: Option<String>,
    /// What it would take to close the answer's gap.
    pub(crate) advice: Option<Box<Advice>>,
    pub(crate) play: Play,
    pub(crate) choice: MoveChoice,
    /// Whether the remoteness was asked for.
    pub(crate) has_remoteness: bool,
}

impl Report {
    /// Why something that was asked for is unknown, and roughly what it would take, in a sentence.
    pub fn unknown(&self) -> Option<String> {
        self.advice.as_deref().map(Advice::to_string)
    }
}

impl Tablebase {
    /// Like [`query`](Self::query), with all that is needed to show the answer.
    ///
    /// # Errors
    ///
    /// Those of [`query`](Self::query).
    pub fn report(&self, position: Position, query: &Query) -> Result<Report> {
        let found =
            self.with_session(query, |session, context| find(session, context, &position, query))?;
        Ok(self.assemble(position, query, found))
    }

    /// The same report if it comes at once, and `None` if it needs a search or other long work, or
    /// if another process has locked a file.
    ///
    /// # Errors
    ///
    /// Those of [`query`](Self::query).
    pub fn instant_report(&self, position: &Position, query: &Query) -> Result<Option<Report>> {
        let found =
            self.instantly(query, |session, context| find(session, context, position, query))?;
        Ok(found.map(|found| self.assemble(position.clone(), query, found)))
    }

    /// The report. Unless it may search, it fails with `Error::Stopped` where it would have to.
    pub(crate) fn report_if(
        &self,
        may_search: bool,
        position: Position,
        query: &Query,
    ) -> Result<Report> {
        if may_search {
            return self.report(position, query);
        }
        self.instant_report(&position, query)?.ok_or(Stop::Time.into())
    }

    fn assemble(&self, position: Position, query: &Query, found: Found) -> Report {
        let Found { understood, answer, explanation } = found;
        let position = understood.unwrap_or(position);
        let advice =
            answer.gap.as_ref().map(|gap| Advice::on(gap, self.main_file().as_deref()).into());
        let (play, choice, has_remoteness) = (query.play, query.moves, query.remoteness);
        Report { position, answer, explanation, advice, play, choice, has_remoteness }
    }
}

struct Found {
    /// The position with its rules, if it had only their names.
    understood: Option<Position>,
    answer: Answer,
    explanation: Option<String>,
}

/// The answer, and its explanation if that is asked for.
fn find(
    session: &mut Session,
    context: Context<'_>,
    position: &Position,
    query: &Query,
) -> Result<Found> {
    let has_names = position.components().iter().any(Component::is_under_a_rule_name);
    let understood =
        has_names.then(|| session.attach(context, position)).transpose()?.map(Cow::into_owned);
    let position = understood.as_ref().unwrap_or(position);
    let mut answer = session.answer(context, position, query)?;
    let explain = || explanation::explain(session, context, position, query.play, &mut answer);
    let explanation = query.explain.then(explain).transpose()?;
    Ok(Found { understood, answer, explanation })
}
