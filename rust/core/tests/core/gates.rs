//! Doors and tags, and the check of secret and one-way doors against the explorer.

use dungeon_core::grid::{Direction, Pos, Rect, Size};
use dungeon_core::layout::{Given, Layout};
use dungeon_core::limits::Share;
use dungeon_core::model::{Door, DoorKind, Level, Lock, Map, Movement, Moves, Opening, Roles};
use dungeon_core::passes::check::check;
use dungeon_core::report::Report;
use dungeon_core::rng::Stream;
use dungeon_core::{Dungeon, Recipe, Request, Stage};

use crate::explorer::{from_above, is_sound};
use crate::recipes::*;
use crate::solver::{Cells, assert_finishable, open_cells, walk};

/// Three by two rooms, with a random door or a wall between each two, and two keys anywhere.
fn random_level(rng: &mut Stream, kinds: &[DoorKind]) -> Dungeon {
    let (clearance, cut_corners) = (rng.range(1, 2), rng.coin());
    let moves = if rng.coin() { Moves::FourWay } else { Moves::EightWay };
    let movement = Movement { moves, cut_corners, clearance, ..Movement::default() };
    let (rooms, mut map) = (Size::new(3, 2), Map::new(Size::new(16, 11)));
    let room = |at: Pos| Rect::new(1, 1, 4, 4).moved(at * 5);
    for at in rooms.rect().cells() {
        map.add_room(room(at));
    }
    for at in rooms.rect().cells() {
        for way in [Direction::East, Direction::South] {
            if !rooms.contains(at.step(way)) || rng.range(0, 9) == 0 {
                continue;
            }
            let wall = room(at).edge(way).moved(way.offset());
            let cells = Rect::square(wall.center(), clearance).intersection(wall);
            let opening = Opening { cells, facing: if rng.coin() { way } else { way.opposite() } };
            map.dig(cells);
            let kind = rng.pick(kinds).filter(|&kind| kind != DoorKind::OPEN);
            map.gates.extend(kind.map(|kind| Door::in_opening(opening, kind)));
        }
    }
    let anchors = map.anchors();
    let mut level = Level::new(map, movement, clearance);
    level.walls = level.map.walls();
    level.locks = (0..2).map(|_| Lock::with_kept_key(anchors[rng.below(6)], None)).collect();
    level.roles = Roles {
        entrance_cell: anchors[0],
        boss_room: 5,
        boss_cell: anchors[5],
        ..Roles::default()
    };
    Dungeon::new(level, Report::default())
}

const KINDS: [DoorKind; 7] = [
    DoorKind::OPEN,
    DoorKind::OPEN,
    DoorKind::locked(0),
    DoorKind::locked(1),
    DoorKind::ONE_WAY,
    DoorKind::ONE_WAY,
    DoorKind::SECRET,
];

#[test]
fn the_check_and_the_explorer_agree_on_locks_and_one_way_doors() {
    let (mut rng, mut verdicts) = (Stream::new(1), Vec::new());
    for case in 0..600 {
        let level = random_level(&mut rng, &KINDS[..6]);
        let problems = check(&level).problems;
        assert_eq!(problems.is_empty(), is_sound(&level), "case {case}: {problems:?}");
        verdicts.push(problems.first().map_or("sound", |problem| problem.kind()));
    }
    for verdict in ["sound", "trap", "room_cut_off", "key_cut_off"] {
        assert!(verdicts.iter().filter(|&&found| found == verdict).count() > 20, "{verdict}");
    }
}

/// The check is the stricter one: it counts on no secret that the player may not have found.
#[test]
fn what_the_check_passes_with_secret_doors_the_explorer_finishes() {
    let (mut rng, mut passed) = (Stream::new(2), 0);
    for case in 0..900 {
        let level = random_level(&mut rng, &KINDS);
        let has_secret = level.map.gates.iter().any(|gate| gate.kind.is_secret);
        if has_secret && check(&level).problems.is_empty() {
            assert!(is_sound(&level), "case {case}");
            passed += 1;
        }
    }
    assert!(passed > 50, "{passed}");
}

#[test]
fn distances_and_paths_obey_one_way_doors_and_pass_secret_ones() {
    let mut rng = Stream::new(3);
    for _ in 0..200 {
        let level =
            random_level(&mut rng, &[DoorKind::ONE_WAY, DoorKind::ONE_WAY, DoorKind::SECRET]);
        let (walker, reached) = (level.walker(&[]), from_above(&level, true).reached);
        let distances = walker.distances(level.roles.entrance_cell);
        let steps = |cell: Pos| distances[level.size().index(cell)];
        assert_eq!(
            level.size().rect().cells().filter(|&at| steps(at) >= 0).collect::<Cells>(),
            reached
        );
        for anchor in level.map.anchors() {
            let path = walker.path(level.roles.entrance_cell, anchor);
            assert_eq!(path.len() as i32, steps(anchor) + 1);
            assert!(path.iter().zip(0..).all(|(&cell, count)| steps(cell) == count));
        }
    }
}

#[test]
fn every_lock_cell_and_every_frame_is_in_exactly_one_door() {
    for (name, layout) in families() {
        for (seed, corridor_width) in (0..12).zip([1, 3].into_iter().cycle()) {
            let plain = Recipe { corridor_width, lock_count: 2, ..sized(layout.clone(), 64, 48) };
            let level = level(&Recipe { loop_fraction: Share::percent(10), ..plain }, seed);
            let cells: Vec<Pos> =
                level.doors().iter().flat_map(|door| door.cells.clone()).collect();
            assert_eq!(cells.iter().collect::<std::collections::HashSet<_>>().len(), cells.len());
            let framed = level.frames().flat_map(|frame| frame.cells.cells());
            let mut wanted = framed.chain((0..2).flat_map(|lock| level.map.lock_cells(lock)));
            assert!(wanted.all(|cell| cells.contains(&cell)), "{name}, seed {seed}");
        }
    }
}

#[test]
fn an_opening_of_any_width_is_one_door_that_knows_its_rooms() {
    let wide = ["############", "#...####...#", "#..........#", "#..........#", "############"];
    let Recipe { layout: Layout::Given(grid), .. } = given(&wide) else { unreachable!() };
    let rooms = vec![Rect::new(1, 1, 3, 3), Rect::new(8, 1, 3, 3)];
    let level =
        level(&Recipe { layout: Layout::Given(Given { rooms, ..grid }), ..given(&wide) }, 1);
    let describe = |door: &Door| (door.cells.clone(), door.facing, level.rooms_of(door));
    let column = |x| vec![Pos::new(x, 2), Pos::new(x, 3)];
    assert_eq!(
        level.doors().iter().map(describe).collect::<Vec<_>>(),
        [
            (column(4), Direction::East, [Some(0), Some(1)]),
            (column(7), Direction::West, [Some(1), Some(0)])
        ]
    );
    assert_eq!([level.room_doors(0), level.room_doors(1)], [[0], [1]]);
    assert_eq!(level.frames().count(), 0);
}

#[test]
fn shutting_the_doors_of_a_walled_room_shuts_the_player_in() {
    let level = level(&sized(Layout::Prefab(Default::default()), 64, 44), 5);
    for (room, anchor) in level.map.anchors().into_iter().enumerate() {
        let doors =
            level.room_doors(room).iter().flat_map(|&door| level.doors()[door].cells.clone());
        let reached = walk(&(&open_cells(&level) - &doors.collect()), level.movement, anchor);
        assert_eq!(reached.into_keys().collect::<Cells>(), level.map.room_cells(room).collect());
    }
}

#[test]
fn rooms_have_the_built_in_tags_whatever_the_props() {
    let recipe = sized(Layout::Prefab(Default::default()), 64, 44);
    let (plain, mut treasuries) = (level(&recipe, 3), Vec::new());
    let tagged = |tag| plain.rooms_tagged(tag).collect::<Vec<_>>();
    assert_eq!([tagged("entrance"), tagged("boss")], [[0], [plain.roles.boss_room]]);
    let crossed =
        |room: &usize| plain.main_path().iter().any(|&at| plain.map.room_at(at) == Some(*room));
    assert_eq!(tagged("main_path"), (0..plain.map.rooms.len()).filter(crossed).collect::<Vec<_>>());
    assert_eq!(tagged("dead_end"), plain.dead_end_rooms().collect::<Vec<_>>());
    for placed in &plain.map.templates {
        let name = dungeon_core::template::prefab_templates(1).swap_remove(placed.template()).name;
        treasuries.extend(["Vault", "Shrine"].contains(&&*name).then_some(placed.room));
    }
    assert!(!treasuries.is_empty());
    assert_eq!([tagged("treasure"), tagged("secret")], [treasuries, Vec::new()]);

    let furnished = level(&Recipe { props: vec![Default::default()], ..recipe }, 3);
    assert!(
        (0..plain.map.rooms.len()).all(|room| plain.room_tags(room) == furnished.room_tags(room))
    );
}

#[test]
fn a_map_changed_between_two_stages_gets_its_locks_and_its_check() {
    let plan = Recipe { lock_count: 1, min_rooms: 9, ..Recipe::default() }.plan().unwrap();
    let (mut attempt, mut drafts) =
        (plan.begin(Request { seed: 75, ..Request::default() }).unwrap(), 0);
    let hall = Rect::new(1, 10, 20, 1);
    while attempt.next_stage() != Stage::Done {
        if attempt.next_stage() == Stage::Roles {
            attempt.map_mut().unwrap().dig(hall);
            drafts += 1;
        }
        attempt.advance(&plan, None).unwrap();
    }
    assert!(attempt.map_mut().is_none());
    let level = attempt.finish(&plan).unwrap();
    assert!(level.retries > 0 && drafts > 0 && level.map.floor.covers(hall));
    assert_finishable(&level);
}
