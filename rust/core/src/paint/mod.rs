//! What painters need to know about a level: which tile, which wall piece, where agents walk.

pub mod autotile;
mod crossings;
mod features;
mod key_name;
mod kinds;
pub mod kit;
pub mod navigation;
pub mod sample;
mod scene_rooms;
mod template_picture;
pub mod terrain;
mod theme;
pub mod wall_piece;

pub use crossings::crossings;
pub use features::runs_under;
pub use key_name::key_name;
pub use kinds::Kind;
pub use scene_rooms::{SceneRooms, SceneWalls};
pub use template_picture::{RoomCell, template_picture};
pub use theme::Theme;

use crate::grid::{CellSet, Pos};

/// The neighbours of a cell that are in the set. Bit 0 is east, and the others follow clockwise,
/// so the even bits are sides and the odd ones corners.
#[inline]
pub fn neighbour_mask(cells: &CellSet, cell: Pos) -> u8 {
    /// The mask for three bits each of the row above, the cell's own and the one below.
    const MASKS: [u8; 512] = {
        let (mut masks, mut window) = ([0; 512], 0);
        let (standable, mut bit) = ([5, 8, 7, 6, 3, 0, 1, 2], 0);
        while window < 512 {
            masks[window] |= ((window >> standable[bit] & 1) << bit) as u8;
            (window, bit) = if bit == 7 { (window + 1, 0) } else { (window, bit + 1) };
        }
        masks
    };
    let size = cells.size();
    let in_map = 7 & !u64::from(cell.x == 0) & !(u64::from(cell.x == size.width - 1) << 2);
    let row = |y: i32| cells.word_at_offset(0, (y * size.width + cell.x - 1) as isize) & in_map;
    MASKS[(row(cell.y - 1) | row(cell.y) << 3 | row(cell.y + 1) << 6) as usize]
}
