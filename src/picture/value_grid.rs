//! A grid of numbers over two coordinates, coloured by size, and written out where they fit.

use std::ops::RangeInclusive;

use super::chart::{Axis, Chart};
use super::raster::Run;
use super::{Colour, Figure, Page, Picture, Pixels, Text};
use crate::base::text::grouped;

/// A grid with no longer side has its numbers written in it.
const MOST_NUMBERED_SIDE: u64 = 41;
/// With a longer side than this, neighbouring cells share a bin.
const MOST_BINS: u64 = 360;
/// From small numbers to large ones, each darker than the last, so that the order survives in grey.
const SHADES: [u32; 12] = [
    0xf0ec9c, 0xd8e69f, 0xbbdea6, 0x9ad4b0, 0x78c9ba, 0x54bac1, 0x33a7c2, 0x1e89bd, 0x2165ab,
    0x24459c, 0x1c2d81, 0x081d58,
];
/// From this shade on, the numbers are white.
const FIRST_DARK_SHADE: usize = 7;

/// One side of the grid.
struct Side {
    name: String,
    first: u64,
    last: u64,
    /// How many numbers share a bin.
    bin: u64,
}

impl Side {
    fn new((name, numbers): (&str, RangeInclusive<u64>)) -> Self {
        let (first, last) = numbers.into_inner();
        Self { name: name.into(), first, last, bin: (last - first + 1).div_ceil(MOST_BINS) }
    }

    fn bins(&self) -> u64 {
        self.bin_of(self.last) as u64 + 1
    }

    fn bin_of(&self, number: u64) -> usize {
        ((number - self.first) / self.bin) as usize
    }

    fn start_of(&self, bin: usize) -> u64 {
        self.first + bin as u64 * self.bin
    }

    /// The axis covers whole bins, so that each is a whole number of pixels long.
    fn axis(&self, cell: Pixels) -> Axis {
        let last = self.start_of(self.bins() as usize) - 1;
        Axis::new(&self.name, self.first, last, cell * self.bins() as f64)
    }
}

#[derive(Clone, Copy, Default)]
struct Bin {
    total: u128,
    count: u64,
    has_zero: bool,
}

impl Bin {
    /// A zero outweighs the mean, so that no P-position is lost from a large grid.
    fn number(self) -> Option<u64> {
        let mean = self.total.checked_div(self.count.into())? as u64;
        Some(if self.has_zero { 0 } else { mean })
    }
}

pub struct ValueGrid {
    across: Side,
    up: Side,
    rows: Vec<Vec<Bin>>,
}

impl ValueGrid {
    /// Each side is its name and its numbers. A cell that gets no value stays blank, and blank rows at the
    /// top are left out.
    pub fn new(across: (&str, RangeInclusive<u64>), up: (&str, RangeInclusive<u64>)) -> Self {
        let (across, up) = (Side::new(across), Side::new(up));
        let rows = vec![vec![Bin::default(); across.bins() as usize]; up.bins() as usize];
        Self { across, up, rows }
    }

    pub fn add(&mut self, x: u64, y: u64, value: u64) {
        let bin = &mut self.rows[self.up.bin_of(y)][self.across.bin_of(x)];
        bin.total += u128::from(value);
        bin.count += 1;
        bin.has_zero |= value == 0;
    }

    /// The picture of Grundy values, in which zeros are marked.
    pub fn finish(self, mut page: Page) -> Picture {
        page.key(Colour::HIGHLIGHT, "value 0: the player to move loses");
        self.finish_as(page, "value")
    }

    /// The picture of other numbers, which the legend calls by this noun.
    pub fn finish_as(mut self, mut page: Page, noun: &str) -> Picture {
        let is_blank = |row: &Vec<Bin>| row.iter().all(|bin| bin.count == 0);
        let top = self.rows.iter().rposition(|row| !is_blank(row)).unwrap_or(0);
        self.rows.truncate(top + 1);
        self.up.last = self.up.start_of(top);
        let numbers = || self.rows.iter().flatten().filter_map(|bin| bin.number());
        let scale = Scale::new(numbers().max().unwrap_or(0));
        let longest = self.across.bins().max(self.up.bins());
        let is_numbered = longest <= MOST_NUMBERED_SIDE;
        let cell = if is_numbered {
            (Text::new(scale.largest).width() + 8.0).max(26.0).ceil()
        } else {
            (720.0 / longest as f64).ceil()
        };
        // A side with few cells is stretched, so that a long and thin grid can be read.
        let axis = |side: &Side| side.axis(cell.max((120 / side.bins()).min(26) as f64));
        let mut chart = Chart::new(axis(&self.across), axis(&self.up));
        self.add_cells(&mut chart, scale);
        if is_numbered {
            self.add_numbers(&mut chart, scale);
        } else {
            scale.explain(&mut page, noun);
        }
        if self.across.bin * self.up.bin > 1 {
            page.note(format!(
                "Each cell is the mean of {} by {} positions.",
                grouped(self.across.bin),
                grouped(self.up.bin)
            ));
        }
        page.around(chart.finish())
    }

    fn add_cells(&self, chart: &mut Chart, scale: Scale) {
        let mut cells: indexmap::IndexMap<Colour, Vec<Figure>> = indexmap::IndexMap::new();
        let colour = |bin: &Bin| bin.number().map(|number| scale.colour(number));
        for (row, bins) in self.rows.iter().enumerate() {
            let (y, mut column) = (self.up.start_of(row)..self.up.start_of(row + 1), 0);
            for alike in bins.chunk_by(|a, b| colour(a) == colour(b)) {
                let x = self.across.start_of(column)..self.across.start_of(column + alike.len());
                column += alike.len();
                if let Some(colour) = colour(&alike[0]) {
                    cells
                        .entry(colour)
                        .or_default()
                        .push(chart.rectangle(&Run { x, y: y.clone() }));
                }
            }
        }
        cells.into_iter().for_each(|(colour, figures)| chart.area.fill(colour, figures));
    }

    fn add_numbers(&self, chart: &mut Chart, scale: Scale) {
        let mut borders = Vec::new();
        for (y, bins) in (self.up.first..).zip(&self.rows) {
            for (x, bin) in (self.across.first..).zip(bins) {
                let Some(number) = bin.number() else { continue };
                let text = Text::new(number).centred();
                let text = match number {
                    0 => text.bold().coloured(Colour::PAPER),
                    _ if scale.shade(number) >= FIRST_DARK_SHADE => text.coloured(Colour::PAPER),
                    _ => text,
                };
                chart.area.write(chart.centre(x, y), text);
                borders.push(chart.rectangle(&Run { x: x..x + 1, y: y..y + 1 }));
            }
        }
        chart.area.stroke(Colour::PAPER, 1.0, borders);
    }
}

/// Gives each shade an equal share of the numbers from 1 to the largest.
#[derive(Clone, Copy)]
struct Scale {
    largest: u64,
    numbers_per_shade: u64,
}

impl Scale {
    fn new(largest: u64) -> Self {
        Self { largest, numbers_per_shade: largest.div_ceil(SHADES.len() as u64).max(1) }
    }

    fn shade(self, number: u64) -> usize {
        ((number - 1) / self.numbers_per_shade) as usize
    }

    fn colour(self, number: u64) -> Colour {
        if number == 0 { Colour::HIGHLIGHT } else { Colour(SHADES[self.shade(number)]) }
    }

    fn explain(self, page: &mut Page, noun: &str) {
        for first in (1..=self.largest).step_by(self.numbers_per_shade as usize) {
            let last = (first + self.numbers_per_shade - 1).min(self.largest);
            let numbers =
                if first == last { first.to_string() } else { format!("{first}–{last}") };
            let meaning = if first == 1 { format!("{noun} {numbers}") } else { numbers };
            page.key(self.colour(first), meaning);
        }
    }
}
