//! Walks the level with props solid, and each lock shut until its key is reached. Other gates stand open.

use rustc_hash::FxHashMap;

use super::Level;
use crate::analysis::platformer::SideView;
use crate::analysis::reach::Reach;
use crate::analysis::regions::Regions;
use crate::grid::{CellSet, Pos, Rect, Word};
use crate::report::{Cause, Problem, Report, Warning};

pub fn play(level: Level, report: &mut Report) {
    let walkable = level.map.walkable();
    if level.movement.is_platformer() {
        play_side_view(level, &walkable, report);
    } else {
        play_top_down(level, &walkable, report);
    }
}

fn play_top_down(level: Level, walkable: &CellSet, report: &mut Report) {
    if is_plainly_whole(level, walkable) {
        return;
    }
    let mut game = Game::new(level, walkable.clone());
    game.open_locks_with_keys_in_reach();
    let losses = Losses::new(level, &game.reach.reached);
    if level.movement.clearance > 1 || !game.reach.waiting.is_empty() {
        warn_of_sealed_floor(level, walkable, &losses, report);
    }
    if !losses.is_empty() || !game.shut.is_empty() {
        game.explain(&losses, report);
    }
}

/// A quick look at a level without locks: does the player reach every goal and all floor?
fn is_plainly_whole(Level { map, roles, locks, movement, .. }: Level, walkable: &CellSet) -> bool {
    let mut goals = roles.cells().chain(map.rooms.iter().map(|room| room.anchor));
    locks.is_empty()
        && movement.clearance == 1
        && Reach::from(walkable.clone(), movement, roles.entrance_cell).waiting.is_empty()
        && goals.all(|goal| walkable.contains(goal))
}

fn play_side_view(level: Level, walkable: &CellSet, report: &mut Report) {
    let Level { map, roles, movement, .. } = level;
    let view = SideView::new(map, walkable.clone(), movement);
    let losses = Losses::new(level, &view.reached_from(roles.entrance_cell));
    warn_of_sealed_floor(level, walkable, &losses, report);
    report.problems.extend(losses.problems(level, |_| Cause::NoWay));
    if losses.boss.is_none() {
        let traps = view.traps(roles.entrance_cell, roles.boss_cell);
        report
            .problems
            .extend(traps.runs().map(|run| Problem::Trap { cell: map.size().pos(run.start) }));
    }
}

/// What the player never reached.
struct Losses {
    /// A room counts as reached when any of its cells is.
    rooms: Vec<usize>,
    boss: Option<Pos>,
    stairs: Option<Pos>,
}

impl Losses {
    fn new(Level { map, roles, .. }: Level, reached: &CellSet) -> Self {
        let is_lost = |cell: &Pos| !reached.contains(*cell);
        let room_is_lost = |&room: &usize| {
            is_lost(&map.rooms[room].anchor) && map.room_cells(room).all(|cell| is_lost(&cell))
        };
        Self {
            rooms: (0..map.rooms.len()).filter(room_is_lost).collect(),
            boss: Some(roles.boss_cell).filter(is_lost),
            stairs: roles.stairs_down.filter(is_lost),
        }
    }

    fn is_empty(&self) -> bool {
        self.rooms.is_empty() && self.boss.is_none() && self.stairs.is_none()
    }

    fn problems(&self, level: Level, cause: impl Fn(Pos) -> Cause) -> Vec<Problem> {
        let rooms = self.rooms.iter().map(|&room| {
            let cell = level.map.rooms[room].anchor;
            Problem::RoomCutOff { room, cell, cause: cause(cell) }
        });
        let boss = self.boss.map(|cell| Problem::BossCutOff { cell, cause: cause(cell) });
        let stairs = self.stairs.map(|cell| Problem::StairsCutOff { cell, cause: cause(cell) });
        rooms.chain(boss).chain(stairs).collect()
    }
}

/// Floor that not even a one-cell walker with every key could reach, other than lost rooms and the
/// alcoves of templates.
fn warn_of_sealed_floor(level: Level, walkable: &CellSet, losses: &Losses, report: &mut Report) {
    let Level { map, roles, movement, .. } = level;
    let mut sealed =
        Reach::from(walkable.clone(), movement.of_a_point(), roles.entrance_cell).waiting;
    map.alcove_cells().for_each(|cell| sealed.remove(cell));
    let pockets = Regions::new(&sealed, movement.joins_corners());
    let mut census = pockets.census(&sealed);
    for cell in losses.rooms.iter().map(|&room| map.rooms[room].anchor) {
        if sealed.contains(cell) {
            census[pockets.at(map.size().index(cell))].1 = 0;
        }
    }
    let warning = |(first, size)| Warning::SealedFloor { cell: map.size().pos(first), size };
    report.warnings.extend(census.into_iter().filter(|&(_, size)| size > 0).map(warning));
}

struct Game<'a> {
    level: Level<'a>,
    walkable: CellSet,
    reach: Reach,
    shut: Vec<usize>,
}

impl<'a> Game<'a> {
    fn new(level: Level<'a>, mut walkable: CellSet) -> Self {
        level.map.gate_cells(|gate| gate.lock().is_some()).for_each(|cell| walkable.remove(cell));
        let reach = Reach::from(walkable.clone(), level.movement, level.roles.entrance_cell);
        Self { level, walkable, reach, shut: (0..level.locks.len()).collect() }
    }

    fn open_locks_with_keys_in_reach(&mut self) {
        let Level { map, locks, .. } = self.level;
        while let Some(at) =
            self.shut.iter().position(|&lock| self.reach.reached.contains(locks[lock].key))
        {
            let mut cells = map.lock_cells(self.shut.remove(at));
            cells.retain(|&cell| map.is_walkable(cell));
            self.reach.open_cells(&mut self.walkable, &cells);
        }
    }

    fn clear(&mut self, cell: Pos, visit: impl FnMut(Word)) {
        self.walkable.insert(cell);
        self.reach.open_up(&self.walkable, &[Rect::cell(cell)], visit);
    }

    /// Takes the obstacles away one by one. What comes into reach then was cut off by that one.
    fn explain(mut self, losses: &Losses, report: &mut Report) {
        let Level { map, roles, locks, props, .. } = self.level;
        let keys = locks.iter().map(|lock| lock.key);
        let goals = CellSet::from_cells(map.size(), roles.cells().chain(keys).chain(map.anchors()));
        let shut = self.shut.clone();
        let solid_props = props.iter().filter(|props| props.solid).flat_map(|props| {
            props.covered().map(|cell| (cell, Cause::Prop { id: props.id.clone(), cell }))
        });
        let lock_cells = (shut.iter()).flat_map(|&lock| {
            map.lock_cells(lock).into_iter().map(move |cell| (cell, Cause::Lock(lock)))
        });

        let mut causes = FxHashMap::default();
        for (cell, cause) in solid_props.chain(lock_cells) {
            self.clear(cell, |word| {
                causes.extend(goals.indices_among(word).map(|goal| (goal, cause.clone())))
            });
        }
        let cause =
            |cell: Pos| causes.get(&map.size().index(cell)).cloned().unwrap_or(Cause::NoWay);
        report.problems.extend(shut.iter().map(|&lock| {
            match (locks[lock].key, cause(locks[lock].key)) {
                (cell, Cause::Lock(blocker)) if blocker == lock => {
                    Problem::KeyBehindItsLock { lock, cell }
                }
                (cell, cause) => Problem::KeyCutOff { lock, cell, cause },
            }
        }));
        report.problems.extend(losses.problems(self.level, cause));
    }
}
