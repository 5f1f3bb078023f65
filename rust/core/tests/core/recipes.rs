//! Recipes and helpers that several tests share.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use dungeon_core::connect::Connection;
use dungeon_core::flow::Flow;
use dungeon_core::layout::*;
use dungeon_core::model::{Edition, Movement, Moves};
use dungeon_core::passes::props::{Placement, PropRule};
use dungeon_core::survey::Survey;
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, Recipe, Request, generate};

pub fn level(recipe: &Recipe, seed: i64) -> Dungeon {
    generate(recipe, seed).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
}

pub fn floor(recipe: &Recipe, seed: i64, floor_index: i64) -> Dungeon {
    let request = Request { seed, floor_index, ..Request::default() };
    recipe.clone().plan().unwrap().generate(request).unwrap_or_else(|error| panic!("{error}"))
}

pub fn error(recipe: Recipe) -> String {
    generate(&recipe, 1).map(|level| level.to_ascii()).unwrap_err().to_string()
}

/// Seeds 1 to `count`.
pub fn survey(recipe: &Recipe, count: i64) -> Survey {
    let first = Request { seed: 1, ..Request::default() };
    recipe.clone().plan().unwrap().survey(first, count, None, &AtomicUsize::new(0)).unwrap()
}

pub fn sized(layout: Layout, width: i32, height: i32) -> Recipe {
    Recipe { layout, width, height, ..Recipe::default() }
}

pub fn flow(text: &str, side: i32) -> Recipe {
    let flow = Flow::new(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    let layout = Layout::Flow(FlowLayout::new(Arc::new(flow)));
    Recipe { edition: Edition::NEWEST, ..sized(layout, side, side) }
}

pub fn connected_by(connection: Connection) -> Recipe {
    sized(Layout::Scatter(Scatter { connection, ..Scatter::default() }), 22, 22)
}

pub fn crates(placement: Placement) -> Vec<PropRule> {
    vec![PropRule { placement, ..PropRule::default() }]
}

pub fn lesson() -> Recipe {
    let scatter = Scatter {
        max_rooms: 8,
        room_max: 7,
        attempts: 200,
        random_elbow: true,
        ..Scatter::default()
    };
    Recipe { direct_seed: true, ..sized(Layout::Scatter(scatter), 40, 20) }
}

pub fn side_view() -> Recipe {
    let movement = Movement { moves: Moves::Platformer, ..Movement::default() };
    Recipe { movement, ..sized(Layout::Slots(Slots::default()), 41, 33) }
}

pub fn template(pattern: &str) -> Template {
    Template { pattern: pattern.into(), ..Template::default() }
}

/// The layouts that make levels of any size and of several floors.
pub fn families() -> [(&'static str, Layout); 6] {
    let scatter =
        Scatter { max_rooms: 24, connection: Connection::SpanningTree, ..Scatter::default() };
    [
        ("scatter", Layout::Scatter(scatter)),
        ("bsp", Layout::Bsp(Bsp::default())),
        ("cave", Layout::Cave(Cave::default())),
        ("maze", Layout::Maze(Maze::default())),
        ("spread", Layout::Spread(Spread::default())),
        ("prefab", Layout::Prefab(Prefab::default())),
    ]
}

/// Each character but `#` is floor.
pub fn given(rows: &[&str]) -> Recipe {
    let grid = rows.concat().chars().map(|letter| i32::from(letter != '#')).collect();
    sized(
        Layout::Given(Given { grid, ..Given::default() }),
        rows[0].len() as i32,
        rows.len() as i32,
    )
}
