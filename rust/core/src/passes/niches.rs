//! A corridor two cells long has a door at each end, back to back. One of them becomes a niche of its
//! room, which leaves one door that both rooms share.

use crate::model::{Map, Opening};

pub fn merge_double_doors(map: &mut Map) {
    for door in map.openings() {
        let next = Opening {
            cells: door.cells.moved(door.facing.offset()),
            facing: door.facing.opposite(),
        };
        let room = map.room_at(door.cells.origin().step(door.facing.opposite()));
        if let Some(room) = room.filter(|&room| map.template_of(room).is_none())
            && map.is_corridor(door.cells.origin())
            && map.opening_from(next.cells.origin()) == Some(next)
            && !map.gate_cells(|_| true).any(|cell| door.cells.contains(cell))
        {
            map.set_room(&door.cells.cells().collect::<Vec<_>>(), Some(room));
        }
    }
}
