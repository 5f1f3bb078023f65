//! A navigation mesh of few rectangles that keeps a margin from every obstacle.
//!
//! Each row of cells gives a strip, inset by the margin, and each two rows a thin strip that joins
//! them where both are open. Equal pieces of successive strips merge. A rectangle also gets a
//! vertex wherever a neighbour has a corner, since engines join polygons only along equal edges.
//! Where the floor's slope changes, rectangles are cut along a *crease*.

use std::ops::Range;

use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::{Flight, Level};
use crate::sorting::OrderBy;

/// How many meshes on the same cells can have spurs with tips of their own.
pub const LANES: usize = 16;
/// As a part of a cell. All lanes fit into the narrowest strip, which is a tenth wide.
const LANE_WIDTH: f32 = 0.005;

/// Rectangles lie on lines, so many to a cell: its border, a margin, its middle, the other margin.
const LINES: i32 = 4;

/// A rectangle, from its left line to its right one and from its top line to its bottom one.
type Lines = (Range<i32>, Range<i32>);

struct Crease {
    line: i32,
    span: Range<i32>,
}

/// Where a level's floor changes its slope. Each list is in the order of its lines.
#[derive(Default)]
pub struct Creases {
    horizontal: Vec<Crease>,
    vertical: Vec<Crease>,
}

impl Creases {
    /// Both ends of each staircase, and every border between two cells of a scene with slopes.
    pub fn of(level: &Level) -> Self {
        // A body of even size stands on its cell's corner, so the mesh lies half a cell aside.
        let shift = if level.movement.clearance % 2 == 0 { LINES / 2 } else { 0 };
        let mut creases = Self::default();
        for stairs in &level.map.heights.staircases {
            creases.add(stairs.cells(), stairs.up, stairs.length, shift);
        }
        for placed in level.map.templates.iter().filter(|placed| placed.has_relief()) {
            let area = level.map.rooms[placed.room].bounds;
            // A crease through a cell's middle would split the side at which a link must join.
            creases.add(area, Direction::East, 1, 0);
            creases.add(area, Direction::South, 1, 0);
        }
        creases.horizontal.order_by(|crease| crease.line);
        creases.vertical.order_by(|crease| crease.line);
        creases
    }

    /// Lines right across an area, from one of its ends to the other and `pitch` cells apart.
    fn add(&mut self, area: Rect, along: Direction, pitch: i32, shift: i32) {
        let list = if along.is_horizontal() { &mut self.vertical } else { &mut self.horizontal };
        let area = area.transposed_if(along.is_horizontal());
        for y in (area.y..=area.bottom()).step_by(pitch as usize) {
            list.push(Crease {
                line: LINES * y + shift,
                span: LINES * area.x..LINES * area.right(),
            });
        }
    }
}

pub struct Mesh {
    /// In cells, from the map's top left corner.
    pub vertices: Vec<[f32; 2]>,
    /// Clockwise when seen from above. Each starts round a corner, since Godot tells its inside
    /// from the first three vertices.
    pub polygons: Vec<Vec<i32>>,
}

/// `margin` is a part of a cell, above 0 and below a half.
pub fn mesh(open: &CellSet, margin: f32, creases: &Creases) -> Mesh {
    let mut rectangles = merged_strips(open);
    // Across first. Then all pieces that lie side by side are equally high, and share whole edges.
    rectangles = cut(rectangles, &creases.horizontal);
    rectangles = transposed(cut(transposed(rectangles), &creases.vertical));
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
    let position = |line: i32| {
        (line / LINES) as f32 + [0.0, margin, 0.5, 1.0 - margin][(line % LINES) as usize]
    };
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

/// Edges across a flight, evenly from its top to its foot, which cut it into so many `pieces`. Each is
/// two points in the clockwise order of the top landing's edge. Like a mesh's, they count from where
/// the player stands on a cell.
pub fn slope(flight: Flight, margin: f32, pieces: i32) -> Vec<[[f32; 2]; 2]> {
    let edge = |index: i32| {
        let along = flight.width as f32 / 2.0 + (flight.length * index) as f32 / pieces as f32;
        [margin - 0.5, 0.5 - margin]
            .map(|aside| point_from(flight.head, flight.facing, along, aside))
    };
    (0..=pieces).map(edge).collect()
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

fn transposed(rectangles: Vec<Lines>) -> Vec<Lines> {
    rectangles.into_iter().map(|(xs, ys)| (ys, xs)).collect()
}

/// Cuts each rectangle right through along every horizontal crease that touches it.
fn cut(rectangles: Vec<Lines>, creases: &[Crease]) -> Vec<Lines> {
    if creases.is_empty() {
        return rectangles;
    }
    let mut pieces = Vec::with_capacity(rectangles.len() + creases.len());
    for (xs, ys) in rectangles {
        let mut top = ys.start;
        let first = creases.partition_point(|crease| crease.line <= top);
        for crease in creases[first..].iter().take_while(|crease| crease.line < ys.end) {
            if crease.line > top && crease.span.start < xs.end && xs.start < crease.span.end {
                pieces.push((xs.clone(), top..crease.line));
                top = crease.line;
            }
        }
        pieces.push((xs, top..ys.end));
    }
    pieces
}

fn merged_strips(open: &CellSet) -> Vec<Lines> {
    let size = open.size();
    let joins = open.paired(size.stride());
    // Each is its left margin, its right one and its top one, counted two to a cell.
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
        let line = |margin: i32| 2 * margin + 1;
        rectangles.push((line(left)..line(right), line(top)..line(top + stack.len() as i32)));
    }
    rectangles
}
