//! The plain breadth-first search, from which distances and each cell's nearest room are read.
//!
//! For distances, [`super::walker`] chooses between this and the fast searches.

use std::iter;

use super::UNREACHED;
use super::branchless::BranchlessList;
use crate::grid::CellSet;
use crate::interrupt::checkpoint_at;

/// The last step of a shortest walk to the cell `to`. Both are indices of cells.
#[derive(Clone, Copy)]
pub struct Step {
    pub from: usize,
    pub to: usize,
}

/// One step for each cell of `open` that a walk from the `starts` reaches, nearest first. The starts
/// themselves get none, and need not be open.
///
/// `step_rule` lists the cells that one step from a cell may lead to, whether they are open or not.
/// Among equally short walks, the one from the earliest start wins.
///
/// A step's `from` is a start or an earlier step's `to`. So a caller can label the starts, copy the
/// label along each step, and know every cell's nearest start.
#[inline(always)]
pub fn breadth_first<Cells: IntoIterator<Item = usize>>(
    open: &CellSet,
    starts: &[usize],
    step_rule: impl Fn(usize) -> Cells,
) -> impl Iterator<Item = Step> {
    let mut is_unseen = open.to_values(true, false);
    // Pushing under an `if` makes the classic recipe take 12% longer.
    let mut queue = BranchlessList::with_capacity(starts.len() + open.len());
    for &start in starts {
        is_unseen[start] = false;
        queue.push((start as u32, start as u32));
    }

    let mut done = 0;
    iter::from_fn(move || {
        // No cell is queued twice by a step, so this ends.
        loop {
            let &(from, cell) = queue.get(done)?;
            checkpoint_at(done);
            done += 1;
            for next in step_rule(cell as usize) {
                queue.push_if(is_unseen[next], (cell, next as u32));
                is_unseen[next] = false;
            }
            // A start came from itself, which is no step.
            if from != cell {
                return Some(Step { from: from as usize, to: cell as usize });
            }
        }
    })
}

/// The steps from `start` to every cell. All are [`UNREACHED`] if `start` is not open.
pub fn distances<Cells: IntoIterator<Item = usize>>(
    open: &CellSet,
    start: usize,
    step_rule: impl Fn(usize) -> Cells,
) -> Vec<i32> {
    let mut distances = vec![UNREACHED; open.size().cell_count()];
    if open.get(start) {
        distances[start] = 0;
        for step in breadth_first(open, &[start], step_rule) {
            distances[step.to] = distances[step.from] + 1;
        }
    }
    distances
}
