use std::collections::BTreeMap;
use std::sync::Arc;

use dungeon_core::grid::Size;
use dungeon_core::layout::Layout;
use dungeon_core::limits::{Limit, Share};
use dungeon_core::model::{Edition, Movement, Moves};
use dungeon_core::sorting::OrderBy;
use dungeon_core::{Plan, Recipe, Result, invalid};
use godot::classes::{IResource, Resource};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::bundled;
use super::deep_copy::deep_copy;
use super::digest::digest;
use super::feature_rule::DungeonFeatureRule;
use super::flow_layout::DungeonFlowLayout;
use super::layouts::{
    DungeonAccretionLayout, DungeonCaveLayout, DungeonGivenLayout, DungeonMazeLayout,
    DungeonSpreadLayout,
};
use super::nested::{LayoutResource, Scenery, read_list, resources};
use super::pass::DungeonPass;
use super::prop_rule::DungeonPropRule;
use super::room_layouts::{
    DungeonBspLayout, DungeonPrefabLayout, DungeonScatterLayout, DungeonSlotLayout,
};
use super::room_rule::DungeonRoomRule;
use crate::convert::error_text;
use crate::property::in_place;
use crate::property::{
    Changes, Choice, List, Relay, ResourceSlot, SHARE, Table, hide_if, inspected, slider,
};

const FIRST_FLOOR: Limit = Limit::new("floor_overrides has a key that", 1, i32::MAX);
const MOVEMENT: Choice<Moves> = Choice {
    property: "movement",
    options: &[
        ("Four Way", Moves::FourWay),
        ("Eight Way", Moves::EightWay),
        ("Platformer", Moves::Platformer),
    ],
};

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
    DungeonSlotLayout,
    DungeonFlowLayout,
    DungeonAccretionLayout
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
        /// [DungeonMazeLayout], [DungeonSpreadLayout], [DungeonGivenLayout], [DungeonPrefabLayout],
        /// [DungeonSlotLayout], [DungeonFlowLayout] or [DungeonAccretionLayout].
        /// Null is a default [DungeonScatterLayout].
        layout: ResourceSlot<Resource> => (RESOURCE_TYPE, LAYOUT_CLASSES.join(",")),
        /// How many locks stand between the entrance and the boss, up to 64. Each has a key before
        /// it, and opens at least one new room. In edition 2 each is one door, the last guards the
        /// boss's room, and keys lie off the way and not in the entrance room.
        lock_count: i64 = Recipe::default().lock_count.into() => (RANGE, slider(Recipe::LOCK_COUNT, 10)),
        /// How many one-way doors lead back from deep in the level: up to 16, and 4 on the largest
        /// maps. Each saves at least ten steps, and leads round no lock. An attempt with too few such
        /// walls is retried.
        shortcut_count: i64 = Recipe::default().shortcut_count.into() => (RANGE, slider(Recipe::SHORTCUT_COUNT, 6)),
        /// Up to 64 rules that give rooms a purpose, applied in this order after the locks.
        room_rules: List<Option<Gd<DungeonRoomRule>>>,
        /// Up to 64 rules for lakes, rivers and patches, laid in this order but with patches last.
        /// They move no room, door, key or boss.
        features: List<Option<Gd<DungeonFeatureRule>>>,
        /// Up to 256 rules for props. They never move a wall, a lock or the boss, and their order
        /// does not matter. Huge maps take fewer: at 4096 by 4096, 16 rules with 256 props a room in all.
        props: List<Option<Gd<DungeonPropRule>>>,
        /// Up to 64 scripts of your own that change the level after its layout, in this order.
        passes: List<Option<Gd<DungeonPass>>>,
        /// How many floors there are, up to 1,000,000. With more than one, each floor's stairs down
        /// are the next one's entrance. Given and slot layouts have one floor.
        floor_count: i64 = Recipe::default().floor_count.into() => (RANGE, slider(Recipe::FLOOR_COUNT, 20)),
        /// With several floors, the cells of a straight flight of stairs, up to 16; 0 for stairs of one
        /// cell. The flight and both its landings lie on the same cells of both floors, and cut nothing off.
        /// Its steps are floor that is not walkable. A template on a stair needs so much plain floor in a row.
        stair_length: i64 = Recipe::default().stair_length.into() => (RANGE, slider(Recipe::STAIR_LENGTH, 16)),
        /// Up to 64 other settings, each used from the floor of its key on, up to the next key. They may
        /// have another layout and size, but not another [member clearance]. [member floor_count] and
        /// [member stair_length] are always these settings' own.
        ///
        /// Stairs still meet on the same cell, so they lie where both maps have room. Adding one
        /// changes no floor before the one right above it. It does not go with [constant DungeonRoomTemplate.ROLE_STAIRS].
        floor_overrides: Table<Option<Gd<DungeonSettings>>, i64>,

        /// The share of the spare links between neighbouring rooms that is dug, those that save the
        /// longest detour first. Prefab and slot layouts open doors that face each other instead.
        #[export_group(name = "Corridors")]
        loop_fraction: f64 = Recipe::default().loop_fraction.into() => (RANGE, SHARE),
        /// The width of corridors, from 1 to 4. A template's doors are as wide as they were drawn.
        corridor_width: i64 = Recipe::default().corridor_width.into() => (RANGE, slider(Recipe::CORRIDOR_WIDTH, 4)),
        /// Room for tall walls: no rock between two cells of floor is thinner than x across or y down,
        /// each from 1 to 6. Rooms keep further apart, and rock that is still too thin is dug away. A
        /// template's walls stay as they were drawn.
        wall_thickness: Vector2i = Vector2i::ONE,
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
        /// 1000, and fewer on huge maps: 32 at 4096 by 4096. So that a hopeless call ends soon,
        /// edition 2 stops after 32 at 512 by 512, 8 at 1024 by 1024, and 1 on the largest maps.
        max_retries: i64 = Recipe::default().max_retries.into() => (RANGE, slider(Recipe::MAX_RETRIES, 100)),

        /// Which rules a seed is read by. Edition 1 gives the levels of the first release for ever;
        /// 2 has the improvements that change them. Use the newest for a new game.
        #[export_group(name = "Compatibility")]
        edition: i64 = 1 => (RANGE, slider(Edition::LIMIT, Edition::NEWEST.0)),
        /// Seeds the layout's random numbers with the level's seed itself, as scripts do that write
        /// `rng.seed = 12345`.
        direct_seed: bool = Recipe::default().direct_seed,
        ;
        relay: Relay,
    }
}

#[godot_api(secondary)]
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
    /// It also tells of a template whose scene has changed since its pattern was read.
    #[func(gd_self)]
    fn validate(this: Gd<Self>) -> GString {
        error_text(&validated(&this))
    }

    /// Returns a copy with its own layout, rules and templates, so that changing it leaves a
    /// shared preset as it was. Scenes are not copied.
    #[func(gd_self)]
    pub fn copy(this: Gd<Self>) -> Gd<Self> {
        deep_copy(&this.upcast()).cast()
    }
}

#[godot_api]
impl IResource for DungeonSettings {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        in_place::watch(self, &property);
        None
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let moves = MOVEMENT.check(self.movement.get());
        hide_if(moves != Ok(Moves::EightWay), property, &["cut_corners"]);
        hide_if(moves != Ok(Moves::Platformer), property, &["jump_height", "jump_reach"]);
    }
}

impl Changes for DungeonSettings {
    fn changed(&self, property: &str) {
        if matches!(
            property,
            "layout" | "props" | "features" | "room_rules" | "passes" | "floor_overrides"
        ) {
            let (props, layout) = (self.props.get(), self.layout.get().0);
            let (features, room_rules) = (self.features.get(), self.room_rules.get());
            // A resource of another class could lead back here, and relay for ever.
            let is_layout =
                |layout: &Gd<Resource>| LAYOUT_CLASSES.iter().any(|&class| layout.is_class(class));
            let (passes, overrides) = (self.passes.get(), self.floor_overrides.get().0);
            let is_leaf = |it: &Gd<Self>| it.bind().floor_overrides.get().0.is_empty();
            let overrides = overrides.iter_shared().filter_map(|(_, it)| it.filter(is_leaf));
            let nested = resources(&props)
                .chain(resources(&passes))
                .chain(overrides.map(Gd::upcast))
                .chain(resources(&features))
                .chain(resources(&room_rules))
                .chain(layout.filter(is_layout));
            self.relay.follow(&self.base().callable("emit_changed"), nested);
        }
        if property == "movement" {
            self.to_gd().notify_property_list_changed();
        }
        self.to_gd().emit_changed();
    }
}

impl DungeonSettings {
    fn to_core(&self) -> Result<(Recipe, Scenery)> {
        let edition = Edition(Edition::LIMIT.check(self.edition.get())?);
        let mut scenery =
            Scenery { keeps_misreadings: edition.keeps_misreadings(), ..Scenery::default() };
        let layout = self.layout.get().0.map(|layout| read_layout(layout, &mut scenery));
        let mut recipe = Recipe {
            edition,
            passes: read_list("passes", &self.passes.get(), |index, pass| {
                scenery.passes.push(pass.clone().upcast());
                DungeonPass::to_core(&pass, index)
            })?,
            floor_overrides: self.read_overrides(&mut scenery)?,
            width: Recipe::WIDTH.check(self.width.get())?,
            height: Recipe::HEIGHT.check(self.height.get())?,
            layout: layout.transpose()?.unwrap_or_default(),
            repair_islands: self.repair_islands.get(),
            loop_fraction: Share::new("loop_fraction", self.loop_fraction.get())?,
            corridor_width: Recipe::CORRIDOR_WIDTH.check(self.corridor_width.get())?,
            wall_thickness: Size::new(self.wall_thickness.get().x, self.wall_thickness.get().y),
            movement: Movement {
                moves: MOVEMENT.check(self.movement.get())?,
                cut_corners: self.cut_corners.get(),
                clearance: Movement::CLEARANCE.check(self.clearance.get())?,
                jump_height: Movement::JUMP_HEIGHT.check(self.jump_height.get())?,
                jump_reach: Movement::JUMP_REACH.check(self.jump_reach.get())?,
            },
            min_rooms: Recipe::MIN_ROOMS.check(self.min_rooms.get())?,
            min_boss_steps: Recipe::MIN_BOSS_STEPS.check(self.min_boss_steps.get())?,
            max_retries: Recipe::MAX_RETRIES.check(self.max_retries.get())?,
            lock_count: Recipe::LOCK_COUNT.check(self.lock_count.get())?,
            boss_lair: false,
            shortcut_count: Recipe::SHORTCUT_COUNT.check(self.shortcut_count.get())?,
            room_rules: read_list("room_rules", &self.room_rules.get(), |index, rule| {
                rule.bind().to_core().map_err(|error| error.within(format!("room_rules[{index}]")))
            })?,
            features: read_list("features", &self.features.get(), |index, rule| {
                rule.bind().to_core().map_err(|error| error.within(format!("features[{index}]")))
            })?,
            props: read_list("props", &self.props.get(), |index, rule| {
                rule.bind()
                    .to_core(edition, &mut scenery)
                    .map_err(|error| error.within(format!("props[{index}]")))
            })?,
            floor_count: Recipe::FLOOR_COUNT.check(self.floor_count.get())?,
            stair_length: Recipe::STAIR_LENGTH.check(self.stair_length.get())?,
            direct_seed: self.direct_seed.get(),
        };
        if scenery.mixes_bundled {
            bundled::mix_in(&mut recipe);
        }
        Ok((recipe, scenery))
    }

    fn read_overrides(&self, scenery: &mut Scenery) -> Result<BTreeMap<i32, Recipe>> {
        let mut recipes = BTreeMap::new();
        for (key, settings) in self.floor_overrides.get().0.iter_shared() {
            let (first, name) = (FIRST_FLOOR.check(key)?, format!("floor_overrides[{key}]"));
            let Some(settings) = settings else {
                return invalid!(
                    "{name} is null; put a DungeonSettings there, or remove the entry."
                );
            };
            if !settings.bind().floor_overrides.get().0.is_empty() {
                return invalid!(
                    "{name}.floor_overrides is not empty; put all of them in the first settings."
                );
            }
            let (recipe, own) = settings.bind().to_core().map_err(|error| error.within(name))?;
            recipes.insert(first, recipe);
            scenery.overrides.push((first, own));
        }
        scenery.overrides.order_by(|(first, _)| *first);
        Ok(recipes)
    }
}

/// With the checks that are too slow for every level.
pub fn validated(settings: &Gd<DungeonSettings>) -> Result<Arc<Scenery>> {
    let (_, scenery) = plan_of(Some(settings))?;
    scenery.check_scenes(0..scenery.templates.len())?;
    for (first, own) in &scenery.overrides {
        own.check_scenes(0..own.templates.len())
            .map_err(|it| it.within(format!("floor_overrides[{first}]")))?;
    }
    Ok(scenery)
}

/// For the `settings` property of a generator or a builder.
pub fn plan_of(settings: Option<&Gd<DungeonSettings>>) -> Result<(Arc<Plan>, Arc<Scenery>)> {
    let Some(settings) = settings else {
        return invalid!("settings is null; assign a DungeonSettings.");
    };
    let settings = settings.bind();
    let (recipe, scenery) = settings.to_core()?;
    Ok((Arc::new(recipe.plan()?), Arc::new(Scenery { digest: digest(&*settings), ..scenery })))
}
