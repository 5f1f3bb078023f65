//! The check plays the finished level, and trusts nothing that a pass worked out on the way.

mod causes;
mod play;

pub(crate) use play::problems_of_play;

use crate::grid::CellSet;
use crate::model::{Level, Map};
use crate::report::{Problem, Report};

pub fn check(level: &Level) -> Report {
    let mut report = Report::default();
    report.problems.extend(overlaps(&level.map));
    if find_wall_gaps(level, &mut report.problems) {
        play::play(level, &mut report);
    }
    report
}

/// A cell belongs to one room, so a room that another was laid over has lost some.
fn overlaps(map: &Map) -> Vec<Problem> {
    let mut problems = Vec::new();
    if map.room_cell_count() == map.rooms.iter().map(|room| room.area as usize).sum() {
        return problems;
    }
    for (first, room) in map.rooms.iter().enumerate() {
        if map.room_cells(first).count() >= room.area as usize {
            continue;
        }
        for cell in room.bounds.cells() {
            if let Some(second) = map.room_at(cell).filter(|&second| second > first) {
                problems.push(Problem::RoomsOverlap { first, second, cell });
                break;
            }
        }
    }
    problems
}

/// False if floor reaches the map's edge, where the player would walk off it.
fn find_wall_gaps(level: &Level, problems: &mut Vec<Problem>) -> bool {
    let floor = &level.map.floor;
    let mut on_edge = floor.clone();
    on_edge.remove_rect(floor.size().interior());
    let is_enclosed = on_edge.is_empty();
    let gaps = if is_enclosed { rock_beside_floor(floor, &level.walls) } else { on_edge };
    problems.extend(gaps.cells().map(|cell| Problem::WallGap { cell }));
    is_enclosed
}

/// Looks from each cell of bare rock at its eight neighbours. The walls were made the other way
/// round, by growing the floor.
fn rock_beside_floor(floor: &CellSet, walls: &CellSet) -> CellSet {
    let row = floor.size().width as isize;
    let neighbours = [-row - 1, -row, -row + 1, -1, 1, row - 1, row, row + 1];
    let mut sees_floor = CellSet::new(floor.size());
    for offset in neighbours {
        sees_floor.merge_at_offset(floor, offset, |seen, floor| seen | floor);
    }
    sees_floor.without(floor).without(walls)
}
