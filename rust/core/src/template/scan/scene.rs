//! What is read.

use crate::grid::Pos;
use crate::grid::triangles::{Point, Triangles, X, Z};

pub const DOOR: &str = "+";

/// A scene in its own units. One in 2D lies at height 0, with its outlines raised to walls.
pub struct Scan {
    pub triangles: Triangles,
    /// Each with its character in a pattern.
    pub markers: Vec<(String, Point)>,
    /// The characters of the markers that are doors with a socket.
    pub sockets: Vec<String>,
    pub cell_size: f32,
    /// How high a step is, if doors may lie at different heights; else 0.
    pub step_rise: f32,
    /// Its outer walls run through the middle of their cells, so that two rooms can share those.
    pub wall_to_wall: bool,
}

impl Scan {
    /// [`DOOR`] stands for the sockets too.
    pub(super) fn places_of(&self, symbol: &str) -> impl Iterator<Item = Point> {
        let is_it = move |own: &str| own == symbol || (symbol == DOOR && self.is_door(own));
        self.markers.iter().filter(move |marker| is_it(&marker.0)).map(|marker| marker.1)
    }

    pub(super) fn is_door(&self, symbol: &str) -> bool {
        symbol == DOOR || self.sockets.iter().any(|socket| socket == symbol)
    }
}

/// The cell that holds a place.
pub fn nearest(place: Point) -> Pos {
    Pos::new(place[X].round() as i32, place[Z].round() as i32)
}
