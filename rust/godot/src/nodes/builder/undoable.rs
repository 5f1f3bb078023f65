//! Makes one undoable action of all that a builder's painters change.

use godot::init::is_main_thread;
use godot::prelude::*;

use super::build::BuilderState;
use crate::editor::undo::Action;
use crate::nodes::painter::painters_under;

/// Outside the edited scene, or within another action, it only runs `change`.
pub fn run(
    builder: &Gd<Node>,
    state: &BuilderState,
    name: &'static str,
    change: impl FnOnce() -> bool,
) -> bool {
    let is_recorded =
        Action::is_recorded() && is_main_thread() && builder.is_part_of_edited_scene();
    if !is_recorded || state.is_in_action.replace(true) {
        return change();
    }
    let mut action = Action::new(name, builder);
    let painters = painters_under(builder);
    let paints_before = state.paint_count.get();
    action.watch(builder, &["seed", "_painted"]);
    for painter in &painters {
        painter.dyn_bind().begin_action(&mut action);
    }

    let has_succeeded = change();

    // A call that failed halfway has painted too, and its rollback made new nodes.
    let has_painted = state.paint_count.get() != paints_before;
    for painter in painters.iter().filter(|painter| painter.is_instance_valid()) {
        painter.dyn_bind().end_action(&mut action, has_painted);
    }
    state.is_in_action.set(false);
    if has_painted && builder.is_instance_valid() {
        action.commit();
    }
    has_succeeded
}
