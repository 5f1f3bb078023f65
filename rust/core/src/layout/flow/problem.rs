//! What one level of a flow asks of the search: its graph, its rooms' forms and its pins.

use std::collections::VecDeque;
use std::rc::Rc;

use super::board::FlowBoard;
use super::door_matching::DoorNeeds;
use super::form::{Plot, RoomForm};
use super::settings::FlowLayout;
use super::templates::{TemplateAssignment, TemplatePool, prefer};
use crate::flow::{Chart, Variant};
use crate::grid::{Pos, Rect, Size};
use crate::layout::{Basics, LayoutContext, fixed};
use crate::model::{End, PinnedCell, Pins, Role, Shape};
use crate::rng::Stream;

pub struct FlowProblem<'a> {
    pub basics: &'a Basics,
    pub variant: &'a Variant,
    pub max_corridor_length: i32,
    /// The side of a usual room with its corridor.
    pub pitch: i32,
    /// None if any way may take any door.
    pub door_needs: Option<DoorNeeds>,
    assignment: TemplateAssignment<'a>,
    /// The least and the greatest side of each room, if it is generated.
    sides: Vec<(i32, i32)>,
    pins: &'a Pins,
    /// The rooms that the user has pinned, each in its place.
    pub placed: Vec<(usize, Plot)>,
    /// Each room that has a cell, and how many ways every room is from it.
    hops_to_pins: Vec<(usize, Vec<i32>)>,
}

impl<'a> FlowProblem<'a> {
    /// Fails with a template whose `min_count` the rooms cannot meet.
    pub fn new(
        layout: &FlowLayout,
        context: LayoutContext<'a>,
        chart: &Chart,
        variant: &'a Variant,
        pinned_rooms: &[usize],
        pool: &'a TemplatePool,
        rng: &mut Stream,
    ) -> Result<Self, usize> {
        let mut options = pool.options_in(variant);
        for (end, room) in [(End::Entrance, 0), (End::Boss, variant.boss)] {
            if let Some(template) = context.pins.template_of(end) {
                options[room] = vec![template];
            }
        }
        let mut placed = Vec::new();
        for (&room, pin) in pinned_rooms.iter().zip(&context.pins.placed) {
            options[room].clear();
            let form = Rc::new(RoomForm::drawn(&pin.shape));
            placed.push((room, Plot { form, origin: pin.origin }));
        }
        let equal_widths = context.basics.options.equal_door_widths;
        let mut door_needs =
            layout.door_needs(context.templates, &context.pins.placed, variant, equal_widths);
        if let Some(needs) = &mut door_needs {
            for (room, plot) in &placed {
                needs.settle(*room, &plot.form);
            }
            // Any other room is generated if no template suits it, as when none has doors enough.
            let misfits = needs.narrow(&mut options, &pool.forms, variant.boss);
            if let Some(misfit) = misfits.iter().find(|it| pool.templates[it.template].is_unique())
            {
                return Err(misfit.template);
            }
        }
        let sides = layout.sides_in(chart, variant);
        let mut problem = Self {
            basics: context.basics,
            variant,
            max_corridor_length: layout.longest_corridor(),
            pitch: layout.pitch(pool, &options, &sides) + context.basics.padding(1) - 1,
            assignment: TemplateAssignment::new(pool, options, rng)?,
            door_needs,
            sides,
            pins: context.pins,
            placed,
            hops_to_pins: Vec::new(),
        };
        for room in 0..variant.rooms.len() {
            if problem.pinned_cell(room).is_some() {
                problem.hops_to_pins.push((room, hops_to(room, variant)));
            }
        }
        Ok(problem)
    }

    pub fn placed_plot(&self, room: usize) -> Option<&Plot> {
        self.placed.iter().find(|(own, _)| *own == room).map(|(_, plot)| plot)
    }

    /// The turns of a template that the room may take, or a generated room.
    pub fn forms(
        &self,
        room: usize,
        board: &FlowBoard,
        can_enter: impl Fn(&RoomForm) -> bool,
        avoids_twins: bool,
        rng: &mut Stream,
    ) -> Vec<Rc<RoomForm>> {
        if let Some(plot) = self.placed_plot(room) {
            return vec![plot.form.clone()];
        }
        if let Some(template) = self.assignment.draw(room, board, can_enter, avoids_twins, rng) {
            let mut forms = self.assignment.pool.forms[template].clone();
            prefer(&mut forms, |form| board.suits(room, form));
            return forms;
        }
        let links = board.order.ways_round[room].len();
        let (min, max) = self.sides[room];
        // A room that many ways meet in needs long walls.
        let min = (links as i32 * (self.basics.corridor_width + 1 + self.basics.padding(1)) / 2)
            .clamp(min, max);
        let mut size = fixed::random_size(min, max, rng);
        if let Some(PinnedCell { space, .. }) = self.pinned_cell(room) {
            size = Size::new(size.width.max(space.width), size.height.max(space.height));
        }
        vec![Rc::new(RoomForm::generated(size, self.basics.corridor_width, links))]
    }

    pub fn pinned_cell(&self, room: usize) -> Option<PinnedCell> {
        if let Some(space) = self.placed_plot(room).map(Plot::inner) {
            return Some(PinnedCell { cell: space.center(), space, strip: None, lattice: 1 });
        }
        match room {
            0 => self.pins.cell_of(End::Entrance),
            _ => self.pins.cell_of(End::Boss).filter(|_| room == self.variant.boss),
        }
    }

    /// An origin at which the player can stand on this cell.
    pub fn origin_over(&self, at: PinnedCell, form: &RoomForm, rng: &mut Stream) -> Option<Pos> {
        let Some(shape) = &form.shape else {
            let body = at.space;
            let slack = Pos::new(form.inner.width - body.width, form.inner.height - body.height);
            // Off the walls if there is space, so that it is in no doorway.
            let inset = |slack: i32, rng: &mut Stream| {
                if slack > 1 { rng.range(1, slack - 1) } else { rng.range(0, slack) }
            };
            return Some(body.origin() - Pos::new(inset(slack.x, rng), inset(slack.y, rng)));
        };
        Some(at.cell - rng.pick(&self.pin_places(shape, at))?)
    }

    pub fn meets_its_pin(&self, room: usize, plot: &Plot) -> bool {
        self.pinned_cell(room).is_none_or(|at| match &plot.form.shape {
            Some(shape) => self.pin_places(shape, at).contains(&(at.cell - plot.origin)),
            None => plot.inner().grown(-1).encloses(at.space),
        })
    }

    /// Rooms that meet door to door may form a lattice. It must be free to slide until the boss's
    /// pinned cell is in no wall, so the way in cannot keep to its `@`.
    fn pin_places(&self, shape: &Shape, at: PinnedCell) -> Vec<Pos> {
        let must_slide = self.max_corridor_length == 0
            && self.pins.cell_of(End::Boss).is_some()
            && at.strip.is_none();
        if must_slide && shape.role == Role::Entrance {
            return shape.standable.clone();
        }
        fixed::pin_places(shape, at.strip, self.basics.options)
    }

    /// The rooms that will lie on a stair, and the space that others must leave each.
    pub fn reserves(&self, root: usize) -> impl Iterator<Item = (usize, Rect)> {
        let side = if self.max_corridor_length == 0 { 1 } else { self.pitch / 2 };
        let ends = [(End::Entrance, 0), (End::Boss, self.variant.boss)];
        ends.into_iter().filter(move |&(_, room)| room != root).filter_map(move |(end, room)| {
            let at = self.pins.cell_of(end)?;
            Some((room, Rect::square(at.cell, side).union(at.space)))
        })
    }

    /// The nearest pinned cell that the room is on the way to, and how many ways off that is.
    pub fn pin_ahead(&self, room: usize, board: &FlowBoard) -> Option<(Pos, i32)> {
        // Only the room that is nearest to a pin so far must head for it.
        let is_ahead = |hops: &[i32]| {
            !(0..hops.len()).any(|other| hops[other] < hops[room] && board.is_reached(other))
        };
        let ahead = self.hops_to_pins.iter().filter(|(_, hops)| is_ahead(hops));
        let (pinned, hops) = ahead.min_by_key(|(_, hops)| hops[room])?;
        Some((self.pinned_cell(*pinned)?.cell, hops[room]))
    }
}

/// By ways of any kind.
pub fn hops_to(goal: usize, variant: &Variant) -> Vec<i32> {
    let mut hops = vec![-1; variant.rooms.len()];
    hops[goal] = 0;
    let mut queue = VecDeque::from([goal]);
    while let Some(room) = queue.pop_front() {
        for way in variant.ways.iter().filter(|way| way.from == room || way.to == room) {
            let next = way.from + way.to - room;
            if hops[next] < 0 {
                hops[next] = hops[room] + 1;
                queue.push_back(next);
            }
        }
    }
    debug_assert!(hops.iter().all(|&count| count >= 0), "the proof found the rooms connected");
    hops
}
