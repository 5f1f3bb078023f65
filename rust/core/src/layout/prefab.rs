//! Grows a level from hand-made rooms, door to door.

use std::cmp::Reverse;
use std::sync::Arc;

use super::context::{Basics, LayoutContext, MAX_ROOMS, in_layout, require_room_for_templates};
use super::fixed::{self, Piece};
use super::site::{Building, Site, Socket};
use crate::connect::JoinHints;
use crate::connect::corridor::Style;
use crate::error::{Result, Unmet};
use crate::grid::{Pos, Rect, Size};
use crate::limits::{Limit, Share};
use crate::model::{Link, LinkKind, Map, Opening, Role, Shape};
use crate::rng::Stream;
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
        let (size, stairs) = (map.size(), context.stairs);
        let budget = TemplateBudget::new(context.templates, rng);
        let mut growth =
            Growth { prefab: self, budget, site: Site::new(size, &[]), reserved: None, rng };

        // The stairs down are fixed, so their room stands first and a corridor is routed to it.
        let corridor_width = context.basics.corridor_width;
        let boss = growth.budget.boss.take_if(|_| stairs.way_down.is_some());
        let stair_room = stairs
            .way_down
            .map(|stair| growth.lone_room(boss, Some(stair), size.rect()))
            .transpose()?;
        growth.reserved =
            stair_room.as_ref().map(|piece| piece.footprint.grown(corridor_width + 1));
        let first = growth.lone_room(growth.budget.entrance, stairs.way_in, size.rect())?;
        growth.grow_from(first, size, usize::from(stair_room.is_some()))?;

        let facing_doors = growth.site.facing_doors(self.max_corridor_length);
        for (to, building) in growth.site.buildings.iter().enumerate() {
            map.add_template(&building.shape, building.origin);
            if let Some((from, passage)) = building.parent {
                map.dig_link(Link { from, to, kind: LinkKind::Planned }, &[passage]);
            }
        }
        if let Some(piece) = stair_room {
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
}

struct Growth<'a> {
    prefab: &'a Prefab,
    budget: TemplateBudget<'a>,
    site: Site,
    /// Kept free for the room of the stairs down.
    reserved: Option<Rect>,
    rng: &'a mut Stream,
}

impl Growth<'_> {
    /// A room that hangs on no other: this template or a spare one, on `stair` if there is one.
    fn lone_room(
        &mut self,
        template: Option<usize>,
        stair: Option<Pos>,
        area: Rect,
    ) -> Result<Piece, Unmet> {
        for attempt in 0..4 * TRIES_A_DOOR {
            let suits = |shape: &Shape| fixed::fits(shape, area, 0);
            let is_plain = |shape: &Shape| {
                attempt >= TRIES_A_DOOR || (shape.role == Role::Any && shape.doors.len() > 1)
            };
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
                Some(stair) => fixed::template_on(stair, shape, area, 0, self.rng),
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
    fn grow_from(&mut self, first: Piece, size: Size, rooms_elsewhere: usize) -> Result<(), Unmet> {
        let first: Vec<Building> =
            first.template.iter().map(|(shape, origin)| Building::alone(shape, *origin)).collect();
        let required: Vec<usize> =
            self.budget.boss.iter().chain(&self.budget.required).copied().collect();
        let max = (self.prefab.max_rooms as usize).saturating_sub(rooms_elsewhere);
        self.start_again(size, &first);
        self.grow_spare_rooms(max.saturating_sub(required.len()));
        let mut kept = self.site.buildings.clone();
        while let Some(&unplaced) =
            required.iter().find(|&&template| !self.attach_required(template))
        {
            if kept.len() == 1 {
                return Err(self.budget.set.unplaced(unplaced));
            }
            kept.drain((kept.len() * 3 / 4).max(1)..)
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

    /// Nothing grows behind the boss or a treasure room, unless the level starts there.
    fn open_sockets(&self, rooms: std::ops::Range<usize>) -> impl Iterator<Item = Socket> {
        let leads_on = |&room: &usize| {
            room == 0
                || !matches!(self.site.buildings[room].shape.role, Role::Boss | Role::Treasure)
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
                let (door, gap) = (self.rng.pick(&doors)?, self.draw_gap());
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

    /// A gap of one would put two doors back to back.
    fn draw_gap(&mut self) -> i32 {
        Some(self.rng.range(0, self.prefab.max_corridor_length))
            .filter(|&gap| gap != 1)
            .unwrap_or(0)
    }

    /// The boss goes as deep as it can, and other rooms anywhere.
    fn attach_required(&mut self, template: usize) -> bool {
        let mut sockets: Vec<Socket> = self.open_sockets(0..self.site.buildings.len()).collect();
        self.rng.shuffle(&mut sockets);
        if Some(template) == self.budget.boss {
            sockets.sort_by_key(|socket| Reverse(self.site.buildings[socket.room].depth));
        }
        let mut shapes: Vec<&Arc<Shape>> = self.budget.set.shapes_of(template).iter().collect();
        self.rng.shuffle(&mut shapes);
        let building = sockets.into_iter().take(DOORS_A_REQUIRED_ROOM).find_map(|socket| {
            (0..=self.prefab.max_corridor_length).filter(|&gap| gap != 1).find_map(|gap| {
                shapes.iter().find_map(|shape| {
                    doors_towards(shape, socket)
                        .find_map(|door| self.site.fit(socket, shape, door, gap))
                })
            })
        });
        building.map(|building| self.site.build(building)).is_some()
    }
}

fn doors_towards(shape: &Shape, socket: Socket) -> impl Iterator<Item = Opening> {
    shape.doors.iter().copied().filter(move |door| door.facing == socket.door.facing.opposite())
}

fn faces(shape: &Shape, socket: Socket) -> bool {
    doors_towards(shape, socket).next().is_some()
}
