//! Where a player can get stuck, wherever some moves cannot be taken back.

/// The moves between places that are numbered from 0. Getting somewhere may take luck, such as
/// steering a fall or finding a secret; getting out may not.
pub trait MoveGraph {
    fn place_count(&self) -> usize;

    /// Each place that one move from `place` might reach.
    fn for_each_possible_target(&self, place: usize, visit: &mut dyn FnMut(usize));

    /// Each place from which one move is sure to reach `place`.
    fn for_each_sure_source(&self, place: usize, visit: &mut dyn FnMut(usize));
}

/// The places that the player can get to from `start`, and from which all `exits` are out of reach.
pub fn traps(graph: &impl MoveGraph, start: usize, exits: Vec<usize>) -> Vec<usize> {
    let count = graph.place_count();
    let visited =
        closure(count, vec![start], |place, visit| graph.for_each_possible_target(place, visit));
    let leads_out = closure(count, exits, |place, visit| graph.for_each_sure_source(place, visit));
    (0..count).filter(|&place| visited[place] && !leads_out[place]).collect()
}

/// Whether `next` leads from one of `starts` to each place.
pub fn closure(
    count: usize,
    mut starts: Vec<usize>,
    mut next: impl FnMut(usize, &mut dyn FnMut(usize)),
) -> Vec<bool> {
    let mut seen = vec![false; count];
    starts.iter().for_each(|&place| seen[place] = true);
    while let Some(place) = starts.pop() {
        next(place, &mut |to| {
            if !std::mem::replace(&mut seen[to], true) {
                starts.push(to);
            }
        });
    }
    seen
}
