//! The entrance and the boss.

use std::cmp::Reverse;

use crate::analysis::walker::Walker;
use crate::grid::Pos;
use crate::model::{Map, Movement, Role, Roles, Stairs};

/// Stairs decide first, then a template's role, then the longest walk. The map must have a room,
/// and rooms at the stairs.
pub fn assign(map: &Map, movement: Movement, stairs: Stairs) -> Roles {
    let (walker, anchors) = (Walker::new(map, movement), map.anchors());
    let chosen = |stair: Option<Pos>, role: Role| match stair {
        Some(cell) => map.room_at(cell),
        None => map.rooms.iter().position(|room| room.role == role),
    };
    let chosen_boss = chosen(stairs.way_down, Role::Boss);
    let entrance_room = chosen(stairs.way_in, Role::Entrance)
        .or_else(|| chosen_boss.map(|boss| farthest(&walker.steps_to(anchors[boss], &anchors))))
        .unwrap_or(0);
    let entrance_cell = stairs.way_in.unwrap_or(anchors[entrance_room]);

    let room_steps = walker.steps_to(entrance_cell, &anchors);
    let boss_room = chosen_boss.unwrap_or_else(|| farthest(&room_steps));
    let (mut boss_cell, mut boss_steps) = (anchors[boss_room], room_steps[boss_room]);
    if Some(boss_cell) == stairs.way_down {
        // The boss stands beside the stairs, on the player's side of them.
        let path = walker.path(entrance_cell, boss_cell);
        if let [.., before, _] = path[..]
            && map.room_at(before) == Some(boss_room)
        {
            (boss_cell, boss_steps) = (before, boss_steps - 1);
        }
    }
    Roles {
        entrance_room,
        entrance_cell,
        boss_room,
        boss_cell,
        boss_steps,
        stairs_up: stairs.way_in.filter(|_| stairs.leads_up),
        stairs_down: stairs.way_down,
        room_steps,
    }
}

/// The lowest index on a tie.
fn farthest(steps: &[i32]) -> usize {
    (0..steps.len()).min_by_key(|&room| Reverse(steps[room])).unwrap_or(0)
}
