//! Each fast algorithm against the obvious one.

use std::collections::HashSet;

use dungeon_core::Recipe;
use dungeon_core::analysis::districts::Districts;
use dungeon_core::analysis::reach::Reach;
use dungeon_core::analysis::room_graph::RoomGraph;
use dungeon_core::analysis::splitting::SplitGuard;
use dungeon_core::analysis::walker::Walker;
use dungeon_core::connect::{Connection, delaunay};
use dungeon_core::grid::{CellSet, Pos, Rect, Size};
use dungeon_core::layout::{Cave, Layout, Scatter};
use dungeon_core::limits::Share;
use dungeon_core::model::{LinkKind, Map, Movement, Moves};
use dungeon_core::rng::{Seeds, Stream};
use dungeon_core::sorting::OrderBy;
use proptest::prelude::*;

use crate::properties::config;
use crate::recipes::*;
use crate::solver::{Cells, floor_cells, open_cells, walk};

/// Close together, so that there are many ties.
fn points() -> impl Strategy<Value = Vec<Pos>> {
    proptest::collection::vec((0..14, 0..14), 0..60).prop_map(|points| {
        let mut seen = HashSet::new();
        points
            .into_iter()
            .map(|(x, y)| Pos::new(x, y))
            .filter(|&point| seen.insert(point))
            .collect()
    })
}

fn movement() -> impl Strategy<Value = Movement> {
    (any::<bool>(), any::<bool>()).prop_map(|(eight_way, cut_corners)| Movement {
        moves: if eight_way { Moves::EightWay } else { Moves::FourWay },
        cut_corners,
        ..Movement::default()
    })
}

fn noise(size: Size, percent: i32, rng: &mut Stream) -> CellSet {
    CellSet::from_cells(size, size.interior().cells().filter(|_| rng.range(0, 99) < percent))
}

fn pieces(mut cells: Cells, movement: Movement) -> usize {
    let mut count = 0;
    while let Some(&start) = cells.iter().next() {
        let piece = walk(&cells, movement, start);
        cells.retain(|cell| !piece.contains_key(cell));
        count += 1;
    }
    count
}

fn closest(points: &[Pos], joined: &[usize]) -> Option<(usize, usize)> {
    let waiting = (0..points.len()).filter(|point| !joined.contains(point));
    let pairs = joined.iter().flat_map(|&from| waiting.clone().map(move |to| (from, to)));
    pairs.min_by_key(|&(from, to)| points[from].manhattan(points[to]))
}

/// Islands, and corridors that cross each other and other rooms.
fn scattered_islands(seed: i64) -> Map {
    let scatter = Scatter { max_rooms: 24, connection: Connection::Nearest, ..Scatter::default() };
    level(&Recipe { repair_islands: false, ..sized(Layout::Scatter(scatter), 40, 30) }, seed)
        .map
        .clone()
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn the_spanning_tree_is_prims(points in points()) {
        let mut joined = Vec::from_iter((!points.is_empty()).then_some(0));
        let mut tree = Vec::new();
        while let Some((from, to)) = closest(&points, &joined) {
            tree.push((from, to));
            joined.push(to);
        }
        prop_assert_eq!(Connection::SpanningTree.pairs(&points, &mut Stream::new(0)), tree);
    }

    #[test]
    fn nearest_takes_the_lowest_index_on_a_tie(points in points()) {
        let pairs: Vec<_> = (0..points.len()).filter_map(|point| closest(&points, &[point])).collect();
        prop_assert_eq!(Connection::Nearest.pairs(&points, &mut Stream::new(0)), pairs);
    }

    #[test]
    fn rooms_are_placed_as_by_comparing_every_pair(seed: i64, room_min in 1..6, padding in 0..4) {
        let mut rng = Seeds::new(seed, 0, 0).layout(false);
        let mut rooms = Vec::<Rect>::new();
        for _ in 0..300 {
            let width = rng.range(room_min, 12);
            let height = rng.range(room_min, 12);
            let room = Rect::new(rng.range(1, 99 - width), rng.range(1, 59 - height), width, height);
            if !rooms.iter().any(|other| other.overlaps(room.grown(padding))) {
                rooms.push(room);
            }
        }
        let scatter = Scatter { max_rooms: 300, attempts: 300, room_min, room_max: 12, padding, ..Scatter::default() };
        let level = level(&sized(Layout::Scatter(scatter), 100, 60), seed);
        prop_assert_eq!(level.map.rooms.iter().map(|room| room.bounds).collect::<Vec<_>>(), rooms);
    }

    #[test]
    fn repair_links_as_by_flooding_after_each_link(seed: i64) {
        let scatter = Scatter { max_rooms: 40, connection: Connection::Nearest, ..Scatter::default() };
        let recipe = sized(Layout::Scatter(scatter), 50, 40);
        let mut map: Map = level(&Recipe { repair_islands: false, ..recipe.clone() }, seed).map.clone();
        let anchors = map.anchors();
        let mut repairs = Vec::new();
        loop {
            let reached = walk(&map.floor.cells().collect(), Movement::default(), anchors[0]);
            let joined: Vec<usize> = (0..anchors.len()).filter(|&room| reached.contains_key(&anchors[room])).collect();
            let Some((from, to)) = closest(&anchors, &joined) else { break };
            let bend = Rect::cell(Pos::new(anchors[to].x, anchors[from].y));
            for end in [from, to] {
                map.dig(bend.union(Rect::cell(anchors[end])));
            }
            repairs.push((from, to));
        }
        let links = level(&recipe, seed).map.links.clone().into_iter().filter(|link| link.kind == LinkKind::Repair);
        prop_assert_eq!(links.map(|link| (link.from, link.to)).collect::<Vec<_>>(), repairs);
    }

    /// Tiny, small and large maps each take another search.
    #[test]
    fn a_flood_and_distances_agree_with_a_walk(seed: i64, (width, height) in prop_oneof![(3..34, 3..26), (3..200, 3..90), (120..200, 80..90)], movement in movement()) {
        let size = Size::new(width, height);
        let start = Pos::new(width / 2, height / 2);
        let mut map = Map::new(size);
        map.floor = noise(size, 70, &mut Stream::new(seed));
        map.floor.insert(start);
        let steps = walk(&map.floor.cells().collect(), movement, start);
        let reached = Reach::from(map.floor.clone(), movement, start).reached;
        prop_assert_eq!(reached, CellSet::from_cells(size, steps.keys().copied()));
        let distances: Vec<i32> = size.rect().cells().map(|cell| steps.get(&cell).map_or(-1, |&it| it)).collect();
        let walker = Walker::new(&map, movement);
        prop_assert_eq!(&walker.distances(start), &distances);

        // Some targets are rock, and the search may stop early only if none is.
        let mut rng = Stream::new(seed);
        let targets = [(); 3].map(|()| size.pos(rng.below(size.cell_count())));
        prop_assert_eq!(walker.steps_to(start, &targets), targets.map(|cell| distances[size.index(cell)]));
        for target in targets {
            let steps_along: Vec<i32> = walker.path(target, start).iter().map(|cell| steps[cell]).collect();
            prop_assert_eq!(steps_along, (0..=distances[size.index(target)]).rev().collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_small_map_s_table_of_walks_agrees_with_a_large_one_s_search(seed: i64) {
        let scatter = Scatter { max_rooms: 40, connection: Connection::Nearest, ..Scatter::default() };
        let small = level(&Recipe { repair_islands: false, ..sized(Layout::Scatter(scatter), 60, 40) }, seed).map.clone();
        let mut large = Map::new(Size::new(120, 100));
        for cell in small.floor.cells() {
            large.floor.insert(cell);
        }
        large.rooms = small.rooms.clone();
        let mut table = RoomGraph::new(&small);
        let mut search = RoomGraph::new(&large);
        let anchors = small.anchors();
        let mut rng = Stream::new(seed);
        for round in 0..200 {
            let from = rng.below(anchors.len());
            let to = rng.below(anchors.len());
            prop_assert_eq!(table.walk(from, to), search.walk(from, to));
            if round % 10 == 0 {
                let length = anchors[from].manhattan(anchors[to]);
                table.connect(from, to, length);
                search.connect(from, to, length);
            }
        }
    }

    #[test]
    fn a_room_graph_never_undercuts_a_walk(seed: i64) {
        let map = scattered_islands(seed);
        let anchors = map.anchors();
        let floor = map.floor.cells().collect();
        let mut graph = RoomGraph::new(&map);
        let rooms = 0..anchors.len();
        for from in rooms.clone() {
            let steps = walk(&floor, Movement::default(), anchors[from]);
            let row: Vec<i64> = rooms.clone().map(|to| graph.walk(from, to).into()).collect();
            for to in rooms.clone() {
                // The graph's walks lead from anchor to anchor, so only the nearest is surely exact.
                match steps.get(&anchors[to]) {
                    Some(&steps) => prop_assert!((steps.into()..i32::MAX.into()).contains(&row[to])),
                    None => prop_assert_eq!(row[to], i32::MAX.into()),
                }
            }
            let others = rooms.clone().filter(|&to| to != from);
            let nearest = others.clone().filter_map(|to| steps.get(&anchors[to])).min();
            prop_assert_eq!(others.map(|to| row[to]).min(), nearest.map(|&steps| steps.into()));
        }
    }

    #[test]
    fn a_district_holds_the_floor_that_is_nearest_its_room(seed: i64) {
        let map = scattered_islands(seed);
        let floor: Cells = map.floor.cells().collect();
        let districts = Districts::new(&map, Movement::default());
        for cell in map.floor.cells().filter(|&cell| map.room_at(cell).is_none()).step_by(3) {
            let in_rooms = walk(&floor, Movement::default(), cell).into_iter().filter(|&(at, _)| map.room_at(at).is_some());
            let (nearest, _) = in_rooms.min_by_key(|&(at, steps)| (steps, at.y, at.x)).unwrap();
            prop_assert_eq!(districts.room_of(cell), map.room_at(nearest));
        }
        for room in 0..map.rooms.len() {
            let own = floor.iter().filter(|&&cell| districts.room_of(cell) == Some(room));
            let touching = own.flat_map(|cell| cell.sides()).filter_map(|side| districts.room_of(side));
            prop_assert_eq!(districts.around(room, 1), touching.collect());
        }
    }

    #[test]
    fn our_sort_is_the_stable_one(mut items: Vec<u16>) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item % 7);
        items.order_by(|item| item % 7);
        prop_assert_eq!(items, expected);
    }

    #[test]
    fn the_split_guard_agrees_with_counting_pieces(seed: i64, percent in 50..95, movement in movement(), side in 1..3) {
        let size = Size::new(13, 11);
        let mut rng = Stream::new(seed);
        let open = noise(size, percent, &mut rng);
        let mut cells: Cells = open.cells().collect();
        let mut guard = SplitGuard::new(open, movement.joins_corners());
        for _ in 0..25 {
            let area = Rect::new(rng.range(1, 12 - side), rng.range(1, 10 - side), side, side);
            let after = &cells - &area.cells().collect();
            let is_safe = pieces(after.clone(), movement) <= pieces(cells.clone(), movement);
            prop_assert!(is_safe || !guard.is_plainly_safe(area));
            prop_assert_eq!(guard.is_safe(area), is_safe);
            if is_safe {
                guard.block(area);
                cells = after;
            }
        }
    }

    #[test]
    fn the_automaton_counts_neighbours(seed: i64, width in 3..140, birth_count in 1..=9, survival_count in 0..=9) {
        let size = Size::new(width, 9);
        let mut stages = Vec::new();
        let cave = Cave { birth_count, survival_count, smoothing_steps: 2, ..Cave::default() };
        cave.grow(size, &mut Stream::new(seed), |_, open| stages.push(open.clone()));
        for pair in stages.windows(2) {
            let stays_open = |&cell: &Pos| {
                let rock = Rect::square(cell, 3).cells().filter(|&near| near != cell && !pair[0].contains(near)).count() as i32;
                rock < if pair[0].contains(cell) { birth_count } else { survival_count }
            };
            prop_assert_eq!(&pair[1], &CellSet::from_cells(size, size.interior().cells().filter(stays_open)));
        }
    }

    #[test]
    fn distances_paths_and_chokepoints_match_a_plain_search(seed: i64, movement in movement()) {
        let level = level(&Recipe { movement, props: vec![Default::default()], ..Recipe::default() }, seed);
        let open = open_cells(&level);
        let start = level.roles.entrance_cell;
        let steps = walk(&open, movement, start);
        let expected: Vec<i32> = level.size().rect().cells().map(|cell| *steps.get(&cell).unwrap_or(&-1)).collect();
        prop_assert_eq!(level.walker(&[]).distances(start), expected);
        let path = level.main_path();
        prop_assert_eq!(path.last(), Some(&level.roles.boss_cell));
        prop_assert!(path.iter().zip(0..).all(|(cell, count)| steps[cell] == count));
        prop_assert!(path.windows(2).all(|pair| pair[0].distance_squared(pair[1]) <= 2));
        let chokepoints = level.chokepoints();
        for cell in level.map.floor.cells().filter(|cell| open.contains(cell)).step_by(9) {
            prop_assert_eq!(chokepoints.contains(cell), pieces(&open - &Cells::from([cell]), movement) > 1);
        }
    }

    /// Up to 64 points take another way than more do.
    #[test]
    fn delaunay_joins_the_points_that_an_empty_circle_does(seed: i64, count in 2..90_usize, side in proptest::sample::select(vec![10, 14, 4096])) {
        let mut rng = Stream::new(seed);
        let mut seen = HashSet::new();
        let drawn = (0..count).map(|_| Pos::new(rng.range(0, side - 1), rng.range(0, side - 1)));
        let points: Vec<Pos> = drawn.filter(|&point| seen.insert(point)).collect();
        let has_an_empty_circle = |&(a, b): &(usize, usize)| {
            let others = points.iter().filter(|&&it| it != points[a] && it != points[b]);
            // The cosine and the sine of the angle under which each sees the two, both scaled alike.
            let angles: Vec<(i64, i64)> = others.map(|&it| (points[a] - it, points[b] - it)).map(|(p, q)| ((p.x * q.x + p.y * q.y).into(), p.cross(q).into())).collect();
            let opposite = |left: &(i64, i64)| angles.iter().filter(|it| it.1 < 0).all(|right| right.0 * left.1 > left.0 * right.1);
            angles.iter().all(|&(cosine, sine)| sine != 0 || cosine > 0) && angles.iter().filter(|it| it.1 > 0).all(opposite)
        };
        let pairs = (0..points.len()).flat_map(|a| (a + 1..points.len()).map(move |b| (a, b)));
        prop_assert_eq!(delaunay::neighbours(&points), pairs.filter(has_an_empty_circle).collect::<Vec<_>>());
    }

    #[test]
    fn doors_and_doorways_follow_their_definitions(seed: i64) {
        let level = level(&Recipe::default(), seed);
        let map = &level.map;
        let floor = floor_cells(&level);
        let is_doorway = |cell: &Pos| {
            map.room_at(*cell).is_some() && cell.sides().iter().any(|side| floor.contains(side) && map.room_at(*side) != map.room_at(*cell))
        };
        prop_assert_eq!(map.doorway_cells().collect::<Cells>(), floor.iter().copied().filter(is_doorway).collect());
        let is_door = |cell: &Pos| {
            let sides = cell.sides();
            let between_walls = |way: usize| !floor.contains(&sides[(way + 1) % 4]) && !floor.contains(&sides[(way + 3) % 4]);
            map.room_at(*cell).is_none() && (0..4).any(|way| map.room_at(sides[way]).is_some() && between_walls(way))
        };
        let doors: Cells = level.frames().flat_map(|door| door.cells.cells()).collect();
        prop_assert_eq!(doors, floor.iter().copied().filter(is_door).collect());
    }
}

#[test]
fn delaunay_takes_few_and_collinear_points() {
    let row = |count: i32| (0..count).map(|x| Pos::new(3 * x, 5)).collect::<Vec<_>>();
    assert_eq!(delaunay::neighbours(&row(0)), []);
    assert_eq!(delaunay::neighbours(&row(1)), []);
    assert_eq!(delaunay::neighbours(&row(2)), [(0, 1)]);
    assert_eq!(delaunay::neighbours(&row(4)), [(0, 1), (1, 2), (2, 3)]);
}

#[test]
fn a_set_of_no_size_has_no_runs() {
    assert_eq!(CellSet::default().runs().count(), 0);
}

#[test]
fn noise_has_the_share_of_rock_that_was_asked_for() {
    for percent in [0, 20, 47, 100] {
        let cave =
            Cave { fill_share: Share::percent(percent), smoothing_steps: 0, ..Cave::default() };
        let open = cave.grow(Size::new(402, 252), &mut Stream::new(1), |_, _| ()).len() as i32;
        assert!((open - (100 - percent) * 1000).abs() < 600, "{percent}% of rock left {open} open");
    }
}
