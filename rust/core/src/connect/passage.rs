//! A new way through the rock of a level that stands, which touches no floor but at its two ends.

use crate::grid::{CellSet, Pos, Rect};
use crate::model::{GateWalls, Link, LinkKind, Map, Movement, Opening, StepKind};

/// Where a passage leaves a room or a corridor.
#[derive(Clone, Copy)]
pub struct Mouth {
    /// It faces into the passage.
    pub door: Opening,
    /// The door, with the cells behind it if a template's wall is thick.
    pub way: Rect,
    /// None at a corridor.
    pub room: Option<usize>,
}

impl Mouth {
    /// Where the player stands before it.
    pub fn doorstep(self, movement: Movement) -> Pos {
        let mut cell = self.way.center();
        while movement.body(cell).overlaps(self.way) {
            cell = cell.step(self.door.facing.opposite());
        }
        cell
    }
}

#[derive(Clone)]
pub struct Passage {
    pub mouths: [Mouth; 2],
    /// Its straight pieces from the first mouth on. They overlap at the bends.
    pub legs: Vec<Rect>,
    /// In cells, with both doors.
    pub length: i32,
}

impl Passage {
    pub fn reversed(&self) -> Self {
        let legs = self.legs.iter().rev().copied().collect();
        Self { mouths: [self.mouths[1], self.mouths[0]], legs, length: self.length }
    }

    pub fn doorsteps(&self, movement: Movement) -> [Pos; 2] {
        self.mouths.map(|mouth| mouth.doorstep(movement))
    }

    /// How much less it looks like the rest of the level than a plain doorway, in steps.
    pub fn ugliness(&self, map: &Map) -> i32 {
        let mut cost = self.length + 4 * (self.legs.len() as i32 - 1);
        for Mouth { door, room, .. } in self.mouths {
            cost += match room {
                None => 3,
                Some(room) if map.template_of(room).is_some() => 0,
                Some(room) => map.rooms[room].bounds.off_middle(door.cells, door.facing).min(3),
            };
        }
        cost
    }

    /// A place for a gate that faces from the first mouth to the second.
    pub fn gate(&self, walls: GateWalls) -> Option<Opening> {
        let [first, last] = self.mouths.map(|mouth| mouth.door);
        let last = Opening { facing: last.facing.opposite(), ..last };
        let at_an_end = [first, last].into_iter().find(|door| walls.allow(door.facing));
        at_an_end.or_else(|| walls.place_between_bends(&self.legs))
    }

    pub fn pieces(&self) -> Vec<Rect> {
        self.legs.iter().copied().chain(self.mouths.map(|mouth| mouth.way)).collect()
    }

    pub fn added_to(&self, mut cells: CellSet) -> CellSet {
        for piece in self.pieces() {
            cells.insert_rect(piece);
        }
        cells
    }

    pub fn dig(&self, map: &mut Map) {
        let pieces = self.pieces();
        if let [Some(from), Some(to)] = self.mouths.map(|mouth| mouth.room) {
            return map.dig_link(Link { from, to, kind: LinkKind::Loop }, &pieces);
        }
        // A link joins two rooms, so a way into a corridor is none.
        for &piece in &pieces {
            map.dig(piece);
        }
        map.recorder.record(&map.floor, StepKind::Loop, &pieces, || "Loop to a corridor".into());
    }
}
