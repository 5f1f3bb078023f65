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
        let (shape, bounds) = (shapes.draw(rng), map.rooms[room].bounds);
        if shape == RoomShape::Rectangle || map.template_of(room).is_some() {
            continue;
        }
        let block = Block::new(map, bounds, movement, pins);
        let mut fitted = || {
            let cells =
                shape.cells(Size::new(bounds.width, bounds.height), movement.clearance, rng);
            block.with_ways_in(cells)
        };
        let Some((_, cells)) = (0..TRIES).filter_map(|_| fitted()).min_by_key(|it| it.0) else {
            continue;
        };
        let middle = cells.size().interior().center();
        let places = movement.standable(cells.clone());
        // In the open if it can be, and not in a notch's corner or against a pillar.
        let roomy = places.eroded(3);
        let cost =
            |cell: &Pos| cell.distance_squared(middle) + 3 * i32::from(!roomy.contains(*cell));
        let Some(anchor) = places.cells().min_by_key(cost) else { continue };
        map.rooms[room].anchor = anchor + block.origin;
        let cut: Vec<Pos> =
            bounds.cells().filter(|&cell| !cells.contains(cell - block.origin)).collect();
        map.fill(&cut);
    }
    map.recorder.record(&map.floor, StepKind::Carve, &[], || "Rooms take their shapes".into());
}

/// A room as it was carved, in the cells of its shape.
struct Block {
    origin: Pos,
    movement: Movement,
    /// Each cell by which the player comes in, and the way further in.
    doorways: Vec<(Pos, Direction)>,
    /// The floor that pins need.
    pinned: Vec<Rect>,
}

impl Block {
    fn new(map: &Map, bounds: Rect, movement: Movement, pins: &Pins) -> Self {
        let (origin, mut doorways) = (bounds.grown(1).origin(), Vec::new());
        for side in Direction::ALL {
            let open = bounds.edge(side).cells().filter(|cell| map.floor.contains(cell.step(side)));
            doorways.extend(open.map(|cell| (cell - origin, side.opposite())));
        }
        let bodies = pins.cells().map(|at| at.space.intersection(bounds));
        let pinned = bodies.filter(|it| !it.is_empty()).map(|it| it.moved(origin * -1)).collect();
        Self { origin, movement, doorways, pinned }
    }

    /// Also returns how many cells that took. None if a way in misses the shape.
    fn with_ways_in(&self, shape: CellSet) -> Option<(usize, CellSet)> {
        let (area, clearance) = (shape.size().interior(), self.movement.clearance);
        let mut cells = shape.clone();
        for &(doorway, inward) in &self.doorways {
            let line = (0..).map(|depth| doorway + inward.offset() * depth);
            let end =
                line.take_while(|&cell| area.contains(cell)).find(|&cell| shape.contains(cell))?;
            let way = Rect::cell(doorway).union(Rect::cell(end + inward.offset() * clearance));
            cells.insert_rect(way.intersection(area));
        }
        self.pinned.iter().for_each(|&body| cells.insert_rect(body));
        let standable = self.movement.standable(cells.clone());
        let is_whole =
            Regions::new(&standable, false).count() == 1 && standable.dilated(clearance) == cells;
        is_whole.then(|| (cells.len() - shape.len(), cells))
    }
}
