//! A shortest legal play cell by cell, and how far into it each room comes.

use super::UNREACHED;
use super::shortest_play;
use super::side_rooms;
use super::walker::Walker;
use super::zones::Zones;
use crate::grid::{CellSet, Pos};
use crate::model::{Leg, Level};

impl Level {
    /// From the entrance along each of `roles.legs`, to the boss. Secret doors stay shut. Empty if
    /// there is no such walk.
    pub fn main_walk(&self, walkable: &CellSet) -> Vec<Pos> {
        // With no legs, as in the old editions, the walk passes every lock.
        let Some(legs) = &self.roles.legs else {
            let walker = Walker::without_secrets(&self.map, walkable.clone(), self.movement);
            return walker.path(self.roles.entrance_cell, self.roles.boss_cell);
        };
        self.walk_along(legs, walkable)
    }

    /// The rooms of a shortest legal play of the finished level. Empty if there is none.
    pub fn walkthrough(&self) -> Vec<usize> {
        let walkable = self.map.walkable();
        if self.roles.legs.is_some() || self.locks.is_empty() {
            return self.rooms_along(&self.main_walk(&walkable));
        }
        // No stage has played these locks: the old editions do not, and room rules add theirs later.
        match Zones::new(self).and_then(|zones| shortest_play::legs(self, &zones)) {
            Some(legs) => self.rooms_along(&self.walk_along(&legs, &walkable)),
            None => Vec::new(),
        }
    }

    /// From the entrance to the last leg's goal. Empty if there is no such walk.
    pub fn walk_along(&self, legs: &[Leg], walkable: &CellSet) -> Vec<Pos> {
        let mut walk = vec![self.roles.entrance_cell];
        for leg in legs {
            let mut open = walkable.clone();
            for (index, gate) in self.map.gates.iter().enumerate() {
                if gate.kind.is_locked() && !leg.unlocked_gates.contains(&index) {
                    for &cell in &gate.cells {
                        open.remove(cell);
                    }
                }
            }
            let walker = Walker::without_secrets(&self.map, open, self.movement);
            let path = walker.path(walk[walk.len() - 1], leg.goal);
            let [_, onward @ ..] = &path[..] else { return Vec::new() };
            walk.extend(onward);
        }
        walk
    }

    /// A room is listed again whenever the walk comes back to it from another.
    pub fn rooms_along(&self, walk: &[Pos]) -> Vec<usize> {
        let mut rooms: Vec<usize> =
            walk.iter().filter_map(|&cell| self.map.room_at(cell)).collect();
        rooms.dedup();
        rooms
    }
}

/// Sets the roles' `legs`, `walkthrough` and `play_steps`, unless no play reaches the boss.
pub fn follow_keys(level: &mut Level) {
    let Some(zones) = Zones::new(level) else { return };
    level.roles.legs = shortest_play::legs(level, &zones);
    if level.roles.legs.is_none() {
        return;
    }
    let walk = level.main_walk(&level.map.walkable());
    if walk.is_empty() {
        level.roles.legs = None;
        return;
    }

    // A room on the walk counts from the step that first enters it.
    let mut steps = vec![UNREACHED; level.map.rooms.len()];
    for (step, &cell) in walk.iter().enumerate().rev() {
        if let Some(room) = level.map.room_at(cell) {
            steps[room] = step as i32;
        }
    }
    side_rooms::add_steps(level, &zones, &walk, &mut steps);
    level.roles.walkthrough = level.rooms_along(&walk);
    level.roles.play_steps = steps;
}
