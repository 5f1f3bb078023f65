//! One rule in one room: what every arrangement uses to put a thing down.

use super::frame::Frame;
use super::space::{Layer, Space};
use crate::grid::{Direction, Rect, Size};
use crate::model::{Level, Piece, Rest};
use crate::passes::props::rule::{Arrangement, PropRule, Spot};
use crate::rng::Stream;

/// A piece that stands in the room already, with the cells that the thing itself takes on the map.
#[derive(Clone, Copy)]
pub struct Standing {
    pub piece: Piece,
    pub size: Size,
}

pub struct Placing<'a, 'b> {
    pub level: &'a Level,
    pub rule: &'a PropRule,
    pub frame: &'a Frame,
    pub space: &'a mut Space<'b>,
    pub rng: Stream,
    pub wanted: usize,
    pub placed: Vec<Piece>,
    /// Whether a later rule puts things round these. Their fronts are then kept clear by that one.
    pub gets_seats: bool,
}

impl Placing<'_, '_> {
    /// How many more it may put down.
    pub fn left(&self) -> usize {
        self.wanted - self.placed.len()
    }

    /// Chairs and rows bar the way to the eye even if they are not solid.
    pub fn is_obstacle(&self) -> bool {
        self.rule.solid || matches!(self.rule.arrangement, Arrangement::Around | Arrangement::Rows)
    }

    /// Three-quarter art shows the face of the north wall only.
    pub fn may_back_onto(&self, wall: Direction) -> bool {
        self.rule.spot != Spot::UnderAWall || wall == Direction::North
    }

    /// The width and length of a thing that faces this way.
    pub fn size_in_frame(&self, facing: Direction) -> Size {
        self.frame.turned(self.rule.size_facing(facing))
    }

    /// A quick look, which leaves out what only [`Self::try_group`] can find.
    pub fn fits(&self, area: Rect) -> bool {
        self.fits_on_marker(area) && !self.space.has_marker(area)
    }

    fn fits_on_marker(&self, area: Rect) -> bool {
        self.space.is_vacant(self.frame.room, area, self.is_obstacle())
            && self.rule.keeps_off_doors(area, &self.frame.doorway_cells)
    }

    /// Whether it is `min_spacing` from those of the rule that stand already.
    pub fn is_spaced(&self, area: Rect) -> bool {
        let too_near = area.grown(self.rule.min_spacing);
        self.rule.min_spacing == 0 || !self.placed.iter().any(|it| it.area.overlaps(too_near))
    }

    /// Puts down all of them or none.
    pub fn try_group(&mut self, group: &[Piece]) -> bool {
        let checkpoint = self.space.checkpoint();
        if group.len() > self.left() || !group.iter().all(|&piece| self.try_to_put(piece)) {
            self.space.undo_to(checkpoint);
            return false;
        }
        self.placed.extend(group);
        true
    }

    /// With `is_paired`, together with its mirror image, unless it lies on the axis itself.
    pub fn try_mirrored(&mut self, piece: Piece, is_paired: bool) -> bool {
        let twin = self.frame.mirrored(piece);
        if is_paired && twin.area != piece.area {
            self.try_group(&[piece, twin])
        } else {
            self.try_group(&[piece])
        }
    }

    fn try_to_put(&mut self, piece: Piece) -> bool {
        let room = self.frame.room;
        let area = piece.area;
        if piece.rest == Rest::Flat {
            let is_bare = self.space.is_in_room(room, area)
                && self.space.usable.covers(area)
                && !self.space.layer(Layer::Covered).touches(area)
                && self.rule.keeps_off_doors(area, &self.frame.doorway_cells);
            self.space.mark(Layer::Covered, area);
            return is_bare;
        }
        let is_on_marker = self.rule.arrangement == Arrangement::On;
        if !(if is_on_marker { self.fits_on_marker(area) } else { self.fits(area) }) {
            return false;
        }
        self.space.mark(Layer::Taken, area);
        if self.is_obstacle() {
            let may_bridge = self.rule.arrangement.is_near();
            if !self.space.try_to_block(area, may_bridge) || !self.try_to_keep_in_reach(piece) {
                return false;
            }
        }
        self.space.try_to_free_anchor(room)
    }

    /// Reserves the cells from which a thing is used.
    fn try_to_keep_in_reach(&mut self, piece: Piece) -> bool {
        let sides: &[u8] = match self.rule.arrangement {
            // A heap may bury some of its things.
            Arrangement::Cluster => return true,
            // A chair is reached from behind or from the side, and a marker says nothing of a front.
            Arrangement::Around | Arrangement::On => &[2, 1, 3, 0],
            _ => &[0],
        };
        for &turns in sides {
            let front = Piece { facing: piece.facing.turned(turns), ..piece }.front();
            if let Some(body) = self.space.way_onto(front) {
                if !self.gets_seats {
                    self.space.mark(Layer::Reserved, front);
                    self.space.mark(Layer::Reserved, body);
                }
                return true;
            }
        }
        false
    }
}
