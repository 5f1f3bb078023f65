//! Painting that can be spread over frames.

use std::ops::Range;
use std::time::{Duration, Instant};

use dungeon_core::Result;
use godot::prelude::InstanceId;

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
    /// Each painter and its work.
    queue: Vec<(InstanceId, Box<dyn Work>)>,
    /// How many works have begun, and how many of those are done.
    begun: usize,
    finished: usize,
    total_units: usize,
    done_units: usize,
    /// The next unit of the running work, and how many of its units fit in a frame.
    next: usize,
    batch: usize,
}

impl Schedule {
    pub fn new(queue: Vec<(InstanceId, Box<dyn Work>)>) -> Self {
        let total_units = queue.iter().map(|(_, work)| work.units()).sum();
        Self { queue, begun: 0, finished: 0, total_units, done_units: 0, next: 0, batch: 1 }
    }

    pub fn finish(&mut self) -> Result<()> {
        while let Some((_, work)) = self.queue.get_mut(self.finished) {
            self.begun = self.finished + 1;
            work.run(0..work.units())?;
            // Until it has settled, a layer would save the cells that were erased.
            if Action::is_recorded() {
                work.settle();
            }
            self.finished += 1;
        }
        Ok(())
    }

    /// One frame's share. The batch follows the time that the last one took.
    pub fn advance(&mut self, budget: Duration) -> Result<()> {
        let Some((_, work)) = self.queue.get_mut(self.finished) else { return Ok(()) };
        self.begun = self.finished + 1;
        let started = Instant::now();
        let units = self.next..work.units().min(self.next + self.batch);
        work.run(units.clone())?;
        work.settle();

        // The batch grows by about half at most, since a few cheap units say little about the next.
        let budget = budget.mul_f64(1.0 - work.deferred_share());
        let fitting = units.len() as f64 * budget.div_duration_f64(started.elapsed());
        self.batch = (fitting as usize).clamp(1, self.batch + self.batch / 2 + 2);
        self.next = units.end;
        self.done_units += units.len();
        if self.next == work.units() {
            // The next work's units may cost far more, so its batches start small again.
            self.finished += 1;
            self.next = 0;
            self.batch = 1;
        }
        Ok(())
    }

    /// The painters that have changed something. After an error, the last is the one that failed.
    pub fn begun(&self) -> impl DoubleEndedIterator<Item = InstanceId> {
        self.queue[..self.begun].iter().map(|&(painter, _)| painter)
    }

    pub fn is_done(&self) -> bool {
        self.finished == self.queue.len()
    }

    pub fn fraction(&self) -> f64 {
        if self.is_done() { 1.0 } else { self.done_units as f64 / self.total_units.max(1) as f64 }
    }
}
