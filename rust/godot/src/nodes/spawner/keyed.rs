//! The scenes of keys or of locks: one for each name, and a plain one for the rest.

use dungeon_core::model::Lock;
use dungeon_core::paint::key_name;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use crate::result::Level;

pub type Scene = Option<Gd<PackedScene>>;

pub struct KeyedScenes {
    /// `key` or `lock`, with which the two properties' names begin.
    kind: &'static str,
    plain: Scene,
    named: Vec<(String, Scene)>,
}

impl KeyedScenes {
    pub fn new(kind: &'static str, plain: Scene, named: &Dictionary<StringName, Scene>) -> Self {
        let named = named.iter_shared().map(|(name, scene)| (key_name(&name.to_string()), scene));
        Self { kind, plain, named: named.collect() }
    }

    pub fn scene_for(&self, lock: &Lock) -> &Scene {
        self.entry_for(lock).map_or(&self.plain, |(_, scene)| scene)
    }

    /// The property from which its scene comes.
    pub fn property_for(&self, lock: &Lock) -> String {
        match self.entry_for(lock) {
            Some((name, _)) => format!("{}_scenes[\"{name}\"]", self.kind),
            None => format!("{}_scene", self.kind),
        }
    }

    fn entry_for(&self, lock: &Lock) -> Option<&(String, Scene)> {
        let wanted = lock.name.as_deref()?;
        self.named.iter().find(|(name, scene)| name == wanted && scene.is_some())
    }

    pub fn check(&self) -> Result<()> {
        for (index, (name, _)) in self.named.iter().enumerate() {
            if self.named[..index].iter().any(|(earlier, _)| earlier == name) {
                return invalid!("{}_scenes has two spellings of \"{name}\"; keep one.", self.kind);
            }
        }
        Ok(())
    }

    /// The locks that have no scene, and the names that are of no key.
    pub fn warnings(&self, level: &Level) -> Vec<String> {
        let kind = self.kind;
        let bare = level.locks.iter().filter(|lock| self.scene_for(lock).is_none());
        let missing = bare.map(|lock| match &lock.name {
            Some(name) => {
                format!("{kind}_scene is not set, and {kind}_scenes has none for \"{name}\".")
            }
            None => format!("{kind}_scene is not set, but the level has locks."),
        });
        let mut warnings: Vec<String> = missing.collect();
        warnings.dedup();
        if let Some(known) = level.flow_key_names() {
            for (name, _) in self.named.iter().filter(|(name, _)| !known.contains(&name.as_str())) {
                warnings.push(format!(
                    "{kind}_scenes has \"{name}\", but the flow has no key of that name."
                ));
            }
        }
        warnings
    }
}
