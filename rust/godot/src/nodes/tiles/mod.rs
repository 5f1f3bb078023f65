//! Painting on TileMapLayers.

mod looks;
mod painter;
mod palette;
mod picture;
pub mod tile_set;
