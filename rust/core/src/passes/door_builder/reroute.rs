//! A new way into a room, for when none of its own passes a wall that may hold a gate.

use super::{DoorBuilder, DoorRequest};
use crate::analysis::reach::Reach;
use crate::connect::passage_search::PassageSearch;
use crate::grid::{CellSet, Pos};
use crate::model::{Map, Opening};
use crate::sorting::OrderBy;

const TRIES: usize = 4;

/// Digs a passage from the hidden room, and walls up the old ways. The map changes only if it can.
pub(super) fn make_door_in_a_new_way(
    builder: &DoorBuilder,
    map: &mut Map,
    request: &DoorRequest,
) -> Option<Opening> {
    let room = map.room_at(request.hidden)?;
    let surroundings = map.rooms[room].bounds.grown(1);
    if !request.cut.iter().any(|&cell| surroundings.contains(cell)) {
        return None;
    }
    let size = map.size();
    let reached = |barred: CellSet, start: Pos| {
        Reach::from(map.walkable().without(&barred), builder.movement, start).reached
    };
    let front = reached(CellSet::from_cells(size, request.cut.iter().copied()), request.entrance);
    // From another zone, it would lead round a gate that stands.
    let zone = reached(CellSet::from_cells(size, map.gate_cells(|_| true)), request.hidden);

    // A room with a purpose may have got it as a dead end, and the boss's has one way in.
    let is_ordinary = |room: usize| {
        let holds_a_goal = request.goals.iter().any(|&goal| map.room_at(goal) == Some(room));
        map.rooms[room].tags.is_empty() && !holds_a_goal
    };
    let search =
        PassageSearch::new(map, builder.movement, builder.corridor_width, builder.longest_passage);
    let mut passages = search.passages_from(room, builder.facing_doors);
    passages.retain(|passage| {
        let far = passage.mouths[1];
        let doorstep = far.doorstep(builder.movement);
        front.contains(doorstep)
            && zone.contains(doorstep)
            && passage.gate(builder.gate_walls).is_some()
            && far.room.is_none_or(is_ordinary)
    });
    passages.order_by(|passage| passage.ugliness(map));
    passages.truncate(TRIES);
    passages.retain(|passage| search.keeps_walls_thick(passage));

    for passage in passages {
        let mut trial = map.clone();
        passage.dig(&mut trial);
        let mut cut = request.cut.to_vec();
        cut.extend(passage.gate(builder.gate_walls)?.cells.cells());
        let request = DoorRequest { cut: &cut, ..*request };
        if let Some(door) = builder.make_door_at_cut(&mut trial, &request) {
            *map = trial;
            return Some(door);
        }
    }
    None
}
