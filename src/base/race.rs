//! Chooses the faster of two methods by timing them on the real work.
//!
//! Which one wins depends on the game, the heap, the processor and the number of threads. Both
//! give the same values, so the choice affects only speed.

use std::time::{Duration, Instant};

/// The number of steps in a lap. Their median is immune to set-up costs and to a busy moment.
const LAP: usize = 5;
/// The slower method is tried again once the faster has run this many times as long as its lap.
const PATIENCE: u32 = 128;

pub struct Race<T> {
    /// The faster method so far, then the other.
    methods: [T; 2],
    /// The time of a step in the leader's last lap.
    pace: Duration,
    /// How much longer the leader runs before the other method gets a lap.
    wait: Duration,
    lap: Vec<Duration>,
}

impl<T: Copy + PartialEq> Race<T> {
    /// With the same method twice, that method always runs.
    pub fn new(favourite: T, other: T) -> Self {
        let wait = Duration::from_millis(20);
        Self { methods: [favourite, other], pace: Duration::MAX, wait, lap: Vec::new() }
    }

    /// The method to use for the next step.
    pub fn runner(&self) -> T {
        self.methods[usize::from(self.wait.is_zero())]
    }

    /// Records the time that a step took.
    pub fn record(&mut self, time: Duration) {
        self.lap.push(time);
        self.lap.sort_unstable();
        let is_trial = self.wait.is_zero();
        let is_hopeless = is_trial && self.lap.len() > 1 && self.lap[0] / 2 > self.pace;
        if self.lap.len() < LAP && !is_hopeless {
            return;
        }
        let pace = self.lap[self.lap.len() / 2];
        let total: Duration = self.lap.drain(..).sum();
        if !is_trial {
            self.pace = pace;
            self.wait = self.wait.saturating_sub(total);
        } else if pace < self.pace {
            self.methods.reverse();
            self.pace = pace;
            // An upset may have been luck, so the rematch comes sooner.
            self.wait = total * (PATIENCE / 4);
        } else {
            self.wait = total * PATIENCE;
        }
    }
}

/// Times one step of a race.
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }
}
