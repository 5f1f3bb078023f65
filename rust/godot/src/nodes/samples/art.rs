//! The samples as one style, with the layers and tiles that its numbers stand for.

use std::collections::BTreeMap;
use std::sync::Arc;

use dungeon_core::grid::Pos;
use dungeon_core::paint::sample::{MAX_MARKS, SampleDrawing, TileCollision, TileId, TileStyle};
use dungeon_core::{Result, invalid};
use godot::classes::{Geometry2D, TileSet, TileSetAtlasSource};
use godot::prelude::*;

use super::model::LayerModel;
use super::reader::{SceneSample, read};
use crate::nodes::cell_space::Axes;
use crate::nodes::tiles::tile_set::Tile;

const MAX_SAMPLES: usize = 64;
const MAX_LAYERS: usize = 32;
/// The bits of an alternative that flip and transpose it.
const TRANSFORM_FLAGS: i32 = 0x7000;

pub struct Art {
    pub scenes: Vec<Option<Gd<PackedScene>>>,
    pub layers: Vec<LayerModel>,
    /// The layer whose cells are the level's: the first guide, or else the lowest layer.
    pub grid: LayerModel,
    pub axes: Axes,
    pub marks: Vec<String>,
    pub is_y_sorted: bool,
    pub style: Arc<TileStyle>,
    tiles: Tiles,
    drawings: Vec<SampleDrawing>,
}

/// By number, from 1.
#[derive(Default)]
struct Tiles {
    with_layers: Vec<(usize, Tile)>,
    collision: Vec<TileCollision>,
    numbers: BTreeMap<(usize, [i32; 4]), TileId>,
}

impl Art {
    /// It learns nothing anew if the scenes hold what they did for `earlier`.
    pub fn read(scenes: Vec<Option<Gd<PackedScene>>>, earlier: Option<&Self>) -> Result<Self> {
        let samples = read_all(&scenes)?;
        let layers = merged_layers(&samples)?;
        let guides = samples.iter().filter_map(|sample| Some(&sample.guide.as_ref()?.0));
        let grid = guides.filter(|guide| guide.tile_set.is_some()).chain(&layers).next();
        let Some(grid) = grid.filter(|_| !layers.is_empty()).cloned() else {
            return invalid!(
                "samples has no room that is drawn yet; draw one, with its floor and walls."
            );
        };
        let axes = common_axes(&grid, &layers)?;
        let mut marks: Vec<String> =
            samples.iter().flat_map(|it| &it.marks).map(|it| it.0.clone()).collect();
        marks.sort_unstable();
        marks.dedup();
        if marks.len() > MAX_MARKS {
            return invalid!(
                "samples has {} layers below Guide; keep them to {MAX_MARKS}.",
                marks.len()
            );
        }

        let mut tiles = Tiles { collision: vec![TileCollision::None], ..Tiles::default() };
        let is_on_grid = |layer: &LayerModel| {
            layer
                .axes()
                .is_some_and(|it| it.origin.distance_to(axes.origin) < axes.right.length() / 4.0)
        };
        let on_grid: Vec<bool> = layers.iter().map(is_on_grid).collect();
        let mut drawings = Vec::new();
        for sample in &samples {
            let mut drawing = SampleDrawing {
                floor: sample.guide.as_ref().map(|it| it.1.clone()),
                ..SampleDrawing::default()
            };
            for (index, layer) in layers.iter().enumerate() {
                let cells =
                    sample.layers.iter().filter(|it| it.0.name == layer.name).flat_map(|it| &it.1);
                let numbered = |&(at, tile): &(Pos, Tile)| {
                    Ok((at, tiles.number(index, layer, on_grid[index], tile)?))
                };
                drawing.layers.push(cells.map(numbered).collect::<Result<_>>()?);
            }
            for mark in &marks {
                let cells = sample.marks.iter().filter(|it| it.0 == *mark).flat_map(|it| &it.1);
                drawing.marks.push(cells.copied().collect());
            }
            drawings.push(drawing);
        }
        let style = match earlier
            .filter(|it| it.drawings == drawings && it.tiles.collision == tiles.collision)
        {
            Some(earlier) => earlier.style.clone(),
            None => Arc::new(TileStyle::learn(&drawings, &tiles.collision)?),
        };
        let is_y_sorted = samples.iter().any(|sample| sample.is_y_sorted);
        Ok(Self { scenes, layers, grid, axes, marks, is_y_sorted, style, tiles, drawings })
    }

    #[inline]
    pub fn tile(&self, number: TileId) -> Option<Tile> {
        Some(self.tiles.with_layers[usize::from(number).checked_sub(1)?].1)
    }

    /// Whether a layer's tiles mean the same in this TileSet. One that is built into a scene is
    /// copied into each scene that saves a layer with it, so there only its tiles can be compared.
    pub fn suits(&self, layer: usize, tile_set: Option<Gd<TileSet>>) -> bool {
        let own = &self.layers[layer].tile_set;
        let tiles = self.tiles.with_layers.iter();
        *own == tile_set
            || own.as_ref().is_some_and(is_built_in)
                && tile_set.is_some_and(|set| {
                    tiles.filter(|it| it.0 == layer).all(|it| has_tile(&set, it.1))
                })
    }
}

impl Tiles {
    fn number(
        &mut self,
        index: usize,
        layer: &LayerModel,
        is_on_grid: bool,
        tile: Tile,
    ) -> Result<TileId> {
        let key = (index, [tile.source, tile.atlas.x, tile.atlas.y, tile.alternative]);
        if let Some(&number) = self.numbers.get(&key) {
            return Ok(number);
        }
        let Some(tile_set) = layer.tile_set.as_ref().filter(|it| has_tile(it, tile)) else {
            let (name, Tile { source, atlas, .. }) = (&layer.name, tile);
            return invalid!(
                "samples has the tile {atlas} of source {source} on {name}, whose TileSet lacks it; erase it."
            );
        };
        let Ok(number) = TileId::try_from(self.collision.len()) else {
            return invalid!("samples has over {} different tiles; use fewer.", TileId::MAX);
        };
        self.with_layers.push((index, tile));
        self.collision.push(collision_of(tile_set, tile, is_on_grid));
        self.numbers.insert(key, number);
        Ok(number)
    }
}

fn read_all(scenes: &[Option<Gd<PackedScene>>]) -> Result<Vec<SceneSample>> {
    if scenes.is_empty() {
        return invalid!(
            "samples is empty; add a scene of a room, such as the addon's starter/three_quarter/sample.tscn."
        );
    }
    if scenes.len() > MAX_SAMPLES {
        return invalid!("samples.size() is {}; keep it to {MAX_SAMPLES}.", scenes.len());
    }
    let read_one = |(index, scene): (usize, &Option<Gd<PackedScene>>)| match scene {
        Some(scene) => read(scene, &format!("samples[{index}]")),
        None => invalid!("samples[{index}] is null; assign a scene, or remove it."),
    };
    scenes.iter().enumerate().map(read_one).collect()
}

/// Each name once, after the layer that it follows in its sample.
fn merged_layers(samples: &[SceneSample]) -> Result<Vec<LayerModel>> {
    let mut layers: Vec<LayerModel> = Vec::new();
    for (index, sample) in samples.iter().enumerate() {
        let mut place = 0;
        for (model, _) in &sample.layers {
            let Some(known) = layers.iter().position(|it| it.name == model.name) else {
                layers.insert(place, model.clone());
                place += 1;
                continue;
            };
            let sets = [&layers[known].tile_set, &model.tile_set];
            if sets[0] != sets[1] && !sets.into_iter().flatten().all(is_built_in) {
                let name = &model.name;
                return invalid!(
                    "samples[{index}] has another TileSet on {name} than an earlier sample; use the same, or rename the layer."
                );
            }
            place = known + 1;
        }
    }
    if layers.len() > MAX_LAYERS {
        return invalid!("samples has {} layers; keep them to {MAX_LAYERS}.", layers.len());
    }
    Ok(layers)
}

fn common_axes(grid: &LayerModel, layers: &[LayerModel]) -> Result<Axes> {
    let axes_of = |layer: &LayerModel| match layer.axes() {
        Some(axes) => Ok(axes),
        None => invalid!(
            "samples has staggered rows or a scale of 0 on {}; set its TileSet's tile_layout to Diamond Down or Diamond Right.",
            layer.name
        ),
    };
    let axes = axes_of(grid)?;
    for layer in layers {
        let own = axes_of(layer)?;
        if own.right.distance_to(axes.right) + own.down.distance_to(axes.down)
            > axes.right.length() / 100.0
        {
            let name = &layer.name;
            let other = &grid.name;
            return invalid!(
                "samples has other cells on {name} than on {other}; give their TileSets one tile_size, shape and layout."
            );
        }
    }
    Ok(axes)
}

fn is_built_in(tile_set: &Gd<TileSet>) -> bool {
    tile_set.get_path().is_empty() || tile_set.get_path().contains("::")
}

fn has_tile(tile_set: &Gd<TileSet>, tile: Tile) -> bool {
    let source =
        tile_set.has_source(tile.source).then(|| tile_set.get_source(tile.source)).flatten();
    source.is_some_and(|it| {
        it.has_tile(tile.atlas)
            && it.has_alternative_tile(tile.atlas, tile.alternative & !TRANSFORM_FLAGS)
    })
}

/// The centre of a tile off the grid, as on a dual grid, is no cell's centre.
fn collision_of(tile_set: &Gd<TileSet>, tile: Tile, is_on_grid: bool) -> TileCollision {
    let atlas =
        tile_set.get_source(tile.source).and_then(|it| it.try_cast::<TileSetAtlasSource>().ok());
    let Some(data) =
        atlas.and_then(|it| it.get_tile_data(tile.atlas, tile.alternative & !TRANSFORM_FLAGS))
    else {
        return TileCollision::None;
    };
    let mut collision = TileCollision::None;
    for physics in 0..tile_set.get_physics_layers_count() {
        for polygon in 0..data.get_collision_polygons_count(physics) {
            let points = data.get_collision_polygon_points(physics, polygon);
            if data.is_collision_polygon_one_way(physics, polygon) || points.len() < 3 {
                continue;
            }
            if is_on_grid && Geometry2D::singleton().is_point_in_polygon(Vector2::ZERO, &points) {
                return TileCollision::Centre;
            }
            collision = TileCollision::Edge;
        }
    }
    collision
}
