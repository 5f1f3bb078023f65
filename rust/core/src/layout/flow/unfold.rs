//! The method for a tangled flow: all rooms are spread out at once, and then joined. Once a tree of
//! corridors stands, the order of the ways round each room leaves every other way a path.

use std::rc::Rc;

use glam::Vec2;
use petgraph::unionfind::UnionFind;

use super::board::Board;
use super::brief::Brief;
use super::form::{Form, Plot};
use super::join::Tolerance;
use super::sketch::sketch;
use super::springs::Springs;
use crate::analysis::planar::Dart;
use crate::grid::{Pos, Rect};
use crate::rng::Stream;
use crate::sorting::OrderBy;

const SWEEPS: i32 = 40;
/// How far a room may be moved off a place that is taken.
const NUDGE: i32 = 8;

pub struct Unfolding<'a> {
    pub brief: &'a Brief<'a>,
    pub board: Board<'a>,
    pub rng: &'a mut Stream,
    /// The cells between two rooms, beyond what a corridor needs to pass with ease.
    pub spare: i32,
}

impl<'a> Unfolding<'a> {
    /// Fails with the room that it was stuck at.
    pub fn run(mut self) -> Result<Board<'a>, usize> {
        // No room will be put before a door, so a corridor need only get out.
        self.board.porch = self.brief.basics.corridor_width + self.board.wall.longer_side() - 1;
        let forms = self.cast();
        let centres = self.spread(&forms);
        let mut rooms: Vec<usize> = (0..forms.len()).collect();
        rooms.order_by(|&room| self.brief.stair_in(room).is_none());
        for room in rooms {
            let plot = self.plot_near(room, &forms[room], &centres).ok_or(room)?;
            self.board.place(room, plot);
        }
        for dart in self.tree_first() {
            if !self.join(dart) {
                return Err(dart.to);
            }
        }
        Ok(self.board)
    }

    /// The turns that each room may take.
    fn cast(&mut self) -> Vec<Vec<Rc<Form>>> {
        let mut all = Vec::new();
        for room in 0..self.board.plots.len() {
            let forms = self.brief.forms(room, &self.board, |_| true, true, self.rng);
            // Counts and twins are judged by the rooms that stand.
            self.board.plots[room] = Some(Plot { form: forms[0].clone(), origin: Pos::default() });
            all.push(forms);
        }
        self.board.plots.fill(None);
        all
    }

    fn spread(&mut self, forms: &[Vec<Rc<Form>>]) -> Vec<Vec2> {
        let size = vector(Pos::new(self.board.size.width, self.board.size.height));
        let extent = |turns: &Vec<Rc<Form>>| {
            let sides = turns.iter().map(|it| Pos::new(it.inner.width, it.inner.height));
            // A corridor may have to go round a template to its door.
            let rim = if turns[0].shape.is_some() { 1.0 } else { 0.0 };
            sides.map(vector).fold(Vec2::ZERO, Vec2::max) * 0.5 + rim
        };
        let pin = |room| Some((room, vector(self.brief.stair_in(room)?)));
        let pins: Vec<(usize, Vec2)> = (0..forms.len()).filter_map(pin).collect();
        let points = sketch(self.board.order);
        let turn = match pins[..] {
            [(a, first), (b, second)] => {
                let drawn = points[b] - points[a];
                (second - first).rotate(Vec2::new(drawn.x, -drawn.y))
            }
            _ => vector(Pos::new(self.rng.range(-9, 9), self.rng.range(-9, 9))),
        };
        let turn = turn.normalize_or(Vec2::X);
        let radius =
            (self.brief.pitch as f32 * (forms.len() as f32).sqrt()) * size.normalize() * 1.4;
        let middle = match pins[..] {
            [(a, first), (b, second)] => {
                (first + second - turn.rotate(points[a] + points[b]) * radius) * 0.5
            }
            _ => size * 0.5,
        };
        let mut springs = Springs {
            edges: &self.board.order.edges,
            centres: points.iter().map(|point| middle + turn.rotate(*point) * radius).collect(),
            extents: forms.iter().map(extent).collect(),
            size,
            spacing: (self.brief.basics.corridor_width
                + 1
                + 2 * self.board.wall.longer_side()
                + self.spare) as f32,
            pins,
        };
        for squareness in [0.0, 0.0, 0.5, 1.0] {
            (0..SWEEPS * (2 + self.spare) / 2).for_each(|_| springs.sweep(squareness));
        }
        springs.centres
    }

    fn plot_near(&mut self, room: usize, forms: &[Rc<Form>], centres: &[Vec2]) -> Option<Plot> {
        let (order, centre) = (self.board.order, cell(centres[room]));
        let walk_to_neighbours = |form: &&Rc<Form>| -> i32 {
            let ends = order.ways_round[room].iter().flat_map(|&way| order.edges[way]);
            let towards = ends.map(|other| form.inner.center() + cell(centres[other]) - centre);
            let doors = form.ports.iter().map(|port| port.mouth.cells.center());
            towards.filter_map(|goal| doors.clone().map(|door| door.manhattan(goal)).min()).sum()
        };
        let form = forms.iter().min_by_key(walk_to_neighbours)?.clone();
        let is_free = |origin: &Pos| self.board.is_free(form.inner.moved(*origin), &[]);
        let origin = match self.brief.stair_in(room) {
            Some(stair) => (0..NUDGE)
                .filter_map(|_| self.brief.origin_over(stair, &form, self.rng))
                .find(is_free),
            None => {
                let wanted = Rect::cell(centre - form.inner.center());
                (0..=NUDGE).flat_map(|nudge| wanted.grown(nudge).cells()).find(is_free)
            }
        }?;
        Some(Plot { form, origin })
    }

    /// The ways of the shortest tree, then the others; each from short to long.
    fn tree_first(&self) -> Vec<Dart> {
        let ways = self.board.order.edges.iter().enumerate();
        let mut darts: Vec<Dart> =
            ways.map(|(edge, &[from, to])| Dart { edge, from, to }).collect();
        darts.order_by(|&dart| self.gap(dart));
        let mut joined = UnionFind::new(self.board.plots.len());
        let (tree, others): (Vec<Dart>, Vec<Dart>) =
            darts.into_iter().partition(|dart| joined.union(dart.from, dart.to));
        [tree, others].concat()
    }

    fn gap(&self, dart: Dart) -> i32 {
        self.board.plot(dart.from).inner().gap_to(self.board.plot(dart.to).inner())
    }

    /// A near search is much the quicker, so that comes first.
    fn join(&mut self, dart: Dart) -> bool {
        let (brief, gap) = (self.brief, self.gap(dart));
        [gap + 16 + 4 * self.board.wall.longer_side(), 2 * gap + 4 * brief.pitch + 20]
            .into_iter()
            .any(|max_cost| {
                let (corridor_width, max_length) =
                    (brief.basics.corridor_width, brief.max_corridor_length);
                self.board.join(dart, Tolerance { corridor_width, max_length, max_cost })
            })
    }
}

fn vector(cell: Pos) -> Vec2 {
    Vec2::new(cell.x as f32, cell.y as f32)
}

fn cell(point: Vec2) -> Pos {
    Pos::new(point.x as i32, point.y as i32)
}
