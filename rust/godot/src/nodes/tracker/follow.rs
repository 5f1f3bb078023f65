//! One look at where a tracker's node is.

use dungeon_core::limits::Limit;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::culler::{Sleep, near_districts};
use super::floor::Floors;
use super::trail::{Location, Trail};
use crate::nodes::locate::{heading, pose_of};
use crate::property::describe;

pub const SIGHT_RADIUS: Limit = Limit::new("sight_radius", 0, 256);
pub const NEAR_ROOMS: Limit = Limit::new("near_rooms", 0, 64);

/// A tracker's properties, checked.
pub struct TrackerSettings {
    pub followed: Option<Gd<Node>>,
    pub doorway_margin: f32,
    pub sight_radius: i32,
    pub near_rooms: i32,
    pub sleep: Sleep,
}

pub fn check_followed(followed: &Gd<Node>, is_3d: bool) -> Result<()> {
    if followed.is_class(if is_3d { "Node3D" } else { "CanvasItem" }) {
        return Ok(());
    }
    let (found, wanted) =
        (describe(&followed.to_variant()), if is_3d { "Node3D" } else { "Node2D" });
    invalid!("followed is {found}; assign a {wanted}, as the painter's target is.")
}

/// There must be a floor.
pub fn follow(
    tracker: &Gd<Node>,
    trail: &Trail,
    floors: &Floors,
    settings: TrackerSettings,
) -> Result<()> {
    let (before, is_3d) = (trail.location.get(), floors.0[0].space.is_3d);
    settings.followed.iter().try_for_each(|followed| check_followed(followed, is_3d))?;
    let pose = settings.followed.as_ref().and_then(|followed| pose_of(followed, is_3d));
    let (Some(followed), Some(pose)) = (settings.followed, pose.filter(|it| it.origin.is_finite()))
    else {
        trail.in_sight.take();
        let nowhere = Location { floor: before.floor, ..Location::default() };
        trail.move_to(tracker, nowhere, Variant::nil());
        return Ok(());
    };

    let floor_before = before.floor.map(|floor| floor.index());
    let (floor, point) = floors.locate(pose.origin, floor_before)?;
    let level = &floor.level;
    let room = if floor_before.is_none() {
        level.map.room_at(point.cell)
    } else {
        let room_before = before.room.filter(|_| floor_before == Some(floor.index()));
        level.room_after_move(room_before, point, settings.doorway_margin)
    };
    let next = Location {
        floor: Some(floor.clone()),
        point: level.size().contains(point.cell).then_some(point),
        room,
        heading: if is_3d { heading(&floor.space, pose)? } else { Vector2::ZERO },
    };
    let dungeon = floor.dungeon(tracker.get_parent().filter(|it| it.is_class("DungeonBuilder")));

    if let Some(in_sight) = trail.look(&floor, point.cell, settings.sight_radius)
        && (settings.sleep.hides || settings.sleep.pauses)
        && let Some(near) =
            near_districts(floors, &floor, point.cell, settings.near_rooms, &in_sight)
    {
        trail.culler.settle(tracker, &followed, floors, near, settings.sleep);
    }
    trail.move_to(tracker, next, dungeon.to_variant());
    Ok(())
}
