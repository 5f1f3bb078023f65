//! What the tile and GridMap painters share in finding a look for each feature.

use dungeon_core::grid::CellSet;
use dungeon_core::model::tags::tidy;
use dungeon_core::model::{Feature, Footing};
use godot::prelude::*;

use crate::result::Level;

/// The first entry whose key is the feature's id.
pub fn entry_for<T: Copy>(entries: &[(StringName, T)], feature: &Feature) -> Option<T> {
    entries.iter().find(|(id, _)| tidy(&id.to_string()) == feature.id).map(|entry| entry.1)
}

/// Terrains and items are often named with capitals, and ids seldom.
pub fn is_named_after(name: &GString, feature: &Feature) -> bool {
    tidy(&name.to_string()).to_lowercase() == feature.id.to_lowercase()
}

/// A warning for each feature that blocks and would pass for floor. `has_look` takes its index.
pub fn unseen_obstacles(
    level: &Level,
    left_out: &CellSet,
    has_look: impl Fn(usize) -> bool,
    remedy: &str,
) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, Feature { id, footing, .. }) in level.feature_kinds().iter().enumerate() {
        if *footing == Footing::Blocked
            && !has_look(index)
            && level.map.feature_cells(id).iter().any(|&cell| !left_out.contains(cell))
        {
            warnings.push(format!(
                "the feature \"{id}\" blocks the player, but looks like floor; {remedy}."
            ));
        }
    }
    warnings
}
