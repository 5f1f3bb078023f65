//! Flows as people type and paste them, and what each kind of bad flow is told.

use dungeon_core::flow::Flow;
use proptest::prelude::*;

use crate::properties::config;
use crate::recipes::{flow, level};

const CLEAN: &str = "entrance --- hall[fight, x2-4] --- hub[size 9-12]
hub --- shop[50%]
hub --- guard[fight] --- armoury[treasure, key gold]
armoury --> entrance
hub ---|gold| boss
hub -.- vault[treasure]";

#[test]
fn pasted_text_gives_the_level_of_clean_text() {
    let pasted = [
        format!("# Temple\n\n```mermaid\nflowchart LR\n{CLEAN}\n```\nThe end --- of it."),
        format!("graph TD;{};", CLEAN.replace('\n', "; ")),
        format!("\u{feff}{}\r\n", CLEAN.replace('\n', "\r\n")),
        format!(
            "---\ntitle: Temple\n---\nflowchart TB\n\t{}",
            CLEAN.replace('\n', " %% a note\n    ")
        ),
        format!("{CLEAN}\nstyle boss fill:#f00\nclassDef hot stroke:#f66"),
        CLEAN.replace(" -", "-").replace("- ", "-").replace("> ", ">").replace(", ", ","),
        CLEAN.replace(' ', " \u{a0} "),
        CLEAN.replace('[', "\u{ff3b}").replace(']', "\u{ff3d}").replace(',', "\u{ff0c}"),
        CLEAN.replace('[', "[\"").replace(']', "\"]"),
        CLEAN.replace("---|gold|", "-- gold ---"),
    ];
    for text in pasted {
        for seed in 1..4 {
            let [found, wanted] = [&text, CLEAN].map(|it| level(&flow(it, 70), seed).fingerprint());
            assert_eq!(found, wanted, "{text}");
        }
    }
}

#[test]
fn names_may_be_in_any_script() {
    let level = level(&flow("entrance --- 商店[key золото] ---|золото| कक्ष --- boss", 50), 1);
    assert_eq!(level.rooms_tagged("商店").count() + level.rooms_tagged("कक्ष").count(), 2);
    assert_eq!(level.locks[0].name.as_deref(), Some("золото"));
}

#[test]
fn a_bad_flow_is_told_where_and_why() {
    let chain: String = (0..200).map(|room| format!("r{room} --- ")).collect();
    let cases = [
        ("entrance - boss", "line 1, column 10: expected a link"),
        ("entrance \u{2014} boss", "a word processor"),
        ("entrance --- great hall --- boss", "column 20: expected a link"),
        ("\nentrance --- a[x2 --- boss", "line 2, column 15: the brackets after \"a\""),
        ("entrance --- a[fight, x2, 150%] --- boss", "column 27: write the share"),
        ("entrance --- hall", "no room named \"boss\""),
        (
            "entrance --- boss\n a --- b",
            "line 2, column 2: no link leads from \"entrance\" to \"a\" and \"b\"",
        ),
        ("entrance & a & b --- boss & c & d", "cannot lie flat"),
        ("entrance ---|gold| boss", "column 10: no room has the key"),
        ("entrance ---|gold| a[key gold] --- boss", "\"gold\" in \"a\" lies behind its own lock"),
        (
            "entrance --- boss\nentrance --> pit",
            "line 2, column 10: a player can be stranded: go through the one-way door from \"entrance\" to \"pit\", and no way leads on",
        ),
        (
            "a[key k] --- entrance --> b ---|k| boss",
            "and the lock \"k\" between \"b\" and \"boss\" can never be opened",
        ),
        ("entrance -.- boss", "needs the secret way between \"entrance\" and \"boss\""),
        ("a[50%, key k] --- entrance ---|k| boss", "on seeds without \"a\", no room has the key"),
        ("entrance --- a[x2] --- boss\na --- b", "line 2, column 3: \"a\" is a run"),
        (&format!("entrance --- {chain}boss"), "at most 200 rooms"),
        (&" ".repeat(70_000), "keep it within 65536"),
        ("%% nothing", "flow is empty"),
    ];
    for (text, wanted) in cases {
        let error = Flow::new(text).unwrap_err().to_string();
        assert!(error.contains(wanted), "{text}: {error}");
    }
}

#[test]
fn a_lock_that_can_be_walked_round_is_a_warning() {
    let level = level(&flow("entrance[key k] ---|k| boss --- a --- entrance", 50), 1);
    let warnings: Vec<String> = level.report.warnings.iter().map(|it| it.to_string()).collect();
    assert!(
        matches!(&warnings[..], [only] if only.contains("can be walked round")),
        "{warnings:?}"
    );
}

fn soup() -> impl Strategy<Value = String> {
    let words = "entrance|boss|a|b|é|[|]|(|)|,|/|x2|x0-3|99999999999|50%|key |size |---|-->|-.-|--|<|&|;|\n|\r|%%|```|graph|:::|\"|@{|label: |'|}|%%{|~~~|-.|==|>|o|subgraph |end|<br>|direction TB|accDescr {| ";
    let mut words: Vec<&str> = words.split('|').collect();
    words.push("|");
    let word = prop_oneof![9 => prop::sample::select(words).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(word, 0..12).prop_map(|words| words.concat())
}

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn any_text_is_read_or_refused_by_name(soup in soup(), at in 0..CLEAN.len()) {
        for text in [soup.clone(), format!("{}{soup}{}", &CLEAN[..at], &CLEAN[at..])] {
            let today = Flow::new(&text);
            if let Err(error) = &today {
                prop_assert!(error.to_string().starts_with("flow"), "{error}");
            }
            // Another reading than today's is never silent.
            let kept = Flow::keeping_misreadings(&text, &[]);
            if kept != today {
                let warnings = &kept.as_ref().expect("only a sound flow is kept").charts()[0].warnings;
                prop_assert!(warnings.iter().any(|it| it.to_lowercase().contains("this edition")), "{text}");
            }
        }
    }
}
