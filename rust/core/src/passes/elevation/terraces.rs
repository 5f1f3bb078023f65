//! The floor as a graph. A *terrace* is a piece of floor that must be level, since no stairs fit
//! into it: a room with its doors and bends, or several that a door or a lake joins.

use super::stretches::{self, Stretch};
use crate::analysis::regions::Regions;
use crate::grid::{CellSet, Pos};
use crate::model::{Level, Map, PlacedTemplate};

/// The terrace `to` lies from `min` to `max` steps above the one that has this link.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub to: usize,
    pub min: i32,
    pub max: i32,
}

pub struct Terraces {
    /// The floor without the stretches, and without the rooms that have a relief.
    pub cells: CellSet,
    /// Each with the terraces at its first landing and at its last.
    pub stretches: Vec<(Stretch, [usize; 2])>,
    /// A room with a relief is a terrace of its own, at the height of its first door.
    pub of_room: Vec<usize>,
    regions: Regions,
    /// Those of each terrace, one terrace after the other.
    links: Vec<Link>,
    first_links: Vec<usize>,
}

impl Terraces {
    /// `is_patch` tells, by its index, a feature that gives way to stairs.
    pub fn new(level: &Level, is_patch: &[bool]) -> Self {
        let map = &level.map;
        let (stretches, stretch_cells) = stretches::find(level, is_patch);
        let mut cells = map.floor.clone().without(&stretch_cells);
        for placed in with_relief(map) {
            for cell in map.room_cells(placed.room) {
                cells.remove(cell);
            }
        }
        let regions = Regions::new(&cells, level.movement.joins_corners());
        let mut terraces = Self {
            cells,
            stretches: Vec::with_capacity(stretches.len()),
            of_room: Vec::with_capacity(map.rooms.len()),
            regions,
            links: Vec::new(),
            first_links: Vec::new(),
        };

        let mut count = terraces.regions.count();
        for room in &map.rooms {
            if terraces.cells.contains(room.anchor) {
                terraces.of_room.push(terraces.at(room.anchor));
            } else {
                terraces.of_room.push(count);
                count += 1;
            }
        }
        let mut links = Vec::with_capacity(stretches.len());
        for stretch in stretches {
            let ends = [-1, stretch.length].map(|at| terraces.at(stretch.slice(at).origin()));
            links.push((ends[0], Link { to: ends[1], min: -stretch.length, max: stretch.length }));
            terraces.stretches.push((stretch, ends));
        }
        terraces.link_pieces_of_rooms(map, &mut links);
        for placed in with_relief(map) {
            terraces.link_doors(map, placed, &mut links);
        }
        terraces.store(&links, count);
        terraces
    }

    pub fn count(&self) -> usize {
        self.first_links.len() - 1
    }

    /// Of one of `cells`.
    pub fn at_index(&self, index: usize) -> usize {
        self.regions.at(index)
    }

    pub fn links_of(&self, terrace: usize) -> &[Link] {
        &self.links[self.first_links[terrace]..self.first_links[terrace + 1]]
    }

    fn at(&self, cell: Pos) -> usize {
        debug_assert!(self.cells.contains(cell));
        self.at_index(self.cells.size().index(cell))
    }

    /// A room is level even if it is in pieces, as one with a sealed alcove is.
    fn link_pieces_of_rooms(&self, map: &Map, links: &mut Vec<(usize, Link)>) {
        for (index, room) in map.rooms.iter().enumerate() {
            if room.area == room.bounds.area() {
                continue;
            }
            for row in map.size().rows(room.bounds) {
                let mut was_inside = false;
                for cell in row {
                    let is_inside = map.room_at_index(cell) == Some(index);
                    if is_inside && !was_inside && self.cells.get(cell) {
                        let piece = self.at_index(cell);
                        if piece != self.of_room[index] {
                            links.push((self.of_room[index], Link { to: piece, min: 0, max: 0 }));
                        }
                    }
                    was_inside = is_inside;
                }
            }
        }
    }

    /// The floor outside each door lies exactly as high as that door.
    fn link_doors(&self, map: &Map, placed: &PlacedTemplate, links: &mut Vec<(usize, Link)>) {
        let doors: Vec<_> =
            (0..placed.shape.doors.len()).map(|door| placed.way_through_door(door)).collect();
        for cell in map.room_cells(placed.room) {
            for outside in cell.sides().into_iter().filter(|&it| self.cells.contains(it)) {
                // A user's pass may have dug up to the room where it has no door.
                let is_door = doors.iter().any(|door| door.contains(outside));
                let rise = placed.steps_at(if is_door { outside } else { cell });
                let link = Link { to: self.at(outside), min: rise, max: rise };
                links.push((self.of_room[placed.room], link));
            }
        }
    }

    /// Sorts the links by their terraces, each seen from both its ends.
    fn store(&mut self, links: &[(usize, Link)], count: usize) {
        let mut ends = vec![0; count + 1];
        for &(from, link) in links {
            ends[from] += 1;
            ends[link.to] += 1;
        }
        for terrace in 0..count {
            ends[terrace + 1] += ends[terrace];
        }
        // Each terrace's part is filled from its end, which leaves its start in `ends`.
        self.links = vec![Link::default(); 2 * links.len()];
        for &(from, link) in links {
            let back = Link { to: from, min: -link.max, max: -link.min };
            for (terrace, link) in [(from, link), (link.to, back)] {
                ends[terrace] -= 1;
                self.links[ends[terrace]] = link;
            }
        }
        self.first_links = ends;
    }
}

pub fn with_relief(map: &Map) -> impl Iterator<Item = &PlacedTemplate> {
    map.templates.iter().filter(|placed| placed.has_relief())
}
