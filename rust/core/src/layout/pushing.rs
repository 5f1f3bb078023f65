//! Pushes overlapping rooms apart.

use std::array;
use std::ops::Range;

use wide::i16x16;

use super::obstacles::Obstacles;
use crate::grid::{Pos, Rect, Size};
use crate::interrupt::checkpoint;
use crate::sorting::OrderBy;

/// Rooms that still overlap after this many pushes are given up.
const ROUNDS: usize = 24;
/// Pushing looks at a room's neighbours, so their number must stay small.
const MAX_NEIGHBOURS_A_ROW: usize = 48;
/// The neighbours that one vector instruction works on. Taking them one at a time makes the `spread`
/// preset take nearly half as long again.
const LANES: usize = 16;

/// Each round moves every room a cell away from those it overlaps. The first `pinned` stay.
pub fn push_apart(
    rooms: &mut [Rect],
    pinned: usize,
    obstacles: &Obstacles,
    room_max: i32,
    padding: i32,
    size: Size,
) {
    let mut buckets = Buckets::new(size, room_max + padding, rooms.len());
    // Neighbours then move one after another, which keeps a large map's work in the cache.
    rooms[pinned..].order_by(|&room| buckets.bucket_at(room));
    let mut columns = Columns::new(rooms.len());
    for _ in 0..ROUNDS {
        buckets.sort(rooms);
        for (index, &room) in rooms.iter().enumerate() {
            columns.set_edges(buckets.slot_of_room[index], room);
            columns.set_index(buckets.slot_of_room[index], index);
        }

        let mut any_moved = false;
        for (index, room) in rooms.iter_mut().enumerate().skip(pinned) {
            checkpoint();
            let slot = buckets.slot_of_room[index];
            let step = columns.step_of(slot, padding, buckets.slots_near(index));
            let moved = room.moved(step).pushed_into(size.interior());
            *room = if obstacles.touch(moved) { slid(*room, moved, obstacles) } else { moved };
            // Later rooms of this round already see it at its new place.
            columns.set_edges(slot, *room);
            any_moved |= step != Pos::default();
        }
        if !any_moved {
            break;
        }
    }
}

/// A room that is pushed against an obstacle slides along it, or stays.
fn slid(room: Rect, moved: Rect, obstacles: &Obstacles) -> Rect {
    let places = [Rect { x: moved.x, ..room }, Rect { y: moved.y, ..room }];
    places.into_iter().find(|&place| !obstacles.touch(place)).unwrap_or(room)
}

/// A coarse grid whose squares are as large as the largest room, so that a room can overlap only
/// those of its own square and the eight round it. Each room has a slot, in the order of the squares.
struct Buckets {
    /// With a ring of empty buckets, so that each room's has eight neighbours.
    size: Size,
    /// For each x or y of the map, the column or row of buckets. It spares two divisions for each room.
    line_at: Vec<i32>,
    /// For each bucket, its first slot. A last entry ends the last bucket.
    first_slots: Vec<usize>,
    bucket_of_room: Vec<usize>,
    slot_of_room: Vec<usize>,
}

impl Buckets {
    fn new(map: Size, side: i32, room_count: usize) -> Self {
        let size = Size::new(map.width / side + 3, map.height / side + 3);
        Self {
            size,
            line_at: (0..map.longer_side()).map(|place| place / side + 1).collect(),
            first_slots: vec![0; size.cell_count() + 1],
            bucket_of_room: vec![0; room_count],
            slot_of_room: vec![0; room_count],
        }
    }

    fn bucket_at(&self, room: Rect) -> usize {
        self.size.index(Pos::new(self.line_at[room.x as usize], self.line_at[room.y as usize]))
    }

    /// A counting sort.
    fn sort(&mut self, rooms: &[Rect]) {
        self.first_slots.fill(0);
        for (index, &room) in rooms.iter().enumerate() {
            let bucket = self.bucket_at(room);
            self.bucket_of_room[index] = bucket;
            self.first_slots[bucket] += 1;
        }
        // Each bucket's count becomes its end, which runs down to its start as slots are given out.
        let mut end = 0;
        for entry in &mut self.first_slots {
            end += *entry;
            *entry = end;
        }
        for (slot, &bucket) in self.slot_of_room.iter_mut().zip(&self.bucket_of_room) {
            self.first_slots[bucket] -= 1;
            *slot = self.first_slots[bucket];
        }
    }

    /// The slots of the three rows of three buckets round a room.
    fn slots_near(&self, room: usize) -> [Range<usize>; 3] {
        let row = |middle: usize| {
            let first = self.first_slots[middle - 1];
            first..self.first_slots[middle + 2].min(first + MAX_NEIGHBOURS_A_ROW)
        };
        let bucket = self.bucket_of_room[room];
        [row(bucket - self.size.stride()), row(bucket), row(bucket + self.size.stride())]
    }
}

/// The rooms by slot, with an array for each field, so that [`LANES`] neighbours load at once.
struct Columns {
    left: Vec<i16>,
    top: Vec<i16>,
    right: Vec<i16>,
    bottom: Vec<i16>,
    /// A room's index does not fit in one lane.
    index_high: Vec<i16>,
    index_low: Vec<i16>,
}

/// The same fields of [`LANES`] rooms.
struct Batch {
    left: i16x16,
    top: i16x16,
    right: i16x16,
    bottom: i16x16,
    index_high: i16x16,
    index_low: i16x16,
}

impl Columns {
    fn new(room_count: usize) -> Self {
        // A batch may start at the last room.
        let column = || vec![0; room_count + LANES];
        Self {
            left: column(),
            top: column(),
            right: column(),
            bottom: column(),
            index_high: column(),
            index_low: column(),
        }
    }

    #[inline(always)]
    fn set_edges(&mut self, slot: usize, room: Rect) {
        self.left[slot] = room.x as i16;
        self.top[slot] = room.y as i16;
        self.right[slot] = room.right() as i16;
        self.bottom[slot] = room.bottom() as i16;
    }

    #[inline(always)]
    fn set_index(&mut self, slot: usize, index: usize) {
        self.index_high[slot] = (index >> 15) as i16;
        self.index_low[slot] = index as i16 & i16::MAX;
    }

    #[inline(always)]
    fn batch(&self, read: impl Fn(&[i16]) -> i16x16) -> Batch {
        Batch {
            left: read(&self.left),
            top: read(&self.top),
            right: read(&self.right),
            bottom: read(&self.bottom),
            index_high: read(&self.index_high),
            index_low: read(&self.index_low),
        }
    }

    /// The step that the room in `slot` takes: the direction of the sum of its neighbours' pushes.
    #[inline(always)]
    fn step_of(&self, slot: usize, padding: i32, neighbours: [Range<usize>; 3]) -> Pos {
        let own = self.batch(|column| i16x16::splat(column[slot]));
        let lane_numbers = i16x16::from_array(array::from_fn(|lane| lane as i16));
        let mut across = i16x16::ZERO;
        let mut down = i16x16::ZERO;
        for mut slots in neighbours {
            while !slots.is_empty() {
                let others = self.batch(|column| lanes_from(column, slots.start));
                let (push, goes_across) = pushes(&own, &others, padding);
                // The last batch of a row runs on into other buckets, whose lanes do not count.
                let push = push & lane_numbers.simd_lt(i16x16::splat(slots.len() as i16));
                across += push & goes_across;
                down += push & !goes_across;
                slots.start += LANES;
            }
        }
        // The rooms cover little more than the map, so no lane overflows. Their sum may, so the dot
        // product widens them first.
        let sign_of_sum = |force: i16x16| force.dot(i16x16::splat(1)).reduce_add().signum();
        Pos::new(sign_of_sum(across), sign_of_sum(down))
    }
}

#[inline(always)]
fn lanes_from(column: &[i16], first: usize) -> i16x16 {
    i16x16::from_array(*column[first..].first_chunk().expect("the columns are padded"))
}

/// How each of `others` pushes `own`: along the shortest way to get clear of it, by that way's length.
/// Returns the signed lengths, and a mask of those that run across rather than down.
///
/// A comparison gives a mask, which is -1 in the lanes where it holds and 0 in the others.
#[inline(always)]
fn pushes(own: &Batch, others: &Batch, padding: i32) -> (i16x16, i16x16) {
    // Of the overlap; negative where there is a gap.
    let width = own.right.min(others.right) - own.left.max(others.left);
    let height = own.bottom.min(others.bottom) - own.top.max(others.top);
    let goes_across = width.simd_lt(height);
    let length = (width.min(height) + i16x16::splat(padding as i16)).max(i16x16::ZERO);

    let middle = |near: i16x16, far: i16x16| -> i16x16 { (near + far) >> 1 };
    let offset = goes_across.select(
        middle(own.left, own.right) - middle(others.left, others.right),
        middle(own.top, own.bottom) - middle(others.top, others.bottom),
    );
    let has_same_high = own.index_high.simd_eq(others.index_high);
    let is_itself = has_same_high & own.index_low.simd_eq(others.index_low);
    let is_earlier = own.index_high.simd_lt(others.index_high)
        | (has_same_high & own.index_low.simd_lt(others.index_low));
    // Of two rooms with the same middle the earlier yields backwards: its mask makes the offset -1.
    let goes_back = (offset + is_earlier).simd_lt(i16x16::ZERO);

    // Flipping the bits and adding one negates the lanes that go back.
    let push = (length ^ goes_back) - goes_back;
    (push & !is_itself, goes_across)
}
