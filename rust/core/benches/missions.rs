//! How often and how fast the default mission gives a level, and what its graphs are like.

#![allow(clippy::expect_used, clippy::unwrap_used)]

#[path = "../tests/core/yardstick.rs"]
mod yardstick;

use std::sync::Arc;
use std::time::Instant;

use dungeon_core::flow::{Flow, MissionSettings};
use dungeon_core::layout::{FlowLayout, Layout};
use dungeon_core::{Recipe, Request};
use yardstick::{Shape, different_graphs, share, spread};

fn main() {
    for (room_count, side, seed_count) in [(30, 110, 10_000), (12, 60, 1000), (100, 220, 100)] {
        let settings = MissionSettings { room_count, ..MissionSettings::default() };
        let flow = Flow::of_mission(&settings, &[]).expect("our patterns are sound");
        let layout = Layout::Flow(FlowLayout::new(Arc::new(flow)));
        let recipe = Recipe { width: side, height: side, layout, ..Recipe::default() };
        let plan = recipe.plan().expect("the map is large");

        let mut times = Vec::new();
        let mut shapes = Vec::new();
        let mut made = 0;
        for seed in 0..seed_count {
            let start = Instant::now();
            let level = plan.generate(Request { seed, ..Request::default() });
            times.push(start.elapsed().as_secs_f64() * 1000.0);
            let level = level.ok().filter(|level| level.is_playable());
            made += usize::from(level.is_some());
            shapes.extend(level.filter(|_| seed < 1000).map(|level| Shape::of(&level)));
        }
        times.sort_by(f64::total_cmp);
        let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
        println!(
            "room_count {room_count}, side {side}: {made} of {seed_count}, median {median:.2} ms, slowest {slowest:.1} ms"
        );
        print_shapes(&shapes);
    }
}

fn print_shapes(shapes: &[Shape]) {
    let row = |name: &str, measure: fn(&Shape) -> f64| {
        let [low, median, high] = spread(shapes, measure);
        println!("  {name:32} {median:5.2} ({low:.2} to {high:.2})");
    };
    row("rooms", |it| it.rooms as f64);
    row("cycles", |it| it.cycles as f64);
    row("links with a gate", |it| it.gated_share);
    row("kinds of lock", |it| it.kinds_of_lock as f64);
    row("kinds of gate", |it| it.kinds_of_gate as f64);
    row("rooms on the shortest play", |it| it.played_share);
    row("moves that re-enter a room", |it| it.reentering_share);
    let on_cycles = share(shapes, |it| it.locks_on_cycles, |it| it.locks);
    let door_first = share(shapes, |it| it.keys_after_their_door, |it| it.keys_fetched);
    println!("  locks on a cycle {on_cycles:.2}, keys found after their door {door_first:.2}");
    println!("  different graphs: {} of {}", different_graphs(shapes), shapes.len());
}
