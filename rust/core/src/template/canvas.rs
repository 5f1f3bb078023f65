//! Checks a pattern in one orientation, and makes its shape.

use super::doorways::{Doorways, Drawn, LEADS_NOWHERE};
use super::legend::Symbol;
use super::pattern::Drawing;
use crate::analysis::reach::Reach;
use crate::error::{Result, invalid};
use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::model::{
    DoorPassage, INNER_DOOR, Marker, Movement, Moves, Opening, Orientation, Role, Shape,
};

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
        let turned = Turned { drawing, orientation };
        let canvas = Canvas::new(turned, movement)?;
        let doors = canvas.doorways.openings();
        let anchor = canvas.anchor(movement)?;
        let standable = canvas.standable(&doors, anchor, movement)?.without(&canvas.marked());

        let list = |cells: &CellSet| cells.cells().map(|cell| cell - MARGIN).collect::<Vec<_>>();
        let door_cells = canvas.doorways.outer.iter().map(|doorway| doorway.cell);
        let outline = canvas.walls.cells().chain(door_cells).map(|cell| cell - MARGIN);
        let floor = &canvas.doorways.floor;
        Ok(Self {
            template,
            orientation,
            role,
            size: orientation.apply_to_size(drawing.size),
            extent: Rect::around(outline).unwrap_or_default(),
            floor: list(floor),
            walls: list(&canvas.walls),
            markers: canvas.markers(),
            anchor: anchor - MARGIN,
            standable: list(&standable),
            alcoves: list(&floor.clone().without(&canvas.open_floor)),
            door_passages: canvas.door_passages(&doors),
            doors: doors.into_iter().map(|door| door.moved(MARGIN * -1)).collect(),
            has_drawn_anchor: drawing.symbols.iter().any(|(_, symbol)| *symbol == Symbol::Anchor),
            needs_corner_cutting: canvas.needs_corner_cutting,
        })
    }
}

/// A drawing in one orientation, within the margin.
#[derive(Clone, Copy)]
struct Turned<'a> {
    drawing: &'a Drawing,
    orientation: Orientation,
}

impl Turned<'_> {
    fn place(self, drawn: Pos) -> Pos {
        self.orientation.apply(drawn, self.drawing.size) + MARGIN
    }

    fn cells(self, wanted: impl Fn(&Symbol) -> bool) -> CellSet {
        let Size { width, height } = self.orientation.apply_to_size(self.drawing.size);
        let size = Size::new(width + 2 * MARGIN.x, height + 2 * MARGIN.y);
        let symbols = self.drawing.symbols.iter().filter(|(_, symbol)| wanted(symbol));
        CellSet::from_cells(size, symbols.map(|&(cell, _)| self.place(cell)))
    }

    fn fault<T>(self, cell: Pos, message: impl std::fmt::Display) -> Result<T> {
        let mut drawn = self.drawing.symbols.iter().map(|&(drawn, _)| drawn);
        self.drawing
            .fault(drawn.find(|&drawn| self.place(drawn) == cell).unwrap_or_default(), message)
    }

    fn doorways(self) -> Result<Doorways> {
        let drawn = Drawn {
            floor: self.cells(|symbol| !matches!(symbol, Symbol::Wall | Symbol::Door)),
            plain_floor: self.cells(|symbol| *symbol == Symbol::Floor),
            walls: self.cells(|symbol| *symbol == Symbol::Wall),
            pluses: self.cells(|symbol| *symbol == Symbol::Door),
        };
        if drawn.floor.is_empty() {
            return self.drawing.lacks_floor();
        }
        match Doorways::find(drawn) {
            Ok(doorways) if doorways.outer.is_empty() => self.drawing.lacks_door(),
            Ok(doorways) => Ok(doorways),
            Err((cell, message)) => self.fault(cell, message),
        }
    }
}

/// The turned drawing as sets of cells.
struct Canvas<'a> {
    turned: Turned<'a>,
    doorways: Doorways,
    /// The floor to which the doors lead. The rest is sealed alcoves.
    open_floor: CellSet,
    needs_corner_cutting: bool,
    /// The cells of doors that lie within a thick wall.
    passages: CellSet,
    walls: CellSet,
}

impl<'a> Canvas<'a> {
    fn new(turned: Turned<'a>, movement: Movement) -> Result<Self> {
        let doorways = turned.doorways()?;
        let (floor, outer) = (&doorways.floor, &doorways.outer);
        let door_cells = CellSet::from_cells(floor.size(), outer.iter().map(|door| door.cell));
        let passages =
            CellSet::from_cells(floor.size(), outer.iter().flat_map(|door| &door.passage).copied());
        let inside = floor.clone().with(&passages);
        let implied = inside.dilated(3).without(&inside).without(&door_cells);
        let walls = turned.cells(|symbol| *symbol == Symbol::Wall).with(&implied);
        if let Some(door) = outer.iter().find(|door| walls.contains(door.cell.step(door.facing))) {
            return turned.fault(door.cell, LEADS_NOWHERE);
        }

        let start = outer[0].threshold();
        let open_floor = Reach::from(floor.clone(), corner_cutter(1), start).reached;
        if let Some(door) = outer.iter().find(|door| !open_floor.contains(door.threshold())) {
            return turned.fault(
                door.threshold(),
                "the floor is in two pieces, each with a door; join this one to the rest.",
            );
        }
        let past_corners = Reach::from(open_floor.clone(), Movement::default(), start).waiting;
        if !movement.joins_corners()
            && let Some(cell) = past_corners.cells().next()
        {
            return turned.fault(
                cell,
                "the floor is in two pieces that meet only at a corner; join or part them, or use \
                 MOVE_EIGHT_WAY with cut_corners.",
            );
        }
        let needs_corner_cutting = !past_corners.is_empty();
        Ok(Self { turned, doorways, open_floor, needs_corner_cutting, passages, walls })
    }

    fn marked(&self) -> CellSet {
        self.turned.cells(|symbol| matches!(symbol, Symbol::Marker(_))).with(&self.doorways.inner)
    }

    fn markers(&self) -> Vec<Marker> {
        let mut markers = Vec::new();
        for (drawn, symbol) in &self.turned.drawing.symbols {
            let cell = self.turned.place(*drawn);
            if let Symbol::Marker(id) = symbol {
                markers.push(Marker { id: id.clone(), cell: cell - MARGIN });
            } else if self.doorways.inner.contains(cell) {
                markers.push(Marker { id: INNER_DOOR.into(), cell: cell - MARGIN });
            }
        }
        markers
    }

    fn door_passages(&self, doors: &[Opening]) -> Vec<DoorPassage> {
        let mut passages = Vec::new();
        for doorway in &self.doorways.outer {
            if let Some(door) = doors.iter().position(|door| door.cells.contains(doorway.cell)) {
                let cells = doorway.passage.iter();
                passages.extend(cells.map(|&cell| DoorPassage { door, cell: cell - MARGIN }));
            }
        }
        passages
    }

    /// The `@`, or else the free cell nearest the middle; in a side view, one on the lowest ground.
    fn anchor(&self, movement: Movement) -> Result<Pos> {
        let clearance = movement.clearance;
        let fits = movement.standable(self.open_floor.clone());
        let drawn: Vec<Pos> =
            self.turned.cells(|symbol| *symbol == Symbol::Anchor).cells().collect();
        match drawn[..] {
            [_, second, ..] => {
                return self.turned.fault(second, "this is a second @; a room has one anchor.");
            }
            [anchor] if fits.contains(anchor) => return Ok(anchor),
            [anchor] if !self.open_floor.contains(anchor) => {
                return self.turned.fault(anchor, "no door leads to this anchor; move it.");
            }
            [anchor] => {
                return self
                    .turned
                    .fault(anchor, format!("a body of clearance {clearance} does not fit here."));
            }
            [] => {}
        }
        let (middle, marked) =
            (Rect::around(self.open_floor.cells()).unwrap_or_default().center(), self.marked());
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
        let mut open = self.open_floor.clone().with(&self.passages);
        doors.iter().for_each(|door| open.insert_rect(door.cells.union(beyond(door))));
        let walker = if self.needs_corner_cutting {
            corner_cutter(clearance)
        } else {
            Movement { clearance, ..Movement::default() }
        };
        let reached = Reach::from(open.without(&self.walls), walker, anchor).reached;
        let covered = reached.dilated(clearance);
        let is_barred = |door: &&Opening| {
            door.width() < clearance || (clearance > 1 && !covered.touches(beyond(door)))
        };
        match doors.iter().find(is_barred) {
            Some(door) => self.turned.fault(
                door.cells.origin(),
                format!("a body of clearance {clearance} cannot pass this door; widen it, and the way to it."),
            ),
            None => Ok(reached.within(&walker.standable(self.open_floor.clone()))),
        }
    }
}

fn corner_cutter(clearance: i32) -> Movement {
    Movement { moves: Moves::EightWay, cut_corners: true, clearance, ..Movement::default() }
}
