//! A prefab layout's settings.

use crate::limits::{Limit, Share};
use crate::template::Template;

#[derive(Clone, Debug, PartialEq)]
pub struct Prefab {
    /// With none, the bundled rooms are used.
    pub templates: Vec<Template>,
    pub max_rooms: i32,
    pub max_corridor_length: i32,
    /// The chance to grow from the newest open door instead of a random one.
    pub winding: Share,
}

impl Default for Prefab {
    fn default() -> Self {
        Self {
            templates: Vec::new(),
            max_rooms: 28,
            max_corridor_length: 4,
            winding: Share::percent(50),
        }
    }
}

impl Prefab {
    pub const MAX_CORRIDOR_LENGTH: Limit = Limit::new("max_corridor_length", 0, 32);
}
