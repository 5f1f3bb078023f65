//! A flow layout's settings, and the measures that follow from them.

use std::sync::Arc;

use super::templates::TemplatePool;
use crate::flow::{self, Chart, ChartRoom, Flow, MissionNeeds, Variant};
use crate::layout::Basics;
use crate::layout::room_shapes::RoomShapes;
use crate::limits::Limit;
use crate::template::Template;

#[derive(Clone, Debug, PartialEq)]
pub struct FlowLayout {
    pub flow: Arc<Flow>,
    pub templates: Vec<Template>,
    pub room_min: i32,
    pub room_max: i32,
    pub room_shapes: RoomShapes,
    /// From door to door; -1 for no limit.
    pub max_corridor_length: i32,
}

impl FlowLayout {
    pub const ROOM_MIN: Limit = Limit::new("room_min", 1, flow::MAX_SIDE);
    pub const ROOM_MAX: Limit = Limit::new("room_max", 1, flow::MAX_SIDE);
    pub const MAX_CORRIDOR_LENGTH: Limit = Limit::new("max_corridor_length", -1, 256);

    pub fn new(flow: Arc<Flow>) -> Self {
        Self {
            flow,
            templates: Vec::new(),
            room_min: 4,
            room_max: 9,
            room_shapes: RoomShapes::default(),
            max_corridor_length: -1,
        }
    }

    pub(super) fn mission_needs(&self, basics: &Basics) -> MissionNeeds {
        // The boss's room is at least as large as any other, if the map has space for that.
        let widest = (basics.size.width.min(basics.size.height) / 4).min(flow::MAX_SIDE);
        let boss_max = (self.room_max + self.room_max / 3).min(widest);
        MissionNeeds {
            min_rooms: basics.min_rooms,
            min_loops: basics.min_loops,
            boss_size: (boss_max >= self.room_max).then_some((self.room_max, boss_max)),
        }
    }

    pub(super) fn longest_corridor(&self) -> i32 {
        if self.max_corridor_length < 0 { i32::MAX } else { self.max_corridor_length }
    }

    pub(super) fn sides_of(&self, room: &ChartRoom) -> (i32, i32) {
        room.size.unwrap_or((self.room_min, self.room_max))
    }

    pub(super) fn sides_in(&self, chart: &Chart, variant: &Variant) -> Vec<(i32, i32)> {
        variant.rooms.iter().map(|room| self.sides_of(&chart.rooms[room.source])).collect()
    }

    /// The side of a usual room with its corridor, given each room's templates and sides.
    pub(super) fn pitch(
        &self,
        pool: &TemplatePool,
        options: &[Vec<usize>],
        sides: &[(i32, i32)],
    ) -> i32 {
        let two_sides = options.iter().zip(sides).map(|(options, (min, max))| {
            let inner = options.first().map(|&template| pool.forms[template][0].inner);
            inner.map_or(min + max, |inner| inner.width + inner.height)
        });
        two_sides.sum::<i32>() / (2 * sides.len() as i32) + 1 + self.longest_corridor().min(3)
    }
}
