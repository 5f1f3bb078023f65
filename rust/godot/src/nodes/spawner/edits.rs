//! What a user has done to a spawned node: all that a scene would save of it, and that a fresh
//! instance lacks. Nothing is noted while spawning, so a game that never asks pays nothing.

use std::collections::{BTreeSet, HashMap};

use godot::classes::ClassDb;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::home::packed;
use super::labels::is_label;
use super::roster::{SpawnedNode, with_owned};
use super::stored::Comparison;
use super::{parts, pose};
use crate::nodes::paths::path_between;

/// The spawner sets these on a scene's root, and its pose tells whether they have changed since.
const PLACEMENT: [&str; 5] = ["position", "rotation", "scale", "skew", "transform"];

/// Each node that painting again would replace, with what was done to it.
pub fn find(members: &[SpawnedNode]) -> Vec<(Gd<Node>, String)> {
    let mut fresh_by_path: HashMap<GString, Option<Gd<Node>>> = HashMap::new();
    let mut edits = Vec::new();
    for member in members.iter().filter(|member| !member.is_kept()) {
        let Some(node) = member.node() else { continue };
        let fresh = fresh_by_path.entry(node.get_scene_file_path()).or_insert_with_key(instantiate);
        if let Some(edit) = edit_of(&node, member.pose, fresh.as_ref()) {
            edits.push((node, edit));
        }
    }
    for fresh in fresh_by_path.into_values().flatten() {
        fresh.free();
    }
    edits
}

fn instantiate(path: &GString) -> Option<Gd<Node>> {
    if path.is_empty() {
        return None;
    }
    try_load::<PackedScene>(path).ok()?.instantiate()
}

/// `fresh` is None for a scene that has no file to compare with.
fn edit_of(root: &Gd<Node>, spawned_pose: i32, fresh: Option<&Gd<Node>>) -> Option<String> {
    if pose::fingerprint(root) != spawned_pose {
        return Some("was moved".into());
    }
    for child in with_owned(root).iter().skip(1) {
        if !parts::is_made_here(child) {
            return Some("was given children".into());
        }
        if let Some(edit) = difference_from_blank(child) {
            return Some(format!("has a child {} that {edit}", root.get_path_to(child)));
        }
    }
    if parts::is_made_here(root) {
        return difference_from_blank(root);
    }
    let fresh = fresh?;
    if let Some(edit) = difference(root, fresh, true) {
        return Some(edit);
    }
    // A scene saves nothing of an instance's children unless they are editable.
    let scene = root.get_owner()?;
    for child in root.find_children_ex("*").owned(false).done().iter_shared() {
        if child.get_owner().is_some_and(|instance| scene.is_editable_instance(&instance)) {
            let path = root.get_path_to(&child);
            let edit = match fresh.get_node_or_null(&path) {
                Some(original) => difference(&child, &original, false),
                None => Some("is new".into()),
            };
            if let Some(edit) = edit {
                return Some(format!("has a child {path} that {edit}"));
            }
        }
    }
    None
}

fn difference_from_blank(node: &Gd<Node>) -> Option<String> {
    let blank = ClassDb::singleton().instantiate(&StringName::from(&node.get_class()));
    let blank = blank.try_to::<Gd<Node>>().ok()?;
    let edit = difference(node, &blank, true);
    blank.free();
    edit
}

fn difference(node: &Gd<Node>, fresh: &Gd<Node>, is_root: bool) -> Option<String> {
    // First, since another script brings other properties.
    if node.get_script() != fresh.get_script() {
        return Some("has another script".into());
    }
    let is_ours = |name: &str| {
        PLACEMENT.contains(&name) || is_label(node, name) || parts::is_as_given(node, name)
    };
    let property = Comparison::new(node, fresh).changed_property(|name| is_root && is_ours(name));
    if let Some(property) = property {
        return Some(match property.strip_prefix("metadata/") {
            Some(name) => format!("has other metadata {name}"),
            None => format!("has another {property}"),
        });
    }
    if let Some(group) = added_group(node, fresh) {
        return Some(format!("was added to the group {group}"));
    }
    let connections = saved_connections(node);
    if connections.is_empty() {
        return None;
    }
    let originals = saved_connections(fresh);
    let (signal, _) = connections.difference(&originals).next()?;
    Some(format!("was connected to the signal {signal}"))
}

fn added_group(node: &Gd<Node>, fresh: &Gd<Node>) -> Option<GString> {
    let mut added: Vec<GString> = Vec::new();
    for group in node.get_groups().iter_shared() {
        // The engine's own groups start with an underscore.
        if !group.begins_with("_") && !fresh.is_in_group(&group) {
            added.push(GString::from(&group));
        }
    }
    if added.is_empty() {
        return None;
    }
    // Only packing tells a group that is saved from one that a script joined for this run.
    let saved = packed(node).get_state()?.get_node_groups(0);
    added.into_iter().find(|group| saved.contains(group))
}

/// Those from the node and those to it: each signal's name, and the rest of the connection as text.
fn saved_connections(node: &Gd<Node>) -> BTreeSet<(String, String)> {
    let mut connections: Vec<VarDictionary> =
        node.get_incoming_connections().iter_shared().collect();
    for signal in node.get_signal_list().iter_shared() {
        let name = signal.get_or_nil("name").to_string();
        connections.extend(node.get_signal_connection_list(&name).iter_shared());
    }
    let mut saved = BTreeSet::new();
    for connection in connections {
        let flags = connection.get_or_nil("flags").try_to::<u32>().unwrap_or(0);
        if u64::from(flags) & ConnectFlags::PERSIST.ord() != 0
            && let Ok(signal) = connection.get_or_nil("signal").try_to::<Signal>()
            && let Ok(callable) = connection.get_or_nil("callable").try_to::<Callable>()
            && let Some(source) = signal.object().and_then(|it| it.try_cast::<Node>().ok())
            && let Some(target) = callable.object().and_then(|it| it.try_cast::<Node>().ok())
        {
            let source = path_between(node, &source);
            let target = path_between(node, &target);
            let method = callable.method_name().unwrap_or_default();
            saved.insert((signal.name().to_string(), format!("{source}:{target}:{method}")));
        }
    }
    saved
}
