//! Doors that fit: types, widths, required doors, ways in and out, and outside doors.

use std::sync::Arc;

use dungeon_core::flow::Flow;
use dungeon_core::grid::Pos;
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::{Edition, Role};
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, Error, Recipe, Request, Stage, Unmet, generate};

use crate::explorer::is_sound;
use crate::joints::{Tally, assert_joints};
use crate::properties::config;
use crate::puzzle::{Puzzle, Verdict};
use crate::recipes::*;
use crate::socket_recipes::random_recipe;
use crate::socket_sets::{keep, lattice, room};
use crate::solver::assert_finishable;

fn prefab(templates: Vec<Template>, max_corridor_length: i32) -> Recipe {
    let layout = Prefab { templates, max_corridor_length, max_rooms: 30, ..Prefab::default() };
    sized(Layout::Prefab(layout), 80, 64)
}

fn flow_of(text: &str, templates: Vec<Template>) -> Recipe {
    let layout = FlowLayout::new(Arc::new(Flow::new(text).unwrap()));
    sized(Layout::Flow(FlowLayout { templates, ..layout }), 80, 64)
}

fn templates_of(recipe: &Recipe) -> (&[Template], bool) {
    match &recipe.layout {
        Layout::Prefab(layout) => (&layout.templates, true),
        Layout::Flow(layout) => (&layout.templates, true),
        Layout::Scatter(layout) => (&layout.templates, false),
        Layout::Bsp(layout) => (&layout.templates, false),
        _ => unreachable!(),
    }
}

fn check(level: &Dungeon, recipe: &Recipe, tally: &mut Tally) {
    let (templates, is_door_to_door) = templates_of(recipe);
    // The corridors of a pass take any type.
    assert_joints(level, templates, is_door_to_door && recipe.passes.is_empty(), tally);
    assert_eq!(level.report.problems, []);
    let can_finish = match level.map.flow {
        Some(_) => Puzzle::on_grid(level).verdict() == Verdict::Sound,
        None => is_sound(level),
    };
    assert!(can_finish, "seed {}\n{}", level.seed, level.to_ascii());
}

/// Every seed must give a level.
fn checked_levels(recipe: &Recipe, count: i64) -> (Vec<Dungeon>, Tally) {
    let mut tally = Tally::default();
    let levels: Vec<Dungeon> = (0..count).map(|seed| level(recipe, seed)).collect();
    for level in &levels {
        check(level, recipe, &mut tally);
    }
    (levels, tally)
}

fn loops(level: &Dungeon) -> usize {
    level.map.loop_count(level.movement, level.roles.entrance_cell)
}

#[test]
fn random_sets_keep_every_socket_in_every_layout() {
    let cases = i64::from(config(50).cases);
    let mut tallies = [Tally::default(); 5];
    let mut failures = [0; 5];
    for case in 0..cases {
        let (recipe, kind) = (random_recipe(case), case as usize % 5);
        match generate(&recipe, case) {
            Ok(level) => check(&level, &recipe, &mut tallies[kind]),
            Err(error) => {
                println!("case {case}: {error}");
                failures[kind] += 1;
            }
        }
    }
    println!("{failures:?} of {} each failed; {tallies:?}", cases / 5);
    for (tally, failures) in tallies.iter().zip(failures) {
        assert!(failures * 3 < cases / 5, "{failures} failed");
        assert!(tally.required > 0 && tally.ways_out > 0 && tally.outside > 0, "{tally:?}");
    }
    assert!(tallies[0].typed_joints > 0 && tallies[4].typed_joints > 0);
}

#[test]
fn a_keep_of_three_types_has_its_loops_its_locks_and_its_gate() {
    let recipe = Recipe { min_loops: 2, lock_count: 2, ..prefab(keep(), 4) };
    let (levels, tally) = checked_levels(&recipe, 20);
    for level in &levels {
        assert_finishable(level);
        assert!(loops(level) >= 2 && level.map.rooms.len() <= 30);
    }
    assert_eq!(tally.outside, 20);
    assert!(tally.typed_joints > 600 && tally.ways_out > 0, "{tally:?}");
}

#[test]
fn rooms_that_meet_wall_to_wall_close_their_loops_on_the_first_attempt() {
    let recipe = Recipe { min_loops: 2, ..prefab(lattice(), 0) };
    let (levels, _) = checked_levels(&recipe, 30);
    assert!(levels.iter().all(|level| loops(level) >= 2 && level.map.rooms.len() >= 28));
    assert!(levels.iter().filter(|level| level.retries > 0).count() <= 2);
}

#[test]
fn loop_fraction_gives_the_bundled_rooms_loops_on_every_seed() {
    for max_corridor_length in [0, 4] {
        let recipe = Recipe {
            loop_fraction: Share::percent(100),
            ..prefab(Vec::new(), max_corridor_length)
        };
        for seed in 0..30 {
            let level = level(&recipe, seed);
            assert!(loops(&level) >= 1, "{max_corridor_length}, seed {seed}\n{}", level.to_ascii());
        }
    }
}

#[test]
fn a_set_whose_doors_are_all_required_still_grows_to_its_size() {
    let templates = vec![
        Template { role: Role::Entrance, ..room("start", "##R##/#...#/#...#/#####") },
        Template { role: Role::Boss, ..room("boss", "###R###/#.....#/#.....#/#######") },
        room("fork", "##R##/#...#/R...R/#...#/#####"),
        room("hall", "#######/R.....R/#######"),
        room("closet", "#R#/#.#/###"),
    ];
    let (levels, _) = checked_levels(&prefab(templates, 3), 20);
    let counts: Vec<usize> = levels.iter().map(|level| level.map.rooms.len()).collect();
    assert!(
        counts.iter().all(|&it| it <= 30) && counts.iter().sum::<usize>() > 20 * 24,
        "{counts:?}"
    );
}

#[test]
fn a_boss_that_only_an_anteroom_fits_lies_deep_behind_one() {
    for min_count in [0, 1] {
        let mut templates = lattice();
        templates
            .push(Template { role: Role::Boss, ..room("boss", "##b##/#...#/#...#/#...#/#####") });
        let anteroom = room("anteroom", "##B##/#...#/#...#/#...#/##i##");
        templates.push(Template { min_count, max_count: 1, ..anteroom });
        let (levels, _) = checked_levels(&prefab(templates, 0), 10);
        // The rooms that grow after the boss's may lead further still.
        let is_deep = |level: &&Dungeon| {
            level.roles.room_steps.iter().all(|&steps| steps < 2 * level.roles.boss_steps)
        };
        assert!(levels.iter().filter(is_deep).count() >= 8, "min_count {min_count}");
    }
}

#[test]
fn only_edition_3_keeps_unequal_doors_apart() {
    let uneven = template("##+##\n#...#\n+...+\n#...#\n#+++#");
    let recipe = prefab(vec![Template { rotations: 7, ..uneven }], 0);
    checked_levels(&recipe, 5);
    let old = level(&Recipe { edition: Edition(2), ..recipe }, 1);
    let doors: Vec<_> = old.map.templates.iter().flat_map(|placed| placed.doors()).collect();
    let is_uneven = |cell: Pos| {
        let here = doors.iter().filter(|door| door.cells.contains(cell));
        here.map(|door| door.width()).sum::<i32>() == 4
    };
    assert!(old.map.floor.cells().any(is_uneven));
}

#[test]
fn the_old_editions_keep_sockets_too() {
    for edition in [Edition(1), Edition(2)] {
        let mut templates = keep();
        templates.retain(|template| !template.pattern.contains('c'));
        checked_levels(&Recipe { edition, ..prefab(templates, 4) }, 4);
    }
}

#[test]
fn a_flow_gives_each_link_the_door_that_suits_it() {
    // The trial's way out leads back to the entrance, which only its own key allows.
    let text = "entrance --- hall --- guards --- boss\nhall --- lobby --- trial[key gold]\n\
                trial ---|gold| yard --- entrance";
    let (levels, tally) = checked_levels(&flow_of(text, keep()), 12);
    assert!(levels.iter().all(|level| level.map.templates.len() == 6));
    assert_eq!((tally.outside, tally.ways_out), (12, 12));
}

#[test]
fn a_flow_room_that_no_template_matches_is_named_before_any_seed() {
    for (text, wanted) in [
        (
            "entrance --- gallery\nentrance --- guards --- boss",
            "line 1, column 14: \"gallery\" has no template whose doors match its links. \
             templates[4] (\"gallery\") has 2 required doors",
        ),
        (
            "entrance --- hall --- boss",
            "templates[1] (\"throne\") has no door of type \"arch\" that may lead in from \"hall\"",
        ),
        (
            "entrance --- yard --- trial --- court --- yard\ncourt --- boss",
            "templates[10] (\"trial\") cannot give each link a door",
        ),
    ] {
        let error = flow_of(text, keep()).plan().unwrap_err();
        assert!(matches!(&error, Error::Invalid(message) if message.contains(wanted)), "{error}");
    }
}

#[test]
fn among_generated_rooms_a_way_out_leads_to_a_room_that_has_no_other_way_in() {
    let templates = vec![
        Template { min_count: 2, ..room("trial", "#######/#.....#/I.....O/#.....#/#######") },
        Template { min_count: 1, ..room("cross", "##A##/#...#/B...C/#...#/##R##") },
        Template { role: Role::Entrance, ..room("gate", "##+##/#...#/#...#/##e##") },
    ];
    for layout in [
        Layout::Scatter(Scatter {
            templates: templates.clone(),
            max_rooms: 20,
            ..Scatter::default()
        }),
        Layout::Bsp(Bsp { templates, ..Bsp::default() }),
    ] {
        let recipe =
            Recipe { lock_count: 1, loop_fraction: Share::percent(30), ..sized(layout, 72, 56) };
        let (levels, tally) = checked_levels(&recipe, 12);
        assert!(tally.ways_out >= 24 && tally.outside == 12, "{tally:?}");
        for level in &levels {
            assert_finishable(level);
        }
    }
}

#[test]
fn a_socket_with_no_partner_is_named_before_any_seed() {
    let with = |template: Template| prefab([lattice(), vec![template]].concat(), 0).plan();
    let one = |rows: &str| Template { max_count: 1, ..room("odd", rows) };
    for (template, wanted) in [
        (
            one("##A##/+...#/#####"),
            "sockets[\"A\"] is required, but has no partner; add a template with a door of type \"arch\" at",
        ),
        (
            one("#RR##/+...#/#####"),
            "sockets[\"R\"] is required, but has no partner; add a template with a door with no type, 2 wide,",
        ),
        (
            Template { min_count: 1, ..room("odd", "##b##/#...#/##b##") },
            "sockets[\"b\"] has no partner that the player can get to",
        ),
    ] {
        let message = with(template).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("layout.templates[4] (\"odd\").{wanted}")),
            "{message}"
        );
    }
    let level = with(one("##a##/+...#/#####")).unwrap().generate(Request::default()).unwrap();
    let warning = level.report.warnings[0].to_string();
    assert!(warning.contains("sockets[\"a\"] has no partner, and so is never used"), "{warning}");
}

#[test]
fn a_socket_that_cannot_be_meant_is_a_fault_of_its_template() {
    let entrance = |rows| Template { role: Role::Entrance, ..room("", rows) };
    let legend = vec![("a".into(), "altar".into())];
    for (template, wanted) in [
        (room("", "#ab##/#...#/#####"), "line 1, column 3: this door has two sockets"),
        (
            room("", "##+##/#...#/##a##/#...#/#####"),
            "line 3, column 3: this socket is within the room",
        ),
        (
            room("", "###+###/#.....#/#.###.#/#.e #.#/### ###"),
            "line 4, column 3: this outside door faces",
        ),
        (room("", "##o##/#...#/##e##"), "no way into this room"),
        (entrance("##i##/#...#/##e##"), "no way out of this room"),
        (entrance("##I##/#...#/##+##"), "the player starts in this room"),
        (Template { legend, ..room("", "#+#/#.#/###") }, "sockets has the key \"a\", which legend"),
    ] {
        let message = template.validate().unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
    }
    assert_eq!(room("", "#+a+#/#+++#/#...#/#####").validate(), Ok(()));
}

#[test]
fn slots_refuse_sockets() {
    let templates = vec![room("slot", "##+##/#...#/a...a/#...#/##+##")];
    let message = error(sized(Layout::Slots(Slots { templates, ..Slots::default() }), 40, 40));
    assert!(
        message.contains("sockets[\"a\"]") && message.contains("only plain doors"),
        "{message}"
    );
}

#[test]
fn a_survey_counts_failures_by_socket() {
    // The only partner of the gate's second door is too large for the map.
    let huge = room("huge", &format!("B{}", ".".repeat(90)));
    let gate = Template { role: Role::Entrance, ..room("gate", "##+##/#...B/#####") };
    let recipe = Recipe { max_retries: 1, ..prefab(vec![gate, huge, lattice().remove(1)], 4) };
    let survey = survey(&recipe, 3);
    let wanted = ("layout.templates[0] (\"gate\").sockets[\"B\"]".into(), vec![1, 2, 3]);
    assert_eq!(Vec::from_iter(survey.failures_by_kind()), [wanted]);
    assert!(error(recipe).contains("is required, but led to no other room. Turn its required off"));
}

#[test]
fn an_attempt_whose_sockets_were_broken_gives_no_level() {
    let hall = Template { min_count: 1, max_count: 1, ..room("hall", "#######/I.....O/###e###") };
    let layout = Layout::Bsp(Bsp { templates: vec![hall], ..Bsp::default() });
    let plan =
        Recipe { max_retries: 0, repair_islands: false, ..sized(layout, 60, 44) }.plan().unwrap();
    let request = (0..20).map(|seed| Request { seed, ..Request::default() });
    let request = request.into_iter().find(|&request| plan.generate(request).is_ok()).unwrap();
    for (symbol, wanted) in
        [("O", "no other room"), ("e", "no clear way"), ("I", "without crossing")]
    {
        let mut attempt = plan.begin(request).unwrap();
        while attempt.next_stage() < Stage::Roles {
            attempt.advance(&plan, None).unwrap();
        }
        let map = attempt.map_mut().unwrap();
        let placed = map.templates[0].clone();
        let door_of = |symbol: &str| {
            placed
                .doors()
                .nth(placed.sockets().iter().position(|it| it.symbol == symbol).unwrap())
                .unwrap()
        };
        match symbol {
            "O" => map.floor.remove_rect(door_of("O").porch(1)),
            "e" => map.floor.insert_rect(door_of("e").porch(1)),
            // A way round the room, along its wall that has no door.
            _ => {
                let ring = placed.bounds().grown(1);
                let back = ring.edge(door_of("e").facing.opposite());
                map.floor.insert_rect(back);
                for door in [door_of("I"), door_of("O")] {
                    map.floor.insert_rect(door.porch(1).union(back.edge(door.facing)));
                }
            }
        }
        let Err(Error::Unmet { unmet: unmet @ Unmet::Socket { .. }, .. }) = attempt.finish(&plan)
        else {
            panic!("{symbol} was not found broken");
        };
        assert!(unmet.to_string().contains(wanted), "{unmet}");
    }
}

#[test]
fn the_ways_that_later_stages_dig_keep_every_socket() {
    let mut tally = Tally::default();
    let mut dug = 0;
    // Every fifth is a mission, which has only its own ways.
    for case in (0..i64::from(config(40).cases)).filter(|case| case % 5 < 4) {
        let gate_walls = dungeon_core::model::GateWalls(1 + case as i32 % 3);
        let recipe = Recipe { min_loops: 3, shortcut_count: 1, gate_walls, ..random_recipe(case) };
        if let Ok(level) = generate(&recipe, case) {
            check(&level, &recipe, &mut tally);
            dug += 1;
        }
    }
    assert!(dug >= 16 && tally.typed_joints > 0 && tally.ways_out > 0, "{dug} {tally:?}");
}
