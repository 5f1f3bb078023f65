//! A template's scene in a level: where it lies, and what it is told of its doors.

use dungeon_core::grid::Rect;
use dungeon_core::model::PlacedTemplate;
use dungeon_core::paint::SceneWalls;
use dungeon_core::{Result, invalid};
use godot::prelude::*;

use crate::convert::index_or_none;
use crate::nodes::cell_space::{Axes, CellSpace};
use crate::result::Level;
use crate::settings::DungeonRoomTemplate;
use crate::settings::geometry::{nodes_of, position_in_parent_of};
use crate::settings::scene_reader::door_nodes;

/// The metadata of a room's root: for the path of each door's marker, the room beyond, or -1.
pub const ROOM_DOORS: &str = "dungeon_doors";

/// What the request for a template's scene holds beside its cell.
pub struct RoomScene {
    name: String,
    /// Of a scene that was not read from tiles: the size of its cells, and its point that goes on the
    /// floor in the middle of the request's cell.
    measures: Option<(f32, Vector3)>,
    walls: Option<SceneWalls>,
    /// From its upper floor to its lower, or 0.
    drop: f32,
    /// The height of its steps, if it has doors at different heights.
    step_rise: Option<f32>,
    /// Whether it stands on its lower floor, since the upper is not built.
    is_raised: bool,
    /// Of the upper storey, then of the lower: each door's cells and the room beyond.
    doors: [Vec<(Rect, Option<usize>)>; 2],
    has_caps: bool,
}

impl RoomScene {
    pub fn new(
        level: &Level,
        placed: &PlacedTemplate,
        template: &DungeonRoomTemplate,
        has_caps: bool,
    ) -> Self {
        let mut doors = [doors_of(level, placed), Vec::new()];
        if placed.is_lower_storey() {
            doors.reverse();
        } else if placed.is_upper_storey() {
            let below =
                level.floors().into_iter().find(|it| it.floor_index == level.floor_index + 1);
            let lower = below.as_ref().and_then(|below| {
                Some(doors_of(below, below.map.templates.iter().find(|it| it.is_lower_storey())?))
            });
            doors[1] = lower.unwrap_or_default();
        }
        let cell_size = template.scene_cell_size.get() as f32;
        Self {
            name: template.name(),
            measures: template.is_measured().then(|| (cell_size, template.scene_offset.get())),
            walls: template.scene_walls(),
            drop: template.storey_height(),
            step_rise: template.step_rise(),
            is_raised: placed.is_lower_storey(),
            doors,
            has_caps,
        }
    }

    /// Its point that goes where the space says that the request's cell is. None if it has tiles.
    pub fn pivot(&self, space: &CellSpace) -> Result<Option<Vector3>> {
        let Some((_, offset)) = self.measures else { return Ok(None) };
        let lift = space.axes()?.origin.y - space.ground()?;
        Ok(Some(offset + Vector3::UP * (lift - if self.is_raised { self.drop } else { 0.0 })))
    }

    /// `below` is the space of the next floor, if that is built too.
    pub fn check(&self, space: &CellSpace, below: Option<&CellSpace>) -> Result<()> {
        let Some((cell_size, _)) = self.measures else { return Ok(()) };
        let name = &self.name;
        let Axes { right, down, .. } = space.axes()?;
        let width = right.length();
        let depth = down.length();
        // The diagonal tells a square from a diamond with the same sides.
        if differs(width, cell_size)
            || differs(depth, cell_size)
            || differs(right.distance_to(down), cell_size * 2_f32.sqrt())
        {
            return invalid!(
                "painter has cells of {width} by {depth}, but the template \"{name}\" has square ones \
                 of scene_cell_size {cell_size}; make them equal."
            );
        }
        if let Some(rise) = self.step_rise
            && !space.has_asked_heights()
            && differs(space.step(), rise)
        {
            return invalid!(
                "painter has steps that are {} high, but the template \"{name}\" has a scene_step_rise \
                 of {rise}; make them equal.",
                space.step()
            );
        }
        if let Some(below) = below.filter(|_| self.drop > 0.0 && !self.is_raised) {
            let storey = space.ground()? - below.ground()?;
            if differs(storey, self.drop) {
                return invalid!(
                    "painter has its floors {storey} apart, but the stairs of the template \"{name}\" \
                     lead {} down; change its wall_height.",
                    self.drop
                );
            }
        }
        Ok(())
    }

    /// Tells a placed root where its doors lead. Returns a warning if nothing can close an unused door.
    pub fn describe_doors(&self, root: &mut Gd<Node>, space: &CellSpace) -> Option<String> {
        let nodes = nodes_of(root);
        let mut told = Dictionary::<NodePath, i64>::new();
        let upper_floor = space.ground().ok()? + if self.is_raised { self.drop } else { 0.0 };
        let reach = 0.99 * space.axes().ok()?.right.length();
        // A marker belongs to the nearest door of its storey, if that is less than a cell away.
        for marker in door_nodes(&nodes) {
            let place = position_in_parent_of(root, &marker);
            let is_below = self.drop > 0.0 && place.y < upper_floor - self.drop / 8.0;
            let doors = &self.doors[usize::from(is_below)];
            // A storey that is not built has no doors listed, and uses none.
            let mut nearest = doors.is_empty().then_some((reach, None));
            for &(cells, to_room) in doors {
                for cell in cells.cells() {
                    let distance = Vector3 { y: 0.0, ..space.centre(cell).ok()? - place }.length();
                    if distance < nearest.map_or(reach, |it| it.0) {
                        nearest = Some((distance, to_room));
                    }
                }
            }
            if let Some((_, to_room)) = nearest {
                told.set(&root.get_path_to(&marker), index_or_none(to_room));
            }
        }
        if !told.is_empty() {
            root.set_meta(ROOM_DOORS, &told.to_variant());
        }
        let is_painted_shut =
            self.walls.is_none_or(|it| it != SceneWalls::Shared && !space.has_thin_walls());
        let is_left_open = !is_painted_shut
            && !self.has_caps
            && self.doors.iter().flatten().any(|(_, to_room)| to_room.is_none())
            && nodes.iter().all(|node| node.get_script().is_none());
        if !is_left_open {
            return None;
        }
        Some(
            "cap_scene is not set, and a room with no script has unused doors, which stay open."
                .into(),
        )
    }
}

fn differs(length: f32, wanted: f32) -> bool {
    (length - wanted).abs() > wanted / 100.0
}

fn doors_of(level: &Level, placed: &PlacedTemplate) -> Vec<(Rect, Option<usize>)> {
    let doors = level.doors_of_template(placed).into_iter().enumerate();
    doors.map(|(index, door)| (placed.way_through_door(index), door.to_room)).collect()
}
