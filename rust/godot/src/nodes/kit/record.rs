//! The painted floors as a scene saves them.

use dungeon_core::paint::kit::Floorplan;
use godot::prelude::*;

use crate::convert::texts;

#[derive(Clone)]
pub struct PaintedFloor {
    pub plan: Floorplan,
    /// How many floors it lies below the target.
    pub depth: i32,
    /// From one floor to the next, in walls' heights. Its flights must climb so far.
    pub spacing: f32,
}

/// For each floor: its seed, index and depth, its features' ids, its numbers, and the spacing.
pub fn save(floors: &[PaintedFloor]) -> VarArray {
    let entry = |PaintedFloor { plan, depth, spacing }: &PaintedFloor| {
        let numbers = PackedInt32Array::from(plan.to_numbers().as_slice());
        varray![plan.seed, plan.floor_index, *depth, &texts(&plan.features), &numbers, *spacing]
            .to_variant()
    };
    floors.iter().map(entry).collect()
}

/// A saved scene may hold anything; what is no floor is left out.
pub fn load(record: &VarArray) -> Vec<PaintedFloor> {
    record.iter_shared().filter_map(load_floor).collect()
}

fn load_floor(entry: Variant) -> Option<PaintedFloor> {
    let entry: VarArray = entry.try_to().ok()?;
    let ids: PackedStringArray = entry.get(3)?.try_to().ok()?;
    let mut plan = Floorplan {
        seed: entry.get(0)?.try_to().ok()?,
        floor_index: entry.get(1)?.try_to().ok()?,
        features: ids.as_slice().iter().map(GString::to_string).collect(),
        ..Floorplan::default()
    };
    plan.read_numbers(entry.get(4)?.try_to::<PackedInt32Array>().ok()?.as_slice());
    // Earlier releases saved none.
    let spacing = entry.get(5).and_then(|it| it.try_to().ok()).filter(|it: &f32| it.is_finite());
    Some(PaintedFloor {
        plan,
        depth: entry.get(2)?.try_to().ok()?,
        spacing: spacing.unwrap_or(1.0),
    })
}
