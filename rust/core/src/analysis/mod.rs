//! Searches over a map's walkable cells and its doors. Nothing here changes a map.

pub mod arrivals;
pub mod blocks;
pub mod branchless;
pub mod chambers;
pub mod chokepoints;
mod detours;
pub mod districts;
mod doors;
pub mod frontier;
mod holdings;
pub mod loops;
pub mod nearest;
mod one_way;
pub mod openings;
pub mod planar;
pub mod platformer;
pub mod progress;
pub mod reach;
pub mod regions;
mod rings;
pub mod room_filter;
pub mod room_graph;
pub mod savings;
pub mod search;
pub(crate) mod shortest_play;
mod side_rooms;
pub mod sight;
pub mod sockets;
pub mod softlock;
pub mod splitting;
pub mod thin_walls;
pub mod traps;
mod walk_search;
mod walk_table;
pub mod walker;
pub mod walkthrough;
pub mod wall_gaps;
mod wave;
pub mod zone_graph;
pub mod zones;

/// The distance to a cell that no walk reaches.
pub const UNREACHED: i32 = -1;
