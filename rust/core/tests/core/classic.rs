//! The published figures of the classic recipe.

use dungeon_core::connect::Connection;
use dungeon_core::grid::Pos;
use dungeon_core::model::LinkKind;
use dungeon_core::passes::props::Placement;
use dungeon_core::report::{Problem, Warning};
use dungeon_core::rng::{Stream, seed_from_text};
use dungeon_core::{Dungeon, Recipe, WALL};

use crate::recipes::*;

fn links(level: &Dungeon, kind: LinkKind) -> Vec<(usize, usize)> {
    level
        .map
        .links
        .iter()
        .filter(|link| link.kind == kind)
        .map(|link| (link.from, link.to))
        .collect()
}

fn failed_seeds(recipe: &Recipe, count: i64) -> Vec<i64> {
    survey(recipe, count).failures.iter().map(|&(seed, _)| seed).collect()
}

fn seals_floor(level: &Dungeon) -> bool {
    let is_sealed = |warning: &Warning| matches!(warning, Warning::SealedFloor { .. });
    !level.is_playable() || level.report.warnings.iter().any(is_sealed)
}

#[test]
fn streams_draw_what_godot_draws() {
    for (seed, draws) in [
        (0, [881477183, 1327520283, 692503688]),
        (214, [776063980, 2135166097, 644035565]),
        (-1, [3188254867, 2145477612, 307487198]),
    ] {
        let mut stream = Stream::new(seed);
        assert_eq!(stream.range(5, 5), 5);
        assert_eq!([stream.draw(), stream.draw(), stream.draw()], draws);
    }
}

#[test]
fn seed_214_has_its_grid_rooms_and_boss() {
    let level = level(&Recipe::default(), 214);
    let digits =
        include_str!("fixtures/grid-214.txt").chars().filter_map(|digit| digit.to_digit(10));
    assert_eq!(level.grid(), digits.map(|digit| digit as i32).collect::<Vec<_>>());
    assert_eq!(level.map.floor.len(), 190);
    assert_eq!(level.grid().iter().filter(|&&cell| cell == WALL).count(), 179);
    let rooms: Vec<_> = level
        .map
        .rooms
        .iter()
        .map(|room| room.bounds)
        .map(|r| (r.x, r.y, r.width, r.height))
        .collect();
    #[rustfmt::skip]
    assert_eq!(rooms, [
        (3, 9, 5, 3), (10, 2, 3, 6), (12, 11, 4, 6), (3, 17, 4, 3), (1, 2, 5, 4),
        (14, 3, 6, 3), (12, 18, 4, 3), (16, 7, 5, 3), (18, 11, 3, 4),
    ]);
    assert_eq!(level.map.rejected_tries, 57);
    assert_eq!(level.roles.room_steps, [0, 11, 23, 12, 8, 18, 28, 43, 39]);
    assert_eq!((level.roles.boss_room, level.roles.boss_steps), (7, 43));
    assert_eq!((level.map.links.len(), level.map.corridor_length()), (8, 105));
}

#[test]
fn seed_214_has_its_spanning_tree() {
    let level = level(&connected_by(Connection::SpanningTree), 214);
    assert_eq!(
        links(&level, LinkKind::Planned),
        [(0, 3), (0, 4), (4, 1), (1, 5), (5, 7), (7, 8), (8, 2), (2, 6)]
    );
    assert_eq!(level.map.corridor_length(), 54);
}

#[test]
fn nearest_leaves_islands_that_repair_joins() {
    let nearest = connected_by(Connection::Nearest);
    let broken = level(&Recipe { repair_islands: false, ..nearest.clone() }, 214);
    for island in [[0, 3, 4], [1, 5, 7], [2, 6, 8]] {
        let steps =
            broken.walker(&[]).steps_to(broken.map.rooms[island[0]].anchor, &broken.map.anchors());
        assert_eq!((0..9).filter(|&room| steps[room] >= 0).collect::<Vec<_>>(), island);
    }
    assert_eq!(broken.report.lost_rooms().collect::<Vec<_>>(), [1, 2, 5, 6, 7, 8]);
    assert_eq!(links(&level(&nearest, 214), LinkKind::Repair), [(4, 1), (7, 8)]);
    assert_eq!(links(&level(&nearest, 7), LinkKind::Repair), [(0, 6), (5, 4), (4, 3)]);
}

#[test]
fn a_crate_cuts_off_two_rooms_of_seed_214() {
    let level = level(&Recipe { props: crates(Placement::Anywhere), ..Recipe::default() }, 214);
    let cells = [(11, 4), (12, 3), (12, 12), (4, 17), (15, 19), (19, 8), (20, 9)];
    assert_eq!(level.prop_cells("crate"), cells.map(|(x, y)| Pos::new(x, y)));
    assert_eq!(level.report.lost_rooms().collect::<Vec<_>>(), [7, 8]);
    assert_eq!(
        level.report.problems[0].to_string(),
        "Room 7 at (18, 8) is cut off by the crate at (15, 19)."
    );
}

#[test]
fn connections_over_500_seeds() {
    for connection in [Connection::Chain, Connection::ShuffledChain, Connection::SpanningTree] {
        assert_eq!(
            failed_seeds(&Recipe { repair_islands: false, ..connected_by(connection) }, 500),
            []
        );
    }
    let nearest = connected_by(Connection::Nearest);
    assert_eq!(failed_seeds(&Recipe { repair_islands: false, ..nearest.clone() }, 500).len(), 449);
    assert_eq!(failed_seeds(&nearest, 500), []);
    assert_eq!((1..=500).map(|seed| level(&nearest, seed).repair_count()).max(), Some(4));
}

#[test]
fn requirements_and_crates_over_500_seeds() {
    let too_few = [75, 178, 226, 239, 361, 372, 379, 384, 401, 452, 493];
    let strict = Recipe { min_rooms: 6, max_retries: 0, ..Recipe::default() };
    assert_eq!(failed_seeds(&strict, 500), too_few);
    let anywhere = Recipe { props: crates(Placement::Anywhere), ..strict.clone() };
    let kinds = survey(&anywhere, 500).failures_by_kind();
    assert_eq!(
        (kinds.len(), &kinds["min_rooms"][..], kinds["room_cut_off"].len()),
        (2, &too_few[..], 59)
    );
    let off_doorways = Recipe { props: crates(Placement::OffDoorways), ..strict };
    assert_eq!(failed_seeds(&off_doorways, 500), too_few);

    for (recipe, expected) in [(anywhere, 109), (off_doorways, 38)] {
        let is_flawed = |seed: &i64| too_few.contains(seed) || seals_floor(&level(&recipe, *seed));
        assert_eq!((1..=500).filter(is_flawed).count(), expected);
    }
}

#[test]
fn only_safe_placement_is_a_guarantee_over_30000_seeds() {
    let flaws = |placement| {
        let recipe = Recipe { props: crates(placement), ..Recipe::default() };
        let (mut cut_off, mut sealed) = (Vec::new(), Vec::new());
        for level in (1..=30_000).map(|seed| level(&recipe, seed)) {
            let loses_room = level
                .report
                .problems
                .iter()
                .any(|problem| matches!(problem, Problem::RoomCutOff { .. }));
            cut_off.extend(loses_room.then_some(level.seed));
            sealed.extend(seals_floor(&level).then_some(level.seed));
        }
        (cut_off, sealed)
    };
    let (cut_off, sealed) = flaws(Placement::OffDoorways);
    assert_eq!((cut_off.len(), &cut_off[..3]), (17, &[813, 1635, 4867][..]));
    assert_eq!((sealed.len(), &sealed[..3]), (990, &[14, 39, 46][..]));
    assert_eq!(flaws(Placement::Safe), (vec![], vec![]));
}

#[test]
fn the_lesson_recipe_gives_its_map() {
    assert_eq!(
        level(&lesson(), 12345).to_ascii().replace(' ', "#"),
        include_str!("fixtures/lesson-12345.txt")
    );
}

#[test]
fn text_that_looks_the_same_is_the_same_seed() {
    for text in ["214", " 214 ", "+214", "\u{feff}214\r\n", "\u{a0}214", "２１４"] {
        assert_eq!(seed_from_text(text), 214, "{text:?}");
    }
    assert_eq!(seed_from_text("\u{2212}7"), -7);
    assert_eq!(seed_from_text("caf\u{e9}  noir"), seed_from_text(" cafe\u{301}\u{a0}noir"));
    assert_ne!(seed_from_text("dragon"), seed_from_text("dragons"));
    for text in ["", "dragon", "99999999999999999999"] {
        assert!((0..1 << 53).contains(&seed_from_text(text)));
    }
}

#[test]
fn a_long_survey_is_the_same_on_any_number_of_threads() {
    let plan = Recipe { min_rooms: 6, max_retries: 0, ..Recipe::default() }.plan().unwrap();
    let [alone, shared] = [1, 3].map(|threads| {
        let threads = std::num::NonZero::new(threads);
        plan.survey(Default::default(), 70_000, threads, &Default::default()).unwrap()
    });
    assert!(alone.failures.last().is_some_and(|&(seed, _)| seed > 69_000));
    assert!(alone == shared);
}
