//! The finish of the places where corridors meet templates.

use super::LADDER;
use crate::analysis::movement::Movement;
use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Direction};
use crate::map::{Door, Map, Marker};

impl Map {
    fn opened_doors(&self) -> Vec<Door> {
        let doors = self.templates.iter().flat_map(|placed| placed.doors());
        doors.filter(|door| self.floor.touches(door.cells)).collect()
    }

    /// A door is as wide as it was drawn, however narrow the corridor that reaches it.
    pub(crate) fn open_used_doors_wholly(&mut self) {
        for door in self.opened_doors() {
            self.dig(door.cells.intersection(self.size().interior()));
        }
    }

    /// A wide corridor also digs beyond a template's wall, where that has a notch.
    pub(crate) fn fill_pockets_behind_walls(&mut self, movement: Movement) {
        let mut reach = Reach::new(self.floor.clone(), movement.of_a_point());
        self.rooms.iter().for_each(|room| reach.spread(room.anchor, |_| ()));
        self.floor = reach.reached;
    }

    /// A ladder that ends under an open hatch goes on through it.
    pub(crate) fn extend_ladders_through_doors(&mut self) {
        let ladders = CellSet::from_cells(self.size(), self.marker_cells(LADDER));
        for door in self.opened_doors().into_iter().filter(|door| door.facing == Direction::North) {
            let above_ladder = |cell: &_| ladders.contains(Direction::South.offset() + *cell);
            let cells = self.floor.cells_in(door.cells).filter(above_ladder);
            self.markers.extend(cells.map(|cell| Marker { id: LADDER.into(), cell }));
        }
    }
}
