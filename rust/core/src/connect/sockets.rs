//! Sockets among generated rooms, whose corridors cross and fork at will.
//!
//! A room with ways in and out is left one door for those corridors, and its way out gets a room of
//! its own that nothing else may dig into. A required door that is left over gets one more corridor.

use std::cmp::Reverse;

use super::corridor::Digger;
use crate::grid::{Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Link, LinkKind, Map, Opening, PlacedTemplate, SocketDirection};
use crate::sorting::OrderBy;

/// The nearest rooms, to which a corridor from a door is tried.
const GOALS: usize = 8;

/// For a map that has its rooms and no corridors yet. `way_in` is the entrance's cell, if it has one.
pub fn lead_ways_out(map: &mut Map, way_in: Option<Pos>, digger: &mut Digger) {
    let mut directed = map.templates.clone();
    directed.retain(|placed| placed.shape.is_directed());
    if directed.is_empty() {
        return;
    }
    let entrance =
        way_in.and_then(|cell| map.room_at(cell)).unwrap_or_else(|| choose_entrance(map));
    for placed in &directed {
        seal_directed_doors(map, placed, placed.room == entrance);
    }

    let mut is_free: Vec<bool> = (0..map.rooms.len())
        .map(|room| room != entrance && map.template_of(room).is_none())
        .collect();
    for placed in directed.iter().filter(|placed| placed.room != entrance) {
        let mut exits: Vec<usize> = (0..placed.sockets().len()).collect();
        exits.retain(|&door| placed.sockets()[door].direction == SocketDirection::Out);
        exits.order_by(|&door| !placed.sockets()[door].is_required);
        let mut has_exit = false;
        for door in exits {
            // One way out is enough to make it a room that is crossed.
            if placed.sockets()[door].is_required || !has_exit {
                has_exit |= lead_out(map, placed, door, &mut is_free, digger);
            }
        }
    }
}

/// Leaves corridors one way into the room. All that lies beyond the entrance is behind it already,
/// so that keeps its ways out instead.
pub fn seal_directed_doors(map: &mut Map, placed: &PlacedTemplate, is_entrance: bool) {
    let way_in = first_way_in(map, placed);
    for (index, (door, socket)) in placed.doors().zip(placed.sockets()).enumerate() {
        let is_left = if is_entrance { socket.may_lead_out() } else { way_in == Some(index) };
        if socket.is_directed() && !is_left {
            map.seal(door.cells);
        }
    }
}

/// Ways in and out depend on it, so it cannot be left until the corridors are dug.
fn choose_entrance(map: &mut Map) -> usize {
    let boss = map.made_as_boss.map(|room| map.rooms[room].anchor);
    let rank = |&room: &usize| {
        let distance = boss.map(|boss| boss.manhattan(map.rooms[room].anchor));
        (map.template_of(room).is_some(), Reverse(distance))
    };
    let farthest = (0..map.rooms.len()).min_by_key(rank).unwrap_or(0);
    *map.made_as_entrance.get_or_insert(farthest)
}

/// With two, a corridor could lead in by one and on by the other.
fn first_way_in(map: &Map, placed: &PlacedTemplate) -> Option<usize> {
    let middle = map.size().rect().center();
    let doors = placed.doors().zip(placed.sockets()).enumerate();
    let ways_in = doors.filter(|(_, (_, socket))| socket.direction == SocketDirection::In);
    let best = ways_in.min_by_key(|(_, (door, socket))| {
        (!socket.is_required, door.cells.center().manhattan(middle))
    });
    best.map(|(index, _)| index)
}

/// Digs from a way out to a generated room that `is_free`, and seals the walls of both.
fn lead_out(
    map: &mut Map,
    placed: &PlacedTemplate,
    door: usize,
    is_free: &mut [bool],
    digger: &mut Digger,
) -> bool {
    let opening = placed.shape.doors[door].moved(placed.origin);
    for to in nearest_rooms(map, opening, |room| is_free[room]) {
        let Some(corridor) = digger.plan_from_door_to(map, opening, map.rooms[to].anchor) else {
            continue;
        };
        let pieces = corridor.iter().copied().chain([map.rooms[to].bounds]);
        let walled: Vec<Rect> = pieces.map(|piece| piece.padded(map.wall_thickness)).collect();
        if walled.iter().any(|&area| meets_others(map, area, placed, opening, to)) {
            continue;
        }
        map.unseal(opening.cells);
        map.dig_link(Link { from: placed.room, to, kind: LinkKind::Planned }, &corridor);
        map.dig(opening.cells);
        for cell in walled.into_iter().flat_map(Rect::cells) {
            if !map.floor.contains(cell) {
                map.seal(Rect::cell(cell));
            }
        }
        is_free[to] = false;
        return true;
    }
    false
}

/// Whether an area has floor of neither of two rooms, or lies before a door that is still needed.
fn meets_others(map: &Map, area: Rect, from: &PlacedTemplate, own: Opening, to: usize) -> bool {
    let area = area.intersection(map.size().rect());
    let is_own = |cell: Pos| match map.room_at(cell) {
        Some(room) => room == from.room || room == to,
        None => from.passage_cells().any(|passage| passage == cell),
    };
    if !map.floor.cells_in(area).all(is_own) {
        return true;
    }
    let near = map.templates.iter().filter(|it| it.bounds().grown(3).overlaps(area));
    near.flat_map(|placed| placed.doors().zip(placed.sockets())).any(|(door, socket)| {
        let is_needed = socket.is_required || !map.is_sealed(door.cells);
        door != own && is_needed && door.cells.union(door.porch(1)).overlaps(area)
    })
}

fn nearest_rooms(map: &Map, door: Opening, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    checkpoint();
    // A room that the door faces is nearer than one behind it.
    let ahead = door.cells.center() + door.facing.offset() * 4;
    let distance = |&room: &usize| (map.rooms[room].anchor.manhattan(ahead), room);
    let mut rooms: Vec<usize> = (0..map.rooms.len()).filter(|&room| is_wanted(room)).collect();
    if rooms.len() > GOALS {
        rooms.select_nth_unstable_by_key(GOALS, distance);
        rooms.truncate(GOALS);
    }
    rooms.order_by(distance);
    rooms
}

/// Digs a corridor from each required door that leads nowhere yet, where there is a way.
pub fn join_required_doors(map: &mut Map, digger: &mut Digger) {
    let required: Vec<(PlacedTemplate, usize)> =
        map.required_doors().map(|(placed, door)| (placed.clone(), door)).collect();
    for (placed, door) in required {
        let opening = placed.shape.doors[door].moved(placed.origin);
        // A way out that is still sealed found no room of its own, and may join no other.
        let may_join = placed.sockets()[door].may_lead_in() || !map.is_sealed(opening.cells);
        if !may_join || map.way_from_door(&placed, door).is_some() {
            continue;
        }
        // The corridor must not turn back through its own room.
        let open: Vec<Opening> = placed.doors().filter(|it| !map.is_sealed(it.cells)).collect();
        for door in &open {
            map.seal(door.cells);
        }
        let goals = nearest_rooms(map, opening, |room| room != placed.room);
        let found = goals.into_iter().find_map(|to| {
            Some((to, digger.plan_from_door_to(map, opening, map.rooms[to].anchor)?))
        });
        for door in &open {
            map.unseal(door.cells);
        }
        if let Some((to, corridor)) = found {
            map.unseal(opening.cells);
            map.dig_link(Link { from: placed.room, to, kind: LinkKind::Planned }, &corridor);
        }
    }
}

/// Keeps later stages from opening a door that only a layout knows how to join. Rock that is too
/// thin is dug away blindly, so with thick walls that goes for all that may not fit each other.
pub fn seal_unused_doors(map: &mut Map, needs_equal_widths: bool) {
    let mut doors = Vec::new();
    for placed in &map.templates {
        for (door, socket) in placed.doors().zip(placed.sockets()) {
            let may_misfit = map.has_thick_walls()
                && (!socket.kind.is_empty() || (needs_equal_widths && map.is_sealed(door.cells)));
            if (socket.is_directed() || may_misfit) && !map.floor.touches(door.cells) {
                doors.push(door);
            }
        }
    }
    for door in doors {
        map.seal(door.cells);
    }
}
