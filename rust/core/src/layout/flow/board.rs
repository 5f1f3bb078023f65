//! The rooms and corridors that stand so far. Floor keeps a cell of wall from all other floor, so
//! nothing can cross, fork or graze.
//!
//! A way *waits* until its corridor is dug. Its *porch* is the rock before its door, which must
//! stay free until then.

use super::door_matching::DoorNeeds;
use super::form::Plot;
use super::order::BuildOrder;
use crate::analysis::planar::Dart;
use crate::grid::{Rect, Size};
use crate::model::GateWalls;

#[derive(Clone)]
pub struct Corridor {
    /// The room that it was dug from.
    pub from: usize,
    /// The ports of that room and of the other.
    pub ports: [usize; 2],
    /// From mouth to mouth.
    pub pieces: Vec<Rect>,
}

#[derive(Clone, Copy)]
enum Owner {
    Room(usize),
    Way(usize),
    /// Space that is kept for a room.
    Reserve(usize),
    /// The way from an outside door to the map's edge.
    Lane,
}

struct TakenArea {
    area: Rect,
    owner: Owner,
    /// Of this area and all before it, with their walls. Kept here so that an undo restores it.
    bounds: Rect,
}

/// Undoing to it takes back all that was built since.
#[derive(Clone, Copy, Default)]
pub struct UndoPoint(usize);

pub struct FlowBoard<'a> {
    pub order: &'a BuildOrder,
    pub plots: Vec<Option<Plot>>,
    pub corridors: Vec<Option<Corridor>>,
    pub size: Size,
    /// A way that waits needs this many free cells before its door.
    pub porch: i32,
    /// The cells between two pieces of floor.
    pub wall: Size,
    /// Whether the ways of generated rooms prefer the middle of a wall.
    pub centres_doors: bool,
    /// How many steps each way must hold.
    pub climbs: Vec<i32>,
    /// Where no floor may be. With any, the board is pinned.
    pub keep_out: &'a [Rect],
    /// Whether two templates that meet wall to wall need doors of one width.
    pub needs_equal_widths: bool,
    /// None if any way may take any door.
    pub door_needs: Option<&'a DoorNeeds>,
    /// For each way, the walls that its door may stand in.
    pub door_walls: Vec<GateWalls>,
    /// Whether cells are the map's. Otherwise the level is moved onto the map once it is whole.
    is_pinned: bool,
    /// In the order in which they were built.
    taken: Vec<TakenArea>,
}

impl<'a> FlowBoard<'a> {
    pub fn new(order: &'a BuildOrder, size: Size, wall: Size, is_pinned: bool) -> Self {
        Self {
            order,
            plots: vec![None; order.ways_round.len()],
            corridors: vec![None; order.edges.len()],
            size,
            porch: 3 + wall.longer_side(),
            wall,
            centres_doors: false,
            climbs: vec![0; order.edges.len()],
            keep_out: &[],
            needs_equal_widths: false,
            door_needs: None,
            door_walls: vec![GateWalls::ALL; order.edges.len()],
            is_pinned,
            taken: Vec::new(),
        }
    }

    /// The room must stand.
    pub fn plot(&self, room: usize) -> &Plot {
        self.plots[room].as_ref().expect("each step follows those that place its rooms")
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.taken.last().map(|taken| taken.bounds)
    }

    /// Whether the level would still fit on the map with floor here.
    pub fn has_space_for(&self, floor: Rect) -> bool {
        if self.is_pinned {
            return self.size.interior().encloses(floor);
        }
        let bounds = self.bounds_with(floor);
        bounds.width <= self.size.width && bounds.height <= self.size.height
    }

    pub fn bounds_with(&self, floor: Rect) -> Rect {
        self.bounds().map_or(floor.grown(1), |bounds| bounds.union(floor.grown(1)))
    }

    /// Whether floor may lie here, if it may touch the rooms that are `joined`.
    pub fn is_free(&self, floor: Rect, joined: &[usize]) -> bool {
        let walled = floor.padded(self.wall);
        let is_in_the_way = |taken: &TakenArea| match taken.owner {
            Owner::Room(room) | Owner::Reserve(room) => !joined.contains(&room),
            Owner::Way(_) | Owner::Lane => true,
        };
        self.has_space_for(floor)
            && !self.keep_out.iter().any(|area| area.overlaps(floor))
            && !self.taken.iter().any(|taken| taken.area.overlaps(walled) && is_in_the_way(taken))
    }

    /// Whether nothing stands before the outside doors of a room that would lie here.
    pub fn has_clear_lanes(&self, room: usize, plot: &Plot) -> bool {
        let is_in_the_way = |taken: &TakenArea, lane: Rect| match taken.owner {
            Owner::Reserve(own) if own == room => false,
            Owner::Lane => false,
            _ => taken.area.padded(self.wall).overlaps(lane),
        };
        plot.lanes().all(|lane| !self.taken.iter().any(|taken| is_in_the_way(taken, lane)))
    }

    /// All floor, and what is kept for rooms that are still to come.
    pub fn obstacles(&self) -> impl Iterator<Item = Rect> {
        // A reserve has done its work once its room stands.
        let is_spent = |taken: &&TakenArea| match taken.owner {
            Owner::Reserve(room) => self.plots[room].is_some(),
            Owner::Room(_) | Owner::Way(_) | Owner::Lane => false,
        };
        self.taken.iter().filter(move |taken| !is_spent(taken)).map(|taken| taken.area)
    }

    /// Whether a room is joined to those that stand, or is the first. A pinned one stands before that.
    pub fn is_reached(&self, room: usize) -> bool {
        room == self.order.root || self.waiting(room).count() < self.order.ways_round[room].len()
    }

    /// The port by which a way leaves a room, if the way is dug.
    pub fn port_of(&self, way: usize, room: usize) -> Option<usize> {
        let corridor = self.corridors[way].as_ref()?;
        Some(corridor.ports[usize::from(corridor.from != room)])
    }

    /// A room's ways that are not dug yet.
    pub fn waiting(&self, room: usize) -> impl Iterator<Item = usize> {
        self.order.ways_round[room].iter().copied().filter(|&way| self.corridors[way].is_none())
    }

    /// The rooms that stand and have ways waiting.
    pub fn unfinished(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.taken.iter().filter_map(|taken| match taken.owner {
            Owner::Room(room) if self.waiting(room).next().is_some() => Some((room, taken.area)),
            _ => None,
        })
    }

    pub fn reserve(&mut self, room: usize, area: Rect) {
        self.take(area, Owner::Reserve(room));
    }

    pub fn place(&mut self, room: usize, plot: Plot) {
        debug_assert!(self.plots[room].is_none(), "a room is placed once");
        self.take(plot.inner(), Owner::Room(room));
        for area in plot.lanes() {
            // It lies off the level, and so takes none of the map.
            let bounds = self.bounds_with(plot.inner());
            self.taken.push(TakenArea { area, owner: Owner::Lane, bounds });
        }
        self.plots[room] = Some(plot);
    }

    pub fn dig(&mut self, dart: Dart, ports: [usize; 2], pieces: Vec<Rect>) {
        debug_assert!(self.corridors[dart.edge].is_none(), "a way is dug once");
        debug_assert!(!pieces.is_empty(), "an undo finds a corridor by its pieces");
        for &piece in &pieces {
            self.take(piece, Owner::Way(dart.edge));
        }
        self.corridors[dart.edge] = Some(Corridor { from: dart.from, ports, pieces });
    }

    fn take(&mut self, area: Rect, owner: Owner) {
        self.taken.push(TakenArea { area, owner, bounds: self.bounds_with(area) });
    }

    pub fn undo_point(&self) -> UndoPoint {
        UndoPoint(self.taken.len())
    }

    /// The rectangle round all floor that was built since.
    pub fn built_since(&self, point: UndoPoint) -> Option<Rect> {
        self.taken[point.0..].iter().map(|taken| taken.area).reduce(Rect::union)
    }

    pub fn undo(&mut self, point: UndoPoint) {
        for taken in self.taken.drain(point.0..) {
            match taken.owner {
                Owner::Room(room) => self.plots[room] = None,
                Owner::Way(way) => self.corridors[way] = None,
                Owner::Reserve(_) | Owner::Lane => {}
            }
        }
    }
}
