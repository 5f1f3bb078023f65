//! What one player has seen of a floor.

use super::Dungeon;
use super::lock_colours::Rgba;
use super::play_state::{DoorState, PlayState};
use super::show::{BARS, CORRIDOR, ONE_WAY_DOOR, ROOM, WALL, feature_colour};
use crate::grid::Pos;

#[derive(Clone, Debug, Default)]
pub struct Exploration {
    /// A byte for each cell, 0 until it is seen. Empty until the floor is first looked at.
    pub seen: Vec<u8>,
}

/// What a minimap marks with an icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    Room(usize),
    /// One of the locks of a shut door. It is the one at `place` of `count`.
    Lock {
        lock: usize,
        place: usize,
        count: usize,
    },
    /// A key or a switch of this lock.
    Key {
        lock: usize,
    },
}

impl Exploration {
    /// Those that have been seen and are still there, in the order of drawing.
    pub fn landmarks(&self, level: &Dungeon, play: &PlayState) -> Vec<(Pos, Landmark)> {
        let bare = play.bare_cells(level);
        let is_seen =
            |cell: Pos| self.seen.get(level.size().index(cell)).is_some_and(|&it| it != 0);
        let is_shown = |cell: Pos| is_seen(cell) && !bare.contains(&cell);
        let mut landmarks = Vec::new();
        for (room, anchor) in level.map.anchors().into_iter().enumerate() {
            let holds_a_key = level.key_at(anchor).is_some_and(|key| !play.is_key_taken(key));
            if is_shown(anchor) && !holds_a_key {
                landmarks.push((anchor, Landmark::Room(room)));
            }
        }
        for (door, gate) in level.map.gates.iter().enumerate() {
            let seen: Vec<Pos> = gate.cells.iter().copied().filter(|&it| is_seen(it)).collect();
            if seen.is_empty() || play.door_state(level, door) != DoorState::Shut {
                continue;
            }
            let count = level.locks_of(gate.kind).count();
            for (place, lock) in level.locks_of(gate.kind).enumerate() {
                landmarks.push((seen[seen.len() / 2], Landmark::Lock { lock, place, count }));
            }
        }
        for key in level.keys().filter(|key| is_shown(key.cell)) {
            landmarks.push((key.cell, Landmark::Key { lock: key.lock }));
        }
        landmarks
    }

    /// Returns whether any of the cells had not been seen before.
    pub fn see(&mut self, level: &Dungeon, cells: &[Pos]) -> bool {
        let size = level.size();
        self.seen.resize(size.cell_count(), 0);
        let mut is_any_new = false;
        for &cell in cells {
            let seen = &mut self.seen[size.index(cell)];
            if *seen == 0 {
                *seen = 1;
                is_any_new = true;
            }
        }
        is_any_new
    }

    /// The level's picture as the player knows it, from the `whole` of [`Dungeon::to_pixels`].
    pub fn pixels(&self, level: &Dungeon, play: &PlayState, whole: &[u8]) -> Vec<u8> {
        let size = level.size();
        let mut pixels: Vec<Rgba> = whole.as_chunks().0.to_vec();
        debug_assert_eq!(pixels.len(), size.cell_count());
        for cell in play.bare_cells(level) {
            pixels[size.index(cell)] = bare_colour(level, cell);
        }

        // The whole picture marks every gate, so those that are open must be drawn over too.
        let closed = play.closed_doors(level);
        for door in (0..level.map.gates.len()).chain(closed.keys().copied()) {
            let kind = level.door(door).kind;
            for &cell in &level.door(door).cells {
                pixels[size.index(cell)] = match play.door_state(level, door) {
                    DoorState::Open => bare_colour(level, cell),
                    DoorState::Barred => BARS,
                    DoorState::OneWay => ONE_WAY_DOOR,
                    DoorState::Shut if kind.may_be_missed() => WALL,
                    DoorState::Shut => continue,
                };
            }
        }

        for (index, pixel) in pixels.iter_mut().enumerate() {
            if self.seen.get(index).is_none_or(|&seen| seen == 0) {
                *pixel = Rgba::default();
            }
        }
        pixels.into_flattened()
    }
}

/// Of a cell of floor with nothing on it.
fn bare_colour(level: &Dungeon, cell: Pos) -> Rgba {
    match level.map.feature_at(cell) {
        Some(feature) => feature_colour(feature),
        None if level.map.room_at(cell).is_some() => ROOM,
        None => CORRIDOR,
    }
}
