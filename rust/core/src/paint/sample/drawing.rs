//! A sample as it was drawn, and on a grid of its own.

use super::shape::{Guide, MARGIN};
use crate::grid::{CellSet, Pos, Rect, Size};

/// The longest side of a sample.
pub const MAX_SIDE: i32 = 256;

/// The caller's number for one tile on one layer.
pub type TileId = u16;
pub const EMPTY: TileId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileCollision {
    None,
    /// It leaves the cell's centre free, as a lip in front of the floor does.
    Edge,
    Centre,
}

/// All drawings of a style have the same layers, from the lowest up, and the same marks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SampleDrawing {
    pub layers: Vec<Vec<(Pos, TileId)>>,
    /// None if it has no guide.
    pub floor: Option<Vec<Pos>>,
    pub marks: Vec<Vec<Pos>>,
}

impl SampleDrawing {
    pub fn bounds(&self) -> Rect {
        let tiles = self.layers.iter().flatten().map(|&(cell, _)| cell);
        let guided = self.floor.iter().chain(&self.marks).flatten().copied();
        Rect::around(tiles.chain(guided)).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub struct Sample {
    /// The drawing's cell for the grid's top left.
    pub corner: Pos,
    pub guide: Guide,
    pub has_guide: bool,
    /// The cells that nothing is learnt from, such as those round an open doorway.
    pub left_out: CellSet,
    /// The cells with a tile on any layer.
    pub drawn: CellSet,
    pub(super) layers: Vec<Vec<TileId>>,
}

impl Sample {
    pub(super) fn new(drawing: &SampleDrawing) -> Self {
        let area = drawing.bounds().grown(MARGIN);
        let corner = area.origin();
        let size = Size::new(area.width, area.height);
        let plane =
            |cells: &Vec<Pos>| CellSet::from_cells(size, cells.iter().map(|&at| at - corner));
        let marks: Vec<CellSet> = drawing.marks.iter().map(plane).collect();
        let floor = drawing.floor.as_ref().map_or(CellSet::new(size), plane);
        // A marked cell is floor, whether or not the guide says so.
        let floor = marks.iter().fold(floor, CellSet::with);
        let mut drawn = CellSet::new(size);
        let mut layers = vec![vec![EMPTY; size.cell_count()]; drawing.layers.len()];
        for (tiles, cells) in layers.iter_mut().zip(&drawing.layers) {
            for &(cell, tile) in cells {
                tiles[size.index(cell - corner)] = tile;
                drawn.insert(cell - corner);
            }
        }
        let guide = Guide { floor, marks };
        let has_guide = drawing.floor.is_some();
        Self { corner, guide, has_guide, left_out: CellSet::new(size), drawn, layers }
    }

    pub fn size(&self) -> Size {
        self.guide.size()
    }

    /// The tiles of a cell, from the lowest up.
    pub(super) fn tiles_at(&self, index: usize) -> impl Iterator<Item = TileId> {
        self.layers.iter().map(move |tiles| tiles[index]).filter(|&tile| tile != EMPTY)
    }

    /// Whether none of a cell's tiles has collision.
    pub(super) fn is_bare(&self, cell: Pos, collision: &[TileCollision]) -> bool {
        let mut tiles = self.tiles_at(self.size().index(cell));
        tiles.all(|tile| collision[usize::from(tile)] == TileCollision::None)
    }
}

/// A cell and the eight round it.
pub(super) fn block(cell: Pos) -> impl Iterator<Item = Pos> {
    Rect::square(cell, 3).cells()
}

/// The connected parts of a set, by sides or also by corners.
pub(super) fn parts(cells: &CellSet, by_corners: bool) -> Vec<Vec<Pos>> {
    let mut rest = cells.clone();
    let mut parts = Vec::new();
    for start in cells.cells() {
        if !rest.take(cells.size().index(start)) {
            continue;
        }
        let mut part = vec![start];
        let mut next = 0;
        while let Some(&cell) = part.get(next) {
            next += 1;
            for other in block(cell).filter(|other| by_corners || other.manhattan(cell) == 1) {
                if rest.contains(other) {
                    rest.remove(other);
                    part.push(other);
                }
            }
        }
        parts.push(part);
    }
    parts
}
