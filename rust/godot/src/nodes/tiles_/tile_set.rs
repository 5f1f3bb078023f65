//! Reads tiles and terrains from a TileSet.

use dungeon_core::paint::autotile::{Autotiler, MatchMode, TerrainTile};
use dungeon_core::{Result, invalid};
use godot::classes::tile_set::{CellNeighbor, TerrainMode, TileLayout, TileShape};
use godot::classes::{TileSet, TileSetAtlasSource};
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

/// None for (-1, -1).
pub fn plain_tile(
    tile_set: &Gd<TileSet>,
    source_id: i64,
    property: &str,
    atlas: Vector2i,
) -> Result<Option<Tile>> {
    if atlas == crate::convert::NO_CELL {
        return Ok(None);
    }
    let id = i32::try_from(source_id).ok().filter(|&id| tile_set.has_source(id));
    let Some((source, tiles)) = id.and_then(|id| Some((id, tile_set.get_source(id)?))) else {
        return invalid!("source_id is {source_id}, but the TileSet has no such source.");
    };
    if !tiles.has_tile(atlas) {
        return invalid!(
            "{property} is {atlas}, but source {source} of the TileSet has no tile there."
        );
    }
    Ok(Some(Tile { source, atlas, alternative: 0 }))
}

pub fn terrain(
    tile_set: &Gd<TileSet>,
    terrain_set: i64,
    property: &str,
    terrain: i64,
) -> Result<Autotiler<Tile>> {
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
    let mut tiles = Vec::new();
    for source in (0..tile_set.get_source_count()).map(|index| tile_set.get_source_id(index)) {
        let Some(atlas) = tile_set
            .get_source(source)
            .and_then(|atlas| atlas.try_cast::<TileSetAtlasSource>().ok())
        else {
            continue;
        };
        for tile in tiles_of(&atlas, source) {
            let Some(data) = atlas.get_tile_data(tile.atlas, tile.alternative) else { continue };
            if data.get_terrain_set() == set && i64::from(data.get_terrain()) == terrain {
                let is_own = |way: CellNeighbor| {
                    data.is_valid_terrain_peering_bit(way)
                        && i64::from(data.get_terrain_peering_bit(way)) == terrain
                };
                let shape = neighbours
                    .iter()
                    .rev()
                    .fold(0, |shape, &way| shape << 1 | u8::from(is_own(way)));
                tiles.push(TerrainTile { tile, shape, probability: data.get_probability() });
            }
        }
    }
    Autotiler::new(mode, &tiles).map_or_else(
        || invalid!("{property} is {terrain}, but no tile has that terrain in terrain set {set}."),
        Ok,
    )
}

fn tiles_of(atlas: &Gd<TileSetAtlasSource>, source: i32) -> impl Iterator<Item = Tile> {
    (0..atlas.get_tiles_count()).map(|index| atlas.get_tile_id(index)).flat_map(
        move |coordinates| {
            let alternatives = 0..atlas.get_alternative_tiles_count(coordinates);
            alternatives.map(move |index| Tile {
                source,
                atlas: coordinates,
                alternative: atlas.get_alternative_tile_id(coordinates, index),
            })
        },
    )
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
