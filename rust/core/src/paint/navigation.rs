//! A navigation mesh of few rectangles that keeps a margin from every obstacle.
//!
//! Each row of cells gives a strip, inset by the margin, and each two rows a thin strip that joins
//! them where both are open. Equal pieces of successive strips merge. A rectangle also gets a
//! vertex wherever a neighbour has a corner, since engines join polygons only along equal edges.

use std::ops::Range;

use crate::grid::{CellSet, Pos};

pub struct Mesh {
    /// In cells, from the map's top left corner.
    pub vertices: Vec<[f32; 2]>,
    /// Clockwise when seen from above. Each starts round a corner, since Godot tells its inside
    /// from the first three vertices.
    pub polygons: Vec<Vec<i32>>,
}

/// `margin` is a part of a cell, above 0 and below a half.
pub fn mesh(open: &CellSet, margin: f32) -> Mesh {
    let rectangles = merged_strips(open);
    let mut corners: Vec<(i32, i32)> = (rectangles.iter())
        .flat_map(|(xs, ys)| {
            [(ys.start, xs.start), (ys.start, xs.end), (ys.end, xs.start), (ys.end, xs.end)]
        })
        .collect();
    corners.sort_unstable();
    corners.dedup();
    let along = |y: i32, xs: &Range<i32>| {
        let first = corners.partition_point(|&corner| corner < (y, xs.start));
        first as i32..corners.partition_point(|&corner| corner <= (y, xs.end)) as i32
    };
    let polygon = |(xs, ys): &(Range<i32>, Range<i32>)| {
        let mut polygon: Vec<i32> = along(ys.start, xs).chain(along(ys.end, xs).rev()).collect();
        polygon.rotate_right(1);
        polygon
    };
    let polygons = rectangles.iter().map(polygon).collect();
    let position =
        |line: i32| (line / 2) as f32 + if line % 2 == 0 { margin } else { 1.0 - margin };
    Mesh { vertices: corners.iter().map(|&(y, x)| [position(x), position(y)]).collect(), polygons }
}

/// Line `2n` is where cell `n` starts, after its margin, and line `2n + 1` where it ends.
fn merged_strips(open: &CellSet) -> Vec<(Range<i32>, Range<i32>)> {
    let size = open.size();
    let joins = CellSet::from_words(size, |word| {
        open.words()[word] & open.word_at_offset(word, size.width as isize)
    });
    let pieces_of = |cells: &CellSet, strip: i32| {
        let piece = |run: Range<usize>| {
            let Pos { x, y } = size.pos(run.start);
            (2 * x, 2 * (x + run.len() as i32) - 1, 2 * y + strip)
        };
        cells.runs().map(piece).collect::<Vec<_>>()
    };
    let mut pieces = [pieces_of(open, 0), pieces_of(&joins, 1)].concat();
    pieces.sort_unstable();
    let stacks = pieces.chunk_by(|upper, lower| (upper.0, upper.1, upper.2 + 1) == *lower);
    stacks
        .map(|stack| (stack[0].0..stack[0].1, stack[0].2..stack[0].2 + stack.len() as i32))
        .collect()
}
