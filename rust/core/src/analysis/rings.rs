//! The fast breadth-first search, for large maps. It gives the distances of [`super::search`].
//!
//! A ring is all the cells that are equally far from the start. The map is cut into blocks of 8 by 8
//! cells, one word each, so one shift moves all of a ring's cells within a block by a step.

use std::iter;

use rustc_hash::FxHashMap;

use super::UNREACHED;
use super::branchless::BranchlessList;
use crate::grid::{CellSet, Direction, Pos};
use crate::interrupt::checkpoint;
use crate::model::{Movement, Moves};

const WEST_COLUMN: u64 = 0x0101_0101_0101_0101;
const EAST_COLUMN: u64 = WEST_COLUMN << 7;

/// The steps from `start` to every cell. With a `goal` it stops at that cell's ring, and leaves the
/// cells beyond [`UNREACHED`].
pub fn distances(
    standable: &CellSet,
    movement: Movement,
    start: Pos,
    goal: Option<Pos>,
) -> Vec<i32> {
    let size = standable.size();
    let blocks = Blocks::of(standable);
    let mut distances = vec![UNREACHED; size.cell_count()];
    let mut search = Search::new(&blocks, movement, start);
    while !search.ring.is_empty() {
        for &cells in &search.ring {
            for cell in blocks.indices(cells) {
                distances[cell] = search.steps;
            }
        }
        if goal.is_some_and(|goal| distances[size.index(goal)] != UNREACHED) {
            break;
        }
        search.advance();
    }
    distances
}

/// The steps from `start` to each target. It looks at no single cell but those.
pub fn steps_to(standable: &CellSet, movement: Movement, start: Pos, targets: &[Pos]) -> Vec<i32> {
    let blocks = Blocks::of(standable);
    let mut wanted = vec![0; blocks.words.len()];
    for &target in targets {
        let BlockCells { block, bits } = blocks.locate(target);
        wanted[block] |= bits;
    }

    let mut steps_at = FxHashMap::default();
    let mut search = Search::new(&blocks, movement, start);
    while !search.ring.is_empty() && steps_at.len() < targets.len() {
        for &BlockCells { block, bits } in &search.ring {
            let hits = BlockCells { block, bits: bits & wanted[block] };
            if hits.bits != 0 {
                steps_at.extend(blocks.indices(hits).map(|cell| (cell, search.steps)));
            }
        }
        search.advance();
    }
    let steps_to = |&target: &Pos| steps_at.get(&standable.size().index(target)).copied();
    targets.iter().map(|target| steps_to(target).unwrap_or(UNREACHED)).collect()
}

/// Each ring takes at least one cell from those that are unseen, so in the end one is empty.
struct Search<'a> {
    standable: &'a Blocks,
    movement: Movement,
    /// The cells that are `steps` from the start.
    ring: Vec<BlockCells>,
    steps: i32,
    next_ring: NextRing,
}

impl<'a> Search<'a> {
    /// The first ring is the start, if that is standable.
    fn new(standable: &'a Blocks, movement: Movement, start: Pos) -> Self {
        let mut ring = Vec::new();
        let mut next_ring = NextRing::new(standable);
        next_ring.add(standable.locate(start));
        next_ring.move_into(&mut ring);
        Self { standable, movement, ring, steps: 0, next_ring }
    }

    #[inline(always)]
    fn advance(&mut self) {
        checkpoint();
        let Movement { moves, cut_corners, .. } = self.movement;
        for &cells in &self.ring {
            add_straight_steps(self.standable, cells, &mut self.next_ring);
            if moves == Moves::EightWay {
                add_diagonal_steps(self.standable, cells, cut_corners, &mut self.next_ring);
            }
        }
        self.next_ring.move_into(&mut self.ring);
        self.steps += 1;
    }
}

#[inline(always)]
fn add_straight_steps(blocks: &Blocks, cells: BlockCells, next_ring: &mut NextRing) {
    let mut staying = 0;
    for way in Direction::ALL {
        let [within, beyond] = blocks.step(cells, way);
        staying |= within.bits;
        next_ring.add(beyond);
    }
    next_ring.add(BlockCells { block: cells.block, bits: staying });
}

/// A diagonal step is two straight ones at a right angle.
fn add_diagonal_steps(
    blocks: &Blocks,
    cells: BlockCells,
    cuts_corners: bool,
    next_ring: &mut NextRing,
) {
    for first in Direction::ALL {
        let second = first.turned(1);
        let mut movers = cells;
        if !cuts_corners {
            movers.bits &= blocks.open_towards(cells.block, first);
            movers.bits &= blocks.open_towards(cells.block, second);
        }
        for halfway in blocks.step(movers, first) {
            for arrived in blocks.step(halfway, second) {
                next_ring.add(arrived);
            }
        }
    }
}

/// Some cells of one block. Cell (x, y) of the block is bit `8 * y + x`.
#[derive(Clone, Copy)]
struct BlockCells {
    block: usize,
    bits: u64,
}

/// A set of cells as blocks. A border of empty blocks spares every step a bounds check.
struct Blocks {
    words: Vec<u64>,
    blocks_per_row: usize,
    map_width: usize,
}

impl Blocks {
    fn of(cells: &CellSet) -> Self {
        let map_width = cells.size().stride();
        let map_height = cells.size().height as usize;
        let blocks_per_row = map_width.div_ceil(8) + 2;
        let mut words = vec![0; blocks_per_row * (map_height.div_ceil(8) + 2)];
        for y in 0..map_height {
            let row = &mut words[(y / 8 + 1) * blocks_per_row + 1..][..blocks_per_row - 2];
            // 64 cells of the map's row are one byte for each of eight blocks.
            for (eight_blocks, x) in row.chunks_mut(8).zip((0..).step_by(64)) {
                // The set has no gap between rows, so the next row's cells are masked out.
                let in_row = !0 >> 64_usize.saturating_sub(map_width - x);
                let bits = cells.word_at_offset(0, (y * map_width + x) as isize) & in_row;
                for (block, byte) in eight_blocks.iter_mut().zip(bits.to_le_bytes()) {
                    *block |= u64::from(byte) << (y % 8 * 8);
                }
            }
        }
        Self { words, blocks_per_row, map_width }
    }

    fn locate(&self, Pos { x, y }: Pos) -> BlockCells {
        let block = (y as usize / 8 + 1) * self.blocks_per_row + x as usize / 8 + 1;
        BlockCells { block, bits: 1 << (y % 8 * 8 + x % 8) }
    }

    /// The index on the map of each of these cells.
    #[inline(always)]
    fn indices(&self, BlockCells { block, mut bits }: BlockCells) -> impl Iterator<Item = usize> {
        let row = block as u32 / self.blocks_per_row as u32 - 1;
        let column = block as u32 % self.blocks_per_row as u32 - 1;
        let width = self.map_width;
        let corner = 8 * (row as usize * width + column as usize);
        iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(corner + bit / 8 * width + bit % 8)
        })
    }

    /// Where cells get by a step: those that stay in their block, and those that enter the next.
    #[inline(always)]
    fn step(&self, BlockCells { block, bits }: BlockCells, way: Direction) -> [BlockCells; 2] {
        let (staying, next_block, leaving) = match way {
            Direction::East => ((bits & !EAST_COLUMN) << 1, block + 1, (bits & EAST_COLUMN) >> 7),
            Direction::South => (bits << 8, block + self.blocks_per_row, bits >> 56),
            Direction::West => ((bits & !WEST_COLUMN) >> 1, block - 1, (bits & WEST_COLUMN) << 7),
            Direction::North => (bits >> 8, block - self.blocks_per_row, bits << 56),
        };
        [BlockCells { block, bits: staying }, BlockCells { block: next_block, bits: leaving }]
    }

    /// The cells of a block that have a member of the set on this side.
    #[inline(always)]
    fn open_towards(&self, block: usize, way: Direction) -> u64 {
        let members = |block: usize| BlockCells { block, bits: self.words[block] };
        let [_, neighbour] = self.step(members(block), way);
        // They are where the members of this block and of that neighbour get by a step back.
        let [from_own, _] = self.step(members(block), way.opposite());
        let [_, from_neighbour] = self.step(members(neighbour.block), way.opposite());
        from_own.bits | from_neighbour.bits
    }
}

/// Gathers the cells that the steps from one ring lead to.
struct NextRing {
    /// For each block, the standable cells that were in no ring yet.
    unseen: Vec<u64>,
    /// For each block, the cells that were gathered.
    gathered: Vec<u64>,
    /// The blocks that have any.
    blocks: BranchlessList<u32>,
}

impl NextRing {
    fn new(standable: &Blocks) -> Self {
        let count = standable.words.len();
        Self {
            unseen: standable.words.clone(),
            gathered: vec![0; count],
            blocks: BranchlessList::with_capacity(count),
        }
    }

    /// Cells that are rock or were seen are ignored.
    #[inline(always)]
    fn add(&mut self, BlockCells { block, bits }: BlockCells) {
        let fresh = bits & self.unseen[block];
        let earlier = self.gathered[block];
        self.gathered[block] = earlier | fresh;
        self.blocks.push_if((earlier == 0) & (fresh != 0), block as u32);
    }

    /// Replaces `ring` by what was gathered, and starts afresh.
    #[inline(always)]
    fn move_into(&mut self, ring: &mut Vec<BlockCells>) {
        ring.clear();
        for &block in self.blocks.iter() {
            let block = block as usize;
            let bits = std::mem::take(&mut self.gathered[block]);
            debug_assert_ne!(bits, 0, "a block is listed once, and only with cells");
            self.unseen[block] &= !bits;
            ring.push(BlockCells { block, bits });
        }
        self.blocks.clear();
    }
}
