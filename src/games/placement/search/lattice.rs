//! The arena of a board: a bitboard with an empty column after each row.
//!
//! With that gap, two squares are neighbours exactly when their bits are 1 or one stride apart. So
//! every shift of a piece has the same moves, and its key is the least of its mirror images, each
//! shifted down to bit 0.

use super::super::rules::Rule;
use super::arena::{Arena, LANES, Symmetries};
use super::frame::Frame;
use super::images::Images;
use crate::base::bits::Bits;

pub struct Lattice<B> {
    rule: Rule,
    columns: u32,
    stride: u32,
    /// All bits but those of the gaps.
    squares: B,
    /// The identity, the half turn and the two reflections.
    upright: Images<B>,
    /// The symmetries that swap rows and columns. They serve only pieces that still fit afterwards.
    turned: Option<Images<B>>,
    row_of: Vec<u32>,
}

impl<B: Bits> Lattice<B> {
    pub fn new(rule: Rule, Frame { rows, columns, stride }: Frame) -> Self {
        let flips = |bit: u32| {
            let (row, column) = (bit / stride, bit % stride);
            let (up, back) = (rows.checked_sub(row + 1)?, columns.checked_sub(column + 1)?);
            Some([(row, column), (up, back), (row, back), (up, column)])
        };
        let turned = |bit| Some(flips(bit)?.map(|(row, column)| column * stride + row));
        Self {
            rule,
            columns,
            stride,
            squares: B::of((0..B::CAPACITY).filter(|&bit| flips(bit).is_some())),
            upright: Images::new(|bit| {
                Some(flips(bit)?.map(|(row, column)| row * stride + column))
            }),
            turned: (rows >= columns).then(|| Images::new(turned)),
            row_of: (0..B::CAPACITY).map(|bit| bit / stride).collect(),
        }
    }

    /// Tells the compiler that no shift moves a whole word.
    #[inline(always)]
    fn stride(&self) -> u32 {
        self.stride % 64
    }

    #[inline(always)]
    fn neighbours(&self, set: B) -> B {
        set << 1 | set >> 1 | set << self.stride() | set >> self.stride()
    }

    #[inline(always)]
    fn turned_images(&self, piece: B) -> Option<[B; 4]> {
        let height = self.row_of[piece.last() as usize] - self.row_of[piece.first() as usize] + 1;
        Some(self.turned.as_ref().filter(|_| height <= self.columns)?.of(piece))
    }

    #[inline(always)]
    fn least_image(&self, set: B, upright: [B; 4]) -> B {
        let least = |[a, b, c, d]: [B; 4]| a.min(b).min(c.min(d));
        match self.turned_images(set) {
            Some(turned) => least(upright).min(least(turned)),
            None => least(upright),
        }
    }

    /// Whether the half turn, which takes bit i of this symmetric piece to bit `last - i`, fixes a
    /// square or swaps two neighbours. If not, the second player wins by copying every move.
    #[inline(always)]
    fn has_centre(&self, piece: B) -> bool {
        let distances = [0, 1, self.stride].into_iter();
        let mut doubled = distances.filter_map(|distance| piece.last().checked_sub(distance));
        doubled.any(|twice| twice % 2 == 0 && piece.contains(twice / 2))
    }

    /// Dominoes can cover only one of the dead ends at a square, so the others are dropped.
    #[inline(always)]
    fn without_spare_dead_ends(&self, set: B) -> B {
        // Each of these holds the squares that have a neighbour on that side.
        let (west, east) = (set << 1, set >> 1);
        let (north, south) = (set << self.stride(), set >> self.stride());
        let ends = set & !(west & east | north & south | (west | east) & (north | south));

        let mut served = (ends & west) >> 1;
        let mut spare = ends & served >> 1;
        served = served | (ends & east) << 1;
        spare = spare | ends & served << self.stride();
        served = served | (ends & north) >> self.stride();
        spare = spare | ends & served >> self.stride();
        set & !spare
    }
}

impl<B: Bits> Symmetries for Lattice<B> {
    type Set = B;

    #[inline(always)]
    fn key(&self, piece: B) -> B {
        let upright @ [same, half_turned, ..] = self.upright.of(piece);
        if same == half_turned && !self.has_centre(same) {
            B::EMPTY
        } else {
            self.least_image(piece, upright)
        }
    }

    #[inline(always)]
    fn canonical(&self, set: B) -> B {
        self.least_image(set, self.upright.of(set))
    }

    fn piece_of(&self, key: B) -> B {
        let mut shifts = (0..self.stride).map(|shift| key << shift);
        shifts.find(|&piece| (piece & !self.squares).is_empty()).expect("a key is a shifted piece")
    }

    #[inline(always)]
    fn aligned(&self, set: B) -> B {
        set >> (set.first() % B::CAPACITY)
    }

    #[inline(always)]
    fn orientations(&self, piece: B, mut visit: impl FnMut(B)) {
        self.upright.of(piece).into_iter().for_each(&mut visit);
        if let Some(turned) = self.turned_images(piece) {
            turned.into_iter().for_each(visit);
        }
    }
}

impl<B: Bits> Arena for Lattice<B> {
    #[inline(always)]
    fn options(&self, piece: B, mut visit: impl FnMut(B)) {
        match self.rule {
            Rule::Arc => {
                for step in [1, self.stride] {
                    for square in (piece & piece >> step).members() {
                        visit(piece ^ B::single(square) ^ B::single(square + step));
                    }
                }
            }
            Rule::Node => {
                for square in piece.members().map(B::single) {
                    visit(piece & !(square | self.neighbours(square)));
                }
            }
        }
    }

    #[inline(always)]
    fn first_piece(&self, set: B) -> B {
        set.flood(|reached| self.neighbours(reached))
    }

    /// Floods all the sets in step, with one branch for every five steps.
    #[inline(always)]
    fn first_pieces(&self, reached: &mut [B; LANES]) {
        let sets = *reached;
        for set in reached.iter_mut() {
            *set = *set ^ set.without_first();
        }
        loop {
            let mut growth = B::EMPTY;
            for (reached, &set) in reached.iter_mut().zip(&sets) {
                let stride = self.stride();
                let spread = |part: B| {
                    set.runs_from((part | part >> 1 | part << stride | part >> stride) & set)
                };
                let before = spread(spread(spread(spread(*reached))));
                *reached = spread(before);
                growth = growth | *reached ^ before;
            }
            if growth.is_empty() {
                return;
            }
        }
    }

    #[inline(always)]
    fn simplify(&self, set: B) -> (B, u32) {
        let joined = set & self.neighbours(set);
        match self.rule {
            Rule::Arc => (self.without_spare_dead_ends(joined), 0),
            Rule::Node => (joined, (set ^ joined).count() % 2),
        }
    }

    /// Forks and large open areas keep a piece together, while each block of four squares makes
    /// many of its options alike.
    #[inline(always)]
    fn difficulty(&self, piece: B) -> u32 {
        if self.rule == Rule::Node {
            return 12 * piece.count();
        }
        let stride = self.stride();
        let (west, east) = (piece & piece << 1, piece & piece >> 1);
        let (north, south) = (piece & piece << stride, piece & piece >> stride);
        let edges = west.count() + north.count();
        let forks = west & east & (north | south) | north & south & (west | east);
        let blocks = west & west >> stride;
        let areas = (blocks & blocks >> 1).count() + (blocks & blocks >> stride).count();
        (40 * edges + 22 * forks.count() + 12 * areas)
            .saturating_sub(15 * piece.count() + 76 * blocks.count())
    }

    #[inline(always)]
    fn is_hard(&self, piece: B) -> bool {
        let edges = (piece & piece >> 1).count() + (piece & piece >> self.stride()).count();
        self.rule == Rule::Arc && piece.count() + edges >= 73
    }
}
