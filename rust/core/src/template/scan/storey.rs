//! One storey's floor, doors and markers.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::doors;
use super::grid::SceneGrid;
use super::obstacles::Obstacles;
use super::scene::{DOOR, nearest};
use crate::error::{Result, invalid};
use crate::grid::triangles::{Point, X, Z};
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::Opening;
use crate::template::legend::{BOTTOM_LANDING, TOP_LANDING};

pub struct ScannedStorey<'a> {
    obstacles: Obstacles,
    doors: Vec<Opening>,
    floor: CellSet,
    markers: FxHashMap<Pos, &'a str>,
}

impl<'a> ScannedStorey<'a> {
    /// `steps` are floor, whatever stands there.
    pub fn new(
        grid: &SceneGrid,
        obstacles: Obstacles,
        markers: Vec<(&'a str, Point)>,
        is_door: impl Fn(&str) -> bool,
        steps: Option<Rect>,
    ) -> Result<Self> {
        let mut doors = Vec::new();
        // These need the floor, which is found from the doors. A door within the room is one of them.
        let mut others = Vec::new();
        let mut sockets = FxHashMap::default();
        for (symbol, place) in markers {
            if is_door(symbol)
                && let Some(door) = doors::opening_at(place, grid, &obstacles)?
            {
                doors.push(door);
                if symbol != DOOR {
                    sockets.extend(door.cells.cells().map(|cell| (cell, symbol)));
                }
            } else {
                others.push((symbol, place));
            }
        }
        let floor = CellSet::new(grid.area);
        let mut storey = Self { obstacles, doors, floor, markers: sockets };
        storey.flood(grid, steps)?;
        for (symbol, place) in others {
            storey.mark(grid, symbol, place)?;
        }
        // Last, so that no marker takes a step.
        if let Some(steps) = steps {
            storey.floor.insert_rect(steps);
        }
        Ok(storey)
    }

    pub fn is_clear(&self, cell: Pos) -> bool {
        self.obstacles.is_clear(cell)
    }

    pub fn floor(&self) -> &CellSet {
        &self.floor
    }

    /// The door whose marker lies at a place; none for one within the room.
    pub fn door_at(&self, place: Point, grid: &SceneGrid) -> Result<Option<Opening>> {
        doors::opening_at(place, grid, &self.obstacles)
    }

    /// Its floor, with the walls and doors round that.
    pub fn cells(&self) -> CellSet {
        let mut cells = self.floor.dilated(3);
        for door in &self.doors {
            cells.insert_rect(door.cells);
        }
        cells
    }

    /// The rest of `outline` is wall, and each door goes right through that.
    pub fn pattern(&self, outline: &CellSet, bounds: Rect) -> String {
        let mut doors = CellSet::new(outline.size());
        for door in &self.doors {
            let mut row = door.cells;
            while outline.touches(row) {
                doors.insert_rect(row);
                row = row.moved(door.facing.offset());
            }
        }
        let symbol = |cell: Pos| match self.markers.get(&cell) {
            Some(symbol) => symbol,
            None if self.floor.contains(cell) => ".",
            None if doors.contains(cell) => DOOR,
            None if outline.contains(cell) => "#",
            None => " ",
        };
        let row = |y: i32| {
            let text: String = Rect { y, height: 1, ..bounds }.cells().map(symbol).collect();
            text.trim_end().to_owned()
        };
        (bounds.y..bounds.bottom()).map(row).collect::<Vec<_>>().join("\n")
    }

    /// From the first door. A grid has no thin walls, so of two cells with something between them
    /// the one that is reached later becomes wall.
    fn flood(&mut self, grid: &SceneGrid, steps: Option<Rect>) -> Result<()> {
        let thresholds = |door: &Opening| door.cells.moved(door.facing.opposite().offset());
        let Some(first) = self.doors.first() else {
            return invalid!(
                "scene has no door; put a marker named Door in each storey's outer wall."
            );
        };
        let mut queue: VecDeque<Pos> = thresholds(first).cells().collect();
        while let Some(cell) = queue.pop_front() {
            let is_taken = self.floor.contains(cell)
                || self.doors.iter().any(|door| door.cells.contains(cell))
                || steps.is_some_and(|steps| steps.contains(cell));
            if is_taken || !self.fits(cell) {
                continue;
            }
            if !grid.may_hold(cell) {
                return invalid!(
                    "scene has a gap in its walls; close it, or put a Door marker there."
                );
            }
            self.floor.insert(cell);
            queue.extend(cell.sides());
        }
        match self.doors.iter().find(|door| !self.floor.covers(thresholds(door))) {
            Some(door) => grid.fault(
                door.cells.origin(),
                "no clear floor leads from this door into the room and to its other doors; clear the \
                 way, or lower scene_cell_size.",
            ),
            None => Ok(()),
        }
    }

    /// Whether a body could go straight from this cell to all the floor that is known round it.
    fn fits(&self, cell: Pos) -> bool {
        let is_barred = |other: Pos| {
            self.floor.contains(other) && !self.obstacles.is_clear_between(cell, other)
        };
        let meets_obstacle = |side: Direction| {
            let ahead = cell.step(side);
            let beside = cell.step(side.turned(1));
            // A post on the corner between four cells of floor would not show in the pattern.
            let closes_square = self.floor.contains(ahead) && self.floor.contains(beside);
            is_barred(ahead) || (closes_square && is_barred(ahead.step(side.turned(1))))
        };
        self.obstacles.is_standable(cell) && !Direction::ALL.into_iter().any(meets_obstacle)
    }

    /// A marker that is close to a wall takes the free floor next to it. A landing cannot move.
    fn mark(&mut self, grid: &SceneGrid, symbol: &'a str, place: Point) -> Result<()> {
        let reach = i32::from(symbol != TOP_LANDING && symbol != BOTTOM_LANDING);
        let distance = |cell: &Pos| {
            let x = cell.x as f32 - place[X];
            let z = cell.y as f32 - place[Z];
            x * x + z * z
        };
        let near = Rect::cell(nearest(place)).grown(reach).cells();
        let free =
            near.filter(|cell| self.floor.contains(*cell) && !self.markers.contains_key(cell));
        let Some(cell) = free.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            return grid.fault(
                nearest(place),
                "this marker has no free floor that a door leads to; move it.",
            );
        };
        self.markers.insert(cell, symbol);
        Ok(())
    }
}
