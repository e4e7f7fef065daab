//! Deciding when a statement must give up, and counting the work that is done.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::reports::{Counter, Unit};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::threads::locked;

/// SQLite asks whether to go on after this many of its instructions.
const INSTRUCTIONS_PER_CHECK: u16 = 1000;

/// After the budget has ended, a statement still gets this long, so that an answer can be
/// completed and a job can commit what it has.
const GRACE_FOR_READING: Duration = Duration::from_millis(100);
const GRACE_FOR_WRITING: Duration = Duration::from_secs(1);

/// It watches the statements of one connection, whether they are working or waiting.
#[derive(Clone)]
pub struct Watch(Arc<Mutex<State>>);

struct State {
    budget: Budget,
    grace: Duration,
    statement_started: Instant,
    counter: Option<Counter>,
}

impl Watch {
    pub fn install(connection: &mut Connection, budget: &Budget) -> rusqlite::Result<Self> {
        let is_reader = connection.is_readonly("main")?;
        let watch = Self(Arc::new(Mutex::new(State {
            budget: budget.clone(),
            grace: if is_reader { GRACE_FOR_READING } else { GRACE_FOR_WRITING },
            statement_started: Instant::now(),
            counter: None,
        })));
        let handler = watch.clone();
        let must_stop = move || {
            handler.count(Unit::Instructions, INSTRUCTIONS_PER_CHECK.into());
            handler.check().is_err()
        };
        connection.progress_handler(INSTRUCTIONS_PER_CHECK.into(), Some(must_stop))?;
        Ok(watch)
    }

    pub fn check(&self) -> Result<()> {
        let state = locked(&self.0);
        if state.statement_started.elapsed() >= state.grace {
            state.budget.check_limits()?;
        }
        Ok(())
    }

    pub fn budget(&self) -> Budget {
        locked(&self.0).budget.clone()
    }

    pub fn limit_by(&self, budget: &Budget) {
        locked(&self.0).budget = budget.clone();
    }

    pub fn replace_grace(&self, grace: Duration) -> Duration {
        std::mem::replace(&mut locked(&self.0).grace, grace)
    }

    pub fn start_statement(&self, now: Instant) {
        locked(&self.0).statement_started = now;
    }

    pub fn count_with(&self, counter: Option<Counter>) {
        locked(&self.0).counter = counter;
    }

    pub fn count(&self, unit: Unit, amount: u64) {
        if let Some(counter) = &mut locked(&self.0).counter {
            counter.add(unit, amount);
        }
    }
}
