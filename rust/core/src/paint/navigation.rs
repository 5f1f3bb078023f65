//! A navigation mesh of few rectangles that keeps a margin from every obstacle.
//!
//! Each row of cells gives a strip, inset by the margin, and each two rows a thin strip that joins
//! them where both are open. Equal pieces of successive strips merge. A rectangle also gets a
//! vertex wherever a neighbour has a corner, since engines join polygons only along equal edges.

use std::ops::Range;

use crate::grid::{CellSet, Direction, Pos};
use crate::model::Flight;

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

impl Mesh {
    /// Makes one side of a standable cell an edge of its own, so that another polygon can join it.
    /// The cell beyond must not be standable. Returns the edge's vertices in clockwise order.
    pub fn open_side(&mut self, cell: Pos, side: Direction, margin: f32) -> Option<[i32; 2]> {
        let [near, far] = [margin, 1.0 - margin];
        let corners = [[far, near], [far, far], [near, far], [near, near]];
        let ends = [side, side.turned(1)].map(|it| {
            let [x, y] = corners[it as usize];
            [cell.x as f32 + x, cell.y as f32 + y]
        });
        let vertices = &mut self.vertices;
        let (polygon, at) = self.polygons.iter_mut().find_map(|polygon| {
            let corner = |at: usize| vertices[polygon[at % polygon.len()] as usize];
            let holds =
                |&at: &usize| ends.iter().all(|&it| lies_on(it, corner(at), corner(at + 1)));
            let at = (0..polygon.len()).find(holds)?;
            Some((polygon, at))
        })?;
        polygon.rotate_left(at + 1);
        let known = [polygon[polygon.len() - 1], polygon[0]];
        let edge = [0, 1].map(|end| {
            if vertices[known[end] as usize] == ends[end] {
                return known[end];
            }
            vertices.push(ends[end]);
            polygon.push(vertices.len() as i32 - 1);
            vertices.len() as i32 - 1
        });
        for _ in 0..polygon.len() {
            let [a, b, c] = [0, 1, 2].map(|at| vertices[polygon[at] as usize]);
            if !lies_on(b, a, c) {
                break;
            }
            polygon.rotate_left(1);
        }
        Some(edge)
    }
}

/// Whether a point lies on a line that runs along an axis.
fn lies_on(point: [f32; 2], from: [f32; 2], to: [f32; 2]) -> bool {
    let is_within =
        |axis: usize| (from[axis].min(to[axis])..=from[axis].max(to[axis])).contains(&point[axis]);
    (from[0] == to[0] || from[1] == to[1]) && is_within(0) && is_within(1)
}

/// Where a flight's slope begins and ends, each as two points in the clockwise order of the top
/// landing's edge. Like a mesh's, they count from where the player stands on a cell.
pub fn slope(flight: Flight, margin: f32) -> [[[f32; 2]; 2]; 2] {
    let (down, across) = (flight.facing.offset(), flight.facing.turned(1).offset());
    [0, flight.length].map(|steps| {
        let along = flight.width as f32 / 2.0 + steps as f32;
        [margin - 0.5, 0.5 - margin].map(|aside| {
            [(flight.head.x, down.x, across.x), (flight.head.y, down.y, across.y)].map(
                |(head, down, across)| {
                    head as f32 + 0.5 + down as f32 * along + across as f32 * aside
                },
            )
        })
    })
}

/// Line `2n` is where cell `n` starts, after its margin, and line `2n + 1` where it ends.
fn merged_strips(open: &CellSet) -> Vec<(Range<i32>, Range<i32>)> {
    let size = open.size();
    let joins = open.paired(size.stride());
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
