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
    let (is_waiting, is_drawn) = (vec![false; edges.len()], vec![false; neighbours.len()]);
    let mut drawing = Drawing { edges, neighbours, is_waiting, is_drawn };
    block.iter().for_each(|&edge| drawing.is_waiting[edge] = true);
    let edge = rng.pick(block)?;
    let [a, b] = edges[edge];
    let first =
        if rng.coin() { Dart { edge, from: a, to: b } } else { Dart { edge, from: b, to: a } };
    drawing.draw(&[first]);
    // A lone edge has one face, which runs along both its sides.
    let mut faces = vec![vec![first, reversed(&[first])[0]]];

    while let fragments @ [_, ..] = &drawing.fragments(block)[..] {
        let holds = |face: &Face, fragment: &Fragment| {
            fragment.contacts.iter().all(|&vertex| face.iter().any(|dart| dart.from == vertex))
        };
        let choices =
            |fragment: &Fragment| faces.iter().filter(|face| holds(face, fragment)).count();
        // A fragment with no choice goes first, or another might take its place.
        let fragment = fragments.iter().min_by_key(|fragment| choices(fragment).min(2))?;
        let fitting = (0..faces.len()).filter(|&face| holds(&faces[face], fragment));
        let face = fitting.max_by_key(|&face| faces[face].len() as i32 + rng.range(0, 2))?;
        let path = drawing.path_through(fragment)?;
        drawing.draw(&path);
        let halves = split(faces.swap_remove(face), &path)?;
        faces.extend(halves);
    }
    Some(faces)
}

fn reversed(path: &[Dart]) -> Vec<Dart> {
    path.iter().rev().map(|&Dart { edge, from, to }| Dart { edge, from: to, to: from }).collect()
}

fn split(mut face: Face, path: &[Dart]) -> Option<[Face; 2]> {
    let (start, end) = (path.first()?.from, path.last()?.to);
    let at_start = face.iter().position(|dart| dart.from == start)?;
    face.rotate_left(at_start);
    let (there, back) = face.split_at(face.iter().position(|dart| dart.from == end)?);
    Some([[there, &reversed(path)].concat(), [back, path].concat()])
}

/// A connected part that is not drawn yet.
struct Fragment {
    /// One of its edges, from a vertex that is drawn.
    first: Dart,
    /// The drawn vertices that it touches.
    contacts: Vec<usize>,
}

struct Drawing<'a> {
    edges: &'a [Edge],
    neighbours: &'a [Vec<(usize, usize)>],
    is_waiting: Vec<bool>,
    is_drawn: Vec<bool>,
}

impl Drawing<'_> {
    fn draw(&mut self, path: &[Dart]) {
        for dart in path {
            self.is_waiting[dart.edge] = false;
            (self.is_drawn[dart.from], self.is_drawn[dart.to]) = (true, true);
        }
    }

    fn darts_from(&self, from: usize) -> impl Iterator<Item = Dart> {
        let waiting = self.neighbours[from].iter().filter(|(edge, _)| self.is_waiting[*edge]);
        waiting.map(move |&(edge, to)| Dart { edge, from, to })
    }

    fn fragments(&self, block: &[usize]) -> Vec<Fragment> {
        let (mut fragments, mut is_seen) = (Vec::new(), vec![false; self.edges.len()]);
        for &edge in block.iter().filter(|&&edge| self.is_waiting[edge]) {
            let [a, b] = self.edges[edge];
            let (from, to) = if self.is_drawn[a] { (a, b) } else { (b, a) };
            if !self.is_drawn[from] || std::mem::replace(&mut is_seen[edge], true) {
                continue;
            }
            let (mut contacts, mut pending) = (vec![from], vec![to]);
            while let Some(vertex) = pending.pop() {
                if self.is_drawn[vertex] {
                    contacts.push(vertex);
                    continue;
                }
                let unseen = self
                    .darts_from(vertex)
                    .filter(|it| !std::mem::replace(&mut is_seen[it.edge], true));
                pending.extend(unseen.map(|dart| dart.to));
            }
            fragments.push(Fragment { first: Dart { edge, from, to }, contacts });
        }
        fragments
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
