//! How deep the cells lie wherever that can change from one to the next.

use std::hint::select_unpredictable;

use crate::analysis::UNREACHED;
use crate::grid::CellSet;
use crate::model::{Map, Movement};

pub const SEEN: i32 = UNREACHED - 1;

pub struct Depths {
    /// Room cells, of which any two that touch lie in one room.
    pub level: CellSet,
    /// The other walkable cells, those beside them, and those that were asked for.
    pub border: CellSet,
    /// A cell's distance, or in a room the least of the room's. [`SEEN`] off the border.
    pub depths: Vec<i32>,
}

impl Depths {
    /// `wanted` must hold the cell at which the `distances` start.
    pub fn new(map: &Map, movement: Movement, distances: &[i32], wanted: &CellSet) -> Self {
        let (size, numbers, walkable) = (map.size(), map.room_numbers(), map.walkable());
        let offsets = [1, size.stride(), size.stride() - 1, size.stride() + 1];
        let offsets = &offsets[..if movement.joins_corners() { 4 } else { 2 }];
        let is_level = |&own: &u32, &next: &u32| (own != 0) & ((own == next) | (next == 0));
        let level = offsets.iter().fold(walkable.clone(), |level, &offset| {
            level.within(&CellSet::from_pairs(size, numbers, offset, is_level))
        });
        let steps = walkable.clone().without(&level);
        let beside = if movement.joins_corners() { steps.dilated(3) } else { steps.beside() };
        let border = beside.with(&steps).with(wanted).within(&walkable);

        // A walk enters a room on its border. Unsigned, a cell that is not reached lies farthest.
        let mut room_depths = vec![i32::MAX as u32; map.rooms.len() + 1];
        border.indices().for_each(|cell| {
            let depth = &mut room_depths[numbers[cell] as usize];
            *depth = (distances[cell] as u32).min(*depth);
        });
        let mut depths = vec![SEEN; distances.len()];
        border.indices().for_each(|cell| {
            let of_room = room_depths[numbers[cell] as usize] as i32;
            depths[cell] = select_unpredictable(numbers[cell] == 0, distances[cell], of_room);
        });
        Self { level, border, depths }
    }
}
