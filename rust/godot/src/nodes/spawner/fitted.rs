//! Puts a new node where the core has placed its art.

use dungeon_core::model::Orientation;
use dungeon_core::paint::furniture::Placed;
use godot::classes::base_material_3d::BillboardMode;
use godot::classes::{Sprite2D, Sprite3D};
use godot::prelude::*;

use super::parts::{self, BODY_NODES};
use crate::nodes::cell_space::{from_above, raised, turn_of};

/// What makes a node of a texture or a mesh differ from a blank one.
const OF_SPRITE_2D: [&str; 2] = ["texture", "offset"];
const OF_SPRITE_3D: [&str; 6] =
    ["texture", "alpha_cut", "shaded", "texture_filter", "billboard", "axis"];

#[derive(Clone, Copy)]
pub struct Fitted {
    pub placed: Placed,
    /// From the middle of the request's area. In 3D its height is the target's own.
    pub foot: Vector3,
    /// The turn and scale of its option.
    pub own_2d: Transform2D,
    pub own_3d: Basis,
    pub is_flat: bool,
    pub needs_body: bool,
    /// Whether its scene was made from a texture or a mesh.
    pub is_bare_art: bool,
    /// Only if it must differ from the scene's.
    pub z_index: Option<i32>,
    pub copy: u8,
}

impl Fitted {
    pub fn added_nodes(&self) -> usize {
        if self.needs_body { BODY_NODES } else { 0 }
    }

    /// `middle` is that of the request's area.
    /// `middle` lies as far above 0 as its floor lies above the entrance's.
    pub fn apply(&self, root: &Gd<Node>, middle: Vector3) {
        let foot = middle + self.foot;
        let Placed { anchor, scale, quarter_turns, angle, .. } = self.placed;
        let askew = Basis::from_axis_angle(Vector3::UP, -angle);
        let turn = askew * turn_of(Orientation { quarter_turns, mirrored: false }) * scale;
        let pose = Transform3D::new(turn, foot - turn * Vector3::from_array(anchor));
        if self.copy > 0 {
            parts::note_copy(root, self.copy);
        }
        if let Ok(node) = root.clone().try_cast::<Node2D>() {
            self.apply_2d(node, pose, foot);
        } else if let Ok(node) = root.clone().try_cast::<Node3D>() {
            self.apply_3d(node, pose, Transform3D::new(askew, foot));
        }
    }

    fn apply_2d(&self, mut node: Gd<Node2D>, pose: Transform3D, foot: Vector3) {
        let root = node.clone().upcast::<Node>();
        let up = raised(Vector2::UP * foot.y);
        let [right, down, origin] =
            [pose.basis.col_a(), pose.basis.col_c(), pose.origin + up].map(from_above);
        let mut place =
            Transform2D::from_cols(right, down, origin) * self.own_2d * node.get_transform();
        // A node is y-sorted by its position, which for a texture would be its middle.
        if self.is_bare_art
            && let Ok(mut sprite) = node.clone().try_cast::<Sprite2D>()
        {
            let middle = std::mem::replace(&mut place.origin, from_above(foot));
            sprite.set_offset(place.affine_inverse().basis_xform(middle - place.origin));
            parts::note_made_here(&root, &OF_SPRITE_2D);
        }
        node.set_transform(place);
        if let Some(z_index) = self.z_index {
            parts::give(&root, "z_index", z_index.to_variant());
        }
        if self.needs_body && place.determinant().is_normal() {
            let body = Transform2D::from_angle_origin(self.placed.angle, from_above(foot));
            parts::add_body_2d(&root, place.affine_inverse() * body, from_above(self.size()));
        }
    }

    fn apply_3d(&self, mut node: Gd<Node3D>, pose: Transform3D, foot: Transform3D) {
        let root = node.clone().upcast::<Node>();
        let place = pose * Transform3D::new(self.own_3d, Vector3::ZERO) * node.get_transform();
        node.set_transform(place);
        if self.is_bare_art {
            match node.try_cast::<Sprite3D>() {
                Ok(sprite) => self.turn_sprite(sprite),
                Err(_) => parts::note_made_here(&root, &["mesh"]),
            }
        }
        // Its own scale undoes the art's, which physics would not follow.
        if self.needs_body && place.basis.determinant().is_normal() {
            let body = foot.translated(Vector3::UP * self.size().y / 2.0);
            parts::add_body_3d(&root, place.affine_inverse() * body, self.size());
        }
    }

    fn turn_sprite(&self, mut sprite: Gd<Sprite3D>) {
        if self.is_flat {
            sprite.set_axis(Vector3Axis::Y);
        } else if !self.placed.is_turned {
            sprite.set_billboard_mode(BillboardMode::FIXED_Y);
        }
        parts::note_made_here(&sprite.upcast(), &OF_SPRITE_3D);
    }

    /// A box must have some thickness.
    fn size(&self) -> Vector3 {
        Vector3::from_array(self.placed.size).coord_max(Vector3::splat(0.01))
    }
}
