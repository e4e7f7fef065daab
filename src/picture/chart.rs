//! A drawing area with two axes of whole numbers.

use super::raster::{Raster, Run};
use super::{Colour, Drawing, Figure, Page, Picture, Pixels, Point, Text};
use crate::base::text::grouped;

/// An axis has a grid line for every number if they are at least this far apart.
const GRID_SPACING: Pixels = 5.0;

/// Whole numbers from `first` to `last`, each in the middle of a band of equal length.
#[derive(Clone, Debug)]
pub struct Axis {
    name: String,
    first: u64,
    last: u64,
    length: Pixels,
    /// Stands in place of the last number.
    last_label: Option<&'static str>,
}

impl Axis {
    pub fn new(name: &str, first: u64, last: u64, length: Pixels) -> Self {
        Self { name: name.into(), first, last, length, last_label: None }
    }

    /// The same axis with one more band, for what is not a number.
    pub fn ending_with(self, label: &'static str) -> Self {
        Self { last: self.last + 1, last_label: Some(label), ..self }
    }

    pub fn last(&self) -> u64 {
        self.last
    }

    fn band(&self) -> Pixels {
        self.length / ((self.last - self.first) as f64 + 1.0)
    }

    fn start_of(&self, number: u64) -> Pixels {
        number.saturating_sub(self.first) as f64 * self.band()
    }

    fn middle_of(&self, number: u64) -> Pixels {
        self.start_of(number) + self.band() / 2.0
    }

    fn label(&self, number: u64) -> Text {
        match self.last_label {
            Some(label) if number == self.last => Text::new(label),
            _ => Text::new(grouped(number)).sized(12.0),
        }
    }

    fn widest_label(&self) -> Pixels {
        Text::new(grouped(self.last)).sized(12.0).width()
    }

    /// Round numbers that are at least `spacing` apart.
    fn ticks(&self, spacing: Pixels) -> Vec<u64> {
        let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_u64.pow(power)));
        let step = steps.find(|&step| step as f64 * self.band() >= spacing).unwrap_or(1 << 63);
        let round = (self.first.div_ceil(step)..=self.last / step).map(|count| count * step);
        if self.last_label.is_none() {
            return round.collect();
        }
        round.filter(|tick| self.last - tick >= step).chain([self.last]).collect()
    }
}

pub struct Chart {
    across: Axis,
    up: Axis,
    /// The area within the axes.
    pub area: Drawing,
}

impl Chart {
    pub fn new(across: Axis, up: Axis) -> Self {
        Self { area: Drawing::new(across.length, up.length), across, up }
    }

    pub fn centre(&self, x: u64, y: u64) -> Point {
        Point::new(self.across.middle_of(x), self.up.length - self.up.middle_of(y))
    }

    /// The rectangle that some bins cover. It is never too thin to see.
    pub fn rectangle(&self, Run { x, y }: &Run) -> Figure {
        let edges =
            |axis: &Axis, start, end| (axis.start_of(start), axis.start_of(end).min(axis.length));
        let (left, right) = edges(&self.across, x.start, x.end);
        let (bottom, top) = edges(&self.up, y.start, y.end);
        let corner = Point::new(left, self.up.length - top);
        Figure::Rectangle(corner, (right - left).max(1.5), (top - bottom).max(1.5))
    }

    /// Draws a line through each number, or through the round ones where that would be too dense.
    pub fn add_grid(&mut self) {
        let (width, height) = (self.across.length, self.up.length);
        let spacing = |axis: &Axis| if axis.band() >= GRID_SPACING { 0.0 } else { 30.0 };
        let upright = self.across.ticks(spacing(&self.across)).into_iter().map(|x| {
            let top = Point::new(self.across.middle_of(x), 0.0);
            Figure::Line(top, top.moved(0.0, height))
        });
        let level = self.up.ticks(spacing(&self.up)).into_iter().map(|y| {
            let left = Point::new(0.0, height - self.up.middle_of(y));
            Figure::Line(left, left.moved(width, 0.0))
        });
        self.area.stroke(Colour::GRID, 0.6, upright.chain(level));
    }

    /// The radius of a dot that stands for one point.
    pub fn dot_radius(&self) -> Pixels {
        (0.45 * self.across.band().min(self.up.band())).clamp(1.8, 6.0)
    }

    /// Draws a dot for each bin that holds one point, and fills the wider bins.
    pub fn add_bins(&mut self, colour: Colour, runs: &[Run]) {
        let figure = |run: &Run| {
            if run.is_one_point() {
                Figure::Circle(self.centre(run.x.start, run.y.start), self.dot_radius())
            } else {
                self.rectangle(run)
            }
        };
        let figures: Vec<Figure> = runs.iter().map(figure).collect();
        self.area.fill(colour, figures);
    }

    pub fn finish(self) -> Drawing {
        let Self { across, up, area } = self;
        let corner = Point::new((up.widest_label() + 36.0).round(), 6.0);
        let origin = corner.moved(-2.0, up.length + 2.0);
        let overhang = across.widest_label() / 2.0;
        let mut drawing = Drawing::new(corner.x + across.length + overhang, origin.y + 46.0);
        drawing.place(corner, area);
        let mut lines = vec![
            Figure::Line(origin, Point::new(origin.x, corner.y)),
            Figure::Line(origin, origin.moved(across.length + 2.0, 0.0)),
        ];
        for tick in across.ticks(1.15 * across.widest_label() + 4.0) {
            let at = origin.moved(2.0 + across.middle_of(tick), 0.0);
            lines.push(Figure::Line(at, at.moved(0.0, 4.0)));
            drawing.write(at.moved(0.0, 14.0), across.label(tick).centred());
        }
        for tick in up.ticks(if up.band() >= 16.0 { 0.0 } else { 30.0 }) {
            let at = origin.moved(0.0, -2.0 - up.middle_of(tick));
            lines.push(Figure::Line(at, at.moved(-4.0, 0.0)));
            drawing.write(at.moved(-8.0, 0.0), up.label(tick).right_aligned());
        }
        drawing.stroke(Colour::INK, 1.0, lines);
        drawing.write(origin.moved(across.length / 2.0, 36.0), Text::new(across.name).centred());
        let beside = Point::new(7.0, corner.y + up.length / 2.0);
        drawing.write(beside, Text::new(up.name).centred().upwards());
        drawing
    }
}

/// Some series of points on one chart, each in a colour of its own. `size` is that of the area.
pub fn scatter(
    mut page: Page,
    [across, up]: [&str; 2],
    [width, height]: [Pixels; 2],
    series: &[(String, Raster)],
) -> Picture {
    let largest = |of: fn(&Raster) -> u64| series.iter().map(|(_, raster)| of(raster)).max();
    let mut chart = Chart::new(
        Axis::new(across, 0, largest(Raster::largest_x).unwrap_or(0), width),
        Axis::new(up, 0, largest(Raster::largest_y).unwrap_or(0), height),
    );
    chart.add_grid();
    for ((meaning, raster), colour) in series.iter().zip(Colour::SERIES) {
        page.key(colour, meaning);
        chart.add_bins(colour, &raster.runs(1..u64::MAX));
    }
    page.around(chart.finish())
}
