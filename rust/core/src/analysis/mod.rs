//! Questions about a carved map. Nothing here changes one.

pub mod chambers;
pub mod chokepoints;
pub mod movement;
pub mod nearest;
pub mod openings;
pub mod platformer;
pub mod reach;
pub mod regions;
pub mod rings;
pub mod room_graph;
pub mod splitting;
pub mod walker;
pub mod wave;
