//! How the placement games are drawn: a board of squares, or a graph with its vertices on a circle.

use std::f64::consts::TAU;

use super::rules::{Choice, Rule};
use super::state::{Board, Sides, State};
use super::{Pick, Placement, Places};
use crate::base::bits::Bits;
use crate::base::error::Result;
use crate::base::text::{joined, shortened};
use crate::games::traits;
use crate::games::traits::{ExportContext, Selection, View, for_numbers};
use crate::picture::squares::{Numbering, Squares};
use crate::picture::value_grid::ValueGrid;
use crate::picture::{
    Colour, Drawing, Figure, Page, Picture, Pixels, Point, Spot, Text, too_large,
};

const MOST_VERTICES: u32 = 40;
const COVERED: Colour = Colour(0x6b7782);

impl traits::Board<Self> for Placement {
    fn picture(&self, state: &State, marked: Option<&Pick>) -> Result<Drawing> {
        let region = self.region(state)?;
        let chosen = match (state, marked) {
            (_, None) => Places::EMPTY,
            (State::Board(board), Some(pick)) => pick.choice(board.sides).0,
            (_, Some(pick)) => {
                Places::of(pick.names().iter().filter_map(|name| self.named_graph().find(name)))
            }
        };
        let removed = region.places & !self.rules().after(region, Choice(chosen)).places;
        match state {
            State::Board(board) => draw_board(**board, chosen, removed),
            _ => self.draw_graph(region.places, chosen, removed),
        }
    }

    fn lines(&self, state: &State) -> Vec<String> {
        match state {
            State::Board(board) => board_lines(**board),
            _ if self.loaded.is_none() => None,
            _ => self.region(state).ok().map(|region| self.graph_lines(region.places)),
        }
        .unwrap_or_default()
    }
}

fn squares_of(Sides { rows, columns }: Sides) -> Result<Squares> {
    Squares::new(rows.into(), columns.into(), Numbering::FromTopLeft)
}

fn draw_board(Board { sides, free }: Board, chosen: Places, removed: Places) -> Result<Drawing> {
    let squares = squares_of(sides)?;
    let centre = |place: u32| {
        let (row, column) = sides.grid().coordinates(place);
        squares.centre((row + 1).into(), (column + 1).into())
    };
    let figures = |places: Places| {
        places.members().map(|place| Figure::square(centre(place), squares.side()))
    };
    let mut drawing = squares.numbered();
    drawing.fill(COVERED, figures(sides.squares() & !free));
    drawing.fill(Colour::PALE_HIGHLIGHT, figures(removed));
    drawing.stroke(Colour::FAINT_INK, 1.0, figures(sides.squares()));
    let centres: Vec<Point> = chosen.members().map(centre).collect();
    drawing.click(centres.iter().map(|&centre| Spot::square(centre, squares.side())));
    let radius = 0.3 * squares.side();
    drawing.fill(Colour::HIGHLIGHT, centres.iter().map(|&centre| Figure::Circle(centre, radius)));
    let domino = centres.array_windows().map(|&[one, other]| Figure::Line(one, other));
    drawing.stroke(Colour::HIGHLIGHT, 2.0 * radius, domino);
    Ok(drawing)
}

fn board_lines(Board { sides, free }: Board) -> Option<Vec<String>> {
    let symbol = |row: u64, column: u64| {
        let place = (row - 1) * u64::from(sides.columns) + column - 1;
        if free.contains(place as u32) { '.' } else { '#' }
    };
    let mut lines = squares_of(sides).ok()?.lines(symbol)?;
    lines.push(". free, # taken".into());
    Some(lines)
}

impl Placement {
    fn draw_graph(&self, vertices: Places, chosen: Places, removed: Places) -> Result<Drawing> {
        if vertices.count() > MOST_VERTICES {
            return Err(too_large(format_args!("{MOST_VERTICES} vertices")));
        }
        let (named, count) = (self.named_graph(), f64::from(vertices.count()));
        let labels: Vec<Text> = named
            .names(vertices)
            .map(|name| Text::new(shortened(name.as_str(), 16)).centred())
            .collect();
        let widest = labels.iter().map(Text::width).fold(0.0, Pixels::max);
        let radius = (7.0 * count).max(50.0);
        let middle = Point::new(radius + 18.0 + widest, radius + 30.0);
        // The vertices go clockwise from the top. The names stand further out than their dots.
        let place = |vertex: u32, [across, down]: [Pixels; 2]| {
            let turn = f64::from((vertices & Places::first_n(vertex)).count()) / count;
            middle.moved(across * (TAU * turn).sin(), -down * (TAU * turn).cos())
        };
        let dot = |vertex| place(vertex, [radius; 2]);
        let edges = |among: Places| -> Vec<Figure> {
            let graph = named.graph();
            let from = |one: u32| {
                (graph.neighbours_of(one) & among).members().map(move |other| (one, other))
            };
            let pairs = among.members().flat_map(from).filter(|(one, other)| one < other);
            pairs.map(|(one, other)| Figure::Line(dot(one), dot(other))).collect()
        };
        let dots = |among: Places| among.members().map(|vertex| Figure::Circle(dot(vertex), 7.0));
        let mut drawing = Drawing::new(2.0 * middle.x, 2.0 * middle.y);
        drawing.stroke(Colour::FAINT_INK, 1.2, edges(vertices));
        drawing.stroke(Colour::HIGHLIGHT, 4.0, edges(chosen));
        drawing.fill(Colour::PIECE, dots(vertices & !removed));
        drawing.fill(Colour::PALE_HIGHLIGHT, dots(removed & !chosen));
        drawing.fill(Colour::HIGHLIGHT, dots(chosen));
        drawing.click(chosen.members().map(|vertex| Spot::square(dot(vertex), 28.0)));
        for (vertex, label) in vertices.members().zip(labels) {
            drawing
                .write(place(vertex, [radius + 16.0 + label.width() / 2.0, radius + 20.0]), label);
        }
        Ok(drawing)
    }

    /// A line for each vertex, with its neighbours.
    fn graph_lines(&self, vertices: Places) -> Vec<String> {
        let (named, graph) = (self.named_graph(), self.named_graph().graph());
        let line = |(vertex, name)| {
            let neighbours: Vec<_> = named.names(graph.neighbours_of(vertex) & vertices).collect();
            let line = if neighbours.is_empty() {
                format!("{name} stands alone")
            } else {
                format!("{name} touches {}", joined(&neighbours, ", "))
            };
            shortened(&line, 76).into_owned()
        };
        let lines = vertices.members().zip(named.names(vertices)).map(line);
        if vertices.count() > MOST_VERTICES { Vec::new() } else { lines.collect() }
    }

    /// The values of the full boards, as a grid.
    pub(super) fn plot_boards(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        if selection.view != View::Values || self.graph_name.is_some() {
            return Ok(None);
        }
        let Sides { rows, columns } = Sides::of_bound(selection.to)?;
        let mut grid = ValueGrid::new(("columns", 1..=columns.into()), ("rows", 1..=rows.into()));
        for_numbers(self, selection, context, |row| grid.add(row[1], row[0], row[2]))?;
        let name = if self.rule == Rule::Arc { "Cram" } else { "Node Kayles" };
        Ok(Some(
            grid.finish(Page::new(format!("Grundy values of {name}, boards to {}", selection.to))),
        ))
    }
}
