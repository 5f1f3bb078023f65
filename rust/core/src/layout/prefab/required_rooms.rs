//! Finds places for the boss's room, and for each template's `min_count`.

use std::cmp::Reverse;
use std::sync::Arc;

use super::growth::{Growth, TRIES_A_DOOR};
use super::site::OpenDoor;
use crate::error::Unmet;
use crate::interrupt::checkpoint;
use crate::model::{Shape, Socket};
use crate::sorting::OrderBy;

/// Open doors that are tried for a required room.
const DOORS_A_REQUIRED_ROOM: usize = 128;
/// Those that are tried for a spare room on which it could hang.
const DOORS_AN_ANTEROOM: usize = 16;

impl<'a> Growth<'a, '_> {
    /// Then joins the required doors that have lost their rooms to make way for these.
    pub(super) fn attach_required_rooms(&mut self) -> Result<(), Unmet> {
        for index in 0..self.required.len() {
            if self.required[index].room.is_none() && !self.attach_required(index) {
                return Err(self.budget.set.unplaced(self.required[index].template));
            }
        }
        self.join_all_required_doors()
    }

    /// The boss goes as deep as it can, and other rooms anywhere.
    fn attach_required(&mut self, index: usize) -> bool {
        let template = self.required[index].template;
        let mut doors: Vec<OpenDoor> = self.growing_doors(0..self.room_count()).collect();
        self.rng.shuffle(&mut doors);
        let goes_deep = self.is_boss_or_before_it(template);
        if goes_deep {
            doors.order_by(|door| Reverse(self.site.buildings[door.room].depth));
        }
        let basics = self.context.basics;
        if Some(template) == self.budget.boss && basics.lock_count > 0 {
            // The last lock stands in the boss's door.
            doors.order_by(|door| !basics.gate_walls.allow(door.door.facing));
        }
        // A door that needs a room anyway saves one.
        doors.order_by(|&door| !self.site.socket(door).is_required);
        doors.truncate(DOORS_A_REQUIRED_ROOM);
        let shapes = self.shuffled_shapes(template);
        let first = self.room_count();
        for (count, &door) in doors.iter().enumerate() {
            // Behind a room that lies anywhere, the boss is a last resort.
            let may_take_boss = goes_deep || count >= doors.len() / 2;
            if self.attach_at(door, index, &shapes)
                && self.join_doors_of_new_rooms(first, false, may_take_boss)
            {
                return true;
            }
        }
        // No room that stands may have a door of its type.
        self.budget.set.has_sockets()
            && doors
                .iter()
                .take(DOORS_AN_ANTEROOM)
                .any(|&it| self.attach_behind_anteroom(it, index, &shapes))
    }

    /// A template is before the boss if it requires a door of the boss's own type.
    fn is_boss_or_before_it(&self, template: usize) -> bool {
        let Some(boss) = self.budget.boss else { return false };
        let sockets = |template: usize| self.budget.set.shapes_of(template)[0].sockets.iter();
        let leads_to_boss = |own: &Socket| {
            own.is_required && !own.kind.is_empty() && sockets(boss).any(|it| own.leads_to(it))
        };
        template == boss || sockets(template).any(leads_to_boss)
    }

    fn shuffled_shapes(&mut self, template: usize) -> Vec<&'a Arc<Shape>> {
        let mut shapes: Vec<&Arc<Shape>> = self.budget.set.shapes_of(template).iter().collect();
        self.rng.shuffle(&mut shapes);
        shapes
    }

    /// Tries every way to hang a required room on a door. Its own required doors are left loose.
    fn attach_at(&mut self, at: OpenDoor, index: usize, shapes: &[&Arc<Shape>]) -> bool {
        checkpoint();
        for gap in self.site.gaps.all() {
            for shape in shapes {
                for door in 0..shape.doors.len() {
                    if !self.site.leads_to(at, shape, door) {
                        continue;
                    }
                    let Some(building) = self.site.fit(at, shape, door, gap) else { continue };
                    self.build(building, Some(index));
                    if self.keep_newest_if_sound() {
                        return true;
                    }
                }
            }
        }
        false
    }

    fn attach_behind_anteroom(
        &mut self,
        at: OpenDoor,
        index: usize,
        shapes: &[&Arc<Shape>],
    ) -> bool {
        let first = self.room_count();
        let leads_there = |own: &Socket| shapes[0].sockets.iter().any(|it| own.leads_to(it));
        for _ in 0..TRIES_A_DOOR {
            let suits = |shape: &Shape| {
                shape.leads_on()
                    && self.site.faces(shape, at)
                    && shape.sockets.iter().any(leads_there)
            };
            let Some(shape) = self.budget.draw(self.rng, suits) else { return false };
            let doors: Vec<usize> = self.site.doors_towards(shape, at).collect();
            let Some(door) = self.rng.pick(&doors) else { continue };
            let gap = self.site.gaps.draw(self.rng);
            let Some(building) = self.site.fit(at, shape, door, gap) else { continue };
            self.build(building, None);
            let onward: Vec<OpenDoor> = self.growing_doors(first..first + 1).collect();
            let missing = self.required.iter().filter(|required| required.room.is_none());
            if self.room_count() + missing.count() <= self.max_rooms
                && onward.into_iter().any(|door| self.attach_at(door, index, shapes))
                && self.join_doors_of_new_rooms(first, false, true)
            {
                return true;
            }
            self.undo_to(first);
        }
        false
    }

    /// For a required door that no spare room fits.
    pub(super) fn attach_any_required_room(&mut self, at: OpenDoor, may_take_boss: bool) -> bool {
        // The way to the boss leads through no treasure room.
        let may_take_boss = may_take_boss && !self.site.buildings[at.room].ends_branch;
        let mut tried = None;
        // From the back, where the boss and the rooms that end a branch are.
        for index in (0..self.required.len()).rev() {
            let template = self.required[index].template;
            let is_barred = Some(template) == self.budget.boss && !may_take_boss;
            if self.required[index].room.is_some() || is_barred || tried == Some(template) {
                continue;
            }
            tried = Some(template);
            let shapes = self.shuffled_shapes(template);
            if self.attach_at(at, index, &shapes) {
                return true;
            }
        }
        false
    }
}
