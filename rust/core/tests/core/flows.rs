//! A flow's level has the flow's rooms and ways, and can be finished from everywhere.

use std::collections::BTreeSet;

use dungeon_core::flow::Flow;
use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::{FlowLayout, Layout};
use dungeon_core::limits::Share;
use dungeon_core::model::{Movement, Moves};
use dungeon_core::passes::props::Placement;
use dungeon_core::rng::Stream;
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, Recipe};

use crate::explorer::is_sound;
use crate::graphs::{self, Edges};
use crate::puzzle::{Gate, Puzzle, Thing, Verdict};
use crate::recipes::*;
use crate::solver::{Cells, assert_walled, floor_cells};

fn around(cell: Pos) -> impl Iterator<Item = Pos> {
    Rect::cell(cell).grown(1).cells()
}

/// Cells that touch at a corner are one part, so that a graze shows.
fn parts(mut cells: Cells) -> Vec<Cells> {
    let mut parts = Vec::new();
    while let Some(&first) = cells.iter().next() {
        let (mut part, mut pending) = (Cells::new(), vec![first]);
        while let Some(cell) = pending.pop() {
            if cells.remove(&cell) {
                part.insert(cell);
                pending.extend(around(cell));
            }
        }
        parts.push(part);
    }
    parts
}

/// From the grid: a room is floor that is wider than a corridor. Only their names are looked up.
fn read_back(level: &Dungeon) -> Vec<BTreeSet<String>> {
    let (floor, side) = (floor_cells(level), level.corridor_width + 1);
    let squares = floor.iter().map(|cell| Rect::new(cell.x, cell.y, side, side));
    let wide: Cells = squares
        .filter(|it| it.cells().all(|it| floor.contains(&it)))
        .flat_map(Rect::cells)
        .collect();
    let rooms = parts(wide.clone());
    assert_eq!(rooms.len(), level.map.rooms.len(), "\n{}", level.to_ascii());
    let name_of = |room: &Cells| {
        let index = level.map.anchors().iter().position(|it| room.contains(it)).unwrap();
        level.room_tags(index)[0].to_string()
    };
    let ends_of = |corridor: Cells| {
        let has_two_neighbours =
            |cell: &Pos| cell.sides().iter().filter(|it| floor.contains(it)).count() == 2;
        assert!(side > 2 || corridor.iter().all(has_two_neighbours), "\n{}", level.to_ascii());
        let near: Cells = corridor.into_iter().flat_map(around).collect();
        rooms.iter().filter(|room| !room.is_disjoint(&near)).map(name_of).collect()
    };
    let mut ways: Vec<_> = parts(&floor - &wide).into_iter().map(ends_of).collect();
    ways.sort();
    ways
}

fn random_settings(recipe: Recipe, rng: &mut Stream) -> Recipe {
    let corridor_width = rng.range(1, 2);
    let movement = Movement {
        moves: if rng.coin() { Moves::FourWay } else { Moves::EightWay },
        cut_corners: rng.coin(),
        clearance: rng.range(1, corridor_width),
        ..Movement::default()
    };
    Recipe { corridor_width, movement, floor_count: rng.range(1, 3), ..recipe }
}

fn with(mut recipe: Recipe, change: impl FnOnce(&mut FlowLayout)) -> Recipe {
    let Layout::Flow(layout) = &mut recipe.layout else { panic!("not a flow") };
    change(layout);
    recipe
}

#[test]
fn the_grid_holds_exactly_the_flows_graph() {
    let mut rng = Stream::new(1);
    for seed in 0..250 {
        let rooms = 2 + rng.below(30);
        let edges = graphs::planar(rooms, rng.below(1 + rooms / 4), &mut rng);
        let recipe = random_settings(flow(&graphs::text(&edges), 150), &mut rng);
        let level = floor(&recipe, seed, (recipe.floor_count / 2).into());
        let mut wanted: Vec<_> =
            edges.iter().map(|it| BTreeSet::from(it.map(graphs::name))).collect();
        wanted.sort();
        assert_eq!(read_back(&level), wanted, "\n{}", level.to_ascii());
        assert_walled(&level);
    }
}

const LINKS: [&str; 9] = ["---", "---", "---", "---", "-->", "-->", "-.-", "---|k0|", "---|k1|"];

struct Gated {
    edges: Edges,
    links: Vec<&'static str>,
    key_rooms: [usize; 2],
}

impl Gated {
    fn random(rng: &mut Stream) -> Self {
        let rooms = 4 + rng.below(6);
        let edges = graphs::planar(rooms, rng.below(4), rng);
        let links = edges.iter().map(|_| LINKS[rng.below(LINKS.len())]).collect();
        Self { edges, links, key_rooms: [rng.below(rooms), rng.below(rooms)] }
    }

    fn text(&self) -> String {
        let line = |(edge, link): (&[usize; 2], &&str)| edge.map(graphs::name).join(link) + "\n";
        let [first, second] = self.key_rooms.map(graphs::name);
        let lines: String = self.edges.iter().zip(&self.links).map(line).collect();
        format!("{lines}{first}[key k0]\n{second}[key k1]\n")
    }

    fn is_sound(&self) -> bool {
        let place_count = self.edges.iter().flatten().max().unwrap() + 1;
        let mut puzzle = Puzzle { place_count, goal: 1, ..Puzzle::default() };
        for (&[from, to], &link) in self.edges.iter().zip(&self.links) {
            let needs = (0..2).filter(|key| link.contains(&format!("k{key}"))).collect();
            let (is_one_way, is_secret) = (link == "-->", link == "-.-");
            puzzle.gates.push(Gate { from, to, needs, is_one_way, is_secret, ..Gate::default() });
        }
        for (name, place) in self.key_rooms.into_iter().enumerate() {
            puzzle.things.push(Thing { name, place, is_switch: false });
        }
        puzzle.verdict() == Verdict::Sound
    }
}

#[test]
fn the_proof_accepts_exactly_the_flows_that_can_be_finished() {
    let (mut rng, mut accepted) = (Stream::new(2), 0);
    for _ in 0..4000 {
        let gated = Gated::random(&mut rng);
        let verdict = Flow::new(&gated.text()).map(|_| accepted += 1);
        assert_eq!(verdict.is_ok(), gated.is_sound(), "{}{verdict:?}", gated.text());
    }
    assert!((400..3600).contains(&accepted), "{accepted}");
}

#[test]
fn random_gated_flows_are_finished_from_everywhere() {
    let (mut rng, mut played) = (Stream::new(3), 0);
    for seed in 0..700 {
        let extras = ["", "r2[50%]", "r3[x0-2]", "r2[50%]; r3[30%]"];
        let text = Gated::random(&mut rng).text() + extras[rng.below(extras.len())];
        if Flow::new(&text).is_ok() {
            let recipe = Recipe {
                props: crates(Placement::Safe),
                ..random_settings(flow(&text, 90), &mut rng)
            };
            let level = floor(&recipe, seed, (recipe.floor_count / 2).into());
            assert!(level.is_playable() && is_sound(&level), "{text}\n{}", level.to_ascii());
            played += 1;
        }
    }
    assert!(played > 100, "{played}");
}

#[test]
fn shares_runs_and_alternatives_fall_as_written() {
    let recipe = flow(
        "graph\nentrance --- a[x2-4, b/c] --- shop[25%] --- boss\ngraph\nentrance --- boss",
        70,
    );
    let levels: Vec<Dungeon> = (0..800).map(|seed| level(&recipe, seed)).collect();
    let count = |level: &Dungeon, tag: &str| level.rooms_tagged(tag).count();
    let runs: BTreeSet<usize> = levels.iter().map(|level| count(level, "a")).collect();
    assert_eq!(runs, BTreeSet::from([0, 2, 3, 4]));
    assert!(levels.iter().all(|level| count(level, "b") + count(level, "c") == count(level, "a")));
    assert!((70..130).contains(&levels.iter().map(|level| count(level, "shop")).sum::<usize>()));
}

fn fight(pattern: &str) -> Template {
    Template { tags: vec!["fight".into()], rotations: 7, ..template(pattern) }
}

#[test]
fn templates_go_by_tag_and_meet_door_to_door() {
    let templates = vec![fight("##+##\n#...#\n#...+\n#####"), fight("#####\n+...+\n#...#\n#####")];
    let recipe = with(flow("entrance --- row[fight, x6] --- boss", 60), |layout| {
        (layout.templates, layout.max_corridor_length) = (templates, 0);
    });
    for seed in 0..100 {
        let level = level(&recipe, seed);
        let placed = &level.map.templates;
        assert!(placed.iter().map(|it| it.room).eq(level.rooms_tagged("fight")));
        assert!(placed.windows(2).all(|pair| pair[0].template() != pair[1].template()));
        let between = floor_cells(&level).into_iter().filter(|&it| level.map.room_at(it).is_none());
        assert_eq!(between.count(), 7, "\n{}", level.to_ascii());
    }
}

#[test]
fn floors_of_equal_rooms_meet_door_to_door() {
    let cell = fight("###+###\n#.....#\n+.....+\n#.....#\n###+###");
    let text = "entrance[fight] --- a[fight, x2] --- b[fight] --- boss[fight]; b --- c[fight]";
    let recipe = with(Recipe { floor_count: 3, ..flow(text, 60) }, |layout| {
        (layout.templates, layout.max_corridor_length) =
            (vec![Template { rotations: 0, ..cell }], 0);
    });
    // On a lattice, a way of so many rooms cannot end everywhere.
    let failures = survey(&recipe, 200).failures;
    assert!(failures.len() < 20 && failures.iter().all(|it| it.1 == "flow"), "{failures:?}");
}

#[test]
fn settings_that_a_flow_cannot_obey_are_errors() {
    let plain = || flow("entrance --- hub[fight] --- boss\nhub --- a", 60);
    let two_doors = with(plain(), |layout| layout.templates = vec![fight("#####\n+...+\n#####")]);
    for (recipe, wanted) in [
        (Recipe { lock_count: 1, ..plain() }, "lock_count is 1"),
        (Recipe { loop_fraction: Share::percent(10), ..plain() }, "loop_fraction is 0.1"),
        (Recipe { width: 9, height: 9, ..plain() }, "width is 9"),
        (two_doors, "line 1, column 14: \"hub\" has 3 links"),
    ] {
        let error = error(recipe);
        assert!(error.contains(wanted), "{error}");
    }
}
