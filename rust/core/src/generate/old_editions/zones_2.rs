//! Editions 1 and 2 played secret and one-way doors on zones without thresholds. Where two gates
//! touch, that finds no way through them, and those seeds were retried.

use crate::analysis::zone_graph::Way;
use crate::analysis::zones::Zones;
use crate::error::Unmet;
use crate::grid::{CellSet, Rect};
use crate::model::{Door, Level};
use crate::passes::check::problems_of_play;
use crate::report::{Cause, Problem};

pub fn require_gates_apart(level: &Level) -> Result<(), Unmet> {
    let gates = &level.map.gates;
    if !gates.iter().any(|gate| gate.kind.is_secret || gate.kind.is_one_way) {
        return Ok(());
    }
    let no_way = Problem::BossCutOff { cell: level.roles.boss_cell, cause: Cause::NoWay };
    let mut zones = Zones::without_ways(level).ok_or(Unmet::Unplayable(no_way))?;
    zones.graph.max_states = 1 << 16;
    zones.graph.max_roamed_zones = 1 << 16;
    let standable = level.movement.standable(level.map.walkable());
    for (index, gate) in gates.iter().enumerate() {
        for way in ways_through(gate, level, &zones, &standable) {
            zones.graph.add_way(way, index);
        }
    }
    match problems_of_play(level, &zones).into_iter().next() {
        Some(problem) => Err(Unmet::Unplayable(problem)),
        None => Ok(()),
    }
}

fn ways_through(gate: &Door, level: &Level, zones: &Zones, standable: &CellSet) -> Vec<Way> {
    let size = level.size();
    // Each zone beside the gate, and whether the gate can be entered from it.
    let mut sides = Vec::new();
    for &cell in &gate.cells {
        for inside in standable.cells_in(level.movement.cells_covering(Rect::cell(cell))) {
            for beside in level.movement.adjacent(size, size.index(inside)).map(|at| size.pos(at)) {
                let is_barred = gate.kind.is_one_way && gate.facing.opposes(inside - beside);
                sides.extend(zones.at(beside).map(|zone| (zone, !is_barred)));
            }
        }
    }
    sides.sort_unstable();
    sides.dedup();
    let mut ways = Vec::new();
    for &(from, _) in sides.iter().filter(|(_, can_enter)| *can_enter) {
        for &(to, _) in &sides {
            // A way that works in both directions is listed once.
            if to > from || (to < from && gate.kind.is_one_way) {
                ways.push(Way { from, to, kind: gate.kind });
            }
        }
    }
    ways
}
