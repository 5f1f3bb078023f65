//! The shortest walk between every two of a few rooms. It gives the answers of `walk_search.rs`.

use wide::i16x16;

/// The walks that one vector instruction works on.
const LANES: usize = 16;
const NO_WALK: i16 = i16::MAX;

pub struct WalkTable {
    room_count: usize,
    /// Each row is padded to whole vectors.
    row_length: usize,
    walks: Vec<i16>,
}

impl WalkTable {
    /// Whether every walk on a map of so many cells fits in the table. A walk from anchor to anchor
    /// may pass a cell several times.
    pub fn fits(cell_count: usize) -> bool {
        cell_count <= NO_WALK as usize / 4
    }

    pub fn new(room_count: usize) -> Self {
        let row_length = room_count.next_multiple_of(LANES);
        let mut walks = vec![NO_WALK; room_count * row_length];
        for room in 0..room_count {
            walks[room * row_length + room] = 0;
        }
        Self { room_count, row_length, walks }
    }

    /// Other walks use the edge only after [`Self::shorten_through`] both its rooms.
    pub fn add_edge(&mut self, a: usize, b: usize, length: i32) {
        debug_assert!(length < NO_WALK.into());
        let length = self.walks[a * self.row_length + b].min(length as i16);
        self.walks[a * self.row_length + b] = length;
        self.walks[b * self.row_length + a] = length;
    }

    /// A round of Floyd and Warshall's algorithm for each of `rooms`: every walk may now go by it.
    pub fn shorten_through(&mut self, rooms: impl IntoIterator<Item = usize>) {
        // A copy of the room's own row, since the table changes while that is read.
        let mut from_room = vec![0; self.row_length];
        for room in rooms {
            from_room.copy_from_slice(&self.walks[room * self.row_length..][..self.row_length]);
            // Walks are as long in both directions, so the same row holds those to the room.
            let to_room = &from_room[..self.room_count];
            for (row, &first_leg) in self.walks.chunks_exact_mut(self.row_length).zip(to_room) {
                shorten_row(row, first_leg, &from_room);
            }
        }
    }

    /// `i32::MAX` if there is none.
    pub fn walk(&self, from: usize, to: usize) -> i32 {
        let walk = self.walks[from * self.row_length + to];
        if walk == NO_WALK { i32::MAX } else { walk.into() }
    }
}

#[inline(always)]
fn shorten_row(row: &mut [i16], first_leg: i16, second_legs: &[i16]) {
    let (row, _) = row.as_chunks_mut::<LANES>();
    let (second_legs, _) = second_legs.as_chunks::<LANES>();
    for (walks, &second_legs) in row.iter_mut().zip(second_legs) {
        // The sum saturates at `NO_WALK` if either leg is missing.
        let both_legs = i16x16::splat(first_leg).saturating_add(i16x16::from_array(second_legs));
        *walks = both_legs.min(i16x16::from_array(*walks)).to_array();
    }
}
