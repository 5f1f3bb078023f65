//! Divides open floor into chambers that act as rooms.

use super::regions::Regions;
use super::search::breadth_first;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::limits::Limit;
use crate::model::Movement;
use crate::rng::Stream;

pub const CHAMBER_SIZE: Limit = Limit::new("chamber_size", 6, 256);
pub const DEFAULT_CHAMBER_SIZE: i32 = 12;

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
    let standable = floor.eroded(movement.clearance);
    let roomy = floor.eroded(movement.clearance.max(3));
    let very_roomy = floor.eroded(5);

    // An anchor stands for its chamber, so it goes where there is the most space round it.
    let mut anchors = fixed.to_vec();
    anchors.extend(spaced_anchors([&very_roomy, &roomy], chamber_size, fixed));
    add_missing_anchors(islands, &[&roomy, &standable, floor], &mut anchors);
    if divides_passages {
        let narrow = standable.without(&roomy.dilated(3));
        add_passage_anchors(floor, &narrow, chamber_size, &mut anchors);
    }

    // Chamber 0 is the entrance, which should not always lie at the top left.
    let entrance = if fixed.is_empty() { rng.below(anchors.len()) } else { 0 };
    anchors.swap(0, entrance);

    let numbers = grow_chambers(floor, &roomy, &anchors);
    Chambers { anchors, numbers }
}

/// Each floor cell's chamber, counted from one.
fn grow_chambers(floor: &CellSet, roomy: &CellSet, anchors: &[Pos]) -> Vec<u32> {
    let size = floor.size();
    let mut numbers = vec![0; size.cell_count()];
    let starts: Vec<usize> = anchors.iter().map(|&anchor| size.index(anchor)).collect();
    for (chamber, &start) in starts.iter().enumerate() {
        numbers[start] = chamber as u32 + 1;
    }

    // Claiming the roomy floor first makes chambers meet where the cave is narrow.
    for step in breadth_first(roomy, &starts, |cell| size.sides(cell)) {
        numbers[step.to] = numbers[step.from];
    }

    // The rest of the floor goes to the chamber whose edge is nearest.
    let claimed = CellSet::from_values(size, &numbers, |&number| number != 0);
    let unclaimed = floor.clone().without(&claimed);
    let edges: Vec<usize> = claimed.within(&unclaimed.beside()).indices().collect();
    for step in breadth_first(&unclaimed, &edges, |cell| size.sides(cell)) {
        numbers[step.to] = numbers[step.from];
    }
    debug_assert!(floor.indices().all(|cell| numbers[cell] != 0), "each island has an anchor");
    numbers
}

/// At most one anchor in each block of the map: the cell nearest its middle, from the first of
/// the `choices` that has one not crowded by an earlier anchor.
fn spaced_anchors(choices: [&CellSet; 2], spacing: i32, fixed: &[Pos]) -> Vec<Pos> {
    let size = choices[0].size();
    let space_round = |anchor: Pos| Rect::cell(anchor).grown(spacing / 2);
    let mut crowded = CellSet::new(size);
    for &anchor in fixed {
        crowded.insert_rect(space_round(anchor));
    }

    // The blocks are stretched to fill the map, so that no thin one is left at its edge.
    let columns = (size.width / spacing).max(1);
    let rows = (size.height / spacing).max(1);
    let corner =
        |block: Pos| Pos::new(block.x * size.width / columns, block.y * size.height / rows);
    let mut anchors = Vec::with_capacity((columns * rows) as usize);
    for block in Rect::new(0, 0, columns, rows).cells() {
        checkpoint();
        let start = corner(block);
        let end = corner(block + Pos::new(1, 1));
        let area = Rect::new(start.x, start.y, end.x - start.x, end.y - start.y);
        let anchor = choices.iter().find_map(|cells| nearest_the_middle(cells, &crowded, area));
        if let Some(anchor) = anchor {
            crowded.insert_rect(space_round(anchor));
            anchors.push(anchor);
        }
    }
    anchors
}

/// The cell of `cells` that is nearest the middle of `area` and not `crowded`. Of those that are
/// equally near it is the first, row by row.
fn nearest_the_middle(cells: &CellSet, crowded: &CellSet, area: Rect) -> Option<Pos> {
    let size = cells.size();
    let middle = area.center();
    // The squared distance, and the cell's index.
    let mut best: Option<(i32, usize)> = None;
    for turn in 0..area.height {
        // The middle row, the one above, the one below, and so on outwards.
        let y = if turn % 2 == 0 { middle.y + turn / 2 } else { middle.y - 1 - turn / 2 };
        if best.is_some_and(|(distance, _)| (y - middle.y).pow(2) > distance) {
            break;
        }
        let start = size.index(Pos::new(area.x, y));
        for cell in cells.indices_in(start..start + area.width as usize) {
            let distance = Pos::new(area.x + (cell - start) as i32, y).distance_squared(middle);
            if !crowded.get(cell) && best.is_none_or(|best| (distance, cell) < best) {
                best = Some((distance, cell));
            }
        }
    }
    best.map(|(_, cell)| size.pos(cell))
}

/// Gives an anchor to each island that has none, from the first of the `choices` with a cell there.
fn add_missing_anchors(islands: &Regions, choices: &[&CellSet], anchors: &mut Vec<Pos>) {
    let size = choices[0].size();
    let mut has_anchor = vec![false; islands.count()];
    for &anchor in anchors.iter() {
        has_anchor[islands.at(size.index(anchor))] = true;
    }
    for cells in choices {
        if !has_anchor.contains(&false) {
            return;
        }
        for run in cells.runs() {
            let island = islands.at(run.start);
            if !has_anchor[island] {
                has_anchor[island] = true;
                anchors.push(size.pos(run.start + run.len() / 2));
            }
        }
    }
}

/// Adds anchors until no `narrow` cell is more than `spacing` steps from one. Passages wind, so
/// only a walk tells how far that is.
fn add_passage_anchors(floor: &CellSet, narrow: &CellSet, spacing: i32, anchors: &mut Vec<Pos>) {
    let size = floor.size();
    let mut steps = vec![i32::MAX; size.cell_count()];
    let starts = anchors.iter().map(|&anchor| size.index(anchor)).collect();
    lower_steps(floor, &mut steps, starts, spacing);
    for cell in narrow.indices() {
        if steps[cell] > spacing {
            anchors.push(size.pos(cell));
            lower_steps(floor, &mut steps, vec![cell], spacing);
        }
    }
}

/// Notes the steps from `ring` wherever they are fewer than those known, up to `max_steps`. It runs
/// once for each anchor, so unlike [`breadth_first`] it touches only the cells nearby.
fn lower_steps(floor: &CellSet, steps: &mut [i32], mut ring: Vec<usize>, max_steps: i32) {
    for &cell in &ring {
        steps[cell] = 0;
    }
    for count in 1..=max_steps {
        checkpoint();
        let mut next_ring = Vec::new();
        for side in ring.into_iter().flat_map(|cell| floor.size().sides(cell)) {
            if floor.get(side) && count < steps[side] {
                steps[side] = count;
                next_ring.push(side);
            }
        }
        ring = next_ring;
    }
}
