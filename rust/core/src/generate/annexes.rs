//! The rooms behind the ways out of pinned rooms, in the layouts whose corridors cross at will.

use crate::error::{Result, invalid};
use crate::grid::{Rect, Size};
use crate::layout::Basics;
use crate::model::{Annex, End, Link, LinkKind, Map, Opening, Pins, PlacedPin, SocketDirection};

/// The sides that are tried, beyond the width of a corridor.
const SIDES: [i32; 3] = [5, 3, 2];

/// Gives each required way out one, and one other if a pin has none of those.
pub fn plan(pins: &mut Pins, basics: &Basics) -> Result<()> {
    for index in 0..pins.placed.len() {
        let PlacedPin { shape, origin, end, label, .. } = pins.placed[index].clone();
        // All that lies beyond the entrance is behind it already.
        if end == Some(End::Entrance) {
            continue;
        }
        for is_required in [true, false] {
            for (door, socket) in shape.doors.iter().zip(&shape.sockets) {
                let is_wanted = is_required || pins.placed[index].annexes.is_empty();
                if socket.direction != SocketDirection::Out
                    || socket.is_required != is_required
                    || !is_wanted
                {
                    continue;
                }
                let door = door.moved(origin);
                let mut annexes = SIDES.into_iter().map(|side| before(door, side, basics));
                match annexes.find(|annex| fits(annex, index, pins, basics.size)) {
                    Some(annex) => pins.placed[index].annexes.push(annex),
                    None if is_required => {
                        return invalid!(
                            "{label} has a required way out at cell {}, but no space there for the \
                             room behind it; move or turn it.",
                            door.cells.origin()
                        );
                    }
                    None => {}
                }
            }
        }
    }
    Ok(())
}

fn before(door: Opening, side: i32, basics: &Basics) -> Annex {
    let out = door.facing.offset();
    let passage = door.cells.union(door.porch(basics.padding(1) + 1));
    let side = side + basics.corridor_width.max(door.width());
    let room = Rect::square(door.cells.center(), side);
    // Its near wall is put at the passage's end.
    let [near, end] =
        [room.edge(door.facing.opposite()), passage.edge(door.facing)].map(Rect::origin);
    let room = room.moved(out * (door.facing.distance(near, end) + 1));
    let outside = passage.moved(out).intersection(passage);
    Annex { passage, room, walled: [outside, room].map(|it| it.padded(basics.wall_thickness)) }
}

fn fits(annex: &Annex, own: usize, pins: &Pins, size: Size) -> bool {
    let floor = [annex.passage, annex.room];
    let meets = |areas: [Rect; 2], other: Rect| areas.iter().any(|area| area.overlaps(other));
    let is_clear_of = |(index, pin): (usize, &PlacedPin)| {
        let mut doors = pin.shape.doors.iter().map(|door| door.moved(pin.origin));
        let is_apart = if index == own {
            !pin.walls()
                .any(|cell| annex.passage.contains(cell) || annex.room.grown(1).contains(cell))
        } else {
            !meets(annex.walled, pin.extent())
        };
        is_apart
            && !doors
                .any(|it| !it.cells.overlaps(annex.passage) && meets(annex.walled, it.porch(1)))
            && !pin.annexes.iter().flat_map(|other| other.walled).any(|area| meets(floor, area))
    };
    size.interior().encloses(annex.room)
        && !pins.keep_out.iter().any(|&area| meets(floor, area))
        && pins.placed.iter().enumerate().all(is_clear_of)
}

/// Their cells must have been sealed until now, and their walls stay so.
pub fn dig(map: &mut Map, pin: &PlacedPin, from: usize) {
    for annex in &pin.annexes {
        map.unseal(annex.passage);
        map.unseal(annex.room);
        let to = map.add_room(annex.room);
        map.dig_link(Link { from, to, kind: LinkKind::Planned }, &[annex.passage]);
    }
}
