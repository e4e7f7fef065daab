//! Looking back on a game, for the first move of a person that threw away a win.

use std::time::Instant;

use super::{Choice, Match, Played, Player};
use crate::base::error::Result;
use crate::report::words::short_position;
use crate::theory::cycles::Verdict;

pub enum Review<'a> {
    Mistake(Box<Mistake<'a>>),
    /// No win was thrown away, in a sentence.
    Faultless(&'static str),
    /// No person has moved, or no mistake was found but some positions are out of reach.
    Unknown,
}

/// A move that threw away a win.
pub struct Mistake<'a> {
    /// The first move of the game is number 1.
    pub number: usize,
    pub played: &'a Played,
    /// A move that would have kept the win.
    pub winning: Option<Choice>,
}

impl Mistake<'_> {
    /// What is said above the board of the position.
    pub fn heading(&self) -> String {
        let position = short_position(&self.played.before.position());
        format!("Move {} threw away a win. The position was {position}:", self.number)
    }

    /// What is said below it.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let Played { player, choice, .. } = self.played;
        let winning = self.winning.as_ref().map(|winning| &winning.words_for_all_places);
        std::iter::once(format!("{} move was: {}.", player.possessive(), choice.words))
            .chain(winning.map(|words| format!("A winning move was: {words}.")))
    }
}

impl Match {
    /// Judges the moves of people, within the time limit.
    pub fn review(&self) -> Result<Review<'_>> {
        let (referee, started) = (&self.referee, Instant::now());
        let (mut has_won_position, mut is_whole) = (false, self.kept_by_undo().is_some());
        for (number, played) in (1..).zip(&self.history).filter(|(_, it)| it.player.is_human()) {
            if started.elapsed() > referee.limits().time {
                return Ok(Review::Unknown);
            }
            let before = referee.verdict(&played.before)?;
            is_whole &= before.is_some();
            if before != Some(Verdict::Win) {
                continue;
            }
            has_won_position = true;
            match referee.verdict(&played.before.after(&played.choice))? {
                Some(Verdict::Loss) => {}
                None => is_whole = false,
                Some(Verdict::Win | Verdict::Draw) => {
                    let winning = referee.advise_briefly(&played.before)?.best.ok();
                    return Ok(Review::Mistake(Mistake { number, played, winning }.into()));
                }
            }
        }
        Ok(match (is_whole, has_won_position, self.players.contains(&Player::You)) {
            (false, ..) => Review::Unknown,
            (_, false, _) => Review::Faultless("There was never a win to throw away."),
            (.., true) => Review::Faultless("You never threw away a win."),
            (.., false) => Review::Faultless("Nobody threw away a win."),
        })
    }
}
