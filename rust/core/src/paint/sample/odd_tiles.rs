//! The tiles of a sample that differ from their base, and which of them belong together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::{EMPTY, TileId, block};
use crate::grid::{Pos, Size};
use crate::sorting::OrderBy;

/// A number for a cell's base tiles on all layers, and whether it is floor.
pub type LookId = u32;
pub const NO_LOOK: LookId = LookId::MAX;

/// The cells of a layer among which variants are counted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VariantGroup {
    pub layer: usize,
    pub kind: usize,
    pub base: TileId,
    /// What lies on an empty layer depends on what the others show.
    pub look: LookId,
}

impl VariantGroup {
    pub fn new(layer: usize, kind: usize, base: TileId, look: LookId) -> Self {
        Self { layer, kind, base, look: if base == EMPTY { look } else { NO_LOOK } }
    }
}

/// A cell of one layer whose tile is not the base tile of its shape.
#[derive(Clone, Copy)]
pub struct OddTile {
    pub layer: usize,
    pub tile: TileId,
    pub group: VariantGroup,
    /// It adds collision to the floor, which could bar a way that the level promises.
    pub is_obstacle: bool,
    /// No tile has half of its kind of cell, so even a variant may never lie beside the base.
    pub has_no_usual_tile: bool,
}

/// Each cell's look in one sample, and the tiles that differ from it.
pub struct SampleLooks {
    pub size: Size,
    /// [`NO_LOOK`] where it is left out.
    pub looks: Vec<LookId>,
    pub odd_tiles: FxHashMap<Pos, Vec<OddTile>>,
}

impl SampleLooks {
    pub fn new(size: Size) -> Self {
        Self { size, looks: vec![NO_LOOK; size.cell_count()], odd_tiles: FxHashMap::default() }
    }

    pub fn look(&self, cell: Pos) -> LookId {
        if self.size.contains(cell) { self.looks[self.size.index(cell)] } else { NO_LOOK }
    }

    fn odd_at(&self, cell: Pos) -> &[OddTile] {
        self.odd_tiles.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// Row by row.
    fn all_odd_tiles(&self) -> impl Iterator<Item = (Pos, OddTile)> {
        self.size
            .rect()
            .cells()
            .flat_map(|cell| self.odd_at(cell).iter().map(move |&it| (cell, it)))
    }
}

/// Odd tiles that belong together, row by row.
pub type Cluster = Vec<(Pos, OddTile)>;

/// A place beside an odd tile.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Side {
    layer: usize,
    tile: TileId,
    offset: Pos,
    other_layer: usize,
}

impl Side {
    fn of(own: OddTile, offset: Pos, other_layer: usize) -> Self {
        Self { layer: own.layer, tile: own.tile, offset, other_layer }
    }
}

/// The first odd tile that was seen on a side.
struct Partner {
    tile: TileId,
    /// The samples also show that side without it.
    is_optional: bool,
}

/// For each tile and its layer: the sides that have had a partner, with the look under that.
type PartnerSides = FxHashMap<(usize, TileId), Vec<(Side, LookId)>>;

/// What each odd tile has been seen beside.
#[derive(Default)]
pub struct Partners {
    sides: FxHashMap<Side, Partner>,
    /// The tiles that have had no odd tile of their layer at any side. The leaves of a double door
    /// may be one tile, which ends both ways and yet never stands alone.
    seen_alone: FxHashSet<(usize, TileId)>,
}

impl Partners {
    pub fn of(samples: &[SampleLooks]) -> Self {
        let mut partners = Self::default();
        let mut known = PartnerSides::default();
        // A partner can be missed only once it is known, so all samples are read twice.
        for sample in samples {
            for (cell, own) in sample.all_odd_tiles() {
                let sides = known.entry((own.layer, own.tile)).or_default();
                partners.note_present(sample, cell, own, sides);
            }
        }
        for sample in samples {
            for (cell, own) in sample.all_odd_tiles() {
                partners.note_absent(sample, cell, own, &known[&(own.layer, own.tile)]);
            }
        }
        partners
    }

    fn note_present(
        &mut self,
        sample: &SampleLooks,
        cell: Pos,
        own: OddTile,
        sides: &mut Vec<(Side, LookId)>,
    ) {
        for at in block(cell) {
            for other in sample.odd_at(at) {
                let side = Side::of(own, at - cell, other.layer);
                let first = Partner { tile: other.tile, is_optional: false };
                let partner = self.sides.entry(side).or_insert(first);
                // Where nearly all tiles are odd, another partner is the best sign that none is needed.
                partner.is_optional |= own.has_no_usual_tile && partner.tile != other.tile;
                if !sides.contains(&(side, sample.look(at))) {
                    sides.push((side, sample.look(at)));
                }
            }
        }
    }

    fn note_absent(
        &mut self,
        sample: &SampleLooks,
        cell: Pos,
        own: OddTile,
        sides: &[(Side, LookId)],
    ) {
        let is_plain = |at: Pos, layer: usize| sample.odd_at(at).iter().all(|it| it.layer != layer);
        if own.has_no_usual_tile || cell.sides().iter().all(|&at| is_plain(at, own.layer)) {
            self.seen_alone.insert((own.layer, own.tile));
        }
        for &(side, look) in sides {
            let at = cell + side.offset;
            // A stain that a wall cuts off has not shown that it can end there on open floor.
            if sample.look(at) == look && is_plain(at, side.other_layer) {
                self.sides.entry(side).and_modify(|partner| partner.is_optional = true);
            }
        }
    }

    fn needs(&self, own: OddTile, offset: Pos, other: OddTile) -> bool {
        let is_beside = own.layer == other.layer && offset.manhattan(Pos::default()) == 1;
        !self.sides[&Side::of(own, offset, other.layer)].is_optional
            || (is_beside && !self.seen_alone.contains(&(own.layer, own.tile)))
    }

    /// Neighbouring odd tiles hold together unless each has been seen without the other.
    pub fn clusters(&self, sample: &SampleLooks) -> Vec<Cluster> {
        let mut seen = FxHashSet::default();
        let mut clusters = Vec::new();
        for (cell, odd) in sample.all_odd_tiles() {
            if !seen.insert((cell, odd.layer)) {
                continue;
            }
            let mut cluster = vec![(cell, odd)];
            let mut next = 0;
            while let Some(&(cell, own)) = cluster.get(next) {
                next += 1;
                for at in block(cell) {
                    for &other in sample.odd_at(at) {
                        let holds =
                            self.needs(own, at - cell, other) || self.needs(other, cell - at, own);
                        if holds && seen.insert((at, other.layer)) {
                            cluster.push((at, other));
                        }
                    }
                }
            }
            // One order, so that the same decoration compares equal wherever it is drawn.
            cluster.order_by(|(at, odd)| (at.y, at.x, odd.layer));
            clusters.push(cluster);
        }
        clusters
    }
}
