//! Paints a guide in a style, a few rows at a time.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::drawing::{EMPTY, TileId};
use super::odd_tiles::{LookId, NO_LOOK};
use super::shape::{CellShape, Guide, MARGIN};
use super::style::{Base, TileStyle};
use super::variety::{Decoration, side_looks};
use crate::grid::{CellSet, Pos, Size};

/// About how many cells one step handles.
const STEP_CELLS: i32 = 8192;

/// Its cells are the guide's, so the level's top left is at [`MARGIN`].
pub struct Canvas {
    style: Arc<TileStyle>,
    guide: Guide,
    /// The cells that it may paint.
    own: CellSet,
    /// With none, nothing varies.
    seed: Option<i64>,
    looks: Vec<LookId>,
    decorated: CellSet,
    layers: Vec<Vec<TileId>>,
    painted: Vec<CellSet>,
    bases: FxHashMap<CellShape, Base>,
}

impl Canvas {
    /// `left_out` is of the level's size. The margin goes with the cells at the level's edge.
    pub fn new(
        style: Arc<TileStyle>,
        guide: Guide,
        left_out: Option<&CellSet>,
        seed: Option<i64>,
    ) -> Self {
        let size = guide.size();
        let count = style.layer_count();
        let mut own = CellSet::new(size).inverted();
        if let Some(left_out) = left_out {
            let Size { width, height } = left_out.size();
            for cell in left_out.cells() {
                for y in with_margin(cell.y, height) {
                    for x in with_margin(cell.x, width) {
                        own.remove(Pos::new(x, y));
                    }
                }
            }
        }
        Self {
            style,
            guide,
            own,
            seed,
            looks: vec![0; size.cell_count()],
            decorated: CellSet::new(size),
            layers: (0..count).map(|_| vec![EMPTY; size.cell_count()]).collect(),
            painted: vec![CellSet::new(size); count],
            bases: FxHashMap::default(),
        }
    }

    fn rows_a_step(&self) -> i32 {
        (STEP_CELLS / self.guide.size().width).max(1)
    }

    pub fn step_count(&self) -> usize {
        2 * (self.guide.size().height as usize).div_ceil(self.rows_a_step() as usize)
    }

    /// Steps come in order. Decorations need the base tiles below them, so they are the second half.
    pub fn run(&mut self, steps: Range<usize>) {
        let size = self.guide.size();
        let half = self.step_count() / 2;
        let length = self.rows_a_step() as usize * size.stride();
        for step in steps {
            let start = step % half * length;
            let cells = start..(start + length).min(size.cell_count());
            if step < half { self.lay_tiles(cells) } else { self.decorate(cells) }
        }
    }

    #[inline]
    pub fn tile(&self, layer: usize, cell: Pos) -> TileId {
        self.layers[layer][self.guide.size().index(cell)]
    }

    pub fn painted(&self, layer: usize) -> &CellSet {
        &self.painted[layer]
    }

    fn lay_tiles(&mut self, cells: Range<usize>) {
        let Self { style, guide, layers, painted, .. } = self;
        let level = guide.size().rect().grown(-MARGIN);
        for index in cells {
            if !self.own.get(index) {
                self.looks[index] = NO_LOOK;
                continue;
            }
            let cell = guide.size().pos(index);
            let shape = guide.shape_at(index, style.window) & style.mask;
            let base = self.bases.entry(shape).or_insert_with(|| style.base(shape));
            self.looks[index] = base.look;
            // Walls may reach out of the level, but the rock ends with it.
            if shape.is_empty() && !level.contains(cell) {
                continue;
            }
            for (layer, group) in base.groups.iter().enumerate() {
                let variants = self.seed.zip(style.variety.groups.get(group));
                let variant = variants.and_then(|(seed, it)| it.pick(roll(seed, cell, layer)));
                let tile = variant.unwrap_or(group.base);
                if tile != EMPTY {
                    layers[layer][index] = tile;
                    painted[layer].set(index);
                }
            }
        }
    }

    fn decorate(&mut self, cells: Range<usize>) {
        let style = self.style.clone();
        let size = self.guide.size();
        let Some(seed) = self.seed.filter(|_| !style.variety.decorations.is_empty()) else {
            return;
        };
        for cell in cells.map(|index| size.pos(index)) {
            let Some(candidates) =
                style.variety.decorations.get(&side_looks(cell, |at| self.look(at)))
            else {
                continue;
            };
            for (number, decoration) in candidates.iter().enumerate() {
                // The lower salts are those of the layers' variants.
                let roll = roll(seed, cell, self.layers.len() + number);
                if decoration.is_drawn_by(roll) && self.fits(decoration, cell) {
                    self.stamp(decoration, cell);
                    break;
                }
            }
        }
    }

    fn stamp(&mut self, decoration: &Decoration, cell: Pos) {
        for &(offset, layer, tile) in &decoration.stamp.tiles {
            let at = cell + offset;
            self.decorated.insert(at);
            self.layers[layer][self.guide.size().index(at)] = tile;
            if tile == EMPTY {
                self.painted[layer].remove(at);
            } else {
                self.painted[layer].insert(at);
            }
        }
    }

    #[inline]
    fn look(&self, cell: Pos) -> LookId {
        let size = self.guide.size();
        if size.contains(cell) { self.looks[size.index(cell)] } else { NO_LOOK }
    }

    fn fits(&self, decoration: &Decoration, cell: Pos) -> bool {
        let stamp = &decoration.stamp;
        stamp.needs.iter().all(|&(offset, look)| self.look(cell + offset) == look)
            && !stamp.tiles.iter().any(|&(offset, ..)| self.decorated.contains(cell + offset))
    }
}

/// The guide's columns or rows that go with one of a level of this length.
fn with_margin(at: i32, length: i32) -> Range<i32> {
    let start = if at == 0 { 0 } else { at + MARGIN };
    let end = if at == length - 1 { length + 2 * MARGIN } else { at + MARGIN + 1 };
    start..end
}

/// It depends on the seed and the cell alone.
#[inline]
fn roll(seed: i64, cell: Pos, salt: usize) -> u64 {
    xxh3_64_with_seed(
        [cell.x, cell.y, salt as i32].map(i32::to_le_bytes).as_flattened(),
        seed as u64,
    )
}
