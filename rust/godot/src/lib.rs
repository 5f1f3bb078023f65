//! The Godot classes. They convert, call the core and paint; they hold no algorithm.
//!
//! Doc comments on classes and their members are the editor's F1 help.

mod convert;
mod editor;
mod generator;
mod job;
mod nodes;
mod property;
mod result;
mod settings;

// The engine's entry point is an unsafe trait.
#[allow(unsafe_code)]
mod entry {
    use godot::init::{ExtensionLibrary, InitStage, gdextension};

    struct DungeonExtension;

    #[gdextension]
    unsafe impl ExtensionLibrary for DungeonExtension {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::job::stop_all();
            }
        }
    }
}
