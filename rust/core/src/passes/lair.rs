//! The boss's lair: a room that is large, far off, and has one way in.

use std::cmp::Reverse;

use super::door_builder::{self, DoorBuilder, DoorRequest};
use crate::grid::Pos;
use crate::model::{Level, Map, Roles};
use crate::sorting::OrderBy;

/// The rooms whose ways in are looked at, and those of them that building is tried on.
const CANDIDATES: usize = 24;
const TRIES: usize = 8;

/// A room, and the cells that part it from the others.
struct Candidate {
    room: usize,
    cut: Vec<Pos>,
}

/// Walls up all ways but one into a room, and returns that. With `is_free` it is the best room;
/// else only `roles.boss_room` is tried, which is also the answer if no door can be built.
pub fn build(
    map: &mut Map,
    roles: &Roles,
    is_free: bool,
    is_spared: &[bool],
    builder: DoorBuilder,
) -> usize {
    let rooms = if is_free { best_rooms(map, roles, is_spared) } else { vec![roles.boss_room] };
    let mut candidates = Vec::new();
    for room in rooms {
        candidates
            .push(Candidate { room, cut: door_builder::around(map, &[room], builder.movement) });
    }
    // A room with wide or many ways in loses floor to its new walls, and looks patched.
    let median = map.median_room_area();
    candidates.order_by(|Candidate { room, cut }| {
        let own_cells = cut.iter().filter(|&&cell| map.room_at(cell).is_some()).count() as i32;
        let area = map.rooms[*room].area - 2 * own_cells;
        let length = cut.len() as i32;
        Reverse(score(roles, *room, area, median) - (6 * length).min(24) - length)
    });

    let entrance = roles.entrance_cell;
    let goals: Vec<Pos> = [entrance].into_iter().chain(roles.stairs_down).collect();
    let max_rooms = 1 + roles.room_steps.iter().filter(|&&steps| steps < 0).count();
    let mut rounds = vec![(builder, max_rooms, TRIES)];
    let heedless = DoorBuilder { min_loops: 0, ..builder };
    if builder.min_loops > 0 {
        // If every lair costs a loop, another may be dug later.
        rounds.push((heedless, max_rooms, TRIES));
    }
    if builder.may_slide && is_free {
        // Its lock needs a wall that may hold it, even if more rooms then lie behind that.
        rounds.push((heedless, max_rooms + map.rooms.len() / 4, CANDIDATES));
    }
    for (builder, max_rooms, tries) in rounds {
        for Candidate { room, cut } in candidates.iter().take(tries) {
            let hidden = map.rooms[*room].anchor;
            let request = DoorRequest { cut, entrance, hidden, goals: &goals, max_rooms };
            if *room != roles.entrance_room && builder.make_door(map, &request).is_some() {
                return *room;
            }
        }
    }
    roles.boss_room
}

/// Ordinary rooms, at least a third of the way to the farthest.
fn best_rooms(map: &Map, roles: &Roles, is_spared: &[bool]) -> Vec<usize> {
    let farthest = roles.room_steps[roles.boss_room].max(1);
    let median = map.median_room_area();
    let mut rooms: Vec<usize> = (0..map.rooms.len()).collect();
    rooms.retain(|&room| {
        let is_ordinary = !map.is_made_as_an_end(room) && !map.is_treasure_room(room);
        is_ordinary && roles.room_steps[room] * 3 >= farthest
    });
    // `roles.boss_room` is a spared room only if no other lies far enough.
    if !is_spared[roles.boss_room] {
        rooms.retain(|&room| !is_spared[room]);
    }
    rooms.order_by(|&room| Reverse(score(roles, room, map.rooms[room].area, median)));
    rooms.truncate(CANDIDATES);
    rooms
}

/// A hundred is the whole walk to the farthest room.
fn score(roles: &Roles, room: usize, area: i32, median: i32) -> i32 {
    let farthest = roles.room_steps[roles.boss_room].max(1);
    let size = if area > median { 50 + (20 * area / median).min(60) } else { 20 * area / median };
    (100 * i64::from(roles.room_steps[room]) / i64::from(farthest)) as i32 + size
}

/// Whether the boss's room has several ways in, or is small although it need not be.
pub fn falls_short(level: &Level) -> bool {
    let map = &level.map;
    let room = level.roles.boss_room;
    let median = map.median_room_area();
    let could_be_larger =
        map.made_as_boss != Some(room) && map.rooms.iter().any(|room| room.area > median);
    let is_too_small = map.rooms[room].area <= median && could_be_larger;
    map.rooms.len() > 2 && (is_too_small || !map.is_dead_end(room, level.movement))
}
