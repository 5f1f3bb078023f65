//! Works out the floor of samples that have no guide, from collision and enclosure.

use rustc_hash::FxHashSet;

use super::drawing::{Sample, TileCollision, TileId, block, parts};
use crate::grid::{CellSet, Pos};

/// So many blocking tiles in a row show that their layer holds walls.
const WALL_RUN: i32 = 4;

/// Where the cells of one blocking tile stand.
#[derive(Clone, Default)]
struct Places {
    count: usize,
    /// Beside the void, with nothing else to keep the player in.
    as_barrier: usize,
    /// Some are surrounded by floor.
    is_in_the_open: bool,
    /// In a wall, with no ground under them.
    off_ground: usize,
    is_on_wall_layer: bool,
}

impl Places {
    fn is_furniture(&self) -> bool {
        self.off_ground * 4 < self.count
            && self.as_barrier * 2 < self.count
            && (self.is_in_the_open || !self.is_on_wall_layer)
    }
}

/// `collision` is indexed by tile. Samples are read together, since one may show that a barrel
/// which stands by the wall in another is no part of it.
pub fn find_floors(samples: &mut [Sample], collision: &[TileCollision]) {
    let mut places = vec![Places::default(); collision.len()];
    for sample in samples.iter().filter(|sample| !sample.has_guide) {
        note_places(sample, collision, &mut places);
    }
    let is_furniture: Vec<bool> = places.iter().map(Places::is_furniture).collect();
    for sample in samples.iter_mut().filter(|sample| !sample.has_guide) {
        let open = open_cells(sample, collision, |tile| is_furniture[usize::from(tile)]);
        sample.guide.floor = enclosed(sample, &open, collision);
    }
}

fn is_on_ground(sample: &Sample, index: usize, collision: &[TileCollision]) -> bool {
    sample
        .tiles_at(index)
        .next()
        .is_some_and(|tile| collision[usize::from(tile)] == TileCollision::None)
}

/// The cells that have ground or furniture, and no wall at their centre.
fn open_cells(
    sample: &Sample,
    collision: &[TileCollision],
    is_furniture: impl Fn(TileId) -> bool,
) -> CellSet {
    let is_wall =
        |tile| collision[usize::from(tile)] == TileCollision::Centre && !is_furniture(tile);
    let is_open = |&index: &usize| {
        (is_on_ground(sample, index, collision) || sample.tiles_at(index).any(&is_furniture))
            && !sample.tiles_at(index).any(is_wall)
    };
    let size = sample.size();
    CellSet::from_cells(size, sample.drawn.indices().filter(is_open).map(|index| size.pos(index)))
}

fn note_places(sample: &Sample, collision: &[TileCollision], places: &mut [Places]) {
    let size = sample.size();
    let blocks = |tile: TileId| collision[usize::from(tile)] == TileCollision::Centre;
    let is_beside_void = |cell: Pos| block(cell).any(|other| !sample.drawn.contains(other));
    let holds_walls = |tiles: &Vec<TileId>| {
        has_long_run(&CellSet::from_values(size, tiles, |&tile| blocks(tile)))
    };
    let wall_layers: Vec<bool> = sample.layers.iter().map(holds_walls).collect();
    // Until furniture is known, all that blocks counts as wall.
    let shut = sample.drawn.clone().without(&open_cells(sample, collision, |_| false));
    for part in parts(&shut, true) {
        let is_in_the_open = !part.iter().any(|&cell| is_beside_void(cell));
        for &cell in &part {
            let index = size.index(cell);
            let has_lip =
                sample.tiles_at(index).any(|it| collision[usize::from(it)] == TileCollision::Edge);
            for (tiles, &is_wall_layer) in sample.layers.iter().zip(&wall_layers) {
                if blocks(tiles[index]) {
                    let places = &mut places[usize::from(tiles[index])];
                    places.count += 1;
                    places.as_barrier += usize::from(is_beside_void(cell) && !has_lip);
                    places.is_in_the_open |= is_in_the_open;
                    places.off_ground +=
                        usize::from(!is_in_the_open && !is_on_ground(sample, index, collision));
                    places.is_on_wall_layer |= is_wall_layer;
                }
            }
        }
    }
}

fn has_long_run(cells: &CellSet) -> bool {
    let runs_on = |cell: Pos, step: Pos| (1..WALL_RUN).all(|n| cells.contains(cell + step * n));
    cells.cells().any(|cell| runs_on(cell, Pos::new(1, 0)) || runs_on(cell, Pos::new(0, 1)))
}

/// The caps of walls often have no collision either. They lie open to the void, where a room has
/// only its doorways; a cap between two rooms is known by its tiles.
fn enclosed(sample: &Sample, open: &CellSet, collision: &[TileCollision]) -> CellSet {
    let size = sample.size();
    let (rooms, caps): (Vec<_>, Vec<_>) =
        parts(open, false).into_iter().partition(|part| is_enclosed(part, sample, open, collision));
    let lowest = |cell: &Pos| sample.tiles_at(size.index(*cell)).next();
    let mut cap_tiles: FxHashSet<TileId> = caps.iter().flatten().filter_map(lowest).collect();
    // The largest room is surely floor, so its tiles are no sign of a cap.
    if let Some(largest) = rooms.iter().max_by_key(|room| room.len()) {
        for tile in largest.iter().filter_map(lowest) {
            cap_tiles.remove(&tile);
        }
    }
    let is_floor = |room: &&Vec<Pos>| {
        room.iter().filter_map(lowest).filter(|tile| cap_tiles.contains(tile)).count() * 2
            < room.len()
    };
    CellSet::from_cells(size, rooms.iter().filter(is_floor).flatten().copied())
}

/// Whether less than a quarter of a part's outline lies open to the void.
fn is_enclosed(part: &[Pos], sample: &Sample, open: &CellSet, collision: &[TileCollision]) -> bool {
    let mut edges = 0;
    let mut leaks = 0;
    for &cell in part {
        let is_bare = sample.is_bare(cell, collision);
        for side in cell.sides().into_iter().filter(|&side| !open.contains(side)) {
            edges += 1;
            leaks += usize::from(is_bare && !sample.drawn.contains(side));
        }
    }
    leaks * 4 < edges
}
