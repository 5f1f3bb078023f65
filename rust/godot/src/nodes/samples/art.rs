//! The samples as one style, with the layers and tiles that its numbers stand for.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use dungeon_core::grid::Pos;
use dungeon_core::paint::sample::{MAX_MARKS, SampleDrawing, TileCollision, TileId, TileStyle};
use dungeon_core::paint::{CellLayers, PhysicsRoles};
use dungeon_core::{Result, invalid};
use godot::classes::{Geometry2D, TileSet};
use godot::prelude::*;

use super::model::LayerModel;
use super::reader::{SceneSample, read};
use super::tile_sets::{Origin, data_of, has_tile, is_built_in, look_alike};
use crate::nodes::cell_space::Axes;
use crate::nodes::tiles::tile_set::Tile;
use crate::settings::tile_physics::{SolidLayers, layers_of};

const MAX_SAMPLES: usize = 64;
const MAX_LAYERS: usize = 32;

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
    /// Of each layer's TileSet, once it was asked for.
    origins: Vec<OnceCell<Option<Origin>>>,
}

/// By number, from 1.
struct Tiles {
    with_layers: Vec<(usize, Tile)>,
    collision: Vec<TileCollision>,
    numbers: BTreeMap<(usize, [i32; 4]), TileId>,
    solid: SolidLayers,
}

impl Art {
    /// It learns nothing anew if the scenes hold what they did for `earlier`.
    pub fn read(
        scenes: Vec<Option<Gd<PackedScene>>>,
        solid: Option<SolidLayers>,
        earlier: Option<&Self>,
    ) -> Result<Self> {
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

        let mut tiles = Tiles {
            with_layers: Vec::new(),
            collision: vec![TileCollision::None],
            numbers: BTreeMap::new(),
            solid: solid
                .unwrap_or_else(|| SolidLayers::without_floor_sensors(physics_roles(&samples))),
        };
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
        let origins = layers.iter().map(|_| OnceCell::new()).collect();
        Ok(Self { scenes, layers, grid, axes, marks, is_y_sorted, style, tiles, drawings, origins })
    }

    #[inline]
    pub fn tile(&self, number: TileId) -> Option<Tile> {
        Some(self.tiles.with_layers[usize::from(number).checked_sub(1)?].1)
    }

    /// The tiles that the samples have on a layer.
    pub fn tiles_on(&self, layer: usize) -> impl Iterator<Item = Tile> {
        self.tiles.with_layers.iter().filter(move |it| it.0 == layer).map(|it| it.1)
    }

    pub fn origin(&self, layer: usize) -> Option<&Origin> {
        let tile_set = self.layers[layer].tile_set.as_ref();
        self.origins[layer].get_or_init(|| tile_set.map(Origin::of)).as_ref()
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
        self.collision.push(collision_of(tile_set, tile, is_on_grid, self.solid));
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
        for (model, cells) in &sample.layers {
            let Some(known) = layers.iter().position(|it| it.name == model.name) else {
                layers.insert(place, model.clone());
                place += 1;
                continue;
            };
            // All are painted with the first one's TileSet.
            if let (Some(first), Some(own)) = (&layers[known].tile_set, &model.tile_set)
                && first != own
                && !(is_built_in(first)
                    && is_built_in(own)
                    && look_alike(first, own, cells.iter().map(|it| it.1)))
            {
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

fn physics_roles(samples: &[SceneSample]) -> PhysicsRoles {
    let mut rooms = Vec::new();
    for sample in samples {
        let mut room = CellLayers::default();
        for (model, cells) in &sample.layers {
            let tile_set = model.tile_set.as_ref();
            let mut known = BTreeMap::new();
            for &(cell, tile) in cells {
                let key = [tile.source, tile.atlas.x, tile.atlas.y, tile.alternative];
                *room.entry(cell).or_default() |= *known.entry(key).or_insert_with(|| {
                    tile_set.and_then(|set| Some(layers_of(set, &data_of(set, tile)?))).unwrap_or(0)
                });
            }
        }
        rooms.push(room);
    }
    PhysicsRoles::of(&rooms)
}

/// The centre of a tile off the grid, as on a dual grid, is no cell's centre.
fn collision_of(
    tile_set: &Gd<TileSet>,
    tile: Tile,
    is_on_grid: bool,
    solid: SolidLayers,
) -> TileCollision {
    let Some(data) = data_of(tile_set, tile) else { return TileCollision::None };
    let mut collision = TileCollision::None;
    for points in solid.polygons(tile_set, &data).iter().filter(|points| points.len() >= 3) {
        if is_on_grid && Geometry2D::singleton().is_point_in_polygon(Vector2::ZERO, points) {
            return TileCollision::Centre;
        }
        collision = TileCollision::Edge;
    }
    collision
}
