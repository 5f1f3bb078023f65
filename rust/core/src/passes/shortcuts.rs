//! One-way doors that lead back from deep in the level.

use super::PassOptions;
use super::more_loops::{keeps_ways_in_and_out, suits_relief};
use crate::analysis::savings::{MIN_SAVING, savings};
use crate::analysis::walker::Walker;
use crate::analysis::wall_gaps::{WallGap, wall_gaps};
use crate::analysis::zones::Zones;
use crate::connect::loops::FacingDoors;
use crate::connect::passage::Passage;
use crate::connect::passage_search::PassageSearch;
use crate::error::Unmet;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Door, DoorKind, GateWalls, Level, Link, LinkKind, Movement, Opening};
use crate::sorting::OrderBy;

/// Of one that is straight and joins two rooms, and of any other.
const MAX_LENGTH: i32 = 10;
const MAX_WINDING_LENGTH: i32 = 32;
/// The most rooms from which a winding one is looked for.
const MAX_SEARCHED_ROOMS: usize = 64;
/// So many places may turn out, when they are walked, not to be worth it.
const MAX_MISSES: usize = 24;

/// Each leads to where the player has been free to go before, so none opens a way round a gate, or
/// strands anyone. The rooms that `is_spared` get none. The layout has left `kept_doors` shut for them.
pub fn dig(
    level: &mut Level,
    is_spared: &[bool],
    wanted: i32,
    walls: GateWalls,
    kept_doors: &[FacingDoors],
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
    let leads_back = |from: Pos, to: Pos| {
        let stage = |cell: Pos| stages.iter().position(|reached| reached.contains(cell));
        stage(from).zip(stage(to)).is_some_and(|(from, to)| from >= to)
    };
    let (entrance_room, boss_room) = (roles.entrance_room, roles.boss_room);
    let may_open = |room: usize| {
        room != boss_room && (room == entrance_room || is_spared.get(room) != Some(&true))
    };
    let place = |gap: WallGap| gap.doorstep() - gap.facing.offset() * standoff(gap, movement);
    gaps.retain(|&gap| {
        checkpoint();
        walls.allow(gap.facing)
            && leads_back(place(gap), place(gap.reversed()))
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
        let straight = loop {
            let Some(gap) = best_last.pop().filter(|_| misses < MAX_MISSES) else { break None };
            let mut walkable = level.map.walkable();
            walkable.insert_rect(gap.passage);
            let is_worth_it = !options.shortcuts_are_walked
                || all_save_enough_with(level, &walkable, gap.mouth());
            if is_worth_it && keeps_ways_in_and_out(level, &[gap.passage], Some(gap.mouth())) {
                break Some(gap);
            }
            misses += 1;
            gaps.retain(|other| other.mouth() != gap.mouth());
        };
        let Some(gap) = straight else {
            let is_dug = options.shortcuts_may_wind
                && dig_winding(level, &back, walls, kept_doors, &may_open, &leads_back);
            if !is_dug {
                return Err(Unmet::Shortcuts { wanted, found });
            }
            continue;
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

/// For where no two rooms face each other across a wall worth opening. It may bend, and start or
/// end in a corridor. `back` is each cell's walk to the entrance. Returns whether it found a place.
fn dig_winding(
    level: &mut Level,
    back: &[i32],
    walls: GateWalls,
    kept_doors: &[FacingDoors],
    may_open: &dyn Fn(usize) -> bool,
    leads_back: &dyn Fn(Pos, Pos) -> bool,
) -> bool {
    let search =
        PassageSearch::new(&level.map, level.movement, level.corridor_width, MAX_WINDING_LENGTH);
    let rooms: Vec<usize> = (0..level.map.rooms.len()).filter(|&room| may_open(room)).collect();
    let mut candidates: Vec<(i32, Opening, Passage)> = Vec::new();
    for &room in rooms.iter().step_by(1 + rooms.len() / MAX_SEARCHED_ROOMS) {
        for found in search.passages_from(room, kept_doors) {
            let steps = found.doorsteps(level.movement).map(|cell| back[level.size().index(cell)]);
            let saving = (steps[0] - steps[1]).abs() - found.length;
            if saving < MIN_SAVING || !found.mouths[1].room.is_none_or(may_open) {
                continue;
            }
            let passage = if steps[0] > steps[1] { found } else { found.reversed() };
            let [from, to] = passage.doorsteps(level.movement);
            if let Some(door) = passage.gate(walls).filter(|_| leads_back(from, to)) {
                candidates.push((3 * passage.ugliness(&level.map) - saving, door, passage));
            }
        }
    }
    candidates.order_by(|(cost, ..)| *cost);
    candidates.truncate(MAX_MISSES);
    candidates
        .retain(|(.., passage)| search.keeps_walls_thick(passage) && suits_relief(level, passage));
    for (_, door, passage) in candidates {
        if all_save_enough_with(level, &passage.added_to(level.map.walkable()), door)
            && keeps_ways_in_and_out(level, &passage.pieces(), Some(door))
        {
            passage.dig(&mut level.map);
            level.map.gates.push(Door::in_opening(door, DoorKind::ONE_WAY));
            return true;
        }
    }
    false
}

/// Whether a shortcut with this door, and each that was dug before it, would be worth taking.
fn all_save_enough_with(level: &mut Level, walkable: &CellSet, door: Opening) -> bool {
    level.map.gates.push(Door::in_opening(door, DoorKind::ONE_WAY));
    let gates = &level.map.gates;
    let shortcuts: Vec<usize> =
        (0..gates.len()).filter(|&gate| gates[gate].kind.is_one_way).collect();
    let is_enough = savings(level, walkable, &shortcuts).iter().all(|it| it.back >= MIN_SAVING);
    level.map.gates.pop();
    is_enough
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
