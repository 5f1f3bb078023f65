//! The classic layout: rooms dropped at random, then joined.

use super::claims::Claims;
use super::context::{
    Basics, LayoutContext, MAX_ROOMS, check_room_sizes, in_layout, require_room_for_templates,
};
use super::fixed::{self, FixedRoom, random_size, somewhere_in};
use super::obstacles::link_if_direct;
use super::room_shapes::RoomShapes;
use crate::connect::Connection;
use crate::connect::corridor::Style;
use crate::connect::{JoinHints, sockets};
use crate::error::{Result, Unmet, invalid};
use crate::grid::Rect;
use crate::interrupt::checkpoint_at;
use crate::limits::{Limit, Share};
use crate::model::Map;
use crate::rng::Stream;
use crate::template::{Template, TemplateSet};

const TRIES_A_ROOM: i32 = 6;
/// A chain's corridors cross the whole map, and among templates each needs a search.
const MAX_CHAINED_WITH_TEMPLATES: i32 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    pub max_rooms: i32,
    pub room_min: i32,
    pub room_max: i32,
    pub room_shapes: RoomShapes,
    pub padding: i32,
    /// 0 for six a room.
    pub attempts: i32,
    pub random_elbow: bool,
    pub connection: Connection,
    pub templates: Vec<Template>,
    pub template_share: Share,
}

impl Default for Scatter {
    fn default() -> Self {
        Self {
            max_rooms: 11,
            room_min: 3,
            room_max: 6,
            room_shapes: RoomShapes::default(),
            padding: 1,
            attempts: 0,
            random_elbow: false,
            connection: Connection::Chain,
            templates: Vec::new(),
            template_share: Share::percent(30),
        }
    }
}

impl Scatter {
    pub const PADDING: Limit = Limit::new("padding", 0, 64);
    pub const ATTEMPTS: Limit = Limit::new("attempts", 0, 1_000_000);

    pub(super) fn prepare(&self, basics: &Basics) -> Result<TemplateSet> {
        let rooms = MAX_ROOMS.check(self.max_rooms).map_err(in_layout)?;
        Self::PADDING.check(self.padding).map_err(in_layout)?;
        Self::ATTEMPTS.check(self.attempts).map_err(in_layout)?;
        check_room_sizes(basics, self.room_min, self.room_max)?;
        if basics.min_rooms > rooms {
            let wanted = basics.min_rooms;
            return invalid!(
                "min_rooms is {wanted}, above layout.max_rooms ({rooms}); lower it or raise that."
            );
        }
        if self.templates.is_empty() {
            return Ok(TemplateSet::default());
        }
        if self.is_chain() && rooms > MAX_CHAINED_WITH_TEMPLATES {
            return invalid!(
                "layout.max_rooms is {rooms}, but a chain among templates takes at most \
                 {MAX_CHAINED_WITH_TEMPLATES}; lower it or use CONNECT_SPANNING_TREE."
            );
        }
        let templates = TemplateSet::new(&self.templates, basics.movement).map_err(in_layout)?;
        require_room_for_templates(&templates, rooms, "max_rooms")?;
        Ok(templates)
    }

    fn is_chain(&self) -> bool {
        matches!(self.connection, Connection::Chain | Connection::ShuffledChain)
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        self.drop_rooms(context, map, rng)?;
        let has_templates = !map.templates.is_empty();
        let style =
            if has_templates { Style::Routed } else { Style::Elbow { random: self.random_elbow } };
        let mut digger = context.basics.digger(style);
        sockets::lead_ways_out(map, context.way_in(), &mut digger);
        for pair in self.connection.pairs(&map.anchors(), rng) {
            link_if_direct(map, pair, &mut digger, rng);
        }
        // A routed corridor may find no way, and nearest neighbours may form separate groups.
        let may_leave_islands = has_templates || self.connection == Connection::Nearest;
        Ok(JoinHints::repaired_by(may_leave_islands.then_some(style)))
    }

    fn drop_rooms(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<(), Unmet> {
        let area = map.size().interior();
        let corridor_width = context.basics.corridor_width;
        let mut budget = context.budget(rng);
        let fixed =
            fixed::place(context, &budget, (self.room_min, self.room_max), self.padding, rng)?;
        let wanted =
            (self.max_rooms as usize).saturating_sub(fixed.len() + context.pins.placed.len());
        let min_height = self.room_min.min(3) + 2 * self.padding;
        let mut claims = Claims::new(map.size(), min_height);
        for room in &fixed {
            claims.add(room.footprint.grown(self.padding));
        }

        let mut tries = self.attempts;
        if tries == 0 {
            tries = TRIES_A_ROOM * self.max_rooms;
        }
        if let Some(cells) = &context.obstacles.cells {
            claims.add_all(cells);
            // The tries that land on an obstacle are made up for.
            tries *= (1 + area.area() / context.obstacles.free_cells_in(area).max(1)).min(8);
        }
        for count in 1..=tries {
            checkpoint_at(count as usize);
            if map.rooms.len() == wanted {
                break;
            }
            // With no templates nothing is drawn here, so the classic recipe keeps its numbers.
            if !context.templates.is_empty()
                && rng.chance(self.template_share)
                && let Some(shape) =
                    budget.draw(rng, |shape| fixed::fits(shape, area, corridor_width))
            {
                let room = FixedRoom::template_within(shape, area, corridor_width, rng);
                if self.try_to_claim(room.footprint, &mut claims, map) {
                    room.add_to(map);
                    budget.take(shape);
                }
                continue;
            }
            let room = somewhere_in(area, random_size(self.room_min, self.room_max, rng), rng);
            if self.try_to_claim(room, &mut claims, map) {
                map.add_room(room);
            }
        }
        // Added last, so that room 0, the usual entrance, is an ordinary one.
        for room in fixed {
            room.add_to(map);
        }
        Ok(())
    }

    #[inline(always)]
    fn try_to_claim(&self, footprint: Rect, claims: &mut Claims, map: &mut Map) -> bool {
        let is_taken = claims.touch(footprint);
        if is_taken {
            map.reject(footprint);
        } else {
            claims.add(footprint.grown(self.padding));
        }
        !is_taken
    }
}
