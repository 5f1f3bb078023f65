//! Locks between the entrance and the boss, and a key before each.

mod barriers;
mod depths;
mod doors;
mod hideouts;
mod keys;
mod mouths;
mod named;
pub mod single;

pub use hideouts::Hideouts;
pub use named::lay_named_keys;

use crate::analysis::walker::Walker;
use crate::error::Unmet;
use crate::model::{DoorKind, Lock, Map, Movement, Roles};
use crate::rng::Stream;

/// Adds their doors to the map. Locks are numbered in the order in which the player opens them.
/// `distances` are those of a point, and are measured again unless they start at the entrance.
pub fn place(
    map: &mut Map,
    roles: &Roles,
    movement: Movement,
    count: i32,
    mut distances: Vec<i32>,
    rng: &mut Stream,
) -> Result<Vec<Lock>, Unmet> {
    let unmet = || Unmet::Locks { wanted: count };
    if distances.get(map.size().index(roles.entrance_cell)) != Some(&0) {
        distances = Walker::new(map, movement.of_a_point()).distances(roles.entrance_cell);
    }
    let barriers =
        barriers::choose(map, roles, movement, &distances, count as usize, 0).ok_or_else(unmet)?;
    let path = Walker::new(map, movement).path(roles.entrance_cell, roles.boss_cell);
    let locks = keys::hide(map, roles, movement, path, &barriers, rng).ok_or_else(unmet)?;
    for (lock, cells) in barriers.iter().enumerate() {
        map.gates.extend(doors::of_barrier(map, cells, DoorKind::Locked(lock)));
    }
    Ok(locks)
}
