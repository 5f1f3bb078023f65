//! What fetching a key costs.

use super::walker::Walker;
use crate::grid::{CellSet, Pos};
use crate::model::Level;

impl Level {
    /// For each key, the steps that fetching it adds to the walk from the entrance to the boss.
    pub fn key_detours(&self) -> Vec<i32> {
        self.key_detours_over(&self.map.walkable_before_props())
    }

    /// The same, if these cells were the walkable ones.
    pub(crate) fn key_detours_over(&self, walkable: &CellSet) -> Vec<i32> {
        if self.locks.is_empty() {
            return Vec::new();
        }
        let walker = Walker::over(&self.map, walkable.clone(), self.movement);
        let there = walker.distances(self.roles.entrance_cell);
        let onward = walker.distances_to(self.roles.boss_cell);
        let walk_by = |cell: Pos| there[self.size().index(cell)] + onward[self.size().index(cell)];
        self.key_cells().map(|key| walk_by(key) - walk_by(self.roles.boss_cell)).collect()
    }
}
