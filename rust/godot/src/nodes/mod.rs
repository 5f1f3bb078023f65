//! The builder, and the painters that it feeds.

mod build;
mod builder;
mod grid_map_painter;
mod grid_map_work;
mod navigation;
mod painter;
mod spawn_work;
mod spawner;
mod stage;
mod tile_painter;
mod tile_work;
mod tiles;
mod work;
