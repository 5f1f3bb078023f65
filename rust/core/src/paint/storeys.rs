//! How far apart the floors of a tower lie. Lengths are in metres.

use crate::error::{Result, invalid};
use crate::model::HeightRange;

/// Of a row of wall: how far a scene's floor slab may reach into the storey below, as a kit's does.
const SLAB: f32 = 0.15;
/// Lengths that differ by no more than this part count as equal.
const TOLERANCE: f32 = 0.01;

/// The heights in which a painter builds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// What one cell of stairs rises.
    pub step: f32,
    /// The height of one row of wall.
    pub row: f32,
    /// What it needs between the top of its walls and the floor above.
    pub deck: f32,
    /// Whether it builds only whole steps apart, as a GridMap does. Its deck is then a must.
    pub has_layers: bool,
}

/// How far a room's scene reaches beyond its own floors.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneReach {
    pub name: String,
    pub below: f32,
    pub above: f32,
    /// From the upper floor of a stair room to its lower; 0 for any other.
    pub drop: f32,
}

/// One spacing with space for all that the painters and the scenes build within `limits`. A stair
/// room fixes it, and then it is an error if something does not fit.
pub fn spacing(painters: &[Measures], scenes: &[SceneReach], limits: HeightRange) -> Result<f32> {
    let most = |length: fn(&Measures) -> f32| painters.iter().map(length).fold(0.0, f32::max);
    let floors = (limits.highest - limits.lowest) as f32 * most(|it| it.step);
    let height_of = |it: &Measures| limits.tallest as f32 * it.row + it.deck;
    let walls = painters.iter().map(height_of).fold(0.0, f32::max);
    let slab = SLAB * most(|it| it.row);
    let deepest =
        scenes.iter().filter(|it| it.below > slab).max_by(|a, b| a.below.total_cmp(&b.below));
    let tallest = scenes.iter().max_by(|a, b| a.above.total_cmp(&b.above));
    let pit = deepest.map_or(0.0, |scene| scene.below);
    let roof = tallest.map_or(0.0, |scene| scene.above);

    let Some(stairs) = scenes.iter().find(|scene| scene.drop > 0.0) else {
        let spacing = floors + walls.max(roof) + pit;
        let layer = painters.iter().find(|it| it.has_layers && it.step > 0.0).map(|it| it.step);
        return Ok(layer.map_or(spacing, |layer| (spacing / layer - TOLERANCE).ceil() * layer));
    };

    // Thin decks and slabs give way to a stair room that was made as high as the walls.
    let bare_height_of = |it: &Measures| height_of(it) - if it.has_layers { 0.0 } else { it.deck };
    let walls = painters.iter().map(bare_height_of).fold(0.0, f32::max);
    let roof = roof - slab;
    let needed = floors + walls.max(roof) + pit;
    if needed <= stairs.drop * (1.0 + TOLERANCE) {
        return Ok(stairs.drop);
    }
    let remedy = if walls > stairs.drop * (1.0 + TOLERANCE) && limits.tallest == 1 {
        "change its wall_height".into()
    } else if let Some(scene) = deepest {
        format!("leave out the template \"{}\", which reaches {pit:.2} below its floor", scene.name)
    } else if let Some(scene) = tallest.filter(|_| roof > walls) {
        format!("leave out the template \"{}\", which is {:.2} high", scene.name, scene.above)
    } else {
        "lower elevation_range, max_ceiling and the heights that rooms ask for".into()
    };
    invalid!(
        "painter needs its floors {needed:.2} apart, but the stairs of the template \"{}\" lead {:.2} \
         down; {remedy}, or make those stairs higher.",
        stairs.name,
        stairs.drop
    )
}
