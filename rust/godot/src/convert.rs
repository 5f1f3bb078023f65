//! Between the core's types and Godot's.

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::{Error, Result};
use godot::prelude::*;

pub const NO_CELL: Vector2i = Vector2i::new(-1, -1);

pub fn cell(pos: Pos) -> Vector2i {
    Vector2i::new(pos.x, pos.y)
}

pub fn pos(cell: Vector2i) -> Pos {
    Pos::new(cell.x, cell.y)
}

/// For any cell that a script may pass, so that adding an origin cannot overflow.
pub fn near_pos(cell: Vector2i) -> Pos {
    const FARTHEST: i32 = 1 << 24;
    Pos::new(cell.x.clamp(-FARTHEST, FARTHEST), cell.y.clamp(-FARTHEST, FARTHEST))
}

pub fn cells(cells: impl IntoIterator<Item = Pos>) -> Array<Vector2i> {
    // From a slice the array is sized once, where `collect` would call the engine for each cell.
    let cells: Vec<_> = cells.into_iter().map(cell).collect();
    Array::from(cells.as_slice())
}

pub fn color([red, green, blue, alpha]: [u8; 4]) -> Color {
    Color::from_rgba8(red, green, blue, alpha)
}

pub fn rect2i(rect: Rect) -> Rect2i {
    Rect2i::from_components(rect.x, rect.y, rect.width, rect.height)
}

pub fn rect(rect: Rect2i) -> Rect {
    Rect::new(rect.position.x, rect.position.y, rect.size.x, rect.size.y)
}

pub fn indices(indices: impl IntoIterator<Item = usize>) -> PackedInt32Array {
    indices.into_iter().map(|index| index as i32).collect()
}

pub fn index_or_none(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

pub fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> PackedStringArray {
    items.into_iter().map(|item| GString::from(&item.to_string())).collect()
}

/// Empty if all is well.
pub fn error_text<T>(result: &Result<T>) -> GString {
    result.as_ref().err().map(|error| GString::from(&error.to_string())).unwrap_or_default()
}

pub fn log(error: &Error) {
    godot::global::push_error(&[error.to_string().to_variant()]);
}

pub fn warn(text: &str) {
    godot::global::push_warning(&[text.to_variant()]);
}

/// Logs an error in place of returning it.
pub fn logged<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(log).ok()
}
