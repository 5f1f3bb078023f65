//! The finish of the places where corridors meet templates.

use crate::analysis::reach::Reach;
use crate::connect::JoinHints;
use crate::grid::{CellSet, Direction, Pos};
use crate::model::{LADDER, Map, Marker, Movement, Opening};

pub fn finish(map: &mut Map, hints: &JoinHints, corridor_width: i32, movement: Movement) {
    if map.templates.is_empty() {
        return;
    }
    if !hints.joins_door_to_door() {
        open_used_doors_wholly(map);
    }
    fill_passages_of_unused_doors(map);
    if corridor_width > 1 {
        fill_pockets_behind_walls(map, movement);
    }
    if movement.is_platformer() {
        extend_ladders_through_doors(map);
    }
}

fn used_doors(map: &Map) -> Vec<Opening> {
    let doors = map.templates.iter().flat_map(|placed| placed.doors());
    doors.filter(|door| map.floor.touches(door.cells)).collect()
}

/// A door is as wide as it was drawn, however narrow the corridor that reaches it.
fn open_used_doors_wholly(map: &mut Map) {
    for door in used_doors(map) {
        map.dig(door.cells.intersection(map.size().interior()));
    }
}

/// An unused door leaves no niche in a thick wall.
fn fill_passages_of_unused_doors(map: &mut Map) {
    for placed in &map.templates {
        for passage in &placed.shape.door_passages {
            let door = placed.shape.doors[passage.door].moved(placed.origin);
            if !map.floor.touches(door.cells) {
                map.floor.remove(passage.cell + placed.origin);
            }
        }
    }
}

/// A wide corridor also digs beyond a template's wall, where that has a notch.
fn fill_pockets_behind_walls(map: &mut Map, movement: Movement) {
    let mut reach = Reach::new(map.walkable(), movement.of_a_point());
    for room in &map.rooms {
        reach.spread(room.anchor, |_| ());
    }
    // Alcoves are out of reach on purpose.
    for cell in map.alcove_cells() {
        reach.reached.insert(cell);
    }
    map.floor = reach.reached;
}

/// A ladder that ends under an open hatch goes on through it.
fn extend_ladders_through_doors(map: &mut Map) {
    let ladders = CellSet::from_cells(map.size(), map.marker_cells(LADDER));
    for door in used_doors(map).into_iter().filter(|door| door.facing == Direction::North) {
        for top in door.cells.cells().filter(|&cell| map.floor.contains(cell)) {
            // The hatch is as deep as the wall is thick, and the room's floor ends it.
            let column = (0..).map(|depth| top + Pos::new(0, depth));
            let hatch: Vec<Pos> = column.take_while(|&cell| map.is_corridor(cell)).collect();
            if hatch.last().is_some_and(|cell| ladders.contains(cell.step(Direction::South))) {
                map.markers
                    .extend(hatch.into_iter().map(|cell| Marker { id: LADDER.into(), cell }));
            }
        }
    }
}
