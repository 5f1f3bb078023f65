//! What has happened in a level during play.
//!
//! The builder stores it, so that its children agree with or without a [`DungeonPlaythrough`].

pub mod play;
pub mod states;

use dungeon_core::dungeon::DoorState;
use dungeon_core::{Result, invalid};
use godot::classes::INode;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::painter::require_thread_of;
use super::paths::lineage;
use super::spawner::labels::{ON_FLOOR, meta};
use super::tracker::trackers_under;
use crate::convert::{logged, texts};
use crate::result::Level;
use play::{Play, spawned_by, state_number};

/// What has happened in a level: which doors are open, which rooms are shut, and what is gone.
///
/// Put it under a [DungeonBuilder]. The spawned doors, each [DungeonNavigation], and the sight and
/// minimap of each [DungeonTracker] beside it follow it. [method DungeonNavigation.open_door] and
/// [method DungeonTracker.erase] change the same state, also where the builder has no such child.
/// Painting a floor again resets it.
///
/// The starter's doors and locks open and shut by themselves. A door of your own needs one method
/// on its root, `_dungeon_door_changed(state: int)`, which gets one of the `DOOR_` constants whenever
/// that changes. It may be called from a physics callback, so change shapes with `set_deferred`.
///
/// Where several floors are built together, give each method a `floor_index`, such as a spawned
/// node's metadata `dungeon_floor`. Otherwise -1 stands for [member DungeonBuilder.dungeon].
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct DungeonPlaythrough {
    base: Base<Node>,
}

#[godot_api]
impl DungeonPlaythrough {
    /// The door is passed both ways. Plain doors begin so.
    #[constant]
    const DOOR_OPEN: i32 = state_number(DoorState::Open);
    /// The door is locked, is hidden, or leads only one way. Doors of those kinds begin so.
    #[constant]
    const DOOR_SHUT: i32 = state_number(DoorState::Shut);
    /// The door would let the player through, but is blocked both ways: by [method shut_room], or as
    /// a plain door by [method open_door].
    #[constant]
    const DOOR_BARRED: i32 = state_number(DoorState::Barred);

    /// Emitted for each door whose [method get_door_state] has changed, with the first of its cells.
    /// Navigation and the door's scenes have followed by then.
    #[signal]
    fn door_changed(cell: Vector2i, floor_index: i64);

    /// Returns the playthrough of the level that a spawned node, or a node within one, is in. A
    /// builder that has none gets a hidden one. It is null if no builder has that node's floor.
    #[func]
    fn find_for(node: Option<Gd<Node>>) -> Option<Gd<DungeonPlaythrough>> {
        let (spawner, scene) = find_spawner(&node?)?;
        floor_beside(&spawner, meta(&scene, ON_FLOOR).try_to().unwrap_or(-1)).ok()?;
        let mut builder = spawner.get_parent()?;
        let children = builder.get_children_ex().include_internal(true).done();
        if let Some(playthrough) = children.iter_shared().find_map(|it| it.try_cast().ok()) {
            return Some(playthrough);
        }
        let hidden = Self::new_alloc();
        builder.add_child_ex(&hidden).internal(InternalMode::BACK).done();
        // The engine refuses a child, and says why, while the builder is setting up its own.
        if hidden.get_parent().is_none() {
            hidden.free();
            return None;
        }
        Some(hidden)
    }

    /// Opens every door of a lock, or with `open` false locks them again. A spawned key has its
    /// `lock` as the metadata `lock_index`.
    #[func(gd_self)]
    fn open_lock(
        this: Gd<Self>,
        lock: i64,
        #[opt(default = true)] open: bool,
        #[opt(default = -1)] floor_index: i64,
    ) {
        on_floor(this, floor_index, |play, level| {
            let lock = level.lock(lock)?;
            play.change(level, |state| state.open_lock(level, lock, open));
            Ok(())
        });
    }

    /// Opens the whole door on a cell, or with `open` false shuts it. Pass one of
    /// [member GeneratedDoor.cells], or a spawned door's metadata `dungeon_cell`.
    ///
    /// One door of a lock opens alone, a secret door is found, and a one-way door leads both ways.
    #[func(gd_self)]
    fn open_door(
        this: Gd<Self>,
        cell: Vector2i,
        #[opt(default = true)] open: bool,
        #[opt(default = -1)] floor_index: i64,
    ) {
        on_floor(this, floor_index, |play, level| {
            let door = level.door_at(cell)?;
            play.change(level, |state| state.open_door(level, door, open));
            Ok(())
        });
    }

    /// Bars every door of a room, as for a fight. With `shut` false each is as it would have been
    /// without that: a lock that was not opened is still locked, and a secret door still hidden.
    ///
    /// It holds the player if [method GeneratedDungeon.is_room_enclosed], and every door has a scene
    /// that spans it; see [member DungeonSpawner.whole_doors].
    #[func(gd_self)]
    fn shut_room(
        this: Gd<Self>,
        room: i64,
        #[opt(default = true)] shut: bool,
        #[opt(default = -1)] floor_index: i64,
    ) {
        on_floor(this, floor_index, |play, level| {
            let room = level.room(room)?;
            play.change(level, |state| state.shut_room(room, shut));
            Ok(())
        });
    }

    /// Says that the key, boss or prop on a cell is gone, so that minimaps show floor there. It frees
    /// no node. A lock, secret door or one-way door on the cell is opened.
    #[func(gd_self)]
    fn erase(this: Gd<Self>, cell: Vector2i, #[opt(default = -1)] floor_index: i64) {
        on_floor(this, floor_index, |play, level| {
            let at = level.cell_on_map("cell", cell)?;
            play.change(level, |state| state.erase(level, at));
            Ok(())
        });
    }

    /// Returns one of the `DOOR_` constants for the door on a cell. If there is none, it logs an
    /// error and returns -1.
    #[func(gd_self)]
    fn get_door_state(
        this: Gd<Self>,
        cell: Vector2i,
        #[opt(default = -1)] floor_index: i64,
    ) -> i32 {
        let state = on_floor(this, floor_index, |play, level| {
            Ok(play.state(level).door_state(level, level.door_at(cell)?))
        });
        state.map_or(-1, state_number)
    }
}

#[godot_api]
impl INode for DungeonPlaythrough {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        texts(play_beside(&self.base()).err())
    }
}

/// Runs one of the playthrough's methods, and logs its error.
fn on_floor<T>(
    playthrough: Gd<DungeonPlaythrough>,
    floor_index: i64,
    action: impl FnOnce(&Play, &Level) -> Result<T>,
) -> Option<T> {
    let node = playthrough.upcast::<Node>();
    logged(require_thread_of(&node, "DungeonPlaythrough"))?;
    let (play, level) = logged(floor_beside(&node, floor_index))?;
    logged(action(&play, &level))
}

fn play_beside(node: &Node) -> Result<Play> {
    match Play::shared_by(node) {
        Some(play) => Ok(play),
        None => invalid!("DungeonPlaythrough has no level; make it a child of a DungeonBuilder."),
    }
}

/// A floor of the builder above a node.
fn floor_beside(node: &Gd<Node>, floor_index: i64) -> Result<(Play, Level)> {
    let play = play_beside(node)?;
    let Some(top) = play.builders_floor(-1) else {
        return invalid!("dungeon is null, since no level has been painted.");
    };
    if floor_index == -1 && top.is_in_tower() {
        return invalid!("floor_index is -1, but several floors are built; say which you mean.");
    }
    // Of floors that were stacked one by one, only the trackers know the earlier ones.
    let level = play.builders_floor(floor_index).or_else(|| {
        let trackers = trackers_under(&node.get_parent()?);
        trackers.iter().find_map(|tracker| tracker.bind().painted_floor(floor_index))
    });
    match level {
        Some(level) => Ok((play, level)),
        None => invalid!("floor_index is {floor_index}, but that floor is not painted."),
    }
}

/// The spawner that made a node or one above it, and that node.
fn find_spawner(node: &Gd<Node>) -> Option<(Gd<Node>, Gd<Node>)> {
    let above: Vec<Gd<Node>> = lineage(node).collect();
    let spawners = above.last()?.find_children_ex("").type_("DungeonSpawner").owned(false).done();
    for spawner in spawners.iter_shared() {
        let scenes = spawned_by([spawner.clone()]);
        if let Some(scene) = scenes.into_iter().find(|scene| above.contains(scene)) {
            return Some((spawner, scene));
        }
    }
    None
}
