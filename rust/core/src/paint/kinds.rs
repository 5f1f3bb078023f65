use crate::dungeon::Dungeon;
use crate::grid::{CellSet, Direction};
use crate::model::{LADDER, PLATFORM};

/// What a cell is, in as much detail as art may want.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Rock,
    Wall,
    Room,
    Corridor,
    Door,
    Ladder,
    /// The end of a ladder, on which the player can stand.
    LadderTop,
    Platform,
}

impl Kind {
    pub const COUNT: usize = Self::Platform as usize + 1;
    pub const ALL: [Self; Self::COUNT] = {
        use Kind::*;
        [Rock, Wall, Room, Corridor, Door, Ladder, LadderTop, Platform]
    };

    pub fn blocks(self) -> bool {
        matches!(self, Self::Rock | Self::Wall)
    }
}

impl Dungeon {
    /// One for each cell. Doors take a search to find, so they are corridor unless asked for.
    pub fn kinds(&self, with_doors: bool) -> Vec<Kind> {
        let size = self.size();
        let map = &self.map;
        let mut kinds = self.by_cell_kind([Kind::Rock, Kind::Wall, Kind::Room, Kind::Corridor]);
        if with_doors {
            for cell in self.frames().flat_map(|frame| frame.cells.cells()) {
                kinds[size.index(cell)] = Kind::Door;
            }
        }
        for cell in map.marker_cells(PLATFORM) {
            kinds[size.index(cell)] = Kind::Platform;
        }
        let ladders = CellSet::from_cells(size, map.marker_cells(LADDER));
        for cell in ladders.cells() {
            let above = cell.step(Direction::North);
            let is_top = map.floor.contains(above) && !ladders.contains(above);
            kinds[size.index(cell)] = if is_top { Kind::LadderTop } else { Kind::Ladder };
        }
        kinds
    }
}
