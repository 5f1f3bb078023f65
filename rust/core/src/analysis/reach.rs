//! A flood fill that can go on when more of the map opens. It takes a word of cells at a time.

use std::array;
use std::iter::zip;
use std::mem::take;

use crate::grid::{CellSet, Pos, Rect, Word};
use crate::interrupt::checkpoint_at;
use crate::model::Movement;

pub struct Reach {
    movement: Movement,
    /// The cells at which the player has been.
    pub reached: CellSet,
    /// The cells at which the player fits but has not been.
    pub waiting: CellSet,
    /// For each word, where the flood is about to enter it.
    entered: Vec<u64>,
    /// A ring of the words that are entered.
    queue: Vec<u32>,
}

impl Reach {
    pub fn new(walkable: CellSet, movement: Movement) -> Self {
        let words = walkable.words().len();
        Self {
            movement,
            reached: CellSet::new(walkable.size()),
            waiting: movement.standable(walkable),
            entered: vec![0; words],
            queue: vec![0; (words + 1).next_power_of_two()],
        }
    }

    /// The cells at which a player who starts at `start` can be.
    pub fn from(walkable: CellSet, movement: Movement, start: Pos) -> Self {
        let mut reach = Self::new(walkable, movement);
        reach.spread(start, |_| ());
        reach
    }

    /// Floods from `start`, and tells `visit` of the cells that are new.
    pub fn spread(&mut self, start: Pos, visit: impl FnMut(Word)) {
        if !self.waiting.contains(start) {
            return;
        }
        let (start, row) = (self.waiting.size().index(start), self.waiting.size().width as isize);
        let ([_, east], [west, _]) = (Shift::of(1), Shift::of(-1));
        let ([south, far_south], [north, far_north]) = (Shift::of(row), Shift::of(-row));
        if self.movement.joins_corners() {
            let steps = [1, -1, row - 1, row, row + 1, 1 - row, -row, -1 - row].map(Shift::of);
            self.flood::<16>(start, array::from_fn(|part| steps[part / 2][part % 2]), visit);
        } else if row % 64 == 0 {
            self.flood(start, [east, west, south, north], visit);
        } else {
            self.flood(start, [east, west, south, far_south, north, far_north], visit);
        }
    }

    /// Cells are joined along a row, and to those that the `shifts` move them to.
    fn flood<const N: usize>(
        &mut self,
        start: usize,
        shifts: [Shift; N],
        mut visit: impl FnMut(Word),
    ) {
        let (entered, queue) = (&mut self.entered[..], &mut self.queue[..]);
        let (last, ring) = (entered.len() - 1, queue.len() - 1);
        let waiting = &mut self.waiting.words_mut()[..=last];
        let reached = &mut self.reached.words_mut()[..=last];
        (queue[0], entered[start / 64]) = ((start / 64) as u32, 1 << (start % 64));
        let (mut head, mut tail) = (0, 1);
        // Each round takes at least one cell from those that wait.
        while head != tail {
            checkpoint_at(head + 1);
            let index = queue[head & ring] as usize;
            let bits = along_rows(take(&mut entered[index]), waiting[index]);
            waiting[index] ^= bits;
            reached[index] |= bits;
            visit(Word { index, bits });
            let mut met = [(0, false); N];
            for (met, Shift { words, turn, kept }) in zip(&mut met, shifts) {
                // No bit leads off the map.
                let next = index.wrapping_add_signed(words).min(last);
                let (before, fresh) =
                    (entered[next], bits.rotate_left(turn) & kept & waiting[next]);
                entered[next] = before | fresh;
                *met = (next as u32, (before == 0) & (fresh != 0));
            }
            // Every word is queued, and kept only if it is new: there is no branch to mispredict.
            for (next, is_new) in met {
                queue[tail & ring] = next;
                tail += usize::from(is_new);
            }
            head += 1;
        }
    }

    /// Goes on after `areas` were added to `walkable`.
    pub fn open_up(&mut self, walkable: &CellSet, areas: &[Rect], mut visit: impl FnMut(Word)) {
        let (size, movement) = (walkable.size(), self.movement);
        let affected =
            areas.iter().map(|&area| movement.cells_covering(area).intersection(size.interior()));
        for area in affected.clone() {
            if movement.clearance == 1 {
                let is_new = |word: usize| walkable.words()[word] & !self.reached.words()[word];
                self.waiting.insert_within(area, is_new);
            } else {
                let fits = |&cell: &Pos| {
                    !self.reached.contains(cell) && walkable.covers(movement.body(cell))
                };
                area.cells().filter(fits).for_each(|cell| self.waiting.insert(cell));
            }
        }
        for row in affected.flat_map(|area| size.rows(area)) {
            if !self.waiting.touches_run(row.clone()) {
                continue;
            }
            for cell in row {
                if self.waiting.get(cell)
                    && movement.adjacent(size, cell).any(|next| self.reached.get(next))
                {
                    self.spread(size.pos(cell), &mut visit);
                }
            }
        }
    }

    /// Adds `cells` to `walkable`, and goes on.
    pub fn open_cells(&mut self, walkable: &mut CellSet, cells: &[Pos]) {
        cells.iter().for_each(|&cell| walkable.insert(cell));
        self.open_up(walkable, &Vec::from_iter(cells.iter().copied().map(Rect::cell)), |_| ());
    }
}

/// Moves some of a word's cells into another word.
#[derive(Clone, Copy)]
struct Shift {
    words: isize,
    turn: u32,
    kept: u64,
}

impl Shift {
    /// A step of so many cells splits a word between two.
    #[inline(always)]
    fn of(step: isize) -> [Self; 2] {
        let (words, turn) = (step >> 6, step as u32 % 64);
        [
            Self { words, turn, kept: !0 << turn },
            Self { words: words + 1, turn, kept: !(!0 << turn) },
        ]
    }
}

/// The runs of `open` that hold one of the `seeds`.
#[inline(always)]
fn along_rows(seeds: u64, open: u64) -> u64 {
    // A carry runs up to the end of a run. Downwards, the fill doubles its stride.
    let (mut filled, mut passes) = (seeds | (open.wrapping_add(seeds) ^ open) & open, open);
    for stride in [1, 2, 4, 8, 16, 32] {
        filled |= passes & filled >> stride;
        passes &= passes >> stride;
    }
    filled
}
