//! An A* search for a corridor that a designer might have drawn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::mem::replace;

use crate::grid::{Direction, Pos, Rect, Size};
use crate::interrupt::checkpoint_at;
use crate::model::Map;

const DIG: i32 = 4;
const SHARED_FLOOR: i32 = 2;
const BEND: i32 = 6;
/// Digging right beside floor doubles a corridor, or opens a room's whole side.
const GRAZE: i32 = 40;
/// Digging one wall away from a corridor.
const PARALLEL: i32 = 6;
/// A search gives up after this many states, and as many again for each 16 cells between its ends.
const PATIENCE: usize = 2_000;
/// Bounds the memory of a search, however far apart its ends are.
const MAX_STATES: usize = 1 << 21;

/// How hard a search tries.
#[derive(Clone, Copy)]
pub struct Effort {
    /// A cell's cost in the estimate. Above [`DIG`], so the search heads for its goal and stays small.
    estimate: i32,
    /// In units of [`PATIENCE`].
    patience: usize,
}

impl Effort {
    pub const USUAL: Self = Self { estimate: 5, patience: 1 };
    pub const PATIENT: Self = Self { estimate: 6, patience: 2 };
    /// Grazes floor sooner than look for a way round it.
    pub const HEADLONG: Self = Self { estimate: DIG + 3 * GRAZE, patience: 64 };
}

/// A cell and the direction in which it was entered, ordered as the cells' indices are.
type State = u32;

/// Bits for a coordinate, and for a distance on a map.
const SIDE_BITS: u32 = 12;
const STATE_BITS: u32 = 2 * SIDE_BITS + 2;
const DISTANCE_BITS: u32 = SIDE_BITS + 1;
const MAX_ESTIMATE: i32 = (u64::MAX >> (DISTANCE_BITS + STATE_BITS)) as i32 - 1;

fn state_of(cell: Pos, heading: Direction) -> State {
    ((cell.y << SIDE_BITS | cell.x) as State) << 2 | heading as State
}

fn parts_of(state: State) -> (Pos, Direction) {
    let cell = (state >> 2) as i32;
    (Pos::new(cell % (1 << SIDE_BITS), cell >> SIDE_BITS), Direction::ALL[state as usize % 4])
}

/// A cell that a search has come to.
struct Visit {
    cell: Pos,
    /// For each heading: `i32::MAX` or its cost, and the heading before it.
    costs: [i32; 4],
    before: [Direction; 4],
}

pub struct Router {
    width: i32,
    clearance: i32,
    floor_cost: i32,
    visits: Vec<Visit>,
    /// For each cell of the map. It is never cleared, and counts only if the visit names that cell.
    visit_at: Vec<u32>,
    /// Each is an estimate, above the distance that is left, above a state.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Router {
    pub fn new(width: i32, clearance: i32, shares_floor: bool) -> Self {
        let floor_cost = if shares_floor { SHARED_FLOOR } else { DIG };
        let (visits, visit_at, queue) = Default::default();
        Self { width, clearance, floor_cost, visits, visit_at, queue }
    }

    /// The corridor's two ends, with its bends between them.
    pub fn route(&mut self, map: &Map, from: Pos, to: Pos, effort: Effort) -> Option<Vec<Pos>> {
        let size = map.size();
        if self.visit_at.len() != size.cell_count() {
            self.visit_at = vec![0; size.cell_count()];
            self.visits.reserve(256);
            self.queue.reserve(256);
        }
        self.visits.clear();
        self.queue.clear();
        self.visit(size, from).costs = [0; 4];
        self.queue.extend(Direction::ALL.map(|heading| Reverse(state_of(from, heading).into())));

        let patience = PATIENCE * (2 + from.manhattan(to) as usize / 16);
        let (patience, mut states) = ((patience * effort.patience).min(MAX_STATES), 4);
        // The best step is mostly the next to be taken, so it stays out of the queue.
        let (mut best, mut rounds) = (u64::MAX, 0);
        while let Some(entry) = self.least_with(replace(&mut best, u64::MAX)) {
            checkpoint_at(rounds);
            rounds += 1;
            let (cell, heading) = parts_of(entry as State % (1 << STATE_BITS));
            if cell == to {
                return Some(self.bends(size, from, to, heading));
            }
            if states > patience {
                break;
            }
            let entry_of = |cell: Pos, heading: Direction, cost: i32| {
                let left = cell.manhattan(to);
                let estimate = (cost + left * effort.estimate).min(MAX_ESTIMATE) as u64;
                (estimate << DISTANCE_BITS | left as u64) << STATE_BITS
                    | u64::from(state_of(cell, heading))
            };
            let cost = self.visit(size, cell).costs[heading as usize];
            if entry > entry_of(cell, heading, cost) {
                continue;
            }
            let bend_cost = self.bend_cost(map, cell, heading);
            for (turn, extra) in [(0, 0), (1, bend_cost), (3, bend_cost)] {
                let turned = heading.turned(turn);
                let next = cell.step(turned);
                let Some(step_cost) = self.step_cost(map, next, turned) else { continue };
                let (cost, visit) = (cost + extra + step_cost, self.visit(size, next));
                if cost < visit.costs[turned as usize] {
                    states += usize::from(visit.costs[turned as usize] == i32::MAX);
                    (visit.costs[turned as usize], visit.before[turned as usize]) = (cost, heading);
                    let entry = entry_of(next, turned, cost);
                    if best != u64::MAX {
                        self.queue.push(Reverse(entry.max(best)));
                    }
                    best = best.min(entry);
                }
            }
        }
        None
    }

    /// Takes the least of the queue and `entry`, which is `u64::MAX` for none.
    fn least_with(&mut self, entry: u64) -> Option<u64> {
        if entry == u64::MAX {
            return self.queue.pop().map(|least| least.0);
        }
        let least = self.queue.peek_mut().filter(|least| least.0 < entry);
        Some(least.map_or(entry, |mut least| replace(&mut least.0, entry)))
    }

    #[inline(always)]
    fn visit(&mut self, size: Size, cell: Pos) -> &mut Visit {
        let at = &mut self.visit_at[size.index(cell)];
        if self.visits.get(*at as usize).is_none_or(|visit| visit.cell != cell) {
            *at = self.visits.len() as u32;
            self.visits.push(Visit { cell, costs: [i32::MAX; 4], before: Direction::ALL });
        }
        &mut self.visits[*at as usize]
    }

    fn bends(&mut self, size: Size, from: Pos, to: Pos, mut heading: Direction) -> Vec<Pos> {
        let (mut cell, mut bends) = (to, vec![to]);
        // Each step back lowers the cost, down to nothing at the start.
        while cell != from {
            let before = self.visit(size, cell).before[heading as usize];
            cell = cell.step(heading.opposite());
            bends.extend((replace(&mut heading, before) != before).then_some(cell));
        }
        bends.push(from);
        bends.reverse();
        bends
    }

    pub fn clearance(&self) -> i32 {
        self.clearance
    }

    /// Whether the player's body could be here, once the rock is dug.
    #[inline]
    pub fn can_stand(&self, map: &Map, cell: Pos) -> bool {
        let body = Rect::square(cell, self.clearance);
        map.size().interior().encloses(body)
            && !map.sealed.as_ref().is_some_and(|walls| walls.touches(body))
    }

    /// None where the player's body could never pass.
    fn step_cost(&self, map: &Map, cell: Pos, heading: Direction) -> Option<i32> {
        if !self.can_stand(map, cell) {
            return None;
        }
        if self.is_plain(map) {
            return Some(self.plain_step_cost(map, cell, heading));
        }
        let interior = map.size().interior();
        let front = Rect::square(cell, self.width).pushed_into(interior).edge(heading);
        if map.floor.covers(front) {
            return Some(self.floor_cost);
        }
        let mut cost = DIG;
        for side in [heading.turned(1), heading.turned(3)] {
            let beside = front.edge(side).origin().step(side);
            if map.floor.contains(beside) {
                cost += GRAZE;
            } else if (1..map.wall_thickness.along(side))
                .any(|it| map.floor.contains(beside + side.offset() * it))
            {
                cost += GRAZE / 2;
            } else if map.is_corridor(beside.step(side)) {
                cost += PARALLEL;
            }
        }
        Some(cost + if self.width > 1 && map.floor.touches(front) { GRAZE } else { 0 })
    }

    fn is_plain(&self, map: &Map) -> bool {
        self.width == 1 && !map.has_thick_walls()
    }

    /// The same for the commonest case, in half the time.
    #[inline]
    fn plain_step_cost(&self, map: &Map, cell: Pos, heading: Direction) -> i32 {
        let (index, numbers) = (map.size().index(cell), map.room_numbers());
        let across = if heading.is_horizontal() { map.size().stride() } else { 1 };
        // Off the map's side, an index is that of the rock on its other side.
        let extra = |beside: usize, farther: usize| {
            let is_parallel =
                numbers.get(farther).is_some_and(|&it| (it == 0) & map.floor.get(farther));
            select_unpredictable(map.floor.get(beside), GRAZE, PARALLEL * i32::from(is_parallel))
        };
        let sides = extra(index + across, index + 2 * across)
            + extra(index - across, index.wrapping_sub(2 * across));
        select_unpredictable(map.floor.get(index), self.floor_cost, DIG + sides)
    }

    /// A new corridor that bends just short of other floor would break into it.
    fn bend_cost(&self, map: &Map, cell: Pos, heading: Direction) -> i32 {
        if self.is_plain(map) {
            let (ahead, side) = (cell.step(heading), heading.turned(1).offset());
            let cells = [ahead - side, ahead, ahead + side].map(|it| map.floor.contains(it));
            return BEND + GRAZE * i32::from(!map.floor.contains(cell) & (cells != [false; 3]));
        }
        let brush = Rect::square(cell, self.width);
        let ahead = brush.grown(1).edge(heading);
        let ahead =
            ahead.union(ahead.moved(heading.offset() * (map.wall_thickness.along(heading) - 1)));
        let grazes = !map.floor.covers(brush) && map.floor.touches(ahead);
        BEND + if grazes { GRAZE } else { 0 }
    }
}
