//! One sort for every type. The standard ones add some 8 KB to the library at each call.

use std::cmp::Ordering;

use crate::interrupt::{checkpoint, checkpoint_at};

pub trait OrderBy<T> {
    /// Stable, and asks for each key at most once.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> OrderBy<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() > 1 {
            let keys: Vec<K> = self.iter().inspect(|_| checkpoint()).map(key).collect();
            sort(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| self.swap(a, b));
        }
    }
}

#[inline(never)]
fn sort(
    count: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    let (mut sources, mut steps) = (Vec::from_iter(0..count as u32), 0);
    let mut step = || {
        steps += 1;
        checkpoint_at(steps);
    };
    sources.sort_by(|&a, &b| {
        step();
        compare(a as usize, b as usize)
    });
    // Each swap puts an item in its place, and carries the first round its cycle.
    for first in 0..count {
        let mut place = first;
        while let source = std::mem::replace(&mut sources[place], place as u32) as usize
            && source != first
        {
            step();
            swap(place, source);
            place = source;
        }
    }
}
