//! Moves a thing up to the one that it stands beside, or onto the one that it rests on.

use super::art::ArtKind;
use super::jitter::Jitter;
use super::prop::{Placed, Prop, Surroundings};
use super::sides::{axes_of, sign_of};
use crate::grid::triangles::{Bounds, Point, X, Y, Z, sum};
use crate::grid::{Direction, Pos, Rect};

/// Parts of a cell: between a chair and its table, and how high a top is drawn in three-quarter art.
const SEAT_GAP: f32 = 0.02;
const DRAWN_TOP: f32 = 0.25;
/// A thing is scaled no further to fit on a small top.
const SMALLEST: f32 = 0.25;

pub(super) struct Host<'a> {
    prop: &'a Prop<'a>,
    placed: Placed,
    /// The middle of its area, from that of its guest's.
    origin: Point,
    /// From its own middle to its guest's, in cells.
    guest: Point,
    /// How many cells it takes.
    cells: Point,
}

impl<'a> Host<'a> {
    pub fn new(prop: &'a Prop, placed: Placed, guest: &Prop, around: &Surroundings) -> Self {
        let middle = |area: Rect| area.origin() * 2 + Pos::new(area.width, area.height);
        let apart = middle(prop.piece.area) - middle(guest.piece.area);
        let to_guest = guest.piece.middle() - prop.piece.middle();
        Self {
            prop,
            placed,
            origin: around.length(apart.x, apart.y).map(|it| it / 2.0),
            guest: [to_guest.x as f32 / 2.0, 0.0, to_guest.y as f32 / 2.0],
            cells: [prop.cells().width as f32, 1.0, prop.cells().height as f32],
        }
    }

    /// Where the middle of a seat goes, which takes `extent` and has `room` in its own cells.
    pub fn seat(&self, seat: &Prop, extent: Point, room: Bounds, around: &Surroundings) -> Point {
        let facing = seat.piece.facing;
        let [ahead, aside] = axes_of(facing);
        let middle = sum(self.origin, self.placed.foot);
        let apart = (self.placed.length(ahead) + extent[ahead]) / 2.0;
        let gap = if around.is_3d { SEAT_GAP * around.cell[ahead] } else { 0.0 };
        // The seats of a table that is shorter than its cells move together, until they touch.
        let pitch = (self.placed.length(aside) / self.cells[aside]).max(extent[aside]);
        let mut at = [0.0; 3];
        at[ahead] = middle[ahead] - sign_of(facing) * (apart + gap);
        at[aside] = middle[aside] + self.guest[aside] * pitch.min(around.cell[aside]);

        // What blocks must keep to cells that the level knows to be blocked.
        if seat.props.solid {
            let area = self.prop.piece.area;
            let host_room = around.length(area.width, area.height);
            let is_with_host = [X, Z].iter().all(|&axis| {
                (at[axis] - self.origin[axis]).abs() + extent[axis] / 2.0 <= host_room[axis] / 2.0
            });
            if !self.prop.props.solid {
                at[ahead] = kept_within(at[ahead], extent[ahead], room, ahead);
            }
            if !self.prop.props.solid || !is_with_host {
                at[aside] = kept_within(at[aside], extent[aside], room, aside);
            }
        }
        at
    }

    /// Each cell of the host has its share of the real top.
    pub fn carry(&self, guest: &Prop, placed: &mut Placed, jitter: &Jitter, around: &Surroundings) {
        let top = self.top(around);
        let mut share = top;
        for axis in [X, Z] {
            let length = top.size(axis) / self.cells[axis];
            let middle = top.centre(axis) + self.guest[axis] * length;
            share.min[axis] = middle - length / 2.0;
            share.max[axis] = middle + length / 2.0;
        }
        let excess = (placed.size[X] / share.size(X)).max(placed.size[Z] / share.size(Z));
        if around.is_3d && guest.may_scale() && excess > 1.0 {
            let scale = (1.0 / excess).max(SMALLEST);
            placed.scale *= scale;
            placed.size = placed.size.map(|it| it * scale);
        }
        let extent = if placed.is_turned { jitter.turn(placed, share) } else { placed.size };
        for axis in [X, Z] {
            placed.foot[axis] = jitter.shifted(share.centre(axis), extent[axis], share, axis);
        }
        placed.foot[Y] = top.max[Y];
        if guest.art.kind == ArtKind::Picture && !placed.is_turned {
            placed.foot[Y] += DRAWN_TOP * around.cell[Z];
        }
    }

    fn top(&self, around: &Surroundings) -> Bounds {
        let Placed { anchor, scale, quarter_turns, foot, size, .. } = self.placed;
        let foot = sum(self.origin, foot);
        if around.is_3d && self.prop.art.kind == ArtKind::Model {
            let Bounds { min, max } = self.prop.art.top;
            let [min, max] = [min, max].map(|it| [X, Y, Z].map(|at| (it[at] - anchor[at]) * scale));
            return Bounds { min, max }.placed(quarter_turns, foot);
        }
        let corner = |sign: f32| sum(foot, [sign * size[X] / 2.0, size[Y], sign * size[Z] / 2.0]);
        Bounds { min: corner(-1.0), max: corner(1.0) }
    }
}

fn kept_within(at: f32, length: f32, room: Bounds, axis: usize) -> f32 {
    let slack = ((room.size(axis) - length) / 2.0).max(0.0);
    room.centre(axis) + (at - room.centre(axis)).clamp(-slack, slack)
}

/// Where the middle of a thing of this length lies when it touches one side of its room.
pub(super) fn touching(room: Bounds, side: Direction, length: f32) -> f32 {
    let [axis, _] = axes_of(side);
    room.centre(axis) + sign_of(side) * (room.size(axis) - length) / 2.0
}
