//! Fills a kit's lists from files and folders.

use dungeon_core::paint::kit::fit::Fitter;
use dungeon_core::paint::kit::sort::{SortedModel, sort};
use dungeon_core::paint::kit::{Candidate, Slot};
use dungeon_core::{Result, invalid};
use godot::classes::{DirAccess, ResourceLoader};
use godot::prelude::*;

use super::fitting::{Entry, Measured, fit_all};
use super::{DungeonKit, LIST_SIZE};
use crate::settings::scene_instance::parts_of_scene;
use crate::settings::scene_option::DungeonSceneOption;

/// Kits often come in several of these. Of the files with one name, the earliest format is taken.
const FORMATS: [&str; 10] =
    ["tscn", "scn", "glb", "gltf", "blend", "fbx", "dae", "obj", "mesh", "res"];
const MAX_MODELS: usize = 1000;
const MAX_FOLDERS: usize = 1000;

impl DungeonKit {
    /// Returns a line for each model that it left out.
    pub(super) fn sort_in(&self, paths: &[GString]) -> Result<Vec<String>> {
        let old = self.entries()?;
        let measured = Measured::new(&old)?;
        let mut left_out = Vec::new();
        let mut sources = Vec::new();
        let mut candidates = Vec::new();
        for path in model_files(paths)? {
            if old.iter().any(|entry| path_of(&entry.option.bind()) == Some(path.clone())) {
                continue;
            }
            match read_model(&path) {
                Ok((source, candidate)) => {
                    sources.push(source);
                    candidates.push(candidate);
                }
                Err(error) => left_out.push(format!("{}: {error}", name_of(&path))),
            }
        }

        let samples = measured.samples();
        let has_sizes = samples.wall.or(samples.floor).is_some();
        let known = has_sizes.then(|| Fitter::new(samples, self.grid()));
        let filled: Vec<Slot> = old.iter().map(|entry| entry.slot).collect();
        let mut sorted = sort(&candidates, known.clone(), &filled, self.grid());
        for (index, refusal) in &sorted.refused {
            left_out.push(format!("{}: {refusal}.", name_of(&sources[*index].get_path())));
        }
        // Few kits have a ceiling, and without one the sky shows.
        let first_of = |slot| sorted.placed.iter().copied().find(|it| it.slot == slot);
        let roof = first_of(Slot::Floor).filter(|_| !has_sizes && !filled.contains(&Slot::Ceiling));
        let roof = roof.filter(|_| first_of(Slot::Ceiling).is_none());
        sorted.placed.extend(roof.map(|floor| SortedModel {
            slot: Slot::Ceiling,
            weight: 1,
            ..floor
        }));

        let mut added = Vec::new();
        for SortedModel { index, slot, weight } in sorted.placed {
            let mut option = option_of(&sources[index]);
            option.set("weight", &weight.to_variant());
            let name = name_of(&sources[index].get_path());
            added.push(Entry { name, slot, feature: None, option });
        }
        if added.is_empty() {
            return Ok(left_out);
        }
        let lists = lists_with(self, &added)?;
        match known {
            Some(fitter) => {
                let overhang = Measured::new(&added)?.fit(&fitter);
                self.store_overhang(overhang.max(self.overhang.get() as f32));
            }
            None => self.set_sizes(fit_all(&added, self.grid())?),
        }
        if old.is_empty() {
            self.close_cracks.set(true);
        }
        if roof.is_some() {
            self.open_from_above.set(true);
        }
        for (property, list) in lists {
            self.to_gd().set(property, &list.to_variant());
        }
        Ok(left_out)
    }
}

type OptionList = Array<Option<Gd<DungeonSceneOption>>>;

/// The lists that grow. They are copies, since the editor's history keeps the old ones.
fn lists_with(kit: &DungeonKit, added: &[Entry]) -> Result<Vec<(&'static str, OptionList)>> {
    let mut lists = Vec::new();
    for (property, slot, old) in kit.lists() {
        let mut list = old.0.duplicate_shallow();
        for entry in added.iter().filter(|entry| entry.slot == slot) {
            list.push(Some(&entry.option));
        }
        LIST_SIZE.check(list.len() as i64).map_err(|error| error.within(property))?;
        if list.len() > old.0.len() {
            lists.push((property, list));
        }
    }
    Ok(lists)
}

/// Sorted by name, with each name once.
fn model_files(paths: &[GString]) -> Result<Vec<GString>> {
    let format_of = |path: &GString| {
        FORMATS.iter().position(|&format| path.get_extension().to_lower() == format)
    };
    let mut files = Vec::new();
    let mut waiting = paths.to_vec();
    let mut folders = 0;
    while let Some(path) = waiting.pop() {
        if DirAccess::dir_exists_absolute(&path) {
            folders += 1;
            let names = ResourceLoader::singleton().list_directory(&path);
            waiting.extend(names.as_slice().iter().map(|name| path.path_join(name)));
        } else if paths.contains(&path) && !ResourceLoader::singleton().exists(&path) {
            return invalid!("paths has \"{path}\", which is no model or folder of the project.");
        } else if let Some(format) = format_of(&path) {
            files.push((name_of(&path), format, path.to_string()));
        }
        if folders > MAX_FOLDERS {
            return invalid!("paths holds more than {MAX_FOLDERS} folders; choose the kit's own.");
        }
    }
    files.sort();
    files.dedup_by(|later, first| later.0 == first.0 && (later.1 != first.1 || later.2 == first.2));
    if !(1..=MAX_MODELS).contains(&files.len()) {
        return invalid!(
            "paths holds {} models; choose from 1 to {MAX_MODELS} scenes or meshes.",
            files.len()
        );
    }
    Ok(files.iter().map(|(.., path)| GString::from(path)).collect())
}

/// Up to the first dot, since some files are named like `wall.gltf.glb`.
fn name_of(path: &GString) -> String {
    path.get_file().to_string().split('.').next().unwrap_or_default().to_string()
}

fn path_of(option: &DungeonSceneOption) -> Option<GString> {
    option.scene.get().0.map(Gd::upcast).or(option.art.get().0).map(|source| source.get_path())
}

fn read_model(path: &GString) -> Result<(Gd<Resource>, Candidate)> {
    let is_model = |it: &Gd<Resource>| it.is_class("PackedScene") || it.is_class("Mesh");
    let Some(source) = ResourceLoader::singleton().load(path).filter(is_model) else {
        return invalid!("is not a scene or a mesh.");
    };
    let scene = option_of(&source).bind().read()?.scene;
    Ok((source, Candidate::new(&name_of(path), parts_of_scene(&scene)?)))
}

fn option_of(source: &Gd<Resource>) -> Gd<DungeonSceneOption> {
    let mut option = DungeonSceneOption::new_gd();
    let property = if source.is_class("PackedScene") { "scene" } else { "art" };
    option.set(property, &source.to_variant());
    // The inspector shows it on the folded option.
    option.set_name(&name_of(&source.get_path()));
    option
}
