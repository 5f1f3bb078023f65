//! The space that scattered rooms have taken.

use wide::i16x8;

use crate::grid::{CellSet, Pos, Rect, Size};

const FEW: usize = 16;

pub enum Claims {
    /// The left, top, right and bottom edges, all compared at once.
    Few {
        edges: [[i16; FEW]; 4],
        count: usize,
    },
    Many {
        cells: CellSet,
        min_height: i32,
    },
}

impl Claims {
    /// For at most `count` claims, none of them lower than `min_height`.
    pub fn new(size: Size, count: usize, min_height: i32) -> Self {
        if count <= FEW {
            Self::Few { edges: [[0; FEW]; 4], count: 0 }
        } else {
            Self::Many { cells: CellSet::new(size), min_height }
        }
    }

    #[inline]
    pub fn add(&mut self, area: Rect) {
        match self {
            Self::Few { edges, count } => {
                edges.iter_mut().zip(edges_of(area)).for_each(|(all, own)| all[*count] = own);
                *count += 1;
            }
            Self::Many { cells, .. } => cells.insert_rect(area),
        }
    }

    /// `area` must lie on the map.
    #[inline(always)]
    pub fn touch(&self, area: Rect) -> bool {
        match *self {
            Self::Few { ref edges, .. } => {
                let [left, top, right, bottom] = edges_of(area);
                let overlaps = |half: usize| {
                    let edge = |side: usize| i16x8::from(edges[side].as_chunks().0[half]);
                    edge(0).simd_lt(i16x8::splat(right))
                        & edge(1).simd_lt(i16x8::splat(bottom))
                        & edge(2).simd_gt(i16x8::splat(left))
                        & edge(3).simd_gt(i16x8::splat(top))
                };
                (overlaps(0) | overlaps(1)).any()
            }
            Self::Many { ref cells, min_height } => {
                let touches_row = |y: i32| {
                    let start = cells.size().index(Pos::new(area.x, y));
                    cells.touches_run(start..start + area.width as usize)
                };
                // No claim is thin enough to hide between the rows that are looked at.
                let last = area.bottom() - 1;
                touches_row(area.y) | touches_row(last)
                    || area.height > min_height + 1
                        && (area.y + min_height..last).step_by(min_height as usize).any(touches_row)
            }
        }
    }
}

fn edges_of(area: Rect) -> [i16; 4] {
    [area.x as i16, area.y as i16, area.right() as i16, area.bottom() as i16]
}
