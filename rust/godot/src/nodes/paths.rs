//! Paths between nodes, for bookkeeping that a scene saves. They are worked out as it is saved, so
//! renaming or moving a node breaks none.

use godot::prelude::*;

pub fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
}

pub fn are_in_one_tree(a: &Gd<Node>, b: &Gd<Node>) -> bool {
    lineage(a).last() == lineage(b).last()
}

/// Empty if there is none.
pub fn path_between(from: &Gd<Node>, to: &Gd<Node>) -> GString {
    if are_in_one_tree(from, to) { GString::from(&from.get_path_to(to)) } else { GString::new() }
}

pub fn follow(from: &Gd<Node>, path: &GString) -> Option<Gd<Node>> {
    from.get_node_or_null(&NodePath::from(path))
}

pub fn node_of(id: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id).ok()
}

/// False for a node that the editor has deleted, and keeps only for its history.
pub fn is_present(node: &Gd<Node>, target: &Gd<Node>) -> bool {
    node.is_inside_tree() || !target.is_inside_tree()
}
