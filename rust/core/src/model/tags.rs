//! What a room is for.

use std::sync::Arc;

pub type Tag = Arc<str>;

pub const ENTRANCE: &str = "entrance";
pub const BOSS: &str = "boss";
pub const MAIN_PATH: &str = "main_path";
pub const DEAD_END: &str = "dead_end";
pub const TREASURE: &str = "treasure";
pub const SECRET: &str = "secret";
