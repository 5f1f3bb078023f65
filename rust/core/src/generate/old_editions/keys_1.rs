//! Edition 1 hides each key anywhere that the player can already go, even beside them.

use std::cmp::Reverse;

use crate::analysis::walker::Walker;
use crate::analysis::zones::Zones;
use crate::grid::{CellSet, Pos};
use crate::model::{Level, Lock};
use crate::rng::Stream;

struct Hideout {
    room: usize,
    /// How many locks must be open to reach it, once it has been reached.
    opened_by: Option<usize>,
    on_path: bool,
    keys: i32,
}

/// None if a key has no place, or a lock opens no new room.
pub fn hide(level: &mut Level, count: usize, rng: &mut Stream) -> Option<()> {
    let Level { map, roles, .. } = &*level;
    let path = Walker::new(map, level.movement).path(roles.entrance_cell, roles.boss_cell);
    let mut rooms: Vec<Hideout> = (0..map.rooms.len())
        .map(|room| Hideout { room, opened_by: None, on_path: false, keys: 0 })
        .collect();
    for room in path.iter().filter_map(|&cell| map.room_at(cell)) {
        rooms[room].on_path = true;
    }
    // Among equally good rooms the earliest wins, so the order is left to chance.
    rng.shuffle(&mut rooms);
    let on_path = CellSet::from_cells(map.size(), path);
    let markers = map.markers.iter().map(|marker| marker.cell);
    let fixtures = roles.cells().chain(markers).chain(map.gate_cells(|_| true));
    let mut taken = CellSet::from_cells(map.size(), fixtures);

    let mut zones = Zones::new(level)?;
    for opened in 0..=count {
        let reached = zones.reached_with(|_| true);
        let mut has_new_room = false;
        for hideout in rooms.iter_mut().filter(|it| it.opened_by.is_none()) {
            if reached.contains(level.map.rooms[hideout.room].anchor) {
                hideout.opened_by = Some(opened);
                has_new_room = true;
            }
        }
        if !has_new_room {
            return None;
        }
        if opened < count {
            let (index, key) = best_place(level, &rooms, &reached.without(&taken), &on_path)?;
            rooms[index].keys += 1;
            taken.insert(key);
            level.locks.push(Lock::with_kept_key(key, None));
            zones.find_keys(level);
        }
    }
    Some(())
}

/// An index of `rooms`, and a cell in that room.
fn best_place(
    level: &Level,
    rooms: &[Hideout],
    free: &CellSet,
    on_path: &CellSet,
) -> Option<(usize, Pos)> {
    let map = &level.map;
    // Higher is better: off the main path, with no key yet, newly opened, and a treasury.
    let score = |index: usize| {
        let Hideout { room, opened_by, on_path, keys } = rooms[index];
        (!on_path, -keys, opened_by, map.is_treasure_room(room))
    };
    let mut open: Vec<usize> =
        (0..rooms.len()).filter(|&it| rooms[it].opened_by.is_some()).collect();
    open.sort_by_key(|&index| Reverse(score(index)));
    for equals in open.chunk_by(|&a, &b| score(a) == score(b)) {
        // Dead ends win a tie.
        let dead_ends =
            equals.iter().filter(|&&it| map.is_dead_end(rooms[it].room, level.movement));
        for &index in dead_ends.chain(equals) {
            let room = rooms[index].room;
            let cost = |&cell: &Pos| {
                let distance = cell.distance_squared(map.rooms[room].anchor);
                (on_path.contains(cell), map.is_doorway(map.size().index(cell)), distance)
            };
            if let Some(key) = map.room_cells(room).filter(|&it| free.contains(it)).min_by_key(cost)
            {
                return Some((index, key));
            }
        }
    }
    None
}
