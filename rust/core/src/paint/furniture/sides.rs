//! The sides of a cell as the axes of a point.

use crate::grid::Direction;
use crate::grid::triangles::{X, Z};

/// The axis that runs through a side, and the other one.
pub(super) fn axes_of(side: Direction) -> [usize; 2] {
    if side.is_horizontal() { [X, Z] } else { [Z, X] }
}

/// -1 or 1, along its axis.
pub(super) fn sign_of(side: Direction) -> f32 {
    (side.offset().x + side.offset().y) as f32
}
