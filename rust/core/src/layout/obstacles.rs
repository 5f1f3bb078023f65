//! The ground that a layout must leave alone: `keep_out`, and the user's pins.
//!
//! Most layouts need no more than this. They lay their rooms round the obstacles and leave out the
//! corridors that would cross one. The pinned rooms are added and joined afterwards.

use crate::connect::corridor::Digger;
use crate::grid::{CellSet, Rect, Size};
use crate::model::{LinkKind, Map, Pins};
use crate::rng::Stream;

/// Where no generated room may have floor.
#[derive(Default)]
pub(crate) struct Obstacles {
    pub areas: Vec<Rect>,
    /// Of all areas. None if there are none.
    pub cells: Option<CellSet>,
}

impl Obstacles {
    /// `lane` is the rock that is left round each pinned room.
    pub fn new(pins: &Pins, size: Size, lane: i32) -> Self {
        if !pins.take_ground() {
            return Self::default();
        }
        let areas = Self::areas_of(pins, lane);
        let mut cells = CellSet::new(size);
        for &area in &areas {
            cells.insert_rect(area);
        }
        Self { areas, cells: Some(cells) }
    }

    pub fn areas_of(pins: &Pins, lane: i32) -> Vec<Rect> {
        let rooms = pins.placed.iter().map(|pin| pin.extent().grown(lane));
        let annexes =
            pins.placed.iter().flat_map(|pin| &pin.annexes).flat_map(|annex| annex.walled);
        pins.keep_out.iter().copied().chain(rooms).chain(annexes.map(|it| it.grown(1))).collect()
    }

    #[inline]
    pub fn touch(&self, area: Rect) -> bool {
        self.cells.as_ref().is_some_and(|cells| cells.touches(area))
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_none()
    }

    /// How many cells of `area` are left.
    pub fn free_cells_in(&self, area: Rect) -> i32 {
        area.area() - self.cells.as_ref().map_or(0, |it| it.cells_in(area).count() as i32)
    }

    /// The part of `plot` that is left once each obstacle has taken the side that costs the least.
    /// None if that is narrower than `min_side`.
    pub fn trimmed(&self, mut plot: Rect, min_side: i32) -> Option<Rect> {
        for &area in &self.areas {
            if !area.overlaps(plot) {
                continue;
            }
            let parts = [
                Rect { width: area.x - plot.x, ..plot },
                Rect { height: area.y - plot.y, ..plot },
                Rect { x: area.right(), width: plot.right() - area.right(), ..plot },
                Rect { y: area.bottom(), height: plot.bottom() - area.bottom(), ..plot },
            ];
            let large_parts = parts.into_iter().filter(|it| it.width.min(it.height) >= min_side);
            plot = large_parts.max_by_key(|part| part.area())?;
        }
        Some(plot)
    }
}

/// Digs a planned corridor, unless it would have to go round an obstacle. The way through a pinned
/// room, or one between nearer rooms, then takes its place.
pub(super) fn link_if_direct(
    map: &mut Map,
    (from, to): (usize, usize),
    digger: &mut Digger,
    rng: &mut Stream,
) {
    if !map.is_barred_between(map.rooms[from].anchor, map.rooms[to].anchor) {
        digger.link(map, (from, to), LinkKind::Planned, rng);
    }
}
