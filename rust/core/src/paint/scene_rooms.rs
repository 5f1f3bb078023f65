//! What painters leave to the rooms whose scenes bring their own floor and walls.

use rustc_hash::FxHashMap;

use crate::grid::{CellSet, Direction, Pos};
use crate::model::{Map, Opening};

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
        let mut rooms = Self { cells: CellSet::new(map.size()), halves: FxHashMap::default() };
        let mut tiled = CellSet::new(map.size());
        let mut has_thin_walls = false;
        for placed in &map.templates {
            let Some(walls) = walls_of(placed.template()) else { continue };
            for cell in placed.cells() {
                rooms.cells.insert(cell);
                if walls == SceneWalls::Tiles {
                    tiled.insert(cell);
                }
            }
            if walls != SceneWalls::Tiles {
                has_thin_walls = true;
                for cell in placed.passage_cells() {
                    rooms.cells.insert(cell);
                }
            }
            if walls == SceneWalls::Shared {
                for door in placed.doors() {
                    rooms.take_half_of(door, &map.floor);
                }
            }
        }
        if has_thin_walls {
            // A corridor needs walls of its own where it runs up to a thin one.
            let corridors = map.floor.clone().without(&rooms.cells);
            let beside_corridors = corridors.dilated(3).without(&map.floor);
            rooms.cells = rooms.cells.without(&beside_corridors).with(&tiled);
        }
        rooms
    }

    fn take_half_of(&mut self, door: Opening, floor: &CellSet) {
        for cell in door.cells.cells() {
            // The second room at a door takes its other half, and an unused door has no other.
            if self.halves.remove(&cell).is_some() || !floor.contains(cell) {
                self.cells.insert(cell);
            } else {
                self.halves.insert(cell, door.facing.opposite());
            }
        }
    }
}
