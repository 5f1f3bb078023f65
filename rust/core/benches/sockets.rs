//! Prefab levels of 30 rooms with three types of socket, required doors, and ways in and out.

#[allow(dead_code)]
#[path = "../tests/core/socket_sets.rs"]
mod socket_sets;

use dungeon_core::layout::{Layout, Prefab};
use dungeon_core::{Recipe, Request};

fn main() {
    divan::main();
}

#[divan::bench(args = [0, 2, 4], sample_count = 1000, sample_size = 1)]
fn by_min_loops(bencher: divan::Bencher, min_loops: i32) {
    let layout = Prefab { templates: socket_sets::keep(), max_rooms: 30, ..Prefab::default() };
    let recipe = Recipe {
        width: 96,
        height: 72,
        layout: Layout::Prefab(layout),
        min_rooms: 30,
        min_loops,
        ..Recipe::default()
    };
    let (plan, mut seed) = (recipe.plan().expect("the recipe is valid"), 0);
    bencher.bench_local(|| {
        seed += 1;
        plan.generate(Request { seed, ..Request::default() }).expect("the level can be made")
    });
}
