//! The core beside its alternatives, on maps of 1024 by 1024.

use dungeon_core::layout::Layout;
use dungeon_core::{Attempt, Plan, Recipe, Request, Stage};

const SIDE: i32 = 1024;

fn main() {
    divan::main();
}

fn plan(layout: Layout) -> Plan {
    Recipe { width: SIDE, height: SIDE, layout, ..Recipe::default() }
        .plan()
        .expect("the recipe is valid")
}

fn map_builder() -> mapgen::MapBuilder {
    mapgen::MapBuilder::new(SIDE as usize, SIDE as usize)
}

fn cave() -> dungeon_core::Dungeon {
    plan(Layout::Cave(Default::default())).generate(Request::default()).expect("the cave is open")
}

#[divan::bench_group(sample_count = 11, sample_size = 1)]
mod noise_and_15_steps {
    use dungeon_core::grid::{CellSet, Size};
    use dungeon_core::layout::Cave;
    use dungeon_core::rng::Stream;

    use super::*;

    #[divan::bench]
    fn ours() -> CellSet {
        Cave { smoothing_steps: 15, ..Cave::default() }.grow(
            Size::new(SIDE, SIDE),
            &mut Stream::new(1),
            |_, _| (),
        )
    }

    #[divan::bench]
    fn mapgen() -> mapgen::MapBuffer {
        map_builder()
            .with(mapgen::NoiseGenerator::uniform())
            .with(mapgen::CellularAutomata::new())
            .build()
    }
}

#[divan::bench_group(sample_count = 11, sample_size = 1)]
mod whole_cave {
    use mapgen::{
        AreaStartingPosition, CellularAutomata, CullUnreachable, NoiseGenerator, XStart, YStart,
    };

    use super::*;

    #[divan::bench]
    fn ours() -> dungeon_core::Dungeon {
        cave()
    }

    #[divan::bench]
    fn mapgen() -> mapgen::MapBuffer {
        map_builder()
            .with(NoiseGenerator::uniform())
            .with(CellularAutomata::new())
            .with(AreaStartingPosition::new(XStart::CENTER, YStart::CENTER))
            .with(CullUnreachable::new())
            .build()
    }
}

#[divan::bench_group(sample_count = 51, sample_size = 1)]
mod bsp_rooms_and_corridors {
    use super::*;

    #[divan::bench]
    fn ours() -> dungeon_core::Result<Attempt> {
        let plan = plan(Layout::Bsp(Default::default()));
        let mut attempt = plan.begin(Request { seed: 1, ..Request::default() })?;
        while attempt.next_stage() < Stage::Roles {
            attempt.advance(&plan, None)?;
        }
        Ok(attempt)
    }

    #[divan::bench]
    fn mapgen() -> mapgen::MapBuffer {
        map_builder().with(mapgen::BspInterior::new()).build()
    }
}

#[divan::bench_group(sample_count = 51, sample_size = 1)]
mod distance_map {
    use std::collections::VecDeque;

    use divan::Bencher;

    use super::*;

    #[divan::bench]
    fn ours(bencher: Bencher) {
        let cave = cave();
        bencher.bench(|| cave.walker(&[]).distances(cave.roles.entrance_cell));
    }

    #[divan::bench]
    fn plain_queue(bencher: Bencher) {
        let cave = cave();
        let (grid, start) = (cave.grid(), cave.size().index(cave.roles.entrance_cell));
        assert_eq!(search(&grid, start), cave.walker(&[]).distances(cave.roles.entrance_cell));
        bencher.bench(|| search(&grid, start));
    }

    fn search(grid: &[i32], start: usize) -> Vec<i32> {
        let (mut steps, mut queue) = (vec![-1; grid.len()], VecDeque::from([start]));
        steps[start] = 0;
        while let Some(cell) = queue.pop_front() {
            for next in [cell + 1, cell + SIDE as usize, cell - 1, cell - SIDE as usize] {
                if grid[next] == dungeon_core::FLOOR && steps[next] < 0 {
                    steps[next] = steps[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        steps
    }
}

/// By the number of threads.
#[divan::bench(args = [1, 2], sample_count = 3, sample_size = 1, items_count = 1_000_000_u32)]
fn survey_of_a_million_classic_seeds(
    threads: usize,
) -> dungeon_core::Result<dungeon_core::survey::Survey> {
    Recipe::default().plan()?.survey(
        Request::default(),
        1_000_000,
        threads.try_into().ok(),
        &0.into(),
    )
}
