//! Which rooms are joined, and how the corridors between them run.

pub mod corridor;
mod costs;
pub mod delaunay;
mod door_route;
mod few_neighbours;
mod hints;
pub mod loops;
pub mod passage;
pub mod passage_search;
pub mod pin_doors;
pub mod repair;
mod route;
pub mod sockets;
mod tunnel;

pub use hints::JoinHints;

use crate::analysis::nearest::{ClosestPairs, PointTree};
use crate::grid::Pos;
use crate::rng::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connection {
    /// Each room to the one placed before it.
    Chain,
    /// A chain from room 0 through the others in random order.
    ShuffledChain,
    /// Prim's tree from room 0: the least total length.
    SpanningTree,
    /// Each room to its nearest, which usually leaves islands.
    Nearest,
}

impl Connection {
    /// The pairs to link, in digging order.
    pub fn pairs(self, points: &[Pos], rng: &mut Stream) -> Vec<(usize, usize)> {
        if points.is_empty() {
            return Vec::new();
        }
        match self {
            Self::Chain => (1..points.len()).map(|room| (room - 1, room)).collect(),
            Self::ShuffledChain => {
                let mut order: Vec<usize> = (0..points.len()).collect();
                rng.shuffle(&mut order[1..]);
                order.windows(2).map(|pair| (pair[0], pair[1])).collect()
            }
            Self::SpanningTree => spanning_tree(points),
            Self::Nearest => each_to_its_nearest(points),
        }
    }
}

fn spanning_tree(points: &[Pos]) -> Vec<(usize, usize)> {
    let mut pairs = ClosestPairs::new(points);
    let mut tree = Vec::with_capacity(points.len());
    pairs.join(0, 0);
    while let Some((from, to)) = pairs.closest() {
        tree.push((from, to));
        // Of two equally close rooms, the one that joined the tree first gets the link.
        pairs.join(to, tree.len());
    }
    debug_assert_eq!(tree.len(), points.len() - 1);
    tree
}

fn each_to_its_nearest(points: &[Pos]) -> Vec<(usize, usize)> {
    let tree = PointTree::new(points);
    let mut pairs = Vec::with_capacity(points.len());
    for room in 0..points.len() {
        if let Some((_, nearest)) = tree.nearest_to(room) {
            pairs.push((room, nearest));
        }
    }
    pairs
}
