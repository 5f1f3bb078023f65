//! A spawner's nodes as one value, which undo and redo set.

use std::collections::HashSet;

use godot::prelude::*;

use super::roster::{Roster, SpawnedNode, take_out, with_owned};
use crate::nodes::paths::node_of;
use crate::nodes::saved::entry;

/// For each node: itself, the other fields of its `SpawnedNode`, and in pairs, the owners of it and
/// of what the user has put below it. A node loses those when it leaves the tree.
pub fn snapshot(roster: &Roster) -> VarArray {
    let mut snapshot = VarArray::new();
    for member in roster.members() {
        let Some(node) = member.node() else { continue };
        let mut owners = VarArray::new();
        for owned in with_owned(&node) {
            owners.push(&owned.to_variant());
            owners.push(&owned.get_owner().to_variant());
        }
        let parent = member.parent.and_then(node_of).to_variant();
        let SpawnedNode { name, pose, is_current, was_saved_as_kept, .. } = member;
        let record = varray![&node, &parent, &name, pose, is_current, was_saved_as_kept, &owners];
        snapshot.push(&record.to_variant());
    }
    snapshot
}

pub fn restore(roster: &Roster, snapshot: &VarArray) {
    let records: Vec<(SpawnedNode, VarArray)> = snapshot.iter_shared().filter_map(read).collect();
    let wanted: HashSet<InstanceId> = records.iter().map(|(member, _)| member.id).collect();
    // These go first, so that those which come back find their names free.
    for member in roster.members().iter().rev().filter(|it| !wanted.contains(&it.id)) {
        if let Some(node) = member.node() {
            take_out(&node);
        }
    }
    for (member, owners) in &records {
        if member.node().is_none()
            && !member.was_saved_as_kept
            && let Some(node) = node_of(member.id)
            && let Some(mut parent) = member.parent.and_then(node_of)
        {
            parent.add_child_ex(&node).force_readable_name(true).done();
            restore_owners(owners);
        }
    }
    roster.write(records.into_iter().map(|(member, _)| member).collect());
}

fn restore_owners(pairs: &VarArray) {
    for index in (0..pairs.len()).step_by(2) {
        if let Some(mut node) = entry::<Gd<Node>>(pairs, index)
            && let Some(owner) = entry::<Gd<Node>>(pairs, index + 1)
            && owner.is_ancestor_of(&node)
        {
            node.set_owner(&owner);
        }
    }
}

fn read(record: Variant) -> Option<(SpawnedNode, VarArray)> {
    let record: VarArray = record.try_to().ok()?;
    let member = SpawnedNode {
        id: entry::<Gd<Node>>(&record, 0)?.instance_id(),
        parent: entry::<Gd<Node>>(&record, 1).map(|parent| parent.instance_id()),
        name: entry(&record, 2)?,
        pose: entry(&record, 3)?,
        is_current: entry(&record, 4)?,
        was_saved_as_kept: entry(&record, 5)?,
    };
    Some((member, entry(&record, 6)?))
}
