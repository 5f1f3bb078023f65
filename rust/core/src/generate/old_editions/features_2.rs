//! In editions 1 and 2, water spared no room but the boss's, and no walk but a key's detour.

use crate::analysis::room_filter::RoomFacts;
use crate::error::Unmet;
use crate::generate::draft::Draft;
use crate::generate::plan::Plan;
use crate::grid::CellSet;
use crate::model::{Level, tags};
use crate::passes::features::{Area, FeatureRule, Form, Laying, Pools};

const ROUNDS: i32 = 8;

pub fn lay(draft: &mut Draft, Plan { recipe, .. }: &Plan) -> Result<(), Unmet> {
    let rules = &recipe.features;
    if rules.is_empty() {
        return Ok(());
    }
    let level = &mut draft.level;
    let areas = areas(level, rules);
    level.map.begin_features();
    let dry = level.clone();
    let laying = Laying { dry: &dry, rules, areas, min_boss_steps: recipe.min_boss_steps };
    for round in 0..ROUNDS {
        (*level, draft.report.warnings) = laying.lay(draft.seeds.round(round), Pools::Any);
        if !has_lost_a_detour(level, &dry) {
            break;
        }
    }
    Ok(())
}

/// One rule that names the boss lets all of them into its room.
fn areas(level: &Level, rules: &[FeatureRule]) -> Vec<Area> {
    let Level { map, roles, .. } = level;
    let is_for_the_boss =
        |rule: &FeatureRule| rule.form != Form::Patch && rule.tags.names(tags::BOSS);
    let mut spared = CellSet::new(map.size());
    if roles.boss_room != roles.entrance_room && !rules.iter().any(is_for_the_boss) {
        spared = CellSet::from_cells(map.size(), map.room_cells(roles.boss_room)).dilated(3);
    }
    let facts = RoomFacts::default();
    let area = |rule| Area { spared: spared.clone(), ..Area::anywhere(level, &facts, rule) };
    rules.iter().map(area).collect()
}

fn has_lost_a_detour(level: &Level, dry: &Level) -> bool {
    let detours = level.key_detours();
    detours.contains(&0)
        && detours.iter().zip(dry.key_detours()).any(|(&now, was)| now == 0 && was > 0)
}
