//! Painting on TileMapLayers.

mod painter;
mod picture;
mod tile_set;
