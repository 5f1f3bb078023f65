//! Finds the passages that could be dug from a room, by casting rays that may bend.
//!
//! Unlike a routed corridor, a passage has no goal and crosses nothing. So it joins exactly the two
//! places at its ends, and can be dug after the gates stand.

use rustc_hash::{FxHashMap, FxHashSet};

use super::loops::FacingDoors;
use super::passage::{Mouth, Passage};
use crate::analysis::thin_walls::thin_walls;
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Map, Movement, Opening, PlacedTemplate};

/// So many take a passage from a door to one that faces away from it.
const MAX_BENDS: usize = 3;

pub struct PassageSearch<'a> {
    map: &'a Map,
    movement: Movement,
    corridor_width: i32,
    max_length: i32,
    /// The rock that must stay: templates' walls and shut doors, and that round gates.
    barred: CellSet,
    /// The templates' shut doors that could be opened, by each of their cells.
    doors: FxHashMap<Pos, Mouth>,
    has_typed_doors: bool,
}

/// A straight piece of the search.
#[derive(Clone, Copy)]
struct Ray {
    /// The door or the bend at which it starts.
    start: Rect,
    heading: Direction,
    /// Of the passage up to here.
    length: i32,
    bends: usize,
    /// The index of the ray that it turned off.
    parent: Option<usize>,
}

impl<'a> PassageSearch<'a> {
    pub fn new(map: &'a Map, movement: Movement, corridor_width: i32, max_length: i32) -> Self {
        let mut barred = map.sealed.clone().unwrap_or_else(|| CellSet::new(map.size()));
        for cell in map.gate_cells(|_| true) {
            let near = Rect::cell(cell).grown(movement.clearance + 1);
            barred.insert_rect(near.intersection(map.size().rect()));
        }
        let mut doors = FxHashMap::default();
        let all: Vec<Mouth> = map.templates.iter().flat_map(doors_of).collect();
        for &mouth in &all {
            let is_free = !barred.touches(mouth.way) && !map.floor.touches(mouth.way);
            if is_free && map.size().interior().encloses(mouth.way) {
                doors.extend(mouth.door.cells.cells().map(|cell| (cell, mouth)));
            }
        }
        for mouth in all {
            barred.insert_rect(mouth.way);
        }
        let mut sockets = map.templates.iter().flat_map(|placed| placed.sockets());
        let has_typed_doors = sockets.any(|socket| !socket.kind.is_empty());
        Self { map, movement, corridor_width, max_length, barred, doors, has_typed_doors }
    }

    /// Those that start in a room, and end in another or in a corridor. Two doors in one wall are
    /// joined only if they are among the layout's `facing_doors`.
    pub fn passages_from(&self, room: usize, facing_doors: &[FacingDoors]) -> Vec<Passage> {
        checkpoint();
        let map = self.map;
        let mut found = Vec::new();
        if let Some(placed) = map.template_of(room) {
            for mouth in doors_of(placed).filter(|&mouth| self.is_shut(mouth)) {
                self.cast_from(mouth, MAX_BENDS, &mut found);
            }
        } else {
            for facing in Direction::ALL {
                let mouths = self.mouths_in_wall(room, facing);
                let bounds = map.rooms[room].bounds;
                let middle = (0..mouths.len())
                    .min_by_key(|&index| bounds.off_middle(mouths[index].door.cells, facing));
                // A passage that bends can start anywhere, so it takes the best place.
                for (index, &mouth) in mouths.iter().enumerate() {
                    let max_bends = if Some(index) == middle { MAX_BENDS } else { 0 };
                    self.cast_from(mouth, max_bends, &mut found);
                }
            }
        }
        for &doors in facing_doors {
            if doors.rooms.0 == room {
                found.extend(self.between(doors));
            } else if doors.rooms.1 == room {
                found.extend(self.between(doors).map(|passage| passage.reversed()));
            }
        }
        found
            .retain(|passage| passage.mouths[1].room != Some(room) && self.joins_one_type(passage));
        found
    }

    /// The passage between two doors that a layout left shut, if it can still be dug.
    fn between(&self, doors: FacingDoors) -> Option<Passage> {
        let map = self.map;
        let leg = doors.passage;
        let mouth_in = |room: usize| {
            let mut mouths = doors_of(map.template_of(room)?);
            let mouth = mouths.find(|it| it.door.cells.overlaps(leg) && self.is_shut(*it))?;
            // The two doors may overlap only in part.
            let door = Opening { cells: mouth.door.cells.intersection(leg), ..mouth.door };
            let inner = mouth.way.edge(door.facing.opposite());
            let depth = door.facing.distance(door.cells.origin(), inner.origin());
            let way = door.cells.union(door.cells.moved(door.facing.offset() * depth));
            Some(Mouth { door, way, ..mouth })
        };
        let mouths = [mouth_in(doors.rooms.0)?, mouth_in(doors.rooms.1)?];
        let door = mouths[0].door;
        let is_clear = !map.floor.touches(widened(leg, door.facing, 1));
        is_clear.then(|| Passage { mouths, legs: vec![leg], length: leg.area() / door.width() })
    }

    /// Whether it would leave no wall too thin. That takes a look at the whole map.
    pub fn keeps_walls_thick(&self, passage: &Passage) -> bool {
        let map = self.map;
        !map.has_thick_walls() || {
            let floor = passage.added_to(map.floor.clone());
            thin_walls(&floor, map.sealed.as_ref(), map.wall_thickness).is_empty()
        }
    }

    /// A door is joined only to one of its type, or to a generated room. Where doors have types it
    /// joins no corridor, which may lead to any of them.
    fn joins_one_type(&self, passage: &Passage) -> bool {
        let [near, far] = passage.mouths.map(|mouth| {
            let placed = self.map.template_of(mouth.room?)?;
            let door = placed.doors().position(|door| door.cells.encloses(mouth.door.cells))?;
            Some(&placed.sockets()[door].kind)
        });
        match (near, far) {
            (Some(near), Some(far)) => near == far,
            (Some(_), None) => passage.mouths[1].room.is_some() || !self.has_typed_doors,
            (None, _) => true,
        }
    }

    fn is_shut(&self, mouth: Mouth) -> bool {
        self.doors.contains_key(&mouth.door.cells.origin())
    }

    /// All the places at which a generated room can open to one side.
    fn mouths_in_wall(&self, room: usize, facing: Direction) -> Vec<Mouth> {
        let map = self.map;
        let along = facing.turned(1).offset() * (self.corridor_width - 1);
        let mut mouths = Vec::new();
        for cell in map.room_cells(room).map(|cell| cell.step(facing)) {
            let cells = Rect::cell(cell).union(Rect::cell(cell + along));
            if !map.floor.contains(cell) && self.can_dig(cells, facing) {
                mouths.extend(self.plain_mouth(Opening { cells, facing }));
            }
        }
        mouths
    }

    /// None unless the player has space behind it, all in one generated room or all in corridor.
    fn plain_mouth(&self, door: Opening) -> Option<Mouth> {
        let map = self.map;
        let inward = door.facing.opposite().offset();
        let first = door.cells.moved(inward);
        let porch = first.union(door.cells.moved(inward * self.movement.clearance));
        let room = map.room_at(first.origin());
        let is_plain = room.is_none_or(|room| map.template_of(room).is_none())
            && porch.cells().all(|cell| map.is_walkable(cell) && map.room_at(cell) == room);
        is_plain.then_some(Mouth { door, way: door.cells, room })
    }

    /// Whether a passage with this heading can take in these cells across it.
    fn can_dig(&self, cells: Rect, heading: Direction) -> bool {
        let map = self.map;
        let wall = map.wall_thickness.along(heading.turned(1));
        map.size().interior().encloses(cells)
            && !self.barred.touches(cells)
            && !touches_floor(map, widened(cells, heading, wall))
    }

    /// A door that is wider than its passage is opened wholly, and must lead nowhere else.
    fn suits(&self, door: Opening, width: i32) -> bool {
        let outside = widened(door.cells.moved(door.facing.offset()), door.facing, 1);
        door.width() == width || !touches_floor(self.map, outside)
    }

    /// Rays with fewer bends go first, and no two run over the same cells, so this ends.
    fn cast_from(&self, from: Mouth, max_bends: usize, found: &mut Vec<Passage>) {
        let map = self.map;
        let Opening { cells, facing } = from.door;
        let width = self.corridor_width.min(cells.area());
        if width < self.movement.clearance || !self.suits(from.door, width) {
            return;
        }
        let start = cells.intersection(Rect::square(cells.center(), width));
        let mut rays = vec![Ray { start, heading: facing, length: 1, bends: 0, parent: None }];
        let mut seen = FxHashSet::default();
        let mut index = 0;
        while let Some(&ray) = rays.get(index) {
            let ahead = ray.heading.offset();
            let mut front = ray.start.edge(ray.heading);
            for run in 0..=self.max_length - ray.length {
                let length = ray.length + run;
                let square = front.union(front.moved(ahead * (1 - width)));
                // The first bend lies wholly outside the door.
                let may_bend = ray.bends < max_bends && run >= if index == 0 { width } else { 1 };
                if may_bend && !touches_floor(map, square.padded(map.wall_thickness)) {
                    for heading in [ray.heading.turned(1), ray.heading.turned(3)] {
                        let turns_back = ray.parent.is_some_and(|it| rays[it].heading != heading);
                        if !turns_back || run >= width + map.wall_thickness.along(ray.heading) {
                            let bends = ray.bends + 1;
                            let parent = Some(index);
                            rays.push(Ray { start: square, heading, length, bends, parent });
                        }
                    }
                }
                let next = front.moved(ahead);
                if let Some(to) = self.mouth_ahead(front, ray.heading) {
                    let length = length + i32::from(to.door.cells != front);
                    found.extend(self.passage(&rays, index, front, [from, to], length));
                    break;
                }
                if !self.can_dig(next, ray.heading) || !seen.insert((next, ray.heading)) {
                    break;
                }
                front = next;
            }
            index += 1;
        }
    }

    /// The mouth at which a passage ends whose `front` has come so far.
    fn mouth_ahead(&self, front: Rect, heading: Direction) -> Option<Mouth> {
        let next = front.moved(heading.offset());
        let facing = heading.opposite();
        if self.map.floor.contains(next.origin()) {
            return self.plain_mouth(Opening { cells: front, facing });
        }
        let mouth = *self.doors.get(&next.origin())?;
        let is_met = mouth.door.facing == facing && mouth.door.cells.encloses(next);
        (is_met && self.suits(mouth.door, front.area())).then_some(mouth)
    }

    /// The rays that lead to the `last`, which got as far as `end`.
    fn passage(
        &self,
        rays: &[Ray],
        last: usize,
        mut end: Rect,
        mouths: [Mouth; 2],
        length: i32,
    ) -> Option<Passage> {
        let mut legs = Vec::new();
        let mut next = Some(last);
        while let Some(index) = next {
            legs.push(rays[index].start.union(end));
            end = rays[index].start;
            next = rays[index].parent;
        }
        legs.reverse();
        let curls_up = legs.get(3).is_some_and(|leg| leg.grown(1).overlaps(legs[0]));
        // Two cells would put two doors back to back.
        (length != 2 && length <= self.max_length && !curls_up).then_some(Passage {
            mouths,
            legs,
            length,
        })
    }
}

fn doors_of(placed: &PlacedTemplate) -> impl Iterator<Item = Mouth> {
    placed.doors().enumerate().map(|(index, door)| Mouth {
        door,
        way: placed.way_through_door(index),
        room: Some(placed.room),
    })
}

/// With so many more cells on each side of a heading.
fn widened(cells: Rect, heading: Direction, by: i32) -> Rect {
    let aside = heading.turned(1).offset() * by;
    cells.moved(aside).union(cells.moved(aside * -1))
}

fn touches_floor(map: &Map, area: Rect) -> bool {
    let area = area.intersection(map.size().rect());
    !area.is_empty() && map.floor.touches(area)
}
