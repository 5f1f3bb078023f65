//! A user's own painter: any node with a `paint` method.

use dungeon_core::{Result, invalid};
use godot::classes::Engine;
use godot::prelude::*;

use super::stage::{CELL_POSITION, Stage};
use super::work::{Once, Work};
use crate::result::GeneratedDungeon;

/// A script that is not a tool has methods in the editor, but they cannot be called.
pub fn is_idle(node: &Gd<Node>) -> bool {
    Engine::singleton().is_editor_hint()
        && node.get_script().is_some_and(|script| !script.is_tool())
}

pub fn prepare(
    node: &Gd<Node>,
    dungeon: Option<&Gd<GeneratedDungeon>>,
) -> Option<Result<Box<dyn Work>>> {
    let (mut node, method) = (node.clone(), if dungeon.is_some() { "paint" } else { "clear" });
    if !node.has_method("paint") || !node.has_method(method) || is_idle(&node) {
        return None;
    }
    let arguments = Vec::from_iter(dungeon.map(Gd::to_variant));
    let misdeclared =
        invalid!("{method} could not be called; declare it as paint(dungeon) and clear().");
    if !takes(&node, method, arguments.len()) {
        return misdeclared.err().map(Err);
    }
    let call = move || match node.is_instance_valid().then(|| node.try_call(method, &arguments)) {
        Some(Err(_)) => misdeclared.clone(),
        Some(Ok(answer)) if answer == false.to_variant() => invalid!("{method} returned false."),
        _ => Ok(()),
    };
    Some(Ok(Box::new(Once(call))))
}

/// None unless the node says where its cells lie.
pub fn stage(node: &Gd<Node>) -> Option<Result<Stage>> {
    if !node.has_method(CELL_POSITION) {
        return None;
    }
    Some(if is_idle(node) {
        invalid!("{CELL_POSITION} cannot be called in the editor; add @tool to its script.")
    } else if !takes(node, CELL_POSITION, 1) {
        invalid!("{CELL_POSITION} could not be called; declare it with one argument, the cell.")
    } else {
        Stage::by_asking(node)
    })
}

/// False if the node's script declares `method` for another number of arguments.
fn takes(node: &Gd<Node>, method: &str, count: usize) -> bool {
    let methods =
        node.get_script().map(|script| script.get_script_method_list()).unwrap_or_default();
    let is_wanted = |declared: &VarDictionary| declared.get_or_nil("name").to_string() == method;
    methods.iter_shared().find(is_wanted).is_none_or(|declared| {
        let length =
            |key: &str| declared.get_or_nil(key).try_to().map_or(0, |list: AnyArray| list.len());
        count <= length("args") && length("args") <= count + length("default_args")
    })
}
