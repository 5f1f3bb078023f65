//! A room's nodes, found by their labels, so that a saved scene needs no level to answer.

use dungeon_core::limits::Limit;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::labels::{DOOR_ROOMS, ON_FLOOR, ROOM, is_of_kind, meta};

const ROOM_INDEX: Limit = Limit::new("room", -1, i32::MAX);
const FLOOR_INDEX: Limit = Limit::new("floor_index", -1, i32::MAX);

pub fn nodes_in(
    nodes: Vec<Gd<Node>>,
    room: i64,
    kind: &StringName,
    floor_index: i64,
) -> Result<Array<Gd<Node>>> {
    let room = ROOM_INDEX.check(room)?.to_variant();
    let nodes = on_floor(nodes, floor_index)?.into_iter();
    Ok(nodes.filter(|node| meta(node, ROOM) == room && is_of_kind(node, kind)).collect())
}

pub fn doors_of(nodes: Vec<Gd<Node>>, room: i64, floor_index: i64) -> Result<Array<Gd<Node>>> {
    let room = ROOM_INDEX.check(room)?;
    let mut doors = Array::new();
    for node in on_floor(nodes, floor_index)? {
        if meta(&node, DOOR_ROOMS).try_to::<PackedInt32Array>().is_ok_and(|it| it.contains(room)) {
            doors.push(&node);
        }
    }
    Ok(doors)
}

/// -1 stands for the only floor.
fn on_floor(mut nodes: Vec<Gd<Node>>, floor_index: i64) -> Result<Vec<Gd<Node>>> {
    if nodes.iter().any(|node| !node.has_meta(ROOM)) {
        return invalid!("The nodes were spawned by a release that noted no rooms; paint again.");
    }
    nodes.retain(|node| !node.is_queued_for_deletion());
    if FLOOR_INDEX.check(floor_index)? != -1 {
        nodes.retain(|node| meta(node, ON_FLOOR) == floor_index.to_variant());
    } else if nodes.windows(2).any(|pair| meta(&pair[0], ON_FLOOR) != meta(&pair[1], ON_FLOOR)) {
        return invalid!("floor_index is -1, but several floors are spawned; say which you mean.");
    }
    Ok(nodes)
}
