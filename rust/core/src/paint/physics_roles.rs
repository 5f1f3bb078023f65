//! Tells the physics layers of drawn rooms apart by where their tiles lie.

use rustc_hash::FxHashMap;

use crate::grid::Pos;

/// A drawn room's cells, each with a bit for every physics layer on which it has a polygon.
pub type CellLayers = FxHashMap<Pos, u64>;

/// Each is a set of layers, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PhysicsRoles {
    /// They cover nearly all that the walls enclose, so they cannot be meant to stop anybody. Games
    /// use such layers to tell an area what ground it is on.
    pub floor_sensors: u64,
    /// They lie in patches between the walls, and may as well be water as spikes.
    pub patches: u64,
}

impl PhysicsRoles {
    pub fn of(rooms: &[CellLayers]) -> Self {
        let mut outline = Vec::new();
        let mut enclosed = Vec::new();
        for room in rooms {
            let rows = colliding_spans(room, |cell| (cell.y, cell.x));
            let columns = colliding_spans(room, |cell| (cell.x, cell.y));
            for (cell, &layers) in room {
                let Some(&(left, right)) = rows.get(&cell.y) else { continue };
                let Some(&(top, bottom)) = columns.get(&cell.x) else { continue };
                if [left, right].contains(&cell.x) || [top, bottom].contains(&cell.y) {
                    outline.push(layers);
                } else if (left..right).contains(&cell.x) && (top..bottom).contains(&cell.y) {
                    enclosed.push(layers);
                }
            }
        }
        // The walls are whatever is met first from outside.
        let walls = layers_on_more_than(&outline, outline.len() / 2);
        if walls == 0 {
            return Self { floor_sensors: 0, patches: 0 };
        }
        enclosed.retain(|layers| layers & walls == 0);
        let floor_sensors = layers_on_more_than(&enclosed, enclosed.len() * 3 / 4);
        Self { floor_sensors, patches: layers_on_more_than(&enclosed, 0) & !floor_sensors }
    }
}

/// For each line, the first and the last place along it that has a polygon.
fn colliding_spans(
    room: &CellLayers,
    line_and_place: fn(Pos) -> (i32, i32),
) -> FxHashMap<i32, (i32, i32)> {
    let mut spans = FxHashMap::default();
    for (&cell, _) in room.iter().filter(|(_, layers)| **layers != 0) {
        let (line, place) = line_and_place(cell);
        let (first, last) = spans.entry(line).or_insert((place, place));
        *first = place.min(*first);
        *last = place.max(*last);
    }
    spans
}

fn layers_on_more_than(cells: &[u64], count: usize) -> u64 {
    let present = cells.iter().fold(0, |all, layers| all | layers);
    let bits = (0..u64::BITS).map(|bit| 1 << bit).filter(|bit| present & bit != 0);
    bits.filter(|bit| cells.iter().filter(|&layers| layers & bit != 0).count() > count).sum()
}
