//! Looking back on a game, for the first move that threw away a win.

use std::time::Instant;

use super::{Choice, Referee, Tabletop};
use crate::base::error::Result;
use crate::theory::cycles::Verdict;

pub enum Review {
    /// The move with this index threw away a win, which the other move would have kept.
    Mistake { index: usize, winning: Option<Choice> },
    /// Every move from a won position kept the win.
    Faultless,
    /// No move was made in a won position.
    NeverWinning,
    /// No mistake was found, but some positions are out of reach.
    Unknown,
}

impl Referee {
    /// Judges some moves, each given with the tabletop that it was made on, within the time limit.
    pub fn review<'a>(
        &self,
        moves: impl Iterator<Item = (&'a Tabletop, &'a Choice)>,
    ) -> Result<Review> {
        let (started, mut has_won_position, mut is_whole) = (Instant::now(), false, true);
        for (index, (before, choice)) in moves.enumerate() {
            if started.elapsed() > self.query.limits.time {
                return Ok(Review::Unknown);
            }
            match self.verdict(before)? {
                Some(Verdict::Win) => has_won_position = true,
                Some(Verdict::Draw | Verdict::Loss) => continue,
                None => {
                    is_whole = false;
                    continue;
                }
            }
            match self.verdict(&before.after(choice))? {
                Some(Verdict::Loss) => {}
                None => is_whole = false,
                Some(Verdict::Win | Verdict::Draw) => {
                    return Ok(Review::Mistake {
                        index,
                        winning: self.advise_briefly(before)?.best.ok(),
                    });
                }
            }
        }
        Ok(match (is_whole, has_won_position) {
            (false, _) => Review::Unknown,
            (true, true) => Review::Faultless,
            (true, false) => Review::NeverWinning,
        })
    }
}
