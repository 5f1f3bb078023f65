//! What `docs/guarantees.md` and `docs/character.md` promise of edition 3 alone. `together.rs` asks
//! it of its random levels, beside what all editions promise.

use std::collections::{HashSet, VecDeque};

use dungeon_core::analysis::room_filter::Where;
use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::Layout;
use dungeon_core::model::{Door, Movement};
use dungeon_core::passes::features::Form;
use dungeon_core::passes::room_rules::RoomDoor;
use dungeon_core::{Dungeon, Recipe};

use crate::explorer::Rules;
use crate::solver::{Cells, body, floor_cells, open_cells, walk};

/// The fewest steps from one cell to another, for a player who finds no secret. They start with
/// `keys`, take each one that they step on, and never enter the door that is `shut`.
fn fewest_steps(
    level: &Dungeon,
    from: Pos,
    to: Pos,
    keys: u64,
    shut: Option<&Door>,
) -> Option<i32> {
    let mut rules = Rules::new(level, false);
    for cell in shut.iter().flat_map(|door| &door.cells) {
        rules.open.remove(cell);
    }
    let mut seen = HashSet::from([(from, keys)]);
    let mut queue = VecDeque::from([(from, keys, 0)]);
    while let Some((at, keys, steps)) = queue.pop_front() {
        if at == to {
            return Some(steps);
        }
        let keys = keys | keys_at(level, at);
        for next in rules.steps(at, keys) {
            if seen.insert((next, keys)) {
                queue.push_back((next, keys, steps + 1));
            }
        }
    }
    None
}

fn keys_at(level: &Dungeon, cell: Pos) -> u64 {
    (0..level.locks.len())
        .filter(|&lock| level.locks[lock].keys[0] == cell)
        .map(|lock| 1 << lock)
        .sum()
}

pub fn assert_main_path_is_legal(level: &Dungeon) {
    let path = level.main_path();
    assert_eq!([path[0], path[path.len() - 1]], [level.roles.entrance_cell, level.roles.boss_cell]);
    let rules = Rules::new(level, false);
    let mut keys = 0;
    for pair in path.windows(2) {
        keys |= keys_at(level, pair[0]);
        assert!(rules.steps(pair[0], keys).contains(&pair[1]), "no step from {}", pair[0]);
    }
}

/// Of a level with locks, and with nothing that comes after them.
pub fn assert_progress_follows_the_play(level: &Dungeon) {
    assert_main_path_is_legal(level);
    let roles = &level.roles;
    let path = level.main_path();
    let fewest = fewest_steps(level, roles.entrance_cell, roles.boss_cell, 0, None);
    assert_eq!(Some(path.len() as i32 - 1), fewest);

    let mut rooms: Vec<usize> = Vec::new();
    for room in path.iter().filter_map(|&cell| level.map.room_at(cell)) {
        if !rooms.contains(&room) {
            rooms.push(room);
        }
    }
    let progress: Vec<f64> = rooms.iter().map(|&room| level.room_progress(room)).collect();
    assert!(progress.is_sorted_by(|a, b| a < b), "{progress:?}");
    assert_eq!([progress[0], level.room_progress(roles.boss_room)], [0.0, 1.0]);
    rooms.sort_unstable();
    assert_eq!(Vec::from_iter(level.rooms_tagged("main_path")), rooms);
}

/// What a walker of one cell reaches from the entrance if these cells are rock. It takes no
/// shortcut, since it would pass those both ways.
fn reached_without(level: &Dungeon, shut: impl IntoIterator<Item = Pos>) -> Cells {
    let is_flow = level.map.flowchart.is_some();
    let shortcuts = level.map.gate_cells(|gate| gate.kind.is_one_way && !is_flow);
    let open = &open_cells(level) - &shut.into_iter().chain(shortcuts).collect();
    let point = Movement { clearance: 1, ..level.movement };
    walk(&open, point, level.roles.entrance_cell).into_keys().collect()
}

fn assert_locks_part_whole_rooms(level: &Dungeon, recipe: &Recipe) {
    let map = &level.map;
    let mut rooms_before = 0;
    for lock in 0..recipe.lock_count as usize {
        let reached = reached_without(level, map.lock_cells(lock));
        let rooms = map.rooms.iter().filter(|room| reached.contains(&room.anchor)).count();
        assert!(rooms > rooms_before, "lock {lock} comes after no new room");
        rooms_before = rooms;
        assert_ne!(map.room_at(level.locks[lock].keys[0]), Some(level.roles.entrance_room));
    }
    // A given grid's rooms are the user's own, and its locks may be fences across them.
    // A pass may lay a moat that leaves a room in two pieces.
    if matches!(recipe.layout, Layout::Given(_)) || !recipe.passes.is_empty() {
        return;
    }
    for gate in map.gates.iter().filter(|gate| !gate.kind.is_one_way) {
        let reached = reached_without(level, gate.cells.iter().copied());
        for (index, room) in map.rooms.iter().enumerate() {
            let is_floor = |cell: &Pos| map.is_walkable(*cell) && !gate.cells.contains(cell);
            let is_stray = |cell: &Pos| reached.contains(cell) != reached.contains(&room.anchor);
            let stray = map.room_cells(index).filter(is_floor).find(is_stray);
            assert_eq!(stray, None, "room {index} lies on both sides of {}", gate.cells[0]);
        }
    }
}

fn assert_rules_got_their_rooms(level: &Dungeon, recipe: &Recipe) {
    let roles = &level.roles;
    let mut with_a_purpose = HashSet::new();
    for rule in &recipe.room_rules {
        let rooms: Vec<usize> = level.rooms_tagged(&rule.tag).collect();
        assert!(!rooms.contains(&roles.entrance_room) && !rooms.contains(&roles.boss_room));
        let has = |room: usize, tag: &str| level.rooms_tagged(tag).any(|it| it == room);
        let suits = |&room: &usize| {
            let is_in_place = match rule.place {
                Where::MainPath => has(room, "main_path"),
                Where::Side => !has(room, "main_path"),
                _ => true,
            };
            is_in_place
                && (rule.min_progress..=rule.max_progress).contains(&roles.progress(room))
                && level.map.rooms[room].area >= rule.min_area
        };
        // The rooms round the one that a rule chose need not suit it.
        let places = rooms.len() / (1 + rule.spread as usize);
        assert!((rule.min_count..=rule.max_count).contains(&(places as i32)));
        assert!(rooms.iter().filter(|room| suits(room)).count() >= places, "{}", rule.tag);
        for &room in &rooms {
            assert!(rule.spread > 0 || with_a_purpose.insert(room));
            assert!(rule.door == RoomDoor::Open || !has(room, "main_path"));
            assert!(rule.door != RoomDoor::Secret || has(room, "secret"));
        }
    }
    assert!(!level.map.is_treasure_room(roles.boss_room));
    assert!(!level.map.is_treasure_room(roles.entrance_room));
}

/// With no props, which may stand in any walk's way.
pub fn assert_shortcuts_save_ten_steps(level: &Dungeon) {
    for door in level.map.gates.iter().filter(|gate| gate.kind.is_one_way) {
        let mut before = Rect::around(door.cells.iter().copied()).unwrap().center();
        while body(level.movement, before).any(|cell| door.cells.contains(&cell)) {
            before = before.step(door.facing.opposite());
        }
        let back = |shut| fewest_steps(level, before, level.roles.entrance_cell, u64::MAX, shut);
        let (through, round) = (back(None).unwrap(), back(Some(door)).unwrap());
        assert!(round - through >= 10, "the shortcut at {before}: {through} against {round}");
    }
}

/// `dry` is the same level without features.
pub fn assert_water_keeps_off(level: &Dungeon, dry: &Dungeon, recipe: &Recipe) {
    let map = &level.map;
    let pools = recipe.features.iter().filter(|rule| rule.form != Form::Patch);
    let is_water = |cell: Pos| {
        map.feature_at(cell).is_some_and(|it| pools.clone().any(|rule| rule.id == *it.id))
    };
    let is_district =
        |tag: &str| recipe.room_rules.iter().any(|rule| rule.tag == tag && rule.spread > 0);
    for (index, room) in map.rooms.iter().enumerate() {
        let has_purpose = room.tags.iter().any(|tag| !is_district(tag) && &**tag != "entrance");
        if has_purpose || (index == level.roles.boss_room && map.rooms.len() > 1) {
            assert!(!map.room_cells(index).any(is_water), "room {index} is flooded");
        }
    }

    // Nothing is dug within two cells of what only a secret door leads to.
    let secret_doors = dry.map.gate_cells(|gate| gate.kind.is_secret);
    let mut hidden = &open_cells(dry) - &reached_without(dry, secret_doors);
    // The doors that this walk left shut are not what they lead to.
    for cell in dry.map.gate_cells(|gate| gate.lock().is_none()) {
        hidden.remove(&cell);
    }
    for cell in &floor_cells(level) - &floor_cells(dry) {
        assert!(Rect::square(cell, 5).cells().all(|near| !hidden.contains(&near)), "at {cell}");
    }
    let detours = level.key_detours().into_iter().zip(dry.key_detours());
    assert!(detours.into_iter().all(|(wet, dry)| wet > 0 || dry == 0));
}

/// `bare` is the same level without props.
pub fn assert_props_move_nothing(level: &Dungeon, bare: &Dungeon) {
    assert_eq!((level.grid(), &level.locks), (bare.grid(), &bare.locks));
    assert_eq!(level.roles, bare.roles);
}

pub fn assert_promises(level: &Dungeon, recipe: &Recipe) {
    assert_main_path_is_legal(level);
    assert_locks_part_whole_rooms(level, recipe);
    assert_rules_got_their_rooms(level, recipe);
    let doors = level.doors().iter().flat_map(|door| door.cells.iter().copied());
    let kept_free: Cells =
        level.goal_cells().chain(level.map.doorway_cells()).chain(doors).collect();
    assert!(level.solid_cells().all(|cell| !kept_free.contains(&cell)));
    for rule in &recipe.props {
        assert!(level.prop_cells(&rule.id).len() as i32 >= rule.min_per_level);
    }
}
