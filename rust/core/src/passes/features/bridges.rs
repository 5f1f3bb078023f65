//! Bridges over a pool: straight ones where they are needed or save a long walk, and boardwalks
//! along the drowned floor where no straight one will do.

use std::collections::VecDeque;

use petgraph::unionfind::UnionFind;

use super::pool::Pool;
use crate::analysis::regions::Regions;
use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::Movement;
use crate::rng::Stream;
use crate::sorting::OrderBy;

/// A bridge is built if the walk round is this much longer than three times its length.
const WORTHWHILE_DETOUR: i32 = 10;
/// Of the places that could save a walk, every so many is looked at.
const SAMPLING: usize = 4;

struct Span {
    /// Where the player stands at each end.
    ends: [Pos; 2],
    cost: i32,
}

pub fn build(pool: &mut Pool, max_length: i32, rng: &mut Stream) {
    let (size, movement) = (pool.size(), pool.movement);
    let standable = movement.standable(pool.open.clone());
    let regions = Regions::new(&standable, movement.joins_corners());
    let mut joined = UnionFind::new(regions.count());
    let mut spans = spans(pool, &standable, max_length, rng);
    spans.retain(|span| {
        let [from, to] = span.ends.map(|end| regions.at(size.index(end)));
        joined.equiv(from, to) || !(try_to_build(pool, span) && joined.union(from, to))
    });
    rejoin(pool, movement);
    if movement.clearance > 1 {
        rejoin(pool, movement.of_a_point());
    }
    let (mut unseen, mut seen) = (movement.standable(pool.open.clone()), Vec::new());
    for span in spans.iter().step_by(SAMPLING) {
        let max_steps = 3 * span.ends[0].manhattan(span.ends[1]) + WORTHWHILE_DETOUR;
        if !is_within(&mut unseen, &mut seen, span.ends, max_steps, movement)
            && try_to_build(pool, span)
        {
            unseen = movement.standable(pool.open.clone());
        }
    }
}

/// The cheapest first.
fn spans(pool: &Pool, standable: &CellSet, max_length: i32, rng: &mut Stream) -> Vec<Span> {
    let afloat = pool.movement.standable(pool.open.clone().with(&pool.deep)).without(standable);
    let (size, mut spans) = (pool.size(), Vec::new());
    for (facing, stride) in [(Direction::East, 1), (Direction::South, size.width as isize)] {
        let (ahead, aside) = (facing.offset(), facing.turned(1).offset());
        let shore = CellSet::from_words(size, |word| {
            standable.words()[word] & afloat.word_at_offset(word, stride)
        });
        for start in shore.cells() {
            let length = (1..=max_length)
                .take_while(|&it| afloat.contains(start + ahead * it))
                .count() as i32;
            let (middle, end) = (start + ahead * (1 + length / 2), start + ahead * (length + 1));
            if standable.contains(end)
                && pool.body.touches(pool.movement.body(start).union(pool.movement.body(end)))
            {
                // It looks best with water on both hands.
                let banks = [aside, aside * -1]
                    .into_iter()
                    .filter(|&side| !afloat.contains(middle + side))
                    .count();
                spans.push(Span {
                    ends: [start, end],
                    cost: 2 * length + 4 * banks as i32 + rng.range(0, 2),
                });
            }
        }
    }
    spans.order_by(|span| span.cost);
    spans
}

fn try_to_build(pool: &mut Pool, span: &Span) -> bool {
    let cells: Rect = pool.movement.body(span.ends[0]).union(pool.movement.body(span.ends[1]));
    pool.only_zone_at(cells).map(|zone| pool.build(cells, zone)).is_some()
}

/// Every piece of floor spreads over what was drowned, and two that meet are joined by the way
/// they came. So all that was joined before is joined again.
fn rejoin(pool: &mut Pool, movement: Movement) {
    let (size, standable) = (pool.size(), movement.standable(pool.open.clone()));
    let drowned = movement.standable(pool.was_open.clone()).without(&standable);
    let regions = Regions::new(&standable, movement.joins_corners());
    if regions.count() < 2 {
        return;
    }
    let mut joined = UnionFind::new(regions.count());
    // Each cell's piece, and the cell before it.
    let mut came_from = rustc_hash::FxHashMap::default();
    let mut queue: VecDeque<usize> = drowned.dilated(3).within(&standable).indices().collect();
    came_from.extend(queue.iter().map(|&cell| (cell, (regions.at(cell), None))));
    while let Some(cell) = queue.pop_front() {
        let piece = came_from[&cell].0;
        for next in movement.adjacent(size, cell) {
            match came_from.get(&next) {
                None if drowned.get(next) => {
                    came_from.insert(next, (piece, Some(cell)));
                    queue.push_back(next);
                }
                Some(&(other, _)) if joined.union(piece, other) => {
                    let way_back =
                        |from: usize| std::iter::successors(Some(from), |it| came_from[it].1);
                    for step in way_back(cell).chain(way_back(next)) {
                        pool.build(movement.body(size.pos(step)), pool.zones[step]);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether there is a walk of so many steps. `unseen` is as it was afterwards.
fn is_within(
    unseen: &mut CellSet,
    seen: &mut Vec<(usize, i32)>,
    [from, to]: [Pos; 2],
    max_steps: i32,
    movement: Movement,
) -> bool {
    let (size, mut next) = (unseen.size(), 0);
    unseen.remove(from);
    seen.push((size.index(from), 0));
    while let Some(&(cell, steps)) =
        seen.get(next).filter(|it| it.1 < max_steps && unseen.contains(to))
    {
        seen.extend(
            movement.adjacent(size, cell).filter(|&it| unseen.take(it)).map(|it| (it, steps + 1)),
        );
        next += 1;
    }
    let is_reached = !unseen.contains(to);
    seen.drain(..).for_each(|(cell, _)| unseen.set(cell));
    is_reached
}
