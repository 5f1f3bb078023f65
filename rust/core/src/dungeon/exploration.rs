//! What one player has seen of a floor.

use super::Dungeon;
use super::play_state::{DoorState, PlayState};
use super::show::{CORRIDOR, LOCK, ROOM, Rgba, WALL, feature_colour};
use crate::grid::Pos;

#[derive(Clone, Debug, Default)]
pub struct Exploration {
    /// A byte for each cell, 0 until it is seen. Empty until the floor is first looked at.
    pub seen: Vec<u8>,
}

impl Exploration {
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
        for cell in play.erased() {
            pixels[size.index(cell)] = bare_colour(level, cell);
        }

        // The whole picture marks every gate, so those that are open must be drawn over too.
        let closed = play.closed_doors(level);
        for door in (0..level.map.gates.len()).chain(closed.keys().copied()) {
            let kind = level.door(door).kind;
            for &cell in &level.door(door).cells {
                pixels[size.index(cell)] = match play.door_state(level, door) {
                    DoorState::Open => bare_colour(level, cell),
                    DoorState::Barred => LOCK,
                    DoorState::Shut if kind.is_secret => WALL,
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
