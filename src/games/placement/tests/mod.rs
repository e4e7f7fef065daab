//! Everything is held to the plain solver, on rules that share no code with the fast ones.

mod misere;
mod proofs;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use super::graph::Graph;
use super::grid::Grid;
use super::rules::{Region, Rule, Rules};
use super::search::NimberSearch;
use super::state::Sides;
use super::{PLACES, Places};
use crate::base::bits::Bits;
use crate::base::budget::{Budget, Limits};
use crate::theory::{ImpartialGame, Nimber, Solver};

const RULES: [Rule; 2] = [Rule::Arc, Rule::Node];

/// A position is a list of places.
struct Definition {
    rule: Rule,
    neighbours: BTreeMap<u32, Vec<u32>>,
}

impl Definition {
    /// The connected parts of what is left.
    fn without(&self, places: &[u32], removed: &[u32]) -> Vec<Vec<u32>> {
        let mut is_left = [false; PLACES as usize];
        places.iter().for_each(|place| is_left[*place as usize] = !removed.contains(place));
        let mut take = |place: &u32| std::mem::take(&mut is_left[*place as usize]);
        let mut parts = Vec::new();
        for first in places {
            let (mut part, mut open) = (Vec::new(), Vec::from_iter(take(first).then_some(*first)));
            while let Some(place) = open.pop() {
                part.push(place);
                open.extend(self.neighbours[&place].iter().copied().filter(&mut take));
            }
            part.sort_unstable();
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts
    }
}

impl ImpartialGame for Definition {
    type Position = Vec<u32>;

    fn options(&self, places: &Vec<u32>) -> impl Iterator<Item = Vec<Vec<u32>>> {
        let mut options = Vec::new();
        for &a in places {
            let touching = self.neighbours[&a].iter().copied().filter(|b| places.contains(b));
            let removals: Vec<Vec<u32>> = match self.rule {
                Rule::Arc => touching.filter(|&b| a < b).map(|b| vec![a, b]).collect(),
                Rule::Node => vec![touching.chain([a]).collect()],
            };
            options.extend(removals.iter().map(|removed| self.without(places, removed)));
        }
        options.into_iter()
    }
}

fn definition(rules: &Rules, region: Region) -> Definition {
    let columns = u32::from(region.columns);
    let touch = |a: u32, b: u32| match &rules.graph {
        Some(graph) => graph.neighbours_of(a).contains(b),
        None => (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns) == 1,
    };
    let places = || region.places.members();
    let neighbours = places().map(|a| (a, places().filter(|&b| touch(a, b)).collect()));
    Definition { rule: rules.rule, neighbours: neighbours.collect() }
}

fn plain_value(rules: &Rules, region: Region) -> Nimber {
    let limits = Limits { time: Duration::MAX, ..Limits::default() };
    let mut solver = Solver::with_limits(definition(rules, region), limits);
    solver.value(&region.places.members().collect()).unwrap()
}

fn searched_value(
    search: &mut NimberSearch,
    rules: &Rules,
    region: Region,
    budget: &Budget,
) -> Nimber {
    rules.pieces(region).into_iter().map(|piece| search.value(piece, budget).unwrap()).sum()
}

pub fn full_board(rows: u64, columns: u64) -> Region {
    Sides::new(rows, columns).unwrap().full_board()
}

pub fn on_boards(rule: Rule) -> Rules {
    Rules { rule, graph: None }
}

fn on_graph(rule: Rule, order: u32, is_edge: impl Fn(u32, u32) -> bool) -> (Rules, Region) {
    let touch = |a: u32, b: u32| a != b && is_edge(a.min(b), a.max(b));
    let neighbours = (0..order).map(|a| Places::of((0..order).filter(|&b| touch(a, b))));
    let graph = Some(Arc::new(Graph::new(neighbours.collect())));
    (Rules { rule, graph }, Region::on_graph(Places::of(0..order)))
}

/// Up to `most` squares of a board of any shape, mostly joined, and often symmetric.
fn random_board(rng: &mut Rng, most: u32) -> Region {
    let limit = rng.choice([64, 128, 512]).unwrap();
    let columns = if rng.bool() { rng.u32(1..=6) } else { rng.u32(1..=limit) };
    let area = columns * rng.u32(1..=limit / columns).min(if rng.bool() { 5 } else { limit });
    let (grid, is_symmetric) = (Grid::new(columns), rng.u8(..4) == 0);
    let mut places = Places::EMPTY;
    for _ in 0..rng.u32(1..=most) / (1 + u32::from(is_symmetric)) {
        let beside = grid.neighbours(places) & !places & Places::of(0..area);
        let near = rng.choice(beside.members().collect::<Vec<_>>()).filter(|_| rng.u8(..12) > 0);
        let square = near.unwrap_or_else(|| rng.u32(..area));
        places =
            places | Places::of([square, if is_symmetric { area - 1 - square } else { square }]);
    }
    Region::on_grid(grid, places)
}

/// Some of the vertices of a sparse or a dense graph, which then has twins.
fn random_graph(rng: &mut Rng, rule: Rule) -> (Rules, Region) {
    let (order, density) = (
        if rng.bool() { rng.u32(1..=11) } else { rng.choice([64, 128, 200, 300]).unwrap() },
        rng.f32(),
    );
    let edges: Vec<bool> = (0..order * order).map(|_| rng.f32() < density).collect();
    let (rules, _) = on_graph(rule, order, |a, b| edges[(a * order + b) as usize]);
    (rules, Region::on_graph(Places::of(rng.choose_multiple(0..order, 11))))
}

fn queens(side: u32) -> (Rules, Region) {
    on_graph(Rule::Node, side * side, |a, b| {
        let (rows, columns) = ((a / side).abs_diff(b / side), (a % side).abs_diff(b % side));
        rows == 0 || columns == 0 || rows == columns
    })
}
