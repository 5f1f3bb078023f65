//! The loops of a level, as a player would count them.
//!
//! Each goes round an island of rock. Not every island makes one: a pillar, or a boulder in a cave,
//! offers no second way to anywhere.

use super::reach::Reach;
use super::regions::Regions;
use crate::grid::{CellSet, Pos, Rect};
use crate::interrupt::checkpoint;
use crate::model::{Map, Movement};

/// A way round that passes so many rooms and their doors is a loop, however short it is.
pub const LOOP_ROOMS: usize = 3;
/// One of so many steps is a loop, unless it stays in one room.
pub const LOOP_STEPS: i32 = 24;

/// What the player passes on the way round an island.
#[derive(Clone, Default)]
struct Shore {
    bounds: Option<Rect>,
    /// No more than it takes to make a loop.
    rooms: Vec<usize>,
    has_corridor: bool,
}

impl Shore {
    fn add(&mut self, map: &Map, cell: Pos) {
        self.bounds = Some(self.bounds.map_or(Rect::cell(cell), |it| it.union(Rect::cell(cell))));
        match map.room_at(cell) {
            None => self.has_corridor = true,
            Some(room) if self.rooms.len() < LOOP_ROOMS && !self.rooms.contains(&room) => {
                self.rooms.push(room);
            }
            Some(_) => {}
        }
    }

    fn is_loop(&self) -> bool {
        // No walk round the island is shorter than the rectangle round it.
        let steps = self.bounds.map_or(0, |it| 2 * (it.width + it.height - 2));
        let leaves_its_room = self.has_corridor || self.rooms.len() > 1;
        (self.has_corridor && self.rooms.len() == LOOP_ROOMS)
            || (leaves_its_room && steps >= LOOP_STEPS)
    }
}

impl Map {
    /// The loops that a player who starts at `start` can walk, with every door open and before any
    /// feature or prop.
    pub fn loop_count(&self, movement: Movement, start: Pos) -> usize {
        self.loop_count_over(self.walkable_before_features(), movement, start)
    }

    /// The same, if these cells were the walkable ones.
    pub fn loop_count_over(&self, walkable: CellSet, movement: Movement, start: Pos) -> usize {
        let size = self.size();
        let ground = Reach::from(walkable, movement, start).reached;
        let rock = ground.inverted();
        // Where the player cannot slip between two corners, they are one island.
        let islands = Regions::new(&rock, !movement.joins_corners());
        let mut shores = vec![Shore::default(); islands.count()];
        for run in rock.beside().within(&ground).runs() {
            checkpoint();
            for index in run {
                for side in size.sides(index).into_iter().filter(|&side| rock.get(side)) {
                    shores[islands.at(side)].add(self, size.pos(index));
                }
            }
        }
        // The first holds the map's corner, and so lies round the level.
        shores.iter().skip(1).filter(|shore| shore.is_loop()).count()
    }
}
