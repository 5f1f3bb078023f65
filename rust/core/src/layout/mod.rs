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
mod obstacles;
mod options;
mod prefab;
mod pushing;
mod room_shapes;
mod scatter;
mod sculpt;
mod slots;
mod spread;
mod stair_area;
mod stair_rooms;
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
pub(crate) use obstacles::Obstacles;
pub(crate) use options::LayoutOptions;
pub(crate) use prefab::Growth;
pub use prefab::Prefab;
pub use room_shapes::{RoomShape, RoomShapes};
pub use scatter::Scatter;
pub(crate) use sculpt::shape_rooms;
pub use slots::Slots;
pub use spread::Spread;
pub(crate) use stair_rooms::{StairRooms, pin_storeys, require_storeys};

use crate::connect::JoinHints;
use crate::error::{Result, Unmet, invalid};
use crate::flow::Flow;
use crate::model::{Map, Pins};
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

/// What the stages after a layout must know about it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Capabilities {
    /// It names all its ways, doors and keys, so nothing may add one or wall one up.
    pub has_own_ways: bool,
    /// Its floor and its rooms are the user's own, so none of them may be filled or changed.
    pub keeps_its_floor: bool,
    /// It takes no more space when the map has more.
    pub has_own_size: bool,
    /// All its rooms are templates that meet door to door.
    pub is_only_templates: bool,
    /// The most cells from one door to the next, if it has such a limit.
    pub max_corridor_length: Option<i32>,
    /// It can promise a way out to a player who falls and jumps.
    pub suits_side_view: bool,
    /// It drops plain rectangles, as the classic recipe does.
    pub is_classic: bool,
    /// It adds and joins the user's pins itself. Any other only keeps clear of them.
    pub joins_pins: bool,
    /// Its class, if its plan cannot be bent to hold a pinned cell, such as a stair.
    pub refuses_pins: Option<&'static str>,
}

impl Layout {
    pub(crate) fn capabilities(&self) -> Capabilities {
        let usual = Capabilities::default();
        match self {
            Self::Scatter(Scatter { templates, room_shapes, .. }) => Capabilities {
                is_classic: templates.is_empty() && *room_shapes == RoomShapes::default(),
                ..usual
            },
            Self::Given(_) => Capabilities {
                keeps_its_floor: true,
                has_own_size: true,
                refuses_pins: Some("DungeonGivenLayout"),
                ..usual
            },
            Self::Prefab(prefab) => Capabilities {
                is_only_templates: true,
                joins_pins: true,
                max_corridor_length: Some(prefab.max_corridor_length),
                ..usual
            },
            Self::Slots(_) => Capabilities {
                is_only_templates: true,
                max_corridor_length: Some(0),
                suits_side_view: true,
                has_own_size: true,
                refuses_pins: Some("DungeonSlotLayout"),
                ..usual
            },
            Self::Flow(_) => Capabilities { has_own_ways: true, joins_pins: true, ..usual },
            Self::Bsp(_) | Self::Cave(_) | Self::Maze(_) | Self::Spread(_) | Self::Accretion(_) => {
                usual
            }
        }
    }

    /// The graph that it follows, if it follows one.
    pub fn flow(&self) -> Option<&Flow> {
        match self {
            Self::Flow(layout) => Some(&layout.flow),
            _ => None,
        }
    }

    /// Validates the layout against the rest of the recipe, and reads its templates. Also returns
    /// its warnings.
    pub(crate) fn prepare(&self, basics: &Basics) -> Result<(TemplateSet, Vec<String>)> {
        self.shapes_to_sculpt().validate().map_err(context::in_layout)?;
        if let (Some(class), count @ 2..) = (self.capabilities().refuses_pins, basics.floor_count) {
            return invalid!("floor_count is {count}, but a {class} has one floor; set it to 1.");
        }
        let no_templates = |()| TemplateSet::default();
        let templates = match self {
            Self::Scatter(scatter) => scatter.prepare(basics),
            Self::Bsp(bsp) => bsp.prepare(basics),
            Self::Cave(cave) => cave.validate(basics).map(no_templates),
            Self::Maze(maze) => maze.validate(basics).map(no_templates),
            Self::Spread(spread) => spread.validate(basics).map(no_templates),
            Self::Given(given) => given.validate(basics).map(no_templates),
            Self::Prefab(prefab) => return prefab.prepare(basics),
            Self::Slots(slots) => slots.prepare(basics),
            Self::Accretion(accretion) => accretion.validate(basics).map(no_templates),
            Self::Flow(flow) => return flow.prepare(basics),
        };
        Ok((templates?, Vec::new()))
    }

    /// Refuses the pins of one floor if it has no place for them on any seed.
    pub(crate) fn check_pins(&self, pins: &Pins, set: &TemplateSet, basics: &Basics) -> Result<()> {
        match self {
            Self::Flow(flow) => flow.check_pins(pins, basics.size),
            Self::Prefab(prefab) => prefab.check_pins(pins, set, basics),
            _ => Ok(()),
        }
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
