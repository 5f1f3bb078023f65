//! The heights that each terrace can still have.
//!
//! Links are difference constraints. So once no link narrows any interval further, every height
//! in an interval is part of some whole solution, and heights can be chosen one by one.

use std::collections::VecDeque;

use super::terraces::Terraces;
use crate::interrupt::checkpoint_at;
use crate::model::HeightRange;

#[derive(Clone)]
pub struct Intervals {
    /// For each terrace, its least and its greatest height.
    bounds: Vec<(i32, i32)>,
    /// The terraces whose neighbours have not been narrowed to match.
    pending: VecDeque<usize>,
}

impl Intervals {
    /// None if the links contradict each other, as round a cycle with one ramp in it.
    pub fn new(terraces: &Terraces, range: HeightRange, has_relief: bool) -> Option<Self> {
        let bounds = vec![(range.lowest, range.highest); terraces.count()];
        let mut intervals = Self { bounds, pending: VecDeque::new() };
        // Any other link allows its ends the same height, and so narrows nothing yet.
        if has_relief {
            intervals.pending.extend(0..terraces.count());
        }
        intervals.settle(terraces).then_some(intervals)
    }

    pub fn of(&self, terrace: usize) -> (i32, i32) {
        self.bounds[terrace]
    }

    pub fn allows(&self, terrace: usize, height: i32) -> bool {
        let (low, high) = self.of(terrace);
        (low..=high).contains(&height)
    }

    /// The height must be allowed.
    pub fn fix(&mut self, terraces: &Terraces, terrace: usize, height: i32) {
        debug_assert!(self.allows(terrace, height));
        if self.bounds[terrace] != (height, height) {
            self.bounds[terrace] = (height, height);
            self.pending.push_back(terrace);
            let is_solvable = self.settle(terraces);
            debug_assert!(is_solvable);
        }
    }

    /// False if an interval becomes empty. It ends, since each round narrows one or takes one off.
    fn settle(&mut self, terraces: &Terraces) -> bool {
        while let Some(terrace) = self.pending.pop_front() {
            checkpoint_at(terrace);
            let (low, high) = self.bounds[terrace];
            for link in terraces.links_of(terrace) {
                let known = self.bounds[link.to];
                let narrowed = (known.0.max(low + link.min), known.1.min(high + link.max));
                if narrowed.0 > narrowed.1 {
                    return false;
                }
                if narrowed != known {
                    self.bounds[link.to] = narrowed;
                    self.pending.push_back(link.to);
                }
            }
        }
        true
    }
}
