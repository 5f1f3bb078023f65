//! What a player has seen of a floor, and what they have taken from it.

use super::Dungeon;
use super::show::{CORRIDOR, ROOM, Rgba, WALL, feature_colour};
use crate::grid::Pos;
use crate::model::{Door, DoorKind};

#[derive(Clone, Debug, Default)]
pub struct Exploration {
    /// A byte for each cell, 0 until it is seen. Empty until the floor is first looked at.
    pub seen: Vec<u8>,
    /// The cells whose key, lock or prop is gone.
    erased: Vec<Pos>,
    /// The secret doors that no longer pass for wall, as indices of the gates.
    found_doors: Vec<usize>,
}

impl Exploration {
    /// For a floor that is painted again, and so has all its things back.
    pub fn restock(&mut self) {
        self.erased.clear();
        self.found_doors.clear();
    }

    /// Returns the cells in sight, and whether [`Self::pixels`] has changed. Whoever stands in a
    /// secret door has found it. From within a wall nothing is seen, rather than both its sides.
    pub fn look(&mut self, level: &Dungeon, from: Pos, radius: i32) -> (Vec<Pos>, bool) {
        if !level.map.floor.contains(from) {
            return (Vec::new(), false);
        }
        let mut is_news = self.find_door(level, from);
        self.seen.resize(level.size().cell_count(), 0);
        let in_sight = level.sight().visible_cells(from, radius, &self.found_doors);
        for &cell in &in_sight {
            let seen = &mut self.seen[level.size().index(cell)];
            if *seen == 0 {
                (*seen, is_news) = (1, true);
            }
        }
        (in_sight, is_news)
    }

    /// What stood on a cell is gone. A secret door goes as a whole.
    pub fn erase(&mut self, level: &Dungeon, cell: Pos) {
        if !self.find_door(level, cell)
            && level.map.floor.contains(cell)
            && !self.erased.contains(&cell)
        {
            self.erased.push(cell);
        }
    }

    fn find_door(&mut self, level: &Dungeon, cell: Pos) -> bool {
        let found = self.hidden_doors(level).find(|(_, door)| door.cells.contains(&cell));
        let Some((index, door)) = found else { return false };
        self.found_doors.push(index);
        self.erased.extend(&door.cells);
        true
    }

    fn hidden_doors<'a>(&self, level: &'a Dungeon) -> impl Iterator<Item = (usize, &'a Door)> {
        let gates = level.map.gates.iter().enumerate();
        gates.filter(|(index, gate)| {
            gate.kind == DoorKind::Secret && !self.found_doors.contains(index)
        })
    }

    /// The level's picture as the player knows it, from the `whole` of [`Dungeon::to_pixels`].
    pub fn pixels(&self, level: &Dungeon, whole: &[u8]) -> Vec<u8> {
        let mut pixels = vec![Rgba::default(); level.size().cell_count()];
        for ((pixel, colour), &seen) in pixels.iter_mut().zip(whole.as_chunks().0).zip(&self.seen) {
            if seen != 0 {
                *pixel = *colour;
            }
        }
        let mut redraw = |cell: Pos, colour: Rgba| {
            let index = level.size().index(cell);
            if self.seen.get(index).is_some_and(|&seen| seen != 0) {
                pixels[index] = colour;
            }
        };
        for &cell in &self.erased {
            let bare = if level.map.room_at(cell).is_some() { ROOM } else { CORRIDOR };
            redraw(cell, level.map.feature_at(cell).map_or(bare, feature_colour));
        }
        for &cell in self.hidden_doors(level).flat_map(|(_, door)| &door.cells) {
            redraw(cell, WALL);
        }
        pixels.into_flattened()
    }
}
