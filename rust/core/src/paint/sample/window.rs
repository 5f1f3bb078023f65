//! Finds how far a style's tiles depend on the floor round them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::drawing::{EMPTY, TileId};
use super::shape::{CellShape, Window};
use super::tree::{BIT, Cost, Example, Tree, TreeKind};
use crate::grid::Pos;
use crate::sorting::OrderBy;

/// What a row or column beyond the neighbours must save. A wider window explains anything by
/// chance, and then few of a level's shapes are in the samples.
const FAR_LINE_COST: i64 = 24 * BIT;
/// And one in so many of the bits that were unexplained, as chance saves more where more varies.
const FAR_LINE_SHARE: i64 = 6;
const ROUNDS: usize = 3;

/// The examples as a window sees them: equal ones are counted together, in the order of the tiles.
pub fn masked(examples: &[Example], mask: CellShape) -> Vec<Example> {
    let mut counts: FxHashMap<_, u32> = FxHashMap::default();
    for example in examples {
        *counts.entry((example.tile, example.shape & mask)).or_default() += example.count;
    }
    let mut merged: Vec<Example> =
        counts.into_iter().map(|((tile, shape), count)| Example { tile, shape, count }).collect();
    merged.order_by(|example| (example.tile, example.shape));
    merged
}

pub fn find_window(layers: &[Vec<Example>], mark_count: usize) -> Window {
    let window = widen_from_neighbours(Judge::new(layers, mark_count));
    reach_far_walls(layers, window)
}

/// Compares windows by the trees that they allow.
struct Judge<'a> {
    layers: &'a [Vec<Example>],
    mark_count: usize,
    /// Each window costs a tree for each layer, and most are compared several times.
    known: FxHashMap<Window, Vec<Cost>>,
}

impl<'a> Judge<'a> {
    fn new(layers: &'a [Vec<Example>], mark_count: usize) -> Self {
        Self { layers, mark_count, known: FxHashMap::default() }
    }

    /// The wider wins only if it explains the rock or the floor of some layer clearly better. Each
    /// is judged apart, so that a varied floor does not drown a cap.
    fn prefers(&mut self, wide: Window, narrow: Window) -> bool {
        for window in [wide, narrow] {
            let mask = window.mask(self.mark_count);
            self.known.entry(window).or_insert_with(|| costs(self.layers, mask));
        }
        let far_lines = i64::from(far_lines(wide) - far_lines(narrow));
        self.known[&wide].iter().zip(&self.known[&narrow]).any(|(&wide, &narrow)| {
            let line_cost = FAR_LINE_COST + narrow.entropy / FAR_LINE_SHARE;
            (wide + Cost::flat(far_lines * line_cost)).beats(narrow)
        })
    }
}

/// Moves one side at a time.
fn widen_from_neighbours(mut judge: Judge) -> Window {
    let mut window = Window::NEIGHBOURS;
    // How far one side must reach can depend on the others, so all are tried until none moves.
    for _ in 0..ROUNDS {
        let before = window;
        for (side, &max) in sides(Window::WIDEST).iter().enumerate() {
            window = with_side(window, side, 1);
            for wider in (2..=max).map(move |reach| with_side(window, side, reach)) {
                if judge.prefers(wider, window) {
                    window = wider;
                }
            }
        }
        if window == before {
            break;
        }
    }
    // A dual grid looks only one way.
    for side in 0..4 {
        let narrower = with_side(window, side, 0);
        if sides(window)[side] == 1 && !judge.prefers(window, narrower) {
            window = narrower;
        }
    }
    window
}

/// A wall that stands off the floor is lost altogether if the window stops short of it, since its
/// cells then pass for solid rock. Widening misses such walls where they are short or varied: what
/// one side explains is then little beside what the other sides and the variants leave unexplained.
/// So the rock that `window` cannot tell apart is judged again, without its variants, and by what
/// each side adds when all the others reach as far as they may.
fn reach_far_walls(layers: &[Vec<Example>], window: Window) -> Window {
    let mut far_layers = Vec::new();
    for layer in layers {
        let mut far = layer.clone();
        far.retain(|example| (example.shape & window.floor_mask()).is_empty());
        if far.iter().any(|example| example.tile != far[0].tile) {
            far_layers.push(without_variants(far));
        }
    }
    let mut judge = Judge::new(&far_layers, 0);
    let mut wide = Window::WIDEST;
    for (side, least) in sides(window).into_iter().enumerate() {
        for reach in (least..sides(wide)[side]).rev() {
            let narrower = with_side(wide, side, reach);
            if judge.prefers(wide, narrower) {
                break;
            }
            wide = narrower;
        }
    }
    wide
}

/// Gives one number to all tiles that mostly lie at the same step from the nearest floor. Blank
/// stays blank. `examples` are in the order of their tiles.
fn without_variants(mut examples: Vec<Example>) -> Vec<Example> {
    let mut stand_ins: FxHashMap<Option<usize>, TileId> = FxHashMap::default();
    for run in examples.chunk_by_mut(|a, b| a.tile == b.tile).filter(|run| run[0].tile != EMPTY) {
        let mut counts: BTreeMap<Option<usize>, u32> = BTreeMap::new();
        for example in run.iter() {
            let floor = example.shape.floor_only().bits();
            let nearest =
                floor.min_by_key(|&bit| CellShape::meaning(bit).1.manhattan(Pos::default()));
            *counts.entry(nearest).or_default() += example.count;
        }
        let usual = counts.into_iter().max_by_key(|&(_, count)| count).and_then(|(bit, _)| bit);
        let stand_in = *stand_ins.entry(usual).or_insert(run[0].tile);
        for example in run {
            example.tile = stand_in;
        }
    }
    examples
}

/// Of each layer's floor and rock.
fn costs(layers: &[Vec<Example>], mask: CellShape) -> Vec<Cost> {
    let mut costs = Vec::new();
    for layer in layers {
        let (floor, rock): (Vec<_>, Vec<_>) =
            masked(layer, mask).into_iter().partition(|it| it.shape.has(CellShape::CENTRE));
        for mut examples in [floor, rock].into_iter().filter(|it| !it.is_empty()) {
            costs.push(Tree::grow(&mut examples, TreeKind::Pruned).cost);
        }
    }
    costs
}

fn far_lines(window: Window) -> i32 {
    sides(window).iter().map(|reach| (reach - 1).max(0)).sum()
}

/// Down comes first, as tall walls need it most.
fn sides(window: Window) -> [i32; 4] {
    [window.down, window.right, window.left, window.up]
}

fn with_side(window: Window, side: usize, reach: i32) -> Window {
    let mut reaches = sides(window);
    reaches[side] = reach;
    let [down, right, left, up] = reaches;
    Window { left, right, up, down }
}
