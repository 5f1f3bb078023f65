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
const DOORS: &str = "dungeon_doors";

/// What the order for a template's scene holds beside its cell.
pub struct RoomScene {
    name: String,
    /// Of a scene that was not read from tiles: the size of its cells, and its point that goes on the
    /// floor in the middle of the order's cell.
    measures: Option<(f32, Vector3)>,
    walls: Option<SceneWalls>,
    /// From its upper floor to its lower, or 0.
    drop: f32,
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
            is_raised: placed.is_lower_storey(),
            doors,
            has_caps,
        }
    }

    /// Its point that goes where the stage says that the order's cell is. None if it has tiles.
    pub fn pivot(&self, stage: &CellSpace) -> Result<Option<Vector3>> {
        let Some((_, offset)) = self.measures else { return Ok(None) };
        let lift = stage.axes()?.origin.y - stage.ground()?;
        Ok(Some(offset + Vector3::UP * (lift - if self.is_raised { self.drop } else { 0.0 })))
    }

    /// `below` is the stage of the next floor, if that is built too.
    pub fn check(&self, stage: &CellSpace, below: Option<&CellSpace>) -> Result<()> {
        let (Some((cell_size, _)), name) = (self.measures, &self.name) else { return Ok(()) };
        let differs = |length: f32, wanted: f32| (length - wanted).abs() > wanted / 100.0;
        let Axes { right, down, .. } = stage.axes()?;
        let (width, depth) = (right.length(), down.length());
        if differs(width, cell_size)
            || differs(depth, cell_size)
            || differs(right.distance_to(down), cell_size * 2_f32.sqrt())
        {
            return invalid!(
                "painter has cells of {width} by {depth}, but the template \"{name}\" has square ones \
                 of scene_cell_size {cell_size}; make them equal."
            );
        }
        if let Some(below) = below.filter(|_| self.drop > 0.0 && !self.is_raised) {
            let storey = stage.ground()? - below.ground()?;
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

    /// Tells a root that is in its place. Returns a caution if nothing can close an unused door.
    pub fn tell(&self, root: &mut Gd<Node>, stage: &CellSpace) -> Option<String> {
        let (nodes, mut told) = (nodes_of(root), Dictionary::<NodePath, i64>::new());
        let upper_floor = stage.ground().ok()? + if self.is_raised { self.drop } else { 0.0 };
        let reach = 0.99 * stage.axes().ok()?.right.length();
        for marker in door_nodes(&nodes) {
            let place = position_in_parent_of(root, &marker);
            let is_below = self.drop > 0.0 && place.y < upper_floor - self.drop / 8.0;
            let doors = &self.doors[usize::from(is_below)];
            // A storey that is not built has no doors listed, and uses none.
            let mut nearest = doors.is_empty().then_some((reach, None));
            for &(cells, to_room) in doors {
                for cell in cells.cells() {
                    let distance = Vector3 { y: 0.0, ..stage.centre(cell).ok()? - place }.length();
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
            root.set_meta(DOORS, &told.to_variant());
        }
        let is_painted_shut =
            self.walls.is_none_or(|it| it != SceneWalls::Shared && !stage.has_thin_walls());
        let is_left_open = !is_painted_shut
            && !self.has_caps
            && self.doors.iter().flatten().any(|(_, to_room)| to_room.is_none())
            && nodes.iter().all(|node| node.get_script().is_none());
        is_left_open.then(|| {
            "cap_scene is not set, and a room with no script has unused doors, which stay open."
                .into()
        })
    }
}

fn doors_of(level: &Level, placed: &PlacedTemplate) -> Vec<(Rect, Option<usize>)> {
    let doors = level.doors_of_template(placed).into_iter().enumerate();
    doors.map(|(index, door)| (placed.way_through_door(index), door.to_room)).collect()
}
