//! Where locks can stand so that nothing leads round them.
//!
//! Every cell has a depth: its walk from the entrance, or for a room's cell that of the room's
//! nearest cell. An area grows from the boss, always into its deepest neighbour. The neighbours that
//! it has not taken in are its rim. Whenever the rim is shallower than everything in the area, it is
//! a barrier: it encloses the boss, and the entrance's side stays in one piece. The barriers nest,
//! so any of them can be combined.

use std::mem::replace;

use super::depths::{Depths, SEEN};
use super::mouths::{Cut, step_into_corridors};
use crate::analysis::UNREACHED;
use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Direction, Pos};
use crate::interrupt::{checkpoint, checkpoint_at};
use crate::model::{GateWalls, Map, Movement, Roles};
use crate::passes::door_builder::DoorBuilder;

/// What a barrier's cell costs: in a room's mouth, further along a corridor, and inside a room.
const MOUTH_COST: i32 = 10;
const CORRIDOR_COST: i32 = 16;
const ROOM_COST: i32 = 18;
/// What a cell adds where the passage runs through a wall that may hold no gate.
const WRONG_WALL_COST: i32 = 200;
/// Each cell costs so many times as much in a level that needs its loops, since a barrier of two
/// cells walls one up.
const LOOP_FACTOR: i32 = 10;
/// A wider run of floor is no passage.
const WIDEST_PASSAGE: i32 = 4;
/// What it costs to stand the whole level away from an even spread.
const UNEVEN_COST: i64 = 120;

/// The rim at one moment of the area's growth. Few are chosen, so it holds only what is needed to
/// find its cells again.
#[derive(Clone, Copy)]
struct Barrier {
    /// The depths of its deepest and its shallowest cell.
    deepest: i32,
    shallowest: i32,
    rooms_behind: usize,
    cost: i64,
    /// The lengths that [`BossArea::rim`] and [`BossArea::cells`] had.
    rim_length: usize,
    area_length: usize,
}

/// The cells of `count` barriers, from the entrance's side on. Each has `min_rooms` on either side.
/// `distances` are those of a point from the entrance.
pub fn choose(
    map: &Map,
    roles: &Roles,
    builder: DoorBuilder,
    distances: &[i32],
    count: usize,
    min_rooms: usize,
) -> Option<Vec<Vec<Pos>>> {
    // A lock must bar every way, even one that is too narrow for the player's body.
    let movement = builder.movement.of_a_point();
    let mut area = BossArea::new(map, roles, builder, distances);
    let mut barriers = area.grow();
    barriers.retain(|it| it.rooms_behind.min(map.rooms.len() - it.rooms_behind) >= min_rooms);
    let series = cheapest_series(&barriers, count, map.rooms.len())?;
    let cuts = series.into_iter().map(|barrier| area.cut_of(barrier)).collect();
    Some(step_into_corridors(map, movement, cuts))
}

#[derive(Clone, Copy)]
struct RimCell {
    cell: u32,
    depth: i32,
    cost: i32,
    /// The place in the rim of the last cell before it that has the same depth.
    previous_at_depth: Option<u32>,
}

/// The area that grows from the boss, and its rim.
struct BossArea<'a> {
    map: &'a Map,
    roles: &'a Roles,
    movement: Movement,
    builder: DoorBuilder<'a>,
    /// [`SEEN`] off the `border`, and once a cell is in the area or on its rim.
    depths: Vec<i32>,
    border: CellSet,
    /// Crosses a room in one go.
    within_rooms: Reach,
    anchors: CellSet,
    /// The cells that no lock may stand on.
    reserved: CellSet,
    /// The area's cells of the border, in the order in which it took them in.
    cells: Vec<u32>,
    /// How many of those have had their neighbours looked at.
    expanded: usize,
    /// The depth of the area's shallowest cell.
    depth: i32,
    room_count: usize,
    /// Every cell that was ever on the rim. Those that are shallower than the area still are.
    rim: Vec<RimCell>,
    /// A priority queue of the rim: for each depth from [`UNREACHED`] on, its last cell in `rim`.
    last_at_depth: Vec<Option<u32>>,
    rim_cost: i64,
    reserved_on_rim: i32,
    shallowest_on_rim: i32,
}

impl<'a> BossArea<'a> {
    fn new(map: &'a Map, roles: &'a Roles, builder: DoorBuilder<'a>, distances: &[i32]) -> Self {
        let movement = builder.movement.of_a_point();
        let anchors = CellSet::from_cells(map.size(), map.anchors());
        let reserved = CellSet::from_cells(map.size(), roles.cells()).with(&anchors);
        let Depths { mut depths, border, room_floor } =
            Depths::new(map, movement, distances, &reserved);
        let boss = map.size().index(roles.boss_cell);
        let depth = replace(&mut depths[boss], SEEN);
        let mut cells = Vec::with_capacity(border.len() + 1);
        cells.push(boss as u32);
        // The rim is shallower than the boss. A boss that is out of reach has no real depth, but no
        // walk is longer than the map has cells.
        let depth_count = depths.len().min(depth.max(0) as usize) + 1;
        Self {
            map,
            roles,
            movement,
            builder,
            depths,
            border,
            within_rooms: Reach::new(room_floor, movement),
            anchors,
            reserved,
            cells,
            expanded: 0,
            depth,
            room_count: 0,
            rim: Vec::with_capacity(256),
            last_at_depth: vec![None; depth_count],
            rim_cost: 0,
            reserved_on_rim: 0,
            shallowest_on_rim: i32::MAX,
        }
    }

    /// The cheapest barrier for each number of rooms behind it, from the boss outwards.
    fn grow(&mut self) -> Vec<Barrier> {
        let size = self.map.size();
        let mut barriers: Vec<Barrier> = Vec::with_capacity(16);
        // Each round makes the area shallower, until it holds the entrance.
        while self.depth > 0 {
            checkpoint();
            if self.movement.joins_corners() {
                self.take_in_deeper_cells(|cell| size.sides_and_corners(cell));
            } else {
                self.take_in_deeper_cells(|cell| size.sides(cell));
            }
            let Some(deepest) = self.deepest_on_rim() else { break };
            debug_assert!(deepest < self.depth, "the rim is shallower than the area");
            if let Some(barrier) = self.rim_as_barrier(deepest) {
                match barriers.last_mut() {
                    // Of the places along one corridor, only the best is worth a lock.
                    Some(last) if last.rooms_behind == barrier.rooms_behind => {
                        if barrier.cost < last.cost {
                            *last = barrier;
                        }
                    }
                    _ => barriers.push(barrier),
                }
            }
            self.take_in_rim_at(deepest);
        }
        barriers
    }

    /// Floods all that is at least as deep as the area. A cell that is too shallow joins the rim.
    fn take_in_deeper_cells<const N: usize>(&mut self, around: impl Fn(usize) -> [usize; N]) {
        while let Some(&cell) = self.cells.get(self.expanded) {
            self.expanded += 1;
            checkpoint_at(self.expanded);
            let cell = cell as usize;
            if self.anchors.get(cell) {
                self.room_count += 1;
            }
            if self.within_rooms.waiting.get(cell) {
                self.take_in_room_at(cell);
            }
            for next in around(cell) {
                let depth = replace(&mut self.depths[next], SEEN);
                if depth >= self.depth {
                    self.cells.push(next as u32);
                } else if depth != SEEN {
                    self.add_to_rim(next, depth);
                }
            }
        }
    }

    /// A room is equally deep all over, so the area takes all of it at once.
    fn take_in_room_at(&mut self, cell: usize) {
        self.within_rooms.spread(self.map.size().pos(cell), |word| {
            for next in self.border.indices_among(word) {
                if self.depths[next] != SEEN {
                    self.depths[next] = SEEN;
                    self.cells.push(next as u32);
                }
            }
        });
    }

    fn add_to_rim(&mut self, cell: usize, depth: i32) {
        let mut cost = cost_of(self.map, cell);
        if !may_hold_a_gate(self.map, cell, self.builder.gate_walls) {
            cost += WRONG_WALL_COST;
        }
        if self.builder.min_loops > 0 {
            cost *= LOOP_FACTOR;
        }
        let previous_at_depth = self.last_at_depth[slot_of(depth)].replace(self.rim.len() as u32);
        self.rim.push(RimCell { cell: cell as u32, depth, cost, previous_at_depth });
        self.rim_cost += i64::from(cost);
        self.reserved_on_rim += i32::from(self.reserved.get(cell));
        // The shallowest cell is the last to leave the rim, so this never has to rise.
        self.shallowest_on_rim = self.shallowest_on_rim.min(depth);
    }

    fn deepest_on_rim(&self) -> Option<i32> {
        let slot = self.last_at_depth.iter().rposition(Option::is_some)?;
        Some(slot as i32 + UNREACHED)
    }

    /// Moves the rim's deepest cells, which have this `depth`, into the area.
    fn take_in_rim_at(&mut self, depth: i32) {
        self.depth = depth;
        let mut next = self.last_at_depth[slot_of(depth)];
        // No cell this deep joins the rim again, and the search for the deepest stays short.
        self.last_at_depth.truncate(slot_of(depth));
        while let Some(place) = next {
            let RimCell { cell, cost, previous_at_depth, .. } = self.rim[place as usize];
            self.rim_cost -= i64::from(cost);
            self.reserved_on_rim -= i32::from(self.reserved.get(cell as usize));
            self.cells.push(cell);
            next = previous_at_depth;
        }
        debug_assert!(self.rim_cost >= 0 && self.reserved_on_rim >= 0);
    }

    /// None if a lock may not stand there, or the stairs down would not lie behind it.
    fn rim_as_barrier(&self, deepest: i32) -> Option<Barrier> {
        let is_outside = |cell: Pos| self.depths[self.map.size().index(cell)] != SEEN;
        if self.reserved_on_rim > 0 || self.roles.stairs_down.is_some_and(is_outside) {
            return None;
        }
        Some(Barrier {
            deepest,
            shallowest: self.shallowest_on_rim,
            rooms_behind: self.room_count,
            cost: self.rim_cost,
            rim_length: self.rim.len(),
            area_length: self.cells.len(),
        })
    }

    /// The rim and the area as they were when this barrier was found.
    fn cut_of(&self, barrier: Barrier) -> Cut {
        let size = self.map.size();
        // The deeper cells had left the rim by then.
        let rim = self.rim[..barrier.rim_length].iter().filter(|it| it.depth <= barrier.deepest);
        let mut cells: Vec<u32> = rim.map(|it| it.cell).collect();
        cells.sort_unstable();
        let mut behind = CellSet::new(size);
        for &cell in &self.cells[..barrier.area_length] {
            behind.set(cell as usize);
        }
        Cut { cells: cells.into_iter().map(|cell| size.pos(cell as usize)).collect(), behind }
    }
}

/// The place of a depth in [`BossArea::last_at_depth`].
fn slot_of(depth: i32) -> usize {
    (depth - UNREACHED) as usize
}

fn cost_of(map: &Map, cell: usize) -> i32 {
    let is_in_room = |cell: usize| map.room_at_index(cell).is_some();
    if is_in_room(cell) {
        ROOM_COST
    } else if map.size().sides(cell).into_iter().any(is_in_room) {
        MOUTH_COST
    } else {
        CORRIDOR_COST
    }
}

fn may_hold_a_gate(map: &Map, index: usize, walls: GateWalls) -> bool {
    if walls == GateWalls::ALL {
        return true;
    }
    let cell = map.size().pos(index);
    let floor_to = |way: Direction| {
        (1..=WIDEST_PASSAGE).take_while(|&it| map.floor.contains(cell + way.offset() * it)).count()
    };
    let way = if walls.allow(Direction::South) { Direction::South } else { Direction::East };
    let width = 1 + floor_to(way.turned(1)) + floor_to(way.turned(3));
    floor_to(way) > 0 && floor_to(way.opposite()) > 0 && width as i32 <= WIDEST_PASSAGE
}

/// The cheapest way to place some number of locks.
#[derive(Clone, Copy)]
struct Series {
    cost: i64,
    /// The index of its barrier that is nearest the entrance.
    outermost: usize,
}

/// `count` barriers that share no cell, are narrow, and split the rooms about evenly. `barriers` run
/// from the boss outwards, and the result from the entrance inwards.
fn cheapest_series(barriers: &[Barrier], count: usize, rooms: usize) -> Option<Vec<Barrier>> {
    // How many barriers lie wholly behind this one. They are the first so many.
    let count_behind =
        |barrier: &Barrier| barriers.partition_point(|inner| inner.shallowest > barrier.deepest);

    // Dynamic programming: `best[n][i]` is the best series of n + 1 among the first i barriers.
    let mut best: Vec<Vec<Option<Series>>> = Vec::with_capacity(count);
    for lock in 0..count {
        let even_rooms_behind = (rooms * (lock + 1) / (count + 1)) as i64;
        let mut so_far: Option<Series> = None;
        let mut row = Vec::with_capacity(barriers.len() + 1);
        row.push(so_far);
        for (index, barrier) in barriers.iter().enumerate() {
            // With this lock here, the locks nearer the boss must all fit behind it.
            let inner_cost = match best.last() {
                Some(inner) => inner[count_behind(barrier)].map(|series| series.cost),
                None => Some(0),
            };
            if let Some(inner_cost) = inner_cost {
                let rooms_off = (barrier.rooms_behind as i64 - even_rooms_behind).abs();
                let cost = inner_cost + barrier.cost + rooms_off * UNEVEN_COST / rooms as i64;
                if so_far.is_none_or(|series| cost < series.cost) {
                    so_far = Some(Series { cost, outermost: index });
                }
            }
            row.push(so_far);
        }
        best.push(row);
    }

    // Read the choices back, from the outermost lock inwards.
    let mut chosen = Vec::with_capacity(count);
    let mut available = barriers.len();
    for row in best.iter().rev() {
        let barrier = barriers[row[available]?.outermost];
        available = count_behind(&barrier);
        chosen.push(barrier);
    }
    debug_assert!(chosen.is_sorted_by(|outer, inner| outer.deepest < inner.shallowest));
    Some(chosen)
}
