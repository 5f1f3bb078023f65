//! Joins islands: while a flood fill misses a room, link the closest reached and lost rooms.

use super::corridor::Digger;
use crate::analysis::nearest::ClosestPairs;
use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Pos, Word};
use crate::model::{Link, LinkKind, Map, Movement, StepKind};
use crate::rng::Stream;

/// `waypoints` are floor cells outside every room that must be reached as well.
pub fn join_islands(
    map: &mut Map,
    waypoints: &[Pos],
    movement: Movement,
    digger: &mut Digger,
    kind: LinkKind,
    rng: &mut Stream,
) {
    let size = map.size();
    let points = [&map.anchors(), waypoints].concat();
    let Some(&start) = points.first() else { return };
    let mut reach = Reach::from(map.walkable(), movement, start);
    if points.iter().all(|&point| reach.reached.contains(point)) {
        return;
    }

    let mut pairs = ClosestPairs::new(&points);
    let point_cells = CellSet::from_cells(size, points.iter().copied());
    let mut by_cell: Vec<_> = points.iter().map(|&point| size.index(point)).zip(0..).collect();
    by_cell.sort_unstable();
    let join_points_in = |pairs: &mut ClosestPairs, word: Word| {
        for cell in point_cells.indices_among(word) {
            let (_, point) = by_cell[by_cell.partition_point(|&(other, _)| other < cell)];
            pairs.join(point, point);
        }
    };
    for (index, &bits) in reach.reached.words().iter().enumerate() {
        join_points_in(&mut pairs, Word { index, bits });
    }

    while let Some((from, to)) = pairs.closest() {
        pairs.give_up(to);
        let Some(corridor) = digger.plan(map, points[from], points[to], rng) else { continue };
        if from.max(to) < map.rooms.len() {
            map.dig_link(Link { from, to, kind }, corridor);
        } else {
            corridor.iter().for_each(|&piece| map.dig(piece));
            let caption = || format!("Repair to the floor at {}", points[to]);
            map.recorder.record(&map.floor, StepKind::Repair, corridor, caption);
        }
        reach.open_up(&map.floor, corridor, |word| join_points_in(&mut pairs, word));
    }
}
