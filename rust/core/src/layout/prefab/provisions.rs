//! What the growth does for the stages after it, once a few plain attempts have failed.
//!
//! A long way to the boss, side rooms and loops all compete for the same few rooms. So each attempt
//! draws its own balance of them.

use super::settings::Prefab;
use super::site::{OpenDoor, Site};
use crate::layout::context::LayoutContext;
use crate::limits::Share;
use crate::model::GateWalls;
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// So many attempts follow the layout's own settings alone.
const PLAIN_ATTEMPTS: i32 = 4;
/// A door saves a shortcut's steps if it leads back past so many rooms.
const ROOMS_SAVED: i32 = 2;

pub(super) struct Provisions {
    pub winding: Share,
    /// The last so many spare rooms become dead ends.
    pub dead_ends: usize,
    /// So many loops are closed by doors that stay shut.
    pub shortcuts: usize,
    /// So many joints on the way to the stairs lie in walls that may hold a lock.
    pub gates: usize,
    /// Whether rooms may be spent on loops that only `loop_fraction` wishes for.
    pub has_rooms_to_spare: bool,
}

impl Provisions {
    pub fn new(prefab: &Prefab, context: LayoutContext, rng: &mut Stream) -> Self {
        let basics = context.basics;
        let mut provisions = Self {
            winding: prefab.winding,
            dead_ends: 0,
            shortcuts: 0,
            gates: 0,
            has_rooms_to_spare: true,
        };
        if context.retries < PLAIN_ATTEMPTS || !basics.options.provides_for_requirements {
            return provisions;
        }
        if basics.min_boss_steps > 0 || basics.lock_count > 1 {
            provisions.winding = prefab.winding.max(Share::percent(rng.range(50, 100)));
        }
        provisions.dead_ends = rng.range(basics.dead_ends / 2, basics.dead_ends) as usize;
        provisions.shortcuts = rng.range(0, basics.shortcut_count) as usize;
        if basics.gate_walls != GateWalls::ALL && rng.below(4) > 0 {
            provisions.gates = basics.lock_count as usize;
        }
        provisions.has_rooms_to_spare = rng.below(4) == 0;
        provisions
    }
}

impl Site {
    /// Whether a room on this door would be one more dead end, and not only lengthen one.
    pub(super) fn branches_at(&self, door: OpenDoor) -> bool {
        let doors = self.buildings[door.room].shape.doors.len();
        door.room == 0 || doors - self.open_doors(door.room).count() > 1
    }

    /// The indices of up to so many of its loops, which lead furthest back towards the first room.
    pub(super) fn loops_for_shortcuts(&self, count: usize) -> Vec<usize> {
        let rooms_saved = |&index: &usize| {
            let (first, second) = self.loops[index].rooms;
            (self.buildings[first].depth - self.buildings[second].depth).abs()
        };
        // A required door must lead somewhere, even if no shortcut comes to open it.
        let may_stay_shut = |index: &usize| {
            let (first, second) = self.loops[*index].rooms;
            [first, second]
                .iter()
                .all(|&room| self.buildings[room].shape.required_door_count() == 0)
        };
        let mut loops: Vec<usize> = (0..self.loops.len()).filter(may_stay_shut).collect();
        loops.retain(|index| rooms_saved(index) >= ROOMS_SAVED);
        loops.order_by(|index| -rooms_saved(index));
        loops.truncate(count);
        loops
    }
}
