//! Floors that differ: which plan each follows, and where the stairs between two plans lie.

use super::plan::Plan;
use super::recipe::Recipe;
use crate::error::{Errors, Result, invalid};
use crate::grid::{Pos, Rect};
use crate::layout::Layout;
use crate::limits::Limit;
use crate::model::Stairs;
use crate::template::TemplateSet;

const OVERRIDES: Limit = Limit::new("floor_overrides.size()", 0, 64);

impl Recipe {
    pub fn plan(mut self) -> Result<Plan> {
        let mut overrides = std::mem::take(&mut self.floor_overrides);
        let Self { floor_count, stair_length, .. } = self;
        OVERRIDES.check(overrides.len() as i64)?;
        if let Some(first) = overrides.keys().next().filter(|&&first| first < 1) {
            return invalid!(
                "floor_overrides has the key {first}; its keys are floors, from 1 on."
            );
        }
        // As with a rule's `min_floor`, a dungeon may end before it.
        overrides.retain(|&first, _| first < floor_count);
        let firsts: Vec<i32> = overrides.keys().copied().chain([floor_count]).collect();
        let mut errors = Errors::default();
        let mut plan = errors.keep(self.plan_floors(0..firsts[0]));
        for ((first, recipe), &end) in overrides.into_iter().zip(&firsts[1..]) {
            let recipe = Self { floor_count, stair_length, ..recipe };
            // After a fault there is no floor above to compare it with, so it is checked alone.
            let below = match &plan {
                Some(plan) => plan.on_floor(first - 1).followed_by(recipe, first, end),
                None => recipe.plan_floors(first..end),
            };
            let below = below.map_err(|error| error.within(format!("floor_overrides[{first}]")));
            plan = plan.zip(errors.keep(below)).map(|(mut plan, below)| {
                plan.overrides.insert(first, below);
                plan
            });
        }
        let mut plan = plan.ok_or_else(|| errors.into_error())?;
        plan.warn_of_carried_keys();
        plan.settle_stairs()?;
        Ok(plan)
    }
}

impl Plan {
    /// The plan that a floor follows: this one, or an override.
    #[inline]
    pub fn on_floor(&self, floor_index: i32) -> &Self {
        self.overrides.range(..=floor_index).next_back().map_or(self, |(_, plan)| plan)
    }

    /// This one, then its overrides.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.overrides.values())
    }

    pub(super) fn layout_on(&self, floor_index: i32) -> (&Layout, &TemplateSet) {
        match self.layouts.range(..=floor_index).next_back() {
            Some((_, (layout, templates))) => (layout, templates),
            None => (&self.recipe.layout, &self.templates),
        }
    }

    fn followed_by(&self, recipe: Recipe, first: i32, end: i32) -> Result<Self> {
        if !recipe.floor_overrides.is_empty() {
            return invalid!(
                "floor_overrides is not empty; put all of them in the first settings."
            );
        }
        let (clearance, wanted) = (recipe.movement.clearance, self.recipe.movement.clearance);
        if clearance != wanted {
            return invalid!(
                "clearance is {clearance}, but {wanted} on the floor above; make them equal."
            );
        }
        let below = recipe.plan_floors(first..end)?;
        if self.stair_rooms.is_some() || below.stair_rooms.is_some() {
            return invalid!(
                "layout differs from the floor above, and one of the two has a template with \
                 ROLE_STAIRS; remove that, or vary the floors by the templates' min_floor."
            );
        }
        if self.stair_area.intersection(below.stair_area).is_empty() {
            return invalid!(
                "width and height leave no cell at which its stairs could meet those of the floor above; \
                 make the two maps more alike in size."
            );
        }
        Ok(Self { overridden_from: Some(first), ..below })
    }

    /// Without their flights.
    pub(super) fn stairs(&self, seed: i64, floor_index: i32) -> Stairs {
        Stairs::new(floor_index, self.recipe.floor_count, |floor| self.stair_cell(seed, floor))
    }

    /// Where the stairs to a floor may lie, and whether that is less than either floor would allow.
    pub(super) fn landing_area(&self, floor_index: i32) -> (Rect, bool) {
        let [above, own] = [floor_index - 1, floor_index].map(|it| self.on_floor(it).stair_area);
        (above.intersection(own), above != own)
    }

    /// It depends on no override further down, so adding one changes only the floor right above it.
    pub(super) fn entrance(&self, seed: i64, floor_index: i32) -> Pos {
        let usual = |floor| Stairs::entrance_of(seed, floor, self.landing_area(floor).0);
        let is_constrained =
            |floor: &i32| self.landing_area(*floor).1 || self.landing_area(floor - 1).1;
        let start = (0..=floor_index).rev().find(|floor| !is_constrained(floor)).unwrap_or(0);
        (start + 1..=floor_index).fold(usual(start), |above, floor| {
            let (area, is_shared) = self.landing_area(floor);
            let next = (!is_shared).then(|| Stairs::entrance_of(seed, floor + 1, area));
            let gap =
                |cell: Pos| next.into_iter().chain([above]).map(|it| it.manhattan(cell)).min();
            let xs = [area.x, area.center().x, area.right() - 1];
            let corners =
                xs.into_iter().flat_map(|x| [area.y, area.bottom() - 1].map(|y| Pos::new(x, y)));
            let farthest = corners.max_by_key(|&cell| gap(cell)).unwrap_or(above);
            let is_far_enough = gap(usual(floor)).map(|it| it * 3 / 2) >= gap(farthest);
            if is_far_enough { usual(floor) } else { farthest }
        })
    }
}
