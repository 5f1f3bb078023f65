//! Plays the level in every order that its doors allow, with its props solid.

use super::causes::Causes;
use crate::analysis::platformer::SideView;
use crate::analysis::progress::{Action, Player, TooManyStates};
use crate::analysis::reach::Reach;
use crate::analysis::regions::Regions;
use crate::analysis::zones::Zones;
use crate::grid::Pos;
use crate::model::{Key, Level};
use crate::report::{Cause, Problem, Report, Warning};

pub fn play(level: &Level, report: &mut Report) {
    let (problems, may_have_pockets) = if level.movement.is_platformer() {
        (problems_of_side_view(level), true)
    } else if let Some(zones) = Zones::new(level) {
        // One zone that a point can walk holds all the floor.
        let is_one_piece = zones.graph.zone_count == 1 && level.movement.clearance == 1;
        (problems_of_play(level, &zones), !is_one_piece)
    } else {
        (Losses::new(level, |_| false).explained(level), true)
    };
    report.problems.extend(problems);
    if may_have_pockets {
        warn_of_sealed_floor(level, report);
    }
}

pub fn problems_of_play(level: &Level, zones: &Zones) -> Vec<Problem> {
    play_zones(level, zones).unwrap_or_else(|TooManyStates| vec![Problem::TooTangled])
}

fn play_zones(level: &Level, zones: &Zones) -> Result<Vec<Problem>, TooManyStates> {
    let Level { map, roles, .. } = level;
    let is_in = |reached: &[bool], cell: Pos| zones.at(cell).is_some_and(|zone| reached[zone]);

    // A player who finds every secret must get to every room and key.
    let thorough = zones.graph.play(Player::unlucky_in(&zones.graph))?;
    let reached = thorough.reached();
    let problems = Losses::new(level, |cell| is_in(&reached, cell)).explained(level);
    if !problems.is_empty() {
        return Ok(problems);
    }

    // One who finds none must still get to the boss and the stairs.
    if map.gates.iter().any(|gate| gate.kind.may_be_missed()) {
        let reached = zones.graph.play(Player::PLAIN)?.reached();
        let losses = Losses::of_the_end(level, |cell| is_in(&reached, cell));
        let problems = losses.problems(level, |_| Cause::Secret);
        if !problems.is_empty() {
            return Ok(problems);
        }
    }

    // And nothing that the player does may put either out of reach.
    for goal in [roles.boss_cell].into_iter().chain(roles.stairs_down) {
        let Some(zone) = zones.at(goal) else { continue };
        let Some(softlock) = thorough.softlock(zone)? else { continue };
        let cell_of = |way: usize| map.gates[zones.graph.gate_of_way[way]].cells[0];
        return Ok(vec![match softlock.actions.last() {
            Some(&Action::Pay { way, .. }) => Problem::KeyWasted { cell: cell_of(way) },
            Some(&Action::Cross { way, .. }) => Problem::Stranded { cell: cell_of(way) },
            _ => unreachable!("the start is safe, and no key or switch does harm"),
        }]);
    }
    Ok(Vec::new())
}

fn problems_of_side_view(level: &Level) -> Vec<Problem> {
    let Level { map, roles, .. } = level;
    let view = SideView::new(map, map.walkable(), level.movement);
    let reached = view.reached_from(roles.entrance_cell);
    let losses = Losses::new(level, |cell| reached.contains(cell));
    let mut problems = losses.problems(level, |_| Cause::NoWay);
    if losses.boss.is_none() {
        for run in view.traps(roles.entrance_cell, roles.boss_cell).runs() {
            problems.push(Problem::Trap { cell: map.size().pos(run.start) });
        }
    }
    problems
}

/// What the player never reached.
struct Losses {
    keys: Vec<Key>,
    /// A room counts as reached when any of its cells is.
    rooms: Vec<usize>,
    boss: Option<Pos>,
    stairs: Option<Pos>,
}

impl Losses {
    fn new(level: &Level, is_reached: impl Fn(Pos) -> bool) -> Self {
        let mut losses = Self::of_the_end(level, &is_reached);
        losses.keys.extend(level.keys().filter(|key| !is_reached(key.cell)));
        for (index, room) in level.map.rooms.iter().enumerate() {
            if !is_reached(room.anchor) && !level.map.room_cells(index).any(&is_reached) {
                losses.rooms.push(index);
            }
        }
        losses
    }

    /// Of the boss and the stairs alone.
    fn of_the_end(level: &Level, is_reached: impl Fn(Pos) -> bool) -> Self {
        Self {
            keys: Vec::new(),
            rooms: Vec::new(),
            boss: Some(level.roles.boss_cell).filter(|&cell| !is_reached(cell)),
            stairs: level.roles.stairs_down.filter(|&cell| !is_reached(cell)),
        }
    }

    /// Each as a problem that names what is in the way.
    fn explained(&self, level: &Level) -> Vec<Problem> {
        let has_all_but_the_end = self.keys.is_empty() && self.rooms.is_empty();
        if has_all_but_the_end && self.boss.is_none() && self.stairs.is_none() {
            return Vec::new();
        }
        let mut shut_locks: Vec<usize> = self.keys.iter().map(|key| key.lock).collect();
        shut_locks.dedup();
        let causes = Causes::new(level, &shut_locks);
        self.problems(level, |cell| causes.of(cell))
    }

    fn problems(&self, level: &Level, cause_at: impl Fn(Pos) -> Cause) -> Vec<Problem> {
        let mut problems = Vec::new();
        for &Key { lock, cell } in &self.keys {
            problems.push(match cause_at(cell) {
                Cause::Lock(blocker) if blocker == lock => Problem::KeyBehindItsLock { lock, cell },
                cause => Problem::KeyCutOff { lock, cell, cause },
            });
        }
        for &room in &self.rooms {
            let cell = level.map.rooms[room].anchor;
            problems.push(Problem::RoomCutOff { room, cell, cause: cause_at(cell) });
        }
        if let Some(cell) = self.boss {
            problems.push(Problem::BossCutOff { cell, cause: cause_at(cell) });
        }
        if let Some(cell) = self.stairs {
            problems.push(Problem::StairsCutOff { cell, cause: cause_at(cell) });
        }
        problems
    }
}

/// Floor that not even a one-cell walker with every key could reach, other than lost rooms and the
/// alcoves of templates.
fn warn_of_sealed_floor(level: &Level, report: &mut Report) {
    let Level { map, roles, movement, .. } = level;
    let mut sealed =
        Reach::from(map.walkable(), movement.of_a_point(), roles.entrance_cell).waiting;
    for cell in map.alcove_cells() {
        sealed.remove(cell);
    }
    if sealed.is_empty() {
        return;
    }
    let pockets = Regions::new(&sealed, movement.joins_corners());
    let mut is_lost_room = vec![false; pockets.count()];
    for room in report.lost_rooms() {
        let anchor = map.rooms[room].anchor;
        if sealed.contains(anchor) {
            is_lost_room[pockets.at(map.size().index(anchor))] = true;
        }
    }
    for (pocket, (first, size)) in pockets.census(&sealed).into_iter().enumerate() {
        if !is_lost_room[pocket] {
            report.warnings.push(Warning::SealedFloor { cell: map.size().pos(first), size });
        }
    }
}
