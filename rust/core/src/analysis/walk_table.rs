//! The shortest walk between every two of a few rooms, which is faster than a search for each pair.

use wide::i16x16;

const LANES: usize = 16;
const NO_WALK: i16 = i16::MAX;

pub struct WalkTable {
    rooms: usize,
    /// Each row is padded to whole vectors.
    row_length: usize,
    walks: Vec<i16>,
}

impl WalkTable {
    /// None if a walk could be too long for it.
    pub fn new(rooms: usize, cell_count: usize) -> Option<Self> {
        let row_length = rooms.next_multiple_of(LANES);
        let mut table = (cell_count <= NO_WALK as usize / 4).then(|| Self {
            rooms,
            row_length,
            walks: vec![NO_WALK; rooms * row_length],
        })?;
        (0..rooms).for_each(|room| table.note(room, room, 0));
        Some(table)
    }

    /// Other walks use it only after [`Self::shorten_through`] both rooms.
    pub fn note(&mut self, a: usize, b: usize, length: i32) {
        let length = self.walks[a * self.row_length + b].min(length as i16);
        self.walks[a * self.row_length + b] = length;
        self.walks[b * self.row_length + a] = length;
    }

    /// Rounds of Floyd and Warshall's algorithm.
    pub fn shorten_through(&mut self, rooms: impl IntoIterator<Item = usize>) {
        let mut onward = vec![[0; LANES]; self.row_length / LANES];
        for room in rooms {
            let own = &self.walks[room * self.row_length..][..self.row_length];
            onward.as_flattened_mut().copy_from_slice(own);
            for (row, &there) in self
                .walks
                .chunks_exact_mut(self.row_length)
                .zip(&onward.as_flattened()[..self.rooms])
            {
                for (walks, &onward) in row.as_chunks_mut::<LANES>().0.iter_mut().zip(&onward) {
                    let through = i16x16::from_array(onward).saturating_add(i16x16::splat(there));
                    *walks = through.min(i16x16::from_array(*walks)).to_array();
                }
            }
        }
    }

    /// `i32::MAX` if there is none.
    pub fn walk(&self, from: usize, to: usize) -> i32 {
        let walk = self.walks[from * self.row_length + to];
        if walk == NO_WALK { i32::MAX } else { walk.into() }
    }
}
