//! From a door's marker to its cells.

use super::grid::SceneGrid;
use super::obstacles::Obstacles;
use super::scene::nearest;
use crate::error::Result;
use crate::grid::triangles::{Bounds, Point, X, Z, sum, towards};
use crate::grid::{Direction, Pos, Rect};
use crate::model::Opening;

/// A marker within so many cells of the scene's side is in that side's wall.
const NEAR_SIDE: f32 = 0.75;
/// A cell with more shelter than this is not outdoors.
const MAX_OUTDOOR_SHELTER: usize = 6;

/// None for a door within the room.
pub fn opening_at(
    place: Point,
    grid: &SceneGrid,
    obstacles: &Obstacles,
) -> Result<Option<Opening>> {
    let Some(facing) = nearest_side(place, grid).or_else(|| way_out(place, obstacles)) else {
        return Ok(None);
    };
    // A thin wall on the edge between two cells belongs to the outer one.
    let outwards = if grid.wall_to_wall { 0.0 } else { 0.45 };
    let place = moved(place, facing, outwards);
    let along = facing.turned(1);
    // A marker near the edge between two cells means both.
    let ends = [along.opposite(), along].map(|way| nearest(moved(place, way, 0.25)));
    if !ends.iter().all(|&end| grid.may_hold(end)) {
        return grid.fault(ends[0], "this door's marker lies outside the room; move it to a wall.");
    }

    let is_open = |cell: Pos| is_open(cell, facing, obstacles);
    let has_gap = obstacles.is_clear_between(ends[0], ends[1])
        && obstacles.is_clear_between(ends[0], ends[1].step(facing.opposite()));
    if ends[0] != ends[1] && has_gap && !ends.into_iter().all(is_open) {
        return grid.fault(
            ends[0],
            "this door lies between two cells, and is too narrow for both; halve scene_cell_size, \
             or move the door.",
        );
    }
    // The door is widened to both sides for as long as the gap in the wall goes on.
    // A doorway that the scene opens for itself has no gap yet, and stays as wide as its marker.
    let mut cells = Rect::cell(ends[0]).union(Rect::cell(ends[1]));
    for (mut end, way) in ends.into_iter().zip([along.opposite(), along]) {
        while grid.may_hold(end.step(way))
            && is_open(end)
            && is_open(end.step(way))
            && obstacles.is_clear_between(end, end.step(way))
            && obstacles.is_clear_between(end, end.step(way).step(facing.opposite()))
        {
            end = end.step(way);
            cells = cells.union(Rect::cell(end));
        }
    }
    Ok(Some(Opening { cells, facing }))
}

/// Whether a body can step from this cell of a wall into the room.
fn is_open(cell: Pos, facing: Direction, obstacles: &Obstacles) -> bool {
    let inside = cell.step(facing.opposite());
    obstacles.is_clear(cell)
        && obstacles.is_clear_between(cell, inside)
        && obstacles.is_standable(inside)
}

fn moved(place: Point, way: Direction, cells: f32) -> Point {
    sum(place, towards(way).map(|it| it * cells))
}

fn nearest_side(place: Point, grid: &SceneGrid) -> Option<Direction> {
    let Bounds { min, max } = grid.bounds;
    let gaps = [max[X] - place[X], max[Z] - place[Z], place[X] - min[X], place[Z] - min[Z]];
    let sides = Direction::ALL.into_iter().zip(gaps).filter(|(_, gap)| *gap < NEAR_SIDE);
    sides.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side)
}

/// The way in which shelter falls off most. For a door in a thick wall, or in the inner corner of
/// an L.
fn way_out(place: Point, obstacles: &Obstacles) -> Option<Direction> {
    let mut best = None;
    let mut greatest_fall = 1;
    for way in Direction::ALL {
        let inside = nearest(moved(place, way, -1.2));
        let outdoors = obstacles.shelter(nearest(moved(place, way, 1.2)));
        let fall = obstacles.shelter(inside).saturating_sub(outdoors);
        if obstacles.is_standable(inside)
            && outdoors <= MAX_OUTDOOR_SHELTER
            && fall >= greatest_fall
        {
            best = Some(way);
            greatest_fall = fall;
        }
    }
    best
}
