//! The cells of a sample that would mislead, because no level has their like.

use super::drawing::{Sample, TileCollision, TileId, block};
use super::shape::MARGIN;
use crate::grid::{CellSet, Direction, Pos, Rect};

/// So many inconsistent tiles within `CLUSTER_REACH` cells of one show a part in another style.
const CLUSTER_SIZE: usize = 3;
const CLUSTER_REACH: i32 = 3;

/// Fills `left_out`.
pub fn leave_out(sample: &mut Sample, collision: &[TileCollision]) {
    let undrawn = undrawn_floor(sample);
    let doubtful = beyond_doorways(sample, collision, &undrawn).with(&undrawn);
    let mut left_out = CellSet::new(sample.size());
    let mut in_reach = left_out.clone();
    for cell in doubtful.cells() {
        left_out.insert_rect(Rect::square(cell, 3));
        in_reach.insert_rect(Rect::square(cell, 2 * MARGIN + 1));
    }
    // Where rock is drawn, a blank is only where the designer stopped. Elsewhere it is how rock looks.
    let blank = sample.drawn.inverted().without(&sample.guide.floor);
    let blank = if is_filled(sample) { blank } else { blank.within(&in_reach) };
    sample.left_out = left_out.with(&blank);
}

/// Leaves out what lies round clusters of inconsistent tiles, and says whether it did. The shapes
/// there that no other place has would contradict nothing, and yet not join with the rest. If that
/// is much of the samples, they have no usual style to prefer.
pub fn drop_inconsistent_regions(samples: &mut [Sample], inconsistent: &[CellSet]) -> bool {
    let parts: Vec<CellSet> = inconsistent.iter().map(around_clusters).collect();
    let mut lost = 0;
    let mut drawn = 0;
    for (sample, part) in samples.iter().zip(&parts) {
        lost += part.clone().within(&sample.drawn).len();
        drawn += sample.drawn.len();
    }
    if lost == 0 || lost * 4 > drawn {
        return false;
    }
    for (sample, part) in samples.iter_mut().zip(parts) {
        sample.left_out = part.with(&sample.left_out);
    }
    true
}

fn around_clusters(cells: &CellSet) -> CellSet {
    let mut around = CellSet::new(cells.size());
    for cell in cells.cells() {
        let area = Rect::square(cell, 2 * CLUSTER_REACH + 1);
        if cells.cells_in(area).count() >= CLUSTER_SIZE {
            around.insert_rect(area);
        }
    }
    around
}

/// The part of a guide that the designer has not come to yet. Art that draws no floor has none.
fn undrawn_floor(sample: &Sample) -> CellSet {
    let floor = &sample.guide.floor;
    let drawn = floor.clone().within(&sample.drawn);
    let draws_floor = drawn.cells().any(|cell| drawn.covers(Rect::square(cell, 3)));
    if !draws_floor && !sample.drawn.is_empty() {
        return CellSet::new(sample.size());
    }
    // A pit may be drawn by leaving its cells empty.
    sample.guide.marks.iter().fold(floor.clone().without(&drawn), CellSet::without)
}

/// A doorway is floor that ends at the void on a side where most floor does not. Where a lip
/// stands for the wall, all of it ends so, and the doorway is where the lip's collision is missing.
fn beyond_doorways(sample: &Sample, collision: &[TileCollision], undrawn: &CellSet) -> CellSet {
    let size = sample.size();
    let floor = &sample.guide.floor;
    let mut beyond = CellSet::new(size);
    for way in Direction::ALL {
        let ray = |cell: Pos| {
            (1..).map(move |n| cell + way.offset() * n).take_while(|&at| size.contains(at))
        };
        let is_edge = |cell: &Pos| !floor.contains(cell.step(way)) && !undrawn.contains(*cell);
        let edges: Vec<Pos> = floor.cells().filter(is_edge).collect();
        let mut gaps = edges.clone();
        gaps.retain(|cell| !sample.drawn.contains(cell.step(way)));
        if gaps.len() * 2 > edges.len() {
            gaps.retain(|&cell| sample.is_bare(cell, collision));
        }
        if gaps.len() * 2 > edges.len() {
            continue;
        }
        // A gap that faces more of the drawing is a hole in a wall, and leads nowhere.
        for gap in gaps {
            if ray(gap).all(|at| !sample.drawn.contains(at) && !floor.contains(at)) {
                for at in ray(gap) {
                    beyond.insert(at);
                }
            }
        }
    }
    beyond
}

/// Whether the rock is drawn too, up to where the designer stopped: then one tile runs round all
/// four sides, away from the floor.
fn is_filled(sample: &Sample) -> bool {
    let Some(bounds) = Rect::around(sample.drawn.cells()) else { return false };
    let sides = Direction::ALL.map(|side| deep_rock_tiles(sample, bounds.edge(side)));
    let is_common =
        |tile, tiles: &Vec<_>| tiles.iter().filter(|&it| it == tile).count() * 4 > tiles.len();
    sides[0].iter().any(|tile| sides.iter().all(|tiles| is_common(tile, tiles)))
}

/// The top tile of each cell of a line that touches no floor. None unless most of it has one.
fn deep_rock_tiles(sample: &Sample, line: Rect) -> Vec<TileId> {
    let is_deep = |&cell: &Pos| !block(cell).any(|other| sample.guide.floor.contains(other));
    let top_tile = |cell: Pos| sample.tiles_at(sample.size().index(cell)).last();
    let tiles: Vec<TileId> = line.cells().filter(is_deep).filter_map(top_tile).collect();
    if tiles.len() * 2 > line.area() as usize { tiles } else { Vec::new() }
}
