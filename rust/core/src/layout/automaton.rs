//! Noise and cellular smoothing, 64 cells an operation.

use std::array;
use std::iter::zip;

use crate::grid::{CellSet, Size};
use crate::limits::Share;
use crate::rng::Stream;

/// The chance of rock is taken to this many binary digits.
const CHANCE_BITS: u32 = 10;

/// The open cells of random noise, within `inside`.
pub fn noise(inside: &CellSet, rock_share: Share, rng: &mut Stream) -> CellSet {
    let rock_chance = rock_share.of(1 << CHANCE_BITS);
    CellSet::from_words(inside.size(), |word| {
        // From the last digit to the first, a fair bit halves the chance so far, or its complement.
        let rock = (0..CHANCE_BITS).fold(0, |rock, digit| {
            let fair = u64::from(rng.draw()) << 32 | u64::from(rng.draw());
            if rock_chance >> digit & 1 == 1 { rock | fair } else { rock & fair }
        });
        if rock_chance >> CHANCE_BITS == 1 { 0 } else { !rock & inside.words()[word] }
    })
}

/// Smooths a set step by step, in memory that it keeps.
pub struct Automaton {
    /// Floor with so many rock neighbours of eight turns to rock.
    birth: i32,
    /// Rock with so many stays.
    survival: i32,
    /// Two binary digits each: of the sums along rows, and of those digits' sums down columns.
    sums: [[CellSet; 2]; 3],
}

impl Automaton {
    pub fn new(size: Size, birth: i32, survival: i32) -> Self {
        Self { birth, survival, sums: array::from_fn(|_| array::from_fn(|_| CellSet::new(size))) }
    }

    pub fn smooth(&mut self, open: &mut CellSet, inside: &CellSet) {
        let ([in_rows, ones, twos], stride) = (&mut self.sums, open.size().width as isize);
        add_three(open, 1, in_rows);
        add_three(&in_rows[0], stride, ones);
        add_three(&in_rows[1], stride, twos);
        let open = open.words_mut();
        let [inside, one, carried_two, two, four] =
            [inside, &ones[0], &ones[1], &twos[0], &twos[1]].map(|it| &it.words()[..open.len()]);
        for (word, open) in open.iter_mut().enumerate() {
            // The binary digits of how many of the nine cells are open.
            let (two, carried_four) =
                (two[word] ^ carried_two[word], two[word] & carried_two[word]);
            let count = [one[word], two, four[word] ^ carried_four, four[word] & carried_four];
            let (stays, opens) =
                (at_least(count, 10 - self.birth), at_least(count, 9 - self.survival));
            *open = (*open & stays | !*open & opens) & inside[word];
        }
    }
}

/// Writes the two digits of the sum of each cell and the two that are a `step` from it.
fn add_three(cells: &CellSet, step: isize, [low, high]: &mut [CellSet; 2]) {
    low.merge_at_offset(cells, -step, |_, before| before);
    high.merge_at_offset(cells, step, |_, after| after);
    for ((a, b), &c) in zip(zip(low.words_mut(), high.words_mut()), cells.words()) {
        (*a, *b) = (*a ^ *b ^ c, *a & *b | c & (*a ^ *b));
    }
}

#[inline]
fn at_least(count: [u64; 4], min: i32) -> u64 {
    (0..4).fold(!0, |so_far, digit| {
        let is_zero = ((min >> digit & 1) as u64).wrapping_sub(1);
        count[digit] & so_far | (count[digit] | so_far) & is_zero
    })
}
