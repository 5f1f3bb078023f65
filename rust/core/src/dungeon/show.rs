//! A level as text, as a picture and as a hash.

use xxhash_rust::xxh3::Xxh3;

use super::Dungeon;
use super::lock_colours::Rgba;
use crate::grid::Pos;
use crate::model::{DoorKind, Feature, Footing};

const CLEAR: Rgba = [0, 0, 0, 0];
pub(super) const WALL: Rgba = [74, 70, 92, 255];
pub(super) const ROOM: Rgba = [222, 206, 172, 255];
pub(super) const CORRIDOR: Rgba = [168, 150, 122, 255];
const MARKER: Rgba = [120, 160, 170, 255];
const SOLID_PROP: Rgba = [140, 88, 44, 255];
pub(super) const BARS: Rgba = [150, 80, 220, 255];
const SECRET_DOOR: Rgba = [236, 110, 190, 255];
pub(super) const ONE_WAY_DOOR: Rgba = [0, 200, 200, 255];
const STAIRS: Rgba = [50, 130, 240, 255];
const ENTRANCE: Rgba = [40, 180, 80, 255];
const BOSS: Rgba = [226, 44, 56, 255];

/// The starter art's ids look like themselves.
pub(super) fn feature_colour(Feature { id, footing }: &Feature) -> Rgba {
    match (&**id, footing) {
        ("lava", _) => [240, 100, 30, 255],
        ("chasm", _) => [24, 18, 36, 255],
        ("shallows", _) => [140, 190, 220, 255],
        ("grass", _) => [120, 170, 90, 255],
        (_, Footing::Blocked) | ("water", _) => [50, 96, 180, 255],
        (_, Footing::Bridge) => [176, 120, 60, 255],
        (_, Footing::Walkable) => [176, 170, 150, 255],
    }
}

impl Dungeon {
    /// `#` wall, `.` room, `,` corridor and a space for rock, with a line break after each row.
    pub fn to_ascii(&self) -> String {
        let letters = self.by_cell_kind([' ', '#', '.', ',']);
        letters.chunks(self.size().stride()).flat_map(|row| row.iter().chain(&['\n'])).collect()
    }

    /// One RGBA pixel a cell. Rock is clear, as is each cell whose byte in `explored` is zero.
    pub fn to_pixels(&self, explored: Option<&[u8]>) -> Vec<u8> {
        let size = self.size();
        let roles = &self.roles;
        let mut pixels = self.by_cell_kind([CLEAR, WALL, ROOM, CORRIDOR]);
        let mut mark = |colour: Rgba, cells: &mut dyn Iterator<Item = Pos>| {
            for cell in cells {
                pixels[size.index(cell)] = colour;
            }
        };
        // Each kind is drawn over the ones before it.
        mark(MARKER, &mut self.map.markers.iter().map(|marker| marker.cell));
        for (feature, cells) in self.features() {
            mark(feature_colour(feature), &mut cells.into_iter());
        }
        mark(SOLID_PROP, &mut self.solid_cells());
        for gate in &self.map.gates {
            let keyless = if gate.kind.is_secret { SECRET_DOOR } else { ONE_WAY_DOOR };
            let colour = gate.lock().map_or(keyless, |lock| self.lock_colour(lock));
            mark(colour, &mut gate.cells.iter().copied());
        }
        for key in self.keys() {
            mark(self.lock_colour(key.lock), &mut [key.cell].into_iter());
        }
        let steps = self.map.stairwells.iter().flat_map(|steps| steps.cells());
        mark(STAIRS, &mut steps.chain(roles.stairs_down));
        mark(BOSS, &mut [roles.boss_cell].into_iter());
        mark(ENTRANCE, &mut [roles.entrance_cell].into_iter());
        for (pixel, &seen) in pixels.iter_mut().zip(explored.unwrap_or_default()) {
            *pixel = if seen == 0 { CLEAR } else { *pixel };
        }
        pixels.into_flattened()
    }

    pub(crate) fn by_cell_kind<T: Copy>(&self, [rock, wall, room, corridor]: [T; 4]) -> Vec<T> {
        let mut cells = vec![rock; self.size().cell_count()];
        // `for_each` lets these nested iterators compile to nested loops, which `for` does not.
        self.walls.indices().for_each(|index| cells[index] = wall);
        for index in self.map.floor.indices() {
            cells[index] = if self.map.room_at_index(index).is_some() { room } else { corridor };
        }
        cells
    }

    /// Three hashes with dashes between them: of the structure, of the locks, and of the features,
    /// heights and props.
    pub fn fingerprint(&self) -> String {
        let hashes = [self.structure_hash(), self.locks_hash(), self.props_hash()];
        hashes.map(|hash| format!("{:08x}", hash.0.digest() as u32)).join("-")
    }

    fn structure_hash(&self) -> Hash {
        let map = &self.map;
        let mut structure = Hash::default();
        structure.add_cells([Pos::new(self.size().width, self.size().height)]);
        for word in map.floor_before_features().words() {
            structure.add(&word.to_le_bytes());
        }
        for room in &map.rooms {
            let corner = Pos::new(room.bounds.right(), room.bounds.bottom());
            structure.add_cells([room.bounds.origin(), corner, room.anchor_before_props()]);
        }
        structure.add_cells(self.roles.cells());
        for marker in &map.markers {
            structure.add(marker.id.as_bytes());
            structure.add_cells([marker.cell]);
        }
        for steps in &map.stairwells {
            structure.add_cells(steps.cells());
        }
        for (room, tag) in &map.tag_log {
            structure.add(tag.as_bytes());
            structure.add_cells([map.rooms[*room].anchor_before_props()]);
        }
        structure
    }

    fn locks_hash(&self) -> Hash {
        let map = &self.map;
        let mut locks = Hash::default();
        for gate in map.gates.iter().filter(|gate| gate.lock().is_none()) {
            locks.add(&[u8::from(gate.kind.is_secret), gate.facing as u8]);
            locks.add_cells(gate.cells.iter().copied());
        }
        // The gates that the old editions know add nothing here, so their fingerprints stay.
        for gate in &map.gates {
            let kind = gate.kind;
            let plain_lock = gate.lock().map(DoorKind::locked);
            if ![Some(DoorKind::SECRET), Some(DoorKind::ONE_WAY), plain_lock].contains(&Some(kind))
            {
                let style = [kind.is_secret, kind.is_one_way, kind.spends.is_some()];
                locks.add(&style.map(u8::from));
                locks.add(&kind.needs_off.to_le_bytes());
                locks.add_cells(gate.cells.iter().copied());
            }
        }
        for (index, lock) in self.locks.iter().enumerate() {
            locks.add_cells(map.lock_cells(index).into_iter().chain(lock.keys.iter().copied()));
            locks.add(lock.name.as_deref().unwrap_or_default().as_bytes());
        }
        locks
    }

    fn props_hash(&self) -> Hash {
        let mut props = Hash::default();
        for (feature, cells) in self.features() {
            props.add(feature.id.as_bytes());
            props.add_cells(cells);
        }
        let heights = &self.map.heights;
        for stairs in &heights.staircases {
            props.add(&[stairs.up as u8, stairs.bottom as u8]);
            props.add_cells(stairs.cells().cells());
        }
        props.add(&heights.room_ceilings);
        for placed in &self.props {
            props.add(placed.id.as_bytes());
            props.add_cells(placed.covered());
        }
        props
    }
}

#[derive(Default)]
struct Hash(Xxh3);

impl Hash {
    #[inline(never)]
    fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn add_cells(&mut self, cells: impl IntoIterator<Item = Pos>) {
        let end_of_list = Pos::new(-1, -1);
        for Pos { x, y } in cells.into_iter().chain([end_of_list]) {
            self.add([x.to_le_bytes(), y.to_le_bytes()].as_flattened());
        }
    }
}
