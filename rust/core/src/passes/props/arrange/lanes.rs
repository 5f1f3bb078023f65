//! Lanes, as wide as the player, from each of a room's doors and goals to its anchor.
//!
//! Patterns leave aisles by their nature, and a lane must bend round a fountain. So lanes are
//! reserved after the patterns, and before whatever is strewn or heaped.

use super::frame::Frame;
use super::space::{Layer, Space};
use crate::analysis::search::distances;
use crate::grid::{Direction, Pos, Rect};
use crate::model::Level;

pub fn reserve(space: &mut Space, level: &Level, frame: &Frame) {
    let movement = level.movement;
    let window = level.map.rooms[frame.room].bounds.grown(1 + movement.clearance);
    let open = space.standable().cropped(window);
    let size = open.size();
    let hub = size.index(space.anchors[frame.room] - window.origin());
    let steps = distances(&open, hub, |cell| size.sides(cell));
    let steps_at = |cell: Pos| {
        if window.contains(cell) { steps[size.index(cell - window.origin())] } else { -1 }
    };

    let goals = level.goal_cells().filter(|&cell| level.map.room_at(cell) == Some(frame.room));
    let doors = frame.doorways.iter().map(|doorway| (doorway.middle, doorway.inward));
    for (end, mut heading) in doors.chain(goals.map(|cell| (cell, Direction::North))) {
        // A wide body stands beside the middle of a doorway.
        let mut places = movement.cells_covering(Rect::cell(end)).cells();
        let Some(mut cell) = places.find(|&cell| steps_at(cell) >= 0) else { continue };
        space.mark(Layer::Reserved, movement.body(cell));
        // It goes straight on for as long as that leads nearer.
        while steps_at(cell) > 0 {
            let ways = [0, 1, 3, 2].map(|turns| heading.turned(turns));
            let is_nearer = |way: &Direction| steps_at(cell.step(*way)) == steps_at(cell) - 1;
            heading = ways.into_iter().find(is_nearer).expect("a cell with steps was stepped to");
            cell = cell.step(heading);
            space.mark(Layer::Reserved, movement.body(cell));
        }
    }
}
