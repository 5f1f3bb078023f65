//! What stands in a body's way on one storey, and where that has floor.
//!
//! The ground is cut into patches, two to a cell each way: the cell's core, and the gap to the next
//! core. So a thin wall between two cells blocks the step from one to the other, and neither cell.

use super::grid::{Body, SceneGrid};
use super::relief::Relief;
use crate::grid::triangles::{Bounds, Point, Triangles, X, Y, Z, clipped};
use crate::grid::{CellSet, Direction, Pos, Rect, Size};

/// From a cell's middle to the side of its core, in cells.
const CORE: f32 = 0.2;

pub struct Obstacles {
    blocked: CellSet,
    /// None for a scene of walls only.
    floored: Option<CellSet>,
}

impl Obstacles {
    pub fn new(triangles: &Triangles, grid: &SceneGrid, ground: f32, body: Body) -> Self {
        let blocked = patches(triangles, grid.area, [ground + body.step, ground + body.height]);
        let floor =
            patches(&triangles.floors(), grid.area, [ground - body.step, ground + body.step]);
        let mut floored = cores(&floor);
        if grid.wall_to_wall {
            // The outermost cells are shared with the next room, even where no wall stands.
            floored = floored.within(&footprint(triangles, grid.area).eroded(3));
        }
        Self { blocked, floored: (!floor.is_empty()).then_some(floored) }
    }

    /// For a floor that is not level. The edge of a drop blocks as a wall does.
    pub fn over(relief: &Relief, triangles: &Triangles, grid: &SceneGrid, body: Body) -> Self {
        let mut blocked = CellSet::new(Size::new(2 * grid.area.width, 2 * grid.area.height));
        let all = blocked.size().rect();
        for triangle in &triangles.0 {
            let Some(Bounds { min, max }) = Bounds::around(*triangle) else { continue };
            let corners = [min, max].map(|it| Pos::new(patch_at(it[X]), patch_at(it[Z])));
            for patch in Rect::around(corners).unwrap_or_default().intersection(all).cells() {
                let ground = top_of_patch(relief, patch);
                let part = clipped(triangle, Y, [ground + body.step, ground + body.height]);
                let part = clipped(&part, Z, [start_of(patch.y), start_of(patch.y + 1)]);
                if !clipped(&part, X, [start_of(patch.x), start_of(patch.x + 1)]).is_empty() {
                    blocked.insert(patch);
                }
            }
        }
        let mut floored = CellSet::new(grid.area);
        for cell in grid.area.interior().cells().filter(|&cell| relief.has_floor(cell)) {
            floored.insert(cell);
            for next in cell.sides().into_iter().filter(|&next| relief.has_edge(cell, next)) {
                blocked.insert(cell + next);
            }
        }
        if grid.wall_to_wall {
            floored = floored.within(&footprint(triangles, grid.area).eroded(3));
        }
        Self { blocked, floored: Some(floored) }
    }

    pub fn is_clear(&self, cell: Pos) -> bool {
        !self.blocked.contains(cell * 2)
    }

    pub fn is_standable(&self, cell: Pos) -> bool {
        self.is_clear(cell) && self.floored.as_ref().is_none_or(|it| it.contains(cell))
    }

    /// Whether nothing stands between the middles of two cells that touch by a side or a corner.
    pub fn is_clear_between(&self, one: Pos, other: Pos) -> bool {
        // Their cores are the patches at twice each, so the sum is the patch between those.
        !self.blocked.contains(one + other)
    }

    /// How sure it is that a cell is indoors: 0 with no floor, else 1 and the number of the eight
    /// directions in which something stands.
    pub fn shelter(&self, cell: Pos) -> usize {
        if self.floored.as_ref().is_some_and(|it| !it.contains(cell)) {
            return 0;
        }
        let size = self.blocked.size();
        let steps = Direction::ALL.map(|it| [it.offset(), it.offset() + it.turned(1).offset()]);
        let meets_something = |&&step: &&Pos| {
            let line = (1..).map(|count| cell * 2 + step * count);
            line.take_while(|&patch| size.contains(patch)).any(|it| self.blocked.contains(it))
        };
        1 + steps.as_flattened().iter().filter(meets_something).count()
    }
}

/// The cells with anything at all above or below their cores.
pub fn footprint(triangles: &Triangles, area: Size) -> CellSet {
    cores(&patches(triangles, area, [f32::MIN, f32::MAX]))
}

/// The highest floor on a patch.
fn top_of_patch(relief: &Relief, patch: Pos) -> f32 {
    let first = Pos::new(patch.x / 2, patch.y / 2);
    let last = Pos::new((patch.x + 1) / 2, (patch.y + 1) / 2);
    if first != last {
        let cells = Rect::cell(first).union(Rect::cell(last)).cells();
        return cells.map(|cell| relief.height(cell)).fold(f32::MIN, f32::max);
    }
    // On a slope, the side of the core lies above its middle.
    let own = relief.height(first);
    let slopes = first.sides().into_iter().filter(|&next| !relief.has_edge(first, next));
    own + slopes.map(|next| (relief.height(next) - own) * CORE).fold(0.0, f32::max)
}

fn cores(patches: &CellSet) -> CellSet {
    let area = Size::new(patches.size().width / 2, patches.size().height / 2);
    CellSet::from_cells(area, area.rect().cells().filter(|&cell| patches.contains(cell * 2)))
}

/// Those that some triangle touches between two heights.
fn patches(triangles: &Triangles, area: Size, heights: [f32; 2]) -> CellSet {
    let mut touched = CellSet::new(Size::new(2 * area.width, 2 * area.height));
    for triangle in &triangles.0 {
        let slice = clipped(triangle, Y, heights);
        let Some(bounds) = Bounds::around(slice.iter().copied()) else { continue };
        for y in patch_at(bounds.min[Z])..=patch_at(bounds.max[Z]) {
            // The slice is convex, so it touches one run of each row.
            let row: Vec<Point> = clipped(&slice, Z, [start_of(y), start_of(y + 1)]);
            let Some(row) = Bounds::around(row) else { continue };
            let first = patch_at(row.min[X]);
            let last = patch_at(row.max[X]);
            let run = Rect::new(first, y, last - first + 1, 1).intersection(touched.size().rect());
            if !run.is_empty() {
                touched.insert_rect(run);
            }
        }
    }
    touched
}

fn patch_at(place: f32) -> i32 {
    let cell = (place + CORE).floor();
    2 * cell as i32 + i32::from(place - cell > CORE)
}

fn start_of(patch: i32) -> f32 {
    patch.div_euclid(2) as f32 + if patch % 2 == 0 { -CORE } else { CORE }
}
