//! The straight hops that take an agent through a one-way door, which a mesh cannot hold.

use crate::grid::{CellSet, Pos, Rect};
use crate::model::{Door, Movement};
use crate::sorting::OrderBy;

/// From each cell at which the player stands just behind the door, to the nearest one just ahead.
///
/// `passable` is where the player fits with the door open, and `standable` with it shut.
pub fn crossings(
    door: &Door,
    movement: Movement,
    passable: &CellSet,
    standable: &CellSet,
) -> Vec<[Pos; 2]> {
    // A wide body is in the door from every cell at which it covers a part of it.
    let covering = |&cell: &Pos| movement.cells_covering(Rect::cell(cell)).cells();
    let mut inside: Vec<Pos> =
        door.cells.iter().flat_map(covering).filter(|&cell| passable.contains(cell)).collect();
    inside.order_by(|cell| (cell.y, cell.x));
    inside.dedup();
    let [entries, exits] = [door.facing.opposite(), door.facing].map(|way| {
        let beside = inside.iter().map(|cell| cell.step(way));
        beside.filter(|&cell| standable.contains(cell)).collect::<Vec<Pos>>()
    });
    let mut crossings = Vec::new();
    for entry in entries {
        if let Some(&exit) = exits.iter().min_by_key(|exit| exit.manhattan(entry)) {
            crossings.push([entry, exit]);
        }
    }
    crossings
}
