//! Nearest points by Manhattan distance, with ties broken by index.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::grid::Pos;
use crate::interrupt::checkpoint;

/// It is faster to look through this many points than to split them.
const LEAF_SIZE: usize = 24;

/// A k-d tree from which points can be removed.
///
/// A subtree is a range of `slots`. Its middle slot is its root, and splits the others by x or by y,
/// in turns from level to level.
pub struct PointTree {
    slots: Vec<Slot>,
    slot_of_point: Vec<usize>,
}

struct Slot {
    at: Pos,
    point: usize,
    is_present: bool,
    /// Counted only in the root of a subtree. It lets a search skip one that is empty.
    present_in_subtree: usize,
}

fn root_of(subtree: &Range<usize>) -> usize {
    subtree.start + subtree.len() / 2
}

impl PointTree {
    pub fn new(points: &[Pos]) -> Self {
        let mut slots = Vec::with_capacity(points.len());
        for (point, &at) in points.iter().enumerate() {
            slots.push(Slot { at, point, is_present: true, present_in_subtree: 0 });
        }
        arrange(&mut slots, true);
        let mut slot_of_point = vec![0; points.len()];
        for (index, slot) in slots.iter().enumerate() {
            slot_of_point[slot.point] = index;
        }
        Self { slots, slot_of_point }
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty_in(&(0..self.slots.len()))
    }

    fn is_empty_in(&self, subtree: &Range<usize>) -> bool {
        subtree.is_empty() || self.slots[root_of(subtree)].present_in_subtree == 0
    }

    pub fn contains(&self, point: usize) -> bool {
        self.slots[self.slot_of_point[point]].is_present
    }

    /// Removing a point again does nothing.
    pub fn remove(&mut self, point: usize) {
        let slot = self.slot_of_point[point];
        if !self.slots[slot].is_present {
            return;
        }
        // The slot stays, since it may split a subtree. Each subtree that holds it counts one less.
        self.slots[slot].is_present = false;
        let mut subtree = 0..self.slots.len();
        while subtree.contains(&slot) {
            let root = root_of(&subtree);
            self.slots[root].present_in_subtree -= 1;
            if subtree.len() <= LEAF_SIZE {
                break;
            }
            subtree = if slot < root { subtree.start..root } else { root + 1..subtree.end };
        }
    }

    /// The distance and index of the remaining point nearest to point `from`, other than itself.
    pub fn nearest_to(&self, from: usize) -> Option<(i32, usize)> {
        checkpoint();
        let mut best = None;
        self.search(0..self.slots.len(), true, &self.slots[self.slot_of_point[from]], &mut best);
        best
    }

    /// Lowers `best` to the distance and index of any nearer point in `subtree`.
    fn search(
        &self,
        subtree: Range<usize>,
        by_x: bool,
        from: &Slot,
        best: &mut Option<(i32, usize)>,
    ) {
        if self.is_empty_in(&subtree) {
            return;
        }
        if subtree.len() <= LEAF_SIZE {
            for slot in &self.slots[subtree] {
                keep_if_nearer(slot, from, best);
            }
            return;
        }

        let root = root_of(&subtree);
        keep_if_nearer(&self.slots[root], from, best);
        let offset = from.at - self.slots[root].at;
        let gap = if by_x { offset.x } else { offset.y };
        let mut near_half = subtree.start..root;
        let mut far_half = root + 1..subtree.end;
        if gap >= 0 {
            std::mem::swap(&mut near_half, &mut far_half);
        }
        self.search(near_half, !by_x, from, best);
        // Everything in the far half is at least `gap` away. At just that, a lower index may still win.
        if best.is_none_or(|(distance, _)| gap.abs() <= distance) {
            self.search(far_half, !by_x, from, best);
        }
    }
}

#[inline]
fn keep_if_nearer(slot: &Slot, from: &Slot, best: &mut Option<(i32, usize)>) {
    let candidate = (slot.at.manhattan(from.at), slot.point);
    if best.is_none_or(|best| candidate < best) && slot.is_present && slot.point != from.point {
        *best = Some(candidate);
    }
}

/// Orders the slots as a subtree.
fn arrange(slots: &mut [Slot], by_x: bool) {
    let count = slots.len();
    if count == 0 {
        return;
    }
    if count > LEAF_SIZE {
        let key = |slot: &Slot| if by_x { slot.at.x } else { slot.at.y };
        let (low, _, high) = slots.select_nth_unstable_by_key(count / 2, key);
        arrange(low, !by_x);
        arrange(high, !by_x);
    }
    slots[count / 2].present_in_subtree = count;
}

/// The closest pair of a joined and a waiting point, as points join one by one.
pub struct ClosestPairs {
    waiting: PointTree,
    /// One for each joined point. A pair whose waiting point has joined since is only a lower bound,
    /// and is renewed when it comes to the top.
    pairs: BinaryHeap<Reverse<Pair>>,
}

/// Pairs are ordered by their fields, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    distance: i32,
    rank: usize,
    waiting: usize,
    joined: usize,
}

impl ClosestPairs {
    pub fn new(points: &[Pos]) -> Self {
        Self { waiting: PointTree::new(points), pairs: BinaryHeap::with_capacity(points.len()) }
    }

    /// Among equally close pairs, the joined point of the lowest `rank` wins.
    pub fn join(&mut self, point: usize, rank: usize) {
        checkpoint();
        self.waiting.remove(point);
        // A pair with itself is out of date at once, so its true partner is sought only when needed.
        self.pairs.push(Reverse(Pair { distance: 0, rank, waiting: point, joined: point }));
    }

    /// Stops offering a point that could not be joined.
    pub fn give_up(&mut self, point: usize) {
        self.waiting.remove(point);
    }

    /// The joined point, then the waiting one.
    pub fn closest(&mut self) -> Option<(usize, usize)> {
        // Each round returns, or brings one more pair up to date.
        while !self.waiting.is_empty() {
            let mut top = self.pairs.peek_mut()?;
            let Reverse(pair) = *top;
            if self.waiting.contains(pair.waiting) {
                return Some((pair.joined, pair.waiting));
            }
            let (distance, waiting) = self.waiting.nearest_to(pair.joined)?;
            debug_assert!(distance >= pair.distance, "an old pair is a lower bound");
            *top = Reverse(Pair { distance, waiting, ..pair });
        }
        None
    }
}
