//! Pinned rooms and `keep_out` on every layout that takes them, against the independent players.

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::model::{Edition, Role};
use dungeon_core::passes::props::{Arrangement, Furnishing, PropRule};
use dungeon_core::rng::Stream;
use dungeon_core::template::{RoomPin, Template};
use dungeon_core::{Dungeon, ROCK, Recipe, Request};

use crate::own_passes::reckless_pass;
use crate::pin_sets::{add_at_random, layouts};
use crate::promises::assert_promises;
use crate::properties::config;
use crate::puzzle::{Puzzle, Verdict};
use crate::recipes::*;
use crate::together::{assert_sound, random_recipe};

pub const HUB: &str = "
    #####+#####
    #.........#
    #..t...t..#
    #.........#
    +....@....+
    #.........#
    #..t...t..#
    #.........#
    #####+#####";

pub fn hub() -> Template {
    Template {
        name: "Hub".into(),
        legend: vec![("t".into(), "table".into())],
        solid_markers: vec!["table".into()],
        tags: vec!["hub".into()],
        ..template(HUB)
    }
}

pub fn pin(template: Template, x: i32, y: i32) -> RoomPin {
    RoomPin { template, cell: Pos::new(x, y), ..RoomPin::default() }
}

/// A mission has switches and spent keys, which only the player of puzzles knows.
pub fn assert_finishable(level: &Dungeon, recipe: &Recipe) {
    if recipe.layout.flow().is_some_and(|flow| flow.mission().is_some()) {
        assert_eq!(Puzzle::on_grid(level).verdict(), Verdict::Sound);
    } else {
        assert_sound(level, recipe);
    }
}

/// Reads each pinned room back from the grid, with a turn of its own making.
pub fn assert_pins_hold(level: &Dungeon, recipe: &Recipe) {
    for area in &recipe.keep_out {
        let mut cells = area.intersection(level.size().rect()).cells();
        assert_eq!(cells.find(|&cell| level.cell(cell) != ROCK), None, "in {area:?}");
    }
    let pins = recipe.pins.iter().enumerate().filter(|it| it.1.floor_index == level.floor_index);
    for (index, pin) in pins {
        let placed = level.map.templates.iter().find(|it| it.pin() == Some(index)).unwrap();
        let mut doors_in_use = 0;
        for (cell, symbol) in drawn_cells(pin) {
            let is_floor = level.map.floor.contains(cell);
            match symbol {
                '#' => assert!(!is_floor, "the wall at {cell} is dug"),
                '+' => doors_in_use += i32::from(is_floor),
                _ if pin.template.sockets.iter().any(|it| it.symbol == symbol.to_string()) => {
                    doors_in_use += i32::from(is_floor);
                }
                ' ' => {}
                _ => assert!(is_floor && level.map.room_at(cell) == Some(placed.room), "at {cell}"),
            }
        }
        assert!(doors_in_use > 0);
        assert!(pin.template.tags.iter().all(|tag| level.map.rooms[placed.room].has_tag(tag)));
        let roles = &level.roles;
        let (room, stairs) = match pin.template.role {
            Role::Entrance => (roles.entrance_room, Some(roles.entrance_cell)),
            Role::Boss => (roles.boss_room, roles.stairs_down),
            _ => continue,
        };
        assert_eq!(room, placed.room);
        assert!(stairs.is_none_or(|cell| level.map.room_at(cell) == Some(room)));
    }
}

fn drawn_cells(pin: &RoomPin) -> Vec<(Pos, char)> {
    let lines: Vec<&str> =
        pin.template.pattern.lines().filter(|it| !it.trim().is_empty()).collect();
    let indent = lines.iter().map(|it| it.len() - it.trim_start().len()).min().unwrap();
    let width = lines.iter().map(|it| it.trim_end().len()).max().unwrap() - indent;
    let row = |line: &&str| format!("{:width$}", line[indent..].trim_end()).chars().collect();
    let mut rows: Vec<Vec<char>> = lines.iter().map(row).collect();
    for row in rows.iter_mut().filter(|_| pin.mirrored) {
        row.reverse();
    }
    for _ in 0..pin.quarter_turns {
        rows = (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| row[x]).collect()).collect();
    }
    let area = Rect::new(pin.cell.x, pin.cell.y, rows[0].len() as i32, rows.len() as i32);
    area.cells().zip(rows.concat()).collect()
}

#[test]
fn a_hub_lies_at_its_cell_on_every_seed_with_its_doors_joined() {
    for (name, recipe) in layouts() {
        let pins = vec![RoomPin { quarter_turns: 1, ..pin(hub(), 27, 18) }];
        let recipe = Recipe { pins, keep_out: vec![Rect::new(44, -3, 40, 20)], ..recipe };
        for seed in 0..4 {
            let level = level(&recipe, seed);
            assert_finishable(&level, &recipe);
            assert_pins_hold(&level, &recipe);
            let hub = level.map.templates.iter().find(|it| it.pin().is_some()).unwrap();
            let used = hub.doors().filter(|door| level.map.floor.covers(door.cells)).count();
            // A mission may have no room with four links.
            assert!(
                used == 4 || (name == "mission" && used == 3),
                "{name}, seed {seed}\n{}",
                level.to_ascii()
            );
            assert_eq!(
                level.map.furniture_cells().filter(|&it| hub.bounds().contains(it)).count(),
                4
            );
        }
    }
}

/// `PROPTEST_CASES` gives it more seeds.
fn check_layout(name: &str, min_share: u32) {
    let (cases, mut made) = (config(12).cases, 0);
    let barrels = PropRule {
        id: "barrel".into(),
        arrangement: Arrangement::AlongWalls,
        ..PropRule::default()
    };
    for seed in 0..i64::from(cases) {
        let rng = &mut Stream::new(seed);
        let mut recipe = Recipe { edition: Edition::NEWEST, ..random_recipe(name, rng) };
        let max_pins = if name == "flow" { 1 } else { 4 };
        add_at_random(&mut recipe, 1 + rng.below(max_pins), rng.below(4), rng);
        recipe.furnishings = vec![Furnishing {
            tag: "store".into(),
            props: vec![barrels.clone()],
            ..Furnishing::default()
        }];
        recipe.passes.extend((seed % 4 == 3).then(|| reckless_pass(&["feature 0", "feature 1"])));
        let floor_index = (recipe.floor_count / 2).into();
        let request = Request { seed, floor_index, ..Request::default() };
        let level = match recipe.clone().plan().and_then(|plan| plan.generate(request)) {
            Ok(level) => level,
            Err(error) => {
                println!("{name}, seed {seed}: {error}");
                continue;
            }
        };
        let checks = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            assert_sound(&level, &recipe);
            assert_promises(&level, &recipe);
            assert_pins_hold(&level, &recipe);
        }));
        assert!(checks.is_ok(), "{name}, seed {seed}\n{}", level.to_ascii());
        made += 1;
    }
    assert!(made * 100 >= cases * min_share, "{made} of {cases}");
}

macro_rules! layouts {
    ($($name:ident: $min_share:expr,)*) => {
        mod with_everything_else {$(
            #[test]
            fn $name() {
                super::check_layout(stringify!($name), $min_share);
            }
        )*}
    };
}

layouts! { accretion: 85, scatter: 85, bsp: 85, mixed: 70, cave: 70, maze: 70, spread: 85, flow: 60, prefab: 40, }
