//! Gathers the triangles and markers of a room's scene that is not read from tiles.

use dungeon_core::grid::triangles::Triangles;
use dungeon_core::template::{Scan, ScannedRoom, Template};
use dungeon_core::{Result, invalid};
use godot::classes::{
    BoxMesh, CollisionPolygon2D, CollisionPolygon3D, CollisionShape2D, CollisionShape3D,
    ConcavePolygonShape2D, ConcavePolygonShape3D, ConvexPolygonShape2D, ConvexPolygonShape3D,
    Geometry2D, GridMap, Mesh, SegmentShape2D, Shape2D, Shape3D, TileMapLayer,
};
use godot::prelude::*;

use super::geometry::{
    add_faces, is_shown, mesh_of, nodes_of, of_class, place_2d, place_3d, position_in_parent_of,
    shown_meshes, triangles_of,
};
use super::scene_reader::{door_nodes, markers};
use super::tile_physics::SolidLayers;

/// As high as a 2D scene's outlines are raised.
const WALL_HEIGHT: f32 = 3.0;
/// A convex shape with more corners counts as its bounds.
const MAX_HULL_CORNERS: usize = 24;

pub fn read(
    root: &Gd<Node>,
    template: &Template,
    cell_size: f32,
    wall_to_wall: bool,
    solid_layers: SolidLayers,
) -> Result<ScannedRoom> {
    let nodes = nodes_of(root);
    let mut marked = markers(&nodes, &template.full_legend());
    if marked.iter().all(|(symbol, _)| symbol != "+") {
        marked.extend(door_nodes(&nodes).into_iter().map(|node| ("+".into(), node)));
    }
    let markers: Vec<_> = marked
        .into_iter()
        .map(|(symbol, node)| (symbol, position_in_parent_of(root, &node).to_array()))
        .collect();
    let scan = |triangles: Triangles| {
        if triangles.0.is_empty() {
            return invalid!("scene has no mesh and no static collision; give it walls.");
        }
        Scan { triangles, markers: markers.clone(), cell_size, wall_to_wall }.read(template)
    };
    if !root.is_class("Node3D") {
        return scan(walls_in_2d(&nodes, solid_layers));
    }
    let solid = collision_in_3d(&nodes);
    let mut all = triangles_of(&[shown_meshes(&nodes), grid_map_meshes(&nodes)].concat());
    all.0.extend(&solid.0);
    // A mesh that seems to bar the way may be a curtain, or a shaft of light.
    scan(all).or_else(|error| scan(solid).map_err(|_| error))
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

/// Areas and characters stop nobody for long.
fn is_static(collider: &Gd<Node>) -> bool {
    let is_body = |body: Gd<Node>| body.is_class("StaticBody2D") || body.is_class("StaticBody3D");
    collider.get_parent().is_some_and(is_body)
        && !collider.get("disabled").booleanize()
        && !collider.get("one_way_collision").booleanize()
}

fn collision_in_3d(nodes: &[Gd<Node>]) -> Triangles {
    let mut triangles = Triangles::default();
    for node in nodes {
        let faces = if node.is_class("CSGShape3D") && node.get("use_collision").booleanize() {
            mesh_of(node).map(|mesh| mesh.get_faces().to_vec())
        } else if !is_static(node) {
            None
        } else if let Ok(collider) = node.clone().try_cast::<CollisionShape3D>() {
            collider.get_shape().and_then(faces_of)
        } else {
            node.clone().try_cast::<CollisionPolygon3D>().ok().map(|it| prism(&it))
        };
        if let Some(faces) = faces {
            add_faces(&mut triangles, &faces, place_3d(node));
        }
    }
    triangles
}

fn faces_of(shape: Gd<Shape3D>) -> Option<Vec<Vector3>> {
    if shape.is_class("WorldBoundaryShape3D") {
        return None;
    }
    if let Ok(concave) = shape.clone().try_cast::<ConcavePolygonShape3D>() {
        return Some(concave.get_faces().to_vec());
    }
    let corners =
        shape.clone().try_cast::<ConvexPolygonShape3D>().map(|it| it.get_points().to_vec());
    if let Some(corners) = corners.ok().filter(|it| it.len() <= MAX_HULL_CORNERS) {
        return Some(hull(&corners));
    }
    let bounds = shape.clone().get_debug_mesh()?.get_aabb();
    let mut mesh = BoxMesh::new_gd();
    mesh.set_size(bounds.size);
    Some(mesh.get_faces().as_slice().iter().map(|&it| it + bounds.center()).collect())
}

/// Each three corners that have all the others behind them.
fn hull(corners: &[Vector3]) -> Vec<Vector3> {
    let mut faces = Vec::new();
    for (index, &a) in corners.iter().enumerate() {
        for &b in &corners[index + 1..] {
            for &c in &corners[index + 1..] {
                let Some(normal) = (c - a).cross(b - a).try_normalized() else { continue };
                if corners.iter().all(|&it| normal.dot(it - a) < 1e-3) {
                    faces.extend([a, b, c]);
                }
            }
        }
    }
    faces
}

fn prism(collider: &Gd<CollisionPolygon3D>) -> Vec<Vector3> {
    let polygon = collider.get_polygon();
    let reach = collider.get_depth() / 2.0;
    let indices = Geometry2D::singleton().triangulate_polygon(&polygon);
    let wedge = |triangle: &[i32]| {
        let ends = |&index: &i32| {
            let Vector2 { x, y } = polygon[index as usize];
            [Vector3::new(x, y, -reach), Vector3::new(x, y, reach)]
        };
        hull(&triangle.iter().flat_map(ends).collect::<Vec<_>>())
    };
    indices.as_slice().chunks(3).flat_map(wedge).collect()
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
