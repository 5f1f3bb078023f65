//! What the player has done so far, and the rules by which keys, switches and doors change it.

use super::zone_graph::ZoneGraph;
use crate::model::KeyKind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Holdings {
    /// One bit for each of the graph's keys that was picked up.
    taken: u64,
    /// One bit for each door on which a key was spent.
    paid: u64,
    /// One bit for each lock whose key was found, or whose switch is on.
    on: u64,
}

impl Holdings {
    /// How many keys were taken or spent. It never falls during a play.
    pub fn deed_count(self) -> u32 {
        self.taken.count_ones() + self.paid.count_ones()
    }
}

pub struct KeyRules<'a> {
    pub graph: &'a ZoneGraph,
    /// For each way, its bit of `paid`, or 0 if it costs nothing.
    price_bits: Vec<u64>,
    /// By lock.
    purses: [Purse; 64],
}

/// How to count the spare keys of one lock.
#[derive(Clone, Copy, Default)]
struct Purse {
    carried: u32,
    /// Its bits of `taken`.
    keys: u64,
    /// Its bits of `paid`.
    doors: u64,
}

impl<'a> KeyRules<'a> {
    pub fn new(graph: &'a ZoneGraph) -> Self {
        let mut purses = [Purse::default(); 64];
        for &lock in &graph.carried {
            purses[lock].carried += 1;
        }
        for (index, key) in graph.keys.iter().enumerate() {
            purses[key.lock].keys |= 1 << index;
        }

        let mut price_bits = vec![0; graph.ways.len()];
        let mut priced_gates = Vec::new();
        for (index, way) in graph.ways.iter().enumerate() {
            let Some(lock) = way.kind.spends else { continue };
            let gate = graph.gate_of_way[index];
            let number = priced_gates.iter().position(|&it| it == gate).unwrap_or_else(|| {
                priced_gates.push(gate);
                priced_gates.len() - 1
            });
            price_bits[index] = 1 << number;
            purses[lock].doors |= 1 << number;
        }
        Self { graph, price_bits, purses }
    }

    pub fn on_arrival(&self) -> Holdings {
        let on = self.graph.carried.iter().fold(0, |on, lock| on | 1 << lock);
        Holdings { on, ..Holdings::default() }
    }

    /// After taking a key or flipping a switch. None if the key is gone.
    pub fn after_using(&self, key: usize, holdings: Holdings) -> Option<Holdings> {
        let lock_bit = 1 << self.graph.keys[key].lock;
        if self.graph.keys[key].kind == KeyKind::Switch {
            return Some(Holdings { on: holdings.on ^ lock_bit, ..holdings });
        }
        let taken = holdings.taken | 1 << key;
        (taken != holdings.taken).then_some(Holdings {
            taken,
            on: holdings.on | lock_bit,
            ..holdings
        })
    }

    /// After opening a way, which may cost a key. None if the player cannot.
    pub fn after_opening(&self, way: usize, holdings: Holdings) -> Option<Holdings> {
        let kind = self.graph.ways[way].kind;
        if kind.needs & !holdings.on != 0 || kind.needs_off & holdings.on != 0 {
            return None;
        }
        let paid = holdings.paid | self.price_bits[way];
        if let Some(lock) = kind.spends {
            let purse = self.purses[lock];
            let found = purse.carried + (holdings.taken & purse.keys).count_ones();
            if (paid & purse.doors).count_ones() > found {
                return None;
            }
        }
        Some(Holdings { paid, ..holdings })
    }

    /// Whether its locks let the player through at no cost.
    pub fn is_open(&self, way: usize, holdings: Holdings) -> bool {
        self.after_opening(way, holdings) == Some(holdings)
    }
}
