//! What is read.

use crate::grid::Pos;
use crate::grid::triangles::{Point, Triangles, X, Z};

pub const DOOR: &str = "+";

/// A scene in its own units. One in 2D lies at height 0, with its outlines raised to walls.
pub struct Scan {
    pub triangles: Triangles,
    /// Each with its character in a pattern.
    pub markers: Vec<(String, Point)>,
    pub cell_size: f32,
    /// How high a step is, if doors may lie at different heights; else 0.
    pub step_rise: f32,
    /// Its outer walls run through the middle of their cells, so that two rooms can share those.
    pub wall_to_wall: bool,
}

impl Scan {
    pub(super) fn places_of(&self, symbol: &str) -> impl Iterator<Item = Point> {
        self.markers.iter().filter(move |marker| marker.0 == symbol).map(|marker| marker.1)
    }
}

/// The cell that holds a place.
pub fn nearest(place: Point) -> Pos {
    Pos::new(place[X].round() as i32, place[Z].round() as i32)
}
