//! The corners at which a piece with arms takes the place of a post and of the walls' ends.

use rustc_hash::FxHashMap;

use super::cell::{KitCell, Sides, around};
use super::choices::{Choices, Joint};
use super::slot::Slot;
use crate::grid::{Direction, Pos};

impl Choices {
    pub(super) fn find_joints(&self) -> FxHashMap<Pos, Joint> {
        let mut joints = FxHashMap::default();
        if !self.has(Slot::WallCorner) && !self.has(Slot::WallJunction) {
            return joints;
        }
        for cell in self.cells.values() {
            for corner in cell.posts.iter() {
                if let Some(joint) = self.joint_at(cell, corner) {
                    joints.insert(cell.corner(corner), joint);
                }
            }
        }
        joints
    }

    /// How much of the edge that leaves a corner in one direction is built by an arm.
    pub(super) fn arm_length(&self, corner: Pos, direction: Direction) -> f32 {
        let joint = self.joints.get(&corner).filter(|joint| joint.arms.contains(direction));
        joint.map_or(0.0, |joint| joint.variant.measures.arm)
    }

    fn joint_at(&self, owner: &KitCell, corner: Direction) -> Option<Joint> {
        let mut walls = Vec::new();
        let mut doorways = Vec::new();
        for (turns, position) in (0..).zip(around(owner.cell, corner)) {
            let Some(cell) = self.cells.get(&position) else { continue };
            // An arm is level and of one height, and must not reach into another's piece.
            let height = self.heights.of(position);
            if height != self.heights.of(owner.cell)
                || height.climbs.is_some()
                || cell.cut.is_some()
                || self.whole_piece(cell).is_some()
            {
                return None;
            }
            // The cell's two sides at the corner. Each leaves it away from the other.
            let first = corner.turned(turns);
            for [side, other] in [[first, first.turned(1)], [first.turned(1), first]] {
                if cell.walls.contains(side) {
                    walls.push(other.opposite());
                } else if !self.cells.contains_key(&position.step(side)) {
                    return None;
                } else if cell.doorways.contains(side) && self.has(Slot::Doorway) {
                    doorways.push(other.opposite());
                }
            }
        }
        // Where four walls cross, the last is a plain one that ends within the piece.
        walls.truncate(3);
        let arms = Sides::those(|it| walls.contains(&it) || doorways.contains(&it));
        let slot = if arms.iter().count() == 2 { Slot::WallCorner } else { Slot::WallJunction };
        let turns = slot.arms()?.turns_to(arms)?;
        let variant = self.draw(slot, owner.corner(corner), 0)?;
        if !doorways.is_empty() && variant.measures.arm > self.gauge.jamb() + 0.01 {
            return None;
        }
        Some(Joint { slot, variant, turns, arms })
    }
}
