//! Features, room shapes, room rules, shortcuts, thick walls, flights of stairs and a reckless pass,
//! all together on every layout, against the independent players.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dungeon_core::analysis::room_filter::Where;
use dungeon_core::grid::{Pos, Rect, Size};
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::tags::TagFilter;
use dungeon_core::model::{Edition, Footing, Movement, Moves};
use dungeon_core::passes::features::{FeatureRule, Form};
use dungeon_core::passes::props::{Placement, PropRule, Spot};
use dungeon_core::passes::room_rules::{RoomDoor, RoomRule};
use dungeon_core::rng::Stream;
use dungeon_core::template::prefab_templates;
use dungeon_core::{Dungeon, Recipe, Request};

use crate::explorer::{from_above, is_sound};
use crate::own_passes::reckless_pass;
use crate::promises::*;
use crate::properties::config;
use crate::recipes::*;
use crate::solver::{Cells, assert_walled, floor_cells, open_cells, walk};

pub const FLOW: &str =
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

pub fn rule(tag: &str, place: Where, door: RoomDoor) -> RoomRule {
    RoomRule { tag: tag.into(), place, door, ..RoomRule::default() }
}

fn furniture() -> Vec<PropRule> {
    let rule = |id: &str| PropRule { id: id.into(), max_per_room: 1, ..PropRule::default() };
    vec![
        PropRule { footprint: Size::new(3, 2), ..rule("table") },
        PropRule { footprint: Size::new(2, 1), spot: Spot::AgainstWall, ..rule("shelf") },
        PropRule { in_corridors: true, ..rule("rubble") },
    ]
}

pub fn random_recipe(name: &str, rng: &mut Stream) -> Recipe {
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
    let mut recipe = Recipe {
        edition: Edition(rng.range(1, 5).min(3)),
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
        props: [crates(Placement::Safe), furniture()].concat(),
        ..sized(layout(name, rng), 72, 52)
    };
    if recipe.edition == Edition::NEWEST {
        ask_for_more(&mut recipe, rng);
    }
    recipe
}

/// What only the newest edition keeps its promises with.
fn ask_for_more(recipe: &mut Recipe, rng: &mut Stream) {
    recipe.boss_lair = recipe.layout.flow().is_none() && rng.coin();
    recipe.shortcut_count *= rng.range(1, 2);
    recipe.room_rules[0].min_area = 16 * rng.range(0, 1);
    recipe.room_rules.push(RoomRule {
        min_count: 0,
        min_progress: Share::percent(40),
        ..rule("shop", Where::MainPath, RoomDoor::Open)
    });
    // Water may take the floor that these need.
    recipe.props.push(PropRule {
        id: "statue".into(),
        max_per_room: 0,
        min_per_level: rng.range(0, 3),
        tags: TagFilter::new(["main_path"]),
        in_entrance_room: true,
        spot: Spot::AgainstWall,
        ..PropRule::default()
    });
}

pub fn without_key(level: &Dungeon, lock: usize) -> Dungeon {
    let mut changed = (**level).clone();
    changed.locks[lock].keys[0] = Pos::new(0, 0);
    Dungeon::new(changed, level.report.clone())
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
    let keys = level.key_cells();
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

pub fn assert_thick_walls(level: &Dungeon, thickness: Size) {
    let floor = floor_cells(level);
    let mut drawn: Cells = level.map.templates.iter().flat_map(|placed| placed.cells()).collect();
    // A door that a neighbour's wall covers in part stays shut, since the joint would not fit.
    let mut misfits = Vec::new();
    for door in level.map.templates.iter().flat_map(|placed| placed.doors()) {
        let cells: Cells = door.cells.cells().collect();
        if !cells.is_disjoint(&drawn) && cells.is_disjoint(&floor) {
            misfits.extend(cells);
        }
    }
    drawn.extend(misfits);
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

pub fn assert_sound(level: &Dungeon, recipe: &Recipe) {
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
    let one_ways = level.map.gates.iter().filter(|gate| gate.kind.is_one_way).count();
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

/// Takes the props, the features and the rules away in turn. `make` gives this seed of a recipe.
fn assert_newest_promises(level: &Dungeon, recipe: &Recipe, make: impl Fn(&Recipe) -> Dungeon) {
    assert_promises(level, recipe);
    let has_minimum = recipe.props.iter().any(|rule| rule.min_per_level > 0);
    let mut recipe = Recipe { props: Vec::new(), ..recipe.clone() };
    let bare = make(&recipe);
    if !has_minimum {
        assert_props_move_nothing(level, &bare);
    }
    if recipe.shortcut_count > 0 {
        assert_shortcuts_save_ten_steps(&bare);
    }
    // A pass lays features too, so it cannot do without their rules.
    if recipe.passes.is_empty() {
        let dry = make(&Recipe { features: Vec::new(), ..recipe.clone() });
        assert_water_keeps_off(&bare, &dry, &recipe);
        recipe.features.clear();
        recipe.room_rules.clear();
        recipe.shortcut_count = 0;
        let plain = make(&recipe);
        if !plain.locks.is_empty() {
            assert_progress_follows_the_play(&plain);
        }
    }
}

/// `PROPTEST_CASES` gives it more seeds.
fn check_layout(name: &str, has_pass: bool, min_share: u32) {
    let (cases, mut made) = (config(24).cases, 0);
    for seed in 0..i64::from(cases) {
        let mut recipe = random_recipe(name, &mut Stream::new(seed));
        recipe.passes.extend(has_pass.then(|| reckless_pass(&["feature 0", "feature 1"])));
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
        let checks = catch_unwind(AssertUnwindSafe(|| {
            assert_sound(&level, &recipe);
            if recipe.edition == Edition::NEWEST {
                assert_newest_promises(&level, &recipe, |recipe| make(recipe).unwrap());
            }
            // The pass lays features too, so it cannot do without their rules.
            if !has_pass {
                let bare = make(&Recipe { features: Vec::new(), ..recipe.clone() }).unwrap();
                assert_features_move_nothing(&level, &bare);
            }
        }));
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
                super::check_layout(stringify!($name), false, $min_share);
            }
        )*}

        mod after_a_reckless_pass {$(
            #[test]
            fn $name() {
                super::check_layout(stringify!($name), true, $min_share);
            }
        )*}
    };
}

// Hand-made rooms and a given grid often have no place for a shortcut or a flight, and say so.
layouts! {
    accretion: 85, scatter: 85, bsp: 85, mixed: 70, cave: 70, maze: 70, spread: 85, flow: 70,
    prefab: 40, slots: 40, given: 40,
}
