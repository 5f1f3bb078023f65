//! Time and peak memory ("max alloc") of each family with loops, locks and props, by the map's side.

use dungeon_core::connect::Connection;
use dungeon_core::layout::{Layout, Prefab, Scatter, Slots};
use dungeon_core::limits::Share;
use dungeon_core::passes::props::PropRule;
use dungeon_core::{Dungeon, Recipe};

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}

/// Without retries, so that both sizes do the same work.
fn level(side: i32, layout: Layout) -> Dungeon {
    let recipe = Recipe {
        width: side,
        height: side,
        layout,
        loop_fraction: Share::percent(10),
        lock_count: 3,
        props: vec![PropRule::default()],
        max_retries: 0,
        ..Recipe::default()
    };
    dungeon_core::generate(&recipe, 1).expect("the level has room for its locks")
}

/// 50,000 at the larger size.
fn room_count(side: i32) -> i32 {
    3125 * (side / 1024).pow(2)
}

fn scatter(side: i32, connection: Connection) -> Layout {
    Layout::Scatter(Scatter {
        max_rooms: room_count(side),
        room_min: 4,
        room_max: 10,
        connection,
        ..Scatter::default()
    })
}

/// A sample makes equally many cells at both sizes, so that a busy moment weighs the same on each.
macro_rules! families {
    ($($name:ident: $layout:expr,)*) => {$(
        mod $name {
            use super::*;

            #[divan::bench(sample_count = 3, sample_size = 16)]
            fn side_1024() {
                divan::black_box(level(1024, $layout(1024)));
            }

            #[divan::bench(sample_count = 3, sample_size = 1)]
            fn side_4096() {
                divan::black_box(level(4096, $layout(4096)));
            }
        }
    )*};
}

families! {
    spanning_tree: |side| scatter(side, Connection::SpanningTree),
    nearest: |side| scatter(side, Connection::Nearest),
    bsp: |_| Layout::Bsp(Default::default()),
    cave: |_| Layout::Cave(Default::default()),
    maze: |_| Layout::Maze(Default::default()),
    spread: |_| Layout::Spread(Default::default()),
    prefab: |side| Layout::Prefab(Prefab { max_rooms: room_count(side), ..Prefab::default() }),
    slots: |side: i32| Layout::Slots(Slots { columns: side / 1024 * 100, rows: side / 1024 * 125, ..Slots::default() }),
}
