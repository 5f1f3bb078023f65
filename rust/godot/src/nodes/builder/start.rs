//! What a builder does when the game starts, and what it waits for first.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::nodes::painter::cell_space_of;
use crate::nodes::paths::lineage;
use crate::property::Choice;

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Keep,
    Generate,
    NewSeed,
}

pub const ON_START: Choice<Start> = Choice {
    property: "on_start",
    options: &[
        ("Keep the Painted Level", Start::Keep),
        ("Generate from Seed", Start::Generate),
        ("Generate from a New Seed", Start::NewSeed),
    ],
};

/// A target above the builder takes no children until it is ready itself. The highest is ready last.
pub fn last_busy_target(builder: &Gd<Node>) -> Option<Gd<Node>> {
    let targets: Vec<Gd<Node>> = builder
        .get_children()
        .iter_shared()
        .filter_map(|child| Some(cell_space_of(&child, None)?.ok()?.target))
        .collect();
    let is_busy = |node: &Gd<Node>| {
        let holds_cells = node.is_class("TileMapLayer") || node.is_class("GridMap");
        !node.is_node_ready() && (holds_cells || targets.contains(node))
    };
    lineage(builder).filter(is_busy).last()
}

pub fn connect_once(node: &mut Gd<Node>, signal: &str, listener: &Callable) {
    if !node.is_connected(signal, listener) {
        node.connect_flags(signal, listener, ConnectFlags::ONE_SHOT);
    }
}
