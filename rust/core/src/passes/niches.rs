//! A corridor two cells long has a door at each end, back to back. One of them becomes a niche of
//! its room, which leaves one door that both rooms share.

use crate::grid::{CellSet, Pos};
use crate::model::Map;

pub fn merge_double_doors(map: &mut Map) {
    let (size, openings) = (map.size(), map.openings());
    let gates = CellSet::from_cells(size, map.gate_cells(|_| true));
    let mut doors = CellSet::from_cells(size, openings.iter().flat_map(|it| it.cells.cells()));
    for door in openings {
        let ahead = door.cells.moved(door.facing.offset());
        let room = map.room_at(door.cells.origin().step(door.facing.opposite()));
        let room = room.filter(|&room| map.template_of(room).is_none());
        if room.is_some()
            && (doors.touches(ahead) || gates.touches(ahead))
            && !gates.touches(door.cells)
        {
            map.set_room(&door.cells.cells().collect::<Vec<Pos>>(), room);
            doors.remove_rect(door.cells);
        }
    }
}
