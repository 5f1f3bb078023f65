//! Settings that a designer might choose, drawn from a seed. They measure how often a fair request
//! gets no level, so a range here is not narrowed to make that rarer.

use std::sync::Arc;

use dungeon_core::analysis::room_filter::Where;
use dungeon_core::connect::Connection;
use dungeon_core::flow::Flow;
use dungeon_core::grid::Size;
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::{Moves, Role};
use dungeon_core::passes::room_rules::{RoomDoor, RoomRule};
use dungeon_core::rng::Stream;
use dungeon_core::template::{Template, prefab_templates};
use dungeon_core::{Recipe, Request, generate};

pub const LAYOUTS: [&str; 10] =
    ["prefab", "scatter", "bsp", "cave", "maze", "spread", "accretion", "slots", "given", "flow"];

/// Of many sizes, with doors wherever they looked right. A `|` ends a row.
const HUBS: [&str; 5] = [
    "###+###|#.....#|+.....+|#.....#|###+###",
    "####+####|#.......#|#.#...#.#|+.......+|#.#...#.#|#.......#|####+####",
    "##+#######|#........#|#........+|#........#|+........#|#........#|######+###",
    "  ##+##|  #...#|###...###|+.......+|###...###|  #...#|  ##+##",
    "###+####|#......#|+......#|#......+|#......#|####+###",
];
const THROUGH_ROOMS: [&str; 8] = [
    "#########|#.......#|+.......+|#.......#|#########",
    "##+##|#...#|#...#|#...#|#...#|#...#|##+##",
    "##+##|#...#|#...####|#......#|#......+|#......#|########",
    "#########|#.......#|+.......+|#.......#|####+####",
    "###+###|#.....#|#.....#|#.....+|#.....#|#.....#|###+###",
    "######|#....#|+....#|#....#|#....#|##+###",
    "#####+#####|#.........#|#..#...#..#|+.........#|#..#...#..#|#.........#|#####+#####",
    "##+###|#....#|#....+|#....#|######",
];
const DEAD_ENDS: [&str; 2] = ["#####|#...#|#...#|##+##", "######|#....#|+....#|#....#|######"];
const ENTRANCE: &str = "###+###|#.....#|+..@..+|#.....#|#######";
const BOSS: &str =
    "###########|#.........#|#.#.....#.#|#....@....#|#.#.....#.#|#.........#|#####+#####";
const TREASURE: &str = "##+##|#...#|#...#|#...#|#####";
const SHOP: &str = "###+####|#......#|#......+|#......#|########";

/// Each with its fewest loops.
const FLOWS: [(&str, i32); 4] = [
    ("entrance --- a[x2] --- hub --- b[key k] --> entrance; hub ---|k| boss; hub -.- c", 1),
    (
        "entrance --- hub --- a[x1-3] --- b[key red]; hub ---|red| c --- d[key bomb] --> hub
         hub -.-|bomb| e[x2] --- f[key gold]; hub ---|gold| g --- boss; a2 -.- e2 --- c; f --- a2",
        1,
    ),
    (
        "entrance --- a --- b --- c --- entrance; a --- d[key small]; b ---|spend small| e[key big]
         c ---|big| f[x1-2] --- boss; e --> c; d -.- g[50%]",
        2,
    ),
    ("entrance --- a[x3] --- b[key one] ---|one| c[x2] --- d[key two] ---|two| boss; b -.- e", 0),
];

fn pick<T: Copy, const N: usize>(rng: &mut Stream, items: [T; N]) -> T {
    items[rng.below(N)]
}

fn drawn_rooms(rng: &mut Stream) -> Vec<Template> {
    // Art that is seen at an angle cannot be turned, but can be mirrored.
    let rotations = pick(rng, [7, 7, 0]);
    let room = |pattern: &str| Template {
        pattern: pattern.replace('|', "\n"),
        rotations,
        allow_mirror: true,
        ..Template::default()
    };
    let mut templates = Vec::new();
    for (patterns, min, max) in [(&HUBS[..], 1, 3), (&THROUGH_ROOMS, 3, 7), (&DEAD_ENDS, 0, 2)] {
        let mut patterns = patterns.to_vec();
        rng.shuffle(&mut patterns);
        for pattern in &patterns[..rng.range(min, max) as usize] {
            templates.push(Template { weight: pick(rng, [5, 10, 10, 20]), ..room(pattern) });
        }
    }
    for (pattern, role) in [(ENTRANCE, Role::Entrance), (BOSS, Role::Boss)] {
        if rng.below(3) > 0 {
            templates.push(Template { role, ..room(pattern) });
        }
    }
    if rng.coin() {
        let min_count = rng.range(0, 2);
        templates.push(Template {
            role: Role::Treasure,
            min_count,
            max_count: 3,
            ..room(TREASURE)
        });
    }
    if rng.below(3) == 0 {
        let tags = vec!["smithy".into()];
        templates.push(Template { tags, min_count: 1, max_count: 1, ..room(SHOP) });
    }
    templates
}

/// With about how many rooms it has, and for a flow its loops.
fn layout(name: &str, size: Size, corridor_width: i32, rng: &mut Stream) -> (Layout, i32, i32) {
    let rooms = (size.width * size.height / 150).min(40);
    let room_shapes = pick(rng, [RoomShapes::default(), RoomShapes::ALL]);
    let mixed_in = match rng.below(4) {
        0 => prefab_templates(corridor_width),
        1 => drawn_rooms(rng),
        _ => Vec::new(),
    };
    let layout = match name {
        "prefab" => {
            let max_rooms = rng.range(12, rooms.max(16));
            let prefab = Prefab {
                templates: if rng.below(3) == 0 { Vec::new() } else { drawn_rooms(rng) },
                max_rooms,
                max_corridor_length: pick(rng, [0, 2, 4, 4, 6, 10]),
                winding: Share::percent(rng.range(20, 80)),
            };
            return (Layout::Prefab(prefab), max_rooms, 3);
        }
        "scatter" => Layout::Scatter(Scatter {
            max_rooms: rooms,
            room_min: rng.range(3, 5),
            room_max: rng.range(7, 10),
            connection: pick(rng, [Connection::Chain, Connection::SpanningTree]),
            room_shapes,
            templates: mixed_in,
            ..Scatter::default()
        }),
        "bsp" => Layout::Bsp(Bsp { room_shapes, templates: mixed_in, ..Bsp::default() }),
        "cave" => {
            Layout::Cave(Cave { fill_share: Share::percent(rng.range(45, 54)), ..Cave::default() })
        }
        "maze" => {
            Layout::Maze(Maze { room_share: Share::percent(rng.range(30, 55)), ..Maze::default() })
        }
        "spread" => Layout::Spread(Spread { room_shapes, ..Spread::default() }),
        "accretion" => Layout::Accretion(Accretion {
            room_shapes,
            min_loop_steps: pick(rng, [0, 40, 40, 60]),
            ..Accretion::default()
        }),
        "slots" => {
            let columns = ((size.width - 1) / 10).min(6);
            let rows = ((size.height - 1) / 8).min(5);
            return (Layout::Slots(Slots { columns, rows, ..Slots::default() }), columns * rows, 3);
        }
        "given" => given(size, corridor_width, rng),
        _ => {
            let (text, loops) = pick(rng, FLOWS);
            let flow = Arc::new(Flow::new(text).expect("it is valid"));
            return (Layout::Flow(FlowLayout { room_shapes, ..FlowLayout::new(flow) }), 2, loops);
        }
    };
    (layout, rooms, 3)
}

/// What a user's own generator of rooms and corridors might make, with or without its rooms.
fn given(size: Size, corridor_width: i32, rng: &mut Stream) -> Layout {
    let Size { width, height } = size;
    let layout = Layout::Bsp(Bsp::default());
    let recipe = Recipe { width, height, corridor_width, layout, ..Recipe::default() };
    let level = generate(&recipe, rng.draw().into()).expect("it asks for nothing");
    let grid = level.grid().into_iter().map(|cell| cell % 2).collect();
    let rooms = level.map.rooms.iter().map(|room| room.bounds);
    let rooms = if rng.coin() { rooms.collect() } else { Vec::new() };
    Layout::Given(Given { grid, rooms, ..Given::default() })
}

/// Those of the manual.
fn room_rules(may_have_doors: bool, rng: &mut Stream) -> Vec<RoomRule> {
    let rule =
        |tag: &str, place, door| RoomRule { tag: tag.into(), place, door, ..RoomRule::default() };
    let mut rules = vec![
        rule("rest", Where::BeforeBoss, RoomDoor::Open),
        RoomRule {
            min_progress: Share::percent(40),
            ..rule("shop", Where::MainPath, RoomDoor::Open)
        },
        RoomRule { max_count: 2, ..rule("hoard", Where::DeadEnd, RoomDoor::Secret) },
        rule("vault", Where::Any, RoomDoor::Locked),
        RoomRule { spread: 3, ..rule("crypt", Where::Any, RoomDoor::Open) },
    ];
    rules.retain(|rule| rng.below(10) < 3 && (may_have_doors || rule.door == RoomDoor::Open));
    rules
}

/// The settings of this number for one of [`LAYOUTS`], and the level to ask of them.
pub fn case(name: &str, number: i64) -> (Recipe, Request<'static>) {
    let rng = &mut Stream::new(number);
    let size = Size::new(rng.range(48, 96), rng.range(40, 72));
    let corridor_width = pick(rng, [1, 1, 1, 2]);
    let (layout, rooms, most_loops) = layout(name, size, corridor_width, rng);
    let is_flow = name == "flow";
    let mut recipe = Recipe {
        width: size.width,
        height: size.height,
        layout,
        corridor_width,
        room_rules: room_rules(!is_flow, rng),
        min_loops: pick(rng, [0, 0, 0, 1, 2, 3]).min(most_loops),
        min_rooms: pick(rng, [1, 1, rooms / 2]),
        min_boss_steps: pick(rng, [0, 0, 20, 40]),
        ..Recipe::default()
    };
    recipe.movement.moves = pick(rng, [Moves::FourWay, Moves::EightWay]);
    if !is_flow {
        recipe.lock_count = pick(rng, [0, 0, 1, 1, 2, 3]);
        recipe.boss_lair = rng.below(4) == 0;
        recipe.shortcut_count = pick(rng, [0, 0, 0, 1, 1, 2]);
        recipe.loop_fraction = Share::percent(pick(rng, [0, 0, 0, 15, 30, 60]));
    }
    if !["slots", "given"].contains(&name) && rng.below(4) == 0 {
        recipe.floor_count = 3;
        recipe.stair_length = pick(rng, [0, 0, 2]);
    }
    let floor_index = rng.range(0, recipe.floor_count - 1).into();
    (recipe, Request { seed: number, floor_index, ..Request::default() })
}
