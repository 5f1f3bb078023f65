//! Levels drawn wrong by hand, to show that the check catches each kind of problem.

use dungeon_core::grid::{Direction, Pos, Rect, Size};
use dungeon_core::model::{Door, DoorKind};
use dungeon_core::model::{Level, Lock, Map, Marker, Movement, Moves, Props, Roles};
use dungeon_core::passes::check::check;

/// `E` entrance, `B` boss and `r` are one-cell rooms; `c` crate, `L` lock, `k` key, `>` stairs,
/// `H` ladder, `?` a missing wall, `$` a secret door, `)` and `(` one-way doors to the east and west.
fn findings_with(rows: &[&str], movement: Movement, change: impl FnOnce(&mut Map)) -> Vec<String> {
    let size = Size::new(rows[0].len() as i32, rows.len() as i32);
    let find = |letters: &str| -> Vec<Pos> {
        let cells = size.rect().cells().zip(rows.concat().into_bytes());
        cells
            .filter(|(_, letter)| letters.as_bytes().contains(letter))
            .map(|(cell, _)| cell)
            .collect()
    };
    let mut map = Map::new(size);
    find(".cLk>H$)(").into_iter().for_each(|cell| map.floor.insert(cell));
    map.markers.extend(find("H").into_iter().map(|cell| Marker { id: "ladder".into(), cell }));
    for cell in ["E", "B", "r"].into_iter().flat_map(find) {
        map.add_room(Rect::cell(cell));
    }
    let gates = [
        ("L", DoorKind::locked(0), Direction::East),
        ("$", DoorKind::SECRET, Direction::East),
        (")", DoorKind::ONE_WAY, Direction::East),
        ("(", DoorKind::ONE_WAY, Direction::West),
    ];
    for (letter, kind, facing) in gates {
        map.gates.extend(find(letter).into_iter().map(|at| Door { cells: vec![at], facing, kind }));
    }
    map.block(find("c"));
    change(&mut map);
    let mut walls = map.walls();
    find("?").into_iter().for_each(|cell| walls.remove(cell));
    let roles = Roles {
        flight_up: None,
        flight_down: None,
        entrance_room: 0,
        entrance_cell: find("E")[0],
        boss_room: 1,
        boss_cell: find("B")[0],
        boss_steps: 0,
        stairs_up: None,
        stairs_down: find(">").pop(),
        room_steps: Vec::new(),
        ..Roles::default()
    };
    let locks: Vec<Lock> =
        find("k").into_iter().map(|key| Lock::with_kept_key(key, None)).collect();
    let props =
        vec![Props { id: "crate".into(), solid: true, cells: find("c"), ..Props::default() }];
    let report = check(&Level { walls, roles, locks, props, ..Level::new(map, movement, 1) });
    let warnings = report.warnings.iter().map(|warning| format!("Warning: {warning}"));
    report.problems.iter().map(ToString::to_string).chain(warnings).collect()
}

fn findings(row: &str) -> Vec<String> {
    let wall = "#".repeat(row.len());
    findings_with(&[&wall, row, &wall], Movement::default(), |_| ())
}

#[test]
fn a_sound_level_has_no_findings() {
    assert_eq!(findings("#ckE.L.B>r#"), [""; 0]);
}

#[test]
fn each_thing_that_is_cut_off_is_named_with_its_cause() {
    assert_eq!(findings("#EB#r#"), ["Room 2 at (4, 1) is cut off: no way leads there."]);
    assert_eq!(findings("#cEB.c.r#"), ["Room 2 at (7, 1) is cut off by the crate at (5, 1)."]);
    assert_eq!(findings("#EcB#")[1], "The boss at (3, 1) is cut off by the crate at (2, 1).");
    assert_eq!(findings("#EBc>#")[0], "The stairs at (4, 1) are cut off by the crate at (3, 1).");
    assert_eq!(
        findings("#kcELB#")[0],
        "The key to lock 0 at (1, 1) is cut off by the crate at (2, 1)."
    );
    assert_eq!(findings("#ELkB#")[0], "The key to lock 0 at (3, 1) is behind its own lock.");
}

#[test]
fn secret_and_one_way_doors_are_played() {
    assert_eq!(
        findings("#r$E.k)r.L.B#"),
        ["The one-way door at (6, 1) is a trap: the level cannot always be finished after it."]
    );
    assert_eq!(findings("#r$E)k.L.B#"), [""; 0]);
    assert_eq!(findings("#E$B#"), ["The boss at (3, 1) is cut off by a secret door."]);
    assert_eq!(findings("#k$ELB#"), ["The boss at (5, 1) is cut off by a secret door."]);
    assert_eq!(findings("#r)EB#"), ["Room 2 at (1, 1) is cut off by a one-way door."]);
    assert!(findings("#r(EB#")[0].starts_with("The one-way door at (2, 1) is a trap"));
    assert!(findings("#r(.$EB#")[0].starts_with("The one-way door at (2, 1) is a trap"));
    assert!(findings("#EB).>#")[0].starts_with("The one-way door at (3, 1) is a trap"));
}

#[test]
fn a_sealed_pocket_is_only_a_warning() {
    assert_eq!(findings("#EBc..#"), ["Warning: A pocket of floor at (4, 1) is sealed (size 2)."]);
}

#[test]
fn gaps_in_the_walls_are_found() {
    assert_eq!(findings("#EB?#"), ["There is a gap in the walls at (3, 1)."]);
    assert_eq!(findings("#EB."), ["There is a gap in the walls at (3, 1)."]);
}

#[test]
fn overlapping_rooms_are_found() {
    let found = findings_with(&["#####", "#EB.#", "#####"], Movement::default(), |map| {
        map.add_room(Rect::new(2, 1, 2, 1));
    });
    assert_eq!(found, ["Rooms 1 and 2 overlap at (2, 1)."]);
}

#[test]
fn the_check_follows_the_rule_of_movement() {
    let count = |rows: &[&str], movement| findings_with(rows, movement, |_| ()).len();
    let diagonal = ["####", "#E##", "##B#", "####"];
    let eight_way = Movement { moves: Moves::EightWay, ..Movement::default() };
    assert_eq!(count(&diagonal, eight_way), 2);
    assert_eq!(count(&diagonal, Movement { cut_corners: true, ..eight_way }), 0);
    let narrow = ["#######", "#..#..#", "#.E..B#", "#######"];
    assert_eq!(count(&narrow, Movement::default()), 0);
    assert_eq!(count(&narrow, Movement { clearance: 2, ..Movement::default() }), 2);
}

#[test]
fn a_pit_is_a_trap_until_it_has_a_ladder_or_the_jump_is_high_enough() {
    let platformer = Movement { moves: Moves::Platformer, ..Movement::default() };
    let found = |rows: &[&str], movement| findings_with(rows, movement, |_| ());
    let pit = ["#######", "#.....#", "#E...B#", "###.###", "###.###", "###.###", "#######"];
    assert_eq!(
        found(&pit, platformer),
        ["The pit at (3, 5) is a trap: the exit cannot be reached from it."]
    );
    assert_eq!(found(&pit, Movement { jump_height: 3, ..platformer }), [""; 0]);
    let ladder = pit.map(|row| row.replace("#.#", "#H#"));
    assert_eq!(found(&ladder.each_ref().map(String::as_str), platformer), [""; 0]);
}

#[test]
fn a_gap_needs_enough_reach() {
    let gap = [
        "########", "#......#", "#E....B#", "##....##", "##....##", "##....##", "##....##",
        "########",
    ];
    let jumper =
        |jump_reach| Movement { moves: Moves::Platformer, jump_reach, ..Movement::default() };
    let misses_boss = |reach| {
        findings_with(&gap, jumper(reach), |_| ()).iter().any(|text| text.starts_with("The boss"))
    };
    assert!(misses_boss(4) && !misses_boss(5));
}
