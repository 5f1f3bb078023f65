//! A floorplan as numbers, which a scene saves.
//!
//! Each cell and stairway is three numbers. A cell's are its place, its flags and its batch. A
//! stairway's are its top left, its size, and its flags as a negative number. A cell that is not flat
//! has three more: its place, its heights and [`HEIGHT_MARK`].

use super::cell::{KitCell, Sides};
use super::floorplan::Floorplan;
use super::heights::CellHeight;
use super::stairway::Stairway;
use crate::grid::{Direction, Pos, Rect};
use crate::model::CEILING;
use crate::sorting::OrderBy;

/// No stairway has these flags.
const HEIGHT_MARK: i32 = !16;
const MAX_FLIGHT: i32 = 256;
/// Above the bits of a cell's place.
const CUT_BIT: i32 = 28;
/// Between those of its column and its row.
const WIDE_DOORWAYS_BIT: i32 = 12;

impl Floorplan {
    /// Its batches, stairways and heights.
    pub fn to_numbers(&self) -> Vec<i32> {
        let mut numbers = Vec::new();
        for (batch, cells) in self.batches.iter().enumerate() {
            for cell in cells {
                let cut = cell.cut.map_or(0, |side| side as i32 + 1);
                let wide_doorways = i32::from(cell.wide_doorways.0) << WIDE_DOORWAYS_BIT;
                let place = packed(cell.cell) | wide_doorways | cut << CUT_BIT;
                numbers.extend([place, flags_of(cell), batch as i32]);
            }
        }
        for &Stairway { steps, facing, leads_down, is_dead_end } in &self.stairways {
            let flags = facing as i32 | i32::from(leads_down) << 2 | i32::from(is_dead_end) << 3;
            let size = Pos::new(steps.width, steps.height);
            numbers.extend([packed(steps.origin()), packed(size), !flags]);
        }
        let mut heights = Vec::from_iter(&self.heights.0);
        heights.order_by(|(cell, _)| packed(**cell));
        for (&cell, height) in heights {
            let climbs = height.climbs.map_or(0, |up| up as i32 + 1);
            numbers.extend([
                packed(cell),
                height.steps << 8 | climbs << 4 | height.ceiling,
                HEIGHT_MARK,
            ]);
        }
        numbers
    }

    /// Adds batches, stairways and heights. Any numbers give some that can be built.
    pub fn read_numbers(&mut self, numbers: &[i32]) {
        for run in numbers.as_chunks::<3>().0.chunk_by(|a, b| a[2] == b[2]) {
            if run[0][2] >= 0 {
                self.batches.push(run.iter().map(|it| cell_of(it[0], it[1])).collect());
                continue;
            }
            if run[0][2] == HEIGHT_MARK {
                for &[place, bits, _] in run {
                    self.heights.set(unpacked(place), height_of(bits));
                }
                continue;
            }
            for &[origin, size, flags] in run {
                let Pos { x, y } = unpacked(origin);
                let size = unpacked(size);
                let flags = !flags;
                let [width, height] = [size.x, size.y].map(|side| side.clamp(1, MAX_FLIGHT));
                self.stairways.push(Stairway {
                    steps: Rect::new(x, y, width, height),
                    facing: Direction::ALL[flags as usize & 3],
                    leads_down: flags & 4 != 0,
                    is_dead_end: flags & 8 != 0,
                });
            }
        }
    }
}

fn height_of(bits: i32) -> CellHeight {
    CellHeight {
        steps: i32::from((bits >> 8) as i8),
        climbs: Direction::ALL.into_iter().find(|&up| up as i32 + 1 == bits >> 4 & 15),
        ceiling: (bits & 15).clamp(1, CEILING.max),
    }
}

fn packed(cell: Pos) -> i32 {
    cell.x | cell.y << 16
}

fn unpacked(number: i32) -> Pos {
    Pos::new(number & 0xfff, number >> 16 & 0xfff)
}

/// From the lowest bit: four sets of sides, the feature counted from one, and the switches.
fn flags_of(cell: &KitCell) -> i32 {
    let sides = [cell.walls, cell.doorways, cell.posts, cell.railings];
    let switches = [
        cell.has_floor,
        cell.has_ceiling,
        cell.is_corridor,
        cell.is_narrow,
        cell.takes_hangings,
        cell.is_blocked,
        cell.has_wall_prop,
    ];
    sides.iter().rev().fold(0, |bits, sides| bits << 4 | i32::from(sides.0))
        | cell.feature.map_or(0, |feature| i32::from(feature) + 1) << 16
        | switches.iter().rev().fold(0, |bits, &switch| bits << 1 | i32::from(switch)) << 24
}

fn cell_of(place: i32, flags: i32) -> KitCell {
    let sides = |index: i32| Sides((flags >> (4 * index) & 15) as u8);
    let switch = |index: i32| flags >> (24 + index) & 1 == 1;
    KitCell {
        cell: unpacked(place),
        cut: Direction::ALL.into_iter().find(|&side| side as i32 + 1 == place >> CUT_BIT),
        walls: sides(0),
        doorways: sides(1),
        wide_doorways: Sides((place >> WIDE_DOORWAYS_BIT & 15) as u8),
        posts: sides(2),
        railings: sides(3),
        feature: ((flags >> 16) as u8).checked_sub(1),
        has_floor: switch(0),
        has_ceiling: switch(1),
        is_corridor: switch(2),
        is_narrow: switch(3),
        takes_hangings: switch(4),
        is_blocked: switch(5),
        has_wall_prop: switch(6),
    }
}
