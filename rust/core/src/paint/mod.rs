//! What painters need to know about a level: which tile, which wall piece, where agents walk.

pub mod autotile;
pub mod blocks;
mod crossings;
mod features;
pub mod furniture;
mod key_name;
mod kinds;
pub mod kit;
pub mod navigation;
mod physics_roles;
pub mod sample;
mod sample_rooms;
mod scene_rooms;
pub mod storeys;
mod template_picture;
pub mod terrain;
mod theme;
pub mod wall_piece;

pub use crossings::crossings;
pub use features::runs_under;
pub use key_name::key_name;
pub use kinds::Kind;
pub use physics_roles::{CellLayers, PhysicsRoles};
pub use sample_rooms::{SampleRoom, sample_rooms};
pub use scene_rooms::{SceneRooms, SceneWalls};
pub use template_picture::{RoomCell, picture_sockets, template_picture};
pub use theme::Theme;

use crate::grid::{CellSet, Pos};

/// The neighbours of a cell that are in the set. Bit 0 is east, and the others follow clockwise,
/// so the even bits are sides and the odd ones corners.
#[inline]
pub fn neighbour_mask(cells: &CellSet, cell: Pos) -> u8 {
    let size = cells.size();
    // At the map's sides, the bit beyond belongs to another row.
    let in_map = 7 & !u64::from(cell.x == 0) & !(u64::from(cell.x == size.width - 1) << 2);
    let row = |y: i32| cells.word_at_offset(0, (y * size.width + cell.x - 1) as isize) & in_map;
    MASKS[(row(cell.y - 1) | row(cell.y) << 3 | row(cell.y + 1) << 6) as usize]
}

/// The mask for each window of three bits from the row above, the cell's own and the one below.
const MASKS: [u8; 512] = {
    /// Where each neighbour lies in the window, clockwise from the east.
    const PLACES: [usize; 8] = [5, 8, 7, 6, 3, 0, 1, 2];
    let mut masks = [0; 512];
    let mut window = 0;
    while window < masks.len() {
        let mut bit = 0;
        while bit < PLACES.len() {
            masks[window] |= ((window >> PLACES[bit] & 1) << bit) as u8;
            bit += 1;
        }
        window += 1;
    }
    masks
};
