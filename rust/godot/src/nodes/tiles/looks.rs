//! Reads a tile painter's properties into a palette.

use dungeon_core::model::Feature;
use dungeon_core::paint::{Kind, runs_under};
use dungeon_core::{Result, invalid};
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;

use super::palette::{Brush, FeatureBrush, Palette, PaletteTerrain};
use super::tile_set;
use crate::nodes::feature_looks::{entry_for, is_named_after};
use crate::property::{Table, Target};
use crate::result::Level;

pub struct Looks {
    pub layer: Target<TileMapLayer>,
    pub wall_layer: Target<TileMapLayer>,
    pub feature_layer: Target<TileMapLayer>,
    pub floor_under_walls: bool,
    pub source_id: i64,
    pub tile_sources: Table<i64, StringName>,
    pub terrain_set: i64,
    /// Each parent comes before the kinds that name it.
    pub kinds: [KindLook; Kind::COUNT],
    pub feature_tiles: Table<Vector2i, StringName>,
    pub feature_terrains: Table<i64, StringName>,
}

pub struct KindLook {
    pub kind: Kind,
    /// A kind with no look of its own takes that of its parent, and joins its parent's terrain.
    pub parent: Option<Kind>,
    /// What its properties' names begin with.
    pub name: &'static str,
    pub tile: Vector2i,
    pub terrain: i64,
}

impl Looks {
    /// With no level, it only checks the properties.
    pub fn palette(&self, level: Option<&Level>) -> Result<Palette> {
        let floor_layer = self.layer.require("layer")?;
        let floor_set = tile_set::of_layer(&floor_layer, "layer")?;
        let or_floor = |target: &Target<TileMapLayer>, property: &str| {
            let layer =
                if target.is_set() { target.require(property)? } else { floor_layer.clone() };
            Ok((tile_set::of_layer(&layer, property)?, layer))
        };
        let (wall_set, wall_layer) = or_floor(&self.wall_layer, "wall_layer")?;
        let (feature_set, feature_layer) = or_floor(&self.feature_layer, "feature_layer")?;
        self.check_source_keys()?;
        let mut palette = Palette {
            floor_layer,
            wall_layer,
            feature_layer,
            brushes: Default::default(),
            features: Vec::new(),
            terrains: Vec::new(),
            floor_under_walls: self.floor_under_walls,
        };
        for &KindLook { kind, parent, name, tile, terrain } in &self.kinds {
            let tiles = if kind.blocks() { &wall_set } else { &floor_set };
            palette.brushes[kind as usize] = if terrain == -1 {
                let inherited = parent.map(|it| palette.brushes[it as usize]).unwrap_or_default();
                let property = format!("{name}_tile");
                self.tile_brush(tiles, &property, &property, tile, inherited)?
            } else {
                self.terrain_brush(&mut palette, tiles, format!("{name}_terrain"), terrain)?
            };
        }
        let has_walls = palette.brushes[Kind::Wall as usize].paints();
        if self.floor_under_walls && has_walls && palette.wall_layer == palette.floor_layer {
            return invalid!(
                "floor_under_walls is on, but a layer holds one tile a cell; set wall_layer to another layer."
            );
        }
        self.add_features(&mut palette, &feature_set, level)?;
        Ok(palette)
    }

    fn check_source_keys(&self) -> Result<()> {
        for (key, _) in self.tile_sources.0.iter_shared() {
            let is_a_kinds =
                self.kinds.iter().any(|it| key == format!("{}_tile", it.name).as_str());
            if !is_a_kinds && !self.feature_tiles.0.contains_key(&key) {
                return invalid!(
                    "tile_sources has the key \"{key}\"; use a property's name, such as wall_tile, or a key of feature_tiles."
                );
            }
        }
        Ok(())
    }

    fn add_features(
        &self,
        palette: &mut Palette,
        tiles: &Gd<TileSet>,
        level: Option<&Level>,
    ) -> Result<()> {
        // Every entry is read, so that a wrong one fails on any seed.
        let mut given = Vec::new();
        for (id, terrain) in self.feature_terrains.0.iter_shared().filter(|it| it.1 != -1) {
            let property = format!("feature_terrains[\"{id}\"]");
            given.push((id, self.terrain_brush(palette, tiles, property, terrain)?));
        }
        for (id, tile) in self.feature_tiles.0.iter_shared() {
            let property = format!("feature_tiles[\"{id}\"]");
            let key = id.to_string();
            given.push((id, self.tile_brush(tiles, &property, &key, tile, Brush::default())?));
        }
        let Some(level) = level else { return Ok(()) };
        let features = level.feature_kinds();
        for feature in features {
            let brush =
                entry_for(&given, feature).or_else(|| self.brush_by_name(palette, tiles, feature));
            let lies_above =
                |&it: &usize| runs_under(level.feature_rules(), feature, &features[it]);
            let runs_under = (0..features.len()).filter(lies_above).collect();
            palette.features.push(FeatureBrush { brush, footing: feature.footing, runs_under });
        }
        Ok(())
    }

    /// A painter of walls alone leaves the features to the one that paints the floor.
    fn brush_by_name(
        &self,
        palette: &mut Palette,
        tiles: &Gd<TileSet>,
        feature: &Feature,
    ) -> Option<Brush> {
        let set =
            (0..tiles.get_terrain_sets_count()).find(|&it| i64::from(it) == self.terrain_set)?;
        let is_named = |&it: &i32| is_named_after(&tiles.get_terrain_name(set, it), feature);
        let terrain = (0..tiles.get_terrains_count(set)).find(is_named)?;
        if !palette.brushes[Kind::Room as usize].paints() {
            return None;
        }
        let property = format!("The terrain \"{}\"", tiles.get_terrain_name(set, terrain));
        self.terrain_brush(palette, tiles, property, terrain.into()).ok()
    }

    /// `key` is the tile's in `tile_sources`.
    fn tile_brush(
        &self,
        tiles: &Gd<TileSet>,
        property: &str,
        key: &str,
        atlas: Vector2i,
        inherited: Brush,
    ) -> Result<Brush> {
        let (source_property, source) = match self.tile_sources.0.get(&StringName::from(key)) {
            Some(source) => (format!("tile_sources[\"{key}\"]"), source),
            None => ("source_id".into(), self.source_id),
        };
        let own = tile_set::plain_tile(tiles, (&source_property, source), property, atlas)?;
        let tile = own.or(inherited.tile);
        let tile_terrain = tile.and_then(|it| tile_set::terrain_of(tiles, self.terrain_set, it));
        Ok(Brush { tile, tile_terrain, ..inherited })
    }

    fn terrain_brush(
        &self,
        palette: &mut Palette,
        tiles: &Gd<TileSet>,
        property: String,
        terrain: i64,
    ) -> Result<Brush> {
        let terrain = tile_set::terrain(tiles, self.terrain_set, &property, terrain)?;
        let entry = PaletteTerrain { property, tile_set: tiles.instance_id(), terrain };
        Ok(Brush { terrain: Some(palette.add_terrain(entry)), ..Brush::default() })
    }
}
