//! After TinyKeep: drop rooms in an ellipse, push them apart, join the large ones, and keep the
//! small ones that lie on the way.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use super::context::{Basics, LayoutContext, check_room_sizes, in_layout};
use super::fixed::{self, random_size, somewhere_in};
use super::obstacles::link_if_direct;
use super::pushing::push_apart;
use super::room_shapes::RoomShapes;
use crate::connect::JoinHints;
use crate::connect::corridor::Style;
use crate::connect::delaunay;
use crate::error::{Result, Unmet};
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::interrupt::checkpoint;
use crate::limits::{Limit, Share};
use crate::model::Map;
use crate::rng::Stream;
use crate::sorting::OrderBy;

#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub room_min: i32,
    pub room_max: i32,
    pub room_shapes: RoomShapes,
    pub padding: i32,
    /// The share of the map that the dropped rooms and their padding would cover.
    pub room_share: Share,
    pub main_room_share: Share,
    /// The share of the other Delaunay edges that is added to the spanning tree.
    pub extra_link_share: Share,
}

impl Default for Spread {
    fn default() -> Self {
        Self {
            room_min: 3,
            room_max: 11,
            room_shapes: RoomShapes::default(),
            padding: 1,
            room_share: Share::percent(85),
            main_room_share: Share::percent(55),
            extra_link_share: Share::percent(10),
        }
    }
}

impl Spread {
    pub const PADDING: Limit = Limit::new("padding", 1, 64);

    pub(super) fn validate(&self, basics: &Basics) -> Result<()> {
        Self::PADDING.check(self.padding).map_err(in_layout)?;
        check_room_sizes(basics, self.room_min, self.room_max)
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
        let mut rooms: Vec<Rect> = fixed.iter().map(|room| room.footprint).collect();
        rooms.extend(self.drop_rooms(map.size().interior(), rng));
        let obstacles = context.obstacles;
        rooms.retain(|&room| !obstacles.touch(room));
        if rooms.is_empty() {
            return Ok(JoinHints::repaired_by(None));
        }
        push_apart(&mut rooms, fixed.len(), obstacles, self.room_max, self.padding, map.size());
        // Where pushing left an overlap, the fixed room stays, or else the larger.
        rooms[fixed.len()..].order_by(|room| Reverse(room.area()));
        self.drop_overlapping(&mut rooms, map.size());

        // The fixed and the largest rooms are the main ones, which every level keeps.
        let main_count = self.main_room_share.of(rooms.len()).max(2).min(rooms.len());
        let (main, small) = rooms.split_at_mut(main_count);
        // The entrance is room 0, which should not always be the largest.
        main.order_by(|room| room.origin().tiled_order());
        main.swap(0, rng.below(main_count));
        for &room in &*main {
            map.add_room(room);
        }
        let pairs = self.links_through(small, map, rng);
        let mut digger = context.basics.digger(Style::Routed);
        for pair in pairs {
            link_if_direct(map, pair, &mut digger, rng);
        }
        Ok(JoinHints::repaired_by(None))
    }

    fn drop_rooms(&self, area: Rect, rng: &mut Stream) -> Vec<Rect> {
        let mut rooms = Vec::new();
        let mut covered = 0;
        while covered < self.room_share.of(area.area() as usize).max(1) {
            checkpoint();
            // The smaller of two draws: many small rooms, and few halls.
            let a = random_size(self.room_min, self.room_max, rng);
            let b = random_size(self.room_min, self.room_max, rng);
            let size = if a.cell_count() < b.cell_count() { a } else { b };
            let size = Size::new(size.width.min(2 * size.height), size.height.min(2 * size.width));
            // Of a few tries one is nearly always inside; else the room starts in the middle.
            let inside = (0..8)
                .map(|_| somewhere_in(area, size, rng))
                .find(|room| is_in_ellipse(room.center(), area));
            rooms.push(inside.unwrap_or(size.rect().moved(area.center() - size.rect().center())));
            covered += ((size.width + self.padding) * (size.height + self.padding)) as usize;
        }
        rooms
    }

    /// The earlier of two rooms stays.
    fn drop_overlapping(&self, rooms: &mut Vec<Rect>, size: Size) {
        let mut claimed = CellSet::new(size);
        rooms.retain(|&room| {
            let is_clear = !claimed.touches(room);
            if is_clear {
                claimed.insert_rect(room.grown(self.padding));
            }
            is_clear
        });
    }

    /// The spanning tree of the Delaunay graph, and some of its other edges.
    fn main_links(&self, anchors: &[Pos], rng: &mut Stream) -> Vec<(usize, usize)> {
        let mut edges = delaunay::neighbours(anchors);
        edges.order_by(|&(a, b)| anchors[a].distance_squared(anchors[b]));
        let mut joined = UnionFind::<usize>::new(anchors.len());
        let (mut links, mut spare): (Vec<_>, Vec<_>) =
            edges.into_iter().partition(|&(a, b)| joined.union(a, b));
        let wanted = self.extra_link_share.of(spare.len());
        // The longest edges run round the outside of the level.
        spare.truncate(wanted.max(spare.len() * 2 / 3));
        rng.shuffle(&mut spare);
        links.extend(&spare[..wanted]);
        links.order_by(|&(from, _)| anchors[from].tiled_order());
        links
    }

    /// Adds the small rooms that an elbow between two main rooms crosses, and returns the pairs
    /// that follow each other on those elbows.
    fn links_through(
        &self,
        small: &[Rect],
        map: &mut Map,
        rng: &mut Stream,
    ) -> Vec<(usize, usize)> {
        let size = map.size();
        let anchors = map.anchors();
        // For each cell its small room, counted from one.
        let mut small_at = vec![0_u32; size.cell_count()];
        for (room, number) in small.iter().zip(1..) {
            for row in size.rows(*room) {
                small_at[row].fill(number);
            }
        }
        let mut pairs = Vec::new();
        let mut linked = FxHashSet::default();
        for (from, to) in self.main_links(&anchors, rng) {
            checkpoint();
            let end = anchors[to];
            let column_first = rng.coin();
            let mut cell = anchors[from];
            let mut last = from;
            while cell != end {
                cell = cell + elbow_step(end - cell, column_first);
                let room = match (map.room_at(cell), small_at[size.index(cell)]) {
                    (Some(room), _) => room,
                    (None, 0) => continue,
                    (None, number) => map.add_room(small[number as usize - 1]),
                };
                // Several elbows may pass through the same two rooms, which need only one corridor.
                if room != last && linked.insert((last.min(room), last.max(room))) {
                    pairs.push((last, room));
                }
                last = room;
            }
        }
        for &room in small {
            if map.room_at(room.origin()).is_none() {
                map.reject(room);
            }
        }
        pairs
    }
}

/// Whether a cell lies in the ellipse that touches the four sides of `area`.
fn is_in_ellipse(cell: Pos, area: Rect) -> bool {
    let offset = cell - area.center();
    let [x, y, width, height] = [offset.x, offset.y, area.width, area.height].map(i64::from);
    4 * ((x * height).pow(2) + (y * width).pow(2)) <= (width * height).pow(2)
}

/// The next step of an elbow that has `left` to go.
fn elbow_step(left: Pos, column_first: bool) -> Pos {
    if left.x == 0 || (column_first && left.y != 0) {
        Pos::new(0, left.y.signum())
    } else {
        Pos::new(left.x.signum(), 0)
    }
}
