//! Reads a room's cells and markers from its scene.

use dungeon_core::grid::Pos;
use dungeon_core::model::{LADDER, PLATFORM};
use dungeon_core::template::Sketch;
use dungeon_core::{Result, invalid};
use godot::classes::{GridMap, Marker2D, TileMapLayer};
use godot::prelude::*;

use super::geometry::{nodes_of, of_class, place_2d, place_3d};
use super::scene_sockets::SceneSockets;
use super::tile_physics::SolidLayers;
use crate::convert::pos;

const DOOR: &str = "door";

pub fn read(
    root: &Gd<Node>,
    legend: &[(String, String)],
    sockets: &SceneSockets,
    solid: SolidLayers,
) -> Result<Sketch> {
    let nodes = nodes_of(root);
    let layers = layers_in(&nodes);
    let grid_maps: Vec<Gd<GridMap>> = of_class(&nodes).collect();
    if layers.is_empty() && grid_maps.is_empty() {
        return invalid!(
            "scene has no TileMapLayer with a TileSet, and no GridMap; draw the room on one, or set \
             scene_cell_size to read it from its meshes and collision."
        );
    }
    let is_flat = layers.first().is_some_and(|layer| place_2d(layer).determinant() == 0.0)
        || grid_maps.first().is_some_and(|grid_map| place_3d(grid_map).basis.determinant() == 0.0);
    if is_flat {
        return invalid!("scene has a scale of 0 on its cells; correct it.");
    }
    let mut sketch = Sketch::default();
    for layer in &layers {
        read_layer(layer, &layers[0], solid, &mut sketch);
    }
    for grid_map in &grid_maps {
        read_grid_map(grid_map, &grid_maps[0], &mut sketch);
    }

    for (symbol, node) in markers(&nodes, legend) {
        if let Some(cell) = marker_cell(&node, layers.first(), grid_maps.first()) {
            sketch.mark(cell, &sockets.symbol_of(&node, symbol));
        }
    }
    Ok(sketch)
}

/// Each marker whose name stands for a character of a pattern, with that character.
pub fn markers(nodes: &[Gd<Node>], legend: &[(String, String)]) -> Vec<(String, Gd<Node>)> {
    let built_in = [("+", DOOR), ("@", "anchor"), ("H", LADDER), ("=", PLATFORM)];
    let symbols: Vec<(&str, &str)> =
        legend.iter().map(|(symbol, id)| (symbol.as_str(), id.as_str())).chain(built_in).collect();
    let with_symbol = |node: &Gd<Node>| {
        let matches = symbols.iter().filter(|(_, id)| is_named(node, id));
        matches.max_by_key(|(_, id)| id.len()).map(|(symbol, _)| (symbol.to_string(), node.clone()))
    };
    nodes.iter().filter(|node| is_marker(node)).filter_map(with_symbol).collect()
}

/// The markers that are named as doors. With none, any other nodes that are, but not their parts.
pub fn door_nodes(nodes: &[Gd<Node>]) -> Vec<Gd<Node>> {
    let has_place = |node: &Gd<Node>| node.is_class("Node2D") || node.is_class("Node3D");
    let named = nodes.iter().skip(1).filter(|node| is_named(node, DOOR) && has_place(node));
    let (markers, others): (Vec<_>, Vec<_>) = named.cloned().partition(is_marker);
    if !markers.is_empty() {
        return markers;
    }
    others
        .iter()
        .filter(|node| !others.iter().any(|it| it.is_ancestor_of(*node)))
        .cloned()
        .collect()
}

fn is_marker(node: &Gd<Node>) -> bool {
    node.is_class("Marker2D") || node.is_class("Marker3D")
}

fn is_named(node: &Gd<Node>, id: &str) -> bool {
    normalized(&node.get_name().to_string()).starts_with(&normalized(id))
}

fn layers_in(nodes: &[Gd<Node>]) -> Vec<Gd<TileMapLayer>> {
    of_class(nodes)
        .filter(|layer: &Gd<TileMapLayer>| layer.get_tile_set().is_some() && layer.is_enabled())
        .collect()
}

/// So that the node `SpawnPoint2` is the marker `spawn_point`.
fn normalized(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The cells of `first` are the room's, wherever the other layers lie.
fn read_layer(
    layer: &Gd<TileMapLayer>,
    first: &Gd<TileMapLayer>,
    solid: SolidLayers,
    sketch: &mut Sketch,
) {
    let tile_set = layer.get_tile_set().filter(|_| layer.is_collision_enabled());
    let to_first = place_2d(first).affine_inverse() * place_2d(layer);
    for cell in layer.get_used_cells().iter_shared() {
        let tile = tile_set.as_ref().zip(layer.get_cell_tile_data(cell));
        let is_wall = tile.is_some_and(|(set, tile)| !solid.polygons(set, &tile).is_empty());
        sketch.add(pos(first.local_to_map(to_first * layer.map_to_local(cell))), is_wall);
    }
}

/// The room's floor is level 0, and its walls are that level or the one above.
fn read_grid_map(grid_map: &Gd<GridMap>, first: &Gd<GridMap>, sketch: &mut Sketch) {
    let library = grid_map.get_mesh_library();
    let to_first = place_3d(first).affine_inverse() * place_3d(grid_map);
    for cell in grid_map.get_used_cells().iter_shared().filter(|cell| cell.y == 0 || cell.y == 1) {
        let item = grid_map.get_cell_item(cell);
        let library = library.as_ref().filter(|library| library.get_item_list().contains(item));
        let turn = grid_map.get_cell_item_basis(cell) * grid_map.get_cell_scale();
        let bounds = library.and_then(|library| {
            let pose =
                Transform3D::new(turn, Vector3::ZERO) * library.get_item_mesh_transform(item);
            Some(pose * library.get_item_mesh(item)?.get_aabb())
        });
        let is_wall = bounds.is_some_and(|bounds| bounds.size.y > grid_map.get_cell_size().y / 2.0);
        if is_wall || cell.y == 0 {
            let own = first.local_to_map(to_first * grid_map.map_to_local(cell));
            sketch.add(Pos::new(own.x, own.z), is_wall);
        }
    }
}

fn marker_cell(
    node: &Gd<Node>,
    layer: Option<&Gd<TileMapLayer>>,
    grid_map: Option<&Gd<GridMap>>,
) -> Option<Pos> {
    if node.clone().try_cast::<Marker2D>().is_ok() {
        let place = place_2d(layer?).affine_inverse() * place_2d(node).origin;
        return Some(pos(layer?.local_to_map(place)));
    }
    let place = place_3d(grid_map?).affine_inverse() * place_3d(node).origin;
    let cell = grid_map?.local_to_map(place);
    Some(Pos::new(cell.x, cell.z))
}

/// Where a scene's cells start, which is off its origin if its root or its layer was moved.
pub fn grid_origin_2d(root: &Gd<Node>) -> Vector2 {
    layers_in(&nodes_of(root)).first().map_or(Vector2::ZERO, |layer| place_2d(layer).origin)
}

pub fn grid_origin_3d(root: &Gd<Node>) -> Vector3 {
    let grid_map = of_class::<GridMap>(&nodes_of(root)).next();
    grid_map.map_or(Vector3::ZERO, |grid_map| place_3d(&grid_map).origin)
}
