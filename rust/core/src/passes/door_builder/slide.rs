//! A place for a door further along the way, for when its own cut has none.

use super::{DoorBuilder, DoorRequest};
use crate::analysis::reach::Reach;
use crate::analysis::walker::Walker;
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::{Map, Opening};
use crate::sorting::OrderBy;

/// How many steps from its cut a door may stand.
const MAX_STEPS: usize = 32;
/// The widest way that one door may bar, if it is wider than the corridors.
const MAX_WIDTH: i32 = 4;
/// A room's mouth is worth so many steps.
const MOUTH_STEPS: usize = 6;
/// The places of which it is asked what they shut off.
const TRIES: usize = 12;

/// A run from wall to wall that shuts off the same rooms and goals as the `cut`. It needs no building.
pub(super) fn place_near(
    builder: &DoorBuilder,
    map: &Map,
    request: &DoorRequest,
    cut: &[Pos],
) -> Option<Opening> {
    let point = builder.movement.of_a_point();
    let front_of = |cells: &[Pos]| {
        let barred = CellSet::from_cells(map.size(), cells.iter().copied());
        Reach::from(map.walkable().without(&barred), point, request.entrance).reached
    };
    let old_front = front_of(cut);
    let rooms_behind = map.rooms.iter().filter(|room| !old_front.contains(room.anchor)).count();
    if rooms_behind > request.max_rooms {
        return None;
    }
    // A door that bars every way lies on the shortest one too.
    let path = Walker::new(map, point).path(request.entrance, request.hidden);
    let crossing = path.iter().position(|&cell| !old_front.contains(cell))?;
    let goals: Vec<Pos> = map.anchors().into_iter().chain(request.goals.iter().copied()).collect();
    let kept = builder.kept(map, &goals);

    let mut places = Vec::new();
    for (index, step) in path.windows(2).enumerate() {
        let steps = (index + 1).abs_diff(crossing);
        if steps <= MAX_STEPS
            && let Some(door) = run_across(builder, map, step[0], step[1])
            && !kept.touches(door.cells)
        {
            let is_mouth =
                |cells: Rect| map.opening_from(cells.origin()).is_some_and(|it| it.cells == cells);
            let ahead = door.facing.offset();
            if is_mouth(door.cells) {
                places.push(((door.width(), steps), door));
            } else if !is_mouth(door.cells.moved(ahead)) && !is_mouth(door.cells.moved(ahead * -1))
            {
                // Right beside a mouth it would stand back to back with that open door.
                places.push(((door.width(), steps + MOUTH_STEPS), door));
            }
        }
    }
    places.order_by(|place| place.0);
    places.into_iter().take(TRIES).map(|place| place.1).find(|door| {
        let front = front_of(&door.cells.cells().collect::<Vec<_>>());
        let stays = |goal: &Pos| front.contains(*goal) == old_front.contains(*goal);
        !front.contains(request.hidden)
            && front.contains(door.cells.origin().step(door.facing.opposite()))
            && goals.iter().all(stays)
    })
}

/// The floor across the way where a step arrives, if a door may stand there.
fn run_across(builder: &DoorBuilder, map: &Map, from: Pos, to: Pos) -> Option<Opening> {
    let facing = Direction::ALL.into_iter().find(|&way| from.step(way) == to)?;
    let end = |side: Direction| {
        let mut cell = to;
        while map.floor.contains(cell.step(side)) {
            cell = cell.step(side);
        }
        Rect::cell(cell)
    };
    let cells = end(facing.turned(1)).union(end(facing.turned(3)));
    let ahead = facing.offset();
    let through = cells.moved(ahead * -1).union(cells.moved(ahead));
    // Only the user's own rooms may lie on both sides of a door.
    let is_in_corridor = !builder.may_fill || cells.cells().all(|cell| map.is_corridor(cell));
    let is_sound = builder.gate_walls.allow(facing)
        && (builder.movement.clearance..=MAX_WIDTH).contains(&cells.area())
        && is_in_corridor
        && through.cells().all(|cell| map.is_walkable(cell));
    is_sound.then_some(Opening { cells, facing })
}
