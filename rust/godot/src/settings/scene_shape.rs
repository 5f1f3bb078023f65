//! What towers and navigation need to know of a room's scene in 3D.

use dungeon_core::grid::Rect;
use dungeon_core::grid::ground::Ground;
use dungeon_core::grid::triangles::{Triangles, Y};
use dungeon_core::model::STEP_PARTS;
use dungeon_core::paint::storeys::SceneReach;
use dungeon_core::template::MAX_SIDE;
use godot::init::is_main_thread;
use godot::prelude::*;

use super::geometry::triangles_of;
use super::nested::{SceneShape, Scenery};
use super::scene_instance::SceneInstance;
use super::scene_scanner::meshes_in;
use super::shapes::collision_in_3d;
use super::template::DungeonRoomTemplate;

impl Scenery {
    /// For each template, the shape of its scene if that was read from meshes and collision. They are
    /// measured when first asked for, which needs the main thread.
    pub fn scene_shapes(&self) -> &[Option<SceneShape>] {
        if self.shapes.get().is_none() && is_main_thread() {
            let measure = |index| self.template(index)?.bind().measure_scene();
            // Not within `get_or_init`, since a scene's tool script may ask again.
            let _ = self.shapes.set((0..self.templates.len()).map(measure).collect());
        }
        self.shapes.get().map_or(&[], Vec::as_slice)
    }
}

impl DungeonRoomTemplate {
    fn measure_scene(&self) -> Option<SceneShape> {
        let scene = self.scene.get().0.filter(|_| self.is_measured())?;
        let mut instance = SceneInstance::in_3d(&scene).ok()?;
        // If they cannot run now, what the scene has without them still counts.
        let _ = instance.run_tool_scripts();
        let nodes = Some(&instance).filter(|it| it.root.is_instance_valid())?.nodes();
        let meshes = meshes_in(&nodes);
        let solid = collision_in_3d(&nodes, Transform3D::IDENTITY);

        // By their boxes, which a dedicated server's meshes still have.
        let boxes = meshes.iter().map(|(mesh, place)| *place * mesh.get_aabb());
        let heights = boxes.flat_map(|it| [it.position.y, it.end().y]);
        let heights = heights.chain(solid.0.iter().flatten().map(|corner| corner[Y]));
        let offset = self.scene_offset.get();
        let [lowest, highest] = self.own_floors().map(|height| offset.y + height);
        let mut reach =
            SceneReach { name: self.name(), below: 0.0, above: 0.0, drop: self.storey_height() };
        for height in heights.filter(|height| height.is_finite()) {
            reach.below = reach.below.max(lowest - height);
            reach.above = reach.above.max(height - highest);
        }

        let mut ground = Ground::default();
        if lowest < highest {
            // Bodies walk on the collision, which is often a ramp over the steps that one sees.
            let floors = if solid.0.is_empty() { triangles_of(&meshes) } else { solid }.floors();
            ground = self.ground_of(&floors);
        }
        Some(SceneShape { reach, ground })
    }

    /// The heights of its lowest floor and its highest, above `scene_offset`.
    fn own_floors(&self) -> [f32; 2] {
        let part = self.step_rise().unwrap_or(0.0) / STEP_PARTS as f32;
        let mut floors = [-self.storey_height(), 0.0];
        for (_, parts) in self.floor_heights() {
            floors = [floors[0].min(parts as f32 * part), floors[1].max(parts as f32 * part)];
        }
        floors
    }

    fn ground_of(&self, floors: &Triangles) -> Ground {
        let cell_size = self.scene_cell_size.get() as f32;
        let cell = Vector3::new(cell_size, 1.0, cell_size);
        let offset = self.scene_offset.get();
        let in_cells = |corner| ((Vector3::from_array(corner) - offset) / cell).to_array();
        let floors = Triangles(floors.0.iter().map(|corners| corners.map(in_cells)).collect());
        Ground::new(&floors, Rect::new(0, 0, MAX_SIDE as i32, MAX_SIDE as i32).grown(1))
    }
}
