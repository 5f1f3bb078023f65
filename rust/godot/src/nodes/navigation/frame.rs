//! From the points of one floor's mesh to the target's space.

use dungeon_core::grid::Pos;
use dungeon_core::model::PlacedTemplate;
use godot::prelude::*;

use crate::nodes::cell_space::Axes;
use crate::result::Level;

#[derive(Clone)]
pub struct Frame {
    pub level: Level,
    pub axes: Axes,
    /// Of the mesh at the entrance.
    pub height: f32,
    /// The height of a step.
    pub step: f32,
}

impl Frame {
    pub fn point(&self, point: [f32; 2]) -> Vector3 {
        let Axes { origin, right, down } = self.axes;
        let [x, y] = self.on_map(point);
        Vector3 { y: self.height + self.rise([x, y]), ..origin + right * x + down * y }
    }

    /// The room whose scene holds the flight down, if there is one.
    pub fn stair_room(&self) -> Option<&PlacedTemplate> {
        let placed = self.level.map.templates.iter().find(|placed| placed.is_upper_storey())?;
        let shape = self.level.scenery().scene_shapes().get(placed.template())?.as_ref()?;
        (shape.reach.drop > 0.0).then_some(placed)
    }

    /// The height of the mesh on the stair room's flight, at a point of the mesh. `before` is that of
    /// the last point on the way down, so that a gallery over the steps is not taken for them.
    pub fn height_on_flight(&self, point: [f32; 2], before: f32) -> Option<f32> {
        let ankle = self.axes.right.length() / 8.0;
        let found = self.in_scene(
            self.stair_room()?,
            self.on_map(point),
            before - self.height,
            [ankle, f32::MAX],
        );
        Some(self.height + found?)
    }

    /// The result counts cells, with each cell's middle at whole numbers.
    fn on_map(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        // A body of even size is centred on a cell's corner.
        let shift = if self.level.movement.clearance % 2 == 0 { 1.0 } else { 0.5 };
        [x - shift, y - shift]
    }

    fn rise(&self, [x, y]: [f32; 2]) -> f32 {
        if self.step == 0.0 {
            return 0.0;
        }
        let map = &self.level.map;
        let rise = map.heights.at_point([x + 0.5, y + 0.5]) * self.step;
        let cell = Pos::new((x + 0.5).floor() as i32, (y + 0.5).floor() as i32);
        let placed = map.room_at(cell).and_then(|room| map.template_of(room));
        let Some(placed) = placed.filter(|placed| placed.has_relief()) else { return rise };
        // The level knows only the middle of each cell. A slope of 45 degrees differs from that by
        // half a cell at the border.
        let floor = map.heights.room_floor(placed.room) as f32 * self.step;
        let reach = 0.55 * self.axes.right.length();
        self.in_scene(placed, [x, y], rise - floor, [reach; 2]).map_or(rise, |found| floor + found)
    }

    /// The floor of a room's scene, from so far above a height to so far below it.
    fn in_scene(
        &self,
        placed: &PlacedTemplate,
        point: [f32; 2],
        height: f32,
        [above, below]: [f32; 2],
    ) -> Option<f32> {
        let shape = self.level.scenery().scene_shapes().get(placed.template())?.as_ref()?;
        let [x, z] = placed.point_in_pattern(point);
        shape.ground.height_near([x, height, z], above, below)
    }
}
