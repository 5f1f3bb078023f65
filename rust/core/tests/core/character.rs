//! Edition 2's locks and bosses, features, room rules and flights of stairs, one at a time.

use dungeon_core::analysis::room_filter::Where;
use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::tags::TagFilter;
use dungeon_core::model::{Door, Edition};
use dungeon_core::passes::features::{FeatureRule, Form};
use dungeon_core::passes::props::PropRule;
use dungeon_core::passes::room_rules::{RoomDoor, RoomRule};
use dungeon_core::report::Warning;
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, Recipe};

use crate::explorer::{from_above, is_sound};
use crate::recipes::*;
use crate::solver::{open_cells, walk};
use crate::together::{FLOW, rule, without_key};

fn accretion() -> Recipe {
    Recipe { edition: Edition::NEWEST, ..sized(Layout::Accretion(Accretion::default()), 79, 29) }
}

#[test]
fn edition_2_locks_are_single_doors_with_keys_worth_the_walk() {
    for (name, layout) in families().into_iter().chain([("accretion", accretion().layout)]) {
        let recipe = Recipe {
            layout,
            height: 44,
            lock_count: 2,
            loop_fraction: Share::percent(15),
            ..accretion()
        };
        let mut lairs = 0;
        for seed in 0..60 {
            let level = level(&recipe, seed);
            let (map, roles, open) = (&level.map, &level.roles, open_cells(&level));
            let from_boss = walk(&open, level.movement, roles.boss_cell);
            let from_entrance = walk(&open, level.movement, roles.entrance_cell);
            for (lock, key) in level.key_cells().enumerate() {
                assert_eq!(map.lock_cells(lock).len(), 1, "{name} {seed}");
                assert_ne!(map.room_at(key), Some(roles.entrance_room));
                let detour = from_entrance[&key] + from_boss[&key] - roles.boss_steps;
                assert!(detour > 0 && detour == level.key_detours()[lock], "{name} {seed}");
            }
            assert!(
                map.lock_cells(1)[0]
                    .sides()
                    .iter()
                    .any(|&it| map.room_at(it) == Some(roles.boss_room))
            );
            let is_large = map.rooms[roles.boss_room].area > map.median_room_area();
            lairs += i32::from(is_large && level.dead_end_rooms().any(|it| it == roles.boss_room));
            let doors = level.doors();
            let is_double = |door: &&Door| {
                doors.iter().any(|it| {
                    it.cells[0] == door.cells[0].step(door.facing)
                        && it.facing == door.facing.opposite()
                })
            };
            assert_eq!(
                level.doors().iter().find(is_double),
                None,
                "{name} {seed}\n{}",
                level.to_ascii()
            );
        }
        assert!(lairs >= 57, "{name}: {lairs}");
    }
}

#[test]
fn lakes_leave_each_key_its_detour() {
    let bare = Recipe { layout: Layout::Cave(Cave::default()), height: 44, ..accretion() };
    for bare in [bare, accretion()].map(|it| Recipe { lock_count: 2, ..it }) {
        let lakes = FeatureRule { min_count: 3, max_count: 3, size: 16, ..FeatureRule::default() };
        let flooded = Recipe { features: vec![lakes], ..bare.clone() };
        for seed in 0..150 {
            let [dry, wet] = [&bare, &flooded].map(|it| level(it, seed).key_detours());
            assert!(dry.iter().zip(wet).all(|(&dry, wet)| dry == 0 || wet > 0), "{seed}");
        }
    }
}

#[test]
fn a_river_keeps_away_from_the_sides_that_it_runs_along() {
    let features = vec![FeatureRule { form: Form::River, size: 4, ..FeatureRule::default() }];
    let recipe = Recipe { features, width: 48, height: 48, ..accretion() };
    let hugs_a_side = |seed: &i64| {
        let water = level(&recipe, *seed).map.feature_cells("water");
        let inland = Rect::new(3, 3, 42, 42);
        // Its two ends account for some six cells of the border.
        water.iter().filter(|&&cell| !inland.contains(cell)).count() > 18
    };
    let seeds: Vec<i64> = (0..200).filter(hugs_a_side).collect();
    assert!(seeds.len() <= 2, "{seeds:?}");
}

#[test]
fn edition_2_mazes_have_hardly_any_corridors_side_by_side() {
    let count = |edition: i32| -> usize {
        let recipe =
            Recipe { edition: Edition(edition), ..sized(Layout::Maze(Maze::default()), 64, 44) };
        let in_level = |level: Dungeon| {
            let is_pair = |cell: Pos, is_upright: bool| {
                let run = |y| Rect::new(0, y, 5, 1).transposed_if(is_upright).moved(cell).cells();
                run(0).chain(run(2)).all(|it| level.map.is_corridor(it))
                    && run(1).all(|it| !level.map.floor.contains(it))
            };
            level
                .size()
                .rect()
                .cells()
                .filter(|&it| is_pair(it, false) || is_pair(it, true))
                .count()
        };
        (0..50).map(|seed| in_level(level(&recipe, seed))).sum()
    };
    assert!(count(1) > 100);
    assert_eq!(count(2), 0);
}

#[test]
fn room_rules_find_the_places_that_they_ask_for() {
    let room_rules = vec![
        rule("rest", Where::BeforeBoss, RoomDoor::Open),
        RoomRule {
            min_progress: Share::percent(50),
            ..rule(" shop ", Where::MainPath, RoomDoor::Open)
        },
        rule("hoard", Where::DeadEnd, RoomDoor::Secret),
        RoomRule { min_area: 25, ..rule("vault", Where::Side, RoomDoor::Locked) },
        RoomRule { spread: 5, ..rule("crypt", Where::Any, RoomDoor::Open) },
    ];
    let props =
        vec![PropRule { tags: TagFilter::new(["vault"]), min_per_room: 1, ..PropRule::default() }];
    let recipe = Recipe { room_rules, props, lock_count: 1, ..accretion() };
    for seed in 0..60 {
        let level = level(&recipe, seed);
        let only = |tag: &str| {
            level
                .rooms_tagged(tag)
                .collect::<Vec<_>>()
                .try_into()
                .map(|[it]: [usize; 1]| it)
                .unwrap()
        };
        let has = |room: usize, tag: &str| level.rooms_tagged(tag).any(|it| it == room);
        assert_eq!(
            level
                .map
                .neighbours(level.roles.boss_room, level.movement)
                .iter()
                .filter(|&&it| it == only("rest"))
                .count(),
            1
        );
        assert!(has(only("shop"), "main_path") && level.room_progress(only("shop")) >= 0.5);
        assert!(has(only("hoard"), "dead_end") && only("hoard") == only("secret"));
        assert!(
            level.map.rooms[only("vault")].area >= 25
                && level.locks[1].name.as_deref() == Some("vault")
        );
        assert!(!level.prop_cells("crate").is_empty());
        assert!(level.solid_cells().all(|it| level.map.room_at(it) == Some(only("vault"))));
        assert!(
            from_above(&without_key(&level, 1), false).reached.contains(&level.roles.boss_cell)
        );
        assert_eq!(level.rooms_tagged("crypt").count(), 6);
    }
}

#[test]
fn a_template_draws_a_feature_through_its_legend() {
    let legend = vec![("~".into(), "water".into())];
    let pond = Template {
        legend,
        min_count: 1,
        max_count: 1,
        ..template("#######\n#.....#\n+.~~~.+\n#.....#\n#######")
    };
    let features = vec![FeatureRule { min_count: 0, max_count: 0, ..FeatureRule::default() }];
    let layout = Layout::Bsp(Bsp { templates: vec![pond], ..Bsp::default() });
    let recipe = Recipe { layout, features, lock_count: 1, ..accretion() };
    for seed in 0..30 {
        let level = level(&recipe, seed);
        let water = level.map.feature_cells("water");
        assert!(water.len() == 3 && water.iter().all(|&it| !level.map.is_walkable(it)));
        assert!(level.is_playable() && is_sound(&level));
    }
}

#[test]
fn a_flight_lies_on_the_same_cells_of_both_floors() {
    for (name, layout) in families()
        .into_iter()
        .chain([("accretion", accretion().layout), ("flow", flow(FLOW, 0).layout)])
    {
        let recipe = Recipe { layout, height: 56, floor_count: 3, stair_length: 2, ..accretion() };
        for seed in 0..60 {
            let [upper, lower] = [0, 1].map(|index| floor(&recipe, seed, index));
            let flight = upper.roles.flight_down.unwrap();
            assert_eq!(lower.roles.flight_up, Some(flight), "{name} {seed}");
            assert_eq!(lower.roles.flight_down.unwrap().facing, flight.facing);
            assert_eq!(
                [upper.roles.stairs_down, lower.roles.stairs_up],
                [flight.head, flight.foot()].map(Some)
            );
            for level in [upper, lower] {
                let reached = walk(&open_cells(&level), level.movement, level.roles.entrance_cell);
                assert_eq!(reached.len(), open_cells(&level).len(), "{name} {seed}");
                assert!(reached.contains_key(&flight.head) && reached.contains_key(&flight.foot()));
                assert!(flight.steps().cells().all(|it| !level.map.is_walkable(it)));
            }
        }
    }
}

#[test]
fn what_cannot_be_met_is_named() {
    let water = FeatureRule::default;
    for (recipe, wanted) in [
        (
            Recipe {
                room_rules: vec![RoomRule { min_area: 999, ..RoomRule::default() }],
                ..accretion()
            },
            "room_rules[0].min_count is 1",
        ),
        (
            Recipe { room_rules: vec![rule("boss", Where::Any, RoomDoor::Open)], ..accretion() },
            "room_rules[0].tag",
        ),
        (
            Recipe {
                room_rules: vec![rule("a", Where::MainPath, RoomDoor::Secret)],
                ..accretion()
            },
            "room_rules[0].door",
        ),
        (
            Recipe {
                features: vec![water(), FeatureRule { blocks: false, ..water() }],
                ..accretion()
            },
            "features[1].id",
        ),
        (Recipe { features: vec![water()], ..side_view() }, "keep features to patches"),
        (
            Recipe { shortcut_count: 16, width: 20, height: 20, ..accretion() },
            "shortcut_count is 16",
        ),
        (Recipe { shortcut_count: 1, ..flow(FLOW, 60) }, "a flow has only its own"),
    ] {
        let error = error(recipe);
        assert!(error.contains(wanted), "{error}");
    }
    let features = vec![FeatureRule { tags: TagFilter::new(["nowhere"]), ..water() }];
    let warnings = level(&Recipe { features, ..accretion() }, 1).report.warnings;
    assert_eq!(warnings, [Warning::FeatureShortfall { id: "water".into(), missing: 1 }]);
}
