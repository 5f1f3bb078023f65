//! The floor while things are put on it: what is taken, what must stay clear, and a journal by
//! which the last changes can be taken back.

use super::frame::Frame;
use crate::analysis::splitting::SplitGuard;
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::{Level, Rest};
use crate::passes::props::safe::{guards, kept_free, unfit_cells};

/// How far round a thing a way past it is looked for, where it stands between two obstacles.
const DETOUR: i32 = 4;

#[derive(Clone, Copy)]
pub enum Layer {
    /// By a thing that does not lie flat, or by ground that holds none.
    Taken,
    /// By a thing that the player should not have to walk through.
    Obstacles,
    /// Lanes, the space before doors and the fronts of things. No obstacle may stand here.
    Reserved,
    /// By a thing that lies flat.
    Covered,
}

enum Change {
    Mark(Layer, Pos),
    Shut(Pos),
    ShutToBody(Pos),
    Anchor { room: usize, from: Pos },
}

pub struct Space<'a> {
    level: &'a Level,
    /// Each room's, which gives way to furniture.
    pub anchors: Vec<Pos>,
    /// The floor that things may stand on at all.
    pub usable: CellSet,
    /// Keys, stairs, gates and the like, and the anchors that were drawn by hand.
    kept_free: CellSet,
    markers: CellSet,
    layers: [CellSet; 4],
    floor_guard: SplitGuard,
    body_guard: Option<SplitGuard>,
    journal: Vec<Change>,
}

impl<'a> Space<'a> {
    /// With the props that the level has so far.
    pub fn new(level: &'a Level, reserved: CellSet) -> Self {
        let Level { map, movement, .. } = level;
        let blank = CellSet::new(map.size());
        let usable = map.walkable_before_props().without(&unfit_cells(level));
        let (floor_guard, body_guard) = guards(level, &[]);
        let mut space = Self {
            level,
            anchors: map.anchors(),
            kept_free: kept_free(level),
            markers: blank.clone(),
            layers: [usable.inverted(), blank.clone(), reserved, blank],
            usable,
            floor_guard,
            body_guard,
            journal: Vec::new(),
        };
        for placed in &map.templates {
            space.kept_free.insert_rect(movement.body(map.rooms[placed.room].anchor));
        }
        for marker in &map.markers {
            space.markers.insert_rect(Rect::cell(marker.cell).grown(movement.clearance - 1));
        }
        // The player should not arrive, or fight, wedged in between furniture.
        for cell in level.roles.cells() {
            space.mark(Layer::Reserved, movement.body(cell).grown(1));
        }
        for props in &level.props {
            for piece in props.pieces(map) {
                space.mark(
                    if piece.rest == Rest::Flat { Layer::Covered } else { Layer::Taken },
                    piece.area,
                );
                if props.solid {
                    space.mark(Layer::Obstacles, piece.area);
                }
            }
        }
        space.journal.clear();
        space
    }

    pub fn layer(&self, layer: Layer) -> &CellSet {
        &self.layers[layer as usize]
    }

    pub fn mark(&mut self, layer: Layer, area: Rect) {
        let cells = &mut self.layers[layer as usize];
        for cell in area.intersection(cells.size().rect()).cells() {
            if !cells.contains(cell) {
                cells.insert(cell);
                self.journal.push(Change::Mark(layer, cell));
            }
        }
    }

    /// A point that [`Self::undo_to`] can go back to.
    pub fn checkpoint(&self) -> usize {
        self.journal.len()
    }

    pub fn undo_to(&mut self, checkpoint: usize) {
        for change in self.journal.drain(checkpoint..).rev() {
            match change {
                Change::Mark(layer, cell) => self.layers[layer as usize].remove(cell),
                Change::Shut(cell) => self.floor_guard.open_mut().insert(cell),
                Change::ShutToBody(cell) => {
                    if let Some(guard) = &mut self.body_guard {
                        guard.open_mut().insert(cell);
                    }
                }
                Change::Anchor { room, from } => self.anchors[room] = from,
            }
        }
    }

    /// Nothing before this can be taken back.
    pub fn commit(&mut self) {
        self.journal.clear();
    }

    pub fn is_in_room(&self, room: usize, area: Rect) -> bool {
        area.cells().all(|cell| self.level.map.room_at(cell) == Some(room))
    }

    /// Whether a thing may take these cells of a room, if none is a marker.
    pub fn is_vacant(&self, room: usize, area: Rect, is_obstacle: bool) -> bool {
        let map = &self.level.map;
        if is_obstacle && self.layer(Layer::Reserved).touches(area) {
            return false;
        }
        !self.layer(Layer::Taken).touches(area)
            && !self.kept_free.touches(area)
            && self.is_in_room(room, area)
            && !area.cells().any(|cell| map.is_doorway(map.size().index(cell)))
    }

    pub fn has_marker(&self, area: Rect) -> bool {
        self.markers.touches(area)
    }

    /// Whether all these cells are floor with no obstacle.
    pub fn is_open(&self, area: Rect) -> bool {
        self.floor_guard.open().covers(area)
    }

    /// Where the player's whole body can be.
    pub fn standable(&self) -> &CellSet {
        self.body_guard.as_ref().unwrap_or(&self.floor_guard).open()
    }

    /// Whether the whole side of `area` has rock beside it.
    pub fn has_wall(&self, area: Rect, side: Direction) -> bool {
        !self.level.map.floor.touches(area.edge(side).moved(side.offset()))
    }

    /// Makes `area` an obstacle, unless that could cut anything off. It joins no two obstacles unless
    /// it `may_bridge`, since a way round them could be long. On failure the caller must undo.
    pub fn try_to_block(&mut self, area: Rect, may_bridge: bool) -> bool {
        let is_safe = |guard: &SplitGuard, area: Rect| {
            guard.is_plainly_safe(area) || (may_bridge && guard.is_safe_nearby(area, DETOUR))
        };
        if !is_safe(&self.floor_guard, area) {
            return false;
        }
        if let Some(guard) = &mut self.body_guard {
            let interior = self.level.size().interior();
            let lost = self.level.movement.cells_covering(area).intersection(interior);
            if !is_safe(guard, lost) {
                return false;
            }
            for cell in Vec::from_iter(guard.open().cells_in(lost)) {
                guard.open_mut().remove(cell);
                self.journal.push(Change::ShutToBody(cell));
            }
        }
        for cell in area.cells() {
            self.floor_guard.open_mut().remove(cell);
            self.journal.push(Change::Shut(cell));
        }
        self.mark(Layer::Obstacles, area);
        true
    }

    /// The cells that must stay clear for the player to get onto `front`. None if they cannot.
    pub fn way_onto(&self, front: Rect) -> Option<Rect> {
        let movement = self.level.movement;
        if !self.is_open(front) {
            return None;
        }
        let at = self.standable().cells_in(movement.cells_covering(front)).next()?;
        Some(movement.body(at))
    }

    /// Moves the room's anchor to the nearest clear cell, if a thing now stands on it.
    pub fn try_to_free_anchor(&mut self, room: usize) -> bool {
        let Level { map, movement, .. } = self.level;
        let is_clear = |cell: Pos| {
            self.standable().contains(cell)
                && !self.layer(Layer::Taken).touches(movement.body(cell))
        };
        let from = self.anchors[room];
        if is_clear(from) {
            return true;
        }
        let middle = map.rooms[room].anchor;
        let places = map.room_cells(room).filter(|&cell| is_clear(cell));
        let Some(to) = places.min_by_key(|cell| cell.distance_squared(middle)) else {
            return false;
        };
        self.anchors[room] = to;
        self.journal.push(Change::Anchor { room, from });
        true
    }

    /// Keeps a step's depth clear inside each door, secret ones too.
    pub fn reserve_doorways(&mut self, frame: &Frame) {
        let clearance = self.level.movement.clearance;
        for doorway in &frame.doorways {
            if doorway.is_straight {
                let inside = doorway.mouth.moved(doorway.inward.offset() * clearance);
                self.mark(Layer::Reserved, doorway.mouth.union(inside));
            } else {
                self.mark(Layer::Reserved, Rect::cell(doorway.middle).grown(clearance));
            }
        }
    }
}
