//! Which floors a tracker knows, and where their cells lie in the world.

use std::rc::Rc;

use dungeon_core::dungeon::CellPoint;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::DungeonTracker;
use super::floor::{Floor, Floors};
use crate::convert::{logged, near_pos};
use crate::nodes::cell_space::raised;
use crate::nodes::locate::to_world;
use crate::nodes::painter::{builders_level, floors_with_spaces};
use crate::property::describe;
use crate::result::Level;

impl DungeonTracker {
    /// Also those that stay from an earlier painting, in a stack.
    pub fn painted_floors(&self) -> Vec<Level> {
        self.floors().0.iter().map(|floor| floor.level.clone()).collect()
    }

    pub(super) fn floors_of(&self, level: Option<&Level>) -> Result<Vec<Rc<Floor>>> {
        let Some(level) = level else { return Ok(Vec::new()) };
        let floors = floors_with_spaces(&self.base(), &self.painter.get(), level)?;
        floors.into_iter().map(|(level, space)| Floor::new(level, space)).collect()
    }

    /// Until it has painted, it follows its builder's level.
    pub(super) fn floors(&self) -> Floors {
        if self.trail.floors.get().is_none() && self.builder().is_some() {
            let floors = logged(self.floors_of(builders_level(&self.base()).as_ref()));
            self.trail.show(floors.unwrap_or_default());
        }
        self.trail.floors.get().unwrap_or_default()
    }

    /// With -1, the current one.
    pub(super) fn floor(&self, index: i64) -> Result<Rc<Floor>> {
        let floors = self.floors();
        match (self.trail.floor(), floors.get(index)) {
            (None, _) => invalid!("dungeon is null, since no level has been painted."),
            (Some(current), _) if index == -1 => Ok(current),
            (_, Some(floor)) => Ok(floor.clone()),
            (_, None) => invalid!("floor_index is {index}, but that floor is not painted."),
        }
    }

    pub(super) fn locate(&self, position: &Variant) -> Result<(Rc<Floor>, CellPoint)> {
        let (point, wanted) = if self.floor(-1)?.space.is_3d {
            (position.try_to_relaxed().ok(), "Vector3")
        } else {
            (position.try_to_relaxed().ok().map(raised), "Vector2")
        };
        match point.filter(|point: &Vector3| point.is_finite()) {
            Some(point) => self.floors().locate(point, None),
            None => invalid!("position is {}; pass a finite {wanted}.", describe(position)),
        }
    }

    pub(super) fn centre(&self, cell: Vector2i, floor_index: i64, is_3d: bool) -> Result<Vector3> {
        let floor = self.floor(floor_index)?;
        if floor.space.is_3d != is_3d {
            let dimensions = if is_3d { 2 } else { 3 };
            return invalid!("painter paints in {dimensions}D; call cell_to_world_{dimensions}d.");
        }
        to_world(&floor.space, near_pos(cell))
    }
}
