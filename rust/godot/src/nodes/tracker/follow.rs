//! One look at where a tracker's node is.

use dungeon_core::limits::Limit;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::floor::Floors;
use super::sleepers::{Sleep, near_districts};
use super::trail::{Trail, Whereabouts};
use crate::nodes::locate::{heading, pose_of};
use crate::property::describe;

pub const SIGHT_RADIUS: Limit = Limit::new("sight_radius", 0, 256);
pub const NEAR_ROOMS: Limit = Limit::new("near_rooms", 0, 64);

/// A tracker's properties, checked.
pub struct Habits {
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
pub fn follow(tracker: &Gd<Node>, trail: &Trail, floors: &Floors, habits: Habits) -> Result<()> {
    let (before, is_3d) = (trail.whereabouts.get(), floors.0[0].stage.is_3d);
    habits.followed.iter().try_for_each(|followed| check_followed(followed, is_3d))?;
    let pose = habits.followed.as_ref().and_then(|followed| pose_of(followed, is_3d));
    let (Some(followed), Some(pose)) = (habits.followed, pose.filter(|it| it.origin.is_finite()))
    else {
        trail.in_sight.take();
        let nowhere = Whereabouts { floor: before.floor, ..Whereabouts::default() };
        trail.move_to(tracker, nowhere, Variant::nil());
        return Ok(());
    };

    let floor_before = before.floor.map(|floor| floor.index());
    let (floor, spot) = floors.locate(pose.origin, floor_before)?;
    let level = &floor.level;
    let room = if floor_before.is_none() {
        level.map.room_at(spot.cell)
    } else {
        let room_before = before.room.filter(|_| floor_before == Some(floor.index()));
        level.room_after_move(room_before, spot, habits.doorway_margin)
    };
    let next = Whereabouts {
        floor: Some(floor.clone()),
        spot: level.size().contains(spot.cell).then_some(spot),
        room,
        heading: if is_3d { heading(&floor.stage, pose)? } else { Vector2::ZERO },
    };
    let dungeon = floor.dungeon(tracker.get_parent().filter(|it| it.is_class("DungeonBuilder")));

    if let Some(in_sight) = trail.look(&floor, spot.cell, habits.sight_radius)
        && (habits.sleep.hides || habits.sleep.pauses)
        && let Some(near) = near_districts(floors, &floor, spot.cell, habits.near_rooms, &in_sight)
    {
        trail.sleepers.settle(tracker, &followed, floors, near, habits.sleep);
    }
    trail.move_to(tracker, next, dungeon.to_variant());
    Ok(())
}
