//! The resource that lists a kit's pieces.

mod fitting;

use dungeon_core::limits::{Limit, Share};
use dungeon_core::paint::kit::Slot;
use dungeon_core::{Result, invalid};
use godot::classes::{IResource, Resource};
use godot::prelude::*;

use super::nested::SceneOption;
use super::nested::{read_list, resources};
use super::scene_instance::SceneInstance;
use super::scene_option::DungeonSceneOption;
use crate::convert::{error_text, logged};
use crate::editor::undo::Action;
use crate::property::{Changes, List, Relay, SHARE, Table, in_place, inspected};
use fitting::Entry;

type Options = List<Option<Gd<DungeonSceneOption>>>;

const LIST_SIZE: Limit = Limit::new("size()", 0, 1000);
const LENGTH: &str = "0.1,20,0.01,or_greater,suffix:m";

inspected! {
    /// The scenes from which a [DungeonKitPainter] builds: floors, thin walls, posts and more.
    ///
    /// Fill the lists that your art has pieces for, and press **Fit pieces**. Any list may be empty.
    /// Each is described as its pieces must lie after their [member DungeonSceneOption.turn] and
    /// [member DungeonSceneOption.offset], with the floor's surface at height 0.
    ///
    /// Scenes of nothing but meshes and static collision are drawn in batches. A scene with anything
    /// that a batch would lose, such as a light, a script, metadata, a visibility range or a physics
    /// material, is instanced whole.
    pub struct DungeonKit: Resource {
        /// The side of a cell, and so the length of a wall. From 0.1 to 1000.
        cell_size: f64 = 4.0 => (RANGE, LENGTH),
        /// The height of a wall, and so from one floor to the next. From 0.1 to 1000.
        wall_height: f64 = 4.0 => (RANGE, LENGTH),
        /// How far above the floor a [DungeonSpawner] puts the pivots of its scenes.
        spawn_height: f64 => (RANGE, "0,2,0.01,or_greater,or_less,suffix:m"),
        /// Centred on a cell.
        floors: Options,
        /// On the edge between floor and rock: along X, with the floor at +Z. The first is the
        /// plain wall, which carries the hangings and gives [method fit] the kit's sizes.
        walls: Options,
        /// Centred on each corner at which a wall turns.
        posts: Options,
        /// Like a wall with a way through, on the room's side of each door that is one cell wide.
        /// A leaf or portcullis that is a mesh of its own is left out, unless the scene has a script, a
        /// group or a [RigidBody3D] by which it could open.
        doorways: Options,
        /// Centred over a cell, with height 0 at the top of the walls.
        ceilings: Options,
        /// Torches, banners and shelves, placed like the wall that they hang on. They keep off doors.
        hangings: Options,
        /// The share of walls that get one of [member hangings].
        hanging_share: f64 = 0.2 => (RANGE, SHARE),
        /// The floor for each feature's id, in place of one of [member floors].
        feature_floors: Table<Option<Gd<DungeonSceneOption>>, StringName>,

        /// A flight that rises by [member wall_height], is centred, and leads down towards +Z. It is
        /// stretched to the length of the level's flights.
        #[export_group(name = "Stairs")]
        stairs: Options,
        /// Round a stairwell, placed like walls.
        railings: Options,

        /// For corridors, in place of [member floors].
        #[export_group(name = "Corridors")]
        corridor_floors: Options,
        /// A whole cell of corridor with its floor and walls, open at +Z and -Z. Corridors that are
        /// wider, or whose piece is missing, are built from floors and walls.
        corridor_straights: Options,
        /// A whole cell that is open at +Z and +X.
        corridor_corners: Options,
        /// A whole cell that is shut only at -Z.
        corridor_junctions: Options,
        /// A whole cell that is open on all sides.
        corridor_crossings: Options,
        /// A whole cell that is open only at +Z.
        corridor_ends: Options,
        ;
        /// The inspector's button for [method fit].
        #[export_group(name = "")]
        #[var(get, no_set, hint = TOOL_BUTTON, hint_string = "Fit pieces,Snap", usage_flags = [EDITOR])]
        fit_button: PhantomVar<Callable>,
        relay: Relay,
    }
    impl {
        #[func]
        fn get_fit_button(&self) -> Callable {
            self.base().callable("_press_fit")
        }
    }
}

#[godot_api(secondary)]
impl DungeonKit {
    /// Measures the meshes, and sets [member cell_size], [member wall_height], and each option's
    /// offset and turn. Ornaments such as pebbles do not count. It warns of each piece whose size does
    /// not match the others. On failure it logs why,
    /// changes nothing and returns false.
    #[func]
    fn fit(&self) -> bool {
        let sizes = [self.cell_size.get(), self.wall_height.get()].map(|size| size as f32);
        let entries = self.require_pieces().and_then(|()| self.entries());
        let fitted = entries.and_then(|entries| fitting::fit_all(&entries, sizes));
        let Some([cell_size, wall_height]) = logged(fitted) else { return false };
        // Widened through centimetres, so that 0.3 does not become 0.30000001.
        self.cell_size.set(f64::from((cell_size * 100.0).round()) / 100.0);
        self.wall_height.set(f64::from((wall_height * 100.0).round()) / 100.0);
        self.changed("cell_size");
        true
    }

    /// Returns what is wrong with the kit, or an empty string.
    #[func]
    fn validate(&self) -> GString {
        let check = |piece: &KitOption| {
            SceneInstance::in_3d(&piece.option.scene).map(drop).map_err(|it| it.within(&piece.name))
        };
        let kit = self.require_pieces().and_then(|()| self.read());
        error_text(&kit.and_then(|kit| kit.pieces.iter().try_for_each(check)))
    }

    #[func(gd_self)]
    fn _press_fit(this: Gd<Self>) {
        let mut action = Action::new("Fit Pieces", &this);
        action.watch(&this, &["cell_size", "wall_height"]);
        for entry in this.bind().entries().unwrap_or_default() {
            action.watch(&entry.option, &["offset", "turn", "upside_down"]);
        }
        if this.bind().fit() {
            action.commit();
        }
    }
}

#[godot_api]
impl IResource for DungeonKit {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        in_place::watch(self, &property);
        None
    }
}

impl Changes for DungeonKit {
    fn changed(&self, _property: &str) {
        let mut options: Vec<_> = self.lists().iter().flat_map(|it| resources(&it.2)).collect();
        options
            .extend(self.feature_floors.get().0.iter_shared().flat_map(|it| it.1).map(Gd::upcast));
        self.relay.follow(&self.base().callable("emit_changed"), options);
        self.to_gd().emit_changed();
    }
}

/// A kit whose values have been checked.
pub struct Kit {
    pub cell_size: f32,
    pub wall_height: f32,
    pub hanging_share: Share,
    pub pieces: Vec<KitOption>,
}

pub struct KitOption {
    /// As errors call it: `walls[2]`.
    pub name: String,
    pub slot: Slot,
    /// The id of the feature that it is the floor of. Its slot's index means nothing.
    pub feature: Option<String>,
    pub option: SceneOption,
}

impl DungeonKit {
    /// The cell size, the wall height and the spawn height.
    pub fn sizes(&self) -> Result<[f32; 3]> {
        let sizes = [
            ("cell_size", self.cell_size.get(), 0.1),
            ("wall_height", self.wall_height.get(), 0.1),
            ("spawn_height", self.spawn_height.get(), -1000.0),
        ];
        for (property, size, min) in sizes {
            if !(min..=1000.0).contains(&size) {
                return invalid!("{property} is {size}; set it from {min} to 1000.");
            }
        }
        Ok(sizes.map(|(_, size, _)| size as f32))
    }

    pub fn read(&self) -> Result<Kit> {
        let [cell_size, wall_height, _] = self.sizes()?;
        let hanging_share = Share::new("hanging_share", self.hanging_share.get())?;
        let mut pieces = Vec::new();
        for Entry { name, slot, feature, option } in self.entries()? {
            let option = option.bind().read().map_err(|error| error.within(&name))?;
            pieces.push(KitOption { name, slot, feature, option });
        }
        Ok(Kit { cell_size, wall_height, hanging_share, pieces })
    }

    pub fn require_pieces(&self) -> Result<()> {
        if self.entries()?.is_empty() {
            return invalid!(
                "floors is empty, like every other list; add a DungeonSceneOption, unless the rooms' \
                 scenes bring everything."
            );
        }
        Ok(())
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (property, slot, list) in self.lists() {
            LIST_SIZE.check(list.0.len() as i64).map_err(|error| error.within(property))?;
            entries.extend(read_list(property, &list, |index, option| {
                Ok(Entry { name: format!("{property}[{index}]"), slot, feature: None, option })
            })?);
        }
        for (id, option) in self.feature_floors.get().0.iter_shared() {
            let name = format!("feature_floors[\"{id}\"]");
            let Some(option) = option else {
                return invalid!("{name} is null; put a DungeonSceneOption there, or remove it.");
            };
            let feature = Some(dungeon_core::model::tags::tidy(&id.to_string()).to_string());
            entries.push(Entry { name, slot: Slot::Feature(0), feature, option });
        }
        Ok(entries)
    }

    fn lists(&self) -> [(&'static str, Slot, Options); 14] {
        [
            ("floors", Slot::Floor, self.floors.get()),
            ("walls", Slot::Wall, self.walls.get()),
            ("posts", Slot::Post, self.posts.get()),
            ("doorways", Slot::Doorway, self.doorways.get()),
            ("ceilings", Slot::Ceiling, self.ceilings.get()),
            ("hangings", Slot::Hanging, self.hangings.get()),
            ("stairs", Slot::Stairs, self.stairs.get()),
            ("railings", Slot::Railing, self.railings.get()),
            ("corridor_floors", Slot::CorridorFloor, self.corridor_floors.get()),
            ("corridor_straights", Slot::Straight, self.corridor_straights.get()),
            ("corridor_corners", Slot::Corner, self.corridor_corners.get()),
            ("corridor_junctions", Slot::Junction, self.corridor_junctions.get()),
            ("corridor_crossings", Slot::Crossing, self.corridor_crossings.get()),
            ("corridor_ends", Slot::End, self.corridor_ends.get()),
        ]
    }
}
