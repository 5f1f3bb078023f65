//! The one player: every order in which they can take keys, flip switches and open doors. A flow's
//! proof, the placing of keys and shortcuts, and the check all ask it.
//!
//! Walking to and fro through open doors changes nothing, so a state is the player's holdings with
//! all the zones that they can roam. A move is an action that leads to another such state.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::holdings::{Holdings, KeyRules};
use super::zone_graph::ZoneGraph;
use crate::interrupt::checkpoint;
use crate::model::{DoorKind, KeyKind};

/// The game is beyond its graph's `max_states` or `max_roamed_zones`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyStates;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    /// Otherwise they may walk past any key.
    takes_every_key: bool,
    secrets: Secrets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Secrets {
    Missed,
    /// Going through one is a move of its own.
    MayBeFound,
    Known,
}

impl Player {
    /// Gets as far as anyone can who finds no secret door.
    pub const PLAIN: Self = Self { takes_every_key: true, secrets: Secrets::Missed };
    /// Gets as far as anyone can.
    pub const THOROUGH: Self = Self { takes_every_key: true, secrets: Secrets::Known };
    /// Does all that a player might do or leave undone.
    pub const CARELESS: Self = Self { takes_every_key: false, secrets: Secrets::MayBeFound };

    /// Gets stuck wherever the careless player does, but in as few states as this graph allows.
    pub fn unlucky_in(graph: &ZoneGraph) -> Self {
        if graph.ways.iter().any(|way| way.kind.is_one_way) {
            Self::CARELESS
        } else if graph.ways.iter().any(|way| way.kind.spends.is_some()) {
            // Every step can be taken back, so a key that was left can always be fetched.
            Self { takes_every_key: true, ..Self::CARELESS }
        } else {
            Self::THOROUGH
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Takes this key of the graph, or flips this switch.
    Use { key: usize },
    /// Spends a key on a door, from the zone on one of its sides.
    Pay { way: usize, from: usize },
    /// Goes through a door that is one-way or secret.
    Cross { way: usize, from: usize },
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub action: Action,
    pub to: usize,
}

struct State {
    holdings: Holdings,
    /// Its part of `Playthrough::zones`.
    zones: Range<usize>,
    /// An earlier state with the same holdings, beyond a one-way or secret door.
    twin: Option<usize>,
    moves: Vec<Move>,
}

/// Every state that a player can get into, and the moves between them.
pub struct Playthrough<'a> {
    pub(super) graph: &'a ZoneGraph,
    /// The first is the start, and the others follow by their number of moves from it.
    states: Vec<State>,
    /// The zones of each state in turn.
    zones: Vec<usize>,
}

impl ZoneGraph {
    pub fn play(&self, player: Player) -> Result<Playthrough<'_>, TooManyStates> {
        let mut search = Search::new(self, player);
        search.enter(self.start, search.rules.on_arrival());
        // Breadth first: a state is numbered when it is first met, and gets its moves in its turn.
        let mut state = 0;
        while state < search.play.states.len() {
            checkpoint();
            if search.play.states.len() > self.max_states
                || search.play.roamed_zone_count() > self.max_roamed_zones
            {
                return Err(TooManyStates);
            }
            search.add_moves(state);
            state += 1;
        }
        Ok(search.play)
    }
}

impl Playthrough<'_> {
    /// Summed over its states. The work of the search grows with this.
    pub fn roamed_zone_count(&self) -> usize {
        self.zones.len()
    }

    /// Whether the player can get to each zone.
    pub fn reached(&self) -> Vec<bool> {
        let mut reached = vec![false; self.graph.zone_count];
        for &zone in &self.zones {
            reached[zone] = true;
        }
        reached
    }

    pub(super) fn states(&self) -> Range<usize> {
        0..self.states.len()
    }

    pub(super) fn zones_of(&self, state: usize) -> &[usize] {
        &self.zones[self.states[state].zones.clone()]
    }

    pub(super) fn moves_from(&self, state: usize) -> &[Move] {
        &self.states[state].moves
    }
}

struct Search<'a> {
    play: Playthrough<'a>,
    rules: KeyRules<'a>,
    player: Player,
    exits: Vec<Vec<(usize, usize)>>,
    keys_in: Vec<Vec<usize>>,
    last_state_with: FxHashMap<Holdings, usize>,
    /// All false between two floods.
    is_flooded: Vec<bool>,
}

impl<'a> Search<'a> {
    fn new(graph: &'a ZoneGraph, player: Player) -> Self {
        let mut keys_in = vec![Vec::new(); graph.zone_count];
        for (index, key) in graph.keys.iter().enumerate() {
            if let Some(zone) = key.zone {
                keys_in[zone].push(index);
            }
        }
        Self {
            play: Playthrough { graph, states: Vec::new(), zones: Vec::new() },
            rules: KeyRules::new(graph),
            player,
            exits: graph.exits(),
            keys_in,
            last_state_with: FxHashMap::default(),
            is_flooded: vec![false; graph.zone_count],
        }
    }

    fn add_moves(&mut self, state: usize) {
        let holdings = self.play.states[state].holdings;
        let mut outcomes = Vec::new();
        for &zone in self.play.zones_of(state) {
            for &key in &self.keys_in[zone] {
                if let Some(after) = self.rules.after_using(key, holdings) {
                    outcomes.push((Action::Use { key }, zone, after));
                }
            }
            for &(way, to) in &self.exits[zone] {
                let kind = self.play.graph.ways[way].kind;
                let Some(after) = self.rules.after_opening(way, holdings) else { continue };
                if after != holdings {
                    // The player may pay, look through the door and turn round.
                    outcomes.push((Action::Pay { way, from: zone }, zone, after));
                } else if !self.is_roamed(kind) && !self.is_missed(kind) {
                    outcomes.push((Action::Cross { way, from: zone }, to, holdings));
                }
            }
        }
        for (action, zone, after) in outcomes {
            let to = self.enter(zone, after);
            if to != state {
                self.play.states[state].moves.push(Move { action, to });
            }
        }
    }

    /// Whether the player passes it both ways without a thought, while its locks are open.
    fn is_roamed(&self, kind: DoorKind) -> bool {
        !kind.is_one_way && (!kind.may_be_missed() || self.player.secrets == Secrets::Known)
    }

    fn is_missed(&self, kind: DoorKind) -> bool {
        kind.may_be_missed() && self.player.secrets == Secrets::Missed
    }

    /// The number of the state of a player in this zone, which is added if it is new.
    fn enter(&mut self, zone: usize, mut holdings: Holdings) -> usize {
        let first = self.play.zones.len();
        // Each round but the last takes a key.
        loop {
            if let Some(known) = self.find(zone, holdings) {
                return known;
            }
            self.flood(zone, holdings);
            let after = self.after_taking_keys(&self.play.zones[first..], holdings);
            if after == holdings {
                break;
            }
            holdings = after;
            self.play.zones.truncate(first);
        }
        let number = self.play.states.len();
        let twin = self.last_state_with.insert(holdings, number);
        let zones = first..self.play.zones.len();
        self.play.states.push(State { holdings, zones, twin, moves: Vec::new() });
        number
    }

    fn find(&self, zone: usize, holdings: Holdings) -> Option<usize> {
        let mut state = *self.last_state_with.get(&holdings)?;
        while !self.play.zones_of(state).contains(&zone) {
            state = self.play.states[state].twin?;
        }
        Some(state)
    }

    /// Appends the zones that the player roams from this one.
    fn flood(&mut self, start: usize, holdings: Holdings) {
        let first = self.play.zones.len();
        self.play.zones.push(start);
        self.is_flooded[start] = true;
        let mut next = first;
        while let Some(&zone) = self.play.zones.get(next) {
            for &(way, to) in &self.exits[zone] {
                if !self.is_flooded[to]
                    && self.is_roamed(self.play.graph.ways[way].kind)
                    && self.rules.is_open(way, holdings)
                {
                    self.is_flooded[to] = true;
                    self.play.zones.push(to);
                }
            }
            next += 1;
        }
        for &zone in &self.play.zones[first..] {
            self.is_flooded[zone] = false;
        }
    }

    fn after_taking_keys(&self, zones: &[usize], mut holdings: Holdings) -> Holdings {
        if !self.player.takes_every_key {
            return holdings;
        }
        for &zone in zones {
            for &key in &self.keys_in[zone] {
                if self.play.graph.keys[key].kind != KeyKind::Switch {
                    holdings = self.rules.after_using(key, holdings).unwrap_or(holdings);
                }
            }
        }
        holdings
    }
}
