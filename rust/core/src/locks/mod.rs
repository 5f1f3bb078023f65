//! Locks between the entrance and the boss, and a key before each.

mod barriers;
mod keys;
mod mouths;

use crate::analysis::movement::Movement;
use crate::error::Unmet;
use crate::grid::Pos;
use crate::map::Map;
use crate::rng::Stream;
use crate::roles::Roles;

/// Locks are numbered in the order in which the player opens them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lock {
    /// Row by row. One key opens them all.
    pub cells: Vec<Pos>,
    pub key: Pos,
}

pub(crate) fn place(
    map: &Map,
    roles: &Roles,
    movement: Movement,
    count: i32,
    rng: &mut Stream,
) -> Result<Vec<Lock>, Unmet> {
    barriers::choose(map, roles, movement, count as usize)
        .and_then(|mut barriers| {
            mouths::step_into_corridors(map, roles, movement, &mut barriers);
            keys::hide(map, roles, movement, barriers, rng)
        })
        .ok_or(Unmet::Locks { wanted: count })
}
