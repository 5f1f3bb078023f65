//! What `elevation_range` 3 and `max_ceiling` 3 add to generation, and how varied the floors are.

#![allow(clippy::expect_used)]

use std::collections::BTreeSet;
use std::hint::black_box;
use std::time::Instant;

use dungeon_core::connect::Connection;
use dungeon_core::layout::{Layout, Scatter};
use dungeon_core::limits::Share;
use dungeon_core::passes::props::PropRule;
use dungeon_core::{Dungeon, Plan, Recipe, Request};

const ROUNDS: usize = 7;

fn level(plan: &Plan, seed: i64) -> Dungeon {
    plan.generate(Request { seed, ..Request::default() }).expect("the map is large")
}

/// In microseconds a level. Each seed counts with its fastest round.
fn times(plans: &[Plan; 2], seed_count: i64) -> [f64; 2] {
    let mut sums = [0.0; 2];
    for seed in 1..=seed_count {
        let mut fastest = [f64::MAX; 2];
        for _ in 0..ROUNDS {
            for (plan, fastest) in plans.iter().zip(&mut fastest) {
                let start = Instant::now();
                black_box(level(plan, seed));
                *fastest = fastest.min(start.elapsed().as_secs_f64());
            }
        }
        sums = [sums[0] + fastest[0], sums[1] + fastest[1]];
    }
    sums.map(|sum| sum * 1e6 / seed_count as f64)
}

/// The mean number of different heights among a level's rooms.
fn variety(plan: &Plan, seed_count: i64) -> f64 {
    let mut count = 0;
    for seed in 1..=seed_count {
        let map = &level(plan, seed).map;
        let heights = (0..map.rooms.len()).map(|room| map.heights.room_floor(room));
        count += heights.collect::<BTreeSet<_>>().len();
    }
    count as f64 / seed_count as f64
}

fn main() {
    let scatter = Scatter { connection: Connection::SpanningTree, ..Scatter::default() };
    println!("layout     side  settings  flat us  added  heights");
    for (side, seed_count) in [(64, 40), (160, 6)] {
        let max_rooms = side * side / 200;
        for (name, layout) in [
            ("scatter", Layout::Scatter(Scatter { max_rooms, ..scatter.clone() })),
            ("bsp", Layout::Bsp(Default::default())),
            ("maze", Layout::Maze(Default::default())),
            ("spread", Layout::Spread(Default::default())),
            ("accretion", Layout::Accretion(Default::default())),
            ("cave", Layout::Cave(Default::default())),
        ] {
            let bare = Recipe { width: side, height: side, layout, ..Recipe::default() };
            let game = Recipe {
                loop_fraction: Share::percent(20),
                lock_count: 2,
                props: vec![PropRule::default()],
                ..bare.clone()
            };
            for (settings, flat) in [("bare", bare), ("game", game)] {
                let raised = Recipe { elevation_range: 3, max_ceiling: 3, ..flat.clone() };
                let plans = [flat, raised].map(|recipe| recipe.plan().expect("it is valid"));
                let [flat, raised] = times(&plans, seed_count);
                let added = (raised / flat - 1.0) * 100.0;
                let heights = variety(&plans[1], seed_count);
                println!("{name:10} {side:4}  {settings:8} {flat:8.0} {added:5.0}% {heights:8.1}");
            }
        }
    }
}
