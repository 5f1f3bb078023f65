//! The kinds of piece in a kit.

use super::cell::Sides;
use crate::grid::Direction::{self, East, North, South, West};

/// Unturned, a piece on an edge runs along X and has its cell at +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Floor,
    CorridorFloor,
    Wall,
    Post,
    Doorway,
    Ceiling,
    Hanging,
    /// Unturned, it leads down towards +Z.
    Stairs,
    Railing,
    Straight,
    Corner,
    Junction,
    Crossing,
    End,
    /// The floor of a floorplan's feature of this index.
    Feature(u8),
}

impl Slot {
    /// The pieces that are a whole cell of corridor.
    pub const WHOLE: [Self; 5] =
        [Self::Straight, Self::Corner, Self::Junction, Self::Crossing, Self::End];

    /// For a whole cell of corridor: its walls when it is unturned.
    pub fn walls(self) -> Option<Sides> {
        let walls: &[_] = match self {
            Self::Straight => &[East, West],
            Self::Corner => &[West, North],
            Self::Junction => &[North],
            Self::Crossing => &[],
            Self::End => &[West, North, East],
            _ => return None,
        };
        Some(Sides::those(|side| walls.contains(&side)))
    }

    /// The whole cell that has these walls, and its quarter turns clockwise.
    pub fn with_walls(walls: Sides) -> Option<(Self, u8)> {
        for slot in Self::WHOLE {
            let unturned = slot.walls()?;
            if let Some(turns) = (0..4).find(|&turns| unturned.turned(turns) == walls) {
                return Some((slot, turns));
            }
        }
        None
    }
}

/// The quarter turns clockwise that take a piece from facing south to facing `direction`.
pub(crate) fn turns_to(direction: Direction) -> u8 {
    (direction as u8 + 4 - South as u8) % 4
}
