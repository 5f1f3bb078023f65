//! What differs among cells of one shape: variants, which stand alone, and decorations, whose
//! tiles belong together. Each comes as often as in the samples.

use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::TileId;
use super::odd_tiles::{Cluster, LookId, NO_LOOK, OddTile, Partners, SampleLooks, VariantGroup};
use crate::grid::Pos;
use crate::sorting::OrderBy;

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

impl Decoration {
    /// True for as large a share of rolls as the samples have it in.
    #[inline]
    pub fn is_drawn_by(&self, roll: u64) -> bool {
        ((roll >> 32) * u64::from(self.places)) >> 32 < u64::from(self.count)
    }
}

/// A cell's look, and those at its sides.
pub type SideLooks = [LookId; 5];

#[inline]
pub fn side_looks(cell: Pos, look: impl Fn(Pos) -> LookId) -> SideLooks {
    let [east, south, west, north] = cell.sides();
    [cell, east, south, west, north].map(look)
}

#[derive(Default)]
pub struct Variety {
    pub groups: FxHashMap<VariantGroup, Variants>,
    /// By the looks at their first cell, the largest first.
    pub decorations: FxHashMap<SideLooks, Vec<Decoration>>,
    /// Each sample and cell where something solid was left out.
    pub obstacles: Vec<(usize, Pos)>,
}

impl Variety {
    /// `totals` counts the cells of each group. `blank` is the look of rock with no tile.
    pub fn learn(
        samples: &[SampleLooks],
        mut totals: FxHashMap<VariantGroup, u32>,
        blank: LookId,
    ) -> Self {
        let partners = Partners::of(samples);
        let clusters: Vec<Vec<Cluster>> = samples.iter().map(|it| partners.clusters(it)).collect();
        let variants = tiles_that_stand_alone(&clusters);
        let mut variety = Self::default();
        for (index, (sample, clusters)) in samples.iter().zip(clusters).enumerate() {
            for cluster in clusters {
                // One solid tile rules out its whole cluster, since the rest would look cut off.
                if cluster.iter().any(|(_, odd)| odd.is_obstacle) {
                    let solid = cluster.iter().filter(|(_, odd)| odd.is_obstacle);
                    variety.obstacles.extend(solid.map(|&(cell, _)| (index, cell)));
                    continue;
                }
                // What lies wholly in the void has nothing that it could be placed by.
                let mut cells = cluster.iter().map(|&(cell, _)| cell);
                let Some(anchor) = cells.find(|&cell| sample.look(cell) != blank) else { continue };
                if let [(_, only)] = cluster[..]
                    && variants.contains(&(only.layer, only.tile))
                {
                    variety.add_variant(only);
                } else if variety.add_decoration(sample, &cluster, anchor) {
                    // A cell under a decoration does not tell how often variants come.
                    for (_, odd) in &cluster {
                        totals
                            .entry(odd.group)
                            .and_modify(|total| *total = total.saturating_sub(1));
                    }
                }
            }
        }
        for (group, variants) in &mut variety.groups {
            variants.total = totals[group];
            debug_assert!(variants.tiles.iter().map(|it| it.1).sum::<u32>() <= variants.total);
        }
        variety.count_places(samples);
        variety
    }

    fn add_variant(&mut self, odd_tile: OddTile) {
        let tiles = &mut self.groups.entry(odd_tile.group).or_default().tiles;
        match tiles.iter_mut().find(|(tile, _)| *tile == odd_tile.tile) {
            Some((_, count)) => *count += 1,
            None => tiles.push((odd_tile.tile, 1)),
        }
    }

    /// False if it touches cells that were left out, where it may go on.
    fn add_decoration(&mut self, sample: &SampleLooks, cluster: &Cluster, anchor: Pos) -> bool {
        let near = cluster.iter().flat_map(|&(cell, _)| cell.sides().into_iter().chain([cell]));
        let mut needs: Vec<(Pos, LookId)> = near.map(|at| (at - anchor, sample.look(at))).collect();
        if needs.iter().any(|&(_, look)| look == NO_LOOK) {
            return false;
        }
        needs.order_by(|(at, _)| (at.y, at.x));
        needs.dedup();
        let tiles = cluster.iter().map(|&(at, it)| (at - anchor, it.layer, it.tile)).collect();
        let stamp = Stamp { tiles, needs };
        let candidates =
            self.decorations.entry(side_looks(anchor, |at| sample.look(at))).or_default();
        match candidates.iter_mut().find(|candidate| candidate.stamp == stamp) {
            Some(twin) => twin.count += 1,
            None => {
                let place =
                    candidates.partition_point(|it| it.stamp.tiles.len() >= stamp.tiles.len());
                candidates.insert(place, Decoration { stamp, count: 1, places: 0 });
            }
        }
        true
    }

    fn count_places(&mut self, samples: &[SampleLooks]) {
        for sample in samples {
            for cell in sample.size.rect().cells() {
                let candidates = self.decorations.get_mut(&side_looks(cell, |at| sample.look(at)));
                for Decoration { stamp, places, .. } in candidates.into_iter().flatten() {
                    *places += u32::from(
                        stamp.needs.iter().all(|&(at, look)| sample.look(cell + at) == look),
                    );
                }
            }
        }
    }
}

/// Each with its layer. A tile that stood alone only once may need the wall that it stood by.
fn tiles_that_stand_alone(clusters: &[Vec<Cluster>]) -> FxHashSet<(usize, TileId)> {
    let mut counts: FxHashMap<(usize, TileId), (u32, u32)> = FxHashMap::default();
    for cluster in clusters.iter().flatten() {
        for (_, odd) in cluster {
            let (alone, all) = counts.entry((odd.layer, odd.tile)).or_default();
            *alone += u32::from(cluster.len() == 1);
            *all += 1;
        }
    }
    counts.retain(|_, &mut (alone, all)| alone >= 2 && alone * 2 >= all);
    counts.into_keys().collect()
}
