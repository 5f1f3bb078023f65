//! Moves the player and the boss apart, and the boss off the stairs.

use std::cmp::Reverse;

use crate::analysis::walker::Walker;
use crate::error::Unmet;
use crate::grid::{Direction, Pos};
use crate::model::{Map, Movement, Role, Roles, Stairs};

pub fn set_apart(
    map: &Map,
    movement: Movement,
    stairs: Stairs,
    roles: &mut Roles,
) -> Result<(), Unmet> {
    let is_on_stairs = Some(roles.boss_cell) == stairs.way_down;
    if roles.boss_cell != roles.entrance_cell && !is_on_stairs {
        return Ok(());
    }
    let walker = Walker::new(map, movement);
    let distances = walker.distances(roles.boss_cell);
    let steps = |cell: &Pos| distances[map.size().index(*cell)];
    let is_free = |cell: &Pos| steps(cell) > 0 && *cell != roles.entrance_cell;
    let is_in_the_air =
        |cell: &Pos| movement.is_platformer() && map.floor.contains(cell.step(Direction::South));
    let free = map.room_cells(roles.boss_room).filter(is_free);

    if is_on_stairs {
        roles.boss_cell = free.min_by_key(steps).ok_or(Unmet::BossOnStairs)?;
    } else if let Some(far) = free.min_by_key(|cell| (is_in_the_air(cell), Reverse(steps(cell)))) {
        // The level has one room. Whoever it was not drawn for gives way.
        if map.rooms[roles.boss_room].role == Role::Boss && stairs.way_in.is_none() {
            roles.entrance_cell = far;
            roles.room_steps = walker.steps_to(far, &map.anchors());
        } else {
            roles.boss_cell = far;
        }
    } else if stairs.way_in.is_some() {
        return Err(Unmet::BossOnStairs);
    }
    roles.boss_steps = walker.steps_to(roles.entrance_cell, &[roles.boss_cell])[0];
    Ok(())
}
