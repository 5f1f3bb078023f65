//! The hidden child of the target that holds all of a painter's batches.

use dungeon_core::{Result, invalid};
use godot::classes::node::InternalMode;
use godot::prelude::*;

use crate::nodes::paths::lineage;

/// The metadata of a root: the painter that built it.
const PAINTER: &str = "_dungeon_painter";

pub fn add_root(painter: &Gd<Node>, target: &Gd<Node3D>) -> Result<Gd<Node3D>> {
    if !target.is_instance_valid() {
        return invalid!("target was freed; assign a Node3D.");
    }
    let mut root = Node3D::new_alloc();
    root.set_name(&name_for(painter, &target.clone().upcast()));
    root.set_meta(PAINTER, &painter.instance_id().to_variant());
    target
        .clone()
        .add_child_ex(&root)
        .force_readable_name(true)
        .internal(InternalMode::BACK)
        .done();
    if root.get_parent().is_none() {
        root.free();
        return invalid!("target is still setting up its children; paint once it is ready.");
    }
    Ok(root)
}

/// Each with the painter that built it.
pub fn roots_under(target: &Gd<Node3D>) -> Vec<(Gd<Node3D>, InstanceId)> {
    let mut roots = Vec::new();
    for child in target.get_children_ex().include_internal(true).done().iter_shared() {
        if child.has_meta(PAINTER)
            && !child.is_queued_for_deletion()
            && let Ok(painter) = child.get_meta(PAINTER).try_to()
            && let Ok(root) = child.try_cast()
        {
            roots.push((root, painter));
        }
    }
    roots
}

/// Remote calls find a node by its path. So the name tells where the painter is, which is the same
/// on every peer, whatever each has built before and in whichever order.
fn name_for(painter: &Gd<Node>, target: &Gd<Node>) -> String {
    let mut parts = Vec::new();
    for node in lineage(painter).take_while(|it| it != target && !it.is_ancestor_of(target)) {
        let name = node.get_name().to_string();
        // The engine numbers unnamed nodes by all that this peer has made.
        parts.push(if name.starts_with('@') { rank_in_class(&node).to_string() } else { name });
    }
    parts.push("Kit".into());
    parts.reverse();
    parts.join("_")
}

/// How many of its earlier siblings have its class.
fn rank_in_class(node: &Gd<Node>) -> usize {
    let siblings = node.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
    let earlier = siblings.iter_shared().take_while(|it| it != node);
    earlier.filter(|it| it.get_class() == node.get_class()).count()
}
