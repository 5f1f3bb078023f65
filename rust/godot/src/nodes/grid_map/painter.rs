use dungeon_core::grid::Size;
use dungeon_core::limits::Limit;
use dungeon_core::model::Feature;
use dungeon_core::{Result, invalid};
use godot::classes::notify::NodeNotification;
use godot::classes::{GridMap, INode};
use godot::init::is_main_thread;
use godot::prelude::*;

use super::model::{Items, Model};
use super::tower::Tower;
use crate::convert::{logged, near_pos, texts};
use crate::editor::undo::Action;
use crate::nodes::cell_work::{CellWork, digest, edited_targets, watch_targets};
use crate::nodes::claim::{Claim, placed_area};
use crate::nodes::feature_looks::{entry_for, is_named_after};
use crate::nodes::ledger::Ledger;
use crate::nodes::painter::{Cautions, Holdings, Painter, Turn, clear_now, paint_now, theme_of};
use crate::nodes::stage::{FLOOR_INDEX, Stage};
use crate::nodes::work::Work;
use crate::property::{Changes, Choice, List, Table, Target, inspected, slider};
use crate::result::{GeneratedDungeon, Level};

const ITEM: &str = "-1,32,1,or_greater";
const WALL_HEIGHT: Limit = Limit::new("wall_height", 1, 16);
/// The quarter turns, clockwise from above, from +Z to each facing.
const MESH_FACING: Choice<u8> =
    Choice { property: "mesh_facing", options: &[("+Z", 0), ("-X", 1), ("-Z", 2), ("+X", 3)] };

inspected! {
    /// Paints a level on a [GridMap], with wall pieces turned to face the floor.
    ///
    /// Put it under a [DungeonBuilder], or call [method paint] yourself. Cell (x, y) goes to
    /// [member origin] + (x, 0, y), so floor meshes are thin slabs at the bottom of a cell, beside
    /// the walls. It erases its last level and empties the new one's box; cells outside that, and those
    /// of other painters, stay.
    ///
    /// An item of -1 is none. A wall piece with none is painted as [member wall_item]. Each piece is
    /// described as it stands unturned when [member mesh_facing] is +Z.
    pub struct DungeonGridMapPainter: Node {
        /// Where to paint.
        grid_map: Target<GridMap>,
        /// The grid map's cell for the level's top left.
        origin: Vector3i,
        /// If there are any, it paints only the rooms with one of these tags, with their walls and the
        /// nearer half of their corridors. `!crypt` means the rooms without `crypt`.
        tags: List<StringName>,
        /// The floor's item.
        floor_item: i64 => (RANGE, ITEM),
        /// The plain wall block, which is never turned.
        wall_item: i64 = 1 => (RANGE, ITEM),
        /// How many cells high the walls are, from 1 to 16.
        wall_height: i64 = 1 => (RANGE, slider(WALL_HEIGHT, 16)),
        /// Puts each floor [member wall_height] + 1 cells below the one before, and keeps the other
        /// floors of the same seed and settings.
        stack_floors: bool,

        /// Which way the front of your meshes points, one of the `FACING_` constants.
        #[export_group(name = "Wall Pieces")]
        mesh_facing: i64 => (ENUM, MESH_FACING.labels()),
        /// A wall with floor at +Z.
        straight_item: i64 = -1 => (RANGE, ITEM),
        /// A room's corner: floor only diagonally, at +X +Z.
        inner_corner_item: i64 = -1 => (RANGE, ITEM),
        /// A corner that juts out: floor at +Z and at +X.
        outer_corner_item: i64 = -1 => (RANGE, ITEM),
        /// The end of a thin wall: floor on all sides but -Z.
        end_item: i64 = -1 => (RANGE, ITEM),
        /// Floor on all four sides.
        pillar_item: i64 = -1 => (RANGE, ITEM),
        /// A wall with floor at +Z and at -Z.
        thin_item: i64 = -1 => (RANGE, ITEM),

        /// Corridors; with none they get [member floor_item].
        #[export_group(name = "Other Items")]
        corridor_item: i64 = -1 => (RANGE, ITEM),
        /// A frame with its own floor, for each door one cell wide; the passage runs along Z.
        /// [member wall_item] fills the cells above it.
        door_item: i64 = -1 => (RANGE, ITEM),
        /// Goes [member wall_height] cells above all floor, except over stairs up that have an item.
        ceiling_item: i64 = -1 => (RANGE, ITEM),
        /// Takes the floor's place at [member GeneratedDungeon.stairs_down].
        stairs_down_item: i64 = -1 => (RANGE, ITEM),
        /// Takes the floor's place at [member GeneratedDungeon.stairs_up].
        stairs_up_item: i64 = -1 => (RANGE, ITEM),
        /// For a [member DungeonSettings.stair_length] of [member wall_height] + 1: steps that rise by
        /// one cell within one cell, and lead down towards +Z. [member wall_item] holds them up. With
        /// none, the flights' cells are plain floor. On cubic cells they slope by 45 degrees, so give
        /// characters a [member CharacterBody3D.floor_max_angle] above that.
        flight_item: i64 = -1 => (RANGE, ITEM),
        /// The item that takes the floor's place for the id of a [DungeonFeatureRule], its rim or its
        /// bridge; -1 leaves no floor, as for a chasm. A bridge is turned, and runs along Z unturned.
        ///
        /// A feature that is not here takes the item that is named after it. With none it is painted
        /// as floor, with a warning if it blocks.
        feature_items: Table<i64, StringName>,
        @saved {
            // What the first release saved in place of claims: x, y, z, width, height and depth.
            painted_boxes: PackedInt32Array,
            // Which stack the painted floors belong in. The first release saved their seed.
            painted_seed: i64,
            // Of the cells as an editor action left them, or 0.
            digest: i64,
        }
        ;
        #[var(get = _get_claims, set = _set_claims, usage_flags = [STORAGE, INTERNAL])]
        _claims: PhantomVar<VarArray>,
        ledger: Ledger,
        cautions: Cautions,
    }
    impl {
        #[func]
        fn _get_claims(&self) -> VarArray {
            self.ledger.save()
        }

        #[func]
        fn _set_claims(&self, saved: VarArray) {
            self.ledger.load(saved);
        }
    }
}

#[godot_api(secondary)]
impl DungeonGridMapPainter {
    /// The front points along +Z, as glTF models do.
    #[constant]
    const FACING_POSITIVE_Z: i32 = 0;
    /// The front points along -X.
    #[constant]
    const FACING_NEGATIVE_X: i32 = 1;
    /// The front points along -Z.
    #[constant]
    const FACING_NEGATIVE_Z: i32 = 2;
    /// The front points along +X.
    #[constant]
    const FACING_POSITIVE_X: i32 = 3;

    /// Paints a level in place of the last one. If the grid map or an item is missing it logs which,
    /// changes nothing and returns false.
    #[func(gd_self)]
    fn paint(this: Gd<Self>, dungeon: Option<Gd<GeneratedDungeon>>) -> bool {
        paint_now(this.upcast(), dungeon)
    }

    /// Erases every floor that it painted.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        clear_now(this.upcast());
    }

    /// Returns the centre of a level's cell, local to [member grid_map]. With [member stack_floors]
    /// it is that of the first floor.
    #[func]
    fn get_cell_position(&self, cell: Vector2i) -> Vector3 {
        let centre = self.placed(None).and_then(|stage| stage.centre(near_pos(cell)));
        logged(centre).unwrap_or_default()
    }

    /// Like [method get_cell_position], for one of several floors that are stacked or built together.
    #[func]
    fn get_cell_position_on(&self, cell: Vector2i, floor_index: i64) -> Vector3 {
        let centre = FLOOR_INDEX.check(floor_index).and_then(|floor_index| {
            let grid_map = self.grid_map.get().require("grid_map")?;
            placed_area(Vector2i::new(self.origin.get().x, self.origin.get().z), Size::default())?;
            Stage::on_grid_map(grid_map, self.origin_of(floor_index)?, None).centre(near_pos(cell))
        });
        logged(centre).unwrap_or_default()
    }
}

#[godot_api]
impl INode for DungeonGridMapPainter {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let fault = self.items(&[]).err().or(theme_of(&self.tags.get()).err());
        texts(fault.map(|error| error.to_string()).into_iter().chain(self.cautions.current()))
    }

    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            self.ledger();
        }
    }
}

impl Changes for DungeonGridMapPainter {
    fn changed(&self, property: &str) {
        if property == "painted_boxes" {
            self.ledger.read_again();
        }
        // The inspector's pickers need a grid map.
        if property == "grid_map" {
            self.to_gd().notify_property_list_changed();
        }
        self.to_gd().update_configuration_warnings();
    }
}

#[godot_dyn]
impl Painter for DungeonGridMapPainter {
    fn turn(&self) -> Turn {
        Turn::Cells
    }

    fn prepare(&self, level: Option<&Level>) -> Result<Box<dyn Work>> {
        if !is_main_thread() {
            return invalid!(
                "grid_map can be painted only on the main thread; use regenerate_async there."
            );
        }
        let model = |level: &Level| {
            let (items, origin) =
                (self.items(level.feature_kinds())?, self.origin_of(self.depth_of(level))?);
            let grid_map = self.grid_map.get().require("grid_map")?;
            Model::new(level, items, &grid_map, origin, &theme_of(&self.tags.get())?)
        };
        let tower =
            |level: &Level| level.floors().iter().map(model).collect::<Result<_>>().map(Tower::new);
        let (model, this) = (level.map(tower).transpose()?, Target::to(Some(&self.to_gd())));
        let stack = level.and_then(|level| self.stack_of(level));
        let cautions = model.as_ref().map(Tower::cautions).unwrap_or_default();
        let on_start = move || {
            if let Some(this) = this.node() {
                this.bind().painted_boxes.take();
                this.bind().digest.take();
                this.bind().cautions.raise(&this.clone().upcast(), cautions);
                this.bind().painted_seed.set(stack.unwrap_or(0));
            }
        };
        let stays = |claim: &Claim| level.is_some_and(|level| self.is_other_floor(claim, level));
        Ok(Box::new(CellWork::new(&self.to_gd().upcast(), self.ledger(), model, stays, on_start)?))
    }

    fn stage(&self, level: Option<&Level>) -> Option<Result<Stage>> {
        Some(self.placed(level))
    }

    fn holdings(&self) -> Holdings {
        self.ledger().holdings()
    }

    fn hand_work(&self) -> Vec<String> {
        edited_targets::<GridMap>(&self.ledger().claims(), self.digest.get())
    }

    fn begin_action(&self, action: &mut Action) {
        watch_targets(action, &self.ledger().claims(), self.grid_map.get().node().into_iter());
        action.watch(&self.to_gd(), &["_painted_boxes", "_painted_seed", "_claims", "_digest"]);
    }

    fn end_action(&self, _action: &mut Action, has_painted: bool) {
        if has_painted {
            self.digest.set(digest::<GridMap>(&self.ledger().claims()));
        }
    }
}

impl DungeonGridMapPainter {
    fn ledger(&self) -> &Ledger {
        let grid_map = self.grid_map.get().node();
        self.ledger.open(&self.to_gd().upcast(), grid_map.clone(), || {
            let claim = |&[x, y, z, width, height, depth]: &[i32; 6]| {
                let area = Rect2i::from_components(x, z, width, depth);
                let claim = Claim::of_saved_box(grid_map.as_ref()?.instance_id(), area, y, height);
                let drop = i64::from(self.origin.get().y) - i64::from(y);
                let floor_index = drop / (self.wall_height.get().clamp(1, 16) + 1);
                Some(Claim { floor_index: floor_index as i32, ..claim })
            };
            self.painted_boxes.get().as_slice().as_chunks().0.iter().filter_map(claim).collect()
        });
        if self.ledger.holdings() == Holdings::Copied {
            self.painted_boxes.take();
        }
        &self.ledger
    }

    fn placed(&self, level: Option<&Level>) -> Result<Stage> {
        let origin = self.origin_of(level.map_or(0, |level| self.depth_of(level)))?;
        let size = level.map_or(Size::default(), |level| level.size());
        placed_area(Vector2i::new(origin.x, origin.z), size)?;
        let stack = level.and_then(|level| self.stack_of(level));
        Ok(Stage::on_grid_map(self.grid_map.get().require("grid_map")?, origin, stack))
    }

    fn stack_of(&self, level: &Level) -> Option<i64> {
        let [x, y, z] = self.origin.get().to_array().map(i64::from);
        self.stack_floors.get().then(|| level.series(&[x, y, z, self.wall_height.get()]))
    }

    fn is_other_floor(&self, claim: &Claim, level: &Level) -> bool {
        let is_here = self.grid_map.get().node().is_some_and(|it| it.instance_id() == claim.target);
        let stack = self.stack_of(level);
        is_here && level.is_stacked_with(stack, self.painted_seed.get(), claim.floor_index)
    }

    /// How many floors lie above it, painted or not.
    fn depth_of(&self, level: &Level) -> i32 {
        if self.stack_floors.get() || level.is_in_tower() { level.floor_index } else { 0 }
    }

    /// The grid map's cell for the top left of this floor, if floors are stacked.
    fn origin_of(&self, floor_index: i32) -> Result<Vector3i> {
        let storey = i64::from(WALL_HEIGHT.check(self.wall_height.get())?) + 1;
        let y = i64::from(self.origin.get().y) - i64::from(floor_index) * storey;
        match (i16::try_from(y), i16::try_from(y + storey)) {
            (Ok(y), Ok(_)) => Ok(Vector3i { y: y.into(), ..self.origin.get() }),
            _ => invalid!(
                "origin puts floor {floor_index} at height {y}, but Godot saves only cells from -32768 to 32767."
            ),
        }
    }

    fn items(&self, features: &[Feature]) -> Result<Items> {
        let Some(library) = self.grid_map.get().require("grid_map")?.get_mesh_library() else {
            return invalid!(
                "grid_map has no MeshLibrary; give it one, such as the addon's starter/mesh_library.tres."
            );
        };
        let known = library.get_item_list();
        let item = |property: &str, item: i64| match i32::try_from(item) {
            Ok(-1) => Ok(None),
            Ok(item) if known.contains(item) => Ok(Some(item)),
            _ => invalid!("{property} is {item}, but the MeshLibrary has no such item."),
        };
        let floor = item("floor_item", self.floor_item.get())?;
        let mut given = Vec::new();
        for (id, value) in self.feature_items.get().0.iter_shared() {
            given.push((id.clone(), item(&format!("feature_items[\"{id}\"]"), value)?));
        }
        // A painter of walls alone leaves the features to the one that paints the floor.
        let by_name = |feature: &Feature| {
            let is_named = |&&item: &&i32| is_named_after(&library.get_item_name(item), feature);
            floor.and_then(|_| known.as_slice().iter().find(is_named)).map(|&item| Some(item))
        };
        Ok(Items {
            floor,
            features: features
                .iter()
                .map(|it| entry_for(&given, it).or_else(|| by_name(it)))
                .collect(),
            wall: item("wall_item", self.wall_item.get())?,
            pieces: [
                item("straight_item", self.straight_item.get())?,
                item("inner_corner_item", self.inner_corner_item.get())?,
                item("outer_corner_item", self.outer_corner_item.get())?,
                item("end_item", self.end_item.get())?,
                item("pillar_item", self.pillar_item.get())?,
                item("thin_item", self.thin_item.get())?,
                None,
            ],
            corridor: item("corridor_item", self.corridor_item.get())?,
            door: item("door_item", self.door_item.get())?,
            ceiling: item("ceiling_item", self.ceiling_item.get())?,
            stairs_down: item("stairs_down_item", self.stairs_down_item.get())?,
            stairs_up: item("stairs_up_item", self.stairs_up_item.get())?,
            flight: item("flight_item", self.flight_item.get())?,
            wall_height: WALL_HEIGHT.check(self.wall_height.get())?,
            mesh_turns: MESH_FACING.check(self.mesh_facing.get())?,
        })
    }
}
