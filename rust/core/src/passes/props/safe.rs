//! Placement that never cuts off floor, and never covers what the player needs.

use super::batch::Batch;
use crate::analysis::reach::Reach;
use crate::analysis::splitting::SplitGuard;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Footing, Level, Map, Movement, Props, solid_cells};
use crate::rng::Stream;

/// Blind tries for each prop before the room's cells are listed.
const QUICK_TRIES: i32 = 8;

pub struct SafePlacer<'a> {
    map: &'a Map,
    movement: Movement,
    /// Anchors, keys, stairs and the like, with room for the player's body on them.
    kept_free: CellSet,
    reserved: Option<&'a CellSet>,
    floor_guard: SplitGuard,
    body_guard: Option<SplitGuard>,
}

/// The floor that holds no prop: alcoves, bridges, deep water, flights and steps.
pub fn unfit_cells(level: &Level) -> CellSet {
    let map = &level.map;
    let mut unfit =
        CellSet::from_cells(map.size(), map.alcove_cells().chain(map.furniture_cells()));
    for cell in map.features.iter().flat_map(|features| features.covered.cells()) {
        if map.feature_at(cell).is_some_and(|it| it.footing != Footing::Walkable) {
            unfit.insert(cell);
        }
    }
    for cell in map.heights.step_cells().chain(map.heights.slope_cells()) {
        unfit.insert(cell);
    }
    for flight in level.roles.flights() {
        unfit.insert_rect(flight.strip());
    }
    unfit
}

/// The goals, with room for the player's body on them, and the space round each gate.
pub fn kept_free(level: &Level) -> CellSet {
    let mut cells = CellSet::new(level.size());
    for cell in level.goal_cells() {
        cells.insert_rect(level.movement.body(cell));
    }
    for cell in level.map.gate_cells(|_| true) {
        cells.insert_rect(Rect::cell(cell).grown(level.movement.clearance));
    }
    cells
}

/// One for a point and, if it is larger, one for the body. Both see the gates shut, so that no prop
/// leaves a gate as the only way round. `placed` are not on the map yet.
pub fn guards(level: &Level, placed: &[Props]) -> (SplitGuard, Option<SplitGuard>) {
    let Level { map, roles, movement, .. } = level;
    let mut walkable = map.walkable();
    for cell in solid_cells(placed) {
        walkable.remove(cell);
    }
    let mut body_cells = None;
    if movement.clearance > 1 {
        body_cells = Some(Reach::from(walkable.clone(), *movement, roles.entrance_cell).reached);
    }
    for cell in map.gate_cells(|_| true).map(Rect::cell) {
        walkable.remove_rect(cell);
        if let Some(standable) = &mut body_cells {
            standable.remove_rect(movement.cells_covering(cell));
        }
    }
    let guard = |open| SplitGuard::new(open, movement.joins_corners());
    (guard(walkable), body_cells.map(guard))
}

impl<'a> SafePlacer<'a> {
    /// No solid prop goes on `reserved`.
    pub fn new(level: &'a Level, reserved: Option<&'a CellSet>, placed: &[Props]) -> Self {
        let Level { map, movement, .. } = level;
        let mut kept_free = kept_free(level);
        // A marker may lie in a corner, so every way in which the body could cover it stays free.
        for marker in &map.markers {
            kept_free.insert_rect(Rect::cell(marker.cell).grown(movement.clearance - 1));
        }
        for room in &map.rooms {
            kept_free.insert_rect(movement.body(room.anchor));
        }
        let (floor_guard, body_guard) = guards(level, placed);
        Self { map, movement: *movement, kept_free, reserved, floor_guard, body_guard }
    }

    /// Adds up to `count` props for a room, and returns how many found no place.
    pub fn fill(&mut self, batch: &mut Batch, room: usize, count: i32, mut rng: Stream) -> i32 {
        checkpoint();
        let goal = batch.count() + count;
        for _ in 0..(count * QUICK_TRIES).min(batch.space(room) * 2) {
            let cell = batch.random_cell(room, &mut rng);
            if self.try_cell(batch, room, cell, false) && batch.count() == goal {
                return 0;
            }
        }
        let mut left = batch.cells(room);
        rng.shuffle(&mut left);
        // A prop in a nook can make the cell in front of it safe, so go round until none is placed.
        let mut left_before = usize::MAX;
        while batch.count() < goal && left.len() < left_before {
            left_before = left.len();
            left.retain(|&cell| batch.count() == goal || !self.try_cell(batch, room, cell, true));
        }
        goal - batch.count()
    }

    fn try_cell(&mut self, batch: &mut Batch, room: usize, cell: Pos, thorough: bool) -> bool {
        let is_allowed = |index| !self.kept_free.get(index) && !self.map.is_doorway(index);
        let Some(piece) = batch.fit(cell, room, is_allowed) else { return false };
        if batch.rule.solid && !self.try_to_block(piece.area, thorough) {
            return false;
        }
        batch.add(piece);
        true
    }

    fn try_to_block(&mut self, area: Rect, thorough: bool) -> bool {
        let is_safe = |guard: &mut SplitGuard, area: Rect| {
            if thorough { guard.is_safe(area) } else { guard.is_plainly_safe(area) }
        };
        if self.reserved.is_some_and(|cells| cells.touches(area))
            || !is_safe(&mut self.floor_guard, area)
        {
            return false;
        }
        if let Some(guard) = &mut self.body_guard {
            let standable =
                self.movement.cells_covering(area).intersection(self.map.size().interior());
            if !is_safe(guard, standable) {
                return false;
            }
            guard.block(standable);
        }
        self.floor_guard.block(area);
        true
    }
}
