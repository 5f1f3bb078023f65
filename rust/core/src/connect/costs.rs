//! What each step and bend of a routed corridor costs.

use crate::grid::{Direction, Pos, Rect};
use crate::model::Map;

pub const DIG: i32 = 4;
const SHARED_FLOOR: i32 = 2;
const BEND: i32 = 6;
/// Digging right beside floor doubles a corridor, or opens a room's whole side.
pub const GRAZE: i32 = 40;
/// Digging one wall away from a corridor.
const PARALLEL: i32 = 6;
/// A new door aside from the middle of its wall. One more bend is cheaper, but three are not.
const OFF_MIDDLE: i32 = 12;

#[derive(Clone, Copy)]
pub struct Costs {
    width: i32,
    pub clearance: i32,
    floor_cost: i32,
    centres_doors: bool,
}

impl Costs {
    pub fn new(width: i32, clearance: i32, shares_floor: bool, centres_doors: bool) -> Self {
        let floor_cost = if shares_floor { SHARED_FLOOR } else { DIG };
        Self { width, clearance, floor_cost, centres_doors }
    }

    /// Whether the player's body could be here, once the rock is dug.
    #[inline]
    pub fn can_stand(&self, map: &Map, cell: Pos) -> bool {
        let body = Rect::square(cell, self.clearance);
        map.size().interior().encloses(body)
            && !map.sealed.as_ref().is_some_and(|walls| walls.touches(body))
    }

    /// The cost of a step onto `cell`. None where the player's body could never pass.
    #[inline]
    pub fn step(&self, map: &Map, cell: Pos, heading: Direction) -> Option<i32> {
        if !self.can_stand(map, cell) {
            return None;
        }
        let mut cost = if self.is_narrow(map) {
            self.narrow_step(map, cell, heading)
        } else {
            self.wide_step(map, cell, heading)
        };
        // A corridor that is wider than the player would be cut narrow here.
        if self.width > self.clearance
            && map.keep_out.as_ref().is_some_and(|it| it.touches(Rect::square(cell, self.width)))
        {
            cost += GRAZE;
        }
        if self.centres_doors && self.opens_a_wall_off_middle(map, cell, heading) {
            cost += OFF_MIDDLE;
        }
        Some(cost)
    }

    /// Whether the step onto `cell` leads from rock into a generated room, or out of one into rock,
    /// aside from the middle of that wall.
    #[inline]
    fn opens_a_wall_off_middle(&self, map: &Map, cell: Pos, heading: Direction) -> bool {
        let before = cell.step(heading.opposite());
        let inside = match (map.floor.contains(before), map.floor.contains(cell)) {
            (true, false) => before,
            (false, true) => cell,
            _ => return false,
        };
        let Some(room) = map.room_at(inside) else { return false };
        map.rooms[room].bounds.off_middle(Rect::square(cell, self.width), heading) > 0
            && map.template_of(room).is_none()
    }

    /// The cost of turning at `cell`. A new corridor that bends just short of other floor would
    /// break into it.
    #[inline]
    pub fn bend(&self, map: &Map, cell: Pos, heading: Direction) -> i32 {
        let grazes = if self.is_narrow(map) {
            narrow_bend_grazes(map, cell, heading)
        } else {
            self.wide_bend_grazes(map, cell, heading)
        };
        if grazes { BEND + GRAZE } else { BEND }
    }

    /// Corridors and walls of one cell are the commonest case. Their own functions give the same
    /// costs, and save the `bsp` and `spread` presets a tenth of their time.
    fn is_narrow(&self, map: &Map) -> bool {
        self.width == 1 && !map.has_thick_walls()
    }

    #[inline]
    fn narrow_step(&self, map: &Map, cell: Pos, heading: Direction) -> i32 {
        let index = map.size().index(cell);
        if map.floor.get(index) {
            return self.floor_cost;
        }
        let across = if heading.is_horizontal() { map.size().stride() } else { 1 };
        DIG + narrow_side_cost(map, index + across, index + 2 * across)
            + narrow_side_cost(map, index - across, index.wrapping_sub(2 * across))
    }

    fn wide_step(&self, map: &Map, cell: Pos, heading: Direction) -> i32 {
        // Only the brush's front edge is new. It is read as the middle of a line of cells across the
        // corridor, with a margin on each side that is deep enough to see through a wall.
        let front = Rect::square(cell, self.width).pushed_into(map.size().interior()).edge(heading);
        let across = if heading.is_horizontal() { Direction::South } else { Direction::East };
        let thickness = map.wall_thickness.along(across);
        let margin = thickness.max(2);
        let first = front.origin() - across.offset() * margin;
        let line = map.floor.line(first, across, self.width + 2 * margin);
        let floor_in = |start: i32, length: i32| (line >> start) & ((1 << length) - 1);

        let own_floor = floor_in(margin, self.width);
        if own_floor.count_ones() == self.width as u32 {
            return self.floor_cost;
        }
        // Floor under only a part of the front is a corridor that this one would widen.
        let mut cost = if own_floor == 0 { DIG } else { DIG + GRAZE };

        // On each side: the place beside the corridor, the one beyond that, and the wall's first.
        let end = margin + self.width;
        let sides = [(margin - 1, margin - 2, margin - thickness), (end, end + 1, end)];
        for (beside, farther, wall) in sides {
            if floor_in(beside, 1) != 0 {
                cost += GRAZE;
            } else if floor_in(wall, thickness) != 0 {
                // The wall would be too thin.
                cost += GRAZE / 2;
            } else if floor_in(farther, 1) != 0
                && map.room_at(first + across.offset() * farther).is_none()
            {
                cost += PARALLEL;
            }
        }
        cost
    }

    fn wide_bend_grazes(&self, map: &Map, cell: Pos, heading: Direction) -> bool {
        let brush = Rect::square(cell, self.width);
        let ahead = brush.grown(1).edge(heading);
        let wall_depth = heading.offset() * (map.wall_thickness.along(heading) - 1);
        !map.floor.covers(brush) && map.floor.touches(ahead.union(ahead.moved(wall_depth)))
    }
}

/// What one side adds to a step through rock, given the two cells on that side.
#[inline]
fn narrow_side_cost(map: &Map, beside: usize, farther: usize) -> i32 {
    if map.floor.get(beside) {
        return GRAZE;
    }
    // Past the map's left or right side, an index is that of the rock on the other side.
    let is_corridor = farther < map.size().cell_count()
        && map.floor.get(farther)
        && map.room_at_index(farther).is_none();
    if is_corridor { PARALLEL } else { 0 }
}

#[inline]
fn narrow_bend_grazes(map: &Map, cell: Pos, heading: Direction) -> bool {
    let ahead = cell.step(heading);
    let side = heading.turned(1).offset();
    !map.floor.contains(cell)
        && [ahead - side, ahead, ahead + side].into_iter().any(|at| map.floor.contains(at))
}
