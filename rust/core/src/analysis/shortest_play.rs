//! The order in which a shortest legal play fetches keys, flips switches and passes doors.
//!
//! The play goes from stop to stop: the entrance, the keys, the cells at the gates, the boss. Walks
//! within a zone are measured once, so the search itself never looks at the grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::holdings::{Holdings, KeyRules};
use super::walker::Walker;
use super::zones::{GateStep, Zones};
use crate::grid::Pos;
use crate::interrupt::checkpoint;
use crate::model::{Leg, Level, Moves};

/// About every state of eight keys that may be fetched in any order.
const STATE_BUDGET: usize = 1 << 14;

/// None if no play reaches the boss. Beyond the budget the play is legal, but may not be the shortest.
pub fn legs(level: &Level, zones: &Zones) -> Option<Vec<Leg>> {
    let mut stops = Stops::new(level, zones)?;
    let rules = KeyRules::new(&zones.graph);
    let play = search(&mut stops, &rules, Aim::FewestSteps)
        .or_else(|| search(&mut stops, &rules, Aim::MostDeeds))?;

    let mut legs = Vec::new();
    for pair in play.windows(2) {
        if pair[1].uses_a_key {
            legs.push(leg(stops.list[pair[1].stop].cell, &rules, pair[0].holdings));
        }
    }
    legs.push(leg(level.roles.boss_cell, &rules, play.last()?.holdings));
    Some(legs)
}

fn leg(goal: Pos, rules: &KeyRules, holdings: Holdings) -> Leg {
    let mut unlocked_gates = Vec::new();
    for (way, &gate) in rules.graph.gate_of_way.iter().enumerate() {
        if rules.is_open(way, holdings) && !unlocked_gates.contains(&gate) {
            unlocked_gates.push(gate);
        }
    }
    Leg { goal, unlocked_gates }
}

/// Which plays go on first.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    FewestSteps,
    /// Those that have taken and spent the most keys, which ends soon.
    MostDeeds,
}

/// A play that has just come to a stop.
#[derive(Clone, Copy)]
struct State {
    stop: usize,
    holdings: Holdings,
    steps: i32,
    uses_a_key: bool,
    before: Option<usize>,
}

/// Dijkstra's search. Returns the states from the entrance to the boss.
fn search(stops: &mut Stops, rules: &KeyRules, aim: Aim) -> Option<Vec<State>> {
    let budget = if aim == Aim::FewestSteps { STATE_BUDGET } else { rules.graph.max_states };
    let holdings = rules.on_arrival();
    let mut states =
        vec![State { stop: stops.entrance, holdings, steps: 0, uses_a_key: false, before: None }];
    let mut best_steps = FxHashMap::from_iter([((stops.entrance, holdings), 0)]);
    let mut queue = BinaryHeap::from([(0, Reverse(0), Reverse(0))]);
    let mut onward = Vec::new();
    while let Some((_, _, Reverse(index))) = queue.pop() {
        checkpoint();
        let state = states[index];
        if state.stop == stops.boss {
            let back = std::iter::successors(Some(state), |it| Some(states[it.before?]));
            let mut play: Vec<State> = back.collect();
            play.reverse();
            return Some(play);
        }
        if best_steps.len() > budget {
            return None;
        }
        if best_steps[&(state.stop, state.holdings)] < state.steps {
            continue;
        }
        stops.go_on_from(state, rules, &mut onward);
        for next in onward.drain(..) {
            let best = best_steps.entry((next.stop, next.holdings)).or_insert(i32::MAX);
            if next.steps < *best {
                *best = next.steps;
                let deeds = if aim == Aim::MostDeeds { next.holdings.deed_count() } else { 0 };
                queue.push((deeds, Reverse(next.steps), Reverse(states.len())));
                states.push(State { before: Some(index), ..next });
            }
        }
    }
    None
}

struct Stop {
    cell: Pos,
    zone: usize,
    key: Option<usize>,
    /// Each step at a gate that begins or ends here, with the stop at its other end.
    gate_steps: Vec<(usize, usize)>,
    /// To each stop of its zone. Empty until the play comes here.
    walks: Vec<i32>,
}

struct Stops<'a> {
    zones: &'a Zones,
    list: Vec<Stop>,
    in_zone: Vec<Vec<usize>>,
    entrance: usize,
    boss: usize,
    /// It passes no gate.
    walker: Walker,
    moves: Moves,
}

impl<'a> Stops<'a> {
    fn new(level: &Level, zones: &'a Zones) -> Option<Self> {
        let mut clear = level.map.walkable();
        for cell in level.map.gate_cells(|_| true) {
            clear.remove(cell);
        }
        let mut stops = Self {
            zones,
            list: Vec::new(),
            in_zone: vec![Vec::new(); zones.graph.zone_count],
            entrance: 0,
            boss: 0,
            walker: Walker::over(&level.map, clear, level.movement),
            moves: level.movement.moves,
        };
        stops.entrance = stops.at(level.roles.entrance_cell)?;
        stops.boss = stops.at(level.roles.boss_cell)?;
        for (key, cell) in level.key_cells().enumerate() {
            if let Some(stop) = stops.at(cell) {
                stops.list[stop].key = Some(key);
            }
        }
        for (index, step) in zones.gate_steps.iter().enumerate() {
            let from = stops.at(step.from)?;
            let to = stops.at(step.to)?;
            stops.list[from].gate_steps.push((index, to));
            stops.list[to].gate_steps.push((index, from));
        }
        Some(stops)
    }

    /// The stop on a cell, which is added if it is new. None where the player cannot stand.
    fn at(&mut self, cell: Pos) -> Option<usize> {
        let zone = self.zones.at(cell)?;
        if let Some(&known) = self.in_zone[zone].iter().find(|&&it| self.list[it].cell == cell) {
            return Some(known);
        }
        self.in_zone[zone].push(self.list.len());
        self.list.push(Stop { cell, zone, key: None, gate_steps: Vec::new(), walks: Vec::new() });
        Some(self.list.len() - 1)
    }

    fn measure_walks(&mut self, stop: usize) {
        let Stop { cell, zone, .. } = self.list[stop];
        let targets: Vec<Pos> = self.in_zone[zone].iter().map(|&it| self.list[it].cell).collect();
        self.list[stop].walks = if self.zones.is_threshold(zone) {
            // A doorway is straight, so nothing is in the way.
            let steps = |offset: Pos| match self.moves {
                Moves::EightWay => offset.x.abs().max(offset.y.abs()),
                _ => offset.x.abs() + offset.y.abs(),
            };
            targets.iter().map(|&target| steps(target - cell)).collect()
        } else {
            self.walker.steps_to(cell, &targets)
        };
    }

    /// Walks to each stop of the zone, and does there what can be done.
    fn go_on_from(&mut self, state: State, rules: &KeyRules, onward: &mut Vec<State>) {
        if self.list[state.stop].walks.is_empty() {
            self.measure_walks(state.stop);
        }
        let here = &self.list[state.stop];
        for (&stop, &walk) in self.in_zone[here.zone].iter().zip(&here.walks) {
            let there = State { stop, steps: state.steps + walk, uses_a_key: false, ..state };
            if stop == self.boss {
                onward.push(there);
            }
            let key = self.list[stop].key;
            if let Some(holdings) = key.and_then(|key| rules.after_using(key, state.holdings)) {
                onward.push(State { holdings, uses_a_key: true, ..there });
            }
            for &(step, beyond) in &self.list[stop].gate_steps {
                let step = &self.zones.gate_steps[step];
                let is_backwards = step.to == self.list[stop].cell;
                if let Some(holdings) = pass(step, is_backwards, here.zone, rules, state.holdings) {
                    onward.push(State { stop: beyond, holdings, steps: there.steps + 1, ..there });
                }
            }
        }
    }
}

/// The holdings after a step at a gate, for one who finds no secret door.
fn pass(
    step: &GateStep,
    is_backwards: bool,
    mut zone: usize,
    rules: &KeyRules,
    mut holdings: Holdings,
) -> Option<Holdings> {
    for count in 0..step.ways.len() {
        let index = if is_backwards { step.ways.end - 1 - count } else { step.ways.start + count };
        let way = rules.graph.ways[index];
        if way.kind.may_be_missed() {
            return None;
        }
        zone = way.onward_from(zone)?;
        holdings = rules.after_opening(index, holdings)?;
    }
    Some(holdings)
}
