//! Shapes and text on a plane, with y growing downwards.

use super::Text;

pub type Pixels = f64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: Pixels,
    pub y: Pixels,
}

impl Point {
    pub fn new(x: Pixels, y: Pixels) -> Self {
        Self { x, y }
    }

    pub fn moved(self, right: Pixels, down: Pixels) -> Self {
        Self::new(self.x + right, self.y + down)
    }
}

/// Red, green and blue, written as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    pub const PAPER: Self = Self(0xffffff);
    pub const INK: Self = Self(0x222222);
    /// For numbers along an edge, and other notes.
    pub const FAINT_INK: Self = Self(0x666666);
    pub const GRID: Self = Self(0xd9d9d9);
    /// For counters, pins and other pieces.
    pub const PIECE: Self = Self(0x12395b);
    /// For a move, or a P-position.
    pub const HIGHLIGHT: Self = Self(0xd55e00);
    /// For what a move removes.
    pub const PALE_HIGHLIGHT: Self = Self(0xfbd9bd);

    /// Told apart by most people with a colour deficiency too (after Okabe and Ito).
    pub const SERIES: [Self; 6] = [
        Self(0x0072b2),
        Self(0xd55e00),
        Self(0x009e73),
        Self(0xcc79a7),
        Self(0xe69f00),
        Self(0x000000),
    ];

    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// The top left corner, the width and the height.
    Rectangle(Point, Pixels, Pixels),
    /// The centre and the radius.
    Circle(Point, Pixels),
    Line(Point, Point),
    Polygon(Vec<Point>),
    /// A cubic Bézier curve.
    Curve(Box<[Point; 4]>),
}

impl Figure {
    pub fn square(centre: Point, side: Pixels) -> Self {
        Self::Rectangle(centre.moved(-side / 2.0, -side / 2.0), side, side)
    }

    /// The least and the greatest y that it may reach.
    #[cfg(feature = "cli")]
    pub(super) fn top_and_bottom(&self) -> (Pixels, Pixels) {
        let around = |points: &[Point]| {
            let none = (Pixels::INFINITY, Pixels::NEG_INFINITY);
            points.iter().fold(none, |(top, bottom), point| (top.min(point.y), bottom.max(point.y)))
        };
        match self {
            Self::Rectangle(corner, _, height) => (corner.y, corner.y + height),
            Self::Circle(centre, radius) => (centre.y - radius, centre.y + radius),
            Self::Line(from, to) => around(&[*from, *to]),
            Self::Polygon(corners) => around(corners),
            Self::Curve(points) => around(&points[..]),
        }
    }

    /// The two lines of an X.
    pub fn cross(centre: Point, side: Pixels) -> [Self; 2] {
        let half = side / 2.0;
        [half, -half].map(|down| Self::Line(centre.moved(-half, -down), centre.moved(half, down)))
    }

    /// The head of an arrow that comes from the direction of `tail`.
    pub fn arrowhead(tail: Point, tip: Point, length: Pixels) -> Self {
        let angle = (tail.y - tip.y).atan2(tail.x - tip.x);
        let barb =
            |turn: f64| tip.moved(length * (angle + turn).cos(), length * (angle + turn).sin());
        Self::Polygon(vec![tip, barb(0.4), barb(-0.4)])
    }

    /// A piece that looks the same in a mirror. `profile` is its right half, from top to bottom, as
    /// distances to the right of and below its centre, in units of `size`.
    pub fn silhouette(centre: Point, size: Pixels, profile: &[(f64, f64)]) -> Self {
        let right = profile.iter().map(|(x, y)| centre.moved(x * size, y * size));
        let left = profile.iter().rev().map(|(x, y)| centre.moved(-x * size, y * size));
        Self::Polygon(right.chain(left).collect())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Mark {
    Fill(Colour, Box<[Figure]>),
    /// The colour and the width of the line.
    Stroke(Colour, Pixels, Box<[Figure]>),
    Text(Point, Text),
    /// Another drawing, with its top left corner here.
    Group(Point, Vec<Mark>),
}

/// A rectangle that a player clicks or taps. It is not drawn.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub centre: Point,
    pub width: Pixels,
    pub height: Pixels,
}

impl Spot {
    pub fn square(centre: Point, side: Pixels) -> Self {
        Self { centre, width: side, height: side }
    }
}

/// A rectangle of paper. Later marks cover earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub width: Pixels,
    pub height: Pixels,
    pub(super) marks: Vec<Mark>,
    /// Where the marked move is clicked.
    pub(super) clicks: Vec<Spot>,
}

impl Drawing {
    pub fn new(width: Pixels, height: Pixels) -> Self {
        Self { width, height, ..Self::default() }
    }

    pub fn fill(&mut self, colour: Colour, figures: impl IntoIterator<Item = Figure>) {
        let figures: Box<[Figure]> = Box::from_iter(figures);
        if !figures.is_empty() {
            self.marks.push(Mark::Fill(colour, figures));
        }
    }

    pub fn stroke(
        &mut self,
        colour: Colour,
        width: Pixels,
        figures: impl IntoIterator<Item = Figure>,
    ) {
        let figures: Box<[Figure]> = Box::from_iter(figures);
        if !figures.is_empty() {
            self.marks.push(Mark::Stroke(colour, width, figures));
        }
    }

    /// Writes one line, whose middle is at the height of `at`.
    pub fn write(&mut self, at: Point, text: Text) {
        self.marks.push(Mark::Text(at, text));
    }

    /// Says where a player clicks to make the move that is marked here. A move with several spots
    /// is made by clicking them in any order. A piece must have the same spot in every move.
    pub fn click(&mut self, spots: impl IntoIterator<Item = Spot>) {
        self.clicks.extend(spots);
    }

    /// Adds another drawing, and grows to hold it.
    pub fn place(&mut self, corner: Point, other: Self) {
        self.width = self.width.max(corner.x + other.width);
        self.height = self.height.max(corner.y + other.height);
        // Whole pixels keep thin lines and the edges of cells sharp.
        let corner = Point::new(corner.x.round(), corner.y.round());
        self.marks.push(Mark::Group(corner, other.marks));
        let moved = |spot: Spot| Spot { centre: spot.centre.moved(corner.x, corner.y), ..spot };
        self.click(other.clicks.into_iter().map(moved));
    }
}
