use crate::analysis::room_filter::{RoomFilter, Where};
use crate::error::{Result, invalid};
use crate::limits::{FloorRange, Limit, Share};
use crate::model::tags::{self, BOSS, ENTRANCE, TagFilter};
use crate::model::{CEILING, ELEVATION};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomDoor {
    Open,
    Secret,
    Locked,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomRule {
    pub tag: String,
    pub min_count: i32,
    pub max_count: i32,
    pub place: Where,
    pub min_progress: Share,
    pub max_progress: Share,
    pub min_area: i32,
    /// So many rooms round each are tagged too.
    pub spread: i32,
    pub door: RoomDoor,
    /// In steps; 0 asks for none.
    pub elevation: i32,
    /// In rows of wall; 0 asks for none.
    pub ceiling: i32,
    pub floors: FloorRange,
}

impl Default for RoomRule {
    fn default() -> Self {
        Self {
            tag: "shop".into(),
            min_count: 1,
            max_count: 1,
            place: Where::Any,
            min_progress: Share::percent(0),
            max_progress: Share::percent(100),
            min_area: 0,
            spread: 0,
            door: RoomDoor::Open,
            elevation: 0,
            ceiling: 0,
            floors: FloorRange::default(),
        }
    }
}

impl RoomRule {
    pub const COUNT: Limit = Limit::new("room_rules.size()", 0, 64);
    pub const MIN_COUNT: Limit = Limit::new("min_count", 0, 1000);
    pub const MAX_COUNT: Limit = Limit::new("max_count", 0, 1000);
    pub const MIN_AREA: Limit = Limit::new("min_area", 0, 1_000_000);
    pub const SPREAD: Limit = Limit::new("spread", 0, 100);
    pub const ELEVATION: Limit = ELEVATION;
    pub const CEILING: Limit = Limit { min: 0, ..CEILING };

    pub(super) fn filter(&self) -> RoomFilter {
        // A door makes its room a dead end.
        let gets_a_door = self.place == Where::DeadEnd && self.door != RoomDoor::Open;
        RoomFilter {
            place: if gets_a_door { Where::Any } else { self.place },
            steps: 0..=i32::MAX,
            progress: self.min_progress..=self.max_progress,
            area: self.min_area..=i32::MAX,
            ..RoomFilter::of_tags(&TagFilter::default())
        }
    }

    pub fn validate(&self) -> Result<()> {
        match &*tags::tidy(&self.tag) {
            "" => return invalid!("tag is empty; say what the room is for, such as \"shop\"."),
            tag @ (ENTRANCE | BOSS) => {
                return invalid!("tag is \"{tag}\", which every level has once; choose another.");
            }
            _ => {}
        }
        Limit::check_pair((Self::MIN_COUNT, self.min_count), (Self::MAX_COUNT, self.max_count))?;
        Self::MIN_AREA.check(self.min_area)?;
        Self::SPREAD.check(self.spread)?;
        Self::ELEVATION.check(self.elevation)?;
        Self::CEILING.check(self.ceiling)?;
        let [min, max] = [self.min_progress, self.max_progress].map(f64::from);
        if min > max {
            return invalid!(
                "min_progress is {min}, above max_progress ({max}); lower it or raise that."
            );
        }
        if self.door != RoomDoor::Open && matches!(self.place, Where::MainPath | Where::BeforeBoss)
        {
            return invalid!(
                "door is secret or locked, but the player must pass a room on the main path; set it to \
                 DOOR_OPEN, or set where to WHERE_SIDE."
            );
        }
        if self.place == Where::BeforeBoss && self.min_count > 1 {
            return invalid!(
                "min_count is {}, but one room lies before the boss; set it to 1.",
                self.min_count
            );
        }
        Ok(())
    }
}
