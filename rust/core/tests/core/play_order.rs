//! Progress and the main path follow the keys.

use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::Edition;
use dungeon_core::passes::room_rules::RoomRule;
use dungeon_core::{Dungeon, Recipe};

use crate::promises::{assert_main_path_is_legal, assert_progress_follows_the_play};
use crate::recipes::*;

const HUB: &str =
    "entrance --- hub --- a[key x]; hub ---|x| b[key y]; hub ---|y| c[key z]; hub ---|z| boss";

fn progress(level: &Dungeon, tag: &str) -> f64 {
    level.room_progress(level.rooms_tagged(tag).next().unwrap())
}

#[test]
fn progress_rises_along_the_keys_and_side_rooms_follow_their_branch() {
    let recipe = flow(&format!("{HUB}; b --- nook; entrance ---|y| cellar"), 70);
    for seed in 0..30 {
        let level = level(&recipe, seed);
        assert_progress_follows_the_play(&level);
        let of = |tag| progress(&level, tag);
        assert!(["hub", "a", "b", "c", "boss"].map(of).is_sorted_by(|a, b| a < b), "{seed}");
        assert!(of("b") < of("nook") && of("b") < of("cellar"), "{seed}");
    }
}

#[test]
fn the_play_is_the_shortest_where_it_has_a_choice() {
    for text in [
        "entrance --- a[key x]; entrance --- b[key y]; entrance --- c[key z]; a --- c; \
         entrance ---|x| d ---|y| e ---|z| boss",
        "entrance --- a[key x]; entrance --- b[x3] --- hall --- boss; entrance ---|x| hall",
        "entrance --- hub --> pit[key x] --- ramp --> entrance; hub ---|x| boss; hub -.- c[key y]; \
         entrance ---|y| hoard",
    ] {
        for seed in 0..15 {
            assert_progress_follows_the_play(&level(&flow(text, 70), seed));
        }
    }
}

#[test]
fn with_many_keys_the_play_is_still_legal() {
    let recipe = Recipe { lock_count: 12, ..sized(Layout::Bsp(Bsp::default()), 140, 100) };
    assert_main_path_is_legal(&level(&recipe, 1));
}

#[test]
fn room_rules_see_the_order_of_play() {
    let late = RoomRule { min_progress: Share::percent(60), ..RoomRule::default() };
    let recipe = Recipe { room_rules: vec![late], ..flow(HUB, 70) };
    for seed in 0..20 {
        let level = level(&recipe, seed);
        assert!(
            progress(&level, "shop") >= 0.6 && progress(&level, "shop") > progress(&level, "a")
        );
    }
}

#[test]
fn the_old_editions_walk_straight_to_the_boss() {
    let level = level(&Recipe { edition: Edition(2), ..flow(HUB, 70) }, 1);
    assert_eq!(level.rooms_tagged("main_path").count(), 3);
    assert_eq!(level.roles.play_steps, level.roles.room_steps);
}
