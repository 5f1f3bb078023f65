//! A shortest legal play cell by cell, and how far into it each room comes.

use super::UNREACHED;
use super::one_way::OneWays;
use super::progress::Player;
use super::search::breadth_first;
use super::shortest_play;
use super::walker::Walker;
use super::zones::Zones;
use crate::grid::{CellSet, Pos};
use crate::model::{Leg, Level};
use crate::sorting::OrderBy;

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

    fn walk_along(&self, legs: &[Leg], walkable: &CellSet) -> Vec<Pos> {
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
    let side_rooms: Vec<usize> = (0..steps.len()).filter(|&it| steps[it] == UNREACHED).collect();
    if !side_rooms.is_empty() {
        count_from_branches(level, &walk, &side_rooms, &mut steps);
        put_after_their_keys(level, &zones, &side_rooms, &mut steps);
    }
    level.roles.walkthrough = level.rooms_along(&walk);
    level.roles.play_steps = steps;
}

/// A side room counts from the nearest place on the walk, plus the steps from there to its anchor.
fn count_from_branches(level: &Level, walk: &[Pos], side_rooms: &[usize], steps: &mut [i32]) {
    let Level { map, movement, .. } = level;
    let size = map.size();
    let mut cell_steps = vec![UNREACHED; size.cell_count()];
    let mut starts = Vec::with_capacity(walk.len());
    for (step, &cell) in walk.iter().enumerate() {
        let index = size.index(cell);
        if cell_steps[index] == UNREACHED {
            // All that branches off a hub is open from the first visit, wherever later ones cross it.
            cell_steps[index] = map.room_at(cell).map_or(step as i32, |room| steps[room]);
            starts.push(index);
        }
    }

    let standable = movement.standable(map.walkable());
    let one_ways = OneWays::of(map, *movement);
    let allows = |from: usize, to: usize| one_ways.as_ref().is_none_or(|it| it.allows(from, to));
    let moves = |from| movement.steps_from(&standable, from).filter(move |&to| allows(from, to));
    for step in breadth_first(&standable, &starts, moves) {
        cell_steps[step.to] = cell_steps[step.from] + 1;
    }
    for &room in side_rooms {
        steps[room] = cell_steps[size.index(map.rooms[room].anchor)];
    }
}

/// A side room behind a lock comes after the room of its first key, however early it branches off.
fn put_after_their_keys(level: &Level, zones: &Zones, side_rooms: &[usize], steps: &mut [i32]) {
    let map = &level.map;
    let mut locks: Vec<(usize, Vec<bool>)> = Vec::new();
    for lock in 0..level.locks.len() {
        let keyless = zones.graph.with_keys_of(|other| other != lock);
        // The check refuses a level that has too many states.
        let Ok(play) = keyless.play(Player::THOROUGH) else { return };
        locks.push((lock, play.reached()));
    }
    // A key that lies behind another's lock bars less than that one, so it is dealt with later.
    locks.order_by(|(_, reached)| reached.iter().filter(|&&it| it).count());
    for (lock, reached) in locks {
        let key_rooms = level.locks[lock].keys.iter().filter_map(|&key| map.room_at(key));
        let first_key = key_rooms.map(|room| steps[room]).min();
        let Some(first_key) = first_key.filter(|_| level.locks[lock].carried == 0) else {
            continue;
        };
        for &room in side_rooms {
            let is_barred = zones.at(map.rooms[room].anchor).is_some_and(|zone| !reached[zone]);
            if is_barred && steps[room] != UNREACHED {
                steps[room] = steps[room].max(first_key + 1);
            }
        }
    }
}
