//! What became of each door that a template offers.

use super::Dungeon;
use crate::model::{Door, DoorKind, Opening, PlacedTemplate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacedDoor {
    pub opening: Opening,
    /// The nearest other room beyond it, or its own if the way leads to none. None if it is unused.
    pub to_room: Option<usize>,
    /// The one of [`Dungeon::doors`] that stands in it.
    pub door: Option<usize>,
}

impl Dungeon {
    pub fn doors_of_template(&self, placed: &PlacedTemplate) -> Vec<PlacedDoor> {
        let placed_door = |(index, opening): (usize, Opening)| {
            if !self.map.floor.touches(opening.cells) {
                return PlacedDoor { opening, to_room: None, door: None };
            }
            let way = placed.way_through_door(index);
            let stands_in_it =
                |&door: &usize| self.doors()[door].cells.iter().any(|&it| way.contains(it));
            let [_, ahead] = self.rooms_of(&Door::in_opening(opening, DoorKind::OPEN));
            PlacedDoor {
                opening,
                to_room: Some(ahead.unwrap_or(placed.room)),
                door: self.room_doors(placed.room).iter().copied().find(stands_in_it),
            }
        };
        placed.doors().enumerate().map(placed_door).collect()
    }
}
