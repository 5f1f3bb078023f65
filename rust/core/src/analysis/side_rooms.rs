//! How far into a play the rooms come that it does not enter.

use super::UNREACHED;
use super::one_way::OneWays;
use super::progress::Player;
use super::search::breadth_first;
use super::zones::Zones;
use crate::grid::{CellSet, Pos};
use crate::model::Level;

/// Fills in the rooms whose `steps` are `UNREACHED`. The others are those of `walk`.
///
/// A side room counts from the nearest place on the walk, plus the steps from there to its anchor.
/// If that leads through a lock, it comes no sooner than the keys that open the way.
pub fn add_steps(level: &Level, zones: &Zones, walk: &[Pos], steps: &mut [i32]) {
    let rooms: Vec<usize> = (0..steps.len()).filter(|&it| steps[it] == UNREACHED).collect();
    if rooms.is_empty() {
        return;
    }
    let mut side = SideRooms { level, walk, rooms, steps, not_before: 0 };
    let mut locked_doors = level.map.gates.iter().filter(|gate| gate.kind.is_locked());
    if locked_doors.any(|door| !door.cells.iter().any(|cell| walk.contains(cell))) {
        side.count_key_by_key(zones);
    } else {
        side.count_within(&level.movement.standable(level.map.walkable()));
    }
}

struct SideRooms<'a> {
    level: &'a Level,
    walk: &'a [Pos],
    rooms: Vec<usize>,
    steps: &'a mut [i32],
    /// The step after the last key that the player has been given.
    not_before: i32,
}

impl SideRooms<'_> {
    /// Gives the player one key or switch after another, always the earliest that they can get to.
    fn count_key_by_key(&mut self, zones: &Zones) {
        let mut graph = zones.graph.clone();
        let mut lying = Vec::new();
        for (key, cell) in graph.keys.drain(..).zip(self.level.key_cells()) {
            lying.extend(self.level.map.room_at(cell).map(|room| (key, room)));
        }
        let mut reached = Vec::new();
        // Each round but the last gives a key. The check refuses a level that has too many states.
        while let Ok(play) = graph.play(Player::THOROUGH) {
            if play.reached() != reached {
                reached = play.reached();
                self.count_within(&zones.cells(&reached));
            }
            let in_reach =
                (0..lying.len()).filter(|&it| lying[it].0.zone.is_some_and(|zone| reached[zone]));
            let Some(next) = in_reach.min_by_key(|&it| self.steps[lying[it].1]) else { return };
            let (key, room) = lying.remove(next);
            self.not_before = self.not_before.max(self.steps[room] + 1);
            graph.keys.push(key);
        }
    }

    /// Lowers the steps of each side room to which these cells lead from the walk.
    fn count_within(&mut self, open: &CellSet) {
        let Level { map, movement, .. } = self.level;
        let size = map.size();
        let mut cell_steps = vec![UNREACHED; size.cell_count()];
        let mut starts = Vec::with_capacity(self.walk.len());
        for (step, &cell) in self.walk.iter().enumerate() {
            let index = size.index(cell);
            if cell_steps[index] == UNREACHED && open.get(index) {
                // All that branches off a hub is open from the first visit, wherever later ones cross it.
                cell_steps[index] = map.room_at(cell).map_or(step as i32, |room| self.steps[room]);
                starts.push(index);
            }
        }

        let one_ways = OneWays::of(map, *movement);
        let allows =
            |from: usize, to: usize| one_ways.as_ref().is_none_or(|it| it.allows(from, to));
        let moves = |from| movement.steps_from(open, from).filter(move |&to| allows(from, to));
        for step in breadth_first(open, &starts, moves) {
            cell_steps[step.to] = cell_steps[step.from] + 1;
        }
        for &room in &self.rooms {
            let found = cell_steps[size.index(map.rooms[room].anchor)];
            let known = self.steps[room];
            if found != UNREACHED && (known == UNREACHED || found.max(self.not_before) < known) {
                self.steps[room] = found.max(self.not_before);
            }
        }
    }
}
