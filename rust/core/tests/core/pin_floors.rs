//! Pins and `keep_out` in dungeons of several floors, and beside the layout's own templates.

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::*;
use dungeon_core::model::Role;
use dungeon_core::template::{RoomPin, Template};
use dungeon_core::{Dungeon, Recipe};

use crate::pin_sets::layouts;
use crate::pins::{assert_finishable, assert_pins_hold, hub, pin};
use crate::recipes::*;

fn on_floor(floor_index: i32, role: Role, x: i32, y: i32) -> RoomPin {
    RoomPin { floor_index, ..pin(Template { role, ..hub() }, x, y) }
}

fn assert_floors_meet(recipe: &Recipe, seed: i64) -> Vec<Dungeon> {
    let floors: Vec<Dungeon> =
        (0..recipe.floor_count).map(|it| floor(recipe, seed, it.into())).collect();
    for level in &floors {
        assert_finishable(level, recipe);
        assert_pins_hold(level, recipe);
    }
    for pair in floors.windows(2) {
        let (above, below) = (&pair[0].roles, &pair[1].roles);
        assert_eq!(above.flight_down, below.flight_up);
        let arrival = above.flight_down.map(|it| it.foot()).or(above.stairs_down);
        assert_eq!(arrival, Some(below.entrance_cell));
    }
    floors
}

fn stair_room() -> Template {
    Template {
        role: Role::Stairs,
        lower_pattern: "####+####\n#.......#\n+....<..+\n#.......#\n####+####".into(),
        ..template("####+####\n#.......#\n+.>.....+\n#.......#\n####+####")
    }
}

#[test]
fn stairs_lie_in_pinned_ends_and_keep_off_all_else() {
    for (seed, (name, recipe)) in (0..).zip(layouts()) {
        let pins = vec![
            on_floor(0, Role::Entrance, 12, 12),
            on_floor(1, Role::Boss, 36, 24),
            on_floor(2, Role::Entrance, 38, 22),
            on_floor(3, Role::Entrance, 14, 22),
        ];
        let keep_out = vec![Rect::new(50, 0, 14, 18), Rect::new(0, 40, 30, 8)];
        let recipe =
            Recipe { pins, keep_out, floor_count: 5, stair_length: seed % 2 * 2, ..recipe };
        let floors = assert_floors_meet(&recipe, seed.into());
        assert_eq!(floors[0].roles.entrance_cell, Pos::new(17, 16), "{name} starts on the @");
    }
}

#[test]
fn a_pinned_stair_room_lies_on_both_its_floors() {
    // The layout's own stair room takes the other flight.
    let bsp = Layout::Bsp(Bsp { templates: vec![stair_room()], ..Bsp::default() });
    let pins = vec![RoomPin { quarter_turns: 1, floor_index: 1, ..pin(stair_room(), 30, 20) }];
    let recipe = Recipe { pins, floor_count: 3, stair_length: 2, ..sized(bsp, 64, 48) };
    for seed in 0..3 {
        let floors = assert_floors_meet(&recipe, seed);
        assert_eq!(floors[1].roles.stairs_down, Some(Pos::new(32, 22)));
        let entrance = |it: &Dungeon| it.map.template_of(it.roles.entrance_room).unwrap().clone();
        assert_eq!(
            (entrance(&floors[2]).pin(), entrance(&floors[2]).origin),
            (Some(0), Pos::new(30, 20))
        );
        assert_eq!(entrance(&floors[1]).template(), 0);
    }
}

#[test]
fn a_pin_changes_no_floor_that_is_far_from_it() {
    let bare = Recipe { floor_count: 9, ..sized(Layout::Bsp(Bsp::default()), 48, 40) };
    let pinned = Recipe { pins: vec![on_floor(4, Role::Boss, 20, 15)], ..bare.clone() };
    for floor_index in [0, 1, 8] {
        assert_eq!(
            floor(&bare, 5, floor_index).fingerprint(),
            floor(&pinned, 5, floor_index).fingerprint()
        );
    }
}

#[test]
fn a_pin_counts_as_one_of_its_template_and_replaces_the_drawn_end() {
    let only_one = Template { min_count: 1, max_count: 1, ..hub() };
    let other_boss = Template { role: Role::Boss, ..template("##+##\n#...#\n#...#\n#####") };
    let templates = vec![only_one.clone(), other_boss];
    let scatter = Scatter { templates, max_rooms: 8, ..Scatter::default() };
    let pins = vec![pin(only_one, 8, 8), on_floor(0, Role::Boss, 40, 30)];
    let recipe = Recipe { pins, ..sized(Layout::Scatter(scatter), 64, 48) };
    for seed in 0..6 {
        let level = level(&recipe, seed);
        assert_pins_hold(&level, &recipe);
        assert_eq!(level.map.templates.len(), 2);
        assert_eq!(level.map.rooms.len(), 8);
    }
}

#[test]
fn the_level_lies_in_the_largest_part_that_keep_out_leaves() {
    for (name, recipe) in layouts() {
        let recipe = Recipe { keep_out: vec![Rect::new(18, 0, 1, 48)], ..recipe };
        let level = level(&recipe, 3);
        assert_finishable(&level, &recipe);
        assert!(level.map.floor.cells().all(|cell| cell.x > 19), "{name}");
    }
}
