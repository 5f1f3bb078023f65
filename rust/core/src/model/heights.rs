//! How high each cell's floor and ceiling lie.
//!
//! Floors count *steps* from the entrance. A step is what one cell of stairs rises. Ceilings count
//! *rows* of wall. A painter says how many metres each of the two is.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::shape::STEP_PARTS;
use crate::grid::{Direction, Pos, Rect, Size};
use crate::limits::Limit;

/// The id of the marker on each cell of a [`Staircase`].
pub const STEPS: &str = "steps";
/// What a rule or a flow may ask of a room.
pub const ELEVATION: Limit = Limit::new("elevation", -16, 16);
pub const CEILING: Limit = Limit::new("ceiling", 1, 8);

/// Straight steps across the whole width of a corridor, with a level landing at each end. A
/// landing is corridor as wide as the steps, and may be an open doorway.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Staircase {
    /// The cells of the lowest step.
    pub first_step: Rect,
    /// The way up.
    pub up: Direction,
    /// How many steps it has, and so how many cells long it is.
    pub length: i32,
    /// The height of the lower landing.
    pub bottom: i32,
}

impl Staircase {
    /// The height of the upper landing.
    pub fn top(self) -> i32 {
        self.bottom + self.length
    }

    /// Step -1 is the lower landing, and step `length` the upper one.
    pub fn step(self, index: i32) -> Rect {
        self.first_step.moved(self.up.offset() * index)
    }

    pub fn cells(self) -> Rect {
        self.first_step.union(self.step(self.length - 1))
    }
}

/// It lies `rows` rows of wall above the height `base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ceiling {
    /// In steps. It is the cell's floor, except that a staircase and its lower landing have one
    /// level ceiling, which counts from the top of the stairs.
    pub base: i32,
    pub rows: i32,
}

/// What some floors and ceilings keep within.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeightRange {
    /// In steps: at most 0.
    pub lowest: i32,
    /// In steps: at least 0.
    pub highest: i32,
    /// In rows.
    pub tallest: i32,
}

impl Default for HeightRange {
    fn default() -> Self {
        Self::FLAT
    }
}

impl HeightRange {
    pub const FLAT: Self = Self { lowest: 0, highest: 0, tallest: 1 };

    pub fn union(self, other: Self) -> Self {
        Self {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            tallest: self.tallest.max(other.tallest),
        }
    }

    pub fn with_floor(self, height: i32) -> Self {
        self.union(Self { lowest: height, highest: height, tallest: 1 })
    }
}

/// The default is flat, with one row of wall everywhere.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heights {
    pub staircases: Vec<Staircase>,
    /// Of this floor.
    pub range: HeightRange,
    /// Of every floor and seed of the settings, if they have several floors. A tower leaves space
    /// for this much. The entrance and the stairs down lie at 0 on all of them.
    pub limits: HeightRange,
    pub(crate) size: Size,
    /// For each cell, or empty if all are 0.
    pub(crate) floors: Vec<i8>,
    /// For each room, or empty if all are 0. In a scene with a slope, that of its first door.
    pub(crate) room_floors: Vec<i8>,
    /// For each room, or empty if all are 1.
    pub(crate) room_ceilings: Vec<u8>,
    /// The cells on the slopes of scenes, by index, each with its height in parts of a step.
    pub(crate) slopes: Vec<(usize, i32)>,
    /// The staircase of each step and each lower landing. Most callers never ask.
    #[serde(skip)]
    stair_cells: OnceLock<FxHashMap<Pos, Staircase>>,
}

impl Heights {
    /// Whether all floor lies at 0. Ceilings may still differ.
    pub fn is_level(&self) -> bool {
        self.floors.is_empty()
    }

    /// Whether all floor lies at 0, under one row of wall.
    pub fn is_flat(&self) -> bool {
        self.range == HeightRange::FLAT
    }

    /// In whole steps, and 0 where there is no floor. A stair cell rises from this by one.
    #[inline]
    pub fn floor(&self, cell: Pos) -> i32 {
        if self.is_level() || !self.size.contains(cell) {
            return 0;
        }
        self.floors[self.size.index(cell)].into()
    }

    /// In steps, at the cell's centre.
    pub fn elevation(&self, cell: Pos) -> f64 {
        if self.is_level() || !self.size.contains(cell) {
            return 0.0;
        }
        if let Ok(at) = self.slopes.binary_search_by_key(&self.size.index(cell), |it| it.0) {
            return f64::from(self.slopes[at].1) / f64::from(STEP_PARTS);
        }
        f64::from(self.floor(cell)) + if self.way_up(cell).is_some() { 0.5 } else { 0.0 }
    }

    /// In steps, at a point that counts cells from the map's top left corner. On the slope of a scene
    /// it is only that of the cell's centre.
    pub fn at_point(&self, [x, y]: [f32; 2]) -> f32 {
        let cell = Pos::new(x.floor() as i32, y.floor() as i32);
        let up = self.way_up(cell).map_or(Pos::default(), Direction::offset);
        let uphill =
            (x - cell.x as f32 - 0.5) * up.x as f32 + (y - cell.y as f32 - 0.5) * up.y as f32;
        self.elevation(cell) as f32 + uphill
    }

    /// The direction in which a stair cell rises.
    pub fn way_up(&self, cell: Pos) -> Option<Direction> {
        self.staircase_over(cell).filter(|stairs| stairs.cells().contains(cell)).map(|it| it.up)
    }

    pub fn room_floor(&self, room: usize) -> i32 {
        self.room_floors.get(room).map_or(0, |&height| height.into())
    }

    /// In rows.
    pub fn room_ceiling(&self, room: usize) -> i32 {
        self.room_ceilings.get(room).map_or(1, |&rows| rows.into())
    }

    /// `room` is the cell's. `Map::ceiling` knows that.
    pub(super) fn ceiling(&self, cell: Pos, room: Option<usize>) -> Ceiling {
        if let Some(room) = room {
            return Ceiling { base: self.floor(cell), rows: self.room_ceiling(room) };
        }
        let base = self.staircase_over(cell).map_or(self.floor(cell), Staircase::top);
        Ceiling { base, rows: 1 }
    }

    /// The cells of all staircases.
    pub fn step_cells(&self) -> impl Iterator<Item = Pos> {
        self.staircases.iter().flat_map(|stairs| stairs.cells().cells())
    }

    /// The cells of scenes that lie between two whole steps.
    pub fn slope_cells(&self) -> impl Iterator<Item = Pos> {
        self.slopes.iter().map(|&(index, _)| self.size.pos(index))
    }

    fn staircase_over(&self, cell: Pos) -> Option<Staircase> {
        if self.staircases.is_empty() {
            return None;
        }
        let by_cell = self.stair_cells.get_or_init(|| {
            let mut by_cell = FxHashMap::default();
            for &stairs in &self.staircases {
                let cells = stairs.cells().union(stairs.step(-1)).cells();
                by_cell.extend(cells.map(|cell| (cell, stairs)));
            }
            by_cell
        });
        by_cell.get(&cell).copied()
    }
}
