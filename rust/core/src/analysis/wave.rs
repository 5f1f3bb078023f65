//! A four-way search for maps of up to 32 by 24 that moves a whole ring at once.
//!
//! Each ring costs as much as the whole map, so on a larger one [`super::rings`] is faster.

use std::array;

use wide::u32x4;

use crate::grid::{CellSet, Pos};

const BANDS: usize = 4;
const BAND_HEIGHT: usize = 6;

/// Row `y` is `[y % BAND_HEIGHT][y / BAND_HEIGHT]`. The bands then move side by side, in one
/// vector register for each of their rows.
type Rows = [u32x4; BAND_HEIGHT];

pub struct Wave {
    front: Rows,
    unseen: Rows,
}

impl Wave {
    /// None if the map is too large. The first ring is `start`, if that is one of `standable`.
    #[inline]
    pub fn new(standable: &CellSet, start: Pos) -> Option<Self> {
        let size = standable.size();
        if size.width > u32::BITS as i32 || size.height as usize > BANDS * BAND_HEIGHT {
            return None;
        }
        let row = |y: usize| {
            let bits = standable.word_at_offset(0, (y * size.stride()) as isize);
            (bits & ((1 << size.width) - 1)) as u32
        };
        let unseen = array::from_fn(|y| {
            u32x4::from_array(array::from_fn(|band| row(band * BAND_HEIGHT + y)))
        });
        let front = each(rows_of([start]), unseen, |start, unseen| start & unseen);
        Some(Self { front, unseen: each(unseen, front, |unseen, front| unseen ^ front) })
    }

    /// The steps to each target, or `unreached`.
    #[inline]
    pub fn steps_to(mut self, targets: &[Pos], unreached: i32) -> Vec<i32> {
        // Every ring is stored as if it held a target, and kept only if it does.
        let wanted = rows_of(targets.iter().copied());
        let (mut hits, mut count, mut steps) =
            (vec![(0, Rows::default()); targets.len() + 1], 0, 0);
        while count < targets.len() && is_any(self.front) {
            hits[count] = (steps, self.front);
            count += usize::from(is_any(each(self.front, wanted, |front, wanted| front & wanted)));
            self.advance();
            steps += 1;
        }
        let steps_to = |&Pos { x, y }: &Pos| {
            let holds = |ring: &Rows| {
                (ring[y as usize % BAND_HEIGHT].as_array()[y as usize / BAND_HEIGHT] >> x & 1)
                    as i32
            };
            unreached
                + hits[..count]
                    .iter()
                    .map(|(steps, ring)| holds(ring) * (steps - unreached))
                    .sum::<i32>()
        };
        targets.iter().map(steps_to).collect()
    }

    pub fn reaches_all(mut self) -> bool {
        while is_any(self.front) {
            self.advance();
        }
        !is_any(self.unseen)
    }

    #[inline(always)]
    fn advance(&mut self) {
        let [r0, r1, r2, r3, r4, r5] = self.front;
        let ([a, b, c, _], [_, x, y, z]) = (r5.to_array(), r0.to_array());
        let above = [u32x4::from_array([0, a, b, c]), r0, r1, r2, r3, r4];
        let below = [r1, r2, r3, r4, r5, u32x4::from_array([x, y, z, 0])];
        let beside =
            each(self.front, each(above, below, |above, below| above | below), |own, ends| {
                own << 1_u32 | own >> 1_u32 | ends
            });
        self.front = each(beside, self.unseen, |beside, unseen| beside & unseen);
        self.unseen = each(self.unseen, self.front, |unseen, front| unseen ^ front);
    }
}

fn rows_of(cells: impl IntoIterator<Item = Pos>) -> Rows {
    let mut rows = [[0; BANDS]; BAND_HEIGHT];
    cells.into_iter().for_each(|Pos { x, y }| {
        rows[y as usize % BAND_HEIGHT][y as usize / BAND_HEIGHT] |= 1 << x
    });
    array::from_fn(|row| u32x4::from_array(rows[row]))
}

#[inline(always)]
fn each(a: Rows, b: Rows, combine: impl Fn(u32x4, u32x4) -> u32x4) -> Rows {
    array::from_fn(|row| combine(a[row], b[row]))
}

#[inline(always)]
fn is_any([r0, r1, r2, r3, r4, r5]: Rows) -> bool {
    r0 | r1 | r2 | r3 | r4 | r5 != u32x4::splat(0)
}
