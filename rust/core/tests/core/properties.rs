//! Random settings against the simple solver. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` turn these
//! into a fuzzer.

use dungeon_core::analysis::room_filter::Where;
use dungeon_core::connect::Connection;
use dungeon_core::grid::{Pos, Rect, Size};
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::{Edition, Movement, Moves};
use dungeon_core::passes::props::{PropRule, Spot};
use dungeon_core::rng::Stream;
use dungeon_core::template::{Template, prefab_templates};
use dungeon_core::{Error, FLOOR, Recipe, Request, generate};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::explorer::from_the_side;
use crate::recipes::*;
use crate::solver::{Cells, assert_finishable};

/// Seeded and quick, unless the environment asks for more.
pub fn config(cases: u32) -> ProptestConfig {
    let quick = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(214),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest::test_runner::contextualize_config(quick)
}

fn share() -> impl Strategy<Value = Share> {
    prop_oneof![Just(0), Just(100), 0..=100].prop_map(Share::percent)
}

pub fn edition() -> impl Strategy<Value = Edition> {
    (1..=Edition::NEWEST.0).prop_map(Edition)
}

fn sides() -> impl Strategy<Value = (i32, i32)> {
    (1..7, 0..7).prop_map(|(min, more)| (min, min + more))
}

fn templates() -> impl Strategy<Value = Vec<Template>> {
    let some = (1..=3, any::<u16>(), 0..16_usize).prop_map(|(width, chosen, required)| {
        let mut templates = prefab_templates(width);
        templates[required].min_count = 1;
        let is_chosen = |(index, _): &(usize, Template)| chosen >> index & 1 == 1;
        templates.into_iter().enumerate().filter(is_chosen).map(|(_, template)| template).collect()
    });
    prop_oneof![Just(Vec::new()), some]
}

fn scatter() -> impl Strategy<Value = Layout> {
    let connections = vec![
        Connection::Chain,
        Connection::ShuffledChain,
        Connection::SpanningTree,
        Connection::Nearest,
    ];
    (1..40, sides(), 0..4, any::<bool>(), select(connections), templates()).prop_map(
        |(max_rooms, (room_min, room_max), padding, random_elbow, connection, templates)| {
            let rest = Scatter::default();
            Layout::Scatter(Scatter {
                max_rooms,
                room_min,
                room_max,
                padding,
                random_elbow,
                connection,
                templates,
                ..rest
            })
        },
    )
}

fn bsp() -> impl Strategy<Value = Layout> {
    (sides(), 1..5, templates(), share()).prop_map(
        |((room_min, room_max), padding, templates, template_share)| {
            Layout::Bsp(Bsp {
                room_min,
                room_max,
                padding,
                templates,
                template_share,
                ..Bsp::default()
            })
        },
    )
}

fn cave() -> impl Strategy<Value = Layout> {
    (0..60, 0..6, 4..7, 3..6, 1..60, 6..20).prop_map(
        |(fill, smoothing_steps, birth_count, survival_count, min_pocket_size, chamber_size)| {
            let fill_share = Share::percent(fill);
            Layout::Cave(Cave {
                fill_share,
                smoothing_steps,
                birth_count,
                survival_count,
                min_pocket_size,
                chamber_size,
            })
        },
    )
}

fn maze() -> impl Strategy<Value = Layout> {
    (sides(), [share(), share(), share(), share()], any::<bool>()).prop_map(
        |(
            (room_min, room_max),
            [room_share, winding, extra_door_share, dead_end_removal],
            shorten_corridors,
        )| {
            let room_max = room_max + 3;
            Layout::Maze(Maze {
                room_min,
                room_max,
                room_share,
                winding,
                extra_door_share,
                dead_end_removal,
                shorten_corridors,
            })
        },
    )
}

fn spread() -> impl Strategy<Value = Layout> {
    (sides(), 1..4, [share(), share(), share()]).prop_map(
        |((room_min, room_max), padding, [room_share, main_room_share, extra_link_share])| {
            Layout::Spread(Spread {
                room_min,
                room_max,
                padding,
                room_share,
                main_room_share,
                extra_link_share,
                ..Spread::default()
            })
        },
    )
}

fn prefab() -> impl Strategy<Value = Layout> {
    (templates(), 1..30, 0..7, share()).prop_map(
        |(templates, max_rooms, max_corridor_length, winding)| {
            Layout::Prefab(Prefab { templates, max_rooms, max_corridor_length, winding })
        },
    )
}

fn slots() -> impl Strategy<Value = Layout> {
    (1..5, 2..5, share()).prop_map(|(columns, rows, drop_chance)| {
        Layout::Slots(Slots { columns, rows, drop_chance, ..Slots::default() })
    })
}

fn props() -> impl Strategy<Value = Vec<PropRule>> {
    let spots = select(vec![Spot::Anywhere, Spot::AgainstWall, Spot::InTheOpen]);
    let rooms = select(vec![Where::Any, Where::Any, Where::Boss, Where::DeadEnd]);
    let rule = (select(vec![2, 6, 60]), any::<bool>(), spots, rooms, any::<bool>());
    proptest::collection::vec(rule, 0..3).prop_map(|rules| {
        let rule = |(index, (max_per_room, solid, spot, rooms, in_entrance_room))| PropRule {
            id: format!("prop {index}"),
            max_per_room,
            solid,
            spot,
            rooms,
            in_entrance_room,
            ..PropRule::default()
        };
        rules.into_iter().enumerate().map(rule).collect()
    })
}

fn recipe(layout: impl Strategy<Value = Layout>) -> impl Strategy<Value = Recipe> {
    let side = || prop_oneof![1 => 3..20, 4 => 20..64];
    let widths =
        select(vec![(1, 1), (1, 1), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3), (4, 1), (4, 4)]);
    let moves = (select(vec![Moves::FourWay, Moves::EightWay]), any::<bool>());
    let loops = select(vec![0, 0, 30, 100]);
    (
        layout,
        side(),
        side(),
        widths,
        moves,
        loops,
        select(vec![0, 1, 1, 3]),
        props(),
        select(vec![1, 1, 3]),
        edition(),
    )
        .prop_map(
            |(
                layout,
                width,
                height,
                (corridor_width, clearance),
                (moves, cut_corners),
                loops,
                lock_count,
                props,
                floor_count,
                edition,
            )| Recipe {
                edition,
                corridor_width,
                movement: Movement { moves, cut_corners, clearance, ..Movement::default() },
                loop_fraction: Share::percent(loops),
                lock_count,
                props,
                floor_count,
                max_retries: 4,
                ..sized(layout, width, height)
            },
        )
}

/// The same kind of level with space to spare, rooms enough, and nothing that rules out a lock.
fn made_roomy(recipe: Recipe) -> Recipe {
    // No bundled room suits the largest body.
    let is_bundled = matches!(recipe.layout, Layout::Prefab(_) | Layout::Slots(_));
    let clearance = recipe.movement.clearance.min(if is_bundled { 3 } else { 4 });
    let movement = Movement { clearance, ..recipe.movement };
    let sides = |min: i32, max: i32| (min.max(clearance + 1), max.max(clearance + 6));
    let fitting = |templates: Vec<Template>| if clearance == 1 { templates } else { Vec::new() };
    let mut layout = recipe.layout.clone();
    let (mut width, mut height) = (recipe.width + 70, recipe.height + 70);
    match &mut layout {
        Layout::Scatter(it) => {
            (it.room_min, it.room_max) = sides(it.room_min, it.room_max);
            (it.max_rooms, it.templates) = (it.max_rooms.max(12), fitting(it.templates.clone()));
        }
        Layout::Bsp(it) => {
            (it.room_min, it.room_max) = sides(it.room_min, it.room_max);
            it.templates = fitting(it.templates.clone());
        }
        Layout::Cave(it) => {
            let Cave { min_pocket_size, chamber_size, .. } = *it;
            *it = Cave { min_pocket_size, chamber_size, ..Cave::default() };
        }
        Layout::Maze(it) => {
            (it.room_min, it.room_max) = sides(it.room_min, it.room_max + 5);
            it.room_share = Maze::default().room_share;
        }
        Layout::Spread(it) => {
            (it.room_min, it.room_max) = sides(it.room_min, it.room_max);
            it.room_share = Spread::default().room_share;
        }
        Layout::Accretion(it) => (it.room_min, it.room_max) = sides(it.room_min, it.room_max),
        Layout::Prefab(it) => (it.max_rooms, it.templates) = (it.max_rooms.max(12), Vec::new()),
        // A key in edition 2 needs a room that is neither the entrance nor the boss's.
        Layout::Slots(it) if recipe.edition != Edition(1) => it.rows = it.rows.max(3),
        Layout::Slots(_) | Layout::Flow(_) => {}
        Layout::Given(_) => (width, height) = (recipe.width, recipe.height),
    }
    let has_rooms = !matches!(layout, Layout::Given(_));
    let lock_count = recipe.lock_count.min(has_rooms.into());
    Recipe { layout, width, height, movement, lock_count, max_retries: 32, ..recipe }
}

fn check_one(recipe: &Recipe, seed: i64, floor: i64) -> Result<(), Error> {
    let floor_index = floor % i64::from(recipe.floor_count);
    let level =
        recipe.clone().plan()?.generate(Request { seed, floor_index, ..Request::default() })?;
    assert_finishable(&level);
    assert_eq!(level.locks.len(), recipe.lock_count as usize);
    if let Layout::Given(given) = &recipe.layout {
        let mut cells = given.grid.iter().zip(level.grid());
        assert!(cells.all(|(&before, after)| before != FLOOR || after == FLOOR));
    }
    Ok(())
}

/// Any settings give a level that can be finished, or an error that starts with a property. Roomy
/// ones give a level.
fn check_all(recipes: impl Strategy<Value = Recipe>) {
    const PROPERTIES: [&str; 6] =
        ["width", "height", "layout", "lock_count", "floor_count", "min_rooms"];
    let cases = (recipes, any::<i64>(), 0..3_i64);
    let any_settings = TestRunner::new(config(300)).run(&cases, |(recipe, seed, floor)| {
        if let Err(error) = check_one(&recipe, seed, floor) {
            let message = error.to_string();
            prop_assert!(PROPERTIES.iter().any(|name| message.starts_with(name)), "{}", message);
        }
        Ok(())
    });
    any_settings.unwrap_or_else(|failure| panic!("{failure}"));
    let roomy_settings = TestRunner::new(config(40)).run(&cases, |(recipe, seed, floor)| {
        let is_too_small = matches!(&recipe.layout, Layout::Given(given) if !given.grid.contains(&FLOOR))
            || (matches!(recipe.layout, Layout::Given(_)) && recipe.width.min(recipe.height) < 8);
        if !is_too_small {
            prop_assert_eq!(check_one(&made_roomy(recipe), seed, floor), Ok(()));
        }
        Ok(())
    });
    roomy_settings.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn scatter_levels_can_be_finished() {
    check_all(recipe(scatter()));
}

#[test]
fn bsp_levels_can_be_finished() {
    check_all(recipe(bsp()));
}

#[test]
fn caves_can_be_finished() {
    check_all(recipe(cave()));
}

#[test]
fn mazes_can_be_finished() {
    check_all(recipe(maze()));
}

#[test]
fn spread_levels_can_be_finished() {
    check_all(recipe(spread()));
}

#[test]
fn prefab_levels_can_be_finished() {
    check_all(recipe(prefab()));
}

#[test]
fn slot_levels_can_be_finished_from_above() {
    check_all(recipe(slots()).prop_map(|recipe| Recipe {
        floor_count: 1,
        width: recipe.width + 20,
        height: recipe.height + 12,
        ..recipe
    }));
}

#[test]
fn given_grids_can_be_finished_and_keep_their_floor() {
    let with_grid = |(recipe, seed, density, has_rooms): (Recipe, i64, i32, bool)| {
        let (size, mut rng): (Size, _) = (recipe.size(), Stream::new(seed));
        let corners = Rect::new(0, 0, size.width / 12, size.height / 12).cells();
        let rooms: Vec<Rect> = corners.map(|at| Rect::new(2, 2, 5, 4).moved(at * 12)).collect();
        let mut is_floor =
            |cell: Pos| rooms.iter().any(|room| room.contains(cell)) || rng.range(0, 99) < density;
        let grid = size
            .rect()
            .cells()
            .map(|cell| i32::from(size.interior().contains(cell) && is_floor(cell)))
            .collect();
        let rooms = if has_rooms { rooms } else { Vec::new() };
        Recipe {
            layout: Layout::Given(Given { grid, rooms, ..Given::default() }),
            floor_count: 1,
            ..recipe
        }
    };
    check_all(
        (recipe(Just(Layout::default())), any::<i64>(), 0..80, any::<bool>()).prop_map(with_grid),
    );
}

#[test]
fn each_family_works_from_its_least_size_to_800_by_240() {
    for (name, layout) in families() {
        let accepts = |side: &i32| sized(layout.clone(), *side, *side).plan().is_ok();
        let min = (3..40).find(accepts).unwrap();
        let message = error(sized(layout.clone(), min - 1, 40));
        assert!(message.ends_with(&format!("at least {min} by {min}.")), "{name}: {message}");
        for seed in 0..50 {
            assert_finishable(&level(&sized(layout.clone(), min, min), seed));
        }
    }
    for (index, (_, layout)) in families().into_iter().enumerate() {
        let moves = [Moves::FourWay, Moves::EightWay][index % 2];
        let recipe = Recipe {
            corridor_width: 2,
            movement: Movement { moves, cut_corners: index > 2, ..Movement::default() },
            loop_fraction: Share::percent(10),
            lock_count: 2,
            props: vec![PropRule::default()],
            ..sized(layout, 800, 240)
        };
        assert_finishable(&level(&recipe, 1));
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn props_change_nothing_else(recipe in recipe(prop_oneof![scatter(), bsp(), cave(), maze()]), seed: i64) {
        let outline = |recipe: &Recipe| generate(recipe, seed).map(|level| (level.grid(), level.roles.clone(), level.locks.clone()));
        prop_assert_eq!(outline(&recipe), outline(&Recipe { props: Vec::new(), ..recipe.clone() }));
    }

    #[test]
    fn side_view_levels_have_a_way_out(layout in slots(), loops in share(), edition in edition(), seed: i64) {
        let level = level(&Recipe { edition, layout, loop_fraction: loops, ..side_view() }, seed);
        prop_assert!(level.is_playable());
        let explored = from_the_side(&level);
        prop_assert!(explored.stuck.is_empty(), "stuck at {:?}", explored.stuck);
        let distances = level.walker(&[]).distances(level.roles.entrance_cell);
        let reached = level.map.floor.cells().filter(|&cell| distances[level.size().index(cell)] >= 0);
        prop_assert_eq!(reached.collect::<Cells>(), explored.reached);
        prop_assert!(level.map.made_as_entrance == Some(level.roles.entrance_room));
    }

    #[test]
    fn recording_changes_nothing_and_replays_to_the_level(
        recipe in recipe(prop_oneof![scatter(), bsp(), cave(), maze(), spread(), prefab()]),
        seed: i64,
    ) {
        let recorded = recipe.clone().plan().and_then(|plan| plan.generate(Request { seed, record_steps: true, ..Request::default() }));
        let plain = generate(&recipe, seed);
        prop_assert_eq!(recorded.as_ref().map(|level| level.fingerprint()), plain.as_ref().map(|level| level.fingerprint()));
        if let Ok(level) = recorded {
            let mut floor = dungeon_core::grid::CellSet::new(level.size());
            for step in level.steps.iter().take_while(|step| step.kind != dungeon_core::model::StepKind::Walls) {
                step.cells.iter().for_each(|&cell| floor.insert(cell));
                step.filled.iter().for_each(|&cell| floor.remove(cell));
            }
            prop_assert_eq!(&floor, &level.map.floor);
        }
    }
}
