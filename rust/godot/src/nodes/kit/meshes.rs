//! Meshes that are made from a piece's own: a ceiling's underside, and a sheet behind its cracks.

use dungeon_core::grid::triangles::{Bounds, X, Y, Z};
use dungeon_core::paint::kit::Slot;
use godot::classes::base_material_3d::CullMode;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, BaseMaterial3D, Material, Mesh, SurfaceTool};
use godot::prelude::*;

use super::model::Part;

/// How far a face's normal must point a way to count as facing it.
const MIN_TILT: f32 = 0.3;
/// Between a sheet and a flat piece, so that the two do not flicker.
const CLEARANCE: f32 = 0.01;

/// A part's mesh without the faces that a camera above would see.
pub fn underside_of(part: &Part) -> Gd<Mesh> {
    let mut underside = ArrayMesh::new_gd();
    for surface in 0..part.mesh.get_surface_count() {
        let mut arrays = part.mesh.surface_get_arrays(surface);
        let faces = faces_towards(Vector3::DOWN, &arrays, part.place);
        let indices: PackedInt32Array = faces.iter().flat_map(|(corners, _)| *corners).collect();
        if !indices.is_empty() {
            arrays.set(ArrayType::INDEX.ord() as usize, &indices.to_variant());
            underside.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
            let last = underside.get_surface_count() - 1;
            underside.surface_set_material(last, one_sided(&part.mesh, surface).as_ref());
        }
    }
    if underside.get_surface_count() == 0 { part.mesh.clone() } else { underside.upcast() }
}

/// A flat sheet within a wall, under a floor or over a ceiling, in the colour of its largest face.
/// `bounds` are those of the whole piece.
pub fn backing_of(slot: Slot, parts: &[Part], bounds: Bounds) -> Option<Part> {
    let Bounds { min, max } = bounds;
    let (front, corners) = if slot.is_wall() {
        let z = bounds.centre(Z).min(0.0) - CLEARANCE;
        let corners = [[min[X], min[Y]], [min[X], max[Y]], [max[X], max[Y]], [max[X], min[Y]]];
        (Vector3::BACK, corners.map(|[x, y]| Vector3::new(x, y, z)))
    } else if slot == Slot::Ceiling {
        let corners = [[min[X], min[Z]], [min[X], max[Z]], [max[X], max[Z]], [max[X], min[Z]]];
        (Vector3::DOWN, corners.map(|[x, z]| Vector3::new(x, max[Y] + CLEARANCE / 2.0, z)))
    } else if matches!(slot, Slot::Floor | Slot::CorridorFloor) {
        // Any deeper, and one could look past its edge under the walls.
        let y = min[Y].max(-bounds.size(X) * 0.05) - CLEARANCE;
        let corners = [[min[X], min[Z]], [max[X], min[Z]], [max[X], max[Z]], [min[X], max[Z]]];
        (Vector3::UP, corners.map(|[x, z]| Vector3::new(x, y, z)))
    } else {
        return None;
    };

    let mut faces = Vec::new();
    for part in parts {
        for surface in 0..part.mesh.get_surface_count() {
            let own = faces_towards(front, &part.mesh.surface_get_arrays(surface), part.place);
            faces.extend(own.iter().map(|&(corners, area)| (area, part, surface, corners[0])));
        }
    }
    let (_, part, surface, corner) = faces.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let arrays = part.mesh.surface_get_arrays(surface);
    let mut tool = SurfaceTool::new_gd();
    tool.begin(PrimitiveType::TRIANGLES);
    tool.set_material(one_sided(&part.mesh, surface).as_ref());
    tool.set_normal(front);
    let uvs: PackedVector2Array = array_of(&arrays, ArrayType::TEX_UV);
    tool.set_uv(uvs.get(corner as usize).unwrap_or_default());
    let colors: PackedColorArray = array_of(&arrays, ArrayType::COLOR);
    tool.set_color(colors.get(corner as usize).unwrap_or(Color::WHITE));
    for index in [0, 1, 2, 0, 2, 3] {
        tool.add_vertex(corners[index]);
    }
    let mesh = tool.commit()?.upcast();
    let properties = part.properties.clone();
    Some(Part { mesh, place: Transform3D::IDENTITY, lod_bias: 1.0, properties })
}

/// The corners and the area of each triangle of a surface that faces one way.
fn faces_towards(way: Vector3, arrays: &VarArray, place: Transform3D) -> Vec<([i32; 3], f32)> {
    let points: PackedVector3Array = array_of(arrays, ArrayType::VERTEX);
    let mut indices = array_of::<PackedInt32Array>(arrays, ArrayType::INDEX).to_vec();
    if indices.is_empty() {
        indices.extend(0..points.len() as i32);
    }
    let mut faces = Vec::new();
    for &corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|it| place * points.get(it as usize).unwrap_or_default());
        let normal = (c - a).cross(b - a);
        if normal.dot(way) > MIN_TILT * normal.length() {
            faces.push((corners, normal.dot(way)));
        }
    }
    faces
}

fn array_of<T: FromGodot + Default>(arrays: &VarArray, kind: ArrayType) -> T {
    arrays.get(kind.ord() as usize).and_then(|array| array.try_to().ok()).unwrap_or_default()
}

fn one_sided(mesh: &Gd<Mesh>, surface: i32) -> Option<Gd<Material>> {
    match mesh.surface_get_material(surface)?.try_cast::<BaseMaterial3D>() {
        Ok(material) if material.get_cull_mode() == CullMode::DISABLED => {
            let mut material = material.duplicate_resource();
            material.set_cull_mode(CullMode::BACK);
            Some(material.upcast())
        }
        Ok(material) => Some(material.upcast()),
        Err(other) => Some(other),
    }
}
