//! Reads what the first two releases saved in place of a level: its settings, seed and floor.

use std::sync::Arc;

use dungeon_core::{Request, Result, invalid};
use godot::prelude::*;

use crate::nodes::saved::entry;
use crate::result::Level;
use crate::settings::{DungeonRoomTemplate, DungeonSettings, Scenery, plan_of};

const SETTINGS: usize = 0;
const SEED: usize = 1;
const FLOOR_INDEX: usize = 2;
// The first release saved neither of these.
const TEMPLATES: usize = 3;
const FLOOR_COUNT: usize = 4;

/// None unless it is such a record.
pub fn settings(record: &VarArray) -> Option<Gd<DungeonSettings>> {
    entry(record, SETTINGS)
}

/// `current` are the builder's settings of today.
pub fn generate(record: &VarArray, current: Option<&Gd<DungeonSettings>>) -> Result<Level> {
    let (Some(seed), Some(floor_index)) = (entry(record, SEED), entry(record, FLOOR_INDEX)) else {
        return invalid!(
            "The saved level is damaged; restore the scene's file, or regenerate the level."
        );
    };
    let request = Request { seed, floor_index, ..Request::default() };
    let floor_count = entry(record, FLOOR_COUNT).unwrap_or(1);
    let mut level =
        Level::generate_tower(plan_of(settings(record).as_ref()), request, floor_count)?;

    let scenery = Arc::make_mut(&mut level.whole);
    let originals = entry(record, TEMPLATES).unwrap_or_else(|| find_originals(scenery, current));
    use_original_templates(scenery, &originals);
    Ok(level)
}

/// Scripts compare a placed template with their own resource, so a copy will not do.
pub fn use_original_templates(scenery: &mut Scenery, originals: &VarArray) {
    for (index, template) in scenery.all_templates_mut().into_iter().enumerate() {
        if let Some(original) = entry(originals, index) {
            *template = original;
        }
    }
}

/// For each copy, the template of today's settings that draws the same room, or null.
fn find_originals(copies: &Scenery, current: Option<&Gd<DungeonSettings>>) -> VarArray {
    let today = plan_of(current).map(|(_, scenery)| scenery).unwrap_or_default();
    let mut originals = VarArray::new();
    for copy in copies.each_template() {
        let original = today.each_template().find(|it| is_same_room(&it.bind(), &copy.bind()));
        originals.push(&original.to_variant());
    }
    originals
}

fn is_same_room(a: &DungeonRoomTemplate, b: &DungeonRoomTemplate) -> bool {
    a.pattern.get() == b.pattern.get()
        && a.scene.get().0 == b.scene.get().0
        && a.role.get() == b.role.get()
}
