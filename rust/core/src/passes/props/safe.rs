//! Placement that never cuts off floor, and never covers what the player needs.

use super::batch::Batch;
use crate::analysis::reach::Reach;
use crate::analysis::splitting::SplitGuard;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Lock, Map, Movement, Props, Roles, solid_cells};
use crate::rng::Stream;

/// Blind tries for each prop before the room's cells are listed.
const QUICK_TRIES: i32 = 8;

pub struct SafePlacer<'a> {
    map: &'a Map,
    movement: Movement,
    /// Anchors, keys, stairs and the like, with room for the player's body on them.
    kept_free: CellSet,
    /// Both guards see the gates shut, so that no prop leaves a gate as the only way round.
    floor_guard: SplitGuard,
    body_guard: Option<SplitGuard>,
}

impl<'a> SafePlacer<'a> {
    pub fn new(
        map: &'a Map,
        roles: &Roles,
        locks: &[Lock],
        movement: Movement,
        placed: &[Props],
    ) -> Self {
        let mut kept_free = CellSet::new(map.size());
        // A marker may lie in a corner, so every way in which the body could cover it stays free.
        for marker in &map.markers {
            kept_free.insert_rect(Rect::cell(marker.cell).grown(movement.clearance - 1));
        }
        let (anchors, keys) =
            (map.rooms.iter().map(|room| room.anchor), locks.iter().map(|lock| lock.key));
        for cell in anchors.chain(keys).chain(roles.cells()) {
            kept_free.insert_rect(movement.body(cell));
        }

        let mut walkable = map.walkable();
        solid_cells(placed).for_each(|cell| walkable.remove(cell));
        let mut body_cells = (movement.clearance > 1)
            .then(|| Reach::from(walkable.clone(), movement, roles.entrance_cell).reached);
        for cell in map.gate_cells(|_| true).map(Rect::cell) {
            kept_free.insert_rect(cell.grown(movement.clearance));
            walkable.remove_rect(cell);
            if let Some(standable) = &mut body_cells {
                standable.remove_rect(movement.cells_covering(cell));
            }
        }
        let guard = |walkable| SplitGuard::new(walkable, movement.joins_corners());
        Self {
            map,
            movement,
            kept_free,
            floor_guard: guard(walkable),
            body_guard: body_cells.map(guard),
        }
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
        let piece = batch.fit(cell, room, is_allowed);
        let piece = piece.filter(|it| !batch.rule.solid || self.try_to_block(it.area, thorough));
        piece.map(|piece| batch.add(piece)).is_some()
    }

    fn try_to_block(&mut self, area: Rect, thorough: bool) -> bool {
        let is_safe = |guard: &mut SplitGuard, area: Rect| {
            if thorough { guard.is_safe(area) } else { guard.is_plainly_safe(area) }
        };
        if !is_safe(&mut self.floor_guard, area) {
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
