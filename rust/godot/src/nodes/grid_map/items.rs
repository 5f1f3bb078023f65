//! The items that a level is built of.

/// A grid map's orientation index for each quarter turn clockwise from above.
const ORIENTATIONS: [i32; 4] = [0, 22, 10, 16];

/// An item and its orientation.
pub type Piece = Option<(i32, i32)>;

pub struct Items {
    pub floor: Option<i32>,
    pub wall: Option<i32>,
    /// In the order of `WallPiece`.
    pub pieces: [Option<i32>; 7],
    pub corridor: Option<i32>,
    pub door: Option<i32>,
    pub lintel: Option<i32>,
    pub ceiling: Option<i32>,
    pub stairs_down: Option<i32>,
    pub stairs_up: Option<i32>,
    /// For each of the level's features that has a look, its item or none for a hole.
    pub features: Vec<Option<Option<i32>>>,
    /// For the flights between floors, and for the stairs in corridors.
    pub flight: Option<i32>,
    pub steps: Option<i32>,
    pub wall_height: i32,
    pub mesh_turns: u8,
}

impl Items {
    pub fn turned(&self, item: Option<i32>, turns: u8) -> Piece {
        Some((item?, ORIENTATIONS[usize::from(turns + 4 - self.mesh_turns) % 4]))
    }
}

pub fn unturned(item: Option<i32>) -> Piece {
    Some((item?, 0))
}
