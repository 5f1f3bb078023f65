//! Which room a moving body is in. It must be well inside to enter and well outside to leave, so
//! one that lingers in a doorway changes nothing.

use super::Dungeon;
use crate::grid::{Pos, Rect};
use crate::model::Door;

/// A doorway is one cell deep, and still counts as the room that was left through it.
const LEAVING_DISTANCE: f32 = 1.0;

/// A point on the map: its cell, and how far from that cell's centre it lies, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellPoint {
    pub cell: Pos,
    pub offset: [f32; 2],
}

/// A player on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub at: CellPoint,
    /// In cells.
    pub radius: f32,
}

impl Body {
    pub fn is_in(self, door: &Door) -> bool {
        self.at.cells_within(self.radius).any(|cell| door.cells.contains(&cell))
    }
}

impl CellPoint {
    /// How far it lies from the centre of a cell.
    pub(super) fn seen_from(self, cell: Pos) -> [f32; 2] {
        let cells = self.cell - cell;
        [cells.x as f32 + self.offset[0], cells.y as f32 + self.offset[1]]
    }

    /// The cells that a square of this half side round the point reaches into.
    fn cells_within(self, distance: f32) -> impl Iterator<Item = Pos> {
        let [(left, right), (top, bottom)] = self.offset.map(|offset| {
            ((offset - distance + 0.5).floor() as i32, (offset + distance - 0.5).ceil() as i32)
        });
        Rect::new(left, top, right - left + 1, bottom - top + 1).moved(self.cell).cells()
    }
}

impl Dungeon {
    /// The room of a body that was in `before`. It enters another once it is `margin` cells clear
    /// of that room's doors and of all floor outside it, so that the doors can shut behind it.
    pub fn room_after_move(
        &self,
        before: Option<usize>,
        at: CellPoint,
        margin: f32,
    ) -> Option<usize> {
        if let Some(room) = self.map.room_at(at.cell)
            && (before == Some(room) || self.is_well_inside(room, at, margin))
        {
            return Some(room);
        }
        // It keeps its room until no cell of that room is at hand.
        let room = before?;
        let mut at_hand = at.cells_within(LEAVING_DISTANCE);
        at_hand.any(|cell| self.map.room_at(cell) == Some(room)).then_some(room)
    }

    fn is_well_inside(&self, room: usize, at: CellPoint, margin: f32) -> bool {
        // A closet may be too small to get clear of its door.
        let anchor = self.map.rooms[room].anchor;
        if at.cell == anchor && at.offset.iter().all(|offset| offset.abs() < 0.25) {
            return true;
        }
        for cell in at.cells_within(margin) {
            // Walls do not count, or a body that hugs one would never enter.
            let is_outside = self.map.is_walkable(cell) && self.map.room_at(cell) != Some(room);
            let mut doors = self.room_doors(room).iter().map(|&door| &self.doors()[door]);
            if is_outside || doors.any(|door| door.cells.contains(&cell)) {
                return false;
            }
        }
        true
    }
}
