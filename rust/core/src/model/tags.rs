//! What a room is for.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

pub type Tag = Arc<str>;

pub const ENTRANCE: &str = "entrance";
pub const BOSS: &str = "boss";
pub const MAIN_PATH: &str = "main_path";
pub const DEAD_END: &str = "dead_end";
pub const TREASURE: &str = "treasure";
pub const SECRET: &str = "secret";

/// A tag as a flow would read it, however it was spaced or composed.
pub fn tidy(text: &str) -> Tag {
    let text: String = text.nfkc().filter(|it| !matches!(it, '\u{200b}' | '\u{feff}')).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// Whether a room has one of the tags that a rule asks for, as those were typed.
pub fn any_of(wanted: &[Tag], own: &[Tag]) -> bool {
    wanted.iter().any(|tag| own.contains(tag) || own.contains(&tidy(tag)))
}
