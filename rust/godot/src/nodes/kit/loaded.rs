//! A kit's scenes, read and measured.

use std::collections::BTreeMap;

use dungeon_core::Result;
use dungeon_core::paint::kit::{Choices, Floorplan, Gauge, Slot, WeightedModel};

use super::model::Model;
use crate::settings::Kit;

pub struct LoadedKit {
    kit: Kit,
    /// One for each of the kit's pieces.
    pub models: Vec<Model>,
    pub gauge: Gauge,
}

impl LoadedKit {
    /// With `with_shapes`, each model gets collision shapes.
    pub fn read(kit: Kit, with_shapes: bool) -> Result<Self> {
        let Kit { cell_size, wall_height, .. } = kit;
        let mut gauge = Gauge { cell_size, wall_height, ..Gauge::default() };
        let mut models = Vec::new();
        for piece in &kit.pieces {
            let model = Model::read(piece.option.clone(), piece.slot, wall_height, with_shapes)
                .map_err(|error| error.within(&piece.name))?;
            gauge.measure(piece.slot, model.bounds, || model.triangles());
            models.push(model);
        }
        Ok(Self { kit, models, gauge })
    }

    pub fn choices(&self, plan: &Floorplan) -> Choices {
        let mut variants: BTreeMap<Slot, Vec<WeightedModel>> = BTreeMap::new();
        for (model, piece) in self.kit.pieces.iter().enumerate() {
            let slot = match &piece.feature {
                Some(id) => {
                    plan.features.iter().position(|it| it == id).map(|it| Slot::Feature(it as u8))
                }
                None => Some(piece.slot),
            };
            let weight = piece.option.weight_on(plan.floor_index);
            if let Some(slot) = slot.filter(|_| weight > 0) {
                variants.entry(slot).or_default().push(WeightedModel { model, weight });
            }
        }
        Choices {
            variants,
            hanging_share: self.kit.hanging_share,
            gauge: self.gauge,
            seed: plan.seed,
            floor_index: plan.floor_index,
        }
    }

    /// What a player would run into without seeing it, or could not pass.
    pub fn cautions(&self, plan: &Floorplan) -> Vec<String> {
        let choices = self.choices(plan);
        let mut cautions = Vec::new();
        let lacks = |slot: Slot| !choices.variants.contains_key(&slot);
        for (index, id) in plan.features.iter().enumerate() {
            let mut cells = plan.batches.iter().flatten();
            if lacks(Slot::Feature(index as u8))
                && cells.any(|cell| cell.is_blocked && cell.feature == Some(index as u8))
            {
                cautions.push(format!("kit.feature_floors lacks \"{id}\", which blocks unseen."));
            }
        }
        for (property, slot) in [("floors", Slot::Floor), ("walls", Slot::Wall)] {
            if lacks(slot) && self.kit.pieces.iter().any(|piece| piece.slot == slot) {
                let floor = plan.floor_index;
                cautions
                    .push(format!("kit.{property} has no option with a weight on floor {floor}."));
            }
        }
        for (_, length) in plan.stairways.iter().map(|stairway| stairway.extent()) {
            if lacks(Slot::Stairs) {
                cautions.push("kit.stairs has no option, so the flights cannot be seen.".into());
            }
            if length as f32 * self.gauge.cell_size < self.gauge.wall_height {
                cautions.push(format!(
                    "stair_length is {length}, which makes flights steeper than the 45 degrees that \
                     a CharacterBody3D climbs; raise it."
                ));
            }
        }
        if self.gauge.inset() > 0.35 {
            cautions.push(
                "kit has walls, posts or doorways that leave little of a cell free; press its \
                 \"Fit pieces\", or check its cell_size."
                    .into(),
            );
        }
        cautions
    }
}
