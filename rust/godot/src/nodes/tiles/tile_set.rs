//! Reads tiles and terrains from a TileSet.

use dungeon_core::paint::terrain::{MatchMode, NO_TERRAIN, Terrain, TerrainTile};
use dungeon_core::{Result, invalid};
use godot::classes::tile_set::{CellNeighbor, TerrainMode, TileLayout, TileShape};
use godot::classes::{TileMapLayer, TileSet, TileSetAtlasSource, TileSetScenesCollectionSource};
use godot::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    pub source: i32,
    pub atlas: Vector2i,
    pub alternative: i32,
}

/// In the order of a neighbour mask.
const SQUARE_NEIGHBOURS: [CellNeighbor; 8] = [
    CellNeighbor::RIGHT_SIDE,
    CellNeighbor::BOTTOM_RIGHT_CORNER,
    CellNeighbor::BOTTOM_SIDE,
    CellNeighbor::BOTTOM_LEFT_CORNER,
    CellNeighbor::LEFT_SIDE,
    CellNeighbor::TOP_LEFT_CORNER,
    CellNeighbor::TOP_SIDE,
    CellNeighbor::TOP_RIGHT_CORNER,
];
const DIAMOND_DOWN_NEIGHBOURS: [CellNeighbor; 8] = [
    CellNeighbor::BOTTOM_RIGHT_SIDE,
    CellNeighbor::BOTTOM_CORNER,
    CellNeighbor::BOTTOM_LEFT_SIDE,
    CellNeighbor::LEFT_CORNER,
    CellNeighbor::TOP_LEFT_SIDE,
    CellNeighbor::TOP_CORNER,
    CellNeighbor::TOP_RIGHT_SIDE,
    CellNeighbor::RIGHT_CORNER,
];

/// None for (-1, -1). In a collection of scenes, (n, 0) is the scene at index n.
pub fn plain_tile(
    tile_set: &Gd<TileSet>,
    (source_property, source_id): (&str, i64),
    property: &str,
    atlas: Vector2i,
) -> Result<Option<Tile>> {
    if atlas == crate::convert::NO_CELL {
        return Ok(None);
    }
    let id = i32::try_from(source_id).ok().filter(|&id| tile_set.has_source(id));
    let Some((source, tiles)) = id.and_then(|id| Some((id, tile_set.get_source(id)?))) else {
        return invalid!("{source_property} is {source_id}, but the TileSet has no such source.");
    };
    let tile = match tiles.try_cast::<TileSetScenesCollectionSource>() {
        Ok(scenes) => (atlas.y == 0 && (0..scenes.get_scene_tiles_count()).contains(&atlas.x))
            .then(|| Tile {
                source,
                atlas: Vector2i::ZERO,
                alternative: scenes.get_scene_tile_id(atlas.x),
            }),
        Err(tiles) => tiles.has_tile(atlas).then_some(Tile { source, atlas, alternative: 0 }),
    };
    if tile.is_none() {
        return invalid!(
            "{property} is {atlas}, but source {source} of the TileSet has no tile there."
        );
    }
    Ok(tile)
}

/// The terrain that a tile has in this terrain set.
pub fn terrain_of(tile_set: &Gd<TileSet>, terrain_set: i64, tile: Tile) -> Option<i32> {
    let atlas = tile_set.get_source(tile.source)?.try_cast::<TileSetAtlasSource>().ok()?;
    let data = atlas.get_tile_data(tile.atlas, tile.alternative)?;
    (i64::from(data.get_terrain_set()) == terrain_set).then(|| data.get_terrain())
}

/// The layer's TileSet, if cells that share a side in a level also do on it.
pub fn of_layer(layer: &Gd<TileMapLayer>, property: &str) -> Result<Gd<TileSet>> {
    let Some(tile_set) = layer.get_tile_set() else {
        return invalid!(
            "{property} has no TileSet; give it one, such as the addon's starter/tile_set.tres."
        );
    };
    // Staggered layouts treat odd and even rows differently.
    for cell in [Vector2i::ZERO, Vector2i::RIGHT, Vector2i::DOWN, Vector2i::ONE] {
        let around = layer.clone().get_surrounding_cells(cell);
        if !around.contains(cell + Vector2i::RIGHT) || !around.contains(cell + Vector2i::DOWN) {
            return invalid!(
                "{property} has a TileSet whose tile_layout parts the level's neighbours; set it to \
                 Diamond Down or Diamond Right."
            );
        }
    }
    Ok(tile_set)
}

pub fn terrain(
    tile_set: &Gd<TileSet>,
    terrain_set: i64,
    property: &str,
    terrain: i64,
) -> Result<Terrain<Tile>> {
    let sets = tile_set.get_terrain_sets_count();
    let Some(set) = (0..sets).find(|&set| i64::from(set) == terrain_set) else {
        return invalid!("terrain_set is {terrain_set}, but the TileSet has {sets} terrain sets.");
    };
    let mode = match tile_set.get_terrain_set_mode(set) {
        TerrainMode::CORNERS => MatchMode::Corners,
        TerrainMode::SIDES => MatchMode::Sides,
        _ => MatchMode::CornersAndSides,
    };
    let neighbours = neighbours(tile_set, property)?;
    let id = i32::try_from(terrain).unwrap_or(i32::MAX);
    // Some sets mark only peering bits, and leave every centre empty.
    let mut centred = Vec::new();
    let mut uncentred = Vec::new();
    for source in (0..tile_set.get_source_count()).map(|index| tile_set.get_source_id(index)) {
        let Some(atlas) = tile_set
            .get_source(source)
            .and_then(|atlas| atlas.try_cast::<TileSetAtlasSource>().ok())
        else {
            continue;
        };
        for tile in tiles_of(&atlas, source) {
            let Some(data) = atlas.get_tile_data(tile.atlas, tile.alternative) else { continue };
            if data.get_terrain_set() != set {
                continue;
            }
            let bits = neighbours.map(|way| {
                let is_valid = data.is_valid_terrain_peering_bit(way);
                if is_valid { data.get_terrain_peering_bit(way) } else { NO_TERRAIN }
            });
            let tile = TerrainTile { tile, bits, probability: data.get_probability() };
            if data.get_terrain() == id {
                centred.push(tile);
            } else if data.get_terrain() == NO_TERRAIN && bits.contains(&id) {
                uncentred.push(tile);
            }
        }
    }
    match Terrain::new(id, mode, if centred.is_empty() { &uncentred } else { &centred }) {
        Some(terrain) => Ok(terrain),
        None => {
            invalid!("{property} is {terrain}, but no tile has that terrain in terrain set {set}.")
        }
    }
}

fn tiles_of(atlas: &Gd<TileSetAtlasSource>, source: i32) -> Vec<Tile> {
    let mut tiles = Vec::new();
    for index in 0..atlas.get_tiles_count() {
        let coordinates = atlas.get_tile_id(index);
        for index in 0..atlas.get_alternative_tiles_count(coordinates) {
            let alternative = atlas.get_alternative_tile_id(coordinates, index);
            tiles.push(Tile { source, atlas: coordinates, alternative });
        }
    }
    tiles
}

fn neighbours(tile_set: &Gd<TileSet>, property: &str) -> Result<[CellNeighbor; 8]> {
    let mut diamond = DIAMOND_DOWN_NEIGHBOURS;
    match (tile_set.get_tile_shape(), tile_set.get_tile_layout()) {
        (TileShape::SQUARE, _) => return Ok(SQUARE_NEIGHBOURS),
        (TileShape::ISOMETRIC, TileLayout::DIAMOND_DOWN) => {}
        (TileShape::ISOMETRIC, TileLayout::DIAMOND_RIGHT) => diamond.rotate_right(2),
        _ => {
            return invalid!(
                "{property} needs a TileSet of square tiles, or of isometric ones in a diamond layout."
            );
        }
    }
    Ok(diamond)
}
