//! Tells the spawned scenes what has happened to their doors, switches and keys.

use dungeon_core::dungeon::{DoorState, PlayState};
use dungeon_core::invalid;
use godot::prelude::*;

use super::states::PlayStates;
use crate::convert::{logged, pos};
use crate::nodes::spawner::labels::{CELL, DOOR, ID, KIND, LOCK, ON_FLOOR, meta};
use crate::result::Level;
use crate::scripts::{is_idle, spelling, takes};

/// The methods by which a scene follows its door or its switch.
const DOOR_CHANGED: &str = "_dungeon_door_changed";
const SWITCH_CHANGED: &str = "_dungeon_switch_changed";

/// What a spawned scene stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A plain door, a lock or a secret door. A door that is one-way too has a second scene for that.
    Door(usize),
    OneWayDoor(usize),
    Key(usize),
    Switch {
        lock: usize,
    },
    Thing,
}

impl Role {
    /// By its cell, since scenes of the first release do not know their door's index.
    pub fn of(scene: &Gd<Node>, level: &Level) -> Self {
        let Ok(cell) = meta(scene, CELL).try_to::<Vector2i>() else { return Self::Thing };
        let door = || {
            let noted = meta(scene, DOOR).try_to::<u32>().ok().map(|door| door as usize);
            let has_cell = |&door: &usize| {
                level.doors().get(door).is_some_and(|it| it.cells.contains(&pos(cell)))
            };
            noted.filter(has_cell).or_else(|| level.door_at(cell).ok())
        };
        let role = match meta(scene, KIND).to_string().as_str() {
            "door" | "lock" | "secret_door" => door().map(Self::Door),
            "one_way_door" => door().map(Self::OneWayDoor),
            "key" => level.key_at(pos(cell)).map(Self::Key),
            // A prop may have this id too.
            "switch" if scene.has_meta(LOCK) => {
                let key = level.keys().find(|key| key.cell == pos(cell));
                key.map(|key| Self::Switch { lock: key.lock })
            }
            _ => None,
        };
        role.unwrap_or(Self::Thing)
    }

    /// The method that it is told by, and what it is told.
    fn message(self, level: &Level, state: &PlayState) -> Option<(&'static str, i32)> {
        let own_part = match self {
            Self::Door(door) => match state.door_state(level, door) {
                DoorState::OneWay => DoorState::Open,
                other => other,
            },
            Self::OneWayDoor(door) => match state.door_state(level, door) {
                DoorState::Shut => DoorState::OneWay,
                other => other,
            },
            Self::Switch { lock } => {
                return Some((SWITCH_CHANGED, state.is_switch_on(lock).into()));
            }
            Self::Key(_) | Self::Thing => return None,
        };
        Some((DOOR_CHANGED, state_number(own_part)))
    }

    /// What a new scene shows before it is told anything.
    fn at_first(self, level: &Level) -> i32 {
        match self {
            Self::Door(door) if level.door(door).kind.is_locked() => state_number(DoorState::Shut),
            _ => self.message(level, &PlayState::default()).map_or(0, |(_, number)| number),
        }
    }
}

/// Frees a scene whose thing is gone, and calls the method of one whose door or switch has changed.
pub fn update(scene: &Gd<Node>, level: &Level, state: &PlayState, states: &PlayStates) {
    let role = Role::of(scene, level);
    let is_gone = match role {
        Role::Key(key) => state.is_key_taken(key),
        Role::Thing => state.is_thing_taken(&meta(scene, ID).to_string()),
        _ => false,
    };
    if is_gone {
        scene.clone().queue_free();
    }
    let Some((method, number)) = role.message(level, state) else { return };
    let Some(method) = spelling(scene, method).filter(|_| !is_idle(scene)) else { return };
    let known = states.told.update(|told| told.insert(scene.instance_id(), number));
    if number == known.unwrap_or_else(|| role.at_first(level)) {
        return;
    }
    if !takes(scene, &method, 1) {
        logged::<()>(invalid!(
            "{method} of {} could not be called; declare it with one argument, the state.",
            scene.get_name()
        ));
    } else if matches!(role, Role::Switch { .. }) {
        scene.clone().call(&method, vslice![number == 1]);
    } else {
        scene.clone().call(&method, vslice![number]);
    }
}

/// -1 for a scene of the first release, which had one floor.
pub fn floor_of(scene: &Gd<Node>) -> i64 {
    meta(scene, ON_FLOOR).try_to().unwrap_or(-1)
}

/// As in the `DOOR_` constants of the playthrough.
pub const fn state_number(state: DoorState) -> i32 {
    match state {
        DoorState::Open => 0,
        DoorState::Shut => 1,
        DoorState::Barred => 2,
        DoorState::OneWay => 3,
    }
}

/// The scenes of those nodes that are spawners.
pub fn spawned_by(nodes: impl IntoIterator<Item = Gd<Node>>) -> Vec<Gd<Node>> {
    let mut spawned = Vec::new();
    for mut node in nodes {
        if node.is_instance_valid() && node.is_class("DungeonSpawner") {
            let scenes: Array<Gd<Node>> =
                node.call("get_spawned", &[]).try_to().unwrap_or_default();
            spawned.extend(scenes.iter_shared());
        }
    }
    spawned
}
