//! Digs away the rock that a layout left thinner than `wall_thickness`.

use rustc_hash::FxHashMap;

use crate::analysis::thin_walls::{ThinWall, thin_walls};
use crate::error::Unmet;
use crate::grid::Pos;
use crate::interrupt::checkpoint;
use crate::model::tags::Tag;
use crate::model::{Feature, Footing, Map, Marker, StepKind};

/// Unless it `may_join_rooms`, only rock within one room may go. Each round digs, so it ends.
pub fn dig_thin_ones(
    map: &mut Map,
    features: &[Feature],
    may_join_rooms: bool,
) -> Result<(), Unmet> {
    let mut flooded = blocking_markers(map, features);
    // Digging may leave other rock too thin, so the search is repeated.
    loop {
        let walls = thin_walls(&map.floor, map.sealed.as_ref(), map.wall_thickness);
        if walls.is_empty() {
            break;
        }
        for ThinWall { cells, ends } in walls {
            checkpoint();
            let room = map.room_at(ends[0]).filter(|&room| map.room_at(ends[1]) == Some(room));
            if room.is_none() && !may_join_rooms {
                return Err(Unmet::WallThickness);
            }
            let rock: Vec<Pos> = cells.cells().filter(|&cell| !map.floor.contains(cell)).collect();
            map.dig(cells);
            // Dry floor between two waters would be an island.
            if let [Some(id), Some(_)] = ends.map(|end| flooded.get(&end).cloned()) {
                flooded.extend(rock.iter().map(|&cell| (cell, id.clone())));
                map.markers.extend(rock.iter().map(|&cell| Marker { id: id.clone(), cell }));
            }
            // A template's room keeps the cells that were drawn.
            map.set_room(&rock, room.filter(|&room| map.template_of(room).is_none()));
        }
    }
    map.recorder.record(&map.floor, StepKind::Carve, &[], || "Thin walls are dug away".into());
    Ok(())
}

/// The cells on which a feature that blocks is drawn, with its id.
fn blocking_markers(map: &Map, features: &[Feature]) -> FxHashMap<Pos, Tag> {
    let mut cells = FxHashMap::default();
    for marker in &map.markers {
        if features.iter().any(|it| it.id == marker.id && it.footing == Footing::Blocked) {
            cells.insert(marker.cell, marker.id.clone());
        }
    }
    cells
}
