//! A grid from the user's own generator. Its floor is never removed.

use super::context::{Basics, LayoutContext, MAX_ROOMS, in_layout};
use crate::analysis::chambers::{self, CHAMBER_SIZE, DEFAULT_CHAMBER_SIZE};
use crate::analysis::regions::Regions;
use crate::connect::JoinHints;
use crate::connect::corridor::Style;
use crate::error::{Result, invalid};
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::limits::Limit;
use crate::model::{FLOOR, Map, ROCK, StepKind, WALL};
use crate::rng::Stream;

#[derive(Clone, Debug, PartialEq)]
pub struct Given {
    pub grid: Vec<i32>,
    /// With none, the floor is divided into chambers.
    pub rooms: Vec<Rect>,
    pub chamber_size: i32,
    /// Whether `grid` leaves out the map's outermost ring, and so may have floor on its own edge.
    /// `rooms` count from the grid's top left either way.
    pub pad: bool,
}

impl Default for Given {
    fn default() -> Self {
        Self { grid: Vec::new(), rooms: Vec::new(), chamber_size: DEFAULT_CHAMBER_SIZE, pad: false }
    }
}

impl Given {
    pub(super) fn validate(&self, basics: &Basics) -> Result<()> {
        CHAMBER_SIZE.check(self.chamber_size).map_err(in_layout)?;
        self.check_grid(basics.size).map_err(in_layout)?;
        self.check_rooms(basics).map_err(in_layout)
    }

    /// The part of the map that `grid` covers.
    fn area(&self, map_size: Size) -> Rect {
        if self.pad { map_size.interior() } else { map_size.rect() }
    }

    fn check_grid(&self, map_size: Size) -> Result<()> {
        let area = self.area(map_size);
        let size = Size::new(area.width, area.height);
        let found = self.grid.len();
        let wanted = size.cell_count();
        if self.pad && found != wanted {
            let Size { width, height } = size;
            return invalid!(
                "grid has {found} values, but with pad it needs {width} by {height}, which is \
                 {wanted}; set width and height to 2 more than the grid's."
            );
        }
        if found != wanted {
            let Size { width, height } = size;
            let cell = size.pos(found.min(wanted));
            let fault = if found < wanted { "is missing" } else { "is past the map" };
            return invalid!(
                "grid has {found} values, but {width} by {height} is {wanted}: cell {cell} {fault}."
            );
        }
        for (cell, &value) in size.rect().cells().zip(&self.grid) {
            if !(ROCK..=WALL).contains(&value) {
                return invalid!(
                    "grid has {value} at cell {cell}; use 1 for floor, and 0 or 2 for the rest."
                );
            }
            if value == FLOOR && !self.pad && !size.interior().contains(cell) {
                return invalid!(
                    "grid has floor at cell {cell}; keep the outermost ring free for walls, or turn on \
                     pad and add 2 to width and height."
                );
            }
        }
        if !self.grid.contains(&FLOOR) {
            return invalid!("grid has no floor; mark it with 1.");
        }
        Ok(())
    }

    fn check_rooms(&self, basics: &Basics) -> Result<()> {
        Limit::new("rooms.size()", 0, MAX_ROOMS.max).check(self.rooms.len() as i64)?;
        let area = self.area(basics.size);
        let clearance = basics.movement.clearance;
        let size = Size::new(area.width, area.height);
        let standable = basics.movement.standable(self.floor(basics.size));
        let mut claimed = CellSet::new(size);
        for (index, &room) in self.rooms.iter().enumerate() {
            let Rect { x, y, width, height } = room;
            let is_on_map = size.contains(room.origin())
                && (1..=size.width - x).contains(&width)
                && (1..=size.height - y).contains(&height);
            let fault = if !is_on_map {
                "is empty or not wholly on the map; correct it".into()
            } else if let Some(cell) = claimed.cells_in(room).next() {
                format!("overlaps an earlier room at cell {cell}; keep them apart")
            } else if !standable.touches(room.moved(area.origin())) {
                format!("has no floor for a body of clearance {clearance}; carve it in grid")
            } else {
                claimed.insert_rect(room);
                continue;
            };
            return invalid!("rooms[{index}] is ({x}, {y}, {width}, {height}), which {fault}.");
        }
        Ok(())
    }

    fn floor(&self, size: Size) -> CellSet {
        if !self.pad {
            return CellSet::from_values(size, &self.grid, |&cell| cell == FLOOR);
        }
        let cells = size.interior().cells().zip(&self.grid);
        CellSet::from_cells(size, cells.filter(|&(_, &value)| value == FLOOR).map(|(cell, _)| cell))
    }

    pub(super) fn carve(
        &self,
        context: LayoutContext,
        map: &mut Map,
        rng: &mut Stream,
    ) -> JoinHints {
        let size = map.size();
        let movement = context.basics.movement;
        map.floor = self.floor(size);
        if context.basics.repair_islands {
            // An island too small for the body is widened, so that repair can lead there.
            let standable = movement.standable(map.floor.clone());
            for cell in islands_without(&map.floor, standable.cells(), &map.floor) {
                map.dig(movement.body(cell).pushed_into(size.interior()));
            }
        }
        map.recorder.record(&map.floor, StepKind::Carve, &[], || "The given grid".into());

        let standable = movement.standable(map.floor.clone());
        if self.rooms.is_empty() {
            let divides_passages = context.basics.options.narrow_chambers;
            let chambers = chambers::divide(
                &map.floor,
                &Regions::new(&map.floor, false),
                self.chamber_size,
                movement,
                &[],
                divides_passages,
                rng,
            );
            map.divide_into_rooms(&chambers.anchors, chambers.numbers);
        }
        for room in &self.rooms {
            let room = room.moved(self.area(size).origin());
            let anchor =
                standable.cells_in(room).min_by_key(|cell| cell.distance_squared(room.center()));
            let cells: Vec<Pos> = map.floor.cells_in(room).collect();
            map.add_shaped_room(cells, anchor.unwrap_or(room.center()));
        }
        // Repair joins rooms, so an island that has none needs a cell to lead to.
        let waypoints = islands_without(&map.floor, map.anchors(), &standable);
        JoinHints { waypoints, ..JoinHints::repaired_by(Some(Style::Routed)) }
    }
}

/// The first of `choices` in each island of `floor` that holds none of `marks`.
fn islands_without(
    floor: &CellSet,
    marks: impl IntoIterator<Item = Pos>,
    choices: &CellSet,
) -> Vec<Pos> {
    Regions::new(floor, false).firsts_without(choices, marks)
}
