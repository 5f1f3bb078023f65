//! Which of a kit's pieces goes where.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::cell::{KitCell, Stairway};
use super::gauge::Gauge;
use super::slot::{Slot, turns_to};
use crate::grid::triangles::{Point, towards};
use crate::grid::{Direction, Pos};
use crate::limits::Share;

/// The tops of posts and walls, and the floor above them, would otherwise flicker in one plane.
const POST_LIFT: f32 = 0.002;
const FLOOR_LIFT: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub struct WeightedModel {
    /// The caller's number for its model.
    pub model: usize,
    /// Above 0.
    pub weight: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KitPiece {
    pub slot: Slot,
    pub model: usize,
    /// From the floor under the level's top left corner.
    pub at: Point,
    /// Clockwise, seen from above.
    pub quarter_turns: u8,
    /// Along the level's axes.
    pub scale: Point,
}

/// What a kit offers to one floor.
pub struct Choices {
    pub variants: BTreeMap<Slot, Vec<WeightedModel>>,
    pub hanging_share: Share,
    pub gauge: Gauge,
    pub seed: i64,
    pub floor_index: i32,
}

impl Choices {
    pub fn add_pieces(&self, cell: &KitCell, pieces: &mut Vec<KitPiece>) {
        let first = pieces.len();
        self.add_whole_pieces(cell, pieces);
        let Some(side) = cell.cut else { return };
        // What runs the length of the cell is squeezed into the half that is left.
        let size = self.gauge.cell_size;
        let (axis, middle) = cell.middle_towards(side, size);
        for piece in &mut pieces[first..] {
            if (piece.at[axis] - middle).abs() < size / 4.0 {
                piece.at[axis] -= towards(side)[axis] * size / 4.0;
                piece.scale[axis] = 0.5;
            }
        }
    }

    fn add_whole_pieces(&self, cell: &KitCell, pieces: &mut Vec<KitPiece>) {
        let centre = cell.cell * 2 + Pos::new(1, 1);
        // A piece that is a whole cell of corridor brings its own floor, walls and posts.
        let whole = Slot::with_walls(cell.walls).filter(|_| cell.is_narrow);
        let whole = whole.and_then(|(slot, turns)| self.piece(slot, centre, turns, FLOOR_LIFT));
        pieces.extend(whole.or_else(|| self.floor(cell, centre)));
        for side in cell.walls.iter() {
            let hanging = if cell.takes_hangings { self.hanging(centre, side) } else { None };
            if whole.is_none()
                && let Some(mut wall) = self.on_edge(Slot::Wall, centre, side)
            {
                // The other walls may have windows or shelves in the way.
                if hanging.is_some() || cell.has_wall_prop {
                    wall.model = self.variants[&Slot::Wall][0].model;
                }
                pieces.push(wall);
            }
            pieces.extend(hanging);
        }
        if whole.is_none() {
            for corner in cell.posts.iter() {
                let place = centre.step(corner).step(corner.turned(1));
                pieces.extend(self.piece(Slot::Post, place, 0, POST_LIFT));
            }
        }
        for side in cell.doorways.iter() {
            // Its front is in the room.
            pieces.extend(self.piece(Slot::Doorway, centre.step(side), turns_to(side), 0.0));
        }
        for side in cell.railings.iter() {
            pieces.extend(self.on_edge(Slot::Railing, centre, side));
        }
        if cell.has_ceiling {
            pieces.extend(self.piece(Slot::Ceiling, centre, 0, self.gauge.wall_height));
        }
    }

    /// It faces into the cell.
    fn on_edge(&self, slot: Slot, centre: Pos, side: Direction) -> Option<KitPiece> {
        self.piece(slot, centre.step(side), turns_to(side.opposite()), 0.0)
    }

    fn hanging(&self, centre: Pos, side: Direction) -> Option<KitPiece> {
        if self.roll(Slot::Hanging, centre.step(side), 1, Share::WHOLE)
            >= self.hanging_share.parts()
        {
            return None;
        }
        self.on_edge(Slot::Hanging, centre, side)
    }

    /// It stands under the middle of the flight.
    pub fn stairs(&self, stairway: Stairway) -> Option<KitPiece> {
        let steps = stairway.steps;
        let middle = steps.origin() * 2 + Pos::new(steps.width, steps.height);
        let foot = if stairway.leads_down { -self.gauge.wall_height } else { 0.0 };
        self.piece(Slot::Stairs, middle, turns_to(stairway.facing), foot)
    }

    fn floor(&self, cell: &KitCell, centre: Pos) -> Option<KitPiece> {
        if !cell.has_floor {
            return None;
        }
        // The most particular one that the kit has.
        let slots = [
            cell.feature.map(Slot::Feature),
            cell.is_corridor.then_some(Slot::CorridorFloor),
            Some(Slot::Floor),
        ];
        slots.into_iter().flatten().find_map(|slot| self.piece(slot, centre, 0, FLOOR_LIFT))
    }

    /// `place` counts half cells, so that centres, edges and corners each have their own.
    fn piece(&self, slot: Slot, place: Pos, quarter_turns: u8, height: f32) -> Option<KitPiece> {
        let variants = self.variants.get(&slot)?;
        let mut roll = self.roll(slot, place, 0, variants.iter().map(|it| it.weight).sum());
        let chosen = variants.iter().find(|variant| {
            roll -= variant.weight;
            roll < 0
        })?;
        let half = self.gauge.cell_size / 2.0;
        let at = [place.x as f32 * half, height, place.y as f32 * half];
        Some(KitPiece { slot, model: chosen.model, at, quarter_turns, scale: [1.0; 3] })
    }

    /// A number below `count` that depends on nothing but the seed and the place.
    fn roll(&self, slot: Slot, place: Pos, purpose: i32, count: i32) -> i32 {
        // Only these share a place with another piece.
        let layer = i32::from(matches!(slot, Slot::Hanging | Slot::Ceiling));
        let key = [place.x, place.y, self.floor_index, layer + purpose].map(i32::to_le_bytes);
        let hash = xxh3_64_with_seed(key.as_flattened(), self.seed as u64);
        (((hash >> 32) * count as u64) >> 32) as i32
    }
}
