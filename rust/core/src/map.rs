//! The structure of a level: what the first passes carve and the later ones only read.

use std::sync::Arc;

use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::steps::{Recorder, StepKind};
use crate::template::{Orientation, Role, Shape};

/// A set of floor cells; [`Map::room_cells`] lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    pub bounds: Rect,
    /// A floor cell of the room on which the player's body fits: a rectangle's centre.
    pub anchor: Pos,
    pub area: i32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Planned,
    Repair,
    Loop,
}

/// A corridor that was dug from one room to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: LinkKind,
}

/// A straight run of cells across a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Door {
    pub cells: Rect,
    /// The way out of the room.
    pub facing: Direction,
}

impl Door {
    pub fn width(self) -> i32 {
        self.cells.area()
    }

    pub fn moved(self, by: Pos) -> Self {
        Self { cells: self.cells.moved(by), ..self }
    }
}

/// A hand-made room in its place on the map.
#[derive(Clone, Debug)]
pub struct PlacedTemplate {
    pub room: usize,
    /// Where the top left of the turned pattern lies.
    pub origin: Pos,
    pub(crate) shape: Arc<Shape>,
}

impl PlacedTemplate {
    /// Its index in the layout's templates.
    pub fn template(&self) -> usize {
        self.shape.template
    }

    pub fn orientation(&self) -> Orientation {
        self.shape.orientation
    }

    /// The rectangle that the turned pattern covers.
    pub fn bounds(&self) -> Rect {
        self.shape.size.rect().moved(self.origin)
    }

    /// Its floor and its walls, but not its doors.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        self.shape.floor.iter().chain(&self.shape.walls).map(|&cell| cell + self.origin)
    }

    /// Where a cell of the pattern, as it was drawn, lies on the map.
    pub fn cell_of(&self, drawn: Pos) -> Pos {
        let orientation = self.orientation();
        self.origin + orientation.apply(drawn, orientation.apply_to_size(self.shape.size))
    }

    /// All its possible doors, open or not.
    pub fn doors(&self) -> impl Iterator<Item = Door> {
        self.shape.doors.iter().map(|door| door.moved(self.origin))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    pub id: Arc<str>,
    pub cell: Pos,
}

#[derive(Clone, Debug)]
pub struct Map {
    pub floor: CellSet,
    pub rooms: Vec<Room>,
    pub links: Vec<Link>,
    pub rejected_tries: i32,
    /// In room order.
    pub templates: Vec<PlacedTemplate>,
    pub markers: Vec<Marker>,
    /// Template walls, which no corridor may dig.
    pub(crate) sealed: Option<CellSet>,
    pub(crate) recorder: Recorder,
    /// Each cell's room plus one, so that memory which is never touched reads as no room.
    room_numbers: Vec<u32>,
}

impl Map {
    pub fn new(size: Size) -> Self {
        Self {
            floor: CellSet::new(size),
            rooms: Vec::with_capacity(16),
            links: Vec::with_capacity(16),
            rejected_tries: 0,
            templates: Vec::new(),
            markers: Vec::new(),
            sealed: None,
            recorder: Recorder::default(),
            room_numbers: vec![0; size.cell_count()],
        }
    }

    pub fn size(&self) -> Size {
        self.floor.size()
    }

    #[inline]
    pub fn room_at(&self, cell: Pos) -> Option<usize> {
        let size = self.size();
        size.contains(cell).then(|| self.room_at_index(size.index(cell)))?
    }

    #[inline]
    pub fn room_at_index(&self, index: usize) -> Option<usize> {
        (self.room_numbers[index] as usize).checked_sub(1)
    }

    /// Row by row.
    pub fn room_cells(&self, room: usize) -> impl Iterator<Item = Pos> {
        self.rooms[room].bounds.cells().filter(move |&cell| self.room_at(cell) == Some(room))
    }

    /// How many cells are in some room.
    pub(crate) fn room_cell_count(&self) -> usize {
        self.room_numbers.iter().map(|&number| u32::from(number != 0)).sum::<u32>() as usize
    }

    pub fn anchors(&self) -> Vec<Pos> {
        self.rooms.iter().map(|room| room.anchor).collect()
    }

    pub fn template_of(&self, room: usize) -> Option<&PlacedTemplate> {
        let found = self.templates.binary_search_by_key(&room, |placed| placed.room);
        found.ok().map(|index| &self.templates[index])
    }

    pub fn marker_cells(&self, id: &str) -> impl Iterator<Item = Pos> {
        self.markers.iter().filter(move |marker| &*marker.id == id).map(|marker| marker.cell)
    }

    /// The sum of the Manhattan distances between linked rooms.
    pub fn corridor_length(&self) -> i64 {
        let length =
            |link: &Link| self.rooms[link.from].anchor.manhattan(self.rooms[link.to].anchor);
        self.links.iter().map(|link| i64::from(length(link))).sum()
    }

    /// Rock that touches floor by a side or a corner.
    pub fn walls(&self) -> CellSet {
        self.floor.dilated(3).without(&self.floor)
    }

    /// Carves a rectangular room.
    pub fn add_room(&mut self, bounds: Rect) -> usize {
        let number = self.rooms.len() as u32 + 1;
        for y in bounds.y..bounds.bottom() {
            let start = self.size().index(Pos::new(bounds.x, y));
            let row = start..start + bounds.width as usize;
            self.floor.insert_run(row.clone());
            self.room_numbers[row].fill(number);
        }
        self.push_room(bounds, bounds.center(), bounds.area(), Role::Any)
    }

    /// Carves a room of any shape, one of whose cells is `anchor`.
    pub fn add_shaped_room(
        &mut self,
        cells: impl IntoIterator<Item = Pos>,
        anchor: Pos,
        role: Role,
    ) -> usize {
        let (size, number) = (self.size(), self.rooms.len() as u32 + 1);
        let (mut bounds, mut area) = (Rect::cell(anchor), 0);
        for cell in cells {
            self.floor.insert(cell);
            self.room_numbers[size.index(cell)] = number;
            bounds = bounds.union(Rect::cell(cell));
            area += 1;
        }
        self.push_room(bounds, anchor, area, role)
    }

    /// Gives a map with no rooms one for each anchor. `room_numbers` holds each floor cell's
    /// anchor, counted from one.
    pub(crate) fn divide_into_rooms(&mut self, anchors: &[Pos], room_numbers: Vec<u32>) {
        let mut extents: Vec<(Rect, i32)> = anchors.iter().map(|&at| (Rect::cell(at), 0)).collect();
        for run in self.floor.runs() {
            let mut start = self.size().pos(run.start);
            for piece in room_numbers[run].chunk_by(u32::eq) {
                let row = Rect::new(start.x, start.y, piece.len() as i32, 1);
                let (bounds, area) = &mut extents[piece[0] as usize - 1];
                (*bounds, *area) = (bounds.union(row), *area + row.width);
                start.x = row.right();
            }
        }
        self.room_numbers = room_numbers;
        for (&anchor, (bounds, area)) in anchors.iter().zip(extents) {
            self.push_room(bounds, anchor, area, Role::Any);
        }
    }

    /// Carves a template's floor and seals its walls. Its doors stay shut until they are dug.
    pub(crate) fn add_template(&mut self, shape: &Arc<Shape>, origin: Pos) -> usize {
        let cells = shape.floor.iter().map(|&cell| cell + origin);
        let room = self.add_shaped_room(cells, shape.anchor + origin, shape.role);
        let size = self.size();
        let sealed = self.sealed.get_or_insert_with(|| CellSet::new(size));
        shape.walls.iter().for_each(|&cell| sealed.insert(cell + origin));
        let moved = |marker: &Marker| Marker { id: marker.id.clone(), cell: marker.cell + origin };
        self.markers.extend(shape.markers.iter().map(moved));
        self.templates.push(PlacedTemplate { room, origin, shape: shape.clone() });
        room
    }

    fn push_room(&mut self, bounds: Rect, anchor: Pos, area: i32, role: Role) -> usize {
        let room = self.rooms.len();
        self.rooms.push(Room { bounds, anchor, area, role });
        self.record(StepKind::Room, bounds, || format!("Room {room} is kept"));
        room
    }

    #[inline]
    pub(crate) fn reject(&mut self, bounds: Rect) {
        self.rejected_tries += 1;
        self.recorder.reject(bounds, self.rejected_tries);
    }

    /// Digs everything in `area` but template walls.
    pub fn dig(&mut self, area: Rect) {
        debug_assert!(self.size().interior().encloses(area));
        match &self.sealed {
            Some(sealed) if sealed.touches(area) => area
                .cells()
                .filter(|&cell| !sealed.contains(cell))
                .for_each(|cell| self.floor.insert(cell)),
            _ => self.floor.insert_rect(area),
        }
    }

    pub(crate) fn dig_link(&mut self, link: Link, corridor: &[Rect]) {
        corridor.iter().for_each(|&piece| self.dig(piece));
        self.links.push(link);
        let (kind, name) = match link.kind {
            LinkKind::Planned => (StepKind::Corridor, "Corridor"),
            LinkKind::Repair => (StepKind::Repair, "Repair"),
            LinkKind::Loop => (StepKind::Loop, "Loop"),
        };
        self.recorder.record(&self.floor, kind, corridor, || {
            format!("{name} from room {} to room {}", link.from, link.to)
        });
    }

    /// Ends a step of the recording, if there is one.
    pub(crate) fn record(&mut self, kind: StepKind, area: Rect, caption: impl FnOnce() -> String) {
        self.recorder.record(&self.floor, kind, &[area], caption);
    }
}
