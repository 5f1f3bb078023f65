//! Features, room shapes, room rules, shortcuts, thick walls and flights of stairs, all together on
//! every layout, against the independent players.

use dungeon_core::grid::{Pos, Rect, Size};
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::{Door, DoorKind, Edition, Footing, Movement, Moves};
use dungeon_core::passes::features::{FeatureRule, Form};
use dungeon_core::passes::props::{Placement, PropRule};
use dungeon_core::passes::room_rules::{RoomDoor, RoomRule, Where};
use dungeon_core::report::Warning;
use dungeon_core::rng::Stream;
use dungeon_core::template::{Template, prefab_templates};
use dungeon_core::{Dungeon, Recipe, Request};

use crate::explorer::{from_above, is_sound};
use crate::properties::config;
use crate::recipes::*;
use crate::solver::{Cells, assert_walled, floor_cells, open_cells, walk};

const FLOW: &str =
    "entrance --- a[x2] --- hub --- b[key k] --> entrance; hub ---|k| boss; hub -.- c";

fn layout(name: &str, rng: &mut Stream) -> Layout {
    let room_shapes = RoomShapes(rng.range(1, RoomShapes::ALL.0));
    let templates = if name == "mixed" { prefab_templates(2) } else { Vec::new() };
    match (name, families().into_iter().find(|it| it.0 == name).map(|it| it.1)) {
        ("accretion", _) => Layout::Accretion(Accretion { room_shapes, ..Accretion::default() }),
        ("slots", _) => Layout::Slots(Slots::default()),
        ("flow", _) => {
            let Layout::Flow(layout) = flow(FLOW, 0).layout else { unreachable!() };
            Layout::Flow(FlowLayout { room_shapes, ..layout })
        }
        ("given", _) => {
            let grid = level(&sized(Layout::Bsp(Bsp::default()), 72, 52), rng.draw().into()).grid();
            Layout::Given(Given {
                grid: grid.into_iter().map(|it| it % 2).collect(),
                ..Given::default()
            })
        }
        ("bsp" | "mixed", _) => Layout::Bsp(Bsp { room_shapes, templates, ..Bsp::default() }),
        (_, Some(Layout::Scatter(it))) => {
            Layout::Scatter(Scatter { room_shapes, room_min: 4, room_max: 9, ..it })
        }
        (_, Some(Layout::Spread(it))) => Layout::Spread(Spread { room_shapes, ..it }),
        (_, family) => family.unwrap(),
    }
}

fn random_features(rng: &mut Stream) -> Vec<FeatureRule> {
    let rule = |index: i32| FeatureRule {
        id: format!("feature {index}"),
        form: [Form::Lake, Form::Lake, Form::River, Form::Patch][rng.below(4)],
        max_count: rng.range(1, 3),
        size: rng.range(3, 20),
        blocks: rng.range(0, 3) > 0,
        rim_id: ["", "rim"][rng.below(2)].into(),
        bridge_id: ["", "bridge"][rng.below(2)].into(),
        ..FeatureRule::default()
    };
    (0..3).map(rule).collect()
}

fn rule(tag: &str, place: Where, door: RoomDoor) -> RoomRule {
    RoomRule { tag: tag.into(), place, door, ..RoomRule::default() }
}

fn random_recipe(name: &str, rng: &mut Stream) -> Recipe {
    let corridor_width = [1, 1, 2, 2, 3][rng.below(if name == "mixed" { 4 } else { 5 })];
    let (is_flow, has_floors) = (name == "flow", !["slots", "given"].contains(&name));
    let doors = [RoomDoor::Open, RoomDoor::Secret, RoomDoor::Locked];
    let mut random_rule = |tag: &str| {
        let door = if is_flow { RoomDoor::Open } else { doors[rng.below(3)] };
        let place = [Where::Any, Where::DeadEnd, Where::Side][rng.below(3)];
        RoomRule { min_count: 0, spread: rng.range(0, 3) / 2, ..rule(tag, place, door) }
    };
    let room_rules = vec![random_rule("first"), random_rule("second")];
    let own = i32::from(!is_flow);
    Recipe {
        edition: Edition(rng.range(1, 4).min(2)),
        corridor_width,
        movement: Movement {
            moves: if rng.coin() { Moves::FourWay } else { Moves::EightWay },
            cut_corners: rng.coin(),
            clearance: rng.range(1, corridor_width),
            ..Movement::default()
        },
        wall_thickness: [Size::new(1, 1), Size::new(1, 1), Size::new(1, 3), Size::new(2, 2)]
            [rng.below(4)],
        loop_fraction: Share::percent(own * 20 * rng.range(0, 1)),
        lock_count: own * rng.range(0, 2),
        shortcut_count: own * rng.range(0, 3) / 2,
        floor_count: if has_floors && rng.range(0, 3) == 0 { 3 } else { 1 },
        stair_length: rng.range(0, 2),
        room_rules,
        features: random_features(rng),
        props: crates(Placement::Safe),
        ..sized(layout(name, rng), 72, 52)
    }
}

fn without_key(level: &Dungeon, lock: usize) -> Dungeon {
    let mut level = level.clone();
    level.locks[lock].key = Pos::new(0, 0);
    level
}

fn assert_gates_hold(level: &Dungeon, recipe: &Recipe) {
    for lock in 0..level.locks.len() {
        let reached = from_above(&without_key(level, lock), true).reached;
        let behind: Vec<Pos> = match &level.locks[lock].name {
            Some(tag) if &**tag != "k" => {
                level.rooms_tagged(tag).map(|it| level.map.rooms[it].anchor).collect()
            }
            _ => vec![level.roles.boss_cell],
        };
        assert!(behind.iter().all(|it| !reached.contains(it)), "lock {lock} can be passed");
    }
    let reached = from_above(level, false).reached;
    let secret_rules = recipe.room_rules.iter().filter(|rule| rule.door == RoomDoor::Secret);
    for tag in secret_rules.map(|rule| &*rule.tag).chain(["c"]) {
        assert!(level.rooms_tagged(tag).all(|it| !reached.contains(&level.map.rooms[it].anchor)));
    }
}

fn assert_features_move_nothing(level: &Dungeon, bare: &Dungeon) {
    let outline = |it: &Dungeon| {
        let tags: Vec<_> =
            (0..it.map.rooms.len()).map(|room| it.room_tags(room).to_vec()).collect();
        (
            it.map.rooms.clone(),
            it.doors().to_vec(),
            it.locks.clone(),
            it.roles.cells().collect::<Vec<_>>(),
            tags,
        )
    };
    assert_eq!(outline(level), outline(bare));
    let doors = level.doors().iter().flat_map(|door| door.cells.clone());
    let templates = level.map.templates.iter().flat_map(|placed| placed.cells());
    let keys = level.locks.iter().map(|lock| lock.key);
    let spared =
        doors.chain(templates).chain(keys).chain(level.roles.cells()).chain(level.map.anchors());
    for cell in spared {
        assert!(
            level.map.feature_at(cell).is_none() && level.cell(cell) == bare.cell(cell),
            "{cell}"
        );
    }
    let footing = |cell| level.map.feature_at(cell).map_or(Footing::Walkable, |it| it.footing);
    assert!(level.solid_cells().all(|cell| footing(cell) == Footing::Walkable));
}

fn assert_thick_walls(level: &Dungeon, thickness: Size) {
    let floor = floor_cells(level);
    let drawn: Cells = level.map.templates.iter().flat_map(|placed| placed.cells()).collect();
    for (step, least) in [(Pos::new(1, 0), thickness.width), (Pos::new(0, 1), thickness.height)] {
        for &cell in &floor {
            let is_plain_rock = |it: &Pos| !floor.contains(it) && !drawn.contains(it);
            let rock =
                (1..least).map(|it| cell + step * it).take_while(is_plain_rock).count() as i32;
            assert!(
                rock == 0 || !floor.contains(&(cell + step * (rock + 1))),
                "thin wall after {cell}"
            );
        }
    }
}

fn assert_sound(level: &Dungeon, recipe: &Recipe) {
    assert_eq!(level.report.problems, []);
    assert!(is_sound(level));
    assert_walled(level);
    let point = Movement { clearance: 1, ..level.movement };
    assert_eq!(
        walk(&open_cells(level), point, level.roles.entrance_cell).len(),
        open_cells(level).len(),
        "sealed floor"
    );
    assert_gates_hold(level, recipe);
    assert_thick_walls(level, recipe.wall_thickness);
    let floor = floor_cells(level);
    assert!(level.roles.flights().flat_map(|it| it.strip().cells()).all(|it| floor.contains(&it)));
    let one_ways = level.map.gates.iter().filter(|gate| gate.kind == DoorKind::OneWay).count();
    assert!(level.map.flowchart.is_some() || one_ways == recipe.shortcut_count as usize);
}

fn picture(level: &Dungeon) -> String {
    let letter = |(cell, plain): (Pos, char)| match level
        .map
        .gates
        .iter()
        .find(|it| it.cells.contains(&cell))
    {
        Some(gate) => format!("{:?}", gate.kind).chars().next().unwrap(),
        None if level.roles.cells().any(|it| it == cell) => '@',
        None if level.map.floor.contains(cell) && !level.map.is_walkable(cell) => '~',
        None => plain,
    };
    let cells = Rect::new(0, 0, level.size().width + 1, level.size().height).cells();
    cells.zip(level.to_ascii().chars()).map(letter).collect()
}

/// `PROPTEST_CASES` gives it more seeds.
fn check_layout(name: &str, min_share: u32) {
    let (cases, mut made) = (config(24).cases, 0);
    for seed in 0..i64::from(cases) {
        let recipe = random_recipe(name, &mut Stream::new(seed));
        let request =
            Request { seed, floor_index: (recipe.floor_count / 2).into(), ..Request::default() };
        let make = |recipe: &Recipe| recipe.clone().plan()?.generate(request);
        let level = match make(&recipe) {
            Ok(level) => level,
            Err(error) => {
                println!("seed {seed}: {error}");
                continue;
            }
        };
        let checks = std::panic::catch_unwind(|| {
            assert_sound(&level, &recipe);
            assert_features_move_nothing(
                &level,
                &make(&Recipe { features: Vec::new(), ..recipe.clone() }).unwrap(),
            );
        });
        assert!(
            checks.is_ok(),
            "seed {seed}\n{}{:?}",
            picture(&level),
            Recipe { layout: Layout::default(), ..recipe }
        );
        made += 1;
    }
    assert!(made * 100 >= cases * min_share, "{made} of {cases}");
}

macro_rules! layouts {
    ($($name:ident: $min_share:expr,)*) => {
        mod all_together {$(
            #[test]
            fn $name() {
                super::check_layout(stringify!($name), $min_share);
            }
        )*}
    };
}

// Hand-made rooms and a given grid often have no place for a shortcut or a flight, and say so.
layouts! {
    accretion: 85, scatter: 85, bsp: 85, mixed: 70, cave: 70, maze: 70, spread: 85, flow: 70,
    prefab: 40, slots: 40, given: 40,
}

fn accretion() -> Recipe {
    Recipe { edition: Edition::NEWEST, ..sized(Layout::Accretion(Accretion::default()), 79, 29) }
}

#[test]
fn edition_2_locks_are_single_doors_with_keys_worth_the_walk() {
    for (name, layout) in families().into_iter().chain([("accretion", accretion().layout)]) {
        let recipe = Recipe {
            layout,
            height: 44,
            lock_count: 2,
            loop_fraction: Share::percent(15),
            ..accretion()
        };
        let mut lairs = 0;
        for seed in 0..60 {
            let level = level(&recipe, seed);
            let (map, roles, open) = (&level.map, &level.roles, open_cells(&level));
            let from_boss = walk(&open, level.movement, roles.boss_cell);
            let from_entrance = walk(&open, level.movement, roles.entrance_cell);
            for (lock, key) in level.locks.iter().map(|it| it.key).enumerate() {
                assert_eq!(map.lock_cells(lock).len(), 1, "{name} {seed}");
                assert_ne!(map.room_at(key), Some(roles.entrance_room));
                let detour = from_entrance[&key] + from_boss[&key] - roles.boss_steps;
                assert!(detour > 0 && detour == level.key_detours()[lock], "{name} {seed}");
            }
            assert!(
                map.lock_cells(1)[0]
                    .sides()
                    .iter()
                    .any(|&it| map.room_at(it) == Some(roles.boss_room))
            );
            let is_large = map.rooms[roles.boss_room].area > map.median_room_area();
            lairs += i32::from(is_large && level.dead_end_rooms().any(|it| it == roles.boss_room));
            let doors = level.doors();
            let is_double = |door: &&Door| {
                doors.iter().any(|it| {
                    it.cells[0] == door.cells[0].step(door.facing)
                        && it.facing == door.facing.opposite()
                })
            };
            assert_eq!(
                level.doors().iter().find(is_double),
                None,
                "{name} {seed}\n{}",
                level.to_ascii()
            );
        }
        assert!(lairs >= 57, "{name}: {lairs}");
    }
}

#[test]
fn lakes_leave_each_key_its_detour() {
    let bare = Recipe { layout: Layout::Cave(Cave::default()), height: 44, ..accretion() };
    for bare in [bare, accretion()].map(|it| Recipe { lock_count: 2, ..it }) {
        let lakes = FeatureRule { min_count: 3, max_count: 3, size: 16, ..FeatureRule::default() };
        let flooded = Recipe { features: vec![lakes], ..bare.clone() };
        for seed in 0..150 {
            let [dry, wet] = [&bare, &flooded].map(|it| level(it, seed).key_detours());
            assert!(dry.iter().zip(wet).all(|(&dry, wet)| dry == 0 || wet > 0), "{seed}");
        }
    }
}

#[test]
fn a_river_keeps_away_from_the_sides_that_it_runs_along() {
    let features = vec![FeatureRule { form: Form::River, size: 4, ..FeatureRule::default() }];
    let recipe = Recipe { features, width: 48, height: 48, ..accretion() };
    let hugs_a_side = |seed: &i64| {
        let water = level(&recipe, *seed).map.feature_cells("water");
        let inland = Rect::new(3, 3, 42, 42);
        // Its two ends account for some six cells of the border.
        water.iter().filter(|&&cell| !inland.contains(cell)).count() > 18
    };
    let seeds: Vec<i64> = (0..200).filter(hugs_a_side).collect();
    assert!(seeds.len() <= 2, "{seeds:?}");
}

#[test]
fn edition_2_mazes_have_hardly_any_corridors_side_by_side() {
    let count = |edition: i32| -> usize {
        let recipe =
            Recipe { edition: Edition(edition), ..sized(Layout::Maze(Maze::default()), 64, 44) };
        let in_level = |level: Dungeon| {
            let is_pair = |cell: Pos, is_upright: bool| {
                let run = |y| Rect::new(0, y, 5, 1).transposed_if(is_upright).moved(cell).cells();
                run(0).chain(run(2)).all(|it| level.map.is_corridor(it))
                    && run(1).all(|it| !level.map.floor.contains(it))
            };
            level
                .size()
                .rect()
                .cells()
                .filter(|&it| is_pair(it, false) || is_pair(it, true))
                .count()
        };
        (0..50).map(|seed| in_level(level(&recipe, seed))).sum()
    };
    assert!(count(1) > 100);
    assert_eq!(count(2), 0);
}

#[test]
fn room_rules_find_the_places_that_they_ask_for() {
    let room_rules = vec![
        rule("rest", Where::BeforeBoss, RoomDoor::Open),
        RoomRule {
            min_progress: Share::percent(50),
            ..rule(" shop ", Where::MainPath, RoomDoor::Open)
        },
        rule("hoard", Where::DeadEnd, RoomDoor::Secret),
        RoomRule { min_area: 25, ..rule("vault", Where::Side, RoomDoor::Locked) },
        RoomRule { spread: 5, ..rule("crypt", Where::Any, RoomDoor::Open) },
    ];
    let props =
        vec![PropRule { tags: vec!["vault".into()], min_per_room: 1, ..PropRule::default() }];
    let recipe = Recipe { room_rules, props, lock_count: 1, ..accretion() };
    for seed in 0..60 {
        let level = level(&recipe, seed);
        let only = |tag: &str| {
            level
                .rooms_tagged(tag)
                .collect::<Vec<_>>()
                .try_into()
                .map(|[it]: [usize; 1]| it)
                .unwrap()
        };
        let has = |room: usize, tag: &str| level.rooms_tagged(tag).any(|it| it == room);
        assert_eq!(
            level
                .map
                .neighbours(level.roles.boss_room, level.movement)
                .iter()
                .filter(|&&it| it == only("rest"))
                .count(),
            1
        );
        assert!(has(only("shop"), "main_path") && level.room_progress(only("shop")) >= 0.5);
        assert!(has(only("hoard"), "dead_end") && only("hoard") == only("secret"));
        assert!(
            level.map.rooms[only("vault")].area >= 25
                && level.locks[1].name.as_deref() == Some("vault")
        );
        assert!(!level.prop_cells("crate").is_empty());
        assert!(level.solid_cells().all(|it| level.map.room_at(it) == Some(only("vault"))));
        assert!(
            from_above(&without_key(&level, 1), false).reached.contains(&level.roles.boss_cell)
        );
        assert_eq!(level.rooms_tagged("crypt").count(), 6);
    }
}

#[test]
fn a_template_draws_a_feature_through_its_legend() {
    let legend = vec![("~".into(), "water".into())];
    let pond = Template {
        legend,
        min_count: 1,
        max_count: 1,
        ..template("#######\n#.....#\n+.~~~.+\n#.....#\n#######")
    };
    let features = vec![FeatureRule { min_count: 0, max_count: 0, ..FeatureRule::default() }];
    let layout = Layout::Bsp(Bsp { templates: vec![pond], ..Bsp::default() });
    let recipe = Recipe { layout, features, lock_count: 1, ..accretion() };
    for seed in 0..30 {
        let level = level(&recipe, seed);
        let water = level.map.feature_cells("water");
        assert!(water.len() == 3 && water.iter().all(|&it| !level.map.is_walkable(it)));
        assert!(level.is_playable() && is_sound(&level));
    }
}

#[test]
fn a_flight_lies_on_the_same_cells_of_both_floors() {
    for (name, layout) in families()
        .into_iter()
        .chain([("accretion", accretion().layout), ("flow", flow(FLOW, 0).layout)])
    {
        let recipe = Recipe { layout, height: 56, floor_count: 3, stair_length: 2, ..accretion() };
        for seed in 0..60 {
            let [upper, lower] = [0, 1].map(|index| floor(&recipe, seed, index));
            let flight = upper.roles.flight_down.unwrap();
            assert_eq!(lower.roles.flight_up, Some(flight), "{name} {seed}");
            assert_eq!(lower.roles.flight_down.unwrap().facing, flight.facing);
            assert_eq!(
                [upper.roles.stairs_down, lower.roles.stairs_up],
                [flight.head, flight.foot()].map(Some)
            );
            for level in [upper, lower] {
                let reached = walk(&open_cells(&level), level.movement, level.roles.entrance_cell);
                assert_eq!(reached.len(), open_cells(&level).len(), "{name} {seed}");
                assert!(reached.contains_key(&flight.head) && reached.contains_key(&flight.foot()));
                assert!(flight.steps().cells().all(|it| !level.map.is_walkable(it)));
            }
        }
    }
}

#[test]
fn what_cannot_be_met_is_named() {
    let water = FeatureRule::default;
    for (recipe, wanted) in [
        (
            Recipe {
                room_rules: vec![RoomRule { min_area: 999, ..RoomRule::default() }],
                ..accretion()
            },
            "room_rules[0].min_count is 1",
        ),
        (
            Recipe { room_rules: vec![rule("boss", Where::Any, RoomDoor::Open)], ..accretion() },
            "room_rules[0].tag",
        ),
        (
            Recipe {
                room_rules: vec![rule("a", Where::MainPath, RoomDoor::Secret)],
                ..accretion()
            },
            "room_rules[0].door",
        ),
        (
            Recipe {
                features: vec![water(), FeatureRule { blocks: false, ..water() }],
                ..accretion()
            },
            "features[1].id",
        ),
        (Recipe { features: vec![water()], ..side_view() }, "keep features to patches"),
        (
            Recipe { shortcut_count: 16, width: 20, height: 20, ..accretion() },
            "shortcut_count is 16",
        ),
        (Recipe { shortcut_count: 1, ..flow(FLOW, 60) }, "a flow has only its own"),
    ] {
        let error = error(recipe);
        assert!(error.contains(wanted), "{error}");
    }
    let features = vec![FeatureRule { tags: vec!["nowhere".into()], ..water() }];
    let warnings = level(&Recipe { features, ..accretion() }, 1).report.warnings;
    assert_eq!(warnings, [Warning::FeatureShortfall { id: "water".into(), missing: 1 }]);
}
