//! A panic ends a game on the web.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dungeon_core::grid::Size;
use dungeon_core::layout::Layout;
use dungeon_core::model::Edition;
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

#[test]
fn edition_2_gives_up_sooner_on_a_large_map() {
    for (edition, wanted) in [(1, 32), (2, 8)] {
        let large = sized(Layout::default(), 1024, 1024);
        let hopeless = Recipe { edition: Edition(edition), min_boss_steps: 999_999, ..large };
        let Err(Error::Unmet { retries, .. }) = generate(&hopeless, 1) else { panic!() };
        assert_eq!(retries, wanted);
    }
}
