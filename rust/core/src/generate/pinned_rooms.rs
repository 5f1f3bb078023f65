//! Puts the user's pins into a level whose layout only keeps clear of them.

use super::annexes;
use crate::analysis::reach::Reach;
use crate::connect::corridor::Style;
use crate::connect::{JoinHints, pin_doors, repair, sockets};
use crate::error::Unmet;
use crate::grid::{CellSet, Size};
use crate::layout::Basics;
use crate::model::{End, LinkKind, Map, Pins};
use crate::rng::Stream;

/// Before the layout: nothing may dig `keep_out`, nor, if it `includes_rooms`, a pinned room.
pub fn reserve(map: &mut Map, pins: &Pins, includes_rooms: bool) {
    let mut cells = keep_out_cells(pins, map.size());
    for pin in pins.placed.iter().filter(|_| includes_rooms) {
        for cell in pin.cells() {
            cells.insert(cell);
        }
        for area in pin.annexes.iter().flat_map(|annex| annex.walled) {
            cells.insert_rect(area);
        }
    }
    map.sealed = Some(cells.clone());
    map.keep_out = Some(cells);
}

fn keep_out_cells(pins: &Pins, size: Size) -> CellSet {
    let mut cells = CellSet::new(size);
    for &area in &pins.keep_out {
        cells.insert_rect(area);
    }
    cells
}

/// After the layout: adds the rooms, joins their doors, and then joins what the layout left apart
/// because an obstacle lay between.
pub fn add_and_join(
    map: &mut Map,
    pins: &Pins,
    basics: &Basics,
    hints: &JoinHints,
    rng: &mut Stream,
) -> Result<(), Unmet> {
    let keep_out = keep_out_cells(pins, map.size());
    let pinned = CellSet::from_cells(map.size(), pins.placed.iter().flat_map(|pin| pin.cells()));
    map.sealed = map.sealed.take().map(|sealed| sealed.without(&pinned).with(&keep_out));
    let first = map.templates.len();
    for pin in &pins.placed {
        map.add_template(&pin.shape, pin.origin);
        let placed = map.templates[map.templates.len() - 1].clone();
        sockets::seal_directed_doors(map, &placed, pin.end == Some(End::Entrance));
    }
    if map.rooms.is_empty() {
        return Err(Unmet::NoGround);
    }

    let style = if hints.loop_style == Some(Style::Tunnel) { Style::Tunnel } else { Style::Routed };
    let mut digger = basics.digger(style);
    for index in first..map.templates.len() {
        let pinned = map.templates[index].clone();
        pin_doors::join(map, &pinned, &mut digger, rng);
    }
    map.keep_out = Some(keep_out);
    repair::join_islands(map, &[], basics.movement, &mut digger, LinkKind::Planned, rng);

    let reached = Reach::from(map.floor.clone(), basics.movement, map.rooms[0].anchor).reached;
    for (pin, placed) in pins.placed.iter().zip(&map.templates[first..]) {
        if !reached.contains(map.rooms[placed.room].anchor) {
            return Err(Unmet::Pin { label: pin.label.clone() });
        }
    }
    fill_stray_floor(map, basics);
    for (index, pin) in pins.placed.iter().enumerate() {
        annexes::dig(map, pin, map.templates[first + index].room);
    }
    Ok(())
}

/// Such as a stretch of maze that obstacles have cut off from every room.
fn fill_stray_floor(map: &mut Map, basics: &Basics) {
    let mut reach = Reach::new(map.floor.clone(), basics.movement.of_a_point());
    for room in &map.rooms {
        reach.spread(room.anchor, |_| ());
    }
    let stray: Vec<_> = reach.waiting.cells().filter(|&it| map.room_at(it).is_none()).collect();
    map.fill(&stray);
}

/// A storey of a stair room is an end of its floor too, which its role does not say.
pub fn mark_ends(map: &mut Map, pins: &Pins) {
    for pin in &pins.placed {
        let room = map.room_at(pin.shape.anchor + pin.origin);
        match pin.end {
            Some(End::Entrance) => map.made_as_entrance = room,
            Some(End::Boss) => map.made_as_boss = room,
            None => {}
        }
    }
}
