//! The ground on which a prefab layout grows: which rooms stand, and where another would fit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::connect::loops::FacingDoors;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::model::{Opening, Shape};
use crate::rng::Stream;

/// The distances that two joined doors may have. One would put them back to back.
#[derive(Clone, Copy)]
pub struct Gaps {
    pub max: i32,
}

impl Gaps {
    pub fn all(self) -> impl Iterator<Item = i32> {
        (0..=self.max).filter(|&gap| gap != 1)
    }

    pub fn draw(self, rng: &mut Stream) -> i32 {
        match rng.range(0, self.max) {
            1 => 0,
            gap => gap,
        }
    }
}

/// A door of a room that stands.
#[derive(Clone, Copy)]
pub struct Socket {
    pub room: usize,
    pub door: Opening,
}

#[derive(Clone)]
pub struct Building {
    pub shape: Arc<Shape>,
    pub origin: Pos,
    /// The room that it hangs on, and the cells from that room's door to its own.
    pub parent: Option<(usize, Rect)>,
    /// The rooms between it and the first one.
    pub depth: i32,
}

pub struct Site {
    pub buildings: Vec<Building>,
    floor: CellSet,
    walls: CellSet,
    /// Where no new floor may go: floor, walls and doors.
    taken: CellSet,
}

impl Socket {
    /// Where a room lies whose `door` is `gap` cells out from this one.
    pub fn origin_for(self, door: Opening, gap: i32) -> Pos {
        self.door.cells.center() + self.door.facing.offset() * gap - door.cells.center()
    }
}

impl Building {
    pub fn alone(shape: &Arc<Shape>, origin: Pos) -> Self {
        Self { shape: shape.clone(), origin, parent: None, depth: 0 }
    }
}

impl Site {
    pub fn new(size: Size, buildings: &[Building]) -> Self {
        let blank = CellSet::new(size);
        let mut site = Self {
            buildings: Vec::new(),
            floor: blank.clone(),
            walls: blank.clone(),
            taken: blank,
        };
        for building in buildings {
            site.build(building.clone());
        }
        site
    }

    pub fn build(&mut self, building: Building) {
        let Building { shape, origin, .. } = &building;
        for cell in floor_and_passages(shape) {
            self.floor.insert(cell + *origin);
            self.taken.insert(cell + *origin);
        }
        for &cell in &shape.walls {
            self.walls.insert(cell + *origin);
            self.taken.insert(cell + *origin);
        }
        for door in &shape.doors {
            self.taken.insert_rect(door.cells.moved(*origin));
        }
        if let Some((_, passage)) = building.parent {
            self.floor.insert_rect(passage);
            self.taken.insert_rect(passage.grown(1));
        }
        self.buildings.push(building);
    }

    /// Keeps rooms out of an area, but not corridors.
    pub fn reserve(&mut self, area: Rect) {
        self.taken.insert_rect(area);
    }

    /// The doors of a room that are still shut.
    pub fn sockets(&self, room: usize) -> impl Iterator<Item = Socket> {
        let Building { shape, origin, .. } = &self.buildings[room];
        let doors = shape.doors.iter().map(|door| door.moved(*origin));
        doors.filter(|door| !self.floor.touches(door.cells)).map(move |door| Socket { room, door })
    }

    /// A room whose `door` lies `gap` cells out from the socket, if there is space for it.
    pub fn fit(
        &self,
        socket: Socket,
        shape: &Arc<Shape>,
        door: Opening,
        gap: i32,
    ) -> Option<Building> {
        let passage = self.passage_to(socket, shape, door, gap)?;
        Some(Building {
            shape: shape.clone(),
            origin: socket.origin_for(door, gap),
            parent: Some((socket.room, passage)),
            depth: self.buildings[socket.room].depth + 1,
        })
    }

    /// The cells from the socket to the door of such a room.
    pub fn passage_to(
        &self,
        socket: Socket,
        shape: &Shape,
        door: Opening,
        gap: i32,
    ) -> Option<Rect> {
        let out = socket.door.facing.offset() * gap;
        let origin = socket.origin_for(door, gap);
        // The passage is as wide as the narrower of the two doors.
        let near_end = socket.door.cells.intersection(door.cells.moved(origin - out));
        let passage = near_end.union(near_end.moved(out));
        let sides = with_sides(passage, socket.door);
        // Walls may be shared, but no floor may meet a wall, and no other door may open by chance.
        let is_free = self.floor.size().rect().encloses(shape.extent.moved(origin))
            && self.is_clear(passage, socket.door)
            && floor_and_passages(shape)
                .all(|cell| !self.taken.contains(cell + origin) && !sides.contains(cell + origin))
            && shape.walls.iter().all(|&cell| {
                !self.floor.contains(cell + origin) && !passage.contains(cell + origin)
            })
            && shape.doors.iter().all(|door| !self.floor.touches(door.cells.moved(origin)));
        is_free.then_some(passage)
    }

    fn is_clear(&self, passage: Rect, door: Opening) -> bool {
        self.floor.size().interior().encloses(passage)
            && !self.walls.touches(passage)
            && !self.floor.touches(with_sides(passage, door))
    }

    /// The pairs of shut doors that a straight corridor of up to `longest` cells would join.
    pub fn facing_doors(&self, longest: i32, single_doors: bool) -> Vec<FacingDoors> {
        let sockets: Vec<Socket> =
            (0..self.buildings.len()).flat_map(|room| self.sockets(room)).collect();
        let by_place: FxHashMap<_, _> = sockets
            .iter()
            .map(|socket| ((socket.door.cells, socket.door.facing), socket.room))
            .collect();
        let mut pairs = Vec::new();
        for &Socket { room, door } in &sockets {
            let mut ahead = (0..=longest).map(|gap| door.cells.moved(door.facing.offset() * gap));
            let nearest =
                ahead.find_map(|cells| by_place.get_key_value(&(cells, door.facing.opposite())));
            let Some((&(far_end, _), &other)) = nearest else { continue };
            let passage = door.cells.union(far_end);
            let is_double = passage.area() == 2 * door.width() && single_doors;
            // Each pair is found from both ends, and kept once.
            if room < other && !is_double && self.is_clear(passage, door) {
                pairs.push(FacingDoors { rooms: (room, other), passage });
            }
        }
        pairs
    }
}

pub fn doors_towards(shape: &Shape, socket: Socket) -> impl Iterator<Item = Opening> {
    shape.doors.iter().copied().filter(move |door| door.facing == socket.door.facing.opposite())
}

pub fn faces(shape: &Shape, socket: Socket) -> bool {
    doors_towards(shape, socket).next().is_some()
}

/// A door's way through a thick wall must stay as clear as the floor, and so must a scene's pits.
fn floor_and_passages(shape: &Shape) -> impl Iterator<Item = Pos> {
    let passages = shape.door_passages.iter().map(|passage| passage.cell);
    shape.floor.iter().chain(&shape.inner_walls).copied().chain(passages)
}

/// A passage out of `door`, with the walls along it.
fn with_sides(passage: Rect, door: Opening) -> Rect {
    let sideways = door.facing.turned(1).offset();
    passage.moved(sideways).union(passage.moved(sideways * -1))
}
