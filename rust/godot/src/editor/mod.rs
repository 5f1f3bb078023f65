//! What runs only in the editor.

pub mod charts;
pub mod undo;

use godot::classes::{EditorPlugin, IEditorPlugin, ProjectSettings, ResourceLoader, Script};
use godot::prelude::*;

/// Starts the workbench, which is GDScript, so that nobody has to enable a plugin.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct DungeonEditorPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for DungeonEditorPlugin {
    fn enter_tree(&mut self) {
        let path = addon_folder().path_join("editor/workbench.gd");
        let is_installed = ResourceLoader::singleton().exists(&path);
        let script = is_installed.then(|| try_load::<Script>(&path).ok()).flatten();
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

/// Wherever the user has put it. The library lies in its `bin/`.
#[allow(unsafe_code)]
fn addon_folder() -> GString {
    // SAFETY: the library is loaded, and the engine constructs the string that it is given.
    let library = unsafe {
        GString::new_with_string_uninit(|path| {
            godot::sys::interface_fn!(get_library_path)(godot::sys::get_library(), path);
        })
    };
    ProjectSettings::singleton().localize_path(&library.get_base_dir().get_base_dir())
}
