//! Floors that differ.

use dungeon_core::Recipe;
use dungeon_core::layout::{Bsp, Layout};
use dungeon_core::limits::FloorRange;
use dungeon_core::model::Edition;
use dungeon_core::passes::features::FeatureRule;
use dungeon_core::passes::props::PropRule;
use dungeon_core::passes::room_rules::RoomRule;
use dungeon_core::rng::Stream;
use dungeon_core::template::Template;

use crate::explorer::is_sound;
use crate::properties::config;
use crate::recipes::*;
use crate::together::FLOW;

fn rooms() -> Recipe {
    let rooms = sized(Layout::Bsp(Bsp::default()), 64, 44);
    Recipe { edition: Edition::NEWEST, floor_count: 5, ..rooms }
}

#[test]
fn rules_and_templates_keep_to_their_floors() {
    let range = |first, last| FloorRange::new(first, last).unwrap();
    let room = template("###+###\n#.....#\n+.....+\n#.....#\n###+###");
    let templates = vec![Template { min_count: 1, floors: range(3, -1), ..room }];
    let recipe = Recipe {
        layout: Layout::Bsp(Bsp { templates, ..Bsp::default() }),
        props: vec![PropRule { floors: range(1, 1), ..PropRule::default() }],
        features: vec![FeatureRule { floors: range(0, 2), ..FeatureRule::default() }],
        room_rules: vec![RoomRule { tag: "inn".into(), floors: range(4, 9), ..Default::default() }],
        ..rooms()
    };
    for (seed, index) in (0..10).flat_map(|seed| (0..5).map(move |index| (seed, index))) {
        let level = floor(&recipe, seed, index);
        let found = [
            level.prop_cells("crate").len(),
            level.map.feature_cells("water").len(),
            level.map.templates.len(),
            level.rooms_tagged("inn").count(),
        ];
        assert_eq!(found.map(|it| it > 0), [index == 1, index <= 2, index >= 3, index == 4]);
    }
}

#[test]
fn stairs_meet_between_floors_of_any_layout_and_size() {
    for seed in 0..i64::from(config(40).cases) {
        let rng = &mut Stream::new(seed);
        let layouts = [families().map(|it| it.1).to_vec(), vec![flow(FLOW, 0).layout]].concat();
        let mut random = || Recipe {
            layout: layouts[rng.below(layouts.len())].clone(),
            width: rng.range(50, 100),
            height: rng.range(50, 100),
            ..rooms()
        };
        let floor_overrides = [(1, random()), (3, random()), (4, random())].into();
        let recipe = Recipe { floor_overrides, stair_length: seed as i32 % 3, ..random() };
        let floors = [0, 1, 2, 3, 4].map(|index| floor(&recipe, seed, index));
        for (upper, lower) in floors.iter().zip(&floors[1..]) {
            let wanted = recipe.floor_overrides.range(..=lower.floor_index).next_back().unwrap().1;
            assert_eq!(lower.size(), wanted.size());
            assert_eq!(upper.roles.flight_down, lower.roles.flight_up, "{seed}");
            let foot = upper.roles.flight_down.map(|it| it.foot()).or(upper.roles.stairs_down);
            assert_eq!(foot, lower.roles.stairs_up, "{seed}");
            assert!(foot.is_some() && upper.is_playable() && is_sound(upper), "{seed}");
        }
    }
}

#[test]
fn an_override_changes_no_floor_but_its_own_and_the_one_above() {
    let smaller = Recipe { width: 30, height: 30, ..rooms() };
    let deeper = Recipe { floor_overrides: [(3, smaller)].into(), ..rooms() };
    for (seed, index) in (0..20).flat_map(|seed| [(seed, 0), (seed, 1)]) {
        let [plain, changed] = [&rooms(), &deeper].map(|it| floor(it, seed, index).fingerprint());
        assert_eq!(plain, changed);
    }
}

#[test]
fn a_fault_names_its_override() {
    let with = |first, recipe| Recipe { floor_overrides: [(first, recipe)].into(), ..rooms() };
    for (recipe, wanted) in [
        (with(0, rooms()), "floor_overrides has the key 0"),
        (with(2, Recipe { width: 1, ..rooms() }), "floor_overrides[2].width is 1"),
        (with(2, with(3, rooms())), "floor_overrides[2].floor_overrides is not empty"),
    ] {
        let error = error(recipe);
        assert!(error.contains(wanted), "{error}");
    }
}
