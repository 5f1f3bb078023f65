//! What painters leave to the rooms whose scenes bring their own floor and walls.

use rustc_hash::FxHashMap;

use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Direction, Pos, Size};
use crate::model::{Map, Movement, Opening, PlacedTemplate};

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
            for cell in placed.cells().chain(hollows(placed, &map.floor)) {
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
            // The way in from outside is the scene's to open.
            for door in placed.outside_doors() {
                rooms.cells.insert_rect(door.cells);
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

/// The blank cells that a room encloses, such as the inside of a thick pillar. None if the level
/// has floor there, whose walls are not the scene's.
fn hollows(placed: &PlacedTemplate, floor: &CellSet) -> Vec<Pos> {
    // Walls that the pattern only implies lie one cell outside it, and the outside beyond them.
    let area = placed.bounds().grown(2);
    let doors = placed.doors().flat_map(|door| door.cells.cells());
    let drawn = placed.cells().chain(placed.passage_cells()).chain(doors);
    let size = Size::new(area.width + 2, area.height + 2);
    let corner = area.origin() - Pos::new(1, 1);
    let mut blank = CellSet::new(size);
    blank.insert_rect(size.interior());
    for cell in drawn {
        blank.remove(cell - corner);
    }
    let enclosed = Reach::from(blank, Movement::default(), Pos::new(1, 1)).waiting;
    let cells: Vec<Pos> = enclosed.cells().map(|cell| cell + corner).collect();
    if cells.iter().any(|&cell| floor.contains(cell)) { Vec::new() } else { cells }
}
