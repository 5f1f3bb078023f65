//! Sets the offsets and turns of a kit's options from their meshes.

use dungeon_core::grid::triangles::Triangles;
use dungeon_core::paint::kit::Slot;
use dungeon_core::paint::kit::fit::{Fit, Fitter};
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use crate::convert::warn;
use crate::property::Changes;
use crate::settings::scene_instance::triangles_of_scene;
use crate::settings::scene_option::DungeonSceneOption;

/// An option in one of a kit's lists.
pub struct Entry {
    pub name: String,
    pub slot: Slot,
    pub feature: Option<String>,
    pub option: Gd<DungeonSceneOption>,
}

/// Takes and returns the cell size and the wall height.
pub fn fit_all(entries: &[Entry], sizes: [f32; 2]) -> Result<[f32; 2]> {
    let mut models = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        models.push(model_of(entry).map_err(|error| error.within(&entry.name))?);
        let differs = |it: &&Entry| it.option == entry.option && !fit_alike(it.slot, entry.slot);
        if let Some(Entry { name, .. }) = entries[..index].iter().find(differs) {
            return invalid!(
                "{} is also {name}, which lies otherwise; make it unique.",
                entry.name
            );
        }
    }
    // A scene without meshes, such as a bare light, is the user's to place.
    let measured = || entries.iter().zip(&models).filter(|(_, model)| !model.0.is_empty());
    let first = |slot| measured().find(|(entry, _)| entry.slot == slot).map(|(_, model)| model);
    let floor = first(Slot::Floor).or(first(Slot::Straight));
    let fitter = Fitter::new(first(Slot::Wall), floor, sizes);
    for (Entry { name, slot, option, .. }, model) in measured() {
        let Fit { upside_down, quarter_turns, offset } = fitter.fit(*slot, model);
        let option = option.bind();
        option.offset.set(Vector3::from_array(offset));
        option.upside_down.set(upside_down);
        option.turn.set([0.0, -90.0, 180.0, 90.0][usize::from(quarter_turns)]);
        option.changed("offset");
        for mismatch in fitter.mismatches(*slot, model) {
            warn(&format!("{name} {mismatch}; scale its scene, or use another piece."));
        }
    }
    Ok([fitter.cell_size, fitter.wall_height])
}

fn fit_alike(a: Slot, b: Slot) -> bool {
    let is_floor = |slot| matches!(slot, Slot::Floor | Slot::CorridorFloor | Slot::Feature(_));
    a == b || (is_floor(a) && is_floor(b))
}

fn model_of(entry: &Entry) -> Result<Triangles> {
    let scene = entry.option.bind().read()?.scene;
    triangles_of_scene(&scene)
}
