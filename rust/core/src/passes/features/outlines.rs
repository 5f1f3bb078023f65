//! Where a lake, a river or a patch would like to lie.

use std::array;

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
/// The rows that a river may take at each step. The middle one is its course.
const LANES: usize = 2 * SWERVE as usize + 1;
/// What a river pays for a step that leaves the map, and for each firm cell that it would cover.
const OFF_MAP_COST: i32 = 30;
const FIRM_COST: i32 = 20;

/// A window of the map, and the outline in its cells. `spot` gives a cell to lie at.
pub fn lake(
    map: &Map,
    ground: &Ground,
    across: i32,
    spot: impl Fn(&mut Stream) -> Pos,
    rng: &mut Stream,
) -> (Rect, CellSet) {
    let size = map.size();
    let long_side = rng.range(across, across * 3 / 2).min(size.longer_side());
    let short_side = rng.range(across * 3 / 4, across);
    // It mostly lies along the map's longer side.
    let is_tall = rng.range(1, size.width + size.height) > size.width;
    // A blob keeps off its outermost ring.
    let bounds = Rect::new(0, 0, long_side + 2, short_side + 2).transposed_if(is_tall);
    let shape = blob(Size::new(bounds.width, bounds.height), rng);

    let places = (0..LAKE_PLACES).map(|_| bounds.moved(spot(rng) - bounds.center()));
    let place = places.min_by_key(|&place| lake_cost(map, ground, &shape, place)).unwrap_or(bounds);
    (place.grown(MARGIN), shape.cropped(bounds.grown(MARGIN)))
}

/// Low where the lake would cover floor, but no firm ground and no older feature.
fn lake_cost(map: &Map, ground: &Ground, shape: &CellSet, place: Rect) -> i32 {
    let covered = |cells: &CellSet| cells.cropped(place).within(shape).len() as i32;
    let older = map.features.as_ref().map_or(0, |features| covered(&features.covered));
    let off_map = place.area() - place.intersection(map.size().rect()).area();
    // Only so much floor counts, so that a lake is as glad to eat through a wall as to fill a hall.
    let floor = covered(&map.floor).min(shape.len() as i32 * 2 / 3);
    3 * covered(&ground.firm) + 2 * older + off_map - floor
}

/// From one edge of the map to the opposite one, past `through`. Returns a window of the map, and the
/// outline in its cells.
pub fn river(
    map: &Map,
    ground: &Ground,
    width: i32,
    through: Pos,
    rng: &mut Stream,
) -> (Rect, CellSet) {
    // It mostly crosses the map by the shorter way.
    let flows_down = rng.range(1, map.size().width + map.size().height) <= map.size().width;
    let course = Course::new(map.size(), flows_down, width, through, rng);
    let lanes = course.cheapest_lanes(map, ground);

    let mut slices = Vec::with_capacity(lanes.len());
    for x in 0..lanes.len() {
        // Each is as wide as itself and the one before together, so that a narrow river is not
        // broken at its bends.
        let before = course.slice(x.saturating_sub(1), lanes[x.saturating_sub(1)]);
        let both = course.slice(x, lanes[x]).union(before).transposed_if(flows_down);
        slices.push(Rect { x: both.right() - 1, width: 1, ..both }.transposed_if(flows_down));
    }

    let window = slices.iter().copied().reduce(Rect::union).unwrap_or_default().grown(MARGIN);
    let mut shape = CellSet::new(Size::new(window.width, window.height));
    for slice in slices {
        shape.insert_rect(slice.moved(window.origin() * -1));
    }
    (window, shape)
}

/// The line that a river would like to follow. One that flows down is worked out as if it flowed
/// across, with x and y swapped.
struct Course {
    flows_down: bool,
    width: i32,
    /// The map's interior. Rows and columns count from its corner.
    area: Rect,
    /// The row for each column.
    rows: Vec<i32>,
    /// The rows that it should stay between.
    top: i32,
    bottom: i32,
}

impl Course {
    fn new(map: Size, flows_down: bool, width: i32, through: Pos, rng: &mut Stream) -> Self {
        let area = map.interior().transposed_if(flows_down);
        let through = Rect::cell(through).transposed_if(flows_down).origin() - area.origin();
        let mut rows = meander(area.width as usize, rng);
        let shift = through.y - rows[through.x as usize];
        // It turns back before the map's sides, where it would run through rock and cross nothing.
        let top = (area.height / 5).min(through.y);
        let bottom = (area.height - 1 - area.height / 5).max(through.y);
        for row in &mut rows {
            let wanted = *row + shift;
            let mirrored = 2 * wanted.clamp(top, bottom) - wanted;
            *row = mirrored.clamp(top, bottom);
        }
        Self { flows_down, width, area, rows, top, bottom }
    }

    fn row_at(&self, x: usize, lane: usize) -> i32 {
        self.rows[x] + lane as i32 - SWERVE
    }

    /// The map's cells across the river at one column, if it takes this lane there.
    fn slice(&self, x: usize, lane: usize) -> Rect {
        let middle = self.area.origin() + Pos::new(x as i32, self.row_at(x, lane));
        Rect::new(middle.x, middle.y - self.width / 2, 1, self.width).transposed_if(self.flows_down)
    }

    /// The lane for each column of the cheapest line that keeps near the course and clear of what is
    /// firm. It is found by dynamic programming, a column at a time.
    fn cheapest_lanes(&self, map: &Map, ground: &Ground) -> Vec<usize> {
        // Of the cheapest line so far that ends in each lane.
        let mut costs = [0; LANES];
        let mut came_from: Vec<[usize; LANES]> = Vec::with_capacity(self.rows.len());
        for x in 0..self.rows.len() {
            let cost_via = |before: usize, lane: usize| costs[before] + i32::from(before != lane);
            // A step changes by at most one lane.
            let before: [usize; LANES] = array::from_fn(|lane| {
                let near = lane.saturating_sub(1)..(lane + 2).min(LANES);
                near.min_by_key(|&before| cost_via(before, lane)).unwrap_or(lane)
            });
            costs = array::from_fn(|lane| {
                cost_via(before[lane], lane) + self.cost_of(map, ground, x, lane)
            });
            came_from.push(before);
        }

        // Read the line back from its cheapest end.
        let mut lane = (0..LANES).min_by_key(|&lane| costs[lane]).unwrap_or(0);
        let mut lanes = vec![0; self.rows.len()];
        for x in (0..lanes.len()).rev() {
            lanes[x] = lane;
            lane = came_from[x][lane];
        }
        // Changing lanes costs, so no line does it to get into the first column.
        debug_assert_eq!(lane, lanes[0]);
        lanes
    }

    fn cost_of(&self, map: &Map, ground: &Ground, x: usize, lane: usize) -> i32 {
        let cells = self.slice(x, lane);
        let row = self.row_at(x, lane);
        let near_the_side = (row - row.clamp(self.top, self.bottom)).abs();
        let off_course = (lane as i32 - SWERVE).abs() / 2;
        let off_map = if map.size().interior().encloses(cells) { 0 } else { OFF_MAP_COST };
        let firm = FIRM_COST * ground.firm.cells_in(cells).count() as i32;
        near_the_side + off_course + off_map + firm
    }
}

/// An offset for each step. Its slope drifts, and is drawn back to the middle.
fn meander(length: usize, rng: &mut Stream) -> Vec<i32> {
    /// The offset and the slope count in sixteenths of a cell.
    const CELL: i32 = 16;
    let mut offsets = Vec::with_capacity(length);
    let mut offset = 0;
    let mut slope = rng.range(-CELL, CELL);
    for _ in 0..length {
        slope = (slope + rng.range(-4, 4) - offset / (4 * CELL)).clamp(-CELL, CELL);
        offset += slope;
        offsets.push(offset.div_euclid(CELL));
    }
    offsets
}

/// Spreads from a cell over floor that `is_free`, ever more thinly.
pub fn patch(start: Pos, across: i32, is_free: impl Fn(Pos) -> bool, rng: &mut Stream) -> Vec<Pos> {
    if !is_free(start) {
        return Vec::new();
    }
    // No cell is kept beyond three quarters of `across`, so this holds all that are tried.
    let window = Rect::square(start, 2 * across + 3);
    let mut tried = CellSet::new(Size::new(window.width, window.height));
    tried.insert(start - window.origin());
    let mut cells = vec![start];
    let mut done = 0;
    while let Some(&cell) = cells.get(done) {
        done += 1;
        for side in cell.sides() {
            if tried.contains(side - window.origin()) || !is_free(side) {
                continue;
            }
            debug_assert!(window.contains(side));
            // A cell gets one draw, however many of its neighbours are kept.
            tried.insert(side - window.origin());
            // In quarters of a cell. Each cell draws its own, which frays the edge.
            let radius = rng.range(across, 3 * across);
            if 16 * side.distance_squared(start) <= radius * radius {
                cells.push(side);
            }
        }
    }
    cells
}
