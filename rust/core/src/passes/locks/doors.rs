//! Turns a barrier's cells into doors.

use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::{Door, DoorKind, Map};

/// One door for each group of cells that touch, by a side or a corner.
pub fn of_barrier(map: &Map, barrier: &[Pos], kind: DoorKind) -> Vec<Door> {
    let (mut left, mut doors) =
        (CellSet::from_cells(map.size(), barrier.iter().copied()), Vec::new());
    for &first in barrier {
        if !left.take(map.size().index(first)) {
            continue;
        }
        let (mut group, mut visited) = (Vec::with_capacity(16), 0);
        group.push(map.size().index(first));
        while let Some(&cell) = group.get(visited) {
            group
                .extend(map.size().sides_and_corners(cell).into_iter().filter(|&it| left.take(it)));
            visited += 1;
        }
        group.sort_unstable();
        let cells: Vec<Pos> = group.iter().map(|&cell| map.size().pos(cell)).collect();
        doors.push(Door { facing: facing(map, &cells), cells, kind });
    }
    doors
}

/// Out of the room if the cells fill its opening; else across their longer side.
fn facing(map: &Map, cells: &[Pos]) -> Direction {
    let bounds = Rect::around(cells.iter().copied()).unwrap_or_default();
    if let Some(opening) = map.opening_from(cells[0]).filter(|opening| opening.cells == bounds) {
        return opening.facing;
    }
    let leads_on = |way: Direction| map.floor.contains(cells[0].step(way));
    let runs_down = leads_on(Direction::North) && leads_on(Direction::South);
    if bounds.width > bounds.height || (bounds.width == bounds.height && runs_down) {
        Direction::South
    } else {
        Direction::East
    }
}
