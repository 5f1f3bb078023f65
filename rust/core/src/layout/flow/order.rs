//! The order in which a graph's rooms and ways are built, and in which the ways leave each room.
//! Both follow one flat drawing of the graph, so no way is ever walled off from its far end.
//!
//! A *block* is a bridge, or a largest part of the graph that no single room cuts in two. A *branch*
//! is all that hangs on a room outside its block.

use std::collections::VecDeque;

use super::shelling::{Ear, Shelling};
use crate::analysis::blocks::{Edge, blocks, neighbours};
use crate::analysis::planar::{self, Dart, Face};
use crate::analysis::traps::closure;
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// The drawings of a tangled block among which the easiest is taken.
const DRAWINGS: usize = 5;
/// Rooms that are more ways off than this exert no pull.
const MAX_PULL_HOPS: i32 = 3;

pub struct BuildOrder {
    pub edges: Vec<Edge>,
    pub root: usize,
    pub steps: Vec<BuildStep>,
    /// Each room's ways; clockwise, if it is on a cycle.
    pub ways_round: Vec<Vec<usize>>,
    pub is_on_cycle: Vec<bool>,
    /// How much the corridors of its worst block have to stretch.
    pub tension: i32,
}

pub enum BuildStep {
    /// Adds the dart's way and the room that it leads to.
    Grow { dart: Dart, goals: Vec<Goal> },
    /// Joins two rooms that stand, and so closes a face.
    Close { dart: Dart, face: Face },
}

/// A room that stands, and that a new one must get back to. The first is the end of its own ear.
#[derive(Clone, Copy)]
pub struct Goal {
    /// The last of the ways there.
    pub dart: Dart,
    pub hops: i32,
}

impl BuildStep {
    pub fn dart(&self) -> Dart {
        let (Self::Grow { dart, .. } | Self::Close { dart, .. }) = self;
        *dart
    }
}

impl BuildOrder {
    /// None if the graph cannot lie flat. It must be connected.
    pub fn new(
        room_count: usize,
        edges: Vec<Edge>,
        root: Option<usize>,
        rng: &mut Stream,
    ) -> Option<Self> {
        let neighbours = neighbours(room_count, &edges);
        let mut blocks = blocks(&neighbours);
        rng.shuffle(&mut blocks);
        // Cycles are the hardest to fit, so they get the first pick of the space.
        blocks.order_by(|block| std::cmp::Reverse(block.len()));
        let busiest = (0..room_count).max_by_key(|&room| neighbours[room].len())?;
        let has_cycle = blocks.first().is_some_and(|block| block.len() > 1);
        let mut planner = Planner {
            is_placed: vec![false; room_count],
            is_dug: vec![false; edges.len()],
            order: Self {
                edges,
                root: root.unwrap_or(busiest),
                steps: Vec::new(),
                ways_round: vec![Vec::new(); room_count],
                is_on_cycle: vec![false; room_count],
                tension: 0,
            },
            neighbours,
            blocks,
            rng,
        };
        // Unless the stairs decide, the level begins with its largest block or its busiest room.
        let start = if root.is_none() && has_cycle {
            let block = planner.blocks.remove(0);
            planner.add_cycles(&block, None)?
        } else {
            planner.is_placed[planner.order.root] = true;
            vec![planner.order.root]
        };
        planner.add_branches(start)?;
        debug_assert!(planner.is_placed.iter().all(|&it| it), "every room has a step");
        debug_assert!(planner.order.steps.len() == planner.is_dug.len(), "each way has one step");
        Some(planner.order)
    }
}

struct Planner<'a> {
    order: BuildOrder,
    neighbours: Vec<Vec<(usize, usize)>>,
    /// Those that have no steps yet.
    blocks: Vec<Vec<usize>>,
    is_placed: Vec<bool>,
    is_dug: Vec<bool>,
    rng: &'a mut Stream,
}

impl Planner<'_> {
    /// Adds all that hangs on these rooms, nearest first.
    fn add_branches(&mut self, rooms: Vec<usize>) -> Option<()> {
        let mut queue = VecDeque::from(rooms);
        while let Some(from) = queue.pop_front() {
            let edges = &self.order.edges;
            let touches =
                |block: &mut Vec<usize>| block.iter().any(|&it| edges[it].contains(&from));
            for block in self.blocks.extract_if(.., touches).collect::<Vec<_>>() {
                let [edge] = block[..] else {
                    queue.extend(self.add_cycles(&block, Some(from))?);
                    continue;
                };
                let to = self.order.edges[edge].into_iter().find(|&end| end != from)?;
                self.order.ways_round[from].push(edge);
                self.order.ways_round[to].push(edge);
                self.add(BuildStep::Grow { dart: Dart { edge, from, to }, goals: Vec::new() });
                queue.push_back(to);
            }
        }
        Some(())
    }

    /// Returns the block's rooms.
    fn add_cycles(&mut self, block: &[usize], entry: Option<usize>) -> Option<Vec<usize>> {
        let shelling = self.easiest_shelling(block, entry)?;
        self.order.tension = self.order.tension.max(shelling.tension(&self.branch_sizes(block)));
        let first = shelling.ears[0].face[0].from;
        if entry.is_none() {
            self.order.root = first;
        }
        self.is_placed[first] = true;
        // An ear's first dart leaves a room that stands, and each later one a room that it adds.
        let new_darts = shelling.ears.iter().flat_map(|ear| &ear.darts()[1..]);
        let rooms: Vec<usize> = [first].into_iter().chain(new_darts.map(|it| it.from)).collect();
        for &room in &rooms {
            self.order.ways_round[room].extend(shelling.ways_round(room));
            self.order.is_on_cycle[room] = true;
        }
        for ear in shelling.ears {
            // A closed face has no space left, so what must lie inside it is built first.
            self.add_branches(ear.inner_branches.clone())?;
            let (&last, growing) = ear.darts().split_last()?;
            for (index, &dart) in growing.iter().enumerate() {
                let mut goals = vec![Goal { dart: last, hops: (growing.len() - index) as i32 }];
                goals.extend(self.later_goals(dart.to, block, &ear));
                self.add(BuildStep::Grow { dart, goals });
            }
            self.add(BuildStep::Close { dart: last, face: ear.face });
        }
        Some(rooms)
    }

    fn add(&mut self, step: BuildStep) {
        let Dart { edge, from, to } = step.dart();
        debug_assert!(self.is_placed[from] && !self.is_dug[edge]);
        debug_assert_eq!(self.is_placed[to], matches!(step, BuildStep::Close { .. }));
        self.is_dug[edge] = true;
        self.is_placed[to] = true;
        self.order.steps.push(step);
    }

    fn easiest_shelling(&mut self, block: &[usize], entry: Option<usize>) -> Option<Shelling> {
        let branches = self.branch_sizes(block);
        let mut best: Option<Shelling> = None;
        for _ in 0..DRAWINGS {
            let faces = planar::faces(&self.order.edges, &self.neighbours, block, self.rng)?;
            let shelling = Shelling::new(faces, entry, &branches, self.rng)?;
            let tension = shelling.tension(&branches);
            if tension == 0 {
                return Some(shelling);
            }
            if best.as_ref().is_none_or(|best| tension < best.tension(&branches)) {
                best = Some(shelling);
            }
        }
        best
    }

    /// For each room of a block, how many rooms hang on it outside the block.
    fn branch_sizes(&self, block: &[usize]) -> Vec<usize> {
        let mut sizes = vec![0; self.neighbours.len()];
        let exits = |room: usize| self.neighbours[room].iter().filter(|it| !block.contains(&it.0));
        for room in block.iter().flat_map(|&edge| self.order.edges[edge]) {
            if sizes[room] == 0 && exits(room).next().is_some() {
                let branch = closure(sizes.len(), vec![room], |room, visit| {
                    for &(_, next) in exits(room) {
                        visit(next);
                    }
                });
                sizes[room] = branch.into_iter().filter(|&is_in| is_in).count() - 1;
            }
        }
        sizes
    }

    /// The rooms that stand and that later ears will join to this one.
    fn later_goals(&self, room: usize, block: &[usize], ear: &Ear) -> Vec<Goal> {
        let mut goals = Vec::new();
        let mut seen = vec![room];
        let mut queue = VecDeque::from([(room, 1)]);
        while let Some((from, hops)) = queue.pop_front() {
            for &(edge, to) in &self.neighbours[from] {
                let is_later = !self.is_dug[edge] && ear.darts().iter().all(|it| it.edge != edge);
                if !is_later || !block.contains(&edge) || seen.contains(&to) {
                    continue;
                }
                seen.push(to);
                if self.is_placed[to] {
                    goals.push(Goal { dart: Dart { edge, from, to }, hops });
                } else if hops < MAX_PULL_HOPS {
                    queue.push_back((to, hops + 1));
                }
            }
        }
        goals
    }
}
