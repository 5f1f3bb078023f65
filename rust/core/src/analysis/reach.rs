//! A flood fill that can go on when more of the map opens. It takes a run of cells at a time.

use std::ops::Range;

use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::Movement;

pub struct Reach {
    movement: Movement,
    /// The cells at which the player has been.
    pub reached: CellSet,
    /// The cells at which the player fits but has not been.
    pub waiting: CellSet,
    runs: Vec<Range<usize>>,
}

impl Reach {
    pub fn new(walkable: CellSet, movement: Movement) -> Self {
        let reached = CellSet::new(walkable.size());
        Self {
            movement,
            reached,
            waiting: movement.standable(walkable),
            runs: Vec::with_capacity(32),
        }
    }

    /// The cells at which a player who starts at `start` can be.
    pub fn from(walkable: CellSet, movement: Movement, start: Pos) -> Self {
        let mut reach = Self::new(walkable, movement);
        reach.spread(start, |_| ());
        reach
    }

    /// Floods from `start`, and tells `visit` of each run of cells that is new.
    pub fn spread(&mut self, start: Pos, mut visit: impl FnMut(Range<usize>)) {
        checkpoint();
        let size = self.waiting.size();
        let overhang = usize::from(self.movement.joins_corners());
        self.claim_runs(size.index(start)..size.index(start) + 1);
        while let Some(run) = self.runs.pop() {
            let (start, end) = (run.start - overhang, run.end + overhang);
            self.claim_runs(start - size.stride()..end - size.stride());
            self.claim_runs(start + size.stride()..end + size.stride());
            visit(run);
        }
    }

    #[inline]
    fn claim_runs(&mut self, mut span: Range<usize>) {
        while let Some(cell) = self.waiting.first_in(span.clone()) {
            let run = self.waiting.run_at(cell);
            self.waiting.remove_run(run.clone());
            self.reached.insert_run(run.clone());
            span.start = run.end;
            self.runs.push(run);
        }
    }

    /// Goes on after `area` was added to `walkable`.
    pub fn open_up(&mut self, walkable: &CellSet, area: Rect, mut visit: impl FnMut(Range<usize>)) {
        let (size, movement) = (walkable.size(), self.movement);
        let affected = movement.cells_covering(area).intersection(size.interior());
        for cell in affected.cells() {
            if !self.reached.contains(cell) && walkable.covers(movement.body(cell)) {
                self.waiting.insert(cell);
            }
        }
        for cell in affected.cells() {
            if self.waiting.contains(cell)
                && movement.adjacent(size, size.index(cell)).any(|next| self.reached.get(next))
            {
                self.spread(cell, &mut visit);
            }
        }
    }
}
