//! Drawing random positions, won or lost, for puzzles and test data.

mod drawing;

use bytesize::ByteSize;

use self::drawing::Drawing;
use super::{Database, Export, Job};
use crate::base::error::{Error, Result};
use crate::base::limits::COMPONENTS;
use crate::games::traits::RankedStates;
use crate::games::{Position, Ruleset};
use crate::notation::{Bound, Cell};
use crate::theory::{Index, Outcome, Play};

/// With no more positions than this, all are tried, so that none is missed.
const FEW_POSITIONS: u64 = 100_000;
/// About what a drawn component takes in memory.
const COMPONENT_BYTES: u64 = 200;

/// Which random positions to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The game.
    pub ruleset: Ruleset,
    /// The bound that every component lies within.
    pub to: Bound,
    /// Who wins them; by default either player.
    pub outcome: Option<Outcome>,
    /// The play that the outcome is of; by default normal play.
    pub play: Play,
    /// How many components each position is the sum of; by default 1.
    pub heaps: usize,
    /// How many positions to draw; by default 10.
    pub count: usize,
    /// The same seed gives the same positions. Without one, they differ each time.
    pub seed: Option<u64>,
}

impl Sample {
    /// Ten single components of this game, within this bound.
    pub fn new(ruleset: Ruleset, to: Bound) -> Self {
        Self { ruleset, to, outcome: None, play: Play::Normal, heaps: 1, count: 10, seed: None }
    }
}

impl Database {
    /// Draws distinct positions. It gives fewer than were asked for only if there are no more.
    ///
    /// ```
    /// use nimbase::{Database, Job, Outcome, Query, Ruleset, Sample};
    ///
    /// let database = Database::from_environment();
    /// let nim: Ruleset = "nim".parse()?;
    /// let mut sample = Sample::new(nim.clone(), nim.bound("20")?);
    /// (sample.heaps, sample.outcome, sample.seed) = (3, Some(Outcome::P), Some(1));
    ///
    /// let puzzles = database.sample(&sample, &mut Job::default())?;
    /// assert_eq!(puzzles.len(), 10);
    /// let answer = database.tablebase()?.query(&puzzles[0], &Query::default())?;
    /// assert_eq!(answer.outcome, Some(Outcome::P));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if an outcome is out of reach, or if too few such positions turn up; and
    /// [`Error::Input`] if the game's positions cannot be numbered.
    pub fn sample(&self, sample: &Sample, job: &mut Job<'_>) -> Result<Vec<Position>> {
        if !(1..=COMPONENTS).contains(&sample.heaps) {
            return Err(Error::input(format!("option `heaps` must be from 1 to {COMPONENTS}")));
        }
        let sample = &Sample { ruleset: self.look_up(&sample.ruleset)?, ..*sample };
        let (budget, numbering) = (job.budget(), self.numbering(sample, job)?);
        let states = numbering.ranks.end - numbering.ranks.start;
        let positions = multisets(states, sample.heaps);
        let kept = positions.min(sample.count as u64).saturating_mul(sample.heaps as u64);
        budget.fits(ByteSize(kept.saturating_mul(COMPONENT_BYTES)))?;

        let mut drawing = Drawing::new(self, sample, numbering, budget, job)?;
        let is_few = positions <= FEW_POSITIONS.max(4_u64.saturating_mul(sample.count as u64));
        if is_few && positions.saturating_mul(sample.heaps as u64) < 1 << 27 {
            drawing.try_all()?;
        } else {
            drawing.draw(job)?;
        }
        Ok(drawing.found.into_iter().collect())
    }

    fn numbering(&self, sample: &Sample, job: &mut Job<'_>) -> Result<RankedStates> {
        let (ruleset, to) = (&sample.ruleset, sample.ruleset.check_bound(sample.to)?);
        if to == Bound::Whole {
            let (mut names, exporter) = (Vec::new(), ruleset.exporter()?);
            self.export(&Export::new(ruleset.clone()))?.for_each(job, |cells| {
                if let Some(Cell::Text(name)) = cells.first() {
                    names.push(exporter.state_of_row(name));
                }
                Ok(())
            })?;
            let ranks = 0..names.len() as Index;
            return Ok(RankedStates {
                ranks,
                state: Box::new(move |rank| names[rank as usize].clone()),
            });
        }
        ruleset.states_within(to)?.ok_or_else(|| {
            Error::input(format!(
                "the positions of {ruleset} are not numbered, so none can be drawn"
            ))
        })
    }
}

/// How many ways there are to choose `size` of `states` things, with repeats. It saturates.
fn multisets(states: u64, size: usize) -> u64 {
    let next = |count: u64, chosen: u128| {
        u64::try_from(u128::from(count) * (u128::from(states) + chosen - 1) / chosen).ok()
    };
    (1..=size as u128).try_fold(1, next).unwrap_or(u64::MAX)
}
