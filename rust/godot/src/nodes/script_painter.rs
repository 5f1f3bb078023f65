//! A user's own painter: any node with a `paint` method.

use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::cell_space::{CELL_POSITION, CellSpace};
use super::work::{Once, Work};
use crate::result::GeneratedDungeon;
use crate::scripts::{is_idle, spelling, takes};

pub fn prepare(
    node: &Gd<Node>,
    dungeon: Option<&Gd<GeneratedDungeon>>,
) -> Option<Result<Box<dyn Work>>> {
    let paint = spelling(node, "paint").filter(|_| !is_idle(node))?;
    let mut node = node.clone();
    let method = if dungeon.is_some() { paint } else { spelling(&node, "clear")? };
    let arguments = Vec::from_iter(dungeon.map(Gd::to_variant));
    let misdeclared =
        invalid!("{method} could not be called; declare it as paint(dungeon) and clear().");
    if !takes(&node, &method, arguments.len()) {
        return misdeclared.err().map(Err);
    }
    let call = move || {
        // An earlier painter's script may have freed it.
        if !node.is_instance_valid() {
            return Ok(());
        }
        match node.try_call(&method, &arguments) {
            Err(_) => misdeclared.clone(),
            Ok(answer) if answer == false.to_variant() => invalid!("{method} returned false."),
            Ok(_) => Ok(()),
        }
    };
    Some(Ok(Box::new(Once(call))))
}

/// None unless the node says where its cells lie.
pub fn cell_space(node: &Gd<Node>) -> Option<Result<CellSpace>> {
    let method = spelling(node, CELL_POSITION)?;
    Some(if is_idle(node) {
        invalid!("{CELL_POSITION} cannot be called in the editor; add @tool to its script.")
    } else if !takes(node, &method, 1) {
        invalid!("{CELL_POSITION} could not be called; declare it with one argument, the cell.")
    } else {
        CellSpace::by_asking(node, &method)
    })
}
