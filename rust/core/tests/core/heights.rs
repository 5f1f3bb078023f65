//! Floors and ceilings, read back from the grid with none of the stage's code.

use std::collections::BTreeSet;

use dungeon_core::flow::Flow;
use dungeon_core::grid::{Direction, Pos, Rect};
use dungeon_core::layout::{Layout, Prefab};
use dungeon_core::limits::Share;
use dungeon_core::model::{Edition, Moves, STEPS};
use dungeon_core::passes::features::{FeatureRule, Form};
use dungeon_core::passes::props::PropRule;
use dungeon_core::passes::room_rules::{RoomDoor, RoomRule};
use dungeon_core::rng::Stream;
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, Recipe, Request, record};

use crate::recipes::{error, families, floor, flow, level, side_view, sized, template};

fn bsp() -> Recipe {
    sized(Layout::Bsp(Default::default()), 56, 56)
}

fn room_height(level: &Dungeon, room: usize) -> f64 {
    level.map.heights.elevation(level.map.rooms[room].anchor)
}

/// The height of the floor at one side of a cell. None at the flank of a step.
fn edge_height(level: &Dungeon, cell: Pos, side: Direction) -> Option<i32> {
    let heights = &level.map.heights;
    match heights.way_up(cell) {
        None => Some(heights.floor(cell)),
        Some(up) if up.is_horizontal() == side.is_horizontal() => {
            Some(heights.floor(cell) + i32::from(up == side))
        }
        Some(_) => None,
    }
}

/// The line of floor through a cell, across a direction.
fn line_across(level: &Dungeon, cell: Pos, way: Direction) -> Rect {
    let mut line = Rect::cell(cell);
    for side in [way.turned(1), way.turned(3)] {
        let mut next = cell.step(side);
        while level.map.floor.contains(next) {
            line = line.union(Rect::cell(next));
            next = next.step(side);
        }
    }
    line
}

fn assert_sound(level: &Dungeon) {
    let map = &level.map;
    let heights = &map.heights;
    let context = || format!("seed {}\n{}", level.seed, level.to_ascii());
    let is_in_relief = |cell: Pos| {
        map.room_at(cell).and_then(|room| map.template_of(room)).is_some_and(|it| it.has_relief())
    };
    let doors: Vec<Pos> = level.doors().iter().flat_map(|door| door.cells.clone()).collect();
    let gates: Vec<Pos> = map.gate_cells(|_| true).collect();
    let props: Vec<Pos> = level.props.iter().flat_map(|props| props.covered()).collect();
    let marked: Vec<Pos> = map.marker_cells(STEPS).collect();
    assert_eq!(heights.elevation(level.roles.entrance_cell), 0.0);
    for cell in map.floor.cells() {
        assert!((heights.range.lowest..=heights.range.highest).contains(&heights.floor(cell)));
        for side in Direction::ALL {
            let next = cell.step(side);
            if map.floor.contains(next) && !(is_in_relief(cell) && is_in_relief(next)) {
                let meeting = edge_height(level, next, side.opposite());
                assert_eq!(
                    edge_height(level, cell, side),
                    meeting,
                    "{cell} {side:?} {}",
                    context()
                );
                if meeting.is_none() {
                    assert_eq!(heights.elevation(cell), heights.elevation(next));
                }
            }
            let corner = next.step(side.turned(1));
            if level.movement.joins_corners() && map.floor.contains(corner) {
                let is_on_stairs = heights.way_up(cell).or(heights.way_up(corner)).is_some();
                assert!(is_on_stairs || heights.floor(cell) == heights.floor(corner));
            }
        }
        if let Some(room) = map.room_at(cell).filter(|_| !is_in_relief(cell)) {
            assert_eq!(heights.elevation(cell), room_height(level, room), "{cell} {}", context());
        }
        assert_eq!(heights.way_up(cell).is_some(), marked.contains(&cell));
        let Some(up) = heights.way_up(cell) else { continue };
        assert_eq!(heights.elevation(cell), f64::from(heights.floor(cell)) + 0.5);
        assert!(map.is_walkable(cell) && map.feature_at(cell).is_none() && !props.contains(&cell));
        assert!(!doors.contains(&cell) && level.key_cells().all(|key| key != cell));
        for steps in -1..=1 {
            let near = cell + up.offset() * steps;
            let line = line_across(level, cell, up).moved(up.offset() * steps);
            assert_eq!(line_across(level, near, up), line, "a fork at {near} {}", context());
            assert!(map.is_corridor(near) && !gates.contains(&near), "{near} {}", context());
            assert!(map.ceiling(near).base > heights.floor(cell), "no headroom at {near}");
        }
    }
}

fn random_recipe(rng: &mut Stream) -> Recipe {
    let layouts = families();
    let layout = match rng.below(layouts.len() + 1) {
        index if index < layouts.len() => layouts[index].1.clone(),
        _ => Layout::Accretion(Default::default()),
    };
    let mut recipe = sized(layout, rng.range(48, 64), rng.range(48, 64));
    recipe.edition = Edition([3, 3, 3, 2, 1][rng.below(5)]);
    recipe.corridor_width = [1, 1, 2, 3, 4][rng.below(5)];
    recipe.loop_fraction = Share::percent(rng.range(0, 60));
    recipe.lock_count = rng.range(0, 2);
    recipe.floor_count = rng.range(1, 2);
    if rng.coin() {
        recipe.movement.moves = Moves::EightWay;
        recipe.movement.cut_corners = true;
    }
    if rng.coin() {
        let form = [Form::Lake, Form::River][rng.below(2)];
        recipe.features = vec![
            FeatureRule { form, blocks: rng.coin(), ..FeatureRule::default() },
            FeatureRule { id: "grass".into(), form: Form::Patch, ..FeatureRule::default() },
        ];
    }
    if rng.coin() {
        let rule = RoomRule { min_count: 0, door: RoomDoor::Secret, ..RoomRule::default() };
        recipe.room_rules = vec![RoomRule { elevation: -rng.range(0, 2), ..rule }];
    }
    let min_per_level = rng.range(0, 1) * 6;
    recipe.props =
        vec![PropRule { in_corridors: true, solid: false, min_per_level, ..PropRule::default() }];
    recipe
}

#[test]
fn only_stairs_join_different_heights_and_the_range_moves_no_wall() {
    let cases = std::env::var("PROPTEST_CASES").map_or(60, |it| it.parse().unwrap());
    let mut rng = Stream::new(29);
    let mut widths = BTreeSet::new();
    for seed in 0..cases {
        let flat = random_recipe(&mut rng);
        let elevation_range = rng.range(1, 6);
        let raised = Recipe { elevation_range, max_ceiling: rng.range(1, 4), ..flat.clone() };
        let request = Request { seed, ..Request::default() };
        let [flat, raised] =
            [flat, raised].map(|it| it.plan().and_then(|plan| plan.generate(request)));
        assert_eq!(flat.is_ok(), raised.is_ok(), "seed {seed}");
        let (Ok(flat), Ok(raised)) = (flat, raised) else { continue };
        assert_sound(&flat);
        assert_sound(&raised);
        assert_eq!(flat.grid(), raised.grid(), "seed {seed}");
        assert_eq!(flat.fingerprint()[..17], raised.fingerprint()[..17], "seed {seed}");
        assert_eq!(flat.map.feature_cells("water"), raised.map.feature_cells("water"));
        let heights = &raised.map.heights;
        assert!(heights.range.highest <= elevation_range);
        assert!(heights.range.lowest >= -elevation_range.max(2));
        if let Some(stairs) = raised.roles.stairs_down {
            assert_eq!(heights.elevation(stairs), 0.0);
            assert_eq!(heights.limits.union(heights.range), heights.limits);
        }
        widths.extend(heights.staircases.iter().map(|stairs| stairs.first_step.area()));
    }
    assert_eq!(widths, BTreeSet::from([1, 2, 3, 4]));
}

#[test]
fn layouts_with_corridors_get_varied_heights() {
    for (name, layout) in families() {
        if ["cave", "prefab"].contains(&name) {
            continue;
        }
        let recipe = Recipe { elevation_range: 3, ..sized(layout, 64, 64) };
        let mut count = 0;
        for seed in 1..=8 {
            let level = level(&recipe, seed);
            let rooms = 0..level.map.rooms.len();
            count += BTreeSet::from_iter(rooms.map(|it| level.map.heights.room_floor(it))).len();
        }
        assert!(count >= 4 * 8, "{name} has {count} heights in 8 levels");
    }
}

#[test]
fn larger_rooms_are_taller_and_the_boss_has_the_tallest() {
    for (seed, max_ceiling) in (1..).zip([2, 3, 4, 8]) {
        let level = level(&Recipe { max_ceiling, ..bsp() }, seed);
        let map = &level.map;
        let mut others = Vec::new();
        for (index, room) in map.rooms.iter().enumerate() {
            let rows = map.ceiling(room.anchor).rows;
            if index == level.roles.boss_room {
                assert_eq!(rows, max_ceiling);
            } else {
                others.push((room.area, rows));
            }
        }
        others.sort_unstable();
        assert!(others.is_sorted_by_key(|&(_, rows)| rows));
        assert_eq!((others[0].1, others[others.len() - 1].1), (1, (max_ceiling - 1).max(2)));
        let mut corridors = map.floor.cells().filter(|&cell| map.is_corridor(cell));
        assert!(corridors.all(|cell| map.ceiling(cell).rows == 1));
    }
}

#[test]
fn a_rule_gets_its_height_and_its_ceiling_or_the_call_fails() {
    let crypt = RoomRule {
        tag: "crypt".into(),
        elevation: -2,
        ceiling: 3,
        min_count: 2,
        max_count: 3,
        ..RoomRule::default()
    };
    for seed in 1..=6 {
        let recipe =
            Recipe { room_rules: vec![crypt.clone()], elevation_range: seed as i32 % 2, ..bsp() };
        let level = level(&recipe, seed);
        assert_sound(&level);
        assert!(level.rooms_tagged("crypt").count() >= 2);
        for room in level.rooms_tagged("crypt") {
            assert_eq!(room_height(&level, room), -2.0);
            assert_eq!(level.map.heights.room_ceiling(room), 3);
        }
    }
    let cave = sized(Layout::Cave(Default::default()), 40, 40);
    let message = error(Recipe {
        room_rules: vec![RoomRule { elevation: -16, ..crypt }],
        max_retries: 1,
        ..cave
    });
    assert!(message.contains("choose a layout with corridors"), "{message}");
    assert!(error(Recipe { max_ceiling: 2, ..side_view() }).contains("MOVE_PLATFORMER"));
}

const SUNKEN: &str =
    "entrance --- hall[ceiling 2] --- crypt[elevation -3] --- tomb --- gallery[Elevation: 1]
    gallery --- hall; hall --- boss[elevation 2, ceiling 4]";

#[test]
fn a_flow_gets_its_heights_round_a_cycle_and_writes_them_back() {
    for seed in 1..=6 {
        let level =
            level(&Recipe { corridor_width: 1 + seed as i32 % 2, ..flow(SUNKEN, 72) }, seed);
        assert_sound(&level);
        let room = |tag| level.rooms_tagged(tag).next().unwrap();
        let heights = ["crypt", "gallery", "boss"].map(|tag| room_height(&level, room(tag)));
        assert_eq!(heights, [-3.0, 1.0, 2.0]);
        let ceilings =
            ["hall", "boss", "tomb"].map(|tag| level.map.heights.room_ceiling(room(tag)));
        assert_eq!(ceilings, [2, 4, 1]);
        let text = level.map.flow.as_ref().unwrap();
        assert!(text.contains("crypt[elevation -3]") && text.contains("elevation 2, ceiling 4"));
        Flow::new(text).unwrap();
    }
}

#[test]
fn a_flow_refuses_heights_that_cannot_be() {
    for (text, part) in [
        ("entrance[elevation 1] --- boss", "count from the entrance"),
        ("entrance --- boss[elevation 17]", "from -16 to 16"),
        ("entrance --- boss[ceiling 0]", "from 1 to 8"),
        ("entrance --- boss[ceiling 1.5]", "from 1 to 8"),
        ("entrance --- boss[ceiling 2, ceiling 3]", "another ceiling"),
        ("entrance --- boss[lair ceiling 2]", "put commas"),
    ] {
        let message = Flow::new(text).unwrap_err().to_string();
        assert!(message.contains(part), "{text}: {message}");
    }
    assert!(Flow::new("entrance --- boss[ceiling fan, elevation]").is_ok());
    assert!(error(Recipe { floor_count: 2, ..flow(SUNKEN, 72) }).contains("holds the stairs down"));

    let mut door_to_door = Recipe { max_retries: 1, ..flow("entrance --- boss[elevation 2]", 40) };
    if let Layout::Flow(layout) = &mut door_to_door.layout {
        layout.max_corridor_length = 0;
    }
    let message = error(door_to_door);
    assert!(message.starts_with("elevation is 2") && message.contains("max_corridor_length"));
}

#[test]
fn the_old_editions_read_a_height_as_a_tag_and_say_so() {
    let flow = Flow::keeping_misreadings("entrance --- boss[ceiling 2]", &[]).unwrap();
    let chart = &flow.charts()[0];
    assert_eq!((chart.rooms[1].ceiling, &*chart.rooms[1].tags[0][0]), (None, "ceiling 2"));
    assert!(chart.warnings[0].contains("a height for \"boss\""), "{:?}", chart.warnings);
}

/// Its east door lies two steps above its west door.
fn ramp() -> Template {
    let mut floor_heights = vec![(Pos::new(6, 3), 200)];
    for (x, height) in [(2, 33), (3, 100), (4, 167), (5, 200)] {
        floor_heights.extend((1..6).map(|y| (Pos::new(x, y), height)));
    }
    let pattern = "#######\n#.....#\n#.....#\n+.....+\n#.....#\n#.....#\n#######";
    Template { floor_heights, rotations: 7, allow_mirror: true, min_count: 2, ..template(pattern) }
}

#[test]
fn the_rooms_beyond_a_ramp_follow_it_and_cycles_close() {
    let crossing = template("###+###\n#.....#\n#.....#\n+.....+\n#.....#\n#.....#\n###+###");
    let mut loops = 0;
    for seed in 1..=8 {
        let templates = vec![ramp(), Template { weight: 30, ..crossing.clone() }];
        let max_corridor_length = [0, 8][seed as usize % 2];
        let layout = Layout::Prefab(Prefab { templates, max_corridor_length, ..Prefab::default() });
        let level =
            level(&Recipe { loop_fraction: Share::percent(100), ..sized(layout, 60, 60) }, seed);
        assert_sound(&level);
        assert!(!level.map.heights.is_level());
        loops += level.map.loop_count(level.movement, level.roles.entrance_cell);
        for placed in level.map.templates.iter().filter(|placed| placed.template() == 0) {
            let at = |x| level.map.heights.elevation(placed.cell_of(Pos::new(x, 3)));
            assert_eq!(at(5) - at(1), 2.0);
            assert!((at(2) - at(1) - 0.33).abs() < 1e-9);
        }
    }
    assert!(loops > 0);
}

#[test]
fn a_saved_level_keeps_its_heights() {
    let level =
        floor(&Recipe { elevation_range: 2, max_ceiling: 3, floor_count: 2, ..bsp() }, 1, 1);
    let read = &record::decode(&record::encode(&[&level])).unwrap()[0];
    assert!(!read.map.heights.staircases.is_empty());
    assert_eq!(read.map.heights.limits, level.map.heights.limits);
    for cell in level.map.floor.cells() {
        assert_eq!(read.map.heights.elevation(cell), level.map.heights.elevation(cell));
        assert_eq!(read.map.ceiling(cell), level.map.ceiling(cell));
    }
}
