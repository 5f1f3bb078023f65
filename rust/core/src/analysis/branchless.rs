//! A list for the innermost loops of searches.

use std::ops::Deref;

/// Whether a search has already seen a neighbour is a toss-up, so the processor often mispredicts
/// `if is_new { list.push(item) }`. This list writes every item, and counts only the wanted ones.
pub struct BranchlessList<T> {
    /// One longer than the capacity, so that a full list has a place for an unwanted item.
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> BranchlessList<T> {
    /// The list never grows beyond `capacity`.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: vec![T::default(); capacity + 1], len: 0 }
    }

    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, item: T) {
        self.items[self.len] = item;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.push_if(true, item);
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn into_vec(mut self) -> Vec<T> {
        self.items.truncate(self.len);
        self.items
    }
}

impl<T> Deref for BranchlessList<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
