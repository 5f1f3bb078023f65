//! The node under which new ones are put, if that is not the painter's target.

use dungeon_core::{Result, invalid};
use godot::prelude::*;

use super::requests::SpawnRequest;
use crate::nodes::cell_space::{CellSpace, from_above, raised};
use crate::nodes::locate::pose_of;
use crate::nodes::painter::require_thread_of;
use crate::property::{Target, describe};
use crate::settings::geometry::{place_2d, place_3d};

pub struct Parent {
    pub node: Gd<Node>,
    /// From the target's space to its own. None if it is the target.
    change: Option<Transform3D>,
}

impl Parent {
    pub fn of(parent: &Target<Node>, space: &CellSpace) -> Result<Self> {
        let node = if parent.is_set() { parent.require("parent")? } else { space.target.clone() };
        if node == space.target {
            return Ok(Self { node, change: None });
        }
        let (wanted, other) = if space.is_3d { ("3D", "CanvasItem") } else { ("2D", "Node3D") };
        if node.is_class(other) {
            return invalid!(
                "parent is {}, but the painter is {wanted}; assign a Node{wanted}, or clear it.",
                describe(&node.to_variant())
            );
        }
        require_thread_of(&node, "parent")?;
        let own = place_of(&node, space.is_3d);
        if !own.basis.determinant().is_normal() {
            return invalid!("parent is scaled to nothing; give it a scale other than 0.");
        }
        let change = own.affine_inverse() * place_of(&space.target, space.is_3d);
        Ok(Self { node, change: Some(change) })
    }

    /// Returns the parent for a node that is posed for the target, and keeps it in its place there.
    pub fn take(&self, node: &Gd<Node>, request: &SpawnRequest, space: &CellSpace) -> Gd<Node> {
        // Sorted with the player, a floor would cover whoever stands on its upper half.
        let is_floor =
            request.pivot.is_some() || request.fitted.as_ref().is_some_and(|it| it.is_flat);
        let Some(change) = self.change.filter(|_| space.is_3d || !is_floor) else {
            return space.target.clone();
        };
        if let Ok(mut node) = node.clone().try_cast::<Node2D>() {
            let [right, down, origin] =
                [change.basis.col_a(), change.basis.col_c(), change.origin].map(from_above);
            let place = Transform2D::from_cols(right, down, origin) * node.get_transform();
            node.set_transform(place);
        } else if let Ok(mut node) = node.clone().try_cast::<Node3D>() {
            let place = change * node.get_transform();
            node.set_transform(place);
        }
        self.node.clone()
    }
}

/// The children of a plain node lie in the world's own space.
fn place_of(node: &Gd<Node>, is_3d: bool) -> Transform3D {
    if node.is_inside_tree() || !node.is_class(if is_3d { "Node3D" } else { "CanvasItem" }) {
        return pose_of(node, is_3d).unwrap_or(Transform3D::IDENTITY);
    }
    if is_3d {
        return place_3d(node);
    }
    let Transform2D { a, b, origin } = place_2d(node);
    Transform3D::from_cols(raised(a), Vector3::UP, raised(b), raised(origin))
}
