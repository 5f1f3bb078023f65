//! Picks one terrain's tiles for a level, each by what its neighbours really are.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::kinds::Kind;
use super::neighbour_mask;
use super::terrain::{NO_TERRAIN, PeeringBits, Terrain};
use crate::grid::{CellSet, Pos, Size};

const NAMES: [&str; 8] =
    ["right", "bottom right", "bottom", "bottom left", "left", "top left", "top", "top right"];

pub struct Autotiler<T> {
    terrain: Terrain<T>,
    /// Each bit that the terrain shows but `outside`, and the cells towards which it does.
    towards: Vec<(i32, CellSet)>,
    /// The bit towards all else, and towards what lies beyond the map.
    outside: i32,
    /// The group of tiles for each neighbourhood so far, which is a mask for each of `towards`.
    chosen: FxHashMap<u128, usize>,
    missing: BTreeSet<u8>,
}

impl<T: Copy> Autotiler<T> {
    /// `edges` holds the bit to show towards each kind of cell.
    pub fn new(terrain: Terrain<T>, size: Size, kinds: &[Kind], edges: [i32; Kind::COUNT]) -> Self {
        Self::over(terrain, size, kinds, &edges, |kind| kind as usize)
    }

    /// For finer classes of cell than kinds. `index` gives a class's place in `edges`, which begins
    /// with the kinds.
    pub fn over<C: Copy>(
        terrain: Terrain<T>,
        size: Size,
        classes: &[C],
        edges: &[i32],
        index: impl Fn(C) -> usize,
    ) -> Self {
        let rock = edges[Kind::Rock as usize];
        let outside = if terrain.has_edge_to(NO_TERRAIN) { NO_TERRAIN } else { rock };
        let bits: BTreeSet<i32> = edges.iter().copied().filter(|&bit| bit != outside).collect();
        let cells = |bit: i32| CellSet::from_values(size, classes, |&it| edges[index(it)] == bit);
        // A key has a byte for each, so edges to still more terrains are drawn as to the outside.
        let is_kept = |&(place, bit): &(usize, i32)| place < 15 || bit == terrain.id();
        let kept = bits.into_iter().enumerate().filter(is_kept);
        let towards: Vec<_> = kept.map(|(_, bit)| (bit, cells(bit))).collect();
        debug_assert!(towards.len() <= size_of::<u128>());
        Self { terrain, towards, outside, chosen: FxHashMap::default(), missing: BTreeSet::new() }
    }

    #[inline]
    pub fn pick(&mut self, seed: i64, cell: Pos) -> T {
        let masks = self.towards.iter().rev().map(|(_, cells)| neighbour_mask(cells, cell));
        let key = masks.fold(0, |key, mask| key << 8 | u128::from(mask));
        let group = self.chosen.get(&key).copied().unwrap_or_else(|| self.choose(key));
        self.terrain.variant(group, seed, cell)
    }

    #[cold]
    fn choose(&mut self, key: u128) -> usize {
        let own = self.terrain.id();
        let shown = |place: usize| self.bit_towards(key, place % 8);
        // A corner is the terrain's own only if both sides beside it are.
        let wanted: PeeringBits = std::array::from_fn(|place| {
            let around = if place % 2 == 0 { [place; 3] } else { [place + 7, place + 1, place] };
            around.into_iter().map(shown).find(|&bit| bit != own).unwrap_or(own)
        });
        let in_use: Vec<i32> =
            self.towards.iter().map(|&(bit, _)| bit).chain([self.outside]).collect();
        let (group, has_shape) = self.terrain.closest(&wanted, &in_use);
        if !has_shape && !self.terrain.is_plain() {
            let mask = (0..8).fold(0, |mask, place| mask | u8::from(shown(place) == own) << place);
            self.missing.insert(self.terrain.mode().shape(mask));
        }
        self.chosen.insert(key, group);
        group
    }

    /// The bit to show towards one of the eight neighbours in a neighbourhood.
    fn bit_towards(&self, key: u128, place: usize) -> i32 {
        for ((bit, _), mask) in self.towards.iter().zip(key.to_le_bytes()) {
            if mask >> place & 1 == 1 {
                return *bit;
            }
        }
        self.outside
    }

    /// The shapes that cells have needed and no tile has, each named by its peering bits.
    pub fn missing_shapes(&self) -> Vec<String> {
        self.missing.iter().map(|&shape| name_of(shape)).collect()
    }
}

fn name_of(shape: u8) -> String {
    if shape == 0 {
        return "(no neighbours)".into();
    }
    let bits: Vec<&str> =
        (0..8).filter(|bit| shape >> bit & 1 == 1).map(|bit| NAMES[bit]).collect();
    format!("({})", bits.join(", "))
}
