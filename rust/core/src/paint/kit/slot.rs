//! The kinds of piece in a kit.

use super::cell::Sides;
use crate::grid::Direction::{self, East, North, South, West};

/// Unturned, a piece on an edge runs along X and has its cell at +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Floor,
    CorridorFloor,
    /// The lowest row of a wall.
    Wall,
    MiddleWall,
    TopWall,
    /// Half a cell long, for the rest of an edge that an arm has begun.
    HalfWall,
    Post,
    /// A corner of the walls, with an arm along each of them.
    WallCorner,
    /// Like a corner, where three walls meet.
    WallJunction,
    Doorway,
    WideDoorway,
    Ceiling,
    Hanging,
    /// Unturned, it leads down towards +Z.
    Stairs,
    WideStairs,
    CorridorStairs,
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

    /// For a piece with arms: where they point when it is unturned.
    pub fn arms(self) -> Option<Sides> {
        let arms: &[_] = match self {
            Self::WallCorner => &[East, South],
            Self::WallJunction => &[East, South, West],
            _ => return None,
        };
        Some(Sides::those(|side| arms.contains(&side)))
    }

    pub fn is_wall(self) -> bool {
        matches!(self, Self::Wall | Self::MiddleWall | Self::TopWall | Self::HalfWall)
    }

    pub fn is_doorway(self) -> bool {
        matches!(self, Self::Doorway | Self::WideDoorway)
    }

    pub fn is_stairs(self) -> bool {
        matches!(self, Self::Stairs | Self::WideStairs | Self::CorridorStairs)
    }

    /// Whether it covers a cell, as a floor or a ceiling does.
    pub fn is_tile(self) -> bool {
        matches!(self, Self::Floor | Self::CorridorFloor | Self::Feature(_) | Self::Ceiling)
    }

    /// How many cells it spans along X.
    pub fn cells_wide(self) -> f32 {
        match self {
            Self::HalfWall => 0.5,
            Self::WideDoorway | Self::WideStairs => 2.0,
            _ => 1.0,
        }
    }

    /// The whole cell that has these walls, and its quarter turns clockwise.
    pub fn with_walls(walls: Sides) -> Option<(Self, u8)> {
        for slot in Self::WHOLE {
            if let Some(turns) = slot.walls()?.turns_to(walls) {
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
