//! Which item of the MeshLibrary each part of a level gets.

use dungeon_core::model::Feature;
use dungeon_core::{Result, invalid};

use super::{DungeonGridMapPainter, MESH_FACING, WALL_HEIGHT};
use crate::nodes::feature_looks::{entry_for, is_named_after};
use crate::nodes::grid_map::items::Items;

impl DungeonGridMapPainter {
    pub(super) fn items(&self, features: &[Feature]) -> Result<Items> {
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
        let named = |name: &str| {
            known
                .as_slice()
                .iter()
                .copied()
                .find(|&it| library.get_item_name(it).to_lower() == name)
        };
        let flight = item("flight_item", self.flight_item.get())?;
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
            flight,
            steps: flight.or_else(|| floor.and_then(|_| named("flight"))),
            lintel: item("lintel_item", self.lintel_item.get())?
                .or_else(|| named("lintel").filter(|_| self.wall_item.get() != -1)),
            wall_height: WALL_HEIGHT.check(self.wall_height.get())?,
            mesh_turns: MESH_FACING.check(self.mesh_facing.get())?,
        })
    }
}
