//! Where a tracker's node is and what it has seen, and the signals that tell of it.
//!
//! Their handlers may paint another level or free the tracker, so the trail can outlive it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use dungeon_core::dungeon::{Body, CellPoint, Exploration, Landmark, Toucher};
use dungeon_core::grid::Pos;
use dungeon_core::sorting::OrderBy;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

use super::culler::{CullRequest, RoomCuller};
use super::districts::Viewpoint;
use super::floor::{Floor, Floors};
use super::sleep::Sleep;
use crate::convert::{NO_CELL, cell};
use crate::nodes::playthrough::play::Play;
use crate::property::Guarded;
use crate::result::Level;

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

impl Location {
    pub fn floor_index(&self) -> Option<i32> {
        self.floor.as_ref().map(|floor| floor.index())
    }

    pub fn body_on(&self, level: &Level, radius: f32) -> Option<Body> {
        let floor = self.floor.as_ref()?;
        let at = self.point.filter(|_| Arc::ptr_eq(&floor.level.dungeon, &level.dungeon))?;
        Some(Body { at, radius })
    }

    pub fn cell(&self) -> Vector2i {
        self.point.map_or(NO_CELL, |point| cell(point.cell))
    }
}

#[derive(Default)]
pub struct Trail {
    /// None until it has painted, or has followed its builder.
    pub floors: Guarded<Option<Floors>>,
    pub location: Guarded<Location>,
    /// None if it must be worked out again.
    pub in_sight: Guarded<Option<Vec<Pos>>>,
    /// None while the node keeps nothing awake.
    pub viewpoint: Guarded<Option<Rc<Viewpoint>>>,
    pub culler: RoomCuller,
    pub toucher: Guarded<Toucher>,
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
            let before = self.floors.get().unwrap_or_default();
            floors.extend(before.0.iter().filter(|old| old.stays_beside(&top)).cloned());
            floors.order_by(|floor| floor.index());
        }
        // A node on a floor that stays has not moved.
        let current = self.location.get().floor;
        if !current.is_some_and(|current| floors.iter().any(|it| Rc::ptr_eq(it, &current))) {
            self.location.take();
        }
        self.floors.set(Some(Floors(floors.into())));
        self.viewpoint.take();
        self.look_again();
        self.culler.wake_all();
    }

    /// False once another level has been painted.
    pub fn is_showing(&self, floors: &Floors) -> bool {
        self.floors.get().is_some_and(|shown| Rc::ptr_eq(&shown.0, &floors.0))
    }

    /// The one that the node is on, or else the top one.
    pub fn floor(&self) -> Option<Rc<Floor>> {
        self.location.get().floor.or_else(|| self.floors.get()?.0.first().cloned())
    }

    pub fn explore<R>(&self, floor_index: i32, change: impl FnOnce(&mut Exploration) -> R) -> R {
        self.explorations.update(|all| change(all.entry(floor_index).or_default()))
    }

    pub fn forget(&self) {
        self.explorations.take();
        self.look_again();
    }

    pub fn look_again(&self) {
        self.in_sight.take();
        self.redraw();
    }

    pub fn redraw(&self) {
        self.revision.update(|revision| *revision += 1);
    }

    pub fn image(&self, play: &Play) -> Option<Gd<Image>> {
        let floor = self.floor()?;
        let state = play.state(&floor.level);
        let pixels =
            self.explore(floor.index(), |it| it.pixels(&floor.level, &state, floor.pixels()));
        let pixels = PackedByteArray::from(pixels.as_slice());
        let size = floor.level.size();
        Image::create_from_data(size.width, size.height, false, Format::RGBA8, &pixels)
    }

    pub fn landmarks(&self, play: &Play) -> Vec<(Pos, Landmark)> {
        let Some(floor) = self.floor() else { return Vec::new() };
        let state = play.state(&floor.level);
        self.explore(floor.index(), |it| it.landmarks(&floor.level, &state))
    }

    /// Each signal finds the properties as it describes them: `room_exited` still on the old floor.
    /// The signals end once a handler has replaced `floors`, or freed the tracker.
    pub fn move_to(&self, tracker: &Gd<Node>, floors: &Floors, next: Location, dungeon: Variant) {
        let before = self.location.get();
        let is_new_floor = before.floor_index() != next.floor_index();
        let is_new_room = is_new_floor || before.room != next.room;

        if is_new_room && let Some(room) = before.room {
            self.location.update(|location| location.room = None);
            self.emit(tracker, floors, "room_exited", (room as i64).to_variant());
        }
        if !self.is_showing(floors) {
            return;
        }
        self.location.set(next.clone());
        if is_new_floor {
            self.toucher.take();
            self.redraw();
            self.emit(tracker, floors, "floor_entered", dungeon);
        }
        if is_new_floor || before.cell() != next.cell() {
            self.emit(tracker, floors, "cell_changed", next.cell().to_variant());
        }
        if is_new_room && let Some(room) = next.room {
            self.emit(tracker, floors, "room_entered", (room as i64).to_variant());
        }
    }

    fn emit(&self, tracker: &Gd<Node>, floors: &Floors, signal: &str, argument: Variant) {
        if tracker.is_instance_valid() && self.is_showing(floors) {
            tracker.clone().emit_signal(signal, &[argument]);
        }
    }
}

/// The first tracker culls for all, since each alone would put the others' rooms to sleep.
pub fn cull_together(trails: &[(Rc<Trail>, Sleep)], parent: Gd<Node>, floors: &Floors) {
    let Some(((first, _), others)) = trails.split_first() else { return };
    let mut sleep = Sleep::default();
    let mut viewpoints = Vec::new();
    for (trail, wish) in trails {
        sleep.hides |= wish.hides;
        sleep.pauses |= wish.pauses;
        viewpoints.extend(trail.viewpoint.get());
    }
    // One of them may have been the first until now.
    for (trail, _) in others {
        trail.culler.wake_all();
    }
    if sleep == Sleep::default() {
        first.culler.wake_all();
    } else if !viewpoints.is_empty() {
        first.culler.cull(&CullRequest { parent, floors: floors.clone(), viewpoints, sleep });
    }
}
