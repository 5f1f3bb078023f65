//! Distances and shortest walks under a rule of movement.

use std::ops::ControlFlow;

use super::movement::{Movement, Moves};
use super::platformer::SideView;
use super::rings::{Tiles, for_each_ring};
use super::wave::Wave;
use crate::grid::{CellSet, Pos};
use crate::map::Map;

pub const UNREACHED: i32 = -1;

pub enum Walker {
    TopDown { places: CellSet, movement: Movement },
    SideView(SideView),
}

impl Map {
    /// A walker over the `open` cells of this map.
    pub fn walker(&self, open: CellSet, movement: Movement) -> Walker {
        if movement.is_platformer() {
            Walker::SideView(SideView::new(self, open, movement))
        } else {
            Walker::TopDown { places: movement.places_in(open), movement }
        }
    }
}

impl Walker {
    /// The steps to every cell from one within the map.
    pub fn distances(&self, from: Pos) -> Vec<i32> {
        match self {
            Self::SideView(view) => view.search(from).distances,
            Self::TopDown { places, movement } => distances_until(places, *movement, from, None),
        }
    }

    /// The steps to each target, without a distance for every cell.
    pub fn steps_to(&self, from: Pos, targets: &[Pos]) -> Vec<i32> {
        let (places, movement) = match self {
            Self::TopDown { places, movement } => (places, *movement),
            Self::SideView(view) => {
                let distances = view.search(from).distances;
                return targets.iter().map(|&cell| distances[view.size().index(cell)]).collect();
            }
        };
        if movement.moves == Moves::FourWay
            && let Some(wave) = Wave::new(places, from)
        {
            return wave.steps_to(targets, UNREACHED);
        }
        let (size, tiles) = (places.size(), Tiles::of(places));
        let mut wanted = tiles.blank();
        targets
            .iter()
            .map(|&target| tiles.locate(target))
            .for_each(|(tile, bit)| wanted.words[tile] |= bit);
        let mut found = Vec::with_capacity(targets.len());
        for_each_ring(&tiles, movement, from, |steps, ring| {
            let hits =
                ring.iter().map(|&(tile, cells)| (tile, cells & wanted.words[tile as usize]));
            for hit in hits.filter(|&(_, cells)| cells != 0) {
                tiles.for_each_index(hit, size.stride(), |cell| found.push((cell as u32, steps)));
            }
            if found.len() < targets.len() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        found.sort_unstable();
        let steps_to = |&target: &Pos| {
            let hit = found.binary_search_by_key(&(size.index(target) as u32), |&(cell, _)| cell);
            hit.map_or(UNREACHED, |hit| found[hit].1)
        };
        targets.iter().map(steps_to).collect()
    }

    /// A shortest walk with both its ends; empty if there is none.
    pub fn path(&self, from: Pos, to: Pos) -> Vec<Pos> {
        let (places, movement) = match self {
            Self::TopDown { places, movement } => (places, *movement),
            Self::SideView(view) => return view.path(from, to),
        };
        let size = places.size();
        let distances = distances_until(places, movement, to, Some(size.index(from)));
        let step_nearer = |&cell: &usize| {
            let corners = size.corners(cell).into_iter().enumerate();
            let diagonals = corners.filter(|&(n, _)| movement.allows_diagonal(places, cell, n));
            let mut moves = size.sides(cell).into_iter().chain(diagonals.map(|(_, to)| to));
            moves.find(|&next| distances[cell] > 0 && distances[next] == distances[cell] - 1)
        };
        let start = Some(size.index(from)).filter(|&start| distances[start] != UNREACHED);
        std::iter::successors(start, step_nearer).map(|cell| size.pos(cell)).collect()
    }
}

fn distances_until(
    places: &CellSet,
    movement: Movement,
    from: Pos,
    end: Option<usize>,
) -> Vec<i32> {
    let mut distances = vec![UNREACHED; places.size().cell_count()];
    let (tiles, width) = (Tiles::of(places), places.size().stride());
    for_each_ring(&tiles, movement, from, |steps, ring| {
        ring.iter()
            .for_each(|&part| tiles.for_each_index(part, width, |cell| distances[cell] = steps));
        match end {
            Some(end) if distances[end] != UNREACHED => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    });
    distances
}
