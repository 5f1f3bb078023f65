//! Where locks can stand so that nothing leads round them.
//!
//! Every cell has a depth: its walk from the entrance, or for a room's cell that of the room's
//! nearest cell. An area grows from the boss, always into its deepest neighbour. Whenever all its
//! neighbours are shallower than everything in it, they form a barrier: they enclose the boss,
//! and the entrance's side stays in one piece. The barriers nest, so any of them can be combined.

use std::collections::BinaryHeap;

use crate::analysis::movement::Movement;
use crate::grid::{CellSet, Pos};
use crate::map::Map;
use crate::roles::Roles;

/// What a barrier's cell costs: in a room's mouth, further along a corridor, and inside a room.
const CELL_COSTS: [i64; 3] = [10, 16, 18];
/// What it costs to stand the whole level away from an even spread.
const UNEVEN_COST: i64 = 120;

#[derive(Clone, Copy)]
struct Barrier {
    /// The depths of its deepest and its shallowest cell.
    deepest: i32,
    shallowest: i32,
    rooms_behind: usize,
    cost: i64,
    /// Its cells are those of this many first rim cells that are no deeper than `deepest`.
    rim_length: usize,
}

/// The cells of `count` barriers, from the entrance's side on.
pub fn choose(map: &Map, roles: &Roles, movement: Movement, count: usize) -> Option<Vec<Vec<Pos>>> {
    let movement = movement.of_a_point();
    let depths = depths(map, roles, movement);
    let (barriers, rim) = grow_from_boss(map, roles, movement, &depths);
    let cells_of = |barrier: Barrier| {
        let mut cells = rim[..barrier.rim_length].to_vec();
        cells.retain(|&cell| depths[cell as usize] <= barrier.deepest);
        cells.sort_unstable();
        cells.into_iter().map(|cell| map.size().pos(cell as usize)).collect()
    };
    Some(cheapest_series(&barriers, count, map.rooms.len())?.into_iter().map(cells_of).collect())
}

fn depths(map: &Map, roles: &Roles, movement: Movement) -> Vec<i32> {
    let mut depths = map.walker(map.floor.clone(), movement).distances(roles.entrance_cell);
    let mut room_depths = vec![i32::MAX; map.rooms.len()];
    let room_cells =
        || map.floor.indices().filter_map(|cell| Some((cell, map.room_at_index(cell)?)));
    for (cell, room) in room_cells().filter(|&(cell, _)| depths[cell] >= 0) {
        room_depths[room] = room_depths[room].min(depths[cell]);
    }
    room_cells().for_each(|(cell, room)| depths[cell] = room_depths[room]);
    depths
}

/// The cheapest barrier for each number of rooms behind it, from the boss outwards, and every
/// cell that was ever on the area's rim.
fn grow_from_boss(
    map: &Map,
    roles: &Roles,
    movement: Movement,
    depths: &[i32],
) -> (Vec<Barrier>, Vec<u32>) {
    let size = map.size();
    let anchors = CellSet::from_cells(size, map.anchors());
    let kept_free = CellSet::from_cells(size, roles.cells()).with(&anchors);
    let cost_of = |cell: usize| {
        let in_room = |cell: usize| map.room_at_index(cell).is_some();
        let in_mouth = || size.sides(cell).into_iter().any(in_room);
        CELL_COSTS[if in_room(cell) { 2 } else { usize::from(!in_mouth()) }]
    };

    let boss = size.index(roles.boss_cell);
    let mut unseen = map.floor.clone();
    unseen.take(boss);
    let (mut inside, mut level) = (vec![boss as u32], depths[boss]);
    let (mut rim, mut rim_log) = (BinaryHeap::new(), Vec::new());
    let (mut cost, mut kept_free_on_rim, mut rooms_behind, mut shallowest) = (0, 0, 0, i32::MAX);
    let mut barriers: Vec<Barrier> = Vec::new();
    while level > 0 {
        while let Some(cell) = inside.pop() {
            rooms_behind += usize::from(anchors.get(cell as usize));
            for next in movement.adjacent(size, cell as usize).filter(|&next| unseen.take(next)) {
                if depths[next] >= level {
                    inside.push(next as u32);
                } else {
                    rim.push((depths[next], next as u32));
                    rim_log.push(next as u32);
                    cost += cost_of(next);
                    kept_free_on_rim += i32::from(kept_free.get(next));
                    shallowest = shallowest.min(depths[next]);
                }
            }
        }
        let Some(&(deepest, _)) = rim.peek() else { break };
        let holds_stairs = roles.stairs_down.is_none_or(|stairs| !unseen.contains(stairs));
        if kept_free_on_rim == 0 && holds_stairs {
            let barrier =
                Barrier { deepest, shallowest, rooms_behind, cost, rim_length: rim_log.len() };
            match barriers.last_mut().filter(|last| last.rooms_behind == rooms_behind) {
                Some(last) if cost < last.cost => *last = barrier,
                Some(_) => {}
                None => barriers.push(barrier),
            }
        }
        level = deepest;
        while let Some(&(_, cell)) = rim.peek().filter(|&&(depth, _)| depth == level) {
            rim.pop();
            cost -= cost_of(cell as usize);
            kept_free_on_rim -= i32::from(kept_free.get(cell as usize));
            inside.push(cell);
        }
    }
    (barriers, rim_log)
}

/// `count` barriers that share no cell, are narrow, and split the rooms about evenly.
fn cheapest_series(barriers: &[Barrier], count: usize, rooms: usize) -> Option<Vec<Barrier>> {
    // For each barrier, how many of those nearer the boss lie wholly behind it.
    let behind =
        |barrier: &Barrier| barriers.partition_point(|inner| inner.shallowest > barrier.deepest);
    // `best[n][i]`: the cost and the outermost barrier of the best n + 1 among the first i.
    let mut best: Vec<Vec<Option<(i64, usize)>>> = Vec::with_capacity(count);
    for lock in 0..count {
        let even = (rooms * (lock + 1) / (count + 1)) as i64;
        let mut row = vec![None];
        for (index, barrier) in barriers.iter().enumerate() {
            let inner =
                best.last().map_or(Some(0), |inner| inner[behind(barrier)].map(|(cost, _)| cost));
            let uneven = (barrier.rooms_behind as i64 - even).abs() * UNEVEN_COST / rooms as i64;
            let own = inner.map(|inner| (inner + barrier.cost + uneven, index));
            row.push([row[index], own].into_iter().flatten().min());
        }
        best.push(row);
    }
    let mut available = barriers.len();
    let outermost = |row: &Vec<Option<(i64, usize)>>| {
        let barrier = barriers[row[available]?.1];
        available = behind(&barrier);
        Some(barrier)
    };
    best.iter().rev().map(outermost).collect()
}
