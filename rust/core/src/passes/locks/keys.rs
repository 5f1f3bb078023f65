//! Plays the level lock by lock, and hides each key where the player can already go.

use std::iter::successors;

use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Pos};
use crate::model::{Lock, Map, Movement, Role, Roles};
use crate::rng::Stream;

/// None if a key has no place, or a lock opens no new room.
pub fn hide(
    map: &Map,
    roles: &Roles,
    movement: Movement,
    path: Vec<Pos>,
    barriers: &[Vec<Pos>],
    rng: &mut Stream,
) -> Option<Vec<Lock>> {
    let size = map.size();
    let lock_cells = CellSet::from_cells(size, barriers.iter().flatten().copied());
    let mut rooms: Vec<Hideout> = (0..map.rooms.len())
        .map(|room| Hideout { room, opened_by: None, on_path: false, keys: 0 })
        .collect();
    path.iter().filter_map(|&cell| map.room_at(cell)).for_each(|room| rooms[room].on_path = true);
    // Among equally good rooms the earliest wins, so the order is left to chance.
    rng.shuffle(&mut rooms);
    let on_path = CellSet::from_cells(size, path);
    let markers = map.markers.iter().map(|marker| marker.cell);
    let mut taken = CellSet::from_cells(size, roles.cells().chain(markers)).with(&lock_cells);

    let mut open = map.walkable().without(&lock_cells);
    let mut reach = Reach::from(open.clone(), movement, roles.entrance_cell);
    let note_new_rooms = |rooms: &mut [Hideout], reached: &CellSet, stage: usize| {
        let is_new = |hideout: &&mut Hideout| {
            hideout.opened_by.is_none() && reached.contains(map.rooms[hideout.room].anchor)
        };
        rooms.iter_mut().filter(is_new).map(|hideout| hideout.opened_by = Some(stage)).count()
    };
    note_new_rooms(&mut rooms, &reach.reached, 0);

    let mut locks = Vec::new();
    for cells in barriers {
        // The best nearly always have a place, so the rest are not sorted.
        let open_rooms = || rooms.iter().filter(|room| room.opened_by.is_some());
        let scores = || open_rooms().map(|room| room.score(map));
        let scores = successors(scores().max(), |last| scores().filter(|it| it < last).max());
        // Dead ends win a tie. They are slow to tell, so only then.
        let ranked = scores.flat_map(|score| {
            let equals = open_rooms().filter(move |room| room.score(map) == score);
            equals.clone().filter(|it| map.is_dead_end(it.room, movement)).chain(equals)
        });
        let (room, key) = ranked.into_iter().find_map(|hideout| {
            let free = |cell: &Pos| reach.reached.contains(*cell) && !taken.contains(*cell);
            let (anchor, mut best) = (map.rooms[hideout.room].anchor, None);
            for cell in map.room_cells(hideout.room).filter(free) {
                // A doorway is slow to tell, so only for a cell that could win.
                let cost = |is_doorway| {
                    (on_path.contains(cell), is_doorway, cell.distance_squared(anchor))
                };
                let wins = |cost| best.is_none_or(|(least, _)| cost < least);
                if wins(cost(false))
                    && let cost = cost(map.is_doorway(size.index(cell)))
                    && wins(cost)
                {
                    best = Some((cost, cell));
                }
            }
            let (_, key) = best?;
            Some((hideout.room, key))
        })?;
        rooms.iter_mut().for_each(|hideout| hideout.keys += i32::from(hideout.room == room));
        taken.insert(key);

        reach.open_cells(&mut open, cells);
        locks.push(Lock { key, name: None });
        if note_new_rooms(&mut rooms, &reach.reached, locks.len()) == 0 {
            return None;
        }
    }
    Some(locks)
}

struct Hideout {
    room: usize,
    /// How many locks must be open to reach it, once it has been reached.
    opened_by: Option<usize>,
    on_path: bool,
    keys: i32,
}

impl Hideout {
    /// Higher is better: off the main path, with no key yet, newly opened, and a treasury.
    fn score(&self, map: &Map) -> impl Ord + Copy + use<> {
        let is_treasury = map.rooms[self.room].role == Role::Treasure;
        (!self.on_path, -self.keys, self.opened_by, is_treasury)
    }
}
