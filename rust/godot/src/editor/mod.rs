//! What runs only in the editor.

pub mod charts;
pub mod undo;

use godot::classes::{EditorPlugin, IEditorPlugin, ResourceLoader, Script};
use godot::prelude::*;

const WORKBENCH: &str = "res://addons/dungeon_generator/editor/workbench.gd";

/// Starts the workbench, which is GDScript, so that nobody has to enable a plugin.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct DungeonEditorPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for DungeonEditorPlugin {
    fn enter_tree(&mut self) {
        let is_installed = ResourceLoader::singleton().exists(WORKBENCH);
        let script = is_installed.then(|| try_load::<Script>(WORKBENCH).ok()).flatten();
        if let Some(workbench) =
            script.and_then(|mut script| script.call("new", &[]).try_to::<Gd<Node>>().ok())
        {
            self.base_mut().add_child(&workbench);
        }
    }

    fn exit_tree(&mut self) {
        self.base().get_children().iter_shared().for_each(Gd::free);
    }
}
