//! The scenes of keys or of locks: one for each name, and a plain one for the rest.

use dungeon_core::model::Lock;
use dungeon_core::paint::key_name;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use crate::result::Level;

pub type Scene = Option<Gd<PackedScene>>;

/// A scene, and the property from which it comes or is missing.
pub struct Choice {
    pub scene: Scene,
    pub property: String,
}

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

    pub fn plain(&self) -> Choice {
        Choice { scene: self.plain.clone(), property: format!("{}_scene", self.kind) }
    }

    pub fn named(&self, lock: &Lock) -> Option<Choice> {
        let (name, scene) = self.entry_for(lock)?;
        Some(Choice { scene: scene.clone(), property: format!("{}_scenes[\"{name}\"]", self.kind) })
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

    /// For a lock of whose keys or doors one has no scene.
    pub fn warning_of_missing(&self, choice: &Choice, lock: &Lock) -> String {
        let Choice { property, .. } = choice;
        match &lock.name {
            Some(name) => {
                format!("{property} is not set, and {}_scenes has none for \"{name}\".", self.kind)
            }
            None => format!("{property} is not set, but the level has locks."),
        }
    }

    /// For the names that are of no key.
    pub fn warnings(&self, level: &Level) -> Vec<String> {
        let kind = self.kind;
        let mut warnings = Vec::new();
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
