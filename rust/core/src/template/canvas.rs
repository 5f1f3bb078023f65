//! Checks a pattern in one orientation, and makes its shape.

use super::pattern::{Drawing, Symbol};
use crate::analysis::reach::Reach;
use crate::error::{Result, invalid};
use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::model::{Marker, Movement, Opening, Orientation, Role, Shape};

/// Cells round the pattern while it is examined: for implied walls, and for a body in a door.
const MARGIN: Pos = Pos::new(6, 6);

impl Shape {
    pub(super) fn new(
        drawing: &Drawing,
        template: usize,
        role: Role,
        orientation: Orientation,
        movement: Movement,
    ) -> Result<Self> {
        let canvas = Canvas::new(drawing, orientation);
        canvas.require_one_piece()?;
        let doors = canvas.doors()?;
        let anchor = canvas.anchor(movement)?;
        let standable = canvas.standable(&doors, anchor, movement)?.without(&canvas.marked());

        let list = |cells: &CellSet| cells.cells().map(|cell| cell - MARGIN).collect::<Vec<_>>();
        let marker = |(cell, symbol): &(Pos, Symbol)| match symbol {
            Symbol::Marker(id) => {
                Some(Marker { id: id.clone(), cell: canvas.place(*cell) - MARGIN })
            }
            _ => None,
        };
        let outline = list(&canvas.walls.clone().with(&canvas.door_cells));
        Ok(Self {
            template,
            orientation,
            role,
            size: orientation.apply_to_size(drawing.size),
            extent: Rect::around(outline).unwrap_or_default(),
            floor: list(&canvas.floor),
            walls: list(&canvas.walls),
            doors: doors.into_iter().map(|door| door.moved(MARGIN * -1)).collect(),
            markers: drawing.symbols.iter().filter_map(marker).collect(),
            anchor: anchor - MARGIN,
            standable: list(&standable),
        })
    }
}

/// The turned drawing as sets of cells.
struct Canvas<'a> {
    drawing: &'a Drawing,
    orientation: Orientation,
    floor: CellSet,
    walls: CellSet,
    door_cells: CellSet,
}

impl<'a> Canvas<'a> {
    fn new(drawing: &'a Drawing, orientation: Orientation) -> Self {
        let turned = orientation.apply_to_size(drawing.size);
        let blank =
            CellSet::new(Size::new(turned.width + 2 * MARGIN.x, turned.height + 2 * MARGIN.y));
        let (floor, walls) = (blank.clone(), blank.clone());
        let mut canvas = Self { drawing, orientation, floor, walls, door_cells: blank };
        canvas.floor = canvas.cells(|symbol| !matches!(symbol, Symbol::Wall | Symbol::Door));
        canvas.door_cells = canvas.cells(|symbol| *symbol == Symbol::Door);
        let implied = canvas.floor.dilated(3).without(&canvas.floor).without(&canvas.door_cells);
        canvas.walls = canvas.cells(|symbol| *symbol == Symbol::Wall).with(&implied);
        canvas
    }

    fn place(&self, drawn: Pos) -> Pos {
        self.orientation.apply(drawn, self.drawing.size) + MARGIN
    }

    fn cells(&self, wanted: impl Fn(&Symbol) -> bool) -> CellSet {
        let symbols = self.drawing.symbols.iter().filter(|(_, symbol)| wanted(symbol));
        CellSet::from_cells(self.floor.size(), symbols.map(|&(cell, _)| self.place(cell)))
    }

    fn marked(&self) -> CellSet {
        self.cells(|symbol| matches!(symbol, Symbol::Marker(_)))
    }

    fn fault<T>(&self, cell: Pos, message: impl std::fmt::Display) -> Result<T> {
        let mut drawn = self.drawing.symbols.iter().map(|&(drawn, _)| drawn);
        self.drawing
            .fault(drawn.find(|&drawn| self.place(drawn) == cell).unwrap_or_default(), message)
    }

    fn require_one_piece(&self) -> Result<()> {
        let Some(first) = self.floor.cells().next() else {
            return invalid!("pattern has no floor; draw it with dots.");
        };
        match Reach::from(self.floor.clone(), Movement::default(), first).waiting.cells().next() {
            Some(cell) => {
                self.fault(cell, "the floor is in two pieces; join this one to the rest.")
            }
            None => Ok(()),
        }
    }

    /// Door cells that lie side by side and face one way make one wide door.
    fn doors(&self) -> Result<Vec<Opening>> {
        let mut empty = self.floor.clone().with(&self.walls).with(&self.door_cells).inverted();
        Direction::ALL
            .into_iter()
            .for_each(|side| empty.remove_rect(empty.size().rect().edge(side)));
        let outside = Reach::from(empty, Movement::default(), Pos::new(1, 1)).reached;
        let mut doors: Vec<Opening> = Vec::new();
        for cell in self.door_cells.cells() {
            let mut ways_in =
                Direction::ALL.into_iter().filter(|&way| self.floor.contains(cell.step(way)));
            let facing = match (ways_in.next(), ways_in.next()) {
                (Some(way_in), None) if outside.contains(cell.step(way_in.opposite())) => {
                    way_in.opposite()
                }
                (None, _) => {
                    return self.fault(cell, "this door opens onto nothing; put floor behind it.");
                }
                _ => {
                    return self
                        .fault(cell, "this door does not lead outside; put it in an outer wall.");
                }
            };
            let widened = |door: &Opening| door.cells.union(Rect::cell(cell));
            let adjoins = |door: &&mut Opening| {
                door.facing == facing && widened(door).area() == door.width() + 1
            };
            match doors.iter_mut().find(adjoins) {
                Some(door) => door.cells = widened(door),
                None => doors.push(Opening { cells: Rect::cell(cell), facing }),
            }
        }
        if doors.is_empty() {
            return invalid!("pattern has no door; put a + in its outer wall.");
        }
        Ok(doors)
    }

    /// The `@`, or else the free cell nearest the middle; in a side view, one on the lowest ground.
    fn anchor(&self, movement: Movement) -> Result<Pos> {
        let clearance = movement.clearance;
        let fits = movement.standable(self.floor.clone());
        let drawn: Vec<Pos> = self.cells(|symbol| *symbol == Symbol::Anchor).cells().collect();
        match drawn[..] {
            [_, second, ..] => {
                return self.fault(second, "this is a second @; a room has one anchor.");
            }
            [anchor] if fits.contains(anchor) => return Ok(anchor),
            [anchor] => {
                return self
                    .fault(anchor, format!("a body of clearance {clearance} does not fit here."));
            }
            [] => {}
        }
        let (middle, marked) =
            (Rect::around(self.floor.cells()).unwrap_or_default().center(), self.marked());
        let cost = |cell: &Pos| {
            let on_ground = self.walls.contains(cell.step(Direction::South));
            let footing = movement.is_platformer().then_some((!on_ground, -cell.y));
            (marked.contains(*cell), footing, cell.distance_squared(middle))
        };
        fits.cells().min_by_key(cost).map_or_else(
            || {
                invalid!(
                    "pattern has no space for a body of clearance {clearance}; enlarge its floor."
                )
            },
            Ok,
        )
    }

    /// Also makes sure that the body gets from the anchor out of every door.
    fn standable(&self, doors: &[Opening], anchor: Pos, movement: Movement) -> Result<CellSet> {
        let clearance = movement.clearance;
        let beyond = |door: &Opening| door.cells.moved(door.facing.offset() * clearance);
        let mut open = self.floor.clone();
        doors.iter().for_each(|door| open.insert_rect(door.cells.union(beyond(door))));
        let walker = Movement { clearance, ..Movement::default() };
        let reached = Reach::from(open.without(&self.walls), walker, anchor).reached;
        let covered = reached.dilated(clearance);
        let is_barred = |door: &&Opening| {
            door.width() < clearance || (clearance > 1 && !covered.touches(beyond(door)))
        };
        match doors.iter().find(is_barred) {
            Some(door) => self.fault(
                door.cells.origin(),
                format!("a body of clearance {clearance} cannot pass this door; widen it, and the way to it."),
            ),
            None => Ok(reached.within(&walker.standable(self.floor.clone()))),
        }
    }
}
