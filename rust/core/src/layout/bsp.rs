//! Binary space partition: split until the pieces are room-sized, then join sister pieces.

use std::ops::Range;

use super::context::{Basics, LayoutContext, check_room_sizes, in_layout};
use super::fixed::{self, FixedRoom, somewhere_in};
use super::room_shapes::RoomShapes;
use crate::connect::JoinHints;
use crate::connect::corridor::Style;
use crate::error::{Result, Unmet};
use crate::grid::{Rect, Size};
use crate::limits::{Limit, Share};
use crate::model::{Link, LinkKind, Map};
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
        let template_plot =
            sides.max().map(|side| side + 2 * corridor_width + self.room_min + self.padding);
        let backwards = [rng.coin(), rng.coin()];
        let mut partition = Partition {
            bsp: self,
            backwards,
            corridor_width,
            budget,
            map,
            rng,
            plots: Vec::new(),
            joins: Vec::new(),
        };
        partition.fill(partition.map.size().interior(), fixed, template_plot);

        // Straight corridors go first, so that routed ones can keep clear of them.
        let (joins, mut digger) = (partition.joins, context.basics.digger(Style::Routed));
        for &((from, to), straight) in &joins {
            if let Some(corridor) = straight {
                map.dig_link(Link { from, to, kind: LinkKind::Planned }, &[corridor]);
            }
        }
        for (pair, _) in joins.into_iter().filter(|(_, straight)| straight.is_none()) {
            digger.link(map, pair, LinkKind::Planned, rng);
        }
        Ok(JoinHints::repaired_by((!map.templates.is_empty()).then_some(Style::Routed)))
    }
}

struct Partition<'a> {
    bsp: &'a Bsp,
    /// Whether rooms are numbered from the right, and from the bottom: any corner may be the entrance.
    backwards: [bool; 2],
    corridor_width: i32,
    budget: TemplateBudget<'a>,
    map: &'a mut Map,
    rng: &'a mut Stream,
    /// The piece in which each room lies.
    plots: Vec<Rect>,
    /// Two rooms, and the straight corridor between them if there is one.
    joins: Vec<((usize, usize), Option<Rect>)>,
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
        let longest = plot.width.max(plot.height);
        if fixed.is_empty()
            && template_plot.take_if(|side| longest <= self.bsp.room_max.max(*side)).is_some()
        {
            fixed.extend(self.maybe_template(plot));
        }
        let Some((across_y, cut)) = self.choose_cut(plot, &fixed) else {
            self.furnish(plot, &fixed);
            return first..self.map.rooms.len();
        };
        let whole = plot.transposed_if(across_y);
        let far_start = cut + self.bsp.padding;
        let near = Rect { width: cut - whole.x, ..whole }.transposed_if(across_y);
        let far = Rect { x: far_start, width: whole.right() - far_start, ..whole }
            .transposed_if(across_y);
        let (near_fixed, far_fixed) =
            fixed.into_iter().partition(|piece| near.encloses(piece.footprint));
        let (near_rooms, far_rooms) = if self.backwards[usize::from(across_y)] {
            let far_rooms = self.fill(far, far_fixed, template_plot);
            (self.fill(near, near_fixed, template_plot), far_rooms)
        } else {
            (self.fill(near, near_fixed, template_plot), self.fill(far, far_fixed, template_plot))
        };
        self.join(near_rooms, far_rooms, across_y, cut);
        first..self.map.rooms.len()
    }

    fn maybe_template(&mut self, plot: Rect) -> Option<FixedRoom> {
        let corridor_width = self.corridor_width;
        if !self.rng.chance(self.bsp.template_share) {
            return None;
        }
        let shape = self.budget.draw(self.rng, |shape| fixed::fits(shape, plot, corridor_width))?;
        self.budget.take(shape);
        Some(FixedRoom::template_within(shape, plot, corridor_width, self.rng))
    }

    /// Whether the cut divides the rows, and the first row or column of its padding.
    fn choose_cut(&mut self, plot: Rect, fixed: &[FixedRoom]) -> Option<(bool, i32)> {
        let Bsp { room_min, room_max, padding, .. } = *self.bsp;
        let is_tall = plot.height > plot.width;
        [is_tall, !is_tall].into_iter().find_map(|across_y| {
            let plot = plot.transposed_if(across_y);
            let (first, last) = (plot.x + room_min, plot.right() - room_min - padding);
            if fixed.is_empty() {
                // Cuts near the middle keep the tree shallow on a large map.
                let margin = ((last - first) / 4 - room_max).max(0);
                let splits = plot.width > room_max && first <= last;
                return splits.then(|| (across_y, self.rng.range(first + margin, last - margin)));
            }
            let spares = |cut: i32, piece: &FixedRoom| {
                let footprint = piece.footprint.transposed_if(across_y);
                footprint.right() <= cut || cut + padding <= footprint.x
            };
            let cuts: Vec<i32> = (first..=last)
                .filter(|&cut| fixed.iter().all(|piece| spares(cut, piece)))
                .collect();
            Some((across_y, self.rng.pick(&cuts)?))
        })
    }

    fn furnish(&mut self, plot: Rect, fixed: &[FixedRoom]) {
        if fixed.is_empty() {
            let Bsp { room_min, room_max, .. } = *self.bsp;
            let mut side = |space: i32| {
                let max = space.min(room_max);
                self.rng.range(room_min.max(max - max / 3), max)
            };
            let size = Size::new(side(plot.width), side(plot.height));
            self.map.add_room(somewhere_in(plot, size, self.rng));
        }
        for (index, piece) in fixed.iter().enumerate() {
            let room = piece.add_to(self.map);
            self.joins.extend((index > 0).then(|| ((room - 1, room), None)));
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
            let is_plain = |room: usize| {
                let is_alone = |other: Option<&Rect>| other != Some(&self.plots[room]);
                self.map.template_of(room).is_none()
                    && is_alone(self.plots.get(room + 1))
                    && is_alone(self.plots.get(room.wrapping_sub(1)))
            };
            let is_straight = between.height >= self.corridor_width && is_plain(a) && is_plain(b);
            let at_corner = between.height < self.corridor_width + 2;
            let cost = (!is_straight, at_corner, -between.width - between.height.min(0));
            if best.is_none_or(|(min, _, _)| cost < min) {
                best = Some((cost, (a, b), between));
            }
            let end = |room| {
                if self.backwards[usize::from(!across_y)] {
                    -plot(room).y
                } else {
                    plot(room).bottom()
                }
            };
            if end(a) < end(b) {
                near.next()
            } else {
                far.next()
            };
        }
        let Some(((is_crooked, at_corner, _), pair, between)) = best else { return };
        let straight = (!is_crooked).then(|| {
            let inset = i32::from(!at_corner);
            let y =
                self.rng.range(between.y + inset, between.bottom() - inset - self.corridor_width);
            Rect::new(between.right(), y, -between.width, self.corridor_width)
                .transposed_if(across_y)
        });
        self.joins.push((pair, straight));
    }
}
