//! A mirror turns triangles inside out, and Godot Physics lets bodies fall through their backs.

use godot::classes::{CollisionShape3D, ConcavePolygonShape3D, GridMap};
use godot::prelude::*;

/// Makes the trimesh shapes of a mirrored scene solid from both sides. The shapes are shared with
/// the scene's file, so this is for a running game only.
pub fn make_solid(root: &Gd<Node>) {
    for node in mirrored_nodes(root) {
        for mut shape in
            shapes_of(&node).filter_map(|it| it.try_to::<Gd<ConcavePolygonShape3D>>().ok())
        {
            if !shape.is_backface_collision_enabled() {
                shape.set_backface_collision_enabled(true);
            }
        }
    }
}

/// CSG keeps its shape to itself.
pub fn warning(root: &Gd<Node>) -> Option<String> {
    let mut nodes = mirrored_nodes(root).into_iter();
    let node =
        nodes.find(|it| it.is_class("CSGShape3D") && it.get("use_collision").booleanize())?;
    Some(format!(
        "{} of {} is mirrored CSG, which bodies fall through under Godot Physics; turn off \
         allow_mirror, or bake its collision shape.",
        node.get_name(),
        root.get_scene_file_path()
    ))
}

fn mirrored_nodes(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let is_mirrored =
        root.clone().try_cast::<Node3D>().is_ok_and(|it| it.get_basis().determinant() < 0.0);
    if !is_mirrored {
        return Vec::new();
    }
    let below = root.find_children_ex("*").owned(false).done();
    below.iter_shared().chain([root.clone()]).collect()
}

fn shapes_of(node: &Gd<Node>) -> impl Iterator<Item = Variant> + use<> {
    let mut shapes = Vec::new();
    if let Ok(collider) = node.clone().try_cast::<CollisionShape3D>() {
        shapes.push(collider.get_shape().to_variant());
    }
    if let Some(library) =
        node.clone().try_cast::<GridMap>().ok().and_then(|it| it.get_mesh_library())
    {
        for &item in library.get_item_list().as_slice() {
            shapes.extend(library.get_item_shapes(item).iter_shared());
        }
    }
    shapes.into_iter()
}
