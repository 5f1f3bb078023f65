//! Measures a model by its cross-sections, so that its ornaments do not count.

use crate::grid::triangles::{Bounds, Triangles, X, Y, Z, clipped};
use crate::sorting::OrderBy;

/// The part of the walls' height at which passages are measured: above sills, below arches.
pub(super) const WAIST: f32 = 0.3;
/// Odd, so that one of them is the median.
const SECTIONS: usize = 9;
/// How far within its edge a tile is measured, as a part of its side: beyond any bevel.
const RIM: f32 = 0.04;

/// The bounds of what lies between two values along an axis.
pub fn part_between(model: &Triangles, axis: usize, range: [f32; 2]) -> Option<Bounds> {
    Bounds::around(model.0.iter().flat_map(|triangle| clipped(triangle, axis, range)))
}

/// The bounds of the typical cross-section along an axis, over the model's whole length. Along Y,
/// that is a wall without its pebbles, plinth and shelves.
pub fn main_bounds(model: &Triangles, axis: usize) -> Bounds {
    let mut bounds = model.bounds();
    let mut sections = Vec::new();
    for index in 0..SECTIONS {
        let at = bounds.min[axis] + bounds.size(axis) * (index as f32 + 0.5) / SECTIONS as f32;
        sections.extend(part_between(model, axis, [at, at]));
    }
    if sections.is_empty() {
        return bounds;
    }
    for other in [X, Y, Z].into_iter().filter(|&other| other != axis) {
        bounds.min[other] = median(sections.iter().map(|it| it.min[other]).collect());
        bounds.max[other] = median(sections.iter().map(|it| it.max[other]).collect());
    }
    bounds
}

/// The bounds of a floor tile up to its surface, without what stands or grows on it.
pub fn slab_bounds(model: &Triangles) -> Bounds {
    let bounds = model.bounds();
    let Some(mut surface) = model.main_surface(Y) else { return bounds };
    // Under a grate, the bottom of the pit has more area than the floor round it.
    let tolerance = RIM * bounds.size(X).max(bounds.size(Z));
    if let Some(rim) = rim_height(model, bounds).filter(|&rim| rim > surface + tolerance) {
        surface = model.near_height(rim, tolerance).main_surface(Y).unwrap_or(rim);
    }
    // The surface is known to a centimetre.
    let mut slab = part_between(model, Y, [bounds.min[Y], surface + 0.01]).unwrap_or(bounds);
    slab.max[Y] = surface;
    slab
}

/// The height that a tile keeps along most of its edge, where it meets its neighbours.
fn rim_height(model: &Triangles, bounds: Bounds) -> Option<f32> {
    let above = bounds.max[Y] + 1.0;
    let mut heights = Vec::new();
    for along in [0.25, 0.5, 0.75] {
        for [x, z] in [[along, RIM], [along, 1.0 - RIM], [RIM, along], [1.0 - RIM, along]] {
            let from =
                [bounds.min[X] + x * bounds.size(X), above, bounds.min[Z] + z * bounds.size(Z)];
            heights.push(above - model.ray(from, [0.0, -1.0, 0.0])?);
        }
    }
    // A low one, since rubble or a corridor's walls may stand on part of it.
    Some(ranked(heights, 2))
}

fn median(values: Vec<f32>) -> f32 {
    let middle = values.len() / 2;
    ranked(values, middle)
}

/// The value that has `rank` others below it.
fn ranked(mut values: Vec<f32>, rank: usize) -> f32 {
    // To a tenth of a millimetre, since the sort takes whole numbers.
    values.order_by(|value| (value * 10_000.0) as i64);
    values[rank]
}
