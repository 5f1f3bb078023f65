//! Painting on a GridMap.

mod model;
mod painter;
