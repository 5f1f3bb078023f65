//! Turns the heights of a scene's doors and floor into steps.

use super::grid::{Body, SceneGrid};
use super::relief::Relief;
use super::storey::ScannedStorey;
use crate::error::{Result, invalid};
use crate::grid::triangles::{Point, Y};
use crate::grid::{CellSet, Pos};
use crate::model::STEP_PARTS;

/// A scene with doors at different heights.
pub struct DoorHeights {
    /// Each door's marker, moved down onto the floor. The others count from the first.
    pub doors: Vec<Point>,
    step_rise: f32,
    /// Floor that is so near a whole step lies at that step. The rest is the grooves of its tiles.
    slack: f32,
}

impl DoorHeights {
    /// None if all lie on one floor.
    pub fn new(doors: Vec<Point>, step_rise: f32, body: Body) -> Result<Option<Self>> {
        let Some(first) = doors.first().map(|door| door[Y]) else { return Ok(None) };
        let Some(other) =
            doors.iter().map(|door| door[Y]).find(|it| (it - first).abs() > body.step)
        else {
            return Ok(None);
        };
        if step_rise == 0.0 {
            return invalid!(
                "scene has floor at height {first:.2}, and a door at {other:.2}; keep its doors on one \
                 floor, set scene_step_rise to the height of your painter's step, or give it ROLE_STAIRS."
            );
        }
        let heights = Self { doors, step_rise, slack: (body.step / 4.0).min(step_rise / 8.0) };
        for door in &heights.doors {
            if heights.parts_at(door[Y]) % STEP_PARTS != 0 {
                return invalid!(
                    "scene has doors at heights {first:.2} and {:.2}, but scene_step_rise is \
                     {step_rise}; put them a whole number of steps apart.",
                    door[Y]
                );
            }
        }
        Ok(Some(heights))
    }

    /// The middle between the lowest door and the highest, and how far each is from that.
    pub fn span(&self) -> (f32, f32) {
        let heights = self.doors.iter().map(|door| door[Y]);
        let low = heights.clone().fold(f32::MAX, f32::min);
        let high = heights.fold(f32::MIN, f32::max);
        ((low + high) / 2.0, (high - low) / 2.0)
    }

    /// The cells of the floor and the doors that are not at 0, in parts of a step.
    pub fn of_cells(
        &self,
        relief: &Relief,
        storey: &ScannedStorey,
        grid: &SceneGrid,
        outline: &CellSet,
    ) -> Result<Vec<(Pos, i32)>> {
        let floor = storey.floor().cells();
        let mut cells: Vec<_> =
            floor.map(|cell| (cell, self.parts_at(relief.height(cell)))).collect();
        for &place in &self.doors {
            let Some(door) = storey.door_at(grid.locate(place), grid)? else { continue };
            let parts = self.parts_at(place[Y]);
            let threshold = door.cells.origin().step(door.facing.opposite());
            if (self.parts_at(relief.height(threshold)) - parts).abs() > STEP_PARTS {
                return grid.fault(
                    door.cells.origin(),
                    "the floor before this door lies at another height, and a cell has only one; \
                     move the door from under the gallery, or lead a ramp to it.",
                );
            }
            let mut row = door.cells;
            while outline.touches(row) {
                cells.extend(row.cells().map(|cell| (cell, parts)));
                row = row.moved(door.facing.offset());
            }
        }
        cells.retain(|&(_, parts)| parts != 0);
        Ok(cells)
    }

    fn parts_at(&self, height: f32) -> i32 {
        let steps = (height - self.doors[0][Y]) / self.step_rise;
        let is_whole = (steps - steps.round()).abs() * self.step_rise <= self.slack;
        ((if is_whole { steps.round() } else { steps }) * STEP_PARTS as f32).round() as i32
    }
}
