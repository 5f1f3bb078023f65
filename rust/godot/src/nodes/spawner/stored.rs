//! Compares two nodes by the values that a scene would store for them.

use std::collections::HashSet;

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::nodes::paths::path_between;

/// Containers may hold themselves.
const MAX_DEPTH: usize = 32;

pub struct Comparison {
    nodes: [Gd<Node>; 2],
    /// The pairs of resources that have been entered, since a resource may lead back to itself.
    entered: HashSet<[InstanceId; 2]>,
}

impl Comparison {
    pub fn new(a: &Gd<Node>, b: &Gd<Node>) -> Self {
        Self { nodes: [a.clone(), b.clone()], entered: HashSet::new() }
    }

    /// The first stored property in which the nodes differ. Metadata is among them.
    pub fn changed_property(&mut self, is_ignored: impl Fn(&str) -> bool) -> Option<String> {
        let [a, b] = self.nodes.clone().map(Gd::upcast::<Object>);
        let mut names = stored_names(&a, &b).into_iter().filter(|name| !is_ignored(name));
        names.find(|name| !self.are_equal(&a.get(name), &b.get(name), 0))
    }

    fn are_equal(&mut self, a: &Variant, b: &Variant, depth: usize) -> bool {
        // What cannot be compared to its end counts as changed, so that the editor asks.
        if depth > MAX_DEPTH {
            return false;
        }
        match (a.get_type(), b.get_type()) {
            (VariantType::OBJECT, VariantType::OBJECT) => a == b || self.are_alike(a, b, depth),
            (VariantType::ARRAY, VariantType::ARRAY) => {
                let a = a.to::<AnyArray>();
                let b = b.to::<AnyArray>();
                let mut pairs = a.iter_shared().zip(b.iter_shared());
                a.len() == b.len() && pairs.all(|(a, b)| self.are_equal(&a, &b, depth + 1))
            }
            // A file has its entries in another order, so they are paired by key.
            (VariantType::DICTIONARY, VariantType::DICTIONARY) => {
                let a = a.to::<AnyDictionary>();
                let b = b.to::<AnyDictionary>();
                a.len() == b.len()
                    && a.iter_shared().all(|(key, value)| {
                        b.get(&key).is_some_and(|other| self.are_equal(&value, &other, depth + 1))
                    })
            }
            // NaN differs from itself, but its hash does not.
            (first, second) => a == b || (first == second && a.hash_u32() == b.hash_u32()),
        }
    }

    /// For two objects that are not the same one.
    fn are_alike(&mut self, a: &Variant, b: &Variant, depth: usize) -> bool {
        // A scene stores a node as the path to it.
        if let (Ok(a), Ok(b)) = (a.try_to::<Gd<Node>>(), b.try_to::<Gd<Node>>()) {
            return path_between(&self.nodes[0], &a) == path_between(&self.nodes[1], &b);
        }
        let (Ok(a), Ok(b)) = (a.try_to::<Gd<Resource>>(), b.try_to::<Gd<Resource>>()) else {
            return false;
        };
        // It stores a resource's file by its path. Any other resource goes by its content, since one
        // that is local to its scene is another object in each instance.
        if !a.is_built_in() || !b.is_built_in() {
            return a.get_path() == b.get_path();
        }
        if !self.entered.insert([a.instance_id(), b.instance_id()]) {
            return true;
        }
        let [a, b] = [a, b].map(Gd::upcast::<Object>);
        a.get_class() == b.get_class()
            && stored_names(&a, &b)
                .iter()
                .all(|it| self.are_equal(&a.get(it), &b.get(it), depth + 1))
    }
}

/// Of either object, since each lists only the metadata that it has.
fn stored_names(a: &Gd<Object>, b: &Gd<Object>) -> Vec<String> {
    let mut names = Vec::new();
    for object in [a, b] {
        for property in object.get_property_list().iter_shared() {
            let usage = property.get_or_nil("usage").try_to().unwrap_or(PropertyUsageFlags::NONE);
            if usage.is_set(PropertyUsageFlags::STORAGE) {
                names.push(property.get_or_nil("name").to_string());
            }
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}
