//! Breadth-first search, a ring of equally distant cells at a time.

use std::ops::ControlFlow;

use super::movement::{Movement, Moves};
use crate::grid::CellSet;

/// Calls `visit` with the cells at 0, 1, 2... steps from `start`, until it breaks.
pub fn for_each_ring(
    places: &CellSet,
    movement: Movement,
    start: usize,
    mut visit: impl FnMut(i32, &[u32]) -> ControlFlow<()>,
) {
    let size = places.size();
    let mut unseen = places.clone();
    let mut ring_length = usize::from(unseen.take(start));
    let (mut ring, mut next) = (vec![start as u32; 128], vec![0; 128]);
    let mut steps = 0;
    while ring_length > 0 && visit(steps, &ring[..ring_length]).is_continue() {
        if next.len() < ring_length * 8 {
            next.resize(ring_length * 8, 0);
        }
        // Every neighbour is written, and kept only if it is new: there is no branch to mispredict.
        let mut next_length = 0;
        for &cell in &ring[..ring_length] {
            for side in size.sides(cell as usize) {
                next[next_length] = side as u32;
                next_length += usize::from(unseen.take(side));
            }
            if movement.moves == Moves::EightWay {
                for (corner, to) in size.corners(cell as usize).into_iter().enumerate() {
                    next[next_length] = to as u32;
                    let allowed = movement.allows_diagonal(places, cell as usize, corner);
                    next_length += usize::from(allowed && unseen.take(to));
                }
            }
        }
        std::mem::swap(&mut ring, &mut next);
        ring_length = next_length;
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
