//! Cells, rectangles and sets of cells.

mod cell_set;
mod geometry;
pub mod ground;
mod shifts;
pub mod triangles;

pub use cell_set::{CellSet, Word};
pub use geometry::{Direction, Pos, Rect, Size};
