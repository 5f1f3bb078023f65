//! After Brogue: rooms are attached one by one to those that stand, until no door has space for one.

use super::context::{Basics, LayoutContext, check_room_sizes, in_layout};
use super::fixed::{self, random_size, somewhere_in};
use super::obstacles::Obstacles;
use super::room_shapes::{RoomShape, RoomShapes};
use crate::analysis::room_graph::RoomGraph;
use crate::analysis::wall_gaps::wall_gaps;
use crate::connect::JoinHints;
use crate::connect::corridor::Style;
use crate::error::{Result, Unmet};
use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::interrupt::checkpoint;
use crate::limits::{Limit, Share};
use crate::model::{Link, LinkKind, Map, Opening};
use crate::rng::Stream;
use crate::sorting::OrderBy;

const HALLWAY_LENGTHS: (i32, i32) = (3, 6);
/// The rooms that wait for a place. Each door is offered them all.
const CANDIDATE_COUNT: usize = 4;
/// A room that fitted at none of so many doors makes way for another.
const MAX_MISSES: i32 = 10;
const DOORS_A_SIDE: usize = 3;
const STARTS_AMONG_OBSTACLES: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub struct Accretion {
    pub room_min: i32,
    pub room_max: i32,
    pub room_shapes: RoomShapes,
    pub hallway_share: Share,
    /// A wall is opened if that saves so many steps; 0 for no loops.
    pub min_loop_steps: i32,
}

impl Default for Accretion {
    fn default() -> Self {
        Self {
            room_min: 4,
            room_max: 11,
            room_shapes: RoomShapes::ALL,
            hallway_share: Share::percent(30),
            min_loop_steps: 40,
        }
    }
}

impl Accretion {
    pub const MIN_LOOP_STEPS: Limit = Limit::new("min_loop_steps", 0, 1000);

    pub(super) fn validate(&self, basics: &Basics) -> Result<()> {
        self.room_shapes.validate().map_err(in_layout)?;
        Self::MIN_LOOP_STEPS.check(self.min_loop_steps).map_err(in_layout)?;
        check_room_sizes(basics, self.room_min, self.room_max)
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> Result<JoinHints, Unmet> {
        let budget = context.budget(rng);
        let pinned = fixed::place(
            context,
            &budget,
            (self.room_min, self.room_max),
            context.basics.padding(1),
            rng,
        )?;
        let obstacles = context.obstacles;
        let claimed = obstacles.cells.clone().unwrap_or_else(|| CellSet::new(map.size()));
        let mut growth = Growth {
            layout: self,
            basics: context.basics,
            obstacles,
            map,
            rng,
            claimed,
            doors: Vec::new(),
            spare_doors: Vec::new(),
        };
        for Rect { x, y, width, height } in pinned.iter().map(|room| room.footprint) {
            let room = growth.candidate(RoomShape::Rectangle, Size::new(width, height));
            growth.build(&room, Pos::new(x - 1, y - 1));
        }
        // Growth needs a room to start from.
        if pinned.is_empty() {
            growth.try_to_start();
        }
        growth.fill_the_map();
        // An obstacle may have taken that place, or kept the growth from a part of the map.
        for _ in 0..if obstacles.is_empty() { 0 } else { STARTS_AMONG_OBSTACLES } {
            if growth.try_to_start() {
                growth.fill_the_map();
            }
        }
        growth.open_walls();
        Ok(JoinHints::repaired_by((pinned.len() > 1).then_some(Style::Routed)))
    }
}

/// A room that has no place yet.
struct Candidate {
    cells: CellSet,
    rows: Vec<Rect>,
    anchor: Pos,
    /// On each side, a few from which nothing of the room is in the way. The best comes first.
    doors: [Vec<Opening>; 4],
    misses: i32,
}

struct Growth<'a> {
    layout: &'a Accretion,
    basics: &'a Basics,
    obstacles: &'a Obstacles,
    map: &'a mut Map,
    rng: &'a mut Stream,
    /// The floor and its walls.
    claimed: CellSet,
    /// The doors that have not been tried, and their rooms.
    doors: Vec<(usize, Opening)>,
    /// Those aside from the middle of their walls, which wait until the others are used up.
    spare_doors: Vec<(usize, Opening)>,
}

impl Growth<'_> {
    /// Builds a room at a random place, if that is free.
    fn try_to_start(&mut self) -> bool {
        let room = self.random_candidate();
        let place = somewhere_in(self.map.size().rect(), room.cells.size(), self.rng);
        let is_free = !self.claimed.touches(place);
        if is_free {
            self.build(&room, place.origin());
        }
        is_free
    }

    /// Each door is tried once, and each room covers cells that no other can, so this ends.
    fn fill_the_map(&mut self) {
        let mut candidates: Vec<Candidate> =
            (0..CANDIDATE_COUNT).map(|_| self.random_candidate()).collect();
        while !self.doors.is_empty() || !self.spare_doors.is_empty() {
            let doors = if self.doors.is_empty() { &mut self.spare_doors } else { &mut self.doors };
            // A random door, so that the level grows on all sides at once.
            let (parent, door) = doors.swap_remove(self.rng.below(doors.len()));
            if let Some(passage) = self.draw_passage(door) {
                self.attach_one(&mut candidates, parent, passage, door.facing);
            }
        }
    }

    /// A hallway or a plain doorway. A hallway that has no space becomes a doorway.
    fn draw_passage(&mut self, door: Opening) -> Option<Rect> {
        let has_hallway = self.rng.chance(self.layout.hallway_share);
        let length =
            if has_hallway { self.rng.range(HALLWAY_LENGTHS.0, HALLWAY_LENGTHS.1) } else { 1 };
        let wall = self.map.wall_thickness.along(door.facing);
        self.passage(door, length + wall - 1).or_else(|| self.passage(door, wall))
    }

    /// Builds the first candidate that fits at the passage's end, if any does.
    fn attach_one(
        &mut self,
        candidates: &mut [Candidate],
        parent: usize,
        passage: Rect,
        facing: Direction,
    ) {
        // The largest is offered first, since a small one fits in somewhere else.
        candidates.order_by(|candidate| -candidate.cells.size().rect().area());
        // A smaller room that fits by its middle door is better than a larger one that does not.
        let fits_by_its_middle = |candidate: &Candidate| {
            self.basics.options.centred_doors
                && self.origin_at(candidate, passage, facing, 1).is_some()
        };
        let first = candidates.iter().position(fits_by_its_middle).unwrap_or(0);
        for candidate in &mut candidates[first..] {
            if let Some(origin) = self.origin_at(candidate, passage, facing, DOORS_A_SIDE) {
                let to = self.build(candidate, origin);
                self.claimed.insert_rect(passage.padded(self.map.wall_thickness));
                self.map.dig_link(Link { from: parent, to, kind: LinkKind::Planned }, &[passage]);
                *candidate = self.random_candidate();
                return;
            }
            // As the map fills, large rooms would otherwise take up the whole list.
            candidate.misses += 1;
            if candidate.misses > MAX_MISSES {
                *candidate = self.random_candidate();
            }
        }
    }

    /// None if it would touch floor, or leaves no space for a room.
    fn passage(&self, door: Opening, length: i32) -> Option<Rect> {
        let out = door.facing.offset();
        let side = door.facing.turned(1);
        let aside = side.offset() * self.map.wall_thickness.along(side);
        let passage = door.cells.union(door.cells.moved(out * (length - 1)));
        let beyond = door.cells.moved(out * length).union(door.cells.moved(out * (length + 1)));
        let is_free = self.map.size().interior().encloses(beyond)
            && !self.claimed.touches(beyond)
            && !self.obstacles.touch(passage)
            && !self.map.floor.touches(passage.moved(aside).union(passage.moved(aside * -1)));
        is_free.then_some(passage)
    }

    /// It tries so many of the candidate's doors.
    fn origin_at(
        &self,
        candidate: &Candidate,
        passage: Rect,
        facing: Direction,
        tries: usize,
    ) -> Option<Pos> {
        let doors = candidate.doors[facing.opposite() as usize].iter().take(tries);
        doors.map(|door| passage.edge(facing).origin() - door.cells.origin()).find(|&origin| {
            self.map.size().rect().encloses(candidate.cells.size().rect().moved(origin))
                && !candidate.rows.iter().any(|row| self.claimed.touches(row.moved(origin)))
        })
    }

    fn build(&mut self, candidate: &Candidate, origin: Pos) -> usize {
        let cells = candidate.rows.iter().flat_map(|row| row.moved(origin).cells());
        let room = self.map.add_shaped_room(cells, candidate.anchor + origin);
        for row in &candidate.rows {
            self.claimed.insert_rect(row.moved(origin).padded(self.map.wall_thickness));
        }
        for (index, door) in candidate.doors.iter().flat_map(|side| side.iter().enumerate()) {
            let is_spare = index > 0 && self.basics.options.centred_doors;
            let doors = if is_spare { &mut self.spare_doors } else { &mut self.doors };
            doors.push((room, door.moved(origin)));
        }
        room
    }

    fn random_candidate(&mut self) -> Candidate {
        let Accretion { room_min, room_max, room_shapes, .. } = *self.layout;
        let Size { width, height } = random_size(room_min, room_max, self.rng);
        // A long, thin room looks like a corridor.
        let size = Size::new(width.min(height * 7 / 4), height.min(width * 7 / 4));
        let shape = room_shapes.draw(self.rng);
        self.candidate(shape, size)
    }

    fn candidate(&mut self, shape: RoomShape, size: Size) -> Candidate {
        let Basics { movement, corridor_width, .. } = *self.basics;
        let cells = shape.cells(size, movement.clearance, self.rng);
        let row = |run: std::ops::Range<usize>| Rect {
            width: run.len() as i32,
            ..Rect::cell(cells.size().pos(run.start))
        };
        let rows: Vec<Rect> = cells.runs().map(row).collect();
        // The anchor is the place nearest the middle on which the player's body fits.
        let middle = cells.size().interior().center();
        let fits = |cell: &Pos| cells.covers(movement.body(*cell));
        let near = |by: i32| Rect::cell(middle).grown(by).cells().find(fits);
        let anchor = (0..size.width.max(size.height)).find_map(near).unwrap_or(middle);
        let doors = Direction::ALL.map(|side| {
            let mut doors = doors_of(&cells, side, corridor_width, movement.clearance);
            self.rng.shuffle(&mut doors);
            if self.basics.options.centred_doors {
                let off_middle =
                    |&index: &usize| cells.size().rect().off_middle(doors[index].cells, side);
                if let Some(middle) = (0..doors.len()).min_by_key(off_middle) {
                    doors.swap(0, middle);
                }
            }
            doors.truncate(DOORS_A_SIDE);
            doors
        });
        Candidate { cells, rows, anchor, doors, misses: 0 }
    }

    /// Rooms that grew from two pins are no walk apart at all, so this joins them too.
    fn open_walls(&mut self) {
        let map = &mut *self.map;
        let min_steps = self.layout.min_loop_steps;
        if min_steps == 0 {
            return;
        }
        let mut gaps = wall_gaps(
            map,
            self.basics.corridor_width,
            3 + self.basics.padding(1),
            self.basics.movement,
        );
        // The thinnest gaps come first, and the shuffle picks among a pair's equal ones.
        self.rng.shuffle(&mut gaps);
        gaps.order_by(|gap| {
            let [a, b] = gap.rooms;
            let is_off = |room: usize| {
                self.basics.options.centred_doors
                    && map.rooms[room].bounds.off_middle(gap.passage, gap.facing) > 0
            };
            (gap.passage.area(), a.min(b), a.max(b), i32::from(is_off(a)) + i32::from(is_off(b)))
        });
        gaps.dedup_by_key(|gap| gap.rooms);
        // Each opening shortens later walks, so their order must favour no part of the map.
        self.rng.shuffle(&mut gaps);
        let mut graph = RoomGraph::new(map);
        for gap in gaps {
            checkpoint();
            let [from, to] = gap.rooms;
            let length = map.rooms[from].anchor.manhattan(map.rooms[to].anchor);
            let walk = graph.walk(from, to);
            if walk - length >= min_steps && gap.is_clear(map) {
                let kind = if walk == i32::MAX { LinkKind::Planned } else { LinkKind::Loop };
                map.dig_link(Link { from, to, kind }, &[gap.passage]);
                graph.connect(from, to, length);
            }
        }
    }
}

/// The doors in a room's outermost wall on one side. They keep off that wall's ends if they can.
fn doors_of(cells: &CellSet, side: Direction, width: i32, clearance: i32) -> Vec<Opening> {
    let area = cells.size().interior();
    let out = side.offset();
    let along = side.turned(1).offset();
    let mut lines =
        (0..area.width.max(area.height)).map(|depth| area.edge(side).moved(out * -depth));
    let Some(line) = lines.find(|&line| cells.touches(line)) else { return Vec::new() };
    let mut doors = Vec::new();
    for margin in [1, 0] {
        for first in line.cells() {
            let door = Rect::cell(first).union(Rect::cell(first + along * (width - 1)));
            let wall = door.moved(along * margin).union(door.moved(along * -margin));
            // The player's whole body must fit behind the door.
            let way_in = door.union(door.moved(out * -clearance));
            if cells.covers(wall) && cells.covers(way_in) {
                doors.push(Opening { cells: door.moved(out), facing: side });
            }
        }
        if !doors.is_empty() {
            break;
        }
    }
    doors
}
