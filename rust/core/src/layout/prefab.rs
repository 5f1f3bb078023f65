//! Grows a level from hand-made rooms, door to door.

use std::cmp::Reverse;
use std::sync::Arc;

use super::context::{Basics, LayoutContext, MAX_ROOMS, in_layout, require_room_for_templates};
use super::fixed::{self, Piece};
use super::site::{Building, Gaps, Site, Socket, doors_towards, faces};
use super::stair_row::StairRow;
use crate::connect::JoinHints;
use crate::connect::corridor::Style;
use crate::error::{Result, Unmet};
use crate::grid::{Pos, Rect, Size};
use crate::limits::{Limit, Share};
use crate::model::{Change, Edition, Link, LinkKind, Map, Role, Shape, Stairs};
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
        let (size, stairs, edition) = (map.size(), context.stairs, context.basics.edition);
        let (budget, site) = (TemplateBudget::new(context.templates, rng), Site::new(size, &[]));
        let mut growth = Growth {
            prefab: self,
            edition,
            stairs,
            budget,
            site,
            reserved: None,
            stair_room: None,
            rng,
        };

        let boss = growth.budget.boss.take_if(|_| stairs.way_down.is_some());
        let mut far_room = None;
        if let Some(stair) = stairs.way_down
            && !edition.has(Change::RoomsLeadToStairs)
        {
            // The room of the stairs down stands first, and a corridor is routed to it.
            let piece = growth.lone_room(boss, Some(stair), size.rect())?;
            growth.reserved = Some(piece.footprint.grown(context.basics.corridor_width + 1));
            far_room = Some(piece);
        }
        let first = growth.lone_room(growth.budget.entrance, stairs.way_in, size.rect())?;
        let mut start: Vec<Building> =
            first.template.iter().map(|(shape, origin)| Building::alone(shape, *origin)).collect();
        if let (Some(stair), None) = (stairs.way_down, &far_room) {
            let corner = start[0].origin + start[0].shape.extent.origin();
            if !stairs.leads_up {
                start[0].origin = start[0].origin - stairs.off_lattice(corner);
            }
            let (budget, rng) = (&mut growth.budget, &mut *growth.rng);
            let (gaps, max_rooms) = (self.gaps(), self.max_rooms as usize);
            let row = StairRow {
                gaps,
                max_rooms,
                budget,
                rng,
                stair,
                strip: stairs.strip_from(stair),
                boss,
            };
            let unmet = Unmet::NoRowToStairs { length: self.max_corridor_length };
            start = row.build(start.remove(0), size).ok_or(unmet)?;
            growth.stair_room = Some(start.len() - 1);
        }
        growth.grow_from(&start, size, usize::from(far_room.is_some()))?;

        let mut facing_doors = growth.site.facing_doors(self.max_corridor_length, edition);
        for (to, building) in growth.site.buildings.iter().enumerate() {
            map.add_template(&building.shape, building.origin);
            if let Some((from, passage)) = building.parent {
                map.dig_link(Link { from, to, kind: LinkKind::Planned }, &[passage]);
            }
        }
        if edition.has(Change::TreasureAside) {
            // With a second door, a treasure room could become a short cut.
            let is_treasure = |room: usize| map.rooms[room].role == Role::Treasure;
            facing_doors.retain(|doors| !is_treasure(doors.rooms.0) && !is_treasure(doors.rooms.1));
        }
        if let Some(piece) = far_room {
            let last = piece.add_to(map);
            let nearest = (0..last)
                .min_by_key(|&room| map.rooms[room].anchor.manhattan(map.rooms[last].anchor));
            let pair = (nearest.unwrap_or(0), last);
            context
                .basics
                .digger(Style::Routed)
                .link(map, pair, LinkKind::Planned, rng)
                .ok_or(Unmet::Stairs)?;
        }
        Ok(JoinHints::door_to_door(facing_doors))
    }

    fn gaps(&self) -> Gaps {
        Gaps { max: self.max_corridor_length }
    }
}

struct Growth<'a, 'b> {
    prefab: &'a Prefab,
    edition: Edition,
    stairs: Stairs,
    budget: TemplateBudget<'a>,
    site: Site,
    /// Kept free for a room of the stairs down that is not on the site.
    reserved: Option<Rect>,
    /// The room of the stairs down, if it is on the site.
    stair_room: Option<usize>,
    rng: &'b mut Stream,
}

impl Growth<'_, '_> {
    /// A room that hangs on no other: this template or a spare one, on `stair` if there is one.
    fn lone_room(
        &mut self,
        template: Option<usize>,
        stair: Option<Pos>,
        area: Rect,
    ) -> Result<Piece, Unmet> {
        let spares_treasure = self.edition.has(Change::TreasureAside);
        if template.is_none() && self.edition.has(Change::ThroughRoomsFirst) {
            // The last required room may have to be the first of the level.
            let set = self.budget.set;
            self.budget.required.order_by(|&template| {
                let shape = &set.shapes_of(template)[0];
                (shape.role == Role::Any, shape.leads_on())
            });
        }
        for attempt in 0..4 * TRIES_A_DOOR {
            let suits = |shape: &Shape| {
                fixed::fits(shape, area, 0) && !(spares_treasure && shape.role == Role::Treasure)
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
            let piece = shape.and_then(|shape| match stair {
                Some(stair) => fixed::template_on(
                    (stair, self.stairs.strip_from(stair)),
                    shape,
                    area,
                    0,
                    self.edition,
                    self.rng,
                ),
                None => Some(Piece::template_within(shape, area, 0, self.rng)),
            });
            let is_clear = |piece: &Piece| {
                self.reserved.is_none_or(|reserved| !reserved.overlaps(piece.footprint))
            };
            if let Some((piece, shape)) = piece.filter(is_clear).zip(shape) {
                if is_required {
                    self.budget.required.pop();
                } else if template.is_none() {
                    self.budget.take(shape);
                }
                return Ok(piece);
            }
        }
        Err(match (template, stair) {
            (Some(template), _) => self.budget.set.unplaced(template),
            (None, Some(_)) => Unmet::Stairs,
            (None, None) => Unmet::NoTemplateFits { place: "as the first room".into() },
        })
    }

    /// Spare rooms first, then the required ones. Where one of those finds no place, the newest
    /// spare rooms make way for it.
    fn grow_from(
        &mut self,
        start: &[Building],
        size: Size,
        rooms_elsewhere: usize,
    ) -> Result<(), Unmet> {
        let mut required: Vec<usize> =
            self.budget.boss.iter().chain(&self.budget.required).copied().collect();
        if self.edition.has(Change::ThroughRoomsFirst) {
            // A room that ends a branch may take the last open door.
            required.order_by(|&template| !self.budget.set.shapes_of(template)[0].leads_on());
        }
        let max = (self.prefab.max_rooms as usize).saturating_sub(rooms_elsewhere);
        self.start_again(size, start);
        self.grow_spare_rooms(max.saturating_sub(required.len()));
        let mut kept = self.site.buildings.clone();
        while let Some(&unplaced) =
            required.iter().find(|&&template| !self.attach_required(template))
        {
            if kept.len() == start.len() {
                return Err(self.budget.set.unplaced(unplaced));
            }
            kept.drain((kept.len() * 3 / 4).max(start.len())..)
                .for_each(|building| self.budget.put_back(&building.shape));
            self.start_again(size, &kept);
        }
        self.grow_spare_rooms(max);
        Ok(())
    }

    fn start_again(&mut self, size: Size, buildings: &[Building]) {
        self.site = Site::new(size, buildings);
        if let Some(area) = self.reserved {
            self.site.reserve(area);
        }
    }

    /// Nothing grows behind the boss, the stairs down or a treasure room, unless the level starts there.
    fn open_sockets(&self, rooms: std::ops::Range<usize>) -> impl Iterator<Item = Socket> {
        let leads_on = |&room: &usize| {
            let role = self.site.buildings[room].shape.role;
            let is_end =
                matches!(role, Role::Boss | Role::Treasure) || Some(room) == self.stair_room;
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
        building.map(|building| self.site.build(building)).is_some()
    }
}
