//! Chomp's winning first bites across board sizes.

use crate::games::chomp::picture::POISON;
use crate::games::chomp::{Bite, Board};
use crate::picture::chart::scatter;
use crate::picture::raster::Raster;
use crate::picture::{Colour, Drawing, Figure, Page, Picture, Pixels, Point, Text};

/// With a longer side than this, the boards are too many to draw square by square.
const MOST_SIDE: u64 = 30;
const UNEATEN: Colour = Colour(0xd9c3ad);
/// The bitten square and the rest of what it eats, where one bite wins and where several do.
const ONLY_BITE: [Colour; 2] = [Colour(0x005a8f), Colour(0x9fcdea)];
const SEVERAL_BITES: [Colour; 2] = [Colour(0xb83c00), Colour(0xffa866)];
/// The room for the numbers along the top and the left.
const EDGE: Pixels = 44.0;
const GAP: Pixels = 12.0;
/// The room below a board, for the row and column of its bites.
const CAPTION: Pixels = 12.0;

pub struct Opening {
    pub board: Board,
    pub bite: Bite,
}

/// `openings` are in the order of their boards.
pub fn picture(within: Board, openings: &[Opening]) -> Picture {
    let mut page = Page::new(format!("Winning first bites in Chomp, boards to {within}"));
    if within.rows.max(within.columns) > MOST_SIDE {
        return long_side_chart(page, within, openings);
    }
    page.note(
        "Below each board are the row and the column to bite. The paler squares go with the bite.",
    );
    page.key(POISON, "poison");
    page.key(ONLY_BITE[0], "the only winning bite");
    if openings.array_windows().any(|[a, b]| a.board == b.board) {
        page.key(SEVERAL_BITES[0], "one of several winning bites");
    }
    page.around(Sheet::new(within).draw(openings))
}

/// Every board up to a size, at one scale, in rows and columns.
struct Sheet {
    within: Board,
    /// The side of a square.
    side: Pixels,
}

impl Sheet {
    fn new(within: Board) -> Self {
        let longest = within.rows.max(within.columns);
        Self { within, side: (100 / longest).clamp(6, 16) as Pixels }
    }

    /// A narrow board gets the width of its caption.
    fn width_of(&self, columns: u64) -> Pixels {
        (columns as Pixels * self.side).max(20.0)
    }

    fn corner(&self, board: Board) -> Point {
        let left = (1..board.columns).map(|columns| self.width_of(columns) + GAP);
        let above = (1..board.rows).map(|rows| rows as Pixels * self.side + CAPTION + GAP);
        Point::new(EDGE + left.sum::<Pixels>(), EDGE + above.sum::<Pixels>())
    }

    fn draw(&self, openings: &[Opening]) -> Drawing {
        let Board { rows, columns } = self.within;
        let end = self.corner(Board::new(rows + 1, columns + 1));
        let mut drawing = Drawing::new(end.x - GAP, end.y - GAP);
        drawing.write(Point::new(EDGE, 7.0), Text::new("columns of the board"));
        drawing.write(Point::new(7.0, EDGE), Text::new("rows").right_aligned().upwards());
        for column in 1..=columns {
            let middle = self.corner(Board::new(1, column)).x + column as Pixels * self.side / 2.0;
            drawing.write(Point::new(middle, EDGE - 14.0), Text::new(column).bold().centred());
        }
        for row in 1..=rows {
            let middle = self.corner(Board::new(row, 1)).y + row as Pixels * self.side / 2.0;
            drawing.write(Point::new(EDGE - 9.0, middle), Text::new(row).bold().right_aligned());
        }
        // The 1x1 board is the only one without a winning bite.
        drawing.place(self.corner(Board::new(1, 1)), self.board(Board::new(1, 1), &[]));
        for alike in openings.chunk_by(|a, b| a.board == b.board) {
            let bites: Vec<Bite> = alike.iter().map(|opening| opening.bite).collect();
            drawing.place(self.corner(alike[0].board), self.board(alike[0].board, &bites));
        }
        drawing
    }

    fn board(&self, board: Board, bites: &[Bite]) -> Drawing {
        let length = |squares: u64| squares as Pixels * self.side;
        let (width, height) = (length(board.columns), length(board.rows));
        let corner = |bite: Bite| Point::new(length(bite.column - 1), length(bite.row - 1));
        let square = |bite| Figure::Rectangle(corner(bite), self.side, self.side);
        let eaten =
            |bite| Figure::Rectangle(corner(bite), width - corner(bite).x, height - corner(bite).y);
        let [dark, pale] = if bites.len() > 1 { SEVERAL_BITES } else { ONLY_BITE };
        let mut drawing = Drawing::new(width, height);
        drawing.fill(UNEATEN, [eaten(Bite::POISON)]);
        drawing.fill(pale, bites.iter().copied().map(eaten));
        drawing.fill(dark, bites.iter().copied().map(square));
        drawing.fill(POISON, [square(Bite::POISON)]);
        let level = (1..board.rows).map(|row| Point::new(0.0, length(row)));
        let upright = (1..board.columns).map(|column| Point::new(length(column), 0.0));
        let lines = level
            .map(|left| Figure::Line(left, left.moved(width, 0.0)))
            .chain(upright.map(|top| Figure::Line(top, top.moved(0.0, height))));
        drawing.stroke(Colour::PAPER, 0.8, lines);
        let caption: Vec<String> =
            bites.iter().map(|bite| format!("{},{}", bite.row, bite.column)).collect();
        let below = Point::new(width / 2.0, height + 8.0);
        drawing.write(below, Text::label(caption.join(" or ")).sized(10.0));
        drawing
    }
}

/// The bite's place along the long side, against that side's length.
fn long_side_chart(page: Page, within: Board, openings: &[Opening]) -> Picture {
    let [long, short] = if within.is_tall() { ["row", "column"] } else { ["column", "row"] };
    let (short_side, long_side) =
        (within.rows.min(within.columns), within.rows.max(within.columns));
    let shown = short_side.min(Colour::SERIES.len() as u64);
    let meaning = |side| match side {
        1 => format!("1 {short}"),
        _ if side == shown && shown < short_side => format!("{side} or more {short}s"),
        _ => format!("{side} {short}s"),
    };
    let mut series: Vec<_> =
        (1..=shown).map(|side| (meaning(side), Raster::new(0..=long_side, 360))).collect();
    for &Opening { board, bite } in openings {
        let (board, bite) =
            if within.is_tall() { (board.transposed(), bite.transposed()) } else { (board, bite) };
        series[board.rows.min(shown) as usize - 1].1.add(board.columns, bite.column);
    }
    let axes = [format!("{long}s of the board"), format!("{long} of the bite")];
    scatter(page, [&axes[0], &axes[1]], [720.0, 480.0], &series)
}
