//! `min_loops`: what counts as a loop, and that levels have them.

use std::collections::HashSet;

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::*;
use dungeon_core::{Dungeon, Recipe};

use crate::explorer::is_sound;
use crate::recipes::*;
use crate::solver::{Cells, floor_cells, open_cells, walk};

/// By the manual's words, from the finished grid with its props. It shares no code with the product.
pub fn loops_in(level: &Dungeon) -> usize {
    let movement = level.movement;
    let ground: Cells =
        walk(&open_cells(level), movement, level.roles.entrance_cell).into_keys().collect();
    let mut rock: Cells = level.size().rect().cells().filter(|it| !ground.contains(it)).collect();
    let mut count = 0;
    for first in level.size().rect().cells() {
        if !rock.remove(&first) {
            continue;
        }
        let mut pending = vec![first];
        let mut shore = Vec::new();
        while let Some(cell) = pending.pop() {
            shore.extend(cell.sides().into_iter().filter(|it| ground.contains(it)));
            let around = Rect::square(cell, 3).cells();
            let touching = around.filter(|it| !movement.joins_corners() || it.manhattan(cell) == 1);
            pending.extend(touching.filter(|it| rock.remove(it)));
        }
        let places: HashSet<_> = shore.iter().map(|&cell| level.map.room_at(cell)).collect();
        let has_door = places.contains(&None);
        let bounds = Rect::around(shore).unwrap();
        let is_long = 2 * (bounds.width - 1 + bounds.height - 1) >= 24;
        let is_loop = (has_door && places.len() > 3) || (is_long && (has_door || places.len() > 1));
        count += usize::from(is_loop && first != Pos::new(0, 0));
    }
    count
}

fn count(level: &Dungeon) -> usize {
    level.map.loop_count(level.movement, level.roles.entrance_cell)
}

fn with_rooms(rows: &[&str], rooms: &[Rect]) -> Dungeon {
    let mut recipe = given(rows);
    if let Layout::Given(given) = &mut recipe.layout {
        given.rooms = rooms.to_vec();
    }
    level(&recipe, 1)
}

#[test]
fn a_pillar_makes_no_loop_and_three_rooms_do() {
    let hall = [
        "###############",
        "#.............#",
        "#.#.#########.#",
        "#...#########.#",
        "#.............#",
        "###############",
    ];
    assert_eq!(count(&with_rooms(&hall, &[Rect::new(1, 1, 13, 4)])), 0);
    // The way round the long block has 26 steps, and now it leaves the room.
    assert_eq!(count(&with_rooms(&hall, &[Rect::new(1, 1, 3, 4)])), 1);

    let cells = ["#######", "#.....#", "#..#..#", "#.###.#", "#.....#", "#.....#", "#######"];
    let rooms = [Rect::new(1, 1, 2, 2), Rect::new(1, 4, 5, 2), Rect::new(4, 1, 2, 2)];
    assert_eq!(count(&with_rooms(&cells, &rooms)), 1);
    assert_eq!(count(&with_rooms(&cells, &rooms[..2])), 0);
}

#[test]
fn a_flow_has_the_loops_of_its_graph() {
    let with = |text: &str, min_loops| Recipe { min_loops, ..flow(text, 64) };
    let text = "entrance --- a --- b --- entrance; b --- c --- a; c --- boss";
    for seed in 0..4 {
        assert_eq!(loops_in(&level(&with(text, 2), seed)), 2);
    }
    let error = with(text, 3).plan().unwrap_err().to_string();
    assert!(error.starts_with("min_loops is 3, but layout.flow has at most 2"), "{error}");

    // Without `b` its two ways become a second one from the entrance to `a`, which is dropped.
    let text = "entrance --- a --- b[50%] --- entrance; a --- boss";
    assert!((0..12).any(|seed| loops_in(&level(&with(text, 0), seed)) == 0));
    assert!((0..12).all(|seed| loops_in(&level(&with(text, 1), seed)) == 1));
}

#[test]
fn layouts_that_have_no_loop_dig_them_without_a_retry() {
    let tree = level(&sized(Layout::Bsp(Bsp::default()), 64, 44), 1).grid();
    let grid = tree.into_iter().map(|cell| cell % 2).collect();
    let others = [
        ("accretion", Layout::Accretion(Accretion { min_loop_steps: 0, ..Accretion::default() })),
        ("given", Layout::Given(Given { grid, ..Given::default() })),
    ];
    for (name, layout) in families().into_iter().filter(|it| it.0 != "prefab").chain(others) {
        let recipe = Recipe { min_loops: 4, max_retries: 0, ..sized(layout, 64, 44) };
        for seed in 0..6 {
            let level = level(&recipe, seed);
            assert!(loops_in(&level) >= 4, "{name} {seed}\n{}", level.to_ascii());
            assert_eq!(loops_in(&level), count(&level));
            let farthest = level.roles.room_steps.iter().max();
            assert_eq!(Some(&level.roles.boss_steps), farthest, "{name} {seed}");
        }
    }
}

#[test]
fn a_level_with_loops_enough_stays_as_it_is() {
    let recipe = sized(Layout::Accretion(Accretion::default()), 64, 44);
    for seed in 0..6 {
        let plain = level(&recipe, seed);
        let asked = level(&Recipe { min_loops: count(&plain) as i32, ..recipe.clone() }, seed);
        assert!(count(&plain) > 0 && floor_cells(&asked) == floor_cells(&plain));
    }
}

#[test]
fn a_side_view_opens_hatches_for_its_loops() {
    for seed in 0..10 {
        let level = level(&Recipe { min_loops: 2, ..side_view() }, seed);
        assert!(count(&level) >= 2 && is_sound(&level), "{seed}");
    }
}

#[test]
fn loops_that_cannot_be_had_are_named_with_a_remedy() {
    let message = error(Recipe { min_loops: 60, max_retries: 1, ..Recipe::default() });
    assert!(message.starts_with("min_loops is 60, but the last attempt had"), "{message}");
    assert!(message.contains("Lower it") && message.contains("enlarge the map"), "{message}");
    let huge = Recipe { min_loops: 5, width: 4096, height: 4096, ..Recipe::default() };
    assert_eq!(error(huge), "min_loops is 5; on a map this large keep it to 4.");
}
