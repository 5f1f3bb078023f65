//! A level as layers of blocks, as a GridMap builds it. A step is one layer, and layer 0 holds the
//! entrance's floor. A floor or a ceiling is a slab at the bottom of its layer.

use std::ops::Range;

use super::neighbour_mask;
use crate::grid::{CellSet, Pos};
use crate::model::Map;

/// The neighbours of a cell, in the order of the bits of a [`neighbour_mask`].
const AROUND: [Pos; 8] = [
    Pos::new(1, 0),
    Pos::new(1, 1),
    Pos::new(0, 1),
    Pos::new(-1, 1),
    Pos::new(-1, 0),
    Pos::new(-1, -1),
    Pos::new(0, -1),
    Pos::new(1, -1),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    /// The floor, or a step.
    Ground,
    /// Between a floor and its ceiling.
    Air,
    Ceiling,
    /// With the mask of the neighbours that are open in this layer. Over a cell of floor it takes
    /// the ceiling's place, and closes the gap to a higher one.
    Wall(u8),
}

pub struct Blocks {
    floor: CellSet,
    wall_height: i32,
    /// For each cell of floor, the layers of its floor and of its ceiling. Empty for a flat level.
    spans: Vec<[i16; 2]>,
}

impl Blocks {
    /// A row of wall is `wall_height` layers.
    pub fn new(map: &Map, wall_height: i32) -> Self {
        let mut spans = Vec::new();
        if !map.heights.is_flat() {
            spans = vec![[0, 0]; map.size().cell_count()];
            for cell in map.floor.cells() {
                let ceiling = map.ceiling(cell);
                let layers = [map.heights.floor(cell), ceiling.base + ceiling.rows * wall_height];
                spans[map.size().index(cell)] = layers.map(|layer| layer as i16);
            }
        }
        Self { floor: map.floor.clone(), wall_height, spans }
    }

    /// From a cell's floor up to its ceiling. Empty off the floor.
    #[inline]
    pub fn open_layers(&self, cell: Pos) -> Range<i32> {
        if !self.floor.contains(cell) {
            return 0..0;
        }
        match self.spans.get(self.floor.size().index(cell)) {
            Some(&[floor, ceiling]) => floor.into()..ceiling.into(),
            None => 0..self.wall_height,
        }
    }

    /// The layers in which a cell has a block.
    pub fn layers(&self, cell: Pos) -> Range<i32> {
        let own = self.open_layers(cell);
        if own.is_empty() {
            let open = self.neighbours(cell).map(|next| self.open_layers(next));
            return open.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(own);
        }
        own.start..self.highest_ceiling_beside(cell).max(own.end + 1)
    }

    /// The cells of floor at a cell's sides and corners.
    pub fn neighbours(&self, cell: Pos) -> impl Iterator<Item = Pos> {
        AROUND.into_iter().map(move |offset| cell + offset).filter(|&it| self.floor.contains(it))
    }

    /// The layer must be one of the cell's [`Self::layers`].
    #[inline]
    pub fn block(&self, cell: Pos, layer: i32) -> Block {
        let own = self.open_layers(cell);
        if own.contains(&layer) {
            if layer == own.start { Block::Ground } else { Block::Air }
        } else if own.is_empty() || self.highest_ceiling_beside(cell) > own.end {
            Block::Wall(self.open_mask(cell, layer))
        } else {
            Block::Ceiling
        }
    }

    fn highest_ceiling_beside(&self, cell: Pos) -> i32 {
        if self.spans.is_empty() {
            return self.wall_height;
        }
        let open = cell.sides().into_iter().map(|next| self.open_layers(next));
        open.filter(|layers| !layers.is_empty()).map(|layers| layers.end).max().unwrap_or(i32::MIN)
    }

    #[inline]
    fn open_mask(&self, cell: Pos, layer: i32) -> u8 {
        if self.spans.is_empty() {
            return neighbour_mask(&self.floor, cell);
        }
        let mut mask = 0;
        for (bit, offset) in AROUND.into_iter().enumerate() {
            mask |= u8::from(self.open_layers(cell + offset).contains(&layer)) << bit;
        }
        mask
    }
}
