//! A level as the player meets it: zones, the doors between them, and the keys in them.

use super::traps::closure;
use crate::model::{DoorKind, KeyKind};

/// A map has more zones than its flow, so its check allows more states than a flow's proof.
const MAX_STATES: usize = 1 << 18;

/// A door between two zones. Only a one-way door cares which is `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way {
    pub from: usize,
    pub to: usize,
    pub kind: DoorKind,
}

impl Way {
    /// Where it leads from one of its ends, whatever its locks.
    pub fn onward_from(self, zone: usize) -> Option<usize> {
        if zone == self.from {
            Some(self.to)
        } else if self.kind.is_one_way {
            None
        } else {
            Some(self.from)
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ZoneKey {
    pub lock: usize,
    pub kind: KeyKind,
    /// None if the player cannot get at it.
    pub zone: Option<usize>,
}

/// Within a zone the player moves freely.
#[derive(Clone, Debug)]
pub struct ZoneGraph {
    pub zone_count: usize,
    pub ways: Vec<Way>,
    /// The ways of one gate are paid for, or found, together. Up to 64 gates may spend a key.
    pub gate_of_way: Vec<usize>,
    /// Up to 64 keys and switches, of up to 64 locks.
    pub keys: Vec<ZoneKey>,
    /// The lock of each key that the player arrives with.
    pub carried: Vec<usize>,
    pub start: usize,
    /// A play gives up beyond so many.
    pub max_states: usize,
    /// And beyond so many when each state counts once for every zone that the player roams in it.
    pub max_roamed_zones: usize,
}

impl ZoneGraph {
    /// With no ways and no keys yet.
    pub fn new(zone_count: usize) -> Self {
        Self {
            zone_count,
            ways: Vec::new(),
            gate_of_way: Vec::new(),
            keys: Vec::new(),
            carried: Vec::new(),
            start: 0,
            max_states: MAX_STATES,
            max_roamed_zones: MAX_STATES,
        }
    }

    pub fn add_zone(&mut self) -> usize {
        self.zone_count += 1;
        self.zone_count - 1
    }

    pub fn add_way(&mut self, way: Way, gate: usize) {
        self.ways.push(way);
        self.gate_of_way.push(gate);
    }

    /// The same level with only the keys and switches of the locks that `is_found` holds for.
    pub fn with_keys_of(&self, is_found: impl Fn(usize) -> bool) -> Self {
        let mut graph = self.clone();
        graph.keys.retain(|key| is_found(key.lock));
        graph.carried.retain(|&lock| is_found(lock));
        graph
    }

    /// For each zone, the ways that can be entered from it and where they lead.
    pub fn exits(&self) -> Vec<Vec<(usize, usize)>> {
        let mut exits = vec![Vec::new(); self.zone_count];
        for (index, way) in self.ways.iter().enumerate() {
            exits[way.from].push((index, way.to));
            if !way.kind.is_one_way {
                exits[way.to].push((index, way.from));
            }
        }
        exits
    }

    /// The zones that the passable ways lead to from `start`, whatever their locks.
    pub fn reach(&self, start: usize, is_passable: impl Fn(DoorKind) -> bool) -> Vec<bool> {
        let exits = self.exits();
        closure(self.zone_count, vec![start], |zone, visit| {
            for &(way, to) in &exits[zone] {
                if is_passable(self.ways[way].kind) {
                    visit(to);
                }
            }
        })
    }
}
