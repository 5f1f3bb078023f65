//! Tells what each `+` of a pattern is: a door to the outside, the rest of that door's way through
//! a thick wall, or a door within the room.

use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::model::{Movement, Opening};

/// A pattern's cells as they were drawn, with a blank margin round them.
pub(super) struct DrawnCells {
    pub floor: CellSet,
    /// The floor that has no marker or anchor.
    pub plain_floor: CellSet,
    pub walls: CellSet,
    pub pluses: CellSet,
    pub anchors: CellSet,
    pub markers: CellSet,
}

/// One cell of a door's width, from the outside to the floor.
pub(super) struct Doorway {
    /// The outermost cell.
    pub cell: Pos,
    pub facing: Direction,
    /// The cells between that and the floor, in a wall more than one cell thick.
    pub passage: Vec<Pos>,
}

pub(super) struct Doorways {
    /// Row by row.
    pub outer: Vec<Doorway>,
    pub inner: CellSet,
    /// With the inner doors, and without the recesses of outer ones.
    pub floor: CellSet,
}

/// A `+` that is no door, and why.
pub(super) type Misplaced = (Pos, &'static str);

pub(super) const LEADS_NOWHERE: &str =
    "this door does not lead outside; put it in an outer wall, and draw it right through that.";
const OPENS_ONTO_NOTHING: &str = "this door opens onto nothing; put floor behind it.";

impl Doorway {
    /// The floor cell to which it leads.
    pub fn threshold(&self) -> Pos {
        self.passage.last().unwrap_or(&self.cell).step(self.facing.opposite())
    }
}

impl Doorways {
    /// The recesses in `drawn` become part of their doors.
    pub fn find(drawn: &mut DrawnCells) -> Result<Self, Misplaced> {
        if drawn.may_have_recesses() {
            for cell in drawn.recesses().cells() {
                drawn.floor.remove(cell);
                drawn.pluses.insert(cell);
            }
        }

        // The floor is widened by the walls that it implies.
        let outside = outside_of(drawn.floor.dilated(3).with(&drawn.walls).with(&drawn.pluses));
        let outer: Vec<Doorway> =
            drawn.pluses.cells().filter_map(|cell| drawn.doorway(cell, &outside)).collect();
        // Each `+` that is no part of a way out is an inner door.
        let mut inner = drawn.pluses.clone();
        for doorway in &outer {
            inner.remove(doorway.cell);
            for &cell in &doorway.passage {
                inner.remove(cell);
            }
        }
        for Doorway { passage, facing, .. } in &outer {
            if let Some(&cell) = passage.iter().find(|&&cell| is_flanked(cell, *facing, &inner)) {
                return Err((
                    cell,
                    "this door is uneven in its thick wall; draw it straight through.",
                ));
            }
        }
        for cell in inner.cells() {
            drawn.check_inner_door(cell, &inner)?;
        }
        Ok(Self { outer, floor: drawn.floor.clone().with(&inner), inner })
    }

    /// Door cells that lie side by side and face one way make one wide door.
    pub fn openings(&self) -> Vec<Opening> {
        let mut doors: Vec<Opening> = Vec::new();
        for &Doorway { cell, facing, .. } in &self.outer {
            let widened = |door: &Opening| door.cells.union(Rect::cell(cell));
            let adjoins = |door: &&mut Opening| {
                door.facing == facing && widened(door).area() == door.width() + 1
            };
            match doors.iter_mut().find(adjoins) {
                Some(door) => door.cells = widened(door),
                None => doors.push(Opening { cells: Rect::cell(cell), facing }),
            }
        }
        doors
    }
}

impl DrawnCells {
    pub fn new(size: Size) -> Self {
        let empty = || CellSet::new(size);
        Self {
            floor: empty(),
            plain_floor: empty(),
            walls: empty(),
            pluses: empty(),
            anchors: empty(),
            markers: empty(),
        }
    }

    /// Whether any `+` has floor on both sides. Few rooms do, and the rest are spared a flood fill.
    fn may_have_recesses(&self) -> bool {
        self.pluses.cells().any(|door| {
            Direction::ALL.into_iter().any(|facing| {
                self.plain_floor.contains(door.step(facing))
                    && self.floor.contains(run_from(door, facing.opposite(), &self.pluses).1)
            })
        })
    }

    /// The floor between a `+` and the outside, where it is only a gap in a thick wall.
    fn recesses(&self) -> CellSet {
        let outside = outside_of(self.floor.clone().with(&self.walls).with(&self.pluses));
        let mut recesses = CellSet::new(self.floor.size());
        for facing in Direction::ALL {
            let mut gaps = CellSet::new(self.floor.size());
            for door in self.pluses.cells() {
                let (_, behind) = run_from(door, facing.opposite(), &self.pluses);
                let (gap, beyond) = run_from(door, facing, &self.plain_floor);
                if self.floor.contains(behind) && outside.contains(beyond) {
                    for cell in gap {
                        gaps.insert(cell);
                    }
                }
            }
            // Floor that spreads sideways before the door is a room of its own, and no recess.
            for cell in gaps.cells() {
                let is_walled = |turns: u8| {
                    let (_, side) = run_from(cell, facing.turned(turns), &gaps);
                    self.walls.contains(side)
                };
                if is_walled(1) && is_walled(3) {
                    recesses.insert(cell);
                }
            }
        }
        recesses
    }

    /// The shortest straight way from the outside through this cell to the floor.
    fn doorway(&self, cell: Pos, outside: &CellSet) -> Option<Doorway> {
        let mut shortest: Option<Doorway> = None;
        for facing in Direction::ALL {
            if !outside.contains(cell.step(facing)) {
                continue;
            }
            let (mut passage, threshold) = run_from(cell, facing.opposite(), &self.pluses);
            // A row of doors along a wall is no way through that wall.
            if !self.floor.contains(threshold)
                || passage.iter().any(|&it| self.is_thin_door(it, outside))
            {
                continue;
            }
            // Where floor lies beside it, the wall has ended and the rest is an inner door.
            let end = passage.iter().position(|&cell| is_flanked(cell, facing, &self.floor));
            passage.truncate(end.unwrap_or(passage.len()));
            if shortest.as_ref().is_none_or(|way| passage.len() < way.passage.len()) {
                shortest = Some(Doorway { cell, facing, passage });
            }
        }
        shortest
    }

    /// Whether this one cell leads from the outside to the floor.
    fn is_thin_door(&self, cell: Pos, outside: &CellSet) -> bool {
        Direction::ALL.into_iter().any(|facing| {
            outside.contains(cell.step(facing)) && self.floor.contains(cell.step(facing.opposite()))
        })
    }

    /// A `+` with floor on one side only is a mistake, unless the room goes on behind it.
    fn check_inner_door(&self, cell: Pos, inner: &CellSet) -> Result<(), Misplaced> {
        let meets_floor = |way: Direction, through: &CellSet| {
            let (_, end) = run_from(cell, way, through);
            self.floor.contains(end)
        };
        let ways_in: Vec<Direction> =
            Direction::ALL.into_iter().filter(|&way| meets_floor(way, inner)).collect();
        match ways_in[..] {
            [] => Err((cell, OPENS_ONTO_NOTHING)),
            [way_in] if !meets_floor(way_in.opposite(), &self.walls) => Err((cell, LEADS_NOWHERE)),
            _ => Ok(()),
        }
    }
}

fn is_flanked(cell: Pos, facing: Direction, cells: &CellSet) -> bool {
    cells.contains(cell.step(facing.turned(1))) || cells.contains(cell.step(facing.turned(3)))
}

/// The unbroken run of `cells` that follows `start`, and the first cell past it.
fn run_from(start: Pos, way: Direction, cells: &CellSet) -> (Vec<Pos>, Pos) {
    let mut run = Vec::new();
    let mut next = start.step(way);
    // The blank margin ends the run.
    while cells.contains(next) {
        run.push(next);
        next = next.step(way);
    }
    (run, next)
}

/// The cells that can be reached from the margin, which is at least two cells wide.
pub(super) fn outside_of(solid: CellSet) -> CellSet {
    let mut empty = solid.inverted();
    // A flood fill needs a shut rim, or it would run from one row into the next.
    for side in Direction::ALL {
        empty.remove_rect(empty.size().rect().edge(side));
    }
    Reach::from(empty, Movement::default(), Pos::new(1, 1)).reached
}
