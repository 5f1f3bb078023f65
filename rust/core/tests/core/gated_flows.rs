//! Spent keys, switches and doors with several conditions, against the player of `puzzle.rs`.

use std::collections::HashMap;
use std::sync::Arc;

use dungeon_core::Recipe;
use dungeon_core::flow::Flow;
use dungeon_core::layout::{FlowLayout, Layout};
use dungeon_core::model::tags::Tag;
use dungeon_core::passes::check::check;
use dungeon_core::rng::Stream;

use crate::properties::config;
use crate::puzzle::{Gate, Puzzle, Thing, Verdict};
use crate::recipes::*;

/// Two kept keys, a spent one, two switches, and a kept key that is carried in.
const NAMES: [&str; 6] = ["red", "blue", "small", "tide", "moon", "bomb"];
const SMALL: usize = 2;
const BOMB: usize = 5;

/// A tree of rooms with up to three more links, which may still be too tangled to lie flat.
fn random_puzzle(rng: &mut Stream) -> Puzzle {
    let place_count = rng.range(3, 9) as usize;
    let mut puzzle = Puzzle { place_count, goal: place_count - 1, ..Puzzle::default() };
    let mut pairs: Vec<_> =
        (1..place_count).map(|to| (to - 1 - rng.below(to.min(3)), to)).collect();
    for _ in 0..rng.range(0, 3) {
        let (from, to) = (rng.below(place_count), rng.below(place_count));
        if from != to && !pairs.contains(&(from, to)) && !pairs.contains(&(to, from)) {
            pairs.push((from, to));
        }
    }
    for (from, to) in pairs {
        let mut gate = Gate { from, to, ..Gate::default() };
        gate.is_one_way = rng.below(7) == 0;
        gate.is_secret = rng.below(8) == 0;
        for _ in 0..[0, 0, 0, 1, 1, 2][rng.below(6)] {
            let name = [0, 1, SMALL, SMALL, SMALL, SMALL, 3, 3, 4, BOMB][rng.below(10)];
            if name == SMALL {
                gate.spends = Some(name);
            } else if gate.needs.contains(&name) || gate.needs_off.contains(&name) {
                continue;
            } else if [3, 4].contains(&name) && rng.coin() {
                gate.needs_off.push(name);
            } else {
                gate.needs.push(name);
            }
            add_thing(&mut puzzle, name, from, rng);
        }
        puzzle.gates.push(gate);
    }
    puzzle
}

/// Mostly before the gate that wants it.
fn add_thing(puzzle: &mut Puzzle, name: usize, before: usize, rng: &mut Stream) {
    let place =
        if rng.below(4) == 0 { rng.below(puzzle.place_count) } else { rng.below(before + 1) };
    let mut twins = puzzle.things.iter().filter(|it| it.name == name);
    if name == BOMB || (name == SMALL && rng.below(8) == 0) {
        puzzle.carried.push(name);
    } else if !twins.any(|it| name < SMALL || it.place == place) {
        puzzle.things.push(Thing { name, place, is_switch: name > SMALL });
    }
}

fn text_of(puzzle: &Puzzle) -> String {
    let name = |place: usize| match place {
        0 => "entrance".into(),
        _ if place == puzzle.goal => "boss".into(),
        _ => format!("r{place}"),
    };
    let mut lines = Vec::new();
    for gate in &puzzle.gates {
        let mut label: Vec<String> = gate.needs.iter().map(|&it| NAMES[it].into()).collect();
        label.extend(gate.needs_off.iter().map(|&it| format!("!{}", NAMES[it])));
        label.extend(gate.spends.map(|it| format!("spend {}", NAMES[it])));
        let label =
            if label.is_empty() { String::new() } else { format!("|{}|", label.join(", ")) };
        let line =
            [["---", "-->"], ["-.-", "-.->"]][gate.is_secret as usize][gate.is_one_way as usize];
        lines.push(format!("{} {line}{label} {}", name(gate.from), name(gate.to)));
    }
    for thing in &puzzle.things {
        let word = if thing.is_switch { "switch" } else { "key" };
        lines.push(format!("{}[{word} {}]", name(thing.place), NAMES[thing.name]));
    }
    lines.join("\n")
}

fn proof_of(puzzle: &Puzzle) -> Result<Flow, String> {
    let carried: Vec<Tag> = puzzle.carried.iter().map(|&it| NAMES[it].into()).collect();
    Flow::carrying(&text_of(puzzle), &carried).map_err(|error| error.to_string())
}

#[test]
fn the_proof_and_the_player_agree_and_the_story_is_the_shortest() {
    let mut rng = Stream::new(1);
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for _ in 0..config(10_000).cases {
        let puzzle = random_puzzle(&mut rng);
        let error = proof_of(&puzzle).err().unwrap_or_default();
        if error.contains("cannot lie flat") {
            continue;
        }
        let is_story = error.contains("can be stranded");
        let (kind, agrees) = match puzzle.verdict() {
            Verdict::Sound => ("sound", error.is_empty()),
            Verdict::NeedsASecret => ("secret", error.contains("needs the secret way")),
            Verdict::PlaceOutOfReach => ("lost", !error.is_empty() && !is_story),
            Verdict::Softlock { actions } => {
                let verbs = ["take the", "flip the", "spend \"", "go through"];
                let told: usize = verbs.iter().map(|verb| error.matches(verb).count()).sum();
                let kind = if error.contains("add a way back") { "dropped" } else { "wasted" };
                (kind, is_story && told == actions)
            }
        };
        assert!(
            agrees,
            "{:?}: {error}\n{}\n{:?}",
            puzzle.verdict(),
            text_of(&puzzle),
            puzzle.carried
        );
        *counts.entry(kind).or_default() += 1;
    }
    println!("{counts:?}");
    assert!(counts.len() == 5 && counts.values().all(|&count| count > 50), "{counts:?}");
}

fn recipe_of(flow: Flow) -> Recipe {
    sized(Layout::Flow(FlowLayout::new(Arc::new(flow))), 70, 70)
}

#[test]
fn a_proved_flow_is_sound_on_the_grid_and_its_main_path_is_a_shortest_play() {
    let mut rng = Stream::new(2);
    let mut played = 0;
    for seed in 0..500 {
        let puzzle = random_puzzle(&mut rng);
        let Ok(flow) = proof_of(&puzzle) else { continue };
        let level = level(&recipe_of(flow), seed);
        let case = format!("seed {seed}\n{}", text_of(&puzzle));
        let on_grid = Puzzle::on_grid(&level);
        assert!(level.is_playable() && on_grid.verdict() == Verdict::Sound, "{case}");
        let path = level.main_path();
        assert_eq!(on_grid.steps_on_grid(&level, Some(&path)), Some(path.len() - 1), "{case}");
        assert_eq!(on_grid.steps_on_grid(&level, None), Some(path.len() - 1), "{case}");

        // Its own text is the same flow again.
        let carried: Vec<Tag> = puzzle.carried.iter().map(|&it| NAMES[it].into()).collect();
        let again = Flow::carrying(level.map.flow.as_ref().unwrap(), &carried).unwrap();
        let again = crate::recipes::level(&recipe_of(again), seed);
        let sorted_lines = |text: &str| {
            let words = text.split(|it: char| " []|,\n".contains(it)).map(String::from);
            let mut words: Vec<String> = words.collect();
            words.sort();
            words
        };
        assert_eq!(
            sorted_lines(again.map.flow.as_ref().unwrap()),
            sorted_lines(level.map.flow.as_ref().unwrap())
        );
        assert_eq!(again.map.gates.len(), level.map.gates.len(), "{case}");
        played += 1;
    }
    assert!(played > 100, "{played}");
}

#[test]
fn the_check_finds_a_key_that_is_one_short() {
    let text = "entrance[key small] --- hall[key small] ---|spend small| boss; hall ---|spend small| pantry";
    let mut short = (*level(&flow(text, 60), 1)).clone();
    assert_eq!(check(&short).problems, []);
    short.locks[0].keys.pop();
    let problems = check(&short).problems;
    assert!(problems[0].to_string().contains("can use up a key"), "{problems:?}");
}

#[test]
fn a_softlock_is_told_as_a_story() {
    let text = "entrance[key red] --- hall[key small]\nhall ---|spend small| pantry\nhall ---|spend small| boss";
    assert_eq!(
        Flow::new(text).unwrap_err().to_string(),
        "flow, line 2, column 6: a player can be stranded: take the key \"small\" in \"hall\", spend \
         \"small\" on the door from \"hall\" to \"pantry\", and the lock \"small\" between \"hall\" and \
         \"boss\" can never be opened; add a [key small] that can still be reached, or open a door."
    );
}

#[test]
fn conditions_that_make_no_sense_are_refused_with_a_remedy() {
    for (text, wanted) in [
        ("entrance[key k] ---|!k| boss", "only a switch can be off"),
        ("entrance[switch s] ---|spend s| boss", "is not used up; write |s|"),
        ("entrance[key k] ---|spend k| a ---|k| boss", "write |spend k| here too"),
        ("entrance[key k, switch k] ---|k| boss", "both a key and a switch"),
        ("entrance[key k] --- a[key k] ---|k| boss", "as in ---|spend k|"),
        ("entrance[switch s] ---|s, !s| boss", "asks for \"s\" twice"),
        ("entrance[key a, key b] ---|spend a, spend b| boss", "uses up one key"),
        ("entrance[key a, key b] ---|a and b| boss", "put commas between"),
        ("entrance ---|!tide| boss", "give one [switch tide]"),
        ("entrance ---|!| boss", "after the !"),
        ("entrance[fight switch s] ---|s| boss", "put commas between details"),
        ("entrance[key k] ---|spend k| a ---|spend k| boss", "no play opens the door"),
        ("entrance ---|s| a[switch s] --- boss", "the switch \"s\" in \"a\" lies behind its own"),
    ] {
        let error = Flow::new(text).unwrap_err().to_string();
        assert!(error.contains(wanted), "{text}: {error}");
    }
}

#[test]
fn conditions_are_read_as_people_type_them() {
    let text = |label: &str| {
        let text = format!("entrance[key k, Switch: s] --- a[key red] ---|{label}| boss");
        Flow::new(&text).unwrap().charts()[0].to_text()
    };
    for label in
        ["Spend k,! s,red", " \"spend:  k, !s, red,\" ", "SPEND\u{a0}k\u{ff0c}\u{ff01}s\u{3001}red"]
    {
        assert_eq!(text(label), text("spend k, !s, red"));
    }
}

#[test]
fn a_flow_with_too_many_states_is_refused() {
    let mut text = String::from("entrance --- hall0");
    for index in 0..20 {
        text += &format!("\nhall{index}[switch s{index}] --- hall{}", index + 1);
        text += &format!("\nhall{index} ---|s{index}| nook{index}");
    }
    let error = Flow::new(&format!("{text}\nhall20 --- boss")).unwrap_err().to_string();
    assert!(error.contains("the limit is 65536 states"), "{error}");
}

#[test]
fn the_old_editions_keep_their_reading_of_the_new_words() {
    for text in [
        "entrance[switch room] --- boss",
        "entrance[key spend it] ---|spend it| boss",
        "entrance[key !k] ---|!k| boss",
    ] {
        let kept = Flow::keeping_misreadings(text, &[]).unwrap();
        let chart = &kept.charts()[0];
        assert!(
            chart.rooms[0].switches.is_empty() && chart.warnings[0].contains("this edition"),
            "{text}"
        );
    }
}
