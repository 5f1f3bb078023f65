use std::ops::Range;
use std::{array, iter};

use serde::{Deserialize, Serialize};
use wide::i8x16;

use super::{Pos, Rect, Size};
use crate::interrupt::checkpoint;

/// So many words are worth a look for a cancel.
const MANY_WORDS: usize = 256;

/// A set of cells, one bit each, in index order with no gap between rows.
///
/// Since a map's outermost ring is never floor, shifting the whole bit string by one cell or one
/// row moves every floor cell to its true neighbour, 64 cells an operation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellSet {
    size: Size,
    words: Vec<u64>,
}

/// Up to 64 cells of a set.
#[derive(Clone, Copy)]
pub struct Word {
    pub index: usize,
    pub bits: u64,
}

impl CellSet {
    pub fn new(size: Size) -> Self {
        Self::from_words(size, |_| 0)
    }

    /// Bits past the last cell are dropped.
    pub fn from_words(size: Size, word_at: impl FnMut(usize) -> u64) -> Self {
        // There is always a clear bit past the last cell, which ends every run.
        let last = size.cell_count() / 64;
        if last >= MANY_WORDS {
            checkpoint();
        }
        let mut words: Vec<u64> = (0..last + 1).map(word_at).collect();
        words[last] &= (1 << (size.cell_count() % 64)) - 1;
        Self { size, words }
    }

    pub fn from_cells(size: Size, cells: impl IntoIterator<Item = Pos>) -> Self {
        let mut set = Self::new(size);
        for cell in cells {
            set.insert(cell);
        }
        set
    }

    /// From one value for each cell.
    pub fn from_values<T>(size: Size, values: &[T], is_member: impl Fn(&T) -> bool) -> Self {
        Self::from_pairs(size, values, 0, |own, _| is_member(own))
    }

    /// From each cell's value, and that of the cell `offset` further on where there is one.
    pub fn from_pairs<T>(
        size: Size,
        values: &[T],
        offset: usize,
        is_member: impl Fn(&T, &T) -> bool,
    ) -> Self {
        let mut words = iter::zip(values.chunks(64), values[offset..].chunks(64))
            .map(|(own, others)| word_from_pairs(own, others, &is_member));
        Self::from_words(size, |_| words.next().unwrap_or(0))
    }

    /// One value for each cell.
    pub fn to_values<T: Copy>(&self, member: T, other: T) -> Vec<T> {
        // A table of the values for any four bits lets each step copy four at once.
        let value = |bits: usize, bit: usize| if bits >> bit & 1 == 1 { member } else { other };
        let fours: [[T; 4]; 16] = array::from_fn(|bits| array::from_fn(|bit| value(bits, bit)));
        let mut values = Vec::with_capacity(16 * self.words.len());
        for words in self.words.chunks(MANY_WORDS) {
            checkpoint();
            for &word in words {
                values.extend((0..16).map(|four| fours[(word >> (4 * four)) as usize % 16]));
            }
        }
        let mut values = values.into_flattened();
        values.truncate(self.size.cell_count());
        values
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The bits past the last cell must stay clear.
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// False outside the map.
    #[inline]
    pub fn contains(&self, cell: Pos) -> bool {
        self.size.contains(cell) && self.get(self.size.index(cell))
    }

    #[inline]
    pub fn insert(&mut self, cell: Pos) {
        self.set(self.size.index(cell));
    }

    #[inline]
    pub fn remove(&mut self, cell: Pos) {
        self.take(self.size.index(cell));
    }

    #[inline]
    pub fn get(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, index: usize) {
        self.words[index / 64] |= 1 << (index % 64);
    }

    /// Removes a cell and tells whether it was there.
    #[inline]
    pub fn take(&mut self, index: usize) -> bool {
        let word = &mut self.words[index / 64];
        let bit = 1 << (index % 64);
        let was_set = *word & bit != 0;
        *word &= !bit;
        was_set
    }

    #[inline(always)]
    pub fn insert_run(&mut self, run: Range<usize>) {
        self.change_run(run, |word, mask| *word |= mask);
    }

    #[inline(always)]
    pub fn remove_run(&mut self, run: Range<usize>) {
        self.change_run(run, |word, mask| *word &= !mask);
    }

    /// A short run always changes two words, which is faster than asking whether it crosses one.
    #[inline(always)]
    fn change_run(&mut self, run: Range<usize>, change: impl Fn(&mut u64, u64)) {
        match &mut self.words[run.start / 64..] {
            [low, high, ..] if run.len() < 64 => {
                let mask = u128::from((1_u64 << run.len()) - 1) << (run.start % 64);
                change(low, mask as u64);
                change(high, (mask >> 64) as u64);
            }
            _ => {
                for (word, mask) in masks(run) {
                    change(&mut self.words[word], mask);
                }
            }
        }
    }

    #[inline(always)]
    pub fn touches_run(&self, run: Range<usize>) -> bool {
        self.differs_in(run, 0)
    }

    /// Whether any cell of `run` differs from the bits of `usual`, which are all alike.
    #[inline(always)]
    fn differs_in(&self, run: Range<usize>, usual: u64) -> bool {
        match self.words.get(run.start / 64..run.start / 64 + 2) {
            Some(&[low, high]) if run.len() < 64 => {
                let bits = (u128::from(high) << 64 | u128::from(low)) >> (run.start % 64);
                (bits as u64 ^ usual) & ((1 << run.len()) - 1) != 0
            }
            _ => masks(run).any(|(word, mask)| (self.words[word] ^ usual) & mask != 0),
        }
    }

    /// The part outside the map is ignored.
    #[inline]
    pub fn insert_rect(&mut self, rect: Rect) {
        let rows = self.size.rows(rect);
        if rect.width == 1 {
            for row in rows {
                self.set(row.start);
            }
        } else {
            for row in rows {
                self.insert_run(row);
            }
        }
    }

    #[inline]
    pub fn remove_rect(&mut self, rect: Rect) {
        for row in self.size.rows(rect) {
            self.remove_run(row);
        }
    }

    /// Adds the cells of `rect` that are in the words which `word_at` gives.
    #[inline]
    pub fn insert_within(&mut self, rect: Rect, word_at: impl Fn(usize) -> u64) {
        for row in self.size.rows(rect) {
            for (word, mask) in masks(row) {
                self.words[word] |= word_at(word) & mask;
            }
        }
    }

    #[inline]
    pub fn touches(&self, rect: Rect) -> bool {
        // Most props take one cell, and furnishing asks this many thousand times.
        if rect.is_one_cell() { self.contains(rect.origin()) } else { self.touches_rows(rect) }
    }

    fn touches_rows(&self, rect: Rect) -> bool {
        self.size.rows(rect).any(|row| self.touches_run(row))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        iter::zip(&self.words, &other.words).any(|(word, other)| word & other != 0)
    }

    /// The part within `window` as a set of that size, but for its outermost ring.
    pub fn cropped(&self, window: Rect) -> Self {
        let mut part = Self::new(Size::new(window.width, window.height));
        let seen = window.grown(-1).intersection(self.size.rect());
        for (row, y) in self.size.rows(seen).zip(seen.y..) {
            let start = part.size.index(Pos::new(seen.x, y) - window.origin());
            for (word, mask) in masks(start..start + row.len()) {
                part.words[word] |=
                    self.word_at_offset(word, row.start as isize - start as isize) & mask;
            }
        }
        part
    }

    #[inline]
    pub fn covers(&self, rect: Rect) -> bool {
        if rect.is_one_cell() { self.contains(rect.origin()) } else { self.covers_rows(rect) }
    }

    fn covers_rows(&self, rect: Rect) -> bool {
        self.size.rect().encloses(rect) && !self.size.rows(rect).any(|row| self.differs_in(row, !0))
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(word, &bits)| {
            if word % MANY_WORDS == MANY_WORDS - 1 {
                checkpoint();
            }
            set_bits(word, bits)
        })
    }

    pub fn indices_in(&self, run: Range<usize>) -> impl Iterator<Item = usize> {
        masks(run).flat_map(|(word, mask)| set_bits(word, self.words[word] & mask))
    }

    pub fn indices_among(&self, Word { index, bits }: Word) -> impl Iterator<Item = usize> {
        set_bits(index, self.words[index] & bits)
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        self.indices().map(|index| self.size.pos(index))
    }

    pub fn cells_in(&self, rect: Rect) -> impl Iterator<Item = Pos> {
        self.size.rows(rect).flat_map(|row| self.indices_in(row)).map(|index| self.size.pos(index))
    }

    /// The first member within `run`.
    #[inline]
    pub fn first_in(&self, run: Range<usize>) -> Option<usize> {
        masks(run).find_map(|(word, mask)| set_bits(word, self.words[word] & mask).next())
    }

    /// The unbroken run of members that holds `index`.
    #[inline]
    pub fn run_at(&self, index: usize) -> Range<usize> {
        // The run starts after the last clear bit below `index`.
        let mut word = index / 64;
        let mut gaps = !self.words[word] & !(!0 << (index % 64));
        while gaps == 0 && word > 0 {
            word -= 1;
            gaps = !self.words[word];
        }
        word * 64 + (64 - gaps.leading_zeros() as usize)..self.run_end(index)
    }

    #[inline]
    fn run_end(&self, index: usize) -> usize {
        let mut word = index / 64;
        let mut gaps = !self.words[word] & !0 << (index % 64);
        // The clear bit past the last cell ends this at the latest.
        while gaps == 0 {
            word += 1;
            gaps = !self.words[word];
        }
        word * 64 + gaps.trailing_zeros() as usize
    }

    /// Every unbroken run of members, in order.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        // Runs start and end by turns, wherever a cell differs from the one before it.
        let mut word = 0;
        let mut changes = self.words.first().map_or(0, |bits| bits ^ bits << 1);
        let mut next_change = move || {
            while changes == 0 {
                word += 1;
                if word % MANY_WORDS == 0 {
                    checkpoint();
                }
                let bits = *self.words.get(word)?;
                changes = bits ^ (bits << 1 | self.words[word - 1] >> 63);
            }
            let bit = changes.trailing_zeros() as usize;
            changes &= changes - 1;
            Some(word * 64 + bit)
        };
        iter::from_fn(move || Some(next_change()?..next_change()?))
            .take_while(|run| run.start < self.size.cell_count())
    }

    pub fn inverted(&self) -> Self {
        Self::from_words(self.size, |word| !self.words[word])
    }

    pub fn with(mut self, other: &Self) -> Self {
        for (word, other) in iter::zip(&mut self.words, &other.words) {
            *word |= other;
        }
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        for (word, other) in iter::zip(&mut self.words, &other.words) {
            *word &= !other;
        }
        self
    }

    pub fn within(mut self, other: &Self) -> Self {
        for (word, other) in iter::zip(&mut self.words, &other.words) {
            *word &= other;
        }
        self
    }
}

/// A bit for each of up to 64 pairs of values.
#[inline]
fn word_from_pairs<T>(own: &[T], others: &[T], is_member: impl Fn(&T, &T) -> bool) -> u64 {
    // As bytes first, which the compiler can do many at a time.
    let mut bytes = [0; 64];
    for (byte, (own, other)) in iter::zip(&mut bytes, iter::zip(own, others)) {
        *byte = -i8::from(is_member(own, other));
    }
    let sixteens = bytes.as_chunks().0.iter().rev().map(|&it| i8x16::from(it).to_bitmask());
    sixteens.fold(0, |word, bits| word << 16 | u64::from(bits))
}

/// Each word that a run crosses, with the run's bits in it.
#[inline]
fn masks(run: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let mut start = run.start;
    iter::from_fn(move || {
        if start >= run.end {
            return None;
        }
        let word = start / 64;
        let length = (run.end - start).min(64);
        // Bits that belong to the next word are shifted out.
        let mask = !0 >> (64 - length) << (start % 64);
        start = (word + 1) * 64;
        Some((word, mask))
    })
}

/// The index of each cell in one word.
#[inline]
fn set_bits(word: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let bit = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(word * 64 + bit)
    })
}
