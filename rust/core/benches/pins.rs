//! How often each layout gives a level with random pins and kept-out areas.

#![allow(clippy::expect_used, clippy::unwrap_used)]

#[path = "../tests/core/pin_sets.rs"]
mod pin_sets;

use std::time::Instant;

use dungeon_core::Request;
use dungeon_core::rng::Stream;

fn main() {
    for (name, bare) in pin_sets::layouts() {
        // A flow that cannot be laid out takes seconds to give up.
        let count = if bare.layout.flow().is_some() { 30 } else { 200 };
        println!("{name}, levels of {count} and their median time:");
        for (pins, areas) in [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 2), (2, 2)] {
            let mut times = Vec::new();
            let mut made = 0;
            for seed in 0..count {
                let mut recipe = bare.clone();
                pin_sets::add_at_random(&mut recipe, pins, areas, &mut Stream::new(seed));
                assert_eq!((recipe.pins.len(), recipe.keep_out.len()), (pins, areas));
                let plan = recipe.plan().expect("only valid pins were added");
                let start = Instant::now();
                let level = plan.generate(Request { seed, ..Request::default() });
                times.push(start.elapsed().as_secs_f64() * 1000.0);
                made += usize::from(level.is_ok_and(|level| level.is_playable()));
            }
            times.sort_by(f64::total_cmp);
            println!("  {pins} pins, {areas} areas: {made}, {:.2} ms", times[times.len() / 2]);
        }
    }
}
