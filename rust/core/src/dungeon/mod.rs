//! A finished level, and the questions that a game asks of it.

mod doors;
mod exploration;
mod presence;
mod show;
mod tags;
mod template_doors;

pub use template_doors::PlacedDoor;

use std::sync::OnceLock;

pub use exploration::Exploration;
pub use presence::CellPoint;

use crate::analysis::chokepoints::chokepoints;
use crate::analysis::sight::Sight;
use crate::analysis::walker::Walker;
use crate::grid::{CellSet, Pos, Size};
use crate::model::tags::Tag;
use crate::model::{
    self, Door, FLOOR, LinkKind, Lock, Map, Movement, Opening, Props, ROCK, Roles, Step, WALL,
};
use crate::passes::check::Level;
use crate::report::Report;

#[derive(Clone, Debug)]
pub struct Dungeon {
    pub seed: i64,
    pub floor_index: i32,
    /// How many attempts failed before this one.
    pub retries: i32,
    pub corridor_width: i32,
    pub movement: Movement,
    pub map: Map,
    pub walls: CellSet,
    pub roles: Roles,
    /// Their doors are among the map's gates.
    pub locks: Vec<Lock>,
    /// In the order of their ids.
    pub props: Vec<Props>,
    pub report: Report,
    pub steps: Vec<Step>,
    pub(crate) before_features: Option<Box<Self>>,
    found: Found,
}

/// What takes a search to find, kept from the first question on. Most callers never ask.
#[derive(Clone, Debug, Default)]
struct Found {
    openings: OnceLock<Vec<Opening>>,
    doors: OnceLock<Vec<Door>>,
    room_doors: OnceLock<Vec<Vec<usize>>>,
    tags: OnceLock<Vec<Vec<Tag>>>,
    sight: OnceLock<Sight>,
}

/// The cells of four bits of floor, and above them four bits of wall.
const NIBBLE_CELLS: [[i32; 4]; 256] = {
    let mut table = [[ROCK; 4]; 256];
    let mut entry = 0;
    while entry < 256 * 4 {
        let bits = (entry / 4) as i32 >> (entry % 4);
        table[entry / 4][entry % 4] = (bits & 1) * FLOOR + (bits >> 4 & 1) * WALL;
        entry += 1;
    }
    table
};

impl Dungeon {
    /// A level that is only a map so far.
    #[inline]
    pub fn new(map: Map, movement: Movement, corridor_width: i32) -> Self {
        Self {
            seed: 0,
            floor_index: 0,
            retries: 0,
            corridor_width,
            movement,
            map,
            walls: CellSet::default(),
            roles: Roles::default(),
            locks: Vec::new(),
            props: Vec::new(),
            report: Report::default(),
            steps: Vec::new(),
            before_features: None,
            found: Found::default(),
        }
    }

    /// The level before its features. Doors, tags and neighbours are those of this one, since a
    /// lake that joins two rooms is no way between them that a designer would count.
    pub fn structure(&self) -> &Self {
        self.before_features.as_deref().unwrap_or(self)
    }

    pub fn sight(&self) -> &Sight {
        self.found.sight.get_or_init(|| Sight::new(&self.map))
    }

    pub fn room_progress(&self, room: usize) -> f64 {
        self.structure().roles.progress(room).into()
    }

    /// For each key, the steps that fetching it adds to the walk from the entrance to the boss.
    pub fn key_detours(&self) -> Vec<i32> {
        if self.locks.is_empty() {
            return Vec::new();
        }
        let walker = Walker::over(&self.map, self.map.walkable_before_props(), self.movement);
        let (there, on) =
            (walker.distances(self.roles.entrance_cell), walker.distances_to(self.roles.boss_cell));
        let walk_by = |cell: Pos| there[self.size().index(cell)] + on[self.size().index(cell)];
        self.locks.iter().map(|lock| walk_by(lock.key) - walk_by(self.roles.boss_cell)).collect()
    }

    pub fn as_played(&self) -> Level<'_> {
        let Self { map, walls, roles, locks, props, movement, .. } = self;
        Level { map, walls, roles, locks, props, movement: *movement }
    }

    pub fn size(&self) -> Size {
        self.map.size()
    }

    pub fn is_playable(&self) -> bool {
        self.report.problems.is_empty()
    }

    /// [`ROCK`] outside the map.
    pub fn cell(&self, cell: Pos) -> i32 {
        i32::from(self.map.floor.contains(cell)) * FLOOR
            + i32::from(self.walls.contains(cell)) * WALL
    }

    pub fn grid(&self) -> Vec<i32> {
        let mut grid = vec![ROCK; self.size().cell_count()];
        self.write_grid(&mut grid);
        grid
    }

    /// Fills a buffer of one value for each cell, which saves a copy where the engine owns it.
    pub fn write_grid(&self, grid: &mut [i32]) {
        let words = self.map.floor.words().iter().zip(self.walls.words());
        for (cells, (&floor, &walls)) in grid.chunks_mut(64).zip(words) {
            let nibble = |n: usize| {
                NIBBLE_CELLS[(floor >> (4 * n) & 15 | (walls >> (4 * n) & 15) << 4) as usize]
            };
            let (fours, rest) = cells.as_chunks_mut::<4>();
            fours.iter_mut().enumerate().for_each(|(n, four)| *four = nibble(n));
            if !rest.is_empty() {
                rest.copy_from_slice(&nibble(fours.len())[..rest.len()]);
            }
        }
    }

    pub fn repair_count(&self) -> usize {
        self.map.links.iter().filter(|link| link.kind == LinkKind::Repair).count()
    }

    pub fn prop_cells(&self, id: &str) -> &[Pos] {
        self.props.iter().find(|props| props.id == id).map_or(&[], |props| &props.cells)
    }

    pub fn prop_pieces(&self, id: &str) -> Vec<model::Piece> {
        self.props.iter().find(|props| props.id == id).map_or(Vec::new(), |it| it.pieces(&self.map))
    }

    pub fn solid_cells(&self) -> impl Iterator<Item = Pos> {
        model::solid_cells(&self.props)
    }

    pub fn dead_end_rooms(&self) -> impl Iterator<Item = usize> {
        let map = &self.structure().map;
        (0..map.rooms.len()).filter(|&room| map.is_dead_end(room, self.movement))
    }

    /// The walkable cells but `avoided`, which must be on the map.
    pub fn walkable_avoiding(&self, avoided: impl IntoIterator<Item = Pos>) -> CellSet {
        let mut walkable = self.map.walkable();
        avoided.into_iter().for_each(|cell| walkable.remove(cell));
        walkable
    }

    /// It obeys one-way doors, and passes locked and secret ones.
    pub fn walker(&self, avoided: &[Pos]) -> Walker {
        Walker::over(&self.map, self.walkable_avoiding(avoided.iter().copied()), self.movement)
    }

    pub fn main_path(&self) -> Vec<Pos> {
        Walker::without_secrets(&self.map, self.map.walkable(), self.movement)
            .path(self.roles.entrance_cell, self.roles.boss_cell)
    }

    pub fn chokepoints(&self) -> CellSet {
        let standable = self.movement.standable(self.map.walkable());
        if !standable.contains(self.roles.entrance_cell) {
            return CellSet::new(self.size());
        }
        chokepoints(&standable, self.movement, self.roles.entrance_cell)
    }
}
