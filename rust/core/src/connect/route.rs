//! An A* search for a corridor that a designer might have drawn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::grid::{Direction, Pos, Rect};
use crate::interrupt::checkpoint;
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

/// A cell's index and the direction in which it was entered.
type State = u32;

pub struct Router {
    width: i32,
    clearance: i32,
    floor_cost: i32,
    /// Each state's cost and the state before it.
    visited: FxHashMap<State, (i32, State)>,
    /// Each is an estimate, above what is left of it, above a state.
    queue: BinaryHeap<Reverse<u128>>,
}

impl Router {
    pub fn new(width: i32, clearance: i32, shares_floor: bool) -> Self {
        let floor_cost = if shares_floor { SHARED_FLOOR } else { DIG };
        Self {
            width,
            clearance,
            floor_cost,
            visited: FxHashMap::default(),
            queue: BinaryHeap::new(),
        }
    }

    /// The corridor's two ends, with its bends between them.
    pub fn route(&mut self, map: &Map, from: Pos, to: Pos, effort: Effort) -> Option<Vec<Pos>> {
        let size = map.size();
        let state_of =
            |cell: Pos, heading: Direction| (size.index(cell) * 4 + heading as usize) as State;
        let parts_of =
            |state: State| (size.pos(state as usize / 4), Direction::ALL[state as usize % 4]);
        // Clearing takes as long as the table is large, so one long search must not slow the rest.
        self.visited.clear();
        self.visited.shrink_to(1024);
        self.visited.reserve(400);
        self.queue.clear();
        for start in Direction::ALL.map(|heading| state_of(from, heading)) {
            self.visited.insert(start, (0, start));
            self.queue.push(Reverse(start.into()));
        }

        let patience = PATIENCE * (2 + from.manhattan(to) as usize / 16);
        let patience = (patience * effort.patience).min(MAX_STATES);
        while let Some(Reverse(entry)) = self.queue.pop() {
            checkpoint();
            let (estimate, left, state) =
                ((entry >> 64) as i32, (entry >> 32) as i32, entry as State);
            let ((cell, heading), cost) = (parts_of(state), estimate - left);
            if cell == to {
                let before =
                    |state: &State| Some(self.visited[state].1).filter(|before| before != state);
                let path: Vec<_> =
                    std::iter::successors(Some(state), before).map(parts_of).collect();
                let bends =
                    path.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| pair[1].0);
                return Some([to].into_iter().chain(bends).chain([from]).rev().collect());
            }
            if self.visited.len() > patience {
                break;
            }
            if cost > self.visited[&state].0 {
                continue;
            }
            let bend_cost = self.bend_cost(map, cell, heading);
            for (turn, extra) in [(0, 0), (1, bend_cost), (3, bend_cost)] {
                let heading = heading.turned(turn);
                let next = cell.step(heading);
                let Some(step_cost) = self.step_cost(map, next, heading) else { continue };
                let (cost, next_state) = (cost + extra + step_cost, state_of(next, heading));
                match self.visited.entry(next_state) {
                    Entry::Occupied(known) if known.get().0 <= cost => continue,
                    entry => entry.insert_entry((cost, state)),
                };
                let left = next.manhattan(to) * effort.estimate;
                let [estimate, left] = [cost + left, left].map(|it| u128::from(it as u32));
                self.queue.push(Reverse(estimate << 64 | left << 32 | u128::from(next_state)));
            }
        }
        None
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
        let extra = |side: Direction| {
            let (grazes, farther) = (map.floor.contains(cell.step(side)), cell + side.offset() * 2);
            if grazes { GRAZE } else { PARALLEL * i32::from(map.is_corridor(farther)) }
        };
        if map.floor.contains(cell) {
            self.floor_cost
        } else {
            DIG + extra(heading.turned(1)) + extra(heading.turned(3))
        }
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
