//! Which nodes are a spawner's. It holds the nodes themselves; names are only how a scene saves them.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use parking_lot::Mutex;

use super::labels::{KEEP, KIND};
use super::pose;
use crate::nodes::painter::SavedStateKind;
use crate::nodes::paths::{follow, is_present, node_of, path_between};
use crate::property::Guarded;

/// Each node's spawner, so that a duplicate does not take its original's.
static SPAWNERS: Mutex<BTreeMap<InstanceId, InstanceId>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub struct SpawnedNode {
    pub id: InstanceId,
    /// Its name, parent and pose as it was spawned. A node that was saved as kept has no parent.
    pub name: StringName,
    pub parent: Option<InstanceId>,
    pub pose: i32,
    /// False for a kept node that has no place in the painted level.
    pub is_current: bool,
}

impl SpawnedNode {
    pub fn new(node: &Gd<Node>) -> Self {
        let (name, parent) = (node.get_name(), node.get_parent().map(|it| it.instance_id()));
        Self {
            id: node.instance_id(),
            name,
            parent,
            pose: pose::fingerprint(node),
            is_current: true,
        }
    }

    /// None once it is freed, or out of the scene.
    pub fn node(&self) -> Option<Gd<Node>> {
        node_of(self.id).filter(|node| node.get_parent().is_some())
    }

    /// The user has made it theirs.
    pub fn is_kept(&self) -> bool {
        self.node().is_some_and(|node| {
            node.get_name() != self.name
                || node.get_parent().map(|it| it.instance_id()) != self.parent
                || (node.has_meta(KEEP) && node.get_meta(KEEP).booleanize())
        })
    }
}

/// A roster as a scene holds it.
#[derive(Clone, Default)]
pub struct Saved {
    /// Of the nodes that are not kept.
    pub names: PackedStringArray,
    /// The path to their parent, their poses, and the paths of the kept nodes that are current and
    /// of those that are not. The first release saved none of it.
    pub details: VarArray,
}

impl Saved {
    fn detail<T: FromGodot + Default>(&self, index: usize) -> T {
        self.details.get(index).and_then(|it| it.try_to().ok()).unwrap_or_default()
    }

    fn members(
        &self,
        spawner: &Gd<Node>,
        fallback: &dyn Fn() -> Option<Gd<Node>>,
    ) -> Vec<SpawnedNode> {
        let is_spawned = |node: &Gd<Node>| node.has_meta(KIND);
        let (poses, mut members) = (self.detail::<PackedInt32Array>(1), Vec::new());
        if let Some(parent) = follow(spawner, &self.detail(0)).or_else(fallback) {
            for (index, name) in self.names.as_slice().iter().enumerate() {
                if let Some(node) = follow(&parent, name).filter(is_spawned) {
                    let member = SpawnedNode::new(&node);
                    members.push(SpawnedNode {
                        pose: poses.get(index).unwrap_or(member.pose),
                        ..member
                    });
                }
            }
        }
        for (index, is_current) in [(2, true), (3, false)] {
            for path in self.detail::<PackedStringArray>(index).as_slice() {
                if let Some(node) = follow(spawner, path).filter(is_spawned) {
                    // One that is kept by its metadata becomes the spawner's again without it.
                    let member = SpawnedNode::new(&node);
                    let parent = member.parent.filter(|_| member.is_kept());
                    members.push(SpawnedNode { parent, is_current, ..member });
                }
            }
        }
        members
    }
}

/// A spawner and its running work share one.
#[derive(Clone, Default)]
pub struct Roster(Rc<State>);

#[derive(Default)]
struct State {
    spawner: Guarded<Option<InstanceId>>,
    members: Guarded<Vec<SpawnedNode>>,
    /// As loaded, until the nodes can be looked up.
    unread: Guarded<Option<Saved>>,
    /// The details that came with the last names.
    base_details: Guarded<VarArray>,
    is_copy: Guarded<bool>,
}

impl Drop for State {
    fn drop(&mut self) {
        let mut spawners = SPAWNERS.lock();
        for member in self.members.take() {
            if spawners.get(&member.id).copied() == self.spawner.get() {
                spawners.remove(&member.id);
            }
        }
    }
}

impl Roster {
    pub fn load_details(&self, details: VarArray) {
        self.0.unread.update(|unread| unread.get_or_insert_default().details = details);
    }

    /// Names that replace others come from an inherited scene, or from one with editable children.
    /// The base's nodes that they leave out would be leftovers, so they go before they are ready.
    pub fn load_names(
        &self,
        names: PackedStringArray,
        spawner: &Gd<Node>,
        fallback: &dyn Fn() -> Option<Gd<Node>>,
    ) {
        let before = self.0.unread.take().unwrap_or_default();
        let saved = Saved { names, details: before.details };
        let base = Saved {
            names: before.names,
            details: self.0.base_details.replace(saved.details.clone()),
        };
        if !base.names.is_empty() {
            let staying: Vec<InstanceId> =
                saved.members(spawner, fallback).iter().map(|it| it.id).collect();
            let members = base.members(spawner, fallback);
            let leftovers = members.iter().filter(|it| !it.is_kept() && !staying.contains(&it.id));
            for mut node in leftovers.filter_map(SpawnedNode::node) {
                take_out(&node);
                node.queue_free();
            }
        }
        self.0.unread.set(Some(saved));
    }

    /// Looks up the nodes that were loaded. `fallback` finds their parent if its path does not.
    pub fn open(&self, spawner: &Gd<Node>, fallback: &dyn Fn() -> Option<Gd<Node>>) {
        self.0.spawner.set(Some(spawner.instance_id()));
        let Some(saved) = self.0.unread.take() else { return };
        let mut members = saved.members(spawner, fallback);
        let is_taken = |member: &SpawnedNode| {
            let other = SPAWNERS.lock().get(&member.id).copied().and_then(node_of);
            other
                .zip(member.node())
                .is_some_and(|(other, node)| other != *spawner && is_present(&other, &node))
        };
        let found = members.len();
        members.retain(|member| !is_taken(member));
        self.write(members);
        self.0.is_copy.set(found > 0 && self.members().is_empty());
    }

    pub fn save(&self, spawner: &Gd<Node>) -> Saved {
        if let Some(unread) = self.0.unread.get() {
            return unread;
        }
        let (mut names, mut poses, mut parent) =
            (PackedStringArray::new(), PackedInt32Array::new(), None);
        let mut kept = [PackedStringArray::new(), PackedStringArray::new()];
        for member in self.members() {
            let Some(node) = member.node() else { continue };
            if member.is_kept() {
                kept[usize::from(!member.is_current)].push(&path_between(spawner, &node));
            } else {
                names.push(&GString::from(&member.name));
                poses.push(member.pose);
                parent = node.get_parent();
            }
        }
        if names.is_empty() && kept.iter().all(PackedStringArray::is_empty) {
            return Saved::default();
        }
        let path = parent.map(|parent| path_between(spawner, &parent)).unwrap_or_default();
        Saved { names, details: varray![&path, &poses, &kept[0], &kept[1]] }
    }

    pub fn saved_state(&self) -> SavedStateKind {
        if self.0.is_copy.get() {
            SavedStateKind::Copied
        } else if self.0.members.update(|members| members.is_empty()) {
            SavedStateKind::Nothing
        } else {
            SavedStateKind::Own
        }
    }

    pub fn members(&self) -> Vec<SpawnedNode> {
        self.0.members.get()
    }

    /// The nodes of the painted level.
    pub fn current(&self) -> Vec<Gd<Node>> {
        self.members()
            .iter()
            .filter(|member| member.is_current)
            .filter_map(SpawnedNode::node)
            .collect()
    }

    pub fn write(&self, members: Vec<SpawnedNode>) {
        let mut spawners = SPAWNERS.lock();
        for old in self.0.members.take() {
            spawners.remove(&old.id);
        }
        drop(spawners);
        members.into_iter().for_each(|member| self.add(member));
        self.0.is_copy.set(false);
    }

    pub fn set_current(&self, kept: InstanceId) {
        self.0.members.update(|members| {
            members.iter_mut().filter(|it| it.id == kept).for_each(|it| it.is_current = true);
        });
    }

    pub fn add(&self, member: SpawnedNode) {
        if let Some(spawner) = self.0.spawner.get() {
            SPAWNERS.lock().insert(member.id, spawner);
        }
        self.0.members.update(|members| members.push(member));
    }
}

pub fn take_out(node: &Gd<Node>) {
    if let Some(mut parent) = node.get_parent() {
        parent.remove_child(node);
    }
}

/// A node and all below it that the same scene owns.
pub fn with_owned(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let below = root.find_children_ex("*").owned(false).done();
    let is_own = |node: &Gd<Node>| {
        node.get_owner().is_some_and(|owner| owner != *root && !root.is_ancestor_of(&owner))
    };
    [root.clone()].into_iter().chain(below.iter_shared().filter(is_own)).collect()
}
