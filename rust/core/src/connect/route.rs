//! An A* search for a corridor that a designer might have drawn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;

use super::costs::{Costs, DIG, GRAZE};
use crate::grid::{Direction, Pos, Size};
use crate::interrupt::checkpoint_at;
use crate::model::Map;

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
    pub const HASTY: Self = Self { patience: 1, ..Self::HEADLONG };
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
    /// For each heading: the cost of the step onto it, or 0 until that is known.
    steps: [u8; 4],
}

/// With rows of a power of two, a column of [`Router::visit_at`] would share one line of the cache.
const ROW_PADDING: usize = 16;
const BARRED: u8 = u8::MAX;

pub struct Router {
    pub costs: Costs,
    /// Of all its searches.
    pub rounds: u64,
    visits: Vec<Visit>,
    /// For each cell of the map. It is never cleared, and counts only if the visit names that cell.
    visit_at: Vec<u32>,
    /// Each is an estimate, above the distance that is left, above a state.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Router {
    pub fn new(costs: Costs) -> Self {
        let (visits, visit_at, queue) = Default::default();
        Self { costs, rounds: 0, visits, visit_at, queue }
    }

    /// The corridor's two ends, with its bends between them.
    pub fn route(&mut self, map: &Map, from: Pos, to: Pos, effort: Effort) -> Option<Vec<Pos>> {
        let (size, costs) = (map.size(), self.costs);
        let places = (size.stride() + ROW_PADDING) * size.height as usize;
        if self.visit_at.len() != places {
            self.visit_at = vec![0; places];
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
        let mut best = u64::MAX;
        while let Some(entry) = self.least_with(replace(&mut best, u64::MAX)) {
            checkpoint_at(self.rounds as usize);
            self.rounds += 1;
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
            let bend_cost = costs.bend(map, cell, heading);
            for (turn, extra) in [(0, 0), (1, bend_cost), (3, bend_cost)] {
                let turned = heading.turned(turn);
                let next = cell.step(turned);
                let visit = self.visit(size, next);
                let step = &mut visit.steps[turned as usize];
                if *step == 0 {
                    *step = costs.step(map, next, turned).map_or(BARRED, |cost| cost as u8);
                }
                let cost = cost + extra + i32::from(*step);
                if *step != BARRED && cost < visit.costs[turned as usize] {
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
        let at = &mut self.visit_at[size.index(cell) + ROW_PADDING * cell.y as usize];
        if self.visits.get(*at as usize).is_none_or(|visit| visit.cell != cell) {
            *at = self.visits.len() as u32;
            self.visits.push(Visit {
                cell,
                costs: [i32::MAX; 4],
                before: Direction::ALL,
                steps: [0; 4],
            });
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
}
