//! Rooms, grids and scenes as people draw them.

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::{Edition, INNER_DOOR, Movement, Moves};
use dungeon_core::passes::props::{Placement, PropRule};
use dungeon_core::template::{Sketch, Template};
use dungeon_core::{Dungeon, FLOOR, Recipe, WALL, generate};
use proptest::prelude::*;

use crate::properties::{config, edition};
use crate::recipes::*;
use crate::solver::{assert_finishable, assert_finishable_with_alcoves};

const BOX: &str = "###+###\n#.....#\n+.....+\n#.....#\n###+###";

/// Each layout that mixes templates, in each edition, with this room required.
fn recipes_with(room: Template) -> Vec<Recipe> {
    let room = Template { min_count: 1, rotations: 7, allow_mirror: true, ..room };
    let templates = vec![room, template(BOX)];
    let layouts = [
        Layout::Scatter(Scatter { templates: templates.clone(), ..Scatter::default() }),
        Layout::Bsp(Bsp { templates: templates.clone(), ..Bsp::default() }),
        Layout::Prefab(Prefab { templates, ..Prefab::default() }),
    ];
    let mut recipes = Vec::new();
    for (layout, edition) in layouts.iter().flat_map(|layout| [(layout, 1), (layout, 2)]) {
        let (edition, loop_fraction) = (Edition(edition), Share::percent(30));
        recipes.push(Recipe { edition, loop_fraction, ..sized(layout.clone(), 56, 44) });
    }
    recipes
}

fn sound_levels(recipe: &Recipe) -> impl Iterator<Item = Dungeon> {
    (0..12).map(|seed| level(recipe, seed)).inspect(assert_finishable)
}

/// Where a cell of the first template lies, for each copy of it.
fn copies(level: &Dungeon, x: i32, y: i32) -> Vec<Pos> {
    let placed = level.map.templates.iter().filter(|placed| placed.template() == 0);
    placed.map(|placed| placed.cell_of(Pos::new(x, y))).collect()
}

fn fault(pattern: &str) -> String {
    template(pattern).validate().unwrap_err().to_string()
}

fn fingerprint(room: Template) -> String {
    level(&recipes_with(room)[0], 1).fingerprint()
}

#[test]
fn diagonal_floor_is_one_piece_when_corners_are_cut() {
    let halves = template("######\n+..###\n#..###\n###..#\n###.@#\n######");
    assert_eq!(halves.validate(), Ok(()));
    for recipe in recipes_with(halves) {
        let message = error(recipe.clone());
        assert!(message.contains("pattern, line") && message.contains("cut_corners"), "{message}");
        let movement = Movement { moves: Moves::EightWay, cut_corners: true, ..recipe.movement };
        let props = crates(Placement::Safe);
        for level in sound_levels(&Recipe { movement, props, ..recipe }) {
            assert_eq!(level.report.warnings, []);
        }
    }
}

#[test]
fn a_door_within_a_room_is_floor_with_a_marker() {
    for recipe in recipes_with(template("#######\n+..#..#\n#..+..#\n#..#..#\n#######")) {
        for level in sound_levels(&recipe) {
            let doors = copies(&level, 3, 2);
            assert_eq!(level.map.marker_cells(INNER_DOOR).collect::<Vec<_>>(), doors);
            assert!(doors.iter().all(|&cell| level.map.room_at(cell).is_some()));
        }
    }
    for pattern in ["#+###\n#.+.#\n#...#\n#####", "#+####\n#.++.#\n######", "#+###\n#.#.#\n#.+.#"] {
        assert_eq!(template(pattern).validate(), Ok(()), "{pattern}");
    }
}

#[test]
fn a_door_through_a_thick_wall_is_open_all_the_way_or_not_at_all() {
    let walls = |top: &str, bottom: &str| {
        format!("###{top}###\n###+###\n##...##\n##...##\n###+###\n###{bottom}###")
    };
    assert_eq!(fingerprint(template(&walls(".", "."))), fingerprint(template(&walls("+", "+"))));
    let mut seen = [false; 2];
    for recipe in recipes_with(template(&walls("+", "."))) {
        for level in sound_levels(&Recipe { lock_count: 1, ..recipe }) {
            assert_eq!(level.map.markers, []);
            for (outer, inner) in [(0, 1), (5, 4)] {
                let values = |y| copies(&level, 3, y).into_iter().map(|at| level.cell(at) == FLOOR);
                assert!(values(outer).eq(values(inner)));
                values(inner).for_each(|is_open| seen[usize::from(is_open)] = true);
            }
        }
    }
    assert_eq!(seen, [true; 2]);
    assert!(fault("#####\n##+##\n#...#\n#####").contains("line 2, column 3: this door does not"));
}

#[test]
fn a_large_body_passes_a_wide_door_through_a_thick_wall() {
    let keep = Template { min_count: 1, ..template("##++##\n##++##\n##++##\n#....#\n#....#") };
    let layout = Layout::Bsp(Bsp { templates: vec![keep], ..Bsp::default() });
    let mut recipe = Recipe { corridor_width: 2, ..sized(layout, 48, 40) };
    recipe.movement.clearance = 2;
    for level in sound_levels(&recipe) {
        assert!(copies(&level, 3, 1).iter().all(|&cell| level.cell(cell) == FLOOR));
    }
}

#[test]
fn a_ladder_goes_on_through_a_thick_hatch() {
    let shaft = template("##+##\n##+##\n#.H.#\n+@H.+\n#.H.#\n##+##");
    let layout = Layout::Slots(Slots { templates: vec![shaft], columns: 1, ..Slots::default() });
    let level = level(&Recipe { layout, ..side_view() }, 1);
    let ladders: Vec<Pos> = level.map.marker_cells("ladder").collect();
    for y in [0, 1] {
        let hatches = copies(&level, 2, y);
        assert_ne!(level.cell(hatches[0]), FLOOR, "the top room's hatch is unused");
        assert!(hatches[1..].iter().all(|cell| ladders.contains(cell)));
    }
}

#[test]
fn a_sealed_alcove_stays_and_gets_nothing() {
    let shrine = template("#########\n+..#....#\n#..#....#\n#..#....#\n#########");
    let greedy = |id: &str, placement, solid| PropRule {
        id: id.into(),
        placement,
        solid,
        max_per_room: 3,
        ..PropRule::default()
    };
    let props =
        vec![greedy("crate", Placement::Safe, true), greedy("rug", Placement::Anywhere, false)];
    for (recipe, corridor_width) in recipes_with(shrine).into_iter().zip([1, 2, 2, 1, 1, 2]) {
        let recipe = Recipe { props: props.clone(), lock_count: 1, corridor_width, ..recipe };
        for level in (0..12).map(|seed| level(&recipe, seed)) {
            let drawn = Rect::new(4, 1, 4, 3).cells();
            let alcoves: Vec<Pos> = drawn.flat_map(|at| copies(&level, at.x, at.y)).collect();
            assert_finishable_with_alcoves(&level, alcoves.len());
            assert!(alcoves.iter().all(|&cell| level.cell(cell) == FLOOR));
            let props = level.props.iter().flat_map(|props| props.cells.clone());
            let mut things = props.chain(level.map.anchors()).chain([level.locks[0].keys[0]]);
            assert!(things.all(|cell| !alcoves.contains(&cell)));
            let mut warnings = level.report.warnings.iter();
            assert!(warnings.all(|warning| !warning.to_string().contains("sealed")));
        }
    }
    assert!(
        fault("#####\n+.#@#\n#####").contains("line 2, column 4: no door leads to this anchor")
    );
    assert!(fault("#####\n+.#.+\n#####").contains("line 2, column 4: the floor is in two pieces"));
}

#[test]
fn a_padded_grid_lies_inside_a_ring_of_wall() {
    let grid = vec![1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1];
    let rooms = vec![Rect::new(0, 0, 2, 2), Rect::new(4, 0, 2, 2)];
    let padded = Given { grid, rooms, pad: true, ..Given::default() };
    let level = level(&sized(Layout::Given(padded.clone()), 8, 4), 1);
    assert_eq!(level.to_ascii(), "########\n#..##..#\n#..,,..#\n########\n");
    assert_eq!(level.map.rooms[1].bounds, Rect::new(5, 1, 2, 2));
    assert_eq!(level.cell(Pos::new(0, 0)), WALL);

    assert!(error(given(&["...", "...", "..."])).contains("turn on pad"));
    assert!(error(sized(Layout::Given(padded.clone()), 4, 3)).contains("with pad it needs 2 by 1"));
    let astray = Given { rooms: vec![Rect::new(5, 0, 2, 2)], ..padded };
    assert!(
        error(sized(Layout::Given(astray), 8, 4)).starts_with("layout.rooms[0] is (5, 0, 2, 2)")
    );
}

#[test]
fn mixed_indents_are_an_error_with_the_line() {
    for (pattern, line) in [
        ("\n\t#######\n    #.....#\n\t#.....#\n\t###+###", 3),
        ("\t#######\n\t#.....#\n  #.....#\n\t###+###", 3),
        ("\n\t\t#######\n\t\t#.....#\n\t\t#.....#\n\t    ###+###", 5),
        ("    #######\n\t#.....#\n\t#.....#\n\t###+###", 1),
    ] {
        let message = fault(pattern);
        assert!(message.starts_with(&format!("pattern, line {line},")), "{message}");
        assert!(message.contains("mix tabs and spaces"), "{message}");
    }
    let round = "  ###\n ##.##\n##...##\n#.....#\n###+###";
    for indent in ["\t", "  \t", "\t  "] {
        let indented = format!("\n{round}").replace('\n', &format!("\n{indent}"));
        assert_eq!(fingerprint(template(&indented)), fingerprint(template(round)));
    }
    assert_eq!(fingerprint(template(&round.replace('\n', "\n\t"))), fingerprint(template(round)));
}

#[test]
fn a_legend_key_is_any_one_grapheme_and_takes_one_cell() {
    let room = |keys: &[&str], cells: &str| Template {
        legend: keys.iter().map(|&key| (key.into(), "imp".into())).collect(),
        ..template(&format!("#####\n+{cells}.#\n#####"))
    };
    let expected = fingerprint(room(&["i"], "ii"));
    let wizard = "\u{1f9d9}\u{200d}\u{2640}\u{fe0f}";
    for (key, drawn) in [
        (wizard, wizard),
        ("\u{2764}\u{fe0f}", "\u{2764}"),
        ("\u{2764}", "\u{2764}\u{fe0f}"),
        ("e\u{301}", "\u{e9}"),
        ("\u{e9}", "e\u{301}"),
        ("#\u{fe0f}\u{20e3}", "#\u{fe0f}\u{20e3}"),
        ("\u{1f1eb}\u{1f1ee}", "\u{1f1eb}\u{1f1ee}"),
        // Two of these make one flag, but each is a key.
        ("\u{1f1e6}", "\u{1f1e6}"),
    ] {
        assert_eq!(fingerprint(room(&[key], &drawn.repeat(2))), expected, "{key}");
    }
    let message = room(&[wizard], &format!("{wizard}e\u{301}")).validate().unwrap_err().to_string();
    assert!(message.contains("column 3") && message.contains("(U+0065 U+0301)"), "{message}");
}

/// `#` is a tile that collides, `.` one that does not, and the rest markers. It starts at (-3, 10).
fn read_scene(rows: &str, template: &Template) -> Result<String, String> {
    let (mut sketch, origin) = (Sketch::default(), Pos::new(-3, 10));
    for (row, y) in rows.lines().zip(0..) {
        for (letter, x) in row.chars().zip(0..) {
            let cell = origin + Pos::new(x, y);
            match letter {
                ' ' => {}
                '#' | '.' => sketch.add(cell, letter == '#'),
                'h' => sketch.mark(cell, "\u{2764}\u{fe0f}"),
                _ => sketch.mark(cell, &letter.to_string()),
            }
        }
    }
    let (pattern, top_left) = sketch.to_pattern(template).map_err(|error| error.to_string())?;
    assert_eq!(top_left, origin);
    Ok(pattern)
}

#[test]
fn a_scene_of_walls_only_has_floor_inside() {
    let read = |rows| read_scene(rows, &Template::default()).unwrap();
    let room = "######\n#....#\n+....#\n######";
    assert_eq!(read("######\n#    #\n+    #\n######"), room);
    assert_eq!(read("......\n.    .\n+    .\n......"), room);
    assert_eq!(read("######\n#  . #\n+    #\n######"), room);
    assert_eq!(read("......\n......\n+.....\n......"), room);
    assert_eq!(read(" ###\n#   #\n+@  #\n ###"), " ###\n#...#\n+@..#\n ###");
    let yard = "#######\n#.....#\n#.###.#\n+.# #.#\n#.###.#\n#######";
    assert_eq!(read(yard), yard);
}

#[test]
fn a_scene_takes_any_legend_key_and_its_errors_name_its_cells() {
    let hearts =
        Template { legend: vec![("\u{2764}".into(), "life".into())], ..Template::default() };
    let read = |rows| read_scene(rows, &hearts);
    assert_eq!(read("####\n+h #\n####").unwrap(), "####\n+\u{2764}\u{fe0f}.#\n####");
    for (rows, start) in [
        ("####\n+@@#\n####", "scene, cell (-1, 11): this is a second @"),
        ("#+##\n#.#+\n####", "scene, cell (0, 11): this door opens onto nothing"),
        ("###\n#.#\n###", "scene has no door"),
        ("## #\n+  #\n####", "scene has no floor"),
        ("", "scene has no cells"),
    ] {
        let message = read(rows).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

proptest! {
    #![proptest_config(config(3000))]

    /// Thick walls with doors, round a scribble.
    #[test]
    fn any_vault_is_refused_or_gives_a_sound_level(
        pattern in r"###[+. ]###\n###\+###\n##[.#]\.[.#]##\n(#([.#]|\.|[.#+]){5}#\n){2,3}###[#+]###",
        (which, edition) in (0..6_usize, edition()),
        (cut_corners, corridor_width, lock_count) in (any::<bool>(), 1..4, 0..2),
        seed: i64,
    ) {
        let movement = Movement { moves: Moves::EightWay, cut_corners, ..Movement::default() };
        let (plain, props) = (recipes_with(template(&pattern)).remove(which), crates(Placement::Safe));
        match generate(&Recipe { edition, movement, corridor_width, lock_count, props, ..plain }, seed) {
            Ok(level) => assert_finishable_with_alcoves(&level, level.map.alcove_cells().count()),
            Err(error) => prop_assert!(error.to_string().starts_with("layout.templates[0].pattern, line"), "{}", error),
        }
    }
}
