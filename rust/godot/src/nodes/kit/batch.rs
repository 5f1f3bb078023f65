//! The nodes of one room: a multimesh for each mesh, a body, and an occluder.

use std::collections::{BTreeMap, HashMap};

use dungeon_core::grid::triangles::{Bounds, Point, X, Y, Z, turned};
use dungeon_core::paint::kit::{KitPiece, Slot, Solids};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    ArrayOccluder3D, BoxShape3D, ConvexPolygonShape3D, MultiMesh, MultiMeshInstance3D,
    OccluderInstance3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;

use super::model::{Model, Part};

#[derive(Clone, Copy, PartialEq)]
pub enum Collision {
    Boxes,
    Pieces,
    None,
}

type Shapes = Vec<(Gd<Shape3D>, Transform3D)>;

pub struct BatchBuilder {
    pub collision: Collision,
    pub collision_layer: u32,
    pub barrier_layer: u32,
    pub occluders: bool,
    /// By their size in millimetres, since most sizes recur.
    pub boxes: HashMap<[i32; 3], Gd<Shape3D>>,
}

pub fn place_of(piece: &KitPiece) -> Transform3D {
    let axis = |axis: Point| Vector3::from_array(turned(axis, piece.quarter_turns));
    let basis = Basis::from_cols(axis([1.0, 0.0, 0.0]), Vector3::UP, axis([0.0, 0.0, 1.0]));
    Transform3D::new(basis.scaled(Vector3::from_array(piece.scale)), Vector3::from_array(piece.at))
}

impl BatchBuilder {
    /// It is in no tree yet, so the bodies enter their space once, with all their shapes.
    pub fn make(
        &mut self,
        pieces: &[(KitPiece, Transform3D)],
        solids: &Solids,
        models: &[Model],
    ) -> Gd<Node3D> {
        let mut batch = Node3D::new_alloc();
        let mut shapes = Shapes::new();
        let mut places: BTreeMap<usize, Vec<Transform3D>> = BTreeMap::new();
        for (piece, place) in pieces {
            places.entry(piece.model).or_default().push(*place);
            if piece.slot != Slot::Stairs {
                let own = models[piece.model].shapes.iter();
                shapes.extend(own.map(|(shape, at)| (shape.clone(), *place * *at)));
            }
        }
        for (&model, places) in &places {
            add_model(&mut batch, &models[model], places);
        }
        if self.collision == Collision::Boxes {
            shapes.extend(solids.boxes.iter().map(|&bounds| self.box_shape(bounds)));
        }
        if self.collision != Collision::None {
            shapes.extend(solids.ramps.iter().map(ramp_shape));
            add_body(&mut batch, "Body", self.collision_layer, shapes);
            let barriers = solids.barriers.iter().map(|&bounds| self.box_shape(bounds)).collect();
            add_body(&mut batch, "Barriers", self.barrier_layer, barriers);
        }
        if self.occluders && !solids.occluders.is_empty() {
            batch.add_child(&occluder(&solids.occluders));
        }
        batch
    }

    fn box_shape(&mut self, bounds: Bounds) -> (Gd<Shape3D>, Transform3D) {
        let size = [X, Y, Z].map(|axis| bounds.size(axis).max(0.001));
        let key = size.map(|side| (side * 1000.0).round() as i32);
        let shape = self.boxes.entry(key).or_insert_with(|| {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size(Vector3::from_array(size));
            shape.upcast()
        });
        let centre = Vector3::from_array([X, Y, Z].map(|axis| bounds.centre(axis)));
        (shape.clone(), Transform3D::new(Basis::IDENTITY, centre))
    }
}

fn add_model(batch: &mut Gd<Node3D>, model: &Model, places: &[Transform3D]) {
    for part in &model.parts {
        batch.add_child(&multimesh(part, places));
    }
    for place in places.iter().filter(|_| !model.is_batched) {
        if let Some(mut node) = model.option.scene.try_instantiate_as::<Node3D>() {
            let transform = *place * model.option.pose * node.get_transform();
            node.set_transform(transform);
            batch.add_child(&node);
        }
    }
}

fn multimesh(part: &Part, places: &[Transform3D]) -> Gd<MultiMeshInstance3D> {
    let mut numbers = Vec::with_capacity(places.len() * 12);
    for place in places {
        let Transform3D { basis, origin } = *place * part.place;
        for (row, shift) in basis.rows.into_iter().zip(origin.to_array()) {
            numbers.extend([row.x, row.y, row.z, shift]);
        }
    }
    let mut multimesh = MultiMesh::new_gd();
    multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
    multimesh.set_mesh(&part.mesh);
    multimesh.set_instance_count(places.len() as i32);
    multimesh.set_buffer(&PackedFloat32Array::from(numbers.as_slice()));
    let mut node = MultiMeshInstance3D::new_alloc();
    node.set_multimesh(&multimesh);
    for (property, value) in &part.properties {
        node.set(*property, value);
    }
    node
}

fn ramp_shape(corners: &[Point; 6]) -> (Gd<Shape3D>, Transform3D) {
    let [first, ..] = corners.map(Vector3::from_array);
    let mut shape = ConvexPolygonShape3D::new_gd();
    shape.set_points(&corners.iter().map(|&it| Vector3::from_array(it) - first).collect());
    (shape.upcast(), Transform3D::new(Basis::IDENTITY, first))
}

/// Shape owners do what a node for each shape would.
fn add_body(batch: &mut Gd<Node3D>, name: &str, layer: u32, shapes: Shapes) {
    if shapes.is_empty() {
        return;
    }
    let mut body = StaticBody3D::new_alloc();
    body.set_name(name);
    body.set_collision_layer(layer);
    body.set_collision_mask(0);
    let holder = body.clone();
    for (shape, place) in shapes {
        let owner = body.create_shape_owner(&holder);
        body.shape_owner_set_transform(owner, place);
        body.shape_owner_add_shape(owner, &shape);
    }
    batch.add_child(&body);
}

fn occluder(rectangles: &[[Point; 4]]) -> Gd<OccluderInstance3D> {
    let corners = rectangles.iter().flatten().map(|&corner| Vector3::from_array(corner));
    let indices =
        (0..rectangles.len() as i32).flat_map(|it| [0, 1, 2, 0, 2, 3].map(|at| it * 4 + at));
    let mut shape = ArrayOccluder3D::new_gd();
    shape.set_arrays(&corners.collect(), &indices.collect());
    let mut node = OccluderInstance3D::new_alloc();
    node.set_occluder(&shape);
    node
}
