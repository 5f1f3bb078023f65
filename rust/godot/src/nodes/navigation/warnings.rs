//! What lies outside the navigation node, and would mislead its agents.

use godot::classes::{Engine, GridMap, ProjectSettings, TileMapLayer};
use godot::prelude::*;

use crate::nodes::cell_space::{Axes, CellSpace};

/// The default of a navigation agent's `path_search_max_polygons`.
const AGENT_POLYGONS: usize = 4096;
/// From Godot 4.5.1 on, vertices merge only within a tenth of the navigation map's cell.
const FINER_MERGING: i64 = 0x04_05_01;

pub fn many_polygons(count: usize) -> Option<String> {
    if count <= AGENT_POLYGONS {
        return None;
    }
    Some(format!(
        "The mesh has over {AGENT_POLYGONS} polygons, at which agents give up; set their \
         path_search_max_polygons to 0."
    ))
}

/// The target's own polygons know nothing of locks and props.
pub fn rival_polygons(space: &CellSpace, navigation_layers: u32) -> Option<String> {
    // A sample painter's layers are its target's children.
    let children = space.target.get_children();
    let mut nodes = [space.target.clone()].into_iter().chain(children.iter_shared());
    nodes.find_map(|node| rival_on(&node, navigation_layers))
}

fn rival_on(node: &Gd<Node>, navigation_layers: u32) -> Option<String> {
    let property = if let Ok(layer) = node.clone().try_cast::<TileMapLayer>() {
        let tile_set = layer.get_tile_set().filter(|_| layer.is_navigation_enabled())?;
        let mut own_layers = 0..tile_set.get_navigation_layers_count();
        let is_shared = |own| tile_set.get_navigation_layer_layers(own) & navigation_layers != 0;
        own_layers.any(is_shared).then_some("navigation_enabled")
    } else {
        let grid_map = node.clone().try_cast::<GridMap>().ok()?;
        grid_map.get("bake_navigation").booleanize().then_some("bake_navigation")
    };
    let property = property?;
    let name = node.get_name();
    Some(format!(
        "{name} has navigation of its own, which leads through shut locks; turn off its {property}."
    ))
}

pub fn thin_strips(
    Axes { right, down, .. }: Axes,
    wall_margin: f64,
    map_cell: Option<f64>,
    is_3d: bool,
) -> Option<String> {
    let setting = format!("navigation/{}/default_cell_size", if is_3d { "3d" } else { "2d" });
    let map_cell =
        map_cell.or_else(|| ProjectSettings::singleton().get_setting(&setting).try_to().ok())?;
    let version: i64 = Engine::singleton().get_version_info().get_or_nil("hex").try_to().ok()?;
    let merged = if version < FINER_MERGING { map_cell } else { map_cell / 10.0 };
    let side = f64::from(right.length().min(down.length()));
    // The mesh has strips along the cells, and strips across the margins between two.
    let thinnest = side * (2.0 * wall_margin).min(1.0 - 2.0 * wall_margin);
    if thinnest >= merged {
        return None;
    }
    Some(format!(
        "wall_margin leaves strips {thinnest:.3} wide, which the navigation map merges away; \
         bring it nearer 0.25, or lower the project's {setting}."
    ))
}
