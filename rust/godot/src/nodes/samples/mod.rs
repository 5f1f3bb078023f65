//! Painting on TileMapLayers as a sample room was drawn.

mod art;
mod layers;
mod maker;
mod model;
mod painter;
mod reader;
mod study;
mod tile_sets;
mod work;
