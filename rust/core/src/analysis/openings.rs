//! Doorways, openings, neighbours and dead ends, read from the carved grid.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::regions::Regions;
use crate::grid::{Direction, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Map, Movement, Opening};

impl Map {
    /// A room cell with floor outside that room on one of its four sides.
    #[inline]
    pub fn is_doorway(&self, index: usize) -> bool {
        let room = self.room_at_index(index);
        let leads_out = |side: usize| self.floor.get(side) & (self.room_at_index(side) != room);
        room.is_some()
            && self.size().sides(index).into_iter().fold(false, |any, it| any | leads_out(it))
    }

    pub fn doorway_cells(&self) -> impl Iterator<Item = Pos> {
        self.floor.indices().filter(|&index| self.is_doorway(index)).map(|at| self.size().pos(at))
    }

    pub fn is_corridor(&self, cell: Pos) -> bool {
        self.floor.contains(cell) && self.room_at(cell).is_none()
    }

    /// Every run of corridor cells across a room's mouth with a wall at each end, row by row.
    pub fn openings(&self) -> Vec<Opening> {
        let corridor = self.floor.indices().filter(|&index| self.room_at_index(index).is_none());
        corridor.filter_map(|index| self.opening_from(self.size().pos(index))).collect()
    }

    /// The opening whose first cell this is.
    pub fn opening_from(&self, first: Pos) -> Option<Opening> {
        Direction::ALL.into_iter().find_map(|facing| {
            let along = if facing.is_horizontal() { Pos::new(0, 1) } else { Pos::new(1, 0) };
            if self.floor.contains(first - along) {
                return None;
            }
            let in_mouth = |cell: &Pos| {
                self.is_corridor(*cell) && self.room_at(cell.step(facing.opposite())).is_some()
            };
            // The map's outermost ring ends the run.
            let last = (0..).map(|step| first + along * step).take_while(in_mouth).last()?;
            let cells = Rect::cell(first).union(Rect::cell(last));
            (!self.floor.contains(last + along)).then_some(Opening { cells, facing })
        })
    }

    /// The floor cells just outside a room, in index order.
    fn mouth_cells(&self, room: usize, movement: Movement) -> impl Iterator<Item = usize> {
        checkpoint();
        let (size, bounds) = (self.size(), self.rooms[room].bounds);
        let in_room = move |index: usize| self.room_at_index(index) == Some(room);
        let is_outside = move |&index: &usize| !in_room(index) & self.floor.get(index);
        // Beside a rectangle, only the ends of its rows are outside.
        let stride = if self.rooms[room].area == bounds.area() { bounds.width + 1 } else { 1 };
        let cells_of = move |(row, y): (Range<usize>, i32)| {
            row.step_by(if (bounds.y..bounds.bottom()).contains(&y) { stride as usize } else { 1 })
        };
        let cells =
            size.rows(bounds.grown(1)).zip(bounds.y - 1..).flat_map(cells_of).filter(is_outside);
        cells.filter(move |&index| movement.adjacent(size, index).any(in_room))
    }

    /// A room with one opening: the floor just outside it is one piece of corridor, or of one room.
    pub fn is_dead_end(&self, room: usize, movement: Movement) -> bool {
        let (size, mut mouth) = (self.size(), Vec::with_capacity(32));
        let is_of_one_kind = self.mouth_cells(room, movement).all(|cell| {
            mouth.push(cell);
            self.room_at_index(cell) == self.room_at_index(mouth[0])
        });
        if !is_of_one_kind || mouth.len() <= 1 {
            return mouth.len() == 1;
        }
        let mut seen = vec![false; mouth.len()];
        seen[0] = true;
        let mut stack = vec![mouth[0]];
        while let Some(cell) = stack.pop() {
            checkpoint();
            for next in size.sides_and_corners(cell) {
                if mouth
                    .binary_search(&next)
                    .is_ok_and(|at| !std::mem::replace(&mut seen[at], true))
                {
                    stack.push(next);
                }
            }
        }
        !seen.contains(&false)
    }

    /// The rooms that can be walked to from `room` without crossing another, in index order.
    pub fn neighbours(&self, room: usize, movement: Movement) -> Vec<usize> {
        let mut stack: Vec<usize> = self.mouth_cells(room, movement).collect();
        let mut seen: FxHashSet<usize> = stack.iter().copied().collect();
        let mut rooms = Vec::new();
        while let Some(cell) = stack.pop() {
            checkpoint();
            match self.room_at_index(cell) {
                Some(other) => rooms.extend((other != room).then_some(other)),
                None => stack.extend(
                    (movement.adjacent(self.size(), cell))
                        .filter(|&next| self.floor.get(next) && seen.insert(next)),
                ),
            }
        }
        rooms.sort_unstable();
        rooms.dedup();
        rooms
    }

    /// How many islands of rock the floor goes right round.
    pub fn loop_count(&self, movement: Movement) -> usize {
        Regions::new(&self.floor.inverted(), !movement.joins_corners()).count() - 1
    }
}
