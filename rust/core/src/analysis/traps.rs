//! Where a player can get stuck, wherever some moves cannot be taken back.

use crate::interrupt::checkpoint;

/// The moves between places that are numbered from 0. Getting somewhere may take luck, such as
/// steering a fall or finding a secret; getting out may not.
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

    // Forwards from the start: everywhere that the player might end up.
    let mut visited = Flood::new(count, vec![start]);
    while let Some(place) = visited.pending.pop() {
        checkpoint();
        graph.for_each_possible_target(place, |to| visited.reach(to));
    }

    // Backwards from the exits: everywhere that the player is sure to get out of.
    let mut leads_out = Flood::new(count, exits);
    while let Some(place) = leads_out.pending.pop() {
        graph.for_each_sure_source(place, |from| leads_out.reach(from));
    }

    (0..count).filter(|&place| visited.seen[place] && !leads_out.seen[place]).collect()
}

/// Whether `next` leads from one of `starts` to each place, in any number of moves.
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
    /// The places that were seen, but whose moves were not yet followed.
    pending: Vec<usize>,
}

impl Flood {
    fn new(count: usize, starts: Vec<usize>) -> Self {
        let mut seen = vec![false; count];
        for &place in &starts {
            seen[place] = true;
        }
        Self { seen, pending: starts }
    }

    #[inline(always)]
    fn reach(&mut self, place: usize) {
        if !self.seen[place] {
            self.seen[place] = true;
            self.pending.push(place);
        }
    }
}
