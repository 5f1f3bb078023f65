//! The target's layers: those that it has, and those that a painter adds.

use std::rc::Rc;

use dungeon_core::{Result, invalid};
use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::art::Art;
use crate::nodes::paths::node_of;
use crate::nodes::spawner::home::{EditState, Home};
use crate::property::{Guarded, describe};

/// The target's layer for each of the art's, if it has one.
pub fn existing(target: &Gd<Node2D>, art: &Art) -> Result<Vec<Option<Gd<TileMapLayer>>>> {
    let find = |index: usize| {
        let name = &art.layers[index].name;
        let Some(child) = target.get_node_or_null(name) else { return Ok(None) };
        match child.try_cast::<TileMapLayer>() {
            Ok(layer) if art.suits(index, layer.get_tile_set()) => Ok(Some(layer)),
            Ok(_) => invalid!(
                "target has a layer {name} without the sample's TileSet; give it that, or delete it to have it made anew."
            ),
            Err(other) => invalid!(
                "target has a child {name} that is {}; rename it, since the samples have a layer of that name.",
                describe(&other.to_variant())
            ),
        }
    };
    (0..art.layers.len()).map(find).collect()
}

/// The layers that a painter has added since its scene was opened, so that undo can take them back.
#[derive(Clone, Default)]
pub struct Added(Rc<Guarded<Vec<InstanceId>>>);

impl Added {
    /// Adds the missing layers, each after the one below it.
    pub fn complete(
        &self,
        painter: &Gd<Node>,
        target: &Gd<Node2D>,
        art: &Art,
    ) -> Result<Vec<Gd<TileMapLayer>>> {
        let mut parent = target.clone().upcast::<Node>();
        let mut layers = Vec::<Gd<TileMapLayer>>::new();
        for (model, found) in art.layers.iter().zip(existing(target, art)?) {
            let place = layers.last().map_or(0, |below| below.get_index() + 1);
            layers.push(found.unwrap_or_else(|| {
                let mut layer = model.make();
                parent.add_child(&layer);
                parent.move_child(&layer, place);
                layer.set_owner(Home::of(painter, &parent, &EditState::default()).owner.as_ref());
                self.0.update(|added| added.push(layer.instance_id()));
                layer
            }));
        }
        Ok(layers)
    }

    pub fn nodes(&self) -> Vec<Gd<Node>> {
        self.0
            .get()
            .into_iter()
            .filter_map(node_of)
            .filter(|it| it.get_parent().is_some())
            .collect()
    }

    /// For each: itself, its parent, its place there and its owner.
    pub fn snapshot(&self) -> VarArray {
        let entry = |node: &Gd<Node>| {
            varray![
                node,
                &node.get_parent().to_variant(),
                node.get_index(),
                &node.get_owner().to_variant()
            ]
            .to_variant()
        };
        self.nodes().iter().map(entry).collect()
    }

    pub fn restore(&self, snapshot: &VarArray) {
        let entries: Vec<VarArray> =
            snapshot.iter_shared().filter_map(|it| it.try_to().ok()).collect();
        let node_at = |entry: &VarArray, index: usize| entry.get(index)?.try_to::<Gd<Node>>().ok();
        let wanted: Vec<Gd<Node>> = entries.iter().filter_map(|entry| node_at(entry, 0)).collect();
        for node in self.nodes().iter().filter(|node| !wanted.contains(node)) {
            if let Some(mut parent) = node.get_parent() {
                parent.remove_child(node);
            }
        }
        for entry in &entries {
            if let Some((mut node, mut parent)) = node_at(entry, 0).zip(node_at(entry, 1))
                && node.get_parent().is_none()
            {
                parent.add_child(&node);
                let place = entry.get(2).and_then(|it| it.try_to::<i32>().ok()).unwrap_or(0);
                let last = parent.get_child_count() - 1;
                parent.move_child(&node, place.min(last));
                node.set_owner(node_at(entry, 3).as_ref());
            }
        }
        self.0.set(wanted.iter().map(Gd::instance_id).collect());
    }
}
