//! One-way doors that lead back from deep in the level.

use super::PassOptions;
use crate::analysis::savings::{MIN_SAVING, savings};
use crate::analysis::walker::Walker;
use crate::analysis::wall_gaps::{WallGap, wall_gaps};
use crate::analysis::zones::Zones;
use crate::error::Unmet;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Door, DoorKind, Level, Link, LinkKind, Movement};
use crate::sorting::OrderBy;

const MAX_LENGTH: i32 = 10;
/// So many places may turn out, when they are walked, not to be worth it.
const MAX_MISSES: usize = 24;

/// Each leads to where the player has been free to go before, so none opens a way round a gate, or
/// strands anyone. The rooms that `is_spared` get none.
pub fn dig(
    level: &mut Level,
    is_spared: &[bool],
    wanted: i32,
    options: PassOptions,
) -> Result<(), Unmet> {
    let size = level.size();
    let movement = level.movement;
    let stages = stages(level);
    let fixtures: Vec<Pos> = level.goal_cells().chain(level.map.anchors()).collect();
    let Level { map, roles, .. } = &*level;
    let mut gaps = wall_gaps(map, level.corridor_width, MAX_LENGTH, movement);
    gaps.extend(gaps.clone().into_iter().map(WallGap::reversed));
    // Nothing that stays put may be in a door's way.
    let mut crowded = CellSet::new(size);
    for cell in fixtures {
        crowded.insert_rect(movement.body(cell));
    }
    for cell in map.gate_cells(|_| true) {
        crowded.insert_rect(Rect::cell(cell).grown(movement.clearance + 1));
    }
    let stage = |cell: Pos| stages.iter().position(|reached| reached.contains(cell));
    let may_open = |room: usize| {
        room != roles.boss_room
            && (room == roles.entrance_room || is_spared.get(room) != Some(&true))
    };
    let place = |gap: WallGap| gap.doorstep() - gap.facing.offset() * standoff(gap, movement);
    gaps.retain(|&gap| {
        checkpoint();
        let stages = stage(place(gap)).zip(stage(place(gap.reversed())));
        stages.is_some_and(|(from, to)| from >= to)
            && gap.rooms.into_iter().all(may_open)
            && !crowded.touches(gap.passage)
    });

    let mut misses = 0;
    for found in 0..wanted {
        // The way back is shorter after each, so the next is judged anew.
        let back = Walker::new(&level.map, movement).distances_to(level.roles.entrance_cell);
        let steps = |gap: WallGap| back[size.index(place(gap))];
        let length = |gap: WallGap| gap.passage.width.max(gap.passage.height);
        let saving = |gap: WallGap| {
            checkpoint();
            steps(gap) - steps(gap.reversed()) - length(gap)
        };
        let mut best_last = gaps.clone();
        best_last.retain(|&gap| saving(gap) >= MIN_SAVING && gap.is_clear(&level.map));
        best_last.order_by(|&gap| saving(gap) - 3 * length(gap));
        let gap = loop {
            let gap = best_last.pop().filter(|_| misses < MAX_MISSES);
            let gap = gap.ok_or(Unmet::Shortcuts { wanted, found })?;
            let is_worth_it = !options.shortcuts_are_walked || all_save_enough_with(level, gap);
            if is_worth_it && keeps_ways_in_and_out(level, gap) {
                break gap;
            }
            misses += 1;
            gaps.retain(|other| other.mouth() != gap.mouth());
        };
        let map = &mut level.map;
        map.dig_link(
            Link { from: gap.rooms[0], to: gap.rooms[1], kind: LinkKind::Loop },
            &[gap.passage],
        );
        map.gates.push(Door::in_opening(gap.mouth(), DoorKind::ONE_WAY));
        gaps.retain(|other| !other.passage.overlaps(gap.passage.grown(2 * movement.clearance + 1)));
    }
    Ok(())
}

/// Whether this shortcut, and each that was dug before it, would be worth taking.
fn all_save_enough_with(level: &mut Level, gap: WallGap) -> bool {
    let mut walkable = level.map.walkable();
    walkable.insert_rect(gap.passage);
    level.map.gates.push(Door::in_opening(gap.mouth(), DoorKind::ONE_WAY));
    let gates = &level.map.gates;
    let shortcuts: Vec<usize> =
        (0..gates.len()).filter(|&gate| gates[gate].kind.is_one_way).collect();
    let is_enough = savings(level, &walkable, &shortcuts).iter().all(|it| it.back >= MIN_SAVING);
    level.map.gates.pop();
    is_enough
}

/// A shortcut to behind a room's way out would lead into that room from the wrong side.
fn keeps_ways_in_and_out(level: &Level, gap: WallGap) -> bool {
    if !level.map.templates.iter().any(|placed| placed.shape.is_directed()) {
        return true;
    }
    let mut trial = level.clone();
    trial.map.floor.insert_rect(gap.passage);
    trial.map.gates.push(Door::in_opening(gap.mouth(), DoorKind::ONE_WAY));
    trial.misdirected_door().is_none()
}

/// How much further from the wall than its doorstep the player stands before a gap.
fn standoff(gap: WallGap, movement: Movement) -> i32 {
    let body = movement.body(Pos::default());
    gap.facing.distance(Pos::default(), body.edge(gap.facing).origin())
}

/// Where the player can be with no lock open, with one, and so on, but not behind a rule's door.
fn stages(level: &Level) -> Vec<CellSet> {
    let Some(zones) = Zones::new(level) else { return Vec::new() };
    let main_locks = level.locks.iter().take_while(|lock| lock.name.is_none()).count();
    (0..=main_locks).map(|opened| zones.reached_with(|lock| lock < opened)).collect()
}
