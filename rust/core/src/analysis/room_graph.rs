//! How far apart rooms are on foot, as a small graph measured on the carved grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::rings::spread_labels;
use crate::grid::Pos;
use crate::map::Map;

/// A search gives up after this many rooms, which keeps many searches linear in the map's size.
const SEARCHED_ROOMS: usize = 64;

/// Each floor cell belongs to its nearest anchor; rooms whose cells touch share an edge.
pub struct RoomGraph {
    anchors: Vec<Pos>,
    edges: Vec<Vec<(usize, i32)>>,
    /// Scratch for [`Self::walk`]: `i32::MAX` between searches.
    best: Vec<i32>,
}

impl RoomGraph {
    pub fn new(map: &Map) -> Self {
        let (size, anchors) = (map.size(), map.anchors());
        let mut owners = vec![0; size.cell_count()];
        let mut steps = vec![0; size.cell_count()];
        let mut unclaimed = map.floor.clone();
        for (room, &anchor) in anchors.iter().enumerate() {
            owners[size.index(anchor)] = room as u32;
            unclaimed.remove(anchor);
        }
        let sources = anchors.iter().map(|&anchor| size.index(anchor) as u32).collect();
        spread_labels(&mut owners, &mut unclaimed, sources, |to, from| steps[to] = steps[from] + 1);

        let count = anchors.len();
        let mut graph =
            Self { anchors, edges: vec![Vec::new(); count], best: vec![i32::MAX; count] };
        let claimed = map.floor.clone().without(&unclaimed);
        for cell in claimed.indices() {
            for next in [cell + 1, cell + size.stride()] {
                if claimed.get(next) && owners[next] != owners[cell] {
                    let length = steps[cell] + 1 + steps[next];
                    graph.connect(owners[cell] as usize, owners[next] as usize, length);
                }
            }
        }
        graph
    }

    pub fn connect(&mut self, a: usize, b: usize, length: i32) {
        for (from, to) in [(a, b), (b, a)] {
            match self.edges[from].iter_mut().find(|(other, _)| *other == to) {
                Some((_, known)) => *known = length.min(*known),
                None => self.edges[from].push((to, length)),
            }
        }
    }

    /// The walk between two rooms, a lower bound if it is long, or `i32::MAX` if there is none.
    pub fn walk(&mut self, from: usize, to: usize) -> i32 {
        let left = |room: usize| self.anchors[room].manhattan(self.anchors[to]);
        let mut queue = BinaryHeap::from([Reverse((left(from), from))]);
        let mut touched = vec![from];
        self.best[from] = 0;
        let (mut searched, mut walk) = (0, i32::MAX);
        while let Some(Reverse((estimate, room))) = queue.pop() {
            if estimate > self.best[room] + left(room) {
                continue;
            }
            searched += 1;
            if room == to || searched > SEARCHED_ROOMS {
                walk = estimate;
                break;
            }
            for &(next, length) in &self.edges[room] {
                if self.best[room] + length < self.best[next] {
                    self.best[next] = self.best[room] + length;
                    touched.push(next);
                    queue.push(Reverse((self.best[next] + left(next), next)));
                }
            }
        }
        touched.into_iter().for_each(|room| self.best[room] = i32::MAX);
        walk
    }
}
