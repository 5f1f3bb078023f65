//! Spent keys, switches and doors with several conditions, against the player of `puzzle.rs`.

use std::collections::HashMap;
use std::sync::Arc;

use dungeon_core::flow::Flow;
use dungeon_core::layout::{FlowLayout, Layout};
use dungeon_core::model::Edition;
use dungeon_core::model::tags::Tag;
use dungeon_core::passes::check::check;
use dungeon_core::rng::Stream;
use dungeon_core::{Dungeon, Recipe, Request};

use crate::properties::config;
use crate::puzzle::{Gate, Puzzle, Thing, Verdict};
use crate::recipes::*;
use crate::together::random_recipe;

/// Two kept keys, a spent one, two switches, and a kept key that is carried in.
const NAMES: [&str; 6] = ["red", "blue", "small", "tide", "moon", "bomb"];
const SMALL: usize = 2;
const BOMB: usize = 5;

/// A tree of rooms with up to three more links, which may still be too tangled to lie flat.
pub fn random_puzzle(rng: &mut Stream) -> Puzzle {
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

pub fn proof_of(puzzle: &Puzzle) -> Result<Flow, String> {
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

pub fn recipe_of(flow: Flow) -> Recipe {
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
fn gates_hold_with_any_body_movement_features_rules_floors_and_edition() {
    let mut rng = Stream::new(3);
    let cases = config(60).cases;
    let mut made = 0;
    for seed in 0..i64::from(cases) {
        let (puzzle, flow) = std::iter::repeat_with(|| random_puzzle(&mut rng))
            .filter(|puzzle| puzzle.things.iter().any(|thing| thing.name >= SMALL))
            .find_map(|puzzle| proof_of(&puzzle).ok().map(|flow| (puzzle, flow)))
            .unwrap();
        let mut recipe = Recipe { width: 80, height: 80, ..random_recipe("flow", &mut rng) };
        let Layout::Flow(layout) = &mut recipe.layout else { unreachable!() };
        layout.flow = Arc::new(flow);
        let case = format!(
            "seed {seed}, {:?}, {:?}\n{}",
            recipe.edition,
            recipe.movement,
            text_of(&puzzle)
        );
        let request =
            Request { seed, floor_index: (recipe.floor_count / 2).into(), ..Request::default() };
        let level = match recipe.clone().plan().unwrap().generate(request) {
            Ok(level) => level,
            Err(error) => {
                println!("{error} {case}");
                continue;
            }
        };
        made += 1;
        // The check has played it with the whole body. The tests' player is one cell wide.
        let mut narrowed = (*level).clone();
        narrowed.movement.clearance = 1;
        let narrowed = Dungeon::new(narrowed, level.report.clone());
        let on_grid = Puzzle::on_grid(&narrowed);
        assert!(level.is_playable() && on_grid.verdict() == Verdict::Sound, "{case}");
        let is_gate = |it: &&Gate| {
            it.is_one_way
                || it.is_secret
                || it.spends.is_some()
                || it.needs.len() + it.needs_off.len() > 0
        };
        assert_eq!(on_grid.gates.len(), puzzle.gates.iter().filter(is_gate).count(), "{case}");
        assert!(level.key_cells().all(|cell| level.map.is_walkable(cell)), "{case}");
        assert_eq!(level.walkthrough().last(), Some(&level.roles.boss_room), "{case}");
        assert!(level.roles.play_steps.iter().all(|&steps| steps >= 0), "{case}");
        if recipe.edition == Edition::NEWEST {
            let path = level.main_path();
            assert_eq!(
                on_grid.steps_on_grid(&narrowed, Some(&path)),
                Some(path.len() - 1),
                "{case}"
            );
        }
    }
    assert!(made * 100 >= cases * 97, "{made} of {cases}");
}

#[test]
fn a_side_room_comes_after_all_that_opens_the_way_to_it() {
    let start =
        "entrance --- hub --- a[x3] --- first --- b[x3] --- last ---|gold| boss; last[key gold]";
    for (side, earlier, later) in [
        ("hub ---|gold| side", "last", None),
        ("first[switch s]; hub ---|s| side", "first", Some("last")),
        ("first[key k]; hub ---|k, gold| side", "last", None),
        ("first[key k]; hub ---|k| side; hub ---|gold| side", "first", Some("last")),
        ("hub ---|gold| side --- first", "first", None),
        ("first[key k]; last[key k]; hub ---|spend k| c ---|spend k| side", "last", None),
        ("first[key k]; hub ---|k| c[key j]; entrance ---|j| side", "c", Some("last")),
    ] {
        for seed in 0..5 {
            let level = level(&flow(&format!("{start}; {side}"), 90), seed);
            let steps = |name| level.roles.play_steps[level.rooms_tagged(name).next().unwrap()];
            if level.walkthrough().contains(&level.rooms_tagged("side").next().unwrap()) {
                continue;
            }
            assert!(steps(earlier) < steps("side"), "{side}, seed {seed}");
            assert!(later.is_none_or(|later| steps("side") < steps(later)), "{side}, seed {seed}");
        }
    }
}

#[test]
fn a_room_has_as_many_spent_keys_as_one_label_names() {
    let key_count = |text: &str| level(&flow(text, 50), 1).key_cells().count();
    let doors = "entrance ---|spend k| a ---|spend k| boss";
    assert_eq!(key_count(&format!("entrance[key k, key k]; {doors}")), 2);
    assert_eq!(key_count(&format!("entrance[key k, key k]; entrance[key k, key k]; {doors}")), 2);
    assert_eq!(key_count("entrance[key k, key k] ---|k| boss"), 1);
}

#[test]
fn the_text_of_a_level_reads_back_with_odd_names() {
    for (room, tags) in [
        ("a[\"2nd hall, Hall (big), x;y\", x2]", &["a", "2nd hall", "Hall (big)", "x;y"][..]),
        ("a[`code`, x2]", &["a", "`code`"]),
        ("a[-dash, switch, \u{5e83}\u{9593}, x2]", &["a", "-dash", "switch", "\u{5e83}\u{9593}"]),
        ("end[x2]", &["end"]),
        ("2nd[x2]", &["2nd"]),
        // No label can hold these names as tags.
        ("x3[x2]", &[]),
        ("key[x2]", &[]),
        ("Size[x2]", &[]),
        ("9[x2]", &[]),
    ] {
        let text = format!("entrance[key `k`] --- {room} ---|`k`| boss");
        let written = level(&flow(&text, 50), 1).map.flow.clone().unwrap();
        let again = Flow::new(&written).unwrap_or_else(|error| panic!("{error}\n{written}"));
        let rooms = &again.charts()[0].rooms;
        assert!(rooms.len() == 4 && rooms[2].run.is_none(), "{written}");
        assert_eq!(
            rooms[2].tags.concat(),
            tags.iter().map(|&tag| tag.into()).collect::<Vec<Tag>>()
        );
    }
}

#[test]
fn a_dozen_spent_keys_among_many_doors_are_proved_and_checked() {
    // 4,096 states, in each of which the player roams some twenty zones.
    let mut text = String::from("entrance --- hall0");
    for index in 0..12 {
        text += &format!("\nhall{index}[key small] -.-|bomb| hall{}", index + 1);
        text += &format!("\nhall{index} ---|spend small| nook{index}");
    }
    let flow = Flow::carrying(&format!("{text}\nhall12 --- boss"), &["bomb".into()]).unwrap();
    assert!(level(&Recipe { width: 120, height: 120, ..recipe_of(flow) }, 1).is_playable());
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
        ("entrance[key a, key b] ---|a b| boss", "as in ---|a, b|"),
        ("entrance[key a, key b] ---|a or b| boss", "one link for \"a\" and another"),
        ("entrance[key gold] ---|key gold| boss", "write |gold| for a door"),
        ("entrance[key small] ---|use small| boss", "|spend small| for one that uses one up"),
        ("entrance[key small] ---|spend 2 small| boss", "|spend small| for one that uses one up"),
        ("entrance[key big_bomb] ---|Big Bomb| boss", "write \"big_bomb\" as it is spelt"),
        ("entrance[switch tide] ---|not tide| boss", "|!tide| while off"),
        ("entrance[switch tide] ---|tide=on| boss", "write |tide| for a door that is open"),
        ("entrance[lever tide] ---|tide| boss", "or [switch tide]"),
        ("entrance[switch !tide] ---|tide| boss", "A switch starts off"),
        ("entrance[key spend small] ---|spend small| boss", "write [key small] here"),
        ("entrance[key small x2] ---|spend small| boss", "[key small, key small] for two keys"),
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
            chart.rooms[0].switches.is_empty() && chart.warnings[0].contains("his edition"),
            "{text}"
        );
    }
}
