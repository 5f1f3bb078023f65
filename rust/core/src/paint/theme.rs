//! Which cells a painter with tags paints. Every cell of a level goes with exactly one room, so
//! painters whose tags divide the rooms leave no gap and never overlap.

use std::collections::VecDeque;

use crate::dungeon::Dungeon;
use crate::error::{Result, invalid};
use crate::grid::{CellSet, Pos};
use crate::model::tags::{Tag, tidy};

/// The steps from a cell to the rock that it takes along. North is first, since a wall's face
/// belongs with the floor in front of it.
const ROCK_STEPS: [(i32, i32); 8] =
    [(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)];

/// A choice of rooms by their tags.
#[derive(Clone, Debug, Default)]
pub struct Theme {
    wanted: Vec<Tag>,
    unwanted: Vec<Tag>,
}

impl Theme {
    /// A `!` before a tag leaves its rooms out.
    pub fn new(tags: impl IntoIterator<Item = String>) -> Result<Self> {
        let mut theme = Self::default();
        for (index, text) in tags.into_iter().enumerate() {
            let (list, tag) = match text.trim().strip_prefix('!') {
                Some(rest) => (&mut theme.unwanted, tidy(rest)),
                None => (&mut theme.wanted, tidy(&text)),
            };
            if tag.is_empty() {
                return invalid!("tags[{index}] is empty; name a room's tag, or remove it.");
            }
            list.push(tag);
        }
        Ok(theme)
    }

    /// The chosen rooms, the corridor that is a shorter walk from them than from other rooms, and
    /// the walls and rock nearest to those. None if that is the whole level.
    pub fn cells(&self, dungeon: &Dungeon) -> Option<CellSet> {
        if self.wanted.is_empty() && self.unwanted.is_empty() {
            return None;
        }
        let is_chosen = |room: usize| {
            let has_any = |tags: &[Tag]| dungeon.room_tags(room).iter().any(|it| tags.contains(it));
            (self.wanted.is_empty() || has_any(&self.wanted)) && !has_any(&self.unwanted)
        };
        let chosen: Vec<bool> = (0..dungeon.map.rooms.len()).map(is_chosen).collect();
        let size = dungeon.size();
        let mut shares = Shares { open: CellSet::new(size).inverted(), own: CellSet::new(size) };
        shares.divide_floor(dungeon, &chosen, self.wanted.is_empty());
        shares.divide_rock(&dungeon.map.floor);
        Some(shares.own)
    }
}

struct Shares {
    /// The cells that go with no room yet.
    open: CellSet,
    own: CellSet,
}

impl Shares {
    /// Returns whether the cell was still open.
    fn give(&mut self, cell: Pos, is_own: bool) -> bool {
        if !self.open.contains(cell) {
            return false;
        }
        self.open.remove(cell);
        if is_own {
            self.own.insert(cell);
        }
        true
    }

    /// Floor that no room leads to counts as a room without tags.
    fn divide_floor(&mut self, dungeon: &Dungeon, chosen: &[bool], takes_untagged: bool) {
        let floor = &dungeon.map.floor;
        let mut queue = VecDeque::new();
        for cell in floor.cells() {
            if let Some(room) = dungeon.map.room_at(cell) {
                self.give(cell, chosen[room]);
                queue.push_back(cell);
            }
        }
        while let Some(cell) = queue.pop_front() {
            for next in cell.sides() {
                if floor.contains(next) && self.give(next, self.own.contains(cell)) {
                    queue.push_back(next);
                }
            }
        }
        for cell in floor.cells() {
            self.give(cell, takes_untagged);
        }
    }

    /// Ring by ring from the floor. It ends because each cell is given once.
    fn divide_rock(&mut self, floor: &CellSet) {
        let mut ring: Vec<Pos> = floor.cells().collect();
        while !ring.is_empty() {
            let mut next_ring = Vec::new();
            for (x, y) in ROCK_STEPS {
                for &cell in &ring {
                    let next = cell + Pos::new(x, y);
                    if self.give(next, self.own.contains(cell)) {
                        next_ring.push(next);
                    }
                }
            }
            ring = next_ring;
        }
    }
}
