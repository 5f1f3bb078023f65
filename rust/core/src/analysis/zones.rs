//! Cuts a map into zones, so that `progress` can play it.
//!
//! A zone is a piece of the cells at which the player's body touches the same gates. Most zones
//! touch none and lie between the gates. The others are thresholds, which makes the graph exact
//! even where a wide body stands in two gates at once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::progress::Player;
use super::regions::Regions;
use super::zone_graph::{Way, ZoneGraph, ZoneKey};
use crate::grid::{CellSet, Pos, Rect};
use crate::model::{DoorKind, Level, Map, Movement};

/// Four times what a flow's proof allows, since each door is a zone too. Other levels give up
/// sooner, because they may do so on every attempt.
const MAX_ROAMED_ZONES_OF_A_FLOW: usize = 1 << 23;

pub struct Zones {
    pub graph: ZoneGraph,
    pub gate_steps: Vec<GateStep>,
    /// Where the player can stand without touching a gate.
    clear: CellSet,
    regions: Regions,
    /// The zone of each other cell at which the player can stand, by the cell's index.
    thresholds: FxHashMap<usize, usize>,
}

/// A step from one zone into another.
pub struct GateStep {
    pub from: Pos,
    pub to: Pos,
    /// The graph's ways that it passes, in that order.
    pub ways: Range<usize>,
}

/// The gates that the body touches at each cell where it touches any, in the order of their numbers.
type Touched = FxHashMap<usize, Vec<usize>>;

impl Zones {
    /// None if the player cannot stand at the entrance, clear of all gates.
    pub fn new(level: &Level) -> Option<Self> {
        let mut zones = Self::without_ways(level)?;
        if !level.map.gates.is_empty() {
            let touched = touched_gates(&level.map, level.movement);
            let mut cells: Vec<usize> = touched.keys().copied().collect();
            // The numbers of zones and ways must not depend on the order of a hash map.
            cells.sort_unstable();
            zones.add_thresholds(&cells, &touched, level.movement);
            zones.add_ways(level, &cells, &touched);
            zones.find_keys(level);
        }
        Some(zones)
    }

    /// Only the zones between the gates.
    pub fn without_ways(level: &Level) -> Option<Self> {
        let Level { map, movement, .. } = level;
        let mut clear = movement.standable(map.walkable());
        for cell in map.gate_cells(|_| true) {
            clear.remove_rect(movement.cells_covering(Rect::cell(cell)));
        }
        let regions = Regions::new(&clear, movement.joins_corners());
        let mut zones = Self {
            graph: ZoneGraph::new(regions.count()),
            gate_steps: Vec::new(),
            clear,
            regions,
            thresholds: FxHashMap::default(),
        };
        if !map.named_locks.is_empty() {
            zones.graph.max_roamed_zones = MAX_ROAMED_ZONES_OF_A_FLOW;
        }
        zones.graph.start = zones.at(level.roles.entrance_cell)?;
        zones.find_keys(level);
        Some(zones)
    }

    /// Puts the level's keys into the graph, in the order of [`Level::keys`].
    pub fn find_keys(&mut self, level: &Level) {
        self.graph.keys.clear();
        self.graph.carried.clear();
        for (index, lock) in level.locks.iter().enumerate() {
            for &cell in &lock.keys {
                let zone = self.at(cell);
                self.graph.keys.push(ZoneKey { lock: index, kind: lock.kind, zone });
            }
            self.graph.carried.extend(std::iter::repeat_n(index, lock.carried));
        }
    }

    pub fn is_threshold(&self, zone: usize) -> bool {
        zone >= self.regions.count()
    }

    /// None where the player cannot stand.
    pub fn at(&self, cell: Pos) -> Option<usize> {
        let size = self.clear.size();
        if size.contains(cell) { self.at_index(size.index(cell)) } else { None }
    }

    fn at_index(&self, index: usize) -> Option<usize> {
        if self.clear.get(index) {
            Some(self.regions.at(index))
        } else {
            self.thresholds.get(&index).copied()
        }
    }

    /// The cells of the zones for which `is_chosen` is true.
    pub fn cells(&self, is_chosen: &[bool]) -> CellSet {
        let mut cells = CellSet::new(self.clear.size());
        for run in self.clear.runs() {
            if is_chosen[self.regions.at(run.start)] {
                cells.insert_run(run);
            }
        }
        for (&index, &zone) in &self.thresholds {
            if is_chosen[zone] {
                cells.set(index);
            }
        }
        cells
    }

    /// Where a player gets to who finds no secret door, and only the keys of the locks that
    /// `finds_key` holds for. The map must have no spent key or switch, and no one-way door yet.
    pub fn reached_with(&self, finds_key: impl Fn(usize) -> bool) -> CellSet {
        let graph = self.graph.with_keys_of(finds_key);
        let play = graph.play(Player::PLAIN).expect("kept keys and plain doors give one state");
        self.cells(&play.reached())
    }

    fn add_thresholds(&mut self, cells: &[usize], touched: &Touched, movement: Movement) {
        let size = self.clear.size();
        for &first in cells {
            if self.thresholds.contains_key(&first) {
                continue;
            }
            let zone = self.graph.add_zone();
            self.thresholds.insert(first, zone);
            let mut pending = vec![first];
            while let Some(cell) = pending.pop() {
                for next in movement.adjacent(size, cell) {
                    if touched.get(&next) == touched.get(&first)
                        && self.thresholds.insert(next, zone).is_none()
                    {
                        pending.push(next);
                    }
                }
            }
        }
    }

    /// Looks at every step onto a threshold, and at the same step backwards.
    fn add_ways(&mut self, level: &Level, cells: &[usize], touched: &Touched) {
        let size = level.size();
        let mut chains = FxHashMap::default();
        for &cell in cells {
            let to = self.thresholds[&cell];
            for before in level.movement.adjacent(size, cell) {
                let Some(from) = self.at_index(before).filter(|&from| from != to) else { continue };
                let left = touched.get(&before).map_or(&[][..], Vec::as_slice);
                let step = size.pos(cell) - size.pos(before);
                let crossings = crossings(&level.map, left, &touched[&cell], step);
                let ways = chains
                    .entry((from, to, crossings))
                    .or_insert_with_key(|(.., crossings)| self.add_chain(from, to, crossings))
                    .clone();
                self.gate_steps.push(GateStep { from: size.pos(before), to: size.pos(cell), ways });
            }
        }
    }

    /// A way has one gate, so a step that crosses several leads through zones that have no cell.
    fn add_chain(&mut self, start: usize, end: usize, crossings: &[Crossing]) -> Range<usize> {
        let first = self.graph.ways.len();
        let mut near = start;
        for (index, crossing) in crossings.iter().enumerate() {
            let far = if index + 1 == crossings.len() { end } else { self.graph.add_zone() };
            let kind = crossing.kind;
            let way = if crossing.is_backwards {
                Way { from: far, to: near, kind }
            } else {
                Way { from: near, to: far, kind }
            };
            self.graph.add_way(way, crossing.gate);
            near = far;
        }
        first..self.graph.ways.len()
    }
}

/// A step into or out of a gate.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Crossing {
    gate: usize,
    kind: DoorKind,
    /// Whether a one-way door allows only the step back.
    is_backwards: bool,
}

/// The gates that a step enters or leaves.
fn crossings(map: &Map, before: &[usize], after: &[usize], step: Pos) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    for &gate in after.iter().chain(before) {
        let enters = !before.contains(&gate);
        if !enters && after.contains(&gate) {
            continue;
        }
        let door = &map.gates[gate];
        let inwards = if enters { step } else { step * -1 };
        // A one-way door bars only a step into it against its facing. From any other side the
        // player can step in and back out.
        let is_one_way = door.kind.is_one_way && door.facing.opposes(inwards);
        let kind = DoorKind { is_one_way, ..door.kind };
        crossings.push(Crossing { gate, kind, is_backwards: enters && is_one_way });
    }
    debug_assert!(!crossings.is_empty(), "two zones that touch differ in a gate");
    crossings
}

fn touched_gates(map: &Map, movement: Movement) -> Touched {
    let standable = movement.standable(map.walkable());
    let mut touched = Touched::default();
    for (gate, door) in map.gates.iter().enumerate() {
        for &cell in &door.cells {
            for at in standable.cells_in(movement.cells_covering(Rect::cell(cell))) {
                let gates = touched.entry(map.size().index(at)).or_default();
                if gates.last() != Some(&gate) {
                    gates.push(gate);
                }
            }
        }
    }
    touched
}
