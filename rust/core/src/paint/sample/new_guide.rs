//! The guide of a new sample: plain rooms to begin with, a pool of each feature, and below them
//! every other shape that the levels have.

use super::census::take_census;
use super::pack::{MAX_WINDOW_CELLS, Patterns, pack};
use super::shape::{DOOR, Guide, MARGIN, MAX_MARKS, Window};
use crate::error::{Result, invalid};
use crate::generate::Plan;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::limits::Limit;

/// 0 leaves it to the samples.
pub const WALL_HEIGHT: Limit = Limit::new("wall_height", 0, 4);
/// Nobody draws more, and packing them would take minutes.
const MAX_SHAPES: usize = 6000;
/// Large enough to show how often its floor varies.
const HALL: Size = Size::new(9, 7);
/// It has straight shores, both kinds of corner, and open water.
const POOL: [&str; 5] = [" ##### ", "#######", "#######", "#######", " ##### "];

pub struct MadeGuide {
    pub guide: Guide,
    pub marks: Vec<String>,
    pub shape_count: usize,
}

impl Window {
    /// For walls that are drawn on so many cells above the floor.
    pub fn of_wall_height(height: i32) -> Self {
        Self { down: height, ..Self::NEIGHBOURS }
    }

    /// Cut down until its patterns can be listed.
    fn listable(mut self) -> Self {
        while self.rect().area() > MAX_WINDOW_CELLS {
            let sides = [&mut self.down, &mut self.up, &mut self.left, &mut self.right];
            if let Some(longest) = sides.into_iter().max_by_key(|reach| **reach) {
                *longest -= 1;
            }
        }
        self
    }
}

pub fn make_guide(plan: &Plan, window: Window) -> Result<MadeGuide> {
    let window = window.listable();
    let mut wanted = Patterns::new(window);
    let features = take_census(plan, &mut wanted)?;
    wanted.add_mirror_images();
    let shape_count = wanted.count();
    if shape_count > MAX_SHAPES {
        return invalid!(
            "settings gives {shape_count} shapes for walls of this height, and a sample holds \
             {MAX_SHAPES}; raise wall_thickness, or choose a lower wall_height."
        );
    }
    // So far apart, no window sees two parts at once.
    let gap = Pos::new(window.rect().width, window.rect().height);
    let mut builder = GuideBuilder::default();
    builder.add_rooms(plan.recipe().corridor_width, gap);
    for id in features.into_iter().filter(|id| id != DOOR).take(MAX_MARKS - 1) {
        builder.add_pool(id, gap);
    }
    // Only the shapes that those rooms lack need to be packed.
    let mut given = Patterns::new(window);
    given.add_all(&builder.guide().floor);
    let corner = Pos::new(0, builder.bounds().bottom() + gap.y);
    builder.floor.extend(pack(&wanted, &given).cells().map(|cell| cell + corner));
    let marks = builder.marks.iter().map(|(name, _)| name.clone()).collect();
    Ok(MadeGuide { guide: builder.guide(), marks, shape_count })
}

#[derive(Default)]
struct GuideBuilder {
    floor: Vec<Pos>,
    marks: Vec<(String, Vec<Pos>)>,
}

impl GuideBuilder {
    fn bounds(&self) -> Rect {
        Rect::around(self.floor.iter().copied()).unwrap_or_default()
    }

    /// A hall with a room to its east and one to its south, so that doors face all four ways.
    fn add_rooms(&mut self, corridor_width: i32, gap: Pos) {
        let side = corridor_width + 2;
        let across = Rect::new(HALL.width, 1, gap.x.max(3), corridor_width);
        let down = Rect::new(1, HALL.height, corridor_width, gap.y.max(3));
        let rooms = [Rect::new(across.right(), 0, 3, side), Rect::new(0, down.bottom(), side, 3)];
        let parts = [HALL.rect(), across, down].into_iter().chain(rooms);
        self.floor.extend(parts.flat_map(Rect::cells));
        let mut doors: Vec<Pos> =
            across.cells().filter(|at| at.x == across.x || at.x == across.right() - 1).collect();
        doors.extend(down.cells().filter(|at| at.y == down.y || at.y == down.bottom() - 1));
        self.marks.push((DOOR.into(), doors));
    }

    fn add_pool(&mut self, id: String, gap: Pos) {
        let room = HALL.rect().moved(Pos::new(self.bounds().right() + gap.x, 0));
        self.floor.extend(room.cells());
        let is_wet = |cell: &Pos| POOL[cell.y as usize].as_bytes()[cell.x as usize] == b'#';
        let pool = Rect::new(0, 0, POOL[0].len() as i32, POOL.len() as i32).cells().filter(is_wet);
        self.marks.push((id, pool.map(|cell| cell + room.grown(-1).origin()).collect()));
    }

    fn guide(&self) -> Guide {
        let bounds = self.bounds();
        let size = Size::new(bounds.right() + 2 * MARGIN, bounds.bottom() + 2 * MARGIN);
        let plane = |cells: &Vec<Pos>| {
            CellSet::from_cells(size, cells.iter().map(|&at| at + Pos::new(MARGIN, MARGIN)))
        };
        Guide {
            floor: plane(&self.floor),
            marks: self.marks.iter().map(|(_, it)| plane(it)).collect(),
        }
    }
}
