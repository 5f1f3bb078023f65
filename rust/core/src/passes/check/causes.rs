//! Finds what cuts a place off, so that a problem can name it.

use rustc_hash::FxHashMap;

use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Pos, Rect};
use crate::model::{Footing, Level, Marker};
use crate::report::Cause;

pub struct Causes(FxHashMap<Pos, Cause>);

impl Causes {
    /// Takes the obstacles away one by one. What comes into reach then was cut off by that one.
    /// `shut_locks` are those whose keys the player never got.
    pub fn new(level: &Level, shut_locks: &[usize]) -> Self {
        let map = &level.map;
        let goals = CellSet::from_cells(map.size(), level.goal_cells().chain(map.anchors()));
        let mut open = map.walkable();
        let mut obstacles = Vec::new();
        for props in level.props.iter().filter(|props| props.solid) {
            for cell in props.covered() {
                obstacles.push((cell, Cause::Prop { id: props.id.clone(), cell }));
            }
        }
        for &lock in shut_locks {
            for cell in map.lock_cells(lock) {
                open.remove(cell);
                obstacles.push((cell, Cause::Lock(lock)));
            }
        }
        for Marker { id, cell } in &map.markers {
            if map.feature_at(*cell).is_some_and(|it| it.footing == Footing::Blocked) {
                obstacles.push((*cell, Cause::Feature { id: id.to_string(), cell: *cell }));
            }
        }

        // A flood passes one-way doors both ways, so what it reaches at once was lost to one.
        let mut reach = Reach::from(open.clone(), level.movement, level.roles.entrance_cell);
        let mut causes = FxHashMap::default();
        for goal in goals.cells().filter(|&goal| reach.reached.contains(goal)) {
            causes.insert(goal, Cause::OneWay);
        }
        for (cell, cause) in obstacles {
            open.insert(cell);
            reach.open_up(&open, &[Rect::cell(cell)], |word| {
                for goal in goals.indices_among(word) {
                    causes.insert(map.size().pos(goal), cause.clone());
                }
            });
        }
        Self(causes)
    }

    pub fn of(&self, goal: Pos) -> Cause {
        self.0.get(&goal).cloned().unwrap_or(Cause::NoWay)
    }
}
