//! How the things of one kind of room are arranged.

use super::rule::{Placement, PropRule};
use crate::analysis::room_filter::RoomFilter;
use crate::error::{Result, invalid};
use crate::limits::{FloorRange, Limit};
use crate::model::Movement;
use crate::model::tags::{self, TagFilter};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Furnishing {
    /// The purpose that it gives its rooms. A room that has this tag already gets it.
    pub tag: String,
    /// The other rooms that may draw it.
    pub tags: TagFilter,
    pub weight: i32,
    /// -1 for no limit.
    pub max_count: i32,
    pub min_area: i32,
    /// -1 for no limit.
    pub max_area: i32,
    pub floors: FloorRange,
    /// They run in order.
    pub props: Vec<PropRule>,
}

impl Default for Furnishing {
    fn default() -> Self {
        Self {
            tag: "library".into(),
            tags: TagFilter::default(),
            weight: 10,
            max_count: -1,
            min_area: 0,
            max_area: -1,
            floors: FloorRange::default(),
            props: Vec::new(),
        }
    }
}

impl Furnishing {
    pub const COUNT: Limit = Limit::new("furnishings.size()", 0, 64);
    pub const RULES: Limit = Limit::new("props.size()", 0, 32);
    pub const WEIGHT: Limit = Limit::new("weight", 0, 10_000);
    pub const MAX_COUNT: Limit = Limit::new("max_count", -1, 1_000_000);
    pub const MIN_AREA: Limit = Limit::new("min_area", 0, 1_000_000);
    pub const MAX_AREA: Limit = Limit::new("max_area", -1, 1_000_000);

    pub fn validate(&self, movement: Movement) -> Result<()> {
        if tags::tidy(&self.tag).is_empty() {
            return invalid!("tag is empty; say what the room is for, such as \"library\".");
        }
        self.tags.validate()?;
        Self::WEIGHT.check(self.weight)?;
        Self::MAX_COUNT.check(self.max_count)?;
        let max_area = if self.max_area == -1 { Self::MAX_AREA.max } else { self.max_area };
        Limit::check_pair((Self::MIN_AREA, self.min_area), (Self::MAX_AREA, max_area))?;
        Self::RULES.check(self.props.len() as i64)?;
        for index in 0..self.props.len() {
            let checked = self.validate_rule(index, movement);
            checked.map_err(|error| error.within(format!("props[{index}]")))?;
        }
        Ok(())
    }

    fn validate_rule(&self, index: usize, movement: Movement) -> Result<()> {
        let rule = &self.props[index];
        rule.validate(movement)?;
        let is_near_id = |other: &PropRule| other.id.trim() == rule.near_id.trim();
        let comes_too_early = rule.arrangement.is_near()
            && !self.props[..index].iter().any(is_near_id)
            && self.props[index + 1..].iter().any(is_near_id);
        let fault = if rule.min_per_level > 0 {
            "min_per_level is above 0, but a furnishing never retries a level; set it to 0, and use min_per_room"
        } else if rule.in_corridors {
            "in_corridors is on, but a furnishing keeps to its room; turn it off"
        } else if rule.placement != Placement::Safe {
            "placement is not safe, but furniture always is; set it to PLACE_SAFE"
        } else if comes_too_early {
            "near_id names a prop that is placed later; move this rule below that one"
        } else {
            return Ok(());
        };
        invalid!("{fault}.")
    }

    pub(super) fn filter(&self) -> RoomFilter {
        let max_area = if self.max_area < 0 { i32::MAX } else { self.max_area };
        RoomFilter { area: self.min_area..=max_area, ..RoomFilter::of_tags(&self.tags) }
    }
}
