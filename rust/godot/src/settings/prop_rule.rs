use dungeon_core::analysis::room_filter::Where;
use dungeon_core::grid::Size;
use dungeon_core::limits::{FloorRange, Limit};
use dungeon_core::model::Edition;
use dungeon_core::passes::props::{Placement, PropRule, Spot};
use dungeon_core::{Result, invalid};
use godot::classes::{IResource, Resource};
use godot::prelude::*;

use super::nested::{PropLook, Scenery, read_list, read_tags, resources};
use super::scene_option::DungeonSceneOption;
use crate::property::{Changes, Choice, List, Relay, ResourceSlot, in_place, inspected, slider};

const SCENES: Limit = Limit::new("scenes.size()", 0, 1000);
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
        ("Under a Wall", Spot::UnderAWall),
    ],
};
const ROOMS: Choice<Where> = Choice {
    property: "rooms",
    options: &[
        ("Any", Where::Any),
        ("Boss", Where::Boss),
        ("Dead Ends", Where::DeadEnd),
        ("Treasure", Where::Treasure),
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
        /// What a [DungeonSpawner] puts on each prop, if [member scenes] has none for the floor.
        scene: ResourceSlot<PackedScene>,
        /// A loot table of up to 1000 scenes. Each prop draws one by weight, from those of its floor.
        /// The draw depends only on the seed and the prop's place.
        scenes: List<Option<Gd<DungeonSceneOption>>>,
        /// The least number drawn for a room, up to 1000.
        min_per_room: i64 = PropRule::default().min_per_room.into() => (RANGE, slider(PropRule::MIN_PER_ROOM, 20)),
        /// The greatest number drawn for a room, up to 1000.
        max_per_room: i64 = PropRule::default().max_per_room.into() => (RANGE, slider(PropRule::MAX_PER_ROOM, 20)),
        /// Whether it blocks the player.
        solid: bool = PropRule::default().solid,
        /// How carefully it is placed, one of the `PLACE_` constants.
        placement: i64 = PLACEMENT.index(PropRule::default().placement) => (ENUM, PLACEMENT.labels()),

        /// The least number on a floor, up to 1000. What the rooms' own counts leave short is spread
        /// over them, also past [member max_per_room]. A seed with no place for them is retried, and then fails.
        #[export_group(name = "Counts")]
        min_per_level: i64 => (RANGE, slider(PropRule::MIN_PER_LEVEL, 20)),
        /// The greatest number on a floor, up to 1,000,000; -1 for no limit. With both at 1 there is
        /// exactly one.
        max_per_level: i64 = -1 => (RANGE, slider(PropRule::MAX_PER_LEVEL, 20)),
        /// So many more for a room as deep as the boss's, and a share of that before; see
        /// [member GeneratedDungeon.room_progress]. Up to 100. A fraction is a chance.
        extra_by_progress: f64 => (RANGE, "0,10,0.01,or_greater"),
        /// So many more for a room with each floor below the first. Up to 100. A fraction is a chance.
        extra_per_floor: f64 => (RANGE, "0,10,0.01,or_greater"),

        /// The cells that one takes, each way from 1 to 8, as it faces south with its back to the
        /// north. [method GeneratedDungeon.get_prop_cells] gives the top left, and its scene goes in the middle.
        #[export_group(name = "Shape")]
        footprint: Vector2i = Vector2i::ONE,
        /// Turns the footprint and the scene the way that it faces; see
        /// [method GeneratedDungeon.get_prop_facings]. Unturned, a scene faces +Y in 2D and +Z in 3D. Turn it off for
        /// sprites that must stay upright. In edition 1 a [member scene] that stands on one cell is never turned.
        turn_scene: bool = true,
        /// Above 0, the scene goes on the wall's face, this high above the floor: in metres, or in 2D in
        /// pixels up the screen. Up to 1000. On a GridMap it counts from the bottom of the floor's cell.
        /// It needs [constant SPOT_AGAINST_WALL] or [constant SPOT_UNDER_A_WALL].
        hang_height: f64 => (RANGE, "0,16,0.01,or_greater"),

        /// Which cells of a room it may take, one of the `SPOT_` constants.
        #[export_group(name = "Where")]
        spot: i64 = SPOT.index(PropRule::default().spot) => (ENUM, SPOT.labels()),
        /// Which rooms get it, one of the `ROOMS_` constants.
        rooms: i64 = ROOMS.index(PropRule::default().rooms) => (ENUM, ROOMS.labels()),
        /// Of those, only rooms with one of these tags get it; see
        /// [method GeneratedDungeon.get_room_tags]. Empty is all of them.
        tags: List<StringName>,
        /// Puts it in the corridors and not in the rooms. Each room then stands for the corridor that
        /// is nearest to it, with its counts and tags. Doors stay free.
        in_corridors: bool,
        /// The least number of cells between two of these props, up to 64.
        min_spacing: i64 => (RANGE, slider(PropRule::MIN_SPACING, 16)),
        /// Whether the entrance room gets it too.
        in_entrance_room: bool = PropRule::default().in_entrance_room,
        /// Only rooms at least this long a walk from the entrance get it. Up to 16,777,216.
        min_steps: i64 = PropRule::default().min_steps.into() => (RANGE, slider(PropRule::MIN_STEPS, 300)),
        /// Only rooms at most this long a walk from the entrance get it; -1 for no limit.
        max_steps: i64 = PropRule::default().max_steps.into() => (RANGE, slider(PropRule::MAX_STEPS, 300)),
        /// The first floor on which it is used.
        #[export_group(name = "Floors")]
        min_floor: i64 => (RANGE, slider(FloorRange::MIN_FLOOR, 20)),
        /// The last floor on which it is used; -1 for no limit.
        max_floor: i64 = -1 => (RANGE, slider(FloorRange::MAX_FLOOR, 20)),
        ;
        relay: Relay,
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
    /// With a wall above it on the map, which is the only one whose face three-quarter art shows.
    #[constant]
    const SPOT_UNDER_A_WALL: i32 = 4;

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
    fn changed(&self, property: &str) {
        if property == "scenes" {
            self.relay.follow(&self.base().callable("emit_changed"), resources(&self.scenes.get()));
        }
        self.to_gd().emit_changed();
    }
}

impl DungeonPropRule {
    /// None if it has no scene.
    fn look(&self, edition: Edition) -> Result<Option<PropLook>> {
        let height = self.hang_height.get();
        if !(0.0..=1000.0).contains(&height) {
            return invalid!("hang_height is {height}; set it from 0 to 1000.");
        }
        if height > 0.0
            && !matches!(SPOT.check(self.spot.get())?, Spot::AgainstWall | Spot::UnderAWall)
        {
            return invalid!(
                "hang_height is {height}, but only a wall holds it up; set spot to SPOT_AGAINST_WALL \
                 or SPOT_UNDER_A_WALL."
            );
        }
        let (scene, scenes) = (self.scene.get().0, self.scenes.get());
        if scene.is_none() && scenes.0.is_empty() {
            return Ok(None);
        }
        SCENES.check(scenes.0.len() as i64)?;
        let options = read_list("scenes", &scenes, |index, option| {
            option.bind().read().map_err(|error| error.within(format!("scenes[{index}]")))
        })?;
        let is_as_released =
            options.is_empty() && height == 0.0 && self.footprint.get() == Vector2i::ONE;
        let turns = self.turn_scene.get() && (edition != Edition(1) || !is_as_released);
        Ok(Some(PropLook {
            id: self.id.get().to_string(),
            scene,
            options,
            turns,
            hang_height: height as f32,
        }))
    }

    pub(super) fn to_core(&self, edition: Edition, scenery: &mut Scenery) -> Result<PropRule> {
        scenery.props.extend(self.look(edition)?);
        Ok(PropRule {
            min_per_level: PropRule::MIN_PER_LEVEL.check(self.min_per_level.get())?,
            max_per_level: PropRule::MAX_PER_LEVEL.check(self.max_per_level.get())?,
            extra_by_progress: PropRule::hundredths(
                "extra_by_progress",
                self.extra_by_progress.get(),
            )?,
            extra_per_floor: PropRule::hundredths("extra_per_floor", self.extra_per_floor.get())?,
            in_corridors: self.in_corridors.get(),
            min_spacing: PropRule::MIN_SPACING.check(self.min_spacing.get())?,
            footprint: Size::new(self.footprint.get().x, self.footprint.get().y),
            turns: self.turn_scene.get(),
            floors: FloorRange::new(self.min_floor.get(), self.max_floor.get())?,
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
