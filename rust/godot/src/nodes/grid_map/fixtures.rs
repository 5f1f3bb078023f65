//! What takes the place of plain floor, air and ceiling: doors, and the stairs between floors.

use std::collections::HashMap;

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::paint::blocks::Blocks;
use dungeon_core::{Result, invalid};

use super::items::{Items, Piece, unturned};
use crate::nodes::cell_space::turns_from_south;
use crate::result::Level;

/// Pieces by their cells and layers.
pub type Fixtures = HashMap<(Pos, i32), Piece>;

/// Door frames and secret doors, with the wall above each.
pub fn add_doors(level: &Level, items: &Items, blocks: &Blocks, fixtures: &mut Fixtures) {
    let wall = unturned(items.wall);
    let is_needed = items.door.is_some() || !level.map.heights.is_level();
    for door in is_needed.then(|| level.frames()).into_iter().flatten() {
        let turns = turns_from_south(door.facing);
        let layers = blocks.open_layers(door.cells.origin());
        // At the foot of stairs a whole block would be in the way of whoever starts to climb.
        let is_landing = layers.len() as i32 > items.wall_height;
        let above = if is_landing { items.turned(items.lintel, turns) } else { wall };
        // A frame's mesh fills one cell, so a wider door gets none.
        let has_frame =
            items.door.is_some() && door.width() == 1 && (above.is_some() || !is_landing);
        let opening = if has_frame { 1 } else { items.wall_height };
        for cell in door.cells.cells() {
            if has_frame {
                fixtures.insert((cell, layers.start), items.turned(items.door, turns));
            }
            fixtures.extend((layers.start + opening..layers.end).map(|it| ((cell, it), above)));
        }
    }
    // A gap in the wall above would give a secret door away.
    for cell in level.map.gate_cells(|gate| gate.kind.is_secret) {
        let layers = blocks.open_layers(cell);
        fixtures.extend(layers.clone().map(|layer| ((cell, layer), wall)));
        fixtures.insert((cell, layers.start), unturned(items.corridor.or(items.floor)));
    }
}

/// The stairs to the floors above and below, which lie `spacing` layers away.
pub fn add_stairs(
    level: &Level,
    items: &Items,
    blocks: &Blocks,
    spacing: i32,
    fixtures: &mut Fixtures,
) -> Result<()> {
    let roles = &level.roles;
    let shaft = Shaft { level, items, blocks, spacing };
    if let Some(cell) = roles.stairs_down.filter(|_| items.stairs_down.is_some()) {
        fixtures.insert((cell, 0), items.turned(items.stairs_down, 0));
    }
    if let Some(cell) = roles.stairs_up.filter(|_| items.stairs_up.is_some()) {
        fixtures.insert((cell, 0), items.turned(items.stairs_up, 0));
        let ceiling = blocks.open_layers(cell).end;
        if items.ceiling.is_some() && ceiling + 1 < spacing {
            shaft.add(Rect::cell(cell), fixtures);
        } else if items.ceiling.is_some() {
            fixtures.insert((cell, ceiling), None);
        }
    }

    let Some(any) = roles.flights().next().filter(|_| items.flight.is_some()) else {
        return Ok(());
    };
    if any.length != spacing {
        return refuse_length(any.length, spacing, items.wall_height);
    }
    let well = roles.flight_down.into_iter().flat_map(|flight| flight.steps().cells());
    fixtures.extend(well.map(|cell| ((cell, 0), None)));
    if let Some(flight) = roles.flight_up {
        // It takes in the bottom landing, or heads would strike its edge.
        shaft.add(flight.steps().union(flight.bottom_landing()), fixtures);
        // Each step is one cell lower than the last, and stands on a column of wall.
        let steps = items.turned(items.flight, turns_from_south(flight.facing));
        let highest = flight.top_landing().edge(flight.facing).origin().step(flight.facing);
        for cell in flight.steps().cells() {
            let layer = spacing - 1 - flight.facing.distance(highest, cell);
            fixtures.extend((0..layer).map(|below| ((cell, below), unturned(items.wall))));
            fixtures.insert((cell, layer), steps);
        }
    }
    Ok(())
}

fn refuse_length(length: i32, spacing: i32, wall_height: i32) -> Result<()> {
    if spacing == wall_height + 1 {
        return invalid!(
            "flight_item needs a stair_length of {spacing}, wall_height + 1, but that is {length}."
        );
    }
    let remedy = if spacing > dungeon_core::Recipe::STAIR_LENGTH.max {
        "lower"
    } else {
        "set it so, or change"
    };
    invalid!(
        "flight_item needs a stair_length of {spacing}, since the floors lie so many cells apart, but \
         that is {length}; {remedy} wall_height, elevation_range or max_ceiling."
    )
}

/// A walled opening from a room's ceiling up to the floor above.
struct Shaft<'a> {
    level: &'a Level,
    items: &'a Items,
    blocks: &'a Blocks,
    spacing: i32,
}

impl Shaft<'_> {
    fn add(&self, opening: Rect, fixtures: &mut Fixtures) {
        let ceiling = self.blocks.open_layers(opening.origin()).end;
        for cell in opening.grown(1).intersection(self.level.size().rect()).cells() {
            let piece = unturned(self.items.wall).filter(|_| !opening.contains(cell));
            fixtures.extend((ceiling..self.spacing).map(|layer| ((cell, layer), piece)));
        }
    }
}
