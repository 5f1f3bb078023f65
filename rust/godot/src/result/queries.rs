//! Questions from scripts, with their arguments checked against the level.

use dungeon_core::analysis::sight::RADIUS;
use dungeon_core::grid::Pos;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::Level;
use crate::convert::{cells, pos};
use crate::property::items;

impl Level {
    /// `argument` is the cell's name in the message.
    pub fn cell_on_map(&self, argument: &str, cell: Vector2i) -> Result<Pos> {
        let size = self.size();
        let cell = pos(cell);
        if size.contains(cell) {
            return Ok(cell);
        }
        invalid!("{argument} is {cell}, outside the map of {} by {}.", size.width, size.height)
    }

    pub fn cells_on_map(&self, cells: &AnyArray) -> Result<Vec<Pos>> {
        let cells = items::<Vector2i>("cells", cells, "a Vector2i")?;
        cells.into_iter().map(|cell| self.cell_on_map("An item of cells", cell)).collect()
    }

    pub fn room(&self, room: i64) -> Result<usize> {
        index("room", room, self.map.rooms.len())
    }

    pub fn lock(&self, lock: i64) -> Result<usize> {
        index("lock", lock, self.locks.len())
    }

    /// Empty if it has none.
    pub fn lock_name(&self, lock: usize) -> StringName {
        self.locks[lock].name.as_deref().unwrap_or_default().into()
    }

    /// The index of the door on a cell.
    pub fn door_at(&self, cell: Vector2i) -> Result<usize> {
        let cell = self.cell_on_map("cell", cell)?;
        match self.doors().iter().position(|door| door.cells.contains(&cell)) {
            Some(index) => Ok(index),
            None => invalid!("cell is {cell}, where the level has no door."),
        }
    }

    pub fn distances(&self, from: Vector2i, avoided: &[Pos]) -> Result<PackedInt32Array> {
        let from = self.cell_on_map("from", from)?;
        Ok(self.walker(avoided).distances(from).as_slice().into())
    }

    pub fn path(&self, from: Vector2i, to: Vector2i) -> Result<Vec<Pos>> {
        Ok(self.walker(&[]).path(self.cell_on_map("from", from)?, self.cell_on_map("to", to)?))
    }

    pub fn visible_cells(
        &self,
        from: Vector2i,
        radius: i64,
        found_doors: &[i32],
    ) -> Result<Array<Vector2i>> {
        let from = self.cell_on_map("from", from)?;
        let radius = RADIUS.check(radius)?;
        let mut found = Vec::new();
        for &door in found_doors {
            found.push(index("An item of found_doors", door.into(), self.doors().len())?);
        }
        Ok(cells(self.sight().visible_cells(from, radius, &found)))
    }

    pub fn pixels(&self, explored: &[u8]) -> Result<PackedByteArray> {
        self.check_explored(explored)?;
        Ok(self.to_pixels(Some(explored)).as_slice().into())
    }

    pub fn check_explored(&self, explored: &[u8]) -> Result<()> {
        let found = explored.len();
        let wanted = self.size().cell_count();
        if found != 0 && found != wanted {
            return invalid!(
                "explored has {found} bytes; give it one for each of the {wanted} cells, or none."
            );
        }
        Ok(())
    }
}

fn index(argument: &str, index: i64, count: usize) -> Result<usize> {
    match usize::try_from(index) {
        Ok(index) if index < count => Ok(index),
        _ => invalid!("{argument} is {index}, but the level has {count}; they count from 0."),
    }
}
