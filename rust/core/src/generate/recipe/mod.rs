//! The settings of a level.

mod checks;

use std::collections::BTreeMap;

use crate::analysis::room_filter::Where;
use crate::grid::{Rect, Size};
use crate::layout::{Basics, Layout, LayoutOptions};
use crate::limits::{Limit, Share};
use crate::model::tags::Tag;
use crate::model::{CEILING, ELEVATION, Edition, GateWalls, Movement};
use crate::passes::features::FeatureRule;
use crate::passes::props::{Furnishing, PropRule};
use crate::passes::room_rules::{RoomDoor, RoomRule};
use crate::passes::user::UserPass;
use crate::template::RoomPin;

/// Each loop, and each door of a room rule, searches the whole map.
const MAX_DOORS_TIMES_CELLS: usize = 4 * 4096 * 4096;
/// A level that needs more is large enough to have them anyway.
const MAX_KEPT_DEAD_ENDS: i32 = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub edition: Edition,
    pub width: i32,
    pub height: i32,
    pub layout: Layout,
    pub pins: Vec<RoomPin>,
    /// These stay solid rock on every floor: not even a wall lies there.
    pub keep_out: Vec<Rect>,
    pub repair_islands: bool,
    pub loop_fraction: Share,
    pub corridor_width: i32,
    pub wall_thickness: Size,
    pub movement: Movement,
    pub min_rooms: i32,
    pub min_loops: i32,
    pub min_boss_steps: i32,
    pub max_retries: i32,
    pub lock_count: i32,
    /// What the player arrives with. The layout's flow was proved with these.
    pub carried_keys: Vec<Tag>,
    /// Whether the boss gets a large room with one way in even if there is no lock.
    pub boss_lair: bool,
    pub room_rules: Vec<RoomRule>,
    pub shortcut_count: i32,
    pub gate_walls: GateWalls,
    pub features: Vec<FeatureRule>,
    /// Rooms lie up to so many steps above or below the entrance.
    pub elevation_range: i32,
    /// In rows of wall.
    pub max_ceiling: i32,
    pub furnishings: Vec<Furnishing>,
    pub props: Vec<PropRule>,
    pub passes: Vec<UserPass>,
    /// Other recipes, each from a floor on. Their `floor_count` and `stair_length` are this one's.
    pub floor_overrides: BTreeMap<i32, Recipe>,
    pub floor_count: i32,
    pub stair_length: i32,
    pub direct_seed: bool,
}

/// The classic recipe.
impl Default for Recipe {
    fn default() -> Self {
        Self {
            edition: Edition::default(),
            width: 22,
            height: 22,
            layout: Layout::default(),
            pins: Vec::new(),
            keep_out: Vec::new(),
            repair_islands: true,
            loop_fraction: Share::default(),
            corridor_width: 1,
            wall_thickness: Size::new(1, 1),
            movement: Movement::default(),
            min_rooms: 1,
            min_loops: 0,
            min_boss_steps: 0,
            max_retries: 32,
            lock_count: 0,
            carried_keys: Vec::new(),
            boss_lair: false,
            room_rules: Vec::new(),
            shortcut_count: 0,
            gate_walls: GateWalls::ALL,
            features: Vec::new(),
            elevation_range: 0,
            max_ceiling: 1,
            furnishings: Vec::new(),
            props: Vec::new(),
            passes: Vec::new(),
            floor_overrides: BTreeMap::new(),
            floor_count: 1,
            stair_length: 0,
            direct_seed: false,
        }
    }
}

impl Recipe {
    pub const WIDTH: Limit = Limit::new("width", 3, 4096);
    pub const HEIGHT: Limit = Limit::new("height", 3, 4096);
    pub const CORRIDOR_WIDTH: Limit = Limit::new("corridor_width", 1, 4);
    pub const WALL_THICKNESS: [Limit; 2] =
        [Limit::new("wall_thickness.x", 1, 6), Limit::new("wall_thickness.y", 1, 6)];
    pub const STAIR_LENGTH: Limit = Limit::new("stair_length", 0, 16);
    pub const MIN_ROOMS: Limit = Limit::new("min_rooms", 1, 1_000_000);
    pub const MIN_LOOPS: Limit = Limit::new("min_loops", 0, 64);
    pub const MIN_BOSS_STEPS: Limit = Limit::new("min_boss_steps", 0, 1_000_000);
    pub const MAX_RETRIES: Limit = Limit::new("max_retries", 0, 1000);
    pub const LOCK_COUNT: Limit = Limit::new("lock_count", 0, 64);
    pub const SHORTCUT_COUNT: Limit = Limit::new("shortcut_count", 0, 16);
    pub const ELEVATION_RANGE: Limit = Limit::new("elevation_range", 0, ELEVATION.max);
    pub const MAX_CEILING: Limit = Limit::new("max_ceiling", 1, CEILING.max);
    pub const PROP_RULES: Limit = Limit::new("props.size()", 0, 256);
    pub const FLOOR_COUNT: Limit = Limit::new("floor_count", 1, 1_000_000);

    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    pub(super) fn basics(&self) -> Basics {
        Basics {
            options: LayoutOptions::ALL,
            size: self.size(),
            corridor_width: self.corridor_width,
            wall_thickness: self.wall_thickness,
            stair_length: self.stair_length,
            movement: self.movement,
            floor_count: self.floor_count,
            min_rooms: self.min_rooms,
            min_loops: self.min_loops,
            loop_fraction: self.loop_fraction,
            gate_walls: self.gate_walls,
            min_boss_steps: self.min_boss_steps,
            lock_count: self.lock_count,
            shortcut_count: self.shortcut_count,
            dead_ends: self.dead_ends_needed(),
            repair_islands: self.repair_islands,
        }
    }

    /// What `min_loops` may be on this map.
    pub(super) fn most_loops_to_dig(&self) -> usize {
        (MAX_DOORS_TIMES_CELLS / self.size().cell_count()).min(Self::MIN_LOOPS.max as usize)
    }

    /// It is asked before the rules are checked, so their counts may be anything.
    fn dead_ends_needed(&self) -> i32 {
        let lies_aside = |rule: &&RoomRule| {
            rule.door != RoomDoor::Open || matches!(rule.place, Where::DeadEnd | Where::Side)
        };
        let counts = self.room_rules.iter().filter(lies_aside).map(|rule| rule.min_count);
        counts.fold(self.lock_count, i32::saturating_add).clamp(0, MAX_KEPT_DEAD_ENDS)
    }
}
