//! What a model's shape tells about its use: its arms, its steps, and whether it is closed.

use super::cell::Sides;
use super::sections::{WAIST, main_bounds};
use crate::grid::Direction;
use crate::grid::triangles::{Bounds, Point, Triangles, X, Y, Z, clipped, towards};

/// The rays along each side of the grid that looks for holes.
const RAYS: i32 = 12;

/// The walls that leave one corner in a model such as an L or a T.
#[derive(Clone, Copy)]
pub(super) struct Arms {
    pub sides: Sides,
    /// At the model's foot.
    pub corner: Point,
    /// Of the longest.
    pub length: f32,
}

impl Arms {
    /// An arm's tip touches one side of the model's bounds for only the wall's thickness.
    pub fn of(model: &Triangles) -> Option<Self> {
        let whole = model.bounds();
        let waist = whole.min[Y] + whole.size(Y) * WAIST;
        let section: Vec<_> = model.0.iter().map(|it| clipped(it, Y, [waist, waist])).collect();
        let bounds = Bounds::around(section.iter().flatten().copied())?;
        // A pillar's shaft is slimmer than its foot, whatever its shape.
        if [X, Z].iter().any(|&axis| bounds.size(axis) < whole.size(axis) * 0.75) {
            return None;
        }
        let mut tips = Vec::new();
        let mut middles = [None; 3];
        for side in Direction::ALL {
            let [axis, across] = if side.is_horizontal() { [X, Z] } else { [Z, X] };
            let strip = bounds.size(axis) * 0.3;
            let range = if towards(side)[axis] > 0.0 {
                [bounds.max[axis] - strip, bounds.max[axis]]
            } else {
                [bounds.min[axis], bounds.min[axis] + strip]
            };
            let tip = Bounds::around(section.iter().flat_map(|it| clipped(it, axis, range)))?;
            if tip.size(across) < bounds.size(across) * 0.7 {
                tips.push(side);
                middles[across] = Some(tip.centre(across));
            }
        }
        let corner = [middles[X]?, whole.min[Y], middles[Z]?];
        let reach =
            |axis: usize| (whole.max[axis] - corner[axis]).max(corner[axis] - whole.min[axis]);
        let sides = Sides::those(|side| tips.contains(&side));
        Some(Self { sides, corner, length: reach(X).max(reach(Z)) })
    }
}

/// From the foot of stairs that run along Z to their highest tread, so without banisters.
pub(super) fn rise_of(stairs: &Triangles) -> f32 {
    let bounds = stairs.bounds();
    let treads = surface_heights(stairs, 4 * RAYS);
    treads.into_iter().flatten().fold(bounds.min[Y], f32::max) - bounds.min[Y]
}

/// Where rays from above meet a model, along its middle from -Z to +Z.
pub(super) fn surface_heights(model: &Triangles, count: i32) -> Vec<Option<f32>> {
    let bounds = model.bounds();
    let above = bounds.max[Y] + 1.0;
    let mut heights = Vec::new();
    for index in 0..count {
        let z = bounds.min[Z] + bounds.size(Z) * (index as f32 + 0.5) / count as f32;
        let drop = model.ray([bounds.centre(X), above, z], [0.0, -1.0, 0.0]);
        heights.push(drop.map(|drop| above - drop));
    }
    heights
}

/// The share of a wall along X that can be seen through. Its rim does not count.
pub(super) fn open_share(wall: &Triangles) -> f32 {
    let whole = wall.bounds();
    let main = main_bounds(wall, Y);
    let mut open = 0;
    for [right, up] in grid_of_rays() {
        let x = main.min[X] + main.size(X) * right;
        let from = [x, whole.min[Y] + whole.size(Y) * up, whole.max[Z] + 1.0];
        open += i32::from(wall.ray(from, [0.0, 0.0, -1.0]).is_none());
    }
    open as f32 / (RAYS * RAYS) as f32
}

/// Whether all of a tile lies within `reach` of its surface: it has no pit, spikes or boulders.
pub(super) fn is_level(tile: &Triangles, slab: Bounds, reach: f32) -> bool {
    let top = tile.bounds().max[Y];
    let mut pits = 0;
    for [right, down] in grid_of_rays() {
        let x = slab.min[X] + slab.size(X) * right;
        let z = slab.min[Z] + slab.size(Z) * down;
        let drop = tile.ray([x, top + 1.0, z], [0.0, -1.0, 0.0]);
        pits += i32::from(drop.is_none_or(|drop| top + 1.0 - drop < slab.max[Y] - reach));
    }
    // A few fall into the joints between stones.
    top - slab.max[Y] <= reach && pits < RAYS
}

/// As parts of two sides. The columns lean, so that the rays do not all meet one bar or joint.
fn grid_of_rays() -> impl Iterator<Item = [f32; 2]> {
    (0..RAYS * RAYS).map(|index| {
        let row = (index / RAYS) as f32 / RAYS as f32;
        let column = ((index % RAYS) as f32 + row) / RAYS as f32;
        [0.08 + 0.84 * column, 0.08 + 0.84 * row]
    })
}
