//! Gathers the triangles and markers of a room's scene that is not read from tiles.

use dungeon_core::grid::triangles::{Triangles, X, Y, Z};
use dungeon_core::template::{Scan, ScannedRoom, Template};
use dungeon_core::{Result, invalid};
use godot::classes::{
    CollisionPolygon2D, CollisionShape2D, ConcavePolygonShape2D, ConvexPolygonShape2D, GridMap,
    Mesh, MeshInstance3D, SegmentShape2D, Shape2D, TileMapLayer,
};
use godot::prelude::*;

use super::geometry::{
    all_triangles_of, is_shown, nodes_of, of_class, place_2d, place_3d, position_in_parent_of,
    shown_meshes, triangles_of,
};
use super::scene_reader::{door_nodes, markers};
use super::scene_sockets::SceneSockets;
use super::shapes::{collision_in_3d, is_static};
use super::tile_physics::SolidLayers;

/// As high as a 2D scene's outlines are raised.
const WALL_HEIGHT: f32 = 3.0;

pub struct ScanOptions {
    pub cell_size: f32,
    pub step_rise: f32,
    pub wall_to_wall: bool,
    /// Whether a mesh that is named as a door marks one even where the wall has no gap.
    pub trusts_names: bool,
}

pub fn read(
    root: &Gd<Node>,
    template: &Template,
    sockets: &SceneSockets,
    options: &ScanOptions,
    solid_layers: SolidLayers,
) -> Result<ScannedRoom> {
    let &ScanOptions { cell_size, step_rise, wall_to_wall, trusts_names } = options;
    let nodes = nodes_of(root);
    let mut marked = markers(&nodes, &template.full_legend());
    if marked.iter().all(|(symbol, _)| symbol != "+") {
        for door in door_nodes(&nodes) {
            if trusts_names || !is_ornament(&door, &nodes, cell_size) {
                marked.push(("+".into(), door));
            }
        }
    }
    let markers: Vec<_> = marked
        .into_iter()
        .map(|(symbol, node)| {
            (sockets.symbol_of(&node, symbol), position_in_parent_of(root, &node).to_array())
        })
        .collect();
    let scan = |triangles: Triangles| {
        if triangles.0.is_empty() {
            return invalid!("scene has no mesh and no static collision; give it walls.");
        }
        let sockets = sockets.to_core().into_iter().map(|socket| socket.symbol).collect();
        Scan { triangles, markers: markers.clone(), sockets, cell_size, step_rise, wall_to_wall }
            .read(template)
    };
    if !root.is_class("Node3D") {
        return scan(walls_in_2d(&nodes, solid_layers));
    }
    let solid = collision_in_3d(&nodes, Transform3D::IDENTITY);
    let mut all = all_triangles_of(&meshes_in(&nodes))?;
    all.0.extend(&solid.0);
    // A mesh that seems to bar the way may be a curtain, or a shaft of light.
    scan(all).or_else(|error| scan(solid).map_err(|_| error))
}

pub fn meshes_in(nodes: &[Gd<Node>]) -> Vec<(Gd<Mesh>, Transform3D)> {
    [shown_meshes(nodes), grid_map_meshes(nodes)].concat()
}

/// Artists name meshes for what they look like. One that stands before a solid wall is no way out.
fn is_ornament(door: &Gd<Node>, nodes: &[Gd<Node>], cell_size: f32) -> bool {
    let own = nodes_of(door);
    let drawn: Vec<_> = of_class::<MeshInstance3D>(&own).map(Gd::upcast).collect();
    let model = triangles_of(&shown_meshes(&drawn));
    if model.0.is_empty() {
        return false;
    }
    let others: Vec<_> = nodes.iter().filter(|node| !own.contains(node)).cloned().collect();
    // Collision comes second, since the door's own may lie elsewhere in the scene.
    let mut walls = triangles_of(&meshes_in(&others));
    if walls.0.is_empty() {
        walls = collision_in_3d(&others, Transform3D::IDENTITY);
    }
    let bounds = model.bounds();
    let through = if bounds.size(X) < bounds.size(Z) { X } else { Z };
    // Below its middle, since an arch or a frame has its lintel above that.
    let mut from = [bounds.centre(X), bounds.min[Y] + 0.4 * bounds.size(Y), bounds.centre(Z)];
    let reach = (bounds.size(through) + cell_size) / 2.0;
    from[through] -= reach;
    let mut step = [0.0; 3];
    step[through] = 1.0;
    walls.ray(from, step).is_some_and(|distance| distance < 2.0 * reach)
}

fn grid_map_meshes(nodes: &[Gd<Node>]) -> Vec<(Gd<Mesh>, Transform3D)> {
    let mut meshes = Vec::new();
    for grid_map in of_class::<GridMap>(nodes).filter(is_shown) {
        let pairs: Vec<Variant> = grid_map.get_meshes().iter_shared().collect();
        for [place, mesh] in pairs.as_chunks().0 {
            let place = place.try_to().ok().map(|it: Transform3D| place_3d(&grid_map) * it);
            meshes.extend(mesh.try_to().ok().zip(place));
        }
    }
    meshes
}

fn walls_in_2d(nodes: &[Gd<Node>], solid: SolidLayers) -> Triangles {
    let mut lines: Vec<[Vector2; 2]> = Vec::new();
    for node in nodes.iter().filter(|node| is_static(node)) {
        let own = match node.clone().try_cast::<CollisionShape2D>() {
            Ok(collider) => collider.get_shape().map(lines_of),
            Err(other) => other
                .try_cast::<CollisionPolygon2D>()
                .ok()
                .map(|it| sides(it.get_polygon().as_slice())),
        };
        let place = place_2d(node);
        lines.extend(own.into_iter().flatten().map(|line| line.map(|end| place * end)));
    }
    for layer in of_class::<TileMapLayer>(nodes) {
        add_tiles(&layer, solid, &mut lines);
    }
    let wall = |&[from, to]: &[Vector2; 2]| {
        let [a, b, c, d] = [(from, 0.0), (to, 0.0), (to, WALL_HEIGHT), (from, WALL_HEIGHT)]
            .map(|(end, height)| [end.x, height, end.y]);
        [[a, b, c], [a, c, d]]
    };
    Triangles(
        lines.iter().filter(|line| line.iter().all(|end| end.is_finite())).flat_map(wall).collect(),
    )
}

fn lines_of(shape: Gd<Shape2D>) -> Vec<[Vector2; 2]> {
    if let Ok(segment) = shape.clone().try_cast::<SegmentShape2D>() {
        vec![[segment.get_a(), segment.get_b()]]
    } else if let Ok(concave) = shape.clone().try_cast::<ConcavePolygonShape2D>() {
        concave.get_segments().as_slice().as_chunks().0.to_vec()
    } else if let Ok(convex) = shape.clone().try_cast::<ConvexPolygonShape2D>() {
        sides(convex.get_points().as_slice())
    } else if shape.is_class("WorldBoundaryShape2D") {
        Vec::new()
    } else {
        let start = shape.get_rect().position;
        let end = shape.get_rect().end();
        sides(&[start, Vector2::new(end.x, start.y), end, Vector2::new(start.x, end.y)])
    }
}

fn sides(corners: &[Vector2]) -> Vec<[Vector2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).collect()
}

fn add_tiles(layer: &Gd<TileMapLayer>, solid: SolidLayers, lines: &mut Vec<[Vector2; 2]>) {
    let tile_set =
        layer.get_tile_set().filter(|_| layer.is_enabled() && layer.is_collision_enabled());
    let Some(tile_set) = tile_set else { return };
    let place = place_2d(layer);
    for cell in layer.get_used_cells().iter_shared() {
        let Some(tile) = layer.get_cell_tile_data(cell) else { continue };
        let placed = |mut corner: Vector2| {
            if layer.is_cell_transposed(cell) {
                corner = Vector2::new(corner.y, corner.x);
            }
            let flips = [layer.is_cell_flipped_h(cell), layer.is_cell_flipped_v(cell)];
            let signs =
                Vector2::from_array(flips.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }));
            place * (layer.map_to_local(cell) + corner * signs)
        };
        for corners in solid.polygons(&tile_set, &tile) {
            lines.extend(sides(corners.as_slice()).into_iter().map(|line| line.map(placed)));
        }
    }
}
