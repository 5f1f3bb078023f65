use dungeon_core::Result;
use dungeon_core::passes::props::{Placement, PropRule, RoomChoice, Spot};
use godot::classes::{IResource, Resource};
use godot::prelude::*;

use super::nested::{Scenery, read_tags};
use crate::property::{Changes, Choice, List, ResourceSlot, in_place, inspected, slider};

const PLACEMENT: Choice<Placement> = Choice {
    property: "placement",
    options: &[
        ("Safe", Placement::Safe),
        ("Off Doorways", Placement::OffDoorways),
        ("Anywhere", Placement::Anywhere),
    ],
};
const SPOT: Choice<Spot> = Choice {
    property: "spot",
    options: &[
        ("Anywhere", Spot::Anywhere),
        ("Against a Wall", Spot::AgainstWall),
        ("In the Open", Spot::InTheOpen),
        ("On the Ground", Spot::OnTheGround),
    ],
};
const ROOMS: Choice<RoomChoice> = Choice {
    property: "rooms",
    options: &[
        ("Any", RoomChoice::Any),
        ("Boss", RoomChoice::Boss),
        ("Dead Ends", RoomChoice::DeadEnds),
        ("Treasure", RoomChoice::Treasure),
    ],
};

inspected! {
    /// Scatters one kind of prop over the rooms.
    ///
    /// Each rule draws from its own random stream, named by its [member id], so adding a rule moves
    /// another's props only where it takes their cell, or is solid and narrows the way round it.
    /// Solid rules choose first, in the order of their ids. Read the result
    /// with [method GeneratedDungeon.get_prop_cells], or let a [DungeonSpawner] place [member scene].
    pub struct DungeonPropRule: Resource {
        /// The prop's name, which no other rule of the same settings may have.
        id: StringName = StringName::from(&PropRule::default().id),
        /// What a [DungeonSpawner] puts on each of its cells.
        scene: ResourceSlot<PackedScene>,
        /// The least number drawn for a room, up to 1000.
        min_per_room: i64 = PropRule::default().min_per_room.into() => (RANGE, slider(PropRule::MIN_PER_ROOM, 20)),
        /// The greatest number drawn for a room, up to 1000.
        max_per_room: i64 = PropRule::default().max_per_room.into() => (RANGE, slider(PropRule::MAX_PER_ROOM, 20)),
        /// Whether it blocks the player.
        solid: bool = PropRule::default().solid,
        /// How carefully it is placed, one of the `PLACE_` constants.
        placement: i64 = PLACEMENT.index(PropRule::default().placement) => (ENUM, PLACEMENT.labels()),

        /// Which cells of a room it may take, one of the `SPOT_` constants.
        #[export_group(name = "Where")]
        spot: i64 = SPOT.index(PropRule::default().spot) => (ENUM, SPOT.labels()),
        /// Which rooms get it, one of the `ROOMS_` constants.
        rooms: i64 = ROOMS.index(PropRule::default().rooms) => (ENUM, ROOMS.labels()),
        /// Of those, only rooms with one of these tags get it; see
        /// [method GeneratedDungeon.get_room_tags]. Empty is all of them.
        tags: List<StringName>,
        /// Whether the entrance room gets it too.
        in_entrance_room: bool = PropRule::default().in_entrance_room,
        /// Only rooms at least this long a walk from the entrance get it. Up to 16,777,216.
        min_steps: i64 = PropRule::default().min_steps.into() => (RANGE, slider(PropRule::MIN_STEPS, 300)),
        /// Only rooms at most this long a walk from the entrance get it; -1 for no limit.
        max_steps: i64 = PropRule::default().max_steps.into() => (RANGE, slider(PropRule::MAX_STEPS, 300)),
    }
}

#[godot_api(secondary)]
impl DungeonPropRule {
    /// Never cuts off floor, or covers the entrance, the boss, a doorway, a key, stairs, a marker or
    /// a room's anchor. Where no safe cell is left, the level gets a warning.
    #[constant]
    const PLACE_SAFE: i32 = 0;
    /// Like [constant PLACE_ANYWHERE], but also drops a prop that lands in a doorway. Not a guarantee.
    #[constant]
    const PLACE_OFF_DOORWAYS: i32 = 1;
    /// The classic rule: a random cell, dropped if it is taken or the room's anchor. A solid prop
    /// may make the level unplayable, which [member GeneratedDungeon.problems] then says.
    #[constant]
    const PLACE_ANYWHERE: i32 = 2;

    /// Any cell of the room.
    #[constant]
    const SPOT_ANYWHERE: i32 = 0;
    /// With a wall on one of its four sides.
    #[constant]
    const SPOT_AGAINST_WALL: i32 = 1;
    /// With floor all round it.
    #[constant]
    const SPOT_IN_THE_OPEN: i32 = 2;
    /// With a wall below it, for side views.
    #[constant]
    const SPOT_ON_THE_GROUND: i32 = 3;

    /// Every room.
    #[constant]
    const ROOMS_ANY: i32 = 0;
    /// The boss's room.
    #[constant]
    const ROOMS_BOSS: i32 = 1;
    /// Rooms with one opening.
    #[constant]
    const ROOMS_DEAD_ENDS: i32 = 2;
    /// Templates with [constant DungeonRoomTemplate.ROLE_TREASURE], and rooms that a
    /// [DungeonRoomRule] tags `treasure`.
    #[constant]
    const ROOMS_TREASURE: i32 = 3;
}

#[godot_api]
impl IResource for DungeonPropRule {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        in_place::watch(self, &property);
        None
    }
}

impl Changes for DungeonPropRule {
    fn changed(&self, _property: &str) {
        self.to_gd().emit_changed();
    }
}

impl DungeonPropRule {
    pub(super) fn to_core(&self, scenery: &mut Scenery) -> Result<PropRule> {
        scenery.props.extend(self.scene.get().0.map(|scene| (self.id.get(), scene)));
        Ok(PropRule {
            tags: read_tags(&self.tags.get()),
            id: self.id.get().to_string(),
            min_per_room: PropRule::MIN_PER_ROOM.check(self.min_per_room.get())?,
            max_per_room: PropRule::MAX_PER_ROOM.check(self.max_per_room.get())?,
            solid: self.solid.get(),
            placement: PLACEMENT.check(self.placement.get())?,
            spot: SPOT.check(self.spot.get())?,
            rooms: ROOMS.check(self.rooms.get())?,
            in_entrance_room: self.in_entrance_room.get(),
            min_steps: PropRule::MIN_STEPS.check(self.min_steps.get())?,
            max_steps: PropRule::MAX_STEPS.check(self.max_steps.get())?,
        })
    }
}
