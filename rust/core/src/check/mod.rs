//! The check plays the finished level. It reads only the result, never a pass's bookkeeping.

mod play;
mod report;

pub use report::{Cause, Problem, Report, Warning};

use crate::analysis::movement::Movement;
use crate::grid::CellSet;
use crate::locks::Lock;
use crate::map::Map;
use crate::props::Props;
use crate::roles::Roles;

/// Everything that the player meets.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub map: &'a Map,
    pub walls: &'a CellSet,
    pub roles: &'a Roles,
    pub locks: &'a [Lock],
    pub props: &'a [Props],
    pub movement: Movement,
}

pub fn check(level: Level) -> Report {
    let mut report = Report::default();
    report.problems.extend(overlaps(level.map));
    if find_wall_gaps(level, &mut report.problems) {
        play::play(level, &mut report);
    }
    for props in level.props {
        let warning = |&(room, missing)| Warning::Shortfall { id: props.id.clone(), room, missing };
        report.warnings.extend(props.shortfalls.iter().map(warning));
    }
    report
}

/// A cell belongs to one room, so a room that another was laid over has lost some.
fn overlaps(map: &Map) -> impl Iterator<Item = Problem> {
    let is_whole = map.room_cell_count() == map.rooms.iter().map(|room| room.area as usize).sum();
    let suspects = if is_whole { 0 } else { map.rooms.len() };
    let shrunk =
        (0..suspects).filter(|&room| map.room_cells(room).count() < map.rooms[room].area as usize);
    shrunk.filter_map(|first| {
        map.rooms[first].bounds.cells().find_map(|cell| {
            let second = map.room_at(cell).filter(|&second| second > first)?;
            Some(Problem::RoomsOverlap { first, second, cell })
        })
    })
}

/// False if floor reaches the map's edge, where the player would walk off it.
fn find_wall_gaps(level: Level, problems: &mut Vec<Problem>) -> bool {
    let floor = &level.map.floor;
    let mut on_edge = floor.clone();
    on_edge.remove_rect(floor.size().interior());
    let is_enclosed = on_edge.is_empty();
    let gaps =
        if is_enclosed { floor.dilated(3).without(floor).without(level.walls) } else { on_edge };
    problems.extend(gaps.cells().map(|cell| Problem::WallGap { cell }));
    is_enclosed
}
