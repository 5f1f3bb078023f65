//! Closes loops on purpose: it looks for a room whose doors meet two open ones at once.

use std::sync::Arc;

use super::growth::Growth;
use super::site::OpenDoor;
use crate::grid::Pos;
use crate::interrupt::checkpoint;
use crate::model::{Opening, Role, Shape};

/// A `loop_fraction` of 1 plans a loop for so many rooms.
const ROOMS_A_LOOP: usize = 8;
/// The open doors that are tried for one loop, and the rooms that are tried at each.
const DOORS_A_LOOP: usize = 12;
const ROOMS_A_DOOR: usize = 8;
/// Where no one room closes a loop, so many short rows are grown, each of up to so many rooms.
const ROWS: usize = 8;
const ROW_LENGTH: usize = 3;
/// The searches for the loops that `min_loops` still lacks when the growth has ended.
const LAST_SEARCHES: usize = 4;
/// A loop between rooms that are so many doors apart saves a walk. Nearer ones are a last resort.
const FAR_APART: i32 = 3;

/// Spreads the loops over the growth, so that they do not all lie by the entrance.
pub(super) struct LoopPace {
    pub wanted: usize,
    expected_rooms: usize,
    /// No search is made until so many rooms stand.
    resumes_at: usize,
    misses: usize,
}

impl LoopPace {
    pub fn is_due(&self, rooms: usize, loops: usize) -> bool {
        let due = rooms * (self.wanted + 1) / self.expected_rooms;
        loops < due.min(self.wanted) && rooms >= self.resumes_at
    }

    /// Searches get rarer while they fail, since some sets of rooms have no loops.
    pub fn note(&mut self, has_closed: bool, rooms: usize) {
        self.misses = if has_closed { 0 } else { self.misses + 1 };
        self.resumes_at = rooms + self.misses + self.misses * self.misses / 8;
    }
}

/// A room that would hang on one open door, with another of its doors facing a second.
struct Bridge<'a> {
    from: OpenDoor,
    to: OpenDoor,
    shape: &'a Arc<Shape>,
    doors: [usize; 2],
    gap: i32,
}

impl<'a> Growth<'a, '_> {
    pub(super) fn loop_pace(&self) -> LoopPace {
        let basics = self.context.basics;
        let mut pace = LoopPace { wanted: 0, expected_rooms: 1, resumes_at: 0, misses: 0 };
        let plans_a_share = basics.options.plans_loops
            && self.provisions.has_rooms_to_spare
            && !basics.loop_fraction.is_zero();
        let least = self.provisions.shortcuts.max(basics.min_loops as usize);
        if least == 0 && !plans_a_share {
            return pace;
        }
        let capacity = self.rooms_that_fit();
        pace.expected_rooms =
            self.spare_limit().min(capacity).saturating_sub(self.provisions.dead_ends).max(1);
        let most = self.max_rooms.min(capacity).div_ceil(ROOMS_A_LOOP);
        let share = if plans_a_share { basics.loop_fraction.of(most) } else { 0 };
        pace.wanted = share.max(least);
        pace
    }

    /// Roughly, since the map may be full before `max_rooms` stand.
    fn rooms_that_fit(&self) -> usize {
        let pitch = |side: i32| i64::from(side - 1 + self.site.gaps.max / 2);
        let (mut cells, mut weights) = (0, 0);
        for entry in self.budget.set.entries.iter().filter(|entry| entry.is_usable()) {
            let extent = entry.shapes[0].extent;
            let weight = i64::from(entry.weight.max(1));
            cells += weight * pitch(extent.width) * pitch(extent.height);
            weights += weight;
        }
        // Rooms that are dropped door to door cover about half of the ground.
        (self.context.basics.size.cell_count() as i64 * weights / (2 * cells).max(1)) as usize
    }

    pub(super) fn close_missing_loops(&mut self, wanted: usize) {
        let is_required = self.site.loop_count < self.context.basics.min_loops as usize;
        let mut searches = if is_required { LAST_SEARCHES } else { 1 };
        if self.site.loop_count >= wanted {
            return;
        }
        let open: Vec<OpenDoor> = self.growing_doors(0..self.room_count()).collect();
        while self.site.loop_count < wanted && searches > 0 {
            searches -= usize::from(!self.close_loop(&open));
        }
    }

    /// Closes a loop from one of these doors, with all that its rooms' required doors lead to.
    pub(super) fn close_loop(&mut self, open: &[OpenDoor]) -> bool {
        let first = self.room_count();
        for least_apart in [FAR_APART, 2] {
            for _ in 0..DOORS_A_LOOP.min(open.len()) {
                let door = open[self.rng.below(open.len())];
                if self.close_loop_at(door, least_apart)
                    && self.join_doors_of_new_rooms(first, false, false)
                {
                    return true;
                }
            }
        }
        for _ in 0..ROWS.min(2 * open.len()) {
            let door = open[self.rng.below(open.len())];
            if self.close_loop_by_row(door) && self.join_doors_of_new_rooms(first, false, false) {
                return true;
            }
            self.undo_to(first);
        }
        false
    }

    /// The caller takes the row back if it fails.
    fn close_loop_by_row(&mut self, mut door: OpenDoor) -> bool {
        for _ in 0..ROW_LENGTH {
            let room = self.room_count();
            if room >= self.spare_limit() || !self.attach_spare(door, true) {
                return false;
            }
            let onward: Vec<OpenDoor> = self.growing_doors(room..room + 1).collect();
            if onward.iter().any(|&door| self.close_loop_at(door, 2)) {
                return true;
            }
            let Some(next) = self.rng.pick(&onward) else { return false };
            door = next;
        }
        false
    }

    /// Joins a door to one of a room that is at least so many doors off, directly or by one spare
    /// room. That room's other required doors are left loose.
    pub(super) fn close_loop_at(&mut self, at: OpenDoor, least_apart: i32) -> bool {
        checkpoint();
        if !self.site.is_open(at) {
            return false;
        }
        let mut others = self.site.loop_ends(at, self.site.longest_side + 2 * self.site.gaps.max);
        for &other in &others {
            if let Some(passage) = self.site.passage_between(at, other)
                && self.site.doors_apart(at.room, other.room, least_apart) >= least_apart
            {
                self.site.join(at, other, passage);
                return true;
            }
        }
        if self.room_count() >= self.spare_limit() {
            return false;
        }
        // The new room makes the loop one longer.
        let least_apart = least_apart - 1;
        others.retain(|other| {
            self.site.is_free(other.door.porch(1))
                && self.site.doors_apart(at.room, other.room, least_apart) >= least_apart
        });
        let mut bridges = Vec::new();
        if self.site.socket(at).may_lead_out() {
            self.find_bridges(at, &others, &mut bridges);
        } else {
            for &other in &others {
                self.find_bridges(other, &[at], &mut bridges);
            }
        }
        for _ in 0..ROOMS_A_DOOR {
            let entries = &self.budget.set.entries;
            let weights = bridges.iter().take(1 << 16).map(|it| entries[it.shape.template].weight);
            let Some(index) = self.rng.weighted(weights) else { break };
            if self.build_bridge(bridges.swap_remove(index)) {
                return true;
            }
        }
        false
    }

    /// By the doors' places alone. Whether there is space for a room is dearer to ask.
    fn find_bridges(&self, from: OpenDoor, ends: &[OpenDoor], found: &mut Vec<Bridge<'a>>) {
        if ends.is_empty() || !self.site.is_free(from.door.porch(1)) {
            return;
        }
        for shape in self.budget.spare_shapes().filter(|shape| shape.role == Role::Any) {
            for entry in self.site.doors_towards(shape, from) {
                let origin = from.origin_for(shape.doors[entry], 0);
                for exit in (0..shape.doors.len()).filter(|&exit| exit != entry) {
                    let door = shape.doors[exit].moved(origin);
                    for &to in ends.iter().filter(|to| to.door.facing == door.facing.opposite()) {
                        if let Some(gap) = self.gap_that_aligns(from.door, door, to.door)
                            && shape.sockets[exit].joins(self.site.socket(to))
                        {
                            found.push(Bridge { from, to, shape, doors: [entry, exit], gap });
                        }
                    }
                }
            }
        }
    }

    /// How far a room must move out from `start` for its `exit` to look straight at `end`.
    fn gap_that_aligns(&self, start: Opening, exit: Opening, end: Opening) -> Option<i32> {
        let gaps = self.site.gaps;
        let offset = end.cells.center() - exit.cells.center();
        if offset.manhattan(Pos::default()) > 2 * gaps.max {
            return None;
        }
        gaps.all().find(|&gap| {
            let rest = offset - start.facing.offset() * gap;
            let length = exit.facing.distance(Pos::default(), rest);
            rest == exit.facing.offset() * length && gaps.allows(length)
        })
    }

    fn build_bridge(&mut self, Bridge { from, to, shape, doors, gap }: Bridge) -> bool {
        let Some(building) = self.site.fit(from, shape, doors[0], gap) else { return false };
        let room = self.room_count();
        let door = shape.doors[doors[1]].moved(building.origin);
        let exit = OpenDoor { room, index: doors[1], door };
        self.build(building, None);
        let Some(passage) = self.site.passage_between(exit, to) else {
            self.undo_to(room);
            return false;
        };
        self.site.join(exit, to, passage);
        self.keep_newest_if_sound()
    }
}
