//! Which of a kit's pieces goes where.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::gauge::Gauge;
use super::site::{Site, Stairway};
use super::slot::{Slot, turns_to};
use crate::grid::triangles::{Point, X, Z, towards};
use crate::grid::{Direction, Pos};
use crate::limits::Share;

/// The tops of posts and walls, and the floor above them, would otherwise flicker in one plane.
const POST_LIFT: f32 = 0.002;
const FLOOR_LIFT: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// The caller's number for its model.
    pub model: usize,
    /// Above 0.
    pub weight: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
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
    pub variants: BTreeMap<Slot, Vec<Variant>>,
    pub hanging_share: Share,
    pub gauge: Gauge,
    pub seed: i64,
    pub floor_index: i32,
}

impl Choices {
    pub fn add_pieces(&self, site: &Site, pieces: &mut Vec<Piece>) {
        let first = pieces.len();
        self.add_whole_pieces(site, pieces);
        let Some(side) = site.cut else { return };
        // What runs the length of the cell is squeezed into the half that is left.
        let (axis, cell) = if side.is_horizontal() { (X, site.cell.x) } else { (Z, site.cell.y) };
        let size = self.gauge.cell_size;
        for piece in &mut pieces[first..] {
            if (piece.at[axis] - (cell as f32 + 0.5) * size).abs() < size / 4.0 {
                piece.at[axis] -= towards(side)[axis] * size / 4.0;
                piece.scale[axis] = 0.5;
            }
        }
    }

    fn add_whole_pieces(&self, site: &Site, pieces: &mut Vec<Piece>) {
        let centre = site.cell * 2 + Pos::new(1, 1);
        let on_edge = |slot, side: Direction| {
            self.piece(slot, centre.step(side), turns_to(side.opposite()), 0.0)
        };
        let whole = Slot::with_walls(site.walls).filter(|_| site.is_narrow);
        let whole = whole.and_then(|(slot, turns)| self.piece(slot, centre, turns, FLOOR_LIFT));
        pieces.extend(whole.or_else(|| self.floor(site, centre)));
        for side in site.walls.iter() {
            let roll = self.roll(Slot::Hanging, centre.step(side), 1, Share::WHOLE);
            let is_hung = site.takes_hangings && roll < self.hanging_share.parts();
            let hanging = on_edge(Slot::Hanging, side).filter(|_| is_hung);
            let mut wall = on_edge(Slot::Wall, side).filter(|_| whole.is_none());
            // The other walls may have windows or shelves in the way.
            if let (Some(wall), Some(_)) = (&mut wall, hanging) {
                wall.model = self.variants[&Slot::Wall][0].model;
            }
            pieces.extend(wall.into_iter().chain(hanging));
        }
        for corner in site.posts.iter().filter(|_| whole.is_none()) {
            let place = centre.step(corner).step(corner.turned(1));
            pieces.extend(self.piece(Slot::Post, place, 0, POST_LIFT));
        }
        pieces.extend(site.doorways.iter().filter_map(|side| {
            // Its front is in the room.
            self.piece(Slot::Doorway, centre.step(side), turns_to(side), 0.0)
        }));
        pieces.extend(site.railings.iter().filter_map(|side| on_edge(Slot::Railing, side)));
        if site.has_ceiling {
            pieces.extend(self.piece(Slot::Ceiling, centre, 0, self.gauge.wall_height));
        }
    }

    /// It stands under the middle of the flight.
    pub fn stairs(&self, stairway: Stairway) -> Option<Piece> {
        let steps = stairway.steps;
        let middle = steps.origin() * 2 + Pos::new(steps.width, steps.height);
        let foot = if stairway.leads_down { -self.gauge.wall_height } else { 0.0 };
        self.piece(Slot::Stairs, middle, turns_to(stairway.facing), foot)
    }

    fn floor(&self, site: &Site, centre: Pos) -> Option<Piece> {
        let slots = [
            site.feature.map(Slot::Feature),
            site.is_corridor.then_some(Slot::CorridorFloor),
            Some(Slot::Floor),
        ];
        let mut slots = slots.into_iter().flatten().filter(|_| site.has_floor);
        slots.find_map(|slot| self.piece(slot, centre, 0, FLOOR_LIFT))
    }

    /// `place` counts half cells, so that centres, edges and corners each have their own.
    fn piece(&self, slot: Slot, place: Pos, quarter_turns: u8, height: f32) -> Option<Piece> {
        let variants = self.variants.get(&slot)?;
        let mut roll = self.roll(slot, place, 0, variants.iter().map(|it| it.weight).sum());
        let chosen = variants.iter().find(|variant| {
            roll -= variant.weight;
            roll < 0
        })?;
        let half = self.gauge.cell_size / 2.0;
        let at = [place.x as f32 * half, height, place.y as f32 * half];
        Some(Piece { slot, model: chosen.model, at, quarter_turns, scale: [1.0; 3] })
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
