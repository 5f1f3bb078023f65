//! One furnishing in a few rooms of different sizes and shapes, for its inspector.

use crate::dungeon::Dungeon;
use crate::error::Result;
use crate::grid::{Rect, Size};
use crate::limits::FloorRange;
use crate::model::tags::{self, TagFilter};
use crate::model::{Level, Map, Movement, Roles};
use crate::passes::props::{self, Furnishing};
use crate::report::{Report, Warning};
use crate::rng::Seeds;

/// Each one's name, the size of its floor, and the corners that are cut from that.
const ROOMS: [(&str, Size, &[Rect]); 4] = [
    ("Small", Size::new(5, 5), &[]),
    ("Medium", Size::new(8, 7), &[]),
    ("Large", Size::new(11, 12), &[]),
    (
        "Irregular",
        Size::new(11, 10),
        &[
            Rect::new(0, 0, 3, 2),
            Rect::new(0, 2, 1, 1),
            Rect::new(8, 0, 3, 1),
            Rect::new(8, 7, 3, 3),
        ],
    ),
];

pub struct SampleRoom {
    pub name: &'static str,
    /// The furnished room is room 0. Its door is in the south wall, and the player stands beyond it.
    pub dungeon: Dungeon,
    /// Why such a room would not draw the furnishing. It is shown with what fits all the same.
    pub misfit: Option<String>,
}

pub fn sample_rooms(furnishing: &Furnishing, seed: i64) -> Result<Vec<SampleRoom>> {
    furnishing.validate(Movement::default())?;
    let anywhere = [Furnishing {
        tags: TagFilter::default(),
        floors: FloorRange::default(),
        ..furnishing.clone()
    }];
    let mut samples = Vec::new();
    for (name, size, cuts) in ROOMS {
        let mut level = bare_room(size, cuts);
        level.seed = seed;
        // With the tag it gets this furnishing, and the porch, which has a purpose, gets none.
        level.map.rooms[0].add_tag(&tags::tidy(&furnishing.tag));
        let mut report = Report::default();
        props::furnish(
            &mut level,
            &anywhere,
            &|_| true,
            Seeds::new(seed, 0, 0),
            &mut report.warnings,
        );
        let misfit = misfit(furnishing, level.map.rooms[0].area, &report.warnings);
        samples.push(SampleRoom { name, dungeon: Dungeon::new(level, report), misfit });
    }
    Ok(samples)
}

fn bare_room(size: Size, cuts: &[Rect]) -> Level {
    let mut map = Map::new(Size::new(size.width + 2, size.height + 4));
    let floor = Rect::new(1, 1, size.width, size.height);
    let cells = size.rect().cells().filter(|&cell| !cuts.iter().any(|cut| cut.contains(cell)));
    map.add_shaped_room(cells.map(|cell| cell + floor.origin()), floor.center());
    let door = Rect::new(floor.center().x, floor.bottom(), 1, 1);
    let porch = Rect { y: door.y + 1, ..door };
    map.dig(door);
    map.add_room(porch);
    let roles = Roles {
        entrance_room: 1,
        entrance_cell: porch.origin(),
        boss_room: 1,
        boss_cell: porch.origin(),
        room_steps: vec![1, 0],
        play_steps: vec![1, 0],
        ..Roles::default()
    };
    Level { walls: map.walls(), roles, ..Level::new(map, Movement::default(), 1) }
}

fn misfit(furnishing: &Furnishing, area: i32, warnings: &[Warning]) -> Option<String> {
    let Furnishing { min_area, max_area, .. } = *furnishing;
    if area < min_area {
        return Some(format!("It has {area} cells, and min_area is {min_area}."));
    }
    if (0..area).contains(&max_area) {
        return Some(format!("It has {area} cells, and max_area is {max_area}."));
    }
    warnings.iter().find_map(|warning| match warning {
        Warning::Misfit { id, room: 0, found, wanted, .. } => {
            Some(format!("It has a place for {found} of \"{id}\", and min_per_room is {wanted}."))
        }
        _ => None,
    })
}
