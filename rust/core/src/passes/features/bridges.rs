//! Bridges over a pool: straight ones where they are needed or save a long walk, and boardwalks
//! along the drowned floor where no straight one will do.

use petgraph::unionfind::UnionFind;

use super::pool::Pool;
use crate::analysis::regions::Regions;
use crate::analysis::search::breadth_first;
use crate::grid::{CellSet, Direction, Pos};
use crate::model::Movement;
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// A bridge is built if the walk round is this much longer than three times its length.
const WORTHWHILE_DETOUR: i32 = 10;
/// Of the places that could save a walk, one in this many is looked at.
const SAMPLING: usize = 4;

/// A place for a straight bridge.
struct Span {
    /// Where the player stands at each end.
    ends: [Pos; 2],
    cost: i32,
}

pub fn build(pool: &mut Pool, max_length: i32, rng: &mut Stream) {
    let movement = pool.movement;
    let standable = movement.standable(pool.open.clone());
    let spans = find_spans(pool, &standable, max_length, rng);
    let unused = join_shores(pool, &standable, spans);
    build_boardwalks(pool, movement);
    if movement.clearance > 1 {
        // Floor that is too narrow for the player must not be sealed off either.
        build_boardwalks(pool, movement.of_a_point());
    }
    shorten_detours(pool, &unused);
}

/// Every straight way over deep water from shore to shore, the cheapest first.
fn find_spans(pool: &Pool, standable: &CellSet, max_length: i32, rng: &mut Stream) -> Vec<Span> {
    let movement = pool.movement;
    // Where the player could stand only on a bridge.
    let over_water = movement.standable(pool.open.clone().with(&pool.deep)).without(standable);
    let mut spans = Vec::new();
    // Looking east and south finds each span once.
    for (facing, offset) in [(Direction::East, 1), (Direction::South, pool.size().width as isize)] {
        let ahead = facing.offset();
        let aside = facing.turned(1).offset();
        let shore = CellSet::from_words(pool.size(), |word| {
            standable.words()[word] & over_water.word_at_offset(word, offset)
        });
        for start in shore.cells() {
            let mut length = 0;
            while length < max_length && over_water.contains(start + ahead * (length + 1)) {
                length += 1;
            }
            let end = start + ahead * (length + 1);
            // A span over older pools alone had its chance when they were laid.
            if !standable.contains(end)
                || !pool.body.touches(movement.body(start).union(movement.body(end)))
            {
                continue;
            }
            // It looks best with water on both sides.
            let middle = start + ahead * (1 + length / 2);
            let sides = [middle + aside, middle - aside];
            let dry_sides = sides.into_iter().filter(|&side| !over_water.contains(side)).count();
            let cost = 2 * length + 4 * dry_sides as i32 + rng.range(0, 2);
            spans.push(Span { ends: [start, end], cost });
        }
    }
    spans.order_by(|span| span.cost);
    spans
}

/// Kruskal's algorithm: builds each span that joins two pieces of floor which are still apart.
/// Returns the others.
fn join_shores(pool: &mut Pool, standable: &CellSet, spans: Vec<Span>) -> Vec<Span> {
    let pieces = Regions::new(standable, pool.movement.joins_corners());
    let mut joined = UnionFind::new(pieces.count());
    let mut unused = Vec::new();
    for span in spans {
        let [from, to] = span.ends.map(|end| pieces.at(standable.size().index(end)));
        if !joined.equiv(from, to) && try_to_build(pool, &span) {
            joined.union(from, to);
        } else {
            unused.push(span);
        }
    }
    unused
}

/// A bridge that touched two zones would lead round a gate, so it is refused.
fn try_to_build(pool: &mut Pool, span: &Span) -> bool {
    let cells = pool.movement.body(span.ends[0]).union(pool.movement.body(span.ends[1]));
    let Some(zone) = pool.only_zone_at(cells) else { return false };
    pool.build(cells, zone);
    true
}

/// How a piece of floor came to a cell, as it spread over what was drowned.
#[derive(Clone, Copy)]
struct Trail {
    piece: u32,
    /// On the shore, the cell itself.
    previous: u32,
}

/// Every piece of floor spreads over what was drowned, and two that meet are joined by the way
/// they came. So all that was joined before the pool is joined again.
fn build_boardwalks(pool: &mut Pool, movement: Movement) {
    let size = pool.size();
    let standable = movement.standable(pool.open.clone());
    let pieces = Regions::new(&standable, movement.joins_corners());
    if pieces.count() < 2 {
        return;
    }

    let drowned = movement.standable(pool.was_open.clone()).without(&standable);
    let shore: Vec<usize> = drowned.dilated(3).within(&standable).indices().collect();
    let mut trails: Vec<Option<Trail>> = vec![None; size.cell_count()];
    for &cell in &shore {
        trails[cell] = Some(Trail { piece: pieces.at(cell) as u32, previous: cell as u32 });
    }
    let mut nearest_first = shore.clone();
    for step in breadth_first(&drowned, &shore, |cell| movement.adjacent(size, cell)) {
        trails[step.to] =
            trails[step.from].map(|trail| Trail { previous: step.from as u32, ..trail });
        nearest_first.push(step.to);
    }

    // The meetings that are nearest the shore give the shortest boardwalks.
    let mut joined = UnionFind::new(pieces.count());
    for cell in nearest_first {
        for next in movement.adjacent(size, cell) {
            if let (Some(own), Some(other)) = (trails[cell], trails[next])
                && own.piece != other.piece
                && joined.union(own.piece, other.piece)
            {
                build_back_to_shore(pool, movement, &trails, cell);
                build_back_to_shore(pool, movement, &trails, next);
            }
        }
    }
}

fn build_back_to_shore(pool: &mut Pool, movement: Movement, trails: &[Option<Trail>], from: usize) {
    let mut cell = from;
    // Each step back is one nearer the shore, so this ends.
    while let Some(trail) = trails[cell] {
        pool.build(movement.body(pool.size().pos(cell)), pool.zones[cell]);
        if trail.previous as usize == cell {
            break;
        }
        cell = trail.previous as usize;
    }
}

/// Builds some of the `spans` whose ends are joined already, but only by a long walk.
fn shorten_detours(pool: &mut Pool, spans: &[Span]) {
    let mut search = ShortWalks::over(pool);
    for span in spans.iter().step_by(SAMPLING) {
        let [from, to] = span.ends;
        let max_steps = 3 * from.manhattan(to) + WORTHWHILE_DETOUR;
        if !search.is_within(from, to, max_steps) && try_to_build(pool, span) {
            // The new bridge makes the spans beside it needless.
            search = ShortWalks::over(pool);
        }
    }
}

/// Many short searches. Unlike [`breadth_first`], each costs only as much as it looks at, however
/// long a river's window is.
struct ShortWalks {
    movement: Movement,
    /// Between searches, all the standable cells.
    unseen: CellSet,
    /// Each cell that the running search has seen, and the steps to it.
    queue: Vec<(usize, i32)>,
}

impl ShortWalks {
    fn over(pool: &Pool) -> Self {
        let movement = pool.movement;
        Self { movement, unseen: movement.standable(pool.open.clone()), queue: Vec::new() }
    }

    /// Whether a walk of at most `max_steps` leads from one standable cell to another.
    fn is_within(&mut self, from: Pos, to: Pos, max_steps: i32) -> bool {
        debug_assert!(self.unseen.contains(from) && self.unseen.contains(to));
        let size = self.unseen.size();
        self.unseen.remove(from);
        self.queue.push((size.index(from), 0));
        let mut done = 0;
        while let Some(&(cell, steps)) = self.queue.get(done)
            && steps < max_steps
            && self.unseen.contains(to)
        {
            done += 1;
            for next in self.movement.adjacent(size, cell) {
                if self.unseen.take(next) {
                    self.queue.push((next, steps + 1));
                }
            }
        }
        let is_reached = !self.unseen.contains(to);
        for (cell, _) in self.queue.drain(..) {
            self.unseen.set(cell);
        }
        is_reached
    }
}
