//! The method for a tangled flow: all rooms are spread out at once, and then joined. Once a tree of
//! corridors stands, the order of the ways round each room leaves every other way a path.

use std::rc::Rc;

use glam::Vec2;
use petgraph::unionfind::UnionFind;

use super::board::FlowBoard;
use super::form::{Plot, RoomForm};
use super::join::CorridorLimits;
use super::problem::FlowProblem;
use super::springs::Springs;
use super::tutte::tutte_drawing;
use crate::analysis::planar::Dart;
use crate::grid::{Pos, Rect};
use crate::rng::Stream;
use crate::sorting::OrderBy;

const SWEEPS: i32 = 40;
/// How far a room may be moved off a place that is taken.
const NUDGE: i32 = 8;

pub struct Unfolding<'a> {
    pub problem: &'a FlowProblem<'a>,
    pub board: FlowBoard<'a>,
    pub rng: &'a mut Stream,
    /// The cells between two rooms, beyond what a corridor needs to pass with ease.
    pub spare: i32,
}

impl<'a> Unfolding<'a> {
    /// Fails with the room that it was stuck at.
    pub fn run(mut self) -> Result<FlowBoard<'a>, usize> {
        // No room will be put before a door, so a corridor need only get out.
        self.board.porch = self.problem.basics.corridor_width + self.board.wall.longer_side() - 1;
        let forms = self.choose_forms();
        let centres = self.spread(&forms);
        let mut rooms: Vec<usize> = (0..forms.len()).collect();
        // A room with a stair cannot be moved aside, so it goes first.
        let problem = self.problem;
        rooms
            .order_by(|&it| (problem.placed_plot(it).is_none(), problem.pinned_cell(it).is_none()));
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
    fn choose_forms(&mut self) -> Vec<Vec<Rc<RoomForm>>> {
        let mut all = Vec::new();
        for room in 0..self.board.plots.len() {
            let forms = self.problem.forms(room, &self.board, |_| true, true, self.rng);
            // Counts and twins are judged by the rooms that stand.
            self.board.plots[room] = Some(Plot { form: forms[0].clone(), origin: Pos::default() });
            all.push(forms);
        }
        self.board.plots.fill(None);
        all
    }

    /// The centre of each room.
    fn spread(&mut self, forms: &[Vec<Rc<RoomForm>>]) -> Vec<Vec2> {
        let size = vector(Pos::new(self.board.size.width, self.board.size.height));
        let pin = |room| Some((room, vector(self.problem.pinned_cell(room)?.cell)));
        let pins: Vec<(usize, Vec2)> = (0..forms.len()).filter_map(pin).collect();
        let corridor_with_walls =
            self.problem.basics.corridor_width + 2 * self.board.wall.longer_side();
        let mut springs = Springs {
            edges: &self.board.order.edges,
            centres: self.first_centres(size, &pins),
            extents: forms.iter().map(|turns| extent(turns)).collect(),
            size,
            spacing: (corridor_with_walls + 1 + self.spare) as f32,
            pins,
            keep_out: self.board.keep_out.iter().map(|&area| centre_and_extent(area)).collect(),
        };
        // The rooms find their space first. Squaring the ways earlier would jam them.
        for squareness in [0.0, 0.0, 0.5, 1.0] {
            for _ in 0..SWEEPS * (2 + self.spare) / 2 {
                springs.sweep(squareness);
            }
        }
        springs.centres
    }

    /// The flat drawing, scaled to the rooms and laid on the map.
    fn first_centres(&mut self, size: Vec2, pins: &[(usize, Vec2)]) -> Vec<Vec2> {
        let points = tutte_drawing(self.board.order);
        // Between two stairs it is turned and moved so that their rooms begin near them.
        let turn = match *pins {
            [(a, first), (b, second)] => {
                let drawn = points[b] - points[a];
                (second - first).rotate(Vec2::new(drawn.x, -drawn.y))
            }
            _ => vector(Pos::new(self.rng.range(-9, 9), self.rng.range(-9, 9))),
        };
        let turn = turn.normalize_or(Vec2::X);
        let radius =
            (self.problem.pitch as f32 * (points.len() as f32).sqrt()) * size.normalize() * 1.4;
        let middle = match *pins {
            [(a, first), (b, second)] => {
                (first + second - turn.rotate(points[a] + points[b]) * radius) * 0.5
            }
            _ => size * 0.5,
        };
        points.iter().map(|point| middle + turn.rotate(*point) * radius).collect()
    }

    fn plot_near(&mut self, room: usize, forms: &[Rc<RoomForm>], centres: &[Vec2]) -> Option<Plot> {
        if let Some(plot) = self.problem.placed_plot(room) {
            return Some(plot.clone());
        }
        let centre = cell(centres[room]);
        let order = self.board.order;
        // Of a template's turns, the one whose doors look towards the neighbours.
        let ends = order.ways_round[room].iter().flat_map(|&way| order.edges[way]);
        let offsets: Vec<Pos> = ends.map(|other| cell(centres[other]) - centre).collect();
        let form = forms.iter().min_by_key(|form| distance_from_doors(form, &offsets))?.clone();
        let is_free = |&origin: &Pos| {
            self.board.is_free(form.inner.moved(origin), &[])
                && self.board.has_clear_lanes(room, &Plot { form: form.clone(), origin })
        };
        let origin = match self.problem.pinned_cell(room) {
            Some(at) => (0..NUDGE)
                .filter_map(|_| self.problem.origin_over(at, &form, self.rng))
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
        let gap = self.gap(dart);
        let corridor_width = self.problem.basics.corridor_width;
        let max_length = self.problem.max_corridor_length;
        let near = gap + 16 + 4 * self.board.wall.longer_side();
        let far = 2 * gap + 4 * self.problem.pitch + 20;
        self.board.join(dart, CorridorLimits { corridor_width, max_length, max_cost: near })
            || self.board.join(dart, CorridorLimits { corridor_width, max_length, max_cost: far })
    }
}

/// Half the size that a room needs in any of its turns.
fn extent(turns: &[Rc<RoomForm>]) -> Vec2 {
    let sides = turns.iter().map(|form| Pos::new(form.inner.width, form.inner.height));
    // A corridor may have to go round a template to its door.
    let rim = if turns[0].shape.is_some() { 1.0 } else { 0.0 };
    sides.map(vector).fold(Vec2::ZERO, Vec2::max) * 0.5 + rim
}

/// The sum of the distances to some places, each from the nearest door. They count from the middle.
fn distance_from_doors(form: &RoomForm, offsets: &[Pos]) -> i32 {
    let mut sum = 0;
    for &offset in offsets {
        let goal = form.inner.center() + offset;
        let distances = form.ports.iter().map(|port| port.mouth.cells.center().manhattan(goal));
        sum += distances.min().unwrap_or(0);
    }
    sum
}

fn centre_and_extent(area: Rect) -> (Vec2, Vec2) {
    let extent = vector(Pos::new(area.width, area.height)) * 0.5;
    (vector(area.origin()) + extent, extent)
}

fn vector(cell: Pos) -> Vec2 {
    Vec2::new(cell.x as f32, cell.y as f32)
}

fn cell(point: Vec2) -> Pos {
    Pos::new(point.x as i32, point.y as i32)
}
