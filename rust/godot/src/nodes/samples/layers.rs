//! The target's layers: those that it has, and those that a painter adds.

use std::rc::Rc;

use dungeon_core::{Result, invalid};
use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::art::Art;
use super::tile_sets::{Origin, has_tile, is_built_in, look_alike};
use crate::nodes::paths::node_of;
use crate::nodes::spawner::home::{EditState, Home};
use crate::property::{Guarded, describe};

/// Where one of the art's layers is painted.
pub enum Place {
    Existing(Gd<TileMapLayer>),
    /// With the name to give it.
    Missing(String),
}

/// One for each of the art's layers.
pub fn places(target: &Gd<Node2D>, art: &Art) -> Result<Vec<Place>> {
    (0..art.layers.len()).map(|index| place_of(target, art, index)).collect()
}

/// A layer that was made for other samples stays as it is, since it may hold another painter's
/// tiles or the user's. These samples then get a layer of their own, with a number after its name.
fn place_of(target: &Gd<Node2D>, art: &Art, index: usize) -> Result<Place> {
    let plain_name = &art.layers[index].name;
    let mut name = plain_name.clone();
    // Each round finds another child, so the names run out.
    let mut number = 1;
    while let Some(child) = target.get_node_or_null(&name) {
        match child.try_cast::<TileMapLayer>() {
            Ok(layer) if suits(&layer, art, index) => return Ok(Place::Existing(layer)),
            Ok(layer) if Origin::noted_on(&layer).is_some() => {}
            Ok(_) => {
                return invalid!(
                    "target has a layer {name} without the sample's TileSet; give it that, or delete it to have it made anew."
                );
            }
            Err(other) => {
                return invalid!(
                    "target has a child {name} that is {}; rename it, since the samples have a layer of that name.",
                    describe(&other.to_variant())
                );
            }
        }
        number += 1;
        name = format!("{plain_name} ({number})");
    }
    Ok(Place::Missing(name))
}

/// Whether the samples' tiles mean the same on this layer, or will once it follows their TileSet.
fn suits(layer: &Gd<TileMapLayer>, art: &Art, index: usize) -> bool {
    let (Some(wanted), Some(own)) = (&art.layers[index].tile_set, layer.get_tile_set()) else {
        return false;
    };
    if *wanted == own {
        return true;
    }
    if !is_built_in(wanted) {
        return false;
    }
    let Some((noted, origin)) = Origin::noted_on(layer).zip(art.origin(index)) else {
        return look_alike(wanted, &own, art.tiles_on(index));
    };
    if noted.digest == origin.digest {
        // The user may have changed the layer's copy, and keeps that while it has the tiles.
        origin.digest != 0 && art.tiles_on(index).all(|tile| has_tile(&own, tile))
    } else {
        noted.path == origin.path
    }
}

/// A saved scene has only a copy of a sample's built-in TileSet, which later edits do not reach.
fn follow_tile_set(layer: &mut Gd<TileMapLayer>, art: &Art, index: usize) {
    if let Some((noted, origin)) = Origin::noted_on(layer).zip(art.origin(index))
        && noted != *origin
    {
        if noted.digest != origin.digest {
            layer.set_tile_set(art.layers[index].tile_set.as_ref());
        }
        origin.note_on(layer);
    }
}

/// What the painted layers will lack of the samples'.
pub fn warnings(places: &[Place], art: &Art) -> Vec<String> {
    let mut warnings = Vec::new();
    for (place, model) in places.iter().zip(&art.layers) {
        let name = &model.name;
        if let Some(reference) = &model.lost_reference {
            warnings.push(format!(
                "samples has a layer {name} whose {reference} needs other nodes of its scene, which are \
                 not copied; set that up on the target's layer, and remove it from the sample's."
            ));
        }
        if let Place::Existing(layer) = place
            && let Some(lack) = model.lack_of(layer)
        {
            warnings.push(format!(
                "target has a layer {} without the {lack} of the sample's; give it that, or delete it \
                 to have it made anew.",
                layer.get_name()
            ));
        }
    }
    warnings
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
        for (index, place) in places(target, art)?.into_iter().enumerate() {
            let name = match place {
                Place::Existing(mut layer) => {
                    follow_tile_set(&mut layer, art, index);
                    layers.push(layer);
                    continue;
                }
                Place::Missing(name) => name,
            };
            let mut layer = art.layers[index].make();
            layer.set_name(&name);
            if let Some(origin) = art.origin(index) {
                origin.note_on(&mut layer);
            }
            parent.add_child(&layer);
            layers.push(layer.clone());
            // Its script has run by now, and may have done anything.
            if !parent.is_instance_valid() || !layers.iter().all(Gd::is_instance_valid) {
                return invalid!("samples has a script on {name} that frees the target's layers.");
            }
            let below = index.checked_sub(1).map(|below| &layers[below]);
            parent.move_child(&layer, below.map_or(0, |below| below.get_index() + 1));
            layer.set_owner(Home::of(painter, &parent, &EditState::default()).owner.as_ref());
            self.0.update(|added| added.push(layer.instance_id()));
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
