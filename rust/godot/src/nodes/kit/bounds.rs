//! Where each batch lies, for whoever hides the far ones. The renderer cannot be asked, since a
//! headless one keeps no bounds.

use dungeon_core::paint::kit::KitPiece;
use godot::prelude::*;

use super::model::Model;

/// The metadata of a batch: the box round its pieces, in its own space.
const BOUNDS: &str = "_dungeon_bounds";

pub fn note_bounds(batch: &mut Gd<Node3D>, pieces: &[(KitPiece, Transform3D)], models: &[Model]) {
    let boxes = pieces.iter().map(|(piece, place)| {
        let bounds = models[piece.model].bounds;
        let low = Vector3::from_array(bounds.min);
        *place * Aabb::new(low, Vector3::from_array(bounds.max) - low)
    });
    if let Some(whole) = boxes.reduce(Aabb::merge) {
        batch.set_meta(BOUNDS, &whole.to_variant());
    }
}

pub fn batches_with_bounds(root: &Gd<Node3D>) -> Vec<(Gd<Node3D>, Aabb)> {
    let mut batches = Vec::new();
    for child in root.get_children().iter_shared() {
        if child.has_meta(BOUNDS)
            && let Ok(bounds) = child.get_meta(BOUNDS).try_to()
            && let Ok(batch) = child.try_cast()
        {
            batches.push((batch, bounds));
        }
    }
    batches
}
