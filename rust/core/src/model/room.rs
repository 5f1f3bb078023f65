//! Rooms, and the corridors that were dug between them.

use serde::{Deserialize, Serialize};

use super::tags::Tag;
use crate::grid::{Pos, Rect};

/// A set of floor cells; `Map::room_cells` lists them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    pub bounds: Rect,
    /// A floor cell of the room on which the player's body fits: a rectangle's centre.
    pub anchor: Pos,
    pub area: i32,
    /// What it is for. `RoomFacts` adds the tags that follow from the level, such as `dead_end`.
    pub tags: Vec<Tag>,
    /// Where the anchor was until furniture took its place.
    pub first_anchor: Option<Pos>,
    /// The index of the furnishing that it got.
    pub furnishing: Option<usize>,
    /// What a rule or a flow demands, in steps. `Heights` has what every room got.
    pub asked_elevation: Option<i32>,
    /// In rows of wall.
    pub asked_ceiling: Option<i32>,
}

impl Room {
    pub fn anchor_before_props(&self) -> Pos {
        self.first_anchor.unwrap_or(self.anchor)
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| &**own == tag)
    }

    pub fn add_tag(&mut self, tag: &Tag) {
        if !self.has_tag(tag) {
            self.tags.push(tag.clone());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    Planned,
    Repair,
    Loop,
}

/// A corridor that was dug from one room to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: LinkKind,
}
