//! The places where a straight passage could be dug from one room to another.

use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Map, Movement, Opening};

#[derive(Clone, Copy)]
pub struct WallGap {
    pub passage: Rect,
    /// From the first room to the second.
    pub facing: Direction,
    pub rooms: [usize; 2],
}

impl WallGap {
    pub fn reversed(self) -> Self {
        Self { facing: self.facing.opposite(), rooms: [self.rooms[1], self.rooms[0]], ..self }
    }

    /// Its cells at the first room.
    pub fn mouth(self) -> Opening {
        Opening { cells: self.passage.edge(self.facing.opposite()), facing: self.facing }
    }

    /// The floor before it in the first room.
    pub fn doorstep(self) -> Pos {
        self.mouth().cells.center().step(self.facing.opposite())
    }

    /// Whether it would touch no floor on the way, and cut no template's wall.
    pub fn is_clear(self, map: &Map) -> bool {
        let side = self.facing.turned(1);
        let aside = side.offset() * map.wall_thickness.along(side);
        !map.floor.touches(self.passage.moved(aside).union(self.passage.moved(aside * -1)))
            && !map.sealed.as_ref().is_some_and(|sealed| sealed.touches(self.passage))
    }
}

/// Each is listed once, facing east or south. None is two cells long, which would put two doors back
/// to back.
pub fn wall_gaps(map: &Map, width: i32, max_length: i32, movement: Movement) -> Vec<WallGap> {
    let size = map.size();
    let floor = &map.floor;
    let mut gaps = Vec::new();
    for (facing, stride) in [(Direction::East, 1), (Direction::South, size.width as isize)] {
        let ahead = facing.offset();
        let along = Pos::new(ahead.y, ahead.x);
        let rock_behind_floor =
            |word: usize| !floor.words()[word] & floor.word_at_offset(word, -stride);
        for first in CellSet::from_words(size, rock_behind_floor).cells() {
            checkpoint();
            let Some(length) = (1..=max_length).find(|&it| floor.contains(first + ahead * it))
            else {
                continue;
            };
            let Some(from) = map.room_at(first - ahead) else { continue };
            let Some(to) = map.room_at(first + ahead * length) else { continue };
            if from == to || length == 2 {
                continue;
            }
            let last = first + ahead * (length - 1) + along * (width - 1);
            let gap = WallGap {
                passage: Rect::cell(first).union(Rect::cell(last)),
                facing,
                rooms: [from, to],
            };
            if gap.is_clear(map)
                && can_enter(map, gap, movement)
                && can_enter(map, gap.reversed(), movement)
                && joins_one_type(map, gap)
            {
                gaps.push(gap);
            }
        }
    }
    gaps
}

/// A generated room takes a door of any type.
fn joins_one_type(map: &Map, gap: WallGap) -> bool {
    let kind = |gap: WallGap| {
        let placed = map.template_of(gap.rooms[0])?;
        Some(&placed.sockets()[placed.doors().position(|door| door == gap.mouth())?].kind)
    };
    kind(gap).zip(kind(gap.reversed())).is_none_or(|(near, far)| near == far)
}

/// Whether the first room has space before the mouth, and a door there if it is a template.
fn can_enter(map: &Map, gap: WallGap, movement: Movement) -> bool {
    let mouth = gap.mouth();
    let inward = gap.facing.opposite().offset();
    let porch = mouth.cells.moved(inward).union(mouth.cells.moved(inward * movement.clearance));
    porch.cells().all(|cell| map.room_at(cell) == Some(gap.rooms[0]) && map.is_walkable(cell))
        && map.template_of(gap.rooms[0]).is_none_or(|placed| placed.doors().any(|it| it == mouth))
}
