//! Locks in edition 2: each is one door, the last is the boss's own, and each key costs a detour.

use super::hideouts::Hideouts;
use super::{barriers, doors};
use crate::analysis::reach::Reach;
use crate::analysis::walker::Walker;
use crate::grid::{CellSet, Pos};
use crate::model::{Door, DoorKind, Lock, Map, Roles};
use crate::passes::mason::{self, Job, Mason};
use crate::rng::Stream;

/// With `is_lenient`, a key may lie in a room on the way to the boss, off the shortest walk.
pub fn place(
    map: &mut Map,
    roles: &Roles,
    mason: Mason,
    count: usize,
    is_lenient: bool,
    rng: &mut Stream,
) -> Option<Vec<Lock>> {
    let movement = mason.movement;
    let mut cuts = Vec::new();
    if count > 1 {
        let distances = Walker::new(map, movement.of_a_point()).distances(roles.entrance_cell);
        cuts = barriers::choose(map, roles, movement, &distances, count - 1, 2)?;
    }
    let goals: Vec<Pos> = roles.cells().collect();
    for lock in 0..count {
        let around_boss = || mason::around(map, &[roles.boss_room], movement);
        let cut = &cuts.get(lock).cloned().unwrap_or_else(around_boss);
        let (entrance, hidden) = (roles.entrance_cell, roles.boss_cell);
        let kind = DoorKind::Locked(lock);
        match mason
            .make_door(map, &Job { cut, entrance, hidden, goals: &goals, max_rooms: usize::MAX })
        {
            Some(door) => map.gates.push(Door::in_opening(door, kind)),
            None if !mason.may_fill && is_free(map, roles, cut) => {
                map.gates.extend(doors::of_barrier(map, cut, kind))
            }
            None => return None,
        }
    }

    let mut hideouts = Hideouts::new(map, roles, movement, rng);
    let mut open =
        map.walkable().without(&CellSet::from_cells(map.size(), map.gate_cells(|_| true)));
    let mut reach = Reach::from(open.clone(), movement, roles.entrance_cell);
    let mut locks = Vec::new();
    for lock in 0..count {
        if hideouts.note_reach(map, &reach.reached) == 0 || reach.reached.contains(roles.boss_cell)
        {
            return None;
        }
        locks.push(Lock { key: hideouts.hide(map, &reach.reached, is_lenient)?, name: None });
        reach.open_cells(&mut open, &map.lock_cells(lock));
    }
    reach.reached.contains(roles.boss_cell).then_some(locks)
}

fn is_free(map: &Map, roles: &Roles, cut: &[Pos]) -> bool {
    let mut taken = roles.cells().chain(map.anchors()).chain(map.gate_cells(|_| true));
    !cut.is_empty() && taken.all(|cell| !cut.contains(&cell))
}
