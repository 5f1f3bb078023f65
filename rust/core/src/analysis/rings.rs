//! Breadth-first search, a ring of equally distant cells at a time.
//!
//! The map is cut into tiles of 8 by 8 cells, one word each, and a ring is a list of tiles. One
//! shift moves all of a ring's cells within a tile.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::movement::{Movement, Moves};
use crate::grid::{CellSet, Direction, Pos};

const WEST_COLUMN: u64 = 0x0101_0101_0101_0101;
const EAST_COLUMN: u64 = WEST_COLUMN << 7;

/// A set of cells as tiles, with a border of empty ones. Cell (x, y) of a tile is bit `8 * y + x`.
#[derive(Clone)]
pub struct Tiles {
    pub words: Vec<u64>,
    stride: usize,
}

impl Tiles {
    pub fn of(cells: &CellSet) -> Self {
        let size = cells.size();
        let stride = size.stride().div_ceil(8) + 2;
        let mut words = vec![0; stride * ((size.height as usize).div_ceil(8) + 2)];
        for y in 0..size.height as usize {
            let row = &mut words[(y / 8 + 1) * stride + 1..][..stride - 2];
            for (tiles, x) in row.chunks_mut(8).zip((0..).step_by(64)) {
                let in_row = !0 >> 64_usize.saturating_sub(size.stride() - x);
                let bits = cells.word_at_offset(0, (y * size.stride() + x) as isize) & in_row;
                tiles
                    .iter_mut()
                    .zip(bits.to_le_bytes())
                    .for_each(|(tile, byte)| *tile |= u64::from(byte) << (y % 8 * 8));
            }
        }
        Self { words, stride }
    }

    pub fn blank(&self) -> Self {
        Self { words: vec![0; self.words.len()], stride: self.stride }
    }

    /// A cell's tile, and its bit in that.
    pub fn locate(&self, Pos { x, y }: Pos) -> (usize, u64) {
        ((y as usize / 8 + 1) * self.stride + x as usize / 8 + 1, 1 << (y % 8 * 8 + x % 8))
    }

    /// Calls `visit` with the map index of each of a tile's `cells`.
    #[inline]
    pub fn for_each_index(
        &self,
        (tile, mut cells): (u32, u64),
        width: usize,
        mut visit: impl FnMut(usize),
    ) {
        let (row, column) = (tile / self.stride as u32 - 1, tile % self.stride as u32 - 1);
        let corner = 8 * (row as usize * width + column as usize);
        while cells != 0 {
            let bit = cells.trailing_zeros() as usize;
            visit(corner + bit / 8 * width + bit % 8);
            cells &= cells - 1;
        }
    }

    /// Whether four-way steps lead from `start` to every cell. It fills a tile at a time.
    pub fn all_join(mut self, start: Pos) -> bool {
        let (tile, bit) = self.locate(start);
        let (mut entered, mut queue) = (self.blank().words, VecDeque::from([tile]));
        entered[tile] = bit & self.words[tile];
        while let Some(tile) = queue.pop_front() {
            let (mut cells, mut before) = (std::mem::take(&mut entered[tile]), 0);
            while cells != before {
                let grown = |cells: u64| {
                    let moved = Direction::ALL.map(|way| self.step((tile, cells), way)[0].1);
                    moved.into_iter().fold(cells, |all, moved| all | moved) & self.words[tile]
                };
                before = grown(grown(grown(cells)));
                cells = grown(before);
            }
            self.words[tile] &= !cells;
            for [_, (next, cells)] in Direction::ALL.map(|way| self.step((tile, cells), way)) {
                let fresh = cells & self.words[next];
                if entered[next] == 0 && fresh != 0 {
                    queue.push_back(next);
                }
                entered[next] |= fresh;
            }
        }
        self.words.iter().all(|&tile| tile == 0)
    }

    /// Where a tile's cells get by a step: the part that stays in it, and the part in the next.
    #[inline(always)]
    fn step(&self, (tile, cells): (usize, u64), way: Direction) -> [(usize, u64); 2] {
        match way {
            Direction::East => {
                [(tile, (cells & !EAST_COLUMN) << 1), (tile + 1, (cells & EAST_COLUMN) >> 7)]
            }
            Direction::South => [(tile, cells << 8), (tile + self.stride, cells >> 56)],
            Direction::West => {
                [(tile, (cells & !WEST_COLUMN) >> 1), (tile - 1, (cells & WEST_COLUMN) << 7)]
            }
            Direction::North => [(tile, cells >> 8), (tile - self.stride, cells << 56)],
        }
    }

    /// The cells of a tile that have a member of the set on this side.
    #[inline(always)]
    fn open_towards(&self, tile: usize, way: Direction) -> u64 {
        let back = |tile: usize| self.step((tile, self.words[tile]), way.opposite());
        back(tile)[0].1 | back(self.step((tile, 0), way)[1].0)[1].1
    }
}

/// Calls `visit` with the tiles and cells at 0, 1, 2... steps from `start`, until it breaks.
pub fn for_each_ring(
    places: &Tiles,
    movement: Movement,
    start: Pos,
    mut visit: impl FnMut(i32, &[(u32, u64)]) -> ControlFlow<()>,
) {
    let mut unseen = places.words.clone();
    let (tile, bit) = places.locate(start);
    let mut ring = Vec::from_iter((unseen[tile] & bit != 0).then_some((tile as u32, bit)));
    unseen[tile] &= !bit;
    let (mut gathered, mut tiles) = (vec![0; unseen.len()], vec![0; unseen.len() + 1]);
    let mut steps = 0;
    while !ring.is_empty() && visit(steps, &ring).is_continue() {
        let (gathered, mut count) = (&mut gathered[..unseen.len()], 0);
        // Every tile is listed, and kept only if it is new: there is no branch to mispredict.
        let mut gather = |(tile, cells): (usize, u64)| {
            let (before, fresh) = (gathered[tile], cells & unseen[tile]);
            gathered[tile] = before | fresh;
            tiles[count] = tile as u32;
            count += usize::from((before == 0) & (fresh != 0));
        };
        for &(tile, cells) in &ring {
            let tile = tile as usize;
            let sides = Direction::ALL.map(|way| places.step((tile, cells), way));
            gather((tile, sides.iter().fold(0, |all, [(_, within), _]| all | within)));
            sides.into_iter().for_each(|[_, beyond]| gather(beyond));
            if movement.moves == Moves::EightWay {
                for (first, second) in Direction::ALL.map(|way| (way, way.turned(1))) {
                    let clear =
                        places.open_towards(tile, first) & places.open_towards(tile, second);
                    let halfway = places.step(
                        (tile, if movement.cut_corners { cells } else { cells & clear }),
                        first,
                    );
                    halfway
                        .into_iter()
                        .flat_map(|part| places.step(part, second))
                        .for_each(&mut gather);
                }
            }
        }
        ring.clear();
        ring.extend(tiles[..count].iter().map(|&tile| {
            let cells = std::mem::take(&mut gathered[tile as usize]);
            unseen[tile as usize] ^= cells;
            (tile, cells)
        }));
        steps += 1;
    }
}

/// Spreads the labels of `front` over `unclaimed`, four-way, so that each cell gets its nearest
/// source's. `claimed` hears of each cell and of the cell it was reached from.
pub fn spread_labels(
    labels: &mut [u32],
    unclaimed: &mut CellSet,
    mut front: Vec<u32>,
    mut claimed: impl FnMut(usize, usize),
) {
    let size = unclaimed.size();
    let mut next = Vec::new();
    while !front.is_empty() {
        for cell in front.drain(..).map(|cell| cell as usize) {
            for side in size.sides(cell) {
                if unclaimed.take(side) {
                    labels[side] = labels[cell];
                    claimed(side, cell);
                    next.push(side as u32);
                }
            }
        }
        std::mem::swap(&mut front, &mut next);
    }
}
