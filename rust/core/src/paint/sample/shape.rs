//! What lies round a cell, as bits.

use std::ops::{BitAnd, BitOr};

use crate::dungeon::Dungeon;
use crate::grid::{CellSet, Pos, Rect, Size};

/// The rock that is added round a guide, so that every window fits.
pub const MARGIN: i32 = 4;
pub const MAX_MARKS: usize = 12;
/// The mark of door frames, and that of floor outside rooms. Any other is an id of the level's.
pub const DOOR: &str = "door";
const CORRIDOR: &str = "corridor";

/// The farthest that art may look for floor, and for a mark.
const FLOOR_REACH: Window = Window { left: 3, right: 3, up: 3, down: 4 };
const MARK_REACH: Window = Window { left: 1, right: 1, up: 1, down: 2 };

/// How many cells a shape reaches to each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub left: i32,
    pub right: i32,
    pub up: i32,
    pub down: i32,
}

impl Window {
    pub const NEIGHBOURS: Self = Self { left: 1, right: 1, up: 1, down: 1 };
    pub const WIDEST: Self = FLOOR_REACH;

    /// Its offsets from the cell.
    pub fn rect(self) -> Rect {
        Rect::new(-self.left, -self.up, self.left + self.right + 1, self.up + self.down + 1)
    }

    pub(super) fn floor_mask(self) -> CellShape {
        CellShape::of_bits(self.rect().cells().map(CellShape::floor_bit))
    }

    /// A mark's neighbours always count, as the shore of a lake needs them.
    pub(super) fn mark_mask(self, mark: usize) -> CellShape {
        let rect = self.rect().union(Self::NEIGHBOURS.rect()).intersection(MARK_REACH.rect());
        CellShape::of_bits(rect.cells().map(|offset| CellShape::mark_bit(mark, offset)))
    }

    pub(super) fn mask(self, mark_count: usize) -> CellShape {
        (0..mark_count).fold(self.floor_mask(), |mask, mark| mask | self.mark_mask(mark))
    }
}

/// A word of floor, 8 bits a row, then 16 bits for each mark, 4 a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellShape([u64; 4]);

impl CellShape {
    pub(super) const BITS: usize = 256;
    /// The bit of the cell's own floor.
    pub(super) const CENTRE: usize = Self::floor_bit(Pos::new(0, 0));

    pub(super) const fn floor_bit(offset: Pos) -> usize {
        ((offset.y + FLOOR_REACH.up) * 8 + offset.x + FLOOR_REACH.left) as usize
    }

    pub(super) fn mark_bit(mark: usize, offset: Pos) -> usize {
        64 + mark * 16 + ((offset.y + MARK_REACH.up) * 4 + offset.x + MARK_REACH.left) as usize
    }

    /// The mark that a bit is about, if it is not about floor, and its cell.
    pub(super) fn meaning(bit: usize) -> (Option<usize>, Pos) {
        match bit.checked_sub(64) {
            None => (None, Size::new(8, 8).pos(bit) + FLOOR_REACH.rect().origin()),
            Some(bit) => {
                (Some(bit / 16), Size::new(4, 4).pos(bit % 16) + MARK_REACH.rect().origin())
            }
        }
    }

    pub(super) fn of_bits(bits: impl IntoIterator<Item = usize>) -> Self {
        let mut shape = Self::default();
        for bit in bits {
            shape.0[bit / 64] |= 1 << (bit % 64);
        }
        shape
    }

    #[inline]
    pub(super) fn has(self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// The set ones, from the lowest.
    pub(super) fn bits(self) -> impl Iterator<Item = usize> {
        let mut left = self.0;
        let mut word = 0;
        std::iter::from_fn(move || {
            while *left.get(word)? == 0 {
                word += 1;
            }
            let bit = left[word].trailing_zeros() as usize;
            left[word] &= left[word] - 1;
            Some(word * 64 + bit)
        })
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// A cell that differs weighs a quarter as much for each step away.
    pub(super) fn distance(self, other: Self) -> u32 {
        let weight = |bit| 1 << (2 * (7 - Self::meaning(bit).1.manhattan(Pos::default())));
        (self.without(other) | other.without(self)).bits().map(weight).sum()
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub(super) fn floor_only(self) -> Self {
        Self([self.0[0], 0, 0, 0])
    }

    pub fn has_floor(self, offset: Pos) -> bool {
        FLOOR_REACH.rect().contains(offset) && self.has(Self::floor_bit(offset))
    }

    pub fn has_mark(self, mark: usize, offset: Pos) -> bool {
        MARK_REACH.rect().contains(offset) && self.has(Self::mark_bit(mark, offset))
    }
}

impl BitAnd for CellShape {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for CellShape {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// The floor and the marks of a sample or a level, with [`MARGIN`] round them.
#[derive(Clone, Debug, PartialEq)]
pub struct Guide {
    pub floor: CellSet,
    pub marks: Vec<CellSet>,
}

impl Guide {
    pub fn of_level(dungeon: &Dungeon, marks: &[String]) -> Self {
        let size = dungeon.size();
        let padded = Size::new(size.width + 2 * MARGIN, size.height + 2 * MARGIN);
        let corner = Pos::new(MARGIN, MARGIN);
        let mut floor = CellSet::new(padded);
        for run in dungeon.map.floor.runs() {
            let start = padded.index(size.pos(run.start) + corner);
            floor.insert_run(start..start + run.len());
        }
        let mut planes = Vec::new();
        for name in marks {
            let cells = marked_cells(dungeon, name).into_iter().map(|at| at + corner);
            planes.push(CellSet::from_cells(padded, cells));
        }
        // Water in a corridor is water.
        if let Some(corridor) = marks.iter().position(|name| name == CORRIDOR) {
            let own = std::mem::replace(&mut planes[corridor], CellSet::new(padded));
            planes[corridor] = planes.iter().fold(own, CellSet::without);
        }
        Self { floor, marks: planes }
    }

    pub fn size(&self) -> Size {
        self.floor.size()
    }

    pub(super) fn is_plain_floor(&self, index: usize) -> bool {
        self.floor.get(index) && !self.marks.iter().any(|mark| mark.get(index))
    }

    /// The rows that `window` has; the caller masks the columns. A row that runs over the side
    /// reads the margin of the next, which is rock too.
    #[inline]
    pub(super) fn shape_at(&self, index: usize, window: Window) -> CellShape {
        let stride = self.size().width as isize;
        let row = |cells: &CellSet, y: i32, left: i32| {
            cells.word_at_offset(0, index as isize + y as isize * stride - left as isize)
        };
        let mut shape = CellShape::default();
        for y in -window.up..=window.down {
            shape.0[0] |=
                (row(&self.floor, y, FLOOR_REACH.left) & 0x7f) << ((y + FLOOR_REACH.up) * 8);
        }
        for (mark, cells) in self.marks.iter().enumerate() {
            for y in -MARK_REACH.up..=MARK_REACH.down {
                let bit = CellShape::mark_bit(mark, Pos::new(-MARK_REACH.left, y));
                shape.0[bit / 64] |= (row(cells, y, MARK_REACH.left) & 7) << (bit % 64);
            }
        }
        shape
    }
}

fn marked_cells(dungeon: &Dungeon, name: &str) -> Vec<Pos> {
    let map = &dungeon.map;
    match name {
        DOOR => dungeon.frames().flat_map(|frame| frame.cells.cells()).collect(),
        CORRIDOR => map.floor.cells().filter(|&cell| map.room_at(cell).is_none()).collect(),
        id => map.marker_cells(id).chain(map.feature_cells(id)).collect(),
    }
}
