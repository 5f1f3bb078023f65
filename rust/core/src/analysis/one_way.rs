//! Walks among one-way doors. They go a cell at a time, since a step's direction matters.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::UNREACHED;
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{DoorKind, Map, Movement};

pub struct OneWays {
    /// The cells at which the player stands in a one-way door, with that gate and its facing.
    inside: FxHashMap<usize, (usize, Direction)>,
    cells: CellSet,
}

impl OneWays {
    /// None if the map has no such door.
    pub fn of(map: &Map, movement: Movement) -> Option<Self> {
        let (size, mut inside) = (map.size(), FxHashMap::default());
        let gates = map.gates.iter().enumerate();
        for (index, gate) in gates.filter(|(_, gate)| gate.kind == DoorKind::OneWay) {
            for &cell in &gate.cells {
                let covering = movement.cells_covering(Rect::cell(cell)).intersection(size.rect());
                inside.extend(covering.cells().map(|at| (size.index(at), (index, gate.facing))));
            }
        }
        if inside.is_empty() {
            return None;
        }
        let cells = CellSet::from_cells(size, inside.keys().map(|&index| size.pos(index)));
        Some(Self { inside, cells })
    }

    /// Whether no door bars this step between two cells that touch.
    #[inline]
    pub fn allows(&self, from: usize, to: usize) -> bool {
        if !self.cells.get(to) {
            return true;
        }
        let (size, door) = (self.cells.size(), self.inside[&to]);
        self.inside.get(&from) == Some(&door) || !door.1.opposes(size.pos(to) - size.pos(from))
    }
}

/// The steps from `start` to every cell, by those steps that `allows`.
pub fn distances(
    standable: &CellSet,
    movement: Movement,
    start: Pos,
    allows: impl Fn(usize, usize) -> bool,
) -> Vec<i32> {
    let mut distances = vec![UNREACHED; standable.size().cell_count()];
    let (start, mut queue) = (standable.size().index(start), VecDeque::new());
    if standable.get(start) {
        distances[start] = 0;
        queue.push_back(start);
    }
    while let Some(cell) = queue.pop_front() {
        checkpoint();
        for next in movement.steps_from(standable, cell) {
            if distances[next] == UNREACHED && allows(cell, next) {
                distances[next] = distances[cell] + 1;
                queue.push_back(next);
            }
        }
    }
    distances
}
