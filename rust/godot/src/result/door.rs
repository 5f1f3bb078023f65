use dungeon_core::model::Door;
use godot::prelude::*;

use super::{Level, read_only};
use crate::convert::{cell, cells, index_or_none};

read_only! {
    /// One opening of a level, however wide, and what stands in it.
    ///
    /// A corridor has a door at each end where it meets a room between two walls; two rooms that
    /// share a wall have one. Chambers that meet in the open have none, unless a lock stands there.
    /// See [member GeneratedDungeon.doors].
    pub struct GeneratedDoor(source: (Level, usize)) {
        /// What stands in it, one of the `KIND_` constants.
        kind: i64 = kind_of(door(source)).into(),
        /// Its cells, row by row. They are a straight run, except in a lock across open floor.
        cells: Array<Vector2i> = cells(door(source).cells.iter().copied()),
        /// The step that goes through it, from [member from_room] towards [member to_room].
        facing: Vector2i = cell(door(source).facing.offset()),
        /// The nearest room behind it, or -1 if the corridor there leads to none.
        from_room: i64 = index_or_none(source.0.rooms_of(door(source))[0]),
        /// The nearest other room ahead of it, or -1 if the corridor there leads to none.
        to_room: i64 = index_or_none(source.0.rooms_of(door(source))[1]),
        /// The lock that bars it, or -1.
        lock: i64 = index_or_none(door(source).lock()),
    }
}

#[godot_api(secondary)]
impl GeneratedDoor {
    /// Nothing bars it.
    #[constant]
    const KIND_OPEN: i32 = 0;
    /// The key to [member lock] opens it.
    #[constant]
    const KIND_LOCKED: i32 = 1;
    /// It looks like wall. The level can be finished without finding it.
    #[constant]
    const KIND_SECRET: i32 = 2;
    /// It is passed only along [member facing].
    #[constant]
    const KIND_ONE_WAY: i32 = 3;
}

impl GeneratedDoor {
    pub(super) fn all_of(level: &Level) -> Array<Gd<Self>> {
        (0..level.doors().len()).map(|index| Self::new((level.clone(), index))).collect()
    }
}

fn door((level, index): &(Level, usize)) -> &Door {
    &level.doors()[*index]
}

fn kind_of(door: &Door) -> i32 {
    if door.kind.is_locked() {
        GeneratedDoor::KIND_LOCKED
    } else if door.kind.is_secret {
        GeneratedDoor::KIND_SECRET
    } else if door.kind.is_one_way {
        GeneratedDoor::KIND_ONE_WAY
    } else {
        GeneratedDoor::KIND_OPEN
    }
}
