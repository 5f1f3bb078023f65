//! Sets a level's tiles, a block at a time.

use std::ops::Range;

use dungeon_core::Result;
use dungeon_core::grid::{CellSet, Pos, Rect};
use dungeon_core::paint::autotile::Autotiler;
use dungeon_core::paint::{Kind, neighbour_mask};
use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::painter::{cells_left_to_scenes, placed_area, saved_area};
use super::tile_painter::DungeonTilePainter;
use super::tiles::Tile;
use super::work::{Work, blocks};
use crate::convert::{cell, rect2i};
use crate::property::{Loose, Target};
use crate::result::Level;

/// The default side of the squares in which a layer draws.
const QUADRANT: i32 = 16;

/// A cell with both is painted with the tile, and counts as the terrain for its neighbours.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Brush {
    pub tile: Option<Tile>,
    pub terrain: Option<usize>,
}

#[derive(Default)]
pub struct Palette {
    pub brushes: [Brush; Kind::COUNT],
    terrains: Vec<Terrain>,
}

struct Terrain {
    key: (InstanceId, i64),
    property: String,
    tiler: Autotiler<Tile>,
    masks_seen: [bool; 256],
}

impl Palette {
    /// Kinds with the same `key` share one terrain, so that their cells join.
    pub fn add_terrain(
        &mut self,
        key: (InstanceId, i64),
        property: String,
        tiler: Autotiler<Tile>,
    ) -> usize {
        self.terrains.iter().position(|terrain| terrain.key == key).unwrap_or_else(|| {
            self.terrains.push(Terrain { key, property, tiler, masks_seen: [false; 256] });
            self.terrains.len() - 1
        })
    }
}

/// The level as tiles.
struct Picture {
    palette: Palette,
    kinds: Vec<Kind>,
    /// The cells of each terrain.
    members: Vec<CellSet>,
    left_to_scenes: Option<CellSet>,
    seed: i64,
    area: Rect,
}

pub struct TileWork {
    painter: Target<DungeonTilePainter>,
    picture: Option<Picture>,
    /// For the floor and for the walls; they may be one layer.
    layers: [Target<TileMapLayer>; 2],
    /// The parts of the last level that this one does not cover, then this one's blocks.
    stale: Vec<(Target<TileMapLayer>, Rect)>,
    fresh: Vec<Rect>,
    /// Whether the layers may hold cells where this level has none.
    must_erase: bool,
}

impl TileWork {
    pub fn new(painter: &Gd<DungeonTilePainter>, level: Option<&Level>) -> Result<Self> {
        let fields = painter.bind();
        let picture = level.map(|level| Picture::new(&fields, level)).transpose()?;
        let area = picture.as_ref().map_or(Rect::default(), |picture| picture.area);
        let walls = if fields.wall_layer.is_set() { &fields.wall_layer } else { &fields.layer };
        let layers = [fields.layer.clone(), walls.clone()];

        let mut stale = Vec::new();
        for old in fields.painted_layers.iter().filter_map(Loose::get) {
            let is_repainted = layers.iter().any(|layer| layer.get().as_ref() == Some(&old));
            let left = blocks::<QUADRANT>(saved_area(fields.painted_area))
                .into_iter()
                .filter(|&block| !(is_repainted && area.encloses(block)));
            stale.extend(left.map(|block| (Target::to(Some(&old)), block)));
        }
        let has_cells = |layer: Gd<TileMapLayer>| {
            fields.painted_area.has_area() || layer.get_used_rect().intersects(rect2i(area))
        };
        let must_erase = layers.iter().filter_map(Loose::get).any(has_cells);
        Ok(Self {
            painter: Target::to(Some(painter)),
            picture,
            layers,
            stale,
            fresh: blocks::<QUADRANT>(area),
            must_erase,
        })
    }

    /// Once the last level is gone, the painter owns only this one's rectangle.
    fn note_area(&self) {
        let Some(mut painter) = self.painter.get() else { return };
        let mut fields = painter.bind_mut();
        fields.painted_area =
            rect2i(self.picture.as_ref().map_or(Rect::default(), |picture| picture.area));
        fields.painted_layers = [fields.layer.clone(), fields.wall_layer.clone()];
    }
}

impl Work for TileWork {
    fn units(&self) -> usize {
        self.stale.len() + self.fresh.len()
    }

    fn run(&mut self, units: Range<usize>) -> Result<()> {
        let stale_count = self.stale.len();
        for (layer, block) in &self.stale[units.start.min(stale_count)..units.end.min(stale_count)]
        {
            layer
                .get()
                .into_iter()
                .for_each(|mut layer| block.cells().for_each(|at| layer.erase_cell(cell(at))));
        }
        if units.end < stale_count {
            return Ok(());
        }
        self.note_area();
        let Some(picture) = &mut self.picture else { return Ok(()) };
        let mut layers = [self.layers[0].require("layer")?, self.layers[1].require("wall_layer")?];
        let layer_count = if layers[0] == layers[1] { 1 } else { 2 };
        for at in self.fresh[units.start.saturating_sub(stale_count)..units.end - stale_count]
            .iter()
            .flat_map(|block| block.cells())
        {
            let (is_solid, tile) = picture.tile_at(at);
            for (index, layer) in layers[..layer_count].iter_mut().enumerate() {
                match tile.filter(|_| layer_count == 1 || is_solid == (index == 1)) {
                    Some(Tile { source, atlas, alternative }) => {
                        layer
                            .set_cell_ex(cell(at))
                            .source_id(source)
                            .atlas_coords(atlas)
                            .alternative_tile(alternative)
                            .done();
                    }
                    None if self.must_erase => layer.erase_cell(cell(at)),
                    None => {}
                }
            }
        }
        if units.end == stale_count + self.fresh.len() {
            picture.warn_of_missing_shapes();
        }
        Ok(())
    }

    fn settle(&mut self) {
        self.layers.iter().filter_map(Loose::get).for_each(|mut layer| layer.update_internals());
    }
}

impl Picture {
    fn new(painter: &DungeonTilePainter, level: &Level) -> Result<Self> {
        let (palette, size) = (painter.palette()?, level.size());
        let area = placed_area(painter.origin, size)?;
        let kinds = level.kinds(
            palette.brushes[Kind::Door as usize] != palette.brushes[Kind::Corridor as usize],
        );
        let members_of = |terrain: usize| {
            let is_member = palette.brushes.map(|brush| brush.terrain == Some(terrain));
            CellSet::from_values(size, &kinds, |&kind| is_member[kind as usize])
        };
        let members = (0..palette.terrains.len()).map(members_of).collect();
        Ok(Self {
            palette,
            kinds,
            members,
            left_to_scenes: cells_left_to_scenes(level),
            seed: level.seed,
            area,
        })
    }

    /// Whether a cell of the layer is wall or rock, and its tile.
    #[inline]
    fn tile_at(&mut self, on_layer: Pos) -> (bool, Option<Tile>) {
        let at = on_layer - self.area.origin();
        let kind = self.kinds[(at.y * self.area.width + at.x) as usize];
        let Brush { tile, terrain } = self.palette.brushes[kind as usize];
        let tile = tile.or_else(|| {
            let (mask, terrain) =
                (neighbour_mask(&self.members[terrain?], at), &mut self.palette.terrains[terrain?]);
            terrain.masks_seen[usize::from(mask)] = true;
            Some(terrain.tiler.pick(mask, self.seed, at))
        });
        let is_left = self.left_to_scenes.as_ref().is_some_and(|cells| cells.contains(at));
        (matches!(kind, Kind::Wall | Kind::Rock), tile.filter(|_| !is_left))
    }

    fn warn_of_missing_shapes(&self) {
        let complaint = |terrain: &Terrain| {
            let missing = terrain
                .tiler
                .missing_shapes((0..=255).filter(|&mask| terrain.masks_seen[usize::from(mask)]));
            (!missing.is_empty()).then(|| {
                format!(
                    "{} has no tile with the peering bits {}.",
                    terrain.property,
                    missing.join(", ")
                )
            })
        };
        let complaints: Vec<String> = self.palette.terrains.iter().filter_map(complaint).collect();
        if !complaints.is_empty() {
            godot::global::push_warning(vslice![format!(
                "{} The closest tiles were used.",
                complaints.join(" ")
            )]);
        }
    }
}
