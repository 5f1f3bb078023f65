//! What a template reads from its scene, and how it knows that the scene has changed since.

use dungeon_core::grid::Pos;
use dungeon_core::model::Role;
use dungeon_core::paint::SceneWalls;
use dungeon_core::template::ScannedRoom;
use dungeon_core::{Result, invalid};
use godot::init::is_main_thread;
use godot::prelude::*;

use super::geometry::has_placeholder;
use super::scene_instance::SceneInstance;
use super::scene_scanner::ScanOptions;
use super::scene_sockets::SceneSockets;
use super::template::DungeonRoomTemplate;
use super::tile_physics::{AMBIGUOUS_LAYERS, SolidLayers, roles_in};
use super::{scene_reader, scene_scanner};
use crate::convert::{cell, warn};
use crate::editor::undo::Action;

/// Set in the digest of every reading that is made today. A stored pattern whose digest lacks it
/// was read with no tool script run and every door's name trusted, and is checked in that way.
const THOROUGH: i64 = 1 << 32;

impl DungeonRoomTemplate {
    /// Whether its scene is read from meshes and collision, and not from tiles.
    pub fn is_measured(&self) -> bool {
        self.scene_cell_size.get() != 0.0 && self.scene.get().is_some()
    }

    pub fn brings_tiles(&self) -> bool {
        self.scene_has_tiles.get() && self.scene.get().is_some()
    }

    /// None if painters build the room.
    pub fn scene_walls(&self) -> Option<SceneWalls> {
        if !self.brings_tiles() {
            return None;
        }
        Some(match (self.is_measured(), self.wall_to_wall.get()) {
            (false, _) => SceneWalls::Tiles,
            (true, false) => SceneWalls::Thin,
            (true, true) => SceneWalls::Shared,
        })
    }

    /// From the upper floor of a stair room's scene to its lower; 0 for any other.
    pub fn storey_height(&self) -> f32 {
        if self.is_measured() { self.scene_drop.get() as f32 } else { 0.0 }
    }

    pub(super) fn floor_heights(&self) -> Vec<(Pos, i32)> {
        if !self.is_measured() {
            return Vec::new();
        }
        let saved = self.scene_heights.get();
        saved
            .as_slice()
            .as_chunks()
            .0
            .iter()
            .map(|&[x, y, parts]| (Pos::new(x, y), parts))
            .collect()
    }

    /// How high a step is in its scene, if that has doors at different heights.
    pub fn step_rise(&self) -> Option<f32> {
        let has_relief = self.is_measured() && !self.scene_heights.get().is_empty();
        has_relief.then(|| self.scene_step_rise.get() as f32)
    }

    pub(super) fn require_own_floor(&self) -> Result<()> {
        if self.step_rise().is_some() && !self.brings_tiles() {
            return invalid!(
                "scene_has_tiles is off, but no painter can build the slopes of scene; turn it on."
            );
        }
        Ok(())
    }

    pub(super) fn check_measures(&self) -> Result<()> {
        let size = self.scene_cell_size.get();
        if size != 0.0 && !(0.1..=10_000.0).contains(&size) {
            return invalid!("scene_cell_size is {size}; set it to 0, or from 0.1 to 10000.");
        }
        let rise = self.scene_step_rise.get();
        if rise != 0.0 && !(0.05..=1000.0).contains(&rise) {
            return invalid!("scene_step_rise is {rise}; set it to 0, or from 0.05 to 1000.");
        }
        SolidLayers::of_mask(self.tile_collision_mask.get())?;
        let offset = self.scene_offset.get();
        if !offset.is_finite() {
            return invalid!("scene_offset is {offset}; make it finite.");
        }
        Ok(())
    }

    pub(super) fn fill_from_scene(&self) -> Result<()> {
        let (reading, origin, sockets) = self.reading(self.instance()?, true)?;
        if !sockets.is_empty() {
            self.sockets.set(sockets.to_table());
        }
        self.pattern.set(GString::from(&reading.pattern));
        self.lower_pattern.set(GString::from(&reading.lower_pattern));
        self.scene_origin.set(origin);
        self.scene_offset.set(Vector3::from_array(reading.offset));
        self.scene_drop.set(reading.drop.into());
        let heights =
            reading.floor_heights.iter().flat_map(|&(cell, parts)| [cell.x, cell.y, parts]);
        self.scene_heights.set(heights.collect());
        self.scene_has_tiles.set(true);
        self.warn_of_ambiguous_layers();
        self.scene_digest.set(self.digest(&reading, origin, &sockets) | THOROUGH);
        Ok(())
    }

    fn warn_of_ambiguous_layers(&self) {
        if self.tile_collision_mask.get() == 0
            && let Ok(instance) = self.instance()
            && roles_in(&instance.root).patches != 0
        {
            warn(&format!("scene may have been misread. {AMBIGUOUS_LAYERS}"));
        }
    }

    /// Fails if the scene has changed since the pattern was read from it. That takes an instance
    /// of the scene, so generating does not ask.
    pub fn check_scene(&self) -> Result<()> {
        let known = self.scene_digest.get();
        let Some(scene) = self.scene.get().0.filter(|_| known != 0 && is_main_thread()) else {
            return Ok(());
        };
        if self.is_scene_checked.get() {
            return Ok(());
        }
        if self.still_reads_as(known) {
            // Its meshes take long to read, and a game does not change its scenes' files.
            let is_fixed = !Action::is_recorded() && !scene.get_path().is_empty();
            self.is_scene_checked.set(self.is_measured() && is_fixed);
            return Ok(());
        }
        let or_settings = if self.is_measured() { ", or how it is to be read," } else { "" };
        invalid!(
            "scene{or_settings} has changed since pattern was read from it; press \"Read pattern \
             from scene\", or call read_scene()."
        )
    }

    fn still_reads_as(&self, digest: i64) -> bool {
        let Ok(instance) = self.instance() else { return false };
        let is_thorough = digest & THOROUGH != 0;
        // In a game a tool script may act as it does not in the editor, and a server may lack meshes.
        // The pattern is what every peer builds from, so it is trusted then.
        if !Action::is_recorded() {
            let lacks_meshes =
                self.is_measured() && has_placeholder(&scene_scanner::meshes_in(&instance.nodes()));
            if lacks_meshes || (is_thorough && instance.has_tool_scripts()) {
                return true;
            }
        }
        self.reading(instance, is_thorough).is_ok_and(|(reading, origin, sockets)| {
            self.digest(&reading, origin, &sockets) == digest & !THOROUGH
        })
    }

    /// The first release kept no digest, so there only the walls can be compared.
    pub fn differs_from_its_tiles(&self) -> bool {
        if self.scene_digest.get() != 0 || self.scene_walls() != Some(SceneWalls::Tiles) {
            return false;
        }
        let reading = self.instance().and_then(|instance| self.reading(instance, false));
        let Ok((read, ..)) = reading else { return false };
        walls_of(&read.pattern) != walls_of(&self.pattern.get().to_string())
    }

    fn instance(&self) -> Result<SceneInstance> {
        match &self.scene.get().0 {
            Some(scene) => SceneInstance::of(scene),
            None => invalid!("scene is not set; assign the room's scene."),
        }
    }

    /// With the scene's cell at the pattern's top left, if it has tiles.
    fn reading(
        &self,
        mut instance: SceneInstance,
        is_thorough: bool,
    ) -> Result<(ScannedRoom, Vector2i, SceneSockets)> {
        let mut template = self.unchecked()?;
        let given = SolidLayers::of_mask(self.tile_collision_mask.get())?;
        if is_thorough {
            instance.run_tool_scripts()?;
        }
        let sockets =
            SceneSockets::of(&scene_reader::door_nodes(&instance.nodes()), &template.legend)?;
        template.sockets = sockets.to_core();
        if self.is_measured() {
            let options = ScanOptions {
                cell_size: self.scene_cell_size.get() as f32,
                step_rise: self.scene_step_rise.get() as f32,
                wall_to_wall: self.wall_to_wall.get(),
                trusts_names: !is_thorough,
            };
            let scan =
                |solid| scene_scanner::read(&instance.root, &template, &sockets, &options, solid);
            return Ok((
                SolidLayers::read_room(given, &instance.root, scan)?,
                Vector2i::ZERO,
                sockets,
            ));
        }
        if template.role == Role::Stairs {
            return invalid!(
                "scene_cell_size is 0, but a stair room is read from its meshes; set it."
            );
        }
        let (pattern, origin) = SolidLayers::read_room(given, &instance.root, |solid| {
            scene_reader::read(&instance.root, &template.legend, &sockets, solid)?
                .to_pattern(&template)
        })?;
        Ok((ScannedRoom { pattern, ..ScannedRoom::default() }, cell(origin), sockets))
    }

    /// Never 0.
    fn digest(&self, reading: &ScannedRoom, origin: Vector2i, sockets: &SceneSockets) -> i64 {
        let ScannedRoom { pattern, lower_pattern, offset, drop, floor_heights } = reading;
        let mut text = format!("{} {} {pattern}", origin.x, origin.y);
        if self.is_measured() {
            // Coarser than the rounding errors in which platforms may differ.
            let lengths = [offset[0], offset[1], offset[2], *drop];
            let lengths = lengths.map(|it| (it * 64.0 + 0.37).floor() as i64);
            text += &format!("{lower_pattern} {lengths:?} {}", self.wall_to_wall.get());
        }
        for (cell, parts) in floor_heights {
            text += &format!(" {cell} {}", (parts + 3).div_euclid(10));
        }
        text += &sockets.digest_text();
        (xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 32 | 1) as i64
    }
}

/// The columns of each row that are wall.
fn walls_of(pattern: &str) -> Vec<Vec<usize>> {
    let mut rows = Vec::new();
    for row in pattern.trim_matches('\n').lines() {
        let walls = row.chars().enumerate().filter(|&(_, symbol)| symbol == '#');
        rows.push(walls.map(|(column, _)| column).collect());
    }
    rows
}
