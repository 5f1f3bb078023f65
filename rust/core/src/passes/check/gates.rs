//! Plays a level again for its secret and one-way doors, a zone at a time.

use super::Level;
use crate::analysis::progress::TooManyStates;
use crate::analysis::zones::Zones;
use crate::grid::Pos;
use crate::model::DoorKind;
use crate::report::{Cause, Problem};

/// For a level that would be sound if those doors stood open.
pub fn problems(level: Level) -> Vec<Problem> {
    let Level { map, roles, locks, movement, .. } = level;
    if !map.gates.iter().any(|gate| matches!(gate.kind, DoorKind::Secret | DoorKind::OneWay)) {
        return Vec::new();
    }
    match Zones::new(map, locks, movement, roles.entrance_cell) {
        Some(zones) => play(level, &zones).unwrap_or_else(|_| vec![Problem::TooTangled]),
        None => vec![Problem::BossCutOff { cell: roles.boss_cell, cause: Cause::NoWay }],
    }
}

fn play(
    Level { map, roles, locks, .. }: Level,
    zones: &Zones,
) -> Result<Vec<Problem>, TooManyStates> {
    let thorough = zones.graph.play(true)?;
    let (with_secrets, without_secrets) = (thorough.reached(), zones.graph.play(false)?.reached());
    let is_in = |reached: &[bool], cell: Pos| zones.at(cell).is_some_and(|zone| reached[zone]);
    let mut problems = Vec::new();

    let cause = Cause::OneWay;
    for (room, cell) in map.anchors().into_iter().enumerate() {
        if !is_in(&with_secrets, cell) && !map.room_cells(room).any(|at| is_in(&with_secrets, at)) {
            problems.push(Problem::RoomCutOff { room, cell, cause: cause.clone() });
        }
    }
    for (lock, cell) in locks.iter().map(|lock| lock.key).enumerate() {
        if !is_in(&with_secrets, cell) {
            problems.push(Problem::KeyCutOff { lock, cell, cause: cause.clone() });
        }
    }

    let cause_of = |cell: Pos| {
        let cause = if is_in(&with_secrets, cell) { Cause::Secret } else { Cause::OneWay };
        (!is_in(&without_secrets, cell)).then_some(cause)
    };
    if let Some(cause) = cause_of(roles.boss_cell) {
        problems.push(Problem::BossCutOff { cell: roles.boss_cell, cause });
    }
    if let Some((cell, cause)) = roles.stairs_down.and_then(|cell| Some((cell, cause_of(cell)?))) {
        problems.push(Problem::StairsCutOff { cell, cause });
    }

    if problems.is_empty() {
        let goals = [Some(roles.boss_cell), roles.stairs_down].into_iter().flatten();
        let stranding = goals.filter_map(|goal| thorough.stranding(zones.at(goal)?)).next();
        if let Some(stranding) = stranding {
            let cell = map.gates[zones.gate_of_way[stranding.way]].cells[0];
            problems.push(Problem::Stranded { cell });
        }
    }
    Ok(problems)
}
