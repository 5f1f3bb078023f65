//! Nearest points by Manhattan distance, with ties broken by index.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::ops::Range;

use crate::grid::Pos;
use crate::interrupt::checkpoint;

/// So many points are faster looked through than split.
const LEAF: usize = 24;

/// A k-d tree from which points can be removed. The middle of each range of `slots` splits it.
pub struct PointTree {
    slots: Vec<Slot>,
    slot_of_point: Vec<usize>,
}

struct Slot {
    at: Pos,
    point: usize,
    present: bool,
    present_in_subtree: usize,
}

impl PointTree {
    pub fn new(points: &[Pos]) -> Self {
        let slot = |(point, &at)| Slot { at, point, present: true, present_in_subtree: 0 };
        let mut slots: Vec<Slot> = points.iter().enumerate().map(slot).collect();
        arrange(&mut slots, true);
        let mut slot_of_point = vec![0; points.len()];
        slots.iter().enumerate().for_each(|(index, slot)| slot_of_point[slot.point] = index);
        Self { slots, slot_of_point }
    }

    pub fn is_empty(&self) -> bool {
        self.slots.get(self.slots.len() / 2).is_none_or(|root| root.present_in_subtree == 0)
    }

    pub fn contains(&self, point: usize) -> bool {
        self.slots[self.slot_of_point[point]].present
    }

    pub fn remove(&mut self, point: usize) {
        let target = self.slot_of_point[point];
        if !std::mem::take(&mut self.slots[target].present) {
            return;
        }
        let mut range = 0..self.slots.len();
        while range.contains(&target) {
            let middle = range.start + range.len() / 2;
            self.slots[middle].present_in_subtree -= 1;
            if range.len() <= LEAF {
                break;
            }
            range = if target < middle { range.start..middle } else { middle + 1..range.end };
        }
    }

    /// The distance and index of the remaining point nearest to point `from`, other than itself.
    pub fn nearest_to(&self, from: usize) -> Option<(i32, usize)> {
        checkpoint();
        let mut best = u64::MAX;
        self.search(0..self.slots.len(), true, &self.slots[self.slot_of_point[from]], &mut best);
        (best != u64::MAX).then_some(((best >> 32) as i32, best as u32 as usize))
    }

    /// `best` is a distance above an index.
    fn search(&self, range: Range<usize>, by_x: bool, from: &Slot, best: &mut u64) {
        let middle = range.start + range.len() / 2;
        if range.is_empty() || self.slots[middle].present_in_subtree == 0 {
            return;
        }
        let offer = |slot: &Slot| {
            let offer = (slot.at.manhattan(from.at) as u64) << 32 | slot.point as u64;
            select_unpredictable(slot.present & (slot.point != from.point), offer, u64::MAX)
        };
        if range.len() <= LEAF {
            *best = self.slots[range].iter().map(offer).fold(*best, u64::min);
            return;
        }
        let slot = &self.slots[middle];
        *best = offer(slot).min(*best);
        let gap = if by_x { from.at.x - slot.at.x } else { from.at.y - slot.at.y };
        let (low, high) = (range.start..middle, middle + 1..range.end);
        let (near, far) = if gap < 0 { (low, high) } else { (high, low) };
        self.search(near, !by_x, from, best);
        if u64::from(gap.unsigned_abs()) <= *best >> 32 {
            self.search(far, !by_x, from, best);
        }
    }
}

fn arrange(slots: &mut [Slot], by_x: bool) {
    let count = slots.len();
    if (1..=LEAF).contains(&count) {
        slots[count / 2].present_in_subtree = count;
    } else if count > 0 {
        let key = |slot: &Slot| if by_x { slot.at.x } else { slot.at.y };
        let (low, middle, high) = slots.select_nth_unstable_by_key(count / 2, key);
        middle.present_in_subtree = count;
        arrange(low, !by_x);
        arrange(high, !by_x);
    }
}

/// The closest pair of a joined and a waiting point, as points join one by one.
pub struct ClosestPairs {
    waiting: PointTree,
    /// Distance, rank, waiting point, joined point. An entry whose waiting point has joined since
    /// is only a lower bound, and is renewed when it comes to the top.
    offers: BinaryHeap<Reverse<(i32, usize, usize, usize)>>,
}

impl ClosestPairs {
    pub fn new(points: &[Pos]) -> Self {
        Self { waiting: PointTree::new(points), offers: BinaryHeap::with_capacity(points.len()) }
    }

    /// Among equally close pairs, the joined point of the lowest `rank` wins.
    pub fn join(&mut self, point: usize, rank: usize) {
        checkpoint();
        self.waiting.remove(point);
        self.offers.push(Reverse((0, rank, point, point)));
    }

    /// Stops offering a point that could not be joined.
    pub fn give_up(&mut self, point: usize) {
        self.waiting.remove(point);
    }

    /// The joined point, then the waiting one.
    pub fn closest(&mut self) -> Option<(usize, usize)> {
        while !self.waiting.is_empty() {
            let mut top = self.offers.peek_mut()?;
            let Reverse((_, rank, to, from)) = *top;
            if self.waiting.contains(to) {
                return Some((from, to));
            }
            let (distance, to) = self.waiting.nearest_to(from)?;
            *top = Reverse((distance, rank, to, from));
        }
        None
    }
}
