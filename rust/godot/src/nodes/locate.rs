//! Between the world and the cells of a [`CellSpace`]. As there, a 2D point is (x, 0, y).

use dungeon_core::dungeon::CellPoint;
use dungeon_core::grid::{Pos, Rect, Size};
use dungeon_core::{Result, invalid};
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::cell_space::{Axes, CellSpace, from_above, raised};
use crate::convert::{cell, near_pos};

/// Each step comes nearer to the point, and rows that are only staggered need one or two.
const MAX_STEPS: usize = 64;

/// None unless the node is in the tree, and in 3D or in 2D as asked.
pub fn pose_of(node: &Gd<Node>, is_3d: bool) -> Option<Transform3D> {
    if !node.is_inside_tree() {
        return None;
    }
    if is_3d {
        return Some(node.clone().try_cast::<Node3D>().ok()?.get_global_transform());
    }
    let Transform2D { a, b, origin } =
        node.clone().try_cast::<CanvasItem>().ok()?.get_global_transform();
    Some(Transform3D::from_cols(raised(a), Vector3::UP, raised(b), raised(origin)))
}

fn pose_of_target(space: &CellSpace) -> Result<Transform3D> {
    if !space.is_alive() {
        return invalid!("painter or its target was freed; paint again.");
    }
    match pose_of(&space.target, space.is_3d) {
        Some(pose) if pose.basis.determinant().is_normal() => Ok(pose),
        Some(_) => invalid!("painter has a target that is scaled to nothing."),
        None => invalid!(
            "painter has a target outside the scene tree, which has no place in the world."
        ),
    }
}

pub fn to_local(space: &CellSpace, point: Vector3) -> Result<Vector3> {
    Ok(pose_of_target(space)?.affine_inverse() * point)
}

pub fn to_world(space: &CellSpace, at: Pos) -> Result<Vector3> {
    Ok(pose_of_target(space)? * space.position(at)?)
}

/// Where a node in 3D looks, in the map's directions.
pub fn heading(space: &CellSpace, pose: Transform3D) -> Result<Vector2> {
    let ahead = pose_of_target(space)?.basis.inverse() * -pose.basis.col_c();
    Ok((into_cells(space.axes()?)? * from_above(ahead)).normalized_or_zero())
}

fn into_cells(Axes { right, down, .. }: Axes) -> Result<Transform2D> {
    let steps = Transform2D::from_cols(from_above(right), from_above(down), Vector2::ZERO);
    if !steps.determinant().is_normal() {
        return invalid!(
            "painter puts its cells in one line, seen from above, so no point has a cell."
        );
    }
    Ok(steps.affine_inverse())
}

/// The cell under a point that is local to the target. It may be off the map, whose size is given
/// so that a user's painter is asked only about cells that it has.
pub fn cell_point_at(space: &CellSpace, point: Vector3, size: Size) -> Result<CellPoint> {
    let origin = space.centre(Pos::new(0, 0))?;
    // Two cells apart, since every other row or column may be staggered.
    let [right, down] = [space.centre(Pos::new(2, 0))?, space.centre(Pos::new(0, 2))?]
        .map(|it| (it - origin) / 2.0);
    let into_cells = into_cells(Axes { origin, right, down })?;
    let from = |centre: Vector3| into_cells * from_above(point - centre);
    let moved = |at: Pos, by: Vector2| {
        near_pos((cell(at).to_vector2() + by + Vector2::splat(0.5)).floor().to_vector2i())
    };

    // A first guess takes the rows to be even. Only a script's cells may prove it wrong.
    let mut at = space.cell_of_layer(point).unwrap_or_else(|| moved(Pos::default(), from(origin)));
    let mut centre = origin + right * at.x as f32 + down * at.y as f32;
    if !space.is_asked() {
        centre = space.centre(at)?;
    } else if size.rect().grown(1).contains(at) {
        let inside = Rect::cell(at).pushed_into(size.rect()).origin();
        let even = |at: Pos| origin + right * at.x as f32 + down * at.y as f32;
        let is_even = |at: Pos| -> Result<bool> {
            Ok(from_above(space.centre(at)? - even(at)).length() < right.length() / 100.0)
        };
        if !(is_even(Pos::new(1, 1))? && is_even(inside)?) {
            (at, centre) = nearest_centre(space, point, inside, size)?;
        }
    }
    let offset = from(centre).clamp(Vector2::splat(-0.5), Vector2::splat(0.5));
    Ok(CellPoint { cell: at, offset: [offset.x, offset.y] })
}

/// Steps to whichever neighbour's centre is nearer to the point, until none is.
fn nearest_centre(
    space: &CellSpace,
    point: Vector3,
    start: Pos,
    size: Size,
) -> Result<(Pos, Vector3)> {
    let distance = |centre: Vector3| from_above(point - centre).length_squared();
    let mut best = (start, space.centre(start)?);
    for _ in 0..MAX_STEPS {
        let before = best.0;
        for at in Rect::square(before, 3).intersection(size.rect()).cells() {
            let centre = space.centre(at)?;
            if distance(centre) < distance(best.1) {
                best = (at, centre);
            }
        }
        if best.0 == before {
            break;
        }
    }
    Ok(best)
}
