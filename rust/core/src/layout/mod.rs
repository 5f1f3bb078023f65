//! The first passes: each layout carves rooms, and the corridors of its own plan.

mod automaton;
mod bsp;
mod cave;
mod fixed;
mod given;
mod lattice;
mod maze;
mod prefab;
mod scatter;
mod site;
mod slots;
mod spread;

pub use bsp::Bsp;
pub use cave::Cave;
pub use given::Given;
pub use maze::Maze;
pub use prefab::Prefab;
pub use scatter::Scatter;
pub use slots::Slots;
pub use spread::Spread;

use crate::connect::corridor::{Digger, Style};
use crate::connect::loops::FacingDoors;
use crate::error::{Error, Result, Unmet, invalid};
use crate::grid::{Pos, Size};
use crate::limits::Limit;
use crate::map::Map;
use crate::recipe::Recipe;
use crate::rng::Stream;
use crate::stairs::Stairs;
use crate::template::TemplateSet;

pub const ROOM_MIN: Limit = Limit::new("room_min", 1, 1024);
pub const ROOM_MAX: Limit = Limit::new("room_max", 1, 1024);
pub const MAX_ROOMS: Limit = Limit::new("max_rooms", 1, 100_000);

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
}

impl Default for Layout {
    fn default() -> Self {
        Self::Scatter(Scatter::default())
    }
}

/// What a layout is told beside its own settings.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub recipe: &'a Recipe,
    pub templates: &'a TemplateSet,
    pub stairs: Stairs,
}

/// What a layout tells the repair and loop passes.
pub(crate) struct Leftovers {
    /// None if the rooms are joined by construction.
    pub repair_style: Option<Style>,
    /// Floor outside every room that repair must reach.
    pub waypoints: Vec<Pos>,
    /// None if loops come only from `facing_doors`.
    pub loop_style: Option<Style>,
    pub facing_doors: Vec<FacingDoors>,
}

impl Layout {
    /// Validates the layout against the rest of the recipe, and reads its templates.
    pub(crate) fn prepare(&self, recipe: &Recipe) -> Result<TemplateSet> {
        let no_templates = |()| TemplateSet::default();
        match self {
            Self::Scatter(scatter) => scatter.prepare(recipe),
            Self::Bsp(bsp) => bsp.prepare(recipe),
            Self::Cave(cave) => cave.validate(recipe).map(no_templates),
            Self::Maze(maze) => maze.validate(recipe).map(no_templates),
            Self::Spread(spread) => spread.validate(recipe).map(no_templates),
            Self::Given(given) => given.validate(recipe).map(no_templates),
            Self::Prefab(prefab) => prefab.prepare(recipe),
            Self::Slots(slots) => slots.prepare(recipe),
        }
    }

    pub(crate) fn carve(
        &self,
        ground: Ground,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<Leftovers, Unmet> {
        match self {
            Self::Scatter(scatter) => scatter.carve(ground, map, rng),
            Self::Bsp(bsp) => bsp.carve(ground, map, rng),
            Self::Cave(cave) => cave.carve(ground, map, rng),
            Self::Maze(maze) => maze.carve(ground, map, rng),
            Self::Spread(spread) => spread.carve(ground, map, rng),
            Self::Given(given) => Ok(given.carve(ground, map, rng)),
            Self::Prefab(prefab) => prefab.carve(ground, map, rng),
            Self::Slots(slots) => slots.carve(ground, map, rng),
        }
    }
}

impl Ground<'_> {
    fn digger(self, style: Style) -> Digger {
        Digger::new(style, self.recipe.corridor_width, self.recipe.movement.clearance)
    }
}

impl Leftovers {
    fn repaired_by(repair_style: Option<Style>) -> Self {
        Self {
            repair_style,
            waypoints: Vec::new(),
            loop_style: Some(Style::Shortcut),
            facing_doors: Vec::new(),
        }
    }

    fn doors_only(facing_doors: Vec<FacingDoors>) -> Self {
        Self { loop_style: None, facing_doors, ..Self::repaired_by(None) }
    }
}

/// Names a layout's own property as the settings see it.
fn own(error: Error) -> Error {
    error.within("layout")
}

/// The sizes of generated rooms. The largest must fit on the map, and the smallest hold the body.
fn check_room_sizes(recipe: &Recipe, room_min: i32, room_max: i32) -> Result<()> {
    Limit::check_pair((ROOM_MIN, room_min), (ROOM_MAX, room_max)).map_err(own)?;
    let clearance = recipe.movement.clearance;
    if room_min < clearance {
        return invalid!(
            "layout.room_min is {room_min}, below clearance ({clearance}); raise it to {clearance}."
        );
    }
    recipe.require_size(
        Size::new(room_max + 2, room_max + 2),
        format_args!("layout.room_max {room_max}"),
    )
}

/// For layouts whose plan cannot be bent to reach given stair cells.
fn require_one_floor(recipe: &Recipe, class: &str) -> Result<()> {
    match recipe.floor_count {
        1 => Ok(()),
        count => invalid!("floor_count is {count}, but a {class} has one floor; set it to 1."),
    }
}

fn require_room_for_templates(templates: &TemplateSet, most: i32, property: &str) -> Result<()> {
    match templates.required_count() {
        required if required > most => {
            invalid!(
                "layout.{property} is {most}, but the templates require {required} rooms; raise it."
            )
        }
        _ => Ok(()),
    }
}
