//! From a door's marker to its cells.

use super::frame::Frame;
use super::obstacles::Obstacles;
use super::scene::nearest;
use crate::error::Result;
use crate::grid::triangles::{Point, X, Z, sum, towards};
use crate::grid::{Direction, Pos, Rect};
use crate::model::Opening;

/// A marker within so many cells of the scene's side is in that side's wall.
const NEAR_SIDE: f32 = 0.75;
/// A cell with more shelter than this is not outdoors.
const MAX_OUTDOOR_SHELTER: usize = 6;

/// None for a door within the room.
pub fn opening_at(place: Point, frame: &Frame, obstacles: &Obstacles) -> Result<Option<Opening>> {
    let Some(facing) = nearest_side(place, frame).or_else(|| way_out(place, obstacles)) else {
        return Ok(None);
    };
    // A thin wall on the edge between two cells belongs to the outer one.
    let outwards = if frame.wall_to_wall { 0.0 } else { 0.45 };
    let (place, along) = (moved(place, facing, outwards), facing.turned(1));
    let ends = [along.opposite(), along].map(|way| nearest(moved(place, way, 0.25)));
    if !ends.iter().all(|&end| frame.area.rect().grown(-3).contains(end)) {
        return frame
            .fault(ends[0], "this door's marker lies outside the room; move it to a wall.");
    }

    let is_open = |cell: Pos| {
        let inside = cell.step(facing.opposite());
        obstacles.is_clear(cell)
            && obstacles.is_clear_between(cell, inside)
            && obstacles.is_standable(inside)
    };
    let is_ajar = obstacles.is_clear_between(ends[0], ends[1])
        && obstacles.is_clear_between(ends[0], ends[1].step(facing.opposite()));
    if ends[0] != ends[1] && is_ajar && !ends.into_iter().all(is_open) {
        return frame.fault(
            ends[0],
            "this door lies between two cells, and is too narrow for both; halve scene_cell_size, \
             or move the door.",
        );
    }
    // A doorway that the scene opens for itself has no gap yet, and stays as wide as its marker.
    let mut cells = Rect::cell(ends[0]).union(Rect::cell(ends[1]));
    for (mut end, way) in ends.into_iter().zip([along.opposite(), along]) {
        while frame.area.rect().grown(-3).contains(end.step(way))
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

fn moved(place: Point, way: Direction, cells: f32) -> Point {
    sum(place, towards(way).map(|it| it * cells))
}

fn nearest_side(place: Point, frame: &Frame) -> Option<Direction> {
    let (min, max) = (frame.bounds.min, frame.bounds.max);
    let gaps = [max[X] - place[X], max[Z] - place[Z], place[X] - min[X], place[Z] - min[Z]];
    let sides = Direction::ALL.into_iter().zip(gaps).filter(|(_, gap)| *gap < NEAR_SIDE);
    sides.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side)
}

/// For a door in a thick wall, or in the inner corner of an L.
fn way_out(place: Point, obstacles: &Obstacles) -> Option<Direction> {
    let contrast = |way: Direction| {
        let [inside, outside] = [-1.2, 1.2].map(|cells| nearest(moved(place, way, cells)));
        let (indoors, outdoors) = (obstacles.shelter(inside), obstacles.shelter(outside));
        let leads_out =
            obstacles.is_standable(inside) && outdoors <= MAX_OUTDOOR_SHELTER && indoors > outdoors;
        leads_out.then(|| (indoors - outdoors, way))
    };
    Direction::ALL.into_iter().filter_map(contrast).max_by_key(|it| it.0).map(|it| it.1)
}
