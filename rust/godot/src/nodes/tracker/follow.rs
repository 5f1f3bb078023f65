//! One look at where a tracker's node is.

use std::rc::Rc;

use dungeon_core::dungeon::Toucher;
use dungeon_core::grid::Pos;
use dungeon_core::limits::Limit;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::districts::Viewpoint;
use super::floor::{Floor, Floors};
use super::trail::{Location, Trail};
use crate::nodes::locate::{heading, pose_of};
use crate::nodes::playthrough::play::Play;
use crate::property::describe;

pub const SIGHT_RADIUS: Limit = Limit::new("sight_radius", 0, 256);
pub const NEAR_ROOMS: Limit = Limit::new("near_rooms", 0, 64);

/// A tracker's properties, checked.
pub struct TrackerSettings {
    pub followed: Option<Gd<Node>>,
    pub doorway_margin: f32,
    pub sight_radius: i32,
    pub near_rooms: i32,
}

impl TrackerSettings {
    pub fn check_followed(&self, is_3d: bool) -> Result<()> {
        let Some(followed) = &self.followed else { return Ok(()) };
        if followed.is_class(if is_3d { "Node3D" } else { "CanvasItem" }) {
            return Ok(());
        }
        let found = describe(&followed.to_variant());
        let wanted = if is_3d { "Node3D" } else { "Node2D" };
        invalid!("followed is {found}; assign a {wanted}, as the painter's target is.")
    }
}

/// Where the followed node is now, if it was `before` at the last look. There must be a floor.
pub fn locate(before: &Location, floors: &Floors, settings: &TrackerSettings) -> Result<Location> {
    let is_3d = floors.is_3d();
    settings.check_followed(is_3d)?;
    let pose = settings.followed.as_ref().and_then(|followed| pose_of(followed, is_3d));
    let Some(pose) = pose.filter(|pose| pose.origin.is_finite()) else {
        // It keeps its floor, so that the minimap goes on showing that one.
        return Ok(Location { floor: before.floor.clone(), ..Location::default() });
    };

    let (floor, point) = floors.locate(pose.origin, before.floor_index())?;
    let level = &floor.level;
    let room = match before.floor_index() {
        // A node that starts in a room is in it, however near to a door.
        None => level.map.room_at(point.cell),
        Some(index) => {
            let room_before = before.room.filter(|_| index == floor.index());
            level.room_after_move(room_before, point, settings.doorway_margin)
        }
    };
    Ok(Location {
        point: level.size().contains(point.cell).then_some(point),
        room,
        heading: if is_3d { heading(&floor.space, pose)? } else { Vector2::ZERO },
        floor: Some(floor),
    })
}

/// Works out what is in sight from a new location, unless that is known.
pub fn look(trail: &Trail, next: &Location, play: &Play, settings: &TrackerSettings) {
    let (Some(floor), Some(point), Some(followed)) = (&next.floor, next.point, &settings.followed)
    else {
        trail.in_sight.take();
        trail.viewpoint.take();
        return;
    };
    if !followed.is_instance_valid() {
        return;
    }
    let before = trail.location.get();
    let has_stayed = before.floor_index() == next.floor_index() && before.cell() == next.cell();
    if has_stayed && trail.in_sight.update(|cells| cells.is_some()) {
        return;
    }
    // From within a wall nothing is seen, rather than both its sides. What was near stays so.
    if !floor.level.map.floor.contains(point.cell) {
        trail.in_sight.set(Some(Vec::new()));
        return;
    }
    let viewpoint = viewpoint_at(floor, point.cell, followed.instance_id(), play, settings);
    if trail.explore(floor.index(), |it| it.see(&floor.level, &viewpoint.in_sight)) {
        trail.redraw();
    }
    trail.in_sight.set(Some(viewpoint.in_sight.clone()));
    trail.viewpoint.set(Some(Rc::new(viewpoint)));
}

/// Whoever stands in a secret door has found it. Its scenes are told, and may run any script.
pub fn find_secret_door(location: &Location, play: &Play) {
    if let (Some(floor), Some(point)) = (&location.floor, location.point)
        && let Some(door) = play.state(&floor.level).hidden_door_at(&floor.level, point.cell)
    {
        play.change(&floor.level, |state| state.unlock(&floor.level, door, false));
    }
}

/// Has the playthrough use what the node touches. That may run any script.
pub fn touch(trail: &Trail, play: &Play, settings: &TrackerSettings) {
    let location = trail.location.get();
    let Some(level) = location.floor.as_ref().map(|floor| &floor.level) else { return };
    let mut touches = Vec::new();
    match location.body_on(level, settings.doorway_margin) {
        Some(body) => touches = trail.toucher.update(|toucher| toucher.move_to(level, body)),
        None => trail.toucher.set(Toucher::default()),
    }
    play.follow_player(level, &touches);
}

fn viewpoint_at(
    floor: &Rc<Floor>,
    cell: Pos,
    followed: InstanceId,
    play: &Play,
    settings: &TrackerSettings,
) -> Viewpoint {
    let level = &floor.level;
    let found_secrets = play.state(level).found_secrets(level);
    Viewpoint {
        followed,
        floor: floor.clone(),
        cell,
        in_sight: level.sight().visible_cells(cell, settings.sight_radius, &found_secrets),
        found_secrets,
        near_rooms: settings.near_rooms,
    }
}
