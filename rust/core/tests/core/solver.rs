//! A deliberately simple player. It shares no code with the generator's own check.

use std::collections::{HashMap, HashSet, VecDeque};

use dungeon_core::grid::Pos;
use dungeon_core::model::{Footing, Movement, Moves};
use dungeon_core::{Dungeon, FLOOR, ROCK, WALL};

pub type Cells = HashSet<Pos>;

pub fn floor_cells(level: &Dungeon) -> Cells {
    let cells = level.size().rect().cells().zip(level.grid());
    cells.filter(|&(_, value)| value == FLOOR).map(|(cell, _)| cell).collect()
}

pub fn open_cells(level: &Dungeon) -> Cells {
    let is_deep =
        |&cell: &Pos| level.map.feature_at(cell).is_some_and(|it| it.footing == Footing::Blocked);
    let dry: Cells = floor_cells(level).into_iter().filter(|cell| !is_deep(cell)).collect();
    let stairwells = level.roles.flights().flat_map(|flight| flight.steps().cells());
    &dry - &level.solid_cells().chain(stairwells).collect()
}

pub fn body(movement: Movement, at: Pos) -> impl Iterator<Item = Pos> {
    let side = movement.clearance;
    (0..side * side).map(move |n| at + Pos::new(n % side - side / 2, n / side - side / 2))
}

pub fn steps_from(open: &Cells, movement: Movement, at: Pos) -> Vec<Pos> {
    let fits = |x, y| body(movement, at + Pos::new(x, y)).all(|cell| open.contains(&cell));
    let is_legal = |&(x, y): &(i32, i32)| {
        let clears_corner = || movement.cut_corners || (fits(x, 0) && fits(0, y));
        (x * y == 0 || (movement.moves == Moves::EightWay && clears_corner())) && fits(x, y)
    };
    let steps = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    steps.into_iter().filter(is_legal).map(|(x, y)| at + Pos::new(x, y)).collect()
}

pub fn walk(open: &Cells, movement: Movement, start: Pos) -> HashMap<Pos, i32> {
    let mut steps = HashMap::new();
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((at, count)) = queue.pop_front() {
        if !steps.contains_key(&at) && body(movement, at).all(|cell| open.contains(&cell)) {
            steps.insert(at, count);
            queue.extend(steps_from(open, movement, at).into_iter().map(|to| (to, count + 1)));
        }
    }
    steps
}

/// Where the player gets to, using every key found but `lost_key`.
pub fn play(level: &Dungeon, lost_key: Option<usize>) -> HashMap<Pos, i32> {
    let mut shut: Vec<usize> = (0..level.locks.len()).collect();
    loop {
        let lock_cells = shut.iter().flat_map(|&lock| level.map.lock_cells(lock)).collect();
        let reached =
            walk(&(&open_cells(level) - &lock_cells), level.movement, level.roles.entrance_cell);
        let before = shut.len();
        shut.retain(|&lock| {
            Some(lock) == lost_key || !reached.contains_key(&level.locks[lock].keys[0])
        });
        if shut.len() == before {
            return reached;
        }
    }
}

pub fn assert_finishable(level: &Dungeon) {
    assert_finishable_with_alcoves(level, 0);
}

/// Exactly so many cells of floor are sealed.
pub fn assert_finishable_with_alcoves(level: &Dungeon, alcoves: usize) {
    let (roles, picture) = (&level.roles, level.to_ascii());
    assert_eq!(level.report.problems, [], "\n{picture}");
    assert_walled(level);
    let reached = play(level, None);
    let keys = level.key_cells();
    for goal in roles.cells().chain(keys).chain(level.map.anchors()) {
        assert!(reached.contains_key(&goal), "{goal} is out of reach in\n{picture}");
    }
    for lock in 0..level.locks.len() {
        let reached = play(level, Some(lock));
        for goal in [roles.boss_cell].into_iter().chain(roles.stairs_down) {
            assert!(!reached.contains_key(&goal), "lock {lock} can be passed in\n{picture}");
        }
    }

    let (floor, point) = (floor_cells(level), Movement { clearance: 1, ..level.movement });
    assert_eq!(
        walk(&floor, level.movement, roles.entrance_cell)[&roles.boss_cell],
        roles.boss_steps
    );
    let before_props = walk(&floor, point, roles.entrance_cell).len();
    let after_props = walk(&open_cells(level), point, roles.entrance_cell).len();
    assert_eq!(before_props + alcoves, floor.len(), "some floor is sealed in\n{picture}");
    assert_eq!(
        after_props + level.solid_cells().count(),
        before_props,
        "a prop seals floor in\n{picture}"
    );
}

pub fn assert_walled(level: &Dungeon) {
    let floor = floor_cells(level);
    assert!(floor.iter().all(|&cell| level.size().interior().contains(cell)));
    for (cell, value) in
        level.size().rect().cells().zip(level.grid()).filter(|&(_, value)| value != FLOOR)
    {
        let touches_floor =
            (0..9).any(|n| floor.contains(&(cell + Pos::new(n % 3 - 1, n / 3 - 1))));
        assert_eq!(value, if touches_floor { WALL } else { ROCK }, "at {cell}");
    }
}
