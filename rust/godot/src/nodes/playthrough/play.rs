//! The one way to change what has happened, which tells all that follow it.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use dungeon_core::dungeon::{DoorState, PlayState};
use dungeon_core::invalid;
use godot::prelude::*;

use super::states::PlayStates;
use crate::convert::{cell, logged};
use crate::nodes::builder::DungeonBuilder;
use crate::nodes::painter::as_painter;
use crate::nodes::spawner::labels::{CELL, KIND, ON_FLOOR, meta};
use crate::result::{GeneratedDungeon, Level};
use crate::scripts::{is_idle, spelling, takes};

/// The method by which a door's scene follows its door.
const DOOR_CHANGED: &str = "_dungeon_door_changed";
const DOOR_KINDS: [&str; 4] = ["door", "lock", "secret_door", "one_way_door"];

/// A change runs users' scripts, which may free any node. So callers hold no borrow meanwhile.
#[derive(Clone)]
pub struct Play {
    states: Rc<PlayStates>,
    /// The builder, or the one node that plays without a builder.
    home: Gd<Node>,
}

impl Play {
    /// None unless the node is a builder's child.
    pub fn shared_by(child: &Node) -> Option<Self> {
        let builder = child.get_parent()?.try_cast::<DungeonBuilder>().ok()?;
        let states = builder.bind().play_states.clone();
        Some(Self { states, home: builder.upcast() })
    }

    /// That of the node's builder, or else its `own`.
    pub fn of(node: Gd<Node>, own: &Rc<PlayStates>) -> Self {
        Self::shared_by(&node).unwrap_or_else(|| Self { states: own.clone(), home: node })
    }

    pub fn state(&self, level: &Level) -> PlayState {
        self.states.get(level)
    }

    /// One of the floors that the builder painted last. With -1, the top one.
    pub fn builders_floor(&self, floor_index: i64) -> Option<Level> {
        if !self.home.is_instance_valid() || !self.home.is_class("DungeonBuilder") {
            return None;
        }
        let dungeon = self.home.clone().call("get_dungeon", vslice![floor_index]);
        Some(dungeon.try_to::<Gd<GeneratedDungeon>>().ok()?.bind().level.clone())
    }

    /// For a floor that is painted again, and so has its doors and things back.
    pub fn restart(&self, level: &Level) {
        self.change(level, |state| *state = PlayState::default());
    }

    pub fn change(&self, level: &Level, change: impl FnOnce(&mut PlayState)) {
        let before = self.state(level);
        let mut after = before.clone();
        change(&mut after);
        if after == before {
            return;
        }
        let doors = after.changed_doors(level, &before);
        self.states.set(level, after);

        // Paths and sight come first, since the scripts that are told next may ask them.
        for node in self.followers() {
            if node.is_instance_valid()
                && let Some(painter) = as_painter(&node)
            {
                painter.dyn_bind().follow_play(level, &doors);
            }
        }
        // A child may have been given a level of its own, whose doors are not the scenes'.
        let built = self.builders_floor(level.floor_index.into());
        let is_other_level = built.is_some_and(|it| !Arc::ptr_eq(&it.dungeon, &level.dungeon));
        if !doors.is_empty() && !is_other_level {
            self.tell_scenes(level, &doors);
            self.emit_changes(level, &doors);
        }
    }

    fn followers(&self) -> Vec<Gd<Node>> {
        if !self.home.is_instance_valid() {
            return Vec::new();
        }
        if !self.home.is_class("DungeonBuilder") {
            return vec![self.home.clone()];
        }
        self.home.get_children_ex().include_internal(true).done().iter_shared().collect()
    }

    fn tell_scenes(&self, level: &Level, doors: &[usize]) {
        // By cell, since scenes of the first release do not know their door's index.
        let mut door_at = HashMap::new();
        for &door in doors {
            door_at.extend(level.door(door).cells.iter().map(|&at| (cell(at), door)));
        }
        let mut due = Vec::new();
        for scene in spawned_by(self.followers()) {
            let floor_index = meta(&scene, ON_FLOOR).try_to().unwrap_or(level.floor_index);
            if floor_index == level.floor_index
                && let Ok(at) = meta(&scene, CELL).try_to::<Vector2i>()
                && let Some(&door) = door_at.get(&at)
                && is_door(&scene)
            {
                due.push((scene, door));
            }
        }
        for (scene, door) in due {
            if scene.is_instance_valid() {
                self.tell_scene(&scene, level, door);
            }
        }
    }

    fn tell_scene(&self, scene: &Gd<Node>, level: &Level, door: usize) {
        let Some(method) = spelling(scene, DOOR_CHANGED).filter(|_| !is_idle(scene)) else {
            return;
        };
        // Read now, because the scene that was told before may have changed it again.
        let state = self.state(level).door_state(level, door);
        let known = self.states.told.update(|told| told.insert(scene.instance_id(), state));
        if state == known.unwrap_or_else(|| PlayState::default().door_state(level, door)) {
            return;
        }
        if takes(scene, &method, 1) {
            scene.clone().call(&method, vslice![state_number(state)]);
        } else {
            logged::<()>(invalid!(
                "{method} of {} could not be called; declare it with one argument, the state.",
                scene.get_name()
            ));
        }
    }

    fn emit_changes(&self, level: &Level, doors: &[usize]) {
        for mut node in self.followers() {
            for &door in doors {
                if node.is_instance_valid() && node.is_class("DungeonPlaythrough") {
                    let first_cell = cell(level.door(door).cells[0]);
                    node.emit_signal("door_changed", vslice![first_cell, level.floor_index]);
                }
            }
        }
    }
}

/// For a scene that is spawned, or kept from the last level, after its door has changed.
pub fn tell_new_scene(spawner: &Gd<Node>, scene: &Gd<Node>) {
    if !spawner.is_instance_valid() || !is_door(scene) {
        return;
    }
    let Some(play) = Play::shared_by(spawner) else { return };
    let floor_index = meta(scene, ON_FLOOR).try_to().unwrap_or(-1);
    let Some(level) = play.builders_floor(floor_index) else { return };
    let was_told = play.states.told.update(|told| told.contains_key(&scene.instance_id()));
    // Most levels are spawned before anything happens, and need no search for each door.
    if (was_told || play.state(&level) != PlayState::default())
        && let Ok(at) = meta(scene, CELL).try_to()
        && let Ok(door) = level.door_at(at)
    {
        play.tell_scene(scene, &level, door);
    }
}

/// As in the `DOOR_` constants of the playthrough.
pub const fn state_number(state: DoorState) -> i32 {
    match state {
        DoorState::Open => 0,
        DoorState::Shut => 1,
        DoorState::Barred => 2,
    }
}

/// The scenes of those nodes that are spawners.
pub fn spawned_by(nodes: impl IntoIterator<Item = Gd<Node>>) -> Vec<Gd<Node>> {
    let mut spawned = Vec::new();
    for mut node in nodes {
        if node.is_class("DungeonSpawner") {
            let scenes: Array<Gd<Node>> =
                node.call("get_spawned", &[]).try_to().unwrap_or_default();
            spawned.extend(scenes.iter_shared());
        }
    }
    spawned
}

fn is_door(scene: &Gd<Node>) -> bool {
    DOOR_KINDS.contains(&meta(scene, KIND).to_string().as_str())
}
