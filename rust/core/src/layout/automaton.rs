//! Noise and cellular smoothing, 64 cells an operation.
//!
//! A number for each cell is kept as one set of cells for each of its binary digits, so that the
//! logic of an adder works on whole words.

use std::iter::zip;

use crate::grid::{CellSet, Size};
use crate::limits::Share;
use crate::rng::Stream;

/// The chance of rock is taken to this many binary digits.
const CHANCE_BITS: u32 = 10;

/// The open cells of random noise, within `inside`.
pub fn noise(inside: &CellSet, rock_share: Share, rng: &mut Stream) -> CellSet {
    let rock_chance = rock_share.of(1 << CHANCE_BITS);
    CellSet::from_words(inside.size(), |word| inside.words()[word] & !random_bits(rock_chance, rng))
}

/// A word in which each bit is set with this `chance` out of 2 to the power of [`CHANCE_BITS`].
fn random_bits(chance: usize, rng: &mut Stream) -> u64 {
    let mut bits = 0;
    // AND with a fair bit halves the chance so far, and OR halves it and adds a half. So the digits
    // of the chance are shifted in from the last to the first.
    for digit in 0..CHANCE_BITS {
        let fair = u64::from(rng.draw()) << 32 | u64::from(rng.draw());
        if chance >> digit & 1 == 1 {
            bits |= fair;
        } else {
            bits &= fair;
        }
    }
    // Certainty has no digit after the point. It still draws, so that later draws do not move.
    if chance == 1 << CHANCE_BITS { !0 } else { bits }
}

/// Smooths a set step by step, in memory that it keeps.
pub struct Automaton {
    /// Floor with so many rock neighbours of eight turns to rock.
    birth: i32,
    /// Rock with so many stays.
    survival: i32,
    /// How many are open of each cell and the two beside it.
    in_row: SumOfThree,
    /// The sums of each digit of that, over each cell and those above and below it.
    ones: SumOfThree,
    twos: SumOfThree,
}

impl Automaton {
    pub fn new(size: Size, birth: i32, survival: i32) -> Self {
        let sum = || SumOfThree { low: CellSet::new(size), high: CellSet::new(size) };
        Self { birth, survival, in_row: sum(), ones: sum(), twos: sum() }
    }

    /// One step. Cells that are not `inside` become rock.
    pub fn smooth(&mut self, open: &mut CellSet, inside: &CellSet) {
        let row = open.size().width as isize;
        self.in_row.add_up(open, 1);
        self.ones.add_up(&self.in_row.low, row);
        self.twos.add_up(&self.in_row.high, row);

        // The rules count rock among eight neighbours, and the sums count floor among nine cells.
        let min_to_stay_open = 10 - self.birth;
        let min_to_open = 9 - self.survival;

        let open = open.words_mut();
        // Slices of one length let the compiler work on several words at a time.
        let [inside, one, carried_two, two, four] =
            [inside, &self.ones.low, &self.ones.high, &self.twos.low, &self.twos.high]
                .map(|set| &set.words()[..open.len()]);
        for (word, open) in open.iter_mut().enumerate() {
            // The binary digits of how many of the nine cells are open, the lowest first.
            let carried_four = two[word] & carried_two[word];
            let count = [
                one[word],
                two[word] ^ carried_two[word],
                four[word] ^ carried_four,
                four[word] & carried_four,
            ];
            let stays_open = *open & at_least(count, min_to_stay_open);
            let opens = !*open & at_least(count, min_to_open);
            *open = (stays_open | opens) & inside[word];
        }
    }
}

/// A number from 0 to 3 for each cell, as its two binary digits.
struct SumOfThree {
    low: CellSet,
    high: CellSet,
}

impl SumOfThree {
    /// Counts the members of `cells` among each cell and the two that are a `step` from it.
    fn add_up(&mut self, cells: &CellSet, step: isize) {
        // The two neighbours are put where the digits will go, which needs no further memory.
        self.low.merge_at_offset(cells, -step, |_, before| before);
        self.high.merge_at_offset(cells, step, |_, after| after);
        let digits = zip(self.low.words_mut(), self.high.words_mut());
        for ((low, high), &own) in zip(digits, cells.words()) {
            let both = *low & *high;
            let only_one = *low ^ *high;
            *low = only_one ^ own;
            *high = both | (only_one & own);
        }
    }
}

/// The cells whose `count` is at least `min`.
#[inline]
fn at_least(count: [u64; 4], min: i32) -> u64 {
    debug_assert!((0..16).contains(&min));
    // From the lowest digit up: a digit decides where it differs from that of `min`, and elsewhere
    // the lower ones do.
    let mut is_enough = !0;
    for (digit, bits) in count.into_iter().enumerate() {
        if min >> digit & 1 == 1 {
            is_enough &= bits;
        } else {
            is_enough |= bits;
        }
    }
    is_enough
}
