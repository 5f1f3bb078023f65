//! The cells of a sample that would mislead, because no level has their like.

use super::drawing::{Collision, Sample, block};
use super::shape::MARGIN;
use crate::grid::{CellSet, Direction, Pos, Rect};

/// So many slips within `SLIP_REACH` cells of one show a part that is drawn in another manner.
const SLIP_CROWD: usize = 3;
const SLIP_REACH: i32 = 3;

/// Fills `left_out`.
pub fn leave_out(sample: &mut Sample, collision: &[Collision]) {
    let undrawn = undrawn_floor(sample);
    let doubtful = beyond_doorways(sample, collision, &undrawn).with(&undrawn);
    let mut left_out = CellSet::new(sample.size());
    let mut in_reach = left_out.clone();
    for cell in doubtful.cells() {
        left_out.insert_rect(Rect::square(cell, 3));
        in_reach.insert_rect(Rect::square(cell, 2 * MARGIN + 1));
    }
    let blank = sample.drawn.inverted().without(&sample.guide.floor);
    let blank = if is_filled(sample) { blank } else { blank.within(&in_reach) };
    sample.left_out = left_out.with(&blank);
}

/// Leaves out what lies round crowds of slips, and says whether it did. The shapes there that no
/// other place has would contradict nothing, and yet not join with the rest. If that is much of the
/// samples, they have no usual manner to prefer.
pub fn leave_out_other_manners(samples: &mut [Sample], slips: &[CellSet]) -> bool {
    let round_crowds = |slips: &CellSet| {
        let mut parts = CellSet::new(slips.size());
        let areas = slips.cells().map(|cell| Rect::square(cell, 2 * SLIP_REACH + 1));
        for area in areas.filter(|&area| slips.cells_in(area).count() >= SLIP_CROWD) {
            parts.insert_rect(area);
        }
        parts
    };
    let parts: Vec<CellSet> = slips.iter().map(round_crowds).collect();
    let (mut lost, mut drawn) = (0, 0);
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
fn beyond_doorways(sample: &Sample, collision: &[Collision], undrawn: &CellSet) -> CellSet {
    let (size, floor) = (sample.size(), &sample.guide.floor);
    let is_bare = |cell: &Pos| {
        sample
            .tiles_at(size.index(*cell))
            .all(|tile| collision[usize::from(tile)] == Collision::None)
    };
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
            gaps.retain(is_bare);
        }
        if gaps.len() * 2 > edges.len() {
            continue;
        }
        for gap in gaps {
            if ray(gap).all(|at| !sample.drawn.contains(at) && !floor.contains(at)) {
                ray(gap).for_each(|at| beyond.insert(at));
            }
        }
    }
    beyond
}

/// Whether the rock is drawn too, up to where the designer stopped: then one tile runs round all
/// four sides, away from the floor.
fn is_filled(sample: &Sample) -> bool {
    let Some(bounds) = Rect::around(sample.drawn.cells()) else { return false };
    let size = sample.size();
    let [first, others @ ..] = Direction::ALL.map(|side| {
        let is_deep = |&cell: &Pos| !block(cell).any(|other| sample.guide.floor.contains(other));
        let cells = bounds.edge(side).cells().filter(is_deep);
        let tiles: Vec<_> =
            cells.filter_map(|cell| sample.tiles_at(size.index(cell)).last()).collect();
        if tiles.len() * 2 > bounds.edge(side).area() as usize { tiles } else { Vec::new() }
    });
    let is_common =
        |tile, tiles: &Vec<_>| tiles.iter().filter(|&it| it == tile).count() * 4 > tiles.len();
    first
        .iter()
        .any(|tile| is_common(tile, &first) && others.iter().all(|tiles| is_common(tile, tiles)))
}
