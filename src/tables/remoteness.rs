//! What a family knows of how long one component lasts.

use super::Source;
use crate::theory::Remoteness;

/// The remoteness of a component that is played alone, in normal play.
pub struct LoneRemoteness<Step> {
    pub remoteness: Remoteness,
    /// The first of the fastest wins, or of the longest resistances.
    pub best: Option<Step>,
    /// The remoteness of what a legal move leaves.
    pub after: Box<dyn Fn(&Step) -> Remoteness>,
    pub source: Source,
}

impl<Step> LoneRemoteness<Step> {
    /// `candidates` are moves in their usual order, and the best one is among them.
    pub fn new(
        remoteness: Remoteness,
        candidates: impl IntoIterator<Item = Step>,
        after: impl Fn(&Step) -> Remoteness + 'static,
        source: Source,
    ) -> Self {
        let best = candidates.into_iter().find(|step| remoteness.is_kept_by(after(step)));
        Self { remoteness, best, after: Box::new(after), source }
    }
}
