//! Cuts a map into the zones that lie between its gates.

use super::progress::{Way, ZoneGraph};
use super::regions::Regions;
use crate::grid::{CellSet, Pos, Rect};
use crate::model::{Door, DoorKind, Lock, Map, Movement};

pub struct Zones {
    pub graph: ZoneGraph,
    /// The gate that each of the graph's ways goes through.
    pub gate_of_way: Vec<usize>,
    /// Where the player can stand without touching a gate.
    clear: CellSet,
    regions: Regions,
}

impl Zones {
    /// None if the player cannot stand on `start`.
    pub fn new(map: &Map, locks: &[Lock], movement: Movement, start: Pos) -> Option<Self> {
        let standable = movement.standable(map.walkable());
        let mut clear = standable.clone();
        for cell in map.gate_cells(|_| true) {
            clear.remove_rect(movement.cells_covering(Rect::cell(cell)));
        }
        let regions = Regions::new(&clear, movement.joins_corners());
        let graph =
            ZoneGraph { zone_count: regions.count(), ways: Vec::new(), keys: Vec::new(), start: 0 };
        let mut zones = Self { graph, gate_of_way: Vec::new(), clear, regions };
        zones.graph.start = zones.at(start)?;
        zones.graph.keys = locks.iter().map(|lock| zones.at(lock.key)).collect();
        for (index, gate) in map.gates.iter().enumerate() {
            let ways = zones.ways_through(gate, &standable, movement);
            zones.gate_of_way.extend(ways.iter().map(|_| index));
            zones.graph.ways.extend(ways);
        }
        Some(zones)
    }

    pub fn at(&self, cell: Pos) -> Option<usize> {
        self.clear.contains(cell).then(|| self.regions.at(self.clear.size().index(cell)))
    }

    fn ways_through(&self, gate: &Door, standable: &CellSet, movement: Movement) -> Vec<Way> {
        let size = standable.size();
        // Each zone beside the gate, and whether the gate can be entered from it.
        let mut sides = Vec::new();
        for &cell in &gate.cells {
            for inside in standable.cells_in(movement.cells_covering(Rect::cell(cell))) {
                for beside in movement.adjacent(size, size.index(inside)).map(|at| size.pos(at)) {
                    let is_barred =
                        gate.kind == DoorKind::OneWay && gate.facing.opposes(inside - beside);
                    sides.extend(self.at(beside).map(|zone| (zone, !is_barred)));
                }
            }
        }
        sides.sort_unstable();
        sides.dedup();
        let mut ways = Vec::new();
        for &(from, _) in sides.iter().filter(|(_, can_enter)| *can_enter) {
            // A way that works in both directions is listed once.
            let is_new = |to: usize| to > from || (to < from && gate.kind == DoorKind::OneWay);
            let targets = sides.iter().map(|&(to, _)| to).filter(|&to| is_new(to));
            ways.extend(targets.map(|to| Way { from, to, kind: gate.kind }));
        }
        ways
    }
}
