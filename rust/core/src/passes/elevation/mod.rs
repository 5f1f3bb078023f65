//! Floors at different heights, and ceilings. Rooms are level and corridors climb by stairs, so no
//! wall moves, and every search on the flat grid stays true.
//!
//! `stretches` finds where stairs could lie, and `terraces` what lies between those. `choice`
//! gives each terrace a height within its `intervals`. This file writes the result onto the map.

mod choice;
mod intervals;
mod stretches;
mod terraces;

pub(crate) use choice::HeightChoice;
pub(crate) use terraces::Terraces;

use crate::error::Unmet;
use crate::model::{HeightRange, Level, Map, Movement, STEP_PARTS, Staircase};
use crate::rng::Stream;
use intervals::Intervals;
use stretches::Stretch;
use terraces::with_relief;

/// The most cells of a straight corridor that can hold no step: at each end a gate and a landing.
pub(crate) const LEVEL_CELLS: i32 = 4;
/// Where ramps may lead if no other floor is in the way. Heights are stored in a byte.
pub(crate) const UNBOUNDED: HeightRange = HeightRange { lowest: -100, highest: 100, tallest: 1 };

/// What one floor's heights keep within.
#[derive(Clone, Copy)]
pub(crate) struct FloorBounds {
    /// Where the demands and the ramps must fit. It does not depend on `range`, so neither does
    /// the attempt that is kept.
    pub demands: HeightRange,
    /// Other rooms are drawn up to so many steps from the entrance.
    pub range: i32,
}

/// `is_patch` tells, by its index, a feature that gives way to stairs.
pub(crate) fn lay_floors(
    level: &mut Level,
    bounds: FloorBounds,
    is_patch: &[bool],
    rng: &mut Stream,
) -> Result<(), Unmet> {
    let has_demands = bounds.demands.lowest < bounds.demands.highest;
    if bounds.range == 0 && !has_demands {
        return Ok(());
    }
    let terraces = Terraces::new(level, is_patch);
    if has_demands {
        HeightChoice::new(level, &terraces, bounds.demands)?;
    }
    let widest = bounds.demands.with_floor(-bounds.range).with_floor(bounds.range);
    let choice = HeightChoice::new(level, &terraces, widest)?;
    let heights = choice.draw(level.roles.entrance_room, bounds.range, rng);
    if heights.iter().any(|&height| height != 0) || with_relief(&level.map).next().is_some() {
        write_floors(&mut level.map, &terraces, &heights);
    }
    Ok(())
}

/// Whether the doors of scenes with a relief can all be met at their heights.
pub(crate) fn cycles_close(map: &Map, movement: Movement) -> bool {
    let level = Level::new(map.clone(), movement, 1);
    Intervals::new(&Terraces::new(&level, &[]), UNBOUNDED, true).is_some()
}

/// A room's ceiling goes by its rank in size. Only the boss's reaches `max_ceiling`, unless that
/// would leave large rooms as low as small ones.
pub(crate) fn lay_ceilings(level: &mut Level, max_ceiling: i32) {
    let rooms = &level.map.rooms;
    if max_ceiling == 1 && rooms.iter().all(|room| room.asked_ceiling.is_none()) {
        return;
    }
    let tiers = (max_ceiling - 1).max(2).min(max_ceiling) as usize;
    // A room gets one more row for each of these areas that it exceeds.
    let mut areas: Vec<i32> = rooms.iter().map(|room| room.area).collect();
    let thresholds: Vec<i32> = (1..tiers)
        .map(|tier| *areas.select_nth_unstable((rooms.len() - 1) * tier / tiers).1)
        .collect();
    let mut ceilings = Vec::with_capacity(rooms.len());
    for (index, room) in rooms.iter().enumerate() {
        let by_size = 1 + thresholds.iter().filter(|&&area| room.area > area).count() as i32;
        let usual = if index == level.roles.boss_room { max_ceiling } else { by_size };
        ceilings.push(room.asked_ceiling.unwrap_or(usual) as u8);
    }
    let heights = &mut level.map.heights;
    heights.range.tallest = ceilings.iter().copied().max().unwrap_or(1).into();
    heights.room_ceilings = ceilings;
}

/// `of_terrace` has each terrace's height.
fn write_floors(map: &mut Map, terraces: &Terraces, of_terrace: &[i32]) {
    let size = map.size();
    let heights = &mut map.heights;
    heights.size = size;
    heights.floors = vec![0; size.cell_count()];
    heights.room_floors = terraces.of_room.iter().map(|&it| of_terrace[it] as i8).collect();
    for &height in of_terrace {
        heights.range = heights.range.with_floor(height);
    }
    for run in terraces.cells.runs() {
        let height = of_terrace[terraces.at_index(run.start)];
        heights.floors[run].fill(height as i8);
    }
    for &(stretch, ends) in &terraces.stretches {
        write_stretch(map, stretch, ends.map(|terrace| of_terrace[terrace]));
    }
    write_reliefs(map);
}

/// The steps lie in the middle of the stretch.
fn write_stretch(map: &mut Map, stretch: Stretch, [start, end]: [i32; 2]) {
    let size = map.size();
    let length = (end - start).abs();
    debug_assert!(length <= stretch.length);
    let first = (stretch.length - length) / 2;
    for index in 0..stretch.length {
        // A step's height is that of its lower edge, which on the way down is the farther one.
        let steps_taken = (index - first + i32::from(end < start)).clamp(0, length);
        let height = start + steps_taken * (end - start).signum();
        for cell in stretch.slice(index).cells() {
            map.heights.floors[size.index(cell)] = height as i8;
        }
    }
    if length == 0 {
        return;
    }
    let (lowest, up) = if start < end {
        (first, stretch.along)
    } else {
        (first + length - 1, stretch.along.opposite())
    };
    let stairs =
        Staircase { first_step: stretch.slice(lowest), up, length, bottom: start.min(end) };
    map.heights.staircases.push(stairs);
    if let Some(features) = &mut map.features {
        for cell in stairs.cells().cells() {
            features.set(cell, None);
        }
    }
}

fn write_reliefs(map: &mut Map) {
    let size = map.size();
    let mut heights = std::mem::take(&mut map.heights);
    for placed in with_relief(map) {
        let base = heights.room_floor(placed.room);
        for cell in map.room_cells(placed.room) {
            let height = base + placed.steps_at(cell);
            heights.floors[size.index(cell)] = height as i8;
            heights.range = heights.range.with_floor(height);
            let parts = placed.shape.rise_at(cell - placed.origin);
            if parts % STEP_PARTS != 0 {
                heights.slopes.push((size.index(cell), base * STEP_PARTS + parts));
            }
        }
    }
    heights.slopes.sort_unstable();
    map.heights = heights;
}
