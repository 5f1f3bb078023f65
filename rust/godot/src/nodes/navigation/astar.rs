//! A level as an AStarGrid2D.

use dungeon_core::grid::{CellSet, Pos, Rect};
use dungeon_core::model::Moves;
use godot::classes::AStarGrid2D;
use godot::classes::a_star_grid_2d::{DiagonalMode, Heuristic};
use godot::prelude::*;

use crate::convert::{cell, rect2i};
use crate::nodes::cell_space::{Axes, from_above};
use crate::result::Level;

pub fn grid(level: &Level, standable: &CellSet, axes: Option<Axes>) -> Gd<AStarGrid2D> {
    let size = level.size();
    let movement = level.movement;
    let (diagonals, heuristic) = match (movement.moves, movement.cut_corners) {
        (Moves::EightWay, true) => (DiagonalMode::ALWAYS, Heuristic::OCTILE),
        (Moves::EightWay, false) => (DiagonalMode::ONLY_IF_NO_OBSTACLES, Heuristic::OCTILE),
        _ => (DiagonalMode::NEVER, Heuristic::MANHATTAN),
    };
    let mut grid = AStarGrid2D::new_gd();
    grid.set_region(rect2i(size.rect()));
    if let Some((centre, cell_size)) = axes.and_then(square_cells) {
        // A body of even size is centred on a cell's corner.
        let shift = if movement.clearance % 2 == 0 { 0.5 } else { 0.0 };
        grid.set_offset(centre - cell_size * shift);
        grid.set_cell_size(cell_size);
    }
    grid.set_diagonal_mode(diagonals);
    grid.set_default_compute_heuristic(heuristic);
    grid.set_default_estimate_heuristic(heuristic);
    grid.update();
    // Run by run, which takes far fewer calls into the engine than cell by cell.
    grid.fill_solid_region(rect2i(size.rect()));
    for run in standable.runs() {
        let row = Rect2i::new(cell(size.pos(run.start)), Vector2i::new(run.len() as i32, 1));
        grid.fill_solid_region_ex(row).solid(false).done();
    }
    grid
}

/// Changes only the points round those cells, so that what a script has made solid elsewhere stays.
pub fn update_cells(grid: &mut Gd<AStarGrid2D>, level: &Level, standable: &CellSet, cells: &[Pos]) {
    for &changed in cells {
        let near = level.movement.cells_covering(Rect::cell(changed));
        for at in near.intersection(level.size().rect()).cells() {
            grid.set_point_solid_ex(cell(at)).solid(!standable.contains(at)).done();
        }
    }
}

/// The first cell's centre and a cell's size. None for diamonds, which the grid lays out otherwise.
fn square_cells(Axes { origin, right, down }: Axes) -> Option<(Vector2, Vector2)> {
    if right.z != 0.0 || down.x != 0.0 {
        return None;
    }
    Some((from_above(origin), Vector2::new(right.x, down.z)))
}
