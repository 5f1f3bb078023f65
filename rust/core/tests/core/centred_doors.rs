//! In edition 3, generated rooms prefer a door in the middle of a wall.

use dungeon_core::grid::Rect;
use dungeon_core::layout::*;
use dungeon_core::limits::Share;
use dungeon_core::model::Edition;
use dungeon_core::{Dungeon, Recipe};

use crate::recipes::*;
use crate::together::FLOW;

/// For each door and each room beside it, whether as much of that wall lies to its left as to its
/// right, give or take a cell.
fn are_centred(level: &Dungeon) -> Vec<bool> {
    let mut found = Vec::new();
    for door in level.doors() {
        let cells = Rect::around(door.cells.iter().copied()).unwrap();
        for side in [door.facing, door.facing.opposite()] {
            if let Some(room) = level.map.room_at(door.cells[0].step(side)) {
                let wall = level.map.rooms[room].bounds.transposed_if(side.is_horizontal());
                let cells = cells.transposed_if(side.is_horizontal());
                found.push((cells.x - wall.x).abs_diff(wall.right() - cells.right()) <= 1);
            }
        }
    }
    found
}

/// The percentage of centred doors, and the rooms in a level.
fn measure(recipe: &Recipe, edition: i32) -> (usize, usize) {
    let recipe = Recipe { edition: Edition(edition), ..recipe.clone() };
    let levels: Vec<Dungeon> = (0..100).map(|seed| level(&recipe, seed)).collect();
    let doors: Vec<bool> = levels.iter().flat_map(are_centred).collect();
    let rooms: usize = levels.iter().map(|level| level.map.rooms.len()).sum();
    (100 * doors.iter().filter(|&&it| it).count() / doors.len(), rooms / levels.len())
}

#[test]
fn more_doors_lie_in_the_middle_of_their_walls() {
    let plain = |layout| sized(layout, 64, 44);
    let bsp = plain(Layout::Bsp(Bsp::default()));
    let mut shortfalls = Vec::new();
    for (name, recipe) in [
        ("bsp", bsp.clone()),
        ("wide bsp", Recipe { corridor_width: 2, ..bsp.clone() }),
        ("bsp with loops", Recipe { loop_fraction: Share::percent(30), ..bsp }),
        ("accretion", plain(Layout::Accretion(Accretion::default()))),
        ("maze", plain(Layout::Maze(Maze::default()))),
        ("spread", plain(Layout::Spread(Spread::default()))),
        ("flow", flow(FLOW, 60)),
    ] {
        let (before, rooms_before) = measure(&recipe, 2);
        let (after, rooms_after) = measure(&recipe, 3);
        println!("{name}: {before}% to {after}%, rooms {rooms_before} to {rooms_after}");
        if after < before + 10 || rooms_after * 10 < rooms_before * 9 {
            shortfalls.push(name);
        }
    }
    assert_eq!(shortfalls, [""; 0]);
}
