//! Reads a room that has no tiles, from its triangles and markers.
//!
//! `frame` lays a grid over the scene, and `obstacles` finds what stands on it. `doors` gives each
//! door's marker its cells, and `storey` floods the floor from there.

mod doors;
mod frame;
mod obstacles;
mod scene;
mod storey;

pub use scene::Scan;

use super::Template;
use super::doorways::outside_of;
use super::legend::{BOTTOM_LANDING, TOP_LANDING};
use super::pattern::Source;
use crate::error::{Result, invalid};
use crate::grid::triangles::{Point, Triangles, Y};
use crate::grid::{CellSet, Rect};
use crate::model::Role;
use frame::{Body, Frame};
use obstacles::Obstacles;
use scene::{DOOR, nearest};
use storey::Storey;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub pattern: String,
    /// Only a stair room has these.
    pub lower_pattern: String,
    pub drop: f32,
    /// The middle of the pattern's top left cell, on the floor.
    pub offset: Point,
}

impl Scan {
    /// Checked as the patterns of `template`. Errors name cells, counted from the scene's origin.
    pub fn read(&self, template: &Template) -> Result<Reading> {
        let body = Body::within(self.triangles.bounds());
        let grounds = self.grounds(template.role, body)?;
        let frame = Frame::over(self, grounds[0], body)?;
        let triangles = frame.in_cells(&self.triangles);
        let mut storeys = Vec::new();
        for &ground in &grounds {
            let is_on_it = |at: Point| {
                // A marker belongs to the highest floor that is not above it.
                let below = grounds.iter().find(|&&it| it <= at[Y] + body.step);
                *below.unwrap_or(&grounds[grounds.len() - 1]) == ground
            };
            let markers = self.markers.iter().filter(|(_, at)| is_on_it(*at));
            let markers = markers.map(|(symbol, at)| (symbol.as_str(), frame.locate(*at)));
            let obstacles = Obstacles::new(&triangles, &frame, ground, body);
            storeys.push(Storey::new(&frame, obstacles, markers.collect(), self.steps(&frame)?)?);
        }

        let outline = outline(&frame, &triangles, &storeys);
        let bounds = Rect::around(outline.cells()).unwrap_or_default();
        let mut patterns = storeys.iter().map(|storey| storey.pattern(&outline, bounds));
        let read = Template {
            pattern: patterns.next().unwrap_or_default(),
            lower_pattern: patterns.next().unwrap_or_default(),
            ..template.clone()
        };
        read.validate_as(Source::Scene(frame.in_scene(bounds.origin())))?;
        let [x, z] = frame.centre(bounds.origin());
        Ok(Reading {
            pattern: read.pattern,
            lower_pattern: read.lower_pattern,
            drop: rounded(grounds[0] - grounds[grounds.len() - 1]),
            offset: [x, grounds[0], z].map(rounded),
        })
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
        let is_astray = |door: &&f32| grounds.iter().all(|it| (*it - **door).abs() > body.step);
        match doors.iter().find(is_astray) {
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
        let (floors, aside) = (self.triangles.floors(), self.cell_size / 2.0);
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
    fn steps(&self, frame: &Frame) -> Result<Option<Rect>> {
        let landing = |symbol| self.places_of(symbol).next().map(|at| nearest(frame.locate(at)));
        let Some((top, bottom)) = landing(TOP_LANDING).zip(landing(BOTTOM_LANDING)) else {
            return Ok(None);
        };
        let strip = Rect::cell(top).union(Rect::cell(bottom));
        if strip.width.min(strip.height) > 1
            || strip.area() < 3
            || !frame.area.rect().encloses(strip)
        {
            let [top, bottom] = [top, bottom].map(|cell| frame.in_scene(cell));
            return invalid!(
                "scene has StairsDown on cell {top} and StairsUp on {bottom}; put them in one row \
                 or column of the room, with the steps between them."
            );
        }
        Ok(Rect::around(strip.cells().filter(|&cell| cell != top && cell != bottom)))
    }
}

/// Every cell that the scene takes, with the walls round its floor.
fn outline(frame: &Frame, triangles: &Triangles, storeys: &[Storey]) -> CellSet {
    let mut outline = obstacles::footprint(triangles, frame.area);
    if !frame.wall_to_wall {
        // A thin wall beside a pit needs a cell too.
        let pits = outline.cells().filter(|&cell| storeys.iter().all(|it| it.is_clear(cell)));
        let rims = CellSet::from_cells(frame.area, pits).dilated(3);
        outline = outline.with(&rims);
    }
    for storey in storeys {
        outline = outline.with(&storey.cells());
    }
    let inside = frame.area.interior();
    let outside = outside_of(outline);
    CellSet::from_cells(frame.area, inside.cells().filter(|&cell| !outside.contains(cell)))
}

/// To a thousandth and never -0, which is how a saved file gives it back.
fn rounded(length: f32) -> f32 {
    (length * 1000.0).round() / 1000.0 + 0.0
}
