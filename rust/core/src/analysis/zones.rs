//! Cuts a map into zones, so that `progress` can play it.
//!
//! A zone is a piece of the cells at which the player's body touches the same gates. Most zones
//! touch none and lie between the gates. The others are thresholds, which makes the graph exact
//! even where a wide body stands in two gates at once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::progress::{Way, ZoneGraph};
use super::regions::Regions;
use crate::grid::{CellSet, Pos, Rect};
use crate::model::{DoorKind, Level, Map, Movement};

pub struct Zones {
    pub graph: ZoneGraph,
    /// The gate that each of the graph's ways goes through.
    pub gate_of_way: Vec<usize>,
    /// Where the player can stand without touching a gate.
    clear: CellSet,
    regions: Regions,
    /// The zone of each other cell at which the player can stand, by the cell's index.
    thresholds: FxHashMap<usize, usize>,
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
            zones.graph.keys = level.key_cells().map(|key| zones.at(key)).collect();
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
            gate_of_way: Vec::new(),
            clear,
            regions,
            thresholds: FxHashMap::default(),
        };
        zones.graph.start = zones.at(level.roles.entrance_cell)?;
        zones.graph.keys = level.key_cells().map(|key| zones.at(key)).collect();
        Some(zones)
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
    /// `finds_key` holds for. The map must have no one-way door yet.
    pub fn reached_with(&self, finds_key: impl Fn(usize) -> bool) -> CellSet {
        let mut graph = self.graph.clone();
        for (lock, key) in graph.keys.iter_mut().enumerate() {
            if !finds_key(lock) {
                *key = None;
            }
        }
        let play = graph.play(false).expect("only one-way doors make a game's states multiply");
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
        let mut known = FxHashSet::default();
        for &cell in cells {
            let to = self.thresholds[&cell];
            for before in level.movement.adjacent(size, cell) {
                let Some(from) = self.at_index(before).filter(|&from| from != to) else { continue };
                let left = touched.get(&before).map_or(&[][..], Vec::as_slice);
                let step = size.pos(cell) - size.pos(before);
                let crossings = crossings(&level.map, left, &touched[&cell], step);
                if known.insert((from, to, crossings.clone())) {
                    self.add_chain(from, to, &crossings);
                }
            }
        }
    }

    /// A way has one gate, so a step that crosses several leads through zones that have no cell.
    fn add_chain(&mut self, start: usize, end: usize, crossings: &[Crossing]) {
        let mut near = start;
        for (index, crossing) in crossings.iter().enumerate() {
            let far = if index + 1 == crossings.len() { end } else { self.graph.add_zone() };
            let kind = crossing.kind;
            self.graph.ways.push(if crossing.is_backwards {
                Way { from: far, to: near, kind }
            } else {
                Way { from: near, to: far, kind }
            });
            self.gate_of_way.push(crossing.gate);
            near = far;
        }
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
        let is_passed_freely = door.kind == DoorKind::OneWay && !door.facing.opposes(inwards);
        let kind = if is_passed_freely { DoorKind::Open } else { door.kind };
        crossings.push(Crossing { gate, kind, is_backwards: enters && kind == DoorKind::OneWay });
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
