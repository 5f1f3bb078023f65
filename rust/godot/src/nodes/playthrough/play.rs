//! The one way to change what has happened, which tells all that follow it.

use std::rc::Rc;
use std::sync::Arc;

use dungeon_core::dungeon::{Body, DoorState, PlayState, Touch};
use godot::prelude::*;

use super::scenes::{self, floor_of, spawned_by};
use super::states::PlayStates;
use crate::convert::cell;
use crate::nodes::builder::DungeonBuilder;
use crate::nodes::painter::as_painter;
use crate::result::{GeneratedDoor, GeneratedDungeon, GeneratedKey, Level};

/// A change runs users' scripts, which may free any node. So callers hold no borrow meanwhile.
#[derive(Clone)]
pub struct Play {
    pub states: Rc<PlayStates>,
    /// The builder, or the one node that plays without a builder.
    home: Gd<Node>,
}

impl Play {
    /// None unless the node is a builder's child.
    pub fn shared_by(child: &Node) -> Option<Self> {
        let builder = child.get_parent()?.try_cast::<DungeonBuilder>().ok()?;
        let states = builder.bind().play_states();
        Some(Self { states, home: builder.upcast() })
    }

    /// That of the node's builder, or else its `own`.
    pub fn of(node: Gd<Node>, own: &Rc<PlayStates>) -> Self {
        Self::shared_by(&node).unwrap_or_else(|| Self { states: own.clone(), home: node })
    }

    pub fn state(&self, level: &Level) -> Rc<PlayState> {
        self.states.get(level, || self.playthrough().is_some())
    }

    /// The one that the user has added. Without it nothing is remembered and nothing is used by touch,
    /// since such a game does those things itself.
    fn playthrough(&self) -> Option<Gd<Node>> {
        if !self.has_builder() {
            return None;
        }
        self.home.get_children().iter_shared().find(|child| child.is_class("DungeonPlaythrough"))
    }

    fn has_builder(&self) -> bool {
        self.home.is_instance_valid() && self.home.is_class("DungeonBuilder")
    }

    /// One of the floors that the builder painted last. With -1, the top one.
    pub fn builders_floor(&self, floor_index: i64) -> Option<Level> {
        if !self.has_builder() {
            return None;
        }
        let dungeon = self.home.clone().call("get_dungeon", vslice![floor_index]);
        Some(dungeon.try_to::<Gd<GeneratedDungeon>>().ok()?.bind().level.clone())
    }

    /// For a floor that is painted again, which has its doors back unless a playthrough remembers them.
    pub fn restart(&self, level: &Level) {
        if self.playthrough().is_none() {
            self.change(level, |state| *state = PlayState::default());
        }
    }

    /// Returns whether anything has changed.
    pub fn change<R>(&self, level: &Level, change: impl FnOnce(&mut PlayState) -> R) -> bool {
        let before = self.state(level);
        let mut after = PlayState::clone(&before);
        change(&mut after);
        if after != *before && self.playthrough().is_some() {
            after.hold_doors(level, &before, &self.players_on(level));
        }
        if after == *before {
            return false;
        }
        let doors = after.changed_doors(level, &before);
        let cells = after.changed_cells(level, &before);
        self.states.set(level, Rc::new(after));

        // Paths and sight come first, since the scripts that are told next may ask them.
        for node in self.followers() {
            if node.is_instance_valid()
                && let Some(painter) = as_painter(&node)
            {
                painter.dyn_bind().follow_play(level, &cells);
            }
        }
        // A child may have been given a level of its own, whose doors are not the scenes'.
        if !self.is_replaced(level) {
            self.tell_scenes(level);
            for door in doors {
                let first_cell = cell(level.door(door).cells[0]);
                self.emit("door_changed", vslice![first_cell, level.floor_index]);
            }
            self.emit("state_changed", &[]);
        }
        true
    }

    /// Takes a key or flips a switch. False if the key is gone.
    pub fn use_key(&self, level: &Level, index: usize) -> bool {
        if self.state(level).is_key_taken(index) {
            return false;
        }
        self.change(level, |state| state.use_key(level, index));
        if let Some(key) = level.keys().nth(index) {
            let key = GeneratedKey::new((level.clone(), key));
            self.emit("key_used", vslice![key, level.floor_index]);
        }
        true
    }

    /// False if nothing has changed.
    pub fn unlock(&self, level: &Level, gate: usize, is_behind: bool) -> bool {
        self.state(level).door_state(level, gate) == DoorState::Shut
            && self.change(level, |state| state.unlock(level, gate, is_behind))
    }

    /// Says so if a gate stops a player who tries it from this side.
    pub fn report_refusal(&self, level: &Level, gate: usize, is_behind: bool) {
        let kind = level.door(gate).kind;
        let is_wrong_way = kind.is_one_way && is_behind;
        let stops = match self.state(level).door_state(level, gate) {
            // The signal would give a secret door away.
            DoorState::Shut => !kind.may_be_missed(),
            DoorState::OneWay => is_wrong_way,
            DoorState::Open | DoorState::Barred => false,
        };
        if stops {
            let door = GeneratedDoor::new((level.clone(), gate));
            self.emit("door_refused", vslice![door, is_wrong_way, level.floor_index]);
        }
    }

    /// After a player has moved: shuts the doors that waited for them, and uses what they touch.
    pub fn follow_player(&self, level: &Level, touches: &[Touch]) {
        if self.state(level).is_holding_a_door() {
            let players = self.players_on(level);
            self.change(level, |state| state.release_doors(level, &players));
        }
        if touches.is_empty()
            || !self.playthrough().is_some_and(|it| it.get("automatic").booleanize())
        {
            return;
        }
        for &touch in touches {
            // A handler of the last touch may have painted another level.
            if self.is_replaced(level) {
                return;
            }
            match touch {
                Touch::Key(key) => {
                    self.use_key(level, key);
                }
                Touch::Gate { gate, is_behind, is_new } => {
                    // How a secret door is found is up to its scene.
                    if !level.door(gate).kind.may_be_missed() {
                        self.unlock(level, gate, is_behind);
                    }
                    if is_new {
                        self.report_refusal(level, gate, is_behind);
                    }
                }
            }
        }
    }

    /// For a scene that is spawned, or kept from the last level, after its door or switch has changed.
    pub fn tell_new_scene(&self, scene: &Gd<Node>, level: &Level) {
        if !self.is_replaced(level) {
            scenes::update(scene, level, &self.state(level), &self.states);
        }
    }

    pub fn followers(&self) -> Vec<Gd<Node>> {
        if !self.home.is_instance_valid() {
            return Vec::new();
        }
        if !self.has_builder() {
            return vec![self.home.clone()];
        }
        self.home.get_children_ex().include_internal(true).done().iter_shared().collect()
    }

    pub fn emit(&self, signal: &str, arguments: &[Variant]) {
        for mut node in self.followers() {
            if node.is_instance_valid() && node.is_class("DungeonPlaythrough") {
                node.emit_signal(signal, arguments);
            }
        }
    }

    /// Whether the builder has painted another level on that floor.
    fn is_replaced(&self, level: &Level) -> bool {
        let built = self.builders_floor(level.floor_index.into());
        built.is_some_and(|it| !Arc::ptr_eq(&it.dungeon, &level.dungeon))
    }

    fn players_on(&self, level: &Level) -> Vec<Body> {
        let painters = self.followers().into_iter().filter_map(|node| as_painter(&node));
        painters.filter_map(|painter| painter.dyn_bind().player_on(level)).collect()
    }

    fn tell_scenes(&self, level: &Level) {
        for scene in spawned_by(self.followers()) {
            // The state is read each time, because the scene before may have changed it again.
            if scene.is_instance_valid()
                && [-1, level.floor_index.into()].contains(&floor_of(&scene))
            {
                scenes::update(&scene, level, &self.state(level), &self.states);
            }
        }
    }
}
