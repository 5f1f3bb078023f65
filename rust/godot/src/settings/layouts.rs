//! The layouts that take no templates.

use dungeon_core::Result;
use dungeon_core::analysis::chambers::CHAMBER_SIZE;
use dungeon_core::layout::{Accretion, Cave, Given, Layout, Maze, ROOM_MAX, ROOM_MIN, Spread};
use dungeon_core::limits::Share;
use godot::classes::{IResource, Resource};
use godot::prelude::*;

use super::nested::{LayoutResource, Scenery};
use super::room_shapes::{SHAPE_LABELS, read_shapes, shape_constants};
use crate::convert;
use crate::property::in_place;
use crate::property::{Changes, List, SHARE, inspected, slider};

inspected! {
    /// A natural cave: random noise, smoothed by a cellular automaton.
    ///
    /// Small pockets are filled, and the other parts joined by winding tunnels. The cave is divided
    /// into chambers that act as rooms, so it has a boss, locks and props. In edition 2 a neck is
    /// narrowed to one door for each lock; in edition 1 a lock in an open cave can be many cells long.
    pub struct DungeonCaveLayout: Resource {
        /// The share of rock in the noise. Less gives open caverns, more gives narrow passages. An
        /// attempt that leaves under a tenth of the map open is retried.
        fill_share: f64 = Cave::default().fill_share.into() => (RANGE, SHARE),
        /// How often the noise is smoothed, up to 64.
        smoothing_steps: i64 = Cave::default().smoothing_steps.into() => (RANGE, slider(Cave::SMOOTHING_STEPS, 16)),
        /// Floor with at least this many rock neighbours, of eight, turns to rock. From 1 to 9.
        birth_count: i64 = Cave::default().birth_count.into() => (RANGE, slider(Cave::BIRTH_COUNT, 9)),
        /// Rock with at least this many rock neighbours stays rock. From 0 to 9.
        survival_count: i64 = Cave::default().survival_count.into() => (RANGE, slider(Cave::SURVIVAL_COUNT, 9)),
        /// Pockets of fewer cells are filled, the smallest first, as long as half of the floor is
        /// left. Up to 100,000.
        min_pocket_size: i64 = Cave::default().min_pocket_size.into() => (RANGE, slider(Cave::MIN_POCKET_SIZE, 200)),
        /// About how many cells a chamber is across, from 6 to 256.
        chamber_size: i64 = Cave::default().chamber_size.into() => (RANGE, slider(CHAMBER_SIZE, 48)),
    }
}

impl LayoutResource for DungeonCaveLayout {
    fn to_core(&self, _: &mut Scenery) -> Result<Layout> {
        Ok(Layout::Cave(Cave {
            fill_share: Share::new("fill_share", self.fill_share.get())?,
            smoothing_steps: Cave::SMOOTHING_STEPS.check(self.smoothing_steps.get())?,
            birth_count: Cave::BIRTH_COUNT.check(self.birth_count.get())?,
            survival_count: Cave::SURVIVAL_COUNT.check(self.survival_count.get())?,
            min_pocket_size: Cave::MIN_POCKET_SIZE.check(self.min_pocket_size.get())?,
            chamber_size: CHAMBER_SIZE.check(self.chamber_size.get())?,
        }))
    }
}

inspected! {
    /// Rooms with a maze between them, after Bob Nystrom's "Rooms and Mazes".
    ///
    /// Rooms and corridors lie on a lattice whose step is the corridor width plus one, so with
    /// one-cell corridors a room's sides are odd. The map may have any size.
    pub struct DungeonMazeLayout: Resource {
        /// The shortest side of a room, from 1 to 1024.
        room_min: i64 = Maze::default().room_min.into() => (RANGE, slider(ROOM_MIN, 32)),
        /// The longest side of a room, up to 1024.
        room_max: i64 = Maze::default().room_max.into() => (RANGE, slider(ROOM_MAX, 32)),
        /// The share of the map that rooms cover, as far as they fit.
        room_share: f64 = Maze::default().room_share.into() => (RANGE, SHARE),
        /// The chance that a corridor picks a new direction at each step.
        winding: f64 = Maze::default().winding.into() => (RANGE, SHARE),
        /// The chance of a door at each place between two parts that are already joined.
        extra_door_share: f64 = Maze::default().extra_door_share.into() => (RANGE, SHARE),
        /// The share of the maze's dead ends that is filled in. 0 leaves a full maze.
        dead_end_removal: f64 = Maze::default().dead_end_removal.into() => (RANGE, SHARE),
        /// Cuts needless U-turns short. Applies only when [member dead_end_removal] is 1.
        shorten_corridors: bool = Maze::default().shorten_corridors,
    }
}

impl LayoutResource for DungeonMazeLayout {
    fn to_core(&self, _: &mut Scenery) -> Result<Layout> {
        Ok(Layout::Maze(Maze {
            room_min: ROOM_MIN.check(self.room_min.get())?,
            room_max: ROOM_MAX.check(self.room_max.get())?,
            room_share: Share::new("room_share", self.room_share.get())?,
            winding: Share::new("winding", self.winding.get())?,
            extra_door_share: Share::new("extra_door_share", self.extra_door_share.get())?,
            dead_end_removal: Share::new("dead_end_removal", self.dead_end_removal.get())?,
            shorten_corridors: self.shorten_corridors.get(),
        }))
    }
}

inspected! {
    /// Clusters of halls and small rooms, after TinyKeep.
    ///
    /// Rooms are dropped in an ellipse and pushed apart. The largest are joined by a spanning tree
    /// and a few more links. A small room is kept only if a corridor crosses it.
    pub struct DungeonSpreadLayout: Resource {
        /// The shortest side of a room, from 1 to 1024.
        room_min: i64 = Spread::default().room_min.into() => (RANGE, slider(ROOM_MIN, 32)),
        /// The longest side of a room, up to 1024.
        room_max: i64 = Spread::default().room_max.into() => (RANGE, slider(ROOM_MAX, 32)),
        /// The shapes that generated rooms take, as a sum of `SHAPE_` flags; each is as likely as the
        /// others. A room that is too small for its shape stays a rectangle.
        room_shapes: i64 = Spread::default().room_shapes.0.into() => (FLAGS, SHAPE_LABELS),
        /// The least number of cells between two rooms, from 1 to 64.
        padding: i64 = Spread::default().padding.into() => (RANGE, slider(Spread::PADDING, 8)),
        /// How many rooms are dropped: the share of the map that they and their padding would cover.
        room_share: f64 = Spread::default().room_share.into() => (RANGE, SHARE),
        /// The share of the rooms, from the largest down, that is always kept.
        main_room_share: f64 = Spread::default().main_room_share.into() => (RANGE, SHARE),
        /// The share of the other links between neighbouring main rooms that joins the tree.
        extra_link_share: f64 = Spread::default().extra_link_share.into() => (RANGE, SHARE),
    }
}

impl LayoutResource for DungeonSpreadLayout {
    fn to_core(&self, _: &mut Scenery) -> Result<Layout> {
        Ok(Layout::Spread(Spread {
            room_shapes: read_shapes(self.room_shapes.get())?,
            room_min: ROOM_MIN.check(self.room_min.get())?,
            room_max: ROOM_MAX.check(self.room_max.get())?,
            padding: Spread::PADDING.check(self.padding.get())?,
            room_share: Share::new("room_share", self.room_share.get())?,
            main_room_share: Share::new("main_room_share", self.main_room_share.get())?,
            extra_link_share: Share::new("extra_link_share", self.extra_link_share.get())?,
        }))
    }
}

inspected! {
    /// Rooms of mixed shapes that fill the map wall to wall, after Brogue.
    ///
    /// Each room is attached to one that stands, by a door or a short hallway, until no more fit.
    /// Loops then open the walls whose two sides are a long walk apart. The defaults suit maps from
    /// 40 by 28 up.
    pub struct DungeonAccretionLayout: Resource {
        /// The shortest side of a room, from 1 to 1024.
        room_min: i64 = Accretion::default().room_min.into() => (RANGE, slider(ROOM_MIN, 32)),
        /// The longest side of a room, up to 1024.
        room_max: i64 = Accretion::default().room_max.into() => (RANGE, slider(ROOM_MAX, 32)),
        /// The shapes that rooms take, as a sum of `SHAPE_` flags; each is as likely as the
        /// others. A room that is too small for its shape stays a rectangle.
        room_shapes: i64 = Accretion::default().room_shapes.0.into() => (FLAGS, SHAPE_LABELS),
        /// The chance that a room is attached by a hallway of 3 to 6 cells instead of a door alone.
        hallway_share: f64 = Accretion::default().hallway_share.into() => (RANGE, SHARE),
        /// A wall is opened if that saves at least this many steps, up to 1000. 0 opens none.
        min_loop_steps: i64 = Accretion::default().min_loop_steps.into() => (RANGE, slider(Accretion::MIN_LOOP_STEPS, 120)),
    }
}

impl LayoutResource for DungeonAccretionLayout {
    fn to_core(&self, _: &mut Scenery) -> Result<Layout> {
        Ok(Layout::Accretion(Accretion {
            room_min: ROOM_MIN.check(self.room_min.get())?,
            room_max: ROOM_MAX.check(self.room_max.get())?,
            room_shapes: read_shapes(self.room_shapes.get())?,
            hallway_share: Share::new("hallway_share", self.hallway_share.get())?,
            min_loop_steps: Accretion::MIN_LOOP_STEPS.check(self.min_loop_steps.get())?,
        }))
    }
}

inspected! {
    /// A grid from your own generator.
    ///
    /// It is repaired, walled, checked and given a boss, locks and props like any other level. Its
    /// floor is never removed.
    pub struct DungeonGivenLayout: Resource {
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
        chamber_size: i64 = Given::default().chamber_size.into() => (RANGE, slider(CHAMBER_SIZE, 48)),
    }
}

impl LayoutResource for DungeonGivenLayout {
    fn to_core(&self, _: &mut Scenery) -> Result<Layout> {
        Ok(Layout::Given(Given {
            grid: self.grid.get().to_vec(),
            pad: self.pad.get(),
            rooms: self.rooms.get().0.iter_shared().map(convert::rect).collect(),
            chamber_size: CHAMBER_SIZE.check(self.chamber_size.get())?,
        }))
    }
}

#[godot_api]
impl IResource for DungeonGivenLayout {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        in_place::watch(self, &property);
        None
    }
}

macro_rules! plain_layouts {
    ($($class:ident),*) => {$(
        impl Changes for $class {
            fn changed(&self, _property: &str) {
                self.to_gd().emit_changed();
            }
        }
    )*};
}
plain_layouts!(
    DungeonCaveLayout,
    DungeonMazeLayout,
    DungeonSpreadLayout,
    DungeonGivenLayout,
    DungeonAccretionLayout
);

shape_constants!(DungeonSpreadLayout, DungeonAccretionLayout);
