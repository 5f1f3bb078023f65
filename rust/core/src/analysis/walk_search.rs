//! The walk between two rooms, by an A* search of the graph of rooms.

use super::frontier::Frontier;
use crate::grid::Pos;
use crate::interrupt::checkpoint;

/// A search gives up after this many rooms, which keeps many searches linear in the map's size.
pub const MAX_SEARCHED_ROOMS: usize = 64;
const NO_WALK: i32 = i32::MAX;

pub struct WalkSearch {
    nodes: Vec<Node>,
    /// Empty between searches. An entry is an estimate above a node.
    frontier: Frontier,
    /// The nodes whose `steps` the running search must reset.
    touched: Vec<u32>,
}

struct Node {
    anchor: Pos,
    /// The shortest walk here that the running search knows; [`NO_WALK`] between searches.
    steps: i32,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    length: i32,
}

impl WalkSearch {
    /// A node for each anchor, and no edges.
    pub fn new(anchors: &[Pos]) -> Self {
        let node = |&anchor: &Pos| Node { anchor, steps: NO_WALK, edges: Vec::new() };
        let nodes = anchors.iter().map(node).collect();
        Self { nodes, frontier: Frontier::default(), touched: Vec::new() }
    }

    /// Two nodes keep one edge, the shortest.
    pub fn add_edge(&mut self, a: usize, b: usize, length: i32) {
        debug_assert!(length >= self.nodes[a].anchor.manhattan(self.nodes[b].anchor));
        for (from, to) in [(a, b as u32), (b, a as u32)] {
            let edges = &mut self.nodes[from].edges;
            match edges.iter_mut().find(|edge| edge.to == to) {
                Some(edge) => edge.length = edge.length.min(length),
                None => edges.push(Edge { to, length }),
            }
        }
    }

    /// A lower bound if the search gives up, and `i32::MAX` if there is no walk.
    pub fn walk(&mut self, from: usize, to: usize) -> i32 {
        checkpoint();
        let walk = self.search(from as u32, to as u32);
        // Resetting only what was touched keeps a short search cheap in a large graph.
        self.frontier.clear();
        for node in self.touched.drain(..) {
            self.nodes[node as usize].steps = NO_WALK;
        }
        walk
    }

    /// No edge is shorter than the Manhattan distance between its anchors, so an estimate is
    /// never too high, and the least one is a lower bound of the walk.
    fn search(&mut self, from: u32, to: u32) -> i32 {
        let goal = self.nodes[to as usize].anchor;
        self.reach(from, 0, goal);
        let mut searched = 0;
        while let Some(entry) = self.frontier.pop() {
            let estimate = (entry >> 32) as i32;
            let node = entry as u32;
            let Node { anchor, steps, .. } = self.nodes[node as usize];
            // A shorter walk to this node was found after the entry was made.
            if estimate > steps + anchor.manhattan(goal) {
                continue;
            }
            searched += 1;
            if node == to || searched > MAX_SEARCHED_ROOMS {
                return estimate;
            }
            for index in 0..self.nodes[node as usize].edges.len() {
                let edge = self.nodes[node as usize].edges[index];
                self.reach(edge.to, steps + edge.length, goal);
            }
        }
        NO_WALK
    }

    /// Queues a node, unless a walk to it of at most so many `steps` is known.
    #[inline]
    fn reach(&mut self, index: u32, steps: i32, goal: Pos) {
        let node = &mut self.nodes[index as usize];
        if steps < node.steps {
            node.steps = steps;
            self.touched.push(index);
            let estimate = steps + node.anchor.manhattan(goal);
            self.frontier.push((estimate as u64) << 32 | u64::from(index));
        }
    }
}
