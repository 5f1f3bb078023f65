//! Painting that can be spread over frames.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use dungeon_core::Result;
use dungeon_core::grid::{Pos, Rect};

use crate::editor::undo::Action;

/// A checked job of many small, like units. Nothing changes until it runs.
pub trait Work {
    fn units(&self) -> usize;

    /// Ranges come in order, and the first starts at 0 even if it is empty.
    fn run(&mut self, units: Range<usize>) -> Result<()>;

    /// Makes the engine do now what it would put off to the end of the frame.
    fn settle(&mut self) {}

    /// The share of a frame's budget to leave for engine work that `settle` cannot bring forward.
    fn deferred_share(&self) -> f64 {
        0.0
    }
}

/// Work of one unit.
pub struct Once<F>(pub F);

impl<F: FnMut() -> Result<()>> Work for Once<F> {
    fn units(&self) -> usize {
        1
    }

    fn run(&mut self, _: Range<usize>) -> Result<()> {
        self.0()
    }
}

pub struct Schedule {
    queue: VecDeque<Box<dyn Work>>,
    total: usize,
    done: usize,
    /// The next unit of the first work, and how many of its units fit in a frame.
    next: usize,
    batch: usize,
}

impl Schedule {
    pub fn new(queue: Vec<Box<dyn Work>>) -> Self {
        Self {
            total: queue.iter().map(|work| work.units()).sum(),
            queue: queue.into(),
            done: 0,
            next: 0,
            batch: 1,
        }
    }

    pub fn finish(self) -> Result<()> {
        for mut work in self.queue {
            work.run(0..work.units())?;
            // Until it has settled, a layer would save the cells that were erased.
            if Action::is_recorded() {
                work.settle();
            }
        }
        Ok(())
    }

    /// One frame's share. The batch follows the time that the last one took.
    pub fn advance(&mut self, budget: Duration) -> Result<()> {
        let Some(work) = self.queue.front_mut() else { return Ok(()) };
        let (started, units) =
            (Instant::now(), self.next..work.units().min(self.next + self.batch));
        work.run(units.clone())?;
        work.settle();
        let budget = budget.mul_f64(1.0 - work.deferred_share());
        let fitting = units.len() as f64 * budget.div_duration_f64(started.elapsed());
        self.batch = (fitting as usize).clamp(1, self.batch + self.batch / 2 + 2);
        (self.next, self.done) = (units.end, self.done + units.len());
        if self.next == work.units() {
            self.queue.pop_front();
            (self.next, self.batch) = (0, 1);
        }
        Ok(())
    }

    pub fn is_done(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn fraction(&self) -> f64 {
        if self.is_done() { 1.0 } else { self.done as f64 / self.total.max(1) as f64 }
    }
}

/// Squares that match the engine's own batches, so that each of those is built once.
pub fn blocks<const SIDE: i32>(area: Rect) -> Vec<Rect> {
    if area.is_empty() {
        return Vec::new();
    }
    let block_of = |x: i32, y: i32| Rect::cell(Pos::new(x.div_euclid(SIDE), y.div_euclid(SIDE)));
    let blocks = block_of(area.x, area.y).union(block_of(area.right() - 1, area.bottom() - 1));
    blocks
        .cells()
        .map(|block| Rect::new(block.x * SIDE, block.y * SIDE, SIDE, SIDE).intersection(area))
        .collect()
}
