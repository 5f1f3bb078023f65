//! How much one painting may make. The engine crashes when it runs out of memory, so a larger
//! level is refused before anything changes.

use dungeon_core::{Result, invalid};

use crate::result::Level;

/// The tiles or GridMap cells of one painter.
pub const MAX_CELLS: usize = 2_500_000;
/// The floor and wall cells of a kit's level. Each costs several pieces and shapes.
pub const MAX_KIT_CELLS: usize = 500_000;
/// The nodes of one spawner, with those inside each scene.
pub const MAX_NODES: usize = 200_000;

/// `property` names the painter's target.
pub fn check_cells(property: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    invalid!(
        "{property} would get {count} cells, but this painter sets at most {limit}; lower the \
         settings' width or height, or paint fewer floors."
    )
}

/// Of the level and the floors that are built with it.
pub fn floor_and_wall_cells(level: &Level) -> usize {
    level.floors().iter().map(|floor| floor.map.floor.len() + floor.walls.len()).sum()
}
