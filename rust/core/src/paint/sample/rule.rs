//! Which tile one layer has for each shape, before anything varies.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::drawing::{EMPTY, TileId};
use super::shape::{CellShape, Window};
use super::tree::{Example, Leaf, Tree, TreeKind};
use super::window::masked;
use crate::grid::Pos;
use crate::sorting::OrderBy;

/// Fewer cells of one shape may all be decorated by chance.
const MIN_WALL_CELLS: u32 = 4;

/// How many cells have a tile: in all, and by its rank in their leaves.
#[derive(Clone, Copy, Default)]
struct TileCounts {
    count: u32,
    /// Behind another tile, in a leaf where one and the same shape has several.
    as_runner_up: u32,
    /// Where it has nearly the whole leaf.
    as_majority: u32,
}

pub struct Rule {
    /// The window, and the marks that this layer shows.
    mask: CellShape,
    /// The tile of each shape that the samples have.
    exact: FxHashMap<CellShape, TileId>,
    /// For the other shapes.
    guesses: Tree,
    asked: CellShape,
    /// Its leaves are the cells that vary alike.
    pub kinds: Tree,
    tile_counts: FxHashMap<TileId, TileCounts>,
}

impl Rule {
    pub fn learn(examples: &[Example], window: Window, mark_count: usize) -> Self {
        let mut all = masked(examples, window.mask(mark_count));
        let (mask, first_questions) = bits_that_matter(&all, window, mark_count);
        all = masked(&all, mask);
        let kinds = Tree::grow(&mut all.clone(), TreeKind::Pruned);
        all.order_by(|example| example.shape);
        let tile_counts = tile_counts(&all, &kinds);
        let mut bases = base_examples(&all, &kinds, &tile_counts);
        let exact = bases.iter().map(|base| (base.shape, base.tile)).collect();
        // A shape is one piece of evidence, however long the wall that has it.
        for base in &mut bases {
            base.count = base.count.min(2);
        }
        bases.order_by(|base| base.tile);
        let guesses = Tree::grow(&mut bases, TreeKind::Full(first_questions));
        Self { mask, exact, asked: guesses.asked(), guesses, kinds, tile_counts }
    }

    pub fn tile(&self, shape: CellShape) -> TileId {
        self.known(shape).unwrap_or_else(|leaf| leaf.tiles[0].0)
    }

    /// The samples' own tile, or else the leaf that guesses it.
    fn known(&self, shape: CellShape) -> Result<TileId, &Leaf> {
        let shape = shape & self.mask;
        if let Some(&tile) = self.exact.get(&shape) {
            return Ok(tile);
        }
        // If no mark decides the guess, the same floor without marks is the better evidence.
        let leaf = self.guesses.leaf(shape);
        let depends_on_a_mark = shape & leaf.asked != (shape & leaf.asked).floor_only();
        match self.exact.get(&shape.floor_only()) {
            Some(&tile) if !depends_on_a_mark => Ok(tile),
            _ => Err(leaf),
        }
    }

    /// The bits of a shape that the samples never show together, if its tile is a mere guess: some
    /// cell that tells tiles apart elsewhere is as in none of the examples that the guess rests on.
    pub fn doubt(&self, shape: CellShape) -> Option<CellShape> {
        let leaf = self.known(shape).err()?;
        let unseen = (shape.without(leaf.any) | leaf.all.without(shape)) & self.asked;
        let matters = |&bit: &usize| {
            CellShape::meaning(bit).0.is_none_or(|mark| shape.has_mark(mark, Pos::default()))
        };
        let distance = |&bit: &usize| CellShape::meaning(bit).1.manhattan(Pos::default());
        let nearest = unseen.bits().filter(matters).min_by_key(distance)?;
        Some(leaf.asked | CellShape::of_bits([nearest]))
    }

    /// Whether a tile has shapes of its own, so that it is inconsistent on any other.
    pub fn is_structural(&self, tile: TileId) -> bool {
        self.tile_counts.get(&tile).is_some_and(|it| it.as_majority * 2 > it.count)
    }

    pub fn masked(&self, shape: CellShape) -> CellShape {
        shape & self.mask
    }
}

/// The bits that a layer's tiles may depend on, and those that a guess must ask first.
fn bits_that_matter(
    examples: &[Example],
    window: Window,
    mark_count: usize,
) -> (CellShape, CellShape) {
    let asked = Tree::grow(&mut examples.to_vec(), TreeKind::Pruned).asked();
    let mut mask = window.floor_mask();
    let mut first = CellShape::of_bits([CellShape::CENTRE]);
    // A mark that the layer ignores would only split its shapes, and leave more of them unseen.
    for mark in 0..mark_count {
        let centre = CellShape::mark_bit(mark, Pos::default());
        let is_shown = shows_mark(examples, centre);
        if is_shown {
            first = first | CellShape::of_bits([centre]);
        }
        if is_shown || !(asked & window.mark_mask(mark)).is_empty() {
            mask = mask | window.mark_mask(mark);
        }
    }
    (mask, first)
}

/// For each shape, the example of its usual tile. `examples` are in the order of their shapes.
fn base_examples(
    examples: &[Example],
    kinds: &Tree,
    tile_counts: &FxHashMap<TileId, TileCounts>,
) -> Vec<Example> {
    let mut bases: Vec<Example> = Vec::new();
    for group in examples.chunk_by(|a, b| a.shape == b.shape) {
        let tiles = &kinds.leaf(group[0].shape).tiles;
        // A short wall in many variants saves the tree too few misses to get a leaf of its own. Yet
        // rock of one shape that is never left blank is no stray decoration of the blank rock.
        let is_wall_among_blanks = tiles[0].0 == EMPTY
            && !group[0].shape.has(CellShape::CENTRE)
            && group.iter().all(|example| example.tile != EMPTY)
            && group.iter().map(|example| example.count).sum::<u32>() >= MIN_WALL_CELLS;
        // A crack that happens to lie in a sample's only corner is not what corners look like.
        let may_be_base = |example: &&Example| {
            let TileCounts { count, as_runner_up, .. } = tile_counts[&example.tile];
            is_wall_among_blanks
                || as_runner_up * 2 <= count
                || (tiles[0].0 == example.tile && example.count > 1)
        };
        let rank =
            |it: &&Example| (Reverse(it.count), tiles.iter().position(|tile| tile.0 == it.tile));
        bases.extend(group.iter().filter(may_be_base).min_by_key(rank));
    }
    // A tree needs an example.
    if bases.is_empty() {
        bases.extend(examples.iter().max_by_key(|example| example.count));
    }
    bases
}

/// Whether the marked cells have a tile of their own, or lack the floor that others have.
fn shows_mark(examples: &[Example], centre: usize) -> bool {
    examples.chunk_by(|a, b| a.tile == b.tile).any(|run| {
        let mut marked = 0;
        let mut plain = 0;
        for example in run.iter().filter(|it| it.tile != EMPTY || it.shape.has(CellShape::CENTRE)) {
            if example.shape.has(centre) {
                marked += example.count;
            } else {
                plain += example.count;
            }
        }
        marked > plain * 4
    })
}

/// `examples` are in the order of their shapes.
fn tile_counts(examples: &[Example], kinds: &Tree) -> FxHashMap<TileId, TileCounts> {
    debug_assert!(examples.is_sorted_by_key(|example| example.shape));
    let mut varies = vec![false; kinds.leaves.len()];
    for pair in examples.windows(2).filter(|pair| pair[0].shape == pair[1].shape) {
        varies[kinds.leaf_index(pair[0].shape)] = true;
    }
    let mut tile_counts: FxHashMap<TileId, TileCounts> = FxHashMap::default();
    for (leaf, varies) in kinds.leaves.iter().zip(varies) {
        let total = leaf.total();
        for (rank, &(tile, count)) in leaf.tiles.iter().enumerate() {
            let counts = tile_counts.entry(tile).or_default();
            counts.count += count;
            counts.as_runner_up += if varies && rank > 0 { count } else { 0 };
            counts.as_majority += if count * 4 >= total * 3 { count } else { 0 };
        }
    }
    tile_counts
}
