//! What the spawner adds to a prop's art. Each node notes what it was given, which tells that from
//! the user's edits.

use godot::classes::{
    BoxShape3D, CollisionShape2D, CollisionShape3D, RectangleShape2D, StaticBody2D, StaticBody3D,
};
use godot::prelude::*;

/// A dictionary of properties with the values that they were given, and of the two keys below.
const GIVEN: &str = "_dungeon_given";
/// No scene's file is behind the node.
const IS_MADE_HERE: &str = "is made here";
const COPY: &str = "which copy";

pub const BODY_NODES: usize = 2;

fn given(node: &Gd<Node>) -> Option<VarDictionary> {
    if node.has_meta(GIVEN) { node.get_meta(GIVEN).try_to().ok() } else { None }
}

fn note(node: &Gd<Node>, key: &str, value: &Variant) {
    // A copy, since a scene that was made from a spawned node shares its metadata.
    let mut given = given(node).map(|it| it.duplicate_shallow()).unwrap_or_default();
    given.set(key, value);
    node.clone().set_meta(GIVEN, &given.to_variant());
}

pub fn give(node: &Gd<Node>, property: &str, value: Variant) {
    node.clone().set(property, &value);
    note(node, property, &value);
}

/// For a node that has no file, with the properties that were set on it.
pub fn note_made_here(node: &Gd<Node>, properties: &[&str]) {
    let mut given = given(node).unwrap_or_default();
    given.set(IS_MADE_HERE, true);
    for &property in properties {
        given.set(property, &node.get(property));
    }
    node.clone().set_meta(GIVEN, &given.to_variant());
}

pub fn note_copy(node: &Gd<Node>, copy: u8) {
    note(node, COPY, &copy.to_variant());
}

pub fn copy_of(node: &Gd<Node>) -> u8 {
    given(node).and_then(|given| given.get(COPY)?.try_to().ok()).unwrap_or(0)
}

pub fn is_made_here(node: &Gd<Node>) -> bool {
    given(node).is_some_and(|given| given.contains_key(IS_MADE_HERE))
}

pub fn is_as_given(node: &Gd<Node>, property: &str) -> bool {
    property.strip_prefix("metadata/") == Some(GIVEN)
        || given(node).and_then(|given| given.get(property)) == Some(node.get(property))
}

pub fn add_body_2d(root: &Gd<Node>, place: Transform2D, size: Vector2) {
    let mut shape = RectangleShape2D::new_gd();
    shape.set_size(size);
    let mut collider = CollisionShape2D::new_alloc();
    collider.set_shape(&shape);
    let mut body = StaticBody2D::new_alloc();
    body.set_transform(place);
    add_body(root, body.upcast(), collider.upcast());
}

pub fn add_body_3d(root: &Gd<Node>, place: Transform3D, size: Vector3) {
    let mut shape = BoxShape3D::new_gd();
    shape.set_size(size);
    let mut collider = CollisionShape3D::new_alloc();
    collider.set_shape(&shape);
    let mut body = StaticBody3D::new_alloc();
    body.set_transform(place);
    add_body(root, body.upcast(), collider.upcast());
}

fn add_body(root: &Gd<Node>, mut body: Gd<Node>, mut collider: Gd<Node>) {
    collider.set_name("Shape");
    note_made_here(&collider, &["shape"]);
    body.set_name("DungeonBody");
    note_made_here(&body, &[]);
    body.add_child(&collider);
    root.clone().add_child(&body);
}

/// So that the scene saves the body with the node.
pub fn set_owners(root: &Gd<Node>, owner: &Gd<Node>) {
    for path in ["DungeonBody", "DungeonBody/Shape"] {
        if let Some(mut part) = root.get_node_or_null(path).filter(is_made_here) {
            part.set_owner(owner);
        }
    }
}
