//! Which parts of a level are near a player, and which of them a node lies in.

use std::collections::BTreeSet;
use std::rc::Rc;

use dungeon_core::grid::{Pos, Rect};
use godot::prelude::*;

use super::floor::{Floor, Floors};
use crate::convert::pos;
use crate::nodes::spawner::labels::{CELL, KIND, ON_FLOOR, meta};

/// How many cells far a camera is taken to see. A missing wall is noticed from much farther away
/// than a missing monster.
const CAMERA_RADIUS: i32 = 64;

/// A floor's index, and a room of it with its share of the corridors.
pub type District = (i32, usize);

/// The last cell of floor on which a followed node stood, and what it saw from there.
pub struct Viewpoint {
    pub followed: InstanceId,
    pub floor: Rc<Floor>,
    pub cell: Pos,
    pub in_sight: Vec<Pos>,
    pub found_secrets: Vec<usize>,
    pub near_rooms: i32,
}

impl Viewpoint {
    pub fn near_districts(&self, floors: &Floors) -> BTreeSet<District> {
        self.districts_with(&self.in_sight, floors)
    }

    /// The near ones, and all others that a camera may see from here.
    pub fn districts_in_view(&self, floors: &Floors) -> BTreeSet<District> {
        let sight = self.floor.level.sight();
        let mut cells = sight.visible_cells(self.cell, CAMERA_RADIUS, &self.found_secrets);
        cells.extend(&self.in_sight);
        self.districts_with(&cells, floors)
    }

    /// Those within `near_rooms`, those of the cells, and the other ends of their stairs.
    fn districts_with(&self, cells: &[Pos], floors: &Floors) -> BTreeSet<District> {
        let floor = &self.floor;
        let mut rooms = match floor.districts().room_of(self.cell) {
            Some(room) => floor.districts().around(room, self.near_rooms),
            None => BTreeSet::new(),
        };
        rooms.extend(cells.iter().filter_map(|&cell| floor.districts().room_of(cell)));
        let mut near: BTreeSet<District> =
            rooms.into_iter().map(|room| (floor.index(), room)).collect();

        let roles = &floor.level.roles;
        for (stairs, way) in [(roles.stairs_up, -1), (roles.stairs_down, 1)] {
            if let Some(district) = stairs.and_then(|cell| district_at(floor, cell))
                && near.contains(&district)
                && let Some(other) = floors.get((floor.index() + way).into())
            {
                let roles = &other.level.roles;
                let end = if way < 0 { roles.stairs_down } else { roles.stairs_up };
                near.extend(end.and_then(|cell| district_at(other, cell)));
            }
        }
        near
    }
}

/// None off the floor.
pub fn district_under(point: Vector3, floors: &Floors) -> Option<District> {
    let (floor, point) = floors.locate(point, None).ok()?;
    district_at(&floor, point.cell)
}

pub fn is_room_scene(node: &Gd<Node>) -> bool {
    meta(node, KIND).to_string() == "template"
}

/// Where a node was spawned.
pub fn home_district(node: &Gd<Node>, floors: &Floors) -> Option<District> {
    let top_index = floors.0.first()?.index();
    let floor = floors.get(meta(node, ON_FLOOR).try_to().unwrap_or(top_index).into())?;
    let cell = pos(meta(node, CELL).try_to().ok()?);
    if !is_room_scene(node) {
        return district_at(floor, cell);
    }
    // The cell of a room's scene is a corner of its pattern, which may lie in rock.
    let mut templates = floor.level.map.templates.iter();
    let placed = templates.find(|placed| placed.cell_of(Pos::default()) == cell)?;
    Some((floor.index(), placed.room))
}

/// All that a box reaches into or borders on. `pose` takes it into the world.
pub fn districts_of_box(bounds: Aabb, pose: Transform3D, floors: &Floors) -> Vec<District> {
    // Its middle tells the floor, since its walls reach up to the floor above.
    let Ok((floor, middle)) = floors.locate(pose * bounds.center(), None) else {
        return Vec::new();
    };
    let mut low = middle.cell;
    let mut high = middle.cell;
    for corner in 0..8 {
        if let Ok((_, point)) = floors.locate(pose * bounds.get_corner(corner), None) {
            low = Pos::new(low.x.min(point.cell.x), low.y.min(point.cell.y));
            high = Pos::new(high.x.max(point.cell.x), high.y.max(point.cell.y));
        }
    }
    // A cell wider, because a flight of stairs has no floor of its own, and belongs to its landing.
    let area = Rect::new(low.x, low.y, high.x - low.x + 1, high.y - low.y + 1).grown(1);
    let cells = area.intersection(floor.level.size().rect()).cells();
    let districts: BTreeSet<District> = cells.filter_map(|at| district_at(&floor, at)).collect();
    districts.into_iter().collect()
}

fn district_at(floor: &Floor, cell: Pos) -> Option<District> {
    Some((floor.index(), floor.districts().room_of(cell)?))
}
