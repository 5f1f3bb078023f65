//! Cells that every walk between two parts of the level must cross.

use crate::grid::{CellSet, Pos};
use crate::model::Movement;

/// The articulation points of the part of `standable` that holds `start`, by Tarjan's search.
pub fn chokepoints(standable: &CellSet, movement: Movement, start: Pos) -> CellSet {
    struct Visit {
        cell: u32,
        /// The earliest cell that its subtree touches.
        earliest: u32,
        tried: u8,
    }

    let size = standable.size();
    let mut found = CellSet::new(size);
    let mut order = vec![0_u32; size.cell_count()];
    let (mut visited, mut branches_at_start) = (1, 0);
    order[size.index(start)] = visited;
    let mut stack = vec![Visit { cell: size.index(start) as u32, earliest: visited, tried: 0 }];
    while let Some(visit) = stack.last_mut() {
        if let Some(next) = movement.adjacent(size, visit.cell as usize).nth(visit.tried.into()) {
            visit.tried += 1;
            if order[next] != 0 {
                visit.earliest = visit.earliest.min(order[next]);
            } else if standable.get(next) {
                visited += 1;
                order[next] = visited;
                stack.push(Visit { cell: next as u32, earliest: visited, tried: 0 });
            }
            continue;
        }
        let earliest = visit.earliest;
        stack.pop();
        let at_start = stack.len() == 1;
        if let Some(parent) = stack.last_mut() {
            parent.earliest = parent.earliest.min(earliest);
            branches_at_start += i32::from(at_start);
            if earliest >= order[parent.cell as usize] && (!at_start || branches_at_start > 1) {
                found.set(parent.cell as usize);
            }
        }
    }
    found
}
