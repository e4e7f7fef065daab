//! A finite commutative monoid with a P-portion, held as the action of its generators.

use std::hash::Hash;
use std::iter::successors;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::budget::{Budget, Stop};
use crate::theory::Outcome;

/// An element of a monoid, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element(pub u16);

impl Element {
    pub const IDENTITY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A generator of a monoid, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Generator(pub usize);

/// The elements are numbered in the order of their least words, where words are compared by their
/// powers of the last generator first. No generator is a product of earlier ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monoid {
    /// For each generator, its product with each element.
    actions: Vec<Vec<Element>>,
    /// For each element after the identity, its least word without the last letter, and that letter.
    factors: Vec<(Element, Generator)>,
    outcomes: Vec<Outcome>,
}

impl Monoid {
    /// The most elements that a monoid can have.
    pub const MAX_ORDER: usize = u16::MAX as usize;

    /// The monoid of no heaps. Its one element is the empty sum, which the player to move has won.
    pub fn trivial() -> Self {
        Self { actions: Vec::new(), factors: Vec::new(), outcomes: vec![Outcome::N] }
    }

    /// The monoid of the states that commuting maps reach from `identity`, and the element of each
    /// map. `apply` takes a state and the number of a map.
    pub(super) fn generate<State: Copy + Eq + Hash>(
        identity: State,
        maps: usize,
        mut apply: impl FnMut(State, usize) -> Result<State, Stop>,
    ) -> Result<Generated<State>, Stop> {
        let mut states = IndexSet::<State, FxBuildHasher>::from_iter([identity]);
        let (mut factors, mut generators, mut elements) = (Vec::new(), Vec::new(), Vec::new());
        let mut actions: Vec<Vec<Element>> = Vec::new();
        for map in 0..maps {
            if let Some(known) = states.get_index_of(&apply(identity, map)?) {
                elements.push(Element(known as u16));
                continue;
            }
            let mut action = Vec::new();
            while let Some(&state) = states.get_index(action.len()) {
                let (product, is_new) = states.insert_full(apply(state, map)?);
                if states.len() > Self::MAX_ORDER {
                    return Err(Stop::Memory);
                }
                if is_new {
                    factors.push((Element(action.len() as u16), Generator(generators.len())));
                }
                action.push(Element(product as u16));
            }
            elements.push(action[0]);
            generators.push(map);
            actions.push(action);
        }
        // The maps commute, so g(xh) is (gx)h for the elements that came after g.
        for generator in 0..actions.len() {
            for &(rest, last) in &factors[actions[generator].len() - 1..] {
                let product = actions[last.0][actions[generator][rest.index()].index()];
                actions[generator].push(product);
            }
        }
        Ok(Generated { actions, factors, states: states.into_iter().collect(), elements })
    }

    /// A monoid from stored tables. `None` unless they are those of a commutative monoid, numbered
    /// in the usual order, whose identity is not lost.
    pub fn from_tables(
        actions: Vec<Vec<Element>>,
        outcomes: Vec<Outcome>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let order = outcomes.len();
        let is_map = |action: &Vec<Element>| {
            action.len() == order && action.iter().all(|product| product.index() < order)
        };
        let starts_won = outcomes.first() == Some(&Outcome::N);
        if !starts_won || order > Self::MAX_ORDER || !actions.iter().all(is_map) {
            return Ok(None);
        }
        for (index, second) in actions.iter().enumerate() {
            budget.check()?;
            let commutes = |first: &Vec<Element>| {
                first.iter().zip(second).all(|(a, b)| second[a.index()] == first[b.index()])
            };
            if !actions[..index].iter().all(commutes) {
                return Ok(None);
            }
        }
        let apply = |element: Element, map: usize| Ok(actions[map][element.index()]);
        let generated = Self::generate(Element::IDENTITY, actions.len(), apply)?;
        let is_in_order = generated.actions == actions && generated.states.len() == order;
        Ok(is_in_order.then_some(Self { actions, factors: generated.factors, outcomes }))
    }

    pub fn order(&self) -> usize {
        self.outcomes.len()
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        (0..self.order() as u16).map(Element)
    }

    pub fn generators(&self) -> impl Iterator<Item = Generator> + use<> {
        (0..self.actions.len()).map(Generator)
    }

    pub fn element(&self, generator: Generator) -> Element {
        self.action(generator)[0]
    }

    /// The generator's product with each element.
    pub fn action(&self, generator: Generator) -> &[Element] {
        &self.actions[generator.0]
    }

    pub fn outcome(&self, element: Element) -> Outcome {
        self.outcomes[element.index()]
    }

    /// The elements of the lost sums.
    pub fn p_portion(&self) -> impl Iterator<Item = Element> + '_ {
        self.elements().filter(|&element| self.outcome(element) == Outcome::P)
    }

    /// The element's least word without its last letter, and that letter. The identity has none.
    pub(super) fn factors(&self, element: Element) -> Option<(Element, Generator)> {
        Some(self.factors[element.index().checked_sub(1)?])
    }

    /// The letters of the element's least word, from the last to the first.
    pub(super) fn letters(&self, element: Element) -> impl Iterator<Item = Generator> + '_ {
        successors(self.factors(element), |&(rest, _)| self.factors(rest)).map(|(_, last)| last)
    }

    pub fn product(&self, left: Element, right: Element) -> Element {
        self.letters(right).fold(left, |product, letter| self.action(letter)[product.index()])
    }

    pub fn product_of(&self, factors: impl IntoIterator<Item = Element>) -> Element {
        factors.into_iter().fold(Element::IDENTITY, |product, factor| self.product(product, factor))
    }

    /// For each factor, the product of all the others. A monoid has no division to find it by.
    pub fn products_of_others(&self, factors: &[Element]) -> Vec<Element> {
        let mut others = Vec::new();
        let [mut before, mut after] = [Element::IDENTITY; 2];
        for &factor in factors {
            others.push(before);
            before = self.product(before, factor);
        }
        for (product, &factor) in others.iter_mut().zip(factors).rev() {
            *product = self.product(*product, after);
            after = self.product(after, factor);
        }
        others
    }

    /// The part of the monoid that `images` generate, with the elements merged that no factor from
    /// that part tells apart. The images are renumbered to match.
    pub(super) fn reduced(
        &self,
        mut images: Vec<Element>,
        budget: &Budget,
    ) -> Result<(Self, Vec<Element>), Stop> {
        let distinct: IndexSet<Element, FxBuildHasher> = images.iter().copied().collect();
        let multiply = |element, map: usize| Ok(self.product(element, distinct[map]));
        let (part, in_part) = Self::generate(Element::IDENTITY, distinct.len(), multiply)?
            .with_outcomes(|element| self.outcome(element));
        let leaders = part.class_leaders(budget)?;
        let multiply =
            |element, map: usize| Ok(leaders[part.product(element, in_part[map]).index()]);
        let (reduced, in_reduced) = Self::generate(Element::IDENTITY, distinct.len(), multiply)?
            .with_outcomes(|element| part.outcome(element));
        for image in &mut images {
            *image = distinct.get_index_of(image).map_or(*image, |map| in_reduced[map]);
        }
        Ok((reduced, images))
    }

    /// For each element, the first that no factor tells from it. This is Moore's way to minimise
    /// an automaton: start from the outcomes, and split classes until the generators respect them.
    fn class_leaders(&self, budget: &Budget) -> Result<Vec<Element>, Stop> {
        let mut leaders = first_equal(self.outcomes.iter().copied());
        loop {
            let before = leaders.clone();
            for action in &self.actions {
                budget.check()?;
                let products = action.iter().map(|product| leaders[product.index()]);
                leaders = first_equal(leaders.iter().copied().zip(products));
            }
            if leaders == before {
                return Ok(leaders);
            }
        }
    }
}

/// For the key of each element, the first element with that key.
fn first_equal<Key: Eq + Hash>(keys: impl Iterator<Item = Key>) -> Vec<Element> {
    let mut first = rustc_hash::FxHashMap::default();
    keys.enumerate()
        .map(|(index, key)| *first.entry(key).or_insert(Element(index as u16)))
        .collect()
}

/// A monoid that has no outcomes yet.
pub(super) struct Generated<State> {
    actions: Vec<Vec<Element>>,
    factors: Vec<(Element, Generator)>,
    states: Vec<State>,
    /// The element of each map.
    elements: Vec<Element>,
}

impl<State> Generated<State> {
    /// The monoid, and the element of each map.
    pub fn with_outcomes(self, outcome: impl FnMut(State) -> Outcome) -> (Monoid, Vec<Element>) {
        let outcomes = self.states.into_iter().map(outcome).collect();
        (Monoid { actions: self.actions, factors: self.factors, outcomes }, self.elements)
    }
}
