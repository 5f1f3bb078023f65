//! A scene's nodes, made only to be measured.

use dungeon_core::grid::triangles::Triangles;
use dungeon_core::{Result, invalid};
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{Engine, SceneTree, Script, SubViewport};
use godot::init::is_main_thread;
use godot::prelude::*;

use super::geometry::{all_triangles_of, nodes_of, shown_meshes};

/// Frees its nodes when it is dropped.
pub struct SceneInstance {
    pub root: Gd<Node>,
    /// Holds the root while tool scripts need a tree.
    viewport: Option<Gd<SubViewport>>,
}

impl Drop for SceneInstance {
    fn drop(&mut self) {
        if self.root.is_instance_valid() {
            self.root.clone().free();
        }
        if let Some(viewport) = self.viewport.take() {
            viewport.free();
        }
    }
}

impl SceneInstance {
    pub fn of(scene: &Gd<PackedScene>) -> Result<Self> {
        match scene.can_instantiate().then(|| scene.instantiate()).flatten() {
            Some(root) => Ok(Self { root, viewport: None }),
            None => invalid!("scene is empty; assign a saved scene."),
        }
    }

    pub fn in_3d(scene: &Gd<PackedScene>) -> Result<Self> {
        let instance = Self::of(scene)?;
        if !instance.root.is_class("Node3D") {
            return invalid!(
                "scene has a {} as its root; use a Node3D.",
                instance.root.get_class()
            );
        }
        Ok(instance)
    }

    /// The root first.
    pub fn nodes(&self) -> Vec<Gd<Node>> {
        nodes_of(&self.root)
    }

    pub fn has_tool_scripts(&self) -> bool {
        self.nodes().iter().any(|node| node.get_script().is_some_and(|script| script.is_tool()))
    }

    /// Lets tool scripts make their geometry, as they do when the editor opens the scene. That
    /// takes a place in the tree, where the scene has a world of its own and never sees a frame.
    pub fn run_tool_scripts(&mut self) -> Result<()> {
        if !self.has_tool_scripts() {
            return Ok(());
        }
        let Some(mut host) = idle_node() else {
            return invalid!(
                "scene has a tool script, which can run only on the main thread once the scene tree \
                 is ready; use call_deferred."
            );
        };
        // The editor runs no other script, and a game's would act as if play had begun.
        for mut node in self.nodes() {
            let is_idle = |script: Gd<Script>| script.is_tool() || !script.can_instantiate();
            if !node.get_script().is_none_or(is_idle) {
                node.set("script", &Variant::nil());
            }
        }
        let mut viewport = SubViewport::new_alloc();
        viewport.set_use_own_world_3d(true);
        viewport.set_update_mode(UpdateMode::DISABLED);
        viewport.set_process_mode(ProcessMode::DISABLED);
        viewport.add_child(&self.root);
        self.viewport = Some(viewport.clone());
        host.add_child_ex(&viewport).internal(InternalMode::BACK).done();
        if !self.root.is_instance_valid() || !self.root.is_node_ready() {
            return invalid!("scene has a tool script that could not run now; use call_deferred.");
        }
        // A script often replaces what it made last time, which would stay until the frame's end.
        for node in self.nodes().into_iter().skip(1).rev() {
            if node.is_instance_valid() && node.is_queued_for_deletion() {
                node.free();
            }
        }
        Ok(())
    }
}

/// All that a 3D scene shows, in the space that its root is placed in.
pub fn triangles_of_scene(scene: &Gd<PackedScene>) -> Result<Triangles> {
    Ok(Triangles(parts_of_scene(scene)?.into_iter().flat_map(|part| part.0).collect()))
}

/// Like [`triangles_of_scene`], mesh by mesh.
pub fn parts_of_scene(scene: &Gd<PackedScene>) -> Result<Vec<Triangles>> {
    let mut instance = SceneInstance::in_3d(scene)?;
    instance.run_tool_scripts()?;
    shown_meshes(&instance.nodes()).chunks(1).map(all_triangles_of).collect()
}

/// A node takes no child while it sets up its others, as the tree's root does during every
/// `_ready`. The tree's first leaf has no others, and is the first to be ready.
fn idle_node() -> Option<Gd<Node>> {
    if !is_main_thread() {
        return None;
    }
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    let mut node: Gd<Node> = tree.get("root").try_to().ok()?;
    while let Some(child) = node.get_children_ex().include_internal(true).done().front() {
        node = child;
    }
    node.is_inside_tree().then_some(node)
}
