//! Digs the loops that `min_loops` still lacks, once the lair and the locks have walled ways up.
//! Each stays within one zone, so it leads round no lock.

use std::cmp::Reverse;

use super::elevation;
use crate::analysis::savings::MIN_SAVING;
use crate::analysis::walker::Walker;
use crate::analysis::zones::Zones;
use crate::connect::loops::FacingDoors;
use crate::connect::passage::Passage;
use crate::connect::passage_search::PassageSearch;
use crate::grid::{Pos, Rect};
use crate::model::{Door, DoorKind, Level, Opening};
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// For each loop: the rooms with a good passage that are compared, the most rooms from which the
/// walks are measured, and the most passages that are tried.
const GOOD_ROOMS: usize = 6;
const MAX_ROOMS: usize = 32;
const MAX_TRIES: usize = 24;
/// A loop that saves more steps is no better.
const AMPLE_SAVING: i32 = 60;

pub struct LoopRequest<'a> {
    pub count: usize,
    /// Of a passage, in cells.
    pub max_length: i32,
    /// The doors that the layout left shut for loops.
    pub facing_doors: &'a [FacingDoors],
    pub min_boss_steps: i32,
    /// So many dead ends are needed for keys and room rules.
    pub dead_ends: usize,
    /// Whether the boss's room must keep its one way in.
    pub has_lair: bool,
}

/// Digs as many as it can. Returns whether it dug any.
pub fn dig(level: &mut Level, request: &LoopRequest, rng: &mut Stream) -> bool {
    if request.count == 0 {
        return false;
    }
    let before = level.map.loop_count(level.movement, level.roles.entrance_cell);
    let mut count = before;
    // Each round adds a loop.
    while count < request.count
        && let Some((passage, more)) = best_loop(level, request, count, rng)
    {
        passage.dig(&mut level.map);
        count = more;
    }
    count > before
}

/// A passage that gives the level more than `count` loops, and how many it then has.
fn best_loop(
    level: &Level,
    request: &LoopRequest,
    count: usize,
    rng: &mut Stream,
) -> Option<(Passage, usize)> {
    let Level { map, roles, movement, .. } = level;
    let search = PassageSearch::new(map, *movement, level.corridor_width, request.max_length);
    let judge = Judge::new(level, request)?;
    let mut rooms: Vec<usize> = (0..map.rooms.len()).filter(|&it| judge.may_open(it)).collect();
    rng.shuffle(&mut rooms);
    rooms.order_by(|&room| judge.is_needed_dead_end(room));

    let mut candidates = Vec::new();
    let mut measured_rooms = 0;
    let mut good_rooms = 0;
    for room in rooms {
        let mut passages = search.passages_from(room, request.facing_doors);
        passages.retain(|passage| judge.allows(passage));
        if passages.is_empty() {
            continue;
        }
        let anchor = map.rooms[room].anchor;
        let distances = judge.walker.distances(anchor);
        let mut is_good = false;
        for passage in passages {
            let [start, end] = passage.doorsteps(*movement);
            let saving =
                distances[map.size().index(end)] - anchor.manhattan(start) - passage.length;
            let mut ends = passage.mouths.iter().filter_map(|mouth| mouth.room);
            let is_harmful = ends.any(|room| judge.is_needed_dead_end(room));
            is_good |= saving >= MIN_SAVING && !is_harmful;
            let worth = saving.min(AMPLE_SAVING) - 2 * passage.ugliness(map);
            candidates.push(((is_harmful, saving <= 0, Reverse(worth)), passage));
        }
        measured_rooms += 1;
        good_rooms += usize::from(is_good);
        if good_rooms == GOOD_ROOMS || measured_rooms == MAX_ROOMS {
            break;
        }
    }

    candidates.order_by(|(rank, _)| *rank);
    for (_, passage) in candidates.into_iter().take(MAX_TRIES) {
        let walkable = passage.added_to(map.walkable());
        let more = map.loop_count_over(walkable, *movement, roles.entrance_cell);
        if more > count
            && search.keeps_walls_thick(&passage)
            && suits_relief(level, &passage)
            && keeps_ways_in_and_out(level, &passage.pieces(), None)
        {
            return Some((passage, more));
        }
    }
    None
}

/// A way between doors at different heights needs space for stairs.
pub(super) fn suits_relief(level: &Level, passage: &Passage) -> bool {
    if !level.map.templates.iter().any(|placed| placed.has_relief()) {
        return true;
    }
    let mut trial = level.map.clone();
    passage.dig(&mut trial);
    elevation::cycles_close(&trial, level.movement)
}

/// A way to behind a room's way out would lead into that room from the wrong side.
pub(super) fn keeps_ways_in_and_out(level: &Level, way: &[Rect], one_way: Option<Opening>) -> bool {
    if !level.map.templates.iter().any(|placed| placed.shape.is_directed()) {
        return true;
    }
    let mut trial = level.clone();
    for &piece in way {
        trial.map.floor.insert_rect(piece);
    }
    match one_way {
        Some(door) => trial.map.gates.push(Door::in_opening(door, DoorKind::ONE_WAY)),
        // A loop is dug before the keys lie, and leads round no lock.
        None => trial.map.gates.clear(),
    }
    trial.misdirected_door().is_none()
}

/// What a new loop must leave as it is.
struct Judge<'a> {
    level: &'a Level,
    request: &'a LoopRequest<'a>,
    walker: Walker,
    zones: Zones,
    from_entrance: Vec<i32>,
    from_boss: Vec<i32>,
    /// All false if the level has dead ends to spare.
    is_needed: Vec<bool>,
}

impl<'a> Judge<'a> {
    fn new(level: &'a Level, request: &'a LoopRequest) -> Option<Self> {
        let Level { map, roles, movement, .. } = level;
        let walker = Walker::new(map, *movement);
        let is_end = |room: usize| room == roles.entrance_room || room == roles.boss_room;
        let mut is_needed: Vec<bool> = (0..map.rooms.len())
            .map(|room| request.dead_ends > 0 && !is_end(room) && map.is_dead_end(room, *movement))
            .collect();
        // A passage has two ends, so it may open two.
        if is_needed.iter().filter(|&&it| it).count() >= request.dead_ends + 2 {
            is_needed.fill(false);
        }
        Some(Self {
            level,
            request,
            zones: Zones::without_ways(level)?,
            from_entrance: walker.distances(roles.entrance_cell),
            from_boss: walker.distances(roles.boss_cell),
            walker,
            is_needed,
        })
    }

    fn is_needed_dead_end(&self, room: usize) -> bool {
        self.is_needed[room]
    }

    /// With a second door, a treasure room could come to lie on the way to the boss.
    fn may_open(&self, room: usize) -> bool {
        let Level { map, roles, .. } = self.level;
        let is_lair =
            room == roles.boss_room && (self.request.has_lair || map.made_as_boss == Some(room));
        !is_lair && !map.is_treasure_room(room)
    }

    fn allows(&self, passage: &Passage) -> bool {
        let size = self.level.size();
        let [start, end] = passage.doorsteps(self.level.movement);
        let is_in_one_zone = self.zones.at(start).is_some_and(|it| self.zones.at(end) == Some(it));
        if !is_in_one_zone || self.from_entrance[size.index(start)] < 0 {
            return false;
        }
        // The boss stays far off: no loop takes more than a third off the walk there.
        let walk = self.from_entrance[size.index(self.level.roles.boss_cell)];
        let least = self.request.min_boss_steps.max(walk * 2 / 3).min(walk);
        let walk_by = |near: Pos, far: Pos| {
            self.from_entrance[size.index(near)] + passage.length + self.from_boss[size.index(far)]
        };
        walk_by(start, end).min(walk_by(end, start)) >= least
            && passage.mouths.iter().filter_map(|it| it.room).all(|room| self.may_open(room))
    }
}
