//! Patterns as people type them.

use dungeon_core::generate;
use dungeon_core::layout::{Layout, Prefab};
use dungeon_core::model::Edition;
use dungeon_core::template::{Template, prefab_templates, slot_templates};
use proptest::prelude::*;

use crate::properties::config;
use crate::recipes::*;
use crate::solver::assert_finishable_with_alcoves;

const CLEAN: &str = " #+#\n##.##\n+...+\n##+##";

fn recipe_of(template: Template) -> dungeon_core::Recipe {
    sized(
        Layout::Prefab(Prefab { templates: vec![template], max_rooms: 6, ..Prefab::default() }),
        40,
        40,
    )
}

fn fault(pattern: &str) -> String {
    error(recipe_of(Template { name: "Hall".into(), ..template(pattern) }))
}

#[test]
fn untidy_text_gives_the_same_level() {
    let expected = level(&recipe_of(template(CLEAN)), 1).fingerprint();
    for untidy in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  \t\n"),
        CLEAN.replace(' ', "\u{a0}"),
        format!("\u{feff}\n \n{CLEAN}\n\n\t"),
        format!("\n\t\t{}\n\t", CLEAN.replace('\n', "\n\t\t")),
        format!("\n    {}\n", CLEAN.replace('\n', "\n    ")),
        CLEAN.replace('\n', "\n\t"),
    ] {
        assert_eq!(level(&recipe_of(template(&untidy)), 1).fingerprint(), expected, "{untidy:?}");
    }
}

fn in_edition(edition: i32, pattern: &str) -> dungeon_core::Recipe {
    dungeon_core::Recipe { edition: Edition(edition), ..recipe_of(template(pattern)) }
}

const SPACED: &str = "# # + # #\n# . . . #\n# . . . #\n# # + # #";
const BESIDE_QUOTES: &str = "#######\n    +.....+\n    #.....#\n    ###+###";

#[test]
fn spaces_between_cells_and_blank_lines_between_rows_are_no_cells() {
    let wanted = level(&in_edition(3, &SPACED.replace(' ', "")), 1).fingerprint();
    for pattern in [
        SPACED.into(),
        SPACED.replace(' ', "  "),
        SPACED.replace(' ', "").replace('\n', "\r\r\n"),
        format!("\n\t{}", SPACED.replace('\n', "\n\n\t")),
    ] {
        let level = level(&in_edition(3, &pattern), 1);
        assert_eq!(level.fingerprint(), wanted, "{pattern:?}");
        assert_eq!(level.report.warnings, []);
    }
    assert!(error(in_edition(3, "# + #\n# . ?\n# # #")).contains("line 2, column 5: '?'"));
    assert!(
        error(in_edition(3, "# + #\n#  . #\n# # #")).contains("line 2, column 1: there are spaces")
    );
}

#[test]
fn a_first_row_out_of_line_is_refused() {
    for pattern in
        [BESIDE_QUOTES, "##+##\n #...#\n #####", "  ##+##\n#...#\n#####", "...\n  ...\n  .+."]
    {
        let error = error(in_edition(3, pattern));
        assert!(error.contains("line 1, column 1: this row is not in line"), "{pattern}: {error}");
    }
    // The remedy, a rounded top, and a top that is wider than the rest.
    for pattern in [&format!("\n{BESIDE_QUOTES}"), " #+#\n#...#\n#####", "###+###\n #...#\n #####"]
    {
        assert_eq!(template(pattern).validate(), Ok(()), "{pattern}");
    }
}

#[test]
fn old_editions_keep_a_misread_room_and_name_the_cause() {
    for edition in [1, 2] {
        for (pattern, width, cause) in
            [(SPACED, 9, "spaces between"), (BESIDE_QUOTES, 11, "quotes")]
        {
            let level = level(&in_edition(edition, pattern), 1);
            assert_eq!(level.map.templates[0].bounds().width, width);
            let warnings: Vec<String> =
                level.report.warnings.iter().map(|it| it.to_string()).collect();
            let names_it =
                |it: &String| it.starts_with("layout.templates[0].pattern") && it.contains(cause);
            assert!(warnings.iter().any(names_it), "{warnings:?}");
        }
        // With each character a cell, its doors open onto nothing, so it never gave a level.
        let [spaced, plain] = ["# # #\n+ . +\n# # #", "###\n+.+\n###"]
            .map(|pattern| level(&in_edition(edition, pattern), 1).fingerprint());
        assert_eq!(spaced, plain);
    }
}

#[test]
fn faults_name_the_template_line_and_column() {
    for (pattern, place) in [
        ("\n\t#+#\n\t#x#\n\t###", "line 3, column 3: 'x' (U+0078) is unknown"),
        ("#+##\n#.#+\n####", "line 2, column 4: this door opens onto nothing"),
        ("#+#+#\n#.#.#\n#####", "line 2, column 4: the floor is in two pieces"),
        ("#+###\n#.+##\n#.###\n#####", "line 2, column 3: this door does not lead outside"),
        ("#+#\n#.\t#\n###", "line 2, column 3: a tab"),
        ("#+##\n#@@#\n####", "line 2, column 3: this is a second @"),
        ("#+###\n#\u{2026}#\n#####", "line 2, column 2: '\u{2026}' (U+2026) is unknown"),
    ] {
        let (message, start) =
            (fault(pattern), format!("layout.templates[0] (\"Hall\").pattern, {place}"));
        assert!(message.starts_with(&start), "{message}");
    }
    for (pattern, words) in [
        (" \n", "is empty"),
        ("###", "has no floor"),
        ("...", "has no door"),
        (&".".repeat(129), "is 129 by 1"),
    ] {
        assert!(fault(pattern).contains(words), "{pattern}");
    }
}

#[test]
fn a_legend_makes_markers() {
    let with_legend = |symbol: &str| Template {
        legend: vec![(symbol.into(), "imp".into())],
        ..template("#+#\n+\u{e9}+\n#+#")
    };
    let level = level(&recipe_of(with_legend("\u{e9}")), 1);
    assert_eq!(level.map.marker_cells("imp").collect::<Vec<_>>(), level.map.anchors());
    assert!(error(recipe_of(with_legend("ab"))).contains("legend has the key \"ab\""));
    assert!(error(recipe_of(with_legend("#"))).contains("already use"));
}

#[test]
fn the_bundled_rooms_are_valid_and_many() {
    for templates in (1..=4).flat_map(|width| [prefab_templates(width), slot_templates(width)]) {
        assert!(templates.len() >= 12);
        templates
            .iter()
            .for_each(|template| assert_eq!(template.validate(), Ok(()), "{}", template.name));
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn any_text_is_refused_or_gives_a_sound_level(
        pattern in prop_oneof![r"[#.+ \t\r\n@H\u{a0}\u{feff}é]{0,30}", r"([# +][.]{1,3}[#+.]? ?\n){1,4}[ #]?[#+]{0,2}", ".{0,20}"],
        rotations in 0..8,
        allow_mirror: bool,
        seed: i64,
    ) {
        match generate(&recipe_of(Template { rotations, allow_mirror, ..template(&pattern) }), seed) {
            Ok(level) => assert_finishable_with_alcoves(&level, level.map.alcove_cells().count()),
            Err(error) => prop_assert!(error.to_string().starts_with("layout.templates[0].pattern"), "{}", error),
        }
    }
}
