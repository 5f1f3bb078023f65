//! Matches a level against the samples, then sets its cells.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use dungeon_core::Result;
use dungeon_core::grid::{CellSet, Pos, Rect, Size};
use dungeon_core::paint::sample::{Canvas, MARGIN};
use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::art::Art;
use super::layers::Added;
use crate::nodes::cell_owners::CellOwners;
use crate::nodes::cell_work::{CellWork, Picture, Surface};
use crate::nodes::claim::Claim;
use crate::nodes::tiles::tile_set::Tile;
use crate::nodes::work::Work;
use crate::property::Target;

/// What the work needs before it has begun.
pub struct SampleRequest {
    pub painter: Target<Node>,
    pub target: Target<Node2D>,
    pub owners: CellOwners,
    pub added: Added,
    pub art: Rc<Art>,
    pub canvas: Canvas,
    /// The level's rectangle on the layers.
    pub area: Rect,
    pub floor_index: i32,
    pub on_start: Box<dyn FnOnce()>,
}

/// Which cells it will claim is known only after the matching, and another painter may yet add the
/// layers. So it promises a number of units for the cells, and spreads the real ones over them.
pub struct SampleWork {
    request: Option<SampleRequest>,
    cells: Option<CellWork<SamplePicture>>,
    match_units: usize,
    cell_units: usize,
}

impl SampleWork {
    pub fn new(request: SampleRequest) -> Self {
        let areas =
            request.owners.claims().into_iter().map(|claim| claim.area).chain([request.area]);
        let largest = areas.map(Rect::area).max().unwrap_or(0);
        let cell_units = (largest / (TileMapLayer::BLOCK * TileMapLayer::BLOCK)) as usize + 1;
        Self {
            match_units: request.canvas.step_count(),
            cell_units,
            request: Some(request),
            cells: None,
        }
    }
}

impl Work for SampleWork {
    fn units(&self) -> usize {
        self.match_units + self.cell_units
    }

    fn run(&mut self, units: Range<usize>) -> Result<()> {
        if let Some(request) = &mut self.request {
            request.canvas.run(units.start.min(self.match_units)..units.end.min(self.match_units));
        }
        if units.end <= self.match_units {
            return Ok(());
        }
        if let Some(request) = self.request.take() {
            self.cells = Some(begin_cells(request)?);
        }
        let Some(cells) = &mut self.cells else { return Ok(()) };
        let real = |unit: usize| {
            (unit.saturating_sub(self.match_units) as u64 * cells.units() as u64
                / self.cell_units as u64) as usize
        };
        cells.run(real(units.start)..real(units.end))
    }

    fn settle(&mut self) {
        if let Some(cells) = &mut self.cells {
            cells.settle();
        }
    }
}

fn begin_cells(request: SampleRequest) -> Result<CellWork<SamplePicture>> {
    let SampleRequest { owners, art, canvas, area: level, floor_index, .. } = request;
    let painter = request.painter.require("painter")?;
    let target = request.target.require("target")?;
    let layers = request.added.complete(&painter, &target, &art)?;

    // On the canvas: the level, and as much of the margin as its walls reach into.
    let inner = Rect::new(MARGIN, MARGIN, level.width, level.height);
    let mut used = inner;
    for index in 0..layers.len() {
        let mut outside = canvas.painted(index).clone();
        outside.remove_rect(inner);
        used = outside.cells().map(Rect::cell).fold(used, Rect::union);
    }
    let area = used.moved(level.origin() - inner.origin());
    let claim = |(index, layer): (usize, &Gd<TileMapLayer>)| {
        let cells = Some(Arc::new(cropped(canvas.painted(index), used)));
        Claim { target: layer.instance_id(), area, heights: 0..1, cells, floor_index }
    };
    let claims = layers.iter().enumerate().map(claim).collect();
    let picture = SamplePicture { art, canvas, claims, corner: used.origin() };
    CellWork::new(&painter, &owners, Some(picture), |_| false, request.on_start)
}

/// All of `cells` lie within `rect`.
fn cropped(cells: &CellSet, rect: Rect) -> CellSet {
    let size = cells.size();
    let own_size = Size::new(rect.width, rect.height);
    let mut own = CellSet::new(own_size);
    for run in cells.runs() {
        let start = own_size.index(size.pos(run.start) - rect.origin());
        own.insert_run(start..start + run.len());
    }
    own
}

pub struct SamplePicture {
    art: Rc<Art>,
    canvas: Canvas,
    claims: Vec<Claim>,
    /// The canvas's cell for the claims' top left.
    corner: Pos,
}

impl Picture for SamplePicture {
    type Surface = TileMapLayer;

    fn sheets(&self) -> Vec<(&'static str, Claim)> {
        self.claims.iter().map(|claim| ("target's layer", claim.clone())).collect()
    }

    #[inline]
    fn look(&mut self, sheet: usize, at: Pos) -> Option<Tile> {
        self.art.tile(self.canvas.tile(sheet, at + self.corner))
    }
}
