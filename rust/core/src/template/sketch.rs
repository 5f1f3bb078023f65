//! Turns the cells of a room that was drawn elsewhere into a pattern.

use rustc_hash::FxHashMap;

use super::MAX_SIDE;
use crate::error::{Result, invalid};
use crate::grid::{Pos, Rect};

/// Cells beyond this would overflow a rectangle's sides.
const FARTHEST: u32 = 1 << 20;

#[derive(Default)]
pub struct Sketch {
    symbols: FxHashMap<Pos, char>,
}

impl Sketch {
    /// Where layers disagree, the cell is wall.
    pub fn add(&mut self, cell: Pos, is_wall: bool) {
        let symbol = self.symbols.entry(cell).or_insert('.');
        *symbol = if is_wall { '#' } else { *symbol };
    }

    /// Takes the place of whatever was added there.
    pub fn mark(&mut self, cell: Pos, symbol: char) {
        self.symbols.insert(cell, symbol);
    }

    /// The pattern and the cell of its top left. Plain floor on the room's edge becomes wall.
    pub fn to_pattern(&self) -> Result<(String, Pos)> {
        let is_near = |cell: &Pos| cell.x.unsigned_abs().max(cell.y.unsigned_abs()) < FARTHEST;
        let bounds = self
            .symbols
            .keys()
            .all(is_near)
            .then(|| Rect::around(self.symbols.keys().copied()))
            .flatten();
        let Some(bounds) =
            bounds.filter(|bounds| bounds.width.max(bounds.height) <= MAX_SIDE as i32)
        else {
            return invalid!(
                "scene has no cells, or they span more than {MAX_SIDE} by {MAX_SIDE}."
            );
        };
        let is_on_edge =
            |cell: Pos| Rect::square(cell, 3).cells().any(|near| !self.symbols.contains_key(&near));
        let symbol = |cell: Pos| match self.symbols.get(&cell) {
            Some('.') if is_on_edge(cell) => '#',
            symbol => *symbol.unwrap_or(&' '),
        };
        let row = |y: i32| {
            Rect { y, height: 1, ..bounds }
                .cells()
                .map(symbol)
                .collect::<String>()
                .trim_end()
                .to_owned()
        };
        Ok(((bounds.y..bounds.bottom()).map(row).collect::<Vec<_>>().join("\n"), bounds.origin()))
    }
}
