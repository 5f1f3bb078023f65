//! Distances and shortest walks under a rule of movement.

use super::one_way::OneWays;
use super::platformer::SideView;
use super::{UNREACHED, rings, search, wave};
use crate::grid::{CellSet, Pos, Size};
use crate::model::{Map, Movement, Moves};

/// Up to here, rings are too thin to be worth moving a block at a time.
const SMALL_MAP_CELLS: usize = 96 * 96;

/// It obeys one-way doors, and passes the other gates.
pub enum Walker {
    TopDown(TopDown),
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
        Self::TopDown(TopDown { standable: movement.standable(walkable), movement, one_ways })
    }

    /// One who finds no secret door.
    pub fn without_secrets(map: &Map, mut walkable: CellSet, movement: Movement) -> Self {
        for cell in map.gate_cells(|gate| gate.kind.may_be_missed()) {
            walkable.remove(cell);
        }
        Self::over(map, walkable, movement)
    }

    /// The steps to every cell from one within the map.
    pub fn distances(&self, from: Pos) -> Vec<i32> {
        match self {
            Self::TopDown(view) => view.distances(from, Heading::FromOrigin, None),
            Self::SideView(view) => view.search(from).distances,
        }
    }

    /// The steps from every cell to one within the map, seen from above.
    pub fn distances_to(&self, to: Pos) -> Vec<i32> {
        match self {
            Self::TopDown(view) => view.distances(to, Heading::ToOrigin, None),
            Self::SideView(_) => self.distances(to),
        }
    }

    /// The steps to each target, where it can without a distance for every cell.
    pub fn steps_to(&self, from: Pos, targets: &[Pos]) -> Vec<i32> {
        match self {
            Self::TopDown(view) => view.steps_to(from, targets),
            Self::SideView(view) => distances_at(targets, &self.distances(from), view.size()),
        }
    }

    /// A shortest walk with both its ends; empty if there is none.
    pub fn path(&self, from: Pos, to: Pos) -> Vec<Pos> {
        match self {
            Self::TopDown(view) => view.path(from, to),
            Self::SideView(view) => view.path(from, to),
        }
    }
}

fn distances_at(targets: &[Pos], distances: &[i32], size: Size) -> Vec<i32> {
    targets.iter().map(|&target| distances[size.index(target)]).collect()
}

/// The searches, which all give the same distances.
enum Search {
    /// `search.rs`, which takes any rule for a step.
    Plain,
    /// `rings.rs`.
    FastForLargeMaps,
    /// `wave.rs`, which gives only the steps to targets.
    FastForTinyMaps,
}

/// Which way the measured walks run. It matters only among one-way doors.
#[derive(Clone, Copy)]
enum Heading {
    FromOrigin,
    ToOrigin,
}

/// A level seen from above, where every step is as long as any other.
pub struct TopDown {
    standable: CellSet,
    movement: Movement,
    one_ways: Option<OneWays>,
}

impl TopDown {
    /// The one place that chooses a search.
    fn search(&self) -> Search {
        let size = self.standable.size();
        if self.one_ways.is_some() {
            // The fast searches move many cells at once, so they cannot ask a door about each step.
            Search::Plain
        } else if size.cell_count() > SMALL_MAP_CELLS {
            // It saves a cave of 1024 by 1024 a tenth of its time.
            Search::FastForLargeMaps
        } else if wave::fits(size) && self.movement.moves == Moves::FourWay {
            // It saves the classic recipe 16% of its time.
            Search::FastForTinyMaps
        } else {
            Search::Plain
        }
    }

    fn steps_to(&self, from: Pos, targets: &[Pos]) -> Vec<i32> {
        let standable = &self.standable;
        match self.search() {
            Search::FastForLargeMaps => rings::steps_to(standable, self.movement, from, targets),
            Search::FastForTinyMaps => wave::steps_to(standable, from, targets),
            Search::Plain => {
                let distances = self.plain_distances(from, Heading::FromOrigin);
                distances_at(targets, &distances, standable.size())
            }
        }
    }

    /// Cells that lie farther than `goal` may be left [`UNREACHED`].
    fn distances(&self, origin: Pos, heading: Heading, goal: Option<Pos>) -> Vec<i32> {
        match self.search() {
            Search::FastForLargeMaps => {
                rings::distances(&self.standable, self.movement, origin, goal)
            }
            Search::Plain | Search::FastForTinyMaps => self.plain_distances(origin, heading),
        }
    }

    fn plain_distances(&self, origin: Pos, heading: Heading) -> Vec<i32> {
        let standable = &self.standable;
        let size = standable.size();
        let origin = size.index(origin);
        // The search always steps from the cell that is nearer the origin, whichever way the walk runs.
        let allows = move |near: usize, far: usize| match heading {
            Heading::FromOrigin => self.allows(near, far),
            Heading::ToOrigin => self.allows(far, near),
        };
        if self.movement.moves == Moves::EightWay {
            search::distances(standable, origin, |near| {
                self.movement.steps_from(standable, near).filter(move |&far| allows(near, far))
            })
        } else if self.one_ways.is_some() {
            // A step that a door bars stays where it is.
            search::distances(standable, origin, |near| {
                size.sides(near).map(|far| if allows(near, far) { far } else { near })
            })
        } else {
            search::distances(standable, origin, |near| size.sides(near))
        }
    }

    fn allows(&self, from: usize, to: usize) -> bool {
        self.one_ways.as_ref().is_none_or(|doors| doors.allows(from, to))
    }

    /// Of several shortest walks it takes the one that turns to the first of
    /// [`Movement::steps_from`] at each fork. Stored seeds rely on that.
    fn path(&self, from: Pos, to: Pos) -> Vec<Pos> {
        let size = self.standable.size();
        // The search runs back from the goal, so that the walk can run down its distances.
        let distances = self.distances(to, Heading::ToOrigin, Some(from));
        let mut cell = size.index(from);
        if distances[cell] == UNREACHED {
            return Vec::new();
        }
        let mut path = Vec::with_capacity(distances[cell] as usize + 1);
        path.push(from);
        for steps_left in (0..distances[cell]).rev() {
            cell = self
                .movement
                .steps_from(&self.standable, cell)
                .find(|&next| distances[next] == steps_left && self.allows(cell, next))
                .expect("the search came here from a cell that is one step nearer");
            path.push(size.pos(cell));
        }
        path
    }
}
