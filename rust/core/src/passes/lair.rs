//! The boss's room in edition 2: large, far off, and with one way in.

use std::cmp::Reverse;

use super::mason::{self, Job, Mason};
use crate::grid::Pos;
use crate::model::{Map, Movement, Role, Roles};
use crate::sorting::OrderBy;

/// The rooms whose ways in are looked at, and those of them that building is tried on.
const CANDIDATES: usize = 24;
const TRIES: usize = 8;

/// Walls up a room's other ways. With `is_free` it is the best room; else only the boss's own is tried.
pub fn choose(map: &mut Map, roles: &Roles, is_free: bool, mason: Mason) -> usize {
    let cut_of = |room: usize| (room, mason::around(map, &[room], mason.movement));
    let rooms = if is_free { ranked(map, roles, cut_of) } else { vec![cut_of(roles.boss_room)] };
    let goals: Vec<Pos> = [roles.entrance_cell].into_iter().chain(roles.stairs_down).collect();
    let max_rooms = 1 + roles.room_steps.iter().filter(|&&steps| steps < 0).count();
    let lair = rooms.into_iter().take(TRIES).find(|(room, cut)| {
        let (entrance, hidden) = (roles.entrance_cell, map.rooms[*room].anchor);
        *room != roles.entrance_room
            && mason
                .make_door(map, &Job { cut, entrance, hidden, goals: &goals, max_rooms })
                .is_some()
    });
    lair.map_or(roles.boss_room, |(room, _)| room)
}

/// Each with its cut, the best first.
fn ranked(
    map: &Map,
    roles: &Roles,
    cut_of: impl Fn(usize) -> (usize, Vec<Pos>),
) -> Vec<(usize, Vec<Pos>)> {
    let (median, farthest) = (map.median_room_area(), roles.room_steps[roles.boss_room].max(1));
    // A hundred is the whole walk to the farthest room.
    let score = |room: usize, lost: i32| {
        let area = map.rooms[room].area - lost;
        let size =
            if area > median { 50 + (20 * area / median).min(60) } else { 20 * area / median };
        (100 * i64::from(roles.room_steps[room]) / i64::from(farthest)) as i32 + size
    };
    let is_apt =
        |&room: &usize| roles.room_steps[room] * 3 >= farthest && map.rooms[room].role == Role::Any;
    let mut rooms: Vec<usize> = (0..map.rooms.len()).filter(is_apt).collect();
    rooms.order_by(|&room| Reverse(score(room, 0)));
    let mut rooms: Vec<_> = rooms.into_iter().take(CANDIDATES).map(cut_of).collect();
    rooms.order_by(|(room, cut)| {
        let own = cut.iter().filter(|&&cell| map.room_at(cell).is_some()).count() as i32;
        Reverse(score(*room, 2 * own) - (6 * cut.len() as i32).min(24) - cut.len() as i32)
    });
    rooms
}

/// Whether the boss's room has several ways in, or is small although it need not be.
pub fn falls_short(map: &Map, roles: &Roles, movement: Movement) -> bool {
    let (boss, median) = (map.rooms[roles.boss_room], map.median_room_area());
    let could_be_larger =
        boss.role != Role::Boss && map.rooms.iter().any(|room| room.area > median);
    map.rooms.len() > 2
        && ((boss.area <= median && could_be_larger) || !map.is_dead_end(roles.boss_room, movement))
}
