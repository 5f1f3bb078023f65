//! The cells that part some rooms from the rest.

use rustc_hash::FxHashSet;

use crate::grid::Pos;
use crate::interrupt::checkpoint;
use crate::model::{Map, Movement};

/// A corridor's first cells, or a room's own last ones where it touches another. Row by row.
pub fn around(map: &Map, rooms: &[usize], movement: Movement) -> Vec<Pos> {
    let (size, point) = (map.size(), movement.of_a_point());
    let is_inside = |index: usize| map.room_at_index(index).is_some_and(|it| rooms.contains(&it));
    let mut cut = Vec::new();
    for index in rooms.iter().flat_map(|&room| map.room_cells(room)).map(|it| size.index(it)) {
        for next in point.adjacent(size, index).filter(|&it| map.floor.get(it) && !is_inside(it)) {
            cut.push(if map.room_at_index(next).is_some() { index } else { next });
        }
    }
    cut.sort_unstable();
    cut.dedup();
    if rooms.len() > 1 {
        cut.retain(|&index| is_inside(index) || leads_out(map, index, point, &is_inside));
    }
    cut.into_iter().map(|index| size.pos(index)).collect()
}

/// Whether a corridor leads to a room that is not inside.
fn leads_out(map: &Map, start: usize, point: Movement, is_inside: &impl Fn(usize) -> bool) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![start]);
    while let Some(cell) = pending.pop() {
        checkpoint();
        if map.room_at_index(cell).is_some() {
            return true;
        }
        let next = point.adjacent(map.size(), cell);
        pending.extend(next.filter(|&it| map.floor.get(it) && !is_inside(it) && seen.insert(it)));
    }
    false
}
