//! The scenes on doors of every kind, and on their keys.

use std::collections::{HashMap, HashSet};

use dungeon_core::grid::{Direction, Pos};
use dungeon_core::model::{DoorKind, Orientation};
use godot::prelude::*;

use super::orders::{Order, Scenes};
use crate::result::Level;

impl Scenes {
    pub fn doors_and_keys(&self, level: &Level) -> Vec<Order> {
        let mut orders = Vec::new();
        if self.whole_doors {
            self.add_whole_doors(level, &mut orders);
        } else {
            self.add_door_cells(level, &mut orders);
            self.add_keyless_gates(level, &mut orders);
            number_doors(level, &mut orders);
        }
        if self.doors_in_frames {
            move_into_frames(level, &mut orders);
        }
        if !self.turns_doors {
            // Unturned, a one-way door would let the player through the wrong way.
            for order in orders.iter_mut().filter(|order| order.kind != "one_way_door") {
                order.orientation = Orientation::default();
            }
        }
        orders
    }

    fn add_whole_doors(&self, level: &Level, orders: &mut Vec<Order>) {
        for (index, door) in level.doors().iter().enumerate() {
            let (kind, scene) = match door.kind {
                DoorKind::Open => ("door", &self.door),
                DoorKind::Locked(lock) => ("lock", self.locks.scene_for(&level.locks[lock])),
                DoorKind::Secret => ("secret_door", &self.secret_door),
                DoorKind::OneWay => ("one_way_door", &self.one_way_door),
            };
            for run in door.runs() {
                let Some(order) = Order::new(scene, kind, run.cells.origin()) else { continue };
                let order = Order {
                    area: run.cells,
                    door: Some(index),
                    door_width: Some(run.width()),
                    ..order.facing(run.facing)
                };
                orders.push(match door.lock() {
                    Some(lock) => of_lock(order, level, lock),
                    None => order,
                });
            }
        }
        for (index, lock) in level.locks.iter().enumerate() {
            let key = Order::new(self.keys.scene_for(lock), "key", lock.key);
            orders.extend(key.map(|key| of_lock(key, level, index)));
        }
    }

    fn add_door_cells(&self, level: &Level, orders: &mut Vec<Order>) {
        let map = &level.map;
        if self.door.is_none() && map.gates.is_empty() {
            return;
        }
        let barred: HashSet<Pos> = map.gate_cells(|_| true).collect();
        let mut framed = HashMap::new();
        for frame in level.frames() {
            for cell in frame.cells.cells() {
                if barred.contains(&cell) {
                    framed.insert(cell, frame.facing);
                } else {
                    orders.extend(
                        Order::new(&self.door, "door", cell).map(|it| it.facing(frame.facing)),
                    );
                }
            }
        }
        // A fence across open floor may bend, so each of its cells looks for its own way through.
        let facing = |cell: Pos| {
            let is_open = |at: Pos| map.floor.contains(at) && !barred.contains(&at);
            let runs_down =
                is_open(cell.step(Direction::North)) && is_open(cell.step(Direction::South));
            framed.get(&cell).copied().unwrap_or(if runs_down {
                Direction::South
            } else {
                Direction::East
            })
        };
        for (index, lock) in level.locks.iter().enumerate() {
            let (cells, scene) = (map.lock_cells(index).into_iter(), self.locks.scene_for(lock));
            let locks =
                cells.filter_map(|at| Some(Order::new(scene, "lock", at)?.facing(facing(at))));
            let key = Order::new(self.keys.scene_for(lock), "key", lock.key);
            orders.extend(locks.chain(key).map(|part| of_lock(part, level, index)));
        }
    }

    fn add_keyless_gates(&self, level: &Level, orders: &mut Vec<Order>) {
        for (door_kind, kind, scene) in self.keyless_gates() {
            for gate in level.map.gates.iter().filter(|gate| gate.kind == door_kind) {
                let parts = gate.cells.iter().filter_map(|&cell| Order::new(scene, kind, cell));
                orders.extend(parts.map(|order| order.facing(gate.facing)));
            }
        }
    }
}

fn of_lock(order: Order, level: &Level, lock: usize) -> Order {
    let key_name = level.locks[lock].name.as_deref().map(StringName::from);
    Order { lock: Some(lock), key_name, ..order }
}

fn move_into_frames(level: &Level, orders: &mut [Order]) {
    let mut side_at = HashMap::new();
    for frame in level.frames() {
        side_at.extend(frame.cells.cells().map(|cell| (cell, frame.facing.opposite())));
    }
    for order in orders.iter_mut().filter(|order| order.kind != "key") {
        order.edge = side_at.get(&order.cell).copied();
    }
}

fn number_doors(level: &Level, orders: &mut [Order]) {
    if orders.is_empty() {
        return;
    }
    let mut door_at = HashMap::new();
    for (index, door) in level.doors().iter().enumerate() {
        door_at.extend(door.cells.iter().map(|&cell| (cell, index)));
    }
    for order in orders.iter_mut().filter(|order| order.kind != "key") {
        order.door = door_at.get(&order.cell).copied();
    }
}
