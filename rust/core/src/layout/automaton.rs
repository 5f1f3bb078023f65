//! Noise and cellular smoothing, 64 cells an operation.

use std::iter::zip;

use crate::grid::CellSet;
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
    let [ones, twos] = sums_of_three(open, 1);
    let stride = open.size().width as isize;
    let ([one, carried_two], [two, four]) =
        (sums_of_three(&ones, stride), sums_of_three(&twos, stride));
    let count = open.words().len();
    let [open, inside_words, one, carried_two, two, four] =
        [open, inside, &one, &carried_two, &two, &four].map(|it| &it.words()[..count]);
    CellSet::from_words(inside.size(), |word| {
        // The binary digits of how many of the nine cells are open.
        let (carried_four, four) = (two[word] & carried_two[word], four[word]);
        let count =
            [one[word], two[word] ^ carried_two[word], four ^ carried_four, four & carried_four];
        (open[word] & at_least(count, 10 - birth) | !open[word] & at_least(count, 9 - survival))
            & inside_words[word]
    })
}

/// The low and the high digit of the sum of each cell and the two that are a `step` from it.
fn sums_of_three(cells: &CellSet, step: isize) -> [CellSet; 2] {
    let [mut low, mut high] = [cells.clone(), cells.clone()];
    low.merge_at_offset(cells, -step, |_, before| before);
    high.merge_at_offset(cells, step, |_, after| after);
    for ((a, b), &c) in zip(zip(low.words_mut(), high.words_mut()), cells.words()) {
        (*a, *b) = (*a ^ *b ^ c, *a & *b | c & (*a ^ *b));
    }
    [low, high]
}

#[inline]
fn at_least(count: [u64; 4], min: i32) -> u64 {
    (0..4).fold(!0, |so_far, digit| {
        let is_zero = ((min >> digit & 1) as u64).wrapping_sub(1);
        count[digit] & so_far | (count[digit] | so_far) & is_zero
    })
}
