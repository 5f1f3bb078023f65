//! What a user has done to a spawned node.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::labels::{LOCK, was_given};
use super::pose;
use super::roster::{SpawnedNode, with_owned};

/// The spawner sets these itself.
const PLACEMENT: [&str; 6] = ["position", "rotation", "scale", "skew", "transform", LOCK];

/// Each node that painting again would replace, with what was done to it.
pub fn find(members: &[SpawnedNode]) -> Vec<(Gd<Node>, String)> {
    let edit = |member: &SpawnedNode| {
        let node = member.node().filter(|_| !member.is_kept())?;
        let edit = if pose::fingerprint(&node) != member.pose {
            "was moved".into()
        } else if with_owned(&node).len() > 1 {
            "was given children".into()
        } else {
            format!("has another {}", changed_property(&node)?)
        };
        Some((node, edit))
    };
    members.iter().filter_map(edit).collect()
}

/// Resources are left out, since one that is local to its scene is another in each instance.
fn changed_property(node: &Gd<Node>) -> Option<String> {
    let path = node.get_scene_file_path();
    if path.is_empty() {
        return None;
    }
    let fresh = try_load::<PackedScene>(&path).ok()?.instantiate()?;
    let differs = |property: VarDictionary| {
        let name = property.get_or_nil("name").to_string();
        let usage = property.get_or_nil("usage").try_to().unwrap_or(PropertyUsageFlags::NONE);
        let value = node.get(&name);
        let counts = usage.is_set(PropertyUsageFlags::STORAGE)
            && !PLACEMENT.contains(&name.as_str())
            && !was_given(node, &name)
            && !matches!(
                value.get_type(),
                VariantType::OBJECT | VariantType::ARRAY | VariantType::DICTIONARY
            );
        (counts && value != fresh.get(&name)).then_some(name)
    };
    let changed = fresh.get_property_list().iter_shared().find_map(differs);
    fresh.free();
    changed
}
