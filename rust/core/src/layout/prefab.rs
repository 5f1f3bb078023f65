//! Grows a level from hand-made rooms, door to door.

use std::cmp::Reverse;
use std::sync::Arc;

use super::context::{Basics, LayoutContext, MAX_ROOMS, in_layout, require_room_for_templates};
use super::fixed::{self, FixedRoom};
use super::site::{Building, Gaps, Site, Socket, doors_towards, faces};
use super::stair_row::StairRow;
use crate::connect::JoinHints;
use crate::error::{Result, Unmet};
use crate::grid::{Rect, Size};
use crate::limits::{Limit, Share};
use crate::model::{End, Link, LinkKind, Map, PinnedCell, Role, Shape, off_lattice};
use crate::rng::Stream;
use crate::sorting::OrderBy;
use crate::template::{Template, TemplateBudget, TemplateSet, prefab_templates};

/// Rooms that are tried at an open door before it is left shut.
const TRIES_A_DOOR: usize = 12;
/// Open doors that are tried for a required room.
const DOORS_A_REQUIRED_ROOM: usize = 128;
/// With fewer open doors than this, a dead end could stop the growth.
const FEW_DOORS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Prefab {
    /// With none, the bundled rooms are used.
    pub templates: Vec<Template>,
    pub max_rooms: i32,
    pub max_corridor_length: i32,
    /// The chance to grow from the newest open door instead of a random one.
    pub winding: Share,
}

impl Default for Prefab {
    fn default() -> Self {
        Self {
            templates: Vec::new(),
            max_rooms: 28,
            max_corridor_length: 4,
            winding: Share::percent(50),
        }
    }
}

impl Prefab {
    pub const MAX_CORRIDOR_LENGTH: Limit = Limit::new("max_corridor_length", 0, 32);

    pub(super) fn prepare(&self, basics: &Basics) -> Result<TemplateSet> {
        MAX_ROOMS.check(self.max_rooms).map_err(in_layout)?;
        Self::MAX_CORRIDOR_LENGTH.check(self.max_corridor_length).map_err(in_layout)?;
        let templates = match &self.templates[..] {
            [] => TemplateSet::of_those_that_fit(
                &prefab_templates(basics.corridor_width),
                basics.movement,
            ),
            given => TemplateSet::new(given, basics.movement),
        };
        let templates = templates.map_err(in_layout)?;
        require_room_for_templates(&templates, self.max_rooms, "max_rooms")?;
        let min = if self.templates.is_empty() {
            Size::new(20, 20)
        } else {
            let extents = templates.shapes().map(|shape| shape.extent);
            extents
                .min_by_key(|extent| extent.area())
                .map_or(Size::default(), |extent| Size::new(extent.width, extent.height))
        };
        basics.require_size(min, "a DungeonPrefabLayout with these templates")?;
        Ok(templates)
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        let mut growth = Growth::new(self, context, rng);
        let mut start = vec![growth.first_room()?];
        if let Some(at) = context.pins.cell_of(End::Boss) {
            start = growth.row_to(at, start.remove(0))?;
        }
        growth.grow_from(&start, self.max_rooms as usize)?;
        Ok(growth.carve(map))
    }

    fn gaps(&self) -> Gaps {
        Gaps { max: self.max_corridor_length }
    }
}

pub(crate) struct Growth<'a, 'b> {
    prefab: &'a Prefab,
    context: LayoutContext<'a>,
    pub budget: TemplateBudget<'a>,
    site: Site,
    /// No room is built here.
    pub keep_out: Option<Rect>,
    /// The room on the boss's pinned cell, if there is one.
    pinned_end: Option<usize>,
    rng: &'b mut Stream,
}

impl<'a, 'b> Growth<'a, 'b> {
    pub fn new(prefab: &'a Prefab, context: LayoutContext<'a>, rng: &'b mut Stream) -> Self {
        let budget = context.budget(rng);
        let site = Site::new(context.basics.size, &[]);
        Self { prefab, context, budget, site, keep_out: None, pinned_end: None, rng }
    }

    pub fn first_room(&mut self) -> Result<Building, Unmet> {
        self.lone_room(self.budget.entrance, self.context.pins.cell_of(End::Entrance))
    }

    /// The first room, and a row of rooms from there to the boss's pinned cell.
    fn row_to(&mut self, end: PinnedCell, mut first: Building) -> Result<Vec<Building>, Unmet> {
        if let Some(at) = self.context.pins.cell_of(End::Entrance) {
            let corner = first.origin + first.shape.extent.origin();
            first.origin = first.origin - off_lattice(corner, at.lattice);
        }
        let search = StairRow {
            gaps: self.prefab.gaps(),
            max_rooms: self.prefab.max_rooms as usize,
            boss: self.budget.boss.take(),
            budget: &mut self.budget,
            rng: self.rng,
            stair: end.cell,
            strip: end.strip,
        };
        let unmet = Unmet::NoRowToStairs { length: self.prefab.max_corridor_length };
        let row = search.build(first, self.context.basics.size).ok_or(unmet)?;
        self.pinned_end = Some(row.len() - 1);
        Ok(row)
    }

    /// Puts the rooms that stand on the map.
    pub fn carve(self, map: &mut Map) -> JoinHints {
        let options = self.context.basics.options;
        let buildings = &self.site.buildings;
        for (to, building) in buildings.iter().enumerate() {
            map.add_template(&building.shape, building.origin);
            if let Some((from, passage)) = building.parent {
                map.dig_link(Link { from, to, kind: LinkKind::Planned }, &[passage]);
            }
        }
        let mut spare =
            self.site.facing_doors(self.prefab.max_corridor_length, options.single_doors);
        if options.treasure_aside {
            // With a second door, a treasure room could become a short cut.
            let is_treasure = |room: usize| buildings[room].shape.role == Role::Treasure;
            spare.retain(|doors| !is_treasure(doors.rooms.0) && !is_treasure(doors.rooms.1));
        }
        JoinHints::door_to_door(spare)
    }

    /// A room that hangs on no other: this template or a spare one, on a cell if it has one.
    pub fn lone_room(
        &mut self,
        template: Option<usize>,
        at: Option<PinnedCell>,
    ) -> Result<Building, Unmet> {
        let options = self.context.basics.options;
        let area = self.context.basics.size.rect();
        if template.is_none() && options.through_rooms_first {
            // The last required room may have to be the first of the level.
            let set = self.budget.set;
            self.budget.required.order_by(|&template| {
                let shape = &set.shapes_of(template)[0];
                (shape.role == Role::Any, shape.leads_on())
            });
        }
        for attempt in 0..4 * TRIES_A_DOOR {
            let suits = |shape: &Shape| {
                fixed::fits(shape, area, 0)
                    && !(options.treasure_aside && shape.role == Role::Treasure)
            };
            let is_plain = |shape: &Shape| attempt >= TRIES_A_DOOR || shape.leads_on();
            let (shape, is_required) = match template {
                Some(template) => (self.budget.turn(template, self.rng, suits), false),
                None => match self.budget.draw(self.rng, |shape| suits(shape) && is_plain(shape)) {
                    // Where every template is required, one of those comes first.
                    None if attempt >= TRIES_A_DOOR => (
                        self.budget
                            .required
                            .last()
                            .and_then(|&last| self.budget.turn(last, self.rng, suits)),
                        true,
                    ),
                    drawn => (drawn, false),
                },
            };
            let Some(shape) = shape else { continue };
            let room = match at {
                Some(at) => fixed::template_on(at, shape, area, 0, options, self.rng),
                None => Some(FixedRoom::template_within(shape, area, 0, self.rng)),
            };
            let Some(FixedRoom { footprint, template: Some((_, origin)) }) = room else { continue };
            if self.keep_out.is_some_and(|area| area.overlaps(footprint)) {
                continue;
            }
            if is_required {
                self.budget.required.pop();
            } else if template.is_none() {
                self.budget.take(shape);
            }
            return Ok(Building::alone(shape, origin));
        }
        Err(match (template, at) {
            (Some(template), _) => self.budget.set.unplaced(template),
            (None, Some(_)) => Unmet::Stairs,
            (None, None) => Unmet::NoTemplateFits { place: "as the first room".into() },
        })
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
        self.start_again(start);
        self.grow_spare_rooms(max.saturating_sub(required.len()));
        let mut kept = self.site.buildings.clone();
        while let Some(&unplaced) =
            required.iter().find(|&&template| !self.attach_required(template))
        {
            if kept.len() == start.len() {
                return Err(self.budget.set.unplaced(unplaced));
            }
            for building in kept.drain((kept.len() * 3 / 4).max(start.len())..) {
                self.budget.put_back(&building.shape);
            }
            self.start_again(&kept);
        }
        self.grow_spare_rooms(max);
        Ok(())
    }

    fn start_again(&mut self, buildings: &[Building]) {
        self.site = Site::new(self.context.basics.size, buildings);
        if let Some(area) = self.keep_out {
            self.site.reserve(area);
        }
    }

    /// Nothing grows behind the boss, the stairs down or a treasure room, unless the level starts there.
    fn open_sockets(&self, rooms: std::ops::Range<usize>) -> impl Iterator<Item = Socket> {
        let leads_on = |&room: &usize| {
            let role = self.site.buildings[room].shape.role;
            let is_end =
                matches!(role, Role::Boss | Role::Treasure) || Some(room) == self.pinned_end;
            room == 0 || !is_end
        };
        rooms.filter(leads_on).flat_map(|room| self.site.sockets(room))
    }

    fn grow_spare_rooms(&mut self, max: usize) {
        let mut open: Vec<Socket> = self.open_sockets(0..self.site.buildings.len()).collect();
        while self.site.buildings.len() < max && !open.is_empty() {
            let index = if self.rng.chance(self.prefab.winding) {
                open.len() - 1
            } else {
                self.rng.below(open.len())
            };
            let socket = open.swap_remove(index);
            let building = (0..TRIES_A_DOOR).find_map(|attempt| {
                let must_lead_on = open.len() < FEW_DOORS && attempt < TRIES_A_DOOR / 2;
                let shape = self.budget.draw(self.rng, |shape| {
                    faces(shape, socket) && !(must_lead_on && shape.doors.len() == 1)
                })?;
                let doors: Vec<_> = doors_towards(shape, socket).collect();
                let (door, gap) = (self.rng.pick(&doors)?, self.prefab.gaps().draw(self.rng));
                self.site.fit(socket, shape, door, gap)
            });
            if let Some(building) = building {
                self.budget.take(&building.shape);
                let (room, known) = (self.site.buildings.len(), open.len());
                self.site.build(building);
                open.extend(self.open_sockets(room..room + 1));
                self.rng.shuffle(&mut open[known..]);
            }
        }
    }

    /// The boss goes as deep as it can, and other rooms anywhere.
    fn attach_required(&mut self, template: usize) -> bool {
        let mut sockets: Vec<Socket> = self.open_sockets(0..self.site.buildings.len()).collect();
        self.rng.shuffle(&mut sockets);
        if Some(template) == self.budget.boss {
            sockets.order_by(|socket| Reverse(self.site.buildings[socket.room].depth));
        }
        let mut shapes: Vec<&Arc<Shape>> = self.budget.set.shapes_of(template).iter().collect();
        self.rng.shuffle(&mut shapes);
        let building = sockets.into_iter().take(DOORS_A_REQUIRED_ROOM).find_map(|socket| {
            self.prefab.gaps().all().find_map(|gap| {
                shapes.iter().find_map(|shape| {
                    doors_towards(shape, socket)
                        .find_map(|door| self.site.fit(socket, shape, door, gap))
                })
            })
        });
        let Some(building) = building else { return false };
        self.site.build(building);
        true
    }
}
