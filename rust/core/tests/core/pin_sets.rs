//! Settings with random pins, for the tests and for a benchmark.

use std::sync::Arc;

use dungeon_core::Recipe;
use dungeon_core::connect::Connection;
use dungeon_core::flow::{Flow, MissionSettings};
use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::*;
use dungeon_core::rng::Stream;
use dungeon_core::template::{RoomPin, prefab_templates};

/// On a map of 64 by 48.
pub fn layouts() -> Vec<(&'static str, Recipe)> {
    let text =
        "entrance --- a[x2] --- hub --- b[key k] --- f --- hub; hub ---|k| d --- boss; d --- e";
    let flow = FlowLayout::new(Arc::new(Flow::new(text).unwrap()));
    let settings = MissionSettings { room_count: 14, ..MissionSettings::default() };
    let mission = FlowLayout::new(Arc::new(Flow::of_mission(&settings, &[]).unwrap()));
    let scatter =
        Scatter { max_rooms: 24, connection: Connection::SpanningTree, ..Scatter::default() };
    let layouts = [
        ("scatter", Layout::Scatter(scatter)),
        ("bsp", Layout::Bsp(Bsp::default())),
        ("cave", Layout::Cave(Cave::default())),
        ("maze", Layout::Maze(Maze::default())),
        ("spread", Layout::Spread(Spread::default())),
        ("accretion", Layout::Accretion(Accretion::default())),
        ("prefab", Layout::Prefab(Prefab::default())),
        ("flow", Layout::Flow(flow)),
        ("mission", Layout::Flow(mission)),
    ];
    layouts
        .map(|(name, layout)| (name, Recipe { layout, width: 64, height: 48, ..Recipe::default() }))
        .into()
}

/// Adds pins and areas at random, each if the settings are still valid with it.
pub fn add_at_random(recipe: &mut Recipe, pins: usize, areas: usize, rng: &mut Stream) {
    let rooms = prefab_templates(recipe.corridor_width);
    for _ in 0..200 {
        let mut more = recipe.clone();
        let cell = Pos::new(rng.range(0, recipe.width - 6), rng.range(0, recipe.height - 6));
        if recipe.keep_out.len() < areas {
            more.keep_out.push(Rect::new(cell.x, cell.y, rng.range(1, 22), rng.range(1, 18)));
        } else if recipe.pins.len() < pins {
            let mut template = rooms[rng.below(rooms.len())].clone();
            if recipe.layout.flow().is_some() {
                template.tags.push(["hub", "b", "f"][rng.below(3)].into());
            }
            more.pins.push(RoomPin {
                template,
                cell,
                quarter_turns: rng.range(0, 3),
                mirrored: rng.coin(),
                floor_index: recipe.floor_count / 2,
            });
        } else {
            return;
        }
        if more.clone().plan().is_ok() {
            *recipe = more;
        }
    }
}
