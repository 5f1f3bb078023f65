//! Binary space partition: split the map until its plots are room-sized, then join sister plots.

use std::ops::{Range, RangeInclusive};

use super::context::{Basics, LayoutContext, check_room_sizes, in_layout};
use super::fixed::{self, FixedRoom, somewhere_in};
use super::obstacles::{Obstacles, link_if_direct};
use super::room_shapes::RoomShapes;
use crate::connect::corridor::Style;
use crate::connect::{JoinHints, sockets};
use crate::error::{Result, Unmet};
use crate::grid::{Direction, Rect, Size};
use crate::limits::{Limit, Share};
use crate::model::{Link, LinkKind, Map, Opening};
use crate::rng::Stream;
use crate::template::{Template, TemplateBudget, TemplateSet};

#[derive(Clone, Debug, PartialEq)]
pub struct Bsp {
    pub room_min: i32,
    pub room_max: i32,
    pub room_shapes: RoomShapes,
    pub padding: i32,
    pub templates: Vec<Template>,
    pub template_share: Share,
}

impl Default for Bsp {
    fn default() -> Self {
        Self {
            room_min: 4,
            room_max: 13,
            room_shapes: RoomShapes::default(),
            padding: 3,
            templates: Vec::new(),
            template_share: Share::percent(30),
        }
    }
}

impl Bsp {
    pub const PADDING: Limit = Limit::new("padding", 1, 64);

    pub(super) fn prepare(&self, basics: &Basics) -> Result<TemplateSet> {
        Self::PADDING.check(self.padding).map_err(in_layout)?;
        check_room_sizes(basics, self.room_min, self.room_max)?;
        TemplateSet::new(&self.templates, basics.movement).map_err(in_layout)
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        let budget = context.budget(rng);
        let fixed =
            fixed::place(context, &budget, (self.room_min, self.room_max), self.padding, rng)?;
        let sides =
            context.templates.shapes().map(|shape| shape.extent.width.max(shape.extent.height));
        let corridor_width = context.basics.corridor_width;
        // The side of a plot that holds the largest template with its lane, beside a small room.
        let template_plot =
            sides.max().map(|side| side + 2 * corridor_width + self.room_min + self.padding);
        let backwards = [rng.coin(), rng.coin()];
        let mut partition = Partition {
            bsp: self,
            obstacles: context.obstacles,
            backwards,
            corridor_width,
            centres_doors: context.basics.options.centred_doors,
            budget,
            map,
            rng,
            plots: Vec::new(),
            joins: Vec::new(),
        };
        partition.fill(partition.map.size().interior(), fixed, template_plot);

        // Straight corridors go first, so that routed ones can keep clear of them.
        let mut joins = partition.joins;
        let mut digger = context.basics.digger(Style::Routed);
        sockets::lead_ways_out(map, context.way_in(), &mut digger);
        if context.templates.has_sockets() {
            for join in &mut joins {
                join.straight.take_if(|corridor| map.is_sealed(*corridor));
            }
        }
        for &Join { rooms: (from, to), straight } in &joins {
            if let Some(corridor) = straight.filter(|&it| !context.obstacles.touch(it)) {
                map.dig_link(Link { from, to, kind: LinkKind::Planned }, &[corridor]);
            }
        }
        for join in joins.iter().filter(|join| join.straight.is_none()) {
            link_if_direct(map, join.rooms, &mut digger, rng);
        }
        Ok(JoinHints::repaired_by((!map.templates.is_empty()).then_some(Style::Routed)))
    }
}

struct Partition<'a> {
    bsp: &'a Bsp,
    obstacles: &'a Obstacles,
    /// Whether rooms are numbered from the right, and from the bottom: any corner may be the entrance.
    backwards: [bool; 2],
    corridor_width: i32,
    centres_doors: bool,
    budget: TemplateBudget<'a>,
    map: &'a mut Map,
    rng: &'a mut Stream,
    /// The plot in which each room lies.
    plots: Vec<Rect>,
    joins: Vec<Join>,
}

struct Join {
    rooms: (usize, usize),
    /// With none, the corridor is routed.
    straight: Option<Rect>,
}

impl Partition<'_> {
    /// Returns the rooms that it made. Each branch gets one chance of a template, once its plot is
    /// no larger than `template_plot`.
    fn fill(
        &mut self,
        plot: Rect,
        mut fixed: Vec<FixedRoom>,
        mut template_plot: Option<i32>,
    ) -> Range<usize> {
        let first = self.map.rooms.len();
        if self.obstacles.areas.iter().any(|area| area.encloses(plot)) {
            return first..first;
        }
        let longest = plot.width.max(plot.height);
        if fixed.is_empty()
            && template_plot.take_if(|side| longest <= self.bsp.room_max.max(*side)).is_some()
        {
            fixed.extend(self.maybe_template(plot));
        }
        let Some((across_y, cut)) = self.choose_cut(plot, &fixed) else {
            self.add_rooms(plot, &fixed);
            return first..self.map.rooms.len();
        };
        // Transposed, every cut is one between columns.
        let whole = plot.transposed_if(across_y);
        let far_start = cut + self.bsp.padding;
        let near = Rect { width: cut - whole.x, ..whole }.transposed_if(across_y);
        let far = Rect { x: far_start, width: whole.right() - far_start, ..whole }
            .transposed_if(across_y);
        let (near_fixed, far_fixed) =
            fixed.into_iter().partition(|room| near.encloses(room.footprint));
        let near_rooms;
        let far_rooms;
        if self.backwards[usize::from(across_y)] {
            far_rooms = self.fill(far, far_fixed, template_plot);
            near_rooms = self.fill(near, near_fixed, template_plot);
        } else {
            near_rooms = self.fill(near, near_fixed, template_plot);
            far_rooms = self.fill(far, far_fixed, template_plot);
        }
        self.join(near_rooms, far_rooms, across_y, cut);
        first..self.map.rooms.len()
    }

    fn maybe_template(&mut self, plot: Rect) -> Option<FixedRoom> {
        let corridor_width = self.corridor_width;
        if !self.rng.chance(self.bsp.template_share) {
            return None;
        }
        let plot = self.obstacles.trimmed(plot, self.bsp.room_min)?;
        let interior = self.map.size().interior();
        // Another plot would lie before an outside door.
        let is_at_edge = |door: Opening| interior.edge(door.facing).overlaps(plot);
        let shape = self.budget.draw(self.rng, |shape| {
            fixed::fits(shape, plot, corridor_width) && shape.outside_doors().all(is_at_edge)
        })?;
        self.budget.take(shape);
        Some(FixedRoom::template_within(shape, plot, corridor_width, self.rng))
    }

    /// Whether the cut divides the rows, and the first row or column of its padding.
    fn choose_cut(&mut self, plot: Rect, fixed: &[FixedRoom]) -> Option<(bool, i32)> {
        // Cutting the longer side first keeps the plots near to square.
        let is_tall = plot.height > plot.width;
        for across_y in [is_tall, !is_tall] {
            if let Some(cut) = self.draw_cut(plot, fixed, across_y) {
                return Some((across_y, cut));
            }
        }
        None
    }

    /// None if the plot is small enough that way, or every cut would cross a fixed room.
    fn draw_cut(&mut self, plot: Rect, fixed: &[FixedRoom], across_y: bool) -> Option<i32> {
        let Bsp { room_min, room_max, padding, .. } = *self.bsp;
        let plot = plot.transposed_if(across_y);
        // Each half must still hold the smallest room.
        let first = plot.x + room_min;
        let last = plot.right() - room_min - padding;
        if fixed.is_empty() {
            if plot.width <= room_max || first > last {
                return None;
            }
            // Cuts near the middle keep the tree shallow on a large map.
            let margin = ((last - first) / 4 - room_max).max(0);
            let cut = self.rng.range(first + margin, last - margin);
            return Some(self.beside_an_obstacle(cut, first..=last, plot, across_y));
        }
        let misses = |cut: i32, room: &FixedRoom| {
            let footprint = room.footprint.transposed_if(across_y);
            footprint.right() <= cut || cut + padding <= footprint.x
        };
        let cuts: Vec<i32> =
            (first..=last).filter(|&cut| fixed.iter().all(|room| misses(cut, room))).collect();
        self.rng.pick(&cuts)
    }

    /// Moves a cut to the edge of an obstacle, if it would leave a strip too thin for a room beside
    /// that. `plot` is transposed.
    fn beside_an_obstacle(
        &self,
        cut: i32,
        allowed: RangeInclusive<i32>,
        plot: Rect,
        across_y: bool,
    ) -> i32 {
        let Bsp { room_min, padding, .. } = *self.bsp;
        let areas = self.obstacles.areas.iter().map(|area| area.transposed_if(across_y));
        let edges =
            areas.filter(|it| it.overlaps(plot)).flat_map(|it| [it.x, it.right() - padding]);
        let near =
            edges.filter(|edge| allowed.contains(edge) && (edge - cut).abs() < room_min + padding);
        near.min_by_key(|edge| (edge - cut).abs()).unwrap_or(cut)
    }

    /// Gives a plot that is cut no further its fixed rooms, or else one that nearly fills what the
    /// obstacles leave of it.
    fn add_rooms(&mut self, plot: Rect, fixed: &[FixedRoom]) {
        if fixed.is_empty()
            && let Some(plot) = self.obstacles.trimmed(plot, self.bsp.room_min)
        {
            let Bsp { room_min, room_max, .. } = *self.bsp;
            let mut side = |space: i32| {
                let max = space.min(room_max);
                self.rng.range(room_min.max(max - max / 3), max)
            };
            let size = Size::new(side(plot.width), side(plot.height));
            self.map.add_room(somewhere_in(plot, size, self.rng));
        }
        for (index, fixed_room) in fixed.iter().enumerate() {
            let room = fixed_room.add_to(self.map);
            // No cut lies between the rooms of one plot, so nothing else would join them.
            if index > 0 {
                self.joins.push(Join { rooms: (room - 1, room), straight: None });
            }
        }
        self.plots.resize(self.map.rooms.len(), plot);
    }

    /// Joins the two rooms that face each other most closely across the cut.
    fn join(&mut self, near: Range<usize>, far: Range<usize>, across_y: bool, cut: i32) {
        let plot = |room: usize| self.plots[room].transposed_if(across_y);
        let bounds = |room: usize| self.map.rooms[room].bounds.transposed_if(across_y);
        let mut near = near.filter(|&room| plot(room).right() == cut).peekable();
        let mut far = far.filter(|&room| plot(room).x == cut + self.bsp.padding).peekable();
        // Both lists run along the cut in order, so one walk meets every facing pair.
        let mut best = None;
        while let (Some(&a), Some(&b)) = (near.peek(), far.peek()) {
            let between = bounds(a).intersection(bounds(b));
            let is_straight =
                between.height >= self.corridor_width && self.is_plain(a) && self.is_plain(b);
            let at_corner = between.height < self.corridor_width + 2;
            // Best is a straight corridor, then one that keeps off the corners, then a short one.
            let cost = (!is_straight, at_corner, -between.width - between.height.min(0));
            if best.is_none_or(|(min, _, _)| cost < min) {
                best = Some((cost, (a, b), between));
            }
            // The plot that ends first can face no further one.
            if self.end_along_cut(a, across_y) < self.end_along_cut(b, across_y) {
                near.next();
            } else {
                far.next();
            }
        }
        let Some(((is_crooked, at_corner, _), rooms, between)) = best else { return };
        let mut straight = None;
        if !is_crooked {
            let inset = i32::from(!at_corner);
            let first = between.y + inset;
            let last = between.bottom() - inset - self.corridor_width;
            // The rooms lie apart, so their intersection's width is the gap, negated.
            let at = |y: i32| Rect::new(between.right(), y, -between.width, self.corridor_width);
            let mut corridor = at(self.rng.range(first, last));
            if self.centres_doors {
                // The drawn place wins a tie, so it stays if no other meets a middle.
                let places = [corridor].into_iter().chain((first..=last).map(at));
                let doors_off_middle = |place: &Rect| {
                    let is_off = |room| bounds(room).off_middle(*place, Direction::East) > 0;
                    i32::from(is_off(rooms.0)) + i32::from(is_off(rooms.1))
                };
                corridor = places.min_by_key(doors_off_middle).unwrap_or(corridor);
            }
            straight = Some(corridor.transposed_if(across_y));
        }
        self.joins.push(Join { rooms, straight });
    }

    /// Whether a straight corridor may meet the room: it is no template, and alone in its plot.
    fn is_plain(&self, room: usize) -> bool {
        let shares_plot = |other: usize| self.plots.get(other) == Some(&self.plots[room]);
        self.map.template_of(room).is_none()
            && !shares_plot(room + 1)
            && !shares_plot(room.wrapping_sub(1))
    }

    /// Grows in the order in which rooms are numbered.
    fn end_along_cut(&self, room: usize, across_y: bool) -> i32 {
        let plot = self.plots[room].transposed_if(across_y);
        if self.backwards[usize::from(!across_y)] { -plot.y } else { plot.bottom() }
    }
}
