//! Reads from the grid whether a level keeps what its templates' sockets ask.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::arrivals::Arrivals;
use super::regions::Regions;
use crate::error::SocketFault;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{DoorKind, Level, Map, PlacedTemplate, SocketDirection};

pub struct BrokenSocket<'a> {
    pub placed: &'a PlacedTemplate,
    pub door: usize,
    pub fault: SocketFault,
}

impl Map {
    pub fn required_doors(&self) -> impl Iterator<Item = (&PlacedTemplate, usize)> {
        self.templates.iter().flat_map(|placed| {
            let sockets = placed.sockets().iter().enumerate();
            sockets.filter(|(_, socket)| socket.is_required).map(move |(door, _)| (placed, door))
        })
    }

    /// A shortest walk from a template's door into another room. None if it leads to none.
    pub fn way_from_door(&self, placed: &PlacedTemplate, door: usize) -> Option<Vec<Pos>> {
        let cells = placed.shape.doors[door].cells.moved(placed.origin);
        let mut queue: VecDeque<Pos> = self.floor.cells_in(cells).collect();
        let mut came_from: FxHashMap<Pos, Pos> = queue.iter().map(|&cell| (cell, cell)).collect();
        while let Some(mut cell) = queue.pop_front() {
            checkpoint();
            if self.room_at(cell).is_some() {
                let mut way = vec![cell];
                while came_from[&cell] != cell {
                    cell = came_from[&cell];
                    way.push(cell);
                }
                return Some(way);
            }
            for next in cell.sides() {
                let leads_away =
                    self.floor.contains(next) && self.room_at(next) != Some(placed.room);
                if leads_away && !came_from.contains_key(&next) {
                    came_from.insert(next, cell);
                    queue.push_back(next);
                }
            }
        }
        None
    }

    /// The first required door that leads to no other room.
    pub fn loose_door(&self) -> Option<BrokenSocket<'_>> {
        let (placed, door) = self
            .required_doors()
            .find(|&(placed, door)| self.way_from_door(placed, door).is_none())?;
        Some(BrokenSocket { placed, door, fault: SocketFault::LeadsNowhere })
    }

    fn barred_outside_door(&self) -> Option<BrokenSocket<'_>> {
        for placed in &self.templates {
            for (door, opening) in placed.doors().enumerate() {
                if placed.sockets()[door].is_outside() && self.is_barred(opening.lane()) {
                    return Some(BrokenSocket { placed, door, fault: SocketFault::Barred });
                }
            }
        }
        None
    }

    fn is_barred(&self, lane: Rect) -> bool {
        let mut near = self.templates.iter().filter(|it| it.bounds().grown(1).overlaps(lane));
        self.floor.touches(lane.grown(1))
            || near.any(|placed| placed.cells().any(|cell| lane.contains(cell)))
    }
}

impl Level {
    pub fn broken_socket(&self) -> Option<BrokenSocket<'_>> {
        let map = &self.map;
        map.loose_door().or_else(|| map.barred_outside_door()).or_else(|| self.misdirected_door())
    }

    /// The first way in or out that is not what it was drawn as.
    pub fn misdirected_door(&self) -> Option<BrokenSocket<'_>> {
        let map = &self.map;
        let directed: Vec<&PlacedTemplate> =
            map.templates.iter().filter(|placed| placed.shape.is_directed()).collect();
        if directed.is_empty() {
            return None;
        }
        let places = Places::new(self, &directed);
        let arrivals = places.arrivals(self, &directed)?;
        for placed in directed {
            let is_reached = arrivals.before(places.of_room(placed.room));
            for (door, socket) in placed.sockets().iter().enumerate() {
                for place in places.at_door(placed, door) {
                    let fault = match (socket.direction, is_reached[place]) {
                        (SocketDirection::In, false) => SocketFault::ReachedFromWithin,
                        (SocketDirection::Out, true) => SocketFault::ReachedFromWithout,
                        _ => continue,
                    };
                    return Some(BrokenSocket { placed, door, fault });
                }
            }
        }
        None
    }
}

/// The floor as few places: each piece between gates and directed rooms, then each gate, then each
/// room.
struct Places<'a> {
    map: &'a Map,
    between: CellSet,
    pieces: Regions,
    gate_at: FxHashMap<Pos, usize>,
}

impl<'a> Places<'a> {
    fn new(level: &'a Level, directed: &[&PlacedTemplate]) -> Self {
        let map = &level.map;
        let mut between = map.floor.clone();
        for placed in directed {
            for &cell in &placed.shape.floor {
                between.remove(cell + placed.origin);
            }
        }
        let mut gate_at = FxHashMap::default();
        for (index, gate) in map.gates.iter().enumerate() {
            for &cell in &gate.cells {
                between.remove(cell);
                gate_at.insert(cell, index);
            }
        }
        let pieces = Regions::new(&between, level.movement.joins_corners());
        Self { map, between, pieces, gate_at }
    }

    fn of_gate(&self, gate: usize) -> usize {
        self.pieces.count() + gate
    }

    fn of_room(&self, room: usize) -> usize {
        self.of_gate(self.map.gates.len()) + room
    }

    /// None for rock.
    fn at(&self, cell: Pos) -> Option<usize> {
        if self.between.contains(cell) {
            return Some(self.pieces.at(self.map.size().index(cell)));
        }
        match self.gate_at.get(&cell) {
            Some(&gate) => Some(self.of_gate(gate)),
            None => self.map.room_at(cell).map(|room| self.of_room(room)),
        }
    }

    /// Of the last cells of a door before its room. There are none if it is unused.
    fn at_door(&self, placed: &PlacedTemplate, door: usize) -> impl Iterator<Item = usize> {
        let inwards = placed.shape.doors[door].facing.opposite();
        placed.way_through_door(door).edge(inwards).cells().filter_map(|cell| self.at(cell))
    }

    /// None if the entrance is no floor.
    fn arrivals(&self, level: &Level, directed: &[&PlacedTemplate]) -> Option<Arrivals> {
        let map = self.map;
        let start = self.at(level.roles.entrance_cell)?;
        let mut arrivals = Arrivals::new(self.of_room(map.rooms.len()), start);
        for placed in directed {
            let room = self.of_room(placed.room);
            for door in 0..placed.sockets().len() {
                // A gate in a door gets its steps below.
                for place in self.at_door(placed, door).filter(|&it| it < self.pieces.count()) {
                    arrivals.add_step(room, place, DoorKind::OPEN);
                    arrivals.add_step(place, room, DoorKind::OPEN);
                }
            }
        }
        for (index, gate) in map.gates.iter().enumerate() {
            let own = self.of_gate(index);
            let allows = |step: Pos| !(gate.kind.is_one_way && gate.facing.opposes(step));
            for &cell in &gate.cells {
                for beside in cell.sides() {
                    let Some(place) = self.at(beside) else { continue };
                    if allows(cell - beside) {
                        arrivals.add_step(place, own, gate.kind);
                    }
                    // A step into another gate is that gate's to allow.
                    if allows(beside - cell) && !self.gate_at.contains_key(&beside) {
                        arrivals.add_step(own, place, DoorKind::OPEN);
                    }
                }
            }
        }
        for (index, lock) in level.locks.iter().enumerate() {
            for place in lock.keys.iter().filter_map(|&key| self.at(key)) {
                arrivals.add_key(place, index);
            }
            if lock.carried > 0 {
                arrivals.carry_key(index);
            }
        }
        Some(arrivals)
    }
}
