//! Which tile one layer has for each shape, before anything varies.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::drawing::{EMPTY, TileId};
use super::shape::{Shape, Window};
use super::tree::{Example, Growth, Leaf, Tree};
use super::window::masked;
use crate::grid::Pos;
use crate::sorting::OrderBy;

/// How a tile stands among the others of its leaves, in cells.
#[derive(Clone, Copy, Default)]
struct Standing {
    count: u32,
    /// Behind another tile, in a leaf where one and the same shape has several.
    trailing: u32,
    /// Where it has nearly the whole leaf.
    ruling: u32,
}

pub struct Rule {
    /// The window, and the marks that this layer shows.
    mask: Shape,
    /// The tile of each shape that the samples have.
    exact: FxHashMap<Shape, TileId>,
    /// For the other shapes.
    guesses: Tree,
    asked: Shape,
    /// Its leaves are the cells that vary alike.
    pub kinds: Tree,
    standings: FxHashMap<TileId, Standing>,
}

impl Rule {
    pub fn learn(examples: &[Example], window: Window, mark_count: usize) -> Self {
        let mut all = masked(examples, window.mask(mark_count));
        let asked = Tree::grow(&mut all.clone(), Growth::Pruned).asked();
        let (mut mask, mut first) = (window.floor_mask(), Shape::of_bits([Shape::CENTRE]));
        for mark in 0..mark_count {
            let centre = Shape::mark_bit(mark, Pos::default());
            let is_shown = shows_mark(&all, centre);
            if is_shown {
                first = first | Shape::of_bits([centre]);
            }
            if is_shown || !(asked & window.mark_mask(mark)).is_empty() {
                mask = mask | window.mark_mask(mark);
            }
        }
        all = masked(&all, mask);
        let kinds = Tree::grow(&mut all.clone(), Growth::Pruned);
        all.order_by(|example| example.shape);
        let standings = standings(&all, &kinds);

        // A crack that happens to lie in a sample's only corner is not what corners look like.
        let is_steady = |example: &&Example| {
            let Standing { count, trailing, .. } = standings[&example.tile];
            trailing * 2 <= count
                || kinds.leaf(example.shape).tiles[0].0 == example.tile && example.count > 1
        };
        let mut bases: Vec<Example> = Vec::new();
        for group in all.chunk_by(|a, b| a.shape == b.shape) {
            let tiles = &kinds.leaf(group[0].shape).tiles;
            let rank = |it: &&Example| {
                (Reverse(it.count), tiles.iter().position(|tile| tile.0 == it.tile))
            };
            bases.extend(group.iter().filter(is_steady).min_by_key(rank));
        }
        if bases.is_empty() {
            bases.extend(all.iter().max_by_key(|example| example.count));
        }
        let exact = bases.iter().map(|base| (base.shape, base.tile)).collect();
        // A shape is one witness, however long the wall that has it.
        bases.iter_mut().for_each(|base| base.count = base.count.min(2));
        bases.order_by(|base| base.tile);
        let guesses = Tree::grow(&mut bases, Growth::Full(first));
        Self { mask, exact, asked: guesses.asked(), guesses, kinds, standings }
    }

    pub fn tile(&self, shape: Shape) -> TileId {
        self.known(shape).unwrap_or_else(|leaf| leaf.tiles[0].0)
    }

    /// The samples' own tile, or else the leaf that guesses it.
    fn known(&self, shape: Shape) -> Result<TileId, &Leaf> {
        let shape = shape & self.mask;
        if let Some(&tile) = self.exact.get(&shape) {
            return Ok(tile);
        }
        let leaf = self.guesses.leaf(shape);
        let turns_on_a_mark = shape & leaf.asked != (shape & leaf.asked).floor_only();
        match self.exact.get(&shape.floor_only()) {
            Some(&tile) if !turns_on_a_mark => Ok(tile),
            _ => Err(leaf),
        }
    }

    /// The bits of a shape that the samples never show together, if its tile is a mere guess: some
    /// cell that tells tiles apart elsewhere is as in none of the examples that the guess rests on.
    pub fn doubt(&self, shape: Shape) -> Option<Shape> {
        let leaf = self.known(shape).err()?;
        let unseen = (shape.without(leaf.any) | leaf.all.without(shape)) & self.asked;
        let matters = |&bit: &usize| {
            Shape::meaning(bit).0.is_none_or(|mark| shape.has_mark(mark, Pos::default()))
        };
        let distance = |&bit: &usize| Shape::meaning(bit).1.manhattan(Pos::default());
        let nearest = unseen.bits().filter(matters).min_by_key(distance)?;
        Some(leaf.asked | Shape::of_bits([nearest]))
    }

    /// Whether a tile has shapes of its own, so that it is a slip on any other.
    pub fn is_structural(&self, tile: TileId) -> bool {
        self.standings.get(&tile).is_some_and(|it| it.ruling * 2 > it.count)
    }

    pub fn masked(&self, shape: Shape) -> Shape {
        shape & self.mask
    }
}

/// Whether the marked cells have a tile of their own, or lack the floor that others have.
fn shows_mark(examples: &[Example], centre: usize) -> bool {
    examples.chunk_by(|a, b| a.tile == b.tile).any(|run| {
        let (mut marked, mut plain) = (0, 0);
        for example in run.iter().filter(|it| it.tile != EMPTY || it.shape.has(Shape::CENTRE)) {
            *(if example.shape.has(centre) { &mut marked } else { &mut plain }) += example.count;
        }
        marked > plain * 4
    })
}

/// `examples` are in the order of their shapes.
fn standings(examples: &[Example], kinds: &Tree) -> FxHashMap<TileId, Standing> {
    let mut varies = vec![false; kinds.leaves.len()];
    for pair in examples.windows(2).filter(|pair| pair[0].shape == pair[1].shape) {
        varies[kinds.leaf_index(pair[0].shape)] = true;
    }
    let mut standings: FxHashMap<TileId, Standing> = FxHashMap::default();
    for (leaf, varies) in kinds.leaves.iter().zip(varies) {
        let total = leaf.total();
        for (rank, &(tile, count)) in leaf.tiles.iter().enumerate() {
            let standing = standings.entry(tile).or_default();
            standing.count += count;
            standing.trailing += if varies && rank > 0 { count } else { 0 };
            standing.ruling += if count * 4 >= total * 3 { count } else { 0 };
        }
    }
    standings
}
