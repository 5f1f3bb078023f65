//! Emits `level_started` once the scene's scripts are ready for it.

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::init::is_main_thread;
use godot::prelude::*;

use crate::editor::undo::Action;
use crate::property::Guarded;

#[derive(Default)]
pub struct LevelStartedSignal {
    /// There is a level that the game has not been told of.
    is_pending: Guarded<bool>,
    is_queued: Guarded<bool>,
    last_frame: Guarded<Option<u64>>,
}

impl LevelStartedSignal {
    pub fn note_new_level(&self, builder: &Gd<Node>) {
        self.is_pending.set(true);
        self.queue(builder);
    }

    /// Has the builder's `_announce` called, if a level is pending.
    pub fn queue(&self, builder: &Gd<Node>) {
        let is_in_a_game = is_main_thread() && builder.is_inside_tree() && !Action::is_recorded();
        if !self.is_pending.get() || !is_in_a_game || self.is_queued.replace(true) {
            return;
        }
        let announce = builder.callable("_announce");
        // Once a frame, or a handler that regenerates would never let the frame end.
        if self.last_frame.get() == Some(Engine::singleton().get_process_frames()) {
            builder.get_tree().connect_flags("process_frame", &announce, ConnectFlags::ONE_SHOT);
        } else {
            announce.call_deferred(&[]);
        }
    }

    /// A builder that is busy has no whole level, and queues the signal again when it is done.
    pub fn announce(&self, builder: &mut Gd<Node>, is_busy: bool) {
        self.is_queued.set(false);
        if is_busy || !self.is_pending.take() {
            return;
        }
        self.last_frame.set(Some(Engine::singleton().get_process_frames()));
        // A saved level is decoded on first use, which a scene with no listener is spared.
        if builder.has_connections("level_started") {
            let dungeon = builder.get("dungeon");
            if !dungeon.is_nil() {
                builder.emit_signal("level_started", &[dungeon]);
            }
        }
    }
}
