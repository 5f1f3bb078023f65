//! What loops, locks, props, floors and surveys promise.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use dungeon_core::analysis::room_filter::Where;
use dungeon_core::connect::Connection;
use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::{Cave, Layout, Scatter};
use dungeon_core::limits::Share;
use dungeon_core::model::Movement;
use dungeon_core::passes::props::{Placement, PropRule, Spot};
use dungeon_core::report::Warning;
use dungeon_core::{Error, Recipe, Request};

use crate::recipes::*;
use crate::solver::{Cells, assert_finishable, open_cells, play, walk};

fn roomy() -> Recipe {
    sized(families()[0].1.clone(), 48, 36)
}

#[test]
fn more_loops_give_fewer_dead_ends() {
    for (name, layout) in families() {
        let totals = [0, 30, 100].map(|percent| {
            let measures = survey(
                &Recipe { loop_fraction: Share::percent(percent), ..sized(layout.clone(), 64, 48) },
                100,
            )
            .measures;
            (
                measures.iter().map(|level| level.loops).sum::<i32>(),
                measures.iter().map(|level| level.dead_ends).sum::<i32>(),
            )
        });
        assert!(
            totals.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 > pair[1].1),
            "{name}: {totals:?}"
        );
    }
}

#[test]
fn loops_work_with_one_two_and_collinear_rooms() {
    for (max_rooms, height) in [(1, 22), (2, 22), (9, 5)] {
        let scatter = Scatter { max_rooms, room_max: 3, ..Scatter::default() };
        let recipe = Recipe {
            loop_fraction: Share::percent(100),
            ..sized(Layout::Scatter(scatter), 60, height)
        };
        assert_finishable(&level(&recipe, 3));
    }
}

#[test]
fn each_lock_opens_a_room_and_keys_lie_off_the_direct_way_if_they_can() {
    for seed in 0..60 {
        let level = level(&Recipe { lock_count: 3, ..roomy() }, seed);
        let direct = level.walker(&[]).path(level.roles.entrance_cell, level.roles.boss_cell);
        let on_path: Vec<usize> =
            direct.iter().filter_map(|&cell| level.map.room_at(cell)).collect();
        let rooms_without = |key| {
            let reached = play(&level, key);
            (0..level.map.rooms.len())
                .filter(|&room| reached.contains_key(&level.map.rooms[room].anchor))
                .collect::<Vec<_>>()
        };
        let stages = [Some(0), Some(1), Some(2), None].map(rooms_without);
        for (lock, pair) in level.locks.iter().zip(stages.windows(2)) {
            assert!(pair[0].len() < pair[1].len());
            let has_choice = pair[0].iter().any(|room| !on_path.contains(room));
            assert_eq!(
                !on_path.contains(&level.map.room_at(lock.keys[0]).unwrap()),
                has_choice,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_torch_anywhere_in_the_list_moves_no_crate() {
    let torch =
        PropRule { id: "a torch".into(), solid: false, max_per_room: 5, ..PropRule::default() };
    for seed in 0..100 {
        let alone = level(&Recipe { props: crates(Placement::Safe), ..roomy() }, seed);
        for props in
            [vec![torch.clone(), PropRule::default()], vec![PropRule::default(), torch.clone()]]
        {
            let both = level(&Recipe { props, ..roomy() }, seed);
            assert_eq!(both.prop_cells("crate"), alone.prop_cells("crate"));
            assert!(!both.prop_cells("a torch").is_empty());
        }
    }
}

#[test]
fn rules_choose_their_rooms_and_spots() {
    let rule = PropRule { min_per_room: 1, max_per_room: 1, solid: false, ..PropRule::default() };
    let with = |rule: PropRule| level(&Recipe { props: vec![rule], ..roomy() }, 5);
    let rooms_of = |rule: PropRule| {
        let level = with(rule);
        level
            .prop_cells("crate")
            .iter()
            .map(|&cell| level.map.room_at(cell).unwrap())
            .collect::<Vec<_>>()
    };
    let plain = with(rule.clone());
    let others = 1..plain.map.rooms.len();
    assert_eq!(rooms_of(rule.clone()), others.clone().collect::<Vec<_>>());
    assert_eq!(rooms_of(PropRule { rooms: Where::Boss, ..rule.clone() }), [plain.roles.boss_room]);
    let dead_ends: Vec<usize> = plain.dead_end_rooms().filter(|&room| room != 0).collect();
    assert_eq!(rooms_of(PropRule { rooms: Where::DeadEnd, ..rule.clone() }), dead_ends);
    let in_range: Vec<usize> =
        others.filter(|&room| (20..=40).contains(&plain.roles.room_steps[room])).collect();
    assert!(!in_range.is_empty() && !dead_ends.is_empty());
    assert_eq!(rooms_of(PropRule { min_steps: 20, max_steps: 40, ..rule.clone() }), in_range);

    for (spot, at_wall) in [(Spot::AgainstWall, true), (Spot::InTheOpen, false)] {
        let level = with(PropRule { spot, ..rule.clone() });
        let is_at_wall = |cell: &Pos| cell.sides().iter().any(|&side| level.walls.contains(side));
        assert!(level.prop_cells("crate").len() > 5);
        assert!(level.prop_cells("crate").iter().all(|cell| is_at_wall(cell) == at_wall));
    }
}

#[test]
fn safe_props_fall_short_only_when_no_safe_cell_is_left() {
    let greedy = PropRule { min_per_room: 30, max_per_room: 30, ..PropRule::default() };
    for seed in 0..20 {
        let level = level(&Recipe { props: vec![greedy.clone()], ..Recipe::default() }, seed);
        assert_finishable(&level);
        let (open, doorways): (_, Cells) =
            (open_cells(&level), level.map.doorway_cells().collect());
        let short_rooms = level.report.warnings.iter().map(|warning| match warning {
            Warning::Shortfall { room, missing, .. } => (*room, *missing),
            other => panic!("{other}"),
        });
        assert!(short_rooms.len() > 0);
        for (room, missing) in short_rooms {
            let (free, covered): (Vec<Pos>, Vec<Pos>) =
                level.map.room_cells(room).partition(|cell| open.contains(cell));
            assert_eq!(covered.len() as i32 + missing, 30);
            for cell in free
                .into_iter()
                .filter(|cell| !doorways.contains(cell) && *cell != level.map.rooms[room].anchor)
            {
                let rest = &open - &Cells::from([cell]);
                assert!(
                    walk(&rest, Movement::default(), level.roles.entrance_cell).len() < rest.len(),
                    "{cell} was safe"
                );
            }
        }
    }
}

#[test]
fn requirements_retry_and_then_fail_by_name() {
    let retried = level(&Recipe { min_rooms: 6, ..Recipe::default() }, 75);
    assert!(retried.retries > 0 && retried.map.rooms.len() >= 6);
    let far = level(&Recipe { min_boss_steps: 35, ..Recipe::default() }, 1);
    assert!(far.retries > 0 && far.roles.boss_steps >= 35);
    assert!(
        error(Recipe { min_boss_steps: 500, ..Recipe::default() })
            .starts_with("min_boss_steps is 500")
    );
    assert!(
        error(Recipe { min_rooms: 11, width: 12, ..Recipe::default() })
            .starts_with("min_rooms is 11")
    );
    assert!(error(Recipe { lock_count: 20, ..Recipe::default() }).starts_with("lock_count is 20"));
}

#[test]
fn floors_meet_at_their_stairs_a_long_walk_apart() {
    for (name, layout) in families() {
        let recipe = Recipe { floor_count: 1_000_000, lock_count: 1, ..sized(layout, 64, 48) };
        for (seed, index) in [(1, 0), (2, 7), (3, 999_998)] {
            let (upper, lower) = (floor(&recipe, seed, index), floor(&recipe, seed, index + 1));
            assert_eq!(upper.roles.stairs_down, Some(lower.roles.entrance_cell), "{name}");
            assert_eq!(lower.roles.stairs_up, upper.roles.stairs_down);
            assert_eq!(upper.roles.stairs_up.is_none(), index == 0);
            assert_eq!(lower.roles.stairs_down.is_none(), index == 999_998);
            assert!(play(&upper, None)[&lower.roles.entrance_cell] >= 40, "{name}");
            assert_finishable(&upper);
            assert_finishable(&lower);
        }
    }
}

#[test]
fn a_survey_matches_single_calls_on_any_number_of_threads() {
    let recipe = Recipe {
        min_rooms: 8,
        max_retries: 1,
        props: crates(Placement::Anywhere),
        ..Recipe::default()
    };
    let (plan, progress) = (recipe.clone().plan().unwrap(), AtomicUsize::new(0));
    let on = |threads| {
        plan.survey(
            Request { seed: -300, ..Request::default() },
            1000,
            NonZero::new(threads),
            &progress,
        )
        .unwrap()
    };
    let survey = on(1);
    assert_eq!(progress.load(Ordering::Relaxed), 1000);
    assert_eq!(survey, on(5));
    for (seed, measures) in (-300..).zip(&survey.measures) {
        let level = dungeon_core::generate(&recipe, seed).ok();
        assert_eq!(measures.boss_steps, level.as_ref().map_or(-1, |level| level.roles.boss_steps));
        assert_eq!(
            survey.failures.iter().any(|failure| failure.0 == seed),
            !level.is_some_and(|level| level.is_playable())
        );
    }
}

#[test]
fn a_cancelled_call_says_so() {
    let (plan, cancel) = (Recipe::default().plan().unwrap(), AtomicBool::new(true));
    let request = Request { cancel: Some(&cancel), ..Request::default() };
    assert_eq!(plan.generate(request).unwrap_err(), Error::Cancelled);
    assert_eq!(
        plan.survey(request, 10_000_000, None, &AtomicUsize::new(0)).unwrap_err(),
        Error::Cancelled
    );
}

#[test]
fn a_cave_is_never_nearly_empty() {
    let cave = |percent, min_pocket_size| {
        sized(
            Layout::Cave(Cave {
                fill_share: Share::percent(percent),
                min_pocket_size,
                ..Cave::default()
            }),
            50,
            50,
        )
    };
    assert!(
        survey(&cave(56, 100_000), 100)
            .measures
            .iter()
            .all(|level| level.floor_cells >= 48 * 48 / 10)
    );
    assert!(error(cave(90, 1)).starts_with("layout.fill_share is 0.9"));
}

#[test]
fn rooms_know_their_neighbours_from_the_grid() {
    let level = level(&connected_by(Connection::SpanningTree), 214);
    assert_eq!(level.map.neighbours(0, level.movement), [3, 4]);
    assert_eq!(level.dead_end_rooms().collect::<Vec<_>>(), [3, 6]);
    assert_eq!(
        level.map.room_cells(0).collect::<Vec<_>>(),
        Rect::new(3, 9, 5, 3).cells().collect::<Vec<_>>()
    );
    assert_eq!(level.map.loop_count(level.movement, level.roles.entrance_cell), 0);
}

#[test]
fn where_corridors_join_all_rooms_no_lock_stands_in_a_room() {
    let layout = Layout::Bsp(Default::default());
    let recipe = Recipe { width: 64, height: 44, layout, lock_count: 2, ..Recipe::default() };
    let recipe = Recipe { loop_fraction: Share::percent(12), ..recipe };
    for level in (0..200).map(|seed| level(&recipe, seed)) {
        let mut cells = level.map.gate_cells(|_| true);
        assert!(cells.all(|cell| level.map.room_at(cell).is_none()), "seed {}", level.seed);
    }
}

#[test]
fn props_on_the_ground_have_a_wall_below_them() {
    let rule = PropRule { solid: false, spot: Spot::OnTheGround, ..PropRule::default() };
    for placement in [Placement::Safe, Placement::Anywhere] {
        let props = vec![PropRule { placement, min_per_room: 6, max_per_room: 6, ..rule.clone() }];
        let level = level(&Recipe { props, ..side_view() }, 2);
        let cells = level.prop_cells("crate");
        assert!(cells.len() > 5);
        assert!(cells.iter().all(|&cell| level.walls.contains(cell + Pos::new(0, 1))));
    }
}
