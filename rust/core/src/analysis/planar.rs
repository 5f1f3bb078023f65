//! Lays a graph flat, after Demoucron, Malgrange and Pertuiset: start from a cycle, and draw one
//! path at a time through a face that holds all that its part of the graph is attached to.

use std::collections::VecDeque;

use super::blocks::{Edge, blocks, neighbours};
use crate::rng::Stream;

/// An edge, walked from one of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dart {
    pub edge: usize,
    pub from: usize,
    pub to: usize,
}

impl Dart {
    fn reversed(self) -> Self {
        Self { edge: self.edge, from: self.to, to: self.from }
    }
}

/// A walk round it, with the face on the right.
pub type Face = Vec<Dart>;

pub fn is_flat(vertex_count: usize, edges: &[Edge]) -> bool {
    let neighbours = neighbours(vertex_count, edges);
    let mut cyclic = blocks(&neighbours).into_iter().filter(|block| block.len() > 1);
    cyclic.all(|block| faces(edges, &neighbours, &block, &mut Stream::new(0)).is_some())
}

/// The edges of a least part of the graph that cannot lie flat; none if all of it can.
pub fn tangle(vertex_count: usize, edges: &[Edge]) -> Option<Vec<usize>> {
    let is_flat = |kept: &[usize]| {
        is_flat(vertex_count, &kept.iter().map(|&edge| edges[edge]).collect::<Vec<_>>())
    };
    let mut pending: Vec<usize> = (0..edges.len()).collect();
    if is_flat(&pending) {
        return None;
    }
    // Each round finds the first edge with which the earlier ones and the needed ones cross.
    let mut needed = Vec::new();
    while is_flat(&needed) {
        let lengths: Vec<usize> = (1..=pending.len()).collect();
        let flat =
            lengths.partition_point(|&length| is_flat(&[&needed, &pending[..length]].concat()));
        needed.push(*pending.get(flat)?);
        pending.truncate(flat);
    }
    Some(needed)
}

/// The faces of a block with a cycle, in one of the ways it can lie; none if it cannot.
pub fn faces(
    edges: &[Edge],
    neighbours: &[Vec<(usize, usize)>],
    block: &[usize],
    rng: &mut Stream,
) -> Option<Vec<Face>> {
    let mut embedding = Embedding::new(edges, neighbours, block);
    let edge = rng.pick(block)?;
    let [from, to] = edges[edge];
    let forward = Dart { edge, from, to };
    let first = if rng.coin() { forward } else { forward.reversed() };
    embedding.draw(&[first]);
    // A lone edge has one face, which runs along both its sides.
    let mut faces = vec![vec![first, first.reversed()]];

    // Each round draws at least one edge.
    while let fragments @ [_, ..] = &embedding.fragments(block)[..] {
        let choices = |fragment: &Fragment| faces.iter().filter(|face| fragment.fits(face)).count();
        // A fragment with no choice goes first, or another might take its place.
        let fragment = fragments.iter().min_by_key(|fragment| choices(fragment).min(2))?;
        let fitting = (0..faces.len()).filter(|&face| fragment.fits(&faces[face]));
        // A long face has the most space. If no face fits, the block cannot lie flat.
        let face = fitting.max_by_key(|&face| faces[face].len() as i32 + rng.range(0, 2))?;
        let path = embedding.path_through(fragment)?;
        embedding.draw(&path);
        let halves = split(faces.swap_remove(face), &path)?;
        faces.extend(halves);
    }
    debug_assert_eq!(
        embedding.is_drawn.iter().filter(|&&is_drawn| is_drawn).count() + faces.len(),
        block.len() + 2,
        "Euler's formula holds for every flat drawing"
    );
    Some(faces)
}

/// The two faces into which a path between two of its vertices cuts a face.
fn split(mut face: Face, path: &[Dart]) -> Option<[Face; 2]> {
    let start = path.first()?.from;
    let end = path.last()?.to;
    let at_start = face.iter().position(|dart| dart.from == start)?;
    face.rotate_left(at_start);
    let (there, back) = face.split_at(face.iter().position(|dart| dart.from == end)?);
    let reversed: Vec<Dart> = path.iter().rev().map(|dart| dart.reversed()).collect();
    Some([[there, &reversed].concat(), [back, path].concat()])
}

/// A connected part that is not drawn yet.
struct Fragment {
    /// One of its edges, from a vertex that is drawn.
    first: Dart,
    /// The drawn vertices that it touches.
    contacts: Vec<usize>,
}

impl Fragment {
    fn fits(&self, face: &Face) -> bool {
        self.contacts.iter().all(|&vertex| face.iter().any(|dart| dart.from == vertex))
    }
}

/// How much of a block is drawn.
struct Embedding<'a> {
    edges: &'a [Edge],
    neighbours: &'a [Vec<(usize, usize)>],
    /// For each edge, whether it is the block's and still to be drawn.
    is_waiting: Vec<bool>,
    /// For each vertex.
    is_drawn: Vec<bool>,
}

impl<'a> Embedding<'a> {
    fn new(edges: &'a [Edge], neighbours: &'a [Vec<(usize, usize)>], block: &[usize]) -> Self {
        let mut is_waiting = vec![false; edges.len()];
        for &edge in block {
            is_waiting[edge] = true;
        }
        Self { edges, neighbours, is_waiting, is_drawn: vec![false; neighbours.len()] }
    }

    fn draw(&mut self, path: &[Dart]) {
        for dart in path {
            debug_assert!(self.is_waiting[dart.edge], "an edge is drawn once");
            self.is_waiting[dart.edge] = false;
            self.is_drawn[dart.from] = true;
            self.is_drawn[dart.to] = true;
        }
    }

    fn darts_from(&self, from: usize) -> impl Iterator<Item = Dart> {
        let waiting = self.neighbours[from].iter().filter(|(edge, _)| self.is_waiting[*edge]);
        waiting.map(move |&(edge, to)| Dart { edge, from, to })
    }

    fn fragments(&self, block: &[usize]) -> Vec<Fragment> {
        let mut fragments = Vec::new();
        let mut is_seen = vec![false; self.edges.len()];
        for &edge in block.iter().filter(|&&edge| self.is_waiting[edge]) {
            let [from, to] = self.edges[edge];
            let forward = Dart { edge, from, to };
            let first = if self.is_drawn[from] { forward } else { forward.reversed() };
            if self.is_drawn[first.from] && !is_seen[edge] {
                fragments.push(self.fragment_from(first, &mut is_seen));
            }
        }
        fragments
    }

    /// Follows the waiting edges from `first` up to the vertices that are drawn, and marks them seen.
    fn fragment_from(&self, first: Dart, is_seen: &mut [bool]) -> Fragment {
        is_seen[first.edge] = true;
        let mut contacts = vec![first.from];
        let mut pending = vec![first.to];
        while let Some(vertex) = pending.pop() {
            if self.is_drawn[vertex] {
                contacts.push(vertex);
                continue;
            }
            for dart in self.darts_from(vertex) {
                if !is_seen[dart.edge] {
                    is_seen[dart.edge] = true;
                    pending.push(dart.to);
                }
            }
        }
        Fragment { first, contacts }
    }

    /// A shortest one from its first edge to another of its contacts, which a block always has.
    fn path_through(&self, &Fragment { first, .. }: &Fragment) -> Option<Vec<Dart>> {
        let mut came_by = vec![None; self.neighbours.len()];
        let mut queue = VecDeque::from([first]);
        while let Some(dart) = queue.pop_front() {
            if dart.to == first.from || came_by[dart.to].is_some() {
                continue;
            }
            came_by[dart.to] = Some(dart);
            if self.is_drawn[dart.to] {
                let mut path: Vec<Dart> =
                    std::iter::successors(Some(dart), |it| came_by[it.from]).collect();
                path.reverse();
                return Some(path);
            }
            queue.extend(self.darts_from(dart.to));
        }
        None
    }
}
