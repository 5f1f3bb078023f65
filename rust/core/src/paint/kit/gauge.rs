//! The measurements of a kit's fitted pieces, which collision and navigation follow.

use super::sections::{main_bounds, part_between};
use super::slot::Slot;
use crate::grid::triangles::{Bounds, Triangles, X, Y, Z, clipped, towards};

/// The part of the walls' height at which passages are measured: above sills, below arches.
pub(super) const WAIST: f32 = 0.3;
/// More parts of that height: what is stepped over, the top of a plinth, and a tall player's head.
const ANKLE: f32 = 0.05;
const KNEE: f32 = 0.15;
const HEAD: f32 = 0.6;
/// Parts of a cell: how far skirting may stand out and still count as the wall, and how far to each
/// side of a doorway's middle no frame stands.
const TRIM: f32 = 0.03;
const PASSAGE: f32 = 0.11;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gauge {
    pub cell_size: f32,
    pub wall_height: f32,
    /// How far the thinnest wall reaches into its cell, and how far the thickest.
    pub wall_depth: Option<(f32, f32)>,
    /// From a corner to the side of the widest post.
    pub post_reach: f32,
    /// Half the width of the narrowest doorway, and the height of the lowest.
    pub opening: Option<(f32, f32)>,
    /// How far the lowest ceiling hangs below the walls' top.
    pub ceiling_drop: Option<f32>,
}

impl Gauge {
    /// Whether [`Self::measure`] reads the triangles of such a piece, and not only its bounds.
    pub fn needs_triangles(slot: Slot) -> bool {
        matches!(slot, Slot::Wall | Slot::Post | Slot::Doorway) || slot.walls().is_some()
    }

    /// Takes in one piece.
    pub fn measure(&mut self, slot: Slot, bounds: Bounds, triangles: &Triangles) {
        let half = self.cell_size / 2.0;
        match slot {
            Slot::Wall => {
                // Boxes follow the wall's face, but paths must keep off its plinth too.
                for bottom in [KNEE, ANKLE] {
                    self.add_wall(self.in_the_way(bounds, triangles, bottom).max[Z]);
                }
            }
            Slot::Post => {
                let bounds = self.in_the_way(bounds, triangles, ANKLE);
                let sides = [bounds.max[X], bounds.max[Z], -bounds.min[X], -bounds.min[Z]];
                self.post_reach = sides.into_iter().fold(self.post_reach, f32::max).min(half);
            }
            Slot::Ceiling => {
                let drop = (-bounds.min[Y]).clamp(0.0, self.wall_height / 2.0);
                self.ceiling_drop = Some(self.ceiling_drop.map_or(drop, |known| known.max(drop)));
            }
            Slot::Doorway => self.add_doorway(triangles),
            _ => {
                // A whole cell of corridor brings its walls, which a ray from its middle finds.
                let waist = [0.0, self.wall_height * WAIST, 0.0];
                if let Some(side) = slot.walls().and_then(|walls| walls.iter().next())
                    && let Some(distance) = triangles.ray(waist, towards(side))
                {
                    self.add_wall(half - distance);
                }
            }
        }
    }

    /// How far walls, posts and jambs reach into a cell, as a part of it.
    pub fn inset(&self) -> f32 {
        let wall = self.wall_depth.map_or(0.0, |(_, thickest)| thickest);
        let jamb = self.opening.map_or(0.0, |(width, _)| self.cell_size / 2.0 - width);
        wall.max(self.post_reach).max(jamb) / self.cell_size
    }

    /// Whether some part of a fitted doorway stands in the way through it, as a leaf or bars do.
    pub fn blocks_doorway(&self, part: &Triangles) -> bool {
        let heights = [self.wall_height * (WAIST - ANKLE), self.wall_height * WAIST];
        let aside = self.cell_size * PASSAGE;
        part.0
            .iter()
            .any(|triangle| !clipped(&clipped(triangle, Y, heights), X, [-aside, aside]).is_empty())
    }

    /// The bounds of what a player would run into, above a part of the walls' height.
    fn in_the_way(&self, whole: Bounds, triangles: &Triangles, bottom: f32) -> Bounds {
        let heights = [bottom, HEAD].map(|part| part * self.wall_height);
        let Some(part) = part_between(triangles, Y, heights) else { return whole };
        let is_trim = |axis| whole.size(axis) - part.size(axis) <= 2.0 * TRIM * self.cell_size;
        if is_trim(X) && is_trim(Z) { whole } else { part }
    }

    /// Rays from within the opening find its jambs and its lintel.
    fn add_doorway(&mut self, triangles: &Triangles) {
        let from = [0.0, self.wall_height * WAIST, main_bounds(triangles, Y).centre(Z)];
        let (mut width, mut height) =
            self.opening.unwrap_or((self.cell_size / 2.0, self.wall_height));
        for side in [1.0, -1.0] {
            if let Some(aside) = triangles.ray(from, [side, 0.0, 0.0]) {
                width = aside.min(width);
            }
        }
        if let Some(above) = triangles.ray(from, [0.0, 1.0, 0.0]) {
            height = height.min(from[Y] + above);
        }
        self.opening = Some((width, height));
    }

    fn add_wall(&mut self, depth: f32) {
        let depth = depth.clamp(0.0, self.cell_size / 2.0);
        let (thinnest, thickest) = self.wall_depth.unwrap_or((depth, depth));
        self.wall_depth = Some((thinnest.min(depth), thickest.max(depth)));
    }
}
