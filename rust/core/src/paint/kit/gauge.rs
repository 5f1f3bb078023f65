//! The measurements of a kit's fitted pieces, which collision and navigation follow.

use super::slot::Slot;
use crate::grid::triangles::{Bounds, Triangles, X, Y, Z, towards};

/// The part of the walls' height at which passages are measured: above sills, below arches.
pub(super) const WAIST: f32 = 0.3;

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
    /// Takes in one piece. Its triangles are asked for only where its bounds do not tell enough.
    pub fn measure(&mut self, slot: Slot, bounds: Bounds, triangles: impl FnOnce() -> Triangles) {
        let half = self.cell_size / 2.0;
        match slot {
            Slot::Wall => self.add_wall(bounds.max[Z]),
            Slot::Post => {
                let sides = [bounds.max[X], bounds.max[Z], -bounds.min[X], -bounds.min[Z]];
                self.post_reach = sides.into_iter().fold(self.post_reach, f32::max).min(half);
            }
            Slot::Ceiling => {
                let drop = (-bounds.min[Y]).clamp(0.0, self.wall_height / 2.0);
                self.ceiling_drop = Some(self.ceiling_drop.map_or(drop, |known| known.max(drop)));
            }
            Slot::Doorway => self.add_doorway(bounds, &triangles()),
            _ => {
                // A whole cell of corridor brings its walls, which a ray from its middle finds.
                let waist = [0.0, self.wall_height * WAIST, 0.0];
                if let Some(side) = slot.walls().and_then(|walls| walls.iter().next())
                    && let Some(distance) = triangles().ray(waist, towards(side))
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

    /// Rays from within the opening find its jambs and its lintel.
    fn add_doorway(&mut self, bounds: Bounds, triangles: &Triangles) {
        let from = [0.0, self.wall_height * WAIST, bounds.centre(Z)];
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

/// Whether a mesh of a fitted doorway stands in the way through it, as a door's leaf does.
pub fn blocks_doorway(mesh: &Triangles, wall_height: f32) -> bool {
    let bounds = mesh.bounds();
    // Off the middle, where two leaves may leave a crack.
    [-0.02, 0.02].into_iter().any(|aside: f32| {
        let from = [aside * wall_height, wall_height * WAIST, bounds.min[Z] - 1.0];
        mesh.ray(from, [0.0, 0.0, 1.0]).is_some()
    })
}
