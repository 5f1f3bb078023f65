//! Joins the doors that may not stay shut. A room stays only if all its required doors find a room
//! or another door, so the growth can stop at any time.

use super::growth::Growth;
use super::site::OpenDoor;
use crate::error::{SocketFault, Unmet};
use crate::interrupt::checkpoint;

/// How often rooms are taken back, for the doors of a new room and for those of the first rooms.
const SETBACKS: usize = 4;
const FIRST_SETBACKS: usize = 48;

impl Growth<'_, '_> {
    /// Takes back none of the rooms that stand.
    pub(super) fn join_all_required_doors(&mut self) -> Result<(), Unmet> {
        let kept = self.room_count();
        let mut stuck = None;
        for setback in 0..FIRST_SETBACKS {
            // Where every door is required, the whole level grows here. So it is not left to end
            // early, by a dead end or by the boss, until that has been tried for a while.
            let is_choosy = setback < FIRST_SETBACKS / 2;
            stuck = self.join_until_stuck(0, is_choosy, !is_choosy);
            match stuck {
                Some(door) if setback + 1 < FIRST_SETBACKS => {
                    self.step_back(door.room, kept, setback)
                }
                None if is_choosy && self.room_count() > kept && self.has_ended_early() => {
                    self.step_back(self.room_count() - 1, kept, 2 * setback);
                }
                _ => break,
            }
        }
        let Some(door) = stuck else { return Ok(()) };
        let shape = &self.site.buildings[door.room].shape;
        Err(self.budget.set.unmet_socket(shape, door.index, SocketFault::LeadsNowhere))
    }

    /// Joins the required doors of the rooms from `first` on, or else takes those rooms back.
    pub(super) fn join_doors_of_new_rooms(
        &mut self,
        first: usize,
        must_lead_on: bool,
        may_take_boss: bool,
    ) -> bool {
        let kept = self.room_count();
        for setback in 0..SETBACKS {
            match self.join_until_stuck(first, must_lead_on && setback == 0, may_take_boss) {
                None => return true,
                Some(_) if self.room_count() == kept => break,
                Some(door) => self.step_back(door.room, kept, setback),
            }
        }
        self.undo_to(first);
        false
    }

    fn has_ended_early(&self) -> bool {
        self.room_count() * 5 < self.spare_limit() * 4
            && self.growing_doors(0..self.room_count()).next().is_none()
    }

    /// Takes back the room that is `stuck`. The oftener that happens, the further back the cause may
    /// lie.
    fn step_back(&mut self, stuck: usize, kept: usize, setback: usize) {
        let further = self.rng.below(1 + setback / 2);
        self.undo_to(stuck.saturating_sub(further).max(kept));
    }

    /// Returns the door that could not be joined. The oldest goes first, before others wall it in.
    fn join_until_stuck(
        &mut self,
        first: usize,
        must_lead_on: bool,
        may_take_boss: bool,
    ) -> Option<OpenDoor> {
        // Each round adds a room or joins two doors, and rooms are limited.
        while let Some(&door) = self.site.loose_doors.iter().find(|door| door.room >= first) {
            checkpoint();
            let is_last = self.site.loose_doors.len() < 3;
            let is_joined = (self.site.socket(door).may_lead_out()
                && self.attach_spare(door, must_lead_on && is_last))
                || self.close_loop_at(door, 0)
                || self.attach_any_required_room(door, may_take_boss);
            if !is_joined {
                return Some(door);
            }
        }
        None
    }

    /// Takes the newest room back if it leaves a required door no space, or too few rooms.
    pub(super) fn keep_newest_if_sound(&mut self) -> bool {
        if !self.has_required_doors {
            return true;
        }
        let room = self.room_count() - 1;
        let loose = &self.site.loose_doors;
        let is_spare = self.required.iter().all(|required| required.room != Some(room));
        let has_rooms_left = if is_spare {
            self.room_count() + loose.len() <= self.spare_limit()
        } else {
            // A required room may be what a loose door leads to.
            let missing = self.required.iter().filter(|required| required.room.is_none());
            self.room_count() + loose.len().max(missing.count()) <= self.max_rooms
        };
        let area = self.site.buildings[room].area();
        let is_walled_in = |&open: &OpenDoor| {
            let porch = open.door.porch(self.porch_depth);
            (open.room == room || area.overlaps(porch))
                && !self.site.is_free(porch)
                && !self.site.has_partner_ahead(open)
        };
        let is_sound = has_rooms_left && !loose.iter().any(is_walled_in);
        if !is_sound {
            self.undo_to(room);
        }
        is_sound
    }
}
