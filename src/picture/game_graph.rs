//! The picture of a game that has no board: its positions in a line, with an arc for each move.

use std::fmt::Display;
use std::hash::Hash;

use indexmap::IndexMap;

use super::{Colour, Drawing, Figure, Pixels, Point, Spot, Text, layout, too_large};
use crate::base::error::Result;
use crate::base::text::{joined, shortened};

/// A game with more boxes than this is drawn one move deep.
const MOST_BOXES: usize = 20;
/// The most moves from the first position that can be drawn.
pub const MOST_MOVES: usize = 40;
const BOX_HEIGHT: Pixels = 28.0;
const GAP: Pixels = 22.0;

/// For each position or sum, the boxes that its arcs lead to. A sum's arcs lead to its parts.
type Arcs<S> = IndexMap<Vec<S>, Vec<Vec<S>>>;

/// Draws the game from `start`, and marks the move to `marked`.
///
/// `options` gives what each move leaves, and need not list more than `MOST_MOVES + 1` moves.
pub fn draw<S: Clone + Eq + Hash + Display>(
    start: &S,
    marked: Option<&[S]>,
    options: impl Fn(&S) -> Result<Vec<Vec<S>>>,
) -> Result<Drawing> {
    let start = vec![start.clone()];
    let mut arcs = Arcs::new();
    if explore(&start, &mut arcs, &options)? {
        arcs.reverse();
        return Ok(BoxRow::new(&arcs).draw(&arcs, marked));
    }
    let first_moves = options(&start[0])?;
    if first_moves.len() > MOST_MOVES {
        return Err(too_large(format_args!("{MOST_MOVES} moves from one position")));
    }
    arcs = Arcs::from_iter([(start, first_moves.clone())]);
    let has_replies = first_moves
        .iter()
        .flatten()
        .any(|part| !options(part).is_ok_and(|replies| replies.is_empty()));
    for option in first_moves {
        arcs.entry(option).or_default();
    }
    let note = Text::new("Every move is shown, but not the replies.").coloured(Colour::FAINT_INK);
    let note = has_replies.then(|| note.into());
    Ok(layout::column([BoxRow::new(&arcs).draw(&arcs, marked)].into_iter().chain(note), 6.0))
}

/// Adds the boxes in postorder, so that in reverse every move that is on no cycle goes forwards.
/// Says whether all of them fit.
fn explore<S: Clone + Eq + Hash>(
    sum: &Vec<S>,
    arcs: &mut Arcs<S>,
    options: &impl Fn(&S) -> Result<Vec<Vec<S>>>,
) -> Result<bool> {
    if arcs.contains_key(sum) {
        return Ok(true);
    }
    if arcs.len() >= MOST_BOXES {
        return Ok(false);
    }
    let targets = match &sum[..] {
        [position] => options(position)?,
        parts => parts.iter().map(|part| vec![part.clone()]).collect(),
    };
    arcs.insert(sum.clone(), targets.clone());
    for target in targets.iter().rev() {
        if targets.len() > MOST_MOVES || !explore(target, arcs, options)? {
            return Ok(false);
        }
    }
    arcs.shift_remove(sum);
    arcs.insert(sum.clone(), targets);
    Ok(true)
}

/// The name of each box, and where its middle is.
struct BoxRow {
    boxes: Vec<(Text, Pixels)>,
    width: Pixels,
}

fn box_width(name: &Text) -> Pixels {
    (name.width() + 14.0).max(34.0)
}

/// How far the control points of an arc stand from the boxes. Longer arcs pass over shorter ones.
fn rise(span: Pixels) -> Pixels {
    16.0 + (0.3 * span.abs()).min(7.0 * span.abs().sqrt())
}

impl BoxRow {
    fn new<S: Display>(arcs: &Arcs<S>) -> Self {
        let (mut boxes, mut width) = (Vec::new(), 1.0);
        for sum in arcs.keys() {
            let name = if sum.is_empty() { "(end)".into() } else { joined(sum, " + ").to_string() };
            let name = Text::new(shortened(&name, 24)).centred();
            let middle = width + box_width(&name) / 2.0;
            width += box_width(&name) + GAP;
            boxes.push((name, middle));
        }
        Self { boxes, width }
    }

    /// Forward arcs leave and enter the top of a box, and the others its bottom.
    fn arc(&self, from: usize, to: usize) -> [Point; 4] {
        let (side, lean) = if from < to { (-1.0, 7.0) } else { (1.0, -7.0) };
        let edge = side * BOX_HEIGHT / 2.0;
        let start = Point::new(self.boxes[from].1 + lean, edge);
        let end = Point::new(self.boxes[to].1 - lean, edge);
        let (span, rise) = (end.x - start.x, side * rise(end.x - start.x));
        [start, start.moved(0.15 * span, rise), end.moved(-0.15 * span, rise), end]
    }

    fn draw<S: Eq + Hash>(self, arcs: &Arcs<S>, marked: Option<&[S]>) -> Drawing {
        let mut line = Drawing::new(self.width, 0.0);
        let (mut top, mut bottom) = (-BOX_HEIGHT / 2.0, BOX_HEIGHT / 2.0);
        let marked = marked.and_then(|marked| arcs.get_index_of(marked));
        // The first box comes last, so that the marked move lies over the others.
        for (from, (sum, targets)) in arcs.iter().enumerate().rev() {
            for to in targets.iter().filter_map(|target| arcs.get_index_of(target)) {
                let arc @ [start, _, control, end] = self.arc(from, to);
                let apex = start.y + 0.75 * (control.y - start.y);
                (top, bottom) = (top.min(apex), bottom.max(apex));
                let is_marked = from == 0 && Some(to) == marked;
                let (colour, width) = match sum.len() {
                    1 if is_marked => (Colour::HIGHLIGHT, 3.0),
                    1 => (Colour::FAINT_INK, 1.2),
                    _ => (Colour::GRID, 3.0),
                };
                line.stroke(colour, width, [Figure::Curve(Box::new(arc))]);
                line.fill(
                    colour,
                    (sum.len() == 1).then(|| Figure::arrowhead(control, end, 7.0 + 2.0 * width)),
                );
            }
        }
        for (index, ((name, middle), sum)) in self.boxes.into_iter().zip(arcs.keys()).enumerate() {
            let corner = Point::new(middle - box_width(&name) / 2.0, -BOX_HEIGHT / 2.0);
            let frame = Figure::Rectangle(corner, box_width(&name), BOX_HEIGHT);
            let centre = Point::new(middle, 0.0);
            let spot = Spot { centre, width: box_width(&name), height: BOX_HEIGHT };
            line.click((Some(index) == marked).then_some(spot));
            let (paper, ink) = match index {
                0 => (Colour::PIECE, Colour::PAPER),
                _ if Some(index) == marked => (Colour::PALE_HIGHLIGHT, Colour::INK),
                _ => (Colour::PAPER, Colour::INK),
            };
            line.fill(paper, [frame.clone()]);
            line.stroke(if sum.len() == 1 { Colour::PIECE } else { Colour::GRID }, 1.2, [frame]);
            line.write(centre, name.coloured(ink));
        }
        let mut drawing = Drawing::new(0.0, bottom - top + 4.0);
        drawing.place(Point::new(0.0, 2.0 - top), line);
        drawing
    }
}
