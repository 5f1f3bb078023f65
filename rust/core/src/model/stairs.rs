//! Where floors meet. Each stair cell follows from the seed and its floor's index alone, so any
//! floor can be built without the others.

use crate::grid::{Pos, Rect, Size};
use crate::rng::Seeds;

/// Cells that the layout must put inside rooms. A level of one floor has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stairs {
    /// The entrance: the stairs up, on every floor but the first.
    pub way_in: Option<Pos>,
    pub leads_up: bool,
    pub way_down: Option<Pos>,
}

impl Stairs {
    /// Every stair lies in `area`, which must be the same on all floors.
    pub fn new(seed: i64, floor_index: i32, floor_count: i32, area: Rect) -> Self {
        if floor_count == 1 {
            return Self::default();
        }
        Self {
            way_in: Some(entrance_of(seed, floor_index, area)),
            leads_up: floor_index > 0,
            way_down: (floor_index + 1 < floor_count)
                .then(|| entrance_of(seed, floor_index + 1, area)),
        }
    }

    /// The most of a map that stairs may use.
    pub fn widest_area(size: Size, corridor_width: i32) -> Rect {
        size.rect().grown(-margin(corridor_width))
    }

    /// The least width and height of a map with several floors.
    pub fn min_side(corridor_width: i32) -> i32 {
        2 * margin(corridor_width) + 10 * corridor_width
    }

    pub fn cells(self) -> impl Iterator<Item = Pos> {
        self.way_in.into_iter().chain(self.way_down)
    }
}

fn margin(corridor_width: i32) -> i32 {
    2 + corridor_width
}

/// Entrances alternate between the two ends of the map's longer side, so each floor is crossed.
fn entrance_of(seed: i64, floor_index: i32, area: Rect) -> Pos {
    let is_tall = area.height > area.width;
    let area = area.transposed_if(is_tall);
    let starts_at_far_end = Seeds::new(seed, 0, 0).pass("first stairs").coin();
    let mut rng = Seeds::new(seed, floor_index, 0).pass("stairs");
    let inset = rng.range(0, area.width / 8);
    let at_far_end = starts_at_far_end != (floor_index % 2 == 1);
    let x = if at_far_end { area.right() - 1 - inset } else { area.x + inset };
    let cell = Pos::new(x, rng.range(area.y, area.bottom() - 1));
    Rect::cell(cell).transposed_if(is_tall).origin()
}
