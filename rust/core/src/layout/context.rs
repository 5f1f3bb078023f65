//! What a layout is told beside its own settings, and the checks that several layouts share.

use std::fmt::Display;

use super::obstacles::Obstacles;
use super::options::LayoutOptions;
use crate::connect::corridor::{Digger, Style};
use crate::error::{Error, Result, invalid};
use crate::grid::{Pos, Size};
use crate::limits::{Limit, Share};
use crate::model::{End, GateWalls, Movement, Pins};
use crate::rng::{Seeds, Stream};
use crate::template::{TemplateBudget, TemplateSet};

pub const ROOM_MIN: Limit = Limit::new("room_min", 1, 1024);
pub const ROOM_MAX: Limit = Limit::new("room_max", 1, 1024);
pub const MAX_ROOMS: Limit = Limit::new("max_rooms", 1, 100_000);

/// The part of a recipe that every layout must follow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Basics {
    pub options: LayoutOptions,
    pub size: Size,
    pub corridor_width: i32,
    pub wall_thickness: Size,
    pub stair_length: i32,
    pub movement: Movement,
    pub floor_count: i32,
    pub min_rooms: i32,
    /// As `Map::loop_count` counts them: every cycle of three rooms or more is one.
    pub min_loops: i32,
    pub loop_fraction: Share,
    pub gate_walls: GateWalls,
    pub min_boss_steps: i32,
    pub lock_count: i32,
    pub shortcut_count: i32,
    /// For the keys, and for the rooms of rules that lie off the way.
    pub dead_ends: i32,
    pub repair_islands: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct LayoutContext<'a> {
    pub basics: &'a Basics,
    pub templates: &'a TemplateSet,
    pub pins: &'a Pins,
    pub obstacles: &'a Obstacles,
    /// For what a retry must not draw anew, lest it favour the designs that are easier to place.
    pub design_seeds: Seeds,
    /// How many attempts have failed before this one.
    pub retries: i32,
}

impl<'a> LayoutContext<'a> {
    pub fn budget(self, rng: &mut Stream) -> TemplateBudget<'a> {
        TemplateBudget::new(self.templates, self.pins, rng)
    }

    /// The cell on which the player starts, if that is settled.
    pub fn way_in(self) -> Option<Pos> {
        self.pins.cell_of(End::Entrance).map(|at| at.cell)
    }
}

impl Basics {
    pub fn digger(&self, style: Style) -> Digger {
        Digger::new(style, self.corridor_width, self.movement.clearance, self.options.digger)
    }

    /// A layout's own, or what thick walls need.
    pub fn padding(&self, own: i32) -> i32 {
        let thickness = self.wall_thickness.longer_side();
        if thickness > 1 { thickness.max(own) } else { own }
    }

    /// A corridor and its wall fit round a pinned room, so that each door can be reached.
    pub fn lane(&self) -> i32 {
        self.corridor_width + self.padding(1)
    }

    /// `reason` is what needs a map this large.
    pub fn require_size(&self, min: Size, reason: impl Display) -> Result<()> {
        let (property, value) = if self.size.width < min.width {
            ("width", self.size.width)
        } else if self.size.height < min.height {
            ("height", self.size.height)
        } else {
            return Ok(());
        };
        let Size { width, height } = min;
        invalid!("{property} is {value}, but {reason} needs a map of at least {width} by {height}.")
    }
}

/// Names a layout's own property as the settings see it.
pub(super) fn in_layout(error: Error) -> Error {
    error.within("layout")
}

/// The sizes of generated rooms. The largest must fit on the map, and the smallest hold the body.
pub(super) fn check_room_sizes(basics: &Basics, room_min: i32, room_max: i32) -> Result<()> {
    Limit::check_pair((ROOM_MIN, room_min), (ROOM_MAX, room_max)).map_err(in_layout)?;
    let clearance = basics.movement.clearance;
    if room_min < clearance {
        return invalid!(
            "layout.room_min is {room_min}, below clearance ({clearance}); raise it to {clearance}."
        );
    }
    basics.require_size(
        Size::new(room_max + 2, room_max + 2),
        format_args!("layout.room_max {room_max}"),
    )
}

pub(super) fn require_room_for_templates(
    templates: &TemplateSet,
    max: i32,
    property: &str,
) -> Result<()> {
    match templates.required_count() {
        required if required > max => {
            invalid!(
                "layout.{property} is {max}, but the templates require {required} rooms; raise it."
            )
        }
        _ => Ok(()),
    }
}
