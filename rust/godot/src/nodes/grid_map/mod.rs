//! Painting on a GridMap.

mod fixtures;
mod items;
mod model;
mod painter;
mod tower;
