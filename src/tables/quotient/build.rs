//! Growing a quotient into the store. Each save leaves a smaller quotient that is true and usable.

use std::time::{Duration, Instant};

use super::growth::Growth;
use super::stored;
use crate::base::budget::Stop;
use crate::base::error::Result;
use crate::games::traits::Numbered;
use crate::store::{Key, Table};
use crate::tables::Builder;

/// The least time between two saves of a running build.
const SAVE_AFTER: Duration = Duration::from_secs(1);
/// After this long on one heap, the build saves its work and says what may be wrong.
const SLOW_HEAP: Duration = Duration::from_secs(3);

/// A running build.
pub struct Build<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub game: &'a dyn Numbered,
    pub key: Key,
    pub growth: Growth,
    /// The undamaged table that the file has.
    pub saved: Option<Table>,
}

impl Build<'_, '_> {
    pub fn grow(&mut self, count: u64) -> Result<()> {
        let (budget, mut has_warned) = (self.builder.budget, false);
        let mut next_save = Instant::now() + SAVE_AFTER;
        while !self.growth.covers(count) {
            let for_heap = if has_warned { budget.clone() } else { budget.for_at_most(SLOW_HEAP) };
            match self.growth.add_heap(self.game, &for_heap) {
                Err(Stop::Time) if budget.check().is_ok() => {
                    has_warned = true;
                    self.builder.progress.note(&format!(
                        "the quotient is slow to settle after {} heaps; it may be infinite, and \
                         then only a limit or an interruption ends the build",
                        self.growth.heaps()
                    ));
                }
                added => added?,
            }
            self.builder.progress.advance(self.growth.heaps());
            let now = Instant::now();
            if now > next_save {
                self.save_if_further()?;
                next_save = Instant::now() + SAVE_AFTER.max(20 * now.elapsed());
            }
        }
        Ok(())
    }

    /// A build that starts over leaves the old table in place until it has passed it.
    pub fn save_if_further(&mut self) -> Result<()> {
        let heaps = self.growth.heaps();
        if heaps > 0 && self.saved.as_ref().is_none_or(|saved| !stored::covers(saved, heaps)) {
            self.saved = Some(self.write()?);
        }
        Ok(())
    }

    pub fn write(&self) -> Result<Table> {
        let quotient = self.growth.quotient(self.game);
        stored::write(self.builder.store, self.key.clone(), &quotient, self.game.count())
    }
}
