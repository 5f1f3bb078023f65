//! Plans and digs one corridor, in the style of the layout.

use super::costs::Costs;
use super::route::{Effort, Router};
use super::tunnel::is_any_sealed;
use super::{door_route, tunnel};
use crate::grid::{Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Link, LinkKind, Map, Opening};
use crate::rng::Stream;

/// The rounds of search after which a digger makes haste: about a second's worth.
const CAREFUL_ROUNDS: u64 = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// One bend, through whatever lies in the way: the row first, or by the toss of a coin.
    Elbow { random: bool },
    /// Meanders and swells.
    Tunnel,
    /// Keeps clear of other floor, shares corridors and enters templates by their doors.
    Routed,
    /// Routed, but not drawn along existing floor: a loop must make a new way.
    Shortcut,
}

#[derive(Clone, Copy, Debug)]
pub struct DiggerOptions {
    /// A corridor that finds no way from anchor to anchor is routed from door to door.
    pub routes_from_doors: bool,
    /// After a long search for corridors, the rest head straight for their goals.
    pub may_hurry: bool,
    /// A routed corridor goes a little out of its way to meet a room in the middle of a wall.
    pub centres_doors: bool,
}

pub struct Digger {
    style: Style,
    width: i32,
    options: DiggerOptions,
    router: Router,
    corridor: Vec<Rect>,
}

impl Digger {
    pub fn new(style: Style, width: i32, clearance: i32, options: DiggerOptions) -> Self {
        let costs = Costs::new(width, clearance, style != Style::Shortcut, options.centres_doors);
        let router = Router::new(costs);
        Self { style, width, options, router, corridor: Vec::new() }
    }

    /// The rectangles to dig between two cells; none if templates bar the way.
    pub fn plan(&mut self, map: &Map, from: Pos, to: Pos, rng: &mut Stream) -> Option<&[Rect]> {
        checkpoint();
        let interior = map.size().interior();
        let width = self.width;
        let brush = |cell: Pos| Rect::square(cell, width).pushed_into(interior);
        self.corridor.clear();
        let elbow = |column_first: bool| {
            let bend = if column_first { Pos::new(from.x, to.y) } else { Pos::new(to.x, from.y) };
            [from, to].map(|end| brush(end).union(brush(bend)))
        };
        match self.style {
            Style::Elbow { random } => self.corridor.extend(elbow(random && rng.coin())),
            Style::Tunnel => tunnel::plan(interior, from, to, self.width, rng, &mut self.corridor),
            Style::Routed | Style::Shortcut => {}
        }
        // An elbow or a tunnel looks at nothing, so one that runs into a sealed cell is routed instead.
        if self.corridor.is_empty() || is_any_sealed(map, &self.corridor) {
            self.corridor.clear();
            if let Some(bends) = self.router.route(map, from, to, self.effort()) {
                self.follow(map, &bends, rng);
            } else if map.sealed.is_none() {
                self.corridor.extend(elbow(false));
            } else if self.may_route_from_doors(map, [from, to]) {
                let route = door_route::find(&mut self.router, map, from, to)?;
                self.follow(map, &route.bends, rng);
                let doorsteps = route.doorsteps.iter();
                self.corridor.extend(doorsteps.map(|step| step.intersection(interior)));
            } else {
                return None;
            }
        }
        Some(&self.corridor)
    }

    /// A corridor out of a template's door, which heads for `to` and ends at the first floor that it
    /// meets. The template's doors must be sealed, or it would lead back through the room.
    pub(super) fn plan_from_door(
        &mut self,
        map: &Map,
        door: Opening,
        to: Pos,
        rng: &mut Stream,
    ) -> Option<&[Rect]> {
        let route = door_route::out_of(&mut self.router, map, door, to)?;
        self.corridor.clear();
        self.follow(map, &route.bends, rng);
        let interior = map.size().interior();
        self.corridor.extend(route.doorsteps.iter().map(|step| step.intersection(interior)));
        Some(&self.corridor)
    }

    /// Adds the corridor along a route, in this digger's style.
    fn follow(&mut self, map: &Map, bends: &[Pos], rng: &mut Stream) {
        if self.style == Style::Tunnel {
            return tunnel::follow(map, bends, self.width, rng, &mut self.corridor);
        }
        let brush = |cell: Pos| Rect::square(cell, self.width).pushed_into(map.size().interior());
        self.corridor.extend(bends.windows(2).map(|ends| brush(ends[0]).union(brush(ends[1]))));
    }

    /// The rectangles to dig from a template's door, which must be sealed meanwhile, right to a cell.
    pub fn plan_from_door_to(&mut self, map: &Map, door: Opening, to: Pos) -> Option<Vec<Rect>> {
        let start = door_route::in_front_of(door, self.router.costs.clearance);
        if !self.router.costs.can_stand(map, start.cell) {
            return None;
        }
        let bends = self.router.route(map, start.cell, to, Effort::THOROUGH)?;
        let interior = map.size().interior();
        let brush = |cell: Pos| Rect::square(cell, self.width).pushed_into(interior);
        let legs = bends.windows(2).map(|ends| brush(ends[0]).union(brush(ends[1])));
        Some(legs.chain(start.doorstep).collect())
    }

    fn effort(&self) -> Effort {
        if self.options.may_hurry && self.router.rounds > CAREFUL_ROUNDS {
            Effort::HASTY
        } else {
            Effort::USUAL
        }
    }

    /// The router takes no diagonal step, so it may always miss the anchor of a room that
    /// needs one.
    fn may_route_from_doors(&self, map: &Map, ends: [Pos; 2]) -> bool {
        let mut templates = ends.into_iter().filter_map(|end| door_route::template_at(map, end));
        self.options.routes_from_doors || templates.any(|placed| placed.shape.needs_corner_cutting)
    }

    /// Digs from anchor to anchor, and returns what was dug.
    pub fn link(
        &mut self,
        map: &mut Map,
        (from, to): (usize, usize),
        kind: LinkKind,
        rng: &mut Stream,
    ) -> Option<&[Rect]> {
        let corridor = self.plan(map, map.rooms[from].anchor, map.rooms[to].anchor, rng)?;
        map.dig_link(Link { from, to, kind }, corridor);
        Some(corridor)
    }
}
