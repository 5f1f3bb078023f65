//! The stages that give a carved map its meaning, and those that furnish it.

use super::recipe::{Plan, Recipe};
use crate::analysis::regions::Regions;
use crate::dungeon::Dungeon;
use crate::error::Unmet;
use crate::grid::CellSet;
use crate::layout::Layout;
use crate::model::{Change, Flight, Map, Movement, Stairs, tags};
use crate::passes::check::{Level, check};
use crate::passes::features::{FeatureRule, Form};
use crate::passes::mason::Mason;
use crate::passes::props::PropRule;
use crate::passes::{features, lair, locks, props, roles, room_rules, shortcuts};
use crate::report::Problem;
use crate::rng::Seeds;

/// After so many attempts a key may lie in a room on the way, and the boss in any room, since a layout
/// may have no better.
const STRICT_ATTEMPTS: i32 = 8;
/// Features are laid at most so often in search of a way that leaves each key its detour.
const FEATURE_ROUNDS: i32 = 8;

impl Plan {
    fn is_strict(&self, level: &Dungeon) -> bool {
        level.retries < STRICT_ATTEMPTS.min(self.recipe.retry_limit())
    }

    fn builds_lair(&self) -> bool {
        let Recipe { edition, movement, layout, .. } = &self.recipe;
        edition.has(Change::BossInALair)
            && !movement.is_platformer()
            && !matches!(layout, Layout::Flow(_))
    }

    fn mason(&self) -> Mason {
        let may_fill = !matches!(self.recipe.layout, Layout::Given(_));
        Mason {
            movement: self.recipe.movement,
            corridor_width: self.recipe.corridor_width,
            may_fill,
        }
    }
}

/// It may leave the `distances` that [`place_locks`] needs.
pub fn assign_roles(
    level: &mut Dungeon,
    plan: &Plan,
    stairs: Stairs,
    distances: &mut Vec<i32>,
) -> Result<(), Unmet> {
    let (recipe, movement) = (&plan.recipe, level.movement);
    let has_moats =
        !plan.feature_kinds.is_empty() && features::lay_drawn(&mut level.map, &plan.feature_kinds);
    level.map.stairwells =
        stairs.flight_up.into_iter().chain(stairs.flight_down).map(Flight::steps).collect();
    let is_hindered = has_moats || !level.map.stairwells.is_empty();
    if is_hindered {
        roles::move_blocked_anchors(&mut level.map, movement);
    }
    if !level.map.stairwells.is_empty() && cuts_floor_off(&level.map, movement) {
        return Err(Unmet::Flight { length: recipe.stair_length });
    }

    level.roles = roles::assign(
        &mut level.map,
        movement,
        stairs,
        recipe.edition,
        plan.builds_lair().then(|| plan.mason()),
        (recipe.lock_count > 0 && movement == movement.of_a_point()).then_some(distances),
    )?;
    level.walls = level.map.walls();

    // Hand-made rooms can bar a way or hold a pit, which no repair mends but a retry may.
    let misses_a_room = recipe.repair_islands && level.roles.room_steps.contains(&-1);
    if (misses_a_room || is_hindered || movement.is_platformer())
        && let Some(problem) = first_problem(level)
    {
        return Err(Unmet::Unplayable(problem));
    }
    require_boss_steps(level, plan)
}

fn cuts_floor_off(map: &Map, movement: Movement) -> bool {
    let (mut whole, walkable) = (map.walkable(), map.walkable());
    map.stairwells.iter().for_each(|&steps| whole.insert_rect(steps));
    let pieces = |cells: &CellSet| Regions::new(cells, movement.joins_corners()).count();
    pieces(&walkable) > pieces(&whole)
}

/// A flow's locks have their doors by now, but no keys.
fn first_problem(level: &Dungeon) -> Option<Problem> {
    let has_gates = !level.map.gates.is_empty();
    let gateless = has_gates.then(|| {
        let mut map = level.map.clone();
        map.gates.clear();
        map
    });
    let map = gateless.as_ref().unwrap_or(&level.map);
    check(Level { map, ..level.as_played() }).problems.into_iter().next()
}

fn require_boss_steps(level: &Dungeon, plan: &Plan) -> Result<(), Unmet> {
    let (found, wanted) = (level.roles.boss_steps, plan.recipe.min_boss_steps);
    if found.max(0) < wanted { Err(Unmet::BossSteps { wanted, found }) } else { Ok(()) }
}

fn measure_again(level: &mut Dungeon) {
    roles::measure(&level.map, level.movement, &mut level.roles);
    level.walls = level.map.walls();
}

pub fn place_locks(
    level: &mut Dungeon,
    plan: &Plan,
    seeds: Seeds,
    distances: Vec<i32>,
) -> Result<(), Unmet> {
    let is_lenient = !plan.is_strict(level);
    let (Dungeon { map, roles, locks, movement, .. }, wanted) =
        (&mut *level, plan.recipe.lock_count);
    if wanted == 0 {
        *locks = locks::lay_named_keys(map, roles, *movement)?;
    } else if plan.recipe.edition.has(Change::LocksWorthMeeting) {
        let placed = locks::single::place(
            map,
            roles,
            plan.mason(),
            wanted as usize,
            is_lenient,
            &mut seeds.pass("locks"),
        );
        *locks = placed.ok_or(Unmet::Locks { wanted })?;
        measure_again(level);
    } else {
        *locks = locks::place(map, roles, *movement, wanted, distances, &mut seeds.pass("locks"))?;
    }
    let may_do_better = !is_lenient && plan.builds_lair() && plan.mason().may_fill;
    if may_do_better && lair::falls_short(&level.map, &level.roles, level.movement) {
        return Err(Unmet::Lair);
    }
    Ok(())
}

/// Shortcuts come with them, since they keep out of the rooms that the rules took.
pub fn apply_room_rules(level: &mut Dungeon, plan: &Plan, seeds: Seeds) -> Result<(), Unmet> {
    let (rules, shortcut_count) = (&plan.recipe.room_rules, plan.recipe.shortcut_count);
    if rules.is_empty() && shortcut_count == 0 && plan.recipe.passes.is_empty() {
        return Ok(());
    }
    let Dungeon { map, roles, locks, floor_index, .. } = level;
    let is_taken = room_rules::apply(rules, *floor_index, map, roles, locks, plan.mason(), seeds)?;
    if shortcut_count > 0 {
        shortcuts::dig(map, roles, locks, plan.mason(), &is_taken, shortcut_count)?;
    }
    measure_again(level);
    // A way that was walled up, or that a pass has filled, may have been the only one to a key.
    match check(level.as_played()).problems.into_iter().next() {
        Some(problem) if plan.recipe.repair_islands => Err(Unmet::Unplayable(problem)),
        _ => require_boss_steps(level, plan),
    }
}

pub fn lay_features(level: &mut Dungeon, plan: &Plan, seeds: Seeds) {
    if plan.recipe.features.is_empty() {
        return;
    }
    let before = Box::new(level.clone());
    for round in 1..=FEATURE_ROUNDS {
        run_feature_rules(level, &before, plan, seeds.round(round - 1));
        measure_again(level);
        if round == FEATURE_ROUNDS || !has_lost_a_detour(level, &before) {
            break;
        }
        level.clone_from(&before);
    }
    level.before_features = Some(before);
}

/// A lake can turn the shortest walk to the boss right over a key.
fn has_lost_a_detour(level: &Dungeon, before: &Dungeon) -> bool {
    let detours = level.key_detours();
    detours.contains(&0)
        && detours.iter().zip(before.key_detours()).any(|(&now, was)| now == 0 && was > 0)
}

fn run_feature_rules(level: &mut Dungeon, before: &Dungeon, plan: &Plan, seeds: Seeds) {
    let Dungeon { map, roles, locks, movement, .. } = before;
    let is_for_the_boss = |rule: &FeatureRule| {
        rule.form != Form::Patch && tags::any_of(&rule.tags, &[tags::BOSS.into()])
    };
    // A level of one room has no other place for water.
    let spares_the_boss =
        roles.boss_room != roles.entrance_room && !plan.recipe.features.iter().any(is_for_the_boss);
    let pass = features::Pass {
        map: &mut level.map,
        ground: features::Ground::new(
            map,
            roles,
            locks,
            before.doors(),
            spares_the_boss,
            *movement,
        ),
        roles,
        movement: *movement,
        min_boss_steps: plan.recipe.min_boss_steps,
        room_tags: &|room| before.room_tags(room),
    };
    level.report.warnings = pass.run(&plan.recipe.features, before.floor_index, seeds);
}

pub fn place_props(level: &mut Dungeon, plan: &Plan, seeds: Seeds) -> Result<(), Unmet> {
    let Dungeon { map, roles, locks, movement, floor_index, .. } = &*level;
    let wants_room = |rule: &PropRule, room: usize| {
        rule.wants_room(&level.structure().map, roles, *movement, room)
            && (rule.tags.is_empty() || tags::any_of(&rule.tags, level.room_tags(room)))
    };
    let pass = props::Pass {
        map,
        roles,
        locks,
        movement: *movement,
        floor_index: *floor_index,
        wants_room: &wants_room,
        progress: &|room| level.structure().roles.progress(room),
        doors: &|| level.doors(),
    };
    level.props = pass.run(&plan.recipe.props, seeds)?;
    for props in level.props.iter().filter(|props| props.solid) {
        level.map.block(props.covered());
    }
    Ok(())
}
