//! An A* search for a corridor that a designer might have drawn.
//!
//! Bends cost extra, so a state of the search is a cell and the heading with which it was entered.

use super::costs::{Costs, DIG, GRAZE};
use crate::analysis::frontier::Frontier;
use crate::grid::{Direction, Pos, Size};
use crate::interrupt::checkpoint_at;
use crate::model::Map;

/// A search may find twice this many states, and this many more for each 16 cells between its ends.
const STATE_BUDGET: usize = 2_000;
/// Bounds the memory of a search, however far apart its ends are.
const MAX_STATES: usize = 1 << 21;

/// How hard a search tries.
#[derive(Clone, Copy)]
pub struct Effort {
    /// A cell's cost in the estimate. Above [`DIG`], so the search heads for its goal and stays small.
    cost_per_cell: i32,
    /// Multiplies [`STATE_BUDGET`].
    budget_factor: usize,
}

impl Effort {
    pub const USUAL: Self = Self { cost_per_cell: 5, budget_factor: 1 };
    pub const THOROUGH: Self = Self { cost_per_cell: 6, budget_factor: 2 };
    /// Grazes floor rather than look for a way round it.
    pub const GREEDY: Self = Self { cost_per_cell: DIG + 3 * GRAZE, budget_factor: 64 };
    /// Greedy, and gives up early.
    pub const HASTY: Self = Self { budget_factor: 1, ..Self::GREEDY };

    fn max_states(self, from: Pos, to: Pos) -> usize {
        let budgets = 2 + from.manhattan(to) as usize / 16;
        (STATE_BUDGET * budgets * self.budget_factor).min(MAX_STATES)
    }
}

#[derive(Clone, Copy)]
struct State {
    cell: Pos,
    heading: Direction,
}

/// Bits for a coordinate, for a state, and for a distance on a map.
const SIDE_BITS: u32 = 12;
const STATE_BITS: u32 = 2 * SIDE_BITS + 2;
const DISTANCE_BITS: u32 = SIDE_BITS + 1;
const MAX_ESTIMATE: i32 = (u64::MAX >> (DISTANCE_BITS + STATE_BITS)) as i32 - 1;

impl State {
    /// States are ordered by row, then column, then heading.
    fn to_bits(self) -> u64 {
        let cell = self.cell.y << SIDE_BITS | self.cell.x;
        (cell as u64) << 2 | self.heading as u64
    }

    fn of_entry(entry: u64) -> Self {
        let cell = ((entry % (1 << STATE_BITS)) >> 2) as i32;
        let cell = Pos::new(cell % (1 << SIDE_BITS), cell >> SIDE_BITS);
        Self { cell, heading: Direction::ALL[entry as usize % 4] }
    }

    /// Its entry in the frontier: the lowest estimate comes first, then the state nearest the goal.
    /// No two states have the same entry, so the route does not depend on how a heap breaks ties.
    fn to_entry(self, cost: i32, goal: Pos, effort: Effort) -> u64 {
        let distance = self.cell.manhattan(goal);
        let estimate = (cost + distance * effort.cost_per_cell).min(MAX_ESTIMATE);
        ((estimate as u64) << DISTANCE_BITS | distance as u64) << STATE_BITS | self.to_bits()
    }
}

/// What a search knows of a cell. Each array has an item for each heading.
struct Visit {
    cell: Pos,
    /// Of the cheapest known way here, or `i32::MAX`.
    costs: [i32; 4],
    /// The heading of that way at the cell before.
    headings_before: [Direction; 4],
    /// Of the one step onto the cell. Three states lead to each, so it is worked out only once.
    step_costs: [u8; 4],
}

const UNKNOWN_STEP: u8 = 0;
const BARRED_STEP: u8 = u8::MAX;
/// With rows of a power of two, a column of [`Router::visit_at`] would share one line of the cache.
const ROW_PADDING: usize = 16;

/// It keeps its memory from one search to the next.
pub struct Router {
    pub costs: Costs,
    /// The entries that all its searches have taken from the frontier.
    pub rounds: u64,
    visits: Vec<Visit>,
    /// For each cell of the map, its place in `visits`. Clearing it would cost more than a short
    /// search, so a place counts only if the visit there names that cell.
    visit_at: Vec<u32>,
    frontier: Frontier,
}

impl Router {
    pub fn new(costs: Costs) -> Self {
        Self {
            costs,
            rounds: 0,
            visits: Vec::new(),
            visit_at: Vec::new(),
            frontier: Frontier::default(),
        }
    }

    /// The corridor's two ends, with its bends between them. None if there is no way, or the search
    /// gave up.
    pub fn route(&mut self, map: &Map, from: Pos, to: Pos, effort: Effort) -> Option<Vec<Pos>> {
        let size = map.size();
        self.start_at(size, from);
        let max_states = effort.max_states(from, to);
        let mut state_count = Direction::ALL.len();
        while let Some(entry) = self.frontier.pop() {
            checkpoint_at(self.rounds as usize);
            self.rounds += 1;
            let state = State::of_entry(entry);
            if state.cell == to {
                return Some(self.trace_back(size, from, state));
            }
            if state_count > max_states {
                break;
            }
            let cost = self.visit(size, state.cell).costs[state.heading as usize];
            // A cheaper way to this state was found after the entry was made.
            if entry > state.to_entry(cost, to, effort) {
                continue;
            }
            state_count += self.expand(map, state, cost, to, effort);
        }
        None
    }

    fn start_at(&mut self, size: Size, from: Pos) {
        debug_assert!(size.longer_side() <= 1 << SIDE_BITS, "a coordinate fits in a state");
        let places = (size.stride() + ROW_PADDING) * size.height as usize;
        if self.visit_at.len() != places {
            self.visit_at = vec![0; places];
            self.visits.reserve(256);
        }
        self.visits.clear();
        self.frontier.clear();
        // The corridor may set out in any direction without paying for a bend.
        self.visit(size, from).costs = [0; 4];
        for heading in Direction::ALL {
            self.frontier.push(State { cell: from, heading }.to_bits());
        }
    }

    /// Tries the steps straight on, to the right and to the left from a state that has this `cost`.
    /// Returns how many of the states that they lead to are new.
    #[inline(always)]
    fn expand(&mut self, map: &Map, state: State, cost: i32, goal: Pos, effort: Effort) -> usize {
        let costs = self.costs;
        let bend_cost = costs.bend(map, state.cell, state.heading);
        let mut new_states = 0;
        for (quarter_turns, turn_cost) in [(0, 0), (1, bend_cost), (3, bend_cost)] {
            let heading = state.heading.turned(quarter_turns);
            let cell = state.cell.step(heading);
            let visit = self.visit(map.size(), cell);
            let way = heading as usize;
            if visit.step_costs[way] == UNKNOWN_STEP {
                let step_cost = costs.step(map, cell, heading);
                debug_assert!(step_cost.is_none_or(|it| 0 < it && it < BARRED_STEP.into()));
                visit.step_costs[way] = step_cost.map_or(BARRED_STEP, |it| it as u8);
            }
            let next_cost = cost + turn_cost + i32::from(visit.step_costs[way]);
            if visit.step_costs[way] == BARRED_STEP || next_cost >= visit.costs[way] {
                continue;
            }
            if visit.costs[way] == i32::MAX {
                new_states += 1;
            }
            visit.costs[way] = next_cost;
            visit.headings_before[way] = state.heading;
            self.frontier.push(State { cell, heading }.to_entry(next_cost, goal, effort));
        }
        new_states
    }

    /// The running search's record of a cell, which is made if there is none.
    #[inline(always)]
    fn visit(&mut self, size: Size, cell: Pos) -> &mut Visit {
        let place = &mut self.visit_at[size.index(cell) + ROW_PADDING * cell.y as usize];
        if self.visits.get(*place as usize).is_none_or(|visit| visit.cell != cell) {
            *place = self.visits.len() as u32;
            self.visits.push(Visit {
                cell,
                costs: [i32::MAX; 4],
                headings_before: Direction::ALL,
                step_costs: [UNKNOWN_STEP; 4],
            });
        }
        &mut self.visits[*place as usize]
    }

    /// The ends and the bends of the cheapest way from `from` to `end`.
    fn trace_back(&mut self, size: Size, from: Pos, end: State) -> Vec<Pos> {
        let State { mut cell, mut heading } = end;
        let mut bends = vec![cell];
        // Each step back lowers the cost, down to nothing at the start, so this ends.
        while cell != from {
            let visit = self.visit(size, cell);
            debug_assert_ne!(visit.costs[heading as usize], i32::MAX, "the way was searched");
            let heading_before = visit.headings_before[heading as usize];
            cell = cell.step(heading.opposite());
            if heading_before != heading {
                bends.push(cell);
            }
            heading = heading_before;
        }
        bends.push(from);
        bends.reverse();
        bends
    }
}
