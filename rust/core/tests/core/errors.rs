//! Impossible settings are refused by name.

use dungeon_core::grid::Rect;
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::Movement;
use dungeon_core::passes::features::FeatureRule;
use dungeon_core::passes::props::PropRule;
use dungeon_core::passes::room_rules::RoomRule;
use dungeon_core::template::Template;
use dungeon_core::{Recipe, Request};

use crate::recipes::*;

fn assert_refused(recipe: Recipe, start: &str) {
    let message = error(recipe);
    assert!(message.starts_with(start), "{message:?} should start with {start:?}");
}

#[test]
fn sizes_and_rooms() {
    let classic = Recipe::default;
    let scatter = |scatter| sized(Layout::Scatter(scatter), 22, 22);
    assert_refused(Recipe { width: 0, ..classic() }, "width is 0; set it from 3 to 4096.");
    assert_refused(Recipe { height: i32::MAX, ..classic() }, "height is 2147483647;");
    assert_refused(
        Recipe { height: 7, ..classic() },
        "height is 7, but layout.room_max 6 needs a map of at least 8 by 8.",
    );
    assert_refused(
        scatter(Scatter { room_min: 7, ..Scatter::default() }),
        "layout.room_min is 7, above room_max (6)",
    );
    assert_refused(scatter(Scatter { padding: -1, ..Scatter::default() }), "layout.padding is -1;");
    assert_refused(
        Recipe { min_rooms: 12, ..classic() },
        "min_rooms is 12, above layout.max_rooms (11)",
    );
    assert_refused(
        Recipe { width: 4096, height: 4096, max_retries: 33, ..classic() },
        "max_retries is 33;",
    );
    assert_refused(
        sized(Layout::Slots(Slots::default()), 22, 22),
        "width is 22, but a grid of 4 by 4 slots needs a map of at least 41 by 33.",
    );
    assert!(
        Share::new("loop_fraction", f64::NAN)
            .unwrap_err()
            .to_string()
            .starts_with("loop_fraction is NaN")
    );
}

#[test]
fn anything_narrower_than_the_body() {
    let body = |clearance| Movement { clearance, ..Movement::default() };
    assert_refused(
        Recipe { movement: body(2), ..Recipe::default() },
        "corridor_width is 1, below clearance (2)",
    );
    assert_refused(
        Recipe { movement: body(4), corridor_width: 4, ..Recipe::default() },
        "layout.room_min is 3, below clearance (4)",
    );
    let prefab =
        Prefab { templates: vec![template("#+##\n#..#\n#..#\n####")], ..Prefab::default() };
    assert_refused(
        Recipe { movement: body(2), corridor_width: 2, ..sized(Layout::Prefab(prefab), 30, 30) },
        "layout.templates[0].pattern, line 1, column 2: a body of clearance 2 cannot pass this door",
    );
}

#[test]
fn what_a_platformer_cannot_promise() {
    assert_refused(
        Recipe { layout: Layout::default(), ..side_view() },
        "movement is MOVE_PLATFORMER",
    );
    assert_refused(Recipe { lock_count: 1, ..side_view() }, "movement is MOVE_PLATFORMER");
    assert_refused(Recipe { floor_count: 2, ..side_view() }, "floor_count is 2");
    assert_refused(
        Recipe { props: vec![PropRule::default()], ..side_view() },
        "props[0].solid is on",
    );
}

#[test]
fn props_and_floors() {
    assert_refused(
        Recipe { props: vec![PropRule::default(); 2], ..Recipe::default() },
        "props[1].id is \"crate\", as is props[0].id",
    );
    let request = Request { floor_index: 1, ..Request::default() };
    let message = Recipe::default().plan().unwrap().generate(request).unwrap_err().to_string();
    assert!(message.starts_with("floor_index is 1, but floor_count is 1"));
}

#[test]
fn a_given_grid_is_refused_at_the_faulty_cell() {
    let changed = |change: fn(&mut Given)| {
        let mut recipe = given(&["#####", "#...#", "#####"]);
        if let Layout::Given(given) = &mut recipe.layout {
            change(given);
        }
        recipe
    };
    assert_refused(
        changed(|given| given.grid.truncate(13)),
        "layout.grid has 13 values, but 5 by 3 is 15: cell (3, 2) is missing.",
    );
    assert_refused(changed(|given| given.grid[7] = 9), "layout.grid has 9 at cell (2, 1)");
    assert_refused(changed(|given| given.grid[9] = 1), "layout.grid has floor at cell (4, 1)");
    assert_refused(changed(|given| given.grid.fill(0)), "layout.grid has no floor");
    assert_refused(
        changed(|given| given.rooms = vec![Rect::new(1, 1, i32::MAX, 1)]),
        "layout.rooms[0] is (1, 1, 2147483647, 1)",
    );
    assert_refused(
        changed(|given| given.rooms = vec![Rect::new(1, 1, 2, 1); 2]),
        "layout.rooms[1] is (1, 1, 2, 1), which overlaps",
    );
}

#[test]
fn a_huge_map_takes_fewer_props() {
    let fault = |rules: usize, max_per_room: i32| {
        let rule = |id: usize| PropRule { id: id.to_string(), max_per_room, ..PropRule::default() };
        let props = (0..rules).map(rule).collect();
        let plan = Recipe { width: 4096, height: 4096, props, ..Recipe::default() }.plan();
        plan.err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!(fault(16, 16), "");
    assert_eq!(fault(17, 1), "props.size() is 17; on a map this large keep it to 16.");
    assert!(fault(1, 257).starts_with("props: the sum of max_per_room is 257"));
}

#[test]
fn a_huge_map_takes_fewer_shortcuts() {
    let fault = |side: i32, shortcut_count: i32| {
        let plan = Recipe { width: side, height: side, shortcut_count, ..Recipe::default() }.plan();
        plan.err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!([fault(2048, 16), fault(4096, 4)], ["", ""]);
    assert_eq!(fault(4096, 5), "shortcut_count is 5; on a map this large keep it to 4.");
}

/// What stands between the fault and the seed.
fn advice(recipe: Recipe) -> String {
    let message = error(Recipe { max_retries: 1, ..recipe });
    let (sentences, _) = message.split_once(" (seed ").unwrap_or_else(|| panic!("{message}"));
    sentences.rsplit_once(". ").unwrap().1.into()
}

fn changed_flow(text: &str, side: i32, change: impl Fn(&mut FlowLayout)) -> Recipe {
    let mut recipe = flow(text, side);
    if let Layout::Flow(layout) = &mut recipe.layout {
        change(layout);
    }
    recipe
}

#[test]
fn advice_names_only_what_can_be_changed() {
    let crowded = |length| {
        let text = "entrance --- a[x7] --- boss";
        advice(changed_flow(text, 16, |layout| layout.max_corridor_length = length))
    };
    let shorter = "Enlarge the map, lower layout.room_min, lower layout.room_max, ";
    for unlimited in [-1, 256] {
        assert_eq!(crowded(unlimited), format!("{shorter}or give that room fewer links."));
    }
    assert!(crowded(2).starts_with(&format!("{shorter}raise layout.max_corridor_length")));

    let locked = |recipe| advice(Recipe { lock_count: 40, ..recipe });
    let cave = sized(Layout::Cave(Cave::default()), 30, 30);
    assert_eq!(locked(cave.clone()), "Lower it, or enlarge the map.");
    assert_eq!(
        locked(Recipe { loop_fraction: Share::percent(10), ..cave }),
        "Lower it, enlarge the map, or lower loop_fraction."
    );
    assert_eq!(
        locked(given(&["#####", "#...#", "#####"])),
        "Lower it, or draw more rooms in layout.grid."
    );
    assert_eq!(
        locked(sized(Layout::Slots(Slots::default()), 41, 33)),
        "Lower it, raise layout.columns, or raise layout.rows."
    );
    let huge = RoomRule { min_area: 999, ..RoomRule::default() };
    assert_eq!(
        advice(Recipe { room_rules: vec![huge], ..flow("entrance --- a --- boss", 40) }),
        "Lower it, lower its min_area, or add rooms to layout.flow."
    );
}

#[test]
fn a_chasm_across_a_template_is_named() {
    let pit = Template {
        legend: vec![("~".into(), "chasm".into())],
        tags: vec!["pit".into()],
        ..template("###+###\n#.....#\n#~~~~~#\n#.....#\n###+###")
    };
    let chasm =
        FeatureRule { id: "chasm".into(), min_count: 0, max_count: 0, ..Default::default() };
    let recipe =
        changed_flow("entrance --- pit --- boss", 50, |it| it.templates = vec![pit.clone()]);
    let message = error(Recipe { features: vec![chasm], ..recipe });
    assert!(message.contains("is cut off by the chasm at"), "{message}");
    assert!(message.contains("Draw a way across or round the chasm in layout.templates[0]."));
}
