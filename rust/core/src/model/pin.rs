//! The rooms that a level must have. Stairs, required templates and the user's own pins all become
//! pins, so a layout needs to know of none of them.

use std::sync::Arc;

use super::shape::{FIRST_PINNED, Shape};
use super::tags::Tag;
use crate::grid::{Pos, Rect};

/// The two rooms that every level has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Entrance,
    Boss,
}

/// A room that the layout has to find a place for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub end: Option<End>,
    /// None if the room may lie anywhere.
    pub at: Option<PinnedCell>,
    /// None if any room will do.
    pub template: Option<usize>,
}

/// A cell on which the player must be able to stand, inside the pinned room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PinnedCell {
    pub cell: Pos,
    /// The floor that a generated room must have.
    pub space: Rect,
    /// The plain floor that a template must have, counted from `cell`, if it needs more than that.
    pub strip: Option<Rect>,
    /// Above 1 if the room may leave the cell, to get its corner onto multiples of this.
    pub lattice: i32,
}

/// A room that leaves the layout no choice: the user gave its template, its turn and its place.
#[derive(Clone, Debug)]
pub(crate) struct PlacedPin {
    pub end: Option<End>,
    pub shape: Arc<Shape>,
    pub origin: Pos,
    /// How messages name it.
    pub label: String,
    pub tags: Vec<Tag>,
    /// The same template among the layout's, towards whose counts it goes.
    pub twin: Option<usize>,
    pub annexes: Vec<Annex>,
}

/// Among generated rooms, corridors cross at will. So the way out of a pinned room leads to a room
/// of its own, which nothing else may dig into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Annex {
    /// From the door, which is a part of it.
    pub passage: Rect,
    pub room: Rect,
    /// Both, with their walls.
    pub walled: [Rect; 2],
}

impl PlacedPin {
    /// Its index in the settings' pins.
    pub fn index(&self) -> usize {
        self.shape.source() - FIRST_PINNED
    }

    /// With its walls.
    pub fn extent(&self) -> Rect {
        self.shape.extent.moved(self.origin)
    }

    /// Whether the player may first come in by a door, or leave by it if this is the entrance.
    pub fn joins_by(&self, door: usize) -> bool {
        let socket = &self.shape.sockets[door];
        if self.end == Some(End::Entrance) { socket.may_lead_out() } else { socket.may_lead_in() }
    }

    /// The ways from its outside doors to the map's edge.
    pub fn lanes(&self) -> impl Iterator<Item = Rect> {
        self.shape.outside_doors().map(|door| door.moved(self.origin).lane())
    }

    pub fn walls(&self) -> impl Iterator<Item = Pos> {
        self.shape.walls.iter().map(|&cell| cell + self.origin)
    }

    /// What no other room may share: all but its outer walls and its doors.
    pub fn inner_cells(&self) -> impl Iterator<Item = Pos> {
        let Shape { floor, inner_walls, door_passages, .. } = &*self.shape;
        let passages = door_passages.iter().map(|passage| passage.cell);
        floor.iter().chain(inner_walls).copied().chain(passages).map(|cell| cell + self.origin)
    }

    /// Its floor, its walls and its doors.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        let doors = self.shape.doors.iter().flat_map(|door| door.cells.moved(self.origin).cells());
        self.inner_cells().chain(self.walls()).chain(doors)
    }
}

/// All that is settled about a floor before its layout begins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pins {
    pub unplaced: Vec<Pin>,
    pub placed: Vec<PlacedPin>,
    /// Where no floor may be.
    pub keep_out: Vec<Rect>,
}

impl Pins {
    pub fn cells(&self) -> impl Iterator<Item = PinnedCell> {
        self.unplaced.iter().filter_map(|pin| pin.at)
    }

    fn of(&self, end: End) -> Option<&Pin> {
        self.unplaced.iter().find(|pin| pin.end == Some(end))
    }

    pub fn placed_as(&self, end: End) -> Option<&PlacedPin> {
        self.placed.iter().find(|pin| pin.end == Some(end))
    }

    pub fn have_sockets(&self) -> bool {
        self.placed.iter().flat_map(|pin| &pin.shape.sockets).any(|socket| !socket.is_plain())
    }

    /// Whether the user has taken any of the map from the layout.
    pub fn take_ground(&self) -> bool {
        !self.placed.is_empty() || !self.keep_out.is_empty()
    }

    pub fn cell_of(&self, end: End) -> Option<PinnedCell> {
        self.of(end)?.at
    }

    pub fn template_of(&self, end: End) -> Option<usize> {
        self.of(end)?.template
    }
}

/// How far a room's corner lies past a lattice of this pitch.
pub(crate) fn off_lattice(corner: Pos, lattice: i32) -> Pos {
    let pitch = lattice.max(1);
    Pos::new(corner.x.rem_euclid(pitch), corner.y.rem_euclid(pitch))
}
