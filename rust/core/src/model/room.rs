//! Rooms, and the corridors that were dug between them.

use crate::grid::{Pos, Rect};

/// What a hand-made room was drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Any,
    Entrance,
    Boss,
    Treasure,
    /// Only of templates. Its upper storey is placed as `Boss`, and its lower as `Entrance`.
    Stairs,
}

/// A set of floor cells; `Map::room_cells` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    pub bounds: Rect,
    /// A floor cell of the room on which the player's body fits: a rectangle's centre.
    pub anchor: Pos,
    pub area: i32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Planned,
    Repair,
    Loop,
}

/// A corridor that was dug from one room to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: LinkKind,
}
