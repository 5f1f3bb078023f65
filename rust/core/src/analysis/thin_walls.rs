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
    let size = floor.size();
    let mut walls = Vec::new();
    for (ahead, least) in [(Pos::new(1, 0), thickness.width), (Pos::new(0, 1), thickness.height)] {
        for length in 1..least {
            for first in starts_of_rock(floor, ahead, length).cells() {
                let cells = Rect::cell(first).union(Rect::cell(first + ahead * (length - 1)));
                // A run across the map's edge is only the end of one row and the start of the next.
                if size.interior().encloses(cells) && !drawn.is_some_and(|it| it.touches(cells)) {
                    walls.push(ThinWall { cells, ends: [first - ahead, first + ahead * length] });
                }
            }
        }
    }
    walls
}

/// The first cell of each run of exactly so much rock with floor at both ends.
fn starts_of_rock(floor: &CellSet, ahead: Pos, length: i32) -> CellSet {
    let stride = floor.size().index(ahead) as isize;
    CellSet::from_words(floor.size(), |word| {
        let floor_at = |steps: i32| floor.word_at_offset(word, steps as isize * stride);
        let mut found = floor_at(-1) & floor_at(length);
        for steps in 0..length {
            found &= !floor_at(steps);
        }
        found
    })
}
