//! Where the grid lies in a scene, whatever its pivot.

use super::scene::{DOOR, Scan};
use crate::error::{Result, invalid};
use crate::grid::triangles::{Bounds, Point, Triangles, X, Y, Z};
use crate::grid::{Pos, Size};
use crate::template::MAX_SIDE;

/// Blank cells round the scene: for its walls, and for a flood fill to find the outside.
const MARGIN: i32 = 4;
/// These are parts of a cell: what counts as no difference, and how far ornaments may shift a
/// room's middle.
const SLACK: f32 = 0.02;
const MAX_SHIFT: f32 = 0.2;
/// Beyond so many cells from the origin, a float cannot tell the parts of a cell apart.
const FARTHEST: f32 = 32_768.0;

#[derive(Clone, Copy)]
pub struct Body {
    /// What is lower than this is stepped over.
    pub step: f32,
    pub height: f32,
}

impl Body {
    /// Of human size in metres, or smaller in a scene that is too low for that.
    pub fn within(scene: Bounds) -> Self {
        let scale = (scene.size(Y) / 2.5).clamp(0.1, 1.0);
        Self { step: 0.5 * scale, height: 1.7 * scale }
    }
}

/// Places in it count cells, with each cell's middle at whole numbers. Heights stay as they are.
pub struct SceneGrid {
    pub area: Size,
    /// Of the whole scene.
    pub bounds: Bounds,
    pub wall_to_wall: bool,
    cell_size: f32,
    /// The middle of the cell (0, 0), along X and Z.
    first: [f32; 2],
}

impl SceneGrid {
    /// The floor that tells where the cells lie is within `reach` of `ground`.
    pub fn over(scan: &Scan, ground: f32, reach: f32) -> Result<Self> {
        let cell_size = scan.cell_size;
        let whole = scan.triangles.bounds();
        let cells = [X, Z].map(|axis| whole.size(axis) / cell_size);
        let is_near = [X, Z].iter().all(|&axis| whole.min[axis].abs() / cell_size < FARTHEST);
        if !is_near || cells.iter().any(|count| !(0.9..=MAX_SIDE as f32).contains(count)) {
            return invalid!(
                "scene_cell_size is {cell_size}, and the scene measures {:.2} by {:.2}; it must \
                 span 1 to {MAX_SIDE} cells, within {FARTHEST} of its origin.",
                whole.size(X),
                whole.size(Z)
            );
        }
        // Ornaments stick out of the walls, so the floor tells best where the cells lie.
        let floor = scan.triangles.floors().near_height(ground, reach);
        let floor = if floor.0.is_empty() { whole } else { floor.bounds() };
        let mut first = [0.0; 2];
        for (first, axis) in first.iter_mut().zip([X, Z]) {
            let inset = if scan.wall_to_wall { 0.0 } else { cell_size / 2.0 };
            let middle = wall_line(scan, axis, whole, floor)? + inset;
            let before = ((middle - whole.min[axis]) / cell_size).ceil() + MARGIN as f32;
            *first = middle - before * cell_size;
        }
        let [width, height] = cells.map(|count| count as i32 + 2 * MARGIN + 3);
        let area = Size::new(width, height);
        let wall_to_wall = scan.wall_to_wall;
        let mut grid = Self { area, bounds: whole, wall_to_wall, cell_size, first };
        grid.bounds = Bounds { min: grid.locate(whole.min), max: grid.locate(whole.max) };
        Ok(grid)
    }

    /// A marker far outside comes to lie just off the area.
    pub fn locate(&self, point: Point) -> Point {
        let along = |axis: usize, first: f32, cells: i32| {
            ((point[axis] - first) / self.cell_size).clamp(-2.0, cells as f32 + 1.0)
        };
        let Size { width, height } = self.area;
        [along(X, self.first[0], width), point[Y], along(Z, self.first[1], height)]
    }

    /// Whether a cell is far enough within the area to be part of the room.
    pub fn may_hold(&self, cell: Pos) -> bool {
        self.area.rect().grown(1 - MARGIN).contains(cell)
    }

    pub fn in_cells(&self, triangles: &Triangles) -> Triangles {
        Triangles(triangles.0.iter().map(|corners| corners.map(|it| self.locate(it))).collect())
    }

    /// In the scene's units, along X and Z.
    pub fn centre(&self, cell: Pos) -> [f32; 2] {
        let [x, z] = self.first;
        [x + cell.x as f32 * self.cell_size, z + cell.y as f32 * self.cell_size]
    }

    /// As errors count cells: from the one at the scene's origin.
    pub fn in_scene(&self, cell: Pos) -> Pos {
        let [x, z] = self.centre(cell).map(|it| (it / self.cell_size + SLACK).floor() as i32);
        Pos::new(x, z)
    }

    pub fn fault<T>(&self, cell: Pos, message: &str) -> Result<T> {
        invalid!("scene, cell {}: {message}", self.in_scene(cell))
    }
}

/// Where along an axis the room begins. A whole number of cells from there, it ends.
fn wall_line(scan: &Scan, axis: usize, whole: Bounds, floor: Bounds) -> Result<f32> {
    let cell_size = scan.cell_size;
    let cells = |span: &Bounds| span.size(axis) / cell_size;
    // A floor or a scene that is a whole number of cells across was made for this grid.
    let spans = if scan.wall_to_wall { [whole, floor] } else { [floor, whole] };
    if let Some(span) = spans.iter().find(|it| (cells(it) - cells(it).round()).abs() < SLACK) {
        return Ok(span.centre(axis) - cells(span).round() * cell_size / 2.0);
    }
    let count = cells(&floor).round().max(1.0);
    if cells(&whole) < count - SLACK {
        return invalid!(
            "scene_cell_size is {cell_size}, but the scene is {:.2} across, which would leave a gap \
             at its doors; choose a size that divides that.",
            whole.size(axis)
        );
    }
    let guess = floor.centre(axis) - count * cell_size / 2.0;
    // A door in a wall along this axis, or else the pivot, tells more exactly where the cells lie.
    let to_end =
        |at: &Point, axis: usize| (at[axis] - floor.min[axis]).min(floor.max[axis] - at[axis]);
    let doors = scan.places_of(DOOR).filter(|at| to_end(at, axis) > to_end(at, X + Z - axis));
    let half = cell_size / 2.0;
    let hints = doors.map(|at| at[axis]).chain([0.0]);
    let mut lines = hints.map(|hint| hint + ((guess - hint) / half).round() * half);
    Ok(lines.find(|line| (line - guess).abs() < MAX_SHIFT * cell_size).unwrap_or(guess))
}
