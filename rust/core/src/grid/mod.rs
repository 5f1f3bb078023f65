//! Cells, rectangles and sets of cells.

mod cell_set;
mod geometry;
mod shifts;
pub mod triangles;

pub use cell_set::{CellSet, Word};
pub use geometry::{Direction, Pos, Rect, Size};
