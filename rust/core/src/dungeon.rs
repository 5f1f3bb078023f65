//! A finished level, and the questions that a game asks of it.

use crate::analysis::chokepoints::chokepoints;
use crate::analysis::movement::Movement;
use crate::analysis::walker::Walker;
use crate::check::Report;
use crate::grid::{CellSet, Pos, Size};
use crate::locks::Lock;
use crate::map::{Door, LinkKind, Map};
use crate::props::{self, Props};
use crate::roles::Roles;
use crate::steps::Step;

pub const ROCK: i32 = 0;
pub const FLOOR: i32 = 1;
pub const WALL: i32 = 2;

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
    pub locks: Vec<Lock>,
    /// In the order of their ids.
    pub props: Vec<Props>,
    pub report: Report,
    pub steps: Vec<Step>,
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

    pub fn solid_cells(&self) -> impl Iterator<Item = Pos> {
        props::solid_cells(&self.props)
    }

    /// As wide as a corridor, or as a template's door.
    pub fn doors(&self) -> Vec<Door> {
        let template_doors = self.map.templates.iter().flat_map(|placed| placed.doors());
        self.map.doors(template_doors.map(Door::width).fold(self.corridor_width, i32::max))
    }

    pub fn dead_end_rooms(&self) -> impl Iterator<Item = usize> {
        (0..self.map.rooms.len()).filter(|&room| self.map.is_dead_end(room, self.movement))
    }

    /// The floor without solid props and without `avoided`, whose cells must be on the map.
    pub fn open_cells(&self, avoided: impl IntoIterator<Item = Pos>) -> CellSet {
        let mut open = self.map.floor.clone();
        self.solid_cells().chain(avoided).for_each(|cell| open.remove(cell));
        open
    }

    /// Solid props block it; locks do not.
    pub fn walker(&self, avoided: &[Pos]) -> Walker {
        self.map.walker(self.open_cells(avoided.iter().copied()), self.movement)
    }

    pub fn main_path(&self) -> Vec<Pos> {
        self.walker(&[]).path(self.roles.entrance_cell, self.roles.boss_cell)
    }

    pub fn chokepoints(&self) -> CellSet {
        let places = self.movement.places_in(self.open_cells([]));
        if !places.contains(self.roles.entrance_cell) {
            return CellSet::new(self.size());
        }
        chokepoints(&places, self.movement, self.roles.entrance_cell)
    }
}
