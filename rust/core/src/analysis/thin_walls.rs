//! Rock that is too thin for tall walls to be drawn on.

use crate::grid::{CellSet, Pos, Rect, Size};

/// A run of rock with floor at both ends.
#[derive(Clone, Copy)]
pub struct ThinWall {
    pub cells: Rect,
    /// The floor at its ends.
    pub ends: [Pos; 2],
}

/// Those shorter than `thickness` across or down, but for any that a template has `drawn` a part of.
pub fn thin_walls(floor: &CellSet, drawn: Option<&CellSet>, thickness: Size) -> Vec<ThinWall> {
    let (size, mut walls) = (floor.size(), Vec::new());
    for (ahead, least) in [(Pos::new(1, 0), thickness.width), (Pos::new(0, 1), thickness.height)] {
        let stride = size.index(ahead) as isize;
        for length in 1..least {
            let firsts = CellSet::from_words(size, |word| {
                let at = |steps: i32| floor.word_at_offset(word, steps as isize * stride);
                (0..length).fold(at(-1) & at(length), |found, steps| found & !at(steps))
            });
            for first in firsts.cells() {
                let cells = Rect::cell(first).union(Rect::cell(first + ahead * (length - 1)));
                if size.interior().encloses(cells) && !drawn.is_some_and(|it| it.touches(cells)) {
                    walls.push(ThinWall { cells, ends: [first - ahead, first + ahead * length] });
                }
            }
        }
    }
    walls
}
