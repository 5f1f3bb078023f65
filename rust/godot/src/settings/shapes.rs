//! The static collision in a scene, as triangles.

use dungeon_core::grid::triangles::Triangles;
use godot::classes::{
    BoxMesh, CollisionPolygon3D, CollisionShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D,
    Geometry2D, Shape3D,
};
use godot::prelude::*;

use super::geometry::{add_faces, mesh_of, place_3d};

/// A convex shape with more corners counts as its bounds.
const MAX_HULL_CORNERS: usize = 24;

/// Areas and characters stop nobody for long.
pub fn is_static(collider: &Gd<Node>) -> bool {
    let is_body = |body: Gd<Node>| body.is_class("StaticBody2D") || body.is_class("StaticBody3D");
    collider.get_parent().is_some_and(is_body)
        && !collider.get("disabled").booleanize()
        && !collider.get("one_way_collision").booleanize()
}

pub fn collision_in_3d(nodes: &[Gd<Node>], pose: Transform3D) -> Triangles {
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
            add_faces(&mut triangles, &faces, pose * place_3d(node));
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
