//! A level while it is being made, with what one stage hands to the next.

use super::plan::Plan;
use crate::connect::JoinHints;
use crate::grid::CellSet;
use crate::model::{Level, Map, Recorder, Stairs};
use crate::passes::user::PassDraft;
use crate::report::Report;
use crate::rng::{Seeds, Stream};

pub(super) struct Draft {
    pub level: Level,
    pub report: Report,
    pub seeds: Seeds,
    /// Repair goes on with the layout's stream, as the classic recipe does.
    pub layout_rng: Stream,
    pub stairs: Stairs,
    /// Without those that lie in a pinned room on either of their floors.
    pub unpinned_stairs: Stairs,
    pub hints: JoinHints,
    /// The loops that `loop_fraction` would have given the level, if they wait for the locks.
    pub postponed_loops: usize,
    /// What users' passes have left, until it is mended.
    pub unmended: Option<Box<PassDraft>>,
    /// The lanes and fronts that furnishings keep clear of solid props.
    pub reserved: Option<CellSet>,
}

impl Draft {
    /// `whole` is the plan of all floors.
    pub fn new(whole: &Plan, seed: i64, floor_index: i32, retries: i32, records: bool) -> Self {
        let plan = whole.on_floor(floor_index);
        let recipe = &plan.recipe;
        let mut map = Map::new(recipe.size());
        map.wall_thickness = recipe.wall_thickness;
        if recipe.floor_count > 1 {
            map.heights.limits = whole.height_limits();
        }
        if records {
            map.recorder = Recorder::started(recipe.size());
        }
        let blank = Level::new(map, recipe.movement, recipe.corridor_width);

        let mut stairs = whole.stairs(seed, floor_index);
        let [up, down] = [0, 1].map(|it| whole.landings.get(&(floor_index + it)).copied());
        let unpinned_stairs = Stairs {
            leads_up: stairs.leads_up && up.is_none(),
            way_down: stairs.way_down.filter(|_| down.is_none()),
            ..stairs
        };
        if let Some(rooms) = &plan.stair_rooms {
            stairs = rooms.with_flights(stairs, rooms.on_floor(seed, floor_index, unpinned_stairs));
        } else if recipe.stair_length > 0 {
            let width = recipe.movement.clearance;
            stairs = stairs.with_flights(seed, recipe.stair_length, width, whole.stair_area);
        }
        let seeds = Seeds::new(seed, floor_index, retries);
        Self {
            level: Level { seed, floor_index, retries, ..blank },
            report: Report::default(),
            seeds,
            layout_rng: seeds.layout(recipe.direct_seed),
            stairs: stairs.with_landings(up, down),
            unpinned_stairs,
            hints: JoinHints::default(),
            postponed_loops: 0,
            unmended: None,
            reserved: None,
        }
    }
}
