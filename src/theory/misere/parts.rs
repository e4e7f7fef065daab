//! Rewrites the components of a game as sums of fewer, simpler parts, by their canonical forms.
//!
//! Forms grow exponentially, so only those that come cheaply are computed. They belong to the small
//! components, which are the ones that make a game tree wide. A component with a form is replaced
//! by the forms that add up to it. Any other stays a part of its own.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::forms::{Form, Forms};
use super::meter::{ENTRY_BYTES, Meter};
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::theory::GameTree;

/// The steps that the sums in one component's form may take. This also bounds their recursion.
const STEPS_FOR_ONE_FORM: usize = 1 << 16;
/// The options that may be visited in search of forms, for each question.
const OPTIONS_FOR_ALL_FORMS: usize = 1 << 22;

/// A game that has a move, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part(u32);

impl Part {
    /// The Nim heaps of 1 and 2.
    pub const ONE: Self = Self(0);
    pub const TWO: Self = Self(1);
}

/// Ascending parts, with [`Part::ONE`] at most once.
pub type Sum = Box<[Part]>;

/// Sorts parts, and drops pairs of the Nim heap of 1, which add up to 0 even in misère play.
pub fn normalise(parts: &mut Vec<Part>) {
    parts.sort_unstable();
    let ones = parts.iter().take_while(|&&part| part == Part::ONE).count();
    parts.drain(..ones - ones % 2);
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin<Position> {
    Form(Form),
    Component(Position),
}

/// How far the options of a sum have been tried.
#[derive(Clone, Copy, Default)]
pub struct NextOption {
    part: usize,
    option: usize,
}

impl NextOption {
    pub fn advance(&mut self) {
        self.option += 1;
    }
}

pub struct Parts<G: GameTree> {
    game: G,
    forms: Forms,
    /// `None` for a component whose form is too large.
    component_forms: FxHashMap<G::Node, Option<Form>>,
    /// The first component that was found to have each form.
    examples: FxHashMap<Form, G::Node>,
    allowance: usize,
    origins: indexmap::IndexSet<Origin<G::Node>, rustc_hash::FxBuildHasher>,
    /// Where in `options` those of each part are, once they are listed.
    listed: Vec<Option<Range<usize>>>,
    options: Vec<Sum>,
    pub meter: Meter,
}

impl<G: GameTree> Parts<G> {
    pub fn new(game: G) -> Self {
        Self {
            game,
            forms: Forms::new(),
            component_forms: FxHashMap::default(),
            examples: FxHashMap::default(),
            allowance: 0,
            origins: [Form::ONE, Form::TWO].map(Origin::Form).into_iter().collect(),
            listed: vec![None; 2],
            options: Vec::new(),
            meter: Meter::default(),
        }
    }

    /// Starts on a question: the sum of parts that equals these components.
    pub fn start(&mut self, components: &[G::Node], budget: &Budget) -> Result<Sum> {
        self.meter.renew(budget);
        self.allowance = OPTIONS_FOR_ALL_FORMS;
        self.rewrite(components)
    }

    /// A component that equals the part, if one is known.
    pub fn example(&self, part: Part) -> Option<&G::Node> {
        match &self.origins[part.0 as usize] {
            Origin::Form(form) => self.examples.get(form),
            Origin::Component(component) => Some(component),
        }
    }

    /// Puts in `after` the option of `sum` that the cursor is at. Returns false past the last one.
    pub fn option_at(
        &mut self,
        sum: &[Part],
        cursor: &mut NextOption,
        after: &mut Vec<Part>,
    ) -> Result<bool> {
        self.meter.work(4 * sum.len())?;
        while let Some(&part) = sum.get(cursor.part) {
            if let Some(option) = self.list(part)?.nth(cursor.option) {
                after.clear();
                after.extend_from_slice(&sum[..cursor.part]);
                after.extend_from_slice(&self.options[option]);
                after.extend_from_slice(&sum[cursor.part + 1..]);
                normalise(after);
                return Ok(true);
            }
            // Equal parts have equal options.
            *cursor = NextOption { part: sum.partition_point(|&other| other <= part), option: 0 };
        }
        Ok(false)
    }

    fn list(&mut self, part: Part) -> Result<Range<usize>> {
        if let Some(range) = &self.listed[part.0 as usize] {
            return Ok(range.clone());
        }
        let mut options = Vec::new();
        match self.origins[part.0 as usize].clone() {
            Origin::Form(form) => {
                for option in self.forms.options(form).to_vec() {
                    options.push(self.split(vec![Origin::Form(option)])?);
                }
            }
            Origin::Component(component) => {
                for option in self.collect_options(&component)? {
                    options.push(self.rewrite(&option)?);
                }
            }
        }
        options.sort_unstable();
        options.dedup();
        self.meter.keep(options.iter().map(|sum| ENTRY_BYTES / 2 + size_of_val(&**sum)).sum())?;
        let first = self.options.len();
        self.options.extend(options);
        Ok(self.listed[part.0 as usize].insert(first..self.options.len()).clone())
    }

    fn bytes_of(&self, component: &G::Node) -> usize {
        size_of::<G::Node>() + self.game.node_bytes(component)
    }

    fn collect_options(&mut self, component: &G::Node) -> Result<Vec<Vec<G::Node>>> {
        let (mut options, mut bytes, budget) = (Vec::new(), 0, self.meter.budget.clone());
        for option in self.game.branches(component, &budget) {
            let option = option?;
            let held: usize = option.iter().map(|part| self.bytes_of(part)).sum();
            bytes += 2 * ENTRY_BYTES + held;
            self.meter.has_room(bytes)?;
            self.meter.work(8 + held / 64)?;
            options.push(option);
        }
        Ok(options)
    }

    fn rewrite(&mut self, components: &[G::Node]) -> Result<Sum> {
        let mut origins = Vec::new();
        for component in components {
            self.meter.work(1)?;
            match self.form(component)? {
                Some(form) => origins.push(Origin::Form(form)),
                None if self.game.branches(component, &self.meter.budget).next().is_none() => {}
                None => origins.push(Origin::Component(component.clone())),
            }
        }
        self.split(origins)
    }

    /// Splits forms as far as they are known to be sums.
    fn split(&mut self, mut origins: Vec<Origin<G::Node>>) -> Result<Sum> {
        let mut parts = Vec::new();
        while let Some(origin) = origins.pop() {
            self.meter.work(8)?;
            if let Origin::Form(form) = origin {
                if form == Form::ZERO {
                    continue;
                }
                if let Some(summands) = self.forms.summands(form) {
                    origins.extend(summands.map(Origin::Form));
                    continue;
                }
            }
            if !self.origins.contains(&origin) {
                let held = match &origin {
                    Origin::Component(component) => self.bytes_of(component),
                    Origin::Form(_) => size_of::<G::Node>(),
                };
                self.meter.keep(2 * (ENTRY_BYTES + held))?;
                self.listed.push(None);
            }
            let part = u32::try_from(self.origins.insert_full(origin).0);
            parts.push(Part(part.map_err(|_| Stop::Memory)?));
        }
        normalise(&mut parts);
        Ok(parts.into())
    }

    /// The component's form, if it comes cheaply.
    fn form(&mut self, component: &G::Node) -> Result<Option<Form>> {
        if let Some(&known) = self.component_forms.get(component) {
            return Ok(known);
        }
        // Each visit to a component queues twice as many of its unknown followers as the last.
        let (mut stack, held) = (vec![(component.clone(), 1)], self.bytes_of(component));
        while let Some((top, batch)) = stack.pop() {
            // No follower is much larger than the component that it follows.
            if self.allowance == 0 || self.meter.has_room(4 * stack.len() * held).is_err() {
                self.allowance = 0;
                return Ok(None);
            }
            if self.component_forms.contains_key(&top) {
                continue;
            }
            let unknown = self.visit(&top, batch)?;
            if !unknown.is_empty() {
                stack.push((top, 2 * batch));
                stack.extend(unknown.into_iter().map(|follower| (follower, 1)));
            }
        }
        Ok(self.component_forms.get(component).copied().flatten())
    }

    /// Settles the component's form, or returns about `batch` followers that must come first.
    fn visit(&mut self, component: &G::Node, batch: usize) -> Result<Vec<G::Node>> {
        let (mut options, mut unknown) = (Some(Vec::new()), Vec::new());
        let (mut steps, bytes_before) = (STEPS_FOR_ONE_FORM, self.forms.bytes());
        let budget = self.meter.budget.clone();
        for option in self.game.branches(component, &budget) {
            let option = option?;
            self.meter.work(
                16 + option.iter().map(|part| 1 + self.game.node_bytes(part) / 64).sum::<usize>(),
            )?;
            self.allowance = self.allowance.saturating_sub(1);
            let mut sum = Some(Form::ZERO);
            for follower in option {
                match self.component_forms.get(&follower) {
                    Some(&form) => {
                        sum = sum.zip(form).and_then(|(a, b)| self.forms.sum(a, b, &mut steps))
                    }
                    None => unknown.push(follower),
                }
            }
            match (&mut options, sum) {
                (Some(options), Some(sum)) if self.allowance > 0 => options.push(sum),
                _ => options = None,
            }
            if options.is_none() || unknown.len() >= batch {
                break;
            }
        }
        if unknown.is_empty() {
            let form = options.map(|options| self.forms.with_options(options));
            if let Some(form) = form {
                // Adding 1 twice finds out which of the form and its mate is the other plus 1.
                let mate = self.forms.sum(form, Form::ONE, &mut steps);
                mate.and_then(|mate| self.forms.sum(mate, Form::ONE, &mut steps));
                self.examples.entry(form).or_insert_with(|| component.clone());
            }
            self.meter.keep(ENTRY_BYTES + 2 * self.bytes_of(component))?;
            self.component_forms.insert(component.clone(), form);
        }
        self.allowance = self.allowance.saturating_sub((STEPS_FOR_ONE_FORM - steps) / 16);
        self.meter.work(STEPS_FOR_ONE_FORM - steps)?;
        self.meter.keep(self.forms.bytes() - bytes_before)?;
        Ok(unknown)
    }
}
