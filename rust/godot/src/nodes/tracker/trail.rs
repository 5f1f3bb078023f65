//! Where a tracker's node is and what it has seen, and the signals that tell of it.
//!
//! Their handlers may paint another level or free the tracker, so the trail can outlive it.

use std::collections::BTreeMap;
use std::rc::Rc;

use dungeon_core::dungeon::{CellPoint, Exploration};
use dungeon_core::grid::Pos;
use dungeon_core::sorting::OrderBy;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

use super::culler::RoomCuller;
use super::floor::{Floor, Floors};
use crate::convert::{NO_CELL, cell};
use crate::property::Guarded;

#[derive(Clone, Default)]
pub struct Location {
    /// None until the node is first found in a level.
    pub floor: Option<Rc<Floor>>,
    /// None off the map.
    pub point: Option<CellPoint>,
    pub room: Option<usize>,
    /// Zero in 2D.
    pub heading: Vector2,
}

#[derive(Default)]
pub struct Trail {
    /// None until it has painted, or has followed its builder.
    pub floors: Guarded<Option<Floors>>,
    pub location: Guarded<Location>,
    /// None if it must be worked out again.
    pub in_sight: Guarded<Option<Vec<Pos>>>,
    pub culler: RoomCuller,
    /// Rises whenever the picture changes.
    pub revision: Guarded<u64>,
    /// Which dungeon the explored floors are of.
    series: Guarded<i64>,
    explorations: Guarded<BTreeMap<i32, Exploration>>,
}

impl Trail {
    /// Takes freshly painted floors in place of all the old ones but those that stay in a stack.
    pub fn show(&self, mut floors: Vec<Rc<Floor>>) {
        if let Some(top) = floors.first().cloned() {
            let series = top.level.series(&[]);
            if self.series.replace(series) != series {
                self.explorations.take();
            }
            floors.iter().for_each(|floor| self.explore(floor.index(), Exploration::restock));
            let stays = |old: &&Rc<Floor>| {
                old.space.target == top.space.target
                    && old.space.stack.is_some_and(|it| {
                        top.level.is_stacked_with(top.space.stack, it, old.index())
                    })
            };
            let before = self.floors.get().unwrap_or_default();
            floors
                .extend(before.0.iter().filter(|old| old.space.is_alive()).filter(stays).cloned());
            floors.order_by(|floor| floor.index());
        }
        // A node on a floor that stays has not moved.
        let stays = |it: &Rc<Floor>| floors.iter().any(|floor| Rc::ptr_eq(floor, it));
        if !self.location.get().floor.as_ref().is_some_and(stays) {
            self.location.take();
        }
        self.floors.set(Some(Floors(floors.into())));
        self.look_again();
        self.culler.wake_all();
    }

    /// The one that the node is on, or else the top one.
    pub fn floor(&self) -> Option<Rc<Floor>> {
        self.location.get().floor.or_else(|| self.floors.get()?.0.first().cloned())
    }

    pub fn explore<R>(&self, floor_index: i32, change: impl FnOnce(&mut Exploration) -> R) -> R {
        self.explorations.update(|all| change(all.entry(floor_index).or_default()))
    }

    pub fn forget(&self) {
        self.explorations.update(|all| all.values_mut().for_each(|it| it.seen.clear()));
        self.look_again();
    }

    pub fn look_again(&self) {
        self.in_sight.take();
        self.revision.update(|revision| *revision += 1);
    }

    pub fn image(&self) -> Option<Gd<Image>> {
        let floor = self.floor()?;
        let pixels = self.explore(floor.index(), |it| it.pixels(&floor.level, floor.pixels()));
        let (size, pixels) = (floor.level.size(), PackedByteArray::from(pixels.as_slice()));
        Image::create_from_data(size.width, size.height, false, Format::RGBA8, &pixels)
    }

    /// Returns the cells in sight, unless they are those of the last call.
    pub fn look(&self, floor: &Floor, from: Pos, radius: i32) -> Option<Vec<Pos>> {
        let before = self.location.get();
        let has_stayed = before.floor.is_some_and(|it| it.index() == floor.index())
            && before.point.is_some_and(|it| it.cell == from);
        if has_stayed && self.in_sight.update(|cells| cells.is_some()) {
            return None;
        }
        let (cells, is_news) =
            self.explore(floor.index(), |it| it.look(&floor.level, from, radius));
        self.revision.update(|revision| *revision += u64::from(is_news));
        self.in_sight.set(Some(cells.clone()));
        Some(cells)
    }

    /// Each signal finds the properties as it describes them: `room_exited` still on the old floor.
    pub fn move_to(&self, tracker: &Gd<Node>, next: Location, dungeon: Variant) {
        let (before, floors) = (self.location.get(), self.floors.get().unwrap_or_default());
        let goes_on = || {
            tracker.is_instance_valid()
                && self.floors.get().is_some_and(|it| Rc::ptr_eq(&it.0, &floors.0))
        };
        let emit = |signal: &str, argument: Variant| {
            if goes_on() {
                tracker.clone().emit_signal(signal, &[argument]);
            }
        };
        let index = |it: &Location| it.floor.as_ref().map(|floor| floor.index());
        let cell_of = |it: &Location| it.point.map_or(NO_CELL, |point| cell(point.cell));
        let is_new_floor = index(&before) != index(&next);
        let is_new_room = is_new_floor || before.room != next.room;

        if let Some(room) = before.room.filter(|_| is_new_room) {
            self.location.update(|it| it.room = None);
            emit("room_exited", (room as i64).to_variant());
        }
        if !goes_on() {
            return;
        }
        self.location.set(next.clone());
        if is_new_floor {
            self.revision.update(|revision| *revision += 1);
            emit("floor_entered", dungeon);
        }
        if is_new_floor || cell_of(&before) != cell_of(&next) {
            emit("cell_changed", cell_of(&next).to_variant());
        }
        if let Some(room) = next.room.filter(|_| is_new_room) {
            emit("room_entered", (room as i64).to_variant());
        }
    }
}
