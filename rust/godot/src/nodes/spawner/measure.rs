//! Measures the art of props, once for each scene.

use std::collections::HashMap;

use dungeon_core::grid::triangles::{Bounds, Point};
use dungeon_core::paint::furniture::{Art, ArtKind};
use godot::classes::{
    AnimatedSprite2D, CanvasItem, CollisionPolygon2D, CollisionShape2D, Control, Polygon2D,
    Sprite2D, SpriteBase3D, Texture2D,
};
use godot::prelude::*;

use crate::nodes::cell_space::raised;
use crate::settings::SceneOption;
use crate::settings::geometry::{
    has_placeholder, is_shown, of_class, place_2d, place_3d, shown_meshes, triangles_of,
};
use crate::settings::scene_instance::SceneInstance;

/// More than any level uses. A script may go on making scenes for ever.
const MAX_KEPT: usize = 4096;
/// A Sprite3D's default.
const METRES_PER_PIXEL: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Measured {
    pub art: Art,
    pub has_collision: bool,
    pub has_script: bool,
    /// It has a body that moves by itself.
    pub is_actor: bool,
    pub z_index: i32,
}

/// By the scene, the bits of the turn and scale that it was measured with, and whether in 3D.
#[derive(Default)]
pub struct Measures(HashMap<(InstanceId, [[u32; 3]; 3], bool), Measured>);

impl Measures {
    pub fn of(
        &mut self,
        scene: &Gd<PackedScene>,
        option: Option<&SceneOption>,
        is_3d: bool,
    ) -> Measured {
        let basis = option.map_or(Basis::IDENTITY, |option| option.pose.basis);
        let pose_2d = option.map_or(Transform2D::IDENTITY, |option| option.pose_2d);
        let pose_2d = Transform2D { origin: Vector2::ZERO, ..pose_2d };
        let art = option.and_then(|option| option.art.clone());
        if let Some(texture) = art.and_then(|art| art.try_cast::<Texture2D>().ok()) {
            let scale = option.map_or(1.0, |option| option.style.scale);
            return of_texture(texture.get_size(), pose_2d, scale, is_3d);
        }
        if self.0.len() >= MAX_KEPT {
            self.0.clear();
        }
        let bits = basis.rows.map(|row| row.to_array().map(f32::to_bits));
        *self.0.entry((scene.instance_id(), bits, is_3d)).or_insert_with(|| {
            // A scene that cannot be made is reported when the requests are checked.
            let Ok(instance) = SceneInstance::of(scene) else { return Measured::of(unknown()) };
            if is_3d { in_3d(instance, basis) } else { in_2d(&instance, pose_2d) }
        })
    }
}

impl Measured {
    fn of(art: Art) -> Self {
        Self { art, has_collision: false, has_script: false, is_actor: false, z_index: 0 }
    }

    fn of_nodes(art: Art, nodes: &[Gd<Node>]) -> Self {
        let actors = ["CharacterBody2D", "CharacterBody3D", "RigidBody2D", "RigidBody3D"];
        Self {
            has_collision: nodes.iter().any(collides),
            has_script: nodes.iter().any(|node| node.get_script().is_some()),
            is_actor: nodes.iter().any(|node| actors.iter().any(|&class| node.is_class(class))),
            ..Self::of(art)
        }
    }

    pub fn shows_nothing(&self) -> bool {
        self.art.bounds == Bounds::default()
    }
}

fn unknown() -> Art {
    Art::of_bounds(ArtKind::Pivot, Bounds::default())
}

fn of_texture(size: Vector2, pose_2d: Transform2D, scale: f32, is_3d: bool) -> Measured {
    let size = size.coord_max(Vector2::ONE);
    if is_3d {
        let max = (Vector3::new(size.x, size.y, 0.0) * METRES_PER_PIXEL * scale / 2.0).to_array();
        return Measured::of(Art::of_bounds(ArtKind::Card, Bounds { min: max.map(|it| -it), max }));
    }
    let bounds = Bounds::around(corners_2d(pose_2d * Rect2::new(-size / 2.0, size)));
    Measured::of(Art::of_bounds(ArtKind::Picture, bounds.unwrap_or_default()))
}

fn collides(node: &Gd<Node>) -> bool {
    if node.is_class("CSGShape3D") {
        return node.get("use_collision").booleanize();
    }
    // Their cells have shapes of their own, or the user wants none.
    node.is_class("TileMapLayer") || node.is_class("GridMap") || is_shape_of_body(node)
}

fn is_shape_of_body(node: &Gd<Node>) -> bool {
    let shapes =
        ["CollisionShape2D", "CollisionShape3D", "CollisionPolygon2D", "CollisionPolygon3D"];
    let is_body = |it: Gd<Node>| it.is_class("PhysicsBody2D") || it.is_class("PhysicsBody3D");
    shapes.iter().any(|&class| node.is_class(class)) && node.get_parent().is_some_and(is_body)
}

fn in_3d(mut instance: SceneInstance, basis: Basis) -> Measured {
    // Only a scene that would show nothing is worth running its tool scripts for.
    if shown_meshes(&instance.nodes()).is_empty() && instance.run_tool_scripts().is_err() {
        return Measured { has_script: true, ..Measured::of(unknown()) };
    }
    let pose = Transform3D::new(basis, Vector3::ZERO);
    let nodes = instance.nodes();
    let mut meshes = shown_meshes(&nodes);
    for (_, place) in &mut meshes {
        *place = pose * *place;
    }
    let model = triangles_of(&meshes);
    if !model.0.is_empty() && !has_placeholder(&meshes) {
        return Measured::of_nodes(Art::of_model(&model), &nodes);
    }

    let mut boxes: Vec<Aabb> = meshes.iter().map(|(it, place)| *place * it.get_aabb()).collect();
    for sprite in of_class::<SpriteBase3D>(&nodes).filter(is_shown) {
        let Rect2 { position, size } = sprite.get_item_rect();
        let [corner, size] = [position, size].map(|it| it * sprite.get_pixel_size());
        // It may turn to the camera, and so is as deep as it is wide.
        let area = Aabb::new(
            Vector3::new(corner.x, corner.y, corner.x),
            Vector3::new(size.x, size.y, size.x),
        );
        boxes.push(pose * place_3d(&sprite) * area);
    }
    let boxes = boxes.into_iter().filter(|it| it.is_finite());
    let bounds = Bounds::around(boxes.flat_map(|it| [it.position.to_array(), it.end().to_array()]));
    Measured::of_nodes(bounds.map_or(unknown(), |it| Art::of_bounds(ArtKind::Model, it)), &nodes)
}

fn in_2d(instance: &SceneInstance, pose: Transform2D) -> Measured {
    let nodes = instance.nodes();
    let mut measured = Measured::of_nodes(unknown(), &nodes);
    measured.z_index = of_class::<CanvasItem>(&nodes[..1]).map(|root| root.get_z_index()).sum();
    let bounds_of = |rect_of: fn(&Gd<Node>) -> Option<Rect2>| {
        let rects = nodes.iter().filter_map(|node| Some(pose * place_2d(node) * rect_of(node)?));
        Bounds::around(rects.filter(|it| it.is_finite() && it.has_area()).flat_map(corners_2d))
    };
    let picture = bounds_of(drawn_rect);
    measured.art = match (bounds_of(solid_rect), picture) {
        // A run must go by the picture's width, since a shape is often narrower.
        (Some(mut body), Some(picture)) if !measured.has_script => {
            body.min[0] = body.min[0].min(picture.min[0]);
            body.max[0] = body.max[0].max(picture.max[0]);
            Art::of_bounds(ArtKind::Body, body)
        }
        (Some(body), _) => Art::of_bounds(ArtKind::Body, body),
        (None, Some(picture)) if measured.has_script => Art::of_bounds(ArtKind::Pivot, picture),
        (None, Some(picture)) => Art::of_bounds(ArtKind::Picture, picture),
        (None, None) => unknown(),
    };
    measured
}

fn corners_2d(rect: Rect2) -> [Point; 2] {
    [rect.position, rect.end()].map(|corner| raised(corner).to_array())
}

fn rect_round(points: &PackedVector2Array) -> Option<Rect2> {
    points.as_slice().iter().map(|&point| Rect2::new(point, Vector2::ZERO)).reduce(Rect2::merge)
}

fn solid_rect(node: &Gd<Node>) -> Option<Rect2> {
    if !is_shape_of_body(node) {
        return None;
    }
    match node.clone().try_cast::<CollisionShape2D>() {
        Ok(collider) => Some(collider.get_shape()?.get_rect()),
        Err(node) => rect_round(&node.try_cast::<CollisionPolygon2D>().ok()?.get_polygon()),
    }
}

/// With its empty pixels, which keep a tile in its place, and which a server could not see.
fn drawn_rect(node: &Gd<Node>) -> Option<Rect2> {
    let item = node.clone().try_cast::<CanvasItem>().ok().filter(|item| item.is_visible())?;
    if let Ok(sprite) = item.clone().try_cast::<Sprite2D>() {
        return sprite.get_texture().map(|_| sprite.get_rect());
    }
    if let Ok(sprite) = item.clone().try_cast::<AnimatedSprite2D>() {
        let name = sprite.get_animation();
        let frames = sprite.get_sprite_frames().filter(|it| it.has_animation(&name))?;
        let size = frames.get_frame_texture(&name, 0)?.get_size();
        let corner = if sprite.is_centered() { -size / 2.0 } else { Vector2::ZERO };
        return Some(Rect2::new(corner + sprite.get_offset(), size));
    }
    if let Ok(polygon) = item.clone().try_cast::<Polygon2D>() {
        let rect = rect_round(&polygon.get_polygon())?;
        return Some(Rect2::new(rect.position + polygon.get_offset(), rect.size));
    }
    // A label is no part of the thing.
    let is_picture = item.is_class("ColorRect") || item.is_class("TextureRect");
    item.try_cast::<Control>().ok().filter(|_| is_picture).map(|control| control.get_rect())
}
