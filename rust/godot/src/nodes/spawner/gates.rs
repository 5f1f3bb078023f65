//! Which scenes a key or a door with conditions gets, and which of them are missing.

use dungeon_core::model::{DoorKind, KeyKind, Lock};

use super::keyed::{Choice, Scene};
use super::requests::Scenes;
use crate::result::Level;

/// The spawner's kind for a part of a door that asks for no key, and whether a door has that part.
pub type KeylessPart = (&'static str, fn(DoorKind) -> bool);

impl Scenes {
    pub fn key_choice(&self, lock: &Lock) -> Choice {
        match self.keys.named(lock) {
            Some(named) => named,
            None if lock.kind == KeyKind::Switch => {
                Choice { scene: self.switch.clone(), property: "switch_scene".into() }
            }
            None => self.keys.plain(),
        }
    }

    /// For a door that has a condition.
    pub fn lock_choice(&self, level: &Level, kind: DoorKind) -> Choice {
        if kind.is_secret && self.cracked_wall.is_some() {
            let property = "cracked_wall_scene".into();
            return Choice { scene: self.cracked_wall.clone(), property };
        }
        let plain = self.locks.plain();
        // The scene of one key would hide that the door asks for more.
        if level.locks_of(kind).count() > 1 && plain.scene.is_some() {
            return plain;
        }
        level.locks_of(kind).find_map(|lock| self.locks.named(&level.locks[lock])).unwrap_or(plain)
    }

    pub fn keyless_parts(&self) -> [(KeylessPart, &Scene); 2] {
        [
            (("secret_door", DoorKind::may_be_missed), &self.secret_door),
            (("one_way_door", |kind| kind.is_one_way), &self.one_way_door),
        ]
    }

    /// What the level needs to be played as it was checked, and has no scene.
    pub fn missing_for(&self, level: &Level) -> Vec<String> {
        let mut missing = Vec::new();
        for gate in &level.map.gates {
            let Some(lock) = gate.lock() else { continue };
            let choice = self.lock_choice(level, gate.kind);
            if choice.scene.is_none() {
                missing.push(self.locks.warning_of_missing(&choice, &level.locks[lock]));
            }
        }
        missing.extend(self.locks.warnings(level));
        for lock in level.locks.iter().filter(|lock| !lock.keys.is_empty()) {
            let choice = self.key_choice(lock);
            if choice.scene.is_none() {
                missing.push(self.keys.warning_of_missing(&choice, lock));
            }
        }
        missing.extend(self.keys.warnings(level));
        for ((kind, has_part), scene) in self.keyless_parts() {
            if scene.is_none() && level.map.gates.iter().any(|gate| has_part(gate.kind)) {
                missing.push(format!("{kind}_scene is not set, but the level has such doors."));
            }
        }
        missing.extend(self.typed_doors.warnings(level));
        missing.extend(self.typed_caps.warnings(level));
        missing
    }
}
