use serde::{Deserialize, Serialize};

use super::Map;
use crate::grid::{Direction, Pos, Rect};

/// Of two walls in a corner, a prop has its back to the one that a three-quarter view shows.
pub const FACINGS: [Direction; 4] =
    [Direction::South, Direction::East, Direction::West, Direction::North];

/// What one rule placed.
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub area: Rect,
    pub facing: Direction,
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
            Piece { area: Rect::cell(cell), facing }
        };
        self.cells.iter().map(piece).collect()
    }
}

pub fn solid_cells(props: &[Props]) -> impl Iterator<Item = Pos> {
    props.iter().filter(|props| props.solid).flat_map(Props::covered)
}
