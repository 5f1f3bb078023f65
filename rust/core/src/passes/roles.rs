//! The entrance and the boss.

use std::cmp::Reverse;

use super::mason::Mason;
use super::{boss_cell, lair};
use crate::analysis::walker::Walker;
use crate::error::Unmet;
use crate::grid::Pos;
use crate::model::{Change, DoorKind, Edition, Map, Movement, Role, Roles, Stairs};

/// With a `mason`, the boss then moves to the best lair, and that gets one way in. Without one,
/// `distances` is filled with the steps from the entrance, which spares the locks a search.
pub fn assign(
    map: &mut Map,
    movement: Movement,
    stairs: Stairs,
    edition: Edition,
    mason: Option<Mason>,
    distances: Option<&mut Vec<i32>>,
) -> Result<Roles, Unmet> {
    let roles = choose(
        map,
        movement,
        stairs,
        edition,
        [None, None],
        distances.filter(|_| mason.is_none()),
    )?;
    let Some(mason) = mason else { return Ok(roles) };
    let is_free = stairs.way_down.is_none() && map.rooms[roles.boss_room].role != Role::Boss;
    let boss_room = lair::choose(map, &roles, is_free, mason);
    choose(map, movement, stairs, edition, [roles.entrance_room, boss_room].map(Some), None)
}

/// Moves each anchor that a moat or a stairwell has taken to the nearest place in its room.
pub fn move_blocked_anchors(map: &mut Map, movement: Movement) {
    let standable = movement.standable(map.walkable());
    for room in 0..map.rooms.len() {
        let anchor = map.rooms[room].anchor;
        if !standable.contains(anchor) {
            let places = map.room_cells(room).filter(|&cell| standable.contains(cell));
            map.rooms[room].anchor =
                places.min_by_key(|cell| cell.distance_squared(anchor)).unwrap_or(anchor);
        }
    }
}

/// Measures the walks again, once the map has changed.
pub fn measure(map: &Map, movement: Movement, roles: &mut Roles) {
    let goals = [map.anchors(), vec![roles.boss_cell]].concat();
    roles.room_steps = Walker::new(map, movement).steps_to(roles.entrance_cell, &goals);
    roles.boss_steps = roles.room_steps.pop().unwrap_or(-1);
    shut_secrets_for_the_boss(map, movement, roles);
}

fn shut_secrets_for_the_boss(map: &Map, movement: Movement, roles: &mut Roles) {
    if map.gates.iter().any(|gate| gate.kind == DoorKind::Secret) {
        let walker = Walker::without_secrets(map, map.walkable(), movement);
        roles.boss_steps = walker.steps_to(roles.entrance_cell, &[roles.boss_cell])[0];
    }
}

/// Stairs decide first, then a template's role, then the longest walk. The map must have a room,
/// and rooms at the stairs.
fn choose(
    map: &Map,
    movement: Movement,
    stairs: Stairs,
    edition: Edition,
    [entrance, boss]: [Option<usize>; 2],
    distances: Option<&mut Vec<i32>>,
) -> Result<Roles, Unmet> {
    let (walker, anchors) = (Walker::new(map, movement), map.anchors());
    let chosen = |stair: Option<Pos>, role: Role| match stair {
        Some(cell) => map.room_at(cell),
        None => map.rooms.iter().position(|room| room.role == role),
    };
    let spares_treasure = edition.has(Change::TreasureAside);
    let is_spared = |room: usize| spares_treasure && map.rooms[room].role == Role::Treasure;
    // The lowest index on a tie. A treasure room is still better than the room that the walk left.
    let farthest = |steps: &[i32], start: usize| {
        let is_elsewhere = |room: usize| room != start && steps[room] > 0;
        let is_apt = |room: usize| spares_treasure && is_elsewhere(room) && !is_spared(room);
        (0..steps.len()).min_by_key(|&room| Reverse((is_apt(room), steps[room]))).unwrap_or(0)
    };
    let chosen_boss = boss.or_else(|| chosen(stairs.way_down, Role::Boss));
    let entrance_room = entrance
        .or_else(|| chosen(stairs.way_in, Role::Entrance))
        .or_else(|| {
            chosen_boss.map(|boss| farthest(&walker.steps_to(anchors[boss], &anchors), boss))
        })
        .or_else(|| (0..anchors.len()).find(|&room| !is_spared(room)))
        .unwrap_or(0);
    let entrance_cell = stairs.way_in.unwrap_or(anchors[entrance_room]);

    let room_steps = match distances {
        Some(distances) => {
            *distances = walker.distances(entrance_cell);
            anchors.iter().map(|&anchor| distances[map.size().index(anchor)]).collect()
        }
        None => walker.steps_to(entrance_cell, &anchors),
    };
    let boss_room = chosen_boss.unwrap_or_else(|| farthest(&room_steps, entrance_room));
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
    let mut roles = Roles {
        entrance_room,
        entrance_cell,
        boss_room,
        boss_cell,
        boss_steps,
        stairs_up: stairs.way_in.filter(|_| stairs.leads_up),
        stairs_down: stairs.way_down,
        flight_up: stairs.flight_up,
        flight_down: stairs.flight_down,
        room_steps,
    };
    if edition.has(Change::BossStandsApart) {
        boss_cell::set_apart(map, movement, stairs, &mut roles)?;
    }
    shut_secrets_for_the_boss(map, movement, &mut roles);
    Ok(roles)
}
