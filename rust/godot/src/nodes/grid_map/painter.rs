use dungeon_core::limits::Limit;
use dungeon_core::{Result, invalid};
use godot::classes::{GridMap, INode};
use godot::prelude::*;

use super::grid_map_work::{GridMapWork, Items};
use super::painter::Painter;
use super::work::Work;
use crate::editor::undo::Action;
use crate::property::{Changes, Choice, Loose, Target, inspected, slider};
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
    /// the walls. It owns the level's box, and clears what its last level left there; cells outside stay.
    ///
    /// An item of -1 is none. A wall piece with none is painted as [member wall_item]. Each piece is
    /// described as it stands unturned when [member mesh_facing] is +Z.
    pub struct DungeonGridMapPainter: Node {
        /// Where to paint.
        grid_map: Target<GridMap>,
        /// The grid map's cell for the level's top left.
        origin: Vector3i,
        /// The floor's item.
        floor_item: i64 => (RANGE, ITEM),
        /// The plain wall block, which is never turned.
        wall_item: i64 = 1 => (RANGE, ITEM),
        /// How many cells high the walls are, from 1 to 16.
        wall_height: i64 = 1 => (RANGE, slider(WALL_HEIGHT, 16)),
        /// Puts each floor [member wall_height] + 1 cells below the one before, and keeps the other
        /// floors of the same seed.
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
        @saved {
            // Each painted floor's x, y, z, width, height and depth.
            painted_boxes: PackedInt32Array,
            painted_seed: i64,
        }
        ;
        /// The grid map that the painted boxes are in. Another one's cells there are the user's.
        pub(super) painted_grid_map: Target<GridMap>,
    }
}

#[godot_api]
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
        Self::paint_now(&this, dungeon)
    }

    /// Erases every floor that it painted.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        Self::clear_now(&this);
    }
}

#[godot_api]
impl INode for DungeonGridMapPainter {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

impl Changes for DungeonGridMapPainter {
    fn changed(&mut self, property: &str) {
        // The grid map that a saved scene or a reloaded extension restores is the painted one.
        let is_loading = property == "painted_boxes" || !self.base().is_node_ready();
        if !self.painted_grid_map.is_set() && is_loading {
            self.painted_grid_map = self.grid_map.clone();
        }
        self.base_mut().update_configuration_warnings();
    }
}

impl Painter for DungeonGridMapPainter {
    fn check(&self) -> Result<()> {
        self.items().map(drop)
    }

    fn prepare(this: &Gd<Self>, level: Option<&Level>) -> Result<Box<dyn Work>> {
        Ok(Box::new(GridMapWork::new(this, level)?))
    }

    fn watch(this: &Gd<Self>, action: &mut Action) {
        let grid_maps = [this.bind().grid_map.get(), this.bind().painted_grid_map.get()];
        grid_maps.iter().flatten().for_each(|grid_map| action.watch(grid_map, &["data"]));
        action.watch(this, &["_painted_boxes", "_painted_seed"]);
    }
}

impl DungeonGridMapPainter {
    /// The grid map's cell for the top left of this floor.
    pub(super) fn origin_of(&self, floor_index: i32) -> Result<Vector3i> {
        let storey = i64::from(WALL_HEIGHT.check(self.wall_height)?) + 1;
        let y = i64::from(self.origin.y)
            - if self.stack_floors { i64::from(floor_index) * storey } else { 0 };
        match (i16::try_from(y), i16::try_from(y + storey)) {
            (Ok(y), Ok(_)) => Ok(Vector3i { y: y.into(), ..self.origin }),
            _ => invalid!(
                "origin puts floor {floor_index} at height {y}, but Godot saves only cells from -32768 to 32767."
            ),
        }
    }

    pub(super) fn items(&self) -> Result<Items> {
        let Some(library) = self.grid_map.require("grid_map")?.get_mesh_library() else {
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
        Ok(Items {
            floor: item("floor_item", self.floor_item)?,
            wall: item("wall_item", self.wall_item)?,
            pieces: [
                item("straight_item", self.straight_item)?,
                item("inner_corner_item", self.inner_corner_item)?,
                item("outer_corner_item", self.outer_corner_item)?,
                item("end_item", self.end_item)?,
                item("pillar_item", self.pillar_item)?,
                item("thin_item", self.thin_item)?,
                None,
            ],
            corridor: item("corridor_item", self.corridor_item)?,
            door: item("door_item", self.door_item)?,
            ceiling: item("ceiling_item", self.ceiling_item)?,
            stairs_down: item("stairs_down_item", self.stairs_down_item)?,
            stairs_up: item("stairs_up_item", self.stairs_up_item)?,
            wall_height: WALL_HEIGHT.check(self.wall_height)?,
            mesh_turns: MESH_FACING.check(self.mesh_facing)?,
        })
    }
}
