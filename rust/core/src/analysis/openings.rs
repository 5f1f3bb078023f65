//! Doorways, openings, neighbours and dead ends, read from the floor as it was before features.

use rustc_hash::FxHashSet;

use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Map, Movement, Opening};

impl Map {
    /// A room cell with floor outside that room on one of its four sides. Here a feature's floor
    /// counts too, since a prop must not bar a way that a lake has opened.
    #[inline]
    pub fn is_doorway(&self, index: usize) -> bool {
        self.leads_out(&self.floor, index)
    }

    #[inline]
    fn leads_out(&self, floor: &CellSet, index: usize) -> bool {
        let room = self.room_at_index(index);
        let sides = self.size().sides(index);
        room.is_some() && sides.iter().any(|&it| floor.get(it) && self.room_at_index(it) != room)
    }

    pub fn doorway_cells(&self) -> impl Iterator<Item = Pos> {
        let floor = self.floor_before_features();
        floor.indices().filter(|&index| self.leads_out(floor, index)).map(|at| self.size().pos(at))
    }

    pub fn is_corridor(&self, cell: Pos) -> bool {
        self.floor.contains(cell) && self.room_at(cell).is_none()
    }

    /// Every run of corridor cells across a room's mouth with a wall at each end, row by row.
    pub fn openings(&self) -> Vec<Opening> {
        let floor = self.floor_before_features().indices();
        let corridor = floor.filter(|&index| self.room_at_index(index).is_none());
        corridor.filter_map(|index| self.opening_from(self.size().pos(index))).collect()
    }

    /// The opening whose first cell this is.
    pub fn opening_from(&self, first: Pos) -> Option<Opening> {
        Direction::ALL.into_iter().find_map(|facing| self.opening_facing(first, facing))
    }

    fn opening_facing(&self, first: Pos, facing: Direction) -> Option<Opening> {
        let floor = self.floor_before_features();
        let along = if facing.is_horizontal() { Pos::new(0, 1) } else { Pos::new(1, 0) };
        if floor.contains(first - along) {
            return None;
        }
        // The map's outermost ring ends the run.
        let mut end = first;
        while floor.contains(end) {
            let is_in_mouth =
                self.room_at(end).is_none() && self.room_at(end.step(facing.opposite())).is_some();
            if !is_in_mouth {
                return None;
            }
            end = end + along;
        }
        let cells = Rect::cell(first).union(Rect::cell(end - along));
        (end != first).then_some(Opening { cells, facing })
    }

    /// The floor cells just outside a room, in index order.
    fn mouth_cells(&self, room: usize, movement: Movement) -> Vec<usize> {
        checkpoint();
        let size = self.size();
        let floor = self.floor_before_features();
        let bounds = self.rooms[room].bounds;
        let is_rectangle = self.rooms[room].area == bounds.area();
        let is_inside = |index: usize| self.room_at_index(index) == Some(room);
        let mut mouth = Vec::new();
        for (row, y) in size.rows(bounds.grown(1)).zip(bounds.y - 1..) {
            // Beside a rectangle, only the ends of its rows are outside.
            let is_solid_row = is_rectangle && (bounds.y..bounds.bottom()).contains(&y);
            let stride = if is_solid_row { bounds.width as usize + 1 } else { 1 };
            for index in row.step_by(stride) {
                if floor.get(index)
                    && !is_inside(index)
                    && movement.adjacent(size, index).any(is_inside)
                {
                    mouth.push(index);
                }
            }
        }
        mouth
    }

    /// A room with one opening: the floor just outside it is one piece of corridor, or of one room.
    pub fn is_dead_end(&self, room: usize, movement: Movement) -> bool {
        let mouth = self.mouth_cells(room, movement);
        let Some(&first) = mouth.first() else { return false };
        if mouth.iter().any(|&cell| self.room_at_index(cell) != self.room_at_index(first)) {
            return false;
        }
        // The mouth is one piece if a flood from its first cell takes all of it.
        let mut is_seen = vec![false; mouth.len()];
        is_seen[0] = true;
        let mut pending = vec![first];
        while let Some(cell) = pending.pop() {
            checkpoint();
            for next in self.size().sides_and_corners(cell) {
                if let Ok(at) = mouth.binary_search(&next)
                    && !is_seen[at]
                {
                    is_seen[at] = true;
                    pending.push(next);
                }
            }
        }
        !is_seen.contains(&false)
    }

    /// The rooms that can be walked to from `room` without crossing another, in index order.
    pub fn neighbours(&self, room: usize, movement: Movement) -> Vec<usize> {
        let floor = self.floor_before_features();
        let mut pending = self.mouth_cells(room, movement);
        let mut seen: FxHashSet<usize> = pending.iter().copied().collect();
        let mut rooms = Vec::new();
        while let Some(cell) = pending.pop() {
            checkpoint();
            if let Some(other) = self.room_at_index(cell) {
                rooms.push(other);
                continue;
            }
            for next in movement.adjacent(self.size(), cell) {
                if floor.get(next) && seen.insert(next) {
                    pending.push(next);
                }
            }
        }
        rooms.retain(|&other| other != room);
        rooms.sort_unstable();
        rooms.dedup();
        rooms
    }
}
