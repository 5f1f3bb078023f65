//! Where a way may leave a room, and whether a room still has space for the ways that wait.

use super::board::{Board, Mark};
use super::form::Port;
use crate::grid::{Direction, Rect};

/// For each way that must then share a side of the room with another.
const SHARED_SIDE_COST: i32 = 7;

/// A port that a way may take.
#[derive(Clone, Copy)]
pub struct Exit {
    pub index: usize,
    pub port: Port,
    pub cost: i32,
}

/// The ports between two dug ways, clockwise.
struct Span {
    first: usize,
    length: usize,
    /// On either hand: the facing of the dug way, and how many other ways wait before it.
    ends: Option<[(Direction, i32); 2]>,
}

impl Board<'_> {
    /// The ports at which a way keeps its place among the room's others, and touches no floor but
    /// that of its two rooms.
    pub fn exits(&self, room: usize, way: usize) -> Vec<Exit> {
        let (plot, span, ends) = (self.plot(room), self.span(room, way), self.order.edges[way]);
        let count = plot.form.ports.len();
        let mut is_taken = [false; 4];
        for port in self.order.ways_round[room].iter().filter_map(|&it| self.port_of(it, room)) {
            is_taken[plot.port(port).mouth.facing as usize] = true;
        }
        let mut exits = Vec::with_capacity(span.length);
        // Each way that waits on either hand needs a port too.
        let [before, behind] = span.ends.map_or([0; 2], |ends| ends.map(|end| end.1 as usize));
        for offset in before..span.length.saturating_sub(behind) {
            let index = (span.first + offset) % count;
            let port = plot.port(index);
            if !self.is_free(port.mouth.cells, &ends) {
                continue;
            }
            let facing = port.mouth.facing;
            let shared = match span.ends {
                None => i32::from(is_taken[facing as usize]),
                Some([(last, before), (next, behind)]) => {
                    (before + 1 - turns(last, facing, offset > count / 2)).max(0)
                        + (behind + 1 - turns(facing, next, span.length - offset > count / 2))
                            .max(0)
                }
            };
            exits.push(Exit { index, port, cost: shared * SHARED_SIDE_COST });
        }
        exits
    }

    /// Whether what was built since leaves each room a porch for each of its waiting ways.
    pub fn leaves_porches(&self, mark: Mark) -> bool {
        let Some(built) = self.built_since(mark) else { return true };
        let mut near = self.unfinished().filter(|(_, inner)| {
            inner.grown(self.porch + 1 + self.wall.longer_side()).overlaps(built)
        });
        near.all(|(room, _)| self.has_porches(room))
    }

    /// Takes back what was built since, unless it [leaves porches](Self::leaves_porches).
    pub fn keep_if_porches_are_left(&mut self, mark: Mark) -> bool {
        let is_kept = self.leaves_porches(mark);
        if !is_kept {
            self.undo(mark);
        }
        is_kept
    }

    fn has_porches(&self, room: usize) -> bool {
        // A porch may run into the room that its way leads to.
        let joined: Vec<usize> = self.waiting(room).flat_map(|way| self.order.edges[way]).collect();
        self.waiting(room).all(|way| {
            let span = self.span(room, way);
            let wanted = match span.ends {
                Some([(_, 0), (_, behind)]) => behind as usize + 1,
                Some(_) => return true,
                None if self.waiting(room).next() == Some(way) => joined.len() / 2,
                None => return true,
            };
            let (plot, mut last) = (self.plot(room), None::<Rect>);
            let porches = (span.first..span.first + span.length).filter(|index| {
                let mouth = plot.port(index % plot.form.ports.len()).mouth;
                let porch =
                    mouth.cells.union(mouth.cells.moved(mouth.facing.offset() * self.porch));
                let is_free = last.is_none_or(|last| !last.padded(self.wall).overlaps(porch))
                    && self.is_free(porch, &joined);
                last = if is_free { Some(porch) } else { last };
                is_free
            });
            porches.take(wanted).count() == wanted
        })
    }

    fn span(&self, room: usize, way: usize) -> Span {
        let (plot, ways) = (self.plot(room), &self.order.ways_round[room]);
        let (count, at) =
            (plot.form.ports.len(), ways.iter().position(|&it| it == way).unwrap_or(0));
        let nearest = |stride: usize| {
            (1..ways.len()).find_map(|steps| {
                let port = self.port_of(ways[(at + steps * stride) % ways.len()], room)?;
                Some((port, (plot.port(port).mouth.facing, steps as i32 - 1)))
            })
        };
        match nearest(ways.len() - 1).zip(nearest(1)).filter(|_| self.order.is_on_cycle[room]) {
            Some(((last, before), (next, behind))) => Span {
                first: last + 1,
                length: (next + count - last - 1) % count,
                ends: Some([before, behind]),
            },
            None => Span { first: 0, length: count, ends: None },
        }
    }
}

/// The quarter turns clockwise from one side of a room to another.
fn turns(from: Direction, to: Direction, goes_round: bool) -> i32 {
    match (to as i32 - from as i32).rem_euclid(4) {
        0 if goes_round => 4,
        turns => turns,
    }
}
