//! Locks between the entrance and the boss. Each is one door, the last is the boss's own, and each
//! key costs a detour.

pub mod barriers;
mod depths;
pub mod doors;
mod hideouts;
mod mouths;
mod named;

pub use hideouts::Hideouts;
pub use named::lay_named_keys;

use super::door_builder::{self, DoorBuilder, DoorRequest};
use crate::analysis::walker::Walker;
use crate::analysis::zones::Zones;
use crate::grid::Pos;
use crate::model::{Door, DoorKind, Level, Lock, Opening};
use crate::rng::Stream;

/// Hides a key for each of the locks that [`build_doors`] has built. With `is_lenient`, a key may lie
/// in a room on the way to the boss, off the shortest walk. None if there is no place for so many.
pub fn hide_keys(
    level: &mut Level,
    count: usize,
    is_lenient: bool,
    rng: &mut Stream,
) -> Option<()> {
    let mut hideouts = Hideouts::new(&level.map, &level.roles, level.movement, rng);
    let mut zones = Zones::new(level)?;
    // The player plays with the keys that lie so far, and the next is hidden within their reach.
    for _ in 0..count {
        let reached = zones.reached_with(|_| true);
        let has_new_rooms = hideouts.note_reach(&level.map, &reached) > 0;
        if !has_new_rooms || reached.contains(level.roles.boss_cell) {
            return None;
        }
        let key = hideouts.hide(&level.map, &reached, is_lenient)?;
        level.locks.push(Lock::with_kept_key(key, None));
        zones.find_keys(level);
    }
    zones.reached_with(|_| true).contains(level.roles.boss_cell).then_some(())
}

/// Locks are numbered in the order in which the player opens them.
pub fn build_doors(level: &mut Level, builder: DoorBuilder, count: usize) -> Option<()> {
    let Level { map, roles, movement, .. } = level;
    let mut cuts = Vec::new();
    if count > 1 {
        let distances = Walker::new(map, movement.of_a_point()).distances(roles.entrance_cell);
        cuts = barriers::choose(map, roles, builder, &distances, count - 1, 2)?;
    }
    // The barriers have spared the loops where they could, and others can still be dug.
    let builder = DoorBuilder { min_loops: 0, ..builder };
    let goals: Vec<Pos> = roles.cells().collect();
    for lock in 0..count {
        // The cut round the boss is found last, since the other doors may have changed its ways.
        if lock + 1 == count {
            cuts.push(door_builder::around(map, &[roles.boss_room], *movement));
        }
        let cut = &cuts[lock];
        let kind = DoorKind::locked(lock);
        let request = DoorRequest {
            cut,
            entrance: roles.entrance_cell,
            hidden: roles.boss_cell,
            goals: &goals,
            max_rooms: usize::MAX,
        };
        if let Some(door) = builder.make_door(map, &request) {
            map.gates.push(Door::in_opening(door, kind));
            continue;
        }
        // Where no floor may be filled, the lock is a fence across the whole cut.
        let mut taken = roles.cells().chain(map.anchors()).chain(map.gate_cells(|_| true));
        if builder.may_fill || cut.is_empty() || taken.any(|cell| cut.contains(&cell)) {
            return None;
        }
        drop(taken);
        let fence = doors::of_barrier(map, cut, kind);
        let is_allowed = |run: Opening| builder.gate_walls.allow(run.facing);
        if !fence.iter().flat_map(Door::runs).all(is_allowed) {
            return None;
        }
        map.gates.extend(fence);
    }
    Some(())
}
