//! Gives rectangular rooms their shapes once the corridors are dug. Each doorway keeps a way in,
//! so no door moves, and any layout can have any shape.

use super::room_shapes::{RoomShape, RoomShapes};
use crate::analysis::regions::Regions;
use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::model::{Map, Movement, Pins, StepKind};
use crate::rng::Stream;

/// The turns of a shape among which the one that suits the doorways best is taken.
const TRIES: usize = 4;

pub fn shape_rooms(
    map: &mut Map,
    shapes: RoomShapes,
    movement: Movement,
    pins: &Pins,
    rng: &mut Stream,
) {
    for room in 0..map.rooms.len() {
        let shape = shapes.draw(rng);
        let bounds = map.rooms[room].bounds;
        if shape == RoomShape::Rectangle || map.template_of(room).is_some() {
            continue;
        }
        let carved = CarvedRoom::new(map, bounds, movement, pins);
        // A room that no turn of its shape suits stays a rectangle.
        let Some(cells) = carved.best_turn(shape, Size::new(bounds.width, bounds.height), rng)
        else {
            continue;
        };
        let Some(anchor) = anchor_of(&cells, movement) else { continue };
        map.rooms[room].anchor = anchor + carved.origin;
        let cut: Vec<Pos> =
            bounds.cells().filter(|&cell| !cells.contains(cell - carved.origin)).collect();
        map.fill(&cut);
    }
    map.recorder.record(&map.floor, StepKind::Carve, &[], || "Rooms take their shapes".into());
}

/// Near the middle, and in the open if it can be: not in a notch's corner or against a pillar.
fn anchor_of(cells: &CellSet, movement: Movement) -> Option<Pos> {
    let middle = cells.size().interior().center();
    let places = movement.standable(cells.clone());
    let roomy = places.eroded(3);
    let cost = |cell: &Pos| cell.distance_squared(middle) + 3 * i32::from(!roomy.contains(*cell));
    places.cells().min_by_key(cost)
}

/// A room as it was carved, in the cells of its shape.
struct CarvedRoom {
    origin: Pos,
    movement: Movement,
    /// Each cell by which the player comes in, and the way further in.
    doorways: Vec<(Pos, Direction)>,
    /// The floor that pins need.
    pinned: Vec<Rect>,
}

impl CarvedRoom {
    fn new(map: &Map, bounds: Rect, movement: Movement, pins: &Pins) -> Self {
        let origin = bounds.grown(1).origin();
        let mut doorways = Vec::new();
        for side in Direction::ALL {
            let open = bounds.edge(side).cells().filter(|cell| map.floor.contains(cell.step(side)));
            doorways.extend(open.map(|cell| (cell - origin, side.opposite())));
        }
        let bodies = pins.cells().map(|pin| pin.space.intersection(bounds));
        let pinned = bodies.filter(|it| !it.is_empty()).map(|it| it.moved(origin * -1)).collect();
        Self { origin, movement, doorways, pinned }
    }

    /// Of a few turns, the one that needs the fewest cells added for its ways in.
    fn best_turn(&self, shape: RoomShape, size: Size, rng: &mut Stream) -> Option<CellSet> {
        let turns = (0..TRIES).map(|_| shape.cells(size, self.movement.clearance, rng));
        let fitted = turns.filter_map(|cells| self.with_ways_in(cells));
        fitted.min_by_key(|&(added, _)| added).map(|(_, cells)| cells)
    }

    /// Also returns how many cells that took. None if a way in misses the shape.
    fn with_ways_in(&self, shape: CellSet) -> Option<(usize, CellSet)> {
        let area = shape.size().interior();
        let clearance = self.movement.clearance;
        let mut cells = shape.clone();
        for &(doorway, inward) in &self.doorways {
            let line = (0..).map(|depth| doorway + inward.offset() * depth);
            let end =
                line.take_while(|&cell| area.contains(cell)).find(|&cell| shape.contains(cell))?;
            let way = Rect::cell(doorway).union(Rect::cell(end + inward.offset() * clearance));
            cells.insert_rect(way.intersection(area));
        }
        for &body in &self.pinned {
            cells.insert_rect(body);
        }
        // The player's body must reach all of the floor from any part of it.
        let standable = self.movement.standable(cells.clone());
        let is_whole =
            Regions::new(&standable, false).count() == 1 && standable.dilated(clearance) == cells;
        is_whole.then(|| (cells.len() - shape.len(), cells))
    }
}
