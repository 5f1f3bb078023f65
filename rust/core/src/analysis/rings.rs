//! Breadth-first search, a ring of equally distant cells at a time.
//!
//! The map is cut into blocks of 8 by 8 cells, one word each, and a ring is a list of blocks. One
//! shift moves all of a ring's cells within a block.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use crate::grid::{CellSet, Direction, Pos};
use crate::interrupt::checkpoint;
use crate::model::{Movement, Moves};

const WEST_COLUMN: u64 = 0x0101_0101_0101_0101;
const EAST_COLUMN: u64 = WEST_COLUMN << 7;

/// A set of cells as blocks, with a border of empty ones. Cell (x, y) of a block is bit `8 * y + x`.
#[derive(Clone)]
pub struct BitBlocks {
    pub words: Vec<u64>,
    stride: usize,
}

impl BitBlocks {
    pub fn of(cells: &CellSet) -> Self {
        let size = cells.size();
        let stride = size.stride().div_ceil(8) + 2;
        let mut words = vec![0; stride * ((size.height as usize).div_ceil(8) + 2)];
        for y in 0..size.height as usize {
            let row = &mut words[(y / 8 + 1) * stride + 1..][..stride - 2];
            for (blocks, x) in row.chunks_mut(8).zip((0..).step_by(64)) {
                let in_row = !0 >> 64_usize.saturating_sub(size.stride() - x);
                let bits = cells.word_at_offset(0, (y * size.stride() + x) as isize) & in_row;
                blocks
                    .iter_mut()
                    .zip(bits.to_le_bytes())
                    .for_each(|(block, byte)| *block |= u64::from(byte) << (y % 8 * 8));
            }
        }
        Self { words, stride }
    }

    pub fn blank(&self) -> Self {
        Self { words: vec![0; self.words.len()], stride: self.stride }
    }

    /// A cell's block, and its bit in that.
    pub fn locate(&self, Pos { x, y }: Pos) -> (usize, u64) {
        ((y as usize / 8 + 1) * self.stride + x as usize / 8 + 1, 1 << (y % 8 * 8 + x % 8))
    }

    /// Calls `visit` with the map index of each of a block's `cells`.
    #[inline]
    pub fn for_each_index(
        &self,
        (block, mut cells): (u32, u64),
        width: usize,
        mut visit: impl FnMut(usize),
    ) {
        let (row, column) = (block / self.stride as u32 - 1, block % self.stride as u32 - 1);
        let corner = 8 * (row as usize * width + column as usize);
        while cells != 0 {
            let bit = cells.trailing_zeros() as usize;
            visit(corner + bit / 8 * width + bit % 8);
            cells &= cells - 1;
        }
    }

    /// Whether four-way steps lead from `start` to every cell. It fills a block at a time.
    pub fn all_join(mut self, start: Pos) -> bool {
        let (block, bit) = self.locate(start);
        let (mut entered, mut queue) = (self.blank().words, VecDeque::from([block]));
        entered[block] = bit & self.words[block];
        while let Some(block) = queue.pop_front() {
            checkpoint();
            let (mut cells, mut before) = (std::mem::take(&mut entered[block]), 0);
            while cells != before {
                let grown = |cells: u64| {
                    let moved = Direction::ALL.map(|way| self.step((block, cells), way)[0].1);
                    moved.into_iter().fold(cells, |all, moved| all | moved) & self.words[block]
                };
                before = grown(grown(grown(cells)));
                cells = grown(before);
            }
            self.words[block] &= !cells;
            for [_, (next, cells)] in Direction::ALL.map(|way| self.step((block, cells), way)) {
                let fresh = cells & self.words[next];
                if entered[next] == 0 && fresh != 0 {
                    queue.push_back(next);
                }
                entered[next] |= fresh;
            }
        }
        self.words.iter().all(|&block| block == 0)
    }

    /// Where a block's cells get by a step: the part that stays in it, and the part in the next.
    #[inline(always)]
    fn step(&self, (block, cells): (usize, u64), way: Direction) -> [(usize, u64); 2] {
        match way {
            Direction::East => {
                [(block, (cells & !EAST_COLUMN) << 1), (block + 1, (cells & EAST_COLUMN) >> 7)]
            }
            Direction::South => [(block, cells << 8), (block + self.stride, cells >> 56)],
            Direction::West => {
                [(block, (cells & !WEST_COLUMN) >> 1), (block - 1, (cells & WEST_COLUMN) << 7)]
            }
            Direction::North => [(block, cells >> 8), (block - self.stride, cells << 56)],
        }
    }

    /// The cells of a block that have a member of the set on this side.
    #[inline(always)]
    fn open_towards(&self, block: usize, way: Direction) -> u64 {
        let back = |block: usize| self.step((block, self.words[block]), way.opposite());
        back(block)[0].1 | back(self.step((block, 0), way)[1].0)[1].1
    }
}

/// Calls `visit` with the blocks and cells at 0, 1, 2... steps from `start`, until it breaks.
pub fn for_each_ring(
    standable: &BitBlocks,
    movement: Movement,
    start: Pos,
    mut visit: impl FnMut(i32, &[(u32, u64)]) -> ControlFlow<()>,
) {
    let mut unseen = standable.words.clone();
    let (block, bit) = standable.locate(start);
    let mut ring = Vec::from_iter((unseen[block] & bit != 0).then_some((block as u32, bit)));
    unseen[block] &= !bit;
    let (mut gathered, mut blocks) = (vec![0; unseen.len()], vec![0; unseen.len() + 1]);
    let mut steps = 0;
    while !ring.is_empty() && visit(steps, &ring).is_continue() {
        checkpoint();
        let (gathered, mut count) = (&mut gathered[..unseen.len()], 0);
        // Every block is listed, and kept only if it is new: there is no branch to mispredict.
        let mut gather = |(block, cells): (usize, u64)| {
            let (before, fresh) = (gathered[block], cells & unseen[block]);
            gathered[block] = before | fresh;
            blocks[count] = block as u32;
            count += usize::from((before == 0) & (fresh != 0));
        };
        for &(block, cells) in &ring {
            let block = block as usize;
            let sides = Direction::ALL.map(|way| standable.step((block, cells), way));
            gather((block, sides.iter().fold(0, |all, [(_, within), _]| all | within)));
            sides.into_iter().for_each(|[_, beyond]| gather(beyond));
            if movement.moves == Moves::EightWay {
                for (first, second) in Direction::ALL.map(|way| (way, way.turned(1))) {
                    let clear = standable.open_towards(block, first)
                        & standable.open_towards(block, second);
                    let halfway = standable.step(
                        (block, if movement.cut_corners { cells } else { cells & clear }),
                        first,
                    );
                    halfway
                        .into_iter()
                        .flat_map(|part| standable.step(part, second))
                        .for_each(&mut gather);
                }
            }
        }
        ring.clear();
        ring.extend(blocks[..count].iter().map(|&block| {
            let cells = std::mem::take(&mut gathered[block as usize]);
            unseen[block as usize] ^= cells;
            (block, cells)
        }));
        steps += 1;
    }
}
