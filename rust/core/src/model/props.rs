use serde::{Deserialize, Serialize};

use super::Map;
use crate::grid::{Direction, Pos, Rect, Size};

/// Of two walls in a corner, a prop has its back to the one that a three-quarter view shows.
pub const FACINGS: [Direction; 4] =
    [Direction::South, Direction::East, Direction::West, Direction::North];

/// What one rule placed under one id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Props {
    pub id: String,
    pub solid: bool,
    /// The top left cell of each.
    pub cells: Vec<Pos>,
    /// One for each of `cells`, or none if they take one cell each.
    pub furniture: Vec<Piece>,
    pub is_against_walls: bool,
    /// How many that were drawn found no safe cell, in the first rooms where some did not.
    pub shortfalls: Vec<(usize, i32)>,
    pub source: RuleIndex,
    /// The cells that one takes as it faces south.
    pub footprint: Size,
}

/// Where a prop rule stands in the settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RuleIndex {
    /// None for the settings' own `props`.
    pub furnishing: Option<usize>,
    pub rule: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// It is a cell larger than the footprint where the thing stands between cells, as in the middle
    /// of a room of even width.
    pub area: Rect,
    pub facing: Direction,
    /// From the middle of `area` to that of the thing, in half cells.
    pub shift: Pos,
    pub rest: Rest,
    /// Which of its rule's options an encounter drew.
    pub option: Option<usize>,
}

/// What a thing stands by, so that art which is smaller than its cells can be moved up to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rest {
    Free,
    /// Its back is to a wall.
    Wall,
    /// Its back is to a wall, and it is part of an unbroken run.
    Run,
    /// Its back is to a wall, and another is on this side.
    Corner(Direction),
    /// It faces the piece whose `area` starts at this cell.
    Beside(Pos),
    /// It lies on top of the piece whose `area` starts at this cell.
    On(Pos),
    /// It lies flat, and other things may stand on it.
    Flat,
}

impl Piece {
    pub fn new(area: Rect, facing: Direction) -> Self {
        Self { area, facing, shift: Pos::default(), rest: Rest::Free, option: None }
    }

    /// The thing's middle, in half cells from the map's top left corner.
    pub fn middle(self) -> Pos {
        self.area.origin() * 2 + Pos::new(self.area.width, self.area.height) + self.shift
    }

    /// The cells from which it is used.
    pub fn front(self) -> Rect {
        self.area.edge(self.facing).moved(self.facing.offset())
    }
}

impl Props {
    pub fn covered(&self) -> impl Iterator<Item = Pos> {
        let single = if self.furniture.is_empty() { &self.cells[..] } else { &[] };
        single.iter().copied().chain(self.furniture.iter().flat_map(|piece| piece.area.cells()))
    }

    /// In the order of `cells`.
    pub fn pieces(&self, map: &Map) -> Vec<Piece> {
        if !self.furniture.is_empty() {
            return self.furniture.clone();
        }
        let piece = |&cell: &Pos| {
            let is_wall = |side: Direction| !map.floor.contains(cell.step(side));
            let away =
                FACINGS.into_iter().filter(|it| self.is_against_walls && is_wall(it.opposite()));
            let facing = away.min_by_key(|&it| is_wall(it)).unwrap_or(Direction::South);
            Piece::new(Rect::cell(cell), facing)
        };
        self.cells.iter().map(piece).collect()
    }
}

pub fn solid_cells(props: &[Props]) -> impl Iterator<Item = Pos> {
    props.iter().filter(|props| props.solid).flat_map(Props::covered)
}
