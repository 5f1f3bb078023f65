//! Reads a room that has no tiles, from its triangles and markers.
//!
//! `grid` lays cells over the scene, and `obstacles` finds what stands on it. `doors` gives each
//! door's marker its cells, and `storey` floods the floor from there. If the doors lie at different
//! `heights`, the floor between them is a `relief`.

mod doors;
mod grid;
mod heights;
mod obstacles;
mod relief;
mod scene;
mod storey;

pub use scene::Scan;

use super::Template;
use super::doorways::outside_of;
use super::legend::{BOTTOM_LANDING, TOP_LANDING};
use super::pattern::Source;
use crate::error::{Result, invalid};
use crate::grid::triangles::{Point, Triangles, Y};
use crate::grid::{CellSet, Pos, Rect};
use crate::model::Role;
use grid::{Body, SceneGrid};
use heights::DoorHeights;
use obstacles::Obstacles;
use relief::Relief;
use scene::{DOOR, nearest};
use storey::ScannedStorey;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScannedRoom {
    pub pattern: String,
    /// Only a stair room has these.
    pub lower_pattern: String,
    pub drop: f32,
    /// The middle of the pattern's top left cell, on the floor.
    pub offset: Point,
    /// As a template has them.
    pub floor_heights: Vec<(Pos, i32)>,
}

impl Scan {
    /// Checked as the patterns of `template`. Errors name cells, counted from the scene's origin.
    pub fn read(&self, template: &Template) -> Result<ScannedRoom> {
        let body = Body::within(self.triangles.bounds());
        let heights = self.door_heights(template.role, body)?;
        let grounds = match &heights {
            Some(heights) => vec![heights.doors[0][Y]],
            None => self.grounds(template.role, body)?,
        };
        let (middle, reach) = heights.as_ref().map_or((grounds[0], 0.0), DoorHeights::span);
        let grid = SceneGrid::over(self, middle, reach + body.step)?;
        let triangles = grid.in_cells(&self.triangles);
        let relief = heights.as_ref().map(|heights| {
            let floors = grid.in_cells(&self.triangles.floors());
            Relief::new(&floors, &grid, grid.locate(heights.doors[0]), body)
        });
        let mut storeys = Vec::new();
        for &ground in &grounds {
            let markers =
                self.markers.iter().filter(|(_, at)| ground_of(*at, &grounds, body) == ground);
            let markers = markers.map(|(symbol, at)| (symbol.as_str(), grid.locate(*at)));
            let obstacles = match &relief {
                Some(relief) => Obstacles::over(relief, &triangles, &grid, body),
                None => Obstacles::new(&triangles, &grid, ground, body),
            };
            storeys.push(ScannedStorey::new(
                &grid,
                obstacles,
                markers.collect(),
                |symbol| self.is_door(symbol),
                self.steps(&grid)?,
            )?);
        }

        // The storeys share one outline, so that their patterns lie cell on cell.
        let outline = outline(&grid, &triangles, &storeys);
        let bounds = Rect::around(outline.cells()).unwrap_or_default();
        let mut patterns = storeys.iter().map(|storey| storey.pattern(&outline, bounds));
        let mut floor_heights = Vec::new();
        if let Some((heights, relief)) = heights.zip(relief) {
            for (cell, parts) in heights.of_cells(&relief, &storeys[0], &grid, &outline)? {
                floor_heights.push((cell - bounds.origin(), parts));
            }
        }
        let read = Template {
            floor_heights,
            pattern: patterns.next().unwrap_or_default(),
            lower_pattern: patterns.next().unwrap_or_default(),
            ..template.clone()
        };
        read.validate_as(Source::Scene(grid.in_scene(bounds.origin())))?;
        let [x, z] = grid.centre(bounds.origin());
        Ok(ScannedRoom {
            pattern: read.pattern,
            lower_pattern: read.lower_pattern,
            floor_heights: read.floor_heights,
            drop: rounded(grounds[0] - grounds[grounds.len() - 1]),
            offset: [x, grounds[0], z].map(rounded),
        })
    }

    /// None for a stair room, and for one with all its doors on one floor.
    fn door_heights(&self, role: Role, body: Body) -> Result<Option<DoorHeights>> {
        if role == Role::Stairs {
            return Ok(None);
        }
        let doors = self.places_of(DOOR).map(|at @ [x, _, z]| [x, self.ground_under(at, body), z]);
        DoorHeights::new(doors.collect(), self.step_rise, body)
    }

    /// The height of each storey's floor, from the top.
    fn grounds(&self, role: Role, body: Body) -> Result<Vec<f32>> {
        let under = |symbol| -> Vec<f32> {
            self.places_of(symbol).map(|at| self.ground_under(at, body)).collect()
        };
        let doors = under(DOOR);
        if doors.is_empty() {
            return invalid!("scene has no door; put a marker named Door in its outer wall.");
        }
        let mut grounds = vec![doors[0]];
        if role == Role::Stairs {
            grounds = match (&under(TOP_LANDING)[..], &under(BOTTOM_LANDING)[..]) {
                (&[top], &[bottom]) if top > bottom + body.step => vec![top, bottom],
                _ => {
                    return invalid!(
                        "scene needs one marker named StairsDown on its top landing, and one named \
                         StairsUp on its bottom landing, a storey below."
                    );
                }
            };
        }
        let is_on_no_floor =
            |door: &&f32| grounds.iter().all(|it| (*it - **door).abs() > body.step);
        match doors.iter().find(is_on_no_floor) {
            Some(height) => invalid!(
                "scene has floor at height {:.2}, and a door at {height:.2}; keep its doors on one \
                 floor, or on the two of a room with ROLE_STAIRS.",
                grounds[0]
            ),
            None => Ok(grounds),
        }
    }

    /// A door's marker may lie just off the floor's edge. A scene of walls only stands on its feet.
    fn ground_under(&self, [x, y, z]: Point, body: Body) -> f32 {
        let floors = self.triangles.floors();
        let aside = self.cell_size / 2.0;
        let from = y + body.step;
        let height = |[x, z]: [f32; 2]| Some(from - floors.ray([x, from, z], [0.0, -1.0, 0.0])?);
        let beside = [[x + aside, z], [x - aside, z], [x, z + aside], [x, z - aside]];
        let found =
            height([x, z]).or_else(|| beside.into_iter().filter_map(height).reduce(f32::max));
        let Some(found) = found else { return self.triangles.bounds().min[Y] };
        // The ray may have met a groove.
        let surface = floors.near_height(found, body.step / 5.0).main_surface(Y);
        surface.filter(|it| (it - found).abs() > 0.01).unwrap_or(found)
    }

    /// The cells between a stair room's landings.
    fn steps(&self, grid: &SceneGrid) -> Result<Option<Rect>> {
        let landing = |symbol| self.places_of(symbol).next().map(|at| nearest(grid.locate(at)));
        let Some(top) = landing(TOP_LANDING) else { return Ok(None) };
        let Some(bottom) = landing(BOTTOM_LANDING) else { return Ok(None) };
        let strip = Rect::cell(top).union(Rect::cell(bottom));
        if strip.width.min(strip.height) > 1
            || strip.area() < 3
            || !grid.area.rect().encloses(strip)
        {
            let [top, bottom] = [top, bottom].map(|cell| grid.in_scene(cell));
            return invalid!(
                "scene has StairsDown on cell {top} and StairsUp on {bottom}; put them in one row \
                 or column of the room, with the steps between them."
            );
        }
        Ok(Rect::around(strip.cells().filter(|&cell| cell != top && cell != bottom)))
    }
}

/// A marker belongs to the highest floor that is not above it, or else to the lowest.
fn ground_of(marker: Point, grounds: &[f32], body: Body) -> f32 {
    debug_assert!(grounds.is_sorted_by(|upper, lower| upper > lower));
    let below = grounds.iter().find(|&&ground| ground <= marker[Y] + body.step);
    *below.unwrap_or(&grounds[grounds.len() - 1])
}

/// Every cell that the scene takes, with the walls round its floor.
fn outline(grid: &SceneGrid, triangles: &Triangles, storeys: &[ScannedStorey]) -> CellSet {
    let mut outline = obstacles::footprint(triangles, grid.area);
    if !grid.wall_to_wall {
        // A thin wall beside a pit needs a cell too.
        let pits = outline.cells().filter(|&cell| storeys.iter().all(|it| it.is_clear(cell)));
        let rims = CellSet::from_cells(grid.area, pits).dilated(3);
        outline = outline.with(&rims);
    }
    for storey in storeys {
        outline = outline.with(&storey.cells());
    }
    // What the outline encloses belongs to it too.
    let inside = grid.area.interior();
    let outside = outside_of(outline);
    CellSet::from_cells(grid.area, inside.cells().filter(|&cell| !outside.contains(cell)))
}

/// To a thousandth and never -0, which is how a saved file gives it back.
fn rounded(length: f32) -> f32 {
    (length * 1000.0).round() / 1000.0 + 0.0
}
