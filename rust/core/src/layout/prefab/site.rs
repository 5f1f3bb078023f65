//! The ground on which a prefab layout grows: which rooms stand, and where another would fit.
//!
//! A *section* is all that lies behind the ways out of one room, and behind no later room's. A loop
//! stays within one, so it never leads round a way in or out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ground::Ground;
use super::settings::Prefab;
use crate::connect::loops::FacingDoors;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::layout::context::Basics;
use crate::model::{Opening, Pins, Role, Shape, Socket, SocketDirection};
use crate::rng::Stream;

/// The distances that two joined doors may have. One would put them back to back.
#[derive(Clone, Copy)]
pub struct Gaps {
    pub max: i32,
    /// Whether doors with no gap between them must be of one width.
    pub needs_equal_widths: bool,
}

impl Gaps {
    pub fn new(prefab: &Prefab, basics: &Basics) -> Self {
        Self {
            max: prefab.max_corridor_length,
            needs_equal_widths: basics.options.equal_door_widths,
        }
    }

    pub fn all(self) -> impl Iterator<Item = i32> {
        (0..=self.max).filter(|&gap| gap != 1)
    }

    pub fn allows(self, gap: i32) -> bool {
        (0..=self.max).contains(&gap) && gap != 1
    }

    /// The gap between two doors, if they look straight at each other and it is allowed.
    pub fn between(self, near: Opening, far: Opening) -> Option<i32> {
        let (start, end) = (near.cells.center(), far.cells.center());
        let gap = near.facing.distance(start, end);
        let is_in_line =
            far.facing == near.facing.opposite() && start + near.facing.offset() * gap == end;
        (is_in_line && self.allows(gap)).then_some(gap)
    }

    /// Whether there is no corridor that could join doors of two widths.
    pub fn part_widths(self) -> bool {
        self.needs_equal_widths && self.max < 2
    }

    pub fn draw(self, rng: &mut Stream) -> i32 {
        match rng.range(0, self.max) {
            1 => 0,
            gap => gap,
        }
    }
}

/// A door of a room that stands.
#[derive(Clone, Copy, PartialEq)]
pub struct OpenDoor {
    pub room: usize,
    /// Among its shape's doors.
    pub index: usize,
    pub door: Opening,
}

/// How a room hangs on another.
#[derive(Clone, Copy)]
pub struct Joint {
    pub from: OpenDoor,
    /// An index of its own shape's doors.
    pub door: usize,
    /// The cells from one door to the other.
    pub passage: Rect,
}

#[derive(Clone)]
pub struct Building {
    pub shape: Arc<Shape>,
    pub origin: Pos,
    pub parent: Option<Joint>,
    /// The rooms between it and the first one.
    pub depth: i32,
    /// Whether it is, or lies behind, the boss's room, a treasure room or the stairs down.
    pub ends_branch: bool,
    /// The room behind whose way out it lies, or 0.
    section: usize,
}

/// What the site was like before a room was built, or a loop closed.
struct UndoPoint {
    rooms: usize,
    loops: usize,
    loop_count: usize,
    loose_doors: Vec<OpenDoor>,
    ground: usize,
}

pub struct Site {
    pub gaps: Gaps,
    pub buildings: Vec<Building>,
    /// The joints beside those by which rooms hang on each other.
    pub loops: Vec<FacingDoors>,
    /// Those of them that lead round three rooms or more.
    pub loop_count: usize,
    /// The required doors that are not joined yet, oldest first.
    pub loose_doors: Vec<OpenDoor>,
    /// Of any room that has stood.
    pub longest_side: i32,
    ground: Ground,
    history: Vec<UndoPoint>,
}

/// The areas of `keep_out` that not even a wall may touch.
pub fn kept_out(pins: &Pins) -> Vec<Rect> {
    pins.keep_out.iter().map(|area| area.grown(-1)).collect()
}

impl OpenDoor {
    /// Where a room lies whose `door` is `gap` cells out from this one.
    pub fn origin_for(self, door: Opening, gap: i32) -> Pos {
        self.door.cells.center() + self.door.facing.offset() * gap - door.cells.center()
    }
}

impl Building {
    pub fn alone(shape: &Arc<Shape>, origin: Pos) -> Self {
        Self {
            shape: shape.clone(),
            origin,
            parent: None,
            depth: 0,
            ends_branch: false,
            section: 0,
        }
    }

    /// With the passage to it, and the walls of both.
    pub fn area(&self) -> Rect {
        let extent = self.shape.extent.moved(self.origin);
        self.parent.map_or(extent, |joint| extent.union(joint.passage.grown(1)))
    }
}

impl Site {
    pub fn new(size: Size, gaps: Gaps, buildings: &[Building], blocked: &[Rect]) -> Self {
        let mut site = Self {
            gaps,
            buildings: Vec::new(),
            loops: Vec::new(),
            loop_count: 0,
            loose_doors: Vec::new(),
            longest_side: 0,
            ground: Ground::new(size, blocked),
            history: Vec::new(),
        };
        for building in buildings {
            site.build(building.clone());
        }
        site
    }

    pub fn size(&self) -> Size {
        self.ground.size()
    }

    pub fn blocked(&self) -> &[Rect] {
        &self.ground.blocked
    }

    fn mark_undo_point(&mut self) {
        self.history.push(UndoPoint {
            rooms: self.buildings.len(),
            loops: self.loops.len(),
            loop_count: self.loop_count,
            loose_doors: self.loose_doors.clone(),
            ground: self.ground.undo_point(),
        });
    }

    pub fn build(&mut self, building: Building) {
        self.mark_undo_point();
        let room = self.buildings.len();
        let Building { shape, origin, parent, .. } = &building;
        self.ground.add_room(shape, *origin);
        self.longest_side = self.longest_side.max(shape.extent.width.max(shape.extent.height));
        if let Some(joint) = parent {
            self.ground.add_passage(joint.passage);
            self.loose_doors.retain(|&door| door != joint.from);
        }
        for (index, socket) in shape.sockets.iter().enumerate() {
            if socket.is_required && parent.is_none_or(|joint| joint.door != index) {
                let door = shape.doors[index].moved(*origin);
                self.loose_doors.push(OpenDoor { room, index, door });
            }
        }
        self.buildings.push(building);
    }

    /// Closes a loop.
    pub fn join(&mut self, near: OpenDoor, far: OpenDoor, passage: Rect) {
        self.mark_undo_point();
        self.ground.add_passage(passage);
        self.loose_doors.retain(|&door| door != near && door != far);
        let rooms = (near.room.min(far.room), near.room.max(far.room));
        let is_second_way = self.doors_apart(near.room, far.room, 2) < 2
            || self.loops.iter().any(|other| other.rooms == rooms);
        self.loop_count += usize::from(!is_second_way);
        self.loops.push(FacingDoors { rooms, passage });
    }

    /// Takes back all but so many rooms, and the loops that were closed after the first to go.
    pub fn undo_to(&mut self, count: usize) {
        while self.buildings.len() > count
            && let Some(point) = self.history.pop()
        {
            self.buildings.truncate(point.rooms);
            self.loops.truncate(point.loops);
            self.loop_count = point.loop_count;
            self.loose_doors = point.loose_doors;
            self.ground.undo(point.ground, point.rooms);
        }
    }

    /// Keeps rooms out of an area, but not corridors.
    pub fn reserve(&mut self, area: Rect) {
        self.ground.reserve(area);
    }

    /// Whether a room's floor could lie here.
    pub fn is_free(&self, area: Rect) -> bool {
        self.ground.is_free(area)
    }

    pub fn socket(&self, door: OpenDoor) -> &Socket {
        &self.buildings[door.room].shape.sockets[door.index]
    }

    pub fn is_open(&self, open: OpenDoor) -> bool {
        !self.ground.has_floor(open.door.cells)
    }

    /// The doors of a room that may still be joined. Nobody arrives in the first room.
    pub fn open_doors(&self, room: usize) -> impl Iterator<Item = OpenDoor> {
        let Building { shape, origin, parent, .. } = &self.buildings[room];
        let doors = shape.doors.iter().enumerate();
        let doors =
            doors.map(move |(index, door)| OpenDoor { room, index, door: door.moved(*origin) });
        doors.filter(move |&open| {
            let socket = &shape.sockets[open.index];
            (socket.may_lead_out() || (socket.may_lead_in() && parent.is_some()))
                && self.is_open(open)
        })
    }

    /// Whether a new room could hang on an open door by this door of its own, given the space.
    pub fn leads_to(&self, at: OpenDoor, shape: &Shape, door: usize) -> bool {
        shape.doors[door].facing == at.door.facing.opposite()
            && self.socket(at).leads_to(&shape.sockets[door])
            && (!self.gaps.part_widths() || shape.doors[door].width() == at.door.width())
    }

    pub fn doors_towards(&self, shape: &Shape, at: OpenDoor) -> impl Iterator<Item = usize> {
        (0..shape.doors.len()).filter(move |&door| self.leads_to(at, shape, door))
    }

    pub fn faces(&self, shape: &Shape, at: OpenDoor) -> bool {
        self.doors_towards(shape, at).next().is_some()
    }

    /// A room whose `door` lies `gap` cells out from an open one, if there is space for it.
    pub fn fit(&self, at: OpenDoor, shape: &Arc<Shape>, door: usize, gap: i32) -> Option<Building> {
        let passage = self.passage_to(at, shape, door, gap)?;
        let parent = &self.buildings[at.room];
        Some(Building {
            shape: shape.clone(),
            origin: at.origin_for(shape.doors[door], gap),
            parent: Some(Joint { from: at, door, passage }),
            depth: parent.depth + 1,
            ends_branch: parent.ends_branch || matches!(shape.role, Role::Boss | Role::Treasure),
            section: self.section_before(at),
        })
    }

    /// The cells from the open door to the door of such a room.
    pub fn passage_to(&self, at: OpenDoor, shape: &Shape, door: usize, gap: i32) -> Option<Rect> {
        let origin = at.origin_for(shape.doors[door], gap);
        let passage = self.passage(at.door, shape.doors[door].moved(origin), gap)?;
        self.ground.has_space_for(shape, origin, passage, at.door.facing).then_some(passage)
    }

    /// As wide as the narrower of two doors whose middles are in line.
    fn passage(&self, near: Opening, far: Opening, gap: i32) -> Option<Rect> {
        if gap == 0 && self.gaps.needs_equal_widths && near.width() != far.width() {
            return None;
        }
        let out = near.facing.offset() * gap;
        let near_end = near.cells.intersection(far.cells.moved(out * -1));
        let passage = near_end.union(near_end.moved(out));
        self.ground.is_clear(passage, near.facing).then_some(passage)
    }

    fn section_before(&self, door: OpenDoor) -> usize {
        match self.socket(door).direction {
            SocketDirection::Out => door.room,
            _ => self.buildings[door.room].section,
        }
    }

    fn sockets_allow_loop(&self, near: OpenDoor, far: OpenDoor) -> bool {
        self.socket(near).joins(self.socket(far))
            && self.section_before(near) == self.section_before(far)
    }

    /// The cells between two open doors, if they look straight at each other and may be joined.
    pub fn passage_between(&self, near: OpenDoor, far: OpenDoor) -> Option<Rect> {
        let gap = self.gaps.between(near.door, far.door)?;
        if !self.sockets_allow_loop(near, far) {
            return None;
        }
        self.passage(near.door, far.door, gap)
    }

    /// The open doors of other rooms, within so many cells, at which a loop from this one may end.
    pub fn loop_ends(&self, from: OpenDoor, reach: i32) -> Vec<OpenDoor> {
        let mut ends = Vec::new();
        if self.buildings[from.room].ends_branch {
            return ends;
        }
        let area = from.door.cells.union(from.door.porch(reach.max(1)));
        let aside = from.door.facing.turned(1).offset() * reach;
        let area = area.moved(aside).union(area.moved(aside * -1));
        for room in self.ground.rooms_near(area, self.longest_side) {
            if room != from.room && !self.buildings[room].ends_branch {
                ends.extend(self.open_doors(room).filter(|&end| {
                    area.overlaps(end.door.cells)
                        && self.section_before(end) == self.section_before(from)
                }));
            }
        }
        ends
    }

    pub fn has_partner_ahead(&self, door: OpenDoor) -> bool {
        let ends = self.loop_ends(door, self.gaps.max);
        ends.into_iter().any(|end| self.passage_between(door, end).is_some())
    }

    /// The joints between two rooms if there were no loops, counted up to `most`.
    pub fn doors_apart(&self, mut first: usize, mut second: usize, most: i32) -> i32 {
        let mut count = 0;
        while first != second && count < most {
            // A room hangs on an earlier one, so the later of the two is not where they meet.
            let later = if first > second { &mut first } else { &mut second };
            let Some(joint) = self.buildings[*later].parent else { return most };
            *later = joint.from.room;
            count += 1;
        }
        count
    }

    /// The pairs of shut doors that a straight corridor would join. With `has_sockets` no two cross,
    /// since that would join all four doors.
    pub fn facing_doors(&self, single_doors: bool, has_sockets: bool) -> Vec<FacingDoors> {
        let doors: Vec<OpenDoor> =
            (0..self.buildings.len()).flat_map(|room| self.open_doors(room)).collect();
        let by_place: FxHashMap<Opening, OpenDoor> =
            doors.iter().map(|&it| (it.door, it)).collect();
        let mut pairs = Vec::new();
        let mut taken = has_sockets.then(|| CellSet::new(self.ground.size()));
        for &near in &doors {
            let Opening { cells, facing } = near.door;
            let mut ahead = (0..=self.gaps.max).map(|gap| cells.moved(facing.offset() * gap));
            let nearest =
                ahead.find_map(|cells| by_place.get(&Opening { cells, facing: facing.opposite() }));
            let Some(&far) = nearest else { continue };
            let passage = cells.union(far.door.cells);
            let is_double = passage.area() == 2 * near.door.width() && single_doors;
            // Each pair is found from both ends, and kept once.
            if near.room >= far.room
                || is_double
                || !self.ground.is_clear(passage, facing)
                || !self.sockets_allow_loop(near, far)
                || taken.as_ref().is_some_and(|taken| taken.touches(passage.grown(1)))
            {
                continue;
            }
            if let Some(taken) = &mut taken {
                taken.insert_rect(passage);
            }
            pairs.push(FacingDoors { rooms: (near.room, far.room), passage });
        }
        pairs
    }
}
