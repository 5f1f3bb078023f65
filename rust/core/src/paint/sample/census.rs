//! The shapes that a recipe's levels have.

use std::collections::BTreeSet;

use super::pack::Patterns;
use crate::error::Result;
use crate::generate::{Plan, Request};

/// How many cells of levels are looked at. A small level counts as [`MIN_LEVEL_CELLS`], and a
/// failed one as many times that as it had attempts.
const CELLS: usize = 8_000_000;
const MIN_LEVEL_CELLS: usize = 1000;

/// Adds each level's shapes to `patterns`, and returns the ids of the levels' features. It fails
/// if no seed gave a level.
pub fn take_census(plan: &Plan, patterns: &mut Patterns) -> Result<BTreeSet<String>> {
    let recipe = plan.recipe();
    let level_cells = recipe.size().cell_count().max(MIN_LEVEL_CELLS);
    let mut cells = 0;
    let mut seed = 0;
    // None until a seed has given a level.
    let mut features: Option<BTreeSet<String>> = None;
    let mut failure = None;
    while cells < CELLS {
        let floor_index = seed % i64::from(recipe.floor_count);
        match plan.generate(Request { seed, floor_index, ..Request::default() }) {
            Ok(dungeon) => {
                patterns.add_all(&dungeon.map.floor);
                let kinds = dungeon.features().map(|(feature, _)| feature.id.to_string());
                features.get_or_insert_default().extend(kinds);
                cells += level_cells * (1 + dungeon.retries as usize);
            }
            Err(error) => {
                failure = Some(error);
                cells += level_cells * (1 + recipe.max_retries as usize);
            }
        }
        seed += 1;
    }
    match (features, failure) {
        (None, Some(error)) => Err(error),
        (features, _) => Ok(features.unwrap_or_default()),
    }
}
