//! Moves locks out of rooms, into the mouths of the corridors that they bar.

use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Pos, Rect};
use crate::model::{Map, Movement, Roles};

/// A lock's cell can always be swapped for its neighbours on the boss's side: the same ways stay
/// barred. `barriers` run from the entrance's side on.
pub fn step_into_corridors(
    map: &Map,
    roles: &Roles,
    movement: Movement,
    barriers: &mut [Vec<Pos>],
) {
    let (size, movement) = (map.size(), movement.of_a_point());
    let is_in_a_doorway = |&cell: &Pos| {
        let is_corridor = |next: usize| map.is_corridor(size.pos(next));
        map.room_at(cell).is_some() && movement.adjacent(size, size.index(cell)).any(is_corridor)
    };
    if !barriers.iter().flatten().any(is_in_a_doorway) {
        return;
    }
    let mut locked = CellSet::from_cells(size, barriers.iter().flatten().copied());
    let mut open = map.walkable().without(&locked);
    let mut behind = Reach::from(open.clone(), movement, roles.boss_cell);
    for cells in barriers.iter_mut().rev() {
        let swapped = |cell: Pos| {
            let neighbours = movement.adjacent(size, size.index(cell));
            let inner: Vec<usize> = neighbours.filter(|&next| behind.reached.get(next)).collect();
            let is_free_corridor =
                |&next: &usize| map.room_at_index(next).is_none() && !locked.get(next);
            let moves = map.room_at(cell).is_some()
                && !inner.is_empty()
                && inner.iter().all(is_free_corridor);
            if moves { inner } else { vec![size.index(cell)] }
        };
        let mut moved: Vec<usize> = cells.iter().copied().flat_map(swapped).collect();
        moved.sort_unstable();
        moved.dedup();

        let before = cells.clone();
        if moved.len() <= cells.len() {
            moved.iter().for_each(|&cell| locked.set(cell));
            *cells = moved.into_iter().map(|cell| size.pos(cell)).collect();
        }
        before.iter().for_each(|&cell| open.insert(cell));
        before.iter().for_each(|&cell| behind.open_up(&open, Rect::cell(cell), |_| ()));
    }
}
