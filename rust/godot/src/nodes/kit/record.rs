//! The painted floors as a scene saves them.

use dungeon_core::paint::kit::Floorplan;
use godot::prelude::*;

use crate::convert::texts;

#[derive(Clone)]
pub struct Storey {
    pub plan: Floorplan,
    /// How many walls' heights it lies below the target.
    pub depth: i32,
}

/// For each floor: its seed, index and depth, its features' ids, and its numbers.
pub fn save(storeys: &[Storey]) -> VarArray {
    let entry = |Storey { plan, depth }: &Storey| {
        let numbers = PackedInt32Array::from(plan.to_numbers().as_slice());
        varray![plan.seed, plan.floor_index, *depth, &texts(&plan.features), &numbers].to_variant()
    };
    storeys.iter().map(entry).collect()
}

/// A saved scene may hold anything; what is no floor is left out.
pub fn load(record: &VarArray) -> Vec<Storey> {
    let storey = |entry: Variant| {
        let entry: VarArray = entry.try_to().ok()?;
        let ids: PackedStringArray = entry.get(3)?.try_to().ok()?;
        let mut plan = Floorplan {
            seed: entry.get(0)?.try_to().ok()?,
            floor_index: entry.get(1)?.try_to().ok()?,
            features: ids.as_slice().iter().map(GString::to_string).collect(),
            ..Floorplan::default()
        };
        plan.read_numbers(entry.get(4)?.try_to::<PackedInt32Array>().ok()?.as_slice());
        Some(Storey { plan, depth: entry.get(2)?.try_to().ok()? })
    };
    record.iter_shared().filter_map(storey).collect()
}
