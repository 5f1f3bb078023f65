//! A spawner's nodes as one value, which undo and redo set.

use godot::prelude::*;

use super::roster::{Roster, SpawnedNode, take_out, with_owned};
use crate::nodes::paths::node_of;

/// For each node: itself, its parent, name and pose as spawned, whether it is current, and the
/// owners of it and of what the user has put below it.
pub fn snapshot(roster: &Roster) -> VarArray {
    let entry = |member: &SpawnedNode| {
        let node = member.node()?;
        let owned = with_owned(&node).into_iter();
        let owners: VarArray =
            owned.flat_map(|it| [it.to_variant(), it.get_owner().to_variant()]).collect();
        let parent = member.parent.and_then(node_of).to_variant();
        Some(
            varray![&node, &parent, &member.name, member.pose, member.is_current, &owners]
                .to_variant(),
        )
    };
    roster.members().iter().filter_map(entry).collect()
}

pub fn restore(roster: &Roster, snapshot: &VarArray) {
    let entries: Vec<(SpawnedNode, VarArray)> =
        snapshot.iter_shared().filter_map(read_entry).collect();
    let wanted: std::collections::HashSet<InstanceId> =
        entries.iter().map(|(it, _)| it.id).collect();
    let leaving = roster.members().into_iter().filter(|it| !wanted.contains(&it.id));
    leaving.rev().filter_map(|member| member.node()).for_each(|node| take_out(&node));

    for (member, owners) in &entries {
        if member.node().is_none()
            && let Some((node, mut parent)) =
                node_of(member.id).zip(member.parent.and_then(node_of))
        {
            parent.add_child_ex(&node).force_readable_name(true).done();
            let nodes: Vec<Option<Gd<Node>>> =
                owners.iter_shared().map(|it| it.try_to().ok()).collect();
            for pair in nodes.chunks(2) {
                if let [Some(node), Some(owner)] = pair
                    && owner.is_ancestor_of(node)
                {
                    node.clone().set_owner(owner);
                }
            }
        }
    }
    roster.write(entries.into_iter().map(|(member, _)| member).collect());
}

fn read_entry(entry: Variant) -> Option<(SpawnedNode, VarArray)> {
    let entry: VarArray = entry.try_to().ok()?;
    let id = |index: usize| Some(entry.get(index)?.try_to::<Gd<Node>>().ok()?.instance_id());
    let member = SpawnedNode {
        id: id(0)?,
        parent: id(1),
        name: entry.get(2)?.try_to().ok()?,
        pose: entry.get(3)?.try_to().ok()?,
        is_current: entry.get(4)?.booleanize(),
    };
    Some((member, entry.get(5)?.try_to().ok()?))
}
