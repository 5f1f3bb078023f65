//! What a game asks about a level's doors.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Dungeon;
use crate::grid::{Direction, Pos};
use crate::interrupt::checkpoint;
use crate::model::{Door, Opening};

impl Dungeon {
    /// The gates come first.
    pub fn doors(&self) -> &[Door] {
        self.found.doors.get_or_init(|| self.map.doors())
    }

    /// The openings that a door frame fits: as wide as a corridor, or as a template's door. A
    /// secret one has none.
    pub fn frames(&self) -> impl Iterator<Item = Opening> {
        let template_doors = self.map.templates.iter().flat_map(|placed| placed.doors());
        let widest = template_doors.map(Opening::width).fold(self.corridor_width, i32::max);
        let secrets: FxHashSet<Pos> = self.map.gate_cells(|it| it.kind.is_secret).collect();
        self.found.openings.get_or_init(|| self.map.door_openings()).iter().copied().filter(
            move |opening| opening.width() <= widest && !secrets.contains(&opening.cells.origin()),
        )
    }

    /// The doors in a room's walls or on its floor, as indices of [`Self::doors`].
    pub fn room_doors(&self, room: usize) -> &[usize] {
        let by_room = self.found.room_doors.get_or_init(|| {
            let mut by_room = vec![Vec::new(); self.map.rooms.len()];
            for (index, door) in self.doors().iter().enumerate() {
                let near =
                    door.cells.iter().flat_map(|&cell| cell.sides().into_iter().chain([cell]));
                for room in near.filter_map(|cell| self.map.room_at(cell)) {
                    if by_room[room].last() != Some(&index) {
                        by_room[room].push(index);
                    }
                }
            }
            by_room
        });
        &by_room[room]
    }

    /// Whether shutting a room's doors leaves no way out of it.
    pub fn is_enclosed(&self, room: usize) -> bool {
        let map = &self.map;
        let size = self.size();
        let doors = self.room_doors(room).iter().map(|&door| &self.doors()[door]);
        let shut: FxHashSet<Pos> = doors.flat_map(|door| door.cells.iter().copied()).collect();
        let is_open = |cell: &Pos| map.is_walkable(*cell) && !shut.contains(cell);
        let inside = map.room_cells(room).filter(is_open);
        inside
            .flat_map(|cell| self.movement.adjacent(size, size.index(cell)))
            .all(|next| map.room_at_index(next) == Some(room) || !is_open(&size.pos(next)))
    }

    /// The nearest room behind a door and the nearest other one ahead, if the corridors lead to any.
    /// A fence across a chamber has that chamber on both sides.
    pub fn rooms_of(&self, door: &Door) -> [Option<usize>; 2] {
        let from = self.room_beyond(door, door.facing.opposite(), None);
        let other = self.room_beyond(door, door.facing, from);
        [from, other.or_else(|| self.room_beyond(door, door.facing, None))]
    }

    fn room_beyond(&self, door: &Door, side: Direction, but: Option<usize>) -> Option<usize> {
        let map = &self.map;
        let mut seen: FxHashSet<Pos> = door.cells.iter().copied().collect();
        let mut queue: VecDeque<Pos> = door.cells.iter().map(|cell| cell.step(side)).collect();
        while let Some(cell) = queue.pop_front() {
            checkpoint();
            if !map.floor_before_features().contains(cell) || !seen.insert(cell) {
                continue;
            }
            match map.room_at(cell) {
                None => {
                    let adjacent = self.movement.adjacent(map.size(), map.size().index(cell));
                    queue.extend(adjacent.map(|index| map.size().pos(index)));
                }
                room if room != but => return room,
                _ => {}
            }
        }
        None
    }
}
