//! Missions: what the player of `puzzle.rs` finds on their grids, and the shape of their graphs.

use std::sync::Arc;

use dungeon_core::flow::{Flow, GateKinds, MissionSettings};
use dungeon_core::layout::{FlowLayout, Layout};
use dungeon_core::limits::Share;
use dungeon_core::model::KeyKind;
use dungeon_core::{Dungeon, Recipe, Request};
use rayon::prelude::*;

use crate::properties::config;
use crate::puzzle::{Puzzle, Verdict};
use crate::recipes::*;
use crate::yardstick::{Shape, different_graphs, share, spread};

pub fn mission(settings: &MissionSettings, side: i32) -> Recipe {
    let flow = Flow::of_mission(settings, &[]).unwrap();
    sized(Layout::Flow(FlowLayout::new(Arc::new(flow))), side, side)
}

fn levels(recipe: Recipe, count: i64) -> impl Iterator<Item = Dungeon> {
    let plan = recipe.plan().unwrap();
    (0..count).map(move |seed| plan.generate(Request { seed, ..Request::default() }).unwrap())
}

fn with_patterns(patterns: &str) -> MissionSettings {
    MissionSettings { patterns: patterns.into(), ..MissionSettings::default() }
}

fn text(level: &Dungeon) -> &str {
    level.map.flow.as_deref().unwrap()
}

/// `PROPTEST_CASES` gives it more seeds.
#[test]
fn no_mission_has_a_softlock_on_its_grid() {
    let plan = mission(&MissionSettings::default(), 110).plan().unwrap();
    (0..i64::from(config(300).cases)).into_par_iter().for_each(|seed| {
        let level = plan.generate(Request { seed, ..Request::default() }).unwrap();
        assert!(level.is_playable(), "seed {seed}");
        assert_eq!(Puzzle::on_grid(&level).verdict(), Verdict::Sound, "seed {seed}");
    });
}

#[test]
fn no_lock_of_a_mission_is_idle() {
    for level in levels(mission(&MissionSettings::default(), 110), 40) {
        let puzzle = Puzzle::on_grid(&level);
        for (index, _) in level.map.gates.iter().enumerate().filter(|it| it.1.kind.is_locked()) {
            let mut walled_up = puzzle.clone();
            walled_up.gates.remove(index);
            assert_eq!(walled_up.verdict(), Verdict::PlaceOutOfReach, "{}", text(&level));
        }
        for lock in 0..level.locks.len() {
            assert!(!level.map.lock_cells(lock).is_empty(), "{}", text(&level));
        }
    }
}

/// The ranges are the tenth to the ninetieth percentile of 38 Zelda dungeons in the Video Game Level
/// Corpus (Summerville, Snodgrass, Mateas and Ontañón, 2016).
#[test]
fn missions_differ_and_are_shaped_like_hand_made_dungeons() {
    let recipe = mission(&MissionSettings::default(), 110);
    let shapes: Vec<Shape> = levels(recipe, 200).map(|level| Shape::of(&level)).collect();
    let assert_median = |name: &str, low: f64, high: f64, measure: fn(&Shape) -> f64| {
        let [_, median, _] = spread(&shapes, measure);
        assert!((low..=high).contains(&median), "{name}: {median}");
    };
    assert_median("rooms", 28.0, 32.0, |it| it.rooms as f64);
    assert_median("cycles", 1.0, 8.0, |it| it.cycles as f64);
    assert_median("gates", 0.10, 0.33, |it| it.gated_share);
    assert_median("kinds of lock", 2.0, 4.0, |it| it.kinds_of_lock as f64);
    assert_median("kinds of gate", 2.0, 4.0, |it| it.kinds_of_gate as f64);
    assert_median("played", 0.31, 0.80, |it| it.played_share);
    assert_median("re-entering", 0.0, 0.42, |it| it.reentering_share);
    assert!(share(&shapes, |it| it.locks_on_cycles, |it| it.locks) >= 0.25);
    assert!(share(&shapes, |it| it.keys_after_their_door, |it| it.keys_fetched) >= 0.75);
    assert!(different_graphs(&shapes) >= 198);
}

#[test]
fn its_text_is_a_flow_without_warnings_that_gives_the_same_level() {
    for grown in levels(mission(&MissionSettings::default(), 110), 30) {
        let typed = level(&flow(text(&grown), 110), grown.seed);
        assert_eq!(typed.fingerprint(), grown.fingerprint());
        assert_eq!(typed.report.warnings, []);
    }
}

#[test]
fn each_kind_of_gate_can_be_had_alone() {
    for flag in (0..6).map(|bit| 1 << bit) {
        let settings =
            MissionSettings { gate_kinds: GateKinds(flag), ..MissionSettings::default() };
        for level in levels(mission(&settings, 120), 5) {
            assert!(level.map.gates.len() >= 3, "{}", text(&level));
            for gate in &level.map.gates {
                let found = match gate.lock().map(|lock| level.locks[lock].kind) {
                    None if gate.kind.is_secret => GateKinds::SECRET,
                    None => GateKinds::ONE_WAY,
                    Some(_) if gate.kind.is_secret => GateKinds::CRACKED_WALL,
                    Some(KeyKind::Kept) => GateKinds::KEY,
                    Some(KeyKind::Spent) => GateKinds::SPENT_KEY,
                    Some(KeyKind::Switch) => GateKinds::SWITCH,
                };
                assert_eq!(found, flag, "{}", text(&level));
            }
        }
    }
}

#[test]
fn the_counts_of_rooms_and_gates_follow_the_settings() {
    for (room_count, percent) in [(5, 25), (12, 0), (12, 100), (40, 10), (40, 35), (100, 25)] {
        let gate_share = Share::percent(percent);
        let settings = MissionSettings { room_count, gate_share, ..MissionSettings::default() };
        for level in levels(mission(&settings, 50 + 2 * room_count), 4) {
            let rooms = level.map.rooms.len() as i32;
            assert!(
                level.is_playable() && (rooms - room_count).abs() <= room_count / 10,
                "{rooms}"
            );
            let found = (100 * level.map.gates.len() / level.map.links.len()) as i32;
            match (room_count, percent) {
                (_, 0) => assert_eq!(found, 0),
                (40, _) => assert!((found - percent).abs() <= 6, "{found} for {percent}"),
                _ => assert!(found >= 10, "{found} for {percent} in {room_count} rooms"),
            }
        }
    }
}

#[test]
fn a_users_patterns_are_used_with_fresh_keys() {
    let patterns = "flowchart LR\nentrance --- well[size 5] ---|rope| boss\nwell --- shed_2[store, key rope]\n\
                    flowchart LR\nentrance --- street --- boss\nstreet --- shop";
    for level in levels(mission(&with_patterns(patterns), 110), 5) {
        let names: Vec<&str> = level.locks.iter().map(|it| it.name.as_deref().unwrap()).collect();
        assert!(names.contains(&"rope") && names.contains(&"rope_2"), "{names:?}");
        for tag in ["well", "shed", "store"] {
            assert_eq!(level.rooms_tagged(tag).count(), names.len());
        }
        assert!(level.rooms_tagged("well").all(|room| level.map.rooms[room].area == 25));
        assert_eq!(level.rooms_tagged("shop").count(), 1);
    }
}

#[test]
fn a_pattern_may_ask_for_a_carried_key() {
    let settings = with_patterns("entrance --- hall --- boss\nhall -.-|bomb| treasure");
    let flow = Arc::new(Flow::of_mission(&settings, &["bomb".into()]).unwrap());
    let level = level(&sized(Layout::Flow(FlowLayout::new(flow)), 110, 110), 1);
    assert!(level.map.gates.len() > 3 && level.locks.len() == 1 && level.locks[0].carried == 1);
    assert_eq!(Puzzle::on_grid(&level).verdict(), Verdict::Sound);
}

#[test]
fn a_bad_pattern_is_refused_by_its_line() {
    let ours = MissionSettings::default().patterns;
    let line = ours.lines().count() + 2;
    for (pattern, wanted) in [
        ("entrance - boss", "expected a link"),
        ("entrance ---|gold| boss", "no room has the key"),
        ("entrance --- a[key k] ---|spend k| boss; a ---|spend k| b", "can be stranded"),
        ("entrance --- a[key k] ---|k| boss; a --- boss", "walked round. A mission has no idle"),
        ("entrance --- a[key k] --- boss", "opens nothing"),
        ("entrance[key k] ---|k| boss", "takes no details"),
    ] {
        let settings = with_patterns(&format!("{ours}flowchart LR\n{pattern}"));
        let error = Flow::of_mission(&settings, &[]).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("patterns, line {line}, ")) && error.contains(wanted),
            "{error}"
        );
    }
    let only_keys = with_patterns("entrance --- a[key k] ---|k| boss");
    let settings = MissionSettings { gate_kinds: GateKinds(GateKinds::SWITCH), ..only_keys };
    assert!(
        Flow::of_mission(&settings, &[]).unwrap_err().to_string().starts_with("gate_kinds is 4")
    );
}

#[test]
fn missions_stack_into_floors() {
    let recipe = Recipe { floor_count: 3, ..mission(&MissionSettings::default(), 110) };
    let plan = recipe.plan().unwrap();
    for seed in 0..8 {
        let floor = |floor_index| {
            plan.generate(Request { seed, floor_index, ..Request::default() }).unwrap()
        };
        let floors = [0, 1, 2].map(floor);
        for pair in floors.windows(2) {
            assert_eq!(pair[0].roles.stairs_down, pair[1].roles.stairs_up);
            assert_ne!(text(&pair[0]), text(&pair[1]));
            assert_eq!(Puzzle::on_grid(&pair[1]).verdict(), Verdict::Sound);
        }
    }
}

#[test]
fn a_mission_provides_the_rooms_and_loops_that_are_required() {
    let recipe =
        Recipe { min_rooms: 36, min_loops: 7, ..mission(&MissionSettings::default(), 140) };
    for level in levels(recipe.clone(), 10) {
        let shape = Shape::of(&level);
        assert!(shape.rooms >= 36 && shape.cycles >= 7 && level.retries < 3, "{}", text(&level));
    }
    let error = Recipe { min_loops: 8, ..recipe }.plan().unwrap_err().to_string();
    assert!(error.contains("raise layout.room_count"), "{error}");
}
