//! A level as tiles.

use std::sync::Arc;

use dungeon_core::grid::{CellSet, Pos, Rect};
use dungeon_core::paint::autotile::Autotiler;
use dungeon_core::paint::{Kind, Theme};
use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::palette::{Brush, Class, Palette};
use super::tile_set::Tile;
use crate::convert::{cell, rect2i, warn};
use crate::nodes::cell_work::{Picture, Surface};
use crate::nodes::claim::Claim;
use crate::nodes::feature_looks::unseen_obstacles;
use crate::nodes::painter::cells_left_out;
use crate::result::Level;

pub struct TilePicture {
    /// For each sheet, by the index of a class.
    brushes: Vec<Vec<Brush>>,
    /// For each of the palette's terrains, with its property.
    tilers: Vec<(String, Autotiler<Tile>)>,
    /// The index of each cell's class.
    classes: Vec<u16>,
    sheets: Vec<(&'static str, Claim)>,
    seed: i64,
    width: i32,
    pub warnings: Vec<String>,
}

impl TilePicture {
    pub fn new(palette: &Palette, level: &Level, area: Rect, theme: &Theme) -> Self {
        let size = level.size();
        let classes = classes_of(palette, level);
        let mut tilers = Vec::new();
        for (index, entry) in palette.terrains.iter().enumerate() {
            let edges = palette.edges(index);
            let tiler = Autotiler::over(entry.terrain.clone(), size, &classes, &edges, usize::from);
            tilers.push((entry.property.clone(), tiler));
        }

        let left_out = cells_left_out(level, theme);
        let mut brushes = Vec::new();
        let mut sheets = Vec::new();
        for (property, layer) in palette.layers() {
            let own: Vec<Brush> = palette.classes().map(|it| palette.brush_on(layer, it)).collect();
            let cells = CellSet::from_values(size, &classes, |&it| own[usize::from(it)].paints());
            let cells = Some(Arc::new(cells.without(&left_out)));
            let target = layer.instance_id();
            let floor_index = level.floor_index;
            sheets.push((property, Claim { target, area, heights: 0..1, cells, floor_index }));
            brushes.push(own);
        }

        let paints_floor = palette.brushes[Kind::Room as usize].paints();
        let has_look = |feature: usize| !paints_floor || palette.features[feature].brush.is_some();
        let remedy = "add it to feature_tiles or feature_terrains, or name a terrain after it";
        let warnings = unseen_obstacles(level, &left_out, has_look, remedy);
        Self { brushes, tilers, classes, sheets, seed: level.seed, width: size.width, warnings }
    }
}

fn classes_of(palette: &Palette, level: &Level) -> Vec<u16> {
    // Finding the doors takes time, so it is done only if they have a look of their own.
    let has_doors =
        palette.brushes[Kind::Door as usize] != palette.brushes[Kind::Corridor as usize];
    let kinds = level.kinds(has_doors);
    let mut classes: Vec<u16> =
        kinds.iter().map(|&kind| Class(kind, None).index() as u16).collect();
    if let Some(features) = &level.map.features {
        for cell in features.covered.cells() {
            let index = level.size().index(cell);
            classes[index] = Class(kinds[index], features.kind_at(cell)).index() as u16;
        }
    }
    classes
}

impl Picture for TilePicture {
    type Surface = TileMapLayer;

    fn sheets(&self) -> Vec<(&'static str, Claim)> {
        self.sheets.clone()
    }

    #[inline]
    fn look(&mut self, sheet: usize, at: Pos) -> Option<Tile> {
        let class = self.classes[(at.y * self.width + at.x) as usize];
        let brush = self.brushes[sheet][usize::from(class)];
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
