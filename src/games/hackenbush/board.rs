//! A bush as it grows from the ground. A vertex stands as high as it is far from the ground.

use itertools::Itertools;

use super::fusion::{Graph, ROOT, Vertex};
use super::{Bush, Edge, GROUND, Hackenbush};
use crate::games::prelude::*;
use crate::picture::{Colour, Figure, Pixels, Point, Spot, Text, too_large};

const MOST_EDGES: usize = 100;
const GREEN: Colour = Colour(0x2e8540);
const SPACING: Pixels = 64.0;
/// The room between edges with the same ends.
const BULGE: Pixels = 22.0;

/// For each vertex, its height and its place across.
fn arrange(graph: &Graph) -> Vec<(usize, f64)> {
    let count = graph.labels.len();
    let (mut order, mut heights) = (vec![ROOT], vec![0; count]);
    let mut children = vec![Vec::<Vertex>::new(); count];
    for index in 0..count {
        let vertex = order[index];
        for &(_, other) in graph.edges_at(vertex).iter().rev() {
            if !order.contains(&other) {
                order.push(other);
                children[vertex].push(other);
                heights[other] = heights[vertex] + 1;
            }
        }
    }
    let (mut widths, mut lefts) = (vec![1.0_f64; count], vec![0.0; count]);
    for &vertex in order.iter().rev() {
        widths[vertex] = children[vertex].iter().map(|&child| widths[child]).sum::<f64>().max(1.0);
    }
    for &vertex in &order {
        let mut left = lefts[vertex];
        for &child in &children[vertex] {
            lefts[child] = left;
            left += widths[child];
        }
    }
    (0..count).map(|vertex| (heights[vertex], lefts[vertex] + widths[vertex] / 2.0)).collect()
}

/// Each edge as a curve. Those with the same ends bulge apart, and one that is level arches.
fn curves(graph: &Graph, points: &[Point]) -> Vec<[Point; 4]> {
    let sorted = graph.ends.iter().map(|&[a, b]| (a.min(b), a.max(b))).collect_vec();
    let curve = |(index, &(a, b)): (usize, &(Vertex, Vertex))| {
        let twins = |edges: &[_]| edges.iter().filter(|&&ends| ends == (a, b)).count() as f64;
        let (earlier, all) = (twins(&sorted[..index]), twins(&sorted));
        let (from, to) = (points[a], points[b]);
        if a == b {
            let reach = BULGE * (2.6 + 1.4 * earlier);
            return [
                from,
                from.moved(0.25 * reach, -reach),
                from.moved(1.2 * reach, -0.2 * reach),
                from,
            ];
        }
        let (right, down) = if from.y == to.y {
            (0.0, -BULGE * (1.0 + earlier))
        } else {
            (1.5 * BULGE * (earlier - (all - 1.0) / 2.0), 0.0)
        };
        let between = |share: f64| {
            from.moved(share * (to.x - from.x) + right, share * (to.y - from.y) + down)
        };
        [from, between(0.3), between(0.7), to]
    };
    sorted.iter().enumerate().map(curve).collect()
}

fn middle([a, b, c, d]: [Point; 4]) -> Point {
    Point::new((a.x + 3.0 * (b.x + c.x) + d.x) / 8.0, (a.y + 3.0 * (b.y + c.y) + d.y) / 8.0)
}

impl Board<Self> for Hackenbush {
    fn picture(&self, bush: &Bush, marked: Option<&Edge>) -> Result<Drawing> {
        if bush.0.len() > MOST_EDGES {
            return Err(too_large(format_args!("{MOST_EDGES} edges")));
        }
        let graph = Graph::new(GROUND, bush.0.iter().copied());
        let place = |(height, across)| Point::new(across * SPACING, -(height as Pixels) * SPACING);
        let points = arrange(&graph).into_iter().map(place).collect_vec();
        let (curves, cut) = (curves(&graph, &points), marked.and_then(|&edge| bush.find(edge)));
        let reached = || curves.iter().flatten().chain(&points);
        let left = reached().map(|point| point.x).fold(0.0, Pixels::min) - 16.0;
        let right = reached().map(|point| point.x).fold(SPACING, Pixels::max) + 16.0;
        let top = reached().map(|point| point.y).fold(0.0, Pixels::min) - 16.0;

        let mut bushes = Drawing::new(right, 22.0);
        bushes.stroke(
            Colour::INK,
            2.0,
            [Figure::Line(Point::new(left, 0.0), Point::new(right, 0.0))],
        );
        for (&curve, stands) in curves.iter().zip(graph.standing(cut)) {
            let colour = if stands { GREEN } else { Colour::PALE_HIGHLIGHT };
            bushes.stroke(colour, 3.5, [Figure::Curve(curve.into())]);
        }
        for (&point, label) in points.iter().zip(&graph.labels) {
            let label = Text::label(label).coloured(Colour::PAPER);
            let radius = (label.width() / 2.0 + 2.0).max(8.0);
            bushes.fill(Colour::PIECE, [Figure::Circle(point, radius)]);
            bushes.write(point, label);
        }
        if let Some(centre) = cut.map(|cut| middle(curves[cut])) {
            bushes.stroke(Colour::HIGHLIGHT, 3.0, Figure::cross(centre, 14.0));
            bushes.click([Spot::square(centre, BULGE)]);
        }
        let mut drawing = Drawing::default();
        drawing.place(Point::new(-left, -top), bushes);
        Ok(drawing)
    }

    /// A line for each height, with the edges that reach it.
    fn lines(&self, bush: &Bush) -> Vec<String> {
        if bush.0.len() > MOST_EDGES {
            return Vec::new();
        }
        let graph = Graph::new(GROUND, bush.0.iter().copied());
        let (places, mut lines) = (arrange(&graph), Vec::<String>::new());
        for (edge, &[a, b]) in bush.0.iter().zip(&graph.ends) {
            let height = places[a].0.max(places[b].0);
            lines.resize(lines.len().max(height + 1), String::new());
            lines[height] += &format!(" {edge}");
        }
        let lines = lines.into_iter().rev().filter(|line| !line.is_empty());
        lines.chain(["=== the ground, vertex 0 ===".into()]).collect()
    }
}
