//! The layouts that take templates.

use dungeon_core::Result;
use dungeon_core::connect::Connection;
use dungeon_core::layout::{Bsp, Layout, MAX_ROOMS, Prefab, ROOM_MAX, ROOM_MIN, Scatter, Slots};
use dungeon_core::limits::Share;
use dungeon_core::template::{self, Template};
use godot::classes::{IResource, Resource};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::DungeonRoomTemplate;
use super::nested::{LayoutResource, Scenery, read_list, resources};
use super::room_shapes::{SHAPE_LABELS, read_shapes, shape_constants};
use crate::property::in_place;
use crate::property::{Changes, Choice, List, Relay, SHARE, hide_if, inspected, slider};

pub type Templates = List<Option<Gd<DungeonRoomTemplate>>>;

const CONNECTION: Choice<Connection> = Choice {
    property: "connection",
    options: &[
        ("Chain", Connection::Chain),
        ("Shuffled Chain", Connection::ShuffledChain),
        ("Spanning Tree", Connection::SpanningTree),
        ("Nearest", Connection::Nearest),
    ],
};

pub fn read_templates(templates: &Templates, scenery: &mut Scenery) -> Result<Vec<Template>> {
    read_list("templates", templates, |index, resource| {
        scenery.templates.push(resource.clone());
        let resource = resource.bind();
        resource.to_core().map_err(|error| error.within(template::label(index, &resource.name())))
    })
}

inspected! {
    /// The classic layout: rooms dropped at random, then joined by corridors with one bend.
    ///
    /// Once a level has a template, its corridors are routed round walls and in by doors instead.
    pub struct DungeonScatterLayout: Resource {
        /// Placing stops at this many rooms. Up to 100,000, or 1000 for a chain with templates.
        max_rooms: i64 = Scatter::default().max_rooms.into() => (RANGE, slider(MAX_ROOMS, 100)),
        /// The shortest side of a room, from 1 to 1024.
        room_min: i64 = Scatter::default().room_min.into() => (RANGE, slider(ROOM_MIN, 32)),
        /// The longest side of a room, up to 1024.
        room_max: i64 = Scatter::default().room_max.into() => (RANGE, slider(ROOM_MAX, 32)),
        /// The shapes that generated rooms take, as a sum of `SHAPE_` flags; each is as likely as the
        /// others. A room that is too small for its shape stays a rectangle.
        room_shapes: i64 = Scatter::default().room_shapes.0.into() => (FLAGS, SHAPE_LABELS),
        /// The least number of cells between two rooms, up to 64.
        padding: i64 = Scatter::default().padding.into() => (RANGE, slider(Scatter::PADDING, 8)),
        /// How many rooms are tried, up to 1,000,000. 0 is six times [member max_rooms].
        attempts: i64 = Scatter::default().attempts.into() => (RANGE, slider(Scatter::ATTEMPTS, 1000)),
        /// Tosses a coin for whether a corridor runs along the row or the column first.
        random_elbow: bool = Scatter::default().random_elbow,
        /// Which rooms are joined, one of the `CONNECT_` constants.
        connection: i64 = CONNECTION.index(Scatter::default().connection) => (ENUM, CONNECTION.labels()),
        /// Up to 1000 hand-made rooms to mix in.
        templates: Templates,
        /// The chance that a try uses one of [member templates].
        template_share: f64 = Scatter::default().template_share.into() => (RANGE, SHARE),
        ;
        relay: Relay,
    }
}

#[godot_api(secondary)]
impl DungeonScatterLayout {
    /// Each room to the one placed before it.
    #[constant]
    const CONNECT_CHAIN: i32 = 0;
    /// A chain from the first room through the others in random order.
    #[constant]
    const CONNECT_SHUFFLED_CHAIN: i32 = 1;
    /// The tree with the least total length.
    #[constant]
    const CONNECT_SPANNING_TREE: i32 = 2;
    /// Each room to its nearest. This leaves islands, which [member DungeonSettings.repair_islands] joins.
    #[constant]
    const CONNECT_NEAREST: i32 = 3;
}

impl LayoutResource for DungeonScatterLayout {
    fn to_core(&self, scenery: &mut Scenery) -> Result<Layout> {
        Ok(Layout::Scatter(Scatter {
            room_shapes: read_shapes(self.room_shapes.get())?,
            max_rooms: MAX_ROOMS.check(self.max_rooms.get())?,
            room_min: ROOM_MIN.check(self.room_min.get())?,
            room_max: ROOM_MAX.check(self.room_max.get())?,
            padding: Scatter::PADDING.check(self.padding.get())?,
            attempts: Scatter::ATTEMPTS.check(self.attempts.get())?,
            random_elbow: self.random_elbow.get(),
            connection: CONNECTION.check(self.connection.get())?,
            templates: read_templates(&self.templates.get(), scenery)?,
            template_share: Share::new("template_share", self.template_share.get())?,
        }))
    }
}

inspected! {
    /// Rooms that fill the map evenly, by binary space partition.
    ///
    /// The map is split until the pieces are room-sized. Each gets one room, and sister pieces are
    /// joined, nearly always by a straight corridor.
    pub struct DungeonBspLayout: Resource {
        /// The shortest side of a room, from 1 to 1024.
        room_min: i64 = Bsp::default().room_min.into() => (RANGE, slider(ROOM_MIN, 32)),
        /// The longest side of a room, up to 1024.
        room_max: i64 = Bsp::default().room_max.into() => (RANGE, slider(ROOM_MAX, 32)),
        /// The shapes that generated rooms take, as a sum of `SHAPE_` flags; each is as likely as the
        /// others. A room that is too small for its shape stays a rectangle.
        room_shapes: i64 = Bsp::default().room_shapes.0.into() => (FLAGS, SHAPE_LABELS),
        /// The least number of cells between two rooms, from 1 to 64.
        padding: i64 = Bsp::default().padding.into() => (RANGE, slider(Bsp::PADDING, 8)),
        /// Up to 1000 hand-made rooms to mix in.
        templates: Templates,
        /// The chance that a part of the map which is large enough gets one of [member templates].
        template_share: f64 = Bsp::default().template_share.into() => (RANGE, SHARE),
        ;
        relay: Relay,
    }
}

impl LayoutResource for DungeonBspLayout {
    fn to_core(&self, scenery: &mut Scenery) -> Result<Layout> {
        Ok(Layout::Bsp(Bsp {
            room_shapes: read_shapes(self.room_shapes.get())?,
            room_min: ROOM_MIN.check(self.room_min.get())?,
            room_max: ROOM_MAX.check(self.room_max.get())?,
            padding: Bsp::PADDING.check(self.padding.get())?,
            templates: read_templates(&self.templates.get(), scenery)?,
            template_share: Share::new("template_share", self.template_share.get())?,
        }))
    }
}

inspected! {
    /// A level made only of hand-made rooms, grown door to door.
    ///
    /// Doors line up, rooms never overlap and unused doors are wall.
    /// [member DungeonSettings.loop_fraction] opens doors that happen to face each other.
    pub struct DungeonPrefabLayout: Resource {
        /// Up to 1000 rooms. With none, the bundled ones are used; their markers are `chest`,
        /// `enemy` and `torch`.
        templates: Templates,
        /// Uses the bundled rooms too, after [member templates]. An entrance or a boss's room of
        /// yours takes the place of the bundled ones.
        mix_in_bundled: bool,
        /// Growth stops at this many rooms, up to 100,000, or when no more fit.
        max_rooms: i64 = Prefab::default().max_rooms.into() => (RANGE, slider(MAX_ROOMS, 100)),
        /// How far apart two joined doors may be, up to 32. At 0, rooms share their doors. In
        /// edition 1 the corridor to the stairs down may be longer.
        max_corridor_length: i64 = Prefab::default().max_corridor_length.into() => (RANGE, slider(Prefab::MAX_CORRIDOR_LENGTH, 12)),
        /// The chance to grow from the newest open door: 0 gives a compact plan, 1 a long snake.
        winding: f64 = Prefab::default().winding.into() => (RANGE, SHARE),
        ;
        relay: Relay,
    }
}

#[godot_api(secondary)]
impl DungeonPrefabLayout {
    /// Returns new copies of the bundled rooms, to mix with your own or to start from.
    #[func]
    fn get_bundled_templates() -> Array<Gd<DungeonRoomTemplate>> {
        template::prefab_templates(1).iter().map(DungeonRoomTemplate::from_core).collect()
    }
}

impl LayoutResource for DungeonPrefabLayout {
    fn to_core(&self, scenery: &mut Scenery) -> Result<Layout> {
        scenery.mixes_bundled = self.mix_in_bundled.get();
        Ok(Layout::Prefab(Prefab {
            templates: read_templates(&self.templates.get(), scenery)?,
            max_rooms: MAX_ROOMS.check(self.max_rooms.get())?,
            max_corridor_length: Prefab::MAX_CORRIDOR_LENGTH
                .check(self.max_corridor_length.get())?,
            winding: Share::new("winding", self.winding.get())?,
        }))
    }
}

inspected! {
    /// A grid of hand-made rooms with a sure path from the top row to the bottom, after Spelunky.
    ///
    /// It works from above, and from the side with [constant DungeonSettings.MOVE_PLATFORMER].
    /// Neighbours share a wall: 4 by 4 of the bundled 11 by 9 rooms need a map of 41 by 33. The exit
    /// is [member GeneratedDungeon.boss_cell].
    pub struct DungeonSlotLayout: Resource {
        /// Up to 1000 rooms of one size. With none, the bundled ones are used; their markers are
        /// `ladder`, `platform`, `chest`, `enemy` and `torch`.
        templates: Templates,
        /// Uses the bundled rooms too, after [member templates]. Yours must be 11 by 9, like them.
        /// An entrance or a boss's room of
        /// yours takes the place of the bundled ones.
        mix_in_bundled: bool,
        /// Slots across, from 1 to 512.
        columns: i64 = Slots::default().columns.into() => (RANGE, slider(Slots::COLUMNS, 12)),
        /// Slots down, from 1 to 512.
        rows: i64 = Slots::default().rows.into() => (RANGE, slider(Slots::ROWS, 12)),
        /// The chance at each slot that the path drops a row instead of going on sideways.
        drop_chance: f64 = Slots::default().drop_chance.into() => (RANGE, SHARE),
        ;
        relay: Relay,
    }
}

#[godot_api(secondary)]
impl DungeonSlotLayout {
    /// Returns new copies of the bundled rooms, to mix with your own or to start from.
    #[func]
    fn get_bundled_templates() -> Array<Gd<DungeonRoomTemplate>> {
        template::slot_templates(1).iter().map(DungeonRoomTemplate::from_core).collect()
    }
}

impl LayoutResource for DungeonSlotLayout {
    fn to_core(&self, scenery: &mut Scenery) -> Result<Layout> {
        scenery.mixes_bundled = self.mix_in_bundled.get();
        Ok(Layout::Slots(Slots {
            templates: read_templates(&self.templates.get(), scenery)?,
            columns: Slots::COLUMNS.check(self.columns.get())?,
            rows: Slots::ROWS.check(self.rows.get())?,
            drop_chance: Share::new("drop_chance", self.drop_chance.get())?,
        }))
    }
}

macro_rules! layouts_with_templates {
    ($($class:ident),*) => {$(
        impl Changes for $class {
            fn changed(&self, property: &str) {
                if property == "templates" {
                    let listener = self.base().callable("emit_changed");
                    self.relay.follow(&listener, resources(&self.templates.get()));
                    self.to_gd().notify_property_list_changed();
                }
                self.to_gd().emit_changed();
            }
        }

        #[godot_api]
        impl IResource for $class {
            fn on_get(&self, property: StringName) -> Option<Variant> {
                in_place::watch(self, &property);
                None
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                hide_if(self.templates.get().0.is_empty(), property, &["template_share"]);
            }
        }
    )*};
}
layouts_with_templates!(
    DungeonScatterLayout,
    DungeonBspLayout,
    DungeonPrefabLayout,
    DungeonSlotLayout
);

shape_constants!(DungeonScatterLayout, DungeonBspLayout);
