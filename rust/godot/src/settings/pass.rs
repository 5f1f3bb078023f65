use std::cell::Cell;

use dungeon_core::limits::FloorRange;
use dungeon_core::passes::user::{PassDraft, UserPass};
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::draft::DungeonDraft;
use super::script_errors::watching;
use crate::job::on_callers_thread;
use crate::property::{Changes, inspected, slider};
use crate::scripts::{is_idle, spelling, takes};

/// A pass may generate a level to take parts from, but not its own for ever.
const MAX_DEPTH: usize = 8;

inspected! {
    /// A step of your own in making a level, which the guarantee covers.
    ///
    /// Extend it with a tool script that has `_apply(draft)`, and put it in
    /// [member DungeonSettings.passes]. It gets a [DungeonDraft] once the rooms and corridors are dug.
    /// Repair, the boss, locks, room rules, features, props and the check all come after it.
    ///
    /// ```gdscript
    /// @tool
    /// extends DungeonPass
    ///
    /// func _apply(draft: DungeonDraft) -> void:
    ///     for room: Rect2i in draft.rooms:
    ///         if draft.rng.randf() < 0.5:
    ///             draft.fill(room.position)
    /// ```
    ///
    /// It runs once for each attempt, so keep nothing between calls, and draw only from
    /// [member DungeonDraft.rng]. It runs on the thread that asked for the level: for background calls
    /// and the preview, on the main one. It may not `await`.
    ///
    /// The call fails, and names the pass, if it returns false, gives the draft a wrong argument, or
    /// has a script error. Godot tells of those from 4.5 on, and not in a release build.
    pub struct DungeonPass: Resource {
        /// The first floor on which it is used.
        min_floor: i64 => (RANGE, slider(FloorRange::MIN_FLOOR, 20)),
        /// The last floor on which it is used; -1 for no limit.
        max_floor: i64 = -1 => (RANGE, slider(FloorRange::MAX_FLOOR, 20)),
    }
}

impl Changes for DungeonPass {
    fn changed(&self, _property: &str) {
        self.to_gd().emit_changed();
    }
}

impl DungeonPass {
    pub(super) fn to_core(this: &Gd<Self>, index: usize) -> Result<UserPass> {
        let (name, id) = (name_of(this, index), this.instance_id());
        let floors = FloorRange::new(this.bind().min_floor.get(), this.bind().max_floor.get());
        let floors =
            floors.and_then(|it| method_of(this).map(|_| it)).map_err(|it| it.within(&name))?;
        let script = move |draft: PassDraft| {
            let name = name.clone();
            on_callers_thread(move || apply(id, &name, draft).map_err(|it| it.within(name)))?
        };
        Ok(UserPass { floors, ..UserPass::new(script) })
    }
}

fn name_of(pass: &Gd<DungeonPass>, index: usize) -> String {
    let file = || pass.get_script().map(|script| script.get_path().get_file()).unwrap_or_default();
    match Some(pass.get_name()).filter(|name| !name.is_empty()).unwrap_or_else(file) {
        name if name.is_empty() => format!("passes[{index}]"),
        name => format!("passes[{index}] (\"{name}\")"),
    }
}

fn method_of(pass: &Gd<DungeonPass>) -> Result<String> {
    match spelling(pass, "_apply") {
        None => invalid!(
            "_apply is missing; give the pass a script that has _apply(draft), and no parse error."
        ),
        Some(_) if is_idle(pass) => {
            invalid!("_apply cannot be called in the editor; add @tool to its script.")
        }
        Some(method) if takes(pass, &method, 1) => Ok(method),
        Some(_) => invalid!("_apply could not be called; declare it with one argument, the draft."),
    }
}

fn apply(id: InstanceId, name: &str, draft: PassDraft) -> Result<PassDraft> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let Ok(mut pass) = Gd::<DungeonPass>::try_from_instance_id(id) else {
        return invalid!("_apply could not be called, since the pass was freed.");
    };
    let (method, depth) = (method_of(&pass)?, DEPTH.get());
    if depth == MAX_DEPTH {
        return invalid!(
            "_apply generates levels {MAX_DEPTH} deep; give those settings without this pass."
        );
    }
    let lent = DungeonDraft::lend(draft, name);
    DEPTH.set(depth + 1);
    let (answer, script_error) = watching(|| pass.try_call(&method, vslice![lent]));
    DEPTH.set(depth);
    let draft = lent.bind().take_back()?;
    let awaits = |answer: &Variant| {
        answer.try_to::<Gd<Object>>().is_ok_and(|it| it.is_class("GDScriptFunctionState"))
    };
    match (answer, script_error) {
        (_, Some(error)) => invalid!("_apply met a script error at {error}"),
        (Err(_), _) => {
            invalid!("_apply could not be called; declare its argument as a DungeonDraft.")
        }
        (Ok(answer), _) if answer == false.to_variant() => invalid!("_apply returned false."),
        (Ok(answer), _) if awaits(&answer) => {
            invalid!("_apply awaits, and so keeps its draft too long; do all its work at once.")
        }
        _ => Ok(draft),
    }
}
