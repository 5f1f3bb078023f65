//! What a builder needs from each of its children.

use dungeon_core::grid::{CellSet, Rect, Size};
use dungeon_core::{Result, invalid};
use godot::classes::Engine;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use super::grid_map_painter::DungeonGridMapPainter;
use super::navigation::DungeonNavigation;
use super::spawner::DungeonSpawner;
use super::tile_painter::DungeonTilePainter;
use super::work::{Once, Schedule, Work};
use crate::convert::{logged, texts};
use crate::editor::undo::Action;
use crate::result::{GeneratedDungeon, Level};

pub trait Painter: Inherits<Node> + Bounds<Declarer = bounds::DeclUser> {
    /// What stands in the way of painting any level.
    fn check(&self) -> Result<()>;

    /// The work of painting a level, or with none, of clearing.
    fn prepare(this: &Gd<Self>, level: Option<&Level>) -> Result<Box<dyn Work>>;

    /// Tells an editor action which properties painting will change.
    fn watch(this: &Gd<Self>, action: &mut Action);

    fn paint_now(this: &Gd<Self>, dungeon: Option<Gd<GeneratedDungeon>>) -> bool {
        let work = match dungeon {
            Some(dungeon) => Self::prepare(this, Some(&dungeon.bind().level)),
            None => {
                invalid!("dungeon is null; pass a generator's dungeon after a call that succeeded.")
            }
        };
        logged(work.and_then(|work| Schedule::new(vec![work]).finish())).is_some()
    }

    fn clear_now(this: &Gd<Self>) {
        logged(Self::prepare(this, None).and_then(|work| Schedule::new(vec![work]).finish()));
    }

    fn warnings(&self) -> PackedStringArray {
        texts(self.check().err())
    }
}

macro_rules! if_ours {
    ($node:expr, |$painter:ident| $call:expr) => {
        if_ours!($node, $painter, $call, DungeonTilePainter, DungeonGridMapPainter, DungeonSpawner, DungeonNavigation)
    };
    ($node:expr, $painter:ident, $call:expr, $($class:ident),*) => {
        None$(.or_else(|| $node.clone().try_cast::<$class>().ok().map(|$painter| $call)))*
    };
}

/// A script that is not a tool has methods in the editor, but they cannot be called.
pub fn is_idle_script(node: &Gd<Node>) -> bool {
    Engine::singleton().is_editor_hint()
        && node.get_script().is_some_and(|script| !script.is_tool())
}

/// The work of any child of a builder; none if it does not paint.
pub fn prepare_child(
    child: &Gd<Node>,
    dungeon: Option<&Gd<GeneratedDungeon>>,
) -> Option<Result<Box<dyn Work>>> {
    let level = dungeon.map(|dungeon| dungeon.bind().level.clone());
    if let Some(work) = if_ours!(child, |painter| Painter::prepare(&painter, level.as_ref())) {
        return Some(work.map_err(|error| error.within(child.get_name())));
    }
    let (mut child, method) = (child.clone(), if dungeon.is_some() { "paint" } else { "clear" });
    let arguments = Vec::from_iter(dungeon.map(Gd::to_variant));
    let paints = child.has_method("paint") && child.has_method(method) && !is_idle_script(&child);
    let name = child.get_name();
    let misdeclared =
        invalid!("{name}.{method} could not be called; declare it as paint(dungeon) and clear().");
    if paints && !takes(&child, method, arguments.len()) {
        return misdeclared.err().map(Err);
    }
    let call = move || match child.is_instance_valid().then(|| child.try_call(method, &arguments)) {
        Some(Err(_)) => misdeclared.clone(),
        Some(Ok(answer)) if answer == false.to_variant() => {
            invalid!("{name}.{method} returned false.")
        }
        _ => Ok(()),
    };
    paints.then(|| Ok(Box::new(Once(call)) as Box<dyn Work>))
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

pub fn watch_child(child: &Gd<Node>, action: &mut Action) {
    if_ours!(child, |painter| Painter::watch(&painter, action));
}

/// Tile layers and grid maps save their coordinates in 16 bits.
pub fn placed_area(origin: Vector2i, size: Size) -> Result<Rect> {
    let fits = |start: i32, length: i32| {
        (i32::from(i16::MIN)..=i32::from(i16::MAX) + 1 - length).contains(&start)
    };
    if fits(origin.x, size.width) && fits(origin.y, size.height) {
        return Ok(Rect::new(origin.x, origin.y, size.width, size.height));
    }
    invalid!(
        "origin puts the level at {origin}, but Godot saves only cells from -32768 to 32767; move it."
    )
}

/// A rectangle from a saved scene, which may hold anything.
pub fn saved_area(area: Rect2i) -> Rect {
    let size = Size::new(area.size.x.clamp(0, 4096), area.size.y.clamp(0, 4096));
    placed_area(area.position, size).unwrap_or_default()
}

/// The cells of the templates whose scenes bring their own tiles.
pub fn cells_left_to_scenes(level: &Level) -> Option<CellSet> {
    let has_tiles = |index: usize| {
        level
            .scenery
            .templates
            .get(index)
            .map(Gd::bind)
            .is_some_and(|template| template.brings_tiles())
    };
    let mut cells = level
        .map
        .templates
        .iter()
        .filter(|placed| has_tiles(placed.template()))
        .flat_map(|placed| placed.cells())
        .peekable();
    cells.peek().is_some().then(|| CellSet::from_cells(level.size(), cells))
}
