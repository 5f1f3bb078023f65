//! Where a way may leave a room, and whether a room still has space for the ways that wait.

use super::board::{FlowBoard, UndoPoint};
use super::form::{Plot, Port};
use crate::grid::{Direction, Rect};

/// For each way that must then share a side of the room with another.
const SHARED_SIDE_COST: i32 = 7;
/// For a door aside from the middle of its wall.
const OFF_MIDDLE_COST: i32 = 5;
/// For a wall that may not hold the way's gate, so that its corridor must bend.
const WRONG_WALL_COST: i32 = 16;

/// A port that a way may take.
#[derive(Clone, Copy)]
pub struct Exit {
    pub index: usize,
    pub port: Port,
    pub cost: i32,
}

/// The ports that are left to a way, clockwise.
struct PortRange {
    first: usize,
    length: usize,
    /// The dug ways before and after them. None if the way may take any port.
    ends: Option<[DugWay; 2]>,
}

/// The nearest dug way to one side of a way that waits.
#[derive(Clone, Copy)]
struct DugWay {
    port: usize,
    facing: Direction,
    /// How many other ways wait between the two.
    waiting: usize,
}

impl FlowBoard<'_> {
    /// The ports at which a way keeps its place among the room's others, and touches no floor but
    /// that of its two rooms.
    pub fn exits(&self, room: usize, way: usize) -> Vec<Exit> {
        let plot = self.plot(room);
        let range = self.port_range(room, way);
        let count = plot.form.ports.len();
        let mut is_taken = [false; 4];
        for port in self.order.ways_round[room].iter().filter_map(|&it| self.port_of(it, room)) {
            is_taken[plot.port(port).mouth.facing as usize] = true;
        }
        let mut exits = Vec::with_capacity(range.length);
        // Each way that waits on either hand needs a port too.
        let [before, behind] = range.ends.map_or([0; 2], |ends| ends.map(|end| end.waiting));
        for offset in before..range.length.saturating_sub(behind) {
            let index = (range.first + offset) % count;
            let port = plot.port(index);
            if !self.is_free(port.mouth.cells, &self.order.edges[way])
                || !self.may_take(room, &plot.form, way, index)
            {
                continue;
            }
            let facing = port.mouth.facing;
            let shared_sides = match range.ends {
                None => i32::from(is_taken[facing as usize]),
                Some([last, next]) => {
                    // For a side of its own, each way needs a quarter turn from the one before.
                    let turns_before = turns(last.facing, facing, offset > count / 2);
                    let turns_behind =
                        turns(facing, next.facing, range.length - offset > count / 2);
                    (before as i32 + 1 - turns_before).max(0)
                        + (behind as i32 + 1 - turns_behind).max(0)
                }
            };
            let mut cost = shared_sides * SHARED_SIDE_COST + self.off_middle_cost(plot, index);
            if !self.door_walls[way].allow(facing) {
                cost += WRONG_WALL_COST;
            }
            exits.push(Exit { index, port, cost });
        }
        exits
    }

    /// The exits whose wall may hold the way's door. A straight corridor has no other place for it.
    pub fn with_place_for_door(&self, exits: &[Exit], way: usize) -> Vec<Exit> {
        let may_hold = |exit: &Exit| self.door_walls[way].allow(exit.port.mouth.facing);
        exits.iter().copied().filter(may_hold).collect()
    }

    pub fn off_middle_cost(&self, plot: &Plot, port: usize) -> i32 {
        if self.centres_doors && plot.off_middle(port) > 0 { OFF_MIDDLE_COST } else { 0 }
    }

    /// Whether what was built since leaves each room a porch for each of its waiting ways.
    pub fn leaves_porches(&self, point: UndoPoint) -> bool {
        let Some(built) = self.built_since(point) else { return true };
        let mut near = self.unfinished().filter(|(_, inner)| {
            inner.grown(self.porch + 1 + self.wall.longer_side()).overlaps(built)
        });
        near.all(|(room, _)| self.has_porches(room))
    }

    /// Takes back what was built since, unless it [leaves porches](Self::leaves_porches).
    pub fn keep_if_porches_are_left(&mut self, point: UndoPoint) -> bool {
        let is_kept = self.leaves_porches(point);
        if !is_kept {
            self.undo(point);
        }
        is_kept
    }

    fn has_porches(&self, room: usize) -> bool {
        // A porch may run into the room that its way leads to.
        let joined: Vec<usize> = self.waiting(room).flat_map(|way| self.order.edges[way]).collect();
        for (index, way) in self.waiting(room).enumerate() {
            let range = self.port_range(room, way);
            // The first of the ways that share a range counts the porches for all of them.
            let wanted = match range.ends {
                Some([last, next]) if last.waiting == 0 => next.waiting + 1,
                None if index == 0 => joined.len() / 2,
                _ => continue,
            };
            if !self.fits_porches(room, &range, wanted, &joined) {
                return false;
            }
        }
        true
    }

    /// Whether so many porches fit side by side. Taking each first free one fits the most.
    fn fits_porches(
        &self,
        room: usize,
        range: &PortRange,
        wanted: usize,
        joined: &[usize],
    ) -> bool {
        debug_assert!(wanted > 0);
        let plot = self.plot(room);
        let mut found = 0;
        let mut last: Option<Rect> = None;
        for index in range.first..range.first + range.length {
            let mouth = plot.port(index % plot.form.ports.len()).mouth;
            let porch = mouth.cells.union(mouth.cells.moved(mouth.facing.offset() * self.porch));
            let touches_last = last.is_some_and(|last| last.padded(self.wall).overlaps(porch));
            if touches_last || !self.is_free(porch, joined) {
                continue;
            }
            last = Some(porch);
            found += 1;
            if found == wanted {
                return true;
            }
        }
        false
    }

    fn port_range(&self, room: usize, way: usize) -> PortRange {
        let count = self.plot(room).form.ports.len();
        let backwards = self.order.ways_round[room].len() - 1;
        // Only ways on a cycle can wall each other off, so only those must keep their order.
        if self.order.is_on_cycle[room]
            && let Some(last) = self.nearest_dug_way(room, way, backwards)
            && let Some(next) = self.nearest_dug_way(room, way, 1)
        {
            let length = (next.port + count - last.port - 1) % count;
            return PortRange { first: last.port + 1, length, ends: Some([last, next]) };
        }
        PortRange { first: 0, length: count, ends: None }
    }

    /// Goes round the room's ways from this one, `stride` places at a time.
    fn nearest_dug_way(&self, room: usize, way: usize, stride: usize) -> Option<DugWay> {
        let ways = &self.order.ways_round[room];
        debug_assert!(ways.contains(&way));
        let at = ways.iter().position(|&other| other == way)?;
        for steps in 1..ways.len() {
            if let Some(port) = self.port_of(ways[(at + steps * stride) % ways.len()], room) {
                let facing = self.plot(room).port(port).mouth.facing;
                return Some(DugWay { port, facing, waiting: steps - 1 });
            }
        }
        None
    }
}

/// The quarter turns clockwise from one side of a room to another.
fn turns(from: Direction, to: Direction, goes_round: bool) -> i32 {
    match (to as i32 - from as i32).rem_euclid(4) {
        0 if goes_round => 4,
        turns => turns,
    }
}
