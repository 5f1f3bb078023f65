//! Lays the keys that a design names in their rooms.

use crate::error::Unmet;
use crate::grid::{Pos, Rect};
use crate::model::{Lock, Map, Movement, Roles};

/// Each lies as near the middle of its room as it can, on a cell of its own.
pub fn lay_named_keys(map: &Map, roles: &Roles, movement: Movement) -> Result<Vec<Lock>, Unmet> {
    let mut locks: Vec<Lock> = Vec::new();
    for (name, room) in &map.named_keys {
        let (bounds, anchor) = (map.rooms[*room].bounds, map.rooms[*room].anchor);
        let cells: Vec<Pos> = match map.template_of(*room) {
            Some(placed) => {
                placed.shape.standable.iter().map(|&cell| cell + placed.origin).collect()
            }
            None => map.room_cells(*room).collect(),
        };
        let is_in_room =
            |body: Rect| bounds.encloses(body) && body.cells().all(|cell| map.is_walkable(cell));
        let is_free = |cell: &Pos| {
            let mut taken = roles.cells().chain(locks.iter().map(|lock| lock.key));
            is_in_room(movement.body(*cell)) && taken.all(|other| other != *cell)
        };
        let key =
            cells.into_iter().filter(is_free).min_by_key(|cell| cell.distance_squared(anchor));
        let key = key.ok_or_else(|| Unmet::FlowKey { key: name.to_string() })?;
        locks.push(Lock { key, name: Some(name.clone()) });
    }
    Ok(locks)
}
