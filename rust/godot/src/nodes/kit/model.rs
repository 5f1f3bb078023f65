//! One of a kit's scenes, taken apart for batching.

use dungeon_core::Result;
use dungeon_core::grid::triangles::{Bounds, Triangles};
use dungeon_core::paint::kit::{Slot, blocks_doorway};
use godot::classes::{
    CollisionShape3D, GeometryInstance3D, Mesh, MeshInstance3D, MultiMeshInstance3D, Shape3D,
};
use godot::prelude::*;

use crate::settings::SceneOption;
use crate::settings::geometry::{
    Instance, is_shown, nodes_of, of_class, place_3d, shown_meshes, triangles_of,
};

const BATCHED_CLASSES: [&str; 5] =
    ["Node3D", "MeshInstance3D", "StaticBody3D", "CollisionShape3D", "Marker3D"];
/// What a batch takes over from a mesh's node.
const COPIED_PROPERTIES: [&str; 6] =
    ["material_override", "material_overlay", "cast_shadow", "layers", "gi_mode", "transparency"];

/// Places include the option's offset and turn.
pub struct Model {
    pub option: SceneOption,
    pub bounds: Bounds,
    /// Whether it can be batched. Otherwise each piece is an instance of the scene.
    pub is_batched: bool,
    pub parts: Vec<Part>,
    /// What a body takes for it, if pieces collide by their own shapes.
    pub shapes: Vec<(Gd<Shape3D>, Transform3D)>,
    /// Without a door's leaf, even if that is drawn.
    meshes: Vec<(Gd<Mesh>, Transform3D)>,
}

pub struct Part {
    pub mesh: Gd<Mesh>,
    pub place: Transform3D,
    /// Those that differ from the defaults.
    pub properties: Vec<(&'static str, Variant)>,
}

impl Model {
    pub fn read(
        option: SceneOption,
        slot: Slot,
        wall_height: f32,
        with_shapes: bool,
    ) -> Result<Self> {
        let instance = Instance::in_3d(&option.scene)?;
        let mut nodes = nodes_of(&instance.0);
        let is_batched = nodes.iter().all(can_be_batched);
        let posed_meshes = |nodes: &[Gd<Node>]| -> Vec<_> {
            shown_meshes(nodes).into_iter().map(|(mesh, at)| (mesh, option.pose * at)).collect()
        };
        if slot == Slot::Doorway {
            let is_leaf = |node: &Gd<Node>| {
                let meshes = posed_meshes(std::slice::from_ref(node));
                blocks_doorway(&triangles_of(&meshes), wall_height)
            };
            let leaves: Vec<Gd<Node>> = nodes.iter().filter(|it| is_leaf(it)).cloned().collect();
            let mut frame = nodes.clone();
            frame.retain(|node| !leaves.iter().any(|it| it == node || it.is_ancestor_of(node)));
            if !shown_meshes(&frame).is_empty() {
                nodes = frame;
            }
        }
        let meshes = posed_meshes(&nodes);
        let boxes = meshes.iter().map(|(mesh, place)| *place * mesh.get_aabb());
        let corners = boxes.flat_map(|it| [it.position.to_array(), it.end().to_array()]);
        let parts = of_class(&nodes).filter(|it| is_batched && is_shown(it));
        Ok(Self {
            bounds: Bounds::around(corners).unwrap_or_default(),
            is_batched,
            parts: parts.filter_map(|node| Part::read(&node, option.pose)).collect(),
            shapes: match with_shapes {
                true => shapes_of(&nodes, &meshes, option.pose, is_batched, slot),
                false => Vec::new(),
            },
            meshes,
            option,
        })
    }

    pub fn triangles(&self) -> Triangles {
        triangles_of(&self.meshes)
    }
}

impl Part {
    fn read(node: &Gd<MeshInstance3D>, pose: Transform3D) -> Option<Self> {
        let mut mesh = node.get_mesh()?;
        let surfaces = 0..node.get_surface_override_material_count();
        let overrides: Vec<_> =
            surfaces.filter_map(|it| Some((it, node.get_surface_override_material(it)?))).collect();
        // A multimesh has no materials of its own for each surface.
        if !overrides.is_empty() {
            mesh = mesh.duplicate_resource();
            for (surface, material) in overrides {
                mesh.surface_set_material(surface, &material);
            }
        }
        let blank = MultiMeshInstance3D::new_alloc().upcast::<GeometryInstance3D>();
        let properties =
            COPIED_PROPERTIES.into_iter().map(|property| (property, node.get(property)));
        let properties =
            properties.filter(|(property, value)| *value != blank.get(*property)).collect();
        blank.free();
        Some(Self { mesh, place: pose * place_3d(node), properties })
    }
}

/// A batch cannot mirror a mesh: its faces would turn inside out.
fn can_be_batched(node: &Gd<Node>) -> bool {
    BATCHED_CLASSES.contains(&node.get_class().to_string().as_str())
        && node.get_script().is_none()
        && node.get_groups().is_empty()
        && place_3d(node).basis.determinant() > 0.0
}

/// A scene that is instanced whole brings its own bodies. One without any collides by its meshes,
/// unless it only hangs on a wall.
fn shapes_of(
    nodes: &[Gd<Node>],
    meshes: &[(Gd<Mesh>, Transform3D)],
    pose: Transform3D,
    is_batched: bool,
    slot: Slot,
) -> Vec<(Gd<Shape3D>, Transform3D)> {
    let colliders = of_class::<CollisionShape3D>(nodes).filter(|it| !it.is_disabled());
    let own: Vec<_> =
        colliders.filter_map(|it| Some((it.get_shape()?, pose * place_3d(&it)))).collect();
    if !own.is_empty() || slot == Slot::Hanging {
        return if is_batched { own } else { Vec::new() };
    }
    let trimesh = |(mesh, place): &(Gd<Mesh>, Transform3D)| {
        Some((mesh.create_trimesh_shape()?.upcast(), *place))
    };
    meshes.iter().filter_map(trimesh).collect()
}
