//! Where a lake, a river or a patch would like to lie.

use super::ground::Ground;
use super::pool::MARGIN;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::layout::blob;
use crate::model::Map;
use crate::rng::Stream;

/// The places among which a lake takes the best.
const LAKE_PLACES: usize = 10;
/// How far a river leaves its course to flow round a door.
const SWERVE: i32 = 6;

/// A window of the map, and the outline in its cells. `spot` gives a cell to lie at.
pub fn lake(
    map: &Map,
    ground: &Ground,
    across: i32,
    spot: impl Fn(&mut Stream) -> Pos,
    rng: &mut Stream,
) -> (Rect, CellSet) {
    let (long, short) = (rng.range(across, across * 3 / 2), rng.range(across * 3 / 4, across));
    let is_tall = rng.range(1, map.size().width + map.size().height) > map.size().width;
    let bounds = Rect::new(0, 0, long.min(map.size().width.max(map.size().height)) + 2, short + 2)
        .transposed_if(is_tall);
    let shape = blob(Size::new(bounds.width, bounds.height), rng);
    let cost = |place: &Rect| {
        let count = |cells: &CellSet| cells.cropped(*place).within(&shape).len() as i32;
        let older = map.features.as_ref().map_or(0, |it| count(&it.covered));
        let off_map = place.area() - place.intersection(map.size().rect()).area();
        3 * count(&ground.firm) + 2 * older + off_map
            - count(&map.floor).min(shape.len() as i32 * 2 / 3)
    };
    let places = (0..LAKE_PLACES).map(|_| bounds.moved(spot(rng) - bounds.center()));
    let place = places.min_by_key(cost).unwrap_or(bounds);
    (place.grown(MARGIN), shape.cropped(bounds.grown(MARGIN)))
}

/// From one edge of the map to the opposite one, past `through`.
pub fn river(
    map: &Map,
    ground: &Ground,
    width: i32,
    through: Pos,
    rng: &mut Stream,
) -> (Rect, CellSet) {
    let flows_down = rng.range(1, map.size().width + map.size().height) <= map.size().width;
    let area = map.size().interior().transposed_if(flows_down);
    let through = Rect::cell(through).transposed_if(flows_down).origin() - area.origin();
    let mut course = meander(area.width as usize, rng);
    let shift = through.y - course[through.x as usize];
    // It turns back before the map's sides, where it would run through rock and cross nothing.
    let top = (area.height / 5).min(through.y);
    let bottom = (area.height - 1 - area.height / 5).max(through.y);
    for y in &mut course {
        let kept = (*y + shift).clamp(top, bottom);
        *y = (2 * kept - (*y + shift)).clamp(top, bottom);
    }
    let stretch = |x: usize, swerve: usize| {
        let middle = area.origin() + Pos::new(x as i32, course[x] + swerve as i32 - SWERVE);
        Rect::new(middle.x, middle.y - width / 2, 1, width).transposed_if(flows_down)
    };
    // The cheapest line that keeps near the course and clear of what is firm, a column at a time.
    const LANES: usize = 2 * SWERVE as usize + 1;
    let (mut costs, mut came_from) = ([0; LANES], Vec::new());
    for (x, &wanted) in course.iter().enumerate() {
        let before: [usize; LANES] = std::array::from_fn(|lane| {
            let near = lane.saturating_sub(1)..(lane + 2).min(LANES);
            near.min_by_key(|&it| costs[it] + i32::from(it != lane)).unwrap_or(lane)
        });
        costs = std::array::from_fn(|lane| {
            let cells = stretch(x, lane);
            let off_map = if map.size().interior().encloses(cells) { 0 } else { 30 };
            let y = wanted + lane as i32 - SWERVE;
            costs[before[lane]]
                + (y - y.clamp(top, bottom)).abs()
                + i32::from(before[lane] != lane)
                + (lane as i32 - SWERVE).abs() / 2
                + off_map
                + 20 * ground.firm.cells_in(cells).count() as i32
        });
        came_from.push(before);
    }
    let mut lane = (0..LANES).min_by_key(|&lane| costs[lane]).unwrap_or(0);
    let mut stretches: Vec<Rect> = Vec::new();
    for x in (0..course.len()).rev() {
        let (here, before) = (stretch(x, lane), stretch(x.saturating_sub(1), came_from[x][lane]));
        // Each takes in the one before, so that a narrow river is not broken at its bends.
        let across = here.union(before).transposed_if(flows_down);
        stretches
            .push(Rect { x: across.right() - 1, width: 1, ..across }.transposed_if(flows_down));
        lane = came_from[x][lane];
    }
    let window = stretches.iter().copied().reduce(Rect::union).unwrap_or_default().grown(MARGIN);
    let mut shape = CellSet::new(Size::new(window.width, window.height));
    stretches.iter().for_each(|it| shape.insert_rect(it.moved(window.origin() * -1)));
    (window, shape)
}

/// An offset for each step. Its slope drifts, and is drawn back to the middle.
fn meander(length: usize, rng: &mut Stream) -> Vec<i32> {
    const CELL: i32 = 16;
    let (mut offset, mut slope) = (0, rng.range(-CELL, CELL));
    let step = |_| {
        slope = (slope + rng.range(-4, 4) - offset / (4 * CELL)).clamp(-CELL, CELL);
        offset += slope;
        offset.div_euclid(CELL)
    };
    (0..length).map(step).collect()
}

/// Spreads from a cell over floor that `is_free`, ever more thinly.
pub fn patch(start: Pos, across: i32, is_free: impl Fn(Pos) -> bool, rng: &mut Stream) -> Vec<Pos> {
    let reach = Rect::square(start, 2 * across + 3);
    let mut is_tried =
        CellSet::from_cells(Size::new(reach.width, reach.height), [start - reach.origin()]);
    let mut cells: Vec<Pos> = [start].into_iter().filter(|&it| is_free(it)).collect();
    let mut next = 0;
    while let Some(&cell) = cells.get(next) {
        next += 1;
        for side in cell.sides() {
            if !is_tried.contains(side - reach.origin()) && is_free(side) {
                is_tried.insert(side - reach.origin());
                let radius = rng.range(across, 3 * across);
                cells
                    .extend((16 * side.distance_squared(start) <= radius * radius).then_some(side));
            }
        }
    }
    cells
}
