//! The store of what has happened. A builder has one, which all its children share.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use dungeon_core::Dungeon;
use dungeon_core::dungeon::{DoorState, PlayState};
use godot::prelude::*;

use crate::property::Guarded;
use crate::result::Level;

#[derive(Default)]
pub struct PlayStates {
    /// By the floor's identity, so that a new level never gets the doors of the last.
    floors: Guarded<Vec<(Weak<Dungeon>, PlayState)>>,
    /// What each door's scene was last told. One that is not listed is as it was spawned.
    pub told: Guarded<BTreeMap<InstanceId, DoorState>>,
}

impl PlayStates {
    pub fn get(&self, level: &Level) -> PlayState {
        self.floors.update(|floors| {
            let found = floors.iter().find(|(floor, _)| is_same(floor, level));
            found.map(|(_, state)| state.clone()).unwrap_or_default()
        })
    }

    pub fn set(&self, level: &Level, state: PlayState) {
        self.floors.update(|floors| {
            floors.retain(|(floor, _)| floor.strong_count() > 0 && !is_same(floor, level));
            floors.push((Arc::downgrade(&level.dungeon), state));
        });
        let mut told = self.told.take();
        told.retain(|scene, _| scene.lookup_validity());
        self.told.set(told);
    }
}

fn is_same(floor: &Weak<Dungeon>, level: &Level) -> bool {
    std::ptr::eq(floor.as_ptr(), Arc::as_ptr(&level.dungeon))
}
