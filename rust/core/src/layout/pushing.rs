//! Pushes overlapping rooms apart.

use std::array;
use std::ops::Range;

use wide::i16x16;

use crate::grid::{Pos, Rect, Size};
use crate::interrupt::checkpoint;
use crate::sorting::OrderBy;

/// Rooms that still overlap after this many pushes are given up.
const ROUNDS: usize = 24;
/// Pushing looks at a room's neighbours, so their number must stay small.
const MAX_NEIGHBOURS_A_ROW: usize = 48;
/// Neighbours that are looked at together, which spares a branch for each.
const LANES: usize = 16;

/// Each round moves every room a cell away from those it overlaps. The first `pinned` stay.
pub fn push_apart(rooms: &mut [Rect], pinned: usize, room_max: i32, padding: i32, size: Size) {
    let side = room_max + padding;
    let buckets = Size::new(size.width / side + 3, size.height / side + 3);
    let steps: Vec<i32> = (0..size.longer_side()).map(|place| place / side + 1).collect();
    let bucket_of =
        |room: &Rect| buckets.index(Pos::new(steps[room.x as usize], steps[room.y as usize]));
    rooms[pinned..].order_by(bucket_of);
    let mut crowd = Crowd(array::from_fn(|_| vec![0; rooms.len() + LANES]));
    let (mut slots, mut homes) = (vec![0; rooms.len()], vec![0; rooms.len()]);
    let mut starts = vec![0; buckets.cell_count() + 1];
    for _ in 0..ROUNDS {
        // A counting sort: each bucket's entry runs down from its end to its start.
        starts.fill(0);
        for (room, home) in rooms.iter().zip(&mut homes) {
            *home = bucket_of(room);
            starts[*home] += 1;
        }
        starts.iter_mut().fold(0, |before, start| {
            *start += before;
            *start
        });
        for (room, &home) in homes.iter().enumerate() {
            starts[home] -= 1;
            slots[room] = starts[home];
            crowd.set(slots[room], &numbers_of(rooms[room], room));
        }

        let mut moved = false;
        for room in pinned..rooms.len() {
            checkpoint();
            let row = |bucket: usize| {
                let first = starts[bucket - 1];
                first..starts[bucket + 2].min(first + MAX_NEIGHBOURS_A_ROW)
            };
            let home = homes[room];
            let rows = [row(home - buckets.stride()), row(home), row(home + buckets.stride())];
            let step = crowd.step(numbers_of(rooms[room], room), padding, rows);
            rooms[room] = rooms[room].moved(step).pushed_into(size.interior());
            crowd.set(slots[room], &numbers_of(rooms[room], room)[..4]);
            moved |= step != Pos::default();
        }
        if !moved {
            break;
        }
    }
}

/// Its edges, and its index in two parts.
#[inline(always)]
fn numbers_of(room: Rect, index: usize) -> [i16; 6] {
    let (high, low) = ((index >> 15) as i16, index as i16 & i16::MAX);
    [room.x as i16, room.y as i16, room.right() as i16, room.bottom() as i16, high, low]
}

/// A column for each of [`numbers_of`], with the rooms in the order of their buckets.
struct Crowd([Vec<i16>; 6]);

impl Crowd {
    #[inline(always)]
    fn set(&mut self, slot: usize, numbers: &[i16]) {
        self.0.iter_mut().zip(numbers).for_each(|(column, &number)| column[slot] = number);
    }

    /// Each neighbour pushes along the shortest way to get clear of it, by that way's length. Of two
    /// with the same centre, the earlier yields backwards.
    #[inline(always)]
    fn step(&self, own: [i16; 6], padding: i32, rows: [Range<usize>; 3]) -> Pos {
        let [left, top, right, bottom, high, low] = array::from_fn(|it| i16x16::splat(own[it]));
        let lanes = i16x16::from_array(array::from_fn(|lane| lane as i16));
        let (padding, zero) = (i16x16::splat(padding as i16), i16x16::splat(0));
        let middle = |near: i16x16, far: i16x16| -> i16x16 { (near + far) >> 1 };
        let (mut across, mut down) = (zero, zero);
        for mut row in rows {
            while !row.is_empty() {
                let other = |column: usize| {
                    let batch = self.0[column][row.start..].first_chunk::<LANES>();
                    i16x16::from_array(*batch.expect("the columns are padded"))
                };
                let width = right.min(other(2)) - left.max(other(0));
                let height = bottom.min(other(3)) - top.max(other(1));
                let goes_across = width.simd_lt(height);
                let apart = goes_across.select(
                    middle(left, right) - middle(other(0), other(2)),
                    middle(top, bottom) - middle(other(1), other(3)),
                );
                // A mask is -1 where it holds.
                let order = high - other(4);
                let order = order + order + low.simd_lt(other(5)) - low.simd_gt(other(5));
                let goes_back = (apart + order.simd_lt(zero)).simd_lt(zero);
                let counts = lanes.simd_lt(i16x16::splat(row.len() as i16)) & !order.simd_eq(zero);
                let depth = (width.min(height) + padding).max(zero) & counts;
                let push = (depth ^ goes_back) - goes_back;
                across += push & goes_across;
                down += push & !goes_across;
                row.start += LANES;
            }
        }
        // The rooms cover little more than the map, so no lane overflows; their sum may.
        let way = |force: i16x16| force.dot(i16x16::splat(1)).reduce_add().signum();
        Pos::new(way(across), way(down))
    }
}
