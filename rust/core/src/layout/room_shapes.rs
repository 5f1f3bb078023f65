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
        if clearance > 1 && Regions::new(&standable, false).count() != 1 {
            return whole;
        }
        standable.dilated(clearance)
    }

    fn with_notches(self, mut cells: CellSet, rng: &mut Stream) -> CellSet {
        let (area, first) = (cells.size().interior(), rng.below(4));
        // Two notches share a side of the room; one alone may take half of it.
        let (count, [shares_row, shares_column]) = match self {
            Self::L => (1, [false, false]),
            Self::T => (2, [first % 2 == 0, first % 2 == 1]),
            _ => (4, [true, true]),
        };
        let mut depth = |side: i32, is_shared: bool| {
            if is_shared {
                rng.range((side / 4).max(1), side / 3)
            } else {
                rng.range((side + 1) / 3, side / 2)
            }
        };
        let notch =
            Rect::new(0, 0, depth(area.width, shares_row), depth(area.height, shares_column));
        let (right, bottom) = (area.right(), area.bottom());
        let corners =
            [Pos::new(0, 0), Pos::new(right, 0), Pos::new(right, bottom), Pos::new(0, bottom)];
        for corner in first..first + count {
            cells.remove_rect(notch.moved(corners[corner % 4]).pushed_into(area));
        }
        cells
    }
}

/// Two rows along the room, alike from either end.
fn with_pillars(mut cells: CellSet, clearance: i32) -> CellSet {
    let is_tall = cells.size().height > cells.size().width;
    let area = cells.size().interior().transposed_if(is_tall);
    let inset = clearance + i32::from(area.height >= 3 * clearance + 5);
    if area.height < 2 * inset + 2 + clearance {
        return cells;
    }
    let pitch = clearance + 1 + i32::from(area.width > 9);
    let columns = (inset..)
        .step_by(pitch as usize)
        .take_while(|x| area.width - 1 - 2 * x > clearance || area.width - 1 == 2 * x);
    for x in columns.flat_map(|x| [x, area.width - 1 - x]) {
        for y in [inset, area.height - 1 - inset] {
            cells.remove_rect(Rect::cell(area.origin() + Pos::new(x, y)).transposed_if(is_tall));
        }
    }
    cells
}
