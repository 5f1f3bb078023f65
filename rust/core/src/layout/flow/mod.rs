//! Lays a designer's graph on the map, with exactly its rooms and ways.
//!
//! `order` draws the graph flat and cuts it into steps. `search` takes them on a `board`: each adds
//! a room beside one that stands, or closes a cycle with a corridor. A graph too tangled for that is
//! spread out all at once by `unfold`. `carve` digs the result.

mod board;
mod carve;
mod climbs;
mod cost;
mod door_matching;
mod exits;
mod form;
mod join;
mod order;
mod pins;
mod problem;
mod route;
mod rules;
mod search;
mod settings;
mod shelling;
mod sockets;
mod springs;
mod templates;
mod tutte;
mod unfold;

pub use settings::FlowLayout;

use super::context::{Basics, LayoutContext, in_layout};
use crate::connect::JoinHints;
use crate::error::{Result, Unmet, invalid};
use crate::flow::{Chart, Design, Variant};
use crate::grid::{Pos, Rect, Size};
use crate::limits::Limit;
use crate::model::{DoorKind, End, Map, Movement};
use crate::rng::Stream;
use crate::template::TemplateSet;
use board::FlowBoard;
use order::BuildOrder;
use problem::FlowProblem;
use search::RoomSearch;
use templates::TemplatePool;
use unfold::Unfolding;

/// An attempt tries these in turn, each on a new drawing of the graph.
const METHODS: [Method; 8] = {
    use Method::*;
    [Search(0), Search(2), Unfold(0), Search(6), Unfold(1), Unfold(2), Search(16), Unfold(4)]
};
/// A graph with more tension is too tangled for a search to be worth its time.
const MAX_TENSION: i32 = 4;

#[derive(Clone, Copy)]
enum Method {
    /// Room by room, with corridors so much longer than look best.
    Search(i32),
    /// All at once, with so many spare cells between the rooms.
    Unfold(i32),
}

impl FlowLayout {
    /// Finds what would be wrong with it in any level, and returns its warnings.
    pub fn validate(&self) -> Result<Vec<String>> {
        let set = self.read_templates(Movement::NIMBLEST)?;
        let pool = TemplatePool::new(&set);
        let warnings = self.check_templates(&pool)?;
        self.check_sockets(&set, &pool, false)?;
        Ok(warnings)
    }

    fn read_templates(&self, movement: Movement) -> Result<TemplateSet> {
        Limit::check_pair((Self::ROOM_MIN, self.room_min), (Self::ROOM_MAX, self.room_max))?;
        Self::MAX_CORRIDOR_LENGTH.check(self.max_corridor_length)?;
        TemplateSet::new(&self.templates, movement)
    }

    /// Also returns its warnings.
    pub(super) fn prepare(&self, basics: &Basics) -> Result<(TemplateSet, Vec<String>)> {
        let set = self.read_templates(basics.movement).map_err(in_layout)?;
        let (room_min, clearance) = (self.room_min, basics.movement.clearance);
        if room_min < clearance {
            return invalid!(
                "layout.room_min is {room_min}, below clearance ({clearance}); raise it to {clearance}."
            );
        }
        let pool = TemplatePool::new(&set);
        let warnings = self.check_templates(&pool).map_err(in_layout)?;
        self.check_sockets(&set, &pool, basics.options.equal_door_widths).map_err(in_layout)?;
        self.check_space(basics, &pool)?;
        Ok((set, warnings))
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        let (design, pinned_rooms) = self.design_with_pins(context)?;
        let Design { chart, variant, .. } = &design;
        let pool = TemplatePool::new(context.templates);
        // The level grows from the room that has the least choice.
        let root = pinned_rooms.first().copied().or(context.pins.cell_of(End::Entrance).map(|_| 0));
        let is_pinned = root.is_some() || context.pins.take_ground();
        // Rooms that meet door to door share the walls that they were drawn with.
        let wall = if self.max_corridor_length == 0 { Size::new(1, 1) } else { map.wall_thickness };
        let has_stairs_down =
            context.basics.floor_count > 1 && context.pins.cell_of(End::Boss).is_some();
        let climbs = climbs::climbs(chart, variant, has_stairs_down, self.longest_corridor());
        let mut stuck = 0;
        for method in METHODS {
            let problem =
                FlowProblem::new(self, context, chart, variant, &pinned_rooms, &pool, rng);
            let problem = problem.map_err(|template| context.templates.unplaced(template))?;
            let edges = variant.ways.iter().map(|way| [way.from, way.to]).collect();
            let Some(order) = BuildOrder::new(variant.rooms.len(), edges, root, rng) else {
                break;
            };
            let mut board = FlowBoard::new(&order, map.size(), wall, is_pinned);
            board.keep_out = &context.pins.keep_out;
            board.centres_doors = context.basics.options.centred_doors;
            board.climbs.clone_from(&climbs);
            board.needs_equal_widths = context.basics.options.equal_door_widths;
            board.door_needs = problem.door_needs.as_ref();
            for (walls, way) in board.door_walls.iter_mut().zip(&variant.ways) {
                if way.kind != DoorKind::OPEN {
                    *walls = context.basics.gate_walls;
                }
            }
            let result = match method {
                Method::Search(leeway) if order.tension > MAX_TENSION + leeway => continue,
                Method::Search(leeway) => {
                    RoomSearch { problem: &problem, board, rng, leeway }.run()
                }
                Method::Unfold(spare) => Unfolding { problem: &problem, board, rng, spare }.run(),
            };
            match result {
                Ok(board) => {
                    let shift = match board.bounds() {
                        Some(bounds) if !is_pinned => map.size().rect().center() - bounds.center(),
                        _ => Pos::default(),
                    };
                    carve::carve(&board, variant, shift, map);
                    for (room, drawn) in map.rooms.iter_mut().zip(&variant.rooms) {
                        room.asked_elevation = chart.rooms[drawn.source].elevation;
                        room.asked_ceiling = chart.rooms[drawn.source].ceiling;
                    }
                    map.flowchart = Some(design.index);
                    map.flow = Some(design.to_text());
                    return Ok(JoinHints::default());
                }
                Err(room) => stuck = room,
            }
        }
        if let Some(pin) = pinned_rooms.iter().position(|&room| room == stuck) {
            return Err(Unmet::Pin { label: context.pins.placed[pin].label.clone() });
        }
        let room = &chart.rooms[variant.rooms[stuck].source];
        if self.flow.mission().is_some() {
            return Err(Unmet::Mission { rooms: variant.rooms.len() });
        }
        Err(Unmet::FlowRoom { room: room.name.to_string(), line: room.place.line })
    }

    /// The middle of `area`, so small that the shortest way to the boss crosses it with ease.
    pub(super) fn within_reach(&self, area: Rect, set: &TemplateSet) -> Rect {
        let pool = TemplatePool::new(set);
        let reaches = self.flow.charts().iter().map(|chart| self.easy_reach(chart, &pool));
        let reach = reaches.min().unwrap_or(1);
        let is_tall = area.height > area.width;
        let area = area.transposed_if(is_tall);
        let width = reach.min(area.width / 2).max(2).min(area.width);
        let height = (width / 3 + 1).min(area.height);
        let x = area.x + (area.width - width) / 2;
        let y = area.y + (area.height - height) / 2;
        Rect::new(x, y, width, height).transposed_if(is_tall)
    }

    /// The cells that the rooms on the shortest way to the boss span without lying in a line.
    fn easy_reach(&self, chart: &Chart, pool: &TemplatePool) -> i32 {
        let variant = Variant::smallest(chart);
        let pitch = self.pitch(pool, &pool.options_in(&variant), &self.sides_in(chart, &variant));
        pitch * (problem::hops_to(variant.boss, &variant)[0] + 2) * 2 / 5
    }
}
