//! Hangs rooms on the open doors of those that stand.

use std::ops::Range;

use super::provisions::Provisions;
use super::settings::Prefab;
use super::site::{Building, Gaps, OpenDoor, Site, kept_out};
use crate::connect::JoinHints;
use crate::error::Unmet;
use crate::grid::Rect;
use crate::interrupt::checkpoint;
use crate::layout::context::LayoutContext;
use crate::model::{Link, LinkKind, Map, Role, Shape};
use crate::rng::Stream;
use crate::sorting::OrderBy;
use crate::template::TemplateBudget;

/// Rooms that are tried at an open door before it is left shut.
pub(super) const TRIES_A_DOOR: usize = 12;
/// With fewer open doors than this, a dead end could stop the growth.
const FEW_DOORS: usize = 3;
/// Rooms that are built at a door and taken back, since their required doors could not be joined.
const GOES_A_DOOR: usize = 3;
/// With more required doors waiting, their rooms would wall each other in.
const MANY_LOOSE_DOORS: usize = 5;

/// The boss's room, or one of a template's `min_count`.
pub(super) struct RequiredRoom {
    pub template: usize,
    /// None while it does not stand.
    pub room: Option<usize>,
}

pub(crate) struct Growth<'a, 'b> {
    pub(super) prefab: &'a Prefab,
    pub(super) context: LayoutContext<'a>,
    pub budget: TemplateBudget<'a>,
    pub(super) site: Site,
    /// No room is built here.
    pub keep_out: Option<Rect>,
    pub(super) rng: &'b mut Stream,
    pub(super) required: Vec<RequiredRoom>,
    pub(super) max_rooms: usize,
    pub(super) provisions: Provisions,
    pub(super) has_required_doors: bool,
    /// The cells that even the smallest room needs before a door.
    pub(super) porch_depth: i32,
}

impl<'a, 'b> Growth<'a, 'b> {
    pub fn new(prefab: &'a Prefab, context: LayoutContext<'a>, rng: &'b mut Stream) -> Self {
        let set = context.templates;
        let sides = set.usable_shapes().map(|shape| shape.extent.width.min(shape.extent.height));
        Self {
            prefab,
            context,
            budget: context.budget(rng),
            provisions: Provisions::new(prefab, context, rng),
            site: Site::new(
                context.basics.size,
                Gaps::new(prefab, context.basics),
                &[],
                &kept_out(context.pins),
            ),
            keep_out: None,
            rng,
            required: Vec::new(),
            max_rooms: 0,
            has_required_doors: set.has_socket(|socket| socket.is_required)
                || context.pins.placed.iter().any(|pin| pin.shape.required_door_count() > 0),
            porch_depth: (sides.min().unwrap_or(0) - 2).max(1),
        }
    }

    /// Puts the rooms that stand on the map.
    pub fn carve(self, map: &mut Map) -> JoinHints {
        let options = self.context.basics.options;
        let buildings = &self.site.buildings;
        for (to, building) in buildings.iter().enumerate() {
            map.add_template(&building.shape, building.origin);
            if let Some(joint) = building.parent {
                let link = Link { from: joint.from.room, to, kind: LinkKind::Planned };
                map.dig_link(link, &[joint.passage]);
            }
        }
        let kept_shut = self.site.loops_for_shortcuts(self.provisions.shortcuts);
        for (_, joint) in self.site.loops.iter().enumerate().filter(|it| !kept_shut.contains(&it.0))
        {
            let (from, to) = joint.rooms;
            map.dig_link(Link { from, to, kind: LinkKind::Loop }, &[joint.passage]);
        }
        if buildings.iter().any(|building| building.shape.is_directed()) {
            // Its ways in and out were judged from there.
            map.made_as_entrance = Some(0);
        }
        let has_sockets = self.context.templates.has_sockets() || self.context.pins.have_sockets();
        let mut spare = self.site.facing_doors(options.single_doors, has_sockets);
        if options.treasure_aside {
            // With a second door, a treasure room could become a short cut.
            let is_aside = |room: usize| {
                let Building { shape, parent, .. } = &buildings[room];
                shape.role == Role::Treasure
                    || parent.is_some_and(|joint| buildings[joint.from.room].ends_branch)
            };
            spare.retain(|doors| !is_aside(doors.rooms.0) && !is_aside(doors.rooms.1));
        }
        let shortcut_doors = kept_shut.iter().map(|&index| self.site.loops[index]).collect();
        JoinHints { shortcut_doors, ..JoinHints::door_to_door(spare) }
    }

    /// Spare rooms first, then the required ones. Where one of those finds no place, the newest
    /// spare rooms make way for it.
    pub fn grow_from(&mut self, start: &[Building], max: usize) -> Result<(), Unmet> {
        let mut required: Vec<usize> =
            self.budget.boss.iter().chain(&self.budget.required).copied().collect();
        if self.context.basics.options.through_rooms_first {
            // A room that ends a branch may take the last open door.
            required.order_by(|&template| !self.budget.set.shapes_of(template)[0].leads_on());
        }
        self.required =
            required.into_iter().map(|template| RequiredRoom { template, room: None }).collect();
        self.max_rooms = max;
        for building in start {
            self.site.build(building.clone());
        }
        if let Some(area) = self.keep_out {
            self.site.reserve(area);
        }

        self.join_all_required_doors()?;
        self.grow_at_pins(start.len());
        self.grow_spare_rooms();
        let mut kept = self.room_count();
        while let Err(unmet) = self.attach_required_rooms() {
            if kept == start.len() {
                return Err(unmet);
            }
            kept = (kept * 3 / 4).max(start.len());
            self.undo_to(kept);
        }
        self.grow_spare_rooms();
        Ok(())
    }

    pub(super) fn room_count(&self) -> usize {
        self.site.buildings.len()
    }

    /// `required` is its place in that list, if it is no spare room.
    pub(super) fn build(&mut self, building: Building, required: Option<usize>) {
        match required {
            Some(index) => self.required[index].room = Some(self.room_count()),
            None => self.budget.take(&building.shape),
        }
        self.site.build(building);
    }

    /// Takes back all but so many rooms.
    pub(super) fn undo_to(&mut self, count: usize) {
        for room in count..self.room_count() {
            match self.required.iter_mut().find(|required| required.room == Some(room)) {
                Some(required) => required.room = None,
                None => self.budget.put_back(&self.site.buildings[room].shape),
            }
        }
        self.site.undo_to(count);
    }

    /// The rooms that spare ones may make up, with those that stand. The rest is kept for the
    /// required rooms, and for what their required doors lead to.
    pub(super) fn spare_limit(&self) -> usize {
        let missing = self.required.iter().filter(|required| required.room.is_none());
        let shapes = missing.map(|required| &self.budget.set.shapes_of(required.template)[0]);
        let rooms_for = |shape: &Shape| {
            // A boss whose doors all have a type may need a room to lead to it.
            let needs_anteroom =
                shape.role == Role::Boss && shape.sockets.iter().all(|it| !it.kind.is_empty());
            shape.required_door_count().max(1) + usize::from(needs_anteroom)
        };
        let kept: usize = shapes.map(|shape| rooms_for(shape)).sum();
        self.max_rooms.saturating_sub(kept)
    }

    /// Only a required door leads on from the boss, the stairs down or a treasure room.
    pub(super) fn growing_doors(&self, rooms: Range<usize>) -> impl Iterator<Item = OpenDoor> {
        let leading_on = rooms.filter(|&room| !self.site.buildings[room].ends_branch);
        let doors = leading_on.flat_map(|room| self.site.open_doors(room));
        doors.filter(|&door| self.site.socket(door).may_lead_out())
    }

    fn grow_spare_rooms(&mut self) {
        let mut open: Vec<OpenDoor> = self.growing_doors(0..self.room_count()).collect();
        let mut pace = self.loop_pace();
        let mut limit = self.spare_limit();
        while self.room_count() < limit && !open.is_empty() {
            checkpoint();
            let (first, mut known) = (self.room_count(), open.len());
            if pace.is_due(first, self.site.loop_count) {
                pace.note(self.close_loop(&open), first);
            } else {
                let index = self.next_door(&open, limit - first);
                let door = open.swap_remove(index);
                known -= 1;
                self.grow_at(door, open.len() < FEW_DOORS);
            }
            open.extend(self.growing_doors(first..self.room_count()));
            self.rng.shuffle(&mut open[known..]);
            if self.has_required_doors {
                limit = self.spare_limit();
            }
        }
        self.close_missing_loops(pace.wanted);
    }

    /// The index of the open door that grows next, when so many more spare rooms may come.
    fn next_door(&mut self, open: &[OpenDoor], places: usize) -> usize {
        if places <= self.provisions.dead_ends {
            let mut forks: Vec<usize> = (0..open.len()).collect();
            forks.retain(|&index| self.site.branches_at(open[index]));
            if let Some(index) = self.rng.pick(&forks) {
                return index;
            }
        }
        if self.rng.chance(self.provisions.winding) {
            open.len() - 1
        } else {
            self.rng.below(open.len())
        }
    }

    /// Adds a spare room with all that its required doors lead to, or nothing.
    pub(super) fn grow_at(&mut self, door: OpenDoor, must_lead_on: bool) -> bool {
        let first = self.room_count();
        for _ in 0..GOES_A_DOOR {
            if !self.attach_spare(door, must_lead_on) {
                return false;
            }
            if self.join_doors_of_new_rooms(first, must_lead_on, false) {
                return true;
            }
        }
        false
    }

    /// Adds one spare room, whose own required doors are left loose.
    pub(super) fn attach_spare(&mut self, at: OpenDoor, must_lead_on: bool) -> bool {
        // A loop may have taken the door since it was listed.
        if !self.site.is_open(at) {
            return false;
        }
        let is_required = self.site.socket(at).is_required;
        let loose = self.site.loose_doors.len() - usize::from(is_required);
        let places = if self.has_required_doors {
            self.spare_limit().saturating_sub(self.room_count() + loose)
        } else {
            1
        };
        for attempt in 0..TRIES_A_DOOR {
            let is_early = attempt < TRIES_A_DOOR / 2;
            // The last tries at a door that must be joined go to rooms that leave no more to join.
            let most_required = match is_required && attempt >= TRIES_A_DOOR * 2 / 3 {
                true => 1,
                false if is_early => places.min(MANY_LOOSE_DOORS.saturating_sub(loose).max(2)),
                false => places,
            };
            let suits = |shape: &Shape| {
                self.site.faces(shape, at)
                    && !(must_lead_on && is_early && !shape.has_way_through())
                    && (!self.has_required_doors || shape.required_door_count() <= most_required)
            };
            let Some(shape) = self.budget.draw(self.rng, suits) else { continue };
            let doors: Vec<usize> = self.site.doors_towards(shape, at).collect();
            let Some(door) = self.rng.pick(&doors) else { continue };
            let gap = self.site.gaps.draw(self.rng);
            if let Some(building) = self.site.fit(at, shape, door, gap) {
                self.build(building, None);
                if self.keep_newest_if_sound() {
                    return true;
                }
            }
        }
        false
    }
}
