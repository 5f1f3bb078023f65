//! Collision and occlusion as a few merged boxes.

use super::gauge::Gauge;
use super::site::{Site, Stairway};
use super::slot::turns_to;
use crate::grid::triangles::{Bounds, Point, X, Z, sum, towards, turned};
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
    /// The corners of each wedge under a flight, since no character climbs true steps unaided.
    pub ramps: Vec<[Point; 6]>,
    /// Rectangles that hide what lies behind them.
    pub screens: Vec<[Point; 4]>,
}

impl Solids {
    pub fn of_sites(sites: &[Site], gauge: &Gauge) -> Self {
        let (whole, halves): (Vec<Site>, Vec<Site>) = sites.iter().partition(|it| it.cut.is_none());
        let mut solids = Self::of_whole_sites(&whole, gauge);
        for (site, side) in halves.iter().filter_map(|site| Some((site, site.cut?))) {
            let (axis, cell) =
                if side.is_horizontal() { (X, site.cell.x) } else { (Z, site.cell.y) };
            let middle = (cell as f32 + 0.5) * gauge.cell_size;
            let cut = |mut point: Point| {
                if (point[axis] - middle) * towards(side)[axis] > 0.0 {
                    point[axis] = middle;
                }
                point
            };
            let cut_box = |it: Bounds| Bounds { min: cut(it.min), max: cut(it.max) };
            let uncut = Self::of_whole_sites(&[*site], gauge);
            solids.boxes.extend(uncut.boxes.into_iter().map(cut_box));
            solids.barriers.extend(uncut.barriers.into_iter().map(cut_box));
            solids.screens.extend(uncut.screens.into_iter().map(|screen| screen.map(cut)));
        }
        solids
    }

    fn of_whole_sites(sites: &[Site], gauge: &Gauge) -> Self {
        let (mut solids, size, height) = (Self::default(), gauge.cell_size, gauge.wall_height);
        let areas = |is_wanted: &dyn Fn(&Site) -> bool| {
            rectangles(sites.iter().filter(|site| is_wanted(site)).map(|site| site.cell))
        };
        let over = |area: Rect, bottom: f32, top: f32| Bounds {
            min: [area.x as f32 * size, bottom, area.y as f32 * size],
            max: [area.right() as f32 * size, top, area.bottom() as f32 * size],
        };
        for area in areas(&|site| site.has_floor) {
            solids.boxes.push(over(area, -SLAB * size, 0.0));
        }
        for area in areas(&|site| site.has_floor && site.feature.is_none()) {
            let Bounds { min: [x, y, z], max: [far_x, _, far_z] } = over(area, -THIN * size, 0.0);
            solids.screens.push([[x, y, z], [far_x, y, z], [far_x, y, far_z], [x, y, far_z]]);
        }
        if let Some(drop) = gauge.ceiling_drop {
            let (bottom, top) = (height - drop.max(SLAB * size), height - THIN * size);
            let slabs = areas(&|site| site.has_ceiling).into_iter();
            solids.boxes.extend(slabs.map(|area| over(area, bottom, top)));
        }
        let blocked = areas(&|site| site.is_blocked).into_iter();
        solids.barriers.extend(blocked.map(|area| over(area, 0.0, top_of_boxes(gauge))));
        for side in Direction::ALL {
            for run in areas(&|site| site.walls.contains(side)) {
                solids.add_wall(Edge::new(run, side, gauge), gauge);
            }
            for run in areas(&|site| site.railings.contains(side)) {
                let edge = Edge::new(run, side, gauge);
                solids.barriers.push(edge.whole(0.0, top_of_boxes(gauge), THIN * size));
            }
        }
        sites.iter().for_each(|site| solids.add_posts_and_doorways(site, gauge));
        solids
    }

    pub fn of_stairway(stairway: Stairway, gauge: &Gauge) -> Self {
        let Stairway { steps, facing, leads_down, is_dead_end } = stairway;
        let (height, thin) = (gauge.wall_height, THIN * gauge.cell_size);
        let foot = if leads_down { -height } else { 0.0 };
        let edge = |side| Edge::new(steps, side, gauge);
        let (head, end) = (edge(facing.opposite()), edge(facing));
        let [high, under, low] = [head.ends(foot + height), head.ends(foot), end.ends(foot)];
        let ramp = [high[0], high[1], under[0], under[1], low[0], low[1]];

        let sides = [1, 3].map(|turns| edge(facing.turned(turns)));
        let mut barriers =
            sides.map(|it| it.whole(foot, foot + top_of_boxes(gauge), thin)).to_vec();
        if is_dead_end && leads_down {
            barriers.push(end.whole(foot, 0.0, thin));
        } else if is_dead_end {
            let round = [&head, &sides[0], &sides[1]];
            barriers.extend(round.map(|edge| edge.whole(top_of_boxes(gauge), 2.0 * height, thin)));
        }
        Self { ramps: vec![ramp], barriers, ..Self::default() }
    }

    fn add_wall(&mut self, edge: Edge, gauge: &Gauge) {
        if gauge.wall_depth.is_some() {
            self.boxes.push(edge.whole(0.0, top_of_boxes(gauge), depth_of_boxes(gauge)));
            let ([a, b], [d, c]) = (edge.ends(0.0), edge.ends(gauge.wall_height));
            self.screens.push([a, b, c, d]);
        }
    }

    fn add_posts_and_doorways(&mut self, site: &Site, gauge: &Gauge) {
        let (cell, top, depth) =
            (Rect::cell(site.cell), top_of_boxes(gauge), depth_of_boxes(gauge));
        let reach = gauge.post_reach;
        for corner in site.posts.iter().filter(|_| reach > 0.0) {
            let [_, at] = Edge::new(cell, corner, gauge).ends(0.0);
            let post = Bounds { min: [-reach, 0.0, -reach], max: [reach, top, reach] };
            self.boxes.push(post.placed(0, at));
        }
        let Some((width, height)) = gauge.opening else { return };
        for edge in site.doorways.iter().map(|side| Edge::new(cell, side, gauge)) {
            if width < edge.reach {
                self.boxes.push(edge.part([-edge.reach, -width], [0.0, top], depth));
                self.boxes.push(edge.part([width, edge.reach], [0.0, top], depth));
            }
            if height < top {
                self.boxes.push(edge.part([-width, width], [height, top], depth));
            }
        }
    }
}

/// Within the floor above, so that nobody trips on the walls below.
fn top_of_boxes(gauge: &Gauge) -> f32 {
    gauge.wall_height - THIN * gauge.cell_size
}

fn depth_of_boxes(gauge: &Gauge) -> f32 {
    gauge.wall_depth.map_or(0.0, |(thinnest, _)| thinnest).max(THIN * gauge.cell_size)
}

/// One side of a rectangle of cells.
#[derive(Clone, Copy)]
struct Edge {
    middle: Point,
    quarter_turns: u8,
    /// Half its length.
    reach: f32,
}

impl Edge {
    fn new(area: Rect, side: Direction, gauge: &Gauge) -> Self {
        let (row, half) = (area.edge(side), gauge.cell_size / 2.0);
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
