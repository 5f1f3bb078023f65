//! The shapes of a level that the samples leave to a guess.

use rustc_hash::FxHashMap;

use super::shape::{Guide, MARGIN, Shape};
use super::style::Style;
use crate::grid::{CellSet, Pos};
use crate::sorting::OrderBy;

#[derive(Clone, Debug)]
pub struct Gap {
    /// Of its first cell.
    pub shape: Shape,
    /// The bits that no sample shows together. The rest may be anything.
    telling: Shape,
    /// In the level, or just outside it.
    pub cells: Vec<Pos>,
}

impl Gap {
    pub fn turns_on(&self, offset: Pos) -> bool {
        self.telling.bits().any(|bit| Shape::meaning(bit).1 == offset)
    }
}

/// The commonest first. `left_out` is of the level's size.
pub fn gaps(style: &Style, guide: &Guide, left_out: &CellSet) -> Vec<Gap> {
    let (size, mut gaps) = (guide.size(), Vec::<Gap>::new());
    let mut gap_of_shape: FxHashMap<Shape, Option<usize>> = FxHashMap::default();
    let mut gap_of_doubt: FxHashMap<(Shape, Shape), usize> = FxHashMap::default();
    for index in 0..size.cell_count() {
        let cell = size.pos(index) - Pos::new(MARGIN, MARGIN);
        if left_out.contains(cell) {
            continue;
        }
        let shape = guide.shape_at(index, style.window) & style.mask;
        let gap = *gap_of_shape.entry(shape).or_insert_with(|| {
            let doubts = style.rules.iter().filter_map(|rule| rule.doubt(shape));
            let telling = doubts.min_by_key(|bits| bits.bits().count())?;
            Some(*gap_of_doubt.entry((telling, shape & telling)).or_insert_with(|| {
                gaps.push(Gap { shape, telling, cells: Vec::new() });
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
