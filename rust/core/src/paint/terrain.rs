//! The tiles of one terrain, and which of them comes closest to the peering bits that a cell needs.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::grid::Pos;
use crate::sorting::OrderBy;

/// The peering bit towards an empty cell.
pub const NO_TERRAIN: i32 = -1;
const SIDES: u8 = 0b0101_0101;

/// The terrain on each side and corner, in the order of a neighbour mask.
pub type PeeringBits = [i32; 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchMode {
    CornersAndSides,
    Corners,
    Sides,
}

impl MatchMode {
    /// Which bits are a cell's own terrain, if these neighbours are. A corner is only between two sides.
    pub fn shape(self, mask: u8) -> u8 {
        let corners = mask & mask.rotate_left(1) & mask.rotate_right(1) & !SIDES;
        (mask & SIDES | corners) & self.bits()
    }

    fn bits(self) -> u8 {
        match self {
            Self::CornersAndSides => !0,
            Self::Corners => !SIDES,
            Self::Sides => SIDES,
        }
    }

    fn places(self) -> impl Iterator<Item = usize> + Clone {
        (0..8).filter(move |place| self.bits() >> place & 1 == 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TerrainTile<T> {
    pub tile: T,
    pub bits: PeeringBits,
    pub probability: f32,
}

#[derive(Clone)]
pub struct Terrain<T> {
    id: i32,
    mode: MatchMode,
    /// Tiles with the same bits, each with the running sum of their weights.
    groups: Vec<(PeeringBits, Vec<(u64, T)>)>,
}

impl<T: Copy> Terrain<T> {
    /// None without tiles.
    pub fn new(id: i32, mode: MatchMode, tiles: &[TerrainTile<T>]) -> Option<Self> {
        if tiles.is_empty() {
            return None;
        }
        let mut terrain = Self { id, mode, groups: Vec::new() };
        for tile in tiles {
            let mut bits = [NO_TERRAIN; 8];
            for place in mode.places() {
                bits[place] = tile.bits[place];
            }
            let known = terrain.groups.iter().position(|(other, _)| *other == bits);
            let group = known.unwrap_or_else(|| {
                terrain.groups.push((bits, Vec::new()));
                terrain.groups.len() - 1
            });
            let variants = &mut terrain.groups[group].1;
            // Whole numbers, so that every platform picks the same variant.
            let weight = (tile.probability.clamp(0.0, 1e6) * 4096.0).ceil() as u64;
            variants.push((variants.last().map_or(0, |&(sum, _)| sum) + weight, tile.tile));
        }
        terrain.groups.order_by(|(bits, _)| shape_of(id, bits));
        Some(terrain)
    }

    pub fn id(&self) -> i32 {
        self.id
    }

    pub fn mode(&self) -> MatchMode {
        self.mode
    }

    /// Its tiles are variants of one picture, which suits every cell.
    pub fn is_plain(&self) -> bool {
        self.groups.len() == 1
    }

    fn edges(&self) -> impl Iterator<Item = i32> {
        let bits = self.groups.iter().flat_map(|(bits, _)| self.mode.places().map(|at| bits[at]));
        bits.filter(|&bit| bit != self.id)
    }

    pub fn has_edge_to(&self, other: i32) -> bool {
        self.edges().any(|edge| edge == other)
    }

    /// The bit to show towards a neighbour of this terrain. An edge to a third terrain would be a
    /// lie, so it serves only against empty cells, as in sets that have a terrain for the void.
    pub fn edge_towards(&self, neighbour: i32, neighbour_draws_the_edge: bool) -> i32 {
        if neighbour == self.id || self.has_edge_to(neighbour) {
            neighbour
        } else if neighbour_draws_the_edge {
            self.id
        } else if self.has_edge_to(NO_TERRAIN) {
            NO_TERRAIN
        } else if neighbour == NO_TERRAIN {
            self.edges().min().unwrap_or(self.id)
        } else {
            self.id
        }
    }

    /// The group that is closest to `wanted`, and whether it has the right shape. `in_use` are the
    /// terrains that the level shows anyway.
    pub(super) fn closest(&self, wanted: &PeeringBits, in_use: &[i32]) -> (usize, bool) {
        let cost = |&group: &usize| self.mismatch(&self.groups[group].0, wanted, in_use);
        let best = (0..self.groups.len()).min_by_key(cost).unwrap_or(0);
        let wanted_shape = shape_of(self.id, wanted) & self.mode.bits();
        (best, shape_of(self.id, &self.groups[best].0) == wanted_shape)
    }

    /// How wrong a tile with the bits `found` would look.
    fn mismatch(&self, found: &PeeringBits, wanted: &PeeringBits, in_use: &[i32]) -> u32 {
        let mut cost = 0;
        for place in self.mode.places().filter(|&place| found[place] != wanted[place]) {
            let is_edge = found[place] != self.id;
            let flaw = if is_edge && found[place] != NO_TERRAIN && !in_use.contains(&found[place]) {
                // It would bring in a terrain that the level does not have.
                32
            } else if is_edge && wanted[place] != self.id {
                // An edge is wanted, if to another terrain.
                1
            } else {
                2
            };
            // A wrong side shows more than a wrong corner.
            cost += if place.is_multiple_of(2) { 3 * flaw } else { flaw };
        }
        cost
    }

    /// It depends on the seed and the cell alone.
    #[inline]
    pub(super) fn variant(&self, group: usize, seed: i64, cell: Pos) -> T {
        let variants = &self.groups[group].1;
        let total = variants[variants.len() - 1].0;
        if variants.len() == 1 || total == 0 {
            return variants[0].1;
        }
        let hash = xxh3_64_with_seed(
            [cell.x.to_le_bytes(), cell.y.to_le_bytes()].as_flattened(),
            seed as u64,
        );
        let roll = ((u128::from(hash) * u128::from(total)) >> 64) as u64;
        variants[variants.partition_point(|&(sum, _)| sum <= roll)].1
    }
}

/// One bit for each peering bit that is of this terrain.
fn shape_of(id: i32, bits: &PeeringBits) -> u8 {
    bits.iter().rev().fold(0, |shape, &bit| shape << 1 | u8::from(bit == id))
}
