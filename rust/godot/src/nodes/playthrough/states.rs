//! The store of what has happened. A builder has one, which all its children share.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use dungeon_core::Dungeon;
use dungeon_core::dungeon::{PlayState, SavedFloor};
use godot::prelude::*;

use crate::property::Guarded;
use crate::result::Level;

#[derive(Default)]
pub struct PlayStates {
    floors: Guarded<Vec<Floor>>,
    /// What each scene of a door or a switch was last told. One that is not listed is as it was spawned.
    pub told: Guarded<BTreeMap<InstanceId, i32>>,
}

struct Floor {
    /// Dead once the floor is no longer painted, and for one that was loaded and is not painted yet.
    dungeon: Weak<Dungeon>,
    /// The same for all floors of one seed and its settings.
    series: i64,
    /// Its own `state` is not kept up.
    identity: SavedFloor,
    state: Rc<PlayState>,
}

impl Floor {
    fn is(&self, level: &Level) -> bool {
        std::ptr::eq(self.dungeon.as_ptr(), Arc::as_ptr(&level.dungeon))
    }

    fn has_place_of(&self, level: &Level) -> bool {
        self.identity.floor_index == level.floor_index && self.series == level.series(&[])
    }

    fn saved(&self) -> SavedFloor {
        SavedFloor { state: PlayState::clone(&self.state), ..self.identity.clone() }
    }
}

impl PlayStates {
    /// With `remembers`, a floor that was generated again goes on where it was left.
    pub fn get(&self, level: &Level, remembers: impl FnOnce() -> bool) -> Rc<PlayState> {
        let known = self.floors.update(|floors| {
            floors.iter().find(|floor| floor.is(level)).map(|floor| floor.state.clone())
        });
        if let Some(state) = known {
            return state;
        }
        let earlier = self.floors.update(|floors| {
            floors.iter().rfind(|floor| floor.has_place_of(level)).map(Floor::saved)
        });
        let Some(earlier) = earlier else { return Rc::default() };
        // A user's pass may have made another level of the same seed.
        let goes_on = remembers() && earlier.is_of(level);
        let state = Rc::new(if goes_on { earlier.state } else { PlayState::default() });
        self.set(level, state.clone());
        state
    }

    pub fn set(&self, level: &Level, state: Rc<PlayState>) {
        self.floors.update(|floors| {
            // The newest is last, where a floor that is generated again looks first.
            let own = floors.iter().position(|floor| floor.is(level)).map(|it| floors.remove(it));
            let series = level.series(&[]);
            floors.retain(|floor| {
                let is_another_floor = floor.series == series && !floor.has_place_of(level);
                is_another_floor || floor.dungeon.strong_count() > 0
            });
            let identity =
                own.map_or_else(|| SavedFloor::new(level, PlayState::default()), |it| it.identity);
            let dungeon = Arc::downgrade(&level.dungeon);
            floors.push(Floor { dungeon, series, identity, state });
        });
        let mut told = self.told.take();
        told.retain(|scene, _| scene.lookup_validity());
        self.told.set(told);
    }

    pub fn clear(&self) {
        self.floors.take();
    }

    /// Forgets the floors of other seeds and settings, once this level is wholly painted.
    pub fn keep_only_floors_beside(&self, level: &Level) {
        self.floors.update(|floors| floors.retain(|floor| floor.series == level.series(&[])));
    }

    /// The floors of the painted ones' dungeon that are not among them. There must be one.
    pub fn other_floors(&self, painted: &[Level]) -> Vec<SavedFloor> {
        let mut others = BTreeMap::new();
        self.floors.update(|floors| {
            for floor in floors.iter().filter(|floor| floor.series == painted[0].series(&[])) {
                others.insert(floor.identity.floor_index, floor.saved());
            }
        });
        for level in painted {
            others.remove(&level.floor_index);
        }
        others.into_values().collect()
    }

    /// Replaces what `other_floors` gives.
    pub fn set_other_floors(&self, painted: &[Level], mut others: Vec<SavedFloor>) {
        others.retain(|other| painted.iter().all(|it| it.floor_index != other.floor_index));
        let series = painted[0].series(&[]);
        self.floors.update(|floors| {
            floors.retain(|floor| painted.iter().any(|level| floor.is(level)));
            for mut identity in others {
                let state = Rc::new(std::mem::take(&mut identity.state));
                floors.push(Floor { dungeon: Weak::new(), series, identity, state });
            }
        });
    }
}
