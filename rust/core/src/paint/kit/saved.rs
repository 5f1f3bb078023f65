//! A floorplan as numbers, which a scene saves.
//!
//! Each site and stairway is three numbers. A site's are its cell, its flags and its batch. A
//! stairway's are its top left, its size, and its flags as a negative number.

use super::floorplan::Floorplan;
use super::site::{Sides, Site, Stairway};
use crate::grid::{Direction, Pos, Rect};

const MAX_FLIGHT: i32 = 256;
/// Above the bits of a site's cell.
const CUT_BIT: i32 = 28;

impl Floorplan {
    /// Its batches and stairways.
    pub fn to_numbers(&self) -> Vec<i32> {
        let mut numbers = Vec::new();
        for (batch, sites) in self.batches.iter().enumerate() {
            for site in sites {
                let cut = site.cut.map_or(0, |side| side as i32 + 1);
                numbers.extend([packed(site.cell) | cut << CUT_BIT, flags_of(site), batch as i32]);
            }
        }
        for &Stairway { steps, facing, leads_down, is_dead_end } in &self.stairways {
            let flags = facing as i32 | i32::from(leads_down) << 2 | i32::from(is_dead_end) << 3;
            let size = Pos::new(steps.width, steps.height);
            numbers.extend([packed(steps.origin()), packed(size), !flags]);
        }
        numbers
    }

    /// Adds batches and stairways. Any numbers give some that can be built.
    pub fn read_numbers(&mut self, numbers: &[i32]) {
        for run in numbers.as_chunks::<3>().0.chunk_by(|a, b| a[2] == b[2]) {
            if run[0][2] >= 0 {
                self.batches.push(run.iter().map(|it| site_of(it[0], it[1])).collect());
                continue;
            }
            for &[origin, size, flags] in run {
                let (Pos { x, y }, size, flags) = (unpacked(origin), unpacked(size), !flags);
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

fn packed(cell: Pos) -> i32 {
    cell.x | cell.y << 16
}

fn unpacked(number: i32) -> Pos {
    Pos::new(number & 0xffff, number >> 16 & 0xfff)
}

/// From the lowest bit: four sets of sides, the feature counted from one, and the switches.
fn flags_of(site: &Site) -> i32 {
    let sides = [site.walls, site.doorways, site.posts, site.railings];
    let switches = [
        site.has_floor,
        site.has_ceiling,
        site.is_corridor,
        site.is_narrow,
        site.takes_hangings,
        site.is_blocked,
    ];
    sides.iter().rev().fold(0, |bits, sides| bits << 4 | i32::from(sides.0))
        | site.feature.map_or(0, |feature| i32::from(feature) + 1) << 16
        | switches.iter().rev().fold(0, |bits, &switch| bits << 1 | i32::from(switch)) << 24
}

fn site_of(place: i32, flags: i32) -> Site {
    let sides = |index: i32| Sides((flags >> (4 * index) & 15) as u8);
    let switch = |index: i32| flags >> (24 + index) & 1 == 1;
    Site {
        cell: unpacked(place),
        cut: Direction::ALL.into_iter().find(|&side| side as i32 + 1 == place >> CUT_BIT),
        walls: sides(0),
        doorways: sides(1),
        posts: sides(2),
        railings: sides(3),
        feature: ((flags >> 16) as u8).checked_sub(1),
        has_floor: switch(0),
        has_ceiling: switch(1),
        is_corridor: switch(2),
        is_narrow: switch(3),
        takes_hangings: switch(4),
        is_blocked: switch(5),
    }
}
