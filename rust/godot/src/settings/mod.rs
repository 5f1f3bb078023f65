//! The resources that describe a level. Each starts from the core's defaults.

mod layouts;
mod prop_rule;
mod room_layouts;
pub mod scene_reader;
mod template;

pub use prop_rule::DungeonPropRule;
pub use template::DungeonRoomTemplate;

use dungeon_core::analysis::movement::{Movement, Moves};
use dungeon_core::layout::Layout;
use dungeon_core::limits::Share;
use dungeon_core::{Plan, Recipe, Result, invalid};
use godot::classes::{IResource, Resource};
use godot::meta::Element;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::convert::error_text;
use crate::property::{Changes, Choice, Held, List, Relay, SHARE, hide_if, inspected, slider};
use layouts::{DungeonCaveLayout, DungeonGivenLayout, DungeonMazeLayout, DungeonSpreadLayout};
use room_layouts::{
    DungeonBspLayout, DungeonPrefabLayout, DungeonScatterLayout, DungeonSlotLayout,
};

const MOVEMENT: Choice<Moves> = Choice {
    property: "movement",
    options: &[
        ("Four Way", Moves::FourWay),
        ("Eight Way", Moves::EightWay),
        ("Platformer", Moves::Platformer),
    ],
};

/// What a level needs from its settings beside the recipe: the scenes to spawn.
#[derive(Clone, Default)]
pub struct Scenery {
    pub props: Vec<(StringName, Gd<PackedScene>)>,
    pub templates: Vec<Gd<DungeonRoomTemplate>>,
}

/// A resource that stands for one of the core's layouts.
trait LayoutResource {
    fn to_core(&self, scenery: &mut Scenery) -> Result<Layout>;
}

macro_rules! layout_classes {
    ($($class:ident),*) => {
        const LAYOUT_CLASSES: &[&str] = &[$(stringify!($class)),*];

        fn read_layout(resource: Gd<Resource>, scenery: &mut Scenery) -> Result<Layout> {
            $(let resource = match resource.try_cast::<$class>() {
                Ok(layout) => return layout.bind().to_core(scenery).map_err(|error| error.within("layout")),
                Err(other) => other,
            };)*
            invalid!("layout is a {}; use one of {}.", resource.get_class(), LAYOUT_CLASSES.join(", "))
        }
    };
}
layout_classes!(
    DungeonScatterLayout,
    DungeonBspLayout,
    DungeonCaveLayout,
    DungeonMazeLayout,
    DungeonSpreadLayout,
    DungeonGivenLayout,
    DungeonPrefabLayout,
    DungeonSlotLayout
);

inspected! {
    /// Everything but the seed that decides a level.
    ///
    /// The same settings and seed give the same level on every platform and in every later release.
    /// The defaults are the classic recipe. Ready-made settings are in
    /// `res://addons/dungeon_generator/presets/`.
    ///
    /// A value past its limit is kept as it is, and generating fails with an error that names it.
    pub struct DungeonSettings: Resource {
        /// The map's width in cells, from 3 to 4096. The outermost ring is never floor.
        width: i64 = Recipe::default().width.into() => (RANGE, slider(Recipe::WIDTH, 256)),
        /// The map's height in cells, from 3 to 4096.
        height: i64 = Recipe::default().height.into() => (RANGE, slider(Recipe::HEIGHT, 256)),
        /// How rooms are laid out: a [DungeonScatterLayout], [DungeonBspLayout], [DungeonCaveLayout],
        /// [DungeonMazeLayout], [DungeonSpreadLayout], [DungeonGivenLayout], [DungeonPrefabLayout]
        /// or [DungeonSlotLayout]. Null is a default [DungeonScatterLayout].
        layout: Held<Resource> => (RESOURCE_TYPE, LAYOUT_CLASSES.join(",")),
        /// How many locks stand between the entrance and the boss, up to 64. Each has a key before
        /// it, and opens at least one new room.
        lock_count: i64 = Recipe::default().lock_count.into() => (RANGE, slider(Recipe::LOCK_COUNT, 10)),
        /// Up to 256 rules for props. They never move a wall, a lock or the boss, and their order
        /// does not matter. Huge maps take fewer: at 4096 by 4096, 16 rules with 256 props a room in all.
        props: List<Option<Gd<DungeonPropRule>>>,
        /// How many floors there are, up to 1,000,000. With more than one, each floor's stairs down
        /// are the next one's entrance. Given and slot layouts have one floor.
        floor_count: i64 = Recipe::default().floor_count.into() => (RANGE, slider(Recipe::FLOOR_COUNT, 20)),

        /// The share of the spare links between neighbouring rooms that is dug, those that save the
        /// longest detour first. Prefab and slot layouts open doors that face each other instead.
        #[export_group(name = "Corridors")]
        loop_fraction: f64 = Recipe::default().loop_fraction.into() => (RANGE, SHARE),
        /// The width of corridors, from 1 to 4. A template's doors are as wide as they were drawn.
        corridor_width: i64 = Recipe::default().corridor_width.into() => (RANGE, slider(Recipe::CORRIDOR_WIDTH, 4)),
        /// Digs to rooms that the layout left cut off. When it is off, such a level comes back as it
        /// is, with [member GeneratedDungeon.problems] filled in.
        repair_islands: bool = Recipe::default().repair_islands,

        /// How the player moves, one of the `MOVE_` constants. Distances, the boss, locks, props and
        /// the check all follow it.
        #[export_group(name = "Player")]
        movement: i64 = MOVEMENT.index(Movement::default().moves) => (ENUM, MOVEMENT.labels()),
        /// With [constant MOVE_EIGHT_WAY], lets a diagonal step pass a wall, or between two.
        cut_corners: bool = Movement::default().cut_corners,
        /// The side of the player's square body in cells, from 1 to 4. Such a body reaches every
        /// room. At cell (x, y) its top left cell is (x - clearance / 2, y - clearance / 2).
        clearance: i64 = Movement::default().clearance.into() => (RANGE, slider(Movement::CLEARANCE, 4)),
        /// With [constant MOVE_PLATFORMER], how many cells a jump rises, up to 16.
        jump_height: i64 = Movement::default().jump_height.into() => (RANGE, slider(Movement::JUMP_HEIGHT, 16)),
        /// With [constant MOVE_PLATFORMER], how many cells a jump carries sideways before the
        /// player falls below its top, from 1 to 16.
        jump_reach: i64 = Movement::default().jump_reach.into() => (RANGE, slider(Movement::JUMP_REACH, 16)),

        /// An attempt with fewer rooms is retried. Up to 1,000,000.
        #[export_group(name = "Requirements")]
        min_rooms: i64 = Recipe::default().min_rooms.into() => (RANGE, slider(Recipe::MIN_ROOMS, 100)),
        /// An attempt whose boss is a shorter walk from the entrance is retried. Up to 1,000,000.
        min_boss_steps: i64 = Recipe::default().min_boss_steps.into() => (RANGE, slider(Recipe::MIN_BOSS_STEPS, 300)),
        /// How often an attempt that misses a requirement is retried before the call fails. Up to
        /// 1000, and fewer on huge maps: 32 at 4096 by 4096.
        max_retries: i64 = Recipe::default().max_retries.into() => (RANGE, slider(Recipe::MAX_RETRIES, 100)),

        /// Seeds the layout's random numbers with the level's seed itself, as scripts do that write
        /// `rng.seed = 12345`.
        #[export_group(name = "Compatibility")]
        direct_seed: bool = Recipe::default().direct_seed,
        ;
        relay: Relay,
    }
}

#[godot_api]
impl DungeonSettings {
    /// Steps to the four sides.
    #[constant]
    const MOVE_FOUR_WAY: i32 = 0;
    /// Diagonal steps too; see [member cut_corners].
    #[constant]
    const MOVE_EIGHT_WAY: i32 = 1;
    /// A side view with gravity, ladders, one-way platforms and jumps. The exit can be reached from
    /// every place that the player can get to. Needs a [DungeonSlotLayout], and no locks.
    #[constant]
    const MOVE_PLATFORMER: i32 = 2;

    /// Returns why no seed could give a level with these settings, or an empty string. Logs nothing.
    #[func]
    pub fn validate(&self) -> GString {
        error_text(&self.plan())
    }

    /// Returns a copy with its own layout, prop rules and templates, so that changing it leaves a
    /// shared preset as it was. Scenes are not copied.
    #[func]
    pub fn copy(&self) -> Gd<Self> {
        deep_copy(&self.to_gd().upcast()).cast()
    }
}

#[godot_api]
impl IResource for DungeonSettings {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let moves = MOVEMENT.check(self.movement);
        hide_if(moves != Ok(Moves::EightWay), property, &["cut_corners"]);
        hide_if(moves != Ok(Moves::Platformer), property, &["jump_height", "jump_reach"]);
    }
}

impl Changes for DungeonSettings {
    fn changed(&mut self, property: &str) {
        if matches!(property, "layout" | "props") {
            // A resource of another class could lead back here, and relay for ever.
            let is_layout =
                |layout: &Gd<Resource>| LAYOUT_CLASSES.iter().any(|&class| layout.is_class(class));
            let nested: Vec<_> =
                resources(&self.props).chain(self.layout.clone().filter(is_layout)).collect();
            let listener = self.base().callable("emit_changed");
            self.relay.follow(&listener, nested);
        }
        if property == "movement" {
            self.base_mut().notify_property_list_changed();
        }
        self.base_mut().emit_changed();
    }
}

impl DungeonSettings {
    pub fn plan(&self) -> Result<(Plan, Scenery)> {
        let mut scenery = Scenery::default();
        let layout = self.layout.clone().map(|layout| read_layout(layout, &mut scenery));
        let recipe = Recipe {
            width: Recipe::WIDTH.check(self.width)?,
            height: Recipe::HEIGHT.check(self.height)?,
            layout: layout.transpose()?.unwrap_or_default(),
            repair_islands: self.repair_islands,
            loop_fraction: Share::new("loop_fraction", self.loop_fraction)?,
            corridor_width: Recipe::CORRIDOR_WIDTH.check(self.corridor_width)?,
            movement: Movement {
                moves: MOVEMENT.check(self.movement)?,
                cut_corners: self.cut_corners,
                clearance: Movement::CLEARANCE.check(self.clearance)?,
                jump_height: Movement::JUMP_HEIGHT.check(self.jump_height)?,
                jump_reach: Movement::JUMP_REACH.check(self.jump_reach)?,
            },
            min_rooms: Recipe::MIN_ROOMS.check(self.min_rooms)?,
            min_boss_steps: Recipe::MIN_BOSS_STEPS.check(self.min_boss_steps)?,
            max_retries: Recipe::MAX_RETRIES.check(self.max_retries)?,
            lock_count: Recipe::LOCK_COUNT.check(self.lock_count)?,
            props: read_list("props", &self.props, |index, rule| {
                rule.bind()
                    .to_core(&mut scenery)
                    .map_err(|error| error.within(format!("props[{index}]")))
            })?,
            floor_count: Recipe::FLOOR_COUNT.check(self.floor_count)?,
            direct_seed: self.direct_seed,
        };
        Ok((recipe.plan()?, scenery))
    }
}

/// For the `settings` property of a generator or a builder.
pub fn plan_of(settings: Option<&Gd<DungeonSettings>>) -> Result<(Plan, Scenery)> {
    settings.map_or_else(
        || invalid!("settings is null; assign a DungeonSettings."),
        |settings| settings.bind().plan(),
    )
}

fn read_list<T: GodotClass, U>(
    property: &str,
    list: &List<Option<Gd<T>>>,
    mut read: impl FnMut(usize, Gd<T>) -> Result<U>,
) -> Result<Vec<U>>
where
    Option<Gd<T>>: Element,
{
    let item = |(index, item)| match item {
        Some(item) => read(index, item),
        None => invalid!(
            "{property}[{index}] is null; put a {} there, or remove the entry.",
            T::class_id()
        ),
    };
    list.0.iter_shared().enumerate().map(item).collect()
}

fn resources<T: Inherits<Resource>>(
    list: &List<Option<Gd<T>>>,
) -> impl Iterator<Item = Gd<Resource>>
where
    Option<Gd<T>>: Element,
{
    list.0.iter_shared().flatten().map(Gd::upcast)
}

/// Godot's own deep copy would take scenes along, and before 4.5 skips arrays.
fn deep_copy(original: &Gd<Resource>) -> Gd<Resource> {
    let mut copy = original.duplicate_resource();
    let copy_of = |value: Variant| match value.try_to::<Gd<Resource>>() {
        Ok(nested) if !nested.is_class("DungeonSettings") => deep_copy(&nested).to_variant(),
        _ => value,
    };
    for property in ["layout", "props", "templates", "rooms"] {
        let value = original.get(property);
        match value.try_to::<AnyArray>() {
            Ok(list) => copy
                .set(property, &list.iter_shared().map(copy_of).collect::<VarArray>().to_variant()),
            Err(_) if value.is_nil() => {}
            Err(_) => copy.set(property, &copy_of(value)),
        }
    }
    copy
}
