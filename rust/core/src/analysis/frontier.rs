//! The priority queue of an A* search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;

/// Gives out the least entry first. A search packs its estimate into an entry's high bits, and what
/// breaks ties into the low ones, so that comparing two entries is one instruction.
#[derive(Default)]
pub struct Frontier {
    heap: BinaryHeap<Reverse<u64>>,
    /// The least entry pushed since the last pop. A search that heads for its goal usually takes
    /// that one next, so it is kept out of the heap.
    newest_best: Option<u64>,
}

impl Frontier {
    #[inline]
    pub fn push(&mut self, entry: u64) {
        match self.newest_best {
            None => self.newest_best = Some(entry),
            Some(best) => {
                self.heap.push(Reverse(best.max(entry)));
                self.newest_best = Some(best.min(entry));
            }
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u64> {
        let Some(best) = self.newest_best.take() else {
            return self.heap.pop().map(|least| least.0);
        };
        match self.heap.peek_mut() {
            Some(mut least) if least.0 < best => Some(replace(&mut least.0, best)),
            _ => Some(best),
        }
    }

    pub fn clear(&mut self) {
        self.heap.clear();
        self.newest_best = None;
    }
}
