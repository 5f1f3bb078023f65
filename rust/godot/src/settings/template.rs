use dungeon_core::model::Role;
use dungeon_core::paint::{RoomCell, template_picture};
use dungeon_core::template::Template;
use dungeon_core::{Result, invalid};
use godot::classes::{IResource, Resource};
use godot::init::is_main_thread;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::scene_reader;
use crate::convert::{cell, error_text, logged};
use crate::editor::undo::Action;
use crate::property::in_place;
use crate::property::{Changes, Choice, List, ResourceSlot, Table, hide_if, inspected, slider};

const ROLE: Choice<Role> = Choice {
    property: "role",
    options: &[
        ("Any", Role::Any),
        ("Entrance", Role::Entrance),
        ("Boss", Role::Boss),
        ("Treasure", Role::Treasure),
    ],
};

inspected! {
    /// A hand-made room, drawn as text or read from a scene.
    ///
    /// Put it in the `templates` of a [DungeonPrefabLayout], [DungeonSlotLayout], [DungeonFlowLayout],
    /// [DungeonScatterLayout] or [DungeonBspLayout]. Errors call it by its
    /// [member Resource.resource_name], or else by its file's name.
    pub struct DungeonRoomTemplate: Resource {
        /// The room, up to 128 by 128: `#` wall, `.` floor, `+` a possible door, and a space for
        /// nothing. `@` is the anchor, where the player or the boss stands. `H` is a `ladder` marker
        /// and `=` a one-way `platform`; [member legend] adds others.
        ///
        /// Doors side by side make one wide door, and a door may go through a thick wall. A `+` within
        /// the room is floor with the marker `inner_door`. Floor that no door leads to is scenery.
        /// Missing walls are added. Blank lines around the room, trailing spaces and a common indent
        /// are ignored; an indent of tabs on some rows and spaces on others is an error.
        pattern: GString => (MULTILINE_TEXT, "monospace,no_wrap"),
        /// Markers: each key is a character of [member pattern], an emoji too, and its value the id to pass to
        /// [method GeneratedDungeon.get_marker_cells]. A marker is floor that props keep off.
        /// If a [DungeonFeatureRule] of the settings has that id, it draws the feature too.
        legend: Table<StringName>,
        /// The rooms of a flow that it may stand for: those with one of these as their name or among
        /// their tags. Capitals count; spaces round a tag and the width of its letters do not.
        tags: List<StringName>,
        /// What the room is for, one of the `ROLE_` constants.
        role: i64 = ROLE.index(Template::default().role) => (ENUM, ROLE.labels()),
        /// How often it is drawn, compared with the other templates. Up to 10,000.
        weight: i64 = Template::default().weight.into() => (RANGE, slider(Template::WEIGHT, 100)),
        /// A level has at least this many, or the call fails by name. Up to 256 for all templates together.
        min_count: i64 = Template::default().min_count.into() => (RANGE, slider(Template::MIN_COUNT, 10)),
        /// A level has at most this many; -1 for no limit.
        max_count: i64 = Template::default().max_count.into() => (RANGE, slider(Template::MAX_COUNT, 10)),
        /// The turns allowed beside the pattern as drawn: a sum of `ROTATE_` constants.
        rotations: i64 = Template::default().rotations.into() => (FLAGS, "90 Degrees,180 Degrees,270 Degrees"),
        /// Whether it may be mirrored left to right.
        allow_mirror: bool = Template::default().allow_mirror,

        /// What a [DungeonSpawner] puts over the room, turned and mirrored like the pattern. Its
        /// cells must be as large as the level's.
        #[export_group(name = "Scene")]
        scene: ResourceSlot<PackedScene>,
        /// The cell of [member scene] at which the pattern's top left lies.
        scene_origin: Vector2i,
        /// Whether [member scene] brings its own floor and walls. Painters then leave those cells
        /// empty, and paint only the doors: as floor where used, else as wall.
        scene_has_tiles: bool,
        @saved {
            // Of what the scene read as, or 0. The pattern itself may be edited afterwards.
            scene_digest: i64,
        }
        ;
        /// The inspector's button for [method read_scene].
        #[var(get, no_set, hint = TOOL_BUTTON, hint_string = "Read pattern from scene,PackedScene", usage_flags = [EDITOR])]
        read_scene_button: PhantomVar<Callable>,
    }
    impl {
        #[func]
        fn get_read_scene_button(&self) -> Callable {
            self.base().callable("_press_read_scene")
        }
    }
}

#[godot_api(secondary)]
impl DungeonRoomTemplate {
    /// An ordinary room.
    #[constant]
    const ROLE_ANY: i32 = 0;
    /// The entrance. If any template has this role, exactly one such room is placed.
    #[constant]
    const ROLE_ENTRANCE: i32 = 1;
    /// The boss's room. If any template has this role, exactly one such room is placed, and
    /// without an entrance template the entrance is the room farthest from it.
    #[constant]
    const ROLE_BOSS: i32 = 2;
    /// A side room, favoured for keys. In edition 2, prefab and slot layouts always keep it off the
    /// way to the boss.
    #[constant]
    const ROLE_TREASURE: i32 = 3;

    /// A quarter turn clockwise.
    #[constant]
    const ROTATE_90: i32 = 1;
    /// A half turn.
    #[constant]
    const ROTATE_180: i32 = 2;
    /// Three quarter turns clockwise.
    #[constant]
    const ROTATE_270: i32 = 4;
    /// Every turn.
    #[constant]
    const ROTATE_ALL: i32 = 7;

    /// Returns what is wrong with the template, with its line and column, or an empty string. That
    /// includes a [member scene] that has changed since [method read_scene].
    #[func(gd_self)]
    fn validate(this: Gd<Self>) -> GString {
        let fields = this.bind();
        let outcome = fields.to_core().and_then(|template| template.validate());
        error_text(&outcome.and_then(|()| fields.check_scene()))
    }

    /// Fills in [member pattern], [member scene_origin] and [member scene_has_tiles] from the
    /// [TileMapLayer] or [GridMap] nodes of [member scene]. On failure it logs why, changes nothing
    /// and returns false.
    ///
    /// A cell is wall if its tile collides, if its mesh stands taller than half a cell, or if it lies
    /// on the room's edge. A room of walls only has floor inside them. A [Marker2D] or [Marker3D] whose name starts with `Door` makes a door;
    /// leave that cell empty. One whose name starts with `Anchor`, `Ladder`, `Platform` or an id of
    /// [member legend] makes that marker.
    #[func]
    fn read_scene(&self) -> bool {
        let Some((pattern, origin)) = logged(self.pattern_of_scene()) else { return false };
        self.pattern.set(GString::from(&pattern));
        self.scene_origin.set(origin);
        self.scene_has_tiles.set(true);
        self.scene_digest.set(digest(&pattern, origin));
        self.changed("pattern");
        true
    }

    // For the inspector: the core's `RoomCell` of each cell, as rows. None if the pattern has a fault.
    #[func]
    fn _get_picture(&self) -> Array<PackedByteArray> {
        let picture = self.unchecked().ok().as_ref().and_then(template_picture);
        let Some((size, cells)) = picture else { return Array::new() };
        let bytes = |row: &[RoomCell]| row.iter().map(|&cell| cell as u8).collect();
        cells.chunks(size.stride()).map::<PackedByteArray, _>(bytes).collect()
    }

    #[func(gd_self)]
    fn _press_read_scene(this: Gd<Self>) {
        let mut action = Action::new("Read Pattern from Scene", &this);
        action.watch(&this, &["pattern", "scene_origin", "scene_has_tiles", "_scene_digest"]);
        if this.bind().read_scene() {
            action.commit();
        }
    }
}

#[godot_api]
impl IResource for DungeonRoomTemplate {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        in_place::watch(self, &property);
        None
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_if(self.scene.get().is_none(), property, &["scene_origin", "scene_has_tiles"]);
    }
}

impl Changes for DungeonRoomTemplate {
    fn changed(&self, property: &str) {
        if property == "scene" {
            self.to_gd().notify_property_list_changed();
        }
        self.to_gd().emit_changed();
    }
}

impl DungeonRoomTemplate {
    /// Fails if the scene has changed since the pattern was read from it. That takes an instance
    /// of the scene, so generating does not ask.
    pub fn check_scene(&self) -> Result<()> {
        let known = self.scene_digest.get();
        if known == 0 || self.scene.get().is_none() || !is_main_thread() {
            return Ok(());
        }
        match self.pattern_of_scene() {
            Ok((pattern, origin)) if digest(&pattern, origin) == known => Ok(()),
            _ => invalid!(
                "scene has changed since pattern was read from it; press \"Read pattern from scene\", \
                 or call read_scene()."
            ),
        }
    }

    /// The first release kept no digest, so there only the walls can be compared.
    pub fn differs_from_its_tiles(&self) -> bool {
        let walls = |pattern: &str| -> Vec<Vec<usize>> {
            let columns = |row: &str| {
                row.chars().enumerate().filter(|it| it.1 == '#').map(|it| it.0).collect()
            };
            pattern.trim_matches('\n').lines().map(columns).collect()
        };
        let differs =
            |(read, _): (String, _)| walls(&read) != walls(&self.pattern.get().to_string());
        self.scene_digest.get() == 0
            && self.brings_tiles()
            && self.pattern_of_scene().is_ok_and(differs)
    }

    pub fn name(&self) -> String {
        let (name, path) = (self.base().get_name(), self.base().get_path());
        if name.is_empty() && !path.contains("::") { path.get_file() } else { name }.to_string()
    }

    pub fn brings_tiles(&self) -> bool {
        self.scene_has_tiles.get() && self.scene.get().is_some()
    }

    pub(super) fn to_core(&self) -> Result<Template> {
        if self.pattern.get().is_empty() && self.scene.get().is_some() {
            return invalid!(
                "pattern is empty; press \"Read pattern from scene\", or call read_scene()."
            );
        }
        self.unchecked()
    }

    fn unchecked(&self) -> Result<Template> {
        Ok(Template {
            tags: self.tags.get().0.iter_shared().map(|tag| tag.to_string().into()).collect(),
            name: self.name(),
            pattern: self.pattern.get().to_string(),
            legend: self
                .legend
                .get()
                .0
                .iter_shared()
                .map(|(symbol, id)| (symbol.to_string(), id.to_string()))
                .collect(),
            weight: Template::WEIGHT.check(self.weight.get())?,
            min_count: Template::MIN_COUNT.check(self.min_count.get())?,
            max_count: Template::MAX_COUNT.check(self.max_count.get())?,
            role: ROLE.check(self.role.get())?,
            rotations: Template::ROTATIONS.check(self.rotations.get())?,
            allow_mirror: self.allow_mirror.get(),
        })
    }

    pub(super) fn from_core(template: &Template) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.set_name(&template.name);
        let fields = resource.bind();
        fields.pattern.set(GString::from(&template.pattern));
        template.legend.iter().for_each(|(symbol, id)| fields.legend.get().0.set(symbol, id));
        fields.tags.set(List(template.tags.iter().map(|tag| StringName::from(&**tag)).collect()));
        fields.role.set(ROLE.index(template.role));
        fields.weight.set(template.weight.into());
        fields.min_count.set(template.min_count.into());
        fields.max_count.set(template.max_count.into());
        fields.rotations.set(template.rotations.into());
        fields.allow_mirror.set(template.allow_mirror);
        drop(fields);
        resource
    }

    fn pattern_of_scene(&self) -> Result<(String, Vector2i)> {
        let Some(scene) = &self.scene.get().0 else {
            return invalid!("scene is not set; assign the room's scene.");
        };
        let template = self.unchecked()?;
        let (pattern, origin) =
            scene_reader::read(scene, &template.legend)?.to_pattern(&template)?;
        Ok((pattern, cell(origin)))
    }
}

/// Never 0.
fn digest(pattern: &str, origin: Vector2i) -> i64 {
    let text = format!("{} {} {pattern}", origin.x, origin.y);
    (xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 32 | 1) as i64
}
