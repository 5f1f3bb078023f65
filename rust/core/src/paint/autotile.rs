//! A table from neighbour mask to tile, for one terrain.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::grid::Pos;

const SIDES: u8 = 0b0101_0101;
const NAMES: [&str; 8] =
    ["right", "bottom right", "bottom", "bottom left", "left", "top left", "top", "top right"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchMode {
    CornersAndSides,
    Corners,
    Sides,
}

impl MatchMode {
    /// The peering bits that a cell with these neighbours needs. A corner counts only between two sides.
    pub fn shape(self, mask: u8) -> u8 {
        let corners = mask & mask.rotate_left(1) & mask.rotate_right(1) & !SIDES;
        match self {
            Self::CornersAndSides => mask & SIDES | corners,
            Self::Corners => corners,
            Self::Sides => mask & SIDES,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TerrainTile<T> {
    pub tile: T,
    /// The peering bits that are of the tile's own terrain, in the order of a neighbour mask.
    pub shape: u8,
    pub probability: f32,
}

pub struct Autotiler<T> {
    mode: MatchMode,
    /// For each shape, its tiles with the running sum of their weights.
    variants: Vec<Vec<(u64, T)>>,
    /// For each mask, the shape with tiles that is closest to what it needs.
    shapes: [u8; 256],
}

impl<T: Copy> Autotiler<T> {
    /// None without tiles.
    pub fn new(mode: MatchMode, tiles: &[TerrainTile<T>]) -> Option<Self> {
        let mut variants = vec![Vec::<(u64, T)>::new(); 256];
        for tile in tiles {
            let variants = &mut variants[usize::from(tile.shape)];
            let weight = (tile.probability.clamp(0.0, 1e6) * 4096.0).ceil() as u64;
            variants.push((variants.last().map_or(0, |&(sum, _)| sum) + weight, tile.tile));
        }
        let drawn: Vec<u8> =
            (0..=255).filter(|&shape| !variants[usize::from(shape)].is_empty()).collect();
        let mut shapes = [0; 256];
        for mask in 0..=255 {
            // A wrong side shows more than a wrong corner.
            let wrong = |&shape: &u8| mode.shape(mask) ^ shape;
            let cost = |shape: &u8| {
                3 * (wrong(shape) & SIDES).count_ones() + (wrong(shape) & !SIDES).count_ones()
            };
            shapes[usize::from(mask)] = drawn.iter().copied().min_by_key(cost)?;
        }
        Some(Self { mode, variants, shapes })
    }

    /// The variant depends on the seed and the cell alone.
    #[inline]
    pub fn pick(&self, mask: u8, seed: i64, cell: Pos) -> T {
        let variants = &self.variants[usize::from(self.shapes[usize::from(mask)])];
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

    /// The shapes that these masks need and no tile has, each named by its peering bits.
    pub fn missing_shapes(&self, masks: impl Iterator<Item = u8>) -> Vec<String> {
        let needed = masks.map(|mask| self.mode.shape(mask));
        let mut missing: Vec<u8> =
            needed.filter(|&shape| self.variants[usize::from(shape)].is_empty()).collect();
        missing.sort_unstable();
        missing.dedup();
        let name = |shape: u8| match shape {
            0 => "(no neighbours)".into(),
            _ => format!(
                "({})",
                (0..8)
                    .filter(|bit| shape >> bit & 1 == 1)
                    .map(|bit| NAMES[bit])
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        };
        missing.into_iter().map(name).collect()
    }
}
