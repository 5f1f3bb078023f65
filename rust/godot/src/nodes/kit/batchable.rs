//! Whether a scene looks and collides the same in a batch. Whatever is not listed here might not.

use godot::classes::SceneState;
use godot::prelude::*;

use crate::settings::geometry::place_3d;

const CLASSES: [&str; 5] =
    ["Node3D", "MeshInstance3D", "StaticBody3D", "CollisionShape3D", "Marker3D"];

/// What a batch's node takes over from a mesh's node.
pub const COPIED_PROPERTIES: [&str; 8] = [
    "material_override",
    "material_overlay",
    "cast_shadow",
    "layers",
    "gi_mode",
    "transparency",
    "extra_cull_margin",
    "ignore_occlusion_culling",
];

/// What a batch honours in another way, and what does nothing for a static piece in a game.
const OTHER_PROPERTIES: [&str; 17] = [
    "transform",
    "visible",
    "mesh",
    "lod_bias",
    "shape",
    "disabled",
    "collision_mask",
    "skeleton",
    "gi_lightmap_scale",
    "gi_lightmap_texel_scale",
    "rotation_edit_mode",
    "rotation_order",
    "gizmo_extents",
    "debug_color",
    "debug_fill",
    "editor_description",
    "unique_name_in_owner",
];
const OTHER_PREFIXES: [&str; 2] = ["surface_material_override/", "metadata/_edit"];

/// These matter only if there is any collision.
const BODY_PROPERTIES: [&str; 2] = ["collision_layer", "physics_material_override"];

/// `nodes` are those of an instance of the scene.
pub fn is_batchable(scene: &Gd<PackedScene>, nodes: &[Gd<Node>], collides: bool) -> bool {
    // A batch cannot mirror a mesh: its faces would turn inside out.
    let is_simple = |node: &Gd<Node>| {
        CLASSES.contains(&node.get_class().to_string().as_str())
            && node.get_groups().is_empty()
            && place_3d(node).basis.determinant() > 0.0
    };
    nodes.iter().all(is_simple)
        && scene.get_state().is_some_and(|it| stores_only_known(&it, collides))
}

/// A scene stores just the properties that differ from their defaults, scripts and metadata too.
fn stores_only_known(state: &Gd<SceneState>, collides: bool) -> bool {
    if state.get_connection_count() > 0 {
        return false;
    }
    for node in 0..state.get_node_count() {
        for property in 0..state.get_node_property_count(node) {
            if !is_known(&state.get_node_property_name(node, property).to_string(), collides) {
                return false;
            }
        }
        // The scene that it instances or inherits has properties of its own.
        let inner = state.get_node_instance(node).and_then(|scene| scene.get_state());
        if inner.is_some_and(|inner| !stores_only_known(&inner, collides)) {
            return false;
        }
    }
    true
}

fn is_known(property: &str, collides: bool) -> bool {
    COPIED_PROPERTIES.contains(&property)
        || OTHER_PROPERTIES.contains(&property)
        || OTHER_PREFIXES.iter().any(|prefix| property.starts_with(prefix))
        || (!collides && BODY_PROPERTIES.contains(&property))
}
