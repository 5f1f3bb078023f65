//! Pins and `keep_out` that no seed could give are refused by name.

use dungeon_core::Recipe;
use dungeon_core::grid::Rect;
use dungeon_core::layout::*;
use dungeon_core::model::{Edition, Role};
use dungeon_core::template::{RoomPin, Template};

use crate::pins::{hub, pin};
use crate::recipes::*;

const CELL: &str = "#####\n#...#\n#...+\n#...#\n#####";

fn with(pins: &[RoomPin], keep_out: &[Rect]) -> Recipe {
    let bsp = sized(Layout::Bsp(Bsp::default()), 64, 48);
    Recipe { pins: pins.to_vec(), keep_out: keep_out.to_vec(), ..bsp }
}

#[track_caller]
fn assert_refused(recipe: Recipe, start: &str) {
    let message = recipe.plan().map(|_| ()).unwrap_err().to_string();
    assert!(message.starts_with(start), "{message}");
}

fn with_role(role: Role) -> Template {
    Template { role, ..hub() }
}

#[test]
fn a_pin_stays_on_the_map_and_on_a_floor() {
    let start = "pins[0] (\"Hub\").cell is";
    for (x, y) in [(-1, 5), (54, 5), (5, 40), (i32::MAX, i32::MIN)] {
        assert_refused(with(&[pin(hub(), x, y)], &[]), start);
    }
    level(&with(&[pin(hub(), 53, 39)], &[]), 1);
    let turned = RoomPin { quarter_turns: 1, ..pin(hub(), 53, 39) };
    assert_refused(
        with(&[turned], &[]),
        &format!(
            "{start} (53, 39), where the room leaves the map; keep it from (0, 0) to (55, 37)."
        ),
    );
    assert_refused(
        with(&[RoomPin { quarter_turns: 4, ..pin(hub(), 5, 5) }], &[]),
        "pins[0] (\"Hub\").quarter_turns is 4",
    );
    assert_refused(with(&[pin(template("###"), 5, 5)], &[]), "pins[0].template.pattern");

    let below = [RoomPin { floor_index: 1, ..pin(hub(), 5, 5) }];
    assert_refused(with(&below, &[]), "pins[0] (\"Hub\").floor_index is 1, but floor_count is 1");
    let floor_overrides = [(1, with(&[], &[]))].into();
    let overridden = Recipe { floor_count: 2, floor_overrides, ..with(&below, &[]) };
    assert_refused(overridden, "pins[0] (\"Hub\").floor_index is 1, but with floor_overrides");
}

#[test]
fn pins_share_no_more_than_a_wall() {
    assert_refused(
        with(&[pin(hub(), 5, 5), pin(template(CELL), 14, 6)], &[]),
        "pins[1] overlaps pins[0] (\"Hub\") at cell",
    );
    // The cell's one door is the hub's too.
    let level = level(&with(&[pin(hub(), 15, 5), pin(template(CELL), 11, 7)], &[]), 1);
    crate::solver::assert_finishable(&level);
    let entrances = [pin(with_role(Role::Entrance), 5, 5), pin(with_role(Role::Entrance), 35, 5)];
    assert_refused(
        with(&entrances, &[]),
        "pins[1] (\"Hub\") is the entrance of its floor, and so is pins[0]",
    );
}

#[test]
fn a_pin_needs_a_door_to_the_rest_of_the_map() {
    let start = "pins[0] cannot be joined";
    assert_refused(with(&[pin(template(CELL), 59, 5)], &[]), start);
    assert_refused(with(&[pin(template(CELL), 5, 5)], &[Rect::new(10, 5, 3, 5)]), start);
    assert_refused(with(&[pin(template(CELL), 5, 5), pin(hub(), 9, 5)], &[]), start);
    assert_refused(with(&[pin(template(CELL), 5, 5)], &[Rect::new(20, 0, 1, 48)]), start);
    assert_refused(
        with(&[pin(hub(), 5, 5)], &[Rect::new(40, 0, 1, 1), Rect::new(15, 13, 4, 4)]),
        "pins[0] (\"Hub\") reaches into keep_out[1] at cell (15, 13)",
    );
}

#[test]
fn keep_out_lies_on_the_map_and_leaves_some_of_it() {
    for area in [
        Rect::default(),
        Rect::new(64, 0, 5, 5),
        Rect::new(9, 9, -3, 4),
        Rect::new(i32::MIN, 0, i32::MIN, 9),
    ] {
        assert_refused(with(&[], &[area]), "keep_out[0] is");
    }
    assert_refused(with(&[], &[Rect::new(0, 0, i32::MAX, i32::MAX)]), "keep_out leaves no space");
    let strip = with(&[], &[Rect::new(0, 4, 64, 44)]);
    assert_refused(Recipe { floor_count: 2, ..strip.clone() }, "floor_count is 2, but keep_out");
    let message = error(strip);
    assert!(
        message.starts_with("keep_out and pins left") && message.contains("shrink keep_out"),
        "{message}"
    );
}

#[test]
fn fixed_layouts_and_old_editions_take_none() {
    let pins = vec![pin(hub(), 5, 5)];
    let slots = sized(Layout::Slots(Slots::default()), 41, 33);
    assert_refused(
        Recipe { pins: pins.clone(), ..slots },
        "pins is not empty, but a DungeonSlotLayout",
    );
    let grid = Recipe { keep_out: vec![Rect::new(0, 0, 1, 1)], ..given(&["###", "#.#", "###"]) };
    assert_refused(grid, "keep_out is not empty, but a DungeonGivenLayout");
    assert_refused(
        Recipe { edition: Edition(2), ..with(&pins, &[]) },
        "pins is not empty, but edition is 2",
    );
}

#[test]
fn a_flow_must_always_have_the_room_of_a_pin() {
    let pinned = |text: &str, x| Recipe { pins: vec![pin(hub(), x, 20)], ..flow(text, 64) };
    let start = "pins[0] (\"Hub\") stands for no room";
    assert_refused(pinned("entrance --- hall --- boss", 20), start);
    assert_refused(pinned("entrance --- boss; entrance --- hub[50%]", 20), start);
    let cross = "entrance --- hub --- boss; hub --- a; hub --- b";
    level(&pinned(cross, 20), 1);
    assert_refused(
        pinned(cross, 0),
        "pins[0] (\"Hub\") has 3 usable doors, but \"hub\" has 4 links",
    );
}

#[test]
fn stairs_must_fit_their_pinned_rooms() {
    let boss = pin(with_role(Role::Boss), 5, 5);
    let below = |role, x| RoomPin { floor_index: 1, ..pin(with_role(role), x, 5) };
    let two_floors = |pins: &[RoomPin]| Recipe { floor_count: 2, ..with(pins, &[]) };
    let apart = two_floors(&[boss.clone(), below(Role::Entrance, 30)]);
    assert_refused(apart, "pins[0] (\"Hub\") and pins[1] (\"Hub\") on the floor below must both");
    let taken = two_floors(&[boss.clone(), below(Role::Any, 5)]);
    assert_refused(taken, "pins[0] (\"Hub\") must hold the stairs, but on floor 1");
    let long = Recipe { stair_length: 8, ..two_floors(&[boss]) };
    assert_refused(long, "pins[0] (\"Hub\") must hold the stairs, but has no plain floor");
}
