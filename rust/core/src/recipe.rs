//! The settings of a level, and what they must satisfy together.

use crate::analysis::movement::Movement;
use crate::error::{Result, invalid};
use crate::grid::Size;
use crate::layout::Layout;
use crate::limits::{Limit, Share};
use crate::props::PropRule;
use crate::stairs::Stairs;
use crate::template::TemplateSet;

/// Keeps a hopeless requirement on a huge map from retrying for hours.
const MOST_RETRIED_CELLS: usize = 32 * 4096 * 4096;
/// Each rule may try every cell, and each of its props in every room. These keep that to seconds.
const MOST_RULES_TIMES_CELLS: i64 = 16 * 4096 * 4096;
const MOST_PROPS_TIMES_CELLS: i64 = 256 * 4096 * 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub width: i32,
    pub height: i32,
    pub layout: Layout,
    pub repair_islands: bool,
    pub loop_fraction: Share,
    pub corridor_width: i32,
    pub movement: Movement,
    pub min_rooms: i32,
    pub min_boss_steps: i32,
    pub max_retries: i32,
    pub lock_count: i32,
    pub props: Vec<PropRule>,
    pub floor_count: i32,
    pub direct_seed: bool,
}

/// The classic recipe.
impl Default for Recipe {
    fn default() -> Self {
        Self {
            width: 22,
            height: 22,
            layout: Layout::default(),
            repair_islands: true,
            loop_fraction: Share::default(),
            corridor_width: 1,
            movement: Movement::default(),
            min_rooms: 1,
            min_boss_steps: 0,
            max_retries: 32,
            lock_count: 0,
            props: Vec::new(),
            floor_count: 1,
            direct_seed: false,
        }
    }
}

/// A recipe that was found valid, with its templates read.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) recipe: Recipe,
    pub(crate) templates: TemplateSet,
}

impl Plan {
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }
}

impl Recipe {
    pub const WIDTH: Limit = Limit::new("width", 3, 4096);
    pub const HEIGHT: Limit = Limit::new("height", 3, 4096);
    pub const CORRIDOR_WIDTH: Limit = Limit::new("corridor_width", 1, 4);
    pub const MIN_ROOMS: Limit = Limit::new("min_rooms", 1, 1_000_000);
    pub const MIN_BOSS_STEPS: Limit = Limit::new("min_boss_steps", 0, 1_000_000);
    pub const MAX_RETRIES: Limit = Limit::new("max_retries", 0, 1000);
    pub const LOCK_COUNT: Limit = Limit::new("lock_count", 0, 64);
    pub const PROP_RULES: Limit = Limit::new("props.size()", 0, 256);
    pub const FLOOR_COUNT: Limit = Limit::new("floor_count", 1, 1_000_000);

    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    pub fn plan(self) -> Result<Plan> {
        self.check_limits()?;
        self.check_movement()?;
        self.check_props()?;
        if self.floor_count > 1 {
            let side = Stairs::least_side(self.corridor_width);
            self.require_size(Size::new(side, side), "floor_count above 1")?;
        }
        let templates = self.layout.prepare(&self)?;
        Ok(Plan { recipe: self, templates })
    }

    /// `reason` is what needs a map this large.
    pub(crate) fn require_size(&self, least: Size, reason: impl std::fmt::Display) -> Result<()> {
        let (property, value) = match () {
            () if self.width < least.width => ("width", self.width),
            () if self.height < least.height => ("height", self.height),
            () => return Ok(()),
        };
        let Size { width, height } = least;
        invalid!("{property} is {value}, but {reason} needs a map of at least {width} by {height}.")
    }

    fn check_limits(&self) -> Result<()> {
        Self::WIDTH.check(self.width)?;
        Self::HEIGHT.check(self.height)?;
        Self::CORRIDOR_WIDTH.check(self.corridor_width)?;
        Self::MIN_ROOMS.check(self.min_rooms)?;
        Self::MIN_BOSS_STEPS.check(self.min_boss_steps)?;
        Self::LOCK_COUNT.check(self.lock_count)?;
        Self::FLOOR_COUNT.check(self.floor_count)?;
        let retries = Self::MAX_RETRIES.check(self.max_retries)? as usize;
        if retries * self.size().cell_count() > MOST_RETRIED_CELLS {
            let most = MOST_RETRIED_CELLS / self.size().cell_count();
            return invalid!(
                "max_retries is {retries}; on a map this large set it to {most} at most."
            );
        }
        let side = self.corridor_width + 2;
        self.require_size(Size::new(side, side), format_args!("corridor_width {}", side - 2))
    }

    fn check_movement(&self) -> Result<()> {
        self.movement.validate()?;
        let (clearance, width) = (self.movement.clearance, self.corridor_width);
        if width < clearance {
            return invalid!(
                "corridor_width is {width}, below clearance ({clearance}); raise it to {clearance}."
            );
        }
        let obstacle = match () {
            () if !self.movement.is_platformer() => return Ok(()),
            () if !matches!(self.layout, Layout::Slots(_)) => "set layout to a DungeonSlotLayout",
            () if self.lock_count > 0 => "set lock_count to 0",
            () if clearance > 1 => "set clearance to 1",
            () => return Ok(()),
        };
        invalid!("movement is MOVE_PLATFORMER, which can promise a way out only if you {obstacle}.")
    }

    fn check_props(&self) -> Result<()> {
        Self::PROP_RULES.check(self.props.len() as i64)?;
        for (index, rule) in self.props.iter().enumerate() {
            rule.validate(self.movement)
                .map_err(|error| error.within(format!("props[{index}]")))?;
            if let Some(twin) = self.props[..index].iter().position(|other| other.id == rule.id) {
                return invalid!(
                    "props[{index}].id is \"{}\", as is props[{twin}].id; give each rule its own.",
                    rule.id
                );
            }
        }
        let cells = self.size().cell_count() as i64;
        let per_room = self.props.iter().map(|rule| i64::from(rule.max_per_room)).sum();
        for (property, value, most) in [
            ("props.size()", self.props.len() as i64, MOST_RULES_TIMES_CELLS),
            ("props: the sum of max_per_room", per_room, MOST_PROPS_TIMES_CELLS),
        ] {
            if value * cells > most {
                let most = most / cells;
                return invalid!("{property} is {value}; on a map this large keep it to {most}.");
            }
        }
        Ok(())
    }
}
