//! The polygons of all floors in the target's space, joined by their flights of stairs.

use dungeon_core::model::Flight;
use dungeon_core::paint::navigation::{mesh, slope};
use godot::prelude::*;

use super::doors::ShutDoors;
use crate::nodes::cell_space::Axes;
use crate::result::Level;

/// From cells to the target's space.
#[derive(Clone, Copy)]
pub struct Frame {
    pub axes: Axes,
    pub height: f32,
    /// From the first cell's corner to where the player stands on it, in cells.
    pub shift: f32,
}

impl Frame {
    fn point(self, [x, y]: [f32; 2]) -> Vector3 {
        let Axes { origin, right, down } = self.axes;
        Vector3 { y: self.height, ..origin + right * (x - self.shift) + down * (y - self.shift) }
    }
}

#[derive(Default)]
pub struct Surface {
    pub vertices: Vec<Vector3>,
    pub polygons: Vec<Vec<i32>>,
    /// The ways through one-way doors.
    pub crossings: Vec<[Vector3; 2]>,
    /// The edge of the last floor's top landing, from which a flight leads to the next.
    landing: Option<([i32; 2], Frame)>,
}

impl Surface {
    /// Floors come from the top.
    pub fn add_floor(&mut self, level: &Level, shut: &ShutDoors, frame: Frame, margin: f32) {
        let standable = shut.standable(level);
        let (mut mesh, first) = (mesh(&standable, margin), self.vertices.len() as i32);
        let above = self.landing.take().zip(level.roles.flight_up);
        let foot =
            above.and_then(|(_, it)| mesh.open_side(it.foot(), it.facing.opposite(), margin));
        let down = level.roles.flight_down.filter(|_| level.is_built_with(level.floor_index + 1));
        let head = down.and_then(|flight| mesh.open_side(flight.head, flight.facing, margin));

        self.vertices.extend(mesh.vertices.iter().map(|&vertex| frame.point(vertex)));
        for mut polygon in mesh.polygons {
            polygon.iter_mut().for_each(|vertex| *vertex += first);
            self.polygons.push(polygon);
        }
        if let (Some(((top, upper), flight)), Some([left, right])) = (above, foot) {
            self.add_flight(flight, [top, [right + first, left + first]], [upper, frame], margin);
        }
        self.landing = head.map(|edge| (edge.map(|vertex| vertex + first), frame));
        for ends in shut.crossings(level, &standable) {
            self.crossings.push(ends.map(|at| frame.point([at.x as f32 + 0.5, at.y as f32 + 0.5])));
        }
    }

    /// The slope, and at each end a flat strip across the landing's margin.
    fn add_flight(&mut self, flight: Flight, ends: [[i32; 2]; 2], frames: [Frame; 2], margin: f32) {
        let first = self.vertices.len() as i32;
        for (edge, frame) in slope(flight, margin).into_iter().zip(frames) {
            self.vertices.extend(edge.map(|point| frame.point(point)));
        }
        let edges = [ends[0], [first, first + 1], [first + 2, first + 3], ends[1]];
        for pair in edges.windows(2) {
            self.polygons.push(vec![pair[0][1], pair[0][0], pair[1][0], pair[1][1]]);
        }
    }
}
