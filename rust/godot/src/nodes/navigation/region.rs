//! The engine's navigation region, in 2D or 3D. Its classes are made by name, since Godot marks
//! them experimental and a build may leave them out.

use dungeon_core::paint::navigation::Mesh;
use dungeon_core::{Result, invalid};
use godot::classes::ClassDb;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use crate::nodes::stage::{Axes, Stage, from_above};

/// From cells to the target's space.
#[derive(Clone, Copy)]
pub struct Frame {
    pub axes: Axes,
    pub height: f32,
    /// From the first cell's corner to where the player stands on it, in cells.
    pub shift: f32,
}

impl Frame {
    pub fn point(self, [x, y]: [f32; 2]) -> Vector3 {
        let Axes { origin, right, down } = self.axes;
        Vector3 { y: self.height, ..origin + right * (x - self.shift) + down * (y - self.shift) }
    }
}

pub fn instantiate<T: GodotClass>(class: &str) -> Result<Gd<T>> {
    let object = ClassDb::singleton().instantiate(class).try_to().ok();
    object.map_or_else(|| invalid!("This build of Godot has no {class}."), Ok)
}

/// By name, so that a reloaded extension finds the region that it made before.
pub fn find_or_add(stage: &Stage, name: &str) -> Result<Gd<Node>> {
    if let Some(region) = stage.target.get_node_or_null(name) {
        return Ok(region);
    }
    let mut region: Gd<Node> =
        instantiate(if stage.is_3d { "NavigationRegion3D" } else { "NavigationRegion2D" })?;
    region.set_name(name);
    // Edges that lie close together would be joined through a thin wall, after a slow search.
    region.set("use_edge_connections", &false.to_variant());
    stage.target.clone().add_child_ex(&region).internal(InternalMode::BACK).done();
    Ok(region)
}

pub fn set_mesh(region: &mut Gd<Node>, mesh: &Mesh, frame: Frame, is_3d: bool) -> Result<()> {
    let points = mesh.vertices.iter().map(|&vertex| frame.point(vertex));
    let (property, class, vertices) = if is_3d {
        ("navigation_mesh", "NavigationMesh", points.collect::<PackedVector3Array>().to_variant())
    } else {
        let points: PackedVector2Array = points.map(from_above).collect();
        ("navigation_polygon", "NavigationPolygon", points.to_variant())
    };
    let polygons =
        mesh.polygons.iter().map(|it| PackedInt32Array::from(it.as_slice()).to_variant());
    let mut surface: Gd<Resource> = instantiate(class)?;
    surface.set("vertices", &vertices);
    surface.set("polygons", &polygons.collect::<VarArray>().to_variant());
    region.set(property, &surface.to_variant());
    Ok(())
}

pub fn retire(mut region: Gd<Node>) {
    region.set("enabled", &false.to_variant());
    region.set_name("RetiredNavigation");
    region.queue_free();
}
