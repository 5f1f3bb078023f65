//! What changes a map's floor and rooms.

use std::sync::Arc;

use super::Map;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Link, LinkKind, Marker, PlacedTemplate, Role, Room, Shape, StepKind};

impl Map {
    /// Carves a rectangular room.
    pub fn add_room(&mut self, bounds: Rect) -> usize {
        let number = self.rooms.len() as u32 + 1;
        for row in self.size().rows(bounds) {
            self.floor.insert_run(row.clone());
            self.room_numbers[row].fill(number);
        }
        self.push_room(bounds, bounds.center(), bounds.area())
    }

    /// Carves a room of any shape, one of whose cells is `anchor`.
    pub fn add_shaped_room(&mut self, cells: impl IntoIterator<Item = Pos>, anchor: Pos) -> usize {
        let size = self.size();
        let number = self.rooms.len() as u32 + 1;
        let mut bounds = Rect::cell(anchor);
        let mut area = 0;
        for cell in cells {
            self.floor.insert(cell);
            self.room_numbers[size.index(cell)] = number;
            bounds = bounds.union(Rect::cell(cell));
            area += 1;
        }
        self.push_room(bounds, anchor, area)
    }

    /// Gives a map with no rooms one for each anchor. `room_numbers` holds each floor cell's
    /// anchor, counted from one.
    pub(crate) fn divide_into_rooms(&mut self, anchors: &[Pos], room_numbers: Vec<u32>) {
        let mut extents: Vec<(Rect, i32)> = anchors.iter().map(|&at| (Rect::cell(at), 0)).collect();
        let size = self.size();
        let mut start = 0;
        // A run of one room ends wherever the next cell's number differs.
        for last in CellSet::from_pairs(size, &room_numbers, 1, u32::ne).indices() {
            if let Some(room) = room_numbers[last].checked_sub(1) {
                let Pos { x, y } = size.pos(start);
                let row = Rect::new(x, y, (last + 1 - start) as i32, 1);
                let (bounds, area) = &mut extents[room as usize];
                *bounds = bounds.union(row);
                *area += row.width;
            }
            start = last + 1;
        }
        self.room_numbers = room_numbers;
        for (&anchor, (bounds, area)) in anchors.iter().zip(extents) {
            self.push_room(bounds, anchor, area);
        }
    }

    /// Carves a template's floor and seals its walls. Its doors stay shut until they are dug.
    pub(crate) fn add_template(&mut self, shape: &Arc<Shape>, origin: Pos) -> usize {
        let cells = shape.floor.iter().map(|&cell| cell + origin);
        let room = self.add_shaped_room(cells, shape.anchor + origin);
        match shape.role {
            Role::Entrance => self.made_as_entrance = Some(room),
            Role::Boss => self.made_as_boss = Some(room),
            _ => {}
        }
        for passage in &shape.door_passages {
            self.floor.insert(passage.cell + origin);
        }
        let size = self.size();
        let sealed = self.sealed.get_or_insert_with(|| CellSet::new(size));
        for &cell in &shape.walls {
            sealed.insert(cell + origin);
        }
        for door in shape.outside_doors() {
            // Floor beside the way to the map's edge would put a wall on it.
            sealed.insert_rect(door.moved(origin).lane().grown(1));
        }
        for marker in &shape.markers {
            self.markers.push(Marker { id: marker.id.clone(), cell: marker.cell + origin });
        }
        self.templates.push(PlacedTemplate { room, origin, shape: shape.clone() });
        room
    }

    /// No corridor will be dug here. The map must have a template.
    pub(crate) fn seal(&mut self, area: Rect) {
        if let Some(sealed) = &mut self.sealed {
            sealed.insert_rect(area);
        }
    }

    pub(crate) fn unseal(&mut self, area: Rect) {
        if let Some(sealed) = &mut self.sealed {
            sealed.remove_rect(area);
        }
    }

    pub(crate) fn is_sealed(&self, area: Rect) -> bool {
        self.sealed.as_ref().is_some_and(|sealed| sealed.touches(area))
    }

    fn push_room(&mut self, bounds: Rect, anchor: Pos, area: i32) -> usize {
        checkpoint();
        let room = self.rooms.len();
        self.rooms.push(Room {
            bounds,
            anchor,
            area,
            tags: Vec::new(),
            first_anchor: None,
            furnishing: None,
            asked_elevation: None,
            asked_ceiling: None,
        });
        self.record(StepKind::Room, bounds, || format!("Room {room} is kept"));
        room
    }

    #[inline]
    pub(crate) fn reject(&mut self, bounds: Rect) {
        self.rejected_tries += 1;
        self.recorder.reject(bounds, self.rejected_tries);
    }

    /// Whether the straight line between two cells crosses ground that is kept out of.
    pub(crate) fn is_barred_between(&self, from: Pos, to: Pos) -> bool {
        let Some(keep_out) = &self.keep_out else { return false };
        let span = to - from;
        let steps = span.x.abs().max(span.y.abs());
        let cell_at = |step: i32| from + Pos::new(span.x * step / steps, span.y * step / steps);
        (1..steps).any(|step| keep_out.contains(cell_at(step)))
    }

    /// Digs everything in `area` that is not sealed.
    pub fn dig(&mut self, area: Rect) {
        debug_assert!(self.size().interior().encloses(area));
        match &self.sealed {
            Some(sealed) if sealed.touches(area) => {
                for cell in area.cells().filter(|&cell| !sealed.contains(cell)) {
                    self.floor.insert(cell);
                }
            }
            _ => self.floor.insert_rect(area),
        }
    }

    /// Turns floor back into rock. No anchor may be among it.
    pub(crate) fn fill(&mut self, cells: &[Pos]) {
        self.set_room(cells, None);
        for &cell in cells {
            self.floor.remove(cell);
        }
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
                room.area += 1;
                room.bounds = room.bounds.union(Rect::cell(cell));
            }
        }
        losers.sort_unstable();
        losers.dedup();
        for loser in losers {
            self.rooms[loser].bounds = Rect::around(self.room_cells(loser)).unwrap_or_default();
        }
    }

    pub(crate) fn dig_link(&mut self, link: Link, corridor: &[Rect]) {
        for &piece in corridor {
            self.dig(piece);
        }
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
