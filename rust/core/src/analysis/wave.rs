//! A four-way search for maps of up to 32 by 24, which holds a whole map in six vector registers.
//!
//! A ring is all the cells that are equally far from the start. Each ring costs as much as the whole
//! map, so this pays only on a tiny one.

use std::array;

use wide::u32x4;

use super::UNREACHED;
use crate::grid::{CellSet, Pos, Size};

const BANDS: usize = 4;
const BAND_HEIGHT: usize = 6;

/// A set of cells. The map is cut into bands of rows, which lie side by side in the lanes: cell
/// (x, y) is bit `x` of `[y % BAND_HEIGHT][y / BAND_HEIGHT]`.
type Rows = [u32x4; BAND_HEIGHT];

pub fn fits(size: Size) -> bool {
    size.width <= u32::BITS as i32 && size.height as usize <= BANDS * BAND_HEIGHT
}

/// The steps from `start` to each target.
#[inline]
pub fn steps_to(standable: &CellSet, start: Pos, targets: &[Pos]) -> Vec<i32> {
    debug_assert!(fits(standable.size()));
    let wanted = rows_of_cells(targets);
    let mut unseen = rows_of_set(standable);
    let mut ring = intersection(rows_of_cells(&[start]), unseen);

    // Each ring that holds a target, with its steps. Every ring is written, and only those are
    // counted, as in a `BranchlessList`.
    let mut hits = vec![(0, Rows::default()); targets.len()];
    let mut hit_count = 0;
    let mut steps = 0;
    // Each ring takes at least one cell from those that are unseen, so this ends.
    while hit_count < targets.len() && has_any(ring) {
        hits[hit_count] = (steps, ring);
        hit_count += usize::from(has_any(intersection(ring, wanted)));
        unseen = array::from_fn(|row| unseen[row] ^ ring[row]);
        ring = intersection(beside(ring), unseen);
        steps += 1;
    }

    let mut steps_to_targets = Vec::with_capacity(targets.len());
    for &target in targets {
        // At most one ring holds it. A sum finds that one with no branch to mispredict.
        let mut found = UNREACHED;
        for (steps, ring) in &hits[..hit_count] {
            found += bit_at(ring, target) * (steps - UNREACHED);
        }
        steps_to_targets.push(found);
    }
    steps_to_targets
}

/// The cells that one step from these leads to.
#[inline(always)]
fn beside(cells: Rows) -> Rows {
    let [r0, r1, r2, r3, r4, r5] = cells;
    // A band's first row touches the last of the band before, which lies one lane over.
    let [a, b, c, _] = r5.to_array();
    let above = [u32x4::from_array([0, a, b, c]), r0, r1, r2, r3, r4];
    let [_, b, c, d] = r0.to_array();
    let below = [r1, r2, r3, r4, r5, u32x4::from_array([b, c, d, 0])];
    array::from_fn(|row| cells[row] << 1_u32 | cells[row] >> 1_u32 | above[row] | below[row])
}

fn rows_of_set(cells: &CellSet) -> Rows {
    let size = cells.size();
    let bits_of_row = |y: usize| {
        let bits = cells.word_at_offset(0, (y * size.stride()) as isize);
        // The set has no gap between rows, so the next row's cells are masked out.
        (bits & ((1 << size.width) - 1)) as u32
    };
    array::from_fn(|row| {
        u32x4::from_array(array::from_fn(|band| bits_of_row(band * BAND_HEIGHT + row)))
    })
}

fn rows_of_cells(cells: &[Pos]) -> Rows {
    let mut rows = [[0; BANDS]; BAND_HEIGHT];
    for &Pos { x, y } in cells {
        rows[y as usize % BAND_HEIGHT][y as usize / BAND_HEIGHT] |= 1 << x;
    }
    array::from_fn(|row| u32x4::from_array(rows[row]))
}

#[inline(always)]
fn bit_at(cells: &Rows, Pos { x, y }: Pos) -> i32 {
    let row = cells[y as usize % BAND_HEIGHT].as_array()[y as usize / BAND_HEIGHT];
    (row >> x & 1) as i32
}

#[inline(always)]
fn intersection(a: Rows, b: Rows) -> Rows {
    array::from_fn(|row| a[row] & b[row])
}

#[inline(always)]
fn has_any([r0, r1, r2, r3, r4, r5]: Rows) -> bool {
    r0 | r1 | r2 | r3 | r4 | r5 != u32x4::splat(0)
}
