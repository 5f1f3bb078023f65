//! The stages of editions 1 and 2.

use std::cmp::Reverse;

use super::{features_2, keys_1, prefab_1, zones_2};
use crate::analysis::walker::Walker;
use crate::error::Unmet;
use crate::generate::draft::Draft;
use crate::generate::plan::Plan;
use crate::generate::stages::{Stage, StageList};
use crate::generate::{meaning, sockets, structure};
use crate::model::tags::TREASURE;
use crate::model::{DoorKind, Edition, Role};
use crate::passes::locks::{barriers, doors};
use crate::passes::{niches, roles};

const EDITION_1: StageList = &[
    (Stage::Layout, carve_layout_1),
    (Stage::Repair, structure::repair),
    (Stage::Loops, structure::add_loops),
    (Stage::RequiredDoors, sockets::join_required_doors),
    (Stage::Shapes, structure::shape_rooms),
    (Stage::Passes, structure::mend_after_passes),
    (Stage::TemplateDoors, structure::finish_template_doors),
    (Stage::ThickWalls, structure::thicken_walls),
    (Stage::Tags, tag_treasure_rooms),
    (Stage::Roles, assign_roles_1),
    (Stage::Locks, place_locks_1),
    (Stage::Progress, measure_progress),
    (Stage::RoomRules, apply_room_rules),
    (Stage::Sockets, sockets::require_all),
    (Stage::Features, features_2::lay),
    (Stage::Elevation, meaning::lay_heights),
    (Stage::Furnishings, meaning::furnish_rooms),
    (Stage::Props, meaning::place_props),
    (Stage::Check, meaning::check_level),
];

const EDITION_2: StageList = &[
    (Stage::Layout, structure::carve_layout),
    (Stage::Repair, structure::repair),
    (Stage::Loops, structure::add_loops),
    (Stage::RequiredDoors, sockets::join_required_doors),
    (Stage::Shapes, structure::shape_rooms),
    (Stage::Passes, structure::mend_after_passes),
    (Stage::TemplateDoors, structure::finish_template_doors),
    (Stage::ThickWalls, structure::thicken_walls),
    (Stage::Tags, tag_treasure_rooms),
    (Stage::Roles, meaning::assign_roles),
    (Stage::Locks, meaning::place_locks),
    (Stage::Progress, measure_progress),
    (Stage::RoomRules, apply_room_rules),
    (Stage::Sockets, sockets::require_all),
    (Stage::DoubleDoors, merge_double_doors_2),
    (Stage::Features, features_2::lay),
    (Stage::Elevation, meaning::lay_heights),
    (Stage::Furnishings, meaning::furnish_rooms),
    (Stage::Props, meaning::place_props),
    (Stage::Check, meaning::check_level),
];

/// None for the newest edition.
pub(in crate::generate) fn stages(edition: Edition) -> Option<StageList> {
    match edition {
        Edition(1) => Some(EDITION_1),
        Edition(2) => Some(EDITION_2),
        _ => None,
    }
}

fn carve_layout_1(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    structure::carve_with(prefab_1::carve, draft, plan)
}

/// A template gave its room no tag but this one, which users' passes did not see and flows ignored.
fn tag_treasure_rooms(draft: &mut Draft, _: &Plan) -> Result<(), Unmet> {
    let map = &mut draft.level.map;
    if map.flowchart.is_some() {
        return Ok(());
    }
    for placed in &map.templates {
        if placed.role() == Role::Treasure && !map.is_made_as_an_end(placed.room) {
            map.rooms[placed.room].add_tag(&TREASURE.into());
        }
    }
    Ok(())
}

/// The boss gets the farthest room, whatever that is for, and may share a cell with the player.
fn assign_roles_1(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    let is_hindered = meaning::lay_obstacles(draft, plan)?;
    let level = &mut draft.level;
    let walker = Walker::new(&level.map, level.movement);
    let anchors = level.map.anchors();
    let fixed_boss = roles::fixed_boss(&level.map, draft.stairs);
    let entrance_room = match (roles::fixed_entrance(&level.map, draft.stairs), fixed_boss) {
        (Some(room), _) => room,
        (None, Some(boss)) => farthest(&walker.steps_to(anchors[boss], &anchors)),
        (None, None) => 0,
    };
    level.roles = roles::starting_in(entrance_room, &level.map, draft.stairs);
    level.roles.room_steps = walker.steps_to(level.roles.entrance_cell, &anchors);
    level.roles.boss_room = fixed_boss.unwrap_or_else(|| farthest(&level.roles.room_steps));
    roles::place_boss(level);
    roles::finish_measures(level);
    meaning::require_a_way(level, plan, is_hindered)
}

fn farthest(steps: &[i32]) -> usize {
    (0..steps.len()).min_by_key(|&room| Reverse(steps[room])).unwrap_or(0)
}

/// A lock bars every way at once, so it may be a fence across a cave.
fn place_locks_1(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    let wanted = plan.recipe.lock_count;
    if wanted == 0 {
        return meaning::place_locks(draft, plan);
    }
    let level = &mut draft.level;
    let count = wanted as usize;
    let point = Walker::new(&level.map, level.movement.of_a_point());
    let distances = point.distances(level.roles.entrance_cell);
    let fences = barriers::choose(
        &level.map,
        &level.roles,
        plan.door_builder(&draft.hints),
        &distances,
        count,
        0,
    );
    for (lock, cells) in fences.ok_or(Unmet::Locks { wanted })?.iter().enumerate() {
        let doors = doors::of_barrier(&level.map, cells, DoorKind::locked(lock));
        level.map.gates.extend(doors);
    }
    keys_1::hide(level, count, &mut draft.seeds.pass("locks")).ok_or(Unmet::Locks { wanted })
}

/// By the walk from the entrance, as if no door were locked.
fn measure_progress(draft: &mut Draft, _: &Plan) -> Result<(), Unmet> {
    let roles = &mut draft.level.roles;
    roles.play_steps.clone_from(&roles.room_steps);
    Ok(())
}

fn apply_room_rules(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    meaning::apply_room_rules(draft, plan)?;
    measure_progress(draft, plan)?;
    if meaning::may_change_ways(plan) && plan.recipe.repair_islands {
        zones_2::require_gates_apart(&draft.level)?;
    }
    Ok(())
}

/// Also in the classic recipe.
fn merge_double_doors_2(draft: &mut Draft, plan: &Plan) -> Result<(), Unmet> {
    if !plan.recipe.layout.capabilities().keeps_its_floor {
        niches::merge_double_doors(&mut draft.level.map);
    }
    Ok(())
}
