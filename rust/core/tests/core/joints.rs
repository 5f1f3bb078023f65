//! Reads each door of each template back from the pattern's text and the grid, and checks what its
//! socket asks. It shares no code with the generator's own check.

use std::collections::HashMap;

use dungeon_core::grid::Pos;
use dungeon_core::model::{Opening, PlacedTemplate, Socket, SocketDirection};
use dungeon_core::template::Template;
use dungeon_core::{Dungeon, ROCK};

use crate::solver::{Cells, floor_cells, open_cells};

struct ReadDoor {
    room: usize,
    opening: Opening,
    socket: Socket,
}

/// What a level showed, so that a test can tell that it checked something.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub typed_joints: usize,
    pub required: usize,
    pub ways_out: usize,
    pub outside: usize,
}

fn doors_of(placed: &PlacedTemplate, template: &Template) -> Vec<ReadDoor> {
    let mut drawn = HashMap::new();
    for (row, y) in template.pattern.lines().zip(0..) {
        for (letter, x) in row.chars().zip(0..) {
            let socket = template.sockets.iter().find(|it| it.symbol == letter.to_string());
            drawn.extend(socket.map(|socket| (placed.cell_of(Pos::new(x, y)), socket)));
        }
    }
    let read = |opening: Opening| {
        let socket = opening.cells.cells().find_map(|cell| drawn.get(&cell).copied());
        ReadDoor { room: placed.room, opening, socket: socket.cloned().unwrap_or_default() }
    };
    placed.doors().map(read).collect()
}

/// The corridor from a door on, and the other rooms that it touches.
fn beyond(level: &Dungeon, open: &Cells, door: &ReadDoor) -> (Cells, Vec<usize>) {
    let (mut corridor, mut rooms) = (Cells::new(), Vec::new());
    let mut pending: Vec<Pos> = door.opening.cells.cells().collect();
    while let Some(cell) = pending.pop() {
        match level.map.room_at(cell) {
            _ if !open.contains(&cell) => {}
            Some(room) if room == door.room => {}
            Some(room) => rooms.push(room),
            None if corridor.insert(cell) => pending.extend(cell.sides()),
            None => {}
        }
    }
    (corridor, rooms)
}

/// Where a player gets who never enters `room`, takes every key and finds every secret.
fn reached_before(level: &Dungeon, open: &Cells, room: usize) -> Cells {
    let gates: HashMap<Pos, _> =
        level.map.gates.iter().flat_map(|it| it.cells.iter().map(move |&at| (at, it))).collect();
    let mut reached = Cells::new();
    loop {
        let has_key = |lock: usize| {
            level.locks[lock].carried > 0
                || level.locks[lock].keys.iter().any(|it| reached.contains(it))
        };
        let can_step = |from: Pos, to: Pos| {
            let Some(gate) = gates.get(&to) else { return true };
            let needs =
                |lock: usize| gate.kind.needs >> lock & 1 == 1 || gate.kind.spends == Some(lock);
            !(gate.kind.is_one_way && to.step(gate.facing) == from)
                && (0..level.locks.len()).all(|lock| !needs(lock) || has_key(lock))
        };
        let mut found = Cells::new();
        let mut pending = vec![level.roles.entrance_cell];
        while let Some(cell) = pending.pop() {
            if open.contains(&cell) && level.map.room_at(cell) != Some(room) && found.insert(cell) {
                pending.extend(cell.sides().into_iter().filter(|&next| can_step(cell, next)));
            }
        }
        if found.len() == reached.len() {
            return reached;
        }
        reached = found;
    }
}

/// With `is_door_to_door`, a corridor is one joint and must not mix types. The walls must be thin.
pub fn assert_joints(
    level: &Dungeon,
    templates: &[Template],
    is_door_to_door: bool,
    tally: &mut Tally,
) {
    let picture = format!("seed {}\n{}", level.seed, level.to_ascii());
    let (floor, open) = (floor_cells(level), open_cells(level));
    let placed = level.map.templates.iter();
    // Those of pins are listed from the end.
    let index =
        |it: &PlacedTemplate| it.pin().map_or(it.template(), |pin| templates.len() - 1 - pin);
    let doors: Vec<ReadDoor> = placed.flat_map(|it| doors_of(it, &templates[index(it)])).collect();
    let is_used = |door: &ReadDoor| door.opening.cells.cells().any(|cell| floor.contains(&cell));
    let mut before: HashMap<usize, Cells> = HashMap::new();
    for door in &doors {
        let at = door.opening.cells.origin();
        let (corridor, rooms) = beyond(level, &open, door);
        if door.socket.direction == SocketDirection::Outside {
            assert!(!is_used(door), "the outside door at {at} is joined in {picture}");
            for mut cell in door.opening.cells.cells().map(|it| it.step(door.opening.facing)) {
                while level.size().contains(cell) {
                    let is_built =
                        level.map.templates.iter().any(|it| it.cells().any(|own| own == cell));
                    assert!(level.cell(cell) == ROCK && !is_built, "{cell} bars {at} in {picture}");
                    cell = cell.step(door.opening.facing);
                }
            }
            tally.outside += 1;
            continue;
        }
        if door.socket.is_required {
            assert!(!rooms.is_empty(), "the required door at {at} leads nowhere in {picture}");
            tally.required += 1;
        }
        if !is_used(door) {
            continue;
        }

        for other in doors.iter().filter(|other| other.room != door.room) {
            let is_wall_to_wall = other.opening.cells.overlaps(door.opening.cells);
            if is_wall_to_wall {
                assert_eq!(other.opening.cells, door.opening.cells, "widths in {picture}");
            }
            let is_joined = other.opening.cells.cells().any(|cell| corridor.contains(&cell));
            if is_wall_to_wall || (is_joined && is_door_to_door) {
                assert_eq!(other.socket.kind, door.socket.kind, "types at {at} in {picture}");
                tally.typed_joints += usize::from(!door.socket.kind.is_empty());
            }
        }

        let mut own_doors = doors.iter().filter(|other| other.room == door.room);
        let has_way_in = own_doors.any(|other| other.socket.direction == SocketDirection::In);
        if has_way_in || door.socket.direction == SocketDirection::Out {
            let reached =
                before.entry(door.room).or_insert_with(|| reached_before(level, &open, door.room));
            let can_arrive = door.opening.cells.cells().any(|cell| reached.contains(&cell));
            let is_way_in = door.socket.direction == SocketDirection::In;
            assert_eq!(can_arrive, is_way_in, "arrival at {at} in {picture}");
            tally.ways_out += usize::from(!is_way_in);
        }
    }
}
