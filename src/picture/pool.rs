//! Many similar drawings in little space, such as a board with each of its moves marked.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::drawing::Mark;
use super::{Drawing, Point, Spot};

/// Holds each shape and each spot once, however many drawings have it.
#[derive(Default, Serialize)]
pub struct ShapePool {
    /// Each shape as an element of SVG.
    shapes: Vec<String>,
    /// The left, the top, the width and the height of each spot.
    #[serde(serialize_with = "in_order")]
    spots: IndexSet<[i32; 4]>,
    #[serde(skip)]
    marks: Vec<(Point, Mark)>,
    #[serde(skip)]
    numbers: HashMap<String, u32>,
}

fn in_order<S: serde::Serializer>(spots: &IndexSet<[i32; 4]>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(spots)
}

/// A drawing as numbers in a pool.
#[derive(Default, Serialize)]
pub struct Pooled {
    /// Its shapes from the bottom up, as runs: a first number, a count, a first number, and so on.
    runs: Vec<u32>,
    /// Where its marked move is clicked.
    spots: Vec<usize>,
}

impl Pooled {
    pub fn shape_count(&self) -> usize {
        self.runs.iter().skip(1).step_by(2).sum::<u32>() as usize
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.runs[..]) + size_of_val(&self.spots[..])
    }
}

impl ShapePool {
    pub fn add(&mut self, drawing: Drawing) -> Pooled {
        let mut runs = Vec::new();
        self.add_marks(Point::default(), drawing.marks, &mut runs);
        runs.shrink_to_fit();
        let mut spots: Vec<usize> = drawing.clicks.iter().map(|spot| self.spot(spot)).collect();
        spots.sort_unstable();
        spots.dedup();
        Pooled { runs, spots }
    }

    fn spot(&mut self, &Spot { centre, width, height }: &Spot) -> usize {
        let sides = [centre.x - width / 2.0, centre.y - height / 2.0, width, height];
        self.spots.insert_full(sides.map(|pixels| pixels.round() as i32)).0
    }

    fn add_marks(&mut self, origin: Point, marks: Vec<Mark>, runs: &mut Vec<u32>) {
        for mark in marks {
            match mark {
                Mark::Group(at, marks) => self.add_marks(origin.moved(at.x, at.y), marks, runs),
                Mark::Text(..) => self.add_shape((origin, mark), runs),
                Mark::Fill(colour, figures) => figures.into_iter().for_each(|figure| {
                    self.add_shape((origin, Mark::Fill(colour, [figure].into())), runs);
                }),
                Mark::Stroke(colour, width, figures) => figures.into_iter().for_each(|figure| {
                    self.add_shape((origin, Mark::Stroke(colour, width, [figure].into())), runs);
                }),
            }
        }
    }

    fn add_shape(&mut self, shape: (Point, Mark), runs: &mut Vec<u32>) {
        // Most shapes continue a run, and so need not be written out to be looked up.
        if let [.., first, count] = &mut runs[..]
            && self.marks.get((*first + *count) as usize) == Some(&shape)
        {
            *count += 1;
            return;
        }
        let svg = match &shape {
            (origin, mark) if *origin == Point::default() => mark.to_string(),
            (origin, mark) => Mark::Group(*origin, vec![mark.clone()]).to_string(),
        };
        let number = *self.numbers.entry(svg).or_insert_with_key(|svg| {
            self.shapes.push(svg.clone());
            self.marks.push(shape);
            self.shapes.len() as u32 - 1
        });
        match &mut runs[..] {
            [.., first, count] if *first + *count == number => *count += 1,
            _ => runs.extend([number, 1]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::counters;
    use crate::theory::Heap;

    fn unpacked(pool: &ShapePool, pooled: &Pooled) -> String {
        let runs = pooled.runs.chunks(2).flat_map(|run| run[0]..run[0] + run[1]);
        runs.map(|number| &pool.shapes[number as usize][..]).collect()
    }

    #[test]
    fn a_drawing_is_the_same_in_a_shared_pool_as_in_its_own() {
        let (mut shared, mut random) = (ShapePool::default(), fastrand::Rng::with_seed(1));
        for _ in 0..50 {
            let size = random.u64(1..40);
            let drawing = counters::draw(Heap(size), Some(&[Heap(random.u64(0..size))])).unwrap();
            let mut own = ShapePool::default();
            let (alone, among_others) = (own.add(drawing.clone()), shared.add(drawing));
            assert_eq!(unpacked(&shared, &among_others), own.shapes.concat());
            assert_eq!(among_others.shape_count(), alone.shape_count());
            assert_eq!(shared.spots[among_others.spots[0]], own.spots[0]);
        }
    }
}
