//! The order of the passes, as the stages of one attempt at a level.

use std::mem::take;
use std::sync::atomic::AtomicBool;

use super::closing_steps::closing_steps;
use super::meaning;
use super::recipe::Plan;
use crate::connect::corridor::Style;
use crate::connect::{JoinHints, loops, repair};
use crate::dungeon::Dungeon;
use crate::error::{Error, Result, Unmet};
use crate::grid::Size;
use crate::interrupt::{is_set, watching};
use crate::layout::{Layout, LayoutContext, RoomShapes, require_storeys, shape_rooms};
use crate::model::{Change, LinkKind, Map, Recorder, Stairs};
use crate::passes::check::check;
use crate::passes::user::{self, Draft, UserPass};
use crate::passes::{niches, props, template_doors, thick_walls};
use crate::report::Warning;
use crate::rng::{Seeds, Stream};

/// In order. Those before `Roles` may dig at will, and those before `Features` may ask for another
/// attempt. So may `Props`, but only for a count that the level must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Layout,
    Repair,
    Loops,
    Shapes,
    Passes,
    TemplateDoors,
    ThickWalls,
    Roles,
    Locks,
    RoomRules,
    DoubleDoors,
    Features,
    Props,
    Check,
    Done,
}

impl Stage {
    const AFTER: [Self; 15] = {
        use Stage::*;
        [
            Repair,
            Loops,
            Shapes,
            Passes,
            TemplateDoors,
            ThickWalls,
            Roles,
            Locks,
            RoomRules,
            DoubleDoors,
            Features,
            Props,
            Check,
            Done,
            Done,
        ]
    };
}

/// It borrows nothing, so it can wait between two stages, or move to another thread.
pub struct Attempt {
    level: Dungeon,
    next: Stage,
    seeds: Seeds,
    /// Repair goes on with the layout's stream, as the classic recipe does.
    layout_rng: Stream,
    stairs: Stairs,
    hints: JoinHints,
    /// Handed from the roles to the locks.
    distances: Vec<i32>,
}

impl Attempt {
    fn run(&mut self, stage: Stage, plan: &Plan) -> Result<(), Unmet> {
        match stage {
            Stage::Layout => self.carve_layout(plan)?,
            Stage::Repair => self.repair(plan),
            Stage::Loops => self.add_loops(plan),
            Stage::Shapes => self.shape_rooms(plan),
            Stage::TemplateDoors => self.finish_template_doors(plan),
            Stage::ThickWalls if self.level.map.has_thick_walls() => {
                thick_walls::dig_thin_ones(&mut self.level.map, &plan.feature_kinds)?
            }
            Stage::Roles => {
                meaning::assign_roles(&mut self.level, plan, self.stairs, &mut self.distances)?
            }
            Stage::Locks => {
                meaning::place_locks(&mut self.level, plan, self.seeds, take(&mut self.distances))?
            }
            Stage::RoomRules => meaning::apply_room_rules(&mut self.level, plan, self.seeds)?,
            Stage::DoubleDoors => self.merge_double_doors(plan),
            Stage::Features => meaning::lay_features(&mut self.level, plan, self.seeds),
            Stage::Props => meaning::place_props(&mut self.level, plan, self.seeds)?,
            Stage::Check => self.check(plan),
            Stage::Passes | Stage::ThickWalls | Stage::Done => {}
        }
        Ok(())
    }

    #[inline]
    pub(super) fn new(
        plan: &Plan,
        seed: i64,
        floor_index: i32,
        retries: i32,
        records: bool,
    ) -> Self {
        let (whole, plan) = (plan, plan.on_floor(floor_index));
        let recipe = &plan.recipe;
        let (size, corridor_width) = (recipe.size(), recipe.corridor_width);
        let mut level = Dungeon::new(Map::new(size), recipe.movement, corridor_width);
        (level.seed, level.floor_index, level.retries) = (seed, floor_index, retries);
        level.map.wall_thickness = recipe.wall_thickness;
        if records {
            level.map.recorder = Recorder::started(size);
        }
        let seeds = Seeds::new(seed, floor_index, retries);
        let mut stairs = whole.stairs(seed, floor_index);
        if let Some(rooms) = &plan.stair_rooms {
            stairs = rooms.with_flights(stairs, rooms.cast(seed, floor_index, stairs));
        } else if recipe.stair_length > 0 {
            stairs = stairs.with_flights(
                seed,
                recipe.stair_length,
                recipe.movement.clearance,
                whole.stair_area,
            );
        }
        Self {
            level,
            next: Stage::Layout,
            seeds,
            layout_rng: seeds.layout(recipe.direct_seed),
            stairs,
            hints: JoinHints::default(),
            distances: Vec::new(),
        }
    }

    pub fn next_stage(&self) -> Stage {
        self.next
    }

    /// None once a stage has relied on the map as it is.
    pub fn map_mut(&mut self) -> Option<&mut Map> {
        (self.next <= Stage::Roles).then_some(&mut self.level.map)
    }

    /// Runs the next stage. After an unmet requirement this becomes the next attempt, at its first
    /// stage, until `max_retries` are used up.
    pub fn advance(&mut self, plan: &Plan, cancel: Option<&AtomicBool>) -> Result<()> {
        self.advance_to(Stage::AFTER[self.next as usize], plan, cancel)
    }

    /// The same for all stages before `goal`. It may stop earlier, at the user's passes.
    pub(super) fn advance_to(
        &mut self,
        goal: Stage,
        plan: &Plan,
        cancel: Option<&AtomicBool>,
    ) -> Result<()> {
        let floor_index = self.level.floor_index;
        let (whole, plan) = (plan, plan.on_floor(floor_index));
        if self.next == Stage::Passes {
            self.run_user_passes(plan, cancel)?;
        }
        let awaits_passes = self.next < Stage::Passes && !plan.recipe.passes.is_empty();
        let goal = if awaits_passes { goal.min(Stage::Passes) } else { goal };
        let stages = || {
            while self.next < goal && !is_set(cancel) {
                self.run(self.next, plan)?;
                self.next = Stage::AFTER[self.next as usize];
            }
            Ok(())
        };
        let Err(mut unmet) = watching(cancel, stages).ok_or(Error::Cancelled)? else {
            return if self.next < goal { Err(Error::Cancelled) } else { Ok(()) };
        };
        let Dungeon { seed, retries, .. } = self.level;
        if retries >= plan.recipe.retry_limit() {
            if let (Unmet::Unplayable(problem), false) = (&unmet, plan.recipe.passes.is_empty()) {
                unmet = Unmet::Spoilt(problem.clone());
            }
            if let Some(first_floor) = plan.overridden_from {
                unmet = Unmet::Overridden { first_floor, unmet: Box::new(unmet) };
            }
            return Err(Error::Unmet { unmet, seed, retries });
        }
        *self = Self::new(whole, seed, floor_index, retries + 1, self.level.map.recorder.is_on());
        Ok(())
    }

    /// Runs the stages that are left.
    #[inline]
    pub fn finish(mut self, plan: &Plan) -> Result<Dungeon> {
        while self.next != Stage::Done {
            self.advance_to(Stage::Done, plan, None)?;
        }
        Ok(self.level)
    }

    fn carve_layout(&mut self, plan: &Plan) -> Result<(), Unmet> {
        let Plan { recipe, basics, .. } = plan;
        let (layout, templates) = plan.layout_on(self.level.floor_index);
        // Not every design can meet these, so they may draw another.
        let is_choosy = recipe.min_rooms > 1 || recipe.min_boss_steps > 0 || recipe.floor_count > 1;
        let first_seeds = Seeds::new(self.level.seed, self.level.floor_index, 0);
        let design_seeds = if is_choosy { self.seeds } else { first_seeds };
        let context = LayoutContext { basics, templates, stairs: self.stairs, design_seeds };
        let (map, rng) = (&mut self.level.map, &mut self.layout_rng);
        if let Some(rooms) = &plan.stair_rooms {
            let cast = rooms.cast(self.level.seed, self.level.floor_index, self.stairs);
            let (layout, templates) = &rooms.staged(layout, templates, cast);
            self.hints = layout.carve(LayoutContext { templates, ..context }, map, rng)?;
            require_storeys(map, self.stairs, templates, cast)?;
            if matches!(layout, Layout::Prefab(_)) && !self.stairs.leads_up {
                // Its first room may have moved onto the lattice.
                self.stairs.way_in = Some(map.rooms[0].anchor);
            }
        } else {
            self.hints = layout.carve(context, map, rng)?;
        }
        let found = self.level.map.rooms.len();
        if found < recipe.min_rooms as usize {
            return Err(Unmet::Rooms { wanted: recipe.min_rooms, found });
        }
        Ok(())
    }

    fn repair(&mut self, Plan { basics, .. }: &Plan) {
        if let Some(style) = self.hints.repair_style.filter(|_| basics.repair_islands) {
            repair::join_islands(
                &mut self.level.map,
                &self.hints.waypoints,
                basics.movement,
                &mut basics.digger(style),
                LinkKind::Repair,
                &mut self.layout_rng,
            );
        }
    }

    fn add_loops(&mut self, Plan { recipe, basics, .. }: &Plan) {
        let (map, share) = (&mut self.level.map, recipe.loop_fraction);
        if share.is_zero() {
            return;
        }
        match self.hints.loop_style {
            Some(style) => {
                let rng = &mut self.seeds.pass("loops");
                loops::dig_between_neighbours(map, share, &mut basics.digger(style), rng);
            }
            None => loops::open_facing_doors(map, share, &self.hints.facing_doors),
        }
    }

    fn shape_rooms(&mut self, Plan { recipe, .. }: &Plan) {
        let shapes = recipe.layout.shapes_to_sculpt();
        if shapes != RoomShapes::default() {
            let rng = &mut self.seeds.pass("room shapes");
            shape_rooms(&mut self.level.map, shapes, recipe.movement, self.stairs, rng);
        }
    }

    fn run_user_passes(
        &mut self,
        Plan { recipe, basics, feature_kinds, .. }: &Plan,
        cancel: Option<&AtomicBool>,
    ) -> Result<()> {
        let Dungeon { seed, floor_index, movement, .. } = self.level;
        let is_due = |(_, pass): &(usize, &UserPass)| pass.floors.contains(floor_index);
        let mut passes = recipe.passes.iter().enumerate().filter(is_due).peekable();
        if passes.peek().is_none() {
            return Ok(());
        }
        let map = std::mem::replace(&mut self.level.map, Map::new(Size::new(1, 1)));
        let mut draft = Draft::new(map, movement, self.stairs, feature_kinds.clone());
        (draft.seed, draft.floor_index) = (seed, floor_index);
        for (index, pass) in passes {
            draft.stream = self.seeds.seed_of(&format!("user pass {index}"));
            draft = (pass.script)(draft)?;
        }
        let repairs = basics.repair_islands && !movement.is_platformer();
        let digger = repairs.then(|| basics.digger(Style::Routed));
        let mend = || user::mend(draft, digger, &mut self.seeds.pass("mend"));
        self.level.map = watching(cancel, mend).ok_or(Error::Cancelled)?;
        // Corridors may now reach any door of a template.
        self.hints.loop_style = Some(Style::Shortcut).filter(|_| repairs).or(self.hints.loop_style);
        Ok(())
    }

    fn finish_template_doors(&mut self, Plan { basics, .. }: &Plan) {
        let map = &mut self.level.map;
        template_doors::finish(map, &self.hints, basics.corridor_width, basics.movement);
    }

    fn merge_double_doors(&mut self, Plan { recipe, .. }: &Plan) {
        // A given grid's rooms are the user's own.
        if recipe.edition.has(Change::SingleDoors) && !matches!(recipe.layout, Layout::Given(_)) {
            niches::merge_double_doors(&mut self.level.map);
        }
    }

    fn check(&mut self, plan: &Plan) {
        let level = &mut self.level;
        let so_far = take(&mut level.report.warnings);
        level.report = check(level.as_played());
        level.report.warnings.extend(so_far);
        level.report.warnings.extend(props::shortfalls(&level.props));
        level.report.warnings.extend(plan.warnings.iter().cloned().map(Warning::Layout));
        if level.map.recorder.is_on() {
            level.steps = take(&mut level.map.recorder).finish(&level.map.floor);
            level.steps.extend(closing_steps(level));
        }
    }
}
