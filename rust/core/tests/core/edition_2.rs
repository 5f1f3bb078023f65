//! What edition 2 changes.

use dungeon_core::connect::Connection;
use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::{Edition, Role};
use dungeon_core::template::{Template, prefab_templates, slot_templates};
use dungeon_core::{Dungeon, Recipe, Request};

use crate::recipes::*;
use crate::solver::assert_finishable;

const BOX: &str = "###+###\n#.....#\n+.....+\n#.....#\n###+###";
const LANDING: &str = "#####\n#.@.#\n#...#\n#...#\n##+##";

fn second(layout: Layout, width: i32, height: i32) -> Recipe {
    Recipe { edition: Edition(2), ..sized(layout, width, height) }
}

fn first(recipe: &Recipe) -> Recipe {
    Recipe { edition: Edition(1), ..recipe.clone() }
}

fn with_role(role: Role, pattern: &str) -> Template {
    Template { role, ..template(pattern) }
}

fn exactly(count: i32, template: Template) -> Template {
    Template { min_count: count, max_count: count, ..template }
}

fn prefab(templates: Vec<Template>) -> Layout {
    Layout::Prefab(Prefab { templates, ..Prefab::default() })
}

/// Each floor in turn.
fn levels(recipe: &Recipe, count: i64) -> impl Iterator<Item = Dungeon> {
    (0..count).map(|seed| floor(recipe, seed, seed % i64::from(recipe.floor_count)))
}

fn crosses_treasure(level: &Dungeon) -> bool {
    let rooms = level.main_path().into_iter().filter_map(|cell| level.map.room_at(cell));
    let mut templates = rooms.filter_map(|room| level.map.template_of(room));
    templates.any(|placed| placed.role() == Role::Treasure)
}

#[test]
fn a_winding_room_gets_its_corridor() {
    let mut rows = vec!["#".repeat(21)];
    for lane in 0..9 {
        rows.push(format!("#{}{}#", if lane == 0 { "@" } else { "." }, ".".repeat(18)));
        let wall = "#".repeat(19);
        rows.push(if lane % 2 == 0 { format!("{wall}.#") } else { format!("#.{wall}") });
    }
    rows[18] = format!("{0}+{0}", "#".repeat(10));
    let templates = vec![exactly(1, template(&rows.join("\n")))];
    for layout in [
        Layout::Scatter(Scatter { templates: templates.clone(), ..Scatter::default() }),
        Layout::Bsp(Bsp { templates, ..Bsp::default() }),
    ] {
        let recipe = Recipe { max_retries: 0, ..second(layout, 80, 60) };
        levels(&recipe, 20).for_each(|level| assert_finishable(&level));
        assert_ne!(survey(&first(&recipe), 20).failures, []);
    }
}

#[test]
fn wide_corridors_reach_templates() {
    for (door_width, clearance) in [(1, 1), (2, 2), (3, 3)] {
        let fits = |template: &Template| {
            let mut recipe = sized(prefab(vec![template.clone()]), 64, 64);
            (recipe.corridor_width, recipe.movement.clearance) = (4, clearance);
            recipe.plan().is_ok()
        };
        let scatter = Scatter {
            max_rooms: 100,
            connection: Connection::SpanningTree,
            template_share: Share::percent(100),
            templates: prefab_templates(door_width).into_iter().filter(fits).collect(),
            ..Scatter::default()
        };
        let mut recipe = second(Layout::Scatter(scatter), 512, 512);
        (recipe.corridor_width, recipe.movement.clearance, recipe.max_retries) = (4, clearance, 0);
        assert_eq!(survey(&recipe, 4).failures, [], "clearance {clearance}");
    }
}

#[test]
fn corridors_make_haste_only_after_a_long_search() {
    let carved = |recipe: Recipe| {
        let plan = recipe.plan().unwrap();
        let mut attempt = plan.begin(Request::default()).unwrap();
        plan.advance(&mut attempt, Request::default()).unwrap();
        attempt.map_mut().unwrap().floor.clone()
    };
    for (side, is_hasty) in [(256, false), (2048, true)] {
        let layout = Layout::Bsp(Bsp { room_min: 3, room_max: 7, padding: 1, ..Bsp::default() });
        let recipe = Recipe { corridor_width: 4, ..second(layout, side, side) };
        assert_eq!(carved(first(&recipe)) != carved(recipe.clone()), is_hasty, "at {side}");
        assert!(level(&recipe, 0).is_playable());
    }
}

#[test]
fn rooms_with_two_doors_form_a_chain() {
    let through = "##+##\n#...#\n#...#\n##+##";
    let templates = vec![
        with_role(Role::Entrance, "##+##\n#...#\n#...#\n#####"),
        template(through),
        Template { min_count: 1, ..template(through) },
        with_role(Role::Boss, through),
    ];
    let layout = Layout::Prefab(Prefab { templates, max_rooms: 7, ..Prefab::default() });
    for level in levels(&second(layout, 90, 90), 50) {
        assert_finishable(&level);
        assert!(level.map.templates.iter().any(|placed| placed.template() == 2));
        assert_eq!(level.rooms_tagged("main_path").count(), level.map.rooms.len());
    }
}

#[test]
fn prefab_treasure_stays_off_the_way_to_the_boss() {
    let ends = [with_role(Role::Entrance, BOX), with_role(Role::Boss, BOX)];
    for ends in [&ends[..], &ends[..1], &ends[1..], &[]] {
        let rooms = [template(BOX), exactly(2, with_role(Role::Treasure, BOX))];
        for floor_count in [1, 3] {
            let plain = second(prefab([ends, &rooms].concat()), 64, 44);
            let recipe = Recipe { floor_count, loop_fraction: Share::percent(50), ..plain };
            for level in levels(&recipe, 200) {
                assert!(!crosses_treasure(&level), "seed {}", level.seed);
                assert_eq!(level.rooms_tagged("treasure").count(), 2);
            }
            assert!(levels(&first(&recipe), 200).any(|level| crosses_treasure(&level)));
        }
    }
}

#[test]
fn slot_treasure_stays_off_the_way_to_the_boss() {
    let boxes = vec![template(BOX), exactly(5, with_role(Role::Treasure, BOX))];
    for (templates, min) in [(boxes, 5), (slot_templates(1), 0)] {
        let layout = Layout::Slots(Slots { templates, ..Slots::default() });
        let recipe = Recipe { loop_fraction: Share::percent(100), ..second(layout, 41, 33) };
        for level in levels(&recipe, 200) {
            assert!(!crosses_treasure(&level), "seed {}", level.seed);
            assert!(level.rooms_tagged("treasure").count() >= min);
        }
    }
}

#[test]
fn the_player_never_starts_on_the_boss() {
    let side = "#.........#\n".repeat(4);
    let lair = with_role(Role::Boss, &format!("#####+#####\n{side}+.........+\n{side}#####+#####"));
    let recipe = second(Layout::Bsp(Bsp { templates: vec![lair], ..Bsp::default() }), 22, 22);
    for level in levels(&recipe, 300) {
        assert!(level.roles.boss_steps > 0);
        assert_eq!(level.roles.boss_cell, level.map.rooms[level.roles.boss_room].anchor);
        assert_finishable(&level);
    }
    assert!(levels(&first(&recipe), 300).any(|level| level.roles.boss_steps == 0));

    let one_room = Layout::Scatter(Scatter { max_rooms: 1, ..Scatter::default() });
    let templates = vec![template(BOX)];
    let one_slot = Layout::Slots(Slots { templates, columns: 1, rows: 1, ..Slots::default() });
    for recipe in [second(one_room, 22, 22), second(one_slot, 22, 22)] {
        assert!(levels(&recipe, 50).all(|level| level.roles.boss_steps > 1));
    }
}

#[test]
fn the_boss_never_stands_on_the_stairs() {
    let cramped = Scatter { max_rooms: 2, room_min: 1, room_max: 2, ..Scatter::default() };
    let lone = Scatter { max_rooms: 1, ..Scatter::default() };
    let layouts = families().map(|(_, layout)| layout);
    for layout in [cramped, lone].map(Layout::Scatter).into_iter().chain(layouts) {
        for level in levels(&Recipe { floor_count: 2, ..second(layout, 40, 30) }, 150) {
            let roles = &level.roles;
            assert_ne!(roles.boss_cell, roles.entrance_cell);
            assert_ne!(Some(roles.boss_cell), roles.stairs_down);
            assert_eq!(level.map.room_at(roles.boss_cell), Some(roles.boss_room));
            assert_finishable(&level);
        }
    }
}

#[test]
fn the_player_and_the_boss_stand_on_their_anchors_on_every_floor() {
    let hall = format!("###########\n#@........#\n{}#####+#####", "#.........#\n".repeat(6));
    for (entrance, anchor) in [(LANDING, Pos::new(2, 1)), (&hall, Pos::new(1, 1))] {
        let templates = vec![
            with_role(Role::Entrance, entrance),
            with_role(Role::Boss, LANDING),
            template(BOX),
        ];
        for layout in [
            prefab(templates.clone()),
            Layout::Scatter(Scatter { templates: templates.clone(), ..Scatter::default() }),
            Layout::Bsp(Bsp { templates, ..Bsp::default() }),
        ] {
            let recipe = Recipe { floor_count: 3, ..second(layout, 48, 40) };
            for level in levels(&recipe, 90) {
                let placed = |index| level.map.templates.iter().find(|it| it.template() == index);
                assert_eq!(level.roles.entrance_cell, placed(0).unwrap().cell_of(anchor));
                assert_eq!(level.roles.boss_cell, placed(1).unwrap().cell_of(Pos::new(2, 1)));
                assert_finishable(&level);
            }
            let (upper, lower) = (floor(&recipe, 7, 1), floor(&recipe, 7, 2));
            assert_eq!(upper.roles.stairs_down, Some(lower.roles.entrance_cell));
        }
    }
}

#[test]
fn a_round_boss_room_fits_on_stairs_near_a_corner() {
    let templates = prefab_templates(2).into_iter().filter(|room| room.name == "Arena").collect();
    let layout = Layout::Scatter(Scatter { templates, ..Scatter::default() });
    let recipe = Recipe { floor_count: 2, corridor_width: 2, ..second(layout, 60, 30) };
    assert_eq!(survey(&recipe, 500).failures, []);
    assert_ne!(survey(&first(&recipe), 500).failures, []);
}

#[test]
fn narrow_given_passages_become_chambers() {
    let is_floor = |cell: Pos| {
        let gap = if cell.y % 6 == 3 { cell.x >= 58 } else { cell.x <= 2 };
        Rect::new(1, 1, 59, 59).contains(cell) && (cell.y % 3 != 0 || gap)
    };
    let grid = Rect::new(0, 0, 61, 61).cells().map(|cell| is_floor(cell).into()).collect();
    let recipe = second(Layout::Given(Given { grid, ..Given::default() }), 61, 61);
    for level in levels(&Recipe { lock_count: 1, ..recipe.clone() }, 20) {
        assert!(level.roles.boss_steps > 500);
        assert!(level.map.rooms.iter().all(|room| room.area <= 12 * 12));
        assert_finishable(&level);
    }
    assert_eq!(level(&first(&recipe), 1).map.rooms.len(), 1);
}

/// The most corridor cells in one piece, doors included.
fn longest_corridor(level: &Dungeon) -> usize {
    let corridors = level.map.floor.cells().filter(|&cell| level.map.is_corridor(cell)).collect();
    let length = |&cell: &Pos| crate::solver::walk(&corridors, level.movement, cell).len();
    corridors.iter().map(length).max().unwrap_or(0)
}

#[test]
fn max_corridor_length_holds_with_several_floors() {
    let boxes = vec![with_role(Role::Entrance, BOX), template(BOX), with_role(Role::Boss, BOX)];
    for templates in [Vec::new(), boxes] {
        for (max_corridor_length, max_rooms, side) in
            [(0, 28, 48), (4, 28, 48), (4, 6, 64), (2, 28, 300), (8, 200, 200)]
        {
            let templates = templates.clone();
            let layout = Prefab { templates, max_corridor_length, max_rooms, ..Prefab::default() };
            let recipe = Recipe { floor_count: 3, ..second(Layout::Prefab(layout), side, side) };
            for level in levels(&recipe, 30) {
                assert!(longest_corridor(&level) <= max_corridor_length as usize + 1);
                assert!(level.map.rooms.len() <= max_rooms as usize);
                assert_finishable(&level);
            }
        }
    }
}

#[test]
fn stairs_that_no_row_of_rooms_can_reach_fail_by_name() {
    let shaft = template("##+##\n#...#\n#...#\n##+##");
    let recipe = Recipe { floor_count: 2, ..second(prefab(vec![shaft]), 80, 30) };
    assert!(error(recipe).starts_with("layout.max_corridor_length is 4, and no row of rooms"));
}
