//! Painting on TileMapLayers.

mod painter;
mod picture;
pub mod tile_set;
