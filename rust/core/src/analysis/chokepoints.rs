//! Cells that every walk between two parts of the level must cross.

use crate::grid::{CellSet, Pos};
use crate::model::Movement;

/// A cell on the search's path. The stack is our own, since a path can be as long as the map.
struct PathCell {
    cell: u32,
    /// The earliest cell that its subtree touches.
    earliest: u32,
    /// How many of its neighbours have been looked at.
    tried: u8,
}

/// The articulation points of the part of `standable` that holds `start`, by Tarjan's search.
pub fn chokepoints(standable: &CellSet, movement: Movement, start: Pos) -> CellSet {
    let size = standable.size();
    let mut found = CellSet::new(size);
    // When each cell was first visited, counted from one.
    let mut order = vec![0_u32; size.cell_count()];
    let mut visited = 1;
    let mut branches_at_start = 0;
    order[size.index(start)] = visited;
    let mut stack = vec![PathCell { cell: size.index(start) as u32, earliest: visited, tried: 0 }];
    while let Some(top) = stack.last_mut() {
        if let Some(next) = movement.adjacent(size, top.cell as usize).nth(top.tried.into()) {
            top.tried += 1;
            if order[next] != 0 {
                top.earliest = top.earliest.min(order[next]);
            } else if standable.get(next) {
                visited += 1;
                order[next] = visited;
                stack.push(PathCell { cell: next as u32, earliest: visited, tried: 0 });
            }
            continue;
        }
        let earliest = top.earliest;
        debug_assert!(earliest <= order[top.cell as usize]);
        stack.pop();
        let at_start = stack.len() == 1;
        if let Some(parent) = stack.last_mut() {
            parent.earliest = parent.earliest.min(earliest);
            branches_at_start += i32::from(at_start);
            // A parent cuts off a subtree that touches nothing earlier. Nothing is earlier than the
            // start, so that is a chokepoint only between two subtrees.
            if earliest >= order[parent.cell as usize] && (!at_start || branches_at_start > 1) {
                found.set(parent.cell as usize);
            }
        }
    }
    found
}
