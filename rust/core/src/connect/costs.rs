//! What each step and bend of a routed corridor costs.

use std::hint::select_unpredictable;

use crate::grid::{Direction, Pos, Rect};
use crate::model::Map;

pub const DIG: i32 = 4;
const SHARED_FLOOR: i32 = 2;
const BEND: i32 = 6;
/// Digging right beside floor doubles a corridor, or opens a room's whole side.
pub const GRAZE: i32 = 40;
/// Digging one wall away from a corridor.
const PARALLEL: i32 = 6;

#[derive(Clone, Copy)]
pub struct Costs {
    width: i32,
    pub clearance: i32,
    floor_cost: i32,
}

impl Costs {
    pub fn new(width: i32, clearance: i32, shares_floor: bool) -> Self {
        Self { width, clearance, floor_cost: if shares_floor { SHARED_FLOOR } else { DIG } }
    }

    /// Whether the player's body could be here, once the rock is dug.
    #[inline]
    pub fn can_stand(&self, map: &Map, cell: Pos) -> bool {
        let body = Rect::square(cell, self.clearance);
        map.size().interior().encloses(body)
            && !map.sealed.as_ref().is_some_and(|walls| walls.touches(body))
    }

    /// None where the player's body could never pass.
    #[inline]
    pub fn step(&self, map: &Map, cell: Pos, heading: Direction) -> Option<i32> {
        if !self.can_stand(map, cell) {
            return None;
        }
        if self.is_plain(map) {
            return Some(self.plain_step(map, cell, heading));
        }
        let interior = map.size().interior();
        let front = Rect::square(cell, self.width).pushed_into(interior).edge(heading);
        // A line of cells across the corridor, with its own in the middle.
        let across = if heading.is_horizontal() { Direction::South } else { Direction::East };
        let thickness = map.wall_thickness.along(across);
        let margin = thickness.max(2);
        let first = front.origin() - across.offset() * margin;
        let line = map.floor.line(first, across, self.width + 2 * margin);
        let own = ((1 << self.width) - 1) << margin;
        if line & own == own {
            return Some(self.floor_cost);
        }
        let extra = |beside: i32, farther: i32, wall_start: i32| {
            let is_floor = |place: i32| line >> place & 1 == 1;
            if is_floor(beside) {
                GRAZE
            } else if line >> wall_start & ((1 << thickness) - 1) != 0 {
                GRAZE / 2
            } else {
                let is_parallel =
                    is_floor(farther) && map.room_at(first + across.offset() * farther).is_none();
                PARALLEL * i32::from(is_parallel)
            }
        };
        let end = margin + self.width;
        let sides = extra(margin - 1, margin - 2, margin - thickness) + extra(end, end + 1, end);
        Some(DIG + sides + GRAZE * i32::from(line & own != 0))
    }

    fn is_plain(&self, map: &Map) -> bool {
        self.width == 1 && !map.has_thick_walls()
    }

    /// The same for the commonest case, in half the time.
    #[inline]
    fn plain_step(&self, map: &Map, cell: Pos, heading: Direction) -> i32 {
        let (index, numbers) = (map.size().index(cell), map.room_numbers());
        let across = if heading.is_horizontal() { map.size().stride() } else { 1 };
        // Off the map's side, an index is that of the rock on its other side.
        let extra = |beside: usize, farther: usize| {
            let is_parallel =
                numbers.get(farther).is_some_and(|&it| (it == 0) & map.floor.get(farther));
            select_unpredictable(map.floor.get(beside), GRAZE, PARALLEL * i32::from(is_parallel))
        };
        let sides = extra(index + across, index + 2 * across)
            + extra(index - across, index.wrapping_sub(2 * across));
        select_unpredictable(map.floor.get(index), self.floor_cost, DIG + sides)
    }

    /// A new corridor that bends just short of other floor would break into it.
    #[inline]
    pub fn bend(&self, map: &Map, cell: Pos, heading: Direction) -> i32 {
        if self.is_plain(map) {
            let (ahead, side) = (cell.step(heading), heading.turned(1).offset());
            let cells = [ahead - side, ahead, ahead + side].map(|it| map.floor.contains(it));
            return BEND + GRAZE * i32::from(!map.floor.contains(cell) & (cells != [false; 3]));
        }
        let brush = Rect::square(cell, self.width);
        let ahead = brush.grown(1).edge(heading);
        let ahead =
            ahead.union(ahead.moved(heading.offset() * (map.wall_thickness.along(heading) - 1)));
        let grazes = !map.floor.covers(brush) && map.floor.touches(ahead);
        BEND + if grazes { GRAZE } else { 0 }
    }
}
