//! Packs shapes into one small floor plan, in which they overlap as far as they can.
//!
//! A local search: stamp a missing shape where it changes few cells and loses no other, and add a
//! row when that stalls.

use super::shape::Window;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::rng::Stream;

/// The most cells of a window, for which each pattern has a place in a table.
pub const MAX_WINDOW_CELLS: i32 = 20;
/// How many of the most similar places a stamp is tried at.
const PLACES_TRIED: usize = 24;
/// Stamps without a gain before the plan grows by a row.
const STAMPS_PER_ROW: usize = 400;

/// A window's floor, a bit a cell, row by row.
type Pattern = usize;

/// A set of the patterns of one window.
pub struct Patterns {
    size: Size,
    has: Vec<bool>,
}

impl Patterns {
    pub fn new(window: Window) -> Self {
        let size = Size::new(window.rect().width, window.rect().height);
        Self { size, has: vec![false; 1 << size.cell_count()] }
    }

    pub fn count(&self) -> usize {
        self.iter().count()
    }

    fn iter(&self) -> impl Iterator<Item = Pattern> {
        (0..self.has.len()).filter(|&pattern| self.has[pattern])
    }

    /// Those of a map, and of the rock round it.
    pub fn add_all(&mut self, floor: &CellSet) {
        let Size { width, height } = self.size;
        for x in 1 - width..floor.size().width {
            let mut pattern = 0;
            for y in 0..floor.size().height + height {
                let row = (0..width).map(|n| usize::from(floor.contains(Pos::new(x + n, y))) << n);
                // The window slides down: its top row drops out, and the new one comes in.
                pattern = pattern >> width | row.sum::<usize>() << (width * (height - 1));
                self.has[pattern] = true;
            }
        }
    }

    /// What is rare one way round is as likely to come up the other way.
    pub fn add_mirror_images(&mut self) {
        for pattern in self.iter().collect::<Vec<_>>() {
            let mirrored = |cell: Pos| Pos::new(self.size.width - 1 - cell.x, cell.y);
            let cells = self.size.rect().cells().filter(|&cell| self.is_floor(pattern, cell));
            let image: Pattern = cells.map(|cell| 1 << self.size.index(mirrored(cell))).sum();
            self.has[image] = true;
        }
    }

    fn is_floor(&self, pattern: Pattern, cell: Pos) -> bool {
        self.size.contains(cell) && pattern >> self.size.index(cell) & 1 == 1
    }

    /// The thinnest rock between floor, across and down, and 0 if floor meets only by a corner.
    fn thinness(&self, pattern: Pattern) -> [i32; 3] {
        let mut thinness = [i32::MAX; 3];
        let is_floor = |cell: Pos| self.is_floor(pattern, cell);
        for cell in self.size.rect().cells().filter(|&cell| is_floor(cell)) {
            for (axis, step) in [Pos::new(1, 0), Pos::new(0, 1)].into_iter().enumerate() {
                let next =
                    (1..self.size.width.max(self.size.height)).find(|&n| is_floor(cell + step * n));
                if let Some(distance) = next.filter(|&distance| distance > 1) {
                    thinness[axis] = thinness[axis].min(distance - 1);
                }
            }
            let below = cell + Pos::new(0, 1);
            for side in [Pos::new(1, 0), Pos::new(-1, 0)] {
                if is_floor(below + side) && !is_floor(below) && !is_floor(cell + side) {
                    thinness[2] = 0;
                }
            }
        }
        thinness
    }
}

struct Packer<'a> {
    wanted: &'a Patterns,
    /// The plan may have other shapes too, but no wall thinner than the levels have, which the
    /// art may be unable to draw.
    min_thinness: [i32; 3],
    /// By pattern, once it has been asked.
    is_drawable: Vec<Option<bool>>,
    /// By pattern, how many windows have it. One that was given counts once more.
    counts: Vec<u32>,
    /// It may also hold patterns that have been found since.
    missing: Vec<Pattern>,
    missing_count: usize,
    /// The plan's size, without the rock round it.
    size: Size,
    /// The pattern of each window that meets the plan, by its bottom right cell.
    windows: Vec<u32>,
}

/// A plan that has every pattern of `wanted` which `given` lacks.
pub fn pack(wanted: &Patterns, given: &Patterns) -> CellSet {
    let missing: Vec<Pattern> = wanted.iter().filter(|&pattern| !given.has[pattern]).collect();
    let thinner = |a: [i32; 3], b: [i32; 3]| [0, 1, 2].map(|axis| a[axis].min(b[axis]));
    let width = ((missing.len() * 3 / 2).isqrt() as i32).max(wanted.size.width);
    let mut packer = Packer {
        wanted,
        min_thinness: wanted.iter().map(|it| wanted.thinness(it)).fold([i32::MAX; 3], thinner),
        is_drawable: vec![None; wanted.has.len()],
        counts: given.has.iter().map(|&has| u32::from(has)).collect(),
        missing_count: missing.len(),
        missing,
        size: Size::new(width, 0),
        windows: Vec::new(),
    };
    packer.add_rows((packer.missing_count as i32 / width).max(wanted.size.height));
    packer.search();
    packer.into_floor()
}

impl Packer<'_> {
    fn grid(&self) -> Size {
        let window = self.wanted.size;
        Size::new(self.size.width + window.width - 1, self.size.height + window.height - 1)
    }

    fn add_rows(&mut self, rows: i32) {
        let known = self.windows.len();
        self.size.height += rows;
        self.windows.resize(self.grid().cell_count(), 0);
        self.counts[0] += (self.windows.len() - known) as u32;
    }

    /// It ends: the count of missing patterns never rises, and falls at the latest when a stall
    /// has lasted so long that the next one is stamped on fresh rock.
    fn search(&mut self) {
        let mut stream = Stream::new(0);
        let window = self.wanted.size;
        let mut stalled = 0;
        while self.missing_count > 0 {
            let pick = stream.below(self.missing.len());
            let pattern = self.missing[pick];
            let before = self.missing_count;
            if self.counts[pattern] > 0 {
                self.missing.swap_remove(pick);
                continue;
            }
            if stalled == STAMPS_PER_ROW * window.height as usize {
                self.add_rows(2 * window.height);
                self.stamp(
                    pattern,
                    Pos::new(window.width, self.size.height) - Pos::new(1, 1),
                    true,
                );
            } else if let Some(place) = self.best_place(pattern, &mut stream) {
                self.stamp(pattern, place, true);
            }
            debug_assert!(self.missing_count <= before);
            stalled = if self.missing_count < before { 0 } else { stalled + 1 };
            if stalled % STAMPS_PER_ROW == STAMPS_PER_ROW - 1 {
                self.add_rows(1);
            }
        }
    }

    /// Tries the stamp at some places and takes it back. None if it would do harm at each.
    fn best_place(&mut self, pattern: Pattern, stream: &mut Stream) -> Option<Pos> {
        let grid = self.grid();
        let window = self.wanted.size;
        let mut places = self.most_similar_places(pattern, stream.draw() | 1);
        // The last rows are new, and have the most room however unlike the pattern they are.
        for _ in 0..PLACES_TRIED / 2 {
            let x = stream.range(window.width - 1, self.size.width - 1);
            let y = (self.size.height - stream.range(1, 2)).max(window.height - 1);
            places.push(Pos::new(x, y));
        }
        let mut best = None;
        // A stamp that only trades one pattern for another is allowed, and moves the search on.
        let mut fewest = self.missing_count + 1;
        for place in places {
            let before = self.windows[grid.index(place)] as Pattern;
            self.stamp(pattern, place, false);
            let overlapping =
                Rect::cell(place).padded(Size::new(window.width - 1, window.height - 1));
            if self.missing_count < fewest && self.can_be_drawn(overlapping) {
                best = Some(place);
                fewest = self.missing_count;
            }
            self.stamp(before, place, false);
        }
        best
    }

    /// The windows that differ from a pattern in the fewest cells. `salt` shuffles equal ones.
    fn most_similar_places(&self, pattern: Pattern, salt: u32) -> Vec<Pos> {
        let grid = self.grid();
        let window = self.wanted.size;
        let mut places: Vec<(u32, usize)> = Vec::new();
        let mut worst_rank = u32::MAX;
        for y in window.height - 1..self.size.height {
            let row =
                grid.index(Pos::new(window.width - 1, y))..grid.index(Pos::new(self.size.width, y));
            for (index, &own) in row.clone().zip(&self.windows[row]) {
                let differences = (own ^ pattern as u32).count_ones();
                let rank = differences << 24 | (index as u32).wrapping_mul(salt) >> 8;
                if rank < worst_rank {
                    let at = places.partition_point(|&(other, _)| other < rank);
                    places.insert(at, (rank, index));
                    places.truncate(PLACES_TRIED);
                    worst_rank = places.get(PLACES_TRIED - 1).map_or(u32::MAX, |&(rank, _)| rank);
                }
            }
        }
        places.into_iter().map(|(_, index)| grid.pos(index)).collect()
    }

    fn can_be_drawn(&mut self, windows: Rect) -> bool {
        let grid = self.grid();
        windows.cells().all(|at| {
            let pattern = self.windows[grid.index(at)] as Pattern;
            *self.is_drawable[pattern].get_or_insert_with(|| {
                let thinness = self.wanted.thinness(pattern);
                (0..3).all(|axis| thinness[axis] >= self.min_thinness[axis])
            })
        })
    }

    /// Gives the window whose bottom right cell is `place` this pattern.
    fn stamp(&mut self, pattern: Pattern, place: Pos, is_final: bool) {
        let window = self.wanted.size;
        let changes = self.windows[self.grid().index(place)] as Pattern ^ pattern;
        let corner = place - Pos::new(window.width - 1, window.height - 1);
        for bit in (0..window.cell_count()).filter(|bit| changes >> bit & 1 == 1) {
            self.flip(corner + window.pos(bit), is_final);
        }
    }

    /// A trial is taken back, so what it loses need not be listed.
    fn flip(&mut self, cell: Pos, is_final: bool) {
        let grid = self.grid();
        let window = self.wanted.size;
        // The first window that holds the cell has it as its last bit, and the last as its first.
        for (count, offset) in window.rect().cells().enumerate() {
            let own = &mut self.windows[grid.index(cell + offset)];
            let old = *own as Pattern;
            *own ^= 1 << (window.cell_count() - 1 - count);
            let new = *own as Pattern;
            self.counts[old] -= 1;
            self.counts[new] += 1;
            if self.counts[old] == 0 && self.wanted.has[old] {
                self.missing_count += 1;
                if is_final {
                    self.missing.push(old);
                }
            }
            self.missing_count -= usize::from(self.counts[new] == 1 && self.wanted.has[new]);
        }
    }

    /// Without the floor that no pattern needs.
    fn into_floor(mut self) -> CellSet {
        debug_assert_eq!(self.missing_count, 0);
        let mut floor = CellSet::new(self.size);
        let window = self.wanted.size;
        for index in (0..self.size.cell_count()).rev() {
            let cell = self.size.pos(index);
            // A cell is the highest bit of the window that ends at it.
            if self.windows[self.grid().index(cell)] >> (window.cell_count() - 1) == 0 {
                continue;
            }
            self.flip(cell, false);
            if self.missing_count > 0 || !self.can_be_drawn(window.rect().moved(cell)) {
                self.flip(cell, false);
                floor.insert(cell);
            }
        }
        floor
    }
}
