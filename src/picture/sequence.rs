//! Grundy values against a number, such as the size of a heap.

use std::ops::{Range, RangeInclusive};

use super::chart::{Axis, Chart};
use super::raster::{Raster, Run};
use super::{Colour, Figure, Page, Picture, Pixels};
use crate::base::text::grouped;
use crate::theory::Periodicity;

/// With more numbers than this, neighbours share a bin.
const MOST_COLUMNS: u64 = 240;
const WIDTH: Pixels = 840.0;
/// Bins with few points are drawn last and in a colour of their own, so that rare values show.
const SHADES: [(Range<u64>, Colour); 3] =
    [(256..u64::MAX, Colour::PIECE), (8..256, Colour(0x7fb0d6)), (1..8, Colour(0x009e73))];
const PERIOD_SHADE: Colour = Colour(0xe6f0f8);
/// More periods than this would be stripes too thin to count.
const MOST_SHADED_PERIODS: u64 = 120;

pub struct SequencePlot {
    /// What the numbers count, such as "heap".
    noun: &'static str,
    positive: Raster,
    zeros: Raster,
    /// The numbers that have no finite value.
    infinite: Raster,
}

impl SequencePlot {
    pub fn new(noun: &'static str, numbers: RangeInclusive<u64>) -> Self {
        let raster = || Raster::new(numbers.clone(), MOST_COLUMNS);
        Self { noun, positive: raster(), zeros: raster(), infinite: raster() }
    }

    /// `None` is the infinite value of a position from which play can go on for ever.
    pub fn add(&mut self, number: u64, value: Option<u64>) {
        match value {
            None => self.infinite.add(number, 0),
            Some(0) => self.zeros.add(number, 0),
            Some(value) => self.positive.add(number, value),
        }
    }

    pub fn finish(self, mut page: Page, period: Option<Periodicity>) -> Picture {
        let Self { noun, positive, zeros, infinite } = &self;
        let (first, last, largest) =
            (positive.smallest_x(), positive.largest_x(), positive.largest_y());
        let width = (30.0 * ((last - first) as f64 + 1.0)).clamp(240.0, WIDTH);
        let mut up = Axis::new(
            "Grundy value",
            0,
            largest,
            (30.0 * (largest + 1) as f64).clamp(120.0, 480.0),
        );
        let mut infinite = infinite.runs(1..u64::MAX);
        if !infinite.is_empty() {
            up = up.ending_with("∞");
        }
        let top = up.last();
        let mut chart = Chart::new(Axis::new(noun, first, last, width), up);
        if let Some(period) = period {
            page.note(period_in_words(period, noun));
            shade_periods(period, &mut chart, &mut page, last, top);
        }
        chart.add_grid();
        self.add_positive_values(&mut chart, &mut page);
        self.add_zeros(&mut chart, &mut page, &zeros.runs(1..u64::MAX));
        if !infinite.is_empty() {
            infinite.iter_mut().for_each(|run| run.y = top..top + 1);
            page.key(Colour::SERIES[3], "no finite value");
            chart.add_bins(Colour::SERIES[3], &infinite);
        }
        page.around(chart.finish())
    }

    fn add_positive_values(&self, chart: &mut Chart, page: &mut Page) {
        if self.positive.is_unbinned() {
            page.key(Colour::PIECE, "the player to move wins");
            return chart.add_bins(Colour::PIECE, &self.positive.runs(1..u64::MAX));
        }
        for (counts, colour) in SHADES {
            let runs = self.positive.runs(counts.clone());
            let how_many = match counts.end {
                u64::MAX => format!("{} or more", counts.start),
                end => format!("{} to {}", counts.start, end - 1),
            };
            if !runs.is_empty() {
                page.key(colour, format!("{how_many} {}s in a bin", self.noun));
                chart.add_bins(colour, &runs);
            }
        }
    }

    /// Zeros are squares, so that they stand out in black and white too.
    fn add_zeros(&self, chart: &mut Chart, page: &mut Page, zeros: &[Run]) {
        let figure = |run: &Run| {
            if run.is_one_point() {
                Figure::square(chart.centre(run.x.start, 0), 2.0 * chart.dot_radius())
            } else {
                chart.rectangle(run)
            }
        };
        let figures: Vec<Figure> = zeros.iter().map(figure).collect();
        page.key(Colour::HIGHLIGHT, "value 0: the player to move loses");
        chart.area.fill(Colour::HIGHLIGHT, figures);
    }
}

fn period_in_words(period: Periodicity, noun: &str) -> String {
    let (start, length) = (grouped(period.preperiod().0), grouped(period.length()));
    let repeats = format!("From {noun} {start} on, the values repeat with period {length}");
    match period.saltus() {
        0 => format!("{repeats}."),
        saltus => format!("{repeats}, and rise by {saltus} each time (the saltus)."),
    }
}

/// Shades the first period, and every second one after it.
fn shade_periods(period: Periodicity, chart: &mut Chart, page: &mut Page, last: u64, top: u64) {
    let (first, length) = (period.preperiod().0, period.length());
    if first > last || last / length > MOST_SHADED_PERIODS {
        return;
    }
    let starts = (first..=last).step_by(2 * length as usize);
    let band = |start| chart.rectangle(&Run { x: start..start + length, y: 0..top + 1 });
    let bands: Vec<Figure> = starts.map(band).collect();
    chart.area.fill(PERIOD_SHADE, bands);
    page.key(PERIOD_SHADE, "every second period");
}
