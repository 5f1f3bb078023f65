//! Where a player can get stuck, wherever some moves cannot be taken back.

/// The moves between places that are numbered from 0. Getting somewhere may take luck, such as
/// steering a fall or finding a secret; getting out may not.
use crate::interrupt::checkpoint;

pub trait MoveGraph {
    fn place_count(&self) -> usize;

    /// Each place that one move from `place` might reach.
    fn for_each_possible_target(&self, place: usize, visit: impl FnMut(usize));

    /// Each place from which one move is sure to reach `place`.
    fn for_each_sure_source(&self, place: usize, visit: impl FnMut(usize));
}

/// The places that the player can get to from `start`, and from which all `exits` are out of reach.
pub fn traps(graph: &impl MoveGraph, start: usize, exits: Vec<usize>) -> Vec<usize> {
    let count = graph.place_count();
    let (mut visited, mut leads_out) = (Flood::new(count, vec![start]), Flood::new(count, exits));
    while let Some(place) = visited.pending.pop() {
        checkpoint();
        graph.for_each_possible_target(place, |to| visited.reach(to));
    }
    while let Some(place) = leads_out.pending.pop() {
        graph.for_each_sure_source(place, |from| leads_out.reach(from));
    }
    (0..count).filter(|&place| visited.seen[place] & !leads_out.seen[place]).collect()
}

/// Whether `next` leads from one of `starts` to each place.
pub fn closure(
    count: usize,
    starts: Vec<usize>,
    mut next: impl FnMut(usize, &mut dyn FnMut(usize)),
) -> Vec<bool> {
    let mut flood = Flood::new(count, starts);
    while let Some(place) = flood.pending.pop() {
        checkpoint();
        next(place, &mut |to| flood.reach(to));
    }
    flood.seen
}

struct Flood {
    seen: Vec<bool>,
    pending: Vec<usize>,
}

impl Flood {
    fn new(count: usize, starts: Vec<usize>) -> Self {
        let mut seen = vec![false; count];
        starts.iter().for_each(|&place| seen[place] = true);
        Self { seen, pending: starts }
    }

    #[inline(always)]
    fn reach(&mut self, place: usize) {
        if !std::mem::replace(&mut self.seen[place], true) {
            self.pending.push(place);
        }
    }
}
