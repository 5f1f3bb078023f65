//! Any room of a generated level can be drawn as a template and pinned, while the rest is rolled again.

use dungeon_core::grid::{Pos, Rect};
use dungeon_core::layout::*;
use dungeon_core::template::{RoomPin, Template};
use dungeon_core::{Dungeon, Recipe};

use crate::pin_sets::layouts;
use crate::pins::assert_pins_hold;
use crate::properties::config;
use crate::recipes::*;
use crate::solver::Cells;
use crate::together::assert_sound;

/// The room with a wall all round it, and these doors.
fn drawn(level: &Dungeon, room: usize, doors: &Cells) -> RoomPin {
    let bounds = level.map.rooms[room].bounds.grown(1);
    let is_own = |cell: Pos| level.map.room_at(cell) == Some(room);
    let mut pattern = String::new();
    for cell in bounds.cells() {
        if cell.x == bounds.x {
            pattern.push('\n');
        }
        pattern.push(match cell {
            _ if doors.contains(&cell) => '+',
            _ if is_own(cell) => '.',
            _ if Rect::cell(cell).grown(1).cells().any(is_own) => '#',
            _ => ' ',
        });
    }
    RoomPin { template: template(&pattern), cell: bounds.origin(), ..RoomPin::default() }
}

/// With a door wherever floor led into it and a template can have one. In a cave that is not all
/// along the ragged border to the next chamber.
fn pin_of(level: &Dungeon, room: usize) -> RoomPin {
    let is_own = |cell: Pos| level.map.room_at(cell) == Some(room);
    let mut doors = Cells::new();
    let near = level.map.floor.cells_in(level.map.rooms[room].bounds.grown(1));
    for cell in near.filter(|&cell| !is_own(cell) && cell.sides().into_iter().any(is_own)) {
        doors.insert(cell);
        if Template::validate(&drawn(level, room, &doors).template).is_err() {
            doors.remove(&cell);
        }
    }
    drawn(level, room, &doors)
}

#[test]
fn a_generated_room_stays_while_the_rest_is_rolled_again() {
    let shaped = Layout::Bsp(Bsp { room_shapes: RoomShapes::ALL, ..Bsp::default() });
    let mut recipes = layouts();
    recipes.retain(|(name, _)| !["flow", "mission"].contains(name));
    recipes.push(("shaped", sized(shaped, 64, 48)));
    for (_, recipe) in recipes {
        for seed in 0..i64::from(config(4).cases) {
            let first = level(&recipe, seed);
            let pin = pin_of(&first, seed as usize % first.map.rooms.len());
            let pinned = Recipe { pins: vec![pin], ..recipe.clone() };
            let again = level(&pinned, seed + 1000);
            assert_sound(&again, &pinned);
            assert_pins_hold(&again, &pinned);
        }
    }
}
