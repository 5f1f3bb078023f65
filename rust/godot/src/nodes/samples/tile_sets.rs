//! Whether two TileSets can stand for each other.
//!
//! A TileSet that is built into a sample is copied into each scene that saves a layer with it, so
//! the same one may come as several objects.

use godot::classes::{
    Texture2D, TileData, TileMapLayer, TileSet, TileSetAtlasSource, TileSetScenesCollectionSource,
    TileSetSource,
};
use godot::global::var_to_bytes_with_objects;
use godot::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::nodes::tiles::tile_set::Tile;

/// The hidden metadata of a layer that a painter has made: the [`Origin`] of its TileSet.
pub const ORIGIN: &str = "_dungeon_tile_set";
/// The bits of an alternative that flip and transpose it.
const TRANSFORM_FLAGS: i32 = 0x7000;

/// By which a copy of a TileSet is known again.
#[derive(PartialEq)]
pub struct Origin {
    pub path: GString,
    /// Of its content, if scenes would copy it. Otherwise 0.
    pub digest: i64,
}

impl Origin {
    pub fn of(tile_set: &Gd<TileSet>) -> Self {
        let path = tile_set.get_path();
        if !path.contains("::") {
            return Self { path, digest: 0 };
        }
        let content = var_to_bytes_with_objects(&tile_set.to_variant());
        Self { path, digest: xxh3_64(content.as_slice()) as i64 }
    }

    /// None unless a painter has made the layer.
    pub fn noted_on(layer: &Gd<TileMapLayer>) -> Option<Self> {
        if !layer.has_meta(ORIGIN) {
            return None;
        }
        let note: VarArray = layer.get_meta(ORIGIN).try_to().ok()?;
        Some(Self { path: note.get(0)?.try_to().ok()?, digest: note.get(1)?.try_to().ok()? })
    }

    pub fn note_on(&self, layer: &mut Gd<TileMapLayer>) {
        layer.set_meta(ORIGIN, &varray![&self.path, self.digest].to_variant());
    }
}

pub fn is_built_in(tile_set: &Gd<TileSet>) -> bool {
    tile_set.get_path().is_empty() || tile_set.get_path().contains("::")
}

pub fn has_tile(tile_set: &Gd<TileSet>, tile: Tile) -> bool {
    source_of(tile_set, tile).is_some_and(|source| {
        source.has_tile(tile.atlas)
            && source.has_alternative_tile(tile.atlas, tile.alternative & !TRANSFORM_FLAGS)
    })
}

/// None for a scene, and for a tile that the TileSet lacks.
pub fn data_of(tile_set: &Gd<TileSet>, tile: Tile) -> Option<Gd<TileData>> {
    let source = source_of(tile_set, tile).filter(|_| has_tile(tile_set, tile))?;
    let atlas = source.try_cast::<TileSetAtlasSource>().ok()?;
    atlas.get_tile_data(tile.atlas, tile.alternative & !TRANSFORM_FLAGS)
}

/// Whether each of these tiles shows the same picture in both.
pub fn look_alike(a: &Gd<TileSet>, b: &Gd<TileSet>, tiles: impl Iterator<Item = Tile>) -> bool {
    // Comparing pixels is slow, so each pair of textures is compared once.
    let mut alike_sources = Vec::new();
    for tile in tiles {
        let (Some(own), Some(other)) = (Appearance::of(a, tile), Appearance::of(b, tile)) else {
            return false;
        };
        if own.details != other.details {
            return false;
        }
        if !alike_sources.contains(&tile.source) {
            if own.texture != other.texture && pixels(own.texture) != pixels(other.texture) {
                return false;
            }
            alike_sources.push(tile.source);
        }
    }
    true
}

struct Appearance {
    texture: Option<Gd<Texture2D>>,
    /// Its part of the texture and its tint, or the path of its scene.
    details: VarArray,
}

impl Appearance {
    fn of(tile_set: &Gd<TileSet>, tile: Tile) -> Option<Self> {
        let source = source_of(tile_set, tile).filter(|_| has_tile(tile_set, tile))?;
        match source.try_cast::<TileSetAtlasSource>() {
            Ok(atlas) => {
                let region = atlas.get_tile_texture_region(tile.atlas);
                let details = varray![region, data_of(tile_set, tile)?.get_modulate()];
                Some(Self { texture: atlas.get_texture(), details })
            }
            Err(other) => {
                let scenes = other.try_cast::<TileSetScenesCollectionSource>().ok()?;
                let scene = scenes.get_scene_tile_scene(tile.alternative & !TRANSFORM_FLAGS);
                let path = scene.map(|scene| scene.get_path()).filter(|it| !it.contains("::"));
                Some(Self { texture: None, details: varray![&path.unwrap_or_default()] })
            }
        }
    }
}

fn pixels(texture: Option<Gd<Texture2D>>) -> Option<PackedByteArray> {
    Some(texture?.get_image()?.get_data())
}

fn source_of(tile_set: &Gd<TileSet>, tile: Tile) -> Option<Gd<TileSetSource>> {
    if tile_set.has_source(tile.source) { tile_set.get_source(tile.source) } else { None }
}
