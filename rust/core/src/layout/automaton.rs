//! Noise and cellular smoothing, 64 cells an operation.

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

/// Floor with `birth` rock neighbours of eight turns to rock, and rock with `survival` stays.
pub fn smooth(open: &CellSet, inside: &CellSet, birth: i32, survival: i32) -> CellSet {
    let size: Size = open.size();
    let row_sum = |word: usize| {
        add(open.word_at_offset(word, -1), open.words()[word], open.word_at_offset(word, 1))
    };
    let ones = CellSet::from_words(size, |word| row_sum(word).0);
    let twos = CellSet::from_words(size, |word| row_sum(word).1);
    let stride = size.width as isize;
    let column_sum = |digit: &CellSet, word: usize| {
        add(
            digit.word_at_offset(word, -stride),
            digit.words()[word],
            digit.word_at_offset(word, stride),
        )
    };
    CellSet::from_words(size, |word| {
        // The binary digits of how many of the nine cells are open.
        let ((one, carried_two), (two, four)) = (column_sum(&ones, word), column_sum(&twos, word));
        let carried_four = two & carried_two;
        let count = [one, two ^ carried_two, four ^ carried_four, four & carried_four];
        let is_open = open.words()[word];
        (is_open & at_least(count, 10 - birth) | !is_open & at_least(count, 9 - survival))
            & inside.words()[word]
    })
}

/// The low and the high digit of the sum of three bits.
#[inline]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | c & (a ^ b))
}

#[inline]
fn at_least(count: [u64; 4], min: i32) -> u64 {
    (0..4).fold(!0, |so_far, digit| {
        if min >> digit & 1 == 1 { count[digit] & so_far } else { count[digit] | so_far }
    })
}
