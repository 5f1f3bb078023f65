//! The scenes on doors of every kind, and on their keys.

use std::collections::{HashMap, HashSet};

use dungeon_core::grid::{Direction, Pos};
use dungeon_core::model::Orientation;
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
            let (kind, scene) = match door.lock() {
                Some(lock) => ("lock", self.locks.scene_for(&level.locks[lock])),
                None if door.kind.is_secret => ("secret_door", &self.secret_door),
                None if door.kind.is_one_way => ("one_way_door", &self.one_way_door),
                None => ("door", typed.get(&door.cells[0]).copied().unwrap_or(&self.door)),
            };
            for run in door.runs() {
                let Some(request) = SpawnRequest::new(scene, kind, run.cells.origin()) else {
                    continue;
                };
                let request = SpawnRequest {
                    area: run.cells,
                    door: Some(index),
                    door_width: Some(run.width()),
                    ..request.facing(run.facing)
                };
                requests.push(match door.lock() {
                    Some(lock) => of_lock(request, level, lock),
                    None => request,
                });
            }
        }
        for (index, lock) in level.locks.iter().enumerate() {
            for &cell in &lock.keys {
                let key = SpawnRequest::new(self.keys.scene_for(lock), "key", cell);
                requests.extend(key.map(|key| of_lock(key, level, index)));
            }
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
        for (index, lock) in level.locks.iter().enumerate() {
            for cell in map.lock_cells(index) {
                let Some(request) = SpawnRequest::new(self.locks.scene_for(lock), "lock", cell)
                else {
                    continue;
                };
                let facing = framed.get(&cell).copied();
                let facing = facing.unwrap_or_else(|| way_through_fence(level, &barred, cell));
                requests.push(of_lock(request.facing(facing), level, index));
            }
            for &cell in &lock.keys {
                let key = SpawnRequest::new(self.keys.scene_for(lock), "key", cell);
                requests.extend(key.map(|key| of_lock(key, level, index)));
            }
        }
    }

    fn add_keyless_gates(&self, level: &Level, requests: &mut Vec<SpawnRequest>) {
        for (door_kind, kind, scene) in self.keyless_gates() {
            for gate in level.map.gates.iter().filter(|gate| gate.kind == door_kind) {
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
