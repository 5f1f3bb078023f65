//! Painting on a GridMap.

mod model;
mod painter;
mod tower;
