//! Which keys, switches and gates a moving player touches. It goes by cells, so that it works with
//! any scenes and any physics layers.

use super::Dungeon;
use super::presence::{Body, CellPoint};
use crate::grid::{Direction, Pos};

/// How far beyond its own radius a body reaches, in cells. A door's scene may stand out of its cell.
const KEY_REACH: f32 = 0.25;
const SWITCH_REACH: f32 = 0.1;
const GATE_REACH: f32 = 0.4;
/// It must get this much farther from a switch before it flips that again.
const SLACK: f32 = 0.2;
/// A body that moves less between two looks stands still.
const JITTER: f32 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Key(usize),
    /// `is_new` if it was not touched at the last look.
    Gate {
        gate: usize,
        is_behind: bool,
        is_new: bool,
    },
}

/// Follows one player on one floor.
#[derive(Clone, Debug, Default)]
pub struct Toucher {
    last_point: Option<CellPoint>,
    switches: Vec<usize>,
    gates: Vec<usize>,
}

impl Toucher {
    /// A switch is touched once for each visit, and not by a player who starts on it, as from a save.
    pub fn move_to(&mut self, level: &Dungeon, body: Body) -> Vec<Touch> {
        let radius = body.radius.max(level.movement.clearance as f32 / 2.0 - 0.05);
        let body = Body { radius, ..body };
        let mut touches = Vec::new();
        self.touch_keys(level, body, &mut touches);
        self.touch_gates(level, body, &mut touches);
        self.last_point = Some(body.at);
        touches
    }

    fn touch_keys(&mut self, level: &Dungeon, body: Body, touches: &mut Vec<Touch>) {
        let switches_before = std::mem::take(&mut self.switches);
        for (index, key) in level.keys().enumerate() {
            // A large body must not reach through a wall.
            if level.map.room_at(key.cell) != level.map.room_at(body.at.cell) {
                continue;
            }
            let [x, y] = body.at.seen_from(key.cell);
            let gap = x.abs().max(y.abs()) - body.radius;
            if !level.is_switch(key.lock) {
                if gap <= KEY_REACH {
                    touches.push(Touch::Key(index));
                }
            } else if switches_before.contains(&index) {
                if gap <= SWITCH_REACH + SLACK {
                    self.switches.push(index);
                }
            } else if gap <= SWITCH_REACH {
                self.switches.push(index);
                if self.last_point.is_some() {
                    touches.push(Touch::Key(index));
                }
            }
        }
    }

    fn touch_gates(&mut self, level: &Dungeon, body: Body, touches: &mut Vec<Touch>) {
        let gates_before = std::mem::take(&mut self.gates);
        // One who stops just beyond a one-way door has not come to its wrong side.
        self.gates.extend(level.gate_at(body.at.cell));
        let now = body.at.seen_from(body.at.cell);
        let before = self.last_point.map_or(now, |point| point.seen_from(body.at.cell));
        let moved = [now[0] - before[0], now[1] - before[1]];
        for way in Direction::ALL {
            let Some(gate) = gate_ahead(level, body, way) else { continue };
            let is_new = !gates_before.contains(&gate);
            // Whoever walks past a door, or away from it, does not mean to spend a key on it.
            let aside = along(moved, way.turned(1)).abs();
            if is_new && aside > along(moved, way) + JITTER {
                continue;
            }
            self.gates.push(gate);
            let is_behind = level.door(gate).facing.opposes(way.offset());
            touches.push(Touch::Gate { gate, is_behind, is_new });
        }
    }
}

/// The gate that lies within reach in a straight line, over floor.
fn gate_ahead(level: &Dungeon, body: Body, way: Direction) -> Option<usize> {
    let reach = body.radius + GATE_REACH + along(body.at.offset, way);
    let own_gate = level.gate_at(body.at.cell);
    for steps in 1..=(reach + 0.5) as i32 {
        let cell = body.at.cell + way.offset() * steps;
        if !level.map.floor.contains(cell) {
            break;
        }
        // From within a wide door, its other cells do not tell which side the body came from.
        if let Some(gate) = level.gate_at(cell).filter(|&gate| Some(gate) != own_gate) {
            return Some(gate);
        }
    }
    None
}

fn along([x, y]: [f32; 2], way: Direction) -> f32 {
    let Pos { x: right, y: down } = way.offset();
    x * right as f32 + y * down as f32
}
