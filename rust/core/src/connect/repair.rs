//! Joins islands: while a flood fill misses a room, link the closest reached and lost rooms.

use super::corridor::Digger;
use crate::analysis::nearest::ClosestPairs;
use crate::analysis::reach::Reach;
use crate::grid::{CellSet, Pos, Size, Word};
use crate::model::{Link, LinkKind, Map, Movement, StepKind};
use crate::rng::Stream;

/// So many rounds join only rooms that see each other, before any corridor goes round `keep_out`.
const DIRECT_ROUNDS: usize = 3;

/// `waypoints` are floor cells outside every room that must be reached as well.
pub fn join_islands(
    map: &mut Map,
    waypoints: &[Pos],
    movement: Movement,
    digger: &mut Digger,
    kind: LinkKind,
    rng: &mut Stream,
) {
    let direct_rounds = if map.keep_out.is_some() { DIRECT_ROUNDS } else { 0 };
    for round in 0..=direct_rounds {
        join_closest(map, waypoints, movement, digger, kind, round < direct_rounds, rng);
    }
}

fn join_closest(
    map: &mut Map,
    waypoints: &[Pos],
    movement: Movement,
    digger: &mut Digger,
    kind: LinkKind,
    is_direct: bool,
    rng: &mut Stream,
) {
    // The anchors come first, so a point's index is its room's, if it has one.
    let points = [&map.anchors(), waypoints].concat();
    let Some(&start) = points.first() else { return };
    let mut reach = Reach::from(map.walkable(), movement, start);
    if points.iter().all(|&point| reach.reached.contains(point)) {
        return;
    }

    let mut pairs = ClosestPairs::new(&points);
    let finder = PointFinder::new(map.size(), &points);
    for (index, &bits) in reach.reached.words().iter().enumerate() {
        finder.join_points_in(Word { index, bits }, &mut pairs);
    }

    while let Some((from, to)) = pairs.closest() {
        // Each lost point gets one try, which bounds the loop even where templates bar the way.
        pairs.give_up(to);
        if is_direct && map.is_barred_between(points[from], points[to]) {
            continue;
        }
        let Some(corridor) = digger.plan(map, points[from], points[to], rng) else { continue };
        if from.max(to) < map.rooms.len() {
            map.dig_link(Link { from, to, kind }, corridor);
        } else {
            // A link joins two rooms, so a corridor to or from a waypoint is none.
            for &piece in corridor {
                map.dig(piece);
            }
            let caption = || format!("Repair to the floor at {}", points[to]);
            map.recorder.record(&map.floor, StepKind::Repair, corridor, caption);
        }
        // The corridor may cross other islands on its way, so the flood tells what is joined now.
        reach.open_up(&map.floor, corridor, |word| finder.join_points_in(word, &mut pairs));
    }
}

/// Finds the points among the cells that a flood has reached.
struct PointFinder {
    cells: CellSet,
    /// Each point's cell and index, sorted.
    by_cell: Vec<(usize, usize)>,
}

impl PointFinder {
    fn new(size: Size, points: &[Pos]) -> Self {
        let mut by_cell: Vec<_> = points.iter().map(|&point| size.index(point)).zip(0..).collect();
        by_cell.sort_unstable();
        Self { cells: CellSet::from_cells(size, points.iter().copied()), by_cell }
    }

    fn join_points_in(&self, reached: Word, pairs: &mut ClosestPairs) {
        for cell in self.cells.indices_among(reached) {
            let place = self.by_cell.partition_point(|&(other, _)| other < cell);
            let (_, point) = self.by_cell[place];
            // With its index as its rank, the lowest room wins among equally close ones.
            pairs.join(point, point);
        }
    }
}
