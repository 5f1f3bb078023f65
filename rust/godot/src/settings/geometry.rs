//! The meshes in a scene, and where its nodes lie within it.

use dungeon_core::grid::triangles::Triangles;
use dungeon_core::{Result, invalid};
use godot::classes::{Mesh, MeshInstance3D};
use godot::prelude::*;

/// The root first.
pub fn nodes_of(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let descendants = root.find_children_ex("*").owned(false).done();
    [root.clone()].into_iter().chain(descendants.iter_shared()).collect()
}

pub fn of_class<T: Inherits<Node>>(nodes: &[Gd<Node>]) -> impl Iterator<Item = Gd<T>> {
    nodes.iter().filter_map(|node| node.clone().try_cast().ok())
}

/// The scene may be in no tree, where nodes have no global transforms.
pub fn place_2d(node: &Gd<impl Inherits<Node>>) -> Transform2D {
    lineage::<Node2D>(node).fold(Transform2D::IDENTITY, |below, part| part.get_transform() * below)
}

pub fn place_3d(node: &Gd<impl Inherits<Node>>) -> Transform3D {
    lineage::<Node3D>(node).fold(Transform3D::IDENTITY, |below, part| part.get_transform() * below)
}

/// Where a node lies in the space that `root` is placed in. In 2D that is (x, 0, y).
pub fn position_in_parent_of(root: &Gd<Node>, node: &Gd<Node>) -> Vector3 {
    let nodes =
        std::iter::successors(Some(node.clone()), |it| it.get_parent().filter(|_| it != root));
    nodes.fold(Vector3::ZERO, |point, part| match part.try_cast::<Node3D>() {
        Ok(part) => part.get_transform() * point,
        Err(part) => part.try_cast::<Node2D>().map_or(point, |part| {
            let Vector2 { x, y } = part.get_transform() * Vector2::new(point.x, point.z);
            Vector3::new(x, 0.0, y)
        }),
    })
}

pub fn is_shown(node: &Gd<impl Inherits<Node>>) -> bool {
    lineage::<Node3D>(node).all(|part| part.is_visible())
}

fn lineage<T: Inherits<Node>>(node: &Gd<impl Inherits<Node>>) -> impl Iterator<Item = Gd<T>> {
    let nodes =
        std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
    nodes.take_while(|node| !node.is_class("Viewport")).filter_map(|node| node.try_cast().ok())
}

/// What a node draws, if it is a mesh or the root of some CSG.
pub fn mesh_of(node: &Gd<Node>) -> Option<Gd<Mesh>> {
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
        return instance.get_mesh();
    }
    // By name, since a build of Godot may leave CSG out.
    let mut shape = node.clone();
    if !shape.is_class("CSGShape3D") || !shape.call("is_root_shape", &[]).booleanize() {
        return None;
    }
    // It would wait for a frame in the tree.
    shape.try_call("_update_shape", &[]).ok()?;
    shape.call("get_meshes", &[]).try_to::<VarArray>().ok()?.get(1)?.try_to().ok()
}

/// The meshes that show, each with its place.
pub fn shown_meshes(nodes: &[Gd<Node>]) -> Vec<(Gd<Mesh>, Transform3D)> {
    let shown = nodes.iter().filter(|node| is_shown(*node));
    shown.filter_map(|node| Some((mesh_of(node)?, place_3d(node)))).collect()
}

/// Whether an export has replaced one of the meshes with a placeholder, which has no faces.
pub fn has_placeholder(meshes: &[(Gd<Mesh>, Transform3D)]) -> bool {
    meshes.iter().any(|(mesh, _)| mesh.is_class("PlaceholderMesh"))
}

/// Like [`triangles_of`], but it refuses to leave a mesh out.
pub fn all_triangles_of(meshes: &[(Gd<Mesh>, Transform3D)]) -> Result<Triangles> {
    if has_placeholder(meshes) {
        return invalid!(
            "scene has a PlaceholderMesh, which cannot be measured; in the export's Resources tab, \
             set the scene and its meshes to Keep."
        );
    }
    Ok(triangles_of(meshes))
}

pub fn triangles_of(meshes: &[(Gd<Mesh>, Transform3D)]) -> Triangles {
    let mut triangles = Triangles::default();
    for (mesh, place) in meshes {
        add_faces(&mut triangles, mesh.get_faces().as_slice(), *place);
    }
    triangles
}

/// `faces` has three corners for each triangle.
pub fn add_faces(triangles: &mut Triangles, faces: &[Vector3], place: Transform3D) {
    let is_mirrored = place.basis.determinant() < 0.0;
    for &[a, b, c] in faces.as_chunks().0 {
        let corners = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|it| place * it);
        if corners.iter().all(|corner| corner.is_finite()) {
            triangles.0.push(corners.map(|corner| corner.to_array()));
        }
    }
}
