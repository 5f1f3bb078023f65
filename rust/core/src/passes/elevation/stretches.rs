//! The straight stretches of corridor in which stairs could lie.
//!
//! A *slice* is a line of cells across a corridor, from wall to wall. A slice can be a step if the
//! slices before and after it are just like it, so every stretch has a landing at each end, and no
//! gate, bend or fork lies at a step or next to one. An open doorway may be a landing, but never a
//! step: most corridors are too short for a landing besides their two doorways.

use crate::grid::{CellSet, Direction, Rect};
use crate::model::Level;

/// The greatest `corridor_width`. Wider floor is a hall that two corridors have made.
const MAX_WIDTH: i32 = 4;

#[derive(Clone, Copy)]
pub struct Stretch {
    /// The first slice that can be a step.
    pub first: Rect,
    /// East or south.
    pub along: Direction,
    /// How many slices can be steps.
    pub length: i32,
}

impl Stretch {
    /// Slices -1 and `length` are its landings.
    pub fn slice(self, index: i32) -> Rect {
        self.first.moved(self.along.offset() * index)
    }

    pub fn cells(self) -> Rect {
        self.first.union(self.slice(self.length - 1))
    }
}

/// Also returns all their cells. `is_patch` tells, by its index, a feature that gives way to stairs.
pub fn find(level: &Level, is_patch: &[bool]) -> (Vec<Stretch>, CellSet) {
    let floor = &level.map.floor;
    let mut plain = plain_corridor(level, is_patch);
    let mut stretches = Vec::new();
    let mut cells = CellSet::new(level.size());
    for along in [Direction::East, Direction::South] {
        let known = stretches.len();
        add_stretches(floor, &plain, along, &mut stretches);
        for stretch in &stretches[known..] {
            cells.insert_rect(stretch.cells());
            // A square piece of wide corridor could otherwise climb both ways.
            if stretch.first.area() > 1 {
                plain.remove_rect(stretch.slice(-1).union(stretch.slice(stretch.length)));
            }
        }
    }
    (stretches, cells)
}

/// The corridor that holds nothing, and is no gate and no template's door.
fn plain_corridor(level: &Level, is_patch: &[bool]) -> CellSet {
    let map = &level.map;
    let rooms = CellSet::from_values(map.size(), map.room_numbers(), |&number| number != 0);
    let mut plain = map.floor.clone().without(&rooms);
    for cell in map.gate_cells(|_| true).chain(level.goal_cells()) {
        plain.remove(cell);
    }
    for marker in &map.markers {
        plain.remove(marker.cell);
    }
    for placed in &map.templates {
        for door in 0..placed.shape.doors.len() {
            plain.remove_rect(placed.way_through_door(door));
        }
    }
    if let Some(features) = &map.features {
        for cell in features.covered.clone().within(&plain).cells() {
            if features.kind_at(cell).is_some_and(|kind| is_patch.get(kind) != Some(&true)) {
                plain.remove(cell);
            }
        }
    }
    plain
}

fn add_stretches(floor: &CellSet, plain: &CellSet, along: Direction, stretches: &mut Vec<Stretch>) {
    let size = floor.size();
    let row = size.width as isize;
    let (ahead, across) = if along.is_horizontal() { (1, row) } else { (row, 1) };

    // A step and its two neighbours are alike, so each test takes three cells in a row.
    let with_neighbours = |cells: &CellSet, merge: fn(u64, u64) -> u64| {
        let mut merged = cells.clone();
        merged.merge_at_offset(cells, ahead, merge);
        merged.merge_at_offset(cells, -ahead, merge);
        merged
    };
    let all_plain = with_neighbours(plain, |own, next| own & next);
    let any_floor = with_neighbours(floor, |own, next| own | next);

    // Each line across a corridor is known by its first cell, which has a wall behind it.
    let mut lines = all_plain.clone();
    lines.merge_at_offset(&any_floor, -across, |own, floor| own & !floor);
    for width in 1..=MAX_WIDTH {
        if lines.is_empty() {
            break;
        }
        let beyond = across * width as isize;
        let mut steps = lines.clone();
        steps.merge_at_offset(&any_floor, beyond, |own, floor| own & !floor);
        let mut firsts = steps.clone();
        firsts.merge_at_offset(&steps, -ahead, |own, last| own & !last);
        for index in firsts.indices() {
            let following = (index..).step_by(ahead as usize);
            let length = following.take_while(|&index| steps.get(index)).count() as i32;
            let line = Rect::new(0, 0, width, 1).transposed_if(along.is_horizontal());
            stretches.push(Stretch { first: line.moved(size.pos(index)), along, length });
        }

        // The lines that go on are wider.
        lines.merge_at_offset(&all_plain, beyond, |own, plain| own & plain);
    }
}
