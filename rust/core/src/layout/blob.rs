//! The outline of a cave room or a lake.

use super::automaton::{self, Automaton};
use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::limits::Share;
use crate::model::Movement;
use crate::rng::Stream;

const LOBES: usize = 5;

/// The ellipse that fills `bounds`, in a set of this size.
pub fn ellipse(size: Size, bounds: Rect) -> CellSet {
    let mut cells = CellSet::new(size);
    let [width, height] = [bounds.width, bounds.height].map(i64::from);
    for y in 0..bounds.height {
        // In half cells from the middle. A little less than the whole, so no side ends in one cell.
        let down = (2 * i64::from(y) + 1 - height).abs();
        let across = (width * width * (height * height - down * down) / (height * height)).isqrt();
        let inset = ((width - across) / 2).min((width - 1) / 2) as i32;
        cells.insert_rect(Rect::new(bounds.x + inset, bounds.y + y, bounds.width - 2 * inset, 1));
    }
    cells
}

/// One piece that holds the middle of `size`, and keeps off its outermost ring.
pub fn blob(size: Size, rng: &mut Stream) -> CellSet {
    let (area, middle) = (size.interior(), size.interior().center());
    let mut core = CellSet::new(size);
    for _ in 0..LOBES {
        let [width, height] = [area.width, area.height]
            .map(|side| rng.range(side / 3, side * 3 / 5).max(3).min(side));
        let corner = Pos::new(rng.range(0, area.width - width), rng.range(0, area.height - height));
        core = core.with(&ellipse(size, Rect::new(1, 1, width, height).moved(corner)));
    }
    let heart = Rect::new(0, 0, area.width / 2 + 1, area.height / 2 + 1);
    core = core.with(&ellipse(size, heart.moved(middle - heart.center()).intersection(area)));
    let mut inside = CellSet::new(size);
    inside.insert_rect(area);
    let fringe = core.dilated(3).within(&inside);
    let mut cells = automaton::noise(&fringe, Share::percent(50), rng).with(&core);
    Automaton::new(cells.size(), 5, 5).smooth(&mut cells, &inside);
    cells.insert(middle);
    Reach::from(cells, Movement::default(), middle).reached
}
