//! Pinned rooms whose doors have sockets, with every joint read back from the grid.

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::*;
use dungeon_core::passes::props::{Arrangement, Furnishing, PropRule};
use dungeon_core::rng::Stream;
use dungeon_core::template::{RoomPin, Template};
use dungeon_core::{Dungeon, Recipe, generate};

use crate::joints::{Tally, assert_joints};
use crate::pin_sets::layouts;
use crate::pins::{assert_pins_hold, pin};
use crate::properties::config;
use crate::recipes::*;
use crate::socket_sets::{keep, lattice, room};
use crate::together::assert_sound;

fn assert_all_hold(level: &Dungeon, recipe: &Recipe, own: &[Template], tally: &mut Tally) {
    assert_sound(level, recipe);
    assert_pins_hold(level, recipe);
    let pinned = recipe.pins.iter().rev().map(|pin| pin.template.clone());
    let templates: Vec<Template> = own.iter().cloned().chain(pinned).collect();
    assert_joints(level, &templates, matches!(recipe.layout, Layout::Prefab(_)), tally);
}

fn prefab(templates: Vec<Template>, max_corridor_length: i32) -> Recipe {
    sized(Layout::Prefab(Prefab { templates, max_corridor_length, ..Prefab::default() }), 64, 48)
}

#[test]
fn random_pins_with_sockets_get_what_their_doors_ask() {
    let rooms = keep();
    let mut recipes = layouts();
    recipes.retain(|(name, _)| !["flow", "mission", "prefab"].contains(name));
    recipes.push(("prefab", prefab(keep(), 4)));
    let mut tally = Tally::default();
    for (name, bare) in recipes {
        let (cases, mut made) = (config(6).cases, 0);
        for seed in 0..i64::from(cases) {
            let rng = &mut Stream::new(seed);
            let keep_out = vec![Rect::new(rng.range(0, 50), rng.range(0, 40), 9, 7)];
            let mut recipe = Recipe { keep_out, lock_count: rng.range(0, 1), ..bare.clone() };
            let barrels = PropRule {
                id: "barrel".into(),
                arrangement: Arrangement::AlongWalls,
                ..PropRule::default()
            };
            recipe.furnishings = vec![Furnishing {
                tag: "store".into(),
                props: vec![barrels],
                ..Furnishing::default()
            }];
            recipe.props.push(PropRule::default());
            // A gate, a throne, a gallery with two required doors, and a room with a way in and out.
            for template in [0, 1, 4, 10].map(|index| &rooms[index]) {
                let mut more = recipe.clone();
                more.pins.push(RoomPin {
                    cell: Pos::new(rng.range(0, 56), rng.range(0, 40)),
                    quarter_turns: rng.range(0, 3),
                    ..pin(template.clone(), 0, 0)
                });
                if rng.range(0, 2) > 0 && more.clone().plan().is_ok() {
                    recipe = more;
                }
            }
            match generate(&recipe, seed) {
                Ok(level) => assert_all_hold(
                    &level,
                    &recipe,
                    if name == "prefab" { &rooms } else { &[] },
                    &mut tally,
                ),
                Err(error) => {
                    println!("{name}, seed {seed}: {error}");
                    continue;
                }
            }
            made += 1;
        }
        assert!(
            made * 100 >= cases * if name == "prefab" { 50 } else { 80 },
            "{name}: {made} of {cases}"
        );
    }
    assert!(tally.required > 20 && tally.ways_out > 5 && tally.outside > 5, "{tally:?}");
}

#[test]
fn a_flow_uses_the_required_doors_of_its_pin() {
    let hub = room("hub", "###R###/#.....#/R.....+/#.....#/###e###");
    let recipe = Recipe { pins: vec![pin(hub, 28, 24)], ..flow("entrance --- hub --- boss", 64) };
    let mut tally = Tally::default();
    for seed in 0..6 {
        assert_all_hold(&level(&recipe, seed), &recipe, &[], &mut tally);
    }
    assert_eq!((tally.required, tally.outside), (12, 6));
}

#[test]
fn rooms_that_meet_wall_to_wall_join_pins_on_their_lattice() {
    let crossing = |x, y| pin(lattice().swap_remove(1), x, y);
    let with = |pins: Vec<RoomPin>| Recipe { pins, ..prefab(lattice(), 0) };
    let recipe = with(vec![crossing(17, 13), crossing(37, 25)]);
    for seed in 0..6 {
        assert_all_hold(&level(&recipe, seed), &recipe, &lattice(), &mut Tally::default());
    }
    let message = error(with(vec![crossing(17, 13), crossing(38, 25)]));
    assert!(message.starts_with("pins[1] (\"crossing\") cannot be joined to pins[0]"), "{message}");
    assert!(message.contains("move it to (37, 25)"), "{message}");
}

#[test]
fn doors_that_nothing_could_serve_are_refused() {
    let refusal = |pins: Vec<RoomPin>, recipe: Recipe| {
        Recipe { pins, ..recipe }.plan().unwrap_err().to_string()
    };
    let bsp = || sized(Layout::Bsp(Bsp::default()), 64, 48);
    let [gate, gallery, trial] = [0, 4, 10].map(|index| keep().swap_remove(index));
    for (message, start) in [
        (
            refusal(vec![pin(gallery.clone(), 0, 9)], bsp()),
            "pins[0] (\"gallery\") has a required door at cell (0, 11), which",
        ),
        (
            refusal(vec![pin(trial, 54, 9)], bsp()),
            "pins[0] (\"trial\") has a required way out at cell (60, 11)",
        ),
        (
            refusal(vec![pin(gate, 9, 9), pin(gallery.clone(), 9, 30)], bsp()),
            "pins[0] (\"gate\") has an outside door, but pins[1]",
        ),
        (
            refusal(vec![pin(gallery, 20, 9)], prefab(lattice(), 4)),
            "pins[0] (\"gallery\") has a required door at cell (20, 11), but no room",
        ),
    ] {
        assert!(message.starts_with(start), "{message}");
    }
}
