//! A level as tiles.

use std::sync::Arc;

use dungeon_core::grid::{CellSet, Pos, Rect};
use dungeon_core::paint::autotile::Autotiler;
use dungeon_core::paint::terrain::{NO_TERRAIN, Terrain};
use dungeon_core::paint::{Kind, Theme};
use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::tile_set::Tile;
use crate::convert::{cell, rect2i, warn};
use crate::nodes::cell_work::{Picture, Surface};
use crate::nodes::claim::Claim;
use crate::nodes::painter::cells_left_out;
use crate::result::Level;

/// A cell with both is painted with the tile, and counts as the terrain for its neighbours.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Brush {
    pub tile: Option<Tile>,
    /// An index of the palette's terrains.
    pub terrain: Option<usize>,
    /// The terrain that the tile has in its TileSet.
    pub tile_terrain: Option<i32>,
}

pub struct Palette {
    /// For the floor and for the walls; they may be one layer.
    pub layers: [Gd<TileMapLayer>; 2],
    pub brushes: [Brush; Kind::COUNT],
    pub terrains: Vec<PaletteTerrain>,
}

pub struct PaletteTerrain {
    pub property: String,
    pub tile_set: InstanceId,
    pub terrain: Terrain<Tile>,
}

impl Palette {
    /// Kinds with the same terrain share one entry, so that their cells join.
    pub fn add_terrain(&mut self, new: PaletteTerrain) -> usize {
        let key = |entry: &PaletteTerrain| (entry.tile_set, entry.terrain.id());
        self.terrains.iter().position(|entry| key(entry) == key(&new)).unwrap_or_else(|| {
            self.terrains.push(new);
            self.terrains.len() - 1
        })
    }

    fn layer_of(&self, kind: Kind) -> &Gd<TileMapLayer> {
        &self.layers[usize::from(kind.blocks())]
    }

    /// The peering bit that one of the terrains shows towards a cell of this kind.
    fn edge(&self, index: usize, neighbour: Kind) -> i32 {
        let (own, brush) = (&self.terrains[index], self.brushes[neighbour as usize]);
        let layer = self.layer_of(neighbour);
        if layer.get_tile_set().map(|tile_set| tile_set.instance_id()) != Some(own.tile_set) {
            return own.terrain.edge_towards(NO_TERRAIN, false);
        }
        let Some(other) = brush.terrain.map(|other| &self.terrains[other].terrain) else {
            let drawn = brush.tile_terrain.filter(|&id| own.terrain.has_edge_to(id));
            return own.terrain.edge_towards(drawn.unwrap_or(NO_TERRAIN), false);
        };
        let lies_here = |kind: &Kind| self.brushes[*kind as usize].terrain == Some(index);
        let shares_layer =
            Kind::ALL.iter().filter(|it| lies_here(it)).any(|&it| self.layer_of(it) == layer);
        own.terrain.edge_towards(other.id(), shares_layer && other.has_edge_to(own.terrain.id()))
    }
}

pub struct TilePicture {
    brushes: [Brush; Kind::COUNT],
    /// For each of the palette's terrains, with its property.
    tilers: Vec<(String, Autotiler<Tile>)>,
    kinds: Vec<Kind>,
    sheets: Vec<(&'static str, Claim)>,
    seed: i64,
    width: i32,
}

impl TilePicture {
    pub fn new(palette: Palette, level: &Level, area: Rect, theme: &Theme) -> Self {
        let (brushes, size) = (palette.brushes, level.size());
        let kinds = level.kinds(brushes[Kind::Door as usize] != brushes[Kind::Corridor as usize]);
        let tiler = |(index, entry): (usize, &PaletteTerrain)| {
            let edges = Kind::ALL.map(|kind| palette.edge(index, kind));
            (entry.property.clone(), Autotiler::new(entry.terrain.clone(), size, &kinds, edges))
        };
        let tilers = palette.terrains.iter().enumerate().map(tiler).collect();

        let left_out = cells_left_out(level, theme);
        let sheet = |(property, layer): (&'static str, &Gd<TileMapLayer>)| {
            let is_painted = Kind::ALL.map(|kind| {
                let Brush { tile, terrain, .. } = brushes[kind as usize];
                palette.layer_of(kind) == layer && (tile.is_some() || terrain.is_some())
            });
            let cells = CellSet::from_values(size, &kinds, |&kind| is_painted[kind as usize]);
            let cells = Some(Arc::new(cells.without(&left_out)));
            let (target, floor_index) = (layer.instance_id(), level.floor_index);
            (property, Claim { target, area, heights: 0..1, cells, floor_index })
        };
        let count = if palette.layers[0] == palette.layers[1] { 1 } else { 2 };
        let sheets = ["layer", "wall_layer"].into_iter().zip(&palette.layers).take(count);
        let sheets = sheets.map(sheet).collect();
        Self { brushes, tilers, kinds, sheets, seed: level.seed, width: size.width }
    }
}

impl Picture for TilePicture {
    type Surface = TileMapLayer;

    fn sheets(&self) -> Vec<(&'static str, Claim)> {
        self.sheets.clone()
    }

    #[inline]
    fn look(&mut self, _sheet: usize, at: Pos) -> Option<Tile> {
        let brush = self.brushes[self.kinds[(at.y * self.width + at.x) as usize] as usize];
        brush.tile.or_else(|| Some(self.tilers[brush.terrain?].1.pick(self.seed, at)))
    }

    fn finish(&self) {
        let mut complaints = String::new();
        for (property, tiler) in &self.tilers {
            let missing = tiler.missing_shapes().join(", ");
            if !missing.is_empty() {
                complaints += &format!("{property} has no tile with the peering bits {missing}. ");
            }
        }
        if !complaints.is_empty() {
            warn(&(complaints + "The closest tiles were used."));
        }
    }
}

impl Surface for TileMapLayer {
    const BLOCK: i32 = 16;
    const DEFERRED_SHARE: f64 = 0.0;
    const DATA: &str = "tile_map_data";
    type Look = Tile;

    #[inline]
    fn put(this: &mut Gd<Self>, at: Pos, _height: i32, look: Option<Tile>) {
        let Some(Tile { source, atlas, alternative }) = look else {
            return this.erase_cell(cell(at));
        };
        let call = this.set_cell_ex(cell(at));
        call.source_id(source).atlas_coords(atlas).alternative_tile(alternative).done();
    }

    fn may_have_cells(this: &Gd<Self>, area: Rect) -> bool {
        this.get_used_rect().intersects(rect2i(area))
    }

    fn settle(this: &mut Gd<Self>) {
        this.update_internals();
    }

    /// After a version of 2 bytes, each cell has 12: x, y, the source, which is all ones in a cell
    /// that was just erased, and the tile.
    fn for_each_cell(this: &Gd<Self>, visit: &mut dyn FnMut(Pos, i32, &[u8])) {
        let data = this.get_tile_map_data_as_array();
        for record in data.as_slice().get(2..).unwrap_or_default().as_chunks::<12>().0 {
            let number = |at: usize| i32::from(i16::from_le_bytes([record[at], record[at + 1]]));
            if number(4) != -1 {
                visit(Pos::new(number(0), number(2)), 0, record);
            }
        }
    }
}
