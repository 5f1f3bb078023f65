//! What a running game keeps of a level, against rules that are written out again here.

use std::collections::HashSet;

use dungeon_core::Dungeon;
use dungeon_core::dungeon::{Body, CellPoint, DoorState, PlayState, SavedFloor, Touch, Toucher};
use dungeon_core::grid::{Direction, Pos};
use dungeon_core::rng::Stream;

use crate::gated_flows::{proof_of, random_puzzle, recipe_of};
use crate::properties::config;
use crate::puzzle::{Gate, Puzzle};
use crate::recipes::*;

/// For each name: the keys in hand, or 1 for a switch that is on.
struct Pockets {
    counts: Vec<usize>,
    taken: HashSet<usize>,
    paid: HashSet<usize>,
}

impl Pockets {
    fn use_thing(&mut self, puzzle: &Puzzle, index: usize) -> bool {
        let thing = &puzzle.things[index];
        if thing.is_switch {
            self.counts[thing.name] ^= 1;
        } else if self.taken.insert(index) {
            self.counts[thing.name] += 1;
        } else {
            return false;
        }
        true
    }

    fn pass(&mut self, gate: &Gate, index: usize, is_behind: bool) -> bool {
        if (gate.is_one_way && is_behind)
            || gate.needs.iter().any(|&name| self.counts[name] == 0)
            || gate.needs_off.iter().any(|&name| self.counts[name] > 0)
        {
            return false;
        }
        if let Some(name) = gate.spends.filter(|_| !self.paid.contains(&index)) {
            if self.counts[name] == 0 {
                return false;
            }
            self.counts[name] -= 1;
            self.paid.insert(index);
        }
        true
    }
}

fn can_pass(state: &PlayState, level: &Dungeon, gate: usize, is_behind: bool) -> bool {
    match state.door_state(level, gate) {
        DoorState::Open => true,
        DoorState::OneWay => !is_behind,
        DoorState::Shut | DoorState::Barred => false,
    }
}

/// Returns the state and the player's cell after some random deeds, legal or not.
fn play_at_random(level: &Dungeon, rng: &mut Stream, tally: &mut [usize; 2]) -> (PlayState, Pos) {
    let puzzle = Puzzle::on_grid(level);
    let counts = level.locks.iter().map(|lock| lock.carried).collect();
    let mut pockets = Pockets { counts, taken: HashSet::new(), paid: HashSet::new() };
    let mut state = PlayState::default();
    let mut place = 0;
    let mut cell = level.roles.entrance_cell;
    for _ in 0..rng.range(0, 200) {
        // The game is over at the boss, so the proof says nothing of what comes after.
        if place == puzzle.goal {
            break;
        }
        let index = rng.below(puzzle.things.len() + puzzle.gates.len());
        if let Some(thing) = puzzle.things.get(index) {
            if thing.place == place {
                assert_eq!(state.use_key(level, index), pockets.use_thing(&puzzle, index));
            }
            continue;
        }
        let index = index - puzzle.things.len();
        let gate = &puzzle.gates[index];
        if gate.from != place && gate.to != place {
            continue;
        }
        let is_behind = gate.from != place;
        state.unlock(level, index, is_behind);
        let passes = pockets.pass(gate, index, is_behind);
        assert_eq!(can_pass(&state, level, index, is_behind), passes, "gate {index}");
        tally[usize::from(passes)] += 1;
        for (lock, &count) in pockets.counts.iter().enumerate() {
            assert_eq!(state.key_count(level, lock) + usize::from(state.is_switch_on(lock)), count);
        }
        if passes && rng.below(4) > 0 {
            let door = level.door(index);
            place = gate.from + gate.to - place;
            cell = door.cells[0].step(if is_behind { door.facing.opposite() } else { door.facing });
        }
    }
    (state, cell)
}

/// Whether the doors, as they stand, let the player walk from one cell to another.
fn can_walk(state: &PlayState, level: &Dungeon, from: Pos, to: Pos) -> bool {
    let mut seen = HashSet::from([from]);
    let mut pending = vec![from];
    while let Some(cell) = pending.pop() {
        for way in Direction::ALL {
            let next = cell.step(way);
            let is_free = level.gate_at(next).is_none_or(|gate| {
                can_pass(state, level, gate, level.door(gate).facing == way.opposite())
            });
            if level.map.is_walkable(next) && is_free && seen.insert(next) {
                pending.push(next);
            }
        }
    }
    seen.contains(&to)
}

fn follow_hints_to_the_boss(level: &Dungeon, mut state: PlayState, mut cell: Pos) {
    for _ in 0..100 {
        let goal = state.next_goal(level, cell).expect("a proved level has no dead end");
        assert!(can_walk(&state, level, cell, goal), "{cell} to {goal}");
        cell = goal;
        if cell == level.roles.boss_cell {
            return;
        }
        let mut has_acted = false;
        for way in Direction::ALL {
            if let Some(gate) = level.gate_at(cell.step(way)) {
                has_acted |= state.unlock(level, gate, level.door(gate).facing == way.opposite());
            }
        }
        assert!(has_acted || level.key_at(cell).is_some_and(|key| state.use_key(level, key)));
    }
    panic!("the hints go round in a circle");
}

#[test]
fn random_play_obeys_the_rules_survives_a_save_and_can_be_finished() {
    let mut rng = Stream::new(3);
    let mut tally = [0; 2];
    for seed in 0..config(400).cases {
        let Ok(flow) = proof_of(&random_puzzle(&mut rng)) else { continue };
        let level = level(&recipe_of(flow), seed.into());
        if level.map.gates.is_empty() {
            continue;
        }
        for _ in 0..3 {
            let (state, cell) = play_at_random(&level, &mut rng, &mut tally);
            let saved = [SavedFloor::new(&level, state.clone())];
            assert_eq!(SavedFloor::decode(&SavedFloor::encode(&saved), &[&level]).unwrap(), saved);
            follow_hints_to_the_boss(&level, state, cell);
        }
    }
    assert!(tally.iter().all(|&count| count > 300), "refused and passed: {tally:?}");
}

const PANTRY: &str =
    "entrance[key small, switch tide] ---|spend small| boss; entrance ---|tide| pantry";

#[test]
fn a_state_that_is_damaged_or_of_another_level_is_refused() {
    let own = level(&flow(PANTRY, 50), 1);
    let mut state = PlayState::default();
    state.use_key(&own, 0);
    let text = SavedFloor::encode(&[SavedFloor::new(&own, state.clone())]);
    let error =
        |text: &str, level: &Dungeon| SavedFloor::decode(text, &[level]).unwrap_err().to_string();
    for end in 0..text.len() {
        assert!(error(&text[..end], &own).contains("damaged"), "cut at {end}");
        let mut changed = text.clone().into_bytes();
        changed[end] = if changed[end] == b'0' { b'f' } else { b'0' };
        // A few bits of a zlib stream are padding, and carry nothing.
        if let Ok(floors) = SavedFloor::decode(str::from_utf8(&changed).unwrap(), &[&own]) {
            assert_eq!(floors[0].state, state);
        }
    }
    assert!(error(&text, &level(&flow(PANTRY, 50), 2)).contains("state is of seed 1"));
    assert!(error(&text, &level(&flow(PANTRY, 51), 1)).contains("another level"));
    assert!(error(&format!("02{}", &text[2..]), &own).contains("has version 2"));
    // Its checksum and its fingerprint are right, but it names a room that the level lacks.
    state.shut_room(99, true);
    assert!(
        error(&SavedFloor::encode(&[SavedFloor::new(&own, state)]), &own).contains("another level")
    );
}

fn body_at(cell: Pos, way: Direction, ahead: f32) -> Body {
    let offset = [way.offset().x as f32 * ahead, way.offset().y as f32 * ahead];
    Body { at: CellPoint { cell, offset }, radius: 0.45 }
}

#[test]
fn a_door_is_touched_by_who_walks_at_it_and_a_switch_once_for_each_visit() {
    let level = level(&flow(PANTRY, 50), 1);
    let door = level.door(0);
    let before = door.cells[0].step(door.facing.opposite());
    let mut toucher = Toucher::default();
    let aside = door.facing.turned(1);
    toucher.move_to(&level, body_at(before.step(aside.opposite()), aside, 0.4));
    for ahead in [-0.4, -0.2, 0.0] {
        assert_eq!(toucher.move_to(&level, body_at(before, aside, ahead)), []);
    }
    for is_new in [true, false] {
        let touches = toucher.move_to(&level, body_at(before, door.facing, 0.1));
        assert_eq!(touches, [Touch::Gate { gate: 0, is_behind: false, is_new }]);
    }

    let (index, switch) =
        level.keys().enumerate().find(|(_, it)| level.is_switch(it.lock)).unwrap();
    let way =
        Direction::ALL.into_iter().find(|&it| level.map.is_walkable(switch.cell.step(it))).unwrap();
    let mut toucher = Toucher::default();
    let mut flips_at = |cell: Pos, ahead: f32| {
        toucher.move_to(&level, body_at(cell, way, ahead)).contains(&Touch::Key(index))
    };
    let beside = switch.cell.step(way);
    let walk =
        [(switch.cell, 0.0), (beside, -0.3), (switch.cell, 0.4), (beside, 0.0), (switch.cell, 0.4)];
    assert_eq!(walk.map(|(cell, ahead)| flips_at(cell, ahead)), [false, false, false, false, true]);
}

#[test]
fn every_lock_has_a_colour_of_its_own_and_a_colours_name_gets_it() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "red", "yellow", "gold"];
    let mut text = format!("entrance ---|{}| boss", names.join(", "));
    for keys in names.chunks(4) {
        text += &format!("; entrance --- room_{}[key {}]", keys[0], keys.join(", key "));
    }
    let level = level(&flow(&text, 60), 1);
    let colours: HashSet<_> = (0..names.len()).map(|lock| level.lock_colour(lock)).collect();
    assert_eq!(colours.len(), names.len());
    let red = level.locks.iter().position(|lock| lock.name.as_deref() == Some("red")).unwrap();
    assert_eq!(level.lock_colour(red), [240, 72, 79, 255]);
}
