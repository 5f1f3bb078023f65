//! The one player: how they get on through a graph of zones, with keys, secrets and one-way doors.
//! A flow's proof, the placing of keys and shortcuts, and the check all ask it.
//!
//! A state is a zone and the keys in hand. A player may walk past a key, so every such state
//! counts, and not only those of one who takes everything.

use rustc_hash::FxHashMap;

use super::traps::{MoveGraph, closure, traps};
use crate::model::DoorKind;

/// Each key that can be left lying doubles the states.
const MAX_STATES: usize = 1 << 18;

/// A door between two zones. Only a one-way door cares which is `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way {
    pub from: usize,
    pub to: usize,
    pub kind: DoorKind,
}

/// Within a zone the player moves freely.
#[derive(Clone, Debug)]
pub struct ZoneGraph {
    pub zone_count: usize,
    pub ways: Vec<Way>,
    /// The zone of each lock's key, for up to 64 locks.
    pub keys: Vec<Option<usize>>,
    pub start: usize,
    /// [`Self::play`] gives up beyond so many.
    pub max_states: usize,
}

/// The game has more than its graph's `max_states`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyStates;

/// A one-way door after which the player may be unable to finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stranding {
    pub way: usize,
    /// One bit for each key in hand.
    pub keys: u64,
}

/// Every state that the player can get into, and the moves between them.
pub struct Playthrough<'a> {
    graph: &'a ZoneGraph,
    /// The first is the start.
    states: Vec<(usize, u64)>,
    /// From each state: the next, and the way to it unless a key was taken.
    moves: Vec<Vec<(usize, Option<usize>)>>,
}

impl ZoneGraph {
    /// With no ways and no keys yet.
    pub fn new(zone_count: usize) -> Self {
        Self { zone_count, ways: Vec::new(), keys: Vec::new(), start: 0, max_states: MAX_STATES }
    }

    pub fn add_zone(&mut self) -> usize {
        self.zone_count += 1;
        self.zone_count - 1
    }

    /// For each zone, the ways that can be entered from it and where they lead.
    fn exits(&self, is_passable: impl Fn(usize, Way) -> bool) -> Vec<Vec<(usize, usize)>> {
        let mut exits = vec![Vec::new(); self.zone_count];
        for (index, &way) in self.ways.iter().enumerate() {
            if is_passable(index, way) {
                exits[way.from].push((index, way.to));
                if way.kind != DoorKind::OneWay {
                    exits[way.to].push((index, way.from));
                }
            }
        }
        exits
    }

    /// The zones that a player with every key reaches by the ways that are passable.
    pub fn reach(&self, is_passable: impl Fn(usize, Way) -> bool) -> Vec<bool> {
        let exits = self.exits(is_passable);
        closure(self.zone_count, vec![self.start], |zone, visit| {
            for &(_, to) in &exits[zone] {
                visit(to);
            }
        })
    }

    /// The zones that a player gets to from `zone` with these keys and no more, finding no secret.
    pub fn reach_holding(&self, zone: usize, keys: u64) -> Vec<bool> {
        let exits =
            self.exits(|index, way| way.kind != DoorKind::Secret && self.opens(index, keys));
        closure(self.zone_count, vec![zone], |zone, visit| {
            for &(_, to) in &exits[zone] {
                visit(to);
            }
        })
    }

    /// The zones that some play reaches which finds every secret, but never takes this key.
    pub fn reach_without_key(&self, lock: usize) -> Vec<bool> {
        let mut keys_in = self.keys_in_each_zone();
        for keys in &mut keys_in {
            *keys &= !(1 << lock);
        }
        self.play_taking_every_key(&self.exits(|_, _| true), &keys_in).reached()
    }

    fn keys_in_each_zone(&self) -> Vec<u64> {
        let mut keys_in = vec![0; self.zone_count];
        for (lock, zone) in self.keys.iter().enumerate() {
            if let Some(zone) = *zone {
                keys_in[zone] |= 1 << lock;
            }
        }
        keys_in
    }

    pub fn play(&self, finds_secrets: bool) -> Result<Playthrough<'_>, TooManyStates> {
        let exits = self.exits(|_, way| finds_secrets || way.kind != DoorKind::Secret);
        let keys_in = self.keys_in_each_zone();
        // Where every step can be taken back, a key that was left can always be fetched.
        let can_go_back = self.ways.iter().all(|way| way.kind != DoorKind::OneWay);
        if can_go_back {
            return Ok(self.play_taking_every_key(&exits, &keys_in));
        }

        // Breadth first: a state is numbered when it is first met, and gets its moves in its turn.
        let mut play =
            Playthrough { graph: self, states: vec![(self.start, 0)], moves: Vec::new() };
        let mut numbers = FxHashMap::from_iter([((self.start, 0), 0)]);
        while let Some(&(zone, keys)) = play.states.get(play.moves.len()) {
            if play.states.len() > self.max_states {
                return Err(TooManyStates);
            }
            let mut number = |state: (usize, u64)| {
                *numbers.entry(state).or_insert_with(|| {
                    play.states.push(state);
                    play.states.len() - 1
                })
            };
            let mut moves = Vec::new();
            for &(way, to) in exits[zone].iter().filter(|&&(way, _)| self.opens(way, keys)) {
                moves.push((number((to, keys)), Some(way)));
            }
            for lock in (0..self.keys.len()).filter(|lock| (keys_in[zone] & !keys) >> lock & 1 == 1)
            {
                moves.push((number((zone, keys | 1 << lock)), None));
            }
            play.moves.push(moves);
        }
        Ok(play)
    }

    fn play_taking_every_key(
        &self,
        exits: &[Vec<(usize, usize)>],
        keys_in: &[u64],
    ) -> Playthrough<'_> {
        let mut keys = 0;
        // Each round but the last finds a key.
        loop {
            let reached = closure(self.zone_count, vec![self.start], |zone, visit| {
                for &(way, to) in &exits[zone] {
                    if self.opens(way, keys) {
                        visit(to);
                    }
                }
            });
            let zones = (0..self.zone_count).filter(|&zone| reached[zone]);
            let found = zones.clone().fold(keys, |keys, zone| keys | keys_in[zone]);
            if found == keys {
                let states = zones.map(|zone| (zone, keys)).collect();
                return Playthrough { graph: self, states, moves: Vec::new() };
            }
            keys = found;
        }
    }

    fn opens(&self, way: usize, keys: u64) -> bool {
        match self.ways[way].kind {
            DoorKind::Locked(lock) => keys >> lock & 1 == 1,
            _ => true,
        }
    }
}

impl Playthrough<'_> {
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// Whether the player can get to each zone.
    pub fn reached(&self) -> Vec<bool> {
        let mut reached = vec![false; self.graph.zone_count];
        for &(zone, _) in &self.states {
            reached[zone] = true;
        }
        reached
    }

    /// The first one-way door after which `goal` may be out of reach. Every other move can be
    /// taken back, so no other needs a look.
    pub fn stranding(&self, goal: usize) -> Option<Stranding> {
        if self.moves.is_empty() {
            return None;
        }
        let exits = (0..self.states.len()).filter(|&state| self.states[state].0 == goal);
        let stuck = traps(&StateGraph::new(self), 0, exits.collect());
        self.moves.iter().flatten().find_map(|&(to, way)| {
            let way = way.filter(|&way| self.graph.ways[way].kind == DoorKind::OneWay)?;
            stuck.binary_search(&to).ok().map(|_| Stranding { way, keys: self.states[to].1 })
        })
    }
}

struct StateGraph<'a> {
    moves: &'a [Vec<(usize, Option<usize>)>],
    sure_sources: Vec<Vec<usize>>,
}

impl<'a> StateGraph<'a> {
    /// A player is sure of a secret door only in a zone that cannot be reached without it.
    fn new(Playthrough { graph, states, moves }: &'a Playthrough) -> Self {
        let reached_without = |(secret, way): (usize, &Way)| {
            (way.kind == DoorKind::Secret).then(|| graph.reach(|other, _| other != secret))
        };
        let unaware: Vec<Option<Vec<bool>>> =
            graph.ways.iter().enumerate().map(reached_without).collect();
        let mut sure_sources = vec![Vec::new(); states.len()];
        for (from, moves) in moves.iter().enumerate() {
            for &(to, way) in moves {
                let unaware = way.and_then(|way| unaware[way].as_ref());
                if !unaware.is_some_and(|zones| zones[states[from].0]) {
                    sure_sources[to].push(from);
                }
            }
        }
        Self { moves, sure_sources }
    }
}

impl MoveGraph for StateGraph<'_> {
    fn place_count(&self) -> usize {
        self.moves.len()
    }

    fn for_each_possible_target(&self, state: usize, mut visit: impl FnMut(usize)) {
        for &(to, _) in &self.moves[state] {
            visit(to);
        }
    }

    fn for_each_sure_source(&self, state: usize, visit: impl FnMut(usize)) {
        self.sure_sources[state].iter().copied().for_each(visit);
    }
}
