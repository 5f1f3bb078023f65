//! Finds how far a style's tiles depend on the floor round them.

use rustc_hash::FxHashMap;

use super::shape::{CellShape, Window};
use super::tree::{BIT, Cost, Example, Tree, TreeKind};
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

/// Moves one side at a time. Of two windows the wider wins only if it explains the rock or the floor
/// of some layer clearly better. Each is judged apart, so that a varied floor does not drown a cap.
pub fn find_window(layers: &[Vec<Example>], mark_count: usize) -> Window {
    // Each window costs a tree for each layer, and most are compared several times.
    let mut known = FxHashMap::default();
    let mut costs_of = |window: Window| -> Vec<Cost> {
        known.entry(window).or_insert_with(|| costs(layers, window.mask(mark_count))).clone()
    };
    let mut is_better = |wide: Window, narrow: Window| {
        let far_lines = i64::from(far_lines(wide) - far_lines(narrow));
        costs_of(wide).into_iter().zip(costs_of(narrow)).any(|(wide, narrow)| {
            let line_cost = FAR_LINE_COST + narrow.entropy / FAR_LINE_SHARE;
            (wide + Cost::flat(far_lines * line_cost)).beats(narrow)
        })
    };
    let mut window = Window::NEIGHBOURS;
    // How far one side must reach can depend on the others, so all are tried until none moves.
    for _ in 0..ROUNDS {
        let before = window;
        for (side, &max) in sides(Window::WIDEST).iter().enumerate() {
            window = with_side(window, side, 1);
            for wider in (2..=max).map(move |reach| with_side(window, side, reach)) {
                if is_better(wider, window) {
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
        if sides(window)[side] == 1 && !is_better(window, narrower) {
            window = narrower;
        }
    }
    window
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
