//! A hand-made room that the user gives a place of its own.

use std::sync::Arc;

use super::Template;
use super::pattern::Source;
use crate::error::Result;
use crate::grid::Pos;
use crate::limits::Limit;
use crate::model::{FIRST_PINNED, Flight, Movement, Orientation, Role, Shape};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RoomPin {
    /// Its weight, its counts, its floors and the turns that it allows do not matter here.
    pub template: Template,
    /// Where the top left of the turned pattern lies.
    pub cell: Pos,
    pub quarter_turns: i32,
    pub mirrored: bool,
    pub floor_index: i32,
}

/// A pin's template as it is turned.
pub(crate) enum PinnedShape {
    Room(Arc<Shape>),
    /// The upper storey and the lower, and the flight in their cells.
    StairRoom([Arc<Shape>; 2], Flight),
}

impl RoomPin {
    pub const COUNT: Limit = Limit::new("pins.size()", 0, 64);
    pub const QUARTER_TURNS: Limit = Limit::new("quarter_turns", 0, 3);
    pub const FLOOR_INDEX: Limit = Limit::new("floor_index", 0, 999_999);

    /// How messages name the pin at this index.
    pub fn label(index: usize, template_name: &str) -> String {
        if template_name.is_empty() {
            format!("pins[{index}]")
        } else {
            format!("pins[{index}] (\"{template_name}\")")
        }
    }

    pub(crate) fn shape(&self, index: usize, movement: Movement) -> Result<PinnedShape> {
        let quarter_turns = Self::QUARTER_TURNS.check(self.quarter_turns)? as u8;
        let orientation = Orientation { quarter_turns, mirrored: self.mirrored };
        let template = Template {
            rotations: 1 << quarter_turns >> 1,
            allow_mirror: self.mirrored,
            ..self.template.clone()
        };
        let number = FIRST_PINNED + index;
        let in_template = |error: crate::Error| error.within("template");
        let found = if template.role == Role::Stairs {
            let rooms = template.stair_rooms(number, number, movement).map_err(in_template)?;
            let room = rooms.into_iter().find(|room| room.storeys[0].orientation == orientation);
            room.map(|room| PinnedShape::StairRoom(room.storeys, room.flight))
        } else {
            let shapes = template.shapes(number, movement, Source::Text).map_err(in_template)?;
            let shape = shapes.into_iter().find(|shape| shape.orientation == orientation);
            shape.map(|shape| PinnedShape::Room(Arc::new(shape)))
        };
        Ok(found.expect("the template was allowed just this turn"))
    }
}
