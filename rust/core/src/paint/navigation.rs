//! A navigation mesh of few rectangles that keeps a margin from every obstacle.
//!
//! Each row of cells gives a strip, inset by the margin, and each two rows a thin strip that joins
//! them where both are open. Equal pieces of successive strips merge. A rectangle also gets a
//! vertex wherever a neighbour has a corner, since engines join polygons only along equal edges.

use std::ops::Range;

use crate::grid::{CellSet, Direction, Pos};
use crate::model::Flight;

/// How many meshes on the same cells can have spurs with tips of their own.
pub const LANES: usize = 16;
/// As a part of a cell. All lanes fit into the narrowest strip, which is a tenth wide.
const LANE_WIDTH: f32 = 0.005;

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
    // Sorted by row, so that all the vertices along a rectangle's top or bottom are one range.
    let mut corners: Vec<(i32, i32)> = Vec::with_capacity(4 * rectangles.len());
    for (xs, ys) in &rectangles {
        corners.extend([
            (ys.start, xs.start),
            (ys.start, xs.end),
            (ys.end, xs.start),
            (ys.end, xs.end),
        ]);
    }
    corners.sort_unstable();
    corners.dedup();
    let along = |y: i32, xs: &Range<i32>| {
        let first = corners.partition_point(|&corner| corner < (y, xs.start));
        first as i32..corners.partition_point(|&corner| corner <= (y, xs.end)) as i32
    };
    let mut polygons = Vec::with_capacity(rectangles.len());
    for (xs, ys) in &rectangles {
        let mut polygon: Vec<i32> = along(ys.start, xs).chain(along(ys.end, xs).rev()).collect();
        debug_assert!(polygon.len() >= 4);
        // From the bottom left, so that the first three vertices go round the top left corner.
        polygon.rotate_right(1);
        polygons.push(polygon);
    }
    let position =
        |line: i32| (line / 2) as f32 + if line % 2 == 0 { margin } else { 1.0 - margin };
    Mesh { vertices: corners.iter().map(|&(y, x)| [position(x), position(y)]).collect(), polygons }
}

impl Mesh {
    /// Makes one side of a standable cell an edge of its own, so that another polygon can join it.
    /// The cell beyond must not be standable. Returns the edge's vertices in clockwise order.
    pub fn open_side(&mut self, cell: Pos, side: Direction, margin: f32) -> Option<[i32; 2]> {
        let near = margin;
        let far = 1.0 - margin;
        let corners = [[far, near], [far, far], [near, far], [near, near]];
        let ends = [side, side.turned(1)].map(|it| {
            let [x, y] = corners[it as usize];
            [cell.x as f32 + x, cell.y as f32 + y]
        });
        let (polygon, at) = self.edge_through(ends)?;
        let polygon = &mut self.polygons[polygon];
        let vertices = &mut self.vertices;
        // With that edge as the polygon's last, the new vertices can simply be appended.
        polygon.rotate_left(at + 1);
        let mut edge = [polygon[polygon.len() - 1], polygon[0]];
        for (vertex, end) in edge.iter_mut().zip(ends) {
            if vertices[*vertex as usize] != end {
                *vertex = vertices.len() as i32;
                vertices.push(end);
                polygon.push(*vertex);
            }
        }
        // It must start round a corner again.
        for _ in 0..polygon.len() {
            let [a, b, c] = [0, 1, 2].map(|at| vertices[polygon[at] as usize]);
            if !lies_on(b, a, c) {
                break;
            }
            polygon.rotate_left(1);
        }
        Some(edge)
    }

    /// Adds a triangle that crosses the margin on one side of a standable cell, and returns its
    /// tip. The tip lies on the cell's border, and so outside any mesh of another `lane`, whatever
    /// its margin. The cell beyond must not be standable.
    pub fn add_spur(&mut self, cell: Pos, side: Direction, margin: f32, lane: usize) -> [f32; 2] {
        debug_assert!(lane < LANES);
        let aside = (lane as f32 - LANES as f32 / 2.0) * LANE_WIDTH;
        let tip = point_from(cell, side, 0.5, aside);
        let edge = self.open_side(cell, side, margin);
        debug_assert!(edge.is_some(), "no edge of the mesh runs along that side");
        if let Some([first, second]) = edge {
            self.polygons.push(vec![second, first, self.vertices.len() as i32]);
            self.vertices.push(tip);
        }
        tip
    }

    /// The polygon with an edge that holds both points, and the place of that edge's first vertex.
    fn edge_through(&self, points: [[f32; 2]; 2]) -> Option<(usize, usize)> {
        for (index, polygon) in self.polygons.iter().enumerate() {
            for at in 0..polygon.len() {
                let from = self.vertices[polygon[at] as usize];
                let to = self.vertices[polygon[(at + 1) % polygon.len()] as usize];
                if points.iter().all(|&point| lies_on(point, from, to)) {
                    return Some((index, at));
                }
            }
        }
        None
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
    [0, flight.length].map(|steps| {
        let along = flight.width as f32 / 2.0 + steps as f32;
        [margin - 0.5, 0.5 - margin]
            .map(|aside| point_from(flight.head, flight.facing, along, aside))
    })
}

/// So far ahead of a cell's middle, and so far to the right.
fn point_from(cell: Pos, facing: Direction, along: f32, aside: f32) -> [f32; 2] {
    let ahead = facing.offset();
    let right = facing.turned(1).offset();
    [
        cell.x as f32 + 0.5 + ahead.x as f32 * along + right.x as f32 * aside,
        cell.y as f32 + 0.5 + ahead.y as f32 * along + right.y as f32 * aside,
    ]
}

/// Line `2n` is where cell `n` starts, after its margin, and line `2n + 1` where it ends.
fn merged_strips(open: &CellSet) -> Vec<(Range<i32>, Range<i32>)> {
    let size = open.size();
    let joins = open.paired(size.stride());
    // Each is its left line, its right line and its top line, and is one line high.
    let mut pieces = Vec::new();
    for (cells, strip) in [(open, 0), (&joins, 1)] {
        for run in cells.runs() {
            let Pos { x, y } = size.pos(run.start);
            pieces.push((2 * x, 2 * (x + run.len() as i32) - 1, 2 * y + strip));
        }
    }
    // Sorting brings each piece next to the equal one below it.
    pieces.sort_unstable();
    let mut rectangles = Vec::new();
    for stack in pieces.chunk_by(|&(left, right, top), &lower| (left, right, top + 1) == lower) {
        let (left, right, top) = stack[0];
        rectangles.push((left..right, top..top + stack.len() as i32));
    }
    rectangles
}
