//! A panic ends a game on the web.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dungeon_core::grid::Size;
use dungeon_core::layout::Layout;
use dungeon_core::model::Edition;
use dungeon_core::passes::props::{Arrangement, Furnishing, Placement, PropRule};
use dungeon_core::rng::Stream;
use dungeon_core::{Error, Recipe, Request, generate};

use crate::properties::config;
use crate::recipes::*;
use crate::wild::Wild;

#[test]
fn wild_settings_give_a_level_or_an_error() {
    let (cases, mut levels, mut panics) = (config(1500).cases, 0, Vec::new());
    for seed in 0..i64::from(cases) {
        let mut wild = Wild(Stream::new(seed));
        let size = Size::new(wild.0.range(3, 90), wild.0.range(3, 90));
        let Ok(plan) = wild.recipe(size).plan() else { continue };
        let floor_index = seed % i64::from(plan.recipe().floor_count);
        let request = Request { seed, floor_index, record_steps: seed % 4 == 0, cancel: None };
        let ask = || {
            plan.generate(request).map(|it| (it.doors().len(), it.main_path(), it.to_pixels(None)))
        };
        match catch_unwind(AssertUnwindSafe(ask)) {
            Ok(outcome) => levels += u32::from(outcome.is_ok()),
            Err(_) => panics.push(seed),
        }
    }
    assert_eq!(panics, []);
    assert!(levels > cases / 20, "{levels} of {cases}");
}

fn wild_furnishing(wild: &mut Wild) -> Furnishing {
    use Arrangement::*;
    let all =
        [Scattered, Center, Rows, AlongWalls, Corners, FarWall, BesideDoors, Around, On, Cluster];
    let rule = |index: i32| PropRule {
        arrangement: wild.pick(all),
        near_id: format!("prop {}", wild.0.range(0, index)),
        symmetric: wild.0.coin(),
        turns: wild.0.coin(),
        min_door_steps: wild.number(0, 0, 64),
        placement: Placement::Safe,
        min_per_level: 0,
        in_corridors: false,
        ..wild.prop(index)
    };
    Furnishing { props: (0..16).map(rule).collect(), ..Furnishing::default() }
}

#[test]
fn wild_furnishings_spoil_no_level() {
    let (cases, mut levels) = (config(600).cases, 0);
    for seed in 0..i64::from(cases) {
        let mut wild = Wild(Stream::new(seed));
        let size = Size::new(wild.0.range(10, 50), wild.0.range(10, 50));
        let bare = Recipe { props: Vec::new(), lock_count: 0, ..wild.recipe(size) };
        if bare.movement.is_platformer() || !generate(&bare, seed).is_ok_and(|it| it.is_playable())
        {
            continue;
        }
        let furnished = Recipe { furnishings: vec![wild_furnishing(&mut wild)], ..bare };
        assert!(generate(&furnished, seed).unwrap().is_playable(), "seed {seed}");
        levels += 1;
    }
    assert!(levels > cases / 20, "{levels} of {cases}");
}

#[test]
fn edition_2_gives_up_sooner_on_a_large_map() {
    for (edition, wanted) in [(1, 32), (2, 8)] {
        let large = sized(Layout::default(), 1024, 1024);
        let hopeless = Recipe { edition: Edition(edition), min_boss_steps: 999_999, ..large };
        let Err(Error::Unmet { retries, .. }) = generate(&hopeless, 1) else { panic!() };
        assert_eq!(retries, wanted);
    }
}
