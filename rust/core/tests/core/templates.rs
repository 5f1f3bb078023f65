//! Hand-made rooms in levels.

use dungeon_core::analysis::room_filter::Where;
use dungeon_core::grid::{Pos, Size};
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::Role;
use dungeon_core::passes::props::PropRule;
use dungeon_core::template::{Template, prefab_templates};
use dungeon_core::{Dungeon, FLOOR, Recipe};

use crate::recipes::*;
use crate::solver::{assert_finishable, floor_cells, play, walk};

const LAIR: &str = "#####  \n#...#  \n#.#.###\n#.....+\n#######";

fn lair() -> Template {
    Template {
        name: "Lair".into(),
        role: Role::Boss,
        rotations: 7,
        allow_mirror: true,
        ..template(LAIR)
    }
}

fn mixes(templates: &[Template]) -> [Layout; 3] {
    [
        Layout::Scatter(Scatter {
            templates: templates.into(),
            max_rooms: 16,
            ..Scatter::default()
        }),
        Layout::Bsp(Bsp { templates: templates.into(), ..Bsp::default() }),
        Layout::Prefab(Prefab {
            templates: [templates, &prefab_templates(1)[5..]].concat(),
            ..Prefab::default()
        }),
    ]
}

/// Floor is floor and wall is not, wherever the result says that the pattern went.
fn assert_patterns_stand(level: &Dungeon, templates: &[Template]) {
    for placed in &level.map.templates {
        let Some(template) = templates.get(placed.template()) else { continue };
        let rows: Vec<&str> = template.pattern.lines().map(str::trim_end).collect();
        let size =
            Size::new(rows.iter().map(|row| row.len()).max().unwrap() as i32, rows.len() as i32);
        for (row, y) in rows.iter().zip(0..) {
            for (letter, x) in row.chars().zip(0..).filter(|(letter, _)| !" +".contains(*letter)) {
                let cell = placed.origin + placed.orientation().apply(Pos::new(x, y), size);
                assert_eq!(
                    level.cell(cell) == FLOOR,
                    letter != '#',
                    "{cell} in\n{}",
                    level.to_ascii()
                );
                assert_eq!(level.map.room_at(cell) == Some(placed.room), letter != '#');
            }
        }
    }
}

#[test]
fn a_boss_template_gets_the_boss_and_is_entered_only_by_its_door() {
    for layout in mixes(&[lair()]) {
        for seed in 0..40 {
            let recipe = Recipe {
                loop_fraction: Share::percent(50),
                corridor_width: 1 + seed % 2,
                ..sized(layout.clone(), 56, 44)
            };
            let level = level(&recipe, seed.into());
            assert_finishable(&level);
            assert_patterns_stand(&level, &[lair()]);
            assert_eq!(
                level.map.template_of(level.roles.boss_room).map(|placed| placed.template()),
                Some(0)
            );
            let from_boss = walk(&floor_cells(&level), level.movement, level.roles.boss_cell);
            assert_eq!(
                level.map.anchors().iter().map(|anchor| from_boss[anchor]).max(),
                Some(level.roles.boss_steps)
            );
        }
    }
}

#[test]
fn counts_and_orientations_are_kept() {
    let cell = Template {
        min_count: 2,
        max_count: 3,
        weight: 500,
        rotations: 2,
        ..template("#+##\n#..+\n####")
    };
    for layout in mixes(&[cell]) {
        let mut seen = std::collections::BTreeSet::new();
        for seed in 0..40 {
            let level = level(&sized(layout.clone(), 56, 44), seed);
            let placed: Vec<_> =
                level.map.templates.iter().filter(|placed| placed.template() == 0).collect();
            assert!((2..=3).contains(&placed.len()));
            seen.extend(
                placed.iter().map(|placed| {
                    (placed.orientation().quarter_turns, placed.orientation().mirrored)
                }),
            );
        }
        assert_eq!(Vec::from_iter(seen), [(0, false), (2, false)]);
    }
}

#[test]
fn a_required_room_that_cannot_fit_fails_by_name() {
    let huge =
        Template { name: "Keep".into(), min_count: 1, ..template(&format!("+{}", ".".repeat(60))) };
    for layout in mixes(&[huge]) {
        assert!(
            error(sized(layout, 56, 44)).starts_with("layout.templates[0] (\"Keep\") is required")
        );
    }
}

#[test]
fn a_tight_map_holds_its_required_rooms_on_10000_seeds() {
    let mut templates = prefab_templates(1);
    templates[3].min_count = 2;
    let recipe =
        sized(Layout::Prefab(Prefab { templates: templates.clone(), ..Prefab::default() }), 30, 26);
    assert_eq!(survey(&recipe, 10_000).failures, []);
    for level in (0..50).map(|seed| level(&recipe, seed)) {
        assert_patterns_stand(&level, &templates);
        assert!(level.map.templates.iter().filter(|placed| placed.template() == 3).count() >= 2);
        assert_eq!(level.map.template_of(level.roles.boss_room).unwrap().role(), Role::Boss);
    }
}

#[test]
fn unused_doors_are_wall_and_used_ones_lead_somewhere() {
    for seed in 0..50 {
        let level = level(
            &Recipe {
                loop_fraction: Share::percent(100),
                ..sized(Layout::Prefab(Prefab::default()), 64, 48)
            },
            seed,
        );
        for door in level.map.templates.iter().flat_map(|placed| placed.doors()) {
            let cell = door.cells.origin();
            assert!(level.walls.contains(cell) || level.cell(cell.step(door.facing)) == FLOOR);
        }
    }
}

#[test]
fn slot_levels_run_from_the_top_row_to_the_bottom_and_never_need_a_retry() {
    let side_view = Recipe { max_retries: 0, loop_fraction: Share::percent(50), ..side_view() };
    assert_eq!(survey(&side_view, 2000).failures, []);
    for level in (0..50).map(|seed| level(&side_view, seed)) {
        assert!(level.roles.entrance_cell.y < 8 && level.roles.boss_cell.y > 24);
        assert!(level.roles.room_steps.iter().all(|&steps| steps >= 0));
    }
}

#[test]
fn a_pit_in_every_slot_template_is_refused() {
    let pit = template("#####\n#...#\n+..@+\n##.##\n##.##\n##.##\n#####");
    let layout = Layout::Slots(Slots { templates: vec![pit], rows: 1, ..Slots::default() });
    assert!(error(Recipe { layout, ..side_view() }).contains("is a trap"));
}

#[test]
fn safe_props_leave_a_large_body_its_way_onto_a_marker() {
    let vault = Template {
        min_count: 1,
        legend: vec![("$".into(), "chest".into())],
        ..template("##++###\n#.....#\n#..@..#\n#.....#\n#....$#\n#######")
    };
    let layout = Layout::Bsp(Bsp { templates: vec![vault], ..Bsp::default() });
    let mut recipe =
        Recipe { corridor_width: 2, props: vec![Default::default()], ..sized(layout, 64, 44) };
    recipe.movement.clearance = 2;
    for seed in 0..200 {
        let level = level(&recipe, seed);
        let steps = level.walker(&[]).distances(level.roles.entrance_cell);
        // The chest's corner is the body's bottom right, which is the cell that it stands at.
        let mut chests = level.map.marker_cells("chest").peekable();
        assert!(chests.peek().is_some());
        assert!(chests.all(|chest| steps[level.size().index(chest)] > 0), "seed {seed}");
    }
}

/// Found by the fuzzer.
#[test]
fn a_wide_corridor_leaves_no_pocket_in_the_notch_of_a_template() {
    let layout = Layout::Prefab(Prefab {
        max_rooms: 9,
        max_corridor_length: 5,
        winding: Share::percent(100),
        ..Prefab::default()
    });
    let recipe = Recipe { corridor_width: 4, floor_count: 3, ..sized(layout, 54, 52) };
    let level = level(&recipe, -5003840844884186145);
    assert_eq!(level.report.warnings, []);
    assert_finishable(&level);
}

#[test]
fn treasure_rooms_lie_off_the_way_and_get_their_props_and_the_keys() {
    let chest = PropRule { id: "chest".into(), rooms: Where::Treasure, ..PropRule::default() };
    let props = vec![PropRule { min_per_room: 1, max_per_room: 1, solid: false, ..chest }];
    let recipe =
        Recipe { props, lock_count: 1, ..sized(Layout::Prefab(Prefab::default()), 64, 44) };
    let mut keys_in_treasuries = 0;
    for level in (0..60).map(|seed| level(&recipe, seed)) {
        let room_at = |cell: &Pos| level.map.room_at(*cell);
        let treasuries: Vec<usize> = level.rooms_tagged("treasure").collect();
        assert_eq!(
            level.prop_cells("chest").iter().filter_map(room_at).collect::<Vec<_>>(),
            treasuries
        );
        let direct = level.walker(&[]).path(level.roles.entrance_cell, level.roles.boss_cell);
        assert!(direct.iter().filter_map(room_at).all(|room| !treasuries.contains(&room)));
        let before_the_lock = play(&level, Some(0));
        if treasuries
            .iter()
            .any(|&room| before_the_lock.contains_key(&level.map.rooms[room].anchor))
        {
            assert!(treasuries.contains(&room_at(&level.locks[0].keys[0]).unwrap()));
            keys_in_treasuries += 1;
        }
    }
    assert!(keys_in_treasuries > 10);
}
