//! The outline of a cave room or a lake.

use super::automaton::{self, Automaton};
use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Rect, Size};
use crate::limits::Share;
use crate::model::Movement;
use crate::rng::Stream;

const LOBES: usize = 5;

/// The ellipse that fills `bounds`, in a set of this size.
pub fn ellipse(size: Size, bounds: Rect) -> CellSet {
    let mut cells = CellSet::new(size);
    let width = i64::from(bounds.width);
    let height = i64::from(bounds.height);
    for y in 0..bounds.height {
        // From the ellipse's middle to the row's, in half cells. That is less than the radius even in
        // the outermost rows, so no side ends in a single cell.
        let down = (2 * i64::from(y) + 1 - height).abs();
        let across = (width * width * (height * height - down * down) / (height * height)).isqrt();
        // Every row keeps a cell, so the ellipse touches all four sides.
        let inset = ((width - across) / 2).min((width - 1) / 2) as i32;
        cells.insert_rect(Rect::new(bounds.x + inset, bounds.y + y, bounds.width - 2 * inset, 1));
    }
    cells
}

/// One piece that holds the middle of `size`, and keeps off its outermost ring.
pub fn blob(size: Size, rng: &mut Stream) -> CellSet {
    let area = size.interior();
    let middle = area.center();

    // An ellipse in the middle, and lobes at random places that mostly overlap it.
    let half = Rect::new(0, 0, area.width / 2 + 1, area.height / 2 + 1);
    let mut body = ellipse(size, half.moved(middle - half.center()).intersection(area));
    for _ in 0..LOBES {
        body = body.with(&ellipse(size, random_lobe(area, rng)));
    }

    // Noise round the edge, smoothed once, hides that it is made of ellipses.
    let mut inside = CellSet::new(size);
    inside.insert_rect(area);
    let fringe = body.dilated(3).within(&inside);
    let mut cells = automaton::noise(&fringe, Share::percent(50), rng).with(&body);
    Automaton::new(size, 5, 5).smooth(&mut cells, &inside);

    // Smoothing may wear a tiny blob away, or leave crumbs beside it.
    cells.insert(middle);
    Reach::from(cells, Movement::default(), middle).reached
}

fn random_lobe(area: Rect, rng: &mut Stream) -> Rect {
    let mut draw_side = |whole: i32| rng.range(whole / 3, whole * 3 / 5).max(3).min(whole);
    let width = draw_side(area.width);
    let height = draw_side(area.height);
    let x = area.x + rng.range(0, area.width - width);
    let y = area.y + rng.range(0, area.height - height);
    Rect::new(x, y, width, height)
}
