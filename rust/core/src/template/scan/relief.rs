//! The floor of a scene whose doors lie at different heights.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::grid::{Body, SceneGrid};
use super::scene::nearest;
use crate::grid::ground::Ground;
use crate::grid::triangles::{Point, Triangles};
use crate::grid::{Direction, Pos, Rect, Size};

/// The floor is felt so often on the way from one cell to the next.
const SAMPLES: i32 = 8;
/// A cell may be walked at so many heights, as under a gallery and on it.
const MAX_LAYERS: usize = 4;

/// One height for each cell: the highest at which a body can walk there.
pub struct Relief {
    area: Size,
    /// Where no floor was found, that of the nearest cell with floor.
    heights: Vec<f32>,
    has_floor: Vec<bool>,
    /// The pairs of cells with floor between which a body can walk, each as the sum of the two.
    slopes: FxHashSet<Pos>,
}

impl Relief {
    /// `floors` and `door` are in the grid's cells, and `door` lies on the floor.
    pub fn new(floors: &Triangles, grid: &SceneGrid, door: Point, body: Body) -> Self {
        let walker = Walker { ground: Ground::new(floors, grid.area.rect()), body };
        let mut layers = vec![Vec::<f32>::new(); grid.area.cell_count()];
        let mut queue = VecDeque::new();
        // The marker may lie just off the floor's edge.
        for cell in Rect::cell(nearest(door)).grown(1).cells() {
            let height = walker.height_near([cell.x as f32, door[1], cell.y as f32]);
            queue.extend(height.map(|height| (cell, height)));
        }
        while let Some((cell, height)) = queue.pop_front() {
            if !grid.area.contains(cell) {
                continue;
            }
            let known = &mut layers[grid.area.index(cell)];
            if known.len() == MAX_LAYERS || known.iter().any(|it| (it - height).abs() < body.step) {
                continue;
            }
            known.push(height);
            for way in Direction::ALL {
                queue.extend(walker.walk(cell, height, way).map(|end| (cell.step(way), end)));
            }
        }

        let tops = layers.iter().map(|layer| layer.iter().copied().reduce(f32::max));
        let mut relief = Self {
            area: grid.area,
            has_floor: layers.iter().map(|layer| !layer.is_empty()).collect(),
            heights: tops.map(|top| top.unwrap_or(door[1])).collect(),
            slopes: FxHashSet::default(),
        };
        relief.find_slopes(&walker);
        relief.spread();
        relief
    }

    pub fn height(&self, cell: Pos) -> f32 {
        let inside = Rect::cell(cell).pushed_into(self.area.rect());
        self.heights[self.area.index(inside.origin())]
    }

    pub fn has_floor(&self, cell: Pos) -> bool {
        self.area.contains(cell) && self.has_floor[self.area.index(cell)]
    }

    /// Whether two cells that lie side by side have floor with a drop between them.
    pub fn has_edge(&self, one: Pos, other: Pos) -> bool {
        self.has_floor(one) && self.has_floor(other) && !self.slopes.contains(&(one + other))
    }

    fn find_slopes(&mut self, walker: &Walker) {
        for cell in self.area.rect().cells() {
            for way in [Direction::East, Direction::South] {
                let next = cell.step(way);
                if self.has_floor(cell)
                    && let Some(end) = walker.walk(cell, self.height(cell), way)
                    && (end - self.height(next)).abs() < walker.body.step
                {
                    self.slopes.insert(cell + next);
                }
            }
        }
    }

    fn spread(&mut self) {
        let mut is_known = self.has_floor.clone();
        let mut queue: VecDeque<Pos> =
            self.area.rect().cells().filter(|&cell| self.has_floor(cell)).collect();
        while let Some(cell) = queue.pop_front() {
            for next in cell.sides() {
                if self.area.contains(next) && !is_known[self.area.index(next)] {
                    is_known[self.area.index(next)] = true;
                    self.heights[self.area.index(next)] = self.height(cell);
                    queue.push_back(next);
                }
            }
        }
    }
}

/// Walks over a scene's floor.
struct Walker {
    ground: Ground,
    body: Body,
}

impl Walker {
    /// The highest floor that is within a step of a place.
    fn height_near(&self, place: Point) -> Option<f32> {
        self.ground.height_near(place, self.body.step, self.body.step)
    }

    /// The height at which a walk to the middle of the next cell ends.
    fn walk(&self, cell: Pos, mut height: f32, way: Direction) -> Option<f32> {
        let mut misses = 0;
        for sample in 1..=SAMPLES {
            let along = sample as f32 / SAMPLES as f32;
            let x = cell.x as f32 + way.offset().x as f32 * along;
            let z = cell.y as f32 + way.offset().y as f32 * along;
            match self.height_near([x, height, z]) {
                Some(found) => height = found,
                // One miss is a crack between two tiles.
                None if misses == 0 && sample < SAMPLES => misses += 1,
                None => return None,
            }
        }
        Some(height)
    }
}
