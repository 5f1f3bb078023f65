//! Builds the scene of a new sample.

use std::sync::Arc;

use dungeon_core::grid::{CellSet, Pos};
use dungeon_core::paint::sample::{Canvas, Guide, MARGIN, MadeGuide};
use dungeon_core::{Result, invalid};
use godot::classes::{Gradient, GradientTexture2D, TileMapLayer, TileSet, TileSetAtlasSource};
use godot::global::Error;
use godot::prelude::*;

use super::art::Art;
use super::model::LayerModel;
use super::reader::GUIDE;
use crate::nodes::cell_work::Surface;
use crate::nodes::tiles::tile_set::Tile;

const CORNER: Pos = Pos::new(MARGIN, MARGIN);
const GUIDE_TILE: Tile = Tile { source: 0, atlas: Vector2i::ZERO, alternative: 0 };
/// Above any layer that is likely.
const GUIDE_Z_INDEX: i32 = 100;

/// With `art`, the scene is painted as well as the samples so far allow, which leaves only
/// corrections to make. Without, it has `layers`, empty.
pub fn scene(
    made: &MadeGuide,
    art: Option<&Art>,
    layers: &[LayerModel],
) -> Result<Gd<PackedScene>> {
    let mut root = Node2D::new_alloc();
    root.set_name("Sample");
    root.set_y_sort_enabled(art.is_some_and(|art| art.is_y_sorted));
    let add = |parent: &mut Gd<Node>, mut layer: Gd<TileMapLayer>| {
        parent.add_child(&layer);
        layer.set_owner(&root);
        layer
    };
    let canvas = art.map(|art| painted(made, art));
    for (index, model) in layers.iter().enumerate() {
        let mut layer = add(&mut root.clone().upcast(), model.make());
        if let Some((art, canvas)) = art.zip(canvas.as_ref()) {
            for at in canvas.painted(index).cells() {
                Surface::put(&mut layer, at - CORNER, 0, art.tile(canvas.tile(index, at)));
            }
        }
    }

    let grid = art.map(|art| &art.grid).or(layers.first());
    let tile_set = guide_tiles(grid.and_then(|grid| grid.tile_set.as_ref()));
    let flat = |name: &str, cells: &CellSet| {
        let mut layer = LayerModel::plain(name, Some(tile_set.clone())).make();
        for at in cells.cells() {
            Surface::put(&mut layer, at - CORNER, 0, Some(GUIDE_TILE));
        }
        layer
    };
    let mut guide = add(&mut root.clone().upcast(), flat(GUIDE, &made.guide.floor));
    guide.set_transform(grid.map_or(Transform2D::IDENTITY, |grid| grid.transform));
    guide.set_z_index(GUIDE_Z_INDEX);
    guide.set_self_modulate(Color::from_rgba(0.4, 0.9, 1.0, 0.35));
    for (index, (name, cells)) in made.marks.iter().zip(&made.guide.marks).enumerate() {
        let mut mark = add(&mut guide.clone().upcast(), flat(name, cells));
        mark.set_self_modulate(
            Color::from_hsv((0.08 + 0.23 * index as f64).fract(), 0.9, 1.0).with_alpha(0.6),
        );
    }

    let mut scene = PackedScene::new_gd();
    let outcome = scene.pack(&root);
    root.free();
    if outcome == Error::OK {
        Ok(scene)
    } else {
        invalid!("The sample could not be packed: {outcome:?}.")
    }
}

/// Nothing varies, so that the designer decides where it does.
fn painted(made: &MadeGuide, art: &Art) -> Canvas {
    let plane = |name: &String| match made.marks.iter().position(|own| own == name) {
        Some(index) => made.guide.marks[index].clone(),
        None => CellSet::new(made.guide.size()),
    };
    let guide =
        Guide { floor: made.guide.floor.clone(), marks: art.marks.iter().map(plane).collect() };
    let mut canvas = Canvas::new(Arc::clone(&art.style), guide, None, None);
    canvas.run(0..canvas.step_count());
    canvas
}

/// Cells like those of `model`, and one white tile that leaves the art round it in sight.
fn guide_tiles(model: Option<&Gd<TileSet>>) -> Gd<TileSet> {
    let mut tile_set = TileSet::new_gd();
    if let Some(model) = model {
        for property in ["tile_shape", "tile_layout", "tile_offset_axis", "tile_size"] {
            tile_set.set(property, &model.get(property));
        }
    }
    let size = (tile_set.get_tile_size() / 2).coord_max(Vector2i::ONE);
    let mut white = Gradient::new_gd();
    let mut texture = GradientTexture2D::new_gd();
    white.set_color(0, Color::WHITE);
    texture.set_gradient(&white);
    texture.set_width(size.x);
    texture.set_height(size.y);
    let mut atlas = TileSetAtlasSource::new_gd();
    atlas.set_use_texture_padding(false);
    atlas.set_texture(&texture);
    atlas.set_texture_region_size(size);
    atlas.create_tile(GUIDE_TILE.atlas);
    tile_set.add_source(&atlas);
    tile_set
}
