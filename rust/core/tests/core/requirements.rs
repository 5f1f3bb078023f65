//! Plausible settings on every layout: they nearly always give a level, and it has what they ask for.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dungeon_core::grid::{Direction, Rect, Size};
use dungeon_core::layout::Layout;
use dungeon_core::model::{Edition, GateWalls};
use dungeon_core::passes::props::Placement;
use dungeon_core::rng::Stream;
use dungeon_core::{Dungeon, Recipe};

use crate::explorer::{from_above, is_sound};
use crate::loops::loops_in;
use crate::pin_sets::add_at_random;
use crate::pins::assert_pins_hold;
use crate::plausible::{LAYOUTS, case};
use crate::promises::{assert_promises, assert_shortcuts_save_ten_steps};
use crate::properties::config;
use crate::puzzle::{Puzzle, Verdict};
use crate::recipes::*;
use crate::solver::{assert_walled, floor_cells};
use crate::together::{assert_thick_walls, without_key};

/// Reads each gate's wall from the grid: rock at both its ends, and floor before and behind it.
fn assert_gates_stand_in(walls: GateWalls, level: &Dungeon) {
    let floor = floor_cells(level);
    let (along, across) = if walls == GateWalls::HORIZONTAL {
        (Direction::East, Direction::South)
    } else {
        (Direction::South, Direction::East)
    };
    for gate in &level.map.gates {
        let cells = Rect::around(gate.cells.iter().copied()).unwrap();
        assert_eq!(cells, cells.edge(across), "{gate:?} is not flat");
        assert!([across, across.opposite()].contains(&gate.facing), "{gate:?}");
        for side in [along, along.opposite()] {
            assert!(!floor.contains(&cells.edge(side).origin().step(side)), "{gate:?} has no jamb");
        }
        for side in [across, across.opposite()] {
            assert!(gate.cells.iter().any(|cell| floor.contains(&cell.step(side))), "{gate:?}");
        }
    }
}

fn assert_has_what_it_asks_for(level: &Dungeon, recipe: &Recipe) {
    assert_eq!(level.report.problems, []);
    assert_walled(level);
    assert_pins_hold(level, recipe);
    assert_thick_walls(level, recipe.wall_thickness);
    if level.movement.clearance == 1 {
        assert_eq!(Puzzle::on_grid(level).verdict(), Verdict::Sound);
    } else if recipe.layout.flow().is_none() {
        assert!(is_sound(level));
    }
    assert!(loops_in(level) >= recipe.min_loops as usize);
    assert!(level.roles.boss_steps >= recipe.min_boss_steps);
    if recipe.gate_walls != GateWalls::ALL {
        assert_gates_stand_in(recipe.gate_walls, level);
    }
    if recipe.layout.flow().is_some() {
        return;
    }
    assert_promises(level, recipe);
    for lock in 0..recipe.lock_count as usize {
        let reached = from_above(&without_key(level, lock), true).reached;
        assert!(!reached.contains(&level.roles.boss_cell), "lock {lock} can be passed");
    }
    let one_ways = level.map.gates.iter().filter(|gate| gate.kind.is_one_way).count();
    assert_eq!(one_ways, recipe.shortcut_count as usize);
    if recipe.props.is_empty() {
        assert_shortcuts_save_ten_steps(level);
    }
}

/// What is harder than plausible, but must never give a wrong level.
fn make_harder(recipe: &mut Recipe, rng: &mut Stream) {
    recipe.gate_walls = GateWalls(rng.range(1, 3));
    recipe.movement.cut_corners = rng.coin();
    if rng.below(4) == 0 {
        recipe.wall_thickness = Size::new(rng.range(1, 2), 3);
    }
    if rng.below(3) == 0 {
        recipe.movement.clearance = recipe.corridor_width;
    }
    if !matches!(recipe.layout, Layout::Slots(_) | Layout::Given(_)) && rng.below(4) == 0 {
        add_at_random(recipe, 1, 1, rng);
    }
    recipe.elevation_range = rng.range(0, 2);
    if rng.coin() {
        recipe.props = crates(Placement::Safe);
    }
}

/// `PROPTEST_CASES` gives it more seeds.
#[test]
fn a_level_has_its_loops_and_shortcuts_and_its_gates_in_their_walls() {
    let cases = i64::from(config(16).cases);
    for name in LAYOUTS {
        let mut made = 0;
        for number in 0..cases {
            let (mut recipe, request) = case(name, number);
            make_harder(&mut recipe, &mut Stream::new(-number));
            let Ok(level) = recipe.clone().plan().and_then(|it| it.generate(request)) else {
                continue;
            };
            let checks =
                catch_unwind(AssertUnwindSafe(|| assert_has_what_it_asks_for(&level, &recipe)));
            assert!(checks.is_ok(), "{name} {number}\n{}", level.to_ascii());
            made += 1;
        }
        assert!(made * 2 >= cases, "{name}: {made} of {cases}");
    }
}

#[test]
fn under_5_percent_of_plausible_prefab_settings_fail() {
    let fails = |&number: &i64| {
        let (recipe, request) = case("prefab", number);
        recipe.plan().and_then(|plan| plan.generate(request)).is_err()
    };
    let failed: Vec<i64> = (0..400).filter(fails).collect();
    assert!(failed.len() < 20, "{failed:?}");
}

#[test]
fn one_kind_of_wall_costs_a_flow_no_seed() {
    let text =
        "entrance --- hub --- a[key red]; hub ---|red| b[key bomb]; hub -.-|bomb| c[key gold]
                hub -.- d; c --> a; hub ---|gold| boss";
    for gate_walls in [GateWalls::HORIZONTAL, GateWalls::VERTICAL] {
        let recipe = Recipe { gate_walls, ..flow(text, 60) };
        for seed in 0..20 {
            let level = level(&recipe, seed);
            assert_eq!(level.map.gates.len(), 5);
            assert_has_what_it_asks_for(&level, &recipe);
        }
    }
}

#[test]
fn gate_walls_that_cannot_be_met_are_named() {
    let locked = Recipe { lock_count: 1, gate_walls: GateWalls::HORIZONTAL, ..Recipe::default() };
    assert_eq!(
        error(Recipe { gate_walls: GateWalls(0), ..locked.clone() }),
        "gate_walls is 0; set it from 1 to 3."
    );
    assert!(error(Recipe { edition: Edition(1), ..locked }).starts_with("gate_walls has one flag"));

    // Every way in it runs from west to east.
    let wall = "#".repeat(31);
    let sides = "#.....#.....#.....#.....#.....#";
    let mut row =
        given(&[&wall, sides, sides, &format!("#{}#", ".".repeat(29)), sides, sides, &wall]);
    if let Layout::Given(given) = &mut row.layout {
        given.rooms = (0..5).map(|room| Rect::new(1 + 6 * room, 1, 5, 5)).collect();
    }
    let with = |gate_walls| Recipe { lock_count: 1, gate_walls, ..row.clone() };
    assert_gates_stand_in(GateWalls::VERTICAL, &level(&with(GateWalls::VERTICAL), 1));
    assert!(error(with(GateWalls::HORIZONTAL)).contains("tick both gate_walls"));
}
