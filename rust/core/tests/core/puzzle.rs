//! A player who tries every order of taking, spending, flipping and finding, one action at a time.
//! It shares no code with the generator's proof, and takes none of its short cuts.

use std::collections::{HashMap, VecDeque};

use dungeon_core::Dungeon;
use dungeon_core::grid::Pos;
use dungeon_core::model::KeyKind;

use crate::solver::{Cells, open_cells, steps_from, walk};

#[derive(Clone, Debug, Default)]
pub struct Gate {
    pub from: usize,
    pub to: usize,
    pub needs: Vec<usize>,
    pub needs_off: Vec<usize>,
    pub spends: Option<usize>,
    pub is_one_way: bool,
    pub is_secret: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Thing {
    pub name: usize,
    pub place: usize,
    pub is_switch: bool,
}

/// Places with gates between them. The player starts in place 0.
#[derive(Clone, Debug, Default)]
pub struct Puzzle {
    pub place_count: usize,
    pub gates: Vec<Gate>,
    pub things: Vec<Thing>,
    pub carried: Vec<usize>,
    pub goal: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub place: usize,
    taken: u64,
    flipped: u64,
    /// The gates that were paid for, or found.
    opened: u128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Sound,
    PlaceOutOfReach,
    NeedsASecret,
    /// With the fewest keys taken or spent, switches flipped, and one-way or secret gates passed.
    Softlock {
        actions: usize,
    },
}

struct Move {
    to: State,
    is_luck: bool,
    is_an_action: bool,
}

impl Gate {
    fn is_hidden(&self) -> bool {
        self.is_secret
            && self.needs.is_empty()
            && self.needs_off.is_empty()
            && self.spends.is_none()
    }
}

impl Puzzle {
    /// Reads the places from the cells. The player is one cell wide.
    pub fn on_grid(level: &Dungeon) -> Self {
        let doors = &level.map.gates;
        let open = open_cells(level);
        let clear = &open - &doors.iter().flat_map(|door| door.cells.clone()).collect::<Cells>();
        let mut puzzle = Self::default();
        let mut place_of: HashMap<Pos, usize> = HashMap::new();
        let mut place_at = |cell: Pos| {
            if !place_of.contains_key(&cell) {
                let number = puzzle.place_count;
                puzzle.place_count += 1;
                place_of
                    .extend(walk(&clear, level.movement, cell).into_keys().map(|at| (at, number)));
            }
            place_of[&cell]
        };
        place_at(level.roles.entrance_cell);
        puzzle.goal = place_at(level.roles.boss_cell);
        for anchor in level.map.anchors() {
            place_at(anchor);
        }
        for (name, lock) in level.locks.iter().enumerate() {
            let is_switch = lock.kind == KeyKind::Switch;
            puzzle.things.extend(lock.keys.iter().map(|&at| Thing {
                name,
                place: place_at(at),
                is_switch,
            }));
            puzzle.carried.extend(vec![name; lock.carried]);
        }
        let names = |bits: u64| (0..64).filter(|name| bits >> name & 1 == 1).collect();
        for door in doors {
            let sides = [door.facing.opposite(), door.facing];
            let [from, to] = sides.map(|side| place_at(door.cells[0].step(side)));
            for &cell in &door.cells {
                for beside in steps_from(&open, level.movement, cell) {
                    let is_known =
                        door.cells.contains(&beside) || [from, to].contains(&place_at(beside));
                    assert!(is_known, "the door at {cell} has a third side");
                }
            }
            puzzle.gates.push(Gate {
                from,
                to,
                needs: names(door.kind.needs),
                needs_off: names(door.kind.needs_off),
                spends: door.kind.spends,
                is_one_way: door.kind.is_one_way,
                is_secret: door.kind.is_secret,
            });
        }
        puzzle
    }

    /// Keys in hand, or 1 for a switch that is on.
    fn count(&self, state: State, name: usize) -> usize {
        let mut count = self.carried.iter().filter(|&&it| it == name).count();
        count += (state.flipped >> name & 1) as usize;
        for (index, thing) in self.things.iter().enumerate() {
            count += usize::from(thing.name == name && state.taken >> index & 1 == 1);
        }
        for (index, gate) in self.gates.iter().enumerate() {
            count -= usize::from(gate.spends == Some(name) && state.opened >> index & 1 == 1);
        }
        count
    }

    fn moves(&self, state: State) -> Vec<Move> {
        let mut moves = Vec::new();
        let action = |to| Move { to, is_luck: false, is_an_action: true };
        for (index, thing) in self.things.iter().enumerate().filter(|it| it.1.place == state.place)
        {
            moves.push(action(if thing.is_switch {
                State { flipped: state.flipped ^ 1 << thing.name, ..state }
            } else {
                State { taken: state.taken | 1 << index, ..state }
            }));
        }
        for (index, gate) in self.gates.iter().enumerate() {
            let is_before_it =
                gate.from == state.place || (gate.to == state.place && !gate.is_one_way);
            if !is_before_it
                || gate.needs.iter().any(|&name| self.count(state, name) == 0)
                || gate.needs_off.iter().any(|&name| self.count(state, name) > 0)
            {
                continue;
            }
            let opened = State { opened: state.opened | 1 << index, ..state };
            match gate.spends {
                Some(name) if opened != state => {
                    moves.extend((self.count(state, name) > 0).then(|| action(opened)));
                }
                _ if gate.is_hidden() && opened != state => {
                    moves.push(Move { to: opened, is_luck: true, is_an_action: false });
                }
                _ => moves.push(Move {
                    to: State { place: gate.from + gate.to - state.place, ..state },
                    is_luck: false,
                    is_an_action: gate.is_one_way || gate.is_hidden(),
                }),
            }
        }
        moves
    }

    pub fn verdict(&self) -> Verdict {
        let mut fewest_actions = HashMap::from([(State::default(), 0)]);
        let mut sure_sources: HashMap<State, Vec<State>> = HashMap::new();
        let mut queue = VecDeque::from([State::default()]);
        while let Some(state) = queue.pop_front() {
            for step in self.moves(state) {
                if !step.is_luck {
                    sure_sources.entry(step.to).or_default().push(state);
                }
                let actions = fewest_actions[&state] + usize::from(step.is_an_action);
                if fewest_actions.get(&step.to).is_none_or(|&known| actions < known) {
                    fewest_actions.insert(step.to, actions);
                    if step.is_an_action {
                        queue.push_back(step.to)
                    } else {
                        queue.push_front(step.to)
                    }
                }
            }
        }
        if !(0..self.place_count).all(|place| fewest_actions.keys().any(|it| it.place == place)) {
            return Verdict::PlaceOutOfReach;
        }

        let mut stuck = fewest_actions;
        let mut safe: Vec<State> =
            stuck.keys().copied().filter(|it| it.place == self.goal).collect();
        while let Some(state) = safe.pop() {
            if stuck.remove(&state).is_some() {
                safe.extend(sure_sources.get(&state).into_iter().flatten());
            }
        }
        match stuck.values().min() {
            _ if stuck.contains_key(&State::default()) => Verdict::NeedsASecret,
            Some(&actions) => Verdict::Softlock { actions },
            None => Verdict::Sound,
        }
    }

    /// The fewest steps on the grid from the entrance to the boss, or those of `path` if it is a
    /// legal play. The player takes a key by standing on it, and flips a switch there at will.
    pub fn steps_on_grid(&self, level: &Dungeon, path: Option<&[Pos]>) -> Option<usize> {
        let open = open_cells(level);
        let key_cells: Vec<Pos> = level.locks.iter().flat_map(|lock| lock.keys.clone()).collect();
        let mut seen = std::collections::HashSet::new();
        let mut queue = VecDeque::from([(level.roles.entrance_cell, State::default(), 0)]);
        while let Some((at, state, steps)) = queue.pop_front() {
            if at == level.roles.boss_cell && path.is_none_or(|path| steps + 1 == path.len()) {
                return Some(steps);
            }
            if !seen.insert((at, state, path.map(|_| steps))) {
                continue;
            }
            if let Some(index) = key_cells.iter().position(|&cell| cell == at) {
                let thing = self.things[index];
                let flipped = state.flipped ^ u64::from(thing.is_switch) << thing.name;
                let taken = state.taken | u64::from(!thing.is_switch) << index;
                queue.push_front((at, State { flipped, taken, ..state }, steps));
            }
            for to in steps_from(&open, level.movement, at) {
                if path.is_some_and(|path| path.get(steps + 1) != Some(&to)) {
                    continue;
                }
                queue.extend(self.stepping(level, at, to, state).map(|it| (to, it, steps + 1)));
            }
        }
        None
    }

    fn stepping(&self, level: &Dungeon, at: Pos, to: Pos, state: State) -> Option<State> {
        let doors = &level.map.gates;
        let entered = doors.iter().position(|it| it.cells.contains(&to) && !it.cells.contains(&at));
        let Some(index) = entered else { return Some(state) };
        let gate = &self.gates[index];
        let opened = State { opened: state.opened | 1 << index, ..state };
        let is_barred = gate.is_hidden()
            || (gate.is_one_way && to.step(doors[index].facing) == at)
            || gate.needs.iter().any(|&name| self.count(state, name) == 0)
            || gate.needs_off.iter().any(|&name| self.count(state, name) > 0)
            || gate.spends.is_some_and(|name| opened != state && self.count(state, name) == 0);
        (!is_barred).then_some(if gate.spends.is_some() { opened } else { state })
    }
}
