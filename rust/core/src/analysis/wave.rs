//! A four-way search for maps of up to 32 by 24 that moves a whole ring at once.
//!
//! Each ring costs as much as the whole map, so on a larger one [`super::rings`] is faster.

use crate::grid::{CellSet, Pos};

const BANDS: usize = 4;
const BAND_HEIGHT: usize = 6;

/// Row `y` is `[y % BAND_HEIGHT][y / BAND_HEIGHT]`. The bands then move side by side, in one
/// vector register for each of their rows.
type Rows = [[u32; BANDS]; BAND_HEIGHT];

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
        let mut unseen = Rows::default();
        for y in 0..size.height as usize {
            let row =
                standable.word_at_offset(0, (y * size.stride()) as isize) & ((1 << size.width) - 1);
            unseen[y % BAND_HEIGHT][y / BAND_HEIGHT] = row as u32;
        }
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
                (ring[y as usize % BAND_HEIGHT][y as usize / BAND_HEIGHT] >> x & 1) as i32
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
        let above = [[0, r5[0], r5[1], r5[2]], r0, r1, r2, r3, r4];
        let below = [r1, r2, r3, r4, r5, [r0[1], r0[2], r0[3], 0]];
        let beside =
            each(self.front, each(above, below, |above, below| above | below), |own, ends| {
                own << 1 | own >> 1 | ends
            });
        self.front = each(beside, self.unseen, |beside, unseen| beside & unseen);
        self.unseen = each(self.unseen, self.front, |unseen, front| unseen ^ front);
    }
}

fn rows_of(cells: impl IntoIterator<Item = Pos>) -> Rows {
    let mut rows = Rows::default();
    cells.into_iter().for_each(|Pos { x, y }| {
        rows[y as usize % BAND_HEIGHT][y as usize / BAND_HEIGHT] |= 1 << x
    });
    rows
}

#[inline(always)]
fn each(a: Rows, b: Rows, combine: impl Fn(u32, u32) -> u32) -> Rows {
    std::array::from_fn(|row| std::array::from_fn(|band| combine(a[row][band], b[row][band])))
}

#[inline(always)]
fn is_any(rows: Rows) -> bool {
    rows.into_iter().fold([0; BANDS], |any, row| std::array::from_fn(|band| any[band] | row[band]))
        != [0; BANDS]
}
