//! A corridor from door to door, for when the search from anchor to anchor loses its way inside a
//! template: in a winding room, or behind a door that is narrower than the corridor.

use super::route::{Effort, Router};
use crate::grid::{Pos, Rect};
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
struct End {
    cell: Pos,
    doorstep: Option<Rect>,
}

pub(super) fn template_at(map: &Map, cell: Pos) -> Option<&PlacedTemplate> {
    map.template_of(map.room_at(cell)?)
}

/// The way from a door to the anchor needs no search: the template was checked for it.
pub(super) fn find(router: &mut Router, map: &Map, from: Pos, to: Pos) -> Option<DoorRoute> {
    let (starts, goals) = (ends_for(router, map, from), ends_for(router, map, to));
    let mut pairs: Vec<(End, End)> = Vec::new();
    for &start in &starts {
        let nearest = goals.iter().min_by_key(|goal| goal.cell.manhattan(start.cell));
        pairs.extend(nearest.map(|&goal| (start, goal)));
    }
    for &goal in &goals {
        let nearest = starts.iter().min_by_key(|start| start.cell.manhattan(goal.cell));
        pairs.extend(nearest.map(|&start| (start, goal)));
    }
    let order = |(start, goal): &(End, End)| {
        (start.cell.manhattan(goal.cell), map.size().index(start.cell), map.size().index(goal.cell))
    };
    pairs.order_by(order);
    pairs.dedup_by_key(|pair| order(pair));
    pairs.truncate(MAX_PAIRS);

    for effort in [Effort::PATIENT, Effort::HEADLONG] {
        for (start, goal) in &pairs {
            if let Some(bends) = router.route(map, start.cell, goal.cell, effort) {
                let doorsteps = start.doorstep.into_iter().chain(goal.doorstep).collect();
                return Some(DoorRoute { bends, doorsteps });
            }
        }
    }
    None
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

fn in_front_of(door: Opening, clearance: i32) -> End {
    let out = door.facing.offset();
    let porch = door.cells.moved(out).union(door.cells.moved(out * clearance));
    // A large body may pass only at one end of a wide door.
    let doorstep = if clearance > 1 { door.cells.union(porch) } else { door.cells };
    End { cell: porch.center(), doorstep: Some(doorstep) }
}
