//! Which 3D piece a wall cell gets, and how it is turned to face the floor.

/// Each is described unturned; south is +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallPiece {
    /// Floor to the south.
    Straight,
    /// Floor only to the south-east.
    InnerCorner,
    /// Floor to the south and the east.
    OuterCorner,
    /// Floor on all sides but the north.
    End,
    Pillar,
    /// Floor to the south and the north.
    Thin,
    /// None of the others: floor at several corners and at no side.
    Block,
}

const EAST: u8 = 1;
const SOUTH_EAST: u8 = 1 << 1;
const SOUTH: u8 = 1 << 2;
const WEST: u8 = 1 << 4;
const NORTH: u8 = 1 << 6;
const SIDES: u8 = EAST | SOUTH | WEST | NORTH;

impl WallPiece {
    /// The piece for a neighbour mask of the floor, and its quarter turns clockwise from above.
    pub fn facing(floor: u8) -> (Self, u8) {
        const PIECES: [(WallPiece, u8); 6] = [
            (WallPiece::Straight, SOUTH),
            (WallPiece::InnerCorner, SOUTH_EAST),
            (WallPiece::OuterCorner, SOUTH | EAST),
            (WallPiece::End, SOUTH | EAST | WEST),
            (WallPiece::Pillar, SIDES),
            (WallPiece::Thin, SOUTH | NORTH),
        ];
        // Corners tell the piece only where no side has floor.
        let shape = if floor & SIDES == 0 { floor } else { floor & SIDES };
        for (piece, unturned) in PIECES {
            for turns in 0..4 {
                // A quarter turn moves each neighbour on by two bits.
                if unturned.rotate_left(2 * u32::from(turns)) == shape {
                    return (piece, turns);
                }
            }
        }
        (Self::Block, 0)
    }
}
