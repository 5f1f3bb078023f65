//! The scenes of doors or of caps, by the type of a template's socket.

use std::collections::HashMap;

use dungeon_core::grid::Pos;
use dungeon_core::model::tags;
use godot::prelude::*;

use super::keyed::Scene;
use crate::result::Level;

pub struct TypedScenes {
    property: &'static str,
    /// None is null.
    scenes: Vec<(String, Scene)>,
}

impl TypedScenes {
    pub fn new(property: &'static str, table: &Dictionary<StringName, Scene>) -> Self {
        let entries = table.iter_shared().filter(|(_, scene)| scene.is_some());
        let scenes =
            entries.map(|(kind, scene)| (tags::tidy(&kind.to_string()).to_string(), scene));
        Self { property, scenes: scenes.collect() }
    }

    pub fn get(&self, kind: &str) -> Option<&Scene> {
        self.scenes.iter().find(|(own, _)| own == kind).map(|(_, scene)| scene)
    }

    /// For each cell of the templates' doors whose type has one.
    pub fn by_cell(&self, level: &Level) -> HashMap<Pos, &Scene> {
        let mut scenes = HashMap::new();
        for placed in &level.map.templates {
            for (door, socket) in placed.sockets().iter().enumerate() {
                if let Some(scene) = self.get(&socket.kind) {
                    scenes.extend(placed.way_through_door(door).cells().map(|cell| (cell, scene)));
                }
            }
        }
        scenes
    }

    /// The entry that holds a scene, for an error.
    pub fn property_of(&self, scene: &Scene) -> Option<String> {
        let (kind, _) = self.scenes.iter().find(|(_, own)| own == scene)?;
        Some(format!("{}[\"{kind}\"]", self.property))
    }

    /// Of the types that no socket of the settings has. Other floors may have other templates.
    pub fn warnings(&self, level: &Level) -> Vec<String> {
        let mut unknown: Vec<&String> = self.scenes.iter().map(|(kind, _)| kind).collect();
        unknown.retain(|kind| !kind.is_empty() && level.floor_index == 0);
        if unknown.is_empty() || !level.scenery().overrides.is_empty() {
            return Vec::new();
        }
        for template in level.scenery().each_template() {
            for socket in template.bind().sockets.get().0.iter_shared().filter_map(|it| it.1) {
                let known = tags::tidy(&socket.bind().keyword_type.get().to_string());
                unknown.retain(|kind| kind.as_str() != &*known);
            }
        }
        let property = self.property;
        unknown
            .iter()
            .map(|kind| format!("{property} has \"{kind}\", but no socket has that type."))
            .collect()
    }
}
