//! Hides and pauses a node, and gives back what that changed.
//!
//! What it had is kept in its metadata. So a scene that is saved while the node sleeps holds all
//! that is needed to wake it.

use godot::classes::collision_object_3d::DisableMode;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

/// A dictionary of the properties that were changed, with their values from before.
const ASLEEP: &str = "_dungeon_asleep";

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sleep {
    pub hides: bool,
    pub pauses: bool,
}

/// Scripts run as their nodes are hidden and paused, and may free any node.
pub fn put_to_sleep(node: &Gd<Node>, sleep: Sleep) {
    if sleep.pauses {
        // Pausing takes bodies out of physics, but those who are awake still need floors and walls.
        for body in with_descendants(node).iter().filter(|it| is_fixed_body(it)) {
            change(body, "disable_mode");
        }
        change(node, "process_mode");
    }
    if sleep.hides {
        change(node, "visible");
    }
}

pub fn is_asleep(node: &Gd<Node>) -> bool {
    node.has_meta(ASLEEP)
}

pub fn wake(node: &Gd<Node>) {
    // The root comes first, so that no body is paused once it would leave physics for that.
    for part in with_descendants(node) {
        if part.is_instance_valid() && is_asleep(&part) {
            restore(part);
        }
    }
}

/// The node comes first.
pub fn with_descendants(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut nodes = vec![node.clone()];
    nodes.extend(node.find_children_ex("*").owned(false).done().iter_shared());
    nodes
}

pub fn is_fixed_body(node: &Gd<Node>) -> bool {
    let is_rigid = node.is_class("RigidBody2D") || node.is_class("RigidBody3D");
    node.is_class("StaticBody2D")
        || node.is_class("StaticBody3D")
        || (is_rigid && node.get("freeze").booleanize())
}

fn value_in_sleep(property: &str) -> Variant {
    match property {
        "process_mode" => i64::from(ProcessMode::DISABLED.ord()).to_variant(),
        // It has the same number in 2D.
        "disable_mode" => i64::from(DisableMode::KEEP_ACTIVE.ord()).to_variant(),
        _ => false.to_variant(),
    }
}

fn change(node: &Gd<Node>, property: &str) {
    if !node.is_instance_valid() {
        return;
    }
    let mut node = node.clone();
    let before = node.get(property);
    let value = value_in_sleep(property);
    if before != value {
        let mut changes = changes_to(&node);
        changes.set(property, &before);
        node.set_meta(ASLEEP, &changes.to_variant());
        node.set(property, &value);
    }
}

fn restore(mut node: Gd<Node>) {
    let changes = changes_to(&node);
    node.remove_meta(ASLEEP);
    for property in ["process_mode", "disable_mode", "visible"] {
        // A value that a script has set meanwhile stays.
        if let Some(before) = changes.get(property)
            && node.is_instance_valid()
            && node.get(property) == value_in_sleep(property)
        {
            node.set(property, &before);
        }
    }
}

fn changes_to(node: &Gd<Node>) -> VarDictionary {
    if !is_asleep(node) {
        return VarDictionary::new();
    }
    node.get_meta(ASLEEP).try_to::<VarDictionary>().unwrap_or_default().duplicate_shallow()
}
