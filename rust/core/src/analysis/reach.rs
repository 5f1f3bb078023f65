//! A flood fill that can go on when more of the map opens. It takes a word of cells at a time.

use std::array;
use std::collections::VecDeque;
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
    /// For each word, the cells at which the flood is about to enter it. All zero between floods.
    entrances: Vec<u64>,
    /// The words that have entrances.
    queue: VecDeque<u32>,
}

impl Reach {
    pub fn new(walkable: CellSet, movement: Movement) -> Self {
        let word_count = walkable.words().len();
        Self {
            movement,
            reached: CellSet::new(walkable.size()),
            waiting: movement.standable(walkable),
            entrances: vec![0; word_count],
            queue: VecDeque::with_capacity(word_count),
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
        let start = self.waiting.size().index(start);
        let row = self.waiting.size().width as isize;
        if self.movement.joins_corners() {
            let steps = [1, -1, row - 1, row, row + 1, 1 - row, -row, -1 - row].map(Shift::of);
            let shifts: [Shift; 16] = array::from_fn(|part| steps[part / 2][part % 2]);
            self.flood(start, shifts, visit);
            return;
        }
        // A word's own runs are filled whole, so of a step along a row only what leaves it is needed.
        let [_, east] = Shift::of(1);
        let [west, _] = Shift::of(-1);
        let [south, south_rest] = Shift::of(row);
        let [north, north_rest] = Shift::of(-row);
        self.flood(start, [east, west, south, south_rest, north, north_rest], visit);
    }

    /// Cells are joined along a row, and to those that the `shifts` move them to.
    fn flood<const N: usize>(
        &mut self,
        start: usize,
        shifts: [Shift; N],
        mut visit: impl FnMut(Word),
    ) {
        let entrances = &mut self.entrances[..];
        // Slices of one length let the compiler drop most bounds checks.
        let last_word = entrances.len() - 1;
        let waiting = &mut self.waiting.words_mut()[..=last_word];
        let reached = &mut self.reached.words_mut()[..=last_word];

        entrances[start / 64] = 1 << (start % 64);
        self.queue.push_back((start / 64) as u32);
        let mut rounds = 0;
        // Each round takes at least one cell from those that wait, so this ends.
        while let Some(index) = self.queue.pop_front() {
            let index = index as usize;
            rounds += 1;
            checkpoint_at(rounds);

            let bits = fill_runs(take(&mut entrances[index]), waiting[index]);
            debug_assert!(bits != 0 && bits & !waiting[index] == 0, "entrances are waiting cells");
            waiting[index] &= !bits;
            reached[index] |= bits;
            visit(Word { index, bits });

            for shift in shifts {
                // The map's outermost ring is rock, so a shift that leaves the map carries no cell.
                let next = index.wrapping_add_signed(shift.words).min(last_word);
                let fresh = bits.rotate_left(shift.rotation) & shift.mask & waiting[next];
                // A word that has entrances already is in the queue.
                if fresh != 0 && entrances[next] == 0 {
                    self.queue.push_back(next as u32);
                }
                entrances[next] |= fresh;
            }
        }
    }

    /// Goes on after `areas` were added to `walkable`.
    pub fn open_up(&mut self, walkable: &CellSet, areas: &[Rect], mut visit: impl FnMut(Word)) {
        let size = walkable.size();
        let movement = self.movement;
        // A wide body may now fit beside an area too.
        let affected = |area: Rect| movement.cells_covering(area).intersection(size.interior());
        for &area in areas {
            self.add_waiting_cells(walkable, affected(area));
        }

        // Only then does the flood go on, from each new cell that touches what was reached.
        for row in areas.iter().flat_map(|&area| size.rows(affected(area))) {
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

    fn add_waiting_cells(&mut self, walkable: &CellSet, area: Rect) {
        if self.movement.clearance == 1 {
            let unreached = |word: usize| walkable.words()[word] & !self.reached.words()[word];
            self.waiting.insert_within(area, unreached);
            return;
        }
        for cell in area.cells() {
            if !self.reached.contains(cell) && walkable.covers(self.movement.body(cell)) {
                self.waiting.insert(cell);
            }
        }
    }

    /// Adds `cells` to `walkable`, and goes on.
    pub fn open_cells(&mut self, walkable: &mut CellSet, cells: &[Pos]) {
        for &cell in cells {
            walkable.insert(cell);
        }
        let areas: Vec<Rect> = cells.iter().copied().map(Rect::cell).collect();
        self.open_up(walkable, &areas, |_| ());
    }
}

/// Moves some of a word's cells into another word.
#[derive(Clone, Copy)]
struct Shift {
    /// How many words further on that one lies.
    words: isize,
    rotation: u32,
    /// The rotated bits that belong to it.
    mask: u64,
}

impl Shift {
    /// A step of so many cells splits a word's cells between two words that follow each other.
    #[inline(always)]
    fn of(step: isize) -> [Self; 2] {
        let words = step.div_euclid(64);
        let rotation = step.rem_euclid(64) as u32;
        let mask = !0 << rotation;
        [Self { words, rotation, mask }, Self { words: words + 1, rotation, mask: !mask }]
    }
}

/// The runs of `open` that hold one of the `seeds`.
#[inline(always)]
fn fill_runs(seeds: u64, open: u64) -> u64 {
    // Towards the high bits, adding a seed sends a carry to the end of its run.
    let mut filled = seeds | ((open.wrapping_add(seeds) ^ open) & open);
    // Towards the low bits, the fill doubles its stride. `clear` holds the cells from which the
    // next `stride` cells are all open.
    let mut clear = open;
    for stride in [1, 2, 4, 8, 16, 32] {
        filled |= clear & (filled >> stride);
        clear &= clear >> stride;
    }
    filled
}
