//! Where a door goes: at its cut if it can, else further along the way, else in a new way.

use super::{DoorBuilder, DoorRequest, reroute, slide};
use crate::grid::Pos;
use crate::model::{GateWalls, Map, Opening};

impl DoorBuilder<'_> {
    /// The door faces away from the entrance. If there is none, the map is unchanged.
    pub fn make_door(&self, map: &mut Map, request: &DoorRequest) -> Option<Opening> {
        if self.min_loops == 0 || !self.may_fill {
            return self.make_door_at_or_near_cut(map, request);
        }
        let loops = |map: &Map| map.loop_count(self.movement, request.entrance);
        let mut trial = map.clone();
        let door = self.make_door_at_or_near_cut(&mut trial, request)?;
        if trial.floor.len() < map.floor.len() && loops(&trial) < loops(map).min(self.min_loops) {
            return None;
        }
        *map = trial;
        Some(door)
    }

    fn make_door_at_or_near_cut(&self, map: &mut Map, request: &DoorRequest) -> Option<Opening> {
        let door = self.make_door_at_cut(map, request);
        if door.is_some() || !self.may_slide {
            return door;
        }
        if !self.may_fill {
            return slide::place_near(self, map, request, request.cut);
        }
        self.make_door_along_the_way(map, request)
            .or_else(|| reroute::make_door_in_a_new_way(self, map, request))
    }

    /// The ways are narrowed to one in any wall, and the door looks for its place along that.
    fn make_door_along_the_way(&self, map: &mut Map, request: &DoorRequest) -> Option<Opening> {
        let mut trial = map.clone();
        let anywhere = Self { gate_walls: GateWalls::ALL, ..*self };
        let neck: Vec<Pos> =
            anywhere.make_door_at_cut(&mut trial, request)?.cells.cells().collect();
        let door = slide::place_near(self, &trial, request, &neck)?;
        *map = trial;
        Some(door)
    }
}
