//! Which room a moving body is in. It must be well inside to enter and well outside to leave, so
//! one that lingers in a doorway changes nothing.

use super::Dungeon;
use crate::grid::{Pos, Rect};

/// A doorway is one cell deep, and still counts as the room that was left through it.
const LEAVING_DISTANCE: f32 = 1.0;

/// A cell, and how far from its centre a point lies, in cells across and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub cell: Pos,
    pub offset: [f32; 2],
}

impl Spot {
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
    pub fn room_after_move(&self, before: Option<usize>, at: Spot, margin: f32) -> Option<usize> {
        if let Some(room) = self.map.room_at(at.cell)
            && (before == Some(room) || self.is_well_inside(room, at, margin))
        {
            return Some(room);
        }
        let is_at_hand = |&room: &usize| {
            at.cells_within(LEAVING_DISTANCE).any(|it| self.map.room_at(it) == Some(room))
        };
        before.filter(is_at_hand)
    }

    fn is_well_inside(&self, room: usize, at: Spot, margin: f32) -> bool {
        // A closet may be too small to get clear of its door.
        let anchor = self.map.rooms[room].anchor;
        if at.cell == anchor && at.offset.iter().all(|offset| offset.abs() < 0.25) {
            return true;
        }
        let is_door = |cell: Pos| {
            self.room_doors(room).iter().any(|&door| self.doors()[door].cells.contains(&cell))
        };
        let is_outside =
            |cell: Pos| self.map.is_walkable(cell) && self.map.room_at(cell) != Some(room);
        !at.cells_within(margin).any(|cell| is_outside(cell) || is_door(cell))
    }
}
