//! Plans and digs one corridor, in the style of the layout.

use super::route::Router;
use super::tunnel;
use crate::grid::{Pos, Rect};
use crate::model::{Link, LinkKind, Map};
use crate::rng::Stream;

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

pub struct Digger {
    style: Style,
    width: i32,
    router: Router,
    corridor: Vec<Rect>,
}

impl Digger {
    pub fn new(style: Style, width: i32, clearance: i32) -> Self {
        let router = Router::new(width, clearance, style == Style::Routed);
        Self { style, width, router, corridor: Vec::new() }
    }

    /// The rectangles to dig between two cells; none if templates bar the way.
    pub fn plan(&mut self, map: &Map, from: Pos, to: Pos, rng: &mut Stream) -> Option<&[Rect]> {
        let interior = map.size().interior();
        let brush = |cell: Pos| Rect::square(cell, self.width).pushed_into(interior);
        self.corridor.clear();
        let elbow = |column_first: bool| {
            let bend = if column_first { Pos::new(from.x, to.y) } else { Pos::new(to.x, from.y) };
            [from, to].map(|end| brush(end).union(brush(bend)))
        };
        match self.style {
            Style::Elbow { random } => self.corridor.extend(elbow(random && rng.coin())),
            Style::Tunnel => tunnel::plan(interior, from, to, self.width, rng, &mut self.corridor),
            Style::Routed | Style::Shortcut => match self.router.route(map, from, to) {
                Some(bends) => self
                    .corridor
                    .extend(bends.windows(2).map(|leg| brush(leg[0]).union(brush(leg[1])))),
                None if map.sealed.is_none() => self.corridor.extend(elbow(false)),
                None => return None,
            },
        }
        Some(&self.corridor)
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
