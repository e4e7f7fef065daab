//! Every part of the misère theory is held to the plain solver, on random games.

use std::time::Duration;

use fastrand::Rng;

use super::forms::{Form, Forms};
use super::*;
use crate::base::budget::{Budget, Limits, Stop};
use crate::theory::{Heap, ImpartialGame, Nimber, Outcome, Play, Solver};

/// A game as the list of each heap's options.
#[derive(Clone, Debug)]
struct Listed(Vec<Vec<Vec<Heap>>>);

impl Listed {
    fn random(rng: &mut Rng, heaps: u64) -> Self {
        let mut game = vec![Vec::new()];
        for heap in 1..heaps {
            let option = |rng: &mut Rng| {
                let parts = if rng.u8(..4) == 0 { 2 } else { 1 };
                (0..parts).map(|_| Heap(rng.u64(..heap) / parts)).collect()
            };
            game.push((0..rng.usize(..5)).map(|_| option(rng)).collect());
        }
        Self(game)
    }

    /// The same game, followed by the Nim heaps from 0 to 15.
    fn with_nim(mut self) -> Self {
        let zero = self.heaps();
        let options = |heap| (zero..heap).map(|smaller| vec![Heap(smaller)]).collect();
        self.0.extend((zero..zero + 16).map(options));
        self
    }

    fn heaps(&self) -> u64 {
        self.0.len() as u64
    }
}

impl ImpartialGame for Listed {
    type Position = Heap;

    fn options(&self, heap: &Heap) -> impl Iterator<Item = Vec<Heap>> {
        self.0[heap.0 as usize].iter().cloned()
    }
}

impl HeapGame for Listed {
    fn visit_options(&self, heap: Heap, visit: VisitOption<'_>) -> Result<(), Stop> {
        self.0[heap.0 as usize].iter().try_for_each(|option| visit(option))
    }
}

fn random_sum(rng: &mut Rng, heaps: u64, most_parts: usize) -> Vec<Heap> {
    (0..rng.usize(..=most_parts)).map(|_| Heap(rng.u64(..heaps))).collect()
}

/// As much of the quotient as fits a little memory, which also ends an infinite one.
fn small_quotient(game: &Listed) -> Quotient {
    let mut builder = QuotientBuilder::default();
    let budget = Budget::start(Limits { time: Duration::MAX, memory: 400_000 });
    let ended = builder.extend(game, game.heaps(), &budget);
    assert!(matches!(ended, Ok(()) | Err(Stop::Memory)));
    builder.quotient().clone()
}

fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    (0..count).map(Rng::with_seed)
}

#[test]
fn quotients_give_the_plain_outcomes() {
    let mut largest = 0;
    for mut rng in seeds(150) {
        let game = Listed::random(&mut rng, 16);
        let quotient = small_quotient(&game);
        let covered = quotient.images().len() as u64;
        assert_eq!(quotient.verify(&game, covered, &Budget::unlimited()), Ok(None));
        assert_eq!(quotient.image(Heap(covered)), None);
        let mut plain = Solver::new(game.clone());
        for _ in 0..30 {
            let sum = random_sum(&mut rng, covered, 6);
            let image = quotient.image_of_sum(sum.iter().copied()).unwrap();
            let outcome = plain.outcome(&sum, Play::Misere).unwrap();
            assert_eq!(quotient.monoid().outcome(image), outcome, "{sum:?} in {game:?}");
        }
        largest = largest.max(quotient.monoid().order());
    }
    assert!(largest > 30, "the games are too tame to test anything");
}

#[test]
fn a_quotient_does_not_depend_on_how_it_was_reached() {
    let budget = Budget::unlimited();
    for mut rng in seeds(60) {
        let game = Listed::random(&mut rng, 16);
        let whole = small_quotient(&game);
        let covered = whole.images().len() as u64;
        let fewer = rng.u64(..=covered);
        let mut builder = QuotientBuilder::default();
        builder.extend(&game, fewer, &budget).unwrap();
        assert_eq!(&whole.restricted(fewer, &budget).unwrap(), builder.quotient());
        let mut resumed = QuotientBuilder::resume(builder.quotient().clone());
        resumed.extend(&game, covered, &budget).unwrap();
        assert_eq!(resumed.quotient(), &whole);
    }
}

#[test]
fn the_proof_refuses_every_changed_image_and_outcome() {
    let budget = Budget::unlimited();
    for mut rng in seeds(40) {
        let game = Listed::random(&mut rng, 12);
        let quotient = small_quotient(&game);
        let (monoid, images) = (quotient.monoid(), quotient.images());
        let assert_refused = |monoid: &Monoid, images: Vec<Element>| {
            let heaps = images.len() as u64;
            if let Some(wrong) = Quotient::new(monoid.clone(), images, None) {
                assert!(wrong.verify(&game, heaps, &budget).unwrap().is_some(), "{game:?}");
            }
        };
        for heap in 0..images.len() {
            for other in monoid.elements().filter(|&other| other != images[heap]) {
                assert_refused(monoid, [&images[..heap], &[other], &images[heap + 1..]].concat());
            }
        }
        for flipped in monoid.elements().skip(1) {
            let is_lost = |element| (monoid.outcome(element) == Outcome::P) != (element == flipped);
            let outcomes = monoid.elements().map(is_lost).map(Outcome::lost_if).collect();
            let actions = monoid.generators().map(|letter| monoid.action(letter).to_vec());
            let changed =
                Monoid::from_tables(actions.collect(), outcomes, &budget).unwrap().unwrap();
            assert_refused(&changed, images.to_vec());
        }
    }
}

#[test]
fn a_builder_drops_a_wrong_quotient() {
    let nim = Listed(Vec::new()).with_nim();
    let wrong = Quotient::new(Monoid::trivial(), vec![Element::IDENTITY; 3], None).unwrap();
    let mut builder = QuotientBuilder::resume(wrong);
    builder.extend(&nim, nim.heaps(), &Budget::unlimited()).unwrap();
    assert_eq!(builder.quotient(), &small_quotient(&nim));
}

#[test]
fn tables_that_are_no_commutative_monoid_are_refused() {
    let monoid = |actions: &[&[u16]], order| {
        let actions = actions.iter().map(|action| action.iter().copied().map(Element).collect());
        Monoid::from_tables(actions.collect(), vec![Outcome::N; order], &Budget::unlimited())
            .unwrap()
    };
    assert!(monoid(&[&[1, 0, 3, 2], &[2, 3, 0, 1]], 4).is_some());
    assert!(monoid(&[&[1, 0, 3, 2], &[2, 3, 0, 0]], 4).is_none());
    assert!(monoid(&[&[1, 0, 2]], 3).is_none());
    assert!(monoid(&[&[2, 0, 1]], 3).is_none());
    assert!(monoid(&[&[1, 2]], 2).is_none());
    assert!(monoid(&[], 0).is_none());
}

/// Plambeck and Siegel's tame quotient T2.
#[test]
fn nim_to_heap_3_has_the_known_presentation() {
    let nim = small_quotient(&Listed(Vec::new()).with_nim());
    let quotient = nim.restricted(4, &Budget::unlimited()).unwrap();
    let monoid = quotient.monoid();
    let relations = monoid.relations().into_iter().map(|(left, right)| format!("{left} = {right}"));
    assert_eq!(relations.collect::<Vec<_>>(), ["a^2 = 1", "b^3 = b"]);
    let lost = monoid.p_portion().map(|element| monoid.word(element).to_string());
    assert_eq!(lost.collect::<Vec<_>>(), ["a", "b^2"]);
    assert_eq!(monoid.word(quotient.images()[3]).to_string(), "a b");
}

#[test]
fn forms_simplify_by_conways_rule() {
    let (mut forms, mut steps) = (Forms::new(), usize::MAX);
    assert_eq!(forms.sum(Form::ONE, Form::ONE, &mut steps), Some(Form::ZERO));
    let three = forms.with_options(vec![Form::ZERO, Form::ONE, Form::TWO]);
    assert_eq!(forms.sum(Form::TWO, Form::ONE, &mut steps), Some(three));
    assert_eq!(forms.with_options(vec![Form::ZERO, Form::ONE, three]), Form::TWO);
    // Neither option is lost, so this is not 0 as it would be in normal play.
    let two_plus_two = forms.with_options(vec![Form::TWO, three]);
    assert_ne!(two_plus_two, Form::ZERO);
    assert_eq!(forms.sum(Form::TWO, Form::TWO, &mut steps), Some(two_plus_two));
}

#[test]
fn search_gives_the_plain_outcomes() {
    for mut rng in seeds(60) {
        let game = Listed::random(&mut rng, 40);
        let partial = small_quotient(&Listed(game.0[..8].to_vec()));
        let known = |heaps: &[&Heap]| {
            Some(partial.monoid().outcome(partial.image_of_sum(heaps.iter().copied().copied())?))
        };
        let mut plain = Solver::new(game.clone());
        let (mut alone, mut helped) =
            (MisereSearch::new(game.clone()), MisereSearch::new(game.clone()));
        for _ in 0..15 {
            let sum = random_sum(&mut rng, game.heaps(), 3);
            let outcome = plain.outcome(&sum, Play::Misere).unwrap();
            assert_eq!(alone.outcome(&sum, |_| None, &Budget::unlimited()).unwrap(), outcome);
            assert_eq!(helped.outcome(&sum, known, &Budget::unlimited()).unwrap(), outcome);
        }
    }
}

#[test]
fn each_term_of_a_genus_makes_a_lost_sum() {
    for mut rng in seeds(40) {
        let game = Listed::random(&mut rng, 24).with_nim();
        let nim_heap = |size: Nimber| Heap(24 + size.0);
        let (mut plain, mut solver) = (Solver::new(game.clone()), GenusSolver::new(game));
        for heap in (0..24).map(Heap) {
            let genus = solver.genus(&[heap], &Budget::unlimited()).unwrap();
            assert_eq!(genus.value(), plain.value(&heap).unwrap());
            for twos in 0..7 {
                let mut sum = vec![heap, nim_heap(genus.term(twos))];
                sum.extend(vec![nim_heap(Nimber(2)); twos]);
                assert_eq!(plain.outcome(&sum, Play::Misere).unwrap(), Outcome::P, "{genus}");
            }
        }
    }
}

#[test]
fn genera_are_written_in_full() {
    let mut solver = GenusSolver::new(Listed(Vec::new()).with_nim());
    let written = [0, 1, 2, 8].map(|size| solver.genus(&[Heap(size)], &Budget::unlimited()));
    let written = written.map(|genus| genus.unwrap().to_string());
    assert_eq!(written, ["0^120", "1^031", "2^20", "8^(8,10)"]);
}
