//! Digs away the rock that a layout left thinner than `wall_thickness`.

use crate::analysis::thin_walls::{ThinWall, thin_walls};
use crate::error::Unmet;
use crate::grid::Pos;
use crate::model::{Map, StepKind};

/// A flow may gain no way, so there only rock within one room may go. Each round digs, so it ends.
pub fn dig_thin_ones(map: &mut Map) -> Result<(), Unmet> {
    let find = |map: &Map| thin_walls(&map.floor, map.sealed.as_ref(), map.wall_thickness);
    while let walls @ [_, ..] = &find(map)[..] {
        for &ThinWall { cells, ends } in walls {
            let room = map.room_at(ends[0]).filter(|&room| map.room_at(ends[1]) == Some(room));
            if room.is_none() && map.flowchart.is_some() {
                return Err(Unmet::WallThickness);
            }
            let rock: Vec<Pos> = cells.cells().filter(|&cell| !map.floor.contains(cell)).collect();
            map.dig(cells);
            map.set_room(&rock, room.filter(|&room| map.template_of(room).is_none()));
        }
    }
    map.recorder.record(&map.floor, StepKind::Carve, &[], || "Thin walls are dug away".into());
    Ok(())
}
