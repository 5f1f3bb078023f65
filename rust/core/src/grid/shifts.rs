//! Sets of cells read from another origin, and moved against each other.

use std::iter::zip;
use std::ops::Range;

use super::{CellSet, Direction, Pos};

impl CellSet {
    /// Word `word` of the set as seen `offset` cells further on: bit `n` is cell `n + offset`.
    #[inline]
    pub fn word_at_offset(&self, word: usize, offset: isize) -> u64 {
        let first = word.wrapping_add_signed(offset >> 6);
        let read = |word: usize| u128::from(self.words().get(word).copied().unwrap_or(0));
        ((read(first) | read(first.wrapping_add(1)) << 64) >> (offset & 63)) as u64
    }

    /// A bit for each of `length` cells from `first` on, which must be fewer than 64. They may leave
    /// the map at either end, and `way` is east or south.
    #[inline]
    pub fn line(&self, first: Pos, way: Direction, length: i32) -> u64 {
        debug_assert!(length < 64 && matches!(way, Direction::East | Direction::South));
        let start = way.distance(Pos::default(), first);
        // Only the bits from `skipped` to `end` are on the map.
        let skipped = (-start).max(0);
        let end = length.min(self.size().along(way) - start);
        let index = self.size().index(first + way.offset() * skipped);
        if way.is_horizontal() {
            return self.word_at_offset(0, index as isize) << skipped & ((1 << end) - 1);
        }
        let cells = zip(skipped..end, (index..).step_by(self.size().stride()));
        cells.fold(0, |line, (place, cell)| line | u64::from(self.get(cell)) << place)
    }

    /// Changes each word by that of `other` as seen `offset` cells further on.
    #[inline]
    pub fn merge_at_offset(
        &mut self,
        other: &Self,
        offset: isize,
        merge: impl Fn(u64, u64) -> u64,
    ) {
        let words = self.words_mut();
        let ahead = offset >> 6;
        let shift = offset & 63;
        // Between these both words of `other` exist, and the compiler takes several at a time.
        let count = words.len() as isize;
        let start = (-ahead).clamp(0, count);
        let end = (count - 1 - ahead).clamp(start, count) as usize;
        let start = start as usize;
        let read = other.words().get(start.wrapping_add_signed(ahead)..).unwrap_or_default();
        for (word, &[low, high]) in zip(&mut words[start..end], read.array_windows()) {
            // Two shifts, since one by 64 would overflow.
            *word = merge(*word, low >> shift | high << 1 << (63 - shift));
        }
        for index in (0..start).chain(end..words.len()) {
            words[index] = merge(words[index], other.word_at_offset(index, offset));
        }
    }

    /// The members that have another `offset` cells further on.
    pub fn paired(&self, offset: usize) -> Self {
        let mut paired = self.clone();
        paired.merge_at_offset(self, offset as isize, |own, other| own & other);
        paired
    }

    /// The cells that have a member on one of their four sides.
    pub fn beside(&self) -> Self {
        let mut beside = Self::new(self.size());
        let stride = self.size().width as isize;
        for offset in [1, stride, -1, -stride] {
            beside.merge_at_offset(self, offset, |own, other| own | other);
        }
        beside
    }

    /// The cells at which [`Rect::square`](super::Rect::square) of this side lies wholly in the set.
    pub fn eroded(&self, side: i32) -> Self {
        self.fold_square(-side / 2..side - side / 2, |a, b| a & b)
    }

    /// The set with [`Rect::square`](super::Rect::square) of this side stamped on every member.
    pub fn dilated(&self, side: i32) -> Self {
        self.fold_square(side / 2 + 1 - side..side / 2 + 1, |a, b| a | b)
    }

    fn fold_square(&self, offsets: Range<i32>, fold: impl Fn(u64, u64) -> u64) -> Self {
        if offsets.len() == 1 {
            return self.clone();
        }
        // Rows and then columns take twice the side in shifts, where the square would take its area.
        let rows = self.fold_line(offsets.clone(), 1, &fold);
        rows.fold_line(offsets, self.size().width as isize, &fold)
    }

    fn fold_line(&self, offsets: Range<i32>, step: isize, fold: impl Fn(u64, u64) -> u64) -> Self {
        let mut folded = self.clone();
        for offset in offsets.filter(|&offset| offset != 0) {
            folded.merge_at_offset(self, offset as isize * step, &fold);
        }
        folded
    }
}
