//! Divides open floor into chambers that act as rooms.

use std::convert::identity;
use std::hint::select_unpredictable;

use super::regions::Regions;
use super::spreading::spread;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::limits::Limit;
use crate::model::Movement;
use crate::rng::Stream;

pub const CHAMBER_SIZE: Limit = Limit::new("chamber_size", 6, 256);
pub const DEFAULT_CHAMBER_SIZE: i32 = 12;
/// Floor that no chamber has claimed yet.
const FREE: u32 = u32::MAX;

pub struct Chambers {
    pub anchors: Vec<Pos>,
    /// Each floor cell's chamber, counted from one.
    pub numbers: Vec<u32>,
}

/// Every floor cell gets a chamber. The `fixed` cells become the first anchors. Unless it
/// `divides_passages`, narrow floor of any length falls to the nearest chamber. `islands` are the
/// floor's pieces, joined four ways.
pub fn divide(
    floor: &CellSet,
    islands: &Regions,
    chamber_size: i32,
    movement: Movement,
    fixed: &[Pos],
    divides_passages: bool,
    rng: &mut Stream,
) -> Chambers {
    let size = floor.size();
    let roomy = floor.eroded(movement.clearance.max(3));
    let mut anchors = fixed.to_vec();
    anchors.extend(spaced_anchors([&floor.eroded(5), &roomy], chamber_size, fixed));
    add_missing_anchors(islands, &[&roomy, &floor.eroded(movement.clearance), floor], &mut anchors);
    if divides_passages {
        let narrow = floor.eroded(movement.clearance).without(&roomy.dilated(3));
        add_passage_anchors(floor, &narrow, chamber_size, &mut anchors);
    }

    // Chamber 0 is the entrance, which should not always lie at the top left.
    let entrance = if fixed.is_empty() { rng.below(anchors.len()) } else { 0 };
    anchors.swap(0, entrance);

    // Claiming the roomy floor first makes chambers meet where the cave is narrow.
    let mut numbers = roomy.to_values(FREE, 0);
    for (chamber, &anchor) in anchors.iter().enumerate() {
        numbers[size.index(anchor)] = chamber as u32 + 1;
    }
    spread(&mut numbers, size, anchors.iter().map(|&at| size.index(at)), FREE, identity);
    let claimed = CellSet::from_values(size, &numbers, |&number| (number != 0) & (number != FREE));
    let unclaimed = floor.clone().without(&claimed);
    unclaimed.indices().for_each(|cell| numbers[cell] = FREE);
    let rim = claimed.within(&unclaimed.beside());
    spread(&mut numbers, size, rim.indices(), FREE, identity);
    Chambers { anchors, numbers }
}

/// At most one anchor in each block of the map: the cell nearest its middle, from the first of
/// the `choices` that has one not crowded by an earlier anchor.
fn spaced_anchors(choices: [&CellSet; 2], spacing: i32, fixed: &[Pos]) -> Vec<Pos> {
    let size = choices[0].size();
    let mut crowded = CellSet::new(size);
    let around = |anchor: Pos| Rect::cell(anchor).grown(spacing / 2);
    fixed.iter().for_each(|&anchor| crowded.insert_rect(around(anchor)));

    let (columns, rows) = ((size.width / spacing).max(1), (size.height / spacing).max(1));
    let corner =
        |block: Pos| Pos::new(block.x * size.width / columns, block.y * size.height / rows);
    let mut anchors = Vec::with_capacity((columns * rows) as usize);
    for block in Rect::new(0, 0, columns, rows).cells() {
        checkpoint();
        let (start, end) = (corner(block), corner(block + Pos::new(1, 1)));
        let block = Rect::new(start.x, start.y, end.x - start.x, end.y - start.y);
        if let Some(anchor) = choices.iter().find_map(|it| nearest_the_middle(it, &crowded, block))
        {
            crowded.insert_rect(around(anchor));
            anchors.push(anchor);
        }
    }
    anchors
}

/// The first, row by row, of those that are equally near.
fn nearest_the_middle(cells: &CellSet, but: &CellSet, block: Rect) -> Option<Pos> {
    let (size, middle, mut best) = (cells.size(), block.center(), u64::MAX);
    // Outwards from the middle row, until a row is too far.
    let rows = (0..block.height)
        .map(|turn| middle.y + if turn % 2 == 0 { turn / 2 } else { -1 - turn / 2 });
    for y in rows {
        if (y - middle.y).pow(2) as u64 > best >> 32 {
            break;
        }
        let start = size.index(Pos::new(block.x, y));
        cells.indices_in(start..start + block.width as usize).for_each(|cell| {
            let at = Pos::new(block.x + (cell - start) as i32, y);
            let offer = (at.distance_squared(middle) as u64) << 32 | cell as u64;
            best = best.min(select_unpredictable(but.get(cell), u64::MAX, offer));
        });
    }
    (best != u64::MAX).then(|| size.pos(best as u32 as usize))
}

/// Adds anchors until no `narrow` cell is more than `spacing` steps from one. Passages wind, so
/// only a walk tells how far that is.
fn add_passage_anchors(floor: &CellSet, narrow: &CellSet, spacing: i32, anchors: &mut Vec<Pos>) {
    let size = floor.size();
    let mut steps = vec![i32::MAX; size.cell_count()];
    let sources = anchors.iter().map(|&anchor| size.index(anchor)).collect();
    lower_steps(floor, &mut steps, sources, spacing);
    for index in narrow.indices() {
        if steps[index] > spacing {
            checkpoint();
            anchors.push(size.pos(index));
            lower_steps(floor, &mut steps, vec![index], spacing);
        }
    }
}

/// Notes the steps from `front` wherever they are fewer than those known, up to `max`.
fn lower_steps(floor: &CellSet, steps: &mut [i32], mut front: Vec<usize>, max: i32) {
    front.iter().for_each(|&cell| steps[cell] = 0);
    for count in 1..=max {
        let mut next = Vec::new();
        checkpoint();
        for side in front.into_iter().flat_map(|cell| floor.size().sides(cell)) {
            if floor.get(side) && count < steps[side] {
                steps[side] = count;
                next.push(side);
            }
        }
        front = next;
    }
}

/// Gives an anchor to each piece of floor that has none.
fn add_missing_anchors(regions: &Regions, choices: &[&CellSet], anchors: &mut Vec<Pos>) {
    let size = choices[0].size();
    let mut anchored = vec![false; regions.count()];
    anchors.iter().for_each(|&anchor| anchored[regions.at(size.index(anchor))] = true);
    for cells in choices {
        if !anchored.contains(&false) {
            return;
        }
        for run in cells.runs() {
            if !std::mem::replace(&mut anchored[regions.at(run.start)], true) {
                anchors.push(size.pos(run.start + run.len() / 2));
            }
        }
    }
}
