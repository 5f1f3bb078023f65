//! Reads the layers and the guide of a sample scene.

use dungeon_core::grid::Pos;
use dungeon_core::sorting::OrderBy;
use dungeon_core::{Result, invalid};
use godot::classes::{CanvasItem, TileMapLayer};
use godot::prelude::*;

use super::model::LayerModel;
use crate::convert::cell;
use crate::nodes::cell_work::Surface;
use crate::nodes::paths::lineage;
use crate::nodes::tiles::tile_set::Tile;

pub const GUIDE: &str = "Guide";

type Layer = (LayerModel, Vec<(Pos, Tile)>);

#[derive(Default)]
pub struct SceneSample {
    /// From the lowest up.
    pub layers: Vec<Layer>,
    pub guide: Option<(LayerModel, Vec<Pos>)>,
    /// The layers below the guide, by name.
    pub marks: Vec<(String, Vec<Pos>)>,
    /// Its layers are sorted among each other.
    pub is_y_sorted: bool,
}

pub fn read(scene: &Gd<PackedScene>, property: &str) -> Result<SceneSample> {
    let Some(root) = scene.can_instantiate().then(|| scene.instantiate()).flatten() else {
        return invalid!("{property} is empty; assign a saved scene.");
    };
    let sample = read_tree(&root);
    root.free();
    if sample.layers.is_empty() && sample.guide.is_none() {
        return invalid!("{property} has no TileMapLayer with tiles; draw a room on one.");
    }
    Ok(sample)
}

fn read_tree(root: &Gd<Node>) -> SceneSample {
    let mut sample = SceneSample::default();
    let layers = layers_under(root);
    let guide =
        layers.iter().find(|layer| layer.get_name().to_string().eq_ignore_ascii_case(GUIDE));
    for layer in &layers {
        let tiles = tiles_of(layer);
        let cells = || tiles.iter().map(|&(at, _)| at).collect();
        if Some(layer) == guide {
            sample.guide = Some((LayerModel::of(GUIDE.into(), layer, root), cells()));
        } else if guide.is_some_and(|guide| guide.is_ancestor_of(layer)) {
            sample.marks.push((layer.get_name().to_string(), cells()));
        } else if !tiles.is_empty() && layer.get_tile_set().is_some() && is_shown(layer, root) {
            add_layer(&mut sample.layers, LayerModel::of(name_of(layer), layer, root), tiles);
        }
    }
    sample.layers.order_by(|(model, _)| model.z_index);
    sample.is_y_sorted = root.get("y_sort_enabled").booleanize() && !root.is_class("TileMapLayer");
    sample
}

/// In the order of the tree. An old TileMap keeps its layers as internal children.
fn layers_under(root: &Gd<Node>) -> Vec<Gd<TileMapLayer>> {
    let mut layers = Vec::new();
    let mut stack = vec![root.clone()];
    while let Some(node) = stack.pop() {
        let children: Vec<_> =
            node.get_children_ex().include_internal(true).done().iter_shared().collect();
        stack.extend(children.into_iter().rev());
        layers.extend(node.try_cast().ok());
    }
    layers
}

/// Rooms that are instanced side by side in a sample share their layers. Any other layer whose
/// name is taken gets a number.
fn add_layer(layers: &mut Vec<Layer>, mut model: LayerModel, tiles: Vec<(Pos, Tile)>) {
    if let Some((twin, known)) = layers.iter_mut().find(|(other, _)| other.name == model.name)
        && twin.tile_set == model.tile_set
        && let Some(shift) = twin.cells_to(&model).filter(|&shift| shift != Pos::default())
    {
        known.extend(tiles.into_iter().map(|(at, tile)| (at + shift, tile)));
        return;
    }
    let name = model.name.clone();
    for number in 2..layers.len() + 2 {
        if layers.iter().any(|(other, _)| other.name == model.name) {
            model.name = format!("{name} {number}");
        }
    }
    layers.push((model, tiles));
}

fn name_of(layer: &Gd<TileMapLayer>) -> String {
    match layer.get_parent().filter(|parent| parent.is_class("TileMap")) {
        Some(map) if layer.get_owner().is_none() => map.get_name().to_string(),
        _ => layer.get_name().to_string(),
    }
}

fn is_shown(layer: &Gd<TileMapLayer>, root: &Gd<Node>) -> bool {
    let below_root = lineage(&layer.clone().upcast()).take_while(|node| node != root);
    layer.is_enabled()
        && below_root.filter_map(|it| it.try_cast::<CanvasItem>().ok()).all(|it| it.is_visible())
}

/// Row by row, so that the order in which they were drawn decides nothing.
fn tiles_of(layer: &Gd<TileMapLayer>) -> Vec<(Pos, Tile)> {
    let mut tiles = Vec::new();
    Surface::for_each_cell(layer, &mut |at, _, record| {
        let number = |at: usize| i32::from(u16::from_le_bytes([record[at], record[at + 1]]));
        let atlas = cell(Pos::new(number(6), number(8)));
        tiles.push((at, Tile { source: number(4), atlas, alternative: number(10) }));
    });
    tiles.order_by(|(at, _)| (at.y, at.x));
    tiles
}
