//! What differs among cells of one shape: variants, which stand alone, and decorations, whose
//! tiles belong together. Each comes as often as in the samples.

use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::{EMPTY, TileId, block};
use crate::grid::{Pos, Size};
use crate::sorting::OrderBy;

/// A number for a cell's base tiles on all layers, and whether it is floor.
pub type LookId = u32;
pub const NO_LOOK: LookId = LookId::MAX;

/// The cells of a layer among which variants are counted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pool {
    pub layer: usize,
    pub kind: usize,
    pub base: TileId,
    /// What lies on an empty layer depends on what the others show.
    pub look: LookId,
}

impl Pool {
    pub fn new(layer: usize, kind: usize, base: TileId, look: LookId) -> Self {
        Self { layer, kind, base, look: if base == EMPTY { look } else { NO_LOOK } }
    }
}

#[derive(Default)]
pub struct Variants {
    pub total: u32,
    pub tiles: Vec<(TileId, u32)>,
}

impl Variants {
    /// `roll` is any number. None is the base tile.
    #[inline]
    pub fn pick(&self, roll: u64) -> Option<TileId> {
        let mut left = (((roll >> 32) * u64::from(self.total)) >> 32) as u32;
        for &(tile, count) in &self.tiles {
            if left < count {
                return Some(tile);
            }
            left -= count;
        }
        None
    }
}

/// Offsets are from its first cell that has a base tile.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// With the layer of each.
    pub tiles: Vec<(Pos, usize, TileId)>,
    /// What its cells and those beside them must look like.
    pub needs: Vec<(Pos, LookId)>,
}

pub struct Decoration {
    pub stamp: Stamp,
    /// The samples have it in `count` of the `places` where it fits.
    pub count: u32,
    pub places: u32,
}

/// A cell of one layer whose tile is not the base tile of its shape.
#[derive(Clone, Copy)]
pub struct Oddity {
    pub layer: usize,
    pub tile: TileId,
    pub pool: Pool,
    /// It adds collision to the floor, which could bar a way that the level promises.
    pub is_obstacle: bool,
    /// No tile has half of its kind of cell, so even a variant may never lie beside the base.
    pub is_in_a_crowd: bool,
}

/// One sample, as far as variety goes.
pub struct Sheet {
    pub size: Size,
    /// [`NO_LOOK`] where it is left out.
    pub looks: Vec<LookId>,
    pub oddities: FxHashMap<Pos, Vec<Oddity>>,
}

impl Sheet {
    fn look(&self, cell: Pos) -> LookId {
        if self.size.contains(cell) { self.looks[self.size.index(cell)] } else { NO_LOOK }
    }

    fn odd_at(&self, cell: Pos) -> &[Oddity] {
        self.oddities.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// Row by row.
    fn all_oddities(&self) -> impl Iterator<Item = (Pos, Oddity)> {
        self.size
            .rect()
            .cells()
            .flat_map(|cell| self.odd_at(cell).iter().map(move |&it| (cell, it)))
    }
}

/// A cell's look, and those at its sides.
pub type Spot = [LookId; 5];

#[inline]
pub fn spot_at(cell: Pos, look: impl Fn(Pos) -> LookId) -> Spot {
    let [east, south, west, north] = cell.sides();
    [cell, east, south, west, north].map(look)
}

#[derive(Default)]
pub struct Variety {
    pub pools: FxHashMap<Pool, Variants>,
    /// By the spot of their first cell, the largest first.
    pub decorations: FxHashMap<Spot, Vec<Decoration>>,
    /// Each sample and cell where something solid was left out.
    pub obstacles: Vec<(usize, Pos)>,
}

type Cluster = Vec<(Pos, Oddity)>;

impl Variety {
    /// `totals` counts the cells of each pool. `blank` is the look of rock with no tile.
    pub fn learn(sheets: &[Sheet], mut totals: FxHashMap<Pool, u32>, blank: LookId) -> Self {
        let partners = Partners::of(sheets);
        let clusters: Vec<Vec<Cluster>> = sheets.iter().map(|it| partners.clusters(it)).collect();
        let mut loners: FxHashMap<(usize, TileId), (u32, u32)> = FxHashMap::default();
        for cluster in clusters.iter().flatten() {
            for (_, oddity) in cluster {
                let (alone, all) = loners.entry((oddity.layer, oddity.tile)).or_default();
                (*alone, *all) = (*alone + u32::from(cluster.len() == 1), *all + 1);
            }
        }
        let mut variety = Self::default();
        for (index, (sheet, clusters)) in sheets.iter().zip(clusters).enumerate() {
            for cluster in clusters {
                let obstacles = cluster.iter().filter(|(_, oddity)| oddity.is_obstacle);
                let known = variety.obstacles.len();
                variety.obstacles.extend(obstacles.map(|&(cell, _)| (index, cell)));
                let anchor =
                    cluster.iter().map(|&(cell, _)| cell).find(|&cell| sheet.look(cell) != blank);
                let Some(anchor) = anchor.filter(|_| variety.obstacles.len() == known) else {
                    continue;
                };
                // A tile that stood alone only once may need the wall that it stood by.
                let first = cluster[0].1;
                let (alone, all) = loners[&(first.layer, first.tile)];
                if cluster.len() == 1 && alone >= 2 && alone * 2 >= all {
                    variety.add_variant(first);
                } else if variety.add_decoration(sheet, &cluster, anchor) {
                    for (_, oddity) in &cluster {
                        totals
                            .entry(oddity.pool)
                            .and_modify(|total| *total = total.saturating_sub(1));
                    }
                }
            }
        }
        for (pool, variants) in &mut variety.pools {
            variants.total = totals[pool];
        }
        variety.count_places(sheets);
        variety
    }

    fn add_variant(&mut self, oddity: Oddity) {
        let tiles = &mut self.pools.entry(oddity.pool).or_default().tiles;
        match tiles.iter_mut().find(|(tile, _)| *tile == oddity.tile) {
            Some((_, count)) => *count += 1,
            None => tiles.push((oddity.tile, 1)),
        }
    }

    /// False if it touches cells that were left out, where it may go on.
    fn add_decoration(&mut self, sheet: &Sheet, cluster: &Cluster, anchor: Pos) -> bool {
        let near = cluster.iter().flat_map(|&(cell, _)| cell.sides().into_iter().chain([cell]));
        let mut needs: Vec<(Pos, LookId)> = near.map(|at| (at - anchor, sheet.look(at))).collect();
        if needs.iter().any(|&(_, look)| look == NO_LOOK) {
            return false;
        }
        needs.order_by(|(at, _)| (at.y, at.x));
        needs.dedup();
        let tiles = cluster.iter().map(|&(at, it)| (at - anchor, it.layer, it.tile)).collect();
        let stamp = Stamp { tiles, needs };
        let rivals = self.decorations.entry(spot_at(anchor, |at| sheet.look(at))).or_default();
        match rivals.iter_mut().find(|rival| rival.stamp == stamp) {
            Some(twin) => twin.count += 1,
            None => {
                let place = rivals.partition_point(|it| it.stamp.tiles.len() >= stamp.tiles.len());
                rivals.insert(place, Decoration { stamp, count: 1, places: 0 });
            }
        }
        true
    }

    fn count_places(&mut self, sheets: &[Sheet]) {
        for sheet in sheets {
            for cell in sheet.size.rect().cells() {
                let rivals = self.decorations.get_mut(&spot_at(cell, |at| sheet.look(at)));
                for Decoration { stamp, places, .. } in rivals.into_iter().flatten() {
                    *places += u32::from(
                        stamp.needs.iter().all(|&(at, look)| sheet.look(cell + at) == look),
                    );
                }
            }
        }
    }
}

/// A tile of a layer, an offset, and the layer that is looked at there.
type Side = (usize, TileId, Pos, usize);

/// What each odd tile has been seen beside.
struct Partners {
    /// For each side on which an oddity lies: the first tile there, and whether it needs none.
    sides: FxHashMap<Side, (TileId, bool)>,
    /// The tiles that have had no oddity of their layer at any side. The leaves of a double door
    /// may be one tile, which ends both ways and yet never stands alone.
    loners: FxHashSet<(usize, TileId)>,
}

impl Partners {
    fn of(sheets: &[Sheet]) -> Self {
        let mut sides: FxHashMap<Side, (TileId, bool)> = FxHashMap::default();
        // Each tile's sides, with the look that lay under the partner.
        let mut watched: FxHashMap<_, Vec<(Pos, usize, LookId)>> = FxHashMap::default();
        for sheet in sheets {
            for (cell, own) in sheet.all_oddities() {
                for at in block(cell) {
                    for other in sheet.odd_at(at) {
                        let side = (own.layer, own.tile, at - cell, other.layer);
                        let (first, is_free) = sides.entry(side).or_insert((other.tile, false));
                        *is_free |= own.is_in_a_crowd && *first != other.tile;
                        let entry = (at - cell, other.layer, sheet.look(at));
                        let list = watched.entry((own.layer, own.tile)).or_default();
                        if !list.contains(&entry) {
                            list.push(entry);
                        }
                    }
                }
            }
        }
        let mut loners = FxHashSet::default();
        // A stain that a wall cuts off has not shown that it can end there on open floor.
        for sheet in sheets {
            for (cell, own) in sheet.all_oddities() {
                let is_plain = |at: &Pos| sheet.odd_at(*at).iter().all(|it| it.layer != own.layer);
                if own.is_in_a_crowd || cell.sides().iter().all(is_plain) {
                    loners.insert((own.layer, own.tile));
                }
                for &(offset, layer, look) in &watched[&(own.layer, own.tile)] {
                    let at = cell + offset;
                    if sheet.look(at) == look && sheet.odd_at(at).iter().all(|it| it.layer != layer)
                    {
                        sides
                            .entry((own.layer, own.tile, offset, layer))
                            .and_modify(|it| it.1 = true);
                    }
                }
            }
        }
        Self { sides, loners }
    }

    fn needs(&self, own: Oddity, offset: Pos, other: Oddity) -> bool {
        let is_beside = own.layer == other.layer && offset.manhattan(Pos::default()) == 1;
        !self.sides[&(own.layer, own.tile, offset, other.layer)].1
            || (is_beside && !self.loners.contains(&(own.layer, own.tile)))
    }

    /// Neighbouring oddities hold together unless each has been seen without the other.
    fn clusters(&self, sheet: &Sheet) -> Vec<Cluster> {
        let (mut seen, mut clusters) = (FxHashSet::default(), Vec::new());
        for (cell, oddity) in sheet.all_oddities() {
            if !seen.insert((cell, oddity.layer)) {
                continue;
            }
            let (mut cluster, mut next) = (vec![(cell, oddity)], 0);
            while let Some(&(cell, own)) = cluster.get(next) {
                next += 1;
                for at in block(cell) {
                    for &other in sheet.odd_at(at) {
                        let holds =
                            self.needs(own, at - cell, other) || self.needs(other, cell - at, own);
                        if holds && seen.insert((at, other.layer)) {
                            cluster.push((at, other));
                        }
                    }
                }
            }
            cluster.order_by(|(at, oddity)| (at.y, at.x, oddity.layer));
            clusters.push(cluster);
        }
        clusters
    }
}
