//! Where locks can stand so that nothing leads round them.
//!
//! Every cell has a depth: its walk from the entrance, or for a room's cell that of the room's
//! nearest cell. An area grows from the boss, always into its deepest neighbour. Whenever all its
//! neighbours are shallower than everything in it, they form a barrier: they enclose the boss,
//! and the entrance's side stays in one piece. The barriers nest, so any of them can be combined.

use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::iter::zip;

use crate::grid::{CellSet, Pos};
use crate::interrupt::checkpoint;
use crate::model::{Map, Movement, Roles};

/// What a barrier's cell costs: in a room's mouth, further along a corridor, and inside a room.
const MOUTH_COST: i64 = 10;
const CORRIDOR_COST: i64 = 16;
const ROOM_COST: i64 = 18;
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

/// The cells of `count` barriers, from the entrance's side on. Each has `min_rooms` on either side.
/// `distances` are those of a point from the entrance.
pub fn choose(
    map: &Map,
    roles: &Roles,
    movement: Movement,
    distances: &[i32],
    count: usize,
    min_rooms: usize,
) -> Option<Vec<Vec<Pos>>> {
    let movement = movement.of_a_point();
    let depths = depths(map, distances);
    let mut area = BossArea::new(map, roles, movement, &depths);
    let mut barriers = area.grow();
    barriers.retain(|it| it.rooms_behind.min(map.rooms.len() - it.rooms_behind) >= min_rooms);
    let cells_of = |barrier: Barrier| {
        let mut cells = area.rim_log[..barrier.rim_length].to_vec();
        cells.retain(|&cell| depths[cell as usize] <= barrier.deepest);
        cells.sort_unstable();
        cells.into_iter().map(|cell| map.size().pos(cell as usize)).collect()
    };
    Some(cheapest_series(&barriers, count, map.rooms.len())?.into_iter().map(cells_of).collect())
}

fn depths(map: &Map, distances: &[i32]) -> Vec<i32> {
    // Unsigned, a cell that is not reached lies farthest.
    let mut room_depths = vec![i32::MAX as u32; map.rooms.len() + 1];
    let numbers = map.room_numbers();
    for (&number, &distance) in zip(numbers, distances) {
        let depth = &mut room_depths[number as usize];
        if (distance as u32) < *depth {
            *depth = distance as u32;
        }
    }
    let depth = |(&number, &distance): (&u32, &i32)| {
        select_unpredictable(number == 0, distance, room_depths[number as usize] as i32)
    };
    zip(numbers, distances).map(depth).collect()
}

/// The area that grows from the boss, and its rim.
struct BossArea<'a> {
    map: &'a Map,
    roles: &'a Roles,
    movement: Movement,
    depths: &'a [i32],
    anchors: CellSet,
    /// The cells that no lock may stand on.
    kept_free: CellSet,
    unseen: CellSet,
    /// Cells of the area whose neighbours have not been looked at.
    fresh: Vec<u32>,
    /// The depth of the area's shallowest cell.
    depth: i32,
    room_count: usize,
    rim: BinaryHeap<(i32, u32)>,
    /// Every cell that was ever on the rim.
    rim_log: Vec<u32>,
    rim_cost: i64,
    kept_free_on_rim: i32,
    shallowest_on_rim: i32,
}

impl<'a> BossArea<'a> {
    fn new(map: &'a Map, roles: &'a Roles, movement: Movement, depths: &'a [i32]) -> Self {
        let anchors = CellSet::from_cells(map.size(), map.anchors());
        let boss = map.size().index(roles.boss_cell);
        let mut unseen = map.walkable();
        unseen.take(boss);
        Self {
            map,
            roles,
            movement,
            depths,
            kept_free: CellSet::from_cells(map.size(), roles.cells()).with(&anchors),
            anchors,
            unseen,
            fresh: vec![boss as u32],
            depth: depths[boss],
            room_count: 0,
            rim: BinaryHeap::new(),
            rim_log: Vec::new(),
            rim_cost: 0,
            kept_free_on_rim: 0,
            shallowest_on_rim: i32::MAX,
        }
    }

    /// The cheapest barrier for each number of rooms behind it, from the boss outwards.
    fn grow(&mut self) -> Vec<Barrier> {
        let mut barriers: Vec<Barrier> = Vec::new();
        while self.depth > 0 {
            checkpoint();
            self.take_in_deeper_cells();
            let Some(&(deepest, _)) = self.rim.peek() else { break };
            if let Some(barrier) = self.rim_as_barrier(deepest) {
                match barriers.last_mut().filter(|last| last.rooms_behind == barrier.rooms_behind) {
                    Some(last) if barrier.cost < last.cost => *last = barrier,
                    Some(_) => {}
                    None => barriers.push(barrier),
                }
            }
            self.take_in_rim_at(deepest);
        }
        barriers
    }

    /// A whole run of a row at a time, which is quick in rooms.
    fn take_in_deeper_cells(&mut self) {
        let (stride, overhang) =
            (self.map.size().stride(), usize::from(self.movement.joins_corners()));
        while let Some(cell) = self.fresh.pop().map(|cell| cell as usize) {
            let mut run = cell..cell + 1;
            while self.takes_in(run.start - 1) {
                run.start -= 1;
            }
            while self.takes_in(run.end) {
                run.end += 1;
            }
            self.room_count += self.anchors.indices_in(run.clone()).count();
            for start in [run.start - stride, run.start + stride] {
                let mut beside = start - overhang..start + run.len() + overhang;
                while let Some(next) = self.unseen.first_in(beside.clone()) {
                    beside.start = next + 1;
                    if self.takes_in(next) {
                        self.fresh.push(next as u32);
                        // The rest of its run comes with it.
                        while beside.start < beside.end && self.is_deep(beside.start) {
                            beside.start += 1;
                        }
                    }
                }
            }
        }
    }

    fn is_deep(&self, cell: usize) -> bool {
        self.unseen.get(cell) & (self.depths[cell] >= self.depth)
    }

    /// A new cell that is too shallow joins the rim instead.
    #[inline(always)]
    fn takes_in(&mut self, cell: usize) -> bool {
        let (is_new, is_deep) = (self.unseen.take(cell), self.depths[cell] >= self.depth);
        if is_new & !is_deep {
            self.add_to_rim(cell);
        }
        is_new & is_deep
    }

    fn add_to_rim(&mut self, cell: usize) {
        self.rim.push((self.depths[cell], cell as u32));
        self.rim_log.push(cell as u32);
        self.rim_cost += self.cost_of(cell);
        self.kept_free_on_rim += i32::from(self.kept_free.get(cell));
        self.shallowest_on_rim = self.shallowest_on_rim.min(self.depths[cell]);
    }

    fn take_in_rim_at(&mut self, depth: i32) {
        self.depth = depth;
        while let Some(&(_, cell)) = self.rim.peek().filter(|&&(own, _)| own == depth) {
            self.rim.pop();
            self.rim_cost -= self.cost_of(cell as usize);
            self.kept_free_on_rim -= i32::from(self.kept_free.get(cell as usize));
            self.fresh.push(cell);
        }
    }

    fn rim_as_barrier(&self, deepest: i32) -> Option<Barrier> {
        let holds_stairs =
            self.roles.stairs_down.is_none_or(|stairs| !self.unseen.contains(stairs));
        (self.kept_free_on_rim == 0 && holds_stairs).then_some(Barrier {
            deepest,
            shallowest: self.shallowest_on_rim,
            rooms_behind: self.room_count,
            cost: self.rim_cost,
            rim_length: self.rim_log.len(),
        })
    }

    fn cost_of(&self, cell: usize) -> i64 {
        let in_room = |cell: usize| self.map.room_at_index(cell).is_some();
        if in_room(cell) {
            ROOM_COST
        } else if self.map.size().sides(cell).into_iter().any(in_room) {
            MOUTH_COST
        } else {
            CORRIDOR_COST
        }
    }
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
