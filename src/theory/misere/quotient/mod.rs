//! Misère quotients: T. Plambeck and A. Siegel, "Misère quotients for impartial games" (2008).
//!
//! Two sums of heaps are equivalent if no third sum tells their outcomes apart. The classes form a
//! commutative monoid, and each heap has an image in it. A sum is lost exactly when the product of
//! its heaps' images lies in the monoid's P-portion. That holds only for the heaps that went in:
//! one more heap may split any class.

mod builder;
mod diagram;
mod game;
mod monoid;
mod presentation;
mod proof;
mod solver;

pub use self::builder::QuotientBuilder;
pub use self::game::{HeapGame, OptionGroup, VisitGroup, VisitOption};
pub use self::monoid::{Element, Generator, Monoid};
use self::proof::Proof;
use crate::base::budget::{Budget, Stop};
use crate::theory::{Heap, Outcome, Period};

/// The quotient of the first heaps of a game, or of all its heaps if it has a period.
///
/// Elements and generators are numbered by their least sums, so equal quotients compare equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quotient {
    monoid: Monoid,
    images: Vec<Element>,
    period: Option<Period>,
}

/// Why a quotient is not the quotient of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("the quotient gives a wrong outcome for a sum with heap {0}")]
    WrongOutcome(Heap),
    #[error("the quotient is not in its reduced form")]
    NotReduced,
}

impl Quotient {
    /// `None` unless the images lie in the monoid and name each generator. With a period, they must
    /// be those of the preperiod and one period.
    pub fn new(monoid: Monoid, images: Vec<Element>, period: Option<Period>) -> Option<Self> {
        let spans_images = |period: Period| {
            period.length > 0
                && period.preperiod.0.checked_add(period.length) == Some(images.len() as u64)
        };
        let valid = images.iter().all(|image| image.index() < monoid.order())
            && monoid.generators().all(|generator| images.contains(&monoid.element(generator)))
            && period.is_none_or(spans_images);
        valid.then_some(Self { monoid, images, period })
    }

    /// The quotient of all heaps, given a period that has been proved for the images.
    pub fn with_period(mut self, period: Period) -> Self {
        self.images.truncate(period.span() as usize);
        Self { period: Some(period), ..self }
    }

    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    /// The images from heap 0 on. With a period they stop after its first round.
    pub fn images(&self) -> &[Element] {
        &self.images
    }

    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// `None` for a heap that the quotient does not cover.
    pub fn image(&self, heap: Heap) -> Option<Element> {
        let heap = self.period.map_or(heap, |period| period.reduce(heap));
        self.images.get(usize::try_from(heap.0).ok()?).copied()
    }

    /// The image of a sum, if the quotient covers all its heaps.
    pub fn image_of_sum(&self, heaps: impl IntoIterator<Item = Heap>) -> Option<Element> {
        heaps.into_iter().try_fold(Element::IDENTITY, |product, heap| {
            Some(self.monoid.product(product, self.image(heap)?))
        })
    }

    /// Who wins a sum, if the quotient covers all its heaps.
    pub fn outcome(&self, heaps: impl IntoIterator<Item = Heap>) -> Option<Outcome> {
        self.image_of_sum(heaps).map(|image| self.monoid.outcome(image))
    }

    /// The first heap whose image is each generator.
    pub fn generator_heaps(&self) -> Vec<Heap> {
        let first_heap = |generator| {
            let element = self.monoid.element(generator);
            self.images.iter().position(|&image| image == element)
        };
        self.monoid.generators().filter_map(first_heap).map(|heap| Heap(heap as u64)).collect()
    }

    /// The quotient of the first `heaps` heaps, or of as many as are covered. It has no period.
    pub fn restricted(&self, heaps: u64, budget: &Budget) -> Result<Self, Stop> {
        let covered =
            if self.period.is_some() { heaps } else { heaps.min(self.images.len() as u64) };
        budget.fits(bytesize::ByteSize(covered.saturating_mul(size_of::<Element>() as u64)))?;
        let images = (0..covered).filter_map(|heap| self.image(Heap(heap))).collect();
        let (monoid, images) = self.monoid.reduced(images, budget)?;
        Ok(Self { monoid, images, period: None })
    }

    /// Checks the proof for the first `heaps` heaps, without solving the game.
    pub fn verify(
        &self,
        game: &dyn HeapGame,
        heaps: u64,
        budget: &Budget,
    ) -> Result<Option<Flaw>, Stop> {
        let reduced = self.restricted(heaps, budget)?;
        if reduced.monoid != self.monoid || !reduced.images.starts_with(&self.images) {
            return Ok(Some(Flaw::NotReduced));
        }
        let mut proof = Proof::new(&self.monoid, budget)?;
        Ok(proof.first_refused(game, &reduced.images)?.map(Flaw::WrongOutcome))
    }
}
