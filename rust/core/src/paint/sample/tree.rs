//! A decision tree from a shape to a tile. It asks about the cells that tell the tiles apart, near
//! ones first, so it answers for shapes that it was never shown.
//!
//! Pruned, it keeps only the questions that save more bits than they cost. What is then left mixed
//! in a leaf is variety, not structure.

use std::ops::Add;

use super::drawing::TileId;
use super::shape::CellShape;
use crate::sorting::OrderBy;

/// Costs are in these parts of a bit, so that every platform grows the same tree.
pub const BIT: i64 = 1 << 12;
/// By how many rings away its cell is.
const QUESTION_COSTS: [i64; 5] = [BIT, 3 * BIT, 8 * BIT, 10 * BIT, 12 * BIT];
/// For each tile of a leaf but the first.
const EXTRA_TILE_COST: i64 = 6 * BIT;
const MISS_COST: i64 = 8 * BIT;

#[derive(Clone, Copy)]
pub struct Example {
    pub tile: TileId,
    pub shape: CellShape,
    pub count: u32,
}

/// Two measures of what a tree leaves unexplained. Entropy alone would chase a stain that leans to
/// one wall, and misses alone the chance majorities among equally common variants.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub entropy: i64,
    pub misses: i64,
}

impl Cost {
    pub fn flat(cost: i64) -> Self {
        Self { entropy: cost, misses: cost }
    }

    pub fn beats(self, other: Self) -> bool {
        self.entropy < other.entropy && self.misses < other.misses
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { entropy: self.entropy + other.entropy, misses: self.misses + other.misses }
    }
}

pub struct Leaf {
    /// With their counts, the commonest first.
    pub tiles: Vec<(TileId, u32)>,
    /// The bits that lead here.
    pub asked: CellShape,
    /// The bits that are set in any of its examples, and in all.
    pub any: CellShape,
    pub all: CellShape,
}

enum TreeNode {
    /// If the bit is clear, the next node follows.
    Question {
        bit: usize,
        if_set: usize,
    },
    Answer(usize),
}

pub struct Tree {
    nodes: Vec<TreeNode>,
    pub leaves: Vec<Leaf>,
    pub cost: Cost,
}

#[derive(Clone, Copy)]
pub enum TreeKind {
    Pruned,
    /// It asks these bits before any other.
    Full(CellShape),
}

impl Tree {
    /// `examples` are in the order of their tiles, and there is at least one.
    pub fn grow(examples: &mut [Example], kind: TreeKind) -> Self {
        debug_assert!(examples.is_sorted_by_key(|example| example.tile));
        let mut tree = Self { nodes: Vec::new(), leaves: Vec::new(), cost: Cost::default() };
        tree.cost = tree.branch(examples, CellShape::default(), kind);
        tree
    }

    pub fn leaf_index(&self, shape: CellShape) -> usize {
        let mut node = 0;
        // Children come after their parent.
        loop {
            match self.nodes[node] {
                TreeNode::Question { bit, if_set } => {
                    node = if shape.has(bit) { if_set } else { node + 1 }
                }
                TreeNode::Answer(leaf) => return leaf,
            }
        }
    }

    pub fn leaf(&self, shape: CellShape) -> &Leaf {
        &self.leaves[self.leaf_index(shape)]
    }

    pub fn asked(&self) -> CellShape {
        self.leaves.iter().fold(CellShape::default(), |asked, leaf| asked | leaf.asked)
    }

    /// Each level asks another bit, which bounds the depth.
    fn branch(&mut self, examples: &mut [Example], asked: CellShape, kind: TreeKind) -> Cost {
        let leaf = Leaf::of(examples, asked);
        let own_cost = leaf.cost();
        // Only a bit on which the examples differ can part them.
        let undecided = leaf.any.without(leaf.all);
        if leaf.tiles.len() > 1 && !undecided.is_empty() {
            let first = match kind {
                TreeKind::Full(first) => (first & undecided).bits().next(),
                TreeKind::Pruned => None,
            };
            let bit = first.unwrap_or_else(|| best_question(examples, undecided));
            let node = self.nodes.len();
            let leaf_count = self.leaves.len();
            // The sort is stable, so each half stays in the order of its tiles.
            examples.order_by(|example| example.shape.has(bit));
            let (clear, set) =
                examples.split_at_mut(examples.partition_point(|it| !it.shape.has(bit)));
            debug_assert!(!clear.is_empty() && !set.is_empty() && !asked.has(bit));
            let asked = asked | CellShape::of_bits([bit]);
            self.nodes.push(TreeNode::Question { bit, if_set: 0 });
            let cost = Cost::flat(question_cost(bit)) + self.branch(clear, asked, kind);
            self.nodes[node] = TreeNode::Question { bit, if_set: self.nodes.len() };
            let cost = cost + self.branch(set, asked, kind);
            if matches!(kind, TreeKind::Full(_)) || cost.beats(own_cost) {
                return cost;
            }
            // A question may pay only together with later ones, so it is judged once those are grown.
            self.nodes.truncate(node);
            self.leaves.truncate(leaf_count);
        }
        self.nodes.push(TreeNode::Answer(self.leaves.len()));
        self.leaves.push(leaf);
        own_cost
    }
}

impl Leaf {
    fn of(examples: &[Example], asked: CellShape) -> Self {
        let runs = examples.chunk_by(|a, b| a.tile == b.tile);
        let mut tiles: Vec<(TileId, u32)> =
            runs.map(|run| (run[0].tile, run.iter().map(|it| it.count).sum())).collect();
        tiles.order_by(|&(_, count)| std::cmp::Reverse(count));
        let mut any = examples[0].shape;
        let mut all = examples[0].shape;
        for example in examples {
            any = any | example.shape;
            all = all & example.shape;
        }
        Self { tiles, asked, any, all }
    }

    pub fn total(&self) -> u32 {
        self.tiles.iter().map(|&(_, count)| count).sum()
    }

    fn cost(&self) -> Cost {
        let entropy =
            n_log_n(self.total()) - self.tiles.iter().map(|it| n_log_n(it.1)).sum::<i64>();
        let misses = i64::from(self.total() - self.tiles[0].1) * MISS_COST;
        Cost { entropy, misses } + Cost::flat((self.tiles.len() as i64 - 1) * EXTRA_TILE_COST)
    }
}

/// The bit of `undecided` that leaves the least entropy for its cost.
fn best_question(examples: &[Example], undecided: CellShape) -> usize {
    // The entropy of n cells is n log n, less c log c for each tile's count c. For each bit, this
    // gathers how many cells have it set, and how asking it changes the sum of the tiles' terms.
    let mut set = [0_u32; CellShape::BITS];
    let mut tile_terms = [0_i64; CellShape::BITS];
    let mut of_tile = [0_u32; CellShape::BITS];
    let mut total = 0;
    for run in examples.chunk_by(|a, b| a.tile == b.tile) {
        let mut count = 0;
        let mut seen = CellShape::default();
        for example in run {
            let bits = example.shape & undecided;
            for bit in bits.bits() {
                of_tile[bit] += example.count;
            }
            count += example.count;
            seen = seen | bits;
        }
        // A bit that this tile never has leaves its term as it was.
        for bit in seen.bits() {
            let ones = std::mem::take(&mut of_tile[bit]);
            set[bit] += ones;
            tile_terms[bit] += n_log_n(ones) + n_log_n(count - ones) - n_log_n(count);
        }
        total += count;
    }
    let cost = |&bit: &usize| {
        let entropy = n_log_n(set[bit]) + n_log_n(total - set[bit]) - tile_terms[bit];
        (entropy + question_cost(bit), CellShape::meaning(bit).1.manhattan(Default::default()))
    };
    undecided.bits().min_by_key(cost).unwrap_or(CellShape::CENTRE)
}

fn question_cost(bit: usize) -> i64 {
    let offset = CellShape::meaning(bit).1;
    QUESTION_COSTS[offset.x.abs().max(offset.y.abs()) as usize]
}

/// In parts of a [`BIT`].
#[inline]
fn n_log_n(n: u32) -> i64 {
    /// The logarithms of 1 to 2 in 1024 steps, found a binary digit at a time by squaring.
    const FRACTIONS: [i64; 1024] = {
        let mut table = [0; 1024];
        let mut step = 0;
        while step < 1024 {
            // With 30 bits after the point.
            let mut value = (1024 + step as u64) << 20;
            let mut digit = BIT / 2;
            while digit > 0 {
                value = (value * value) >> 30;
                if value >= 2 << 30 {
                    value /= 2;
                    table[step] += digit;
                }
                digit /= 2;
            }
            step += 1;
        }
        table
    };
    let Some(whole) = n.checked_ilog2() else { return 0 };
    let step = ((u64::from(n) << 10) >> whole) as usize - 1024;
    i64::from(n) * (i64::from(whole) * BIT + FRACTIONS[step])
}
