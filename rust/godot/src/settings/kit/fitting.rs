//! Sets the poses of a kit's options from their meshes.

use dungeon_core::grid::triangles::Triangles;
use dungeon_core::paint::kit::Slot;
use dungeon_core::paint::kit::fit::{Fit, Fitter};
use dungeon_core::paint::kit::sizing::{KitGrid, Samples};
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

/// Entries with their models. A scene without meshes, such as a bare light, is the user's to place,
/// and is not among them.
pub struct Measured<'a>(Vec<(&'a Entry, Triangles)>);

/// Returns the kit's new sizes, and its overhang.
pub fn fit_all(entries: &[Entry], grid: KitGrid) -> Result<(KitGrid, f32)> {
    for (index, entry) in entries.iter().enumerate() {
        let differs = |it: &&Entry| it.option == entry.option && !fit_alike(it.slot, entry.slot);
        if let Some(Entry { name, .. }) = entries[..index].iter().find(differs) {
            return invalid!(
                "{} is also {name}, which lies otherwise; make it unique.",
                entry.name
            );
        }
    }
    let measured = Measured::new(entries)?;
    let samples = measured.samples();
    let fitter = Fitter::new(samples, grid.measured(samples));
    Ok((fitter.grid, measured.fit(&fitter)))
}

impl<'a> Measured<'a> {
    pub fn new(entries: &'a [Entry]) -> Result<Self> {
        let mut models = Vec::new();
        for entry in entries {
            let model = model_of(entry).map_err(|error| error.within(&entry.name))?;
            if !model.0.is_empty() {
                models.push((entry, model));
            }
        }
        Ok(Self(models))
    }

    pub fn samples(&self) -> Samples<'_> {
        let first = |slot| self.0.iter().find(|(it, _)| it.slot == slot).map(|(_, model)| model);
        Samples {
            wall: first(Slot::Wall),
            floor: first(Slot::Floor).or(first(Slot::Straight)),
            doorway: first(Slot::Doorway),
            post: first(Slot::Post),
        }
    }

    /// Returns how far the highest piece reaches above the walls.
    pub fn fit(&self, fitter: &Fitter) -> f32 {
        let mut overhang: f32 = 0.0;
        for (entry, model) in &self.0 {
            let is_same_floor =
                |(it, other): &(&Entry, Triangles)| it.slot == Slot::Floor && other.0 == model.0;
            let fit = if entry.slot == Slot::Ceiling && self.0.iter().any(is_same_floor) {
                fitter.fit_floor_as_ceiling(model)
            } else {
                fitter.fit(entry.slot, model)
            };
            overhang = overhang.max(fit.size.overhang);
            apply(fit, entry);
        }
        overhang
    }
}

fn apply(Fit { upside_down, quarter_turns, offset, size }: Fit, entry: &Entry) {
    let option = entry.option.bind();
    option.offset.set(Vector3::from_array(offset));
    option.upside_down.set(upside_down);
    option.turn.set([0.0, -90.0, 180.0, 90.0][usize::from(quarter_turns)]);
    option.stretch.set(Vector3::from_array(size.stretch));
    option.repeat.set(size.repeat.into());
    option.changed("offset");
    for mismatch in size.mismatches {
        warn(&format!("{} {mismatch}; change its scale, or use another piece.", entry.name));
    }
}

fn fit_alike(a: Slot, b: Slot) -> bool {
    let is_floor = |slot: Slot| slot.is_tile() && slot != Slot::Ceiling;
    let is_row = |slot: Slot| slot.is_wall() && slot != Slot::HalfWall;
    a == b || (is_floor(a) && is_floor(b)) || (is_row(a) && is_row(b))
}

/// At the scale that the user gave it.
fn model_of(entry: &Entry) -> Result<Triangles> {
    let option = entry.option.bind().read()?;
    let mut model = triangles_of_scene(&option.scene)?;
    for coordinate in model.0.iter_mut().flatten().flatten() {
        *coordinate *= option.style.scale;
    }
    Ok(model)
}
