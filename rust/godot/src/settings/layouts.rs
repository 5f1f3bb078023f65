//! The layouts that take no templates.

use dungeon_core::analysis::chambers::CHAMBER_SIZE;
use dungeon_core::layout::{Accretion, Cave, Given, Maze, ROOM_MAX, ROOM_MIN, Spread};
use godot::prelude::*;

use super::declare::settings;
use super::reading::Setting;
use super::room_shapes::{SHAPES, shape_constants};
use crate::property::{List, SHARE, slider};

settings! {
    /// A natural cave: random noise, smoothed by a cellular automaton.
    ///
    /// Small pockets are filled, and the other parts joined by winding tunnels. The cave is divided
    /// into chambers that act as rooms, so it has a boss, locks and props. A neck is narrowed to one
    /// door for each lock.
    pub struct DungeonCaveLayout for Cave {
        /// The share of rock in the noise. Less gives open caverns, more gives narrow passages. An
        /// attempt that leaves under a tenth of the map open is retried.
        fill_share: f64 => (RANGE, SHARE),
        /// How often the noise is smoothed, up to 64.
        smoothing_steps: i64 => (RANGE, slider(Cave::SMOOTHING_STEPS, 16)),
        /// Floor with at least this many rock neighbours, of eight, turns to rock. From 1 to 9.
        birth_count: i64 => (RANGE, slider(Cave::BIRTH_COUNT, 9)),
        /// Rock with at least this many rock neighbours stays rock. From 0 to 9.
        survival_count: i64 => (RANGE, slider(Cave::SURVIVAL_COUNT, 9)),
        /// Pockets of fewer cells are filled, the smallest first, as long as half of the floor is
        /// left. Up to 100,000.
        min_pocket_size: i64 => (RANGE, slider(Cave::MIN_POCKET_SIZE, 200)),
        /// About how many cells a chamber is across, from 6 to 256.
        chamber_size: i64 => (RANGE, slider(CHAMBER_SIZE, 48)),
    }
}

settings! {
    /// Rooms with a maze between them, after Bob Nystrom's "Rooms and Mazes".
    ///
    /// Rooms and corridors lie on a lattice whose step is the corridor width plus one, so with
    /// one-cell corridors a room's sides are odd. The map may have any size.
    pub struct DungeonMazeLayout for Maze {
        /// The shortest side of a room, from 1 to 1024.
        room_min: i64 => (RANGE, slider(ROOM_MIN, 32)),
        /// The longest side of a room, up to 1024.
        room_max: i64 => (RANGE, slider(ROOM_MAX, 32)),
        /// The share of the map that rooms cover, as far as they fit.
        room_share: f64 => (RANGE, SHARE),
        /// The chance that a corridor picks a new direction at each step.
        winding: f64 => (RANGE, SHARE),
        /// The chance of a door at each place between two parts that are already joined.
        extra_door_share: f64 => (RANGE, SHARE),
        /// The share of the maze's dead ends that is filled in. 0 leaves a full maze.
        dead_end_removal: f64 => (RANGE, SHARE),
        /// Cuts needless U-turns short. Applies only when [member dead_end_removal] is 1.
        shorten_corridors: bool,
    }
}

settings! {
    /// Clusters of halls and small rooms, after TinyKeep.
    ///
    /// Rooms are dropped in an ellipse and pushed apart. The largest are joined by a spanning tree
    /// and a few more links. A small room is kept only if a corridor crosses it.
    pub struct DungeonSpreadLayout for Spread {
        /// The shortest side of a room, from 1 to 1024.
        room_min: i64 => (RANGE, slider(ROOM_MIN, 32)),
        /// The longest side of a room, up to 1024.
        room_max: i64 => (RANGE, slider(ROOM_MAX, 32)),
        /// The shapes that generated rooms take, as a sum of `SHAPE_` flags; each is as likely as the
        /// others. A room that is too small for its shape stays a rectangle.
        room_shapes: i64 => (FLAGS, SHAPES),
        /// The least number of cells between two rooms, from 1 to 64.
        padding: i64 => (RANGE, slider(Spread::PADDING, 8)),
        /// How many rooms are dropped: the share of the map that they and their padding would cover.
        room_share: f64 => (RANGE, SHARE),
        /// The share of the rooms, from the largest down, that is always kept.
        main_room_share: f64 => (RANGE, SHARE),
        /// The share of the other links between neighbouring main rooms that joins the tree.
        extra_link_share: f64 => (RANGE, SHARE),
    }
}

settings! {
    /// Rooms of mixed shapes that fill the map wall to wall, after Brogue.
    ///
    /// Each room is attached to one that stands, by a door or a short hallway, until no more fit.
    /// Loops then open the walls whose two sides are a long walk apart. The defaults suit maps from
    /// 40 by 28 up.
    pub struct DungeonAccretionLayout for Accretion {
        /// The shortest side of a room, from 1 to 1024.
        room_min: i64 => (RANGE, slider(ROOM_MIN, 32)),
        /// The longest side of a room, up to 1024.
        room_max: i64 => (RANGE, slider(ROOM_MAX, 32)),
        /// The shapes that rooms take, as a sum of `SHAPE_` flags; each is as likely as the
        /// others. A room that is too small for its shape stays a rectangle.
        room_shapes: i64 => (FLAGS, SHAPES),
        /// The chance that a room is attached by a hallway of 3 to 6 cells instead of a door alone.
        hallway_share: f64 => (RANGE, SHARE),
        /// A wall is opened if that saves at least this many steps, up to 1000. 0 opens none.
        min_loop_steps: i64 => (RANGE, slider(Accretion::MIN_LOOP_STEPS, 120)),
    }
}

settings! {
    /// A grid from your own generator.
    ///
    /// It is repaired, walled, checked and given a boss, locks and props like any other level. Its
    /// floor is never removed.
    pub struct DungeonGivenLayout for Given {
        /// One value for each cell of the map, row by row: 1 is floor, and 0 or 2 is not. The
        /// outermost ring must have no floor, unless [member pad] is on.
        grid: PackedInt32Array,
        /// For a grid with floor on its edge: puts it inside a ring of rock. The map is then 2 cells
        /// wider and higher than the grid, and [member rooms] count in the grid's own cells.
        pad: bool,
        /// Up to 100,000 rectangles that do not overlap; the floor within each is a room, and the
        /// first is the entrance. With none, the floor is divided into chambers.
        rooms: List<Rect2i>,
        /// About how many cells a chamber is across, from 6 to 256. Used when [member rooms] is empty.
        chamber_size: i64 => (RANGE, slider(CHAMBER_SIZE, 48)),
    }
}

impl Setting for DungeonCaveLayout {}
impl Setting for DungeonMazeLayout {}
impl Setting for DungeonSpreadLayout {}
impl Setting for DungeonAccretionLayout {}
impl Setting for DungeonGivenLayout {}

shape_constants!(DungeonSpreadLayout, DungeonAccretionLayout);
