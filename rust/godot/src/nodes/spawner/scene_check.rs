//! Refuses scenes that do not suit the painter, and more nodes than the engine can hold.

use std::collections::HashMap;

use dungeon_core::{Result, invalid};
use godot::classes::ClassDb;
use godot::prelude::*;

use super::requests::{Scenes, SpawnRequest, TEMPLATE, ancestry};
use crate::nodes::limits::MAX_NODES;
use crate::result::Level;

/// Checks the floors of one painting in turn.
#[derive(Default)]
pub struct SceneCheck {
    /// For each scene that has been seen, how many nodes an instance has.
    sizes: HashMap<InstanceId, usize>,
    node_count: usize,
}

impl SceneCheck {
    /// One error names every scene that does not suit.
    pub fn check(
        &mut self,
        scenes: &Scenes,
        level: &Level,
        requests: &[SpawnRequest],
        is_3d: bool,
    ) -> Result<()> {
        let mut faults = Vec::new();
        for request in requests {
            self.node_count += request.fitted.as_ref().map_or(0, |it| it.added_nodes());
            self.node_count += match self.sizes.get(&request.scene.instance_id()) {
                Some(&size) => size,
                None => {
                    if let Some(fault) = root_fault(&request.scene, is_3d) {
                        faults.push(format!("{} {fault}", scenes.property_of(request, level)));
                    }
                    self.size_of(&request.scene)
                }
            };
        }
        if !faults.is_empty() {
            return invalid!("{}", faults.join(" "));
        }
        if self.node_count > MAX_NODES {
            return invalid!(
                "painter would get over {MAX_NODES} spawned nodes, counting those inside each scene, \
                 which is the limit; lower the props' max_per_room, or the settings' width or height."
            );
        }
        Ok(())
    }

    fn size_of(&mut self, scene: &Gd<PackedScene>) -> usize {
        if let Some(&size) = self.sizes.get(&scene.instance_id()) {
            return size;
        }
        // Noted first, so that a scene which holds itself ends the recursion.
        self.sizes.insert(scene.instance_id(), 1);
        let Some(state) = scene.get_state() else { return 1 };
        let mut size = 0;
        for node in 0..state.get_node_count() {
            // An entry with neither a scene nor a type only changes a node that is counted elsewhere.
            size += match state.get_node_instance(node) {
                Some(inner) => self.size_of(&inner),
                None => usize::from(!state.get_node_type(node).is_empty()),
            };
            size = size.min(MAX_NODES + 1);
        }
        self.sizes.insert(scene.instance_id(), size);
        size
    }
}

/// The rest of a sentence that begins with the scene's property.
fn root_fault(scene: &Gd<PackedScene>, is_3d: bool) -> Option<String> {
    let dimension = if is_3d { "3D" } else { "2D" };
    let wanted = format!("Node{dimension}");
    let remedy = format!("assign a scene whose root is a {wanted}");
    match ancestry(scene).map(|state| state.get_node_type(0)).find(|it| !it.is_empty()) {
        Some(class) if ClassDb::singleton().is_parent_class(&class, &wanted) => None,
        Some(class) => {
            Some(format!("has a root of type {class}, but the painter is {dimension}; {remedy}."))
        }
        None => Some(format!("is empty; {remedy}.")),
    }
}

impl Scenes {
    /// Where the user assigned a request's scene. Only errors need it, so requests do not carry it.
    pub fn property_of(&self, request: &SpawnRequest, level: &Level) -> String {
        let kind = request.kind.to_string();
        let scene = Some(request.scene.clone());
        let scenery = level.scenery();
        if kind == TEMPLATE
            && let Some(found) = scenery.each_template().find(|it| it.bind().scene.get().0 == scene)
        {
            return format!(
                "painter cannot place the template \"{}\", whose scene",
                found.bind().name()
            );
        }
        for look in scenery
            .props
            .iter()
            .chain(scenery.furnishings.iter().flatten())
            .filter(|look| look.id == kind)
        {
            let option = look.options.iter().position(|it| {
                it.look
                    .as_ref()
                    .is_some_and(|look| [&look.scene, &look.scene_2d].contains(&&request.scene))
            });
            let property = match option {
                Some(index) => format!("scenes[{index}].scene"),
                None if look.scene == scene => "scene".into(),
                None => continue,
            };
            return format!("painter cannot place the prop rule \"{kind}\", whose {property}");
        }
        if self.markers.iter().any(|(id, own)| *id == kind && *own == scene) {
            return format!("marker_scenes[\"{kind}\"]");
        }
        let typed = match kind.as_str() {
            "door" => self.typed_doors.property_of(&scene),
            "cap" => self.typed_caps.property_of(&scene),
            _ => None,
        };
        if let Some(property) = typed {
            return property;
        }
        if request.fitted.is_some() {
            return format!("prop_scenes has an option \"{kind}\" that");
        }
        match (request.lock, level.gate_at(request.cell)) {
            (Some(_), Some(gate)) => self.lock_choice(level, level.door(gate).kind).property,
            (Some(lock), None) => self.key_choice(&level.locks[lock]).property,
            (None, _) => format!("{kind}_scene"),
        }
    }
}
