//! Pushes overlapping rooms apart.

use std::ops::Range;

use crate::grid::{Pos, Rect, Size};
use crate::interrupt::checkpoint;

/// Rooms that still overlap after this many pushes are given up.
const ROUNDS: usize = 24;
/// Pushing looks at a room's neighbours, so their number must stay small.
const MAX_NEIGHBOURS_A_ROW: usize = 48;
/// Neighbours that are looked at together, which spares a branch for each.
const BATCH: usize = 12;
const SIGNS: u64 = 0x8000_8000_8000_8000;

/// Each round moves every room a cell away from those it overlaps. The first `pinned` stay.
pub fn push_apart(rooms: &mut [Rect], pinned: usize, room_max: i32, padding: i32, size: Size) {
    let side = room_max + padding;
    let buckets = Size::new(size.width / side + 3, size.height / side + 3);
    let bucket_of = |room: &Rect| buckets.index(Pos::new(room.x / side + 1, room.y / side + 1));
    rooms[pinned..].sort_by_key(bucket_of);
    let mut edges = vec![0; rooms.len() + BATCH];
    let (mut slots, mut order) = (vec![0; rooms.len()], vec![0; rooms.len()]);
    let mut starts = vec![0; buckets.cell_count() + 1];
    for _ in 0..ROUNDS {
        checkpoint();
        // A counting sort: each bucket's entry runs down from its end to its start.
        let homes: Vec<usize> = rooms.iter().map(bucket_of).collect();
        starts.fill(0);
        homes.iter().for_each(|&home| starts[home] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        for (room, &home) in homes.iter().enumerate() {
            starts[home] -= 1;
            (slots[room], order[starts[home]]) = (starts[home], room);
            edges[slots[room]] = edges_of(rooms[room]);
        }

        let mut moved = false;
        for room in pinned..rooms.len() {
            let (own, home, mut force) = (rooms[room], homes[room], Pos::default());
            for bucket in [home - buckets.stride(), home, home + buckets.stride()] {
                let first = starts[bucket - 1];
                let row = first..starts[bucket + 2].min(first + MAX_NEIGHBOURS_A_ROW);
                let mut others = touching(&edges, row, own.grown(padding));
                if bucket == home {
                    others &= !1_u64.unbounded_shl((slots[room] - first) as u32);
                }
                while others != 0 {
                    let other = order[first + others.trailing_zeros() as usize];
                    force = force + push(own, rooms[other], padding, room < other);
                    others &= others - 1;
                }
            }
            let step = Pos::new(force.x.signum(), force.y.signum());
            rooms[room] = own.moved(step).pushed_into(size.interior());
            edges[slots[room]] = edges_of(rooms[room]);
            moved |= step != Pos::default();
        }
        if !moved {
            break;
        }
    }
}

/// Four numbers of 16 bits, so that one subtraction compares them all.
fn packed(numbers: [i32; 4]) -> u64 {
    numbers.into_iter().fold(0, |all, number| all << 16 | (number + (1 << 14)) as u64)
}

fn edges_of(room: Rect) -> u64 {
    packed([room.x, room.y, -room.right(), -room.bottom()])
}

/// A bit for each of these slots, set if its room overlaps `area`.
#[inline(always)]
fn touching(edges: &[u64], slots: Range<usize>, area: Rect) -> u64 {
    let limits = packed([area.right() - 1, area.bottom() - 1, -area.x - 1, -area.y - 1]) | SIGNS;
    let overlaps = |edges: &u64| u64::from((limits - edges) & SIGNS == SIGNS);
    let (mut found, mut done) = (0, 0);
    while done < slots.len() {
        let batch = &edges[slots.start + done..][..BATCH];
        found |= batch.iter().rev().fold(0, |bits, it| 2 * bits + overlaps(it)) << done;
        done += BATCH;
    }
    found & !(!0 << slots.len())
}

/// The shortest way for `room` to get clear of `other`.
fn push(room: Rect, other: Rect, padding: i32, yields_first: bool) -> Pos {
    let overlap = room.intersection(other);
    let (depth_x, depth_y) = (overlap.width + padding, overlap.height + padding);
    let away = |apart: i32| if apart < i32::from(yields_first) { -1 } else { 1 };
    let (apart, goes_across) = (room.center() - other.center(), i32::from(depth_x < depth_y));
    Pos::new(away(apart.x) * depth_x * goes_across, away(apart.y) * depth_y * (1 - goes_across))
}
