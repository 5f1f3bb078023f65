use dungeon_core::Result;
use dungeon_core::limits::FloorRange;
use dungeon_core::passes::features::{FeatureRule, Form};
use godot::classes::{IResource, Resource};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::nested::read_tags;
use crate::property::{Changes, Choice, List, hide_if, in_place, inspected, slider};

const FORM: Choice<Form> = Choice {
    property: "form",
    options: &[("Lake", Form::Lake), ("River", Form::River), ("Patch", Form::Patch)],
};

inspected! {
    /// Lays lakes, rivers or patches over a level: water, lava, a chasm, grass.
    ///
    /// A feature moves no room, door, key or boss. It covers no door, key, stair, anchor or
    /// template, opens no way round a locked, secret or one-way door, and leaves every room within
    /// reach. One that finds no place is among [member GeneratedDungeon.warnings], and no failure.
    ///
    /// Its cells are floor in [member GeneratedDungeon.grid]. Tell them apart with
    /// [method GeneratedDungeon.get_feature_at] and [method GeneratedDungeon.is_walkable]. The
    /// starter art has looks for `water`, `shallows`, `lava`, `chasm`, `grass` and `bridge`.
    ///
    /// ```gdscript
    /// var lava := DungeonFeatureRule.new()
    /// lava.id = &"lava"
    /// lava.form = DungeonFeatureRule.FORM_RIVER
    /// lava.rim_id = &""
    /// generator.settings = load("res://addons/dungeon_generator/presets/bsp.tres").copy()
    /// generator.settings.features = [lava]
    /// generator.generate(214)
    /// var cell: Vector2i = generator.dungeon.get_feature_cells(&"lava")[0]
    /// print(generator.dungeon.is_walkable(cell))  # false
    /// ```
    ///
    /// A template draws a feature with an entry of [member DungeonRoomTemplate.legend] whose id is
    /// a rule's [member id], [member rim_id] or [member bridge_id]. A rule with both counts at 0
    /// only declares its ids for that.
    pub struct DungeonFeatureRule: Resource {
        /// The feature's name. Rules may share one if they agree on whether it blocks.
        id: StringName = StringName::from(&FeatureRule::default().id),
        /// How it spreads, one of the `FORM_` constants.
        form: i64 = FORM.index(FeatureRule::default().form) => (ENUM, FORM.labels()),
        /// The least number drawn for a level, up to 10,000.
        min_count: i64 = FeatureRule::default().min_count.into() => (RANGE, slider(FeatureRule::MIN_COUNT, 20)),
        /// The greatest number drawn for a level, up to 10,000.
        max_count: i64 = FeatureRule::default().max_count.into() => (RANGE, slider(FeatureRule::MAX_COUNT, 20)),
        /// About how many cells a lake or a patch is across, from 3 to 128. A river is a quarter as wide.
        size: i64 = FeatureRule::default().size.into() => (RANGE, slider(FeatureRule::SIZE, 40)),
        /// Whether a lake or a river stops the player. It then gets bridges where they are needed,
        /// or shorten a walk a lot. A patch never blocks.
        blocks: bool = FeatureRule::default().blocks,
        /// The walkable feature along the edge of a lake or a river; empty for none.
        rim_id: StringName = StringName::from(&FeatureRule::default().rim_id),
        /// The feature that crosses it if it blocks; empty for crossings of plain floor. Props keep off it.
        bridge_id: StringName = StringName::from(&FeatureRule::default().bridge_id),
        /// It lies at a room with one of these tags, and a patch stays within such rooms. Empty is
        /// anywhere. Lakes and rivers keep out of the boss's room unless one of them has `boss` here.
        tags: List<StringName>,
        /// The first floor on which it is used.
        #[export_group(name = "Floors")]
        min_floor: i64 => (RANGE, slider(FloorRange::MIN_FLOOR, 20)),
        /// The last floor on which it is used; -1 for no limit.
        max_floor: i64 = -1 => (RANGE, slider(FloorRange::MAX_FLOOR, 20)),
    }
}

#[godot_api(secondary)]
impl DungeonFeatureRule {
    /// A blob that eats through walls, and joins rooms into one view.
    #[constant]
    const FORM_LAKE: i32 = 0;
    /// A winding band across the map.
    #[constant]
    const FORM_RIVER: i32 = 1;
    /// Spreads over the floor that lakes and rivers have left, and blocks nothing. Side views take
    /// only these.
    #[constant]
    const FORM_PATCH: i32 = 2;
}

#[godot_api]
impl IResource for DungeonFeatureRule {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        in_place::watch(self, &property);
        None
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_patch = FORM.check(self.form.get()) == Ok(Form::Patch);
        hide_if(is_patch, property, &["blocks", "rim_id"]);
        hide_if(is_patch || !self.blocks.get(), property, &["bridge_id"]);
    }
}

impl Changes for DungeonFeatureRule {
    fn changed(&self, property: &str) {
        if matches!(property, "form" | "blocks") {
            self.to_gd().notify_property_list_changed();
        }
        self.to_gd().emit_changed();
    }
}

impl DungeonFeatureRule {
    pub(super) fn to_core(&self) -> Result<FeatureRule> {
        Ok(FeatureRule {
            id: self.id.get().to_string(),
            form: FORM.check(self.form.get())?,
            min_count: FeatureRule::MIN_COUNT.check(self.min_count.get())?,
            max_count: FeatureRule::MAX_COUNT.check(self.max_count.get())?,
            size: FeatureRule::SIZE.check(self.size.get())?,
            blocks: self.blocks.get(),
            rim_id: self.rim_id.get().to_string(),
            bridge_id: self.bridge_id.get().to_string(),
            tags: read_tags(&self.tags.get()),
            floors: FloorRange::new(self.min_floor.get(), self.max_floor.get())?,
        })
    }
}
