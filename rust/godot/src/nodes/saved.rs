//! The arrays in which scenes save our bookkeeping.

use godot::prelude::*;

/// None if it is missing or of another type, since a scene's file may hold anything.
pub fn entry<T: FromGodot>(record: &VarArray, index: usize) -> Option<T> {
    record.get(index)?.try_to().ok()
}
