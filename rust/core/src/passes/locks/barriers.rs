//! Where locks can stand so that nothing leads round them.
//!
//! Every cell has a depth: its walk from the entrance, or for a room's cell that of the room's
//! nearest cell. An area grows from the boss, always into its deepest neighbour. Whenever all its
//! neighbours are shallower than everything in it, they form a barrier: they enclose the boss,
//! and the entrance's side stays in one piece. The barriers nest, so any of them can be combined.

use std::array;
use std::hint::select_unpredictable;
use std::iter::zip;
use std::mem::replace;
use std::ops::Range;

use super::depths::{Depths, SEEN};
use super::mouths::{Cut, step_into_corridors};
use crate::analysis::UNREACHED;
use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Pos};
use crate::interrupt::{checkpoint, checkpoint_at};
use crate::model::{Map, Movement, Roles};

/// What a barrier's cell costs: in a room's mouth, further along a corridor, and inside a room.
const MOUTH_COST: i32 = 10;
const CORRIDOR_COST: i32 = 16;
const ROOM_COST: i32 = 18;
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
    /// How many cells the area had taken.
    taken_count: usize,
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
    let mut area = BossArea::new(map, roles, movement, distances);
    let mut barriers = area.grow();
    barriers.retain(|it| it.rooms_behind.min(map.rooms.len() - it.rooms_behind) >= min_rooms);
    let cut_of = |barrier: Barrier| {
        let rim = area.rim[..barrier.rim_length].iter().filter(|it| it.depth <= barrier.deepest);
        let (mut cells, mut behind) =
            (Vec::from_iter(rim.map(|it| it.cell)), CellSet::new(map.size()));
        cells.sort_unstable();
        area.taken[..barrier.taken_count].iter().for_each(|&cell| behind.set(cell as usize));
        Cut { cells: cells.into_iter().map(|cell| map.size().pos(cell as usize)).collect(), behind }
    };
    let series = cheapest_series(&barriers, count, map.rooms.len())?;
    Some(step_into_corridors(map, movement, series.into_iter().map(cut_of).collect()))
}

#[derive(Clone, Copy)]
struct RimCell {
    cell: u32,
    depth: i32,
    cost: i32,
    /// The one before it of the same depth, counted from one.
    previous: u32,
}

/// The area that grows from the boss, and its rim.
struct BossArea<'a> {
    map: &'a Map,
    roles: &'a Roles,
    movement: Movement,
    /// [`SEEN`] off the `border`, and once a cell is in the area or on its rim.
    depths: Vec<i32>,
    border: CellSet,
    /// Crosses a room in one go.
    within_rooms: Reach,
    anchors: CellSet,
    /// The cells that no lock may stand on.
    kept_free: CellSet,
    /// The area's cells of the border, up to the end of `fresh`.
    taken: Vec<u32>,
    /// Those of them whose neighbours have not been looked at.
    fresh: Range<usize>,
    /// The depth of the area's shallowest cell.
    depth: i32,
    room_count: usize,
    /// Every cell that was ever on the rim.
    rim: Vec<RimCell>,
    /// For each depth from [`UNREACHED`] on, the last of `rim` that has it, counted from one.
    last_at_depth: Vec<u32>,
    rim_cost: i64,
    kept_free_on_rim: i32,
    shallowest_on_rim: i32,
}

impl<'a> BossArea<'a> {
    fn new(map: &'a Map, roles: &'a Roles, movement: Movement, distances: &[i32]) -> Self {
        let anchors = CellSet::from_cells(map.size(), map.anchors());
        let kept_free = CellSet::from_cells(map.size(), roles.cells()).with(&anchors);
        let Depths { mut depths, border, level } =
            Depths::new(map, movement, distances, &kept_free);
        let boss = map.size().index(roles.boss_cell);
        let (depth, mut taken) = (replace(&mut depths[boss], SEEN), vec![0; border.len() + 2]);
        taken[0] = boss as u32;
        Self {
            map,
            roles,
            movement,
            kept_free,
            border,
            within_rooms: Reach::new(level, movement),
            anchors,
            taken,
            fresh: 0..1,
            depth,
            room_count: 0,
            rim: Vec::with_capacity(256),
            last_at_depth: vec![0; depths.len().min(depth.max(0) as usize) + 1],
            depths,
            rim_cost: 0,
            kept_free_on_rim: 0,
            shallowest_on_rim: i32::MAX,
        }
    }

    /// The cheapest barrier for each number of rooms behind it, from the boss outwards.
    fn grow(&mut self) -> Vec<Barrier> {
        let mut barriers: Vec<Barrier> = Vec::with_capacity(16);
        while self.depth > 0 {
            checkpoint();
            let size = self.map.size();
            if self.movement.joins_corners() {
                self.take_in_deeper_cells(|cell| size.sides_and_corners(cell));
            } else {
                self.take_in_deeper_cells(|cell| size.sides(cell));
            }
            let Some(last) = self.last_at_depth.iter().rposition(|&last| last != 0) else { break };
            let deepest = last as i32 + UNREACHED;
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

    /// A new cell that is too shallow joins the rim instead.
    fn take_in_deeper_cells<const N: usize>(&mut self, around: impl Fn(usize) -> [usize; N]) {
        let (depths, taken, known) = (&mut self.depths[..], &mut self.taken[..], self.rim.len());
        let (mut done, mut count, least) = (self.fresh.start, self.fresh.end, self.depth);
        // Unsigned, what is seen lies deepest.
        let is_shallow = |depth: i32| depth.wrapping_sub(UNREACHED) as u32 <= least as u32;
        while done < count {
            checkpoint_at(done + 1);
            let cell = taken[done] as usize;
            self.room_count += usize::from(self.anchors.get(cell));
            if self.within_rooms.waiting.get(cell) {
                self.within_rooms.spread(self.map.size().pos(cell), |word| {
                    self.border.indices_among(word).for_each(|next| {
                        taken[count] = next as u32;
                        count += usize::from(replace(&mut depths[next], SEEN) != SEEN);
                    });
                });
            }
            let cells = around(cell);
            let own: [i32; N] = array::from_fn(|side| depths[cells[side]]);
            for (next, depth) in zip(cells, own) {
                depths[next] = SEEN;
                taken[count] = next as u32;
                count += usize::from(depth >= least);
            }
            if own.iter().fold(false, |any, &depth| any | is_shallow(depth)) {
                let mut shallow = (0..N)
                    .fold(0_u32, |bits, side| bits | u32::from(is_shallow(own[side])) << side);
                while shallow != 0 {
                    let side = shallow.trailing_zeros() as usize % N;
                    self.rim.push(RimCell {
                        cell: cells[side] as u32,
                        depth: own[side],
                        cost: 0,
                        previous: 0,
                    });
                    shallow &= shallow - 1;
                }
            }
            done += 1;
        }
        self.fresh = count..count;
        (known..self.rim.len()).for_each(|index| self.enter_on_rim(index));
    }

    fn enter_on_rim(&mut self, index: usize) {
        let RimCell { cell, depth, .. } = self.rim[index];
        let last = &mut self.last_at_depth[(depth - UNREACHED) as usize];
        let (previous, cost) = (replace(last, index as u32 + 1), self.cost_of(cell as usize));
        self.rim[index] = RimCell { cell, depth, cost, previous };
        self.rim_cost += i64::from(cost);
        self.kept_free_on_rim += i32::from(self.kept_free.get(cell as usize));
        self.shallowest_on_rim = self.shallowest_on_rim.min(depth);
    }

    fn take_in_rim_at(&mut self, depth: i32) {
        let mut last = self.last_at_depth[(depth - UNREACHED) as usize];
        self.last_at_depth.truncate((depth - UNREACHED) as usize);
        self.depth = depth;
        while last != 0 {
            let RimCell { cell, cost, previous, .. } = self.rim[last as usize - 1];
            self.rim_cost -= i64::from(cost);
            self.kept_free_on_rim -= i32::from(self.kept_free.get(cell as usize));
            self.taken[self.fresh.end] = cell;
            (last, self.fresh.end) = (previous, self.fresh.end + 1);
        }
    }

    fn rim_as_barrier(&self, deepest: i32) -> Option<Barrier> {
        let is_seen = |cell: Pos| self.depths[self.map.size().index(cell)] == SEEN;
        (self.kept_free_on_rim == 0 && self.roles.stairs_down.is_none_or(is_seen)).then_some(
            Barrier {
                deepest,
                shallowest: self.shallowest_on_rim,
                rooms_behind: self.room_count,
                cost: self.rim_cost,
                rim_length: self.rim.len(),
                taken_count: self.fresh.end,
            },
        )
    }

    fn cost_of(&self, cell: usize) -> i32 {
        let numbers = self.map.room_numbers();
        let beside =
            self.map.size().sides(cell).into_iter().fold(0, |all, side| all | numbers[side]);
        let outside = select_unpredictable(beside == 0, CORRIDOR_COST, MOUTH_COST);
        select_unpredictable(numbers[cell] == 0, outside, ROOM_COST)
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
        let mut row = Vec::with_capacity(barriers.len() + 1);
        row.push(None);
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
