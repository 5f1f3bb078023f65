//! Encounters: a room draws options by weight until their costs have used up its budget.

use std::cmp::Reverse;

use crate::error::{Result, invalid};
use crate::limits::{FloorRange, Limit};
use crate::rng::Stream;
use crate::sorting::OrderBy;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncounterOption {
    /// Empty for the rule's own.
    pub id: String,
    pub cost: i32,
    pub weight: i32,
    pub floors: FloorRange,
}

impl Default for EncounterOption {
    fn default() -> Self {
        Self { id: String::new(), cost: 1, weight: 1, floors: FloorRange::default() }
    }
}

impl EncounterOption {
    pub fn weight_on(&self, floor_index: i32) -> i32 {
        if self.floors.contains(floor_index) { self.weight } else { 0 }
    }

    pub const COST: Limit = Limit::new("cost", 1, 1000);
    pub const WEIGHT: Limit = Limit::new("weight", 0, 10_000);
    pub const COUNT: Limit = Limit::new("scenes.size()", 0, 1000);
}

pub(super) fn validate(options: &[EncounterOption]) -> Result<()> {
    EncounterOption::COUNT.check(options.len() as i64)?;
    for (index, option) in options.iter().enumerate() {
        let checked = EncounterOption::COST.check(option.cost);
        let checked = checked.and(EncounterOption::WEIGHT.check(option.weight));
        checked.map_err(|error| error.within(format!("scenes[{index}]")))?;
    }
    if options.iter().all(|option| option.weight == 0) {
        return invalid!(
            "budget has nothing to buy; add options with an id, a cost and a weight to scenes, or set it to 0."
        );
    }
    Ok(())
}

/// Indices of `options`. The dearest come first, so that a cramped room loses its rats and not its ogre.
pub(super) fn spend(
    mut budget: i32,
    options: &[EncounterOption],
    floor_index: i32,
    rng: &mut Stream,
) -> Vec<usize> {
    let mut drawn = Vec::new();
    // Each costs at least 1, so this ends.
    loop {
        let weights = options
            .iter()
            .map(|option| if option.cost <= budget { option.weight_on(floor_index) } else { 0 });
        let Some(index) = rng.weighted(weights) else { break };
        budget -= options[index].cost;
        drawn.push(index);
    }
    drawn.order_by(|&index| Reverse(options[index].cost));
    drawn
}
