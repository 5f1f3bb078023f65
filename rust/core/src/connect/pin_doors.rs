//! Leads a corridor from each door of a pinned room to the level that has grown round it.

use super::corridor::Digger;
use crate::grid::{Pos, Rect};
use crate::model::{Link, LinkKind, Map, Opening, PlacedTemplate, Role};
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// The rooms that are tried for a door before it is left shut.
const TRIES: usize = 3;
/// A door takes a room that lies so many cells farther off, rather than one that it has its back
/// to, or one to which another door of its room leads.
const BEHIND_COST: i32 = 8;
const TAKEN_COST: i32 = 8;
const SPACE_FOR_A_ROOM: i32 = 5;
/// The width and the height of its bounds together.
const SHORT_CORRIDOR: i32 = 14;

/// The boss's room and a treasure room should be dead ends, so repair gives them their one way in.
pub fn join(map: &mut Map, pinned: &PlacedTemplate, digger: &mut Digger, rng: &mut Stream) {
    if matches!(pinned.role(), Role::Boss | Role::Treasure) {
        return;
    }
    let Some(sealed) = map.sealed.clone() else { return };
    let mut with_shut_doors = sealed.clone();
    for door in pinned.doors() {
        with_shut_doors.insert_rect(door.cells);
    }
    let mut taken = Vec::new();
    for door in pinned.doors() {
        if map.floor.touches(door.cells) || sealed.touches(door.cells) {
            continue;
        }
        for to in rooms_before(map, pinned.room, door, &taken) {
            map.sealed = Some(with_shut_doors.clone());
            let corridor = digger.plan_from_door(map, door, map.rooms[to].anchor, rng);
            map.sealed = Some(sealed.clone());
            let is_worth_it =
                |corridor: &&[Rect]| has_space_before(map, door) || is_short(corridor);
            if let Some(corridor) = corridor.filter(is_worth_it) {
                map.dig_link(Link { from: pinned.room, to, kind: LinkKind::Planned }, corridor);
                taken.push(to);
                break;
            }
        }
    }
}

/// Whether a room could lie there. If not, a corridor would have to creep round the pinned one.
fn has_space_before(map: &Map, door: Opening) -> bool {
    let out = door.facing.offset();
    let ahead = door.cells.moved(out).union(door.cells.moved(out * SPACE_FOR_A_ROOM));
    map.size().interior().encloses(ahead)
        && !map.keep_out.as_ref().is_some_and(|it| it.touches(ahead))
}

fn is_short(corridor: &[Rect]) -> bool {
    let bounds = corridor.iter().copied().reduce(Rect::union).unwrap_or_default();
    bounds.width + bounds.height <= SHORT_CORRIDOR
}

/// The few rooms to which a door would lead most naturally, the best first.
fn rooms_before(map: &Map, own: usize, door: Opening, taken: &[usize]) -> Vec<usize> {
    let start: Pos = door.cells.center();
    let mut rooms: Vec<usize> = (0..map.rooms.len()).filter(|&room| room != own).collect();
    rooms.order_by(|&index| {
        let room = &map.rooms[index];
        let distance = (room.bounds.gap_to(Rect::cell(start)) + room.anchor.manhattan(start)) / 2;
        let is_behind = door.facing.distance(start, room.anchor) <= 0;
        distance
            + BEHIND_COST * i32::from(is_behind)
            + TAKEN_COST * i32::from(taken.contains(&index))
    });
    rooms.truncate(TRIES);
    rooms
}
