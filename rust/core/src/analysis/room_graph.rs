//! How far apart rooms are on foot, as a small graph measured on the carved grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::spreading::spread;
use super::walk_table::WalkTable;
use crate::grid::Pos;
use crate::interrupt::checkpoint;
use crate::model::Map;
use crate::sorting::OrderBy;

/// A search gives up after this many rooms, which keeps many searches linear in the map's size.
const SEARCHED_ROOMS: usize = 64;
const UNCLAIMED: u64 = u64::MAX;
const ROCK: u64 = u64::MAX - 1;

/// Each floor cell belongs to its nearest anchor; rooms whose cells touch share an edge.
pub struct RoomGraph {
    /// In [`Pos::tiled_order`], so that a search stays within a little memory.
    nodes: Vec<Node>,
    node_of_room: Vec<u32>,
    /// In place of the edges, where no search would give up.
    table: Option<WalkTable>,
    /// Scratch for [`Self::walk`]. An entry of the queue is an estimate above a node.
    queue: BinaryHeap<Reverse<u64>>,
    touched: Vec<u32>,
}

struct Node {
    anchor: Pos,
    /// `i32::MAX` between searches.
    best: i32,
    edges: Vec<(u32, i32)>,
}

impl RoomGraph {
    pub fn new(map: &Map) -> Self {
        let size = map.size();
        let mut rooms: Vec<(Pos, usize)> = map.anchors().into_iter().zip(0..).collect();
        rooms.order_by(|(anchor, _)| anchor.tiled_order());
        let nodes = rooms
            .iter()
            .map(|&(anchor, _)| Node { anchor, best: i32::MAX, edges: Vec::new() })
            .collect();
        let mut graph = Self {
            nodes,
            node_of_room: vec![0; rooms.len()],
            table: (rooms.len() <= SEARCHED_ROOMS)
                .then(|| WalkTable::new(rooms.len(), size.cell_count()))
                .flatten(),
            queue: BinaryHeap::new(),
            touched: Vec::new(),
        };

        // Each cell's node above its steps from that, so that one number is handed on.
        let walkable = map.walkable();
        let mut claims = walkable.to_values(UNCLAIMED, ROCK);
        for (&(anchor, room), node) in rooms.iter().zip(0..) {
            (claims[size.index(anchor)], graph.node_of_room[room]) = (u64::from(node) << 32, node);
        }
        let anchors = rooms.iter().map(|&(anchor, _)| size.index(anchor));
        spread(&mut claims, size, anchors, UNCLAIMED, |claim| claim + 1);

        walkable.indices().for_each(|cell| {
            let (own, beside) = (claims[cell], [claims[cell + 1], claims[cell + size.stride()]]);
            let is_foreign = |other: u64| (other != ROCK) & (other >> 32 != own >> 32);
            if is_foreign(beside[0]) | is_foreign(beside[1]) {
                for other in beside.into_iter().filter(|&other| is_foreign(other)) {
                    let length = (own + 1 + other) as i32;
                    graph.connect_nodes((own >> 32) as u32, (other >> 32) as u32, length);
                }
            }
        });
        graph.table.iter_mut().for_each(|table| table.shorten_through(0..rooms.len()));
        graph
    }

    pub fn connect(&mut self, a: usize, b: usize, length: i32) {
        let [a, b] = [a, b].map(|room| self.node_of_room[room]);
        self.connect_nodes(a, b, length);
        self.table.iter_mut().for_each(|table| table.shorten_through([a as usize, b as usize]));
    }

    fn connect_nodes(&mut self, a: u32, b: u32, length: i32) {
        if let Some(table) = &mut self.table {
            return table.note(a as usize, b as usize, length);
        }
        for (from, to) in [(a, b), (b, a)] {
            let edges = &mut self.nodes[from as usize].edges;
            match edges.iter_mut().find(|(other, _)| *other == to) {
                Some((_, known)) => *known = length.min(*known),
                None => edges.push((to, length)),
            }
        }
    }

    /// The walk between two rooms, a lower bound if it is long, or `i32::MAX` if there is none.
    pub fn walk(&mut self, from: usize, to: usize) -> i32 {
        if let Some(table) = &self.table {
            return table.walk(self.node_of_room[from] as usize, self.node_of_room[to] as usize);
        }
        checkpoint();
        let (to, goal) = (self.node_of_room[to], self.nodes[self.node_of_room[to] as usize].anchor);
        self.offer(self.node_of_room[from], 0, goal);
        let (mut searched, mut walk) = (0, i32::MAX);
        while let Some(Reverse(entry)) = self.queue.pop() {
            let (estimate, index) = ((entry >> 32) as i32, entry as u32);
            let Node { anchor, best, .. } = self.nodes[index as usize];
            if estimate > best + anchor.manhattan(goal) {
                continue;
            }
            searched += 1;
            if index == to || searched > SEARCHED_ROOMS {
                walk = estimate;
                break;
            }
            for edge in 0..self.nodes[index as usize].edges.len() {
                let (next, length) = self.nodes[index as usize].edges[edge];
                self.offer(next, best + length, goal);
            }
        }
        self.queue.clear();
        self.touched.drain(..).for_each(|index| self.nodes[index as usize].best = i32::MAX);
        walk
    }

    #[inline]
    fn offer(&mut self, index: u32, steps: i32, goal: Pos) {
        let node = &mut self.nodes[index as usize];
        if steps < node.best {
            node.best = steps;
            self.touched.push(index);
            self.queue.push(Reverse(
                ((steps + node.anchor.manhattan(goal)) as u64) << 32 | u64::from(index),
            ));
        }
    }
}
