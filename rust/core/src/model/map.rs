//! The structure of a level: what the first passes carve, and what the later ones put in the way.

use std::sync::Arc;

use super::tags::Tag;
use super::{
    Door, Feature, Features, Link, LinkKind, Marker, PlacedTemplate, Recorder, Role, Room, Shape,
    StepKind,
};
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::interrupt::checkpoint;
use crate::sorting::OrderBy;

pub const ROCK: i32 = 0;
pub const FLOOR: i32 = 1;
pub const WALL: i32 = 2;

#[derive(Clone, Debug)]
pub struct Map {
    /// Every cell that was dug. Searches start from [`Self::walkable`].
    pub floor: CellSet,
    pub rooms: Vec<Room>,
    pub links: Vec<Link>,
    pub rejected_tries: i32,
    /// In room order.
    pub templates: Vec<PlacedTemplate>,
    pub markers: Vec<Marker>,
    /// The doors that are not plainly open.
    pub gates: Vec<Door>,
    /// Each room and a tag that the design gave it, beside those that any level has.
    pub tags: Vec<(usize, Tag)>,
    /// Each key that the design names, and its room.
    pub named_keys: Vec<(Tag, usize)>,
    /// Which of a flow's flowcharts it follows.
    pub flowchart: Option<usize>,
    /// No rock between two cells of floor may be thinner, across or down.
    pub wall_thickness: Size,
    /// The floor that flights of stairs stand on, or leave a hole in.
    pub stairwells: Vec<Rect>,
    /// None if the settings name none.
    pub features: Option<Features>,
    /// The floor that solid props stand on.
    solid: Option<CellSet>,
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
            gates: Vec::new(),
            tags: Vec::new(),
            named_keys: Vec::new(),
            flowchart: None,
            wall_thickness: Size::new(1, 1),
            stairwells: Vec::new(),
            features: None,
            solid: None,
            sealed: None,
            recorder: Recorder::default(),
            room_numbers: vec![0; size.cell_count()],
        }
    }

    pub fn size(&self) -> Size {
        self.floor.size()
    }

    /// The floor that nothing blocks. Gates are part of it: each search says how it passes them.
    #[inline]
    pub fn walkable(&self) -> CellSet {
        let walkable = self.walkable_before_props();
        match &self.solid {
            Some(solid) => walkable.without(solid),
            None => walkable,
        }
    }

    /// For what props must not change, such as a room's tags.
    pub fn walkable_before_props(&self) -> CellSet {
        let mut walkable = self.floor.clone();
        self.stairwells.iter().for_each(|&steps| walkable.remove_rect(steps));
        match &self.features {
            Some(features) => walkable.without(&features.blocked),
            None => walkable,
        }
    }

    pub fn feature_at(&self, cell: Pos) -> Option<&Feature> {
        let features = self.features.as_ref()?;
        Some(&features.kinds[features.kind_at(cell)?])
    }

    /// Row by row.
    pub fn feature_cells(&self, id: &str) -> Vec<Pos> {
        let cells = |features: &Features| Some(features.cells_of(features.find(id)?).collect());
        self.features.as_ref().and_then(cells).unwrap_or_default()
    }

    pub fn is_walkable(&self, cell: Pos) -> bool {
        self.floor.contains(cell)
            && !self.stairwells.iter().any(|steps| steps.contains(cell))
            && !self.features.as_ref().is_some_and(|it| it.blocked.contains(cell))
            && !self.solid.as_ref().is_some_and(|solid| solid.contains(cell))
    }

    /// Puts something solid on these cells.
    pub fn block(&mut self, cells: impl IntoIterator<Item = Pos>) {
        let size = self.size();
        let solid = self.solid.get_or_insert_with(|| CellSet::new(size));
        cells.into_iter().for_each(|cell| solid.insert(cell));
    }

    /// The cells of the gates that `is_shut`.
    pub fn gate_cells(&self, is_shut: impl Fn(&Door) -> bool) -> impl Iterator<Item = Pos> {
        let gates = self.gates.iter().filter(move |gate| is_shut(gate));
        gates.flat_map(|gate| gate.cells.iter().copied())
    }

    /// The cells of all a lock's doors, row by row.
    pub fn lock_cells(&self, lock: usize) -> Vec<Pos> {
        let mut cells: Vec<Pos> = self.gate_cells(|gate| gate.lock() == Some(lock)).collect();
        cells.order_by(|&cell| self.size().index(cell));
        cells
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

    /// Each cell's room plus one, or 0.
    pub(crate) fn room_numbers(&self) -> &[u32] {
        &self.room_numbers
    }

    /// Row by row.
    pub fn room_cells(&self, room: usize) -> impl Iterator<Item = Pos> {
        checkpoint();
        let Rect { x, y, .. } = self.rooms[room].bounds;
        self.size().rows(self.rooms[room].bounds).zip(y..).flat_map(move |(row, y)| {
            let cells = self.room_numbers[row].iter().zip(x..);
            cells.filter(move |&(&it, _)| it == room as u32 + 1).map(move |(_, x)| Pos::new(x, y))
        })
    }

    /// How many cells are in some room.
    pub(crate) fn room_cell_count(&self) -> usize {
        self.room_numbers.iter().map(|&number| u32::from(number != 0)).sum::<u32>() as usize
    }

    /// The upper one, of an even number of rooms.
    pub fn median_room_area(&self) -> i32 {
        let mut areas: Vec<i32> = self.rooms.iter().map(|room| room.area).collect();
        let middle = areas.len() / 2;
        *areas.select_nth_unstable(middle).1
    }

    pub fn has_thick_walls(&self) -> bool {
        self.wall_thickness != Size::new(1, 1)
    }

    pub fn add_tag(&mut self, room: usize, tag: &Tag) {
        if !self.tags.iter().any(|(own, known)| *own == room && known == tag) {
            self.tags.push((room, tag.clone()));
        }
    }

    pub fn anchors(&self) -> Vec<Pos> {
        self.rooms.iter().map(|room| room.anchor).collect()
    }

    pub fn template_of(&self, room: usize) -> Option<&PlacedTemplate> {
        let found = self.templates.binary_search_by_key(&room, |placed| placed.room);
        found.ok().map(|index| &self.templates[index])
    }

    /// The floor that templates seal off on purpose. Nothing is put there.
    pub fn alcove_cells(&self) -> impl Iterator<Item = Pos> {
        self.templates.iter().flat_map(PlacedTemplate::alcove_cells)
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
        for row in self.size().rows(bounds) {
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
        let (size, mut start) = (self.size(), 0);
        CellSet::from_pairs(size, &room_numbers, 1, u32::ne).indices().for_each(|last| {
            if let Some(room) = room_numbers[last].checked_sub(1) {
                let Pos { x, y } = size.pos(start);
                let row = Rect::new(x, y, (last + 1 - start) as i32, 1);
                let (bounds, area) = &mut extents[room as usize];
                (*bounds, *area) = (bounds.union(row), *area + row.width);
            }
            start = last + 1;
        });
        self.room_numbers = room_numbers;
        for (&anchor, (bounds, area)) in anchors.iter().zip(extents) {
            self.push_room(bounds, anchor, area, Role::Any);
        }
    }

    /// Carves a template's floor and seals its walls. Its doors stay shut until they are dug.
    pub(crate) fn add_template(&mut self, shape: &Arc<Shape>, origin: Pos) -> usize {
        let cells = shape.floor.iter().map(|&cell| cell + origin);
        let room = self.add_shaped_room(cells, shape.anchor + origin, shape.role);
        shape.door_passages.iter().for_each(|passage| self.floor.insert(passage.cell + origin));
        let size = self.size();
        let sealed = self.sealed.get_or_insert_with(|| CellSet::new(size));
        shape.walls.iter().for_each(|&cell| sealed.insert(cell + origin));
        let moved = |marker: &Marker| Marker { id: marker.id.clone(), cell: marker.cell + origin };
        self.markers.extend(shape.markers.iter().map(moved));
        self.templates.push(PlacedTemplate { room, origin, shape: shape.clone() });
        room
    }

    fn push_room(&mut self, bounds: Rect, anchor: Pos, area: i32, role: Role) -> usize {
        checkpoint();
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

    /// Turns floor back into rock. No anchor may be among it.
    pub(crate) fn fill(&mut self, cells: &[Pos]) {
        self.set_room(cells, None);
        cells.iter().for_each(|&cell| self.floor.remove(cell));
    }

    /// Gives floor to a room, or makes it corridor.
    pub(crate) fn set_room(&mut self, cells: &[Pos], room: Option<usize>) {
        let mut losers = Vec::new();
        for &cell in cells {
            if let Some(loser) = self.room_at(cell) {
                self.rooms[loser].area -= 1;
                losers.push(loser);
            }
            self.room_numbers[self.floor.size().index(cell)] =
                room.map_or(0, |room| room as u32 + 1);
            if let Some(room) = room.map(|room| &mut self.rooms[room]) {
                (room.area, room.bounds) = (room.area + 1, room.bounds.union(Rect::cell(cell)));
            }
        }
        losers.sort_unstable();
        losers.dedup();
        for loser in losers {
            self.rooms[loser].bounds = Rect::around(self.room_cells(loser)).unwrap_or_default();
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
