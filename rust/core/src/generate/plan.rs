//! A recipe that was found valid, with its templates read.

use std::collections::BTreeMap;
use std::ops::Range;

use super::heights::HeightPlan;
use super::old_editions;
use super::pins::PinPlan;
use super::recipe::Recipe;
use crate::connect::JoinHints;
use crate::error::{Errors, Result};
use crate::grid::Rect;
use crate::layout::{Basics, Layout, StairRooms};
use crate::model::{Feature, GateWalls, HeightRange, Landing};
use crate::passes::PassOptions;
use crate::passes::door_builder::DoorBuilder;
use crate::report::Warning;
use crate::template::TemplateSet;

/// A large map gets fewer retries, so that a hopeless call fails in seconds.
const RETRIED_CELLS: usize = 32 * 512 * 512;
const LONGEST_PASSAGE: i32 = 24;

#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) recipe: Recipe,
    pub(super) basics: Basics,
    pub(super) pass_options: PassOptions,
    pub(super) templates: TemplateSet,
    pub(super) pins: PinPlan,
    /// Each stair that lies in a pinned room, by the floor to which it leads down. Only the plan of
    /// all floors has them.
    pub(super) landings: BTreeMap<i32, Landing>,
    pub(super) stair_area: Rect,
    pub(super) stair_rooms: Option<StairRooms>,
    /// About the settings, so every level has them.
    pub(super) warnings: Vec<Warning>,
    pub(super) feature_kinds: Vec<Feature>,
    pub(super) heights: HeightPlan,
    pub(super) retry_limit: i32,
    /// Whether the boss gets a large room with one way in.
    pub(super) builds_lair: bool,
    /// From each floor on at which a template comes or goes, the layout with those that are left.
    pub(super) layouts: BTreeMap<i32, (Layout, TemplateSet)>,
    pub(super) overrides: BTreeMap<i32, Plan>,
    /// Of an override, its key.
    pub(super) overridden_from: Option<i32>,
}

impl Plan {
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// What every floor of every seed keeps within.
    pub fn height_limits(&self) -> HeightRange {
        self.all().fold(HeightRange::FLAT, |limits, plan| limits.union(plan.heights.limits))
    }

    pub(super) fn door_builder<'a>(&self, hints: &'a JoinHints) -> DoorBuilder<'a> {
        DoorBuilder {
            movement: self.recipe.movement,
            corridor_width: self.recipe.corridor_width,
            may_fill: !self.recipe.layout.capabilities().keeps_its_floor,
            minds_rooms: self.pass_options.doors_mind_rooms,
            gate_walls: self.basics.gate_walls,
            may_slide: self.basics.gate_walls != GateWalls::ALL,
            min_loops: self.loops_before_shortcuts(),
            longest_passage: self.longest_passage(),
            facing_doors: &hints.facing_doors,
        }
    }

    /// The most cells of a way that is dug after the layout, with both its doors.
    pub(super) fn longest_passage(&self) -> i32 {
        self.recipe.layout.capabilities().max_corridor_length.map_or(LONGEST_PASSAGE, |it| it + 1)
    }

    /// Each shortcut closes one more.
    pub(super) fn loops_before_shortcuts(&self) -> usize {
        (self.basics.min_loops - self.recipe.shortcut_count).max(0) as usize
    }
}

impl Recipe {
    /// Without its overrides, for these floors.
    pub(super) fn plan_floors(mut self, floors: Range<i32>) -> Result<Plan> {
        let mut errors = Errors::default();
        let Some(feature_kinds) = self.validate(&mut errors) else {
            return Err(errors.into_error());
        };
        let mut basics = self.basics();
        let retries_that_fit = (RETRIED_CELLS / self.size().cell_count()).max(1) as i32;
        let mut choices = old_editions::Choices {
            options: basics.options,
            pass_options: PassOptions::ALL,
            retry_limit: self.max_retries.min(retries_that_fit),
            wants_lair: self.boss_lair || self.lock_count > 0,
            warnings: Vec::new(),
        };
        errors.keep(old_editions::adapt(&mut self, &mut choices));
        basics.options = choices.options;

        let prepared = errors.keep(self.layout.prepare(&basics));
        let Some((templates, layout_warnings)) = prepared.filter(|_| errors.is_empty()) else {
            return Err(errors.into_error());
        };
        let mut warnings = choices.warnings;
        warnings.extend(layout_warnings.into_iter().map(Warning::Layout));
        self.layout.make_space_for_walls(&basics);
        let pins = PinPlan::new(&self, &templates, floors.clone())?;
        let mut stair_area = self.layout.stair_area(&basics, &templates);
        let stair_rooms = StairRooms::new(&self.layout, &basics, &templates, &mut stair_area)?;
        let may_wall_up =
            !self.movement.is_platformer() && !self.layout.capabilities().has_own_ways;
        Ok(Plan {
            heights: HeightPlan::new(&self, &feature_kinds, &floors)?,
            layouts: self.layout.by_floor(&basics, floors)?,
            overrides: BTreeMap::new(),
            overridden_from: None,
            pass_options: choices.pass_options,
            retry_limit: choices.retry_limit,
            builds_lair: choices.wants_lair && may_wall_up,
            recipe: self,
            basics,
            templates,
            pins,
            landings: BTreeMap::new(),
            stair_area,
            stair_rooms,
            warnings,
            feature_kinds,
        })
    }
}
