//! The order in which a shortest legal play fetches the keys.
//!
//! The play goes from stop to stop: the entrance, some keys, the boss. The player of `progress` says
//! which stops are in reach with the keys in hand, and a walker says how far away they are.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::walker::Walker;
use super::zones::Zones;
use crate::grid::{CellSet, Pos};
use crate::model::Level;
use crate::sorting::OrderBy;

/// The search goes on from so many states in all. That is every state of up to six keys. With more
/// keys it keeps the shortest plays so far, so the result is legal but may not be the shortest.
const STATE_BUDGET: usize = 400;

/// A play that has just come to a stop.
#[derive(Clone)]
struct State {
    stop: usize,
    /// One bit for each key in hand.
    keys: u64,
    steps: i32,
    /// The locks whose keys it took.
    order: Vec<usize>,
}

/// The locks whose keys the play fetches, first to last. None if no play reaches the boss.
pub fn shortest(level: &Level, zones: &Zones) -> Option<Vec<usize>> {
    let key_count = level.locks.len();
    let mut stops = Stops::new(level);
    let mut best: Option<State> = None;
    let mut states = vec![State { stop: stops.entrance(), keys: 0, steps: 0, order: Vec::new() }];

    // The plays of each round hold one key more, so this ends.
    while !states.is_empty() {
        let mut longer = Vec::new();
        for state in states {
            if best.as_ref().is_some_and(|best| best.steps <= state.steps) {
                continue;
            }
            let in_reach =
                zones.graph.reach_holding(zones.at(stops.cells[state.stop])?, state.keys);
            let walks = stops.walks_from(state.stop, state.keys);
            for stop in 0..=stops.boss() {
                let is_in_reach = zones.at(stops.cells[stop]).is_some_and(|zone| in_reach[zone]);
                if !is_in_reach || walks[stop] < 0 || state.order.contains(&stop) {
                    continue;
                }
                let mut next = State { stop, steps: state.steps + walks[stop], ..state.clone() };
                if stop != stops.boss() {
                    next.keys |= 1 << stop;
                    next.order.push(stop);
                    longer.push(next);
                } else if best.as_ref().is_none_or(|best| next.steps < best.steps) {
                    best = Some(next);
                }
            }
        }

        // Of the plays that stand at one stop with the same keys, only the shortest goes on.
        longer.order_by(|state| state.steps);
        let mut seen = FxHashSet::default();
        longer.retain(|state| seen.insert((state.stop, state.keys)));
        longer.truncate(STATE_BUDGET / key_count.max(1));
        states = longer;
    }
    best.map(|state| state.order)
}

/// The keys by the numbers of their locks, then the boss, then the entrance.
struct Stops<'a> {
    level: &'a Level,
    cells: Vec<Pos>,
    /// The locks that may lie on a loop, where opening one shortens a walk. Only a flow has such
    /// locks. Any other just parts the level in two, so one search from a stop serves for all keys.
    on_loops: u64,
    /// By the stop, and by the keys in hand among `on_loops`.
    walks: FxHashMap<(usize, u64), Rc<[i32]>>,
}

impl<'a> Stops<'a> {
    fn new(level: &'a Level) -> Self {
        let ends = [level.roles.boss_cell, level.roles.entrance_cell];
        Self {
            level,
            cells: level.key_cells().chain(ends).collect(),
            on_loops: if level.map.flowchart.is_some() { u64::MAX } else { 0 },
            walks: FxHashMap::default(),
        }
    }

    fn boss(&self) -> usize {
        self.cells.len() - 2
    }

    fn entrance(&self) -> usize {
        self.cells.len() - 1
    }

    /// The steps to each stop. They are right for the stops that are in reach with these keys.
    fn walks_from(&mut self, stop: usize, keys: u64) -> Rc<[i32]> {
        let Self { level, cells, on_loops, walks } = self;
        let search = || {
            let walker = walker_holding(level, level.map.walkable(), keys | !*on_loops);
            walker.steps_to(cells[stop], cells).into()
        };
        walks.entry((stop, keys & *on_loops)).or_insert_with(search).clone()
    }
}

/// One who finds no secret door, and opens only the locks whose bits are set in `keys`.
pub fn walker_holding(level: &Level, mut walkable: CellSet, keys: u64) -> Walker {
    let map = &level.map;
    for cell in map.gate_cells(|gate| gate.lock().is_some_and(|lock| keys >> lock & 1 == 0)) {
        walkable.remove(cell);
    }
    Walker::without_secrets(map, walkable, level.movement)
}
