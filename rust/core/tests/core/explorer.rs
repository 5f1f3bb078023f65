//! A player who tries every move from everywhere, to find where one can get stuck. Like the solver,
//! it shares no code with the generator's own check.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use dungeon_core::Dungeon;
use dungeon_core::grid::Pos;
use dungeon_core::model::{Door, Movement};

use crate::solver::{Cells, body, open_cells, steps_from};

/// Every place that `moves` lead to from `start`, with the places one move before it.
fn explore<T: Copy + Eq + Hash>(start: T, moves: impl Fn(T) -> Vec<T>) -> HashMap<T, Vec<T>> {
    let (mut sources, mut pending) = (HashMap::from([(start, Vec::new())]), vec![start]);
    while let Some(from) = pending.pop() {
        for to in moves(from) {
            if !sources.contains_key(&to) {
                pending.push(to);
            }
            sources.entry(to).or_default().push(from);
        }
    }
    sources
}

fn leading_to<T: Copy + Eq + Hash>(goals: Vec<T>, sources: &HashMap<T, Vec<T>>) -> HashSet<T> {
    let (mut found, mut pending) = (HashSet::new(), goals);
    while let Some(place) = pending.pop() {
        if found.insert(place) {
            pending.extend(&sources[&place]);
        }
    }
    found
}

pub struct Exploration {
    pub reached: Cells,
    /// Where the player may be unable to get to the boss or the stairs.
    pub stuck: Cells,
}

/// How the player moves, seen from above.
pub struct Rules<'a> {
    pub open: Cells,
    movement: Movement,
    gate_at: HashMap<Pos, &'a Door>,
    finds_secrets: bool,
}

impl<'a> Rules<'a> {
    pub fn new(level: &'a Dungeon, finds_secrets: bool) -> Self {
        let gates = level.map.gates.iter();
        let gate_at = gates.flat_map(|gate| gate.cells.iter().map(move |&at| (at, gate))).collect();
        Self { open: open_cells(level), movement: level.movement, gate_at, finds_secrets }
    }

    /// Where one step leads with these keys in hand.
    pub fn steps(&self, at: Pos, keys: u64) -> Vec<Pos> {
        let movement = self.movement;
        let gates_under =
            |at: Pos| body(movement, at).filter_map(|cell| self.gate_at.get(&cell).copied());
        let is_open = |gate: &Door| {
            gate.kind.needs & !keys == 0 && (!gate.kind.is_secret || self.finds_secrets)
        };
        let may_enter = |&to: &Pos| {
            gates_under(to).all(|gate| {
                let (step, facing) = (to - at, gate.facing.offset());
                let is_against = gate.kind.is_one_way
                    && step.x * facing.x + step.y * facing.y < 0
                    && !gates_under(at).any(|it| it == gate);
                is_open(gate) && !is_against
            })
        };
        // A shut door has corners, as a wall has.
        let clears_corners = |to: &Pos| {
            let corners = [Pos::new(at.x, to.y), Pos::new(to.x, at.y)];
            movement.cut_corners || corners.into_iter().flat_map(gates_under).all(is_open)
        };
        let steps = steps_from(&self.open, movement, at).into_iter();
        steps.filter(may_enter).filter(clears_corners).collect()
    }
}

/// Seen from above. The player may take each key or leave it.
pub fn from_above(level: &Dungeon, finds_secrets: bool) -> Exploration {
    let rules = Rules::new(level, finds_secrets);
    let moves = |(at, keys): (Pos, u64)| {
        let steps = rules.steps(at, keys).into_iter();
        let here = (0..level.locks.len()).filter(|&lock| level.locks[lock].keys[0] == at);
        steps.map(|to| (to, keys)).chain(here.map(|lock| (at, keys | 1 << lock))).collect()
    };
    let states = explore((level.roles.entrance_cell, 0), moves);
    let mut stuck = Cells::new();
    for goal in [level.roles.boss_cell].into_iter().chain(level.roles.stairs_down) {
        let safe =
            leading_to(states.keys().copied().filter(|&(at, _)| at == goal).collect(), &states);
        stuck.extend(states.keys().filter(|state| !safe.contains(state)).map(|&(at, _)| at));
    }
    Exploration { reached: states.keys().map(|&(at, _)| at).collect(), stuck }
}

/// Under gravity, a cell at a time. A place is a cell, and how far the jump in hand may still rise
/// and carry.
pub fn from_the_side(level: &Dungeon) -> Exploration {
    let (open, movement) = (open_cells(level), level.movement);
    let [ladders, platforms]: [Cells; 2] =
        ["ladder", "platform"].map(|id| level.map.marker_cells(id).collect());
    let (up, down, sides) = (Pos::new(0, -1), Pos::new(0, 1), [Pos::new(1, 0), Pos::new(-1, 0)]);
    let moves = |(at, rise, reach): (Pos, i32, i32)| {
        let on_ladder = ladders.contains(&at);
        let stands = !open.contains(&(at + down))
            || platforms.contains(&(at + down))
            || (ladders.contains(&(at + down)) && !on_ladder);
        let mut moves = vec![(at + down, 0, 0)];
        if stands || on_ladder {
            moves.extend(sides.map(|side| (at + side, 0, 0)));
        }
        if on_ladder {
            moves.push((at + up, 0, 0));
        }
        if stands && movement.jump_height > 0 {
            moves.push((at + up, movement.jump_height - 1, movement.jump_reach));
        }
        if rise > 0 {
            moves.push((at + up, rise - 1, reach));
        }
        if reach > 0 {
            moves.extend(sides.map(|side| (at + side, 0, reach - 1)));
        }
        moves.retain(|(to, ..)| open.contains(to));
        moves
    };
    let states = explore((level.roles.entrance_cell, 0, 0), moves);
    let exits = states.keys().copied().filter(|&(at, ..)| at == level.roles.boss_cell);
    let safe = leading_to(exits.collect(), &states);
    let cells = states.keys().map(|&(at, ..)| at);
    let stuck = states.keys().filter(|state| !safe.contains(state)).map(|&(at, ..)| at);
    Exploration { reached: cells.collect(), stuck: stuck.collect() }
}

/// Whether the level keeps every promise about secret and one-way doors.
pub fn is_sound(level: &Dungeon) -> bool {
    let (plain, thorough) = (from_above(level, false), from_above(level, true));
    let mut goals = level.map.anchors().into_iter().chain(level.key_cells());
    plain.stuck.is_empty()
        && thorough.stuck.is_empty()
        && goals.all(|goal| thorough.reached.contains(&goal))
}
