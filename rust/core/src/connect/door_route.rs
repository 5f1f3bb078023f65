//! A corridor from door to door, for when the search from anchor to anchor loses its way inside a
//! template: in a winding room, or behind a door that is narrower than the corridor.

use super::route::{Effort, Router};
use super::tunnel::cells_along;
use crate::grid::{Pos, Rect, Size};
use crate::model::{Map, Opening, PlacedTemplate};
use crate::sorting::OrderBy;

/// The pairs of doors that are tried, nearest first.
const MAX_PAIRS: usize = 4;

pub(super) struct DoorRoute {
    /// The corridor's two ends, with its bends between them.
    pub bends: Vec<Pos>,
    /// The doors at its ends, each with the space that the body needs in front of it.
    pub doorsteps: Vec<Rect>,
}

/// Where a corridor may end.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub cell: Pos,
    pub doorstep: Option<Rect>,
}

pub(super) fn template_at(map: &Map, cell: Pos) -> Option<&PlacedTemplate> {
    map.template_of(map.room_at(cell)?)
}

/// The way from a door to the anchor needs no search: the template was checked for it.
pub(super) fn find(router: &mut Router, map: &Map, from: Pos, to: Pos) -> Option<DoorRoute> {
    let starts = ends_for(router, map, from);
    let goals = ends_for(router, map, to);
    let pairs = nearest_pairs(map.size(), &starts, &goals);
    // A tidy corridor between any pair is better than a greedy one between the nearest.
    for effort in [Effort::THOROUGH, Effort::GREEDY] {
        for (start, goal) in &pairs {
            if let Some(bends) = router.route(map, start.cell, goal.cell, effort) {
                let doorsteps = start.doorstep.into_iter().chain(goal.doorstep).collect();
                return Some(DoorRoute { bends, doorsteps });
            }
        }
    }
    None
}

/// From a door towards `to`, as far as the first floor on which the player's body fits.
pub(super) fn out_of(router: &mut Router, map: &Map, door: Opening, to: Pos) -> Option<DoorRoute> {
    let clearance = router.costs.clearance;
    let start = in_front_of(door, clearance);
    if !router.costs.can_stand(map, start.cell) {
        return None;
    }
    let efforts = [Effort::THOROUGH, Effort::GREEDY];
    let bends = efforts.into_iter().find_map(|it| router.route(map, start.cell, to, it))?;
    let mut cells = cells_along(&bends);
    let is_on_floor = |&cell: &Pos| map.floor.covers(Rect::square(cell, clearance));
    cells.truncate(cells.iter().position(is_on_floor).map_or(cells.len(), |last| last + 1));
    let end = cells[cells.len() - 1];
    cells.retain(|cell| bends.contains(cell));
    cells.push(end);
    Some(DoorRoute { bends: cells, doorsteps: start.doorstep.into_iter().collect() })
}

/// Each end is paired only with the nearest on the other side, so that the few pairs which are tried
/// use different doors.
fn nearest_pairs(size: Size, starts: &[End], goals: &[End]) -> Vec<(End, End)> {
    let mut pairs = Vec::new();
    for &start in starts {
        if let Some(goal) = nearest_to(start, goals) {
            pairs.push((start, goal));
        }
    }
    for &goal in goals {
        if let Some(start) = nearest_to(goal, starts) {
            pairs.push((start, goal));
        }
    }
    let order = |(start, goal): &(End, End)| {
        (start.cell.manhattan(goal.cell), size.index(start.cell), size.index(goal.cell))
    };
    pairs.order_by(order);
    // Two ends that are each other's nearest were listed twice.
    pairs.dedup_by_key(|pair| order(pair));
    pairs.truncate(MAX_PAIRS);
    pairs
}

fn nearest_to(end: End, others: &[End]) -> Option<End> {
    others.iter().copied().min_by_key(|other| other.cell.manhattan(end.cell))
}

/// The cell itself, or the doors of the template that it lies in.
fn ends_for(router: &Router, map: &Map, cell: Pos) -> Vec<End> {
    match template_at(map, cell) {
        Some(placed) => {
            let ends = placed.doors().map(|door| in_front_of(door, router.costs.clearance));
            ends.filter(|end| router.costs.can_stand(map, end.cell)).collect()
        }
        None => vec![End { cell, doorstep: None }],
    }
}

pub(super) fn in_front_of(door: Opening, clearance: i32) -> End {
    let porch = door.porch(clearance);
    // A large body may pass only at one end of a wide door.
    let doorstep = if clearance > 1 { door.cells.union(porch) } else { door.cells };
    End { cell: porch.center(), doorstep: Some(doorstep) }
}
