//! Writes a finished board onto the map.

use super::board::FlowBoard;
use crate::flow::Variant;
use crate::grid::{Pos, Rect};
use crate::model::{Door, DoorKind, Link, LinkKind, Map, Opening};

/// `shift` takes the board's cells to the map's.
pub fn carve(board: &FlowBoard, variant: &Variant, shift: Pos, map: &mut Map) {
    for (index, room) in variant.rooms.iter().enumerate() {
        let plot = board.plot(index);
        match &plot.form.shape {
            Some(shape) => map.add_template(shape, plot.origin + shift),
            None => map.add_room(plot.inner().moved(shift)),
        };
        for tag in &room.tags {
            map.give_tag(index, tag);
        }
    }
    map.made_as_entrance = Some(0);
    map.made_as_boss = Some(variant.boss);
    for (index, way) in variant.ways.iter().enumerate() {
        let Some(corridor) = &board.corridors[index] else { continue };
        let mut pieces = corridor.pieces.clone();
        let mut doors = Vec::new();
        for room in [way.from, way.to] {
            let end = usize::from(corridor.from != room);
            let plot = board.plot(room);
            let piece = corridor.pieces[end * (corridor.pieces.len() - 1)];
            let port = plot.port(corridor.ports[end]);
            let facing = port.mouth.facing;
            let mouth = plot.inner().grown(1).edge(facing).intersection(piece);
            let door = mouth.moved(facing.offset() * -port.depth);
            // The corridor ends at the ring, but a door in a notch lies further in.
            if port.depth > 0 {
                pieces.push(door.union(mouth));
            }
            let onward = if room == way.from { facing } else { facing.opposite() };
            doors.push(Opening { cells: door, facing: onward });
        }
        if way.kind != DoorKind::OPEN {
            let mut legs = corridor.pieces.clone();
            if corridor.from != way.from {
                legs.reverse();
            }
            // Of the places that can hold it, the player should come to the gate at the first.
            let walls = board.door_walls[index];
            let places = [Some(doors[0]), walls.place_between_bends(&legs), Some(doors[1])];
            let door = places.into_iter().flatten().find(|door| walls.allow(door.facing));
            let door = door.expect("a way is dug only if it has a place for its gate");
            map.gates.push(Door::in_opening(door.moved(shift), way.kind));
        }
        let pieces: Vec<Rect> = pieces.into_iter().map(|piece| piece.moved(shift)).collect();
        map.dig_link(Link { from: way.from, to: way.to, kind: LinkKind::Planned }, &pieces);
    }
    map.named_locks.clone_from(&variant.locks);
}
