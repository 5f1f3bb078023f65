//! What the settings ask of floors and ceilings, and the stage that lays them.

use std::ops::Range;

use super::recipe::Recipe;
use crate::error::{Result, Unmet, invalid};
use crate::flow::{ChartRoom, Flow};
use crate::model::tags::BOSS;
use crate::model::{Feature, HeightRange, Level};
use crate::passes::elevation::{self, FloorBounds, UNBOUNDED};
use crate::passes::features::Form;
use crate::rng::Seeds;
use crate::template::Template;

#[derive(Clone, Debug)]
pub(super) struct HeightPlan {
    /// What every level of the recipe keeps within.
    pub limits: HeightRange,
    pub demands: HeightRange,
    max_ceiling: i32,
    /// For each kind of feature, whether it only ever lies in patches.
    is_patch: Vec<bool>,
}

impl HeightPlan {
    /// For a valid recipe, which is used on these floors.
    pub fn new(recipe: &Recipe, kinds: &[Feature], floors: &Range<i32>) -> Result<Self> {
        let demands = demands(recipe);
        let drawn = HeightRange {
            lowest: -recipe.elevation_range,
            highest: recipe.elevation_range,
            tallest: recipe.max_ceiling,
        };
        let limits = demands.union(drawn);
        if recipe.movement.is_platformer() && limits != HeightRange::FLAT {
            return invalid!(
                "movement is MOVE_PLATFORMER, but heights need a level that is seen from above; set \
                 elevation_range to 0 and max_ceiling to 1, and let no rule or scene ask for a height."
            );
        }
        if floors.start + 1 < recipe.floor_count {
            check_boss_is_level(recipe)?;
        }
        let is_patch = |kind: &Feature| {
            let mut pools = recipe.features.iter().filter(|rule| rule.form != Form::Patch);
            !pools.any(|rule| rule.parts().iter().any(|(_, part)| part.as_ref() == Some(kind)))
        };
        let is_patch = kinds.iter().map(is_patch).collect();
        Ok(Self { limits, demands, max_ceiling: recipe.max_ceiling, is_patch })
    }

    /// Rooms of which nothing is asked lie up to `range` steps from the entrance.
    pub fn lay(&self, level: &mut Level, range: i32, seeds: Seeds) -> Result<(), Unmet> {
        if self.limits == HeightRange::FLAT {
            return Ok(());
        }
        let bounds = FloorBounds { demands: self.demands, range };
        elevation::lay_floors(level, bounds, &self.is_patch, &mut seeds.pass("elevation"))?;
        elevation::lay_ceilings(level, self.max_ceiling);
        Ok(())
    }
}

fn flow_rooms(recipe: &Recipe) -> impl Iterator<Item = &ChartRoom> {
    recipe.layout.flow().into_iter().flat_map(Flow::possible_rooms)
}

/// What the rules, the flow and the templates need, whatever `elevation_range` is.
fn demands(recipe: &Recipe) -> HeightRange {
    let of_rules = recipe.room_rules.iter().map(|rule| (rule.elevation, rule.ceiling));
    let of_flow = flow_rooms(recipe).map(|it| (it.elevation.unwrap_or(0), it.ceiling.unwrap_or(1)));
    let mut range = HeightRange::FLAT;
    for (elevation, ceiling) in of_rules.chain(of_flow) {
        range =
            range.union(HeightRange { lowest: elevation, highest: elevation, tallest: ceiling });
    }
    let pinned = recipe.pins.iter().map(|pin| &pin.template);
    let rise =
        recipe.layout.templates().iter().chain(pinned).map(Template::rise).max().unwrap_or(0);
    if rise > 0 && recipe.floor_count == 1 {
        return range.union(UNBOUNDED);
    }
    // A tower must know how much space a floor takes, so there ramps cannot add up without end.
    range.with_floor(range.lowest - rise).with_floor(range.highest + rise)
}

fn check_boss_is_level(recipe: &Recipe) -> Result<()> {
    for room in flow_rooms(recipe) {
        if &*room.name == BOSS && room.elevation.is_some_and(|height| height != 0) {
            let fault = room.place.fault(
                "the boss's room holds the stairs down, which lie at the entrance's height; remove \
                 its elevation, or give the last floor a flow of its own in floor_overrides.",
            );
            return fault.map_err(|error| error.within("layout"));
        }
    }
    Ok(())
}
