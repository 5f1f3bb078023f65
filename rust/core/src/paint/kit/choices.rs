//! What a kit offers to one floor, and the draw among its variants.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::cell::{KitCell, Sides};
use super::floorplan::Floorplan;
use super::gauge::{Gauge, Measures};
use super::heights::Heights;
use super::slot::Slot;
use crate::grid::Pos;
use crate::grid::triangles::{Point, X, Z, sum, turned};
use crate::limits::Share;

#[derive(Clone, Copy, Debug)]
pub struct WeightedModel {
    /// The caller's number for its model.
    pub model: usize,
    /// Above 0.
    pub weight: i32,
    /// How many copies of it lie side by side in its place.
    pub repeat: i32,
    pub measures: Measures,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KitPiece {
    pub slot: Slot,
    pub model: usize,
    /// From height 0 under the level's top left corner.
    pub at: Point,
    /// Clockwise, seen from above.
    pub quarter_turns: u8,
    /// Along the level's axes.
    pub scale: Point,
    /// Beside and over stairs it is sheared: it rises by this for each metre along X and Z.
    pub slope: [f32; 2],
}

impl KitPiece {
    /// Moved and scaled along its own axes.
    pub(super) fn adjusted(mut self, shift: Point, mut scale: Point) -> Self {
        if self.quarter_turns % 2 == 1 {
            scale.swap(X, Z);
        }
        self.at = sum(self.at, turned(shift, self.quarter_turns));
        self.scale = scale;
        self
    }
}

/// A piece with arms, at one corner.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub slot: Slot,
    pub variant: WeightedModel,
    pub turns: u8,
    pub arms: Sides,
}

pub struct Choices {
    pub variants: BTreeMap<Slot, Vec<WeightedModel>>,
    pub gauge: Gauge,
    /// From this floor to the next, in metres.
    pub(super) spacing: f32,
    pub(super) hanging_share: Share,
    pub(super) heights: Heights,
    pub(super) cells: FxHashMap<Pos, KitCell>,
    /// By their corner, in half cells.
    pub(super) joints: FxHashMap<Pos, Joint>,
    seed: i64,
    floor_index: i32,
}

impl Choices {
    pub fn new(
        variants: BTreeMap<Slot, Vec<WeightedModel>>,
        hanging_share: Share,
        gauge: Gauge,
        plan: &Floorplan,
        spacing: f32,
    ) -> Self {
        let mut choices = Self {
            variants,
            gauge,
            spacing,
            hanging_share,
            heights: plan.heights.clone(),
            cells: plan.batches.iter().flatten().map(|cell| (cell.cell, *cell)).collect(),
            joints: FxHashMap::default(),
            seed: plan.seed,
            floor_index: plan.floor_index,
        };
        choices.joints = choices.find_joints();
        choices
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.variants.contains_key(&slot)
    }

    /// Pieces that stand on each other at one place are drawn apart by their `row`.
    pub(super) fn draw(&self, slot: Slot, place: Pos, row: i32) -> Option<WeightedModel> {
        let variants = self.variants.get(&slot)?;
        let mut roll = self.roll(slot, place, 4 * row, variants.iter().map(|it| it.weight).sum());
        variants.iter().copied().find(|variant| {
            roll -= variant.weight;
            roll < 0
        })
    }

    /// `place` counts half cells.
    pub(super) fn put(
        &self,
        slot: Slot,
        variant: WeightedModel,
        place: Pos,
        quarter_turns: u8,
        height: f32,
    ) -> KitPiece {
        let half = self.gauge.cell_size / 2.0;
        let at = [place.x as f32 * half, height, place.y as f32 * half];
        KitPiece { slot, model: variant.model, at, quarter_turns, scale: [1.0; 3], slope: [0.0; 2] }
    }

    /// Draws a piece and puts it down.
    pub(super) fn piece(&self, slot: Slot, place: Pos, turns: u8, height: f32) -> Option<KitPiece> {
        Some(self.put(slot, self.draw(slot, place, 0)?, place, turns, height))
    }

    /// A number below `count` that depends on nothing but the seed and the place.
    pub(super) fn roll(&self, slot: Slot, place: Pos, purpose: i32, count: i32) -> i32 {
        // Only these share a place with another piece.
        let layer = i32::from(matches!(slot, Slot::Hanging | Slot::Ceiling));
        let key = [place.x, place.y, self.floor_index, layer + purpose].map(i32::to_le_bytes);
        let hash = xxh3_64_with_seed(key.as_flattened(), self.seed as u64);
        (((hash >> 32) * count as u64) >> 32) as i32
    }
}

/// The middle of one of `count` equal parts of a length that is centred on 0.
pub(super) fn middle_of_part(index: i32, count: i32, length: f32) -> f32 {
    ((index as f32 + 0.5) / count as f32 - 0.5) * length
}
