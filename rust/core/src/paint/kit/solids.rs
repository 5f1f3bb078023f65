//! Collision and occlusion as a few merged boxes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cell::{KitCell, along};
use super::choices::Choices;
use super::gauge::Gauge;
use super::slot::{Slot, turns_to};
use super::stairway::Stairway;
use crate::grid::triangles::{Bounds, Point, X, Y, Z, sum, towards, turned};
use crate::grid::{Direction, Pos, Rect};
use crate::sorting::OrderBy;

/// The least that a box reaches to each side of an edge, and a floor's thickness, in cells.
const THIN: f32 = 0.025;
const SLAB: f32 = 0.05;

#[derive(Default)]
pub struct Solids {
    /// They stand in for the pieces.
    pub boxes: Vec<Bounds>,
    /// They keep bodies off water, and out of a stairwell's sides.
    pub barriers: Vec<Bounds>,
    /// The corners of what slopes: the walls and ceilings of stairs, and the ramps that stand in
    /// for their steps, since no character climbs true steps unaided.
    pub ramps: Vec<Vec<Point>>,
    /// Rectangles that hide what lies behind them.
    pub occluders: Vec<[Point; 4]>,
}

impl Solids {
    pub fn of_cells(cells: &[KitCell], choices: &Choices) -> Self {
        let mut solids = Self::default();
        let mut levels: BTreeMap<_, Vec<KitCell>> = BTreeMap::new();
        for cell in cells {
            let height = choices.heights.of(cell.cell);
            if cell.cut.is_none() && height.climbs.is_none() {
                levels.entry((height.steps, height.ceiling)).or_default().push(*cell);
            }
        }
        for cells in levels.values() {
            solids.add_level(cells, choices);
        }
        // Half cells and stairs merge with no others.
        for cell in cells {
            if cell.cut.is_some() || choices.heights.of(cell.cell).climbs.is_some() {
                solids.add_level(&[*cell], choices);
            }
        }
        solids
    }

    /// Takes cells of one height. They are built whole and at height 0, and then moved into shape.
    fn add_level(&mut self, cells: &[KitCell], choices: &Choices) {
        let gauge = &choices.gauge;
        let cell = cells[0];
        let height = choices.heights.of(cell.cell);
        let moved = |mut point: Point| {
            if let Some(side) = cell.cut {
                let (axis, middle) = cell.middle_towards(side, gauge.cell_size);
                if (point[axis] - middle) * towards(side)[axis] > 0.0 {
                    point[axis] = middle;
                }
            }
            point[Y] += height.under(point, cell.cell, gauge);
            point
        };
        let moved_box = |it: Bounds| Bounds { min: moved(it.min), max: moved(it.max) };
        let level = Self::of_level_cells(cells, height.ceiling, choices);
        if height.climbs.is_some() {
            self.ramps.extend(level.boxes.iter().map(|&it| corners_of(it).map(moved).to_vec()));
        } else {
            self.boxes.extend(level.boxes.into_iter().map(moved_box));
        }
        self.barriers.extend(level.barriers.into_iter().map(moved_box));
        self.occluders.extend(level.occluders.into_iter().map(|corners| corners.map(moved)));
    }

    fn of_level_cells(cells: &[KitCell], ceiling: i32, choices: &Choices) -> Self {
        let mut solids = Self::default();
        let gauge = &choices.gauge;
        let size = gauge.cell_size;
        let top = top_of_boxes(ceiling, gauge);
        let areas = |is_wanted: &dyn Fn(&KitCell) -> bool| {
            rectangles(cells.iter().filter(|cell| is_wanted(cell)).map(|cell| cell.cell))
        };
        let over = |area: Rect, bottom: f32, top: f32| Bounds {
            min: [area.x as f32 * size, bottom, area.y as f32 * size],
            max: [area.right() as f32 * size, top, area.bottom() as f32 * size],
        };
        for area in areas(&|cell| cell.has_floor) {
            solids.boxes.push(over(area, -SLAB * size, 0.0));
        }
        // Water and the like may be seen through.
        for area in areas(&|cell| cell.has_floor && cell.feature.is_none()) {
            let Bounds { min: [x, y, z], max: [far_x, _, far_z] } = over(area, -THIN * size, 0.0);
            solids.occluders.push([[x, y, z], [far_x, y, z], [far_x, y, far_z], [x, y, far_z]]);
        }
        if gauge.ceiling_drop.is_some() {
            for area in areas(&|cell| cell.has_ceiling) {
                solids.boxes.push(over(area, underside_of(ceiling, gauge), top));
            }
        }
        for area in areas(&|cell| cell.is_blocked) {
            solids.barriers.push(over(area, 0.0, top));
        }
        for side in Direction::ALL {
            for run in areas(&|cell| cell.walls.contains(side)) {
                solids.add_wall(RectSide::new(run, side, gauge), 0..ceiling, gauge);
            }
            for lower in 1..ceiling {
                for run in areas(&|cell| choices.lintel_span(cell, side) == (lower..ceiling)) {
                    solids.add_wall(RectSide::new(run, side, gauge), lower..ceiling, gauge);
                }
            }
            for run in areas(&|cell| cell.railings.contains(side)) {
                let edge = RectSide::new(run, side, gauge);
                solids.barriers.push(edge.whole(0.0, top_of_boxes(1, gauge), THIN * size));
            }
        }
        for cell in cells {
            solids.add_posts(cell, choices);
            solids.add_doorways(cell, choices);
            solids.add_shaft(cell, ceiling, choices);
        }
        solids
    }

    pub fn of_stairway(stairway: Stairway, choices: &Choices) -> Self {
        let Stairway { steps, facing, leads_down, is_dead_end } = stairway;
        let gauge = &choices.gauge;
        let thin = THIN * gauge.cell_size;
        let [foot, top] = stairway.heights(choices.spacing);
        let edge = |side| RectSide::new(steps, side, gauge);
        let head = edge(facing.opposite());
        let end = edge(facing);
        let ramp = [head.ends(top), head.ends(foot), end.ends(foot)].concat();

        let sides = [1, 3].map(|turns| edge(facing.turned(turns)));
        let mut barriers = sides.map(|it| it.whole(foot, top - thin, thin)).to_vec();
        // Where the other floor is not built, nobody may walk off the flight's far end.
        if is_dead_end && leads_down {
            barriers.push(end.whole(foot, 0.0, thin));
        } else if is_dead_end {
            let round = [&head, &sides[0], &sides[1]];
            barriers.extend(round.map(|it| it.whole(top - thin, top + gauge.wall_height, thin)));
        }
        Self { ramps: vec![ramp], barriers, ..Self::default() }
    }

    /// Thin, so that the flight keeps its width and nobody trips at its head.
    fn add_shaft(&mut self, cell: &KitCell, ceiling: i32, choices: &Choices) {
        let gauge = &choices.gauge;
        let thin = THIN * gauge.cell_size;
        for side in choices.shaft_sides(cell).iter() {
            let edge = RectSide::new(Rect::cell(cell.cell), side, gauge);
            let wall = edge.whole(underside_of(ceiling, gauge), choices.spacing - thin, thin);
            self.boxes.push(wall.placed(0, towards(side).map(|it| it * thin)));
        }
    }

    /// `levels` counts walls' heights from the floor.
    fn add_wall(&mut self, edge: RectSide, levels: Range<i32>, gauge: &Gauge) {
        if gauge.wall_depth.is_some() {
            let bottom = if levels.start == 0 { 0.0 } else { underside_of(levels.start, gauge) };
            let top = top_of_boxes(levels.end, gauge);
            self.boxes.push(edge.whole(bottom, top, depth_of_boxes(gauge)));
            let [a, b] = edge.ends(levels.start as f32 * gauge.wall_height);
            let [d, c] = edge.ends(levels.end as f32 * gauge.wall_height);
            self.occluders.push([a, b, c, d]);
        }
    }

    fn add_posts(&mut self, cell: &KitCell, choices: &Choices) {
        let gauge = &choices.gauge;
        for corner in cell.posts.iter() {
            let has_arms = choices.joints.contains_key(&cell.corner(corner));
            let reach = if has_arms { depth_of_boxes(gauge) } else { gauge.post_reach };
            if reach > 0.0 {
                let top = top_of_boxes(choices.heights.ceiling_at(cell.cell, corner), gauge);
                let [_, at] = RectSide::new(Rect::cell(cell.cell), corner, gauge).ends(0.0);
                let post = Bounds { min: [-reach, 0.0, -reach], max: [reach, top, reach] };
                self.boxes.push(post.placed(0, at));
            }
        }
    }

    fn add_doorways(&mut self, cell: &KitCell, choices: &Choices) {
        let gauge = &choices.gauge;
        let area = Rect::cell(cell.cell);
        for side in cell.doorways.iter().filter(|_| choices.has(Slot::Doorway)) {
            self.add_doorway(RectSide::new(area, side, gauge), gauge.opening, gauge);
        }
        for side in cell.wide_doorways.iter().filter(|_| choices.has(Slot::WideDoorway)) {
            let both = area.union(Rect::cell(cell.cell.step(along(side))));
            self.add_doorway(RectSide::new(both, side, gauge), gauge.wide_opening, gauge);
        }
    }

    /// Two jambs and a lintel, where the opening leaves space for them.
    fn add_doorway(&mut self, edge: RectSide, opening: Option<(f32, f32)>, gauge: &Gauge) {
        let Some((width, height)) = opening else { return };
        let top = top_of_boxes(1, gauge);
        let depth = depth_of_boxes(gauge);
        if width < edge.reach {
            self.boxes.push(edge.part([-edge.reach, -width], [0.0, top], depth));
            self.boxes.push(edge.part([width, edge.reach], [0.0, top], depth));
        }
        if height < top {
            self.boxes.push(edge.part([-width, width], [height, top], depth));
        }
    }
}

/// Within the floor above, so that nobody trips on the walls below.
fn top_of_boxes(ceiling: i32, gauge: &Gauge) -> f32 {
    ceiling as f32 * gauge.wall_height - THIN * gauge.cell_size
}

fn underside_of(ceiling: i32, gauge: &Gauge) -> f32 {
    let drop = gauge.ceiling_drop.unwrap_or(0.0).max(SLAB * gauge.cell_size);
    ceiling as f32 * gauge.wall_height - drop
}

fn corners_of(bounds: Bounds) -> [Point; 8] {
    let ends = [bounds.min, bounds.max];
    std::array::from_fn(|index| [X, Y, Z].map(|axis| ends[index >> axis & 1][axis]))
}

fn depth_of_boxes(gauge: &Gauge) -> f32 {
    gauge.wall_depth.map_or(0.0, |(thinnest, _)| thinnest).max(THIN * gauge.cell_size)
}

/// One side of a rectangle of cells.
#[derive(Clone, Copy)]
struct RectSide {
    middle: Point,
    quarter_turns: u8,
    /// Half its length.
    reach: f32,
}

impl RectSide {
    fn new(area: Rect, side: Direction, gauge: &Gauge) -> Self {
        let row = area.edge(side);
        let half = gauge.cell_size / 2.0;
        let middle = (row.origin() * 2 + Pos::new(row.width, row.height)).step(side);
        Self {
            middle: [middle.x as f32 * half, 0.0, middle.y as f32 * half],
            quarter_turns: turns_to(side.opposite()),
            reach: row.area() as f32 * half,
        }
    }

    /// In clockwise order round the rectangle.
    fn ends(&self, height: f32) -> [Point; 2] {
        let end = |along| sum(turned([along, height, 0.0], self.quarter_turns), self.middle);
        [end(-self.reach), end(self.reach)]
    }

    fn whole(&self, bottom: f32, top: f32, depth: f32) -> Bounds {
        self.part([-self.reach, self.reach], [bottom, top], depth)
    }

    fn part(&self, along: [f32; 2], up: [f32; 2], depth: f32) -> Bounds {
        Bounds { min: [along[0], up[0], -depth], max: [along[1], up[1], depth] }
            .placed(self.quarter_turns, self.middle)
    }
}

/// Joins cells that come row by row into runs, and equal runs of successive rows into rectangles.
fn rectangles(cells: impl Iterator<Item = Pos>) -> Vec<Rect> {
    let mut runs: Vec<Rect> = Vec::new();
    for cell in cells {
        match runs.last_mut() {
            Some(run) if run.y == cell.y && run.right() == cell.x => run.width += 1,
            _ => runs.push(Rect::cell(cell)),
        }
    }
    runs.order_by(|run| (run.x, run.width, run.y));
    let stacks = runs.chunk_by(|upper, lower| upper.moved(Pos::new(0, 1)) == *lower);
    stacks.map(|stack| Rect { height: stack.len() as i32, ..stack[0] }).collect()
}
