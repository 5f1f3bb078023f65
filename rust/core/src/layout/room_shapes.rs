//! The shapes of generated rooms.

use super::blob::{blob, ellipse};
use crate::analysis::regions::Regions;
use crate::error::Result;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::limits::Limit;
use crate::rng::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomShape {
    Rectangle,
    Cross,
    L,
    T,
    Round,
    Pillared,
    Blob,
}

/// One bit for each of [`RoomShape::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomShapes(pub i32);

impl Default for RoomShapes {
    fn default() -> Self {
        Self(1)
    }
}

impl RoomShapes {
    pub const ALL: Self = Self((1 << RoomShape::ALL.len()) - 1);
    pub const LIMIT: Limit = Limit::new("room_shapes", 1, Self::ALL.0);

    pub(super) fn validate(self) -> Result<()> {
        Self::LIMIT.check(self.0).map(drop)
    }

    pub(super) fn draw(self, rng: &mut Stream) -> RoomShape {
        // Each shape's bit is its weight, so those that are allowed are equally likely.
        let weights = RoomShape::ALL.iter().map(|&shape| self.0 >> shape as i32 & 1);
        RoomShape::ALL[rng.weighted(weights).unwrap_or(0)]
    }
}

impl RoomShape {
    pub const ALL: [Self; 7] = {
        use RoomShape::*;
        [Rectangle, Cross, L, T, Round, Pillared, Blob]
    };

    /// Its cells within a ring of rock. A body of `clearance` gets to them all, so a room that is
    /// too small for the shape is a rectangle.
    pub(super) fn cells(self, room: Size, clearance: i32, rng: &mut Stream) -> CellSet {
        let size = Size::new(room.width + 2, room.height + 2);
        let mut whole = CellSet::new(size);
        whole.insert_rect(size.interior());
        if self == Self::Rectangle || room.width.min(room.height) < clearance.max(2) + 2 {
            return whole;
        }
        let cells = match self {
            Self::Round => ellipse(size, size.interior()),
            Self::Pillared => with_pillars(whole.clone(), clearance),
            Self::Blob => blob(size, rng),
            _ => self.with_notches(whole.clone(), rng),
        };
        let standable = cells.eroded(clearance);
        // A wide body may not fit through the shape's waist.
        if clearance > 1 && Regions::new(&standable, false).count() != 1 {
            return whole;
        }
        // Only the floor that the body can cover is kept.
        standable.dilated(clearance)
    }

    /// Cuts equal notches out of corners that follow each other: one for an L, two for a T, and four
    /// for a cross.
    fn with_notches(self, mut cells: CellSet, rng: &mut Stream) -> CellSet {
        let area = cells.size().interior();
        // Clockwise from the top left.
        let corners = [
            Pos::new(0, 0),
            Pos::new(area.right(), 0),
            Pos::new(area.right(), area.bottom()),
            Pos::new(0, area.bottom()),
        ];
        let first = rng.below(corners.len());
        let count = match self {
            Self::L => 1,
            Self::T => 2,
            _ => 4,
        };
        // From an even corner the next lies in the same row, and from an odd one in the same column.
        let two_in_a_row = count == 4 || (count == 2 && first.is_multiple_of(2));
        let two_in_a_column = count == 4 || (count == 2 && !first.is_multiple_of(2));
        let width = notch_length(area.width, two_in_a_row, rng);
        let height = notch_length(area.height, two_in_a_column, rng);
        for corner in first..first + count {
            let notch = Rect::new(0, 0, width, height).moved(corners[corner % 4]);
            cells.remove_rect(notch.pushed_into(area));
        }
        cells
    }
}

/// Two notches that share a side of the room leave a third of it. One alone may take half.
fn notch_length(side: i32, is_shared: bool, rng: &mut Stream) -> i32 {
    if is_shared {
        rng.range((side / 4).max(1), side / 3)
    } else {
        rng.range((side + 1) / 3, side / 2)
    }
}

/// Two rows along the room, alike from either end.
fn with_pillars(mut cells: CellSet, clearance: i32) -> CellSet {
    // A tall room is worked out as a wide one, with x and y swapped.
    let is_tall = cells.size().height > cells.size().width;
    let area = cells.size().interior().transposed_if(is_tall);
    // The body passes between a pillar and the wall, with a cell to spare in a large room.
    let inset = if area.height >= 3 * clearance + 5 { clearance + 1 } else { clearance };
    // It must pass between the two rows too.
    if area.height < 2 * inset + 2 + clearance {
        return cells;
    }
    let gap = if area.width > 9 { clearance + 1 } else { clearance };

    // From both ends inwards, until two pillars would stand too close. One may stand in the middle.
    let mut left = inset;
    let mut right = area.width - 1 - inset;
    while right - left > clearance || left == right {
        for x in [left, right] {
            for y in [inset, area.height - 1 - inset] {
                let pillar = Rect::cell(area.origin() + Pos::new(x, y));
                cells.remove_rect(pillar.transposed_if(is_tall));
            }
        }
        left += gap + 1;
        right -= gap + 1;
    }
    cells
}
