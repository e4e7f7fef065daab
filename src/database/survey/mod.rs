//! Building many games at once, one on each core.

mod rulesets;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Sender, channel};

use bytesize::ByteSize;
use indexmap::IndexMap;

use super::names::store_name;
use super::{Build, BuildReport, Database, Job};
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::base::threads;
use crate::games::Ruleset;
use crate::games::traits::Estimate;
use crate::store::Store;
use crate::tables::Builder;

/// Each game is this many steps of the survey's progress.
const STEPS_PER_GAME: u64 = 1000;

/// What became of the games of a survey, in the order in which they were given.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Survey {
    /// The tables that the file now has.
    pub built: Vec<BuildReport>,
    /// The games that could not be built, and why.
    pub failed: Vec<(Ruleset, Error)>,
}

/// The builds of one ruleset, with their places in the survey. Only one thread writes its tables.
type Game<'a> = Vec<(usize, &'a Build)>;

/// What a worker tells the calling thread, about the build at a place.
enum Event {
    Advanced(usize, u64),
    Note(String),
    Ended(usize, Result<Vec<BuildReport>>),
}

impl Database {
    /// Like [`build`](Self::build), but the games run side by side on the threads of the current
    /// `rayon` pool, and one that fails does not stop the rest. Its failure is also noted at once.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job, Ruleset};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// let mut builds = Vec::new();
    /// for ruleset in Ruleset::matching("0.1x")? {
    ///     let to = ruleset.bound("500")?;
    ///     builds.push(Build::of(ruleset, to));
    /// }
    /// let survey = database.survey(&builds, &mut Job::default())?;
    /// assert_eq!((survey.built.len(), survey.failed.len()), (8, 0));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Database`] if the file cannot be opened, and [`Error::Stopped`] at the time limit
    /// or a cancellation, with the work saved.
    pub fn survey(&self, builds: &[Build], job: &mut Job<'_>) -> Result<Survey> {
        let builds = &self.look_up_builds(builds)?;
        let mut games: IndexMap<String, Game<'_>> = IndexMap::new();
        for (place, build) in builds.iter().enumerate() {
            games.entry(build.ruleset.canonical()).or_default().push((place, build));
        }
        let budget = job.budget();
        self.write(&budget, &mut *job.progress, |builder| {
            for build in builds {
                builder.replace = build.replace;
                store_name(&build.ruleset, builder)?;
            }
            let workers = threads::count().min(games.len()).max(1);
            let memory = budget.memory().0;
            let share = budget.less_memory(ByteSize(memory - memory / workers as u64));
            // A game that needs more than its share of the memory waits to have all of it.
            let (mut small, mut large) = (Vec::new(), Vec::new());
            for game in games.into_values() {
                budget.check()?;
                if game.iter().all(|(_, build)| fits_in_memory(build, &share)) {
                    small.push(game);
                } else {
                    large.push(game);
                }
            }
            let mut tally = Tally::begin(builds, builder.progress);
            run(&small, workers, builder.store, &share, &mut tally);
            run(&large, 1, builder.store, &budget, &mut tally);
            tally.finish()
        })
    }
}

fn fits_in_memory(build: &Build, budget: &Budget) -> bool {
    let fits = |estimate: Estimate| budget.fits(estimate.cost.memory).is_ok();
    build.layouts().iter().all(|layout| layout.estimate(build.to).is_ok_and(fits))
}

/// Builds the games on this many workers, which share the threads and each have this budget.
fn run(games: &[Game<'_>], workers: usize, store: &Store, budget: &Budget, tally: &mut Tally<'_>) {
    let workers = workers.min(games.len());
    let threads_each = threads::count() / workers.max(1);
    let (next, (sender, events)) = (AtomicUsize::new(0), channel());
    let work = |events: Sender<Event>| {
        while let Some(game) = games.get(next.fetch_add(1, Ordering::Relaxed)) {
            for &(place, build) in game {
                let mut relay = Relay { place, total: 1, events: &events };
                let built = build_one(build, store, budget, &mut relay);
                relay.send(Event::Ended(place, built));
            }
        }
    };
    std::thread::scope(|scope| {
        let start = |sender| {
            let work = move || threads::with_threads(threads_each, || work(sender));
            std::thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        if std::iter::repeat_n(sender.clone(), workers).map_while(start).count() == 0 {
            work(sender.clone());
        }
        drop(sender);
        events.into_iter().for_each(|event| tally.record(event));
    });
}

fn build_one(
    build: &Build,
    store: &Store,
    budget: &Budget,
    progress: &mut dyn Progress,
) -> Result<Vec<BuildReport>> {
    budget.check()?;
    build.check(Some(store), store.path(), budget)?;
    let mut builder = Builder { store, budget, progress, replace: build.replace };
    let report =
        |layout: Box<_>| BuildReport::new(builder.build(&*layout, build.to)?, Some(&*layout));
    build.layouts().into_iter().map(report).collect()
}

/// Passes one build's progress on to the calling thread.
struct Relay<'a> {
    place: usize,
    total: u64,
    events: &'a Sender<Event>,
}

impl Relay<'_> {
    fn send(&self, event: Event) {
        // The receiver is gone only if the calling thread has panicked.
        let _ = self.events.send(event);
    }
}

impl Progress for Relay<'_> {
    fn begin(&mut self, _task: &str, _done: u64, total: u64) {
        self.total = total.max(1);
    }

    fn advance(&mut self, done: u64) {
        let share = (done as f64 / self.total as f64).min(1.0);
        self.send(Event::Advanced(self.place, (share * STEPS_PER_GAME as f64) as u64));
    }

    fn note(&mut self, message: &str) {
        self.send(Event::Note(message.to_owned()));
    }
}

/// The results so far, and the one progress report for all games.
struct Tally<'a> {
    builds: &'a [Build],
    progress: &'a mut dyn Progress,
    results: Vec<Result<Vec<BuildReport>>>,
    steps: Vec<u64>,
    all_steps: u64,
    stop: Option<Stop>,
}

impl<'a> Tally<'a> {
    fn begin(builds: &'a [Build], progress: &'a mut dyn Progress) -> Self {
        let count = builds.len() as u64;
        progress.begin(&counted(count, "game"), 0, count * STEPS_PER_GAME);
        let results = builds.iter().map(|_| Ok(Vec::new())).collect();
        Self { builds, progress, results, steps: vec![0; builds.len()], all_steps: 0, stop: None }
    }

    fn record(&mut self, event: Event) {
        match event {
            Event::Advanced(place, steps) => self.advance(place, steps),
            Event::Note(message) => self.progress.note(&message),
            // These end the whole survey. Running out of memory is the failure of one game.
            Event::Ended(_, Err(Error::Stopped(stop @ (Stop::Time | Stop::Interrupted)))) => {
                self.stop = Some(stop);
            }
            Event::Ended(place, result) => {
                if let Err(error) = &result {
                    self.progress.note(&format!("{} failed: {error}", self.builds[place].ruleset));
                }
                self.results[place] = result;
                self.advance(place, STEPS_PER_GAME);
            }
        }
    }

    fn advance(&mut self, place: usize, steps: u64) {
        let more = steps.saturating_sub(self.steps[place]);
        self.steps[place] += more;
        self.all_steps += more;
        self.progress.advance(self.all_steps);
    }

    fn finish(self) -> Result<Survey> {
        if let Some(stop) = self.stop {
            return Err(stop.into());
        }
        let mut survey = Survey::default();
        for (build, result) in self.builds.iter().zip(self.results) {
            match result {
                Ok(reports) => survey.built.extend(reports),
                Err(error) => survey.failed.push((build.ruleset.clone(), error)),
            }
        }
        Ok(survey)
    }
}
