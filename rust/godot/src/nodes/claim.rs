//! The cells that one painter has set on one target.

use std::ops::Range;
use std::sync::Arc;

use dungeon_core::grid::{CellSet, Pos, Rect, Size};
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::saved::entry;
use crate::convert::rect2i;

#[derive(Clone, PartialEq)]
pub struct Claim {
    pub target: InstanceId,
    /// In the target's own cells. A layer has only the height 0.
    pub area: Rect,
    pub heights: Range<i32>,
    /// From the area's top left. The first release saved none, and claimed the whole area.
    pub cells: Option<Arc<CellSet>>,
    pub floor_index: i32,
}

impl Claim {
    /// A box from a saved scene, which may hold anything.
    pub fn of_saved_box(target: InstanceId, area: Rect2i, y: i32, height: i32) -> Self {
        let size = Size::new(area.size.x.clamp(0, 4096), area.size.y.clamp(0, 4096));
        let y = y.clamp(i16::MIN.into(), i16::MAX.into());
        let area = placed_area(area.position, size).unwrap_or_default();
        Self::of_box(target, area, y..y + height.clamp(0, 17))
    }

    /// Every cell of a box.
    pub fn of_box(target: InstanceId, area: Rect, heights: Range<i32>) -> Self {
        Self { target, area, heights, cells: None, floor_index: -1 }
    }

    pub fn cell_count(&self) -> usize {
        let per_height = self.cells.as_ref().map_or(self.area.area() as usize, |cells| cells.len());
        per_height.saturating_mul(self.heights.len())
    }

    #[inline]
    pub fn holds(&self, at: Pos, height: i32) -> bool {
        self.area.contains(at)
            && self.heights.contains(&height)
            && self.cells.as_ref().is_none_or(|cells| cells.contains(at - self.area.origin()))
    }

    /// Whether the boxes meet.
    pub fn is_near(&self, other: &Self) -> bool {
        self.target == other.target
            && self.area.overlaps(other.area)
            && self.heights.start.max(other.heights.start) < self.heights.end.min(other.heights.end)
    }

    pub fn shares_a_cell_with(&self, other: &Self) -> bool {
        let height = self.heights.start.max(other.heights.start);
        let mut cells = self.area.intersection(other.area).cells();
        self.is_near(other) && cells.any(|at| self.holds(at, height) && other.holds(at, height))
    }

    /// `path` leads to the target.
    pub fn to_saved(&self, path: &GString) -> VarArray {
        let words = self.cells.iter().flat_map(|cells| cells.words());
        let bits: PackedByteArray = words.flat_map(|word| word.to_le_bytes()).collect();
        let heights = Vector2i::new(self.heights.start, self.heights.len() as i32);
        varray![path, rect2i(self.area), heights, self.floor_index, &bits]
    }

    pub fn from_saved(saved: &VarArray, target: InstanceId) -> Option<Self> {
        let heights: Vector2i = entry(saved, 2)?;
        let claim = Self::of_saved_box(target, entry(saved, 1)?, heights.x, heights.y);
        let bits: PackedByteArray = entry(saved, 4)?;
        let mut words = bits.as_slice().as_chunks().0.iter().copied().map(u64::from_le_bytes);
        let size = Size::new(claim.area.width, claim.area.height);
        let cells = CellSet::from_words(size, |_| words.next().unwrap_or(0));
        let floor_index = entry(saved, 3)?;
        Some(Self { cells: (!bits.is_empty()).then(|| Arc::new(cells)), floor_index, ..claim })
    }
}

/// Tile layers and grid maps save their coordinates in 16 bits.
pub fn placed_area(origin: Vector2i, size: Size) -> Result<Rect> {
    if fits_16_bits(origin.x, size.width) && fits_16_bits(origin.y, size.height) {
        return Ok(Rect::new(origin.x, origin.y, size.width, size.height));
    }
    invalid!(
        "origin puts the level at {origin}, but Godot saves only cells from -32768 to 32767; move it."
    )
}

fn fits_16_bits(start: i32, length: i32) -> bool {
    (i32::from(i16::MIN)..=i32::from(i16::MAX) + 1 - length).contains(&start)
}
