//! Lays the keys and switches that a design names in their rooms.

use crate::error::Unmet;
use crate::grid::{Direction, Pos};
use crate::model::{KeyKind, Lock, Map, Movement, Roles};

/// Each has a cell of its own. A key lies as near the middle of its room as it can.
pub fn lay_named_keys(map: &Map, roles: &Roles, movement: Movement) -> Result<Vec<Lock>, Unmet> {
    let mut locks = Vec::new();
    let mut taken: Vec<Pos> = roles.cells().collect();
    for named in &map.named_locks {
        let mut keys = Vec::new();
        for &room in &named.rooms {
            let anchor = map.rooms[room].anchor;
            let mut cells = standable_cells(map, room, movement);
            cells.retain(|cell| !taken.contains(cell));
            let key = cells.into_iter().min_by_key(|&cell| {
                let is_switch = named.kind == KeyKind::Switch;
                let flaws =
                    if is_switch { flaws_for_a_switch(map, room, cell, movement) } else { 0 };
                (flaws, cell.distance_squared(anchor))
            });
            let key = key.ok_or_else(|| Unmet::FlowKey { key: named.name.to_string() })?;
            taken.push(key);
            keys.push(key);
        }
        let name = Some(named.name.clone());
        locks.push(Lock { keys, name, kind: named.kind, carried: named.carried });
    }
    Ok(locks)
}

fn standable_cells(map: &Map, room: usize, movement: Movement) -> Vec<Pos> {
    let mut cells: Vec<Pos> = match map.template_of(room) {
        Some(placed) => placed.shape.standable.iter().map(|&cell| cell + placed.origin).collect(),
        None => map.room_cells(room).collect(),
    };
    cells.retain(|&cell| {
        let body = movement.body(cell);
        map.rooms[room].bounds.encloses(body) && body.cells().all(|cell| map.is_walkable(cell))
    });
    cells
}

/// A switch stands at a wall and clear of doorways, where nobody flips it in passing. The north wall
/// is best, since art that is seen from above shows its face.
fn flaws_for_a_switch(map: &Map, room: usize, cell: Pos, movement: Movement) -> i32 {
    let body = movement.body(cell);
    let is_way_out = |near: Pos| map.floor.contains(near) && map.room_at(near) != Some(room);
    let has_wall_to = |side: Direction| {
        body.edge(side).moved(side.offset()).cells().all(|near| !map.floor.contains(near))
    };
    if body.grown(1).cells().any(is_way_out) {
        3
    } else if has_wall_to(Direction::North) {
        0
    } else if Direction::ALL.into_iter().any(has_wall_to) {
        1
    } else {
        2
    }
}
