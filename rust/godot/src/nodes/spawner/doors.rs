//! The scenes on doors of every kind, and on their keys.

use std::collections::{HashMap, HashSet};

use dungeon_core::grid::{Direction, Pos};
use dungeon_core::model::{DoorKind, Orientation};
use dungeon_core::sorting::OrderBy;
use godot::prelude::*;

use super::requests::{Scenes, SpawnRequest};
use crate::result::Level;

impl Scenes {
    pub fn doors_and_keys(&self, level: &Level) -> Vec<SpawnRequest> {
        let mut requests = Vec::new();
        if self.whole_doors {
            self.add_whole_doors(level, &mut requests);
        } else {
            self.add_door_cells(level, &mut requests);
            self.add_keyless_gates(level, &mut requests);
            number_doors(level, &mut requests);
        }
        // A one-way door within a secret one comes first, so that the wall is drawn over it.
        let is_hidden = |request: &SpawnRequest| {
            request.kind == "one_way_door"
                && request.door.is_some_and(|it| level.door(it).kind.is_secret)
        };
        requests.order_by(|request| !is_hidden(request));
        if self.doors_in_frames {
            move_into_frames(level, &mut requests);
        }
        if !self.turns_doors {
            // Unturned, a one-way door would let the player through the wrong way.
            for request in requests.iter_mut().filter(|request| request.kind != "one_way_door") {
                request.orientation = Orientation::default();
            }
        }
        requests
    }

    fn add_whole_doors(&self, level: &Level, requests: &mut Vec<SpawnRequest>) {
        let typed = self.typed_doors.by_cell(level);
        for (index, door) in level.doors().iter().enumerate() {
            let mut parts = Vec::new();
            if door.kind == DoorKind::OPEN {
                let scene = typed.get(&door.cells[0]).copied().unwrap_or(&self.door);
                parts.push(("door", scene.clone()));
            } else if door.kind.is_locked() {
                parts.push(("lock", self.lock_choice(level, door.kind).scene));
            }
            for ((kind, has_part), scene) in self.keyless_parts() {
                if has_part(door.kind) {
                    parts.push((kind, scene.clone()));
                }
            }
            for (kind, scene) in parts {
                for run in door.runs() {
                    let Some(request) = SpawnRequest::new(&scene, kind, run.cells.origin()) else {
                        continue;
                    };
                    let request = SpawnRequest {
                        area: run.cells,
                        door: Some(index),
                        door_width: Some(run.width()),
                        ..request.facing(run.facing)
                    };
                    requests.push(match door.lock().filter(|_| kind == "lock") {
                        Some(lock) => of_lock(request, level, lock),
                        None => request,
                    });
                }
            }
        }
        for lock in 0..level.locks.len() {
            self.add_keys(level, lock, requests);
        }
    }

    fn add_keys(&self, level: &Level, lock: usize, requests: &mut Vec<SpawnRequest>) {
        let scene = self.key_choice(&level.locks[lock]).scene;
        let kind = if level.is_switch(lock) { "switch" } else { "key" };
        for &cell in &level.locks[lock].keys {
            requests
                .extend(SpawnRequest::new(&scene, kind, cell).map(|it| of_lock(it, level, lock)));
        }
    }

    fn add_door_cells(&self, level: &Level, requests: &mut Vec<SpawnRequest>) {
        let map = &level.map;
        let typed = self.typed_doors.by_cell(level);
        if self.door.is_none() && typed.is_empty() && map.gates.is_empty() {
            return;
        }
        let barred: HashSet<Pos> = map.gate_cells(|_| true).collect();
        // A barred cell of a frame gets its lock below, turned as the frame is.
        let mut framed = HashMap::new();
        for frame in level.frames() {
            for cell in frame.cells.cells() {
                if barred.contains(&cell) {
                    framed.insert(cell, frame.facing);
                } else {
                    requests.extend(
                        SpawnRequest::new(
                            typed.get(&cell).copied().unwrap_or(&self.door),
                            "door",
                            cell,
                        )
                        .map(|it| it.facing(frame.facing)),
                    );
                }
            }
        }
        for index in 0..level.locks.len() {
            for cell in map.lock_cells(index) {
                let gate = level.door(level.gate_at(cell).expect("a lock's cells are its gates'"));
                // A door with several conditions gets one scene, with its first lock.
                if gate.lock() != Some(index) {
                    continue;
                }
                let scene = self.lock_choice(level, gate.kind).scene;
                let Some(request) = SpawnRequest::new(&scene, "lock", cell) else { continue };
                let facing = framed.get(&cell).copied();
                let facing = facing.unwrap_or_else(|| way_through_fence(level, &barred, cell));
                requests.push(of_lock(request.facing(facing), level, index));
            }
            self.add_keys(level, index, requests);
        }
    }

    fn add_keyless_gates(&self, level: &Level, requests: &mut Vec<SpawnRequest>) {
        for ((kind, has_part), scene) in self.keyless_parts() {
            for gate in level.map.gates.iter().filter(|gate| has_part(gate.kind)) {
                let parts =
                    gate.cells.iter().filter_map(|&cell| SpawnRequest::new(scene, kind, cell));
                requests.extend(parts.map(|request| request.facing(gate.facing)));
            }
        }
    }
}

/// A fence across open floor may bend, so each of its cells looks for its own way through.
fn way_through_fence(level: &Level, barred: &HashSet<Pos>, cell: Pos) -> Direction {
    let ends = [cell.step(Direction::North), cell.step(Direction::South)];
    let runs_down = ends.iter().all(|&at| level.map.floor.contains(at) && !barred.contains(&at));
    if runs_down { Direction::South } else { Direction::East }
}

fn of_lock(request: SpawnRequest, level: &Level, lock: usize) -> SpawnRequest {
    let key_name = level.locks[lock].name.as_deref().map(StringName::from);
    SpawnRequest { lock: Some(lock), key_name, ..request }
}

fn move_into_frames(level: &Level, requests: &mut [SpawnRequest]) {
    let mut side_at = HashMap::new();
    for frame in level.frames() {
        side_at.extend(frame.cells.cells().map(|cell| (cell, frame.facing.opposite())));
    }
    for request in requests.iter_mut().filter(|request| request.kind != "key") {
        request.edge = side_at.get(&request.cell).copied();
    }
}

fn number_doors(level: &Level, requests: &mut [SpawnRequest]) {
    if requests.is_empty() {
        return;
    }
    let mut door_at = HashMap::new();
    for (index, door) in level.doors().iter().enumerate() {
        door_at.extend(door.cells.iter().map(|&cell| (cell, index)));
    }
    for request in requests.iter_mut().filter(|request| request.kind != "key") {
        request.door = door_at.get(&request.cell).copied();
    }
}
