//! Tells of solid props that have no scene, and so would block the way unseen.

use std::collections::BTreeSet;

use godot::prelude::*;

use super::DungeonSpawner;
use super::prop_scenes::{PropId, PropScenes};
use crate::settings::plan_of;

const OPENING: &str = "prop_scenes has nothing for";

impl DungeonSpawner {
    /// Empty without a builder, or if its settings have a fault.
    pub(super) fn ids_of_builder(&self) -> Vec<PropId> {
        let builder = self.base().get_parent().filter(|it| it.is_class("DungeonBuilder"));
        let settings = builder.and_then(|builder| builder.get("settings").try_to().ok());
        let Ok((_, scenery)) = plan_of(settings.as_ref()) else { return Vec::new() };
        PropScenes::read_valid(&self.prop_scenes.get()).ids(&scenery, &self.scenes().markers)
    }

    /// For the scene dock: those of the last painting, and what any level may lack.
    pub(super) fn prop_warnings(&self) -> Vec<String> {
        let mut warnings = self.shared.warnings.current();
        warnings.extend(PropScenes::read(&self.prop_scenes.get()).err().map(|it| it.to_string()));
        let ids = self.ids_of_builder().into_iter().filter(|it| it.solid && !it.has_scene);
        if let Some(warning) = self.warning_of_unseen(ids.map(|it| it.id).collect()) {
            warnings.retain(|known| !known.starts_with(OPENING));
            warnings.push(warning);
        }
        warnings
    }

    /// Another spawner beside this one may show them.
    pub(super) fn warning_of_unseen(&self, mut ids: BTreeSet<String>) -> Option<String> {
        if ids.is_empty() {
            return None;
        }
        let siblings = self.base().get_parent().map(|it| it.get_children()).unwrap_or_default();
        for sibling in siblings.iter_shared().filter(|it| *it != self.node()) {
            if let Ok(other) = sibling.try_cast::<Self>() {
                let scenes = PropScenes::read_valid(&other.bind().prop_scenes.get());
                ids.retain(|id| scenes.variants(id).is_empty());
            }
        }
        let ids: Vec<String> = ids.iter().map(|id| format!("\"{id}\"")).collect();
        if ids.is_empty() {
            return None;
        }
        Some(format!(
            "{OPENING} {}, which will block the way unseen; add an option with each id and a scene, \
             or with a weight of 0 if your script places them.",
            ids.join(", ")
        ))
    }
}
