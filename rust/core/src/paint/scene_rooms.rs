//! What painters leave to the rooms whose scenes bring their own floor and walls.

use rustc_hash::FxHashMap;

use crate::grid::{CellSet, Direction, Pos};
use crate::model::Map;

/// Where a scene's outer walls stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneWalls {
    /// They fill their cells.
    Tiles,
    /// Anywhere in their cells, perhaps only on the inner edge.
    Thin,
    /// The scene ends in the middle of their cells, and of its doors' cells.
    Shared,
}

pub struct SceneRooms {
    /// The cells that no painter paints.
    pub cells: CellSet,
    /// The cells of floor of which a scene takes half, each with the side of that half.
    pub halves: FxHashMap<Pos, Direction>,
}

impl SceneRooms {
    /// `walls_of` takes a template's index, and gives none if it has no such scene.
    pub fn new(map: &Map, walls_of: impl Fn(usize) -> Option<SceneWalls>) -> Self {
        let (mut cells, mut halves) = (CellSet::new(map.size()), FxHashMap::default());
        let (mut tiled, mut has_thin_walls) = (cells.clone(), false);
        for placed in &map.templates {
            let Some(walls) = walls_of(placed.template()) else { continue };
            placed.cells().for_each(|cell| cells.insert(cell));
            if walls == SceneWalls::Tiles {
                placed.cells().for_each(|cell| tiled.insert(cell));
                continue;
            }
            has_thin_walls = true;
            placed.passage_cells().for_each(|cell| cells.insert(cell));
            for door in placed.doors().filter(|_| walls == SceneWalls::Shared) {
                for cell in door.cells.cells() {
                    // The second room at a door takes its other half.
                    let is_whole = halves.remove(&cell).is_some() || !map.floor.contains(cell);
                    if is_whole {
                        cells.insert(cell);
                    } else {
                        halves.insert(cell, door.facing.opposite());
                    }
                }
            }
        }
        if has_thin_walls {
            // A corridor needs walls of its own where it runs up to a thin one.
            let beside_corridors = map.floor.clone().without(&cells).dilated(3).without(&map.floor);
            cells = cells.without(&beside_corridors).with(&tiled);
        }
        Self { cells, halves }
    }
}
