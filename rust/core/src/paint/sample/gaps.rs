//! The shapes of a level that the samples leave to a guess.

use rustc_hash::FxHashMap;

use super::shape::{CellShape, Guide, MARGIN};
use super::style::TileStyle;
use crate::grid::{CellSet, Pos, Rect};
use crate::sorting::OrderBy;

#[derive(Clone, Debug)]
pub struct Gap {
    /// Of its first cell.
    pub shape: CellShape,
    /// The bits that no sample shows together. The rest may be anything.
    unseen_bits: CellShape,
    /// In the level, or just outside it.
    pub cells: Vec<Pos>,
}

impl Gap {
    pub fn depends_on(&self, offset: Pos) -> bool {
        self.unseen_bits.bits().any(|bit| CellShape::meaning(bit).1 == offset)
    }
}

/// The commonest first. `left_out` is of the level's size.
pub fn gaps(style: &TileStyle, guide: &Guide, left_out: &CellSet) -> Vec<Gap> {
    let size = guide.size();
    let mut gaps: Vec<Gap> = Vec::new();
    let mut gap_of_shape: FxHashMap<CellShape, Option<usize>> = FxHashMap::default();
    // Shapes that differ only outside their unseen bits are one gap, which one drawing fills.
    let mut gap_of_doubt: FxHashMap<(CellShape, CellShape), usize> = FxHashMap::default();
    for index in 0..size.cell_count() {
        let cell = size.pos(index) - Pos::new(MARGIN, MARGIN);
        // As on a canvas, the margin goes with the cells at the level's edge.
        if left_out.contains(Rect::cell(cell).pushed_into(left_out.size().rect()).origin()) {
            continue;
        }
        let shape = guide.shape_at(index, style.window) & style.mask;
        let gap = *gap_of_shape.entry(shape).or_insert_with(|| {
            let doubts = style.rules.iter().filter_map(|rule| rule.doubt(shape));
            let unseen_bits = doubts.min_by_key(|bits| bits.bits().count())?;
            Some(*gap_of_doubt.entry((unseen_bits, shape & unseen_bits)).or_insert_with(|| {
                gaps.push(Gap { shape, unseen_bits, cells: Vec::new() });
                gaps.len() - 1
            }))
        });
        if let Some(gap) = gap {
            gaps[gap].cells.push(cell);
        }
    }
    gaps.order_by(|gap| std::cmp::Reverse(gap.cells.len()));
    gaps
}
