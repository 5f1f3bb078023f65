//! Distances and shortest walks under a rule of movement.

use std::ops::ControlFlow;

use super::UNREACHED;
use super::one_way::{self, OneWays};
use super::platformer::SideView;
use super::rings::{BitBlocks, for_each_ring};
use super::spreading::spread;
use super::wave::Wave;
use crate::grid::{CellSet, Pos, Size};
use crate::interrupt::checkpoint_at;
use crate::model::{DoorKind, Map, Movement, Moves};

/// Up to here, rings are too thin to be worth moving a block at a time.
const FEW_CELLS: usize = 96 * 96;

/// It obeys one-way doors, and passes the other gates.
pub enum Walker {
    TopDown { standable: CellSet, movement: Movement, one_ways: Option<OneWays> },
    SideView(SideView),
}

impl Walker {
    pub fn new(map: &Map, movement: Movement) -> Self {
        Self::over(map, map.walkable(), movement)
    }

    /// Over a part of the map's walkable cells.
    pub fn over(map: &Map, walkable: CellSet, movement: Movement) -> Self {
        if movement.is_platformer() {
            return Self::SideView(SideView::new(map, walkable, movement));
        }
        let one_ways = OneWays::of(map, movement);
        Self::TopDown { standable: movement.standable(walkable), movement, one_ways }
    }

    /// One who finds no secret door.
    pub fn without_secrets(map: &Map, mut walkable: CellSet, movement: Movement) -> Self {
        map.gate_cells(|gate| gate.kind == DoorKind::Secret).for_each(|cell| walkable.remove(cell));
        Self::over(map, walkable, movement)
    }

    /// The steps to every cell from one within the map.
    pub fn distances(&self, from: Pos) -> Vec<i32> {
        match self {
            Self::SideView(view) => view.search(from).distances,
            Self::TopDown { standable, movement, one_ways: None } => {
                distances_until(standable, *movement, from, None)
            }
            Self::TopDown { standable, movement, one_ways: Some(doors) } => {
                one_way::distances(standable, *movement, from, |from, to| doors.allows(from, to))
            }
        }
    }

    /// The steps from every cell to one within the map, seen from above.
    pub fn distances_to(&self, to: Pos) -> Vec<i32> {
        match self {
            Self::TopDown { standable, movement, one_ways: Some(doors) } => {
                one_way::distances(standable, *movement, to, |near, far| doors.allows(far, near))
            }
            _ => self.distances(to),
        }
    }

    fn size(&self) -> Size {
        match self {
            Self::SideView(view) => view.size(),
            Self::TopDown { standable, .. } => standable.size(),
        }
    }

    /// The steps to each target, where it can without a distance for every cell.
    pub fn steps_to(&self, from: Pos, targets: &[Pos]) -> Vec<i32> {
        let &Self::TopDown { ref standable, movement, one_ways: None } = self else {
            let distances = self.distances(from);
            return targets.iter().map(|&cell| distances[self.size().index(cell)]).collect();
        };
        if movement.moves == Moves::FourWay
            && let Some(wave) = Wave::new(standable, from)
        {
            return wave.steps_to(targets, UNREACHED);
        }
        let (size, blocks) = (standable.size(), BitBlocks::of(standable));
        let mut wanted = blocks.blank();
        targets
            .iter()
            .map(|&target| blocks.locate(target))
            .for_each(|(block, bit)| wanted.words[block] |= bit);
        let mut found = Vec::with_capacity(targets.len());
        for_each_ring(&blocks, movement, from, |steps, ring| {
            let hits =
                ring.iter().map(|&(block, cells)| (block, cells & wanted.words[block as usize]));
            for hit in hits.filter(|&(_, cells)| cells != 0) {
                blocks.for_each_index(hit, size.stride(), |cell| found.push((cell as u32, steps)));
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
        let (standable, movement, one_ways) = match self {
            Self::TopDown { standable, movement, one_ways } => (standable, *movement, one_ways),
            Self::SideView(view) => return view.path(from, to),
        };
        let size = standable.size();
        let allows = |from, to| one_ways.as_ref().is_none_or(|doors| doors.allows(from, to));
        // The search runs back from the goal, so that the walk can run down its distances.
        let distances = match one_ways {
            Some(_) => one_way::distances(standable, movement, to, |near, far| allows(far, near)),
            None => distances_until(standable, movement, to, Some(size.index(from))),
        };
        let step_nearer = |&cell: &usize| {
            let is_nearer =
                |next: usize| distances[cell] > 0 && distances[next] == distances[cell] - 1;
            movement.steps_from(standable, cell).find(|&next| is_nearer(next) && allows(cell, next))
        };
        let start = Some(size.index(from)).filter(|&start| distances[start] != UNREACHED);
        std::iter::successors(start, step_nearer).map(|cell| size.pos(cell)).collect()
    }
}

fn distances_until(
    standable: &CellSet,
    movement: Movement,
    from: Pos,
    end: Option<usize>,
) -> Vec<i32> {
    let size = standable.size();
    if movement.moves == Moves::FourWay
        && size.cell_count() <= FEW_CELLS
        && standable.contains(from)
    {
        const FREE: i32 = UNREACHED - 1;
        let mut distances = standable.to_values(FREE, UNREACHED);
        distances[size.index(from)] = 0;
        spread(&mut distances, size, [size.index(from)], FREE, |steps| steps + 1);
        distances.iter_mut().for_each(|steps| *steps = UNREACHED.max(*steps));
        return distances;
    }
    let mut distances = vec![UNREACHED; size.cell_count()];
    let (blocks, width) = (BitBlocks::of(standable), size.stride());
    for_each_ring(&blocks, movement, from, |steps, ring| {
        ring.iter()
            .for_each(|&part| blocks.for_each_index(part, width, |cell| distances[cell] = steps));
        match end {
            Some(end) if distances[end] != UNREACHED => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    });
    distances
}

/// The same as [`Walker::path`] without another search, from a point's `distances` on a map that has
/// no one-way door.
pub fn path_by(distances: &[i32], map: &Map, movement: Movement, to: Pos) -> Vec<Pos> {
    let (size, to) = (map.size(), map.size().index(to));
    if distances[to] == UNREACHED {
        Vec::new()
    } else if movement.joins_corners() {
        walk_up(distances, size, to, |cell| size.sides_and_corners(cell))
    } else {
        walk_up(distances, size, to, |cell| size.sides(cell))
    }
}

/// From distance 0 to `to`, by the first of the cells `around` that lies on a shortest walk.
fn walk_up<const N: usize>(
    distances: &[i32],
    size: Size,
    to: usize,
    around: impl Fn(usize) -> [usize; N],
) -> Vec<Pos> {
    // The cells of all shortest walks, from their end. The last is where they start.
    let (mut cells, mut done, mut count) = (vec![0; size.cell_count()], 0, 1);
    // For each of them, a bit for each way that leads on.
    let mut ways = vec![0_u8; size.cell_count()];
    cells[0] = to as u32;
    while let cell = cells[done] as usize
        && distances[cell] > 0
    {
        checkpoint_at(done + 1);
        for (way, before) in around(cell).into_iter().enumerate() {
            let is_nearer = distances[before] == distances[cell] - 1;
            cells[count] = before as u32;
            count += usize::from(is_nearer & (ways[before] == 0));
            // The opposite of a side or a corner is two further round.
            ways[before] |= u8::from(is_nearer) << (way ^ 2);
        }
        done += 1;
    }
    let mut cell = cells[done] as usize;
    let step_on = |_| {
        let next = around(cell)[ways[cell].trailing_zeros() as usize % N];
        size.pos(std::mem::replace(&mut cell, next))
    };
    (0..=distances[to]).map(step_on).collect()
}
