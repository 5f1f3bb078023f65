//! How deep the cells lie wherever that can change from one to the next.
//!
//! All cells of a room are equally deep, so its inner cells need no depth: a flood can cross them.

use crate::analysis::UNREACHED;
use crate::grid::CellSet;
use crate::model::{Map, Movement};

/// In place of a depth, for a cell that a search need not look at, or not again.
pub const SEEN: i32 = UNREACHED - 1;

pub struct Depths {
    /// Room cells, of which any two that touch lie in one room.
    pub room_floor: CellSet,
    /// The other walkable cells, those beside them, and those that were asked for.
    pub border: CellSet,
    /// A cell's distance, or in a room the least of the room's. [`SEEN`] off the border.
    pub depths: Vec<i32>,
}

impl Depths {
    /// `wanted` must hold the cell at which the `distances` start.
    pub fn new(map: &Map, movement: Movement, distances: &[i32], wanted: &CellSet) -> Self {
        let walkable = map.walkable();
        let room_floor = room_floor(map, &walkable, movement);
        let rest = walkable.clone().without(&room_floor);
        let beside = if movement.joins_corners() { rest.dilated(3) } else { rest.beside() };
        let border = beside.with(&rest).with(wanted).within(&walkable);

        // Each cell's room plus one. Corridors share the entry for 0, which is never used.
        let numbers = map.room_numbers();
        // A walk enters a room on its border, so its nearest cell is there. A room that no walk
        // reaches lies deeper than all others.
        let mut room_depths = vec![i32::MAX; map.rooms.len() + 1];
        for cell in border.indices() {
            if distances[cell] != UNREACHED {
                let depth = &mut room_depths[numbers[cell] as usize];
                *depth = distances[cell].min(*depth);
            }
        }

        let mut depths = vec![SEEN; distances.len()];
        for cell in border.indices() {
            depths[cell] = match numbers[cell] {
                0 => distances[cell],
                number => room_depths[number as usize],
            };
        }
        Self { room_floor, border, depths }
    }
}

/// The walkable cells of rooms. Where two rooms touch, the earlier of each two cells is left out,
/// which keeps a flood within one room.
fn room_floor(map: &Map, walkable: &CellSet, movement: Movement) -> CellSet {
    let row = map.size().stride();
    let later_neighbours: &[usize] =
        if movement.joins_corners() { &[1, row, row - 1, row + 1] } else { &[1, row] };
    // With `&` and `|` the compiler can compare many cells at a time.
    let is_kept = |&own: &u32, &next: &u32| (own != 0) & ((own == next) | (next == 0));
    let mut cells = walkable.clone();
    for &offset in later_neighbours {
        cells = cells.within(&CellSet::from_pairs(map.size(), map.room_numbers(), offset, is_kept));
    }
    cells
}
