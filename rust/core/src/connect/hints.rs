//! What a layout tells the repair and loop passes.

use super::corridor::Style;
use super::loops::FacingDoors;
use crate::grid::Pos;

#[derive(Default)]
pub struct JoinHints {
    /// None if the rooms are joined by construction.
    pub repair_style: Option<Style>,
    /// Floor outside every room that repair must reach.
    pub waypoints: Vec<Pos>,
    /// None if loops come only from `facing_doors`.
    pub loop_style: Option<Style>,
    pub facing_doors: Vec<FacingDoors>,
    /// Those that only a shortcut may open.
    pub shortcut_doors: Vec<FacingDoors>,
}

impl JoinHints {
    pub fn repaired_by(repair_style: Option<Style>) -> Self {
        Self { repair_style, loop_style: Some(Style::Shortcut), ..Self::default() }
    }

    pub fn door_to_door(facing_doors: Vec<FacingDoors>) -> Self {
        Self { facing_doors, ..Self::default() }
    }

    pub fn joins_door_to_door(&self) -> bool {
        self.loop_style.is_none()
    }
}
