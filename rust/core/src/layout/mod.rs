//! The first passes: each layout carves rooms, and the corridors of its own plan.

mod accretion;
mod automaton;
mod blob;
mod bsp;
mod cave;
mod claims;
mod context;
mod direct_ways;
mod fixed;
mod flow;
mod given;
mod lattice;
mod maze;
mod prefab;
mod pushing;
mod room_shapes;
mod scatter;
mod sculpt;
mod site;
mod slots;
mod spread;
mod stair_area;
mod stair_rooms;
mod stair_row;
mod templates;

pub use accretion::Accretion;
pub(crate) use blob::blob;
pub use bsp::Bsp;
pub use cave::Cave;
pub(crate) use context::{Basics, LayoutContext};
pub use context::{MAX_ROOMS, ROOM_MAX, ROOM_MIN};
pub use flow::FlowLayout;
pub use given::Given;
pub use maze::Maze;
pub use prefab::Prefab;
pub use room_shapes::{RoomShape, RoomShapes};
pub use scatter::Scatter;
pub(crate) use sculpt::shape_rooms;
pub use slots::Slots;
pub use spread::Spread;
pub(crate) use stair_rooms::{StairRooms, require_storeys};

use crate::connect::JoinHints;
use crate::error::{Result, Unmet};
use crate::model::Map;
use crate::rng::Stream;
use crate::template::TemplateSet;

#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Scatter(Scatter),
    Bsp(Bsp),
    Cave(Cave),
    Maze(Maze),
    Spread(Spread),
    Given(Given),
    Prefab(Prefab),
    Slots(Slots),
    Flow(FlowLayout),
    Accretion(Accretion),
}

impl Default for Layout {
    fn default() -> Self {
        Self::Scatter(Scatter::default())
    }
}

impl Layout {
    /// Validates the layout against the rest of the recipe, and reads its templates. Also returns
    /// its warnings.
    pub(crate) fn prepare(&self, basics: &Basics) -> Result<(TemplateSet, Vec<String>)> {
        self.shapes_to_sculpt().validate().map_err(context::in_layout)?;
        let no_templates = |()| TemplateSet::default();
        let templates = match self {
            Self::Scatter(scatter) => scatter.prepare(basics),
            Self::Bsp(bsp) => bsp.prepare(basics),
            Self::Cave(cave) => cave.validate(basics).map(no_templates),
            Self::Maze(maze) => maze.validate(basics).map(no_templates),
            Self::Spread(spread) => spread.validate(basics).map(no_templates),
            Self::Given(given) => given.validate(basics).map(no_templates),
            Self::Prefab(prefab) => prefab.prepare(basics),
            Self::Slots(slots) => slots.prepare(basics),
            Self::Accretion(accretion) => accretion.validate(basics).map(no_templates),
            Self::Flow(flow) => return flow.prepare(basics),
        };
        Ok((templates?, Vec::new()))
    }

    /// Keeps its rooms as far apart as thick walls need.
    pub(crate) fn make_space_for_walls(&mut self, basics: &Basics) {
        if let Self::Scatter(Scatter { padding, .. })
        | Self::Bsp(Bsp { padding, .. })
        | Self::Spread(Spread { padding, .. }) = self
        {
            *padding = basics.padding(*padding);
        }
    }

    /// For the layouts that carve rectangles.
    pub(crate) fn shapes_to_sculpt(&self) -> RoomShapes {
        match self {
            Self::Scatter(Scatter { room_shapes, .. })
            | Self::Bsp(Bsp { room_shapes, .. })
            | Self::Spread(Spread { room_shapes, .. })
            | Self::Flow(FlowLayout { room_shapes, .. }) => *room_shapes,
            _ => RoomShapes::default(),
        }
    }

    pub(crate) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        match self {
            Self::Scatter(scatter) => scatter.carve(context, map, rng),
            Self::Bsp(bsp) => bsp.carve(context, map, rng),
            Self::Cave(cave) => cave.carve(context, map, rng),
            Self::Maze(maze) => maze.carve(context, map, rng),
            Self::Spread(spread) => spread.carve(context, map, rng),
            Self::Given(given) => Ok(given.carve(context, map, rng)),
            Self::Prefab(prefab) => prefab.carve(context, map, rng),
            Self::Slots(slots) => slots.carve(context, map, rng),
            Self::Accretion(accretion) => accretion.carve(context, map, rng),
            Self::Flow(flow) => flow.carve(context, map, rng),
        }
    }
}
