//! Where to go next, from the middle of a play.

use super::Dungeon;
use super::play_state::{DoorState, PlayState};
use crate::analysis::shortest_play;
use crate::analysis::zones::Zones;
use crate::grid::Pos;
use crate::model::Level;

impl PlayState {
    /// The first stop of a shortest play from a cell: a key, a switch, the cell before a door that must
    /// be unlocked, or the end of the floor. None if no play leads there. Bars are taken to lift.
    pub fn next_goal(&self, level: &Dungeon, from: Pos) -> Option<Pos> {
        let mut rest = self.rest_of(level);
        // A play cannot begin within a gate, so from there it begins on either side.
        let is_in_a_gate = level.gate_at(from).is_some();
        let beside = from.sides().into_iter().filter(|_| is_in_a_gate);
        for start in [from].into_iter().chain(beside) {
            rest.roles.entrance_cell = start;
            let legs = Zones::new(&rest).and_then(|zones| shortest_play::legs(&rest, &zones));
            let Some(legs) = legs else { continue };
            let walk = rest.walk_along(&legs[..1], &rest.map.walkable());
            let is_shut = |cell: Pos| {
                level.gate_at(cell).is_some_and(|it| self.gate_state(level, it) == DoorState::Shut)
            };
            let before_a_door = walk.windows(2).find(|step| is_shut(step[1]));
            return before_a_door.map(|step| step[0]).or(walk.last().copied());
        }
        None
    }

    /// The level of a player who arrives with what has been done so far.
    fn rest_of(&self, level: &Dungeon) -> Level {
        let mut rest = Level::clone(level);
        rest.roles.boss_cell = level.roles.stairs_down.unwrap_or(level.roles.boss_cell);
        for (index, gate) in rest.map.gates.iter_mut().enumerate() {
            gate.kind = self.remaining_kind(level, index);
        }
        for (index, lock) in rest.locks.iter_mut().enumerate() {
            lock.keys.retain(|&cell| level.key_at(cell).is_some_and(|it| !self.is_key_taken(it)));
            // To the search, a switch that is carried in begins on.
            lock.carried = self.key_count(level, index) + usize::from(self.is_switch_on(index));
        }
        rest
    }
}
